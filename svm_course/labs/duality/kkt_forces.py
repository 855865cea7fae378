"""The KKT conditions as a balance of forces: a ball on a spring, in a room with three walls."""

from itertools import combinations
from typing import Any

import numpy as np

from svm_course import drawing as draw
from svm_course.drawing import Panel, Scene
from svm_course.labs.kit import Lab, State

# Wall i is gᵢ(x) = NORMALS[i]·x − OFFSETS[i] ≤ 0. Unit normals make αᵢ the length of its push.
NORMALS = np.array([[1.0, 0.0], [-0.6, 0.8], [0.0, -1.0]])
OFFSETS = np.array([1.0, 0.6, 1.5])
COLORS = ("class0", "class1", "class2")
LABEL_SPOTS = ((0.55, -2.5), (-2.3, -0.45), (-1.5, -1.8))


def resting_place(anchor: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The x in the room that minimizes ½‖x − anchor‖², and its multipliers.

    Found as by hand: guess which walls are touched, solve, and keep the guess that passes KKT.
    """
    guesses = (list(walls) for count in range(3) for walls in combinations(range(3), count))

    def attempt(touched: list[int]) -> tuple[float, np.ndarray, np.ndarray]:
        normals, alpha = NORMALS[touched], np.zeros(3)
        alpha[touched] = np.linalg.solve(normals @ normals.T, normals @ anchor - OFFSETS[touched])
        x = anchor - alpha @ NORMALS
        return max(0.0, *(NORMALS @ x - OFFSETS), *-alpha), x, alpha

    return min(map(attempt, guesses), key=lambda found: found[0])[1:]


def pushing_walls() -> Lab:
    """Drag the anchor of a spring, and see which walls push back on the ball, and how hard."""

    def view(s: State) -> Scene:
        anchor = np.ravel(s.anchor)
        x, alpha = resting_place(anchor)
        g = NORMALS @ x - OFFSETS
        level = draw.circle(anchor, np.hypot(*anchor - x))
        room = Panel(
            draw.half_plane(-NORMALS, OFFSETS, color="good", opacity=0.1, label="feasible"),
            draw.Line(level, color="frame", width=1.2, label="equal cost"),
            [_wall(i, x, alpha[i]) for i in range(3)],
            draw.Arrows(x, anchor, color="accent", width=3, label="pull −∇F"),
            draw.handle("anchor", anchor, label="anchor"),
            draw.Points(x, size=7, label="ball x*"),
            xlabel="x₁",
            ylabel="x₂",
            xlim=(-4.4, 4.4),
            ylim=(-3, 3),
            equal=True,
        )
        return Scene(
            room,
            alt="A ball in a triangular room is pulled toward an anchor outside. Arrows show the "
            "pull, and the push of each wall that the ball touches.",
            readouts={
                f"wall {i + 1}": f"g = {_short(g[i])}, α = {_short(alpha[i])}" for i in range(3)
            },
        )

    return Lab(
        "Walls that push back",
        view,
        state={"anchor": np.array([2.5, -0.4])},
        presets={
            "Anchor inside": {"anchor": np.array([0.0, -0.5])},
            "In a corner": {"anchor": np.array([2.1, 2.7])},
            "Touching, not pushing": {"anchor": np.array([3.0, 1.5])},
        },
        hint="Drag the purple anchor. The ball rests at the feasible point nearest to it.",
    )


def _short(value: float) -> str:
    return draw.number(round(value, 2))


def _wall(i: int, ball: np.ndarray, alpha: float) -> list[Any]:
    color = COLORS[i]
    push = draw.Arrows(ball, ball - alpha * NORMALS[i], color=color, width=3.5)
    name = draw.Text(ball - (alpha + 0.25) * NORMALS[i], f"α{'₁₂₃'[i]}", color=color)
    return [
        draw.hyperplane(NORMALS[i], -OFFSETS[i], color=color, width=1.3, dash="dashed"),
        draw.Text(LABEL_SPOTS[i], f"wall {i + 1}", color=color),
        [push, name] if alpha > 1e-9 else None,
    ]

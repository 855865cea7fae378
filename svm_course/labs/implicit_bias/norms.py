"""The widest margin in two norms: disks and squares around the points, circle and diamond in w."""

from typing import Any

import numpy as np

from svm_course import drawing as draw
from svm_course.drawing import Panel, Scene
from svm_course.labs.implicit_bias import origin as lines
from svm_course.labs.kit import Data, Lab, NoAnswer, State, choice, own_points, resumable
from svm_course.labs.kit.readouts import vector_text

SQUARE = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1), (1, 1)])
DIAMOND = np.array([(1, 0), (0, 1), (-1, 0), (0, -1), (1, 0)])
ROOM = "The room around each point"
COLORS = {2: "accent", 1: "good"}


@resumable
def two_norms(X: Any = None, y: Any = None) -> Lab:
    """Compare the line with the widest ℓ₂ margin and the line with the widest ℓ₁ margin."""
    own = own_points(X, y, most=100, shape=1.2)
    data = own or _points([(1.2, 0.7), (2.2, 0.2), (1.9, 1.6)], [(-1.5, -1.2), (-2.3, 0.3)])

    def view(s: State) -> Scene:
        Z = lines.signed_points(s.data, s.origin)
        try:
            w = {2: lines.widest(Z)}
        except NoAnswer as why:
            return lines.without_line(s, why, ROOM, _weight_space(1.0))
        w[1] = _least_sum(Z, w[2])
        rho = {norm: 1 / np.linalg.norm(w[norm], norm) for norm in w}
        shape = draw.circle((0, 0), 1) if s.norm == 2 else SQUARE
        room = [x + rho[s.norm] * shape for x in s.data.X]
        plane = s.data.panel(
            draw.Fill(room, color=COLORS[s.norm], opacity=0.1),
            draw.Line(room, color=COLORS[s.norm], width=0.8, opacity=0.6),
            lines.line(w[2], s.origin, color=COLORS[2], dash="dashed", width=2.2, label="ℓ₂"),
            lines.line(w[1], s.origin, color=COLORS[1], width=2.2, label="ℓ₁"),
            s.data.points(),
            lines.origin_handle(s.origin),
            title=ROOM,
        )
        readouts = {
            "ℓ₂: w": vector_text(w[2]),
            "ℓ₂ margin": rho[2],
            "ℓ₁: w": vector_text(w[1]),
            "ℓ₁ margin": rho[1],
            "features that ℓ₁ uses": np.count_nonzero(w[1]),
        }
        alt = (
            "Two separating lines, with the largest squares or disks around the points that one of "
            "them clears. Beside them, a circle and a diamond touch the region of feasible w."
        )
        return Scene(plane, _weights(Z, w), readouts=readouts, alt=alt)

    both = _points([(0.2, 1.5), (1.7, 0.1), (1.9, 1.6)], [(-1.5, -1.2), (-2.3, 0.0)])
    return Lab(
        "Two norms, two margins",
        view,
        data=data,
        state={"origin": lines.starting_origin(data)},
        controls={"norm": choice("Room for", {"ℓ₁: squares": 1, "ℓ₂: disks": 2})},
        presets={"Both features needed": {"data": both}},
        hint=lines.HINT,
    )


def _points(positive: list, negative: list) -> Data:
    y = [1] * len(positive) + [-1] * len(negative)
    return Data(positive + negative, y, xlim=(-3.6, 3.6), ylim=(-3, 3))


def _least_sum(Z: np.ndarray, feasible: np.ndarray) -> np.ndarray:
    """The w with Zw ≥ 1 whose |w₁| + |w₂| is least, given one w with Zw ≥ 1.

    A linear program has its answer at a corner. In the plane, that is where the edges of two
    constraints cross, or where one crosses an axis.
    """
    edges, levels = np.vstack([Z, np.eye(2)]), np.r_[np.ones(len(Z)), 0, 0]
    i, j = np.triu_indices(len(edges), 1)
    (a, b), (c, d) = edges[i].T, edges[j].T
    cross = a * d - b * c
    corners = np.column_stack([levels[i] * d - levels[j] * b, levels[j] * a - levels[i] * c])
    corners = np.vstack([corners[cross != 0] / cross[cross != 0, None], feasible])
    allowed = (corners @ Z.T).min(axis=1) >= 1 - 1e-7
    return corners[np.where(allowed, np.abs(corners).sum(axis=1), np.inf).argmin()] + 0.0


def _weights(Z: np.ndarray, w: dict[int, np.ndarray]) -> Panel:
    size = np.abs(w[1]).sum()
    return _weight_space(
        size,
        draw.half_plane(Z, -np.ones(len(Z)), color="muted", opacity=0.25, label="all margins ≥ 1"),
        [draw.hline(0, dash="dotted"), draw.vline(0, dash="dotted")],
        draw.Line(draw.circle((0, 0), float(np.hypot(*w[2]))), color=COLORS[2], dash="dashed"),
        draw.Line(size * DIAMOND, color=COLORS[1]),
        [draw.Points(w[norm], color=color) for norm, color in COLORS.items()],
    )


def _weight_space(size: float, *marks: Any) -> Panel:
    return Panel(
        marks,
        title="The smallest w that is allowed",
        xlabel="w₁",
        ylabel="w₂",
        xlim=(-1.6 * size, 1.6 * size),
        ylim=(-1.6 * size, 1.6 * size),
        equal=True,
        width=0.85,
    )

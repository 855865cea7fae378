"""One variable and one constraint: the dual function as a floor, and the Lagrangian as a saddle."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.polynomial import Polynomial

from svm_course import drawing as draw
from svm_course.drawing import Camera, Panel, Scene, Space, Status
from svm_course.labs.kit import Lab, State, button, slider, toggle
from svm_course.labs.kit.readouts import adding_up

_x = Polynomial([0, 1])
BOWL = _x**2 / 2
# A line of slope 1 touches this cost at both 0 and 3, so the best price is 1, on a slider's notch.
TWO_VALLEYS = _x + _x**2 * (_x - 3) ** 2 / 2

MOST_ALPHA = 4.0
ROUNDING = 1e-9


@dataclass(frozen=True)
class Program:
    """Minimize cost(x) subject to g(x) = fence − x ≤ 0."""

    cost: Polynomial
    fence: float

    def lagrangian(self, x: Any, alpha: Any) -> Any:
        return self.cost(x) + alpha * (self.fence - x)

    def with_slope(self, alphas: Any) -> np.ndarray:
        """A row for each alpha, holding every x where the cost has that slope.

        These are the eigenvalues of a companion matrix. A complex one leaves its real part, a
        harmless extra candidate in a search for the lowest point.
        """
        slope = self.cost.deriv().coef.astype(float)
        companions = np.tile(np.polynomial.polynomial.polycompanion(slope), (np.size(alphas), 1, 1))
        companions[:, 0, -1] += np.ravel(alphas) / slope[-1]
        return np.linalg.eigvals(companions).real

    def dual(self, alphas: Any) -> tuple[np.ndarray, np.ndarray]:
        """For each alpha, an x that minimizes the Lagrangian, and the minimum D(alpha)."""
        xs = self.with_slope(alphas)
        values = self.lagrangian(xs, np.reshape(alphas, (-1, 1)))
        return xs[np.arange(len(xs)), values.argmin(axis=1)], values.min(axis=1)

    def optimum(self) -> tuple[float, float]:
        """The best feasible x, and its cost."""
        xs = np.maximum(np.append(self.with_slope(0.0), self.fence), self.fence)
        best = xs[self.cost(xs).argmin()]
        return float(best), float(self.cost(best))


def _without_rounding(value: float) -> float:
    return round(float(value), 9) + 0.0


def _forbidden(program: Program) -> list[Any]:
    return [
        draw.half_plane((-1, 0), program.fence, color="muted", opacity=0.13, label="infeasible"),
        draw.vline(program.fence, dash="solid"),
    ]


def rising_floor() -> Lab:
    """Raise the price α until the lowest point of the Lagrangian meets the optimum."""

    def view(s: State) -> Scene:
        program = Program(s.cost, s.fence)
        (cheapest,), (floor,) = program.dual(s.alpha)
        best = program.optimum()[1]
        gap = _without_rounding(best - floor)
        floor_text, gap_text, best_text = adding_up([floor, gap], 0.001)
        return Scene(
            _cost_panel(program, s.alpha, s.tilted),
            _dual_panel(program, s.alpha),
            alt="First, a cost, its Lagrangian, and a floor that touches from below. Then the "
            "height of that floor for each price, a hill that never rises above the optimum.",
            readouts={
                "cheapest x": round(cheapest, 3),
                "floor D(α)": floor_text,
                "optimum p*": best_text,
                "p* − D(α)": Status(gap == 0, gap_text),
            },
        )

    return Lab(
        "The rising floor",
        view,
        state={"cost": BOWL},
        controls={
            "alpha": slider("price α", 0.5, 0, MOST_ALPHA, 0.05),
            "fence": slider("fence c", 2, -2, 3, 0.1),
            "tilted": toggle("Tilt the floor"),
        },
        presets={
            "Inactive constraint": {"fence": -1.0, "alpha": 1.0},
            "Two valleys": {"cost": TWO_VALLEYS},
        },
        hint="Minimize F(x) subject to x ≥ c. The Lagrangian is L(x, α) = F(x) + α(c − x).",
    )


_HEIGHTS = (-2.5, 6.0)


def _cost_panel(program: Program, alpha: float, tilted: bool) -> Panel:
    xlim = (-2.5, 4.5)
    xs = np.linspace(*xlim, 180)
    (cheapest,), (floor,) = program.dual(alpha)
    # F + αg ≥ D and F ≥ D − αg say the same; the picture draws one or the other.
    slope = alpha if tilted else 0.0
    floors = floor + slope * (xs - program.fence)
    contact = (cheapest, floor + slope * (cheapest - program.fence))
    lagrangian = draw.curve(
        xs, program.lagrangian(xs, alpha), color="class1", width=2.6, label="Lagrangian L(x, α)"
    )
    return Panel(
        _forbidden(program),
        draw.band(xs, np.minimum(floors, _HEIGHTS[0]), floors, color="accent", opacity=0.13),
        draw.hline(program.optimum()[1], color="good"),
        draw.curve(xs, program.cost(xs), label="cost F(x)"),
        None if tilted else lagrangian,
        draw.curve(xs, floors, color="accent", label="floor"),
        draw.Points(program.optimum(), shape="star", size=8, color="good", label="optimum p*"),
        draw.Points(contact, color="class1", size=4.5, label="cheapest x"),
        draw.Points((program.fence, floor), color="accent", shape="diamond") if tilted else None,
        title="A floor of slope α, pushed up under F" if tilted else "The floor under L(x, α)",
        xlabel="x",
        ylabel="value",
        xlim=xlim,
        ylim=_HEIGHTS,
        width=1.35,
    )


def _dual_panel(program: Program, alpha: float) -> Panel:
    alphas = np.linspace(0, MOST_ALPHA, 81)
    best, here = program.optimum()[1], (alpha, program.dual(alpha)[1][0])
    return Panel(
        draw.hline(best, color="good"),
        draw.Text((MOST_ALPHA, best), "p*", color="good", offset=(-8, 10)),
        draw.curve(alphas, program.dual(alphas)[1], color="accent"),
        draw.segments(here, (alpha, best), color="bad", dash="dotted", label="p* − D(α)"),
        draw.Points(here, color="accent", shape="diamond", size=6, label="D(α)"),
        title="The floor at every price",
        xlabel="price α",
        ylabel="D(α)",
        xlim=(-0.15, MOST_ALPHA + 0.15),
        ylim=_HEIGHTS,
    )


_SADDLE_X = (-0.4, 4.0)


def saddle_surface() -> Lab:
    """Look for a pair (x, α) from which x cannot lower the Lagrangian, nor α raise it."""

    def view(s: State) -> Scene:
        program = Program(s.cost, s.fence)
        value, g = program.lagrangian(s.x, s.alpha), _without_rounding(program.fence - s.x)
        return Scene(
            _surface_panel(program, s),
            *_slice_panels(program, s),
            alt="The Lagrangian as a surface over x and α, with its two slices through one point: "
            "a curve along x and a straight line along α.",
            readouts={
                "L(x, α)": _without_rounding(value),
                "x cannot lower L": Status(value <= program.dual(s.alpha)[1][0] + ROUNDING),
                "α cannot raise L": Status(g <= 0 and abs(s.alpha * g) <= ROUNDING),
            },
            height=380,
        )

    def reply(s: State) -> None:
        s.x = _without_rounding(Program(s.cost, s.fence).dual(s.alpha)[0][0])

    return Lab(
        "The saddle",
        view,
        state={"cost": BOWL, "fence": 2.0, "camera": Camera(-112, 26), "zlim": (-1, 9)},
        controls={
            "x": slider("x", 0.5, *_SADDLE_X, 0.05),
            "alpha": slider("price α", 1.5, 0, MOST_ALPHA, 0.05),
            "reply": button("Best x for this α"),
        },
        on_click={"reply": reply},
        presets={
            "Inactive constraint": {
                "fence": -1.0,
                "x": 3.0,
                "zlim": (-12, 9),
                "camera": Camera(-75, 48),
            },
            "Two valleys": {"cost": TWO_VALLEYS, "x": 1.0, "zlim": (-2, 12)},
        },
        hint="Drag the surface to turn it. Turn both lights green to find a saddle point.",
    )


_ALONG_X: dict[str, Any] = {"color": "class1", "width": 3, "label": "only x moves"}
_ALONG_ALPHA: dict[str, Any] = {"color": "class0", "width": 3, "label": "only α moves"}
_HERE: dict[str, Any] = {"size": 6, "label": "your (x, α)"}


def _surface_panel(program: Program, s: State) -> Panel:
    space = Space(s.camera, _SADDLE_X, (0, MOST_ALPHA), s.zlim)

    def lifted(x: Any, alpha: Any) -> np.ndarray:
        return space.project(
            np.stack(np.broadcast_arrays(x, alpha, program.lagrangian(x, alpha)), -1)
        )

    x, alpha = np.meshgrid(np.linspace(*_SADDLE_X, 23), np.linspace(0, MOST_ALPHA, 11))
    alphas = np.linspace(0, MOST_ALPHA, 21)
    valley = lifted(program.dual(alphas)[0], alphas)
    return space.panel(
        space.surface(x, alpha, program.lagrangian(x, alpha), ramp="gray", limits=(s.zlim[0], 25)),
        draw.Points(valley, color="accent", size=3, label="valley floor D(α)"),
        draw.Line(lifted(np.linspace(*_SADDLE_X, 80), s.alpha), **_ALONG_X),
        draw.Line(lifted(s.x, alphas), **_ALONG_ALPHA),
        draw.Points(lifted(s.x, s.alpha), **_HERE),
        labels=("x", "α", "L"),
        width=1.9,
    )


def _slice_panels(program: Program, s: State) -> list[Panel]:
    xlim = (-1.4, 4.2)
    xs, alphas = np.linspace(*xlim, 120), np.array([0, MOST_ALPHA])
    value = program.lagrangian(s.x, s.alpha)
    axes: dict[str, Any] = {"ylabel": "L", "ylim": s.zlim}
    return [
        Panel(
            _forbidden(program),
            draw.hline(value),
            draw.curve(xs, program.lagrangian(xs, s.alpha), **_ALONG_X),
            draw.Points((s.x, value), **_HERE),
            title="x wants L low",
            xlabel="x",
            xlim=xlim,
            **axes,
        ),
        Panel(
            draw.hline(value),
            draw.curve(alphas, program.lagrangian(s.x, alphas), **_ALONG_ALPHA),
            draw.Points((s.alpha, value), **_HERE),
            title="α wants L high",
            xlabel="price α",
            **axes,
        ),
    ]

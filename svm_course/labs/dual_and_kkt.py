"""The multipliers of the hard margin: as forces to watch, and as sliders to set."""

import math
from functools import partial
from typing import Any

import numpy as np

import svm_course as svm
from svm_course import datasets
from svm_course import drawing as draw
from svm_course.drawing import Panel, Scene, Status
from svm_course.drawing.classifier import SIDES
from svm_course.kkt.conditions import KKTReport
from svm_course.labs.kit import Data, Lab, State, button, own_points, resumable, slider, toggle
from svm_course.labs.kit.readouts import adding_up, with_double
from svm_course.labs.kit.units import magnitude, round_slider


def _small(X: Any, y: Any) -> Data:
    return Data(X, y, xlim=(-3, 3.6), ylim=(-2.2, 3), equal=True)


def _touching() -> Data:
    return _small([(-1, 0), (1, 0), (1, 1)], [-1, 1, 1])


@resumable
def forces_on_a_plank(X: Any = None, y: Any = None) -> Lab:
    """Each α is a push on the widest plank between the classes. Drag points to shift the load."""
    own = own_points(X, y, most=500, shape=1.27)

    def view(s: State) -> Scene:
        sol = s.fit(C=math.inf)
        normal = sol.w / sol.norm
        tangent = np.array([normal[1], -normal[0]])
        corners = np.array(np.meshgrid(s.data.xlim, s.data.ylim)).reshape(2, 4).T
        reach = corners @ tangent
        along = sol.X @ tangent - reach.min()
        readouts: dict[str, Any] = {}
        for name, values in (("total push", sol.alpha), ("torque", sol.alpha * along)):
            negative, positive = (values[sol.y == sign].sum() for sign, _ in SIDES)
            both = f"{draw.number(negative)} against {draw.number(positive)}"
            readouts[name] = Status(math.isclose(negative, positive, rel_tol=1e-6), both)
        return Scene(
            _plank_among_points(s, sol, normal),
            _plank_laid_flat(sol, along, float(np.ptp(reach))),
            alt="The widest plank between two classes, with an arrow at each support vector. "
            "Then the same plank laid flat, pushed from above and below by arrows of length α.",
            readouts=readouts | {"Σα": with_double(sol.alpha.sum() / 2)[1], "margin ρ": sol.margin},
        )

    birds = datasets.penguins(["flipper length", "bill depth"], ["Adelie", "Gentoo"]).standardized()
    return Lab(
        "Forces on a plank",
        view,
        data=own
        or _small(
            [(-1, -1), (-2.2, -1.5), (1.5, -1.8), (-2, 1), (2, 1), (-0.5, 2), (1.2, 2.4)],
            [-1, -1, -1, 1, 1, 1, 1],
        ),
        controls={"centers": toggle("Show the centers of push")},
        presets={
            "Penguins": {"data": Data(birds, equal=True, shape=1.27)},
            "Two points": {"data": _small([(0, -1), (0, 1)], [-1, 1])},
            "Touching, not pushing": {"data": _touching()},
        },
    )


def _shares(sol: svm.Solution) -> np.ndarray:
    """Each point's part of its own class's push."""
    return 2 * sol.alpha / sol.alpha.sum()


def _plank_among_points(s: State, sol: svm.Solution, normal: np.ndarray) -> Panel:
    tips = sol.X - sol.margin * np.outer(_shares(sol) * sol.y, normal)
    pushing = [(color, (sol.y == sign) & (sol.alpha > 0)) for sign, color in SIDES]
    centers = [_shares(sol)[own] @ sol.X[own] for _, own in pushing]
    return s.data.panel(
        draw.half_plane([sol.w, -sol.w], [1 + sol.b, 1 - sol.b], color="muted", label="plank"),
        draw.hyperplane(sol.w, sol.b, width=1.2, dash="dashed", label="boundary"),
        [
            draw.Line(centers, color="accent", width=1.5),
            draw.Points(centers, color="accent", shape="cross", size=7, label="center of push"),
        ]
        if s.centers
        else None,
        [draw.Arrows(sol.X[own], tips[own], color=color, width=3) for color, own in pushing],
        draw.support_rings(sol),
        s.data.points(hover=draw.point_facts(sol)),
        title="The widest plank",
        width=1.15,
    )


def _plank_laid_flat(sol: svm.Solution, along: np.ndarray, length: float) -> Panel:
    faces = np.column_stack([along, 0.1 * sol.y])
    tails = faces + np.outer(_shares(sol) * sol.y, (0, 1))
    marks: list[Any] = [draw.band([0, length], -0.1, 0.1, color="muted", opacity=0.35)]
    for sign, color in SIDES:
        own = (sol.y == sign) & (sol.alpha > 0)
        texts = [f"α = {draw.number(alpha)}" for alpha in sol.alpha[own]]
        marks.append(draw.Arrows(tails[own], faces[own], color=color, width=3))
        marks.append(draw.Text(tails[own], texts, color=color, offset=(0, 11 * sign)))
    idle = (sol.margins == 1) & (sol.alpha == 0)
    marks.append(draw.rings(faces[idle], size=4, label="touches with α = 0" * bool(idle.any())))
    return Panel(
        marks,
        title="The same plank, laid flat",
        xlabel="position along the plank",
        ylabel="share of the class's push",
        xlim=(-0.06 * length, 1.06 * length),
        ylim=(-1.4, 1.4),
        yticks={-1.1: "1", -0.6: "½", 0.6: "½", 1.1: "1"},
    )


MOST_POINTS = 8
SLIDERS = tuple(f"alpha{i + 1}" for i in range(MOST_POINTS))
SUBSCRIPTS = "₁₂₃₄₅₆₇₈"
ALPHA_RANGE = (-0.5, 1.25)
INSEPARABLE = "No line separates these points, so no α and b can turn every light green."


@resumable
def kkt_lights(X: Any = None, y: Any = None) -> Lab:
    """Set each α and b yourself, until every KKT condition holds and the gap closes.

    The points are fixed. For the built-in ones, every optimal α and b lies on a notch of its
    slider. For a caller's points, the notch nearest to an optimal value stands for that value.
    """
    own = own_points(X, y, most=MOST_POINTS, shape=1.27)
    best = _optimum(own) if own else {}
    # The pictures of α and of the objective are drawn in this unit.
    unit = 1.0
    if own:
        unit = max(best.get(name, 0) for name in SLIDERS) or own.deviations.min() ** -2

    def view(s: State) -> Scene:
        n = len(s.data.X)
        s.show(**{name: i < n for i, name in enumerate(SLIDERS) if name in s.controls})
        alpha = [getattr(s, name) for name in SLIDERS[:n]]
        s.solution = claim = svm.candidate(s.data.X, s.data.y, alpha, s.b)
        report = svm.check_kkt(claim)
        # The primal and dual functions, each infinite where its own constraints are broken.
        ceiling = math.inf if "primal_feasibility" in report.failed else report.primal_value
        floor = -math.inf if "stationarity_b" in report.failed else report.dual_value
        texts = [_value(value, unit) for value in (floor, ceiling - floor, ceiling)]
        if math.isfinite(ceiling - floor):
            texts = adding_up([floor, ceiling - floor], magnitude(unit) / 1000)
        has_floor = "dual_feasibility" not in report.failed
        # With a negative α the dual value is no floor, so its distance from the ceiling is no gap.
        gap = Status(report.ok, texts[1] if has_floor else "no floor")
        bounds = (ceiling, texts[2]), (floor, texts[0]) if has_floor else None
        return Scene(
            _claimed_classifier(s.data, claim),
            _slackness_panel(s.data, claim, unit),
            _bounds_panel(*bounds, unit),
            alt="A few numbered points with the classifier that the sliders describe; each point's "
            "α against its margin; and the primal ceiling and dual floor that result.",
            readouts=_lights(claim, report, unit) | {"gap": gap},
            notice=INSEPARABLE if own and not best else "",
            height=310,
        )

    def solve(s: State) -> None:
        for name, value in _optimum(s.data).items():
            setattr(s, name, value)

    def snap(s: State, name: str) -> None:
        if abs(getattr(s, name) - best[name]) <= 0.5001 * s.controls[name].step:
            setattr(s, name, best[name])

    def preset(points: Data, b: float, *alpha: float) -> dict[str, Any]:
        return {"data": points, "b": b, **dict(zip(SLIDERS, alpha, strict=False))}

    if own:
        reach = 2 * max(1, abs(best.get("b", 0)))
        ends = unit * np.array(ALPHA_RANGE)
        controls = {
            SLIDERS[i]: round_slider(f"α{SUBSCRIPTS[i]}", 0, *ends) for i in range(len(own.X))
        }
        controls["b"] = round_slider("b", 0, -reach, reach)
    else:
        starts = zip(SLIDERS, SUBSCRIPTS, (0.3, 0.3, 0.2, 0.0), strict=False)
        controls = {name: slider(f"α{i}", value, *ALPHA_RANGE, 0.05) for name, i, value in starts}
        controls["b"] = slider("b", -0.5, -2, 2, 0.05)
    triangle = _small([(0, 0), (2, 0), (0, 2), (2, 2)], [-1, 1, 1, 1])
    square = _small([(1, 1), (1, -1), (-1, 1), (-1, -1)], [1, 1, -1, -1])
    leaning = _small([(-1, 0), (1, 1), (1, 2)], [-1, 1, 1])
    return Lab(
        "KKT lights",
        view,
        data=own or _small([(0, 0), (2, 0), (3, 1.5)], [-1, 1, 1]),
        edit=False,
        controls={**controls, "solve": button("Solve it")},
        on_change={name: partial(snap, name=name) for name in best},
        on_click={"solve": solve},
        presets={
            "Triangle": preset(triangle, -1, 0.75, 0.25, 0.25, 0.25),
            "A point that pulls": preset(leaning, 0, 0.5, 1, -0.5),
            "Touching, not pushing": preset(_touching(), 0, 0.5, 0.25, 0.25),
            "Square": preset(square, 0, 0.5, 0, 0, 0.5),
        },
        hint="The lab sets w = Σαᵢyᵢxᵢ for you. Turn the other lights green.",
    )


def _optimum(data: Data) -> dict[str, float]:
    """The best value of each slider, or nothing if no line separates the classes."""
    if not (sol := data.hard_margin()):
        return {}
    return dict(zip(("b", *SLIDERS), (sol.b, *sol.alpha.tolist()), strict=False))


def _lights(claim: svm.Solution, report: KKTReport, unit: float) -> dict[str, Status]:
    w = ", ".join(_value(entry, unit**0.5) for entry in claim.w)
    excess = _value(claim.beta.sum(), unit)
    conditions = {
        "stationarity_w": ("w = Σαyx", f"({w})"),
        "stationarity_b": ("Σαy = 0", f"off by {excess}" * (excess != "0")),
        "primal_feasibility": ("y·f(x) ≥ 1", ""),
        "dual_feasibility": ("α ≥ 0", ""),
        "complementary_slackness": ("α(y·f(x) − 1) = 0", ""),
    }
    return {
        text: Status(name not in report.failed, value) for name, (text, value) in conditions.items()
    }


def _value(value: float, unit: float) -> str:
    """The number, or 0 if it is only a rounding error of numbers as large as `unit`."""
    return draw.number(value if abs(value) > 1e-9 * unit else 0)


def _numbered(points: Data, xy: np.ndarray, **style: Any) -> list[Any]:
    """The points at these positions. Those that coincide share one label."""
    sizes = np.maximum(np.abs(xy).max(axis=0), np.finfo(float).tiny)
    _, firsts, which = np.unique(
        (xy / sizes).round(9), axis=0, return_index=True, return_inverse=True
    )
    spots = xy[firsts]
    names = [",".join(map(str, np.flatnonzero(which == k) + 1)) for k in range(len(spots))]
    return [
        draw.by_class(xy, points.y, **style),
        draw.Text(spots, names, align="left", offset=(9, 10)),
    ]


def _claimed_classifier(points: Data, claim: svm.Solution) -> Panel:
    return points.panel(
        draw.decision(claim),
        _numbered(points, claim.X, hover={"α": claim.alpha, "y·f(x)": claim.margins}),
        title="Your classifier",
        width=1.45,
    )


def _slackness_panel(points: Data, claim: svm.Solution, unit: float) -> Panel:
    xy = np.column_stack([np.clip(claim.margins, -1, 4), claim.alpha])
    report = svm.check_complementary_slackness(claim)
    return Panel(
        draw.Line(
            [(1, 2 * unit), (1, 0), (5, 0)], color="good", width=7, opacity=0.4, label="allowed"
        ),
        _numbered(points, xy, hover=report.verdicts),
        title="Get each point onto the green",
        xlabel="margin y·f(x)",
        ylabel="α",
        xlim=(-1.3, 4.6),
        ylim=(unit * (ALPHA_RANGE[0] - 0.15), unit * (ALPHA_RANGE[1] + 0.2)),
        xticks={-1: "≤ −1", 0: "0", 1: "1", 2: "2", 3: "3", 4: "≥ 4"},
        width=1.15,
    )


def _bounds_panel(
    ceiling: tuple[float, str], floor: tuple[float, str] | None, unit: float
) -> Panel:
    """The optimum lies in the clear strip between the bounds. Each has a value and a text."""
    low, high = -0.6 * unit, 2.6 * unit

    def block(name: str, value: float, text: str, edge: float, color: str, side: int) -> list[Any]:
        level = float(np.clip(value, low + 0.3 * unit, high - 0.3 * unit))
        return [
            draw.band([0, 1], level, edge, color=color, opacity=0.22),
            draw.hline(level, color=color, width=2, dash="solid") if level == value else None,
            draw.Text((0.5, level), f"{name} {text}", offset=(0, 11 * side)),
        ]

    return Panel(
        block("ceiling", *ceiling, high, "class3", 1),
        block("floor", *floor, low, "accent", -1) if floor else None,
        title="The gap",
        xlabel="bounds on p*",
        ylabel="½‖w‖²",
        xlim=(0, 1),
        ylim=(low, high),
        xticks={},
        width=0.7,
    )

"""Labs for lesson 2: the hard margin as constraints, as support points, and as two hulls."""

import math
from string import ascii_uppercase
from typing import Any

import numpy as np

import svm_course as svm
from svm_course import drawing as draw
from svm_course.drawing import Panel, Scene, Status
from svm_course.drawing.classifier import SIDES
from svm_course.labs.geometry import forty_penguins
from svm_course.labs.kit import Data, Lab, State, button, own_points, resumable, slider, toggle
from svm_course.labs.kit.readouts import with_double
from svm_course.labs.kit.units import round_slider

W_LIMITS = (-0.8, 2.2)
LETTER_ROOM = 0.13 / 3  # A letter keeps this share of the picture between itself and other walls.


@resumable
def two_spaces(X: Any = None, y: Any = None) -> Lab:
    """Each point of the data is a wall in the space of w, and the optimum leans on a few."""

    def six(last: tuple[float, float]) -> Data:
        X = [(-1.4, 0.6), (-0.2, -1.6), (-3.0, -1.4), (0.2, 2.6), (2.7, 2.0), last]
        return Data(X, [-1, -1, -1, 1, 1, 1], xlim=(-3.5, 3.5), ylim=(-3.5, 3.5), equal=True)

    def take_over(s: State) -> None:
        s.solve = False

    w, b = (1.7, 1.3), slider("b", 0, -3, 3, 0.01)
    plane = Data([], names=("w₁", "w₂"), xlim=W_LIMITS, ylim=W_LIMITS, equal=True)
    if own := own_points(X, y, most=len(ascii_uppercase), shape=1):
        plane, w, b = _around_the_optimum(own)
    return Lab(
        "Data space and parameter space",
        lambda s: _both_spaces(s, plane),
        data=own or six((1.8, 0.2)),
        edit=False,
        state={"w": w},
        controls={"b": b, "solve": toggle("Solve for me")},
        on_change={"w": take_over, "b": take_over},
        presets={
            "Solved": {"solve": True},
            "Tight squeeze": {"data": six((0.3, -0.1)), "solve": True},
            "Infeasible": {"data": six((-1.5, -1.1))},
        },
        hint="Drag a point in data space, or w in parameter space.",
    )


def _around_the_optimum(data: Data) -> tuple[Data, Any, Any]:
    """For a caller's points: a window on the plane of w, a feasible w, and a slider for b."""
    typical = 1 / data.deviations
    sol = data.hard_margin()
    w, b = (sol.w, sol.b) if sol else (typical, -typical @ data.X.mean(axis=0))
    corners = np.array([-0.4 * typical, 0.4 * typical, 2 * w])
    plane = Data(corners, names=("w₁", "w₂"), equal=data.equal, shape=1)
    reach = 3 * max(1, abs(b))
    control = round_slider("b", 1.5 * b, -reach, reach)
    # Scaling w and b by one factor keeps the line, so w follows b onto its notch.
    return plane, tuple((control.value / b if abs(b) > 1 else 1.5) * w), control


def _both_spaces(s: State, w_plane: Data) -> Scene:
    X, y = s.data.X, s.data.signs
    w, b, notice = np.asarray(s.w), s.b, ""
    if s.solve:
        try:
            best = s.fit(C=math.inf)
            w, b = best.w, best.b
            s.w, s.b = np.clip(w, *np.transpose([w_plane.xlim, w_plane.ylim])), b
            notice = "" if np.array_equal(w, s.w) else "The best w is outside the picture."
        except svm.NotSeparableError:
            notice = f"No w and b meet all {len(y)} constraints: the program is infeasible."
    rule = svm.candidate(X, y, np.zeros(len(y)), b, w)
    broken = rule.margins < 1
    names = list(ascii_uppercase[: len(y)])
    plane = s.data.panel(
        draw.decision(rule),
        draw.rings(X[rule.margins == 1], size=11, label="tight"),
        draw.rings(X[broken], color="bad", size=11, label="broken"),
        s.data.points(hover={"y·f(x)": rule.margins}),
        draw.Text(X, names, offset=(17, 11)),
        title="Data space",
    )
    readouts = {
        "constraints met": Status(not broken.any(), f"{(~broken).sum()} of {len(y)}"),
        "‖w‖": rule.norm,
        "1/‖w‖": rule.margin,
    }
    alt = (
        f"First, {len(y)} points and a line. Then the plane of w, with one wall for each point "
        "and the feasible region between the walls."
    )
    walls = _parameter_space(w_plane, rule, s.w, names)
    return Scene(plane, walls, alt=alt, readouts=readouts, notice=notice, height=370)


def _parameter_space(plane: Data, rule: svm.Solution, knob: Any, names: list[str]) -> Panel:
    """At a fixed b, the constraint y(w·x + b) ≥ 1 is the half-plane (yx)·w + (yb − 1) ≥ 0."""
    normals, offsets = rule.y[:, None] * rule.X, rule.y * rule.b - 1
    return plane.panel(
        draw.half_plane(normals, offsets, color="good", opacity=0.22, label="feasible w"),
        draw.Line(draw.circle((0, 0), rule.norm), color="accent", dash="dotted", label="same ‖w‖"),
        _lettered_walls(plane, normals, offsets, rule.y, names),
        draw.Points((0, 0), shape="plus", size=4, color="muted"),
        draw.handle("w", knob, size=5),
        draw.Text(knob, "w", color="accent", size=16, offset=(19, 13)),
        title=f"Parameter space, at b = {draw.number(round(rule.b, 2), 6)}",
    )


def _lettered_walls(
    plane: Data, normals: Any, offsets: Any, signs: Any, names: list[str]
) -> list[Any]:
    """Each wall that is in view, with its letter where no other wall passes."""
    walls, letters = [], []
    for i, sign in enumerate(signs):
        color = "positive" if sign > 0 else "negative"
        wall = draw.hyperplane(normals[i], offsets[i], color=color, width=1.6)(
            plane.xlim, plane.ylim
        )
        ends = wall.xy[np.isfinite(wall.xy[:, 0])]
        if len(ends):
            # The classes start from opposite ends, so that letters seldom compete for a place.
            near, far = ends[np.argsort(sign * ends / plane.spans @ [1, -1])]
            spots = np.linspace(near, far, 16)[1:-1]
            others = np.delete(normals, i, axis=0) * plane.spans, np.delete(offsets, i)
            spot = _clear_spot(spots / plane.spans, *others) * plane.spans
            walls.append(wall)
            letters.append(draw.Text(spot, names[i], color=color, size=15))
    return [walls, letters]


def _clear_spot(spots: np.ndarray, normals: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The first spot with room for a letter between these walls, or else the roomiest.

    Positions are in units of the picture's width and height.
    """
    distances = np.abs(spots @ normals.T + offsets) / np.hypot(*normals.T).clip(min=1e-9)
    return spots[distances.min(axis=1).clip(max=LETTER_ROOM).argmax()]


@resumable
def who_matters(X: Any = None, y: Any = None) -> Lab:
    """Move, shake and delete penguins, and see which of them the widest margin notices."""
    own = own_points(X, y, most=500)
    birds = own or Data(forty_penguins())
    first = birds.hard_margin()

    def view(s: State) -> Scene:
        sol = s.fit(C=math.inf)
        touching = sol.margins == 1
        same = first and np.allclose(sol.y * sol.margins, first.decision_function(sol.X))
        panel = s.data.panel(
            first
            and draw.hyperplane(
                first.w, first.b, color="accent", dash="dotted", label="at the start"
            ),
            draw.decision(sol),
            draw.rings(sol.X[touching], size=11, label="support point"),
            s.data.points(hover={"y·f(x)": sol.margins}),
        )
        readouts = {
            "margin" if own else "margin (mm)": sol.margin,
            "support points": f"{touching.sum()} of {len(touching)}",
            "boundary": "unchanged" if same else "moved",
        }
        alt = "Two classes and the widest strip between them, which a few points touch."
        return Scene(panel, alt=alt, readouts=readouts)

    return Lab(
        f"The {'points' if own else 'penguins'} that matter",
        view,
        data=birds,
        state={"rng": np.random.default_rng(0)},
        controls={"shake": button("Shake the rest"), "delete": button("Delete the rest")},
        on_click={"shake": _shake_the_rest, "delete": _delete_the_rest},
        presets={"One odd bird": {"data": birds.added((45.5, 17.4), class_index=0)}},
    )


def _shake_the_rest(s: State) -> None:
    """Jolt the points off the margin, but none into the strip or out of view."""
    if (sol := s.solution) is None:
        return
    moved = sol.X + s.rng.normal(0, s.data.spans / (16.5, 10), sol.X.shape)
    low, high = np.transpose([s.data.xlim, s.data.ylim])
    in_view = ((low < moved) & (moved < high)).all(axis=1)
    allowed = in_view & (sol.margins > 1) & (sol.y * sol.decision_function(moved) > 1)
    s.data = s.data.moved(allowed, moved[allowed])


def _delete_the_rest(s: State) -> None:
    if s.solution is not None:
        s.data = s.data.without(s.solution.margins > 1)


@resumable
def closing_hulls(X: Any = None, y: Any = None) -> Lab:
    """Push the two convex hulls together, and watch the margin shrink and vanish."""
    own = own_points(X, y, most=500)
    start = own or Data(forty_penguins(seed=8))  # Here the bridge ends well between two birds.
    if first := start.hard_margin():
        across, pushes = first.w / first.norm, (0.0, 3.5 * first.margin)
    else:
        # The hulls overlap already, so the slider must also be able to pull them apart.
        between = start.signs @ (start.X - start.X.mean(axis=0))
        across = between / np.linalg.norm(between) if between.any() else np.array([1.0, 0.0])
        reach = float(np.ptp(start.X @ across) or start.spans[0])
        pushes = (-1.1 * reach, reach / 2)

    def push(s: State) -> None:
        positive = s.data.signs > 0
        shift = (s.push - s.pushed) * across
        s.data, s.pushed = s.data.moved(positive, s.data.X[positive] - shift), s.push

    control = (
        round_slider("Push together", 0, *pushes)
        if own
        else slider("Push together (mm)", 0, 0, 5, 0.05)
    )
    return Lab(
        "The two hulls",
        _hulls_view,
        data=start,
        state={"pushed": 0.0},
        controls={"push": control},
        on_change={"push": push},
        presets={"Almost touching": {"push": 2.7}, "Overlapping": {"push": 4.0}},
    )


def _hull(points: np.ndarray) -> np.ndarray:
    """The corners of the convex hull in order, ending where they began.

    This is Andrew's monotone chain. It walks through the points from left to right and back, and
    drops each one at which the walk does not turn left.
    """

    def chain(ordered: list[complex]) -> list[complex]:
        kept: list[complex] = []
        for z in ordered:
            while len(kept) > 1 and ((kept[-1] - kept[-2]).conjugate() * (z - kept[-1])).imag <= 0:
                kept.pop()
            kept.append(z)
        return kept

    rightward = np.unique(points @ [1, 1j]).tolist()
    corners = chain(rightward) + chain(rightward[::-1])[1:]
    return np.column_stack([np.real(corners), np.imag(corners)])


def _hulls_view(s: State) -> Scene:
    try:
        sol = s.fit(C=math.inf)
    except svm.NotSeparableError as proof:
        return _with_hulls(s.data, [], _overlap_proof(s.data, proof), margin=None)
    # Within each class, the multipliers are in proportion to the closest point's weights.
    u, v = (np.average(sol.X, axis=0, weights=sol.alpha * (sol.y == sign)) for sign in (1, -1))
    bridge = [
        draw.segments(u, v, color="accent", width=3, label="shortest bridge"),
        draw.Points([u, v], color="accent", size=3.5),
        draw.Text(u, "u", color="accent", size=16, offset=(10, -11)),
        draw.Text(v, "v", color="accent", size=16, offset=(-4, 17)),
    ]
    return _with_hulls(s.data, draw.decision(sol, tint=False), bridge, sol.margin)


def _overlap_proof(data: Data, proof: Any) -> list[Any]:
    """The point in both hulls, joined to the points that it is an average of."""
    used = proof.weights > 0
    return [
        draw.segments(data.X[used], proof.point, color="bad", width=1.5),
        draw.rings(data.X[used], color="bad", size=11, label="averaged"),
        draw.Points(proof.point, shape="star", color="bad", size=8, label="in both hulls"),
    ]


def _with_hulls(data: Data, below: Any, above: Any, margin: float | None) -> Scene:
    hulls = []
    for sign, color in SIDES:
        corners = _hull(data.X[data.signs == sign])
        hulls += [draw.Fill(corners, color=color), draw.Line(corners, color=color, width=1.4)]
    half, gap = with_double(margin or 0.0)
    return Scene(
        data.panel(hulls, below, data.points(), above),
        alt="The convex hulls of two classes, with the shortest bridge between them if they are "
        "apart, and a point in both if they overlap.",
        readouts={"gap ‖u − v‖": gap, "margin": half if margin else Status(False, "none")},
        notice="" if margin else "The hulls share a point, so no line separates the classes.",
    )

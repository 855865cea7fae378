"""Labs on kernels: a feature map that can be seen, and a decision function taken apart."""

from itertools import combinations, product
from typing import Any

import numpy as np

import svm_course as svm
from svm_course import datasets
from svm_course import drawing as draw
from svm_course.drawing import Camera, Panel, Scene, Space
from svm_course.drawing.fields import LevelSets
from svm_course.drawing.marks import joined
from svm_course.labs.kit import (
    Data,
    Lab,
    State,
    choice,
    log_slider,
    own_points,
    resumable,
    slider,
    toggle,
)
from svm_course.labs.kit.readouts import adding_up, error_light, support_count
from svm_course.labs.kit.units import gamma_slider

EDGE = 2.6  # Points are lifted from a square that reaches this far from the origin.
# For each third feature: its coefficients of x₁², x₁x₂ and x₂², and the heights in view.
THIRD_FEATURES = {
    "x₁² + x₂²": ((1, 0, 1), (-0.5, 7)),
    "x₁x₂": ((0, 1, 0), (-4, 4)),
    "x₁²": ((1, 0, 0), (-0.5, 7)),
}
_TICKS = np.linspace(-EDGE, EDGE, 53)
_GRID = np.stack(np.meshgrid(_TICKS, _TICKS), axis=-1)
_DISK = np.linspace(0, EDGE, 25)[:, None, None] * draw.circle((0, 0), 1)[::2]
# The surface is drawn as a wire frame of circles and spokes.
_WIRES = joined([*_DISK[4::4], *_DISK[:, :-1:4].swapaxes(0, 1)])
_CUBE_EDGES = np.array(
    [pair for pair in combinations(product((0, 1), repeat=3), 2) if sum(np.not_equal(*pair)) == 1]
)


@resumable
def lift_the_rings(X: Any = None, y: Any = None) -> Lab:
    """Give each point a third feature, cut the lifted points with a plane, and turn the picture.

    A caller's points are centered and scaled to fit the box before they are lifted.
    """
    own = own_points(X, y, most=500, shape=1)

    def view(s: State) -> Scene:
        s.show(level=s.by_hand, tilt=s.by_hand)
        middle, scale = np.array(s.data.at(0.5, 0.5)), s.data.spans / (2 * EDGE)
        lifted = _lifted(s, (s.data.X - middle) / scale)
        w, b, rings = np.array([-s.tilt, 0, 1]), -s.level, None
        if not s.by_hand:
            s.solution = sol = svm.fit(lifted, s.data.y, C=100)
            w, b, rings = sol.w, sol.b, draw.support_rings(sol, s.data.X)
        xs, ys = (middle + scale * _TICKS[:, None]).T
        sides = LevelSets(xs, ys, _lifted(s, _GRID) @ w + b)
        cut = sides.at(0)
        margins = s.data.signs * (lifted @ w + b)
        flat = s.data.panel(
            draw.Fill(sides.between(-np.inf, 0), color="negative", opacity=0.12),
            draw.Fill(sides.between(0, np.inf), color="positive", opacity=0.12),
            draw.Line(cut, label="where the plane meets the surface"),
            rings,
            s.data.points(hover={"x₃": lifted[:, 2]}),
            title="Seen from above",
        )
        return Scene(
            flat,
            _space(s, lifted, w, b, [(run - middle) / scale for run in cut]),
            alt="Two classes in the plane, and the same points lifted onto a curved surface, where "
            "a flat plane cuts between them. Seen from above, the cut is a curve.",
            readouts={"errors": error_light(margins), "plane": _equation(w, b)},
            height=380,
        )

    def square(table: datasets.Table) -> Data:
        return Data(table, xlim=(-EDGE, EDGE), ylim=(-EDGE, EDGE), equal=True)

    rings = square(datasets.rings(60))
    return Lab(
        "Lift the rings",
        view,
        data=own or rings,
        state={"camera": Camera(-62, 16)},
        controls={
            "third": choice("x₃", THIRD_FEATURES.keys()),
            "lift": slider("lift", 1, 0, 1),
            "by_hand": toggle("Cut by hand"),
            "level": slider("level", 0, -3, 6, 0.1),
            "tilt": slider("tilt", 0, -2, 2, 0.05),
        },
        presets={
            "Flat": {"lift": 0},
            "Off center": {"data": rings.with_points(0.75 * rings.X + [0.6, 0], rings.y)},
            "Your own cut": {"by_hand": True, "level": 4.5, "tilt": -1},
            "Four corners": {"data": square(datasets.xor(60, noise=0.3))},
        },
        hint="Drag the box to turn it. Seen from above, drag a point or click to add one."
        + " In the box, x₁ and x₂ are your features, centered and scaled." * bool(own),
    )


def _lifted(s: State, xy: np.ndarray) -> np.ndarray:
    """φ(x) = (x₁, x₂, lift·x₃), for positions of shape (..., 2)."""
    (a, b, c), x, y = THIRD_FEATURES[s.third][0], xy[..., 0], xy[..., 1]
    return np.stack([x, y, s.lift * (a * x * x + b * x * y + c * y * y)], axis=-1)


def _space(s: State, lifted: np.ndarray, w: np.ndarray, b: float, cut: list[np.ndarray]) -> Panel:
    """The lifted points. The plane veils those that lie behind it."""
    low, high = THIRD_FEATURES[s.third][1]
    heights = (lifted[:, 2].min(initial=low), lifted[:, 2].max(initial=high))
    box = np.array([(-EDGE, EDGE), (-EDGE, EDGE), heights])
    space = Space(s.camera, *box)

    def on_surface(xy: np.ndarray) -> np.ndarray:
        xyz = _lifted(s, xy)
        xyz[(xyz[..., 2] < heights[0]) | (xyz[..., 2] > heights[1])] = np.nan
        return space.project(xyz)

    def points(which: np.ndarray) -> Any:
        spots = space.project(lifted[which])
        return draw.by_class(spots, s.data.y[which], s.data.classes, size=4.5)

    facing = np.diff(space.nearness([np.zeros(3), w * np.ptp(box, axis=1) ** 2]))
    in_front = (lifted @ w + b) * facing > 0
    section = space.project(_section(box, w, b))
    return space.panel(
        draw.Line(on_surface(_WIRES), color="muted", width=0.8, opacity=0.45),
        points(~in_front),
        draw.Fill(section, color="accent", opacity=0.25, label="plane"),
        draw.Line(np.concatenate([section, section[:1]]), color="accent", width=1.2),
        draw.Line([on_surface(run) for run in cut]),
        points(in_front),
        labels=("x₁", "x₂", "x₃"),
        title="Lifted",
        width=1.25,
    )


def _section(box: np.ndarray, w: np.ndarray, b: float) -> np.ndarray:
    """The corners, in order, of the polygon in which the plane w·x + b = 0 cuts a box."""
    ends = box[:, 0] + _CUBE_EDGES * np.ptp(box, axis=1)
    scores = ends @ w + b
    crossed = (scores[:, 0] > 0) != (scores[:, 1] > 0)
    (start, stop), (first, last) = ends[crossed].swapaxes(0, 1), scores[crossed].T
    corners = start + (first / (first - last))[:, None] * (stop - start)
    if not len(corners):
        return corners
    shadow = np.delete(corners - corners.mean(axis=0), np.abs(w).argmax(), axis=1)
    return corners[np.argsort(np.arctan2(*shadow.T))]


def _equation(w: np.ndarray, b: float) -> str:
    """The plane, solved for x₃ where that is possible."""
    if abs(w[2]) <= 1e-3 * np.abs([*w, b]).max():
        return "upright" if w.any() else "none"
    a1, a2, a0 = np.round(-np.array([w[0], w[1], b]) / w[2], 2) + 0.0
    text = f"x₃ = {a0:.2f} + {a1:.2f} x₁ + {a2:.2f} x₂"
    return text.replace("+ -", "− ").replace("-", "−")


@resumable
def sum_of_bumps(X: Any = None, y: Any = None) -> Lab:
    """Slice an RBF machine along a line, and see each support vector's bump add up to f."""
    own = own_points(X, y, most=500, shape=1.35)
    data = own or Data(datasets.moons(40), shape=1.35)

    def view(s: State) -> Scene:
        sol = s.fit(C=s.C, kernel=svm.RBF(s.gamma))
        probe, centers = np.ravel(s.probe), sol.X[sol.support]
        votes = sol.kernel([probe], centers)[0] * sol.beta[sol.support]
        plane = s.data.panel(
            draw.decision(sol),
            draw.hline(probe[1], color="accent", dash="dotted", width=1.6),
            draw.support_rings(sol),
            s.data.points(hover=draw.point_facts(sol)),
            draw.handle("probe", probe, label="probe"),
            title="The machine",
        )
        score = votes.sum() + sol.b
        sums = adding_up([votes[votes > 0].sum(), votes[votes < 0].sum(), sol.b], 0.01)
        readouts = {
            **dict(zip(("bumps up", "bumps down", "b", "f(probe)"), sums, strict=True)),
            "support vectors": support_count(sol),
            "training errors": error_light(sol.margins),
        }
        alt = (
            "An RBF machine, and a slice through it in which each support vector adds a bump, up "
            "or down by its class. Their sum, plus b, is the decision function."
        )
        return Scene(plane, _slice(sol, probe, score, s.data), alt=alt, readouts=readouts)

    two = Data([[-1, 0], [1, 0]], [-1, 1], xlim=(-3, 3), ylim=(-2.2, 2.2), equal=True)
    clouds = Data(datasets.overlap(40), shape=1.35)
    return Lab(
        "A sum of bumps",
        view,
        data=data,
        state={"probe": own.at(0.5, 0.5) if own else (0.2, 0.3)},
        controls={"gamma": gamma_slider(data, 1, 0.01, 100), "C": log_slider("C", 10, 0.01, 1000)},
        presets={
            "Two points": {"data": two, "probe": (0.5, 0.0)},
            "Islands": {"data": clouds, "gamma": 10},
            "Nearly straight": {"data": clouds, "gamma": 0.02},
        },
        hint="Drag the purple probe to move the slice. Drag a point, or click to add one.",
    )


def _slice(sol: svm.Solution, probe: np.ndarray, score: float, data: Data) -> Panel:
    """Each term αᵢyᵢk(xᵢ, x), and f itself, along the horizontal line through the probe."""
    xs = np.linspace(*data.xlim, 120)
    beta = sol.beta[sol.support]
    line = np.column_stack([xs, np.full_like(xs, probe[1])])
    bumps = beta[:, None] * sol.kernel(sol.X[sol.support], line)
    f = bumps.sum(axis=0) + sol.b
    tallest = max(np.quantile(np.abs(beta), 0.8), np.abs(bumps).max(), np.abs(f).max(), 1.5)
    # The axis grows in steps of √2, so that it does not move with every drag.
    reach = 1.05 * 2 ** (np.ceil(2 * np.log2(tallest)) / 2)
    runs = np.stack(np.broadcast_arrays(xs, bumps), axis=-1)
    seen = np.abs(bumps).max(axis=1) > reach / 200
    return Panel(
        draw.hline(0, dash="solid"),
        draw.Line(runs[seen & (beta < 0)], color="negative", width=1.3, label="bump down"),
        draw.Line(runs[seen & (beta > 0)], color="positive", width=1.3, label="bump up"),
        draw.curve(xs, f, color="accent", width=3.2, label="f = sum + b"),
        draw.Points([probe[0], score], color="accent", size=6.5),
        title="Along the dotted line",
        xlabel=data.names[0],
        ylabel="score",
        xlim=data.xlim,
        ylim=(-reach, reach),
    )

"""Labs for lesson 1: what a hyperplane is, how the perceptron finds one, and which is best."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import svm_course as svm
from svm_course import datasets
from svm_course import drawing as draw
from svm_course.datasets import Table
from svm_course.drawing import Panel, Scene, Status
from svm_course.drawing.classifier import tinted_line
from svm_course.labs.kit import (
    Data,
    Lab,
    NoAnswer,
    State,
    button,
    own_points,
    resumable,
    slider,
    toggle,
)
from svm_course.labs.kit.readouts import vector_text
from svm_course.models.perceptron import Perceptron

HALF_WINDOW = np.array([7.0, 4.4])
LARGEST_B = 12
FACTORS = {"double": 2.0, "halve": 0.5, "negate": -1.0}
MOST_UPDATES = 300  # The perceptron's lab gives up after this many updates.
MOST_FRAMES = 25


def forty_penguins(species: tuple[str, str] = ("Adelie", "Gentoo"), seed: int = 4) -> Table:
    """The bills of forty penguins: few enough that each can be picked up."""
    return datasets.penguins(["bill length", "bill depth"], species).sample(40, seed)


def _ring_the_wrong(X: np.ndarray) -> draw.Points:
    return draw.rings(X, color="bad", size=11, label="wrong")


def score_and_distance() -> Lab:
    """Steer a line by w and b, and compare a point's score with its distance."""
    return Lab(
        "Score and distance",
        _score_view,
        state={"w": (1.6, 1.2), "x": (4.0, 0.5)},
        controls={
            "b": slider("b", -2, -LARGEST_B, LARGEST_B, 0.1),
            **{name: button(name.capitalize()) for name in FACTORS},
        },
        on_click={name: partial(_rescale, factor=factor) for name, factor in FACTORS.items()},
        presets={
            "Unit normal": {"w": (0.8, 0.6), "b": -1},
            "Through the origin": {"b": 0},
            "One feature ignored": {"w": (2.0, 0.0)},
        },
        hint="Drag the tip of w, or the point x. The three buttons act on w and b together.",
    )


def _has_room(s: State, factor: float) -> bool:
    """Whether rescaling keeps the tip of w in the picture, and b on its slider."""
    sizes = np.abs(factor * np.append(s.w, s.b))
    return bool((sizes <= np.append(HALF_WINDOW, LARGEST_B)).all())


def _rescale(s: State, factor: float) -> None:
    if _has_room(s, factor):
        s.w, s.b = factor * np.asarray(s.w), factor * s.b


def _score_view(s: State) -> Scene:
    s.controls["double"].disabled = not _has_room(s, FACTORS["double"])
    w, x = np.asarray(s.w), np.asarray(s.x)
    length = float(np.linalg.norm(w))
    if length < 1e-9:
        raise NoAnswer("With w = 0 every point has the score b, so there is no line.")
    score = float(w @ x + s.b)
    foot = x - score * w / length**2
    right, top = HALF_WINDOW
    panel = Panel(
        tinted_line(w, s.b, width=2.4, label="f = 0"),
        draw.hyperplane(w, s.b - 1, color="positive", dash="dashed", width=1.4, label="f = +1"),
        draw.hyperplane(w, s.b + 1, color="negative", dash="dashed", width=1.4, label="f = −1"),
        draw.segments(foot, x, color="good", width=2.4, label="shortest path from x"),
        draw.Points((0, 0), shape="plus", size=4, color="muted", label="origin"),
        draw.handle("w", w, size=3.5),
        draw.Arrows((0, 0), w, color="accent", width=2.6),
        draw.handle("x", x, color="good"),
        draw.Text(w, "w", color="accent", size=16, offset=(0, 22)),
        draw.Text(x, "x", color="good", size=16, offset=(0, 22)),
        xlim=(-right, right),
        ylim=(-top, top),
        xlabel="x₁",
        ylabel="x₂",
        equal=True,
    )
    readouts = {
        "w": vector_text(w),
        "‖w‖": length,
        "score f(x)": round(score, 9),
        "signed distance": round(score / length, 9),
    }
    alt = "A line, its normal vector w, and the perpendicular from a point x to the line."
    return Scene(panel, alt=alt, readouts=readouts)


@resumable
def perceptron_steps(X: Any = None, y: Any = None) -> Lab:
    """Step the perceptron one mistake at a time, then change the order of the points."""
    own = own_points(X, y, most=500)

    def birds(species: tuple[str, str], seed: int) -> Data:
        return Data(forty_penguins(species, seed).standardized())

    return Lab(
        "The perceptron, step by step",
        _perceptron_view,
        data=own or birds(("Adelie", "Chinstrap"), 0),
        edit=False,
        state={"step": 1, "order": None, "found": [], "rng": np.random.default_rng(0)},
        controls={
            "next": button("Step"),
            "run": button("Run"),
            "shuffle": button("Shuffle"),
            "many": button("Try 30 orders"),
        },
        on_click={"next": _step, "run": _run_to_the_end, "shuffle": _shuffle, "many": _many_orders},
        on_change={"data": _forget_lines},
        presets={
            "Wide gap": {"data": birds(("Adelie", "Gentoo"), 4)},
            "Narrow gap": {"data": birds(("Chinstrap", "Gentoo"), 1)},
            "No gap": {"data": birds(("Chinstrap", "Gentoo"), 4)},
        },
        hint="Step makes one update. Shuffle starts again in a new order. You can drag the points.",
    )


def _run(s: State) -> Perceptron:
    return svm.perceptron(s.data.X, s.data.y, order=s.order, max_mistakes=MOST_UPDATES)


def _step(s: State) -> None:
    s.step = min(s.step + 1, _run(s).mistakes)


def _run_to_the_end(s: State) -> Iterator[float]:
    last = _run(s).mistakes
    frames = min(max(last - s.step, 0), MOST_FRAMES)
    for step in np.linspace(s.step, last, frames + 1)[1:]:
        s.step = round(step)
        yield min(0.4, 2.5 / frames)


def _shuffle(s: State) -> None:
    run = _run(s)
    if run.converged and s.step >= run.mistakes:
        s.found = [*s.found, (*run.w, run.b)]
    s.order, s.step = s.rng.permutation(len(s.data.X)), 1


def _many_orders(s: State) -> Iterator[float]:
    for _ in range(30):
        _shuffle(s)
        s.step = _run(s).mistakes
        yield 0.05


def _forget_lines(s: State) -> None:
    """Lines found for the old points say nothing about the new ones."""
    s.found, s.step = [], 1


def _perceptron_view(s: State) -> Scene:
    run = s.solution = _run(s)
    X, k = s.data.X, min(s.step, run.mistakes)
    w, b = run.weights[k], run.intercepts[k]
    wrong = s.data.signs * (X @ w + b) <= 0
    found, upcoming = np.reshape(s.found, (-1, 3)), X[run.culprits[k : k + 1]]
    before = run.weights[k - 1], run.intercepts[k - 1]
    panel = s.data.panel(
        draw.hyperplane(
            found[:, :2], found[:, 2], color="accent", width=1.2, opacity=0.5, label="other orders"
        ),
        draw.hyperplane(*before, color="muted", dash="dotted", label="before"),
        tinted_line(w, b, width=2.4, label="now"),
        draw.Points(upcoming, color="bad", size=16, opacity=0.3),
        _ring_the_wrong(X[wrong]),
        s.data.points(),
        draw.Text(upcoming, ["next"] * len(upcoming), color="bad", offset=(0, 24)),
    )
    readouts = {"updates": k, "wrong": Status(not wrong.any(), int(wrong.sum()))}
    stuck = k == run.mistakes and not run.converged
    return Scene(
        panel,
        alt=f"{len(X)} points, the perceptron's current line, and the points that it gets wrong.",
        readouts=readouts,
        notice=s.remember(_why_stuck, s.data) if stuck else "",
    )


def _why_stuck(data: Data) -> str:
    stopped = f"Stopped after {MOST_UPDATES} updates, with points still wrong."
    if not data.hard_margin():
        return f"{stopped} No line separates the classes."
    return f"{stopped} A line exists, but its margin is small beside the points' distance from 0."


@resumable
def beat_the_machine(X: Any = None, y: Any = None) -> Lab:
    """Place a line with the widest margin that you can find, then see the widest of all."""
    own = own_points(X, y, most=500)
    return Lab(
        "Beat the machine",
        _beat_view,
        data=own or forty_penguins(),
        edit=False,
        state={
            "ends": [own.at(0.3, 0.2), own.at(0.7, 0.8)] if own else [(39.0, 14.4), (47.0, 19.0)]
        },
        controls={"reveal": toggle("Reveal the best line")},
        presets={
            "Patients": {"data": datasets.patients(), "ends": [(158.0, 69.5), (187.0, 80.5)]},
            "Three points": {
                "data": Data([(0, 0), (4, 0), (0, 2)], [-1, 1, 1], xlim=(-2, 6), ylim=(-1.5, 3.4)),
                "ends": [(-1.0, 2.0), (2.0, -1.0)],
            },
        },
        hint="Drag the two purple handles to move your line. You can drag the points too.",
    )


def _line_through(ends: Any, data: Data) -> tuple[np.ndarray, float]:
    """The line through two points, with ‖w‖ = 1 and w facing the way that gets more right."""
    start, end = np.asarray(ends)
    dx, dy = end - start
    if not (length := math.hypot(dx, dy)):
        raise NoAnswer("Both handles are in one place. Pull them apart to make a line.")
    w = np.array([dy, -dx]) / length
    if np.sign(data.signs * ((data.X - start) @ w)).sum() < 0:
        w = -w
    return w, float(-w @ start)


def _beat_view(s: State) -> Scene:
    X, (w, b) = s.data.X, _line_through(s.ends, s.data)
    margins = s.data.signs * (X @ w + b)
    margin, nearest = float(margins.min()), X[margins.argmin()]
    strip = draw.half_plane([w, -w], [margin + b, margin - b], color="accent", label="your margin")
    readouts: dict[str, Any] = {"your margin": Status(margin > 0, margin)}
    best_line = None
    if s.reveal:
        best = s.fit(C=math.inf)
        best_line = [
            draw.hyperplane(best.w, best.b, color="good", width=2.4, label="best line"),
            draw.hyperplane(best.w, best.b + np.array([-1, 1]), color="good", dash="dashed"),
        ]
        share = max(margin, 0) / best.margin
        readouts |= {"best margin": best.margin, "you reached": f"{share:.1%}"}
    panel = s.data.panel(
        strip,
        best_line,
        draw.hyperplane(w, b, color="accent", width=2.4, label="your line"),
        draw.segments(nearest, nearest - (nearest @ w + b) * w, label="worst point"),
        _ring_the_wrong(X[margins <= 0]) if margin <= 0 else None,
        s.data.points(hover={"geometric margin": margins}),
        draw.handle("ends", s.ends),
    )
    alt = "Two classes, a line with two handles, and the widest empty strip centered on that line."
    return Scene(panel, alt=alt, readouts=readouts)

"""Labs on the ν-SVM, support vector regression and the one-class SVM."""

import math
from typing import Any

import numpy as np

import svm_course as svm
from svm_course import datasets
from svm_course import drawing as draw
from svm_course.drawing import Panel, Scene
from svm_course.drawing.fields import LevelSets, grid
from svm_course.labs.kit import Data, Lab, NoAnswer, State, choice, own_points, resumable, slider
from svm_course.labs.kit.readouts import support_count
from svm_course.labs.kit.units import (
    chosen_kernel,
    gamma_slider,
    magnitude,
    round_slider,
    wide_slider,
)
from svm_course.models.nu import NuRangeError
from svm_course.models.regression import Regression


def _staircase(heights: np.ndarray, nu: float, name: str) -> Panel:
    """The multipliers over their ceiling, largest first. The area under them is ν."""
    heights, n = np.sort(heights)[::-1], len(heights)
    middles, full = (np.arange(n) + 0.5) / n, heights >= 1 - 1e-12
    return Panel(
        draw.bars(middles[full], heights[full], 1 / n, color="accent", label="at the ceiling"),
        draw.bars(middles[~full], heights[~full], 1 / n, color="accent", opacity=0.4, label="free"),
        draw.vline(nu, color="ink", width=1.6),
        draw.Text((nu, 1.07), "ν", size=15, offset=(-10, 0)),
        title="The shaded area is ν",
        xlabel=f"share of the points, largest {name} first",
        ylabel=f"{name} over its ceiling",
        xlim=(0, 1.02),
        ylim=(0, 1.15),
        width=0.75,
    )


def _counts(name: str, errors: int, nu: float, sol: Any) -> dict[str, Any]:
    """ν·n, between the two counts that it separates."""
    n = len(sol.beta)
    return {name: f"{errors} of {n}", "ν·n": nu * n, "support vectors": support_count(sol)}


@resumable
def nu_dial(X: Any = None, y: Any = None) -> Lab:
    """Turn ν, and count the margin errors and the support vectors."""

    def view(s: State) -> Scene:
        try:
            sol = s.solution = svm.fit_nu_svm(s.data.X, s.data.y, s.nu, chosen_kernel(s))
        except NuRangeError as error:
            if s.nu > error.limit * (1 + 1e-6):
                why = f"The smaller class is too small: ν can be at most {error.limit:.3g}."
            else:
                why = f"The classes overlap too much: w = 0 until ν exceeds {error.limit:.3g}."
            raise NoAnswer(why) from None
        counts = _counts("margin errors", int((sol.slack > 0).sum()), s.nu, sol)
        return Scene(
            s.data.panel(s.data.fitted(sol)),
            _staircase(sol.alpha / sol.C, s.nu, "α"),
            readouts=counts | {"matching C": sol.C},
            alt="A ν-SVM, beside its multipliers sorted into a staircase whose area is ν.",
        )

    rare = datasets.overlap(80, separation=3.5)
    kept = (rare.y < 0) | (np.arange(80) < 20)
    own = own_points(X, y, most=500, shape=1.45)
    data = own or Data(datasets.moons(60, noise=0.25), shape=1.45)
    # ν can be no more than twice the share of the smaller class.
    nu = min(0.3, max(0.01, math.floor(100 * (1 - abs(data.signs.mean()))) / 100))
    return Lab(
        "The ν dial",
        view,
        data=data,
        controls={
            "nu": slider("ν", nu, 0.01, 1, 0.01),
            "kernel": choice("Kernel", ["RBF", "Linear"]),
            "gamma": gamma_slider(data, 1, 0.1, 10),
        },
        presets={
            "A rare class": {
                "data": Data(rare.X[kept], rare.y[kept], shape=1.45),
                "kernel": "Linear",
            },
            "Heavy overlap": {
                "data": Data(datasets.overlap(60), shape=1.45),
                "kernel": "Linear",
                "nu": 0.6,
            },
        },
    )


@resumable
def tube(X: Any = None, y: Any = None) -> Lab:
    """Drag the points and change ε, and watch which of them hold the tube.

    A caller's X has one feature, and y is the quantity to predict.
    """
    own = own_points(X, y, most=500, labels="quantity")

    def view(s: State) -> Scene:
        x, y = s.data.X.T
        s._before = s.data.X
        sol = s.solution = svm.fit_svr(x[:, None], y, s.C, s.epsilon, chosen_kernel(s))
        errors = y - sol.predict(x[:, None])
        xs = np.linspace(*s.data.xlim, 240)
        f = sol.predict(xs[:, None])
        plane = s.data.panel(
            draw.band(xs, f - s.epsilon, f + s.epsilon, color="accent", label="tube"),
            draw.segments(
                s.data.X[sol.outside],
                np.column_stack([x, y - np.sign(errors) * sol.slack])[sol.outside],
                color="bad",
                label="slack",
            ),
            draw.curve(xs, f, color="accent", label="f(x)"),
            draw.support_rings(s.solution, s.data.X),
            s.data.points(hover={"β": sol.beta, "y − f(x)": errors, "slack": sol.slack}),
        )
        error = float(np.abs(errors).mean())
        readouts = {
            "support vectors": support_count(sol),
            "outside the tube": len(sol.outside),
            "mean absolute error": error if error > 1e-9 * s.data.spans[1] else 0,
        }
        alt = "A tube fitted to points, beside each point's coefficient against its error."
        span = np.ptp(s.data.ylim) / 4
        return Scene(plane, _pull_panel(sol, errors, span, s.dragged), readouts=readouts, alt=alt)

    def follow(s: State) -> None:
        if s.data.X.shape != s._before.shape:
            s.dragged = []
        elif (moved := (s._before != s.data.X).any(axis=1)).any():
            s.dragged = np.flatnonzero(moved)

    def data(table: datasets.Table, **window: Any) -> Data:
        names = [table.feature_names[0], table.label_name]
        return Data(np.column_stack([table.X, table.y]), names=names, equal=False, **window)

    wave = data(datasets.wave(30, noise=0.2), ylim=(-3.2, 3.2))
    birds = datasets.penguins(["flipper length", "body mass"]).sample(80, 0).X / [10, 1000]
    # ε and the RBF kernel's C are in the units of y. A line's C is in those of y over x².
    area, height = magnitude(own.deviations[0] ** 2) if own else 1, own.deviations[1] if own else 1
    size = magnitude(height)
    epsilon = round_slider("ε", 0.35 * height, 0, 2.5 * height)
    return Lab(
        "The tube",
        view,
        data=own or wave,
        state={"dragged": [], "_before": (own or wave).X},
        on_change={"data": follow},
        controls={
            "epsilon": epsilon,
            "C": wide_slider("C", 3 * size, 0.01 * size / max(1, area), 100 * size / min(1, area)),
            "kernel": choice("Kernel", ["RBF", "Linear"]),
            "gamma": wide_slider("gamma", 1 / area, 0.01 / area, 100 / area),
        },
        presets={
            "An outlier": {"data": wave.moved(12, (wave.X[12, 0], 1.2)), "C": 1},
            "No tube": {"epsilon": 0},
            "Penguins": {
                "data": Data(birds, names=["flipper length (cm)", "body mass (kg)"], equal=False),
                "kernel": "Linear",
                "epsilon": 0.5,
            },
        },
    )


def _pull_panel(sol: Regression, errors: np.ndarray, span: float, dragged: Any) -> Panel:
    """Complementary slackness as a graph, on which every point must lie."""
    C, epsilon = sol.corridor.C, sol.corridor.epsilon
    edge = max(span, 1.15 * epsilon, 1.1 * np.abs(errors).max())
    corners = [-edge, -epsilon, -epsilon, epsilon, epsilon, edge]
    dots = np.column_stack([errors, sol.beta / C])
    return Panel(
        draw.band([-epsilon, epsilon], -1.2, 1.2, color="accent"),
        draw.curve(corners, [-1, -1, 0, 0, 1, 1], color="muted", width=1.3),
        draw.Points(dots, color="class0", size=4),
        draw.Points(dots[dragged], color="class1", shape="diamond", size=6.5, label="your point"),
        title="How hard each point pulls",
        xlabel="error y − f(x)",
        ylabel="β",
        xlim=(-edge, edge),
        ylim=(-1.2, 1.2),
        yticks={-1: "−C", 0: "0", 1: "C"},
        width=0.6,
    )


@resumable
def novelty_region(X: Any = None, y: Any = None) -> Lab:
    """Turn ν and gamma, and watch the one-class SVM's region of ordinary points."""

    def view(s: State) -> Scene:
        X = s.data.X
        sol = s.solution = svm.fit_one_class(X, s.nu, svm.RBF(s.gamma))
        xs, ys = grid(s.data.xlim, s.data.ylim, 110)
        sets = LevelSets(xs, ys, sol.function.decision_grid(xs, ys))
        plane = s.data.panel(
            draw.Fill(sets.between(0, np.inf), color="good", label="ordinary: f ≥ 0"),
            draw.Line(sets.at(0), color="good"),
            draw.support_rings(s.solution, X),
            s.data.points(hover={"β": sol.beta, "slack": sol.slack}),
            draw.Points(X[sol.outside], color="bad", shape="cross", size=6, label="outside"),
        )
        return Scene(
            plane,
            _staircase(sol.beta / sol.corridor.C, s.nu, "β"),
            readouts=_counts("outside", len(sol.outside), s.nu, sol),
            alt="The region that a one-class SVM calls ordinary, beside its sorted multipliers.",
        )

    def data(X: np.ndarray, *names: str) -> Data:
        return Data(X, names=names, shape=1.45)

    penguins = datasets.penguins(["bill length", "bill depth"]).sample(120, 0).standardized()
    own = own_points(X, y, most=500, labels="optional", shape=1.45)
    start = own or data(datasets.clusters(60, classes=2, noise=0.6).X[:, ::-1])
    return Lab(
        "The region of the ordinary",
        view,
        data=start,
        controls={
            "nu": slider("ν", 0.2, 0.01, 1, 0.01),
            "gamma": gamma_slider(start, 0.3, 0.01, 30),
        },
        presets={
            "Too tight": {"gamma": 3, "nu": 0.05},
            "A ring": {"data": data(datasets.rings(120, noise=0.2).with_classes(1).X), "gamma": 1},
            "Penguins": {"data": data(penguins.X, *penguins.feature_names), "gamma": 0.6},
        },
    )

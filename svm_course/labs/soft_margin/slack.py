"""Slack, drawn as a tether from each point back to its own margin line."""

from typing import Any

import numpy as np

import svm_course as svm
from svm_course import datasets
from svm_course import drawing as draw
from svm_course.drawing import Panel, Scene
from svm_course.labs.kit import Data, Lab, State, own_points, resumable
from svm_course.labs.kit.readouts import error_light
from svm_course.labs.kit.units import price_slider

NO_BOUNDARY = "Here w = 0: every point gets the same score, and there is no boundary."


@resumable
def slack_regimes(X: Any = None, y: Any = None) -> Lab:
    """Drag points across the margin, and see the slack that each one needs."""

    def view(s: State) -> Scene:
        sol = s.fit(C=s.C)
        readouts = {
            "margin": sol.margin,
            "total slack": float(sol.slack.sum()),
            "errors": error_light(sol.margins),
        }
        points = s.data.points(hover=draw.point_facts(sol))
        return Scene(
            s.data.panel(draw.decision(sol), _tethers(sol), points, width=1.5),
            _slack_bars(sol),
            alt="An SVM with a tether from each intruding point back to its own margin line, "
            "beside a bar for each point's slack.",
            readouts=readouts,
            notice="" if sol.norm else NO_BOUNDARY,
        )

    clouds = Data(datasets.blobs(20, gap=2.0), shape=1.45)
    stray = clouds.added((-0.1, -1.0), class_index=1)
    presets: dict[str, dict[str, Any]] = {
        "Two clouds": {"data": clouds},
        "One stray point": {"data": stray, "C": 100},
        "Penguins": {"data": overlapping_penguins(shape=1.45)},
    }
    own = own_points(X, y, most=500, shape=1.45)
    data = own or Data(datasets.overlap(20), shape=1.45)
    controls = {"C": price_slider(data, 1, 0.01, 100)}
    return Lab("Slack", view, controls=controls, data=data, presets=presets)


def overlapping_penguins(shape: float) -> Data:
    """Forty of the lesson's Adelies and Chinstraps, in a window of this shape."""
    birds = datasets.penguins(["flipper length", "bill length"], ["Adelie", "Chinstrap"])
    return Data(birds.sample(40, seed=1).standardized(), shape=shape)


def _regimes(sol: svm.Solution) -> list[tuple[np.ndarray, dict[str, Any]]]:
    """The points that use slack, in two groups, each with its look."""
    wrong = sol.slack >= 1
    return [
        ((sol.slack > 0) & ~wrong, {"color": "accent", "label": "0 < ξ < 1"}),
        (wrong, {"color": "bad", "label": "ξ ≥ 1: an error"}),
    ]


def _tethers(sol: svm.Solution) -> list[draw.Line]:
    """A segment from each point to its own margin line, of length ξ/‖w‖."""
    if not sol.norm:
        return []
    feet = sol.X + np.outer(sol.y * sol.slack, sol.w) / sol.norm**2
    return [draw.segments(sol.X[on], feet[on], width=2.4, **look) for on, look in _regimes(sol)]


def _slack_bars(sol: svm.Solution) -> Panel:
    rank = 1 + np.argsort(np.argsort(-sol.slack, kind="stable"))
    return Panel(
        [draw.bars(rank[on], sol.slack[on], color=look["color"]) for on, look in _regimes(sol)],
        draw.hline(1),
        xlabel="points, by slack",
        ylabel="slack ξ",
        xlim=(0, len(rank) + 1),
        ylim=(0, max(3.0, 1.05 * sol.slack.max())),
    )

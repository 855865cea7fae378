"""The two tests of convexity, on graphs that pass and graphs that fail."""

from collections.abc import Callable
from typing import Any

import numpy as np

from svm_course import drawing as draw
from svm_course.drawing import Panel, Scene, Status
from svm_course.labs.kit import Lab, State

Function = Callable[[Any], Any]

REACH = 2.5
XS = np.linspace(-REACH, REACH, 501)
# The slope is a central difference with this step. At a corner, that is the mean of two slopes.
STEP = 1e-6
ROUNDING = 1e-7


def chords_and_tangents() -> Lab:
    """Drag a chord and a tangent along a graph, and try to catch it on the wrong side of either."""

    def view(s: State) -> Scene:
        ends, touch = _on_graph(s.F, s.ends), _on_graph(s.F, s.touch)
        (a, height_a), (b, height_b) = ends[ends[:, 0].argsort()]
        between = np.linspace(a, b, 201)
        chord = np.linspace(height_a, height_b, 201)
        ((x, height),) = touch
        slope = (s.F(x + STEP) - s.F(x - STEP)) / (2 * STEP)
        tangent = height + slope * (XS - x)
        under, over = s.F(between) <= chord + ROUNDING, s.F(XS) >= tangent - ROUNDING
        return Scene(
            _panel(s.F, between, chord, np.maximum, "Chord", draw.handle("ends", ends)),
            _panel(s.F, XS, tangent, np.minimum, "Tangent", draw.handle("touch", touch)),
            alt="The same graph twice: first with a chord between two of its points, and "
            "then with a tangent. Wherever the graph is on the wrong side, the gap is red.",
            readouts={
                "the graph stays under this chord": Status(under.all()),
                "the graph stays over this tangent": Status(over.all()),
                "slope of the tangent": round(float(slope), 2),
            },
            height=320,
        )

    def setting(F: Function, left: float, right: float, touch: float) -> dict[str, Any]:
        return {
            "F": F,
            "ends": _on_graph(F, [left, 0, right, 0]),
            "touch": _on_graph(F, [touch, 0]),
        }

    return Lab(
        "Chords and tangents",
        view,
        state=setting(lambda x: x**2 / 2, -2, 1, 1),
        presets={
            "Exponential": setting(lambda x: np.exp(x) / 3, -1, 2, 1),
            "Corner": setting(lambda x: np.maximum(0, 1 - x), -1, 2, 1),
            "One valley": setting(lambda x: 3 * (1 - np.exp(-(x**2))), -1, 0.8, 0.1),
            "Two valleys": setting(lambda x: (x**2 - 2.25) ** 2 / 5 + x / 3 + 0.7, -2.3, 2.3, -1.7),
        },
        hint="Drag the purple knobs along the graph.",
    )


def _on_graph(F: Function, knobs: Any) -> np.ndarray:
    x = np.clip(np.reshape(knobs, (-1, 2))[:, 0], -REACH, REACH)
    return np.column_stack([x, F(x)])


def _panel(
    F: Function, xs: np.ndarray, line: np.ndarray, wrong_side: Any, title: str, knobs: Any
) -> Panel:
    """The graph and a straight line. `wrong_side` picks the graph where it has crossed the line."""
    return Panel(
        draw.band(xs, line, F(xs), color="accent", opacity=0.08),
        draw.band(xs, line, wrong_side(line, F(xs)), color="bad", opacity=0.5, label="wrong side"),
        draw.curve(XS, F(XS), width=2.4, label="F(x)"),
        draw.curve(xs, line, color="accent", label="chord or tangent"),
        knobs,
        title=title,
        xlabel="x",
        ylabel="F(x)",
        xlim=(-REACH - 0.2, REACH + 0.2),
        ylim=(-1, 5),
    )

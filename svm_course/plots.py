"""Everyday figures in one call.

`boundary` draws on matplotlib axes. The others give a `Scene`, which shows itself as the last line
of a cell, can be saved with `.save("name.pdf")`, and can join others in `row`. They take extra
marks after their data, and any keyword of `Panel`, such as `title`, `xlabel` or `ylog`.
"""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from svm_course import drawing as draw
from svm_course._support.inputs import is_numbered
from svm_course.drawing import Panel, Scene
from svm_course.drawing.axes import padded, window
from svm_course.drawing.classifier import class_names, confusion_panel, describe, shortened
from svm_course.drawing.theme import DASHES

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from svm_course.selection.validation import GridSearch
    from svm_course.solution import Solution

Look = Mapping[str, Any]

# Blue and orange are left to the two classes, which a lab draws beside the losses.
LOSS_LOOKS: dict[str, Look] = {
    "hinge": {"color": "accent", "dash": "solid"},
    "logistic": {"color": "good", "dash": "dashed"},
    "squared hinge": {"color": "class4", "dash": "dotted"},
    "exponential": {"color": "bad", "dash": "dashdot"},
    "0-1": {"color": "ink", "dash": "solid"},
}


def boundary(sol: "Solution", ax: "Axes | None" = None, **options: Any) -> "Axes":
    """Draw an SVM's data, boundary, margins and support vectors, and give the Axes.

    With one feature, it draws the score f(x) against x. With more than two, it draws each point's
    score against its index, which shows the margins exactly in any dimension.
    """
    import matplotlib.pyplot as plt

    from svm_course.drawing import static

    scene = solution(sol, **options)
    if ax is None:
        figure = plt.figure(
            figsize=(6.4, 4.3), layout="compressed", FigureClass=static.DescribedFigure
        )
        figure.set_label(scene.alt)
        ax = figure.add_subplot()
    static.paint(ax, scene.panels[0])
    static.add_legend_below(ax, scene)
    return ax


def solution(sol: "Solution", *marks: Any, alt: str = "", **options: Any) -> Scene:
    """The picture that `boundary` draws, as a Scene. `names` names the features."""
    if sol.problem.feature_names and not is_numbered(sol.problem.feature_names):
        options = {"names": sol.problem.feature_names, **options}
    if sol.X.shape[1:] == (2,):
        return Scene(_plane(sol.X, [draw.fitted(sol), marks], **options), alt=alt or describe(sol))
    return Scene(_scores(sol, marks, **options), alt=alt or f"The scores of {describe(sol)}")


def _plane(X: np.ndarray, marks: Any, names: Sequence[str] = ("x₁", "x₂"), **options: Any) -> Panel:
    xlim, ylim, equal = window(X, options.pop("equal", None), shape=1.4)
    axes: dict[str, Any] = {"xlim": xlim, "ylim": ylim, "xlabel": names[0], "ylabel": names[1]}
    return Panel(marks, equal=equal, **axes | options)


def _scores(sol: "Solution", marks: Any, names: Sequence[str] = ("x",), **options: Any) -> Panel:
    """Each point's score against its one feature, or else against its index."""
    on_a_line = sol.X.shape[1:] == (1,)
    xy = np.column_stack([sol.X if on_a_line else np.arange(len(sol.y)), sol.y * sol.margins])
    ylim = padded(np.append(xy[:, 1], [-1, 1]), room=0.1)

    def graph(xlim: tuple[float, float], _: Any) -> draw.Line:
        xs = np.linspace(*xlim, 300)
        return draw.curve(xs, sol.decision_function(xs[:, None]), color="accent", label="f(x)")

    xlabel = names[0] if on_a_line else "point"
    axes: dict[str, Any] = {"xlabel": xlabel, "ylabel": "score f(x)", "ylim": ylim}
    return Panel(
        draw.hline(0, color="ink", dash="solid", width=2, label="boundary"),
        [draw.hline(level, label="margin") for level in (-1, 1)],
        graph if on_a_line else None,
        draw.support_rings(sol, xy),
        draw.by_class(xy, sol.labels, sol.classes),
        marks,
        **axes | options,
    )


def scatter(X: Any, y: Any = None, *marks: Any, alt: str, **options: Any) -> Scene:
    """Points on two features, by class if y is given. X may be a `Table`, which names the axes."""
    if hasattr(X, "feature_names"):
        X, y, marks, options = X.X, X.y, (y, *marks), {"names": X.feature_names, **options}
    X = np.asarray(X, dtype=float)
    if X.shape[1:] != (2,):
        raise ValueError(f"A scatter plot needs two columns, and X has shape {X.shape}.")
    points = draw.Points(X, color="class0") if y is None else draw.by_class(X, y)
    return Scene(_plane(X, [marks, points], **options), alt=alt)


def curves(
    x: Any,
    ys: Mapping[str, Any],
    *marks: Any,
    alt: str,
    looks: Mapping[str, Look] | None = None,
    **options: Any,
) -> Scene:
    """One named curve for each entry of `ys`, each in its own color and dash.

    `looks` chooses them by name, as `LOSS_LOOKS` does.
    """
    lines = [
        draw.curve(x, y, label=str(name), **(looks or {}).get(name, _look(k)))
        for k, (name, y) in enumerate(ys.items())
    ]
    return Scene(Panel(lines, marks, **options), alt=alt, height=330)


def _look(k: int) -> Look:
    """The color and dash of a figure's k-th curve."""
    return {"color": draw.class_color(k), "dash": list(DASHES)[k % len(DASHES)]}


def bars(heights: Any, *marks: Any, alt: str, **options: Any) -> Scene:
    """A bar for each entry of a mapping from names to heights, or of a sequence of heights."""
    if isinstance(heights, Mapping):
        options = {"xticks": dict(enumerate(map(str, heights))), **options}
        heights = list(heights.values())
    columns = draw.bars(np.arange(len(heights)), heights)
    return Scene(Panel(columns, marks, **options), alt=alt, height=300)


def histogram(values: Any, *marks: Any, alt: str, bins: Any = 20, **options: Any) -> Scene:
    """How many values fall in each bin."""
    counts, edges = np.histogram(values, bins)
    columns = draw.bars((edges[:-1] + edges[1:]) / 2, counts, width=0.94 * np.diff(edges))
    return Scene(Panel(columns, marks, **{"ylabel": "count", **options}), alt=alt, height=300)


def matrix(
    values: Any, *marks: Any, alt: str, key: str = "", ramp: str = "heat", **options: Any
) -> Scene:
    """A matrix as a heat map. It also takes `rows`, `columns` and `numbers`: see `matrix_panel`."""
    cells = draw.image(values, key=key, ramp=ramp)
    return Scene(draw.matrix_panel(cells, marks, **options), alt=alt)


def confusion(counts: Any, classes: Sequence[Any], alt: str = "", **options: Any) -> Scene:
    """A confusion matrix, with a row for each true class. Zeros are blank and mistakes are red."""
    counts = np.asarray(counts)
    names = [shortened(name, 20) for name in class_names(classes)]
    panel = confusion_panel(counts, names, room=400 / len(names), **options)
    mistakes = counts.sum() - counts.trace()
    said = f"A confusion matrix with {mistakes} mistakes among {counts.sum()} points."
    return Scene(panel, alt=alt or said, height=min(420, 200 + 25 * len(names)))


def search(grid: "GridSearch", *marks: Any, name: str = "", alt: str = "", **options: Any) -> Scene:
    """A (C, gamma) search as a map, with cell (i, j) at x = j, y = i. `name` makes it clickable."""
    (measure, values), (axis, columns) = grid.measure, grid.axis
    percent = measure != "score"
    title, options = f"Cross-validated {measure}", {"equal": False, **options}
    panel = draw.matrix_panel(
        draw.image(100 * values if percent else values, ramp="accent", name=name),
        marks,
        rows=[draw.number(C) for C in grid.Cs],
        columns=[draw.number(gamma, 2) for gamma in grid.gammas] if axis == "gamma" else columns,
        numbers=".1f" if percent else ".3g",
        **{"xlabel": axis, "ylabel": "C", "title": title + " (%)" * percent} | options,
    )
    return Scene(panel, alt=alt or f"{title} for each C and {axis}.", height=320)


def roc(positive: Any, scores: Mapping[str, Any], *marks: Any, alt: str, **options: Any) -> Scene:
    """An ROC curve, with its area, for each entry of `scores`. `positive` marks the class +1."""
    from sklearn.metrics import auc, roc_curve

    lines = [draw.curve([0, 1], [0, 1], color="muted", width=1, dash="dotted", label="guessing")]
    for k, (name, values) in enumerate(scores.items()):
        rates = roc_curve(positive, values)[:2]
        lines.append(draw.curve(*rates, label=f"{name}, area {auc(*rates):.3f}", **_look(k)))
    axes: dict[str, Any] = {"xlabel": "false positive rate", "ylabel": "true positive rate"}
    options = {"equal": True, **options}
    return Scene(Panel(lines, marks, **axes | options), alt=alt, height=340)


def row(*scenes: Scene, alt: str = "") -> Scene:
    """Figures side by side, with one legend."""
    panels = [panel for scene in scenes for panel in scene.panels]
    if len(panels) > 2:
        panels = [_with_small_markers(panel) for panel in panels]
    return Scene(*panels, alt=alt or " ".join(scene.alt for scene in scenes))


def _with_small_markers(panel: Panel) -> Panel:
    """At their full size, markers would hide the lines of a panel a third as wide as the page."""
    narrow = copy(panel)
    narrow.marks = [
        replace(mark, size=0.6 * mark.size) if isinstance(mark, draw.Points) else mark
        for mark in panel.marks
    ]
    return narrow

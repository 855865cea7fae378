"""The pictures that every lesson needs: data by class, and what a fitted SVM makes of it."""

from typing import TYPE_CHECKING, Any

import numpy as np

from svm_course._support.inputs import as_labels

from ..kernels import Linear
from .fields import LevelSets, grid
from .marks import Deferred, Fill, Limits, Line, Mark, Points, Text, hover_columns, pairs
from .scene import Panel
from .shapes import bars, half_plane, hyperplane, image, matrix_panel, rings
from .theme import class_color, class_shape

if TYPE_CHECKING:
    from ..solution import Solution

SIDES = ((-1, "negative"), (1, "positive"))  # Each class has a sign and a color.


def class_names(classes: Any) -> list[str]:
    """The labels as typed, except that the signs read −1 and +1."""
    labels = np.asarray(classes).tolist()
    return ["−1", "+1"] if labels == [-1, 1] else [str(label) for label in labels]


def shortened(name: str, most: int) -> str:
    """The name, cut to at most this many characters."""
    return name if len(name) <= most else f"{name[: most - 1]}…"


def marker_size(count: int) -> float:
    """A radius at which this many points stay apart."""
    return float(np.clip(16 * max(count, 1) ** -0.25, 2.0, 5.5))


def by_class(
    X: Any,
    y: Any,
    classes: Any = None,
    *,
    hover: Any = (),
    size: Any = None,
    hollow: Any = False,
    **style: Any,
) -> list[Points]:
    """The points, each class in its own shape and color. `size` and `hollow` may vary by point.

    Give `classes` where one may be absent from y, so that the others keep their looks.
    """
    X, y = pairs(X), np.asarray(y)
    classes = as_labels(y, len(X))[0] if classes is None else classes
    size = np.full(len(X), marker_size(len(X)) if size is None else size)
    hollow = np.full(len(X), hollow, dtype=bool)
    marks = []
    for k, (label, name) in enumerate(zip(classes, class_names(classes), strict=True)):
        looks = {"color": class_color(k), "shape": class_shape(k), "label": name, **style}
        for empty in (False, True) if hollow.any() else (False,):
            ids = np.flatnonzero((y == label) & (hollow == empty))
            texts = {title: column[ids] for title, column in hover_columns(hover).items()}
            marks.append(
                Points(X[ids], size=size[ids], hollow=empty, hover=texts, ids=ids, **looks)
            )
    return marks


def tinted_line(w: np.ndarray, b: float, **style: Any) -> list[Deferred]:
    """The line w·x + b = 0, with each side tinted by the class that it predicts."""
    return [
        half_plane(w, b, color="positive", opacity=0.1),
        half_plane(-w, -b, color="negative", opacity=0.1),
        hyperplane(w, b, **style),
    ]


def decision(sol: "Solution", margins: bool = True, tint: bool = True) -> Deferred:
    """The boundary f = 0, the margins f = ±1, and a tint on each side that deepens past them."""

    def marks(xlim: Limits, ylim: Limits) -> list[Mark]:
        # Contours are drawn straight between the points of the grid, so a plane needs few.
        xs, ys = grid(xlim, ylim, 3 if isinstance(sol.kernel, Linear) else 88)
        scores = sol.decision_grid(xs, ys)
        sets = LevelSets(xs, ys, scores)
        found: list[Mark] = []
        if tint and scores.any():  # Where f is 0 everywhere, neither class is predicted.
            for color, low, high, opacity in (
                ("negative", -np.inf, -1, 0.16 if margins else 0.07),
                ("negative", -1, 0, 0.07),
                ("positive", 0, 1, 0.07),
                ("positive", 1, np.inf, 0.16 if margins else 0.07),
            ):
                found.append(Fill(sets.between(low, high), color=color, opacity=opacity))
        found.append(Line(sets.at(0), width=2.2, label="boundary"))
        if margins:
            edges = sets.at(-1, 1)
            found.append(Line(edges, color="muted", width=1.3, dash="dashed", label="margin"))
        return found

    return marks


def support_rings(sol: "Solution", xy: Any = None) -> Points:
    """A ring round each support vector. `xy` places the points if they are not drawn at sol.X."""
    xy = pairs(sol.X if xy is None else xy)
    size = 1.45 * marker_size(len(xy)) + 2
    return rings(xy[sol.support], size=size, opacity=0.75, label="support vector")


def point_facts(sol: "Solution") -> dict[str, np.ndarray]:
    """Hover text for each training point: its alpha, functional margin and any slack."""
    index = np.arange(len(sol.y))
    facts = {"point": index, "α": sol.alpha, "margin y·f(x)": sol.margins}
    return facts if sol.problem.hard else facts | {"slack ξ": sol.slack}


def fitted(sol: "Solution") -> list[Any]:
    """The whole picture of an SVM on two features: regions, margins, support vectors and data."""
    points = by_class(sol.X, sol.labels, sol.classes, hover=point_facts(sol))
    return [decision(sol), support_rings(sol), points]


def describe(sol: "Solution") -> str:
    """Alt text for the picture of a fitted SVM."""
    negative, positive = class_names(sol.classes)
    return (
        f"{len(sol.y)} points of classes {negative} and {positive}, with the boundary and margins "
        f"of an SVM. Its {len(sol.support)} support vectors are ringed."
    )


def confusion_panel(
    counts: np.ndarray, names: list[str], *marks: Any, room: float, **options: Any
) -> Panel:
    """A confusion matrix with a row for each true class, in cells about `room` pixels wide."""
    true, predicted = np.nonzero(counts)
    wrong, size = true != predicted, min(13, room / max(2, len(str(counts.max()))))
    hover = {"true": np.repeat(names, len(names)), "predicted": names * len(names), "count": counts}
    tints = [
        bars(predicted[cells], 1, width=1, base=true[cells] - 0.5, color=color, opacity=0.25)
        for cells, color in ((~wrong, "muted"), (wrong, "bad"))
    ]
    axes: dict[str, Any] = {"xlabel": "predicted class", "ylabel": "true class"}
    return matrix_panel(
        image(np.zeros(counts.shape), ramp="gray", hover=hover),
        tints,
        Text(np.column_stack([predicted, true]), counts[true, predicted], size=size, halo=False),
        marks,
        **{"rows": names, "columns": names, **axes, **options},
    )

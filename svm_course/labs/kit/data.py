"""The points that a reader edits in a lab."""

from collections.abc import Sequence
from copy import copy
from typing import TYPE_CHECKING, Any

import numpy as np

import svm_course as svm
from svm_course._support.inputs import as_labels
from svm_course.drawing import Panel, Points, by_class, decision, point_facts, support_rings
from svm_course.drawing.axes import window
from svm_course.drawing.classifier import marker_size
from svm_course.drawing.marks import Limits, pairs

if TYPE_CHECKING:
    from svm_course.solution import Solution

NAME = "data"


class Data:
    """Points in the plane, with their labels and the window through which they are seen.

    `X` may be a `Table`, which brings its labels and names. Without `y` the points have no
    classes, as in regression. A window left out is fitted to the points, with width over height
    equal to `shape`, and has one scale on both axes unless `equal` is false or the features' ranges
    differ too much for that. Each edit gives a new `Data` with the same classes and window.

    `own_points` sets `own`, and sets `deviations` to the features' standard deviations, by which
    a lab scales its sliders. A lab's built-in points count as standardized.
    """

    def __init__(
        self,
        X: Any,
        y: Any = None,
        *,
        names: Sequence[str] | None = None,
        classes: Any = None,
        xlim: Limits | None = None,
        ylim: Limits | None = None,
        equal: bool | None = None,
        shape: float = 1.65,
    ) -> None:
        if hasattr(X, "feature_names"):
            X, y, names = X.X, X.y, names or X.feature_names
        self.X = pairs(X).copy()
        found, codes = as_labels([] if y is None else y, 0 if y is None else len(self.X))
        self.y: Any = None if y is None else found[codes]
        self.names = [str(name) for name in names or ("x₁", "x₂")]
        self.classes = found if classes is None else np.array(classes)
        fitted_x, fitted_y, self.equal = window(self.X, equal, shape)
        self.xlim, self.ylim = xlim or fitted_x, ylim or fitted_y
        self.own, self.deviations = False, np.ones(2)

    @property
    def signs(self) -> np.ndarray:
        """The labels of two classes as −1.0 and +1.0."""
        return np.where(self.y == self.classes[-1], 1.0, -1.0)

    @property
    def spans(self) -> np.ndarray:
        """The width and the height of the window."""
        return np.ptp([self.xlim, self.ylim], axis=1)

    def at(self, across: float, up: float) -> tuple[float, float]:
        """The position that lies these fractions of the way across and up the window."""
        x, y = (self.spans * (across, up) + (self.xlim[0], self.ylim[0])).tolist()
        return x, y

    def zoomed_out(self, room: float) -> "Data":
        """The same points in a window that has grown on each side by this share of itself."""
        data = copy(self)
        data.xlim, data.ylim = zip(self.at(-room, -room), self.at(1 + room, 1 + room), strict=True)
        return data

    def with_points(self, X: Any, y: Any = None) -> "Data":
        """Other points, with the same classes and window."""
        data = copy(self)
        data.X, data.y = pairs(X), None if y is None else np.asarray(y)
        return data

    def moved(self, index: Any, xy: Any) -> "Data":
        X = self.X.copy()
        X[index] = xy
        return self.with_points(X, self.y)

    def added(self, xy: Any, class_index: int = 0) -> "Data":
        y = None if self.y is None else np.append(self.y, self.classes[[class_index]])
        return self.with_points(np.vstack([self.X, xy]), y)

    def without(self, index: Any) -> "Data":
        y = None if self.y is None else np.delete(self.y, index)
        return self.with_points(np.delete(self.X, index, axis=0), y)

    def relabeled(self, index: int) -> "Data":
        """The same points, with this one moved to the next class."""
        if self.y is None:
            return self
        y = self.y.astype(self.classes.dtype)
        y[index] = np.roll(self.classes, -1)[self.classes == y[index]][0]
        return self.with_points(self.X, y)

    def hard_margin(self) -> "Solution | None":
        """The line with the widest margin, or None if no line separates the classes."""
        try:
            return svm.fit(self.X, self.y, C=np.inf)
        except svm.NotSeparableError:
            return None

    def points(self, **style: Any) -> list[Points]:
        """The editable points. Keywords are those of `by_class`: hover, size, hollow, ..."""
        style = {"name": NAME, "drag": True, **style}
        if self.y is None:
            return [
                Points(self.X, **{"color": "class0", "size": marker_size(len(self.X)), **style})
            ]
        return by_class(self.X, self.y, self.classes, **style)

    def fitted(self, sol: "Solution") -> list[Any]:
        """The editable points over the regions, margins and support vectors of their SVM."""
        return [decision(sol), support_rings(sol), self.points(hover=point_facts(sol))]

    def panel(self, *marks: Any, **options: Any) -> Panel:
        """A panel with this window and these axis names."""
        axes: dict[str, Any] = {"xlim": self.xlim, "ylim": self.ylim, "equal": self.equal}
        axes |= {"xlabel": self.names[0], "ylabel": self.names[1]}
        return Panel(*marks, **axes | options)

"""A checked statement of what to solve: the data, the kernel and the price of slack."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from svm_course._support.inputs import (
    as_labels,
    as_objects,
    as_price,
    as_vector,
    column_names,
    listing,
    positive,
    refuse_measurements,
    require_several_classes,
    require_two_classes,
)
from svm_course.kernels import Kernel, as_kernel


def frozen(array: np.ndarray) -> np.ndarray:
    """The same array, made read-only."""
    if isinstance(array, np.ndarray):  # A sparse matrix has no such flag.
        array.flags.writeable = False
    return array


@dataclass(frozen=True, eq=False)
class Problem:
    """Minimize ½‖w‖² + C·Σ weightᵢ·ξᵢ subject to yᵢf(xᵢ) ≥ 1 − ξᵢ and ξᵢ ≥ 0."""

    X: np.ndarray
    y: np.ndarray  # ±1
    classes: np.ndarray  # the caller's labels for −1 and +1
    C: float
    kernel: Kernel
    weight: np.ndarray
    feature_names: tuple[str, ...] | None = None

    @staticmethod
    def of(
        X: Any, y: Any, C: Any, kernel: Any, class_weight: Any = None, sample_weight: Any = None
    ) -> "Problem":
        """Check a caller's arguments."""
        data = Labeled.of(X, y, kernel, class_weight, sample_weight)
        require_two_classes(data.classes, data.codes)
        return data.against(0, 1, slice(None), C)

    @property
    def hard(self) -> bool:
        """Whether slack is forbidden."""
        return math.inf == self.C

    @property
    def ceiling(self) -> np.ndarray:
        """The upper bound on each alpha: C times the point's weight."""
        return np.where(self.weight > 0, math.inf, 0.0) if self.hard else self.C * self.weight


@dataclass(frozen=True, eq=False)
class Labeled:
    """Checked training data with two classes or more."""

    X: np.ndarray
    codes: np.ndarray  # each point's position in `classes`
    classes: np.ndarray
    kernel: Kernel
    weight: np.ndarray
    feature_names: tuple[str, ...] | None

    @classmethod
    def of(cls, X: Any, y: Any, kernel: Any, class_weight: Any, sample_weight: Any = None) -> Self:
        """Check a caller's arguments."""
        kernel = as_kernel(kernel)
        points = frozen(kernel.inputs(X))
        classes, codes = as_labels(y, len(points))
        require_several_classes(classes)
        refuse_measurements(classes, len(codes))
        weight = point_weights(classes, codes, class_weight, sample_weight)
        return cls(points, codes, classes, kernel, weight, column_names(X))

    def against(self, negative: int, positive: int, rows: np.ndarray | slice, C: Any) -> Problem:
        """One class against another on these rows. A negative of −1 stands for all the rest."""
        classes = self.classes[[negative, positive]]
        if negative < 0:
            classes = as_objects(["the rest", classes.tolist()[1]])
        X, weight = frozen(self.X[rows]), frozen(self.weight[rows])
        y = frozen(np.where(self.codes[rows] == positive, 1.0, -1.0))
        return Problem(X, y, classes, as_price(C), self.kernel, weight, self.feature_names)


def point_weights(
    classes: np.ndarray, codes: np.ndarray, class_weight: Any, sample_weight: Any
) -> np.ndarray:
    """Each point's own weight times its class's. "balanced" gives all classes the same total."""
    weight = np.ones(len(codes))
    if class_weight is None and sample_weight is None:
        return weight
    if sample_weight is not None:
        weight = as_vector(sample_weight, len(codes), "sample_weight")
        if weight.min() < 0:
            raise ValueError(f"sample_weight[{weight.argmin()}] is negative. Use 0 or more.")
    names, totals = classes.tolist(), np.bincount(codes, weight)
    if totals.min() == 0:
        raise ValueError(
            f"Every point of class {names[totals.argmin()]!r} has weight 0, so that class is "
            "missing. Give some of its points a positive weight."
        )
    if class_weight is None:
        return weight
    if isinstance(class_weight, str) and class_weight == "balanced":
        return weight * (totals.mean() / totals)[codes]
    if not isinstance(class_weight, Mapping) or not set(class_weight) <= set(names):
        raise ValueError(
            f"class_weight is {class_weight!r}. Pass 'balanced', or a dict that gives weights "
            f"to some of the labels {listing(names)}."
        )
    factors = [positive(class_weight.get(name, 1), f"class_weight[{name!r}]") for name in names]
    return weight * np.array(factors)[codes]

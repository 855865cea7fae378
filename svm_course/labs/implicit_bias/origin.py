"""Lines through one fixed point, which is what a classifier with no intercept draws."""

from typing import Any

import numpy as np

import svm_course as svm
from svm_course import drawing as draw
from svm_course.labs.kit import Data, NoAnswer


def starting_origin(data: Data) -> tuple[float, float]:
    """(0, 0) for a lab's own points. For a caller's, a spot through which a line separates them."""
    if not data.own:
        return 0.0, 0.0
    middle = data.X.mean(axis=0)
    try:
        sol = svm.fit(data.X, data.y, C=np.inf)
    except (svm.NotSeparableError, svm.PrecisionError):
        return tuple(middle.tolist())
    return tuple((middle - (sol.w @ middle + sol.b) * sol.w / sol.norm**2).tolist())


def signed_points(data: Data, origin: Any) -> np.ndarray:
    """The rows yᵢxᵢ, with each point measured from the origin."""
    return data.signs[:, None] * (data.X - origin)


def widest(Z: np.ndarray) -> np.ndarray:
    """The shortest w with Zw ≥ 1: the hard-margin SVM with no intercept."""
    if not len(Z):
        raise NoAnswer("Add some points.")
    try:
        # Points and their mirror images in the other class have a widest margin with b = 0.
        return svm.fit(np.vstack([Z, -Z]), np.repeat([1, -1], len(Z)), C=np.inf).w
    except svm.NotSeparableError:
        raise NoAnswer("No line through the origin separates these points.") from None


def line(w: np.ndarray, origin: Any, **style: Any) -> Any:
    return draw.hyperplane(w, -w @ origin, **style)


def origin_handle(origin: Any) -> Any:
    return draw.handle("origin", origin, color="ink", shape="plus", label="origin")

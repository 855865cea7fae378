"""Lines through one fixed point, which is what a classifier with no intercept draws."""

from typing import Any

import numpy as np

import svm_course as svm
from svm_course import drawing as draw
from svm_course.drawing import Panel, Scene
from svm_course.labs.kit import Data, NoAnswer, State

HINT = "Drag a point or the origin. Click an empty spot to add a point."


def starting_origin(data: Data) -> tuple[float, float]:
    """(0, 0) for the built-in points. For a caller's, a spot on a line that separates them."""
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


def without_line(s: State, why: NoAnswer, title: str, beside: Panel) -> Scene:
    """The points and the origin alone, so that the reader can move them until a line exists."""
    plane = s.data.panel(s.data.points(), origin_handle(s.origin), title=title)
    return Scene(plane, beside, notice=str(why), alt=str(why))

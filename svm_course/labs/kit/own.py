"""A caller's own points, in whatever form they come, as a lab's `Data`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from svm_course._support import inputs

from .data import Data

MOST_CLASSES = 10  # Each class needs a shape and a color of its own.
# The multipliers go as 1/x², and must fit in the 32-bit numbers that are sent to the browser.
SMALLEST, LARGEST = 1e-15, 1e15


def own_points(
    X: Any, y: Any = None, *, most: int, labels: str = "two", shape: float = 1.65
) -> Data | None:
    """The points that a lab was called with, checked and in their own units, or None if none were.

    X is an array, a `Table`, a DataFrame or a dict of columns. y holds the labels, or names the
    column that does. Without y, the label of three columns is the one of text, or else the last.
    `labels` says what the lab needs: "two" classes, "several", "optional" ones, or a "quantity",
    which becomes the second coordinate of points with one feature.
    """
    if X is None:
        if y is not None:
            raise ValueError("There are labels y but no points X. Give both.")
        return None
    width = 1 if labels == "quantity" else 2
    X, y, names, label_name = _split(X, y, width)
    points = inputs.as_points(X[:, None] if width == X.ndim == 1 else X)
    if labels == "quantity" and y is None and points.shape[1] == 2:
        points, y = points[:, :1], points[:, 1]
    if points.shape[1] != width:
        raise ValueError(
            f"This lab draws {'one feature' if width == 1 else 'two features'}, and X has "
            f"{points.shape[1]}{f' ({inputs.listing(names, 6)})' if names else ''}. Choose "
            f"{'one column' if width == 1 else 'two columns'}, as with table.with_features(...)."
        )
    inputs.require_at_most(len(points), most, "this lab", "Give it a sample of the rows.")
    if y is None and labels != "optional":
        raise ValueError("This lab needs labels. Give y, or the name of the column that has them.")
    if labels == "quantity":
        points = np.column_stack([points, inputs.as_vector(np.ravel(y), len(points), "y")])
        names, y = [*(names or ["x"]), label_name], None
    elif y is not None:
        y = _checked_labels(y, len(points), labels)
    deviations = _deviations(points)
    data = Data(points, y, names=names, shape=shape, equal=False if width == 1 else None)
    data.own, data.deviations = True, deviations
    return data


def _split(X: Any, y: Any, width: int) -> tuple[np.ndarray, Any, list[str], str]:
    """The features, the labels, and the names of both."""
    if hasattr(X, "feature_names"):
        return X.X, X.y if y is None else y, list(X.feature_names), X.label_name
    label_name = str(getattr(y, "name", None) or "y")
    if isinstance(X, Mapping):
        titles, columns = list(X), [np.asarray(column) for column in X.values()]
    elif hasattr(X, "columns"):
        titles, columns = list(X.columns), list(np.array(X, dtype=object).T)
    else:
        name = getattr(X, "name", None)  # A column of a DataFrame has one.
        flat = width == 1 and np.asarray(X, dtype=object).ndim == 1
        return np.asarray(X) if flat else inputs.as_points(X), y, [name] if name else [], label_name
    if len({column.shape for column in columns}) != 1:
        raise ValueError("X needs columns, all of the same length.")
    place = None
    if y is None and len(columns) == width + 1:
        texts = [k for k, column in enumerate(columns) if any(isinstance(v, str) for v in column)]
        place = texts[0] if len(texts) == 1 else width
    elif isinstance(y, str | int):
        if y not in titles:
            raise ValueError(f"X has no column {y!r}. Its columns are {inputs.listing(titles)}.")
        place = titles.index(y)
    if place is not None:
        label_name, y = str(titles.pop(place)), columns.pop(place).tolist()
    names = [str(title) for title in titles]
    return (
        np.array(columns, dtype=object).T,
        y,
        [] if inputs.is_numbered((*names,)) else names,
        label_name,
    )


def _checked_labels(y: Any, n: int, labels: str) -> Any:
    classes, codes = inputs.as_labels(y, n)
    if labels == "optional":
        return _plain(classes)[codes] if len(classes) <= MOST_CLASSES else None
    inputs.require_several_classes(classes)
    if len(classes) > (2 if labels == "two" else MOST_CLASSES):
        raise ValueError(
            f"y has {len(classes)} classes ({inputs.listing(classes.tolist(), 6)}), and this lab "
            f"takes {'two' if labels == 'two' else f'up to {MOST_CLASSES}'}. Keep fewer, as with "
            f"table.with_classes(...). labs.vote_map takes up to {MOST_CLASSES} classes, and "
            "labs.tube takes a quantity."
        )
    return _plain(classes)[codes]


def _plain(classes: np.ndarray) -> np.ndarray:
    """Labels that are neither numbers nor text, such as dates, become text."""
    plain = all(isinstance(label, int | float | str | np.number) for label in classes.tolist())
    return classes if plain and classes.dtype.kind not in "Mm" else classes.astype(str)


def _deviations(points: np.ndarray) -> np.ndarray:
    """Each feature's standard deviation. A constant feature borrows the other's."""
    if not len(points):
        raise ValueError("X has no rows. Give at least one point.")
    spans = np.ptp(points, axis=0)
    if np.abs(points).max() > LARGEST or ((spans > 0) & (spans < SMALLEST)).any():
        raise ValueError(
            f"This lab takes features from {SMALLEST:g} to {LARGEST:g} in size. Change their units."
        )
    deviations = np.where(spans > 0, points.std(axis=0), 0.0)
    return np.where(spans > 0, deviations, deviations.max() or 1.0)

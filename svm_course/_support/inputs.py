"""Turn what a caller passes into clean arrays and numbers, or say what is wrong with it."""

import math
from collections.abc import Callable, Hashable, Iterable
from numbers import Real
from typing import Any

import numpy as np

EPS = float(np.finfo(float).eps)


def is_sparse(X: Any) -> bool:
    """Whether X is one of SciPy's sparse matrices."""
    return hasattr(X, "toarray")


def require_dense(X: Any, job: str) -> None:
    """Refuse sparse points for a job that works on the features one by one."""
    if is_sparse(X):
        raise ValueError(f"{job} takes no sparse matrix. Use fit, or pass X.toarray().")


def row_keys(X: Any) -> list[Hashable]:
    """A key for each point, which is the same for equal vectors or equal strings."""
    if is_sparse(X):
        cuts = X.indptr[1:-1]
        rows = zip(np.split(X.indices.astype(int), cuts), np.split(X.data, cuts), strict=True)
        return [(columns.tobytes(), values.tobytes()) for columns, values in rows]
    if X.ndim == 2:
        return [row.tobytes() for row in X + 0.0]  # Adding 0 turns −0 into 0.
    return [x if isinstance(x, str) else id(x) for x in X]


def same_points(X: Any, Z: Any) -> bool:
    """Whether two checked sets of points are equal, and stored in the same form."""
    if type(X) is not type(Z) or X.shape != Z.shape:
        return False
    return (X != Z).nnz == 0 if is_sparse(X) else np.array_equal(X, Z)


def as_points(X: Any, name: str = "X", sparse: bool = False) -> np.ndarray:
    """A fresh, finite float matrix with one row for each point. If allowed, it may be `sparse`."""
    if is_sparse(X) and sparse:
        from svm_course._support.sparse import as_sparse_points

        return as_sparse_points(X, name)
    if is_sparse(X):
        raise ValueError(f"{name} is a sparse matrix. Pass {name}.toarray().")
    if np.ma.isMaskedArray(X):
        X = np.ma.filled(X.astype(float), np.nan)
    try:
        cells = np.asarray(X)
    except ValueError:
        raise ValueError(
            f"The rows of {name} differ in length. Give every point the same features."
        ) from None
    if cells.ndim != 2:
        raise ValueError(
            f"{name} must be two-dimensional, with a row for each point and a column for each "
            f"feature, but its shape is {cells.shape}. Write one point as [[1, 2]], and two "
            "points of one feature as [[1], [2]]."
        )
    if cells.shape[1] == 0:
        raise ValueError(f"{name} has no columns. Give it at least one feature.")
    if cells.dtype.kind not in "biuf":
        _require_numbers(cells, X, name)
    points = np.array(cells, dtype=float, order="C")
    if not np.isfinite(points).all():
        row, column = np.argwhere(~np.isfinite(points))[0]
        value = "NaN" if np.isnan(points[row, column]) else points[row, column]
        raise ValueError(
            f"{name} has {value} at {_place(X, row, column)}. Every value must be finite: "
            "drop that row, or fill in the value."
        )
    return points


def _require_numbers(cells: np.ndarray, X: Any, name: str) -> None:
    for (row, column), cell in np.ndenumerate(cells.astype(object)):
        try:
            float(cell)
        except (TypeError, ValueError):
            raise ValueError(
                f"{name} has {cell!r} at {_place(X, row, column)}, which is not a real number. "
                "Fill it in, drop that row or column, or encode the column as numbers."
            ) from None


def _place(X: Any, row: int, column: int) -> str:
    names = column_names(X)
    title = f" ({names[column]!r})" if names and not is_numbered(names) else ""
    return f"row {row}, column {column}{title}, counting from 0"


def column_names(X: Any) -> tuple[str, ...] | None:
    """A DataFrame's column names, as text."""
    return tuple(map(str, getattr(X, "columns", ()))) or None


def is_numbered(names: tuple[str, ...]) -> bool:
    """Whether the columns only have pandas' default names, 0, 1, 2 and so on."""
    return names == tuple(map(str, range(len(names))))


def in_order(Z: Any, known: tuple[str, ...] | None) -> Any:
    """Z, with a DataFrame's columns put in the order of the `known` names."""
    given = column_names(Z)
    if not known or not given or known == given:
        return Z
    if sorted(known) == sorted(given) == sorted(set(given)):
        return Z[[Z.columns[given.index(name)] for name in known]]
    if is_numbered(known) or is_numbered(given):  # One side has no names to go by.
        return Z
    raise ValueError(
        f"The model was trained on the columns {listing(known)}, but Z has "
        f"{listing(given)}. Select the same columns."
    )


def as_objects(X: Any, name: str = "X") -> np.ndarray:
    """A one-dimensional array of inputs that are not vectors, such as strings."""
    if isinstance(X, str) or not hasattr(X, "__len__"):
        raise ValueError(f"{name} must be a list of inputs. Write a single one as [{X!r}].")
    if hasattr(X, "columns"):
        raise ValueError(f"This kernel takes a list of inputs. Pass one column of {name}.")
    return np.fromiter(X, dtype=object, count=len(X))


def as_labels(y: Any, n: int) -> tuple[np.ndarray, np.ndarray]:
    """The distinct labels in sort order, and for each of the n points its label's position."""
    labels = np.asarray(y)
    if labels.dtype.kind == "U" and not isinstance(y, np.ndarray):
        originals = np.asarray(y, dtype=object)  # NumPy would turn the 1 of [1, "a"] into text
        labels = labels if all(isinstance(v, str) for v in originals.flat) else originals
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.ndim != 1:
        raise ValueError(f"y must be a flat list of labels, but its shape is {labels.shape}.")
    if len(labels) != n:
        raise ValueError(
            f"X has {n} rows but y has {len(labels)} labels. "
            "Their lengths must match: give one label for each row."
        )
    _require_present(labels)
    if labels.dtype != object:
        if n and len(others := labels[labels != labels[0]]) and (others == others[0]).all():
            classes = np.sort(np.concatenate([labels[:1], others[:1]]))  # Two need no long sort.
            return classes, (labels == classes[1]).astype(int)
        classes = np.unique(labels)
        return classes, np.searchsorted(classes, labels)
    distinct = set(labels)
    try:
        ordered = sorted(distinct)
    except TypeError:  # labels of different types have no order but that of their spelling
        ordered = sorted(distinct, key=str)
    position = {label: k for k, label in enumerate(ordered)}
    return as_objects(ordered), np.array([position[label] for label in labels], dtype=int)


def _require_present(labels: np.ndarray) -> None:
    if labels.dtype == object:
        # For pandas' NA, v == v is NA, which raises if it is used as a truth value.
        missing = np.array([v is None or (v == v) not in {True} for v in labels], dtype=bool)
    else:
        missing = labels != labels
    if missing.any():
        raise ValueError(
            f"The label in row {missing.argmax()} of y is missing (NaN or None). "
            "Drop that row, or label it."
        )


def accuracy(predictions: np.ndarray, y: Any) -> float:
    """The share of the predictions that equal the labels in y."""
    classes, codes = as_labels(y, len(predictions))
    return float(np.mean(predictions.astype(object) == classes.astype(object)[codes]))


def refuse_measurements(classes: np.ndarray, n: int) -> None:
    """Refuse many numeric labels that have fractions or seldom repeat: they are not classes."""
    if len(classes) <= 12 or not all(isinstance(label, Real) for label in classes.tolist()):
        return
    if n < 2 * len(classes) or (classes.astype(float) % 1).any():
        raise ValueError(
            f"y has {len(classes):,} different numbers in {n:,} rows, so it looks like a "
            "measurement rather than a class. Use regression (fit_svr or kernel_ridge), or group "
            "its values. If they do name classes, pass them as text."
        )


def require_two_classes(classes: np.ndarray, codes: np.ndarray) -> None:
    """Refuse anything but exactly two classes, naming the odd one out."""
    require_several_classes(classes)
    if len(classes) > 2:
        names, rarest = classes.tolist(), np.bincount(codes)[codes].argmin()
        raise ValueError(
            f"y has {len(names)} classes ({listing(names, 8)}), but this machine separates two. "
            f"The rarest label is {names[codes[rarest]]!r}, first seen in row {rarest}. Correct "
            "or drop the extra labels, or use one_vs_one or one_vs_all."
        )


def require_several_classes(classes: np.ndarray) -> None:
    """Refuse data that leaves nothing to separate."""
    if len(classes) == 0:
        raise ValueError("There are no points. Give at least one from each of two classes.")
    if len(classes) == 1:
        raise ValueError(
            f"y has only one class, {classes.tolist()[0]!r}, so there is nothing to separate. "
            "Add points of a second class."
        )


def listing(items: Iterable[object], most: int = 30, show: Callable[[object], str] = repr) -> str:
    """The first few items, separated by commas, and a count of the rest."""
    shown = [show(item) for item in items]
    rest = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + rest


def as_vector(values: Any, length: int, name: str) -> np.ndarray:
    """A fresh, finite float vector of the given length, from a list, a row or a column."""
    try:
        vector = np.array(values, dtype=float)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be a list of {length} numbers.") from None
    if vector.shape in ((1, length), (length, 1)):
        vector = vector.reshape(length)
    if vector.shape != (length,):
        raise ValueError(f"{name} must hold {length} numbers, but its shape is {vector.shape}.")
    if not np.isfinite(vector).all():
        where = np.isfinite(vector).argmin()
        raise ValueError(f"{name}[{where}] is {vector[where]}. Every entry must be finite.")
    return vector


def finite(value: Any, name: str) -> float:
    """A real, finite number. It may come in an array, as cvxpy's and scikit-learn's do."""
    if isinstance(value, np.ndarray) and value.size == 1:
        value = value.item()
    if not (isinstance(value, Real) and math.isfinite(value)):
        raise ValueError(f"{name} must be a finite number, but it is {value!r}.")
    return float(value)


def positive(value: Any, name: str) -> float:
    """A finite number above zero."""
    if not (isinstance(value, Real) and 0 < float(value) < math.inf):
        raise ValueError(
            f"{name} must be a positive, finite number, but it is {value!r}. Try {name}=1.0."
        )
    return float(value)


def not_negative(value: Any, name: str, infinite: bool = False) -> float:
    """A number that is 0 or more. It must be finite, unless `infinite` is set."""
    if not infinite:
        value = finite(value, name)
    if not (isinstance(value, Real) and float(value) >= 0):
        raise ValueError(f"{name} must be a number, 0 or more, but it is {value!r}. Try {name}=1.")
    return float(value)


def whole(value: Any, name: str, least: int = 1) -> int:
    """A whole number that is at least `least`."""
    if not (isinstance(value, Real) and float(value).is_integer() and float(value) >= least):
        raise ValueError(f"{name} must be a whole number, {least} or more, but it is {value!r}.")
    return int(float(value))


def as_price(C: Any) -> float:
    """The price of slack: positive, and infinite for the hard margin."""
    if not (isinstance(C, Real) and float(C) > 0):
        raise ValueError(
            f"C must be a positive number, but it is {C!r}. "
            "Try C=1.0, or C=math.inf for the hard margin."
        )
    return float(C)


def require_at_most(n: int, limit: int, job: str, advice: str) -> None:
    """Refuse a job that is past its limit, before any work is done."""
    if n > limit:
        raise ValueError(
            f"{n:,} points are too many for {job}: the limit is {limit:,} points. {advice}"
        )

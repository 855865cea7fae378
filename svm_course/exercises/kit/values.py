"""Compare and show answers by what they mean, whichever containers and number types hold them."""

from collections.abc import Callable, Iterator, Mapping, Set
from numbers import Number
from typing import Any

import numpy as np

Close = Callable[[np.ndarray, np.ndarray], Any]
"""Says, entry by entry, whether the given numbers are near enough to the expected ones."""

_LONGEST_TEXT = 600


def as_numbers(value: Any) -> np.ndarray | None:
    """`value` as an array of floats, or None if it is not a regular block of real numbers."""
    if _is_symbolic(value):
        return None
    try:
        array = np.asarray(value)
        exact = array.dtype == object and all(isinstance(x, Number) for x in array.flat)
        return array.astype(float) if exact or array.dtype.kind in "biuf" else None
    except (TypeError, ValueError, OverflowError):
        return None


def entries(value: Any) -> list[Any] | None:
    """The entries of an ordered container, or None for anything else."""
    if isinstance(value, list | tuple | range):
        return list(value)
    is_array = hasattr(value, "ndim") and not _is_symbolic(value) and np.asarray(value).ndim > 0
    return list(np.asarray(value)) if is_array else None


def members(value: Any) -> list[Any]:
    """The members of `value`, read as a set: a lone value is a set of one."""
    # A student may well take {} for the empty set.
    if isinstance(value, Set) or (isinstance(value, dict) and not value):
        return list(value)
    listed = entries(value)
    return [value] if listed is None else listed


def same(given: Any, expected: Any, close: Close) -> bool:
    """Whether `given` says what `expected` does. Order matters unless `expected` is a set."""
    if isinstance(expected, str):
        return isinstance(given, str) and given.strip().casefold() == expected.casefold()
    if isinstance(expected, Set):
        mine = members(given)
        matches = [[same(a, b, close) for b in expected] for a in mine]
        return len(mine) == len(expected) and all(map(any, matches + [*zip(*matches, strict=True)]))
    if isinstance(expected, Mapping):
        alike = isinstance(given, Mapping) and given.keys() == expected.keys()
        return alike and all(same(given[key], expected[key], close) for key in expected)
    if not isinstance(expected, list | tuple) and as_numbers(expected) is not None:
        return _same_numbers(as_numbers(given), np.asarray(expected), close)
    if (parts := entries(expected)) is not None:
        given_parts = entries(given)
        if given_parts is None or len(given_parts) != len(parts):
            return False
        return all(same(a, b, close) for a, b in zip(given_parts, parts, strict=True))
    return not _is_symbolic(expected) and type(given) is type(expected) and bool(given == expected)


def _same_numbers(given: np.ndarray | None, expected: np.ndarray, close: Close) -> bool:
    if given is None:
        return False
    comparable = given.shape == expected.shape or given.size == expected.size <= 1
    return comparable and bool(np.all(close(given.ravel(), expected.ravel())))


def contains(value: Any, test: Callable[[Any], bool]) -> bool:
    """Whether `value`, or anything nested in it, passes `test`."""
    parts = list(value) if isinstance(value, Set) else entries(value)
    return test(value) if parts is None else any(contains(part, test) for part in parts)


def has_blank(value: Any) -> bool:
    return contains(value, lambda part: part is ...)


def has_nan(value: Any) -> bool:
    return contains(value, lambda part: isinstance(part, float | np.floating) and part != part)


def has_symbol(value: Any) -> bool:
    """Whether `value` holds a cvxpy variable or expression."""
    return contains(value, _is_symbolic)


def _is_symbolic(value: Any) -> bool:
    return type(value).__module__.startswith("cvxpy.")


def collected(value: Any) -> Any:
    """`value`, or its items if it is a generator, which could be read only once."""
    return list(value) if isinstance(value, Iterator) else value


def with_arrays(value: Any) -> Any:
    """`value` with each list of numbers turned into an array of floats."""
    if isinstance(value, tuple):
        return tuple(map(with_arrays, value))
    array = as_numbers(value) if isinstance(value, list) else None
    return value if array is None else array


def shaped_like(given: Any, expected: Any) -> Any:
    """`given` in the containers that `expected` uses, as far as it fits them."""
    parts = entries(given)
    if isinstance(expected, tuple) and parts is not None and len(parts) == len(expected):
        return tuple(map(shaped_like, parts, expected))
    array = as_numbers(given)
    if array is None or as_numbers(expected) is None:
        return given
    if np.ndim(expected) == 0:
        return np.asarray(given).item() if array.size == 1 else given
    indices = np.asarray(expected).dtype.kind in "biu"
    return np.asarray(given) if indices else array


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + " …"


def show(value: Any) -> str:
    """Short text for a value, as a student would type it."""
    if isinstance(value, np.ndarray):
        text = np.array2string(value, separator=", ", threshold=60, formatter={"all": show})
    elif isinstance(value, float | np.floating):
        text = repr(float(f"{value:.8g}"))
    elif isinstance(value, np.generic):
        text = repr(value.item())
    elif isinstance(value, tuple):
        text = f"({', '.join(map(show, value))}{',' * (len(value) == 1)})"
    elif isinstance(value, list):
        text = f"[{', '.join(map(show, value))}]"
    else:
        text = f"the function {value.__name__}" if hasattr(value, "__code__") else repr(value)
    return shortened(text)

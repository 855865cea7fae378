"""The readouts that several labs show, and texts for numbers that must agree with each other."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from svm_course.drawing import Status, number


def error_count(margins: np.ndarray) -> int:
    """How many of these margins y·f(x) are errors. A point on the boundary counts as one."""
    return int(np.count_nonzero(margins <= 0))


def error_light(margins: np.ndarray) -> Status:
    """The number of errors, with a light that is green when there are none."""
    errors = error_count(margins)
    return Status(errors == 0, errors)


def support_count(sol: Any) -> str:
    """How many of a model's points are support vectors, as in "3 of 40"."""
    return f"{len(sol.support)} of {len(sol.beta)}"


def vector_text(w: Any) -> str:
    """A vector as its entries in parentheses."""
    return f"({', '.join(map(number, w))})"


def adding_up(parts: Sequence[float], last_digit: float) -> list[str]:
    """Texts for some numbers and then for their sum, which add up as they are written.

    All are rounded to multiples of `last_digit`, and the largest part takes up what is left over.
    """
    counts, total = np.round(np.divide(parts, last_digit)), round(sum(parts) / last_digit)
    counts[np.abs(counts).argmax()] += total - counts.sum()
    return [number(count * last_digit, 12) for count in (*counts, total)]


def with_double(value: float) -> tuple[str, str]:
    """Texts for a number and for twice that number, which agree as they are written."""
    return number(value), number(2 * float(f"{value:.3g}"), 4)

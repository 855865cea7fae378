"""Sums that carry their own rounding error along, so that terms of size C cancel exactly."""

import numpy as np

from svm_course._support.jit import literal


@literal
def _add(a: float, b: float) -> tuple[float, float]:
    """a + b as rounded, and what the rounding lost (Knuth)."""
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


@literal
def _halves(a: float) -> tuple[float, float]:
    """Two numbers of 26 bits that sum to a, so that their products are exact (Dekker)."""
    spread = a * (2.0**27 + 1)
    head = spread - (spread - a)
    return head, a - head


@literal
def careful_sum(values: np.ndarray) -> float:
    """The sum, as if in twice float64's precision."""
    total = lost = 0.0
    for value in values:
        total, error = _add(total, value)
        lost += error
    return total + lost


@literal
def careful_product(amounts: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """amounts @ matrix, as if in twice float64's precision."""
    total, lost = np.zeros(matrix.shape[1]), np.zeros(matrix.shape[1])
    for i in range(len(amounts)):
        if amounts[i] != 0:
            a, b = _halves(amounts[i])
            for k in range(len(total)):
                c, d = _halves(matrix[i, k])
                term = amounts[i] * matrix[i, k]
                total[k], error = _add(total[k], term)
                lost[k] += error + (((a * c - term) + a * d + b * c) + b * d)
    for k in range(len(total)):
        total[k] += lost[k]
    return total

"""Compensated sums, which track their rounding error so that large terms cancel exactly."""

import math
from typing import Any

import numpy as np

from svm_course._support.jit import in_numpy, literal


@literal
def _add(a: Any, b: Any) -> tuple[Any, Any]:
    """a + b as rounded, and what the rounding lost (Knuth)."""
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


@literal
def _halves(a: Any) -> tuple[Any, Any]:
    """Two numbers of 26 bits that sum to a, so that their products are exact (Dekker)."""
    spread = a * (2.0**27 + 1)
    head = spread - (spread - a)
    return head, a - head


@literal
def _multiply(x: Any, y: Any) -> tuple[Any, Any]:
    """x·y as rounded, and what the rounding lost."""
    (a, b), (c, d), product = _halves(x), _halves(y), x * y
    return product, ((a * c - product) + a * d + b * c) + b * d


@literal
def careful_sum(values: np.ndarray) -> float:
    """The sum, as if in twice float64's precision."""
    total = lost = 0.0
    for value in values:
        total, error = _add(total, value)
        lost += error
    return total + lost


@in_numpy(careful_sum)
def _careful_sum(values: np.ndarray) -> float:
    return math.fsum(values.tolist()) if np.abs(values).sum() < math.inf else math.nan


@literal
def careful_product(amounts: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """amounts @ matrix, as if in twice float64's precision."""
    total, lost = np.zeros(matrix.shape[1]), np.zeros(matrix.shape[1])
    for i in np.flatnonzero(amounts):
        for k in range(len(total)):
            term, product_error = _multiply(amounts[i], matrix[i, k])
            total[k], sum_error = _add(total[k], term)
            lost[k] += sum_error + product_error
    return total + lost


@in_numpy(careful_product)
def _careful_product(amounts: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    used = np.flatnonzero(amounts)
    terms = np.concatenate(_multiply(amounts[used, None], matrix[used]))
    return np.array(list(map(careful_sum, terms.T)))

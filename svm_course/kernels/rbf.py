"""The Gaussian kernel. Most of a fit's time goes here, so its loops are compiled."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from svm_course._support.inputs import is_sparse, positive
from svm_course._support.jit import compiled, in_numpy
from svm_course.kernels.base import AxisProduct, tiles
from svm_course.kernels.linear import Linear


@dataclass(frozen=True)
class RBF(AxisProduct):
    """k(x, z) = exp(−gamma·‖x − z‖²)."""

    gamma: float = 1.0

    proven = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "gamma", positive(self.gamma, "gamma"))

    def matrix(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        return self.against(Z)(X)

    def against(self, Z: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        if is_sparse(Z):
            return self._against_sparse(Z)
        if Z.shape[1] <= 8 or len(Z) == 0:
            columns = Z.T.copy()
            return lambda X: _by_differences(X.copy(), columns, self.gamma)
        center = Z.mean(axis=0)
        moved = Z - center
        z_terms = self.gamma * np.einsum("ij,ij->i", moved, moved)
        # `_redo_neighbors` is compiled for writable arrays, so Z is copied once, when first needed.
        writable = cache(Z.copy)
        # With this many features, it pays to let BLAS use the symmetry of a Gram matrix.
        wide = Z.shape[1] > len(Z) / 2

        def by_products(X: np.ndarray) -> np.ndarray:
            near = moved if wide and X is Z else X - center
            x_terms = self.gamma * np.einsum("ij,ij->i", near, near)
            with np.errstate(over="ignore", invalid="ignore"):  # such rows are redone below
                values = near @ moved.T
            _from_products(values, 2 * self.gamma, x_terms, z_terms)
            far = np.flatnonzero(x_terms > _FAR)
            if len(far):
                _redo_neighbors(values, far, x_terms, X[far], writable(), self.gamma)
            return values

        return by_products

    def _against_sparse(self, Z: Any) -> Callable[[Any], np.ndarray]:
        products, z_terms = Linear().against(Z), self.gamma * Linear().diagonal(Z)

        def by_products(X: Any) -> np.ndarray:
            values, x_terms = products(X), self.gamma * Linear().diagonal(X)
            _from_products(values, 2 * self.gamma, x_terms, z_terms)
            # Recompute the entries that lost digits, by the same rule as `_redo_neighbors`.
            if x_terms.max(initial=0) > _FAR:
                rows, columns = np.nonzero((values + 4e-12) * x_terms[:, None] > _FAR)
                for part in tiles(len(rows), Z.nnz // max(len(Z), 1)):
                    i, j = rows[part], columns[part]
                    values[i, j] = np.exp(-self.gamma * Linear().diagonal(X[i] - Z[j]))
            return values

        return by_products


_FAR = 4.0  # beyond this value of gamma·‖x‖², ‖x‖² − 2x·z + ‖z‖² loses digits that matter
_ROUNDER = 1.5 * 2.0**52  # adding this leaves the nearest integer in a float's low bits
_LN2_HEAD, _LN2_TAIL = 0.6931471803691238, 1.9082149292705877e-10
_TAYLOR = tuple(1 / math.factorial(k) for k in range(13, -1, -1))


@compiled
def _exp(x: float) -> float:
    """exp(x) for x ≤ 0, to the last digit, as 2ᵏ·exp(x − k·ln 2).

    Unlike the C library's exp this has no branches, so the CPU does four at a time. Values
    below 1e-100 become 0, which keeps slow subnormal numbers out of later arithmetic.
    """
    rounded = x * (1 / math.log(2)) + _ROUNDER
    k = rounded - _ROUNDER
    rest = x - k * _LN2_HEAD - k * _LN2_TAIL
    series = 0.0
    for coefficient in _TAYLOR:
        series = series * rest + coefficient
    power = np.int64((np.float64(rounded).view(np.int64) + 1023) << 52).view(np.float64)
    return float(series * power) if x > -230 else 0.0


@in_numpy(_exp)
def _exp_at_once(x: np.ndarray) -> np.ndarray:
    return np.where(x > -230, np.exp(np.maximum(x, -230)), 0.0)


@compiled
def _by_differences(X: np.ndarray, columns: np.ndarray, gamma: float) -> np.ndarray:
    p, m = columns.shape
    values = np.empty((len(X), m))
    for i in range(len(X)):
        row = values[i]
        for j in range(m):
            row[j] = 0.0
        for k in range(p):
            x, column = X[i, k], columns[k]
            for j in range(m):
                row[j] += (x - column[j]) * (x - column[j])
        for j in range(m):
            row[j] = _exp(-gamma * row[j])
    return values


@in_numpy(_by_differences)
def _differences_at_once(X: np.ndarray, columns: np.ndarray, gamma: float) -> Any:
    squares: Any = 0.0
    for k in range(len(columns)):
        squares += (X[:, k, None] - columns[k]) ** 2
    return _exp(-gamma * squares)


@compiled
def _from_products(
    values: np.ndarray, scale: float, x_terms: np.ndarray, z_terms: np.ndarray
) -> None:
    for i in range(len(values)):
        row, x_term = values[i], x_terms[i]
        for j in range(len(row)):
            exponent = scale * row[j] - x_term - z_terms[j]
            row[j] = _exp(exponent if exponent < 0 else 0.0)


@in_numpy(_from_products)
def _products_at_once(values: Any, scale: float, x_terms: Any, z_terms: np.ndarray) -> None:
    values[:] = _exp(np.fmin(scale * values - x_terms[:, None] - z_terms, 0.0))


@compiled
def _redo_neighbors(
    values: np.ndarray,
    far: np.ndarray,
    x_terms: np.ndarray,
    X: np.ndarray,
    Z: np.ndarray,
    gamma: float,
) -> None:
    """Recompute from differences the entries for which inner products lost too many digits.

    An entry's rounding error is proportional to its size times gamma·‖x‖², which is `x_terms`.
    `far` lists the rows where that is large, and X holds only their points.
    """
    for k in range(len(far)):
        row, x_term = values[far[k]], x_terms[far[k]]
        for j in range(len(row)):
            if row[j] * x_term > _FAR or x_term > 1e12:
                distance = 0.0
                for feature in range(X.shape[1]):
                    distance += (X[k, feature] - Z[j, feature]) ** 2
                row[j] = _exp(-gamma * distance)


@in_numpy(_redo_neighbors)
def _redo_by_rows(
    values: np.ndarray, far: np.ndarray, x_terms: np.ndarray, X: Any, Z: Any, gamma: float
) -> None:
    for x, i in zip(X, far, strict=True):
        large = (values[i] * x_terms[i] > _FAR) | (x_terms[i] > 1e12)
        values[i, large] = _exp(-gamma * ((x - Z[large]) ** 2).sum(axis=1))

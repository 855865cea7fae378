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
        if Z.shape[1] <= _FEW or len(Z) == 0:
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

    def expand(self, X: np.ndarray, centers: np.ndarray, beta: np.ndarray) -> np.ndarray:
        if is_sparse(X) or X.shape[1] > _FEW or not 0 < len(centers) < min(len(X), 256):
            return super().expand(X, centers, beta)
        # The loop along a row is fastest when it is long, so the many points go in the columns.
        parts = tiles(len(X), len(centers), least=1024)
        return np.concatenate([self.matrix(centers, X[part]).T @ beta for part in parts])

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


_FEW = 8  # Up to this many features, differences are quicker than inner products.
_FAR = 4.0  # beyond this value of gamma·‖x‖², ‖x‖² − 2x·z + ‖z‖² loses digits that matter
_ROUNDER = 1.5 * 2.0**52  # adding this leaves the nearest integer in a float's low bits
_LN2_HEAD, _LN2_TAIL = 0.6931471803691238, 1.9082149292705877e-10
# The Taylor series of exp, highest power first. Chebyshev economization on |x| < ln(2)/2 has folded
# its last terms into the others, which saves two of them at the same accuracy.
_SERIES = (
    2.5110080566436843e-08,
    2.7626408708648843e-07,
    2.755724080219829e-06,
    2.4801504223004484e-05,
    0.00019841269890156135,
    0.0013888888932586684,
    0.00833333333331956,
    0.04166666666657286,
    0.1666666666666668,
    0.5000000000000006,
    1.0,
    1.0,
)


@compiled
def _exp(x: float) -> float:
    """exp(x) for x ≤ 0, to the last digit, as 2ᵏ·exp(x − k·ln 2).

    Unlike the C library's exp this has no branches, so the CPU does several at a time. Values
    below 1e-100 become 0, which keeps slow subnormal numbers out of later arithmetic.
    """
    rounded = x * (1 / math.log(2)) + _ROUNDER
    k = rounded - _ROUNDER
    rest = x - k * _LN2_HEAD - k * _LN2_TAIL
    series = _SERIES[0]
    for coefficient in _SERIES[1:]:
        series = series * rest + coefficient
    # Adding k to the exponent's bits multiplies by 2ᵏ.
    bits = np.float64(series).view(np.int64) + (np.float64(rounded).view(np.int64) << 52)
    return float(np.int64(bits).view(np.float64)) if x > -230 else 0.0


@in_numpy(_exp)
def _exp_at_once(x: np.ndarray) -> np.ndarray:
    return np.where(x > -230, np.exp(np.maximum(x, -230)), 0.0)


@compiled
def _by_differences(X: np.ndarray, columns: np.ndarray, gamma: float) -> np.ndarray:
    p, m = columns.shape
    values = np.empty((len(X), m))
    for i in range(len(X)):
        row = values[i]
        for k in range(p - 1):
            x, column = X[i, k], columns[k]
            for j in range(m):
                row[j] = (row[j] if k else 0.0) + (x - column[j]) * (x - column[j])
        x, column = X[i, p - 1], columns[p - 1]
        for j in range(m):
            row[j] = _exp(-gamma * ((row[j] if p > 1 else 0.0) + (x - column[j]) * (x - column[j])))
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
        least, count = -1.0 if x_term > 1e12 else _FAR / x_term, 0
        for j in range(len(row)):  # Most rows have none, and counting is quicker than searching.
            count += row[j] > least
        for j in range(len(row) if count else 0):
            if row[j] > least:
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

"""The powered exponential kernels, which include the Laplacian and the Gaussian."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_course._support.inputs import is_sparse, positive
from svm_course._support.jit import compiled, in_numpy
from svm_course.kernels.base import AxisProduct


@dataclass(frozen=True)
class PoweredExponential(AxisProduct):
    """k(x, z) = exp(−gamma·Σⱼ|xⱼ − zⱼ|^q): Laplacian for q = 1, and the RBF for q = 2.

    It is positive semidefinite only for q ≤ 2. A larger q can be evaluated, to see it fail, and
    the solvers refuse it on any points where it does.
    """

    gamma: float = 1.0
    q: float = 1.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "gamma", positive(self.gamma, "gamma"))
        object.__setattr__(self, "q", positive(self.q, "q"))

    @property
    def proven(self) -> bool:
        return self.q <= 2

    def matrix(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        if is_sparse(X):
            values = _sparse_sums_of_powers(X, Z, self.q)
        else:
            values = _sums_of_powers(X.copy(), Z.T.copy(), self.q)
        values *= -self.gamma
        return np.exp(values, out=values)


def _sparse_sums_of_powers(X: Any, Z: Any, q: float) -> np.ndarray:
    sums = np.empty((len(X), len(Z)))
    for i in range(len(X)):
        sums[i] = abs(X[np.full(len(Z), i)] - Z).power(q).sum(axis=1)
    return sums


@compiled
def _sums_of_powers(X: np.ndarray, columns: np.ndarray, q: float) -> np.ndarray:
    p, m = columns.shape
    sums = np.zeros((len(X), m))
    for i in range(len(X)):
        row = sums[i]
        for k in range(p):
            x, column = X[i, k], columns[k]
            if q == 1:  # a general power costs fifty times as much
                for j in range(m):
                    row[j] += abs(x - column[j])
            else:
                for j in range(m):
                    row[j] += abs(x - column[j]) ** q
    return sums


@in_numpy(_sums_of_powers)
def _sums_at_once(X: np.ndarray, columns: np.ndarray, q: float) -> np.ndarray:
    sums = np.zeros((len(X), columns.shape[1]))
    for k in range(len(columns)):
        sums += np.abs(X[:, k, None] - columns[k]) ** q
    return sums

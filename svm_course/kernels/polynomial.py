"""The polynomial kernel and its explicit feature map."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from svm_course._support.inputs import as_points, finite, is_sparse, whole
from svm_course._support.jit import compiled, in_numpy
from svm_course.kernels.base import Kernel, tiles
from svm_course.kernels.linear import Linear

MAX_DEGREE = 100
MAX_FEATURES = 10**6
MAX_ENTRIES = 5 * 10**7  # of a feature matrix: 400 MB


@dataclass(frozen=True)
class Polynomial(Kernel):
    """k(x, z) = (x·z + offset)^degree."""

    degree: int = 2
    offset: float = 1.0

    proven = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "degree", whole(self.degree, "degree"))
        object.__setattr__(self, "offset", finite(self.offset, "offset"))
        if self.degree > MAX_DEGREE:
            raise ValueError(f"degree is {self.degree}, but the limit is {MAX_DEGREE}. Lower it.")
        if self.offset < 0:
            raise ValueError(
                f"offset is {self.offset}, and with a negative offset the kernel is not positive "
                "semidefinite. Use an offset of 0 or more."
            )

    def _raise(self, products: np.ndarray) -> np.ndarray:
        products += self.offset
        with np.errstate(over="ignore"):  # The solvers report an overflow with a clearer message.
            for part in tiles(len(products), products[:1].size):
                base = products[part].copy()
                for _ in range(self.degree - 1):  # many times faster than np.power
                    products[part] *= base
        return products

    def matrix(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        return self.against(Z)(X)

    def against(self, Z: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        products = Linear().against(Z)
        return lambda X: self._raise(products(X))

    def diagonal(self, X: np.ndarray) -> np.ndarray:
        return self._raise(Linear().diagonal(X))

    def dimension(self, p: int) -> int:
        """The number of features for p inputs: C(p + d, d), or C(p + d − 1, d) with no offset."""
        return math.comb(p + self.degree - (self.offset == 0), self.degree)

    def prefers_features(self, X: np.ndarray, hard: bool) -> bool:
        dimension = self.dimension(X.shape[1])
        if is_sparse(X) or dimension <= 64:
            return not is_sparse(X)
        affordable = dimension <= 2000 and dimension * len(X) <= MAX_ENTRIES // 4
        return affordable and (hard or self.diagonal(X).max() > 1e8)

    def features(self, X: Any) -> np.ndarray:
        """The monomials of degree at most d, lowest first, scaled so that ΦΦᵀ = k(X, X).

        With x̃ = (√offset, x) the kernel is (x̃·z̃)^d, and the multinomial theorem expands that
        into one term for each way to choose d coordinates of x̃.
        """
        X = as_points(X)
        dimension = self.dimension(X.shape[1])
        if dimension > MAX_FEATURES or dimension * len(X) > MAX_ENTRIES:
            raise ValueError(
                f"{self} has {dimension:,} features for each of these {len(X):,} points. The "
                f"limits are {MAX_FEATURES:,} features and {MAX_ENTRIES:,} numbers in all. "
                "Use the kernel itself, which never builds them."
            )
        rows = np.vstack([np.full(len(X), math.sqrt(self.offset)), X.T]) if self.offset else X.T
        features = np.empty((dimension, len(X)))
        _multiply_out(features, np.ascontiguousarray(rows), *_monomials(len(rows), self.degree))
        return features.T

    def feature_names(self, names: list[str]) -> list[str]:
        """The monomial in each column of `features`, without its scale: '1', 'x', 'x^2 y', …"""
        rows = [""] * bool(self.offset) + list(names)
        choices, _ = _monomials(len(rows), self.degree)
        powers = (Counter(rows[k] for k in choice if rows[k]) for choice in choices)
        return [
            " ".join(name if n == 1 else f"{name}^{n}" for name, n in power.items()) or "1"
            for power in powers
        ]


@compiled
def _multiply_out(
    features: np.ndarray, rows: np.ndarray, choices: np.ndarray, scales: np.ndarray
) -> None:
    for k, feature in enumerate(features):
        for i in range(len(feature)):
            feature[i] = scales[k]
        for chosen in choices[k]:
            row = rows[chosen]
            for i in range(len(feature)):
                feature[i] *= row[i]


@in_numpy(_multiply_out)
def _multiply_at_once(
    features: np.ndarray, rows: np.ndarray, choices: np.ndarray, scales: np.ndarray
) -> None:
    features[:] = scales[:, None]
    for chosen in choices.T:
        features *= rows[chosen]


@lru_cache(maxsize=8)
def _monomials(p: int, degree: int) -> tuple[np.ndarray, np.ndarray]:
    """Each choice of `degree` coordinates as a row, and the root of its multinomial count."""
    choices = np.array(list(combinations_with_replacement(range(p), degree)))
    counts, run = np.ones(len(choices)), np.ones(len(choices))
    for k in range(1, degree):
        run = np.where(choices[:, k] == choices[:, k - 1], run + 1, 1)
        counts = counts * (k + 1) / run
    return choices, np.sqrt(counts)

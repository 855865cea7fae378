"""The plain inner product."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_course._support.inputs import is_sparse
from svm_course.kernels.base import Kernel


@dataclass(frozen=True)
class Linear(Kernel):
    """k(x, z) = x·z."""

    proven = True

    def matrix(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        return self.against(Z)(X)

    def against(self, Z: Any) -> Callable[[Any], np.ndarray]:
        if not is_sparse(Z):
            return lambda X: X @ Z.T
        columns = Z.T.tocsr()
        return lambda X: (X @ columns).toarray()

    def diagonal(self, X: np.ndarray) -> np.ndarray:
        return (X * X).sum(axis=1) if is_sparse(X) else np.einsum("ij,ij->i", X, X)

    def expand(self, X: np.ndarray, centers: np.ndarray, beta: np.ndarray) -> np.ndarray:
        return X @ (centers.T @ beta)

    def prefers_features(self, X: np.ndarray, hard: bool) -> bool:
        return not is_sparse(X)  # The solver centers its features, which would make them dense.

    def features(self, X: np.ndarray) -> np.ndarray:
        return X

    def project(self, X: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return X @ weights

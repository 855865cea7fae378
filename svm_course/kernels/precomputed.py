"""A kernel whose values the caller has worked out already."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_course._support.inputs import as_points
from svm_course.kernels.base import GramRows, Kernel


@dataclass(frozen=True)
class Precomputed(Kernel):
    """X is the Gram matrix of the n training points. A new point is its n kernel values."""

    def inputs(self, X: Any, name: str = "X") -> np.ndarray:
        if isinstance(X, GramRows):
            return X
        K = as_points(X, name)
        if K.shape[0] != K.shape[1]:
            raise ValueError(
                f"With {self}, {name} is the Gram matrix, with a row and a column for each "
                f"training point, but its shape is {K.shape}. Pass kernel(X, X)."
            )
        return np.column_stack([K, np.arange(len(K))]).view(GramRows)

    def inputs_like(self, X: np.ndarray, Z: Any, name: str = "Z") -> np.ndarray:
        if not isinstance(Z, GramRows):
            K = as_points(Z, name)
            Z = np.column_stack([K, np.full(len(K), -1)]).view(GramRows)
        if Z.shape[1] != X.shape[1]:
            raise ValueError(
                f"With {self}, {name} needs a column for each of the {X.shape[1] - 1} training "
                f"points, but it has {Z.shape[1] - 1}. Pass kernel(new points, training points)."
            )
        return Z

    def matrix(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        if (Z[:, -1] < 0).any():  # Only training points have a column.
            return np.asarray(Z)[:, X[:, -1].astype(int)].T.copy()
        columns = Z[:, -1].astype(int)
        if len(Z) and (np.diff(columns) == 1).all():  # A slice is copied far faster than a list.
            return np.array(X[:, columns[0] : columns[-1] + 1])
        return np.asarray(X).take(columns, axis=1)

    def diagonal(self, X: np.ndarray) -> np.ndarray:
        return np.asarray(X)[np.arange(len(X)), X[:, -1].astype(int)]

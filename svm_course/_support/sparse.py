"""Sparse points. This module needs SciPy, and is imported only when such points turn up."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array


class SparsePoints(csr_array):
    """A sparse matrix with a row for each point. Like a dense one, it has a length."""

    def __len__(self) -> int:
        return self.shape[0]


def as_sparse_points(X: Any, name: str) -> Any:
    """A fresh, finite sparse matrix, in which equal rows are stored alike."""
    if X.ndim != 2 or X.shape[1] == 0 or X.dtype.kind not in "biuf":
        raise ValueError(
            f"{name} must hold real numbers, with a row for each point and a column for each "
            f"feature, but its shape is {X.shape} and its type is {X.dtype}."
        )
    points = SparsePoints(X, dtype=float, copy=True)
    points.sum_duplicates()
    points.eliminate_zeros()
    if not np.isfinite(points.data).all():
        entries, k = points.tocoo(), np.isfinite(points.data).argmin()
        raise ValueError(
            f"{name} has {entries.data[k]} at row {entries.row[k]}, column {entries.col[k]}, "
            "counting from 0. Every value must be finite: drop that row, or fill in the value."
        )
    return points

"""Divide the points into folds, and standardize features by the training part of a fold."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_course._support.inputs import EPS, in_order, is_sparse, whole
from svm_course.kernels.base import GramRows
from svm_course.problem import Labeled

Split = tuple[np.ndarray, np.ndarray]  # the rows to train on, and the rows held out


def stratified_folds(codes: np.ndarray, count: int, seed: int) -> np.ndarray:
    """The fold of each point, with every class spread evenly over the folds.

    The points are dealt to the folds like cards, one class after another in order of appearance.
    With the same seed, scikit-learn's shuffled `StratifiedKFold` gives the same folds.
    """
    rng, fold, dealt = np.random.RandomState(seed), np.empty(len(codes), dtype=int), 0
    for code in dict.fromkeys(codes.tolist()):
        members = np.flatnonzero(codes == code)
        fold[members] = rng.permutation(np.sort((dealt + np.arange(len(members))) % count))
        dealt += len(members)
    return fold


def splits_of(data: Labeled, folds: Any, seed: int) -> list[Split]:
    """The splits for a number of stratified folds, or those of a scikit-learn splitter."""
    counts, names = np.bincount(data.codes), data.classes.tolist()
    if not hasattr(folds, "split") or isinstance(folds, str):
        count = whole(folds, "folds", least=2)
        if count > counts.min():
            raise ValueError(
                f"{folds} stratified folds need {folds} points of each class, but class "
                f"{names[counts.argmin()]!r} has {counts.min()}. Use fewer folds, or "
                "drop that class."
            )
        fold = stratified_folds(data.codes, count, seed)
        return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(count)]
    splits = list(folds.split(data.X, data.codes))
    held_out = np.sort(np.concatenate([test for _, test in splits]))
    if not np.array_equal(held_out, np.arange(len(data.codes))):
        raise ValueError(
            "The splitter must hold out each point exactly once, as StratifiedKFold does."
        )
    if any(len(np.unique(data.codes[train])) < len(names) for train, _ in splits):
        raise ValueError("One of the training folds lacks a class. Use StratifiedKFold.")
    return splits


@dataclass(frozen=True, eq=False)
class Scaler:
    """Maps x to (x − mean) / scale, as scikit-learn's `StandardScaler` does, or leaves it as is.

    Sparse points are only divided, since subtracting the mean would make them dense.
    """

    data: Labeled
    mean_: np.ndarray | None = None
    scale_: np.ndarray | None = None

    @staticmethod
    def of(data: Labeled, rows: np.ndarray | slice, scale: bool) -> "Scaler":
        """The scaling learned from these rows, or none unless `scale` is set."""
        if not scale:
            return Scaler(data)
        X = data.X[rows]
        if X.dtype == object or isinstance(X, GramRows):
            raise ValueError("Only columns of numbers can be standardized. Pass scale=False.")
        mean = X.mean(axis=0)
        spread = _sparse_spread(X, mean) if is_sparse(X) else X.std(axis=0)
        # Rounding in the mean leaves a constant column a tiny spread, which must not be magnified.
        return Scaler(data, mean, np.where(spread > len(X) * EPS * np.abs(mean), spread, 1.0))

    def transform(self, Z: Any) -> np.ndarray:
        """The scaled points. A DataFrame's columns are put in the order of training."""
        points = self.data.kernel.inputs_like(self.data.X, in_order(Z, self.data.feature_names))
        if self.scale_ is None:
            return points
        if is_sparse(points):
            return _sparse_quotient(points, self.scale_)
        return (points - self.mean_) / self.scale_


def _sparse_spread(X: Any, mean: np.ndarray) -> np.ndarray:
    """The standard deviation of each column, from its stored entries and its count of zeros."""
    stored = np.bincount(X.indices, (X.data - mean[X.indices]) ** 2, len(mean))
    zeros = len(X) - np.bincount(X.indices, minlength=len(mean))
    return np.sqrt((stored + zeros * mean**2) / len(X))


def _sparse_quotient(X: Any, scale: np.ndarray) -> Any:
    return type(X)((X.data / scale[X.indices], X.indices, X.indptr), X.shape)

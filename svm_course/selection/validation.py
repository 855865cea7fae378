"""Stratified k-fold cross-validation, for one model or for a grid of them."""

import dataclasses
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from svm_course._support.display import Rows, Tabular
from svm_course._support.inputs import as_price, whole
from svm_course._support.progress import progress
from svm_course.kernels import RBF, Kernel, Linear
from svm_course.models.multiclass import Multiclass, checked, decide, duels, elect, one_vs_one
from svm_course.problem import Labeled, frozen, point_weights
from svm_course.selection.held_out import HeldOut
from svm_course.solution import Solution
from svm_course.solvers.fast import fit, solve
from svm_course.solvers.warm import carry_over

Split = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation(HeldOut):
    """Each point as predicted by the model that did not see it."""

    predictions: np.ndarray
    mistakes: np.ndarray
    fold_error_rates: np.ndarray
    decision_values: np.ndarray | None  # f, when there are two classes

    def _table(self) -> tuple[list[str], Rows, str]:
        rows = [
            ("mistakes", f"{self.errors} of {len(self.mistakes)}"),
            ("error rate", f"{self.error_rate:.1%}"),
            ("by fold", f"{self.fold_error_rates.min():.1%} to {self.fold_error_rates.max():.1%}"),
        ]
        return [], rows, f"{len(self.fold_error_rates)}-fold cross-validation"


@dataclass(frozen=True, eq=False, repr=False)
class GridSearch(Tabular):
    """Cross-validation at every (C, gamma): `results[i][j]` is for `Cs[i]` and `gammas[j]`.

    The best cell has the fewest mistakes; among equals, the smallest C, then the smallest gamma.
    """

    data: Labeled
    Cs: np.ndarray
    gammas: np.ndarray
    results: list[list[CrossValidation | None]]  # None where `search_steps` has not yet been
    done: float  # the fraction of the work
    scale: bool
    class_weight: Any

    @cached_property
    def error_rates(self) -> np.ndarray:
        """A row for each C and a column for each gamma."""
        return np.array(
            [[cell.error_rate if cell else np.nan for cell in row] for row in self.results]
        )

    @cached_property
    def _best(self) -> tuple[int, int]:
        cells = np.argwhere(self.error_rates == np.nanmin(self.error_rates)).tolist()
        i, j = min(cells, key=lambda cell: (self.Cs[cell[0]], self.gammas[cell[1]]))
        return i, j

    @property
    def best(self) -> CrossValidation:
        """The cross-validation in the best cell."""
        result = self.results[self._best[0]][self._best[1]]
        assert result is not None
        return result

    @property
    def best_C(self) -> float:
        """C in the best cell."""
        return float(self.Cs[self._best[0]])

    @property
    def best_gamma(self) -> float:
        """gamma in the best cell."""
        return float(self.gammas[self._best[1]])

    @cached_property
    def scaler(self) -> Any:
        """The scaling that `model` expects, fitted on all the data."""
        return _scaler(self.data.X, self.scale)

    @cached_property
    def model(self) -> Solution | Multiclass:
        """The best cell's model, refitted on all the (scaled) data."""
        X, y = self.scaler.transform(self.data.X), self.data.classes[self.data.codes]
        train: Any = fit if len(self.data.classes) == 2 else one_vs_one
        return train(X, y, self.best_C, RBF(self.best_gamma), class_weight=self.class_weight)

    def predict(self, Z: Any) -> np.ndarray:
        """That model's labels, for points in the original units."""
        points = self.data.against(-1, 0, slice(None), 1.0).new_points(Z)
        return self.model.predict(self.scaler.transform(points))

    def _table(self) -> tuple[list[str], Rows, str]:
        header = ["C \\ gamma", *(f"{gamma:.3g}" for gamma in self.gammas)]
        rows = [
            [f"{C:.3g}", *(f"{rate:.1%}" for rate in rates)]
            for C, rates in zip(self.Cs, self.error_rates, strict=True)
        ]
        if np.isnan(self.error_rates).all():
            return header, rows, "Cross-validated error"
        best = f"C = {self.best_C:.3g}, gamma = {self.best_gamma:.3g}"
        return header, rows, f"Cross-validated error, lowest at {best}"


def cross_validate(
    X: Any,
    y: Any,
    C: float = 1.0,
    kernel: Any = Linear(),
    folds: Any = 5,
    seed: int = 0,
    scale: bool = False,
    class_weight: Any = None,
) -> CrossValidation:
    """Stratified k-fold cross-validation. More than two classes are handled one versus one.

    `folds` is a number of shuffled folds, or a scikit-learn splitter. With `scale`, the features
    are standardized in each fold by the mean and spread of its training part alone.
    """
    return validation_curve(X, y, [C], kernel, folds, seed, scale, class_weight)[0]


def validation_curve(
    X: Any,
    y: Any,
    Cs: Sequence[float],
    kernel: Any = Linear(),
    folds: Any = 5,
    seed: int = 0,
    scale: bool = False,
    class_weight: Any = None,
) -> list[CrossValidation]:
    """`cross_validate` for each of `Cs`, on the same folds, sharing kernels and warm starts."""
    data, prices = checked(X, y, kernel, class_weight), _axis(Cs, "Cs", as_price)
    splits, held_out = _splits(data, folds, seed), []
    with progress("Folds", len(splits)) as bar:
        for split in splits:
            held_out.append(_one_fold(data, data.kernel, prices, split, scale, class_weight))
            bar.advance()
    return _collect(data, splits, held_out)


def grid_search(
    X: Any,
    y: Any,
    Cs: Sequence[float] = (0.1, 1, 10, 100, 1000),
    gammas: Sequence[float] = (0.001, 0.01, 0.1, 1, 10),
    folds: Any = 5,
    seed: int = 0,
    scale: bool = False,
    class_weight: Any = None,
) -> GridSearch:
    """`cross_validate` for the RBF kernel at every (C, gamma), on the same folds."""
    with progress("Searching", 100) as bar:
        for search in search_steps(X, y, Cs, gammas, folds, seed, scale, class_weight):
            bar.advance(round(100 * search.done) - bar.done)
    return search


def search_steps(
    X: Any,
    y: Any,
    Cs: Sequence[float],
    gammas: Sequence[float],
    folds: Any = 5,
    seed: int = 0,
    scale: bool = False,
    class_weight: Any = None,
) -> Iterator[GridSearch]:
    """`grid_search`, yielding the grid so far after each fold, for a lab to draw."""
    data, prices = checked(X, y, RBF(), class_weight), _axis(Cs, "Cs", as_price)
    widths = _axis(gammas, "gammas", lambda gamma: RBF(gamma).gamma)
    splits = _splits(data, folds, seed)
    results: list[list[CrossValidation | None]] = [[None] * len(widths) for _ in prices]
    for j, gamma in enumerate(widths):
        held_out = []
        for split in splits:
            held_out.append(_one_fold(data, RBF(gamma), prices, split, scale, class_weight))
            if len(held_out) == len(splits):
                for row, result in zip(results, _collect(data, splits, held_out), strict=True):
                    row[j] = result
            done = (j + len(held_out) / len(splits)) / len(widths)
            so_far = [list(row) for row in results]
            yield GridSearch(data, prices, widths, so_far, done, scale, class_weight)


def _axis(values: Any, name: str, check: Any) -> np.ndarray:
    if np.ndim(values) != 1 or len(values) == 0:
        raise ValueError(f"{name} must be a list of one or more values, such as [0.1, 1, 10].")
    return frozen(np.array([check(value) for value in values]))


def _splits(data: Labeled, folds: Any, seed: int) -> list[Split]:
    from sklearn.model_selection import StratifiedKFold

    counts, names = np.bincount(data.codes), data.classes.tolist()
    if not hasattr(folds, "split") or isinstance(folds, str):
        if whole(folds, "folds", least=2) > counts.min():
            raise ValueError(
                f"{folds} stratified folds need {folds} points of each class, but class "
                f"{names[counts.argmin()]!r} has {counts.min()}. Use fewer folds, or "
                "drop that class."
            )
        folds = StratifiedKFold(int(folds), shuffle=True, random_state=seed)
    splits = list(folds.split(data.X, data.codes))
    if not np.array_equal(
        np.sort(np.concatenate([test for _, test in splits])), np.arange(len(data.X))
    ):
        raise ValueError(
            "The splitter must hold out each point exactly once, as StratifiedKFold does."
        )
    if any(len(np.unique(data.codes[train])) < len(names) for train, _ in splits):
        raise ValueError("One of the training folds lacks a class. Use StratifiedKFold.")
    return splits


def _scaler(X: np.ndarray, scale: bool) -> Any:
    from sklearn.preprocessing import StandardScaler

    return StandardScaler(with_mean=scale, with_std=scale).fit(X)


def _one_fold(
    data: Labeled, kernel: Kernel, Cs: np.ndarray, split: Split, scale: bool, class_weight: Any
) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each C: the held-out points' winning classes, and the first machine's f."""
    (train, test), X = split, data.X
    if scale:
        X = _scaler(X[train], scale).transform(X)
    weight = point_weights(data.classes, data.codes[train], class_weight, None)
    part = dataclasses.replace(
        data, X=X[train], codes=data.codes[train], weight=weight, kernel=kernel
    )
    order, contests, values = np.argsort(Cs), [], []
    for contest, _, problem, gram in duels(part, Cs.max()):
        machines: list[Solution] = []
        for C in Cs[order]:
            priced = dataclasses.replace(problem, C=float(C))
            machines.append(
                solve(priced, gram, carry_over(machines[-1], priced) if machines else None)
            )
        contests.append(contest)
        everyone = [np.arange(len(problem.y))] * len(machines)
        values.append(decide(machines, everyone, problem.X, X[test])[:, np.argsort(order)])
    by_price = np.transpose(values, (2, 1, 0))
    return [(elect(f, contests, len(data.classes)).winner, f[:, 0].copy()) for f in by_price]


def _collect(
    data: Labeled, splits: list[Split], held_out: list[list[tuple[np.ndarray, np.ndarray]]]
) -> list[CrossValidation]:
    order, results = np.argsort(np.concatenate([test for _, test in splits])), []
    for folds in zip(*held_out, strict=True):
        winners, values = (np.concatenate(parts)[order] for parts in zip(*folds, strict=True))
        mistakes = winners != data.codes
        rates = np.array([mistakes[test].mean() for _, test in splits])
        binary = len(data.classes) == 2
        results.append(
            CrossValidation(data.classes[winners], mistakes, rates, values if binary else None)
        )
    return results

"""Stratified k-fold cross-validation, for one model or for a grid of them."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from svm_course._support.display import Rows, Tabular
from svm_course._support.inputs import as_price, listing
from svm_course._support.progress import progress
from svm_course.kernels import RBF, Kernel, Linear, Precomputed, as_kernel
from svm_course.models.multiclass import Multiclass, checked, decide, duels, elect, in_pairs
from svm_course.problem import Labeled, frozen, point_weights
from svm_course.selection.folds import Scaler, Split, splits_of
from svm_course.selection.held_out import HeldOut
from svm_course.solution import Solution
from svm_course.solvers.fast import solve
from svm_course.solvers.warm import carry_over

# The name of a rule, or a function of (true labels, predicted labels) for which higher is better.
Scoring = str | Callable[[np.ndarray, np.ndarray], float]
RULES = ("accuracy", "balanced_accuracy")
GAMMAS = (0.001, 0.01, 0.1, 1, 10)


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation(HeldOut):
    """Each point as predicted by the model that did not see it."""

    labels: np.ndarray
    predictions: np.ndarray
    mistakes: np.ndarray
    fold_error_rates: np.ndarray
    decision_values: np.ndarray | None  # f, when there are two classes
    classes: np.ndarray
    confusion: np.ndarray  # counts, with a row for each true class and a column for each predicted
    scoring: Scoring

    @property
    def accuracy(self) -> float:
        """The share of the points that were predicted right."""
        return 1 - self.error_rate

    @property
    def recall(self) -> dict[Any, float]:
        """For each class, the share of its points that were predicted right."""
        shares = self.confusion.diagonal() / self.confusion.sum(axis=1)
        return dict(zip(self.classes.tolist(), shares.tolist(), strict=True))

    @property
    def balanced_accuracy(self) -> float:
        """The mean of the recalls, in which a rare class counts as much as a common one."""
        return float(np.mean(list(self.recall.values())))

    @cached_property
    def score(self) -> float:
        """The scoring rule's value on all the held-out predictions together."""
        if isinstance(self.scoring, str):
            return getattr(self, self.scoring)
        return float(self.scoring(self.labels, self.predictions))

    def _table(self) -> tuple[list[str], Rows, str]:
        recalls = (f"{name} {share:.1%}" for name, share in self.recall.items())
        rows = [
            ("mistakes", f"{self.errors} of {len(self.mistakes)}"),
            ("error rate", f"{self.error_rate:.1%}"),
            ("by fold", f"{self.fold_error_rates.min():.1%} to {self.fold_error_rates.max():.1%}"),
            ("recall", listing(recalls, 12, show=str)),
            ("balanced accuracy", f"{self.balanced_accuracy:.1%}"),
        ]
        if callable(self.scoring):
            rows.append(("score", f"{self.score:.4g}"))
        return [], rows, f"{len(self.fold_error_rates)}-fold cross-validation"


@dataclass(frozen=True, eq=False, repr=False)
class GridSearch(Tabular):
    """Cross-validation on a grid: `results[i][j]` is for `Cs[i]` and `kernels[j]`.

    The best cell has the highest score. Among equals it has the smallest C, then the smallest
    gamma, then the earliest kernel.
    """

    data: Labeled
    Cs: np.ndarray
    kernels: tuple[Kernel, ...]
    results: list[list[CrossValidation | None]]  # None where `search_steps` has not yet been
    done: float  # the fraction of the work
    scale: bool
    class_weight: Any
    scoring: Scoring

    @cached_property
    def gammas(self) -> np.ndarray:
        """The gamma of each kernel, or NaN for one that is not an RBF kernel."""
        return frozen(np.array([k.gamma if isinstance(k, RBF) else np.nan for k in self.kernels]))

    @cached_property
    def error_rates(self) -> np.ndarray:
        """A row for each C and a column for each kernel."""
        return np.array([[c.error_rate if c else np.nan for c in row] for row in self.results])

    @cached_property
    def scores(self) -> np.ndarray:
        """The scoring rule's values, laid out as `error_rates` is."""
        return np.array([[c.score if c else np.nan for c in row] for row in self.results])

    @cached_property
    def _best(self) -> tuple[int, int]:
        if np.isnan(self.scores).all():
            raise ValueError("No cell of the grid has a score. A scoring rule must give a number.")
        # Equal means of different recalls can differ in their last digit.
        cells = np.argwhere(np.isclose(self.scores, np.nanmax(self.scores), rtol=1e-12, atol=0))
        gammas = np.nan_to_num(self.gammas)
        i, j = min(cells.tolist(), key=lambda cell: (self.Cs[cell[0]], gammas[cell[1]]))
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
    def best_kernel(self) -> Kernel:
        """The kernel in the best cell."""
        return self.kernels[self._best[1]]

    @property
    def best_gamma(self) -> float:
        """gamma in the best cell, or NaN if its kernel is not an RBF kernel."""
        return float(self.gammas[self._best[1]])

    @cached_property
    def scaler(self) -> Scaler:
        """The scaling that `model` expects, fitted on all the data."""
        return Scaler.of(self.data, slice(None), self.scale)

    @cached_property
    def model(self) -> Solution | Multiclass:
        """The best cell's model, refitted on all the (scaled) data."""
        X = frozen(self.scaler.transform(self.data.X))
        model = in_pairs(dataclasses.replace(self.data, X=X, kernel=self.best_kernel), self.best_C)
        return model.machines[0] if len(self.data.classes) == 2 else model

    def predict(self, Z: Any) -> np.ndarray:
        """That model's labels, for points in the original units."""
        return self.model.predict(self.scaler.transform(Z))

    @property
    def measure(self) -> tuple[str, np.ndarray]:
        """The name and the values of what a table or a map of this search shows."""
        if self.scoring == "accuracy":
            return "error", self.error_rates
        return "score" if callable(self.scoring) else "balanced accuracy", self.scores

    @property
    def axis(self) -> tuple[str, list[str]]:
        """What varies from column to column, and its value in each."""
        if np.isnan(self.gammas).any():
            return "kernel", [str(kernel) for kernel in self.kernels]
        return "gamma", [f"{gamma:.3g}" for gamma in self.gammas]

    def _table(self) -> tuple[list[str], Rows, str]:
        (measure, values), (axis, columns) = self.measure, self.axis
        style = ".4g" if measure == "score" else ".1%"
        rows = [
            [f"{C:.3g}", *(format(value, style) for value in row)]
            for C, row in zip(self.Cs, values, strict=True)
        ]
        caption = f"Cross-validated {measure}"
        if not np.isnan(values).all():
            caption += f", {'lowest' if measure == 'error' else 'highest'} at "
            caption += f"C = {self.best_C:.3g}, {axis} = {columns[self._best[1]]}"
        return [f"C \\ {axis}", *columns], rows, caption


def cross_validate(
    X: Any,
    y: Any,
    C: float = 1.0,
    kernel: Any = Linear(),
    folds: Any = 5,
    seed: int = 0,
    scale: bool = False,
    class_weight: Any = None,
    scoring: Scoring = "accuracy",
) -> CrossValidation:
    """Stratified k-fold cross-validation. More than two classes are handled one versus one.

    `folds` is a number of shuffled folds, or a scikit-learn splitter. With `scale`, the features
    are standardized in each fold by the mean and spread of its training part alone. `scoring`
    sets the result's `score`: "accuracy", "balanced_accuracy", or a function of the true and the
    predicted labels for which higher is better.
    """
    return validation_curve(X, y, [C], kernel, folds, seed, scale, class_weight, scoring)[0]


def validation_curve(
    X: Any,
    y: Any,
    Cs: Sequence[float],
    kernel: Any = Linear(),
    folds: Any = 5,
    seed: int = 0,
    scale: bool = False,
    class_weight: Any = None,
    scoring: Scoring = "accuracy",
) -> list[CrossValidation]:
    """`cross_validate` for each of `Cs`, on the same folds, sharing kernels and warm starts."""
    kernel = as_kernel(kernel)
    search = grid_search(X, y, Cs, None, folds, seed, scale, class_weight, kernel, scoring)
    return [result for (result,) in search.results if result]


def grid_search(
    X: Any,
    y: Any,
    Cs: Sequence[float] = (0.1, 1, 10, 100, 1000),
    gammas: Sequence[float] | None = None,
    folds: Any = 5,
    seed: int = 0,
    scale: bool = False,
    class_weight: Any = None,
    kernel: Any = RBF,
    scoring: Scoring = "accuracy",
) -> GridSearch:
    """`cross_validate` for every C and kernel, on the same folds. `scoring` picks the best cell.

    By default the kernels are RBF kernels with the given `gammas`, or with 0.001 to 10 in powers
    of ten. `kernel` may instead be one kernel, such as `Linear()`, or a list of them to compare.
    """
    steps = search_steps(X, y, Cs, gammas, folds, seed, scale, class_weight, kernel, scoring)
    with progress("Cross-validating", 100) as bar:
        for search in steps:
            bar.advance(round(100 * search.done) - bar.done)
    return search


def search_steps(
    X: Any,
    y: Any,
    Cs: Sequence[float],
    gammas: Sequence[float] | None,
    folds: Any = 5,
    seed: int = 0,
    scale: bool = False,
    class_weight: Any = None,
    kernel: Any = RBF,
    scoring: Scoring = "accuracy",
) -> Iterator[GridSearch]:
    """`grid_search`, yielding the grid so far after each fold, for a lab to draw."""
    if not (callable(scoring) or scoring in RULES):
        raise ValueError(
            f"scoring is {scoring!r}. Pass {listing(RULES)}, or a function of the true and the "
            "predicted labels, such as scikit-learn's matthews_corrcoef."
        )
    kernels, prices = _kernels(kernel, gammas), frozen(np.array(_axis(Cs, "Cs", as_price)))
    data = checked(X, y, kernels[0], class_weight)
    splits = splits_of(data, folds, seed)
    results: list[list[CrossValidation | None]] = [[None] * len(kernels) for _ in prices]
    for j, k in enumerate(kernels):
        # Another kind of kernel may take its inputs in another form, or refuse them.
        inputs = data if type(k) is type(data.kernel) else checked(X, y, k, class_weight)
        held_out = []
        for split in splits:
            held_out.append(_one_fold(inputs, k, prices, split, scale, class_weight))
            if len(held_out) == len(splits):
                column = _collect(data, splits, held_out, scoring)
                for row, result in zip(results, column, strict=True):
                    row[j] = result
            done = (j + len(held_out) / len(splits)) / len(kernels)
            so_far = [list(row) for row in results]
            yield GridSearch(data, prices, kernels, so_far, done, scale, class_weight, scoring)


def _kernels(kernel: Any, gammas: Sequence[float] | None) -> tuple[Kernel, ...]:
    """The kernel of each column of the grid."""
    if kernel is RBF or (isinstance(kernel, RBF) and gammas is not None):
        return _axis(GAMMAS if gammas is None else gammas, "gammas", RBF)
    if gammas is not None:
        raise ValueError(
            f"gammas belong to the RBF kernel, but kernel is {kernel}. Leave gammas out. To "
            "compare kernels, list them, as in kernel=[Linear(), Polynomial(2), RBF(0.1)]."
        )
    if not isinstance(kernel, list | tuple):
        return (as_kernel(kernel),)
    if not kernel:
        raise ValueError("The list of kernels is empty. Give at least one, such as Linear().")
    if Precomputed() in kernel and any(k != Precomputed() for k in kernel):
        raise ValueError("With Precomputed(), X is a Gram matrix, so list no other kernel.")
    return tuple(map(as_kernel, kernel))


def _axis(values: Any, name: str, check: Callable[[Any], Any]) -> tuple[Any, ...]:
    if np.ndim(values) != 1 or len(values) == 0:
        raise ValueError(f"{name} must be a list of one or more values, such as [0.1, 1, 10].")
    return tuple(map(check, values))


def _one_fold(
    data: Labeled, kernel: Kernel, Cs: np.ndarray, split: Split, scale: bool, class_weight: Any
) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each C: the held-out points' winning classes, and the first machine's f."""
    (train, test), X = split, data.X
    if scale:
        X = Scaler.of(data, train, scale).transform(X)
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
    data: Labeled,
    splits: list[Split],
    held_out: list[list[tuple[np.ndarray, np.ndarray]]],
    scoring: Scoring,
) -> list[CrossValidation]:
    """For each C, the folds' predictions put back in the order of the points."""
    classes, count, labels = data.classes, len(data.classes), data.classes[data.codes]
    order, results = np.argsort(np.concatenate([test for _, test in splits])), []
    for folds in zip(*held_out, strict=True):
        winners, values = (np.concatenate(parts)[order] for parts in zip(*folds, strict=True))
        mistakes = winners != data.codes
        rates = np.array([mistakes[test].mean() for _, test in splits])
        confusion = np.bincount(count * data.codes + winners, minlength=count**2).reshape(count, -1)
        f = values if count == 2 else None
        results.append(
            CrossValidation(
                labels, classes[winners], mistakes, rates, f, classes, confusion, scoring
            )
        )
    return results

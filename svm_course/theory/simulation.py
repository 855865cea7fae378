"""The leave-one-out theorem as an experiment: many samples from a population that is known in full.

Rows drawn with replacement are exactly i.i.d., and a machine's error rate on all the rows is
exactly its risk. So the only noise in the averages is that of a finite number of repeats.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_course._support.display import Rows, Tabular
from svm_course._support.inputs import require_at_most, whole
from svm_course._support.progress import progress
from svm_course.exact.settle import RESIDUE
from svm_course.kernels import Linear
from svm_course.problem import Problem
from svm_course.selection.leave_one_out import MAX_POINTS, leave_one_out
from svm_course.solution import Solution
from svm_course.solvers.fast import fit

MOST_DRAWN = 10_000_000  # points, over all sizes and repeats
MEASUREMENT_ERROR = 0.01  # between copies, as a fraction of each feature's standard deviation


@dataclass(frozen=True, eq=False)
class Measured:
    """One quantity, with a row of `values` for each repeat and a column for each size."""

    values: np.ndarray

    @property
    def mean(self) -> np.ndarray:
        """The average at each size."""
        return self.values.mean(axis=0)

    @property
    def error(self) -> np.ndarray:
        """The standard error of each average."""
        return self.values.std(axis=0, ddof=1) / math.sqrt(len(self.values))


@dataclass(frozen=True, eq=False, repr=False)
class Simulation(Tabular):
    """For each size n, what happened on many samples of n + 1 points."""

    sizes: np.ndarray
    trials: np.ndarray  # by repeat, size, and the four quantities below

    @property
    def risk(self) -> Measured:
        """The risk of the machine trained on the first n points."""
        return Measured(self.trials[..., 0])

    @property
    def estimate(self) -> Measured:
        """The leave-one-out error rate on all n + 1, whose expectation is that of `risk`."""
        return Measured(self.trials[..., 1])

    @property
    def bound(self) -> Measured:
        """The fraction of the n + 1 that are support vectors."""
        return Measured(self.trials[..., 2])

    @property
    def own_risk(self) -> Measured:
        """The risk of the machine trained on all n + 1: the one with those support vectors."""
        return Measured(self.trials[..., 3])

    def _table(self) -> tuple[list[str], Rows, str]:
        columns = [
            [f"{mean:.3f} ± {error:.3f}" for mean, error in zip(q.mean, q.error, strict=True)]
            for q in (self.risk, self.estimate, self.bound)
        ]
        header = ["n", "risk", "leave-one-out estimate", "support vector bound"]
        caption = f"Averages over {len(self.trials)} samples, ± one standard error"
        return header, list(zip(self.sizes.tolist(), *columns, strict=True)), caption


def simulate_leave_one_out(
    X: Any,
    y: Any,
    sizes: Iterable[int] = (10, 20, 40, 80, 160),
    C: float = 1.0,
    kernel: Any = Linear(),
    repeats: int = 200,
    seed: int = 0,
    copies: int = 1,
) -> Simulation:
    """Measure the expected risk, its leave-one-out estimate and the support vector bound.

    The rows of X and y are the population. A tie is a mistake, and a sample with a single class
    predicts that class. `copies` above 1 breaks independence on purpose: every row that is drawn
    is recorded that many times, each with a small error of measurement.
    """
    population = Problem.of(X, y, C, kernel)
    chosen = [whole(n, "each size") for n in sizes] if np.iterable(sizes) else []
    if not chosen:
        raise ValueError(f"sizes must list one sample size or more, as in [10, 40], not {sizes!r}.")
    repeats, copies = whole(repeats, "repeats", least=2), whole(copies, "copies")
    require_at_most(max(chosen) + 1, MAX_POINTS, "leave-one-out", "Use smaller sizes.")
    require_at_most(repeats * sum(chosen), MOST_DRAWN, "one simulation", "Use fewer repeats.")
    if copies > 1 and population.X.ndim != 2:
        raise ValueError("Only numbers can be copied with a small error. Use copies=1.")
    rng = np.random.default_rng(whole(seed, "seed", least=0))
    trials = []
    with progress("Drawing samples", repeats) as bar:
        for _ in range(repeats):
            trials.append([_trial(population, *_draw(population, n, copies, rng)) for n in chosen])
            bar.advance()
    return Simulation(np.array(chosen), np.array(trials))


def _draw(
    population: Problem, n: int, copies: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """n + 1 points, their labels, and a number for each that identical points share."""
    rows = rng.integers(len(population.y), size=n + 1)[np.arange(n + 1) // copies]
    X, y = population.X[rows], population.y[rows]
    if copies == 1:
        return X, y, rows
    if type(X) is not np.ndarray or X.ndim != 2:
        raise ValueError("Copies get noise in each feature, so X must be dense vectors for them.")
    errors = rng.normal(0, MEASUREMENT_ERROR * population.X.std(axis=0), X.shape)
    return X + errors, y, np.arange(n + 1)


def _trial(
    population: Problem, X: np.ndarray, y: np.ndarray, origins: np.ndarray
) -> tuple[float, ...]:
    smaller, risk = _train(population, X[:-1], y[:-1], None)
    sol, own_risk = _train(population, X, y, smaller)
    if sol is None:
        return risk, 0.0, 0.0, own_risk
    return risk, leave_one_out(sol).error_rate, _support_count(sol, origins) / len(y), own_risk


def _support_count(sol: Solution, origins: np.ndarray) -> int:
    """The number of support vectors, if copies of one row share their α among as few as can."""
    totals = np.bincount(origins, sol.alpha)
    return int(np.ceil(totals[totals > 0] / sol.C - RESIDUE).clip(min=1).sum())


def _train(
    population: Problem, X: np.ndarray, y: np.ndarray, start: Solution | None
) -> tuple[Solution | None, float]:
    """The machine for this sample, or None for a single class, and its risk."""
    if (y == y[0]).all():
        return None, float(np.mean(population.y != y[0]))
    sol = fit(X, y, population.C, population.kernel, start=start)
    return sol, float(np.mean(population.y * (sol.function.scores_at(population.X) + sol.b) <= 0))

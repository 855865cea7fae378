"""The perceptron: whenever a point is on the wrong side, move the hyperplane toward it."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_course._support.display import Rows, Tabular, vector
from svm_course._support.inputs import (
    as_vector,
    not_negative,
    require_at_most,
    require_dense,
    whole,
)
from svm_course._support.jit import compiled
from svm_course.errors import PrecisionError
from svm_course.exact.loops import add, dot
from svm_course.kernels import Linear
from svm_course.problem import Problem, frozen

MAX_POINTS = 10_000
MAX_MISTAKES = 100_000
MAX_KEPT = 50_000_000  # numbers in the weights: 400 MB


@dataclass(frozen=True, eq=False, repr=False)
class Perceptron(Tabular):
    """A whole run. Entry k of `weights` and `intercepts` is the hyperplane after k mistakes."""

    weights: np.ndarray
    intercepts: np.ndarray
    culprits: np.ndarray  # the row of X on which each mistake was made
    converged: bool  # whether the last hyperplane separates the classes

    @property
    def w(self) -> np.ndarray:
        """The last normal vector."""
        return self.weights[-1]

    @property
    def b(self) -> float:
        """The last intercept."""
        return float(self.intercepts[-1])

    @property
    def mistakes(self) -> int:
        """The number of updates."""
        return len(self.culprits)

    def _table(self) -> tuple[list[str], Rows, str]:
        rows: Rows = [
            ("w", vector(self.w)),
            ("b", self.b),
            ("mistakes", self.mistakes),
            ("outcome", "separated the classes" if self.converged else "stopped at the limit"),
        ]
        return [], rows, "Perceptron"


def perceptron(
    X: Any, y: Any, order: Any = None, intercept_step: float = 1.0, max_mistakes: int = 1000
) -> Perceptron:
    """Cycle through the points from w = 0, b = 0. Where yᵢ(w·xᵢ + b) ≤ 0, update

        w ← w + yᵢxᵢ,    b ← b + yᵢ·intercept_step.

    `order` is a permutation of the rows. An `intercept_step` of 0 keeps the hyperplane on the
    origin. The run ends when no point is wrong, or else after `max_mistakes` updates.
    """
    problem = Problem.of(X, y, math.inf, Linear())
    require_dense(problem.X, "perceptron")
    require_at_most(len(problem.y), MAX_POINTS, "the perceptron", "Give it a sample.")
    intercept_step = not_negative(intercept_step, "intercept_step")
    most = min(MAX_MISTAKES, MAX_KEPT // problem.X.shape[1])
    if whole(max_mistakes, "max_mistakes") > most:
        raise ValueError(f"Every step is kept, so max_mistakes can be {most:,} at most.")
    rows = _as_order(order, len(problem.y))
    X, y = problem.X[rows], problem.y[rows]
    culprits, converged = _run(X, y, float(intercept_step), int(max_mistakes))
    weights, intercepts = np.zeros((len(culprits) + 1, X.shape[1])), np.zeros(len(culprits) + 1)
    np.cumsum(y[culprits, None] * X[culprits], axis=0, out=weights[1:])
    np.cumsum(y[culprits] * intercept_step, out=intercepts[1:])
    return Perceptron(frozen(weights), frozen(intercepts), frozen(rows[culprits]), converged)


def _run(X: np.ndarray, y: np.ndarray, step: float, limit: int) -> tuple[np.ndarray, bool]:
    """The position of each mistake, and whether the run ended for lack of them."""
    if not max(float(np.abs(X).max()) * math.sqrt(X.shape[1]), step) * math.sqrt(limit) < 1e153:
        raise PrecisionError("The scores could overflow float64. Rescale X to smaller values.")
    culprits, w, b = np.empty(limit + 1, dtype=np.int64), np.zeros(X.shape[1]), np.zeros(1)
    # Compiled code cannot be interrupted, so it comes back here several times a second.
    count, batch = 0, max(1, 10**8 // X.size)
    while count <= limit:
        wanted = min(count + batch, limit + 1)
        count = _cycle(X, y, step, w, b, culprits[:wanted], count)
        if count < wanted:
            return culprits[:count], True
    return culprits[:limit], False


@compiled
def _cycle(
    X: np.ndarray,
    y: np.ndarray,
    step: float,
    w: np.ndarray,
    b: np.ndarray,
    culprits: np.ndarray,
    count: int,
) -> int:
    """Go on after mistake number `count`, until `culprits` is full or no point is wrong.

    `culprits` records the row of each mistake, and w and b change in place. Return the new count.
    """
    i, right_in_a_row = culprits[count - 1] if count else -1, 0
    while count < len(culprits) and right_in_a_row < len(y):
        i, right_in_a_row = (i + 1) % len(y), right_in_a_row + 1
        if y[i] * (dot(w, X[i]) + b[0]) <= 0:
            add(w, y[i], X[i])
            b[0] += y[i] * step
            culprits[count], count, right_in_a_row = i, count + 1, 0
    return count


def _as_order(order: Any, n: int) -> np.ndarray:
    rows = np.arange(n) if order is None else as_vector(order, n, "order")
    if not np.array_equal(np.sort(rows), np.arange(n)):
        raise ValueError(f"order must name each row from 0 to {n - 1} once, as a permutation does.")
    return rows.astype(int)

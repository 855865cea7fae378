"""Subgradient descent on a penalized loss, with every iterate kept."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_course import losses
from svm_course._support.display import Rows, Tabular
from svm_course._support.inputs import as_vector, finite, positive, require_dense, whole
from svm_course.kernels import Linear
from svm_course.kernels.base import tiles
from svm_course.models.newton import stiffness_of
from svm_course.models.penalized import signed_rows
from svm_course.problem import Problem, frozen

MAX_STEPS = 1_000_000
MAX_KEPT = 50_000_000  # numbers in the iterates: 400 MB


@dataclass(frozen=True, eq=False, repr=False)
class Descent(Tabular):
    """The iterates, from the start onward. None of them is certified to be the minimum."""

    iterates: np.ndarray  # a row (w, b) for each
    objectives: np.ndarray

    @property
    def best_so_far(self) -> np.ndarray:
        """The least objective up to each iterate. A single step may well go uphill."""
        return np.minimum.accumulate(self.objectives)

    @property
    def w(self) -> np.ndarray:
        """w at the best iterate."""
        return self.iterates[self.objectives.argmin(), :-1]

    @property
    def b(self) -> float:
        """b at the best iterate."""
        return float(self.iterates[self.objectives.argmin(), -1])

    def _table(self) -> tuple[list[str], Rows, str]:
        rows = [
            ("first objective", self.objectives[0]),
            ("last objective", self.objectives[-1]),
            ("best objective", self.objectives.min()),
        ]
        return [], rows, f"Subgradient descent, {len(self.objectives) - 1:,} steps"


def subgradient_descent(
    X: Any,
    y: Any,
    lam: float = 1.0,
    loss: Any = "hinge",
    steps: int = 1000,
    rate: float = 0.1,
    decay: float = 0.5,
    start: Any = None,
) -> Descent:
    """Walk against a subgradient of Σℓ(yᵢ(w·xᵢ + b)) + λ‖w‖².

    Step k = 1, 2, … subtracts rate / k^decay times the subgradient, so `decay=0` keeps the rate
    constant. `start` lists the entries of w and then b; by default all are 0.
    """
    lam, loss = positive(lam, "lam"), losses.as_loss(loss)
    problem = Problem.of(X, y, 1.0, Linear())
    require_dense(problem.X, "subgradient_descent")
    A = signed_rows(problem.X, problem.y)
    rates = _rates(steps, rate, decay, most=min(MAX_STEPS, MAX_KEPT // A.shape[1]))
    iterates = np.zeros((len(rates) + 1, A.shape[1]))
    if start is not None:
        iterates[0] = as_vector(start, A.shape[1], "start")
    stiffness = stiffness_of(lam, A.shape[1])

    with np.errstate(over="ignore", invalid="ignore"):
        theta = iterates[0]
        for k, eta in enumerate(rates, start=1):
            subgradient = stiffness * theta - loss.pull(A @ theta) @ A
            iterates[k] = theta = theta - eta * subgradient
        parts = [iterates[part] for part in tiles(len(iterates), len(A))]
        objectives = np.concatenate(
            [losses.penalized(loss, t @ A.T, t[:, :-1], lam) for t in parts]
        )
    if not np.isfinite(objectives).all():
        raise ValueError(
            f"The objective overflowed at step {np.isfinite(objectives).argmin()}. Use a rate "
            f"smaller than {rate:g}, standardize the features, or start nearer to zero."
        )
    return Descent(frozen(iterates), frozen(objectives))


def _rates(steps: Any, rate: Any, decay: Any, most: int) -> list[float]:
    if whole(steps, "steps", least=0) > most:
        raise ValueError(
            f"{steps:,} steps are too many to keep: the limit here is {most:,}. "
            "Use fit_loss for the exact minimum."
        )
    if not 0 <= finite(decay, "decay") <= 1:
        raise ValueError(f"decay must be from 0 to 1, but it is {decay!r}. Try decay=0.5.")
    return (positive(rate, "rate") / np.arange(1.0, int(steps) + 1) ** decay).tolist()

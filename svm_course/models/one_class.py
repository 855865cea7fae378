"""The one-class SVM: a region that holds all but a fraction ν of the data."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_course._support.display import Rows, number
from svm_course.function import ON_MARGIN
from svm_course.kernels import RBF
from svm_course.models.corridor import Corridor, checked_points, solve
from svm_course.models.nu import as_fraction
from svm_course.models.result import CorridorSolution


@dataclass(frozen=True, eq=False)
class Fence(Corridor):
    """The one-class problem: minimize ½‖w‖² + b + Σξᵢ/(νn) with f(xᵢ) ≥ −ξᵢ and ξᵢ ≥ 0."""

    nu: float

    @staticmethod
    def of(X: Any, nu: Any, kernel: Any) -> "Fence":
        """Check a caller's arguments."""
        (X, kernel, names), nu = checked_points(X, kernel), as_fraction(nu)
        n = len(X)
        unit = float(np.abs(kernel.diagonal(X)).mean()) / n or 1.0
        C = 1 / max(nu * n, 0.5)  # Since Σβ = 1, every upper bound above 1 gives the same answer.
        return Fence(X, kernel, names, np.arange(n), np.ones(n), np.zeros(n), C, 1.0, unit, nu)


@dataclass(frozen=True, eq=False, repr=False)
class Novelty(CorridorSolution):
    """The region f(x) ≥ 0. Its multipliers, `beta`, sum to 1; scikit-learn's sum to νn."""

    corridor: Fence

    def predict(self, Z: Any) -> np.ndarray:
        """+1 for each row of Z in the region or on its edge, and −1 for a novel one."""
        edge = ON_MARGIN * self.corridor.unit + self.function.rounding.max()
        return np.where(self.decision_function(Z) >= -edge, 1, -1)

    def _conditions(self) -> dict[str, str]:
        return {
            "stationarity_w": "w = Σ βᵢφ(xᵢ)",
            "stationarity_b": "Σ βᵢ = 1",
            "primal_feasibility": "f(xᵢ) ≥ −ξᵢ, ξᵢ ≥ 0",
            "dual_feasibility": "0 ≤ βᵢ ≤ 1/(νn)",
            "complementary_slackness": "βᵢ = 0 inside the region, 1/(νn) outside",
        }

    def _table(self) -> tuple[list[str], Rows, str]:
        return [], self._rows(), f"One-class SVM, ν = {number(self.corridor.nu)}, {self.kernel}"


def enclose(fence: Fence, guess: np.ndarray | None = None) -> Novelty:
    """The exact region, from a guess at β or from scratch."""
    novelty = solve(fence, Novelty, guess)
    if novelty.beta @ novelty.function.scores <= ON_MARGIN * fence.unit:  # this is ‖w‖²
        raise ValueError(
            f"With {novelty.kernel} and nu = {number(fence.nu)}, the points surround the origin "
            "of feature space, so w = 0 and f is 0 everywhere. Use an RBF kernel, or a larger nu."
        )
    return novelty


def fit_one_class(X: Any, nu: float = 0.5, kernel: Any = RBF(1.0)) -> Novelty:
    """The answer of `one_class`, from the fast solver."""
    return enclose(Fence.of(X, nu, kernel))

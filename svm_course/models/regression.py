"""Support vector regression: the flattest function whose tube holds the data, or nearly."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_course._support.display import Rows, number
from svm_course._support.inputs import as_vector, not_negative, positive
from svm_course.kernels import Linear
from svm_course.models.corridor import Corridor, checked_points, solve
from svm_course.models.result import CorridorSolution
from svm_course.problem import frozen


@dataclass(frozen=True, eq=False)
class Tube(Corridor):
    """Minimize ½‖w‖² + C·Σ max(0, |yᵢ − f(xᵢ)| − ε)."""

    y: np.ndarray
    epsilon: float

    @staticmethod
    def of(X: Any, y: Any, C: Any, epsilon: Any, kernel: Any) -> "Tube":
        """Check a caller's arguments."""
        points = checked_points(X, kernel)
        C, epsilon = positive(C, "C"), not_negative(epsilon, "epsilon")
        n = len(points[0])
        y = frozen(as_vector(y, n, "y"))
        rows, signs = np.tile(np.arange(n), 2), np.repeat([1.0, -1.0], n)
        spread = float(max(np.median(np.abs(y - np.median(y))), 1e-4 * np.ptp(y))) or 1.0
        return Tube(*points, rows, signs, y[rows] - signs * epsilon, C, 0.0, spread, y, epsilon)


@dataclass(frozen=True, eq=False, repr=False)
class Regression(CorridorSolution):
    """A fitted tube. βᵢ is positive on or above it, negative on or below it, and 0 inside."""

    corridor: Tube

    def predict(self, Z: Any) -> np.ndarray:
        """f(z) for each row of Z."""
        return self.decision_function(Z)

    def _conditions(self) -> dict[str, str]:
        return {
            "stationarity_w": "w = Σ βᵢφ(xᵢ)",
            "stationarity_b": "Σ βᵢ = 0",
            "primal_feasibility": "|yᵢ − f(xᵢ)| ≤ ε + ξᵢ, ξᵢ ≥ 0",
            "dual_feasibility": "−C ≤ βᵢ ≤ C",
            "complementary_slackness": "βᵢ = C above the tube, 0 inside, −C below",
        }

    def _table(self) -> tuple[list[str], Rows, str]:
        settings = f"C = {number(self.corridor.C)}, ε = {number(self.corridor.epsilon)}"
        return [], self._rows(), f"Support vector regression, {settings}, {self.kernel}"


def fit_svr(
    X: Any, y: Any, C: float = 1.0, epsilon: float = 0.1, kernel: Any = Linear()
) -> Regression:
    """The answer of `svr`, from the fast solver."""
    return solve(Tube.of(X, y, C, epsilon, kernel), Regression)

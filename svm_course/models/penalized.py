"""Linear classifiers that minimize a loss plus a penalty: Σℓ(yᵢf(xᵢ)) + λ‖w‖²."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_course import losses
from svm_course._support.display import Rows, Tabular, number, vector
from svm_course._support.inputs import positive, require_at_most, require_dense
from svm_course.exact.gram import FeatureGram
from svm_course.function import Function
from svm_course.kernels import Linear
from svm_course.losses import Loss
from svm_course.models.newton import MAX_UNKNOWNS, newton
from svm_course.problem import Problem, frozen
from svm_course.solution import Classifier
from svm_course.solvers.fast import MAX_POINTS, solve


@dataclass(frozen=True, eq=False, repr=False)
class LossFit(Tabular, Classifier):
    """The rule f(x) = w·x + b that minimizes a penalized loss.

    For every loss, w = Σαᵢyᵢxᵢ and Σαᵢyᵢ = 0, where αᵢ is the point's pull, −ℓ′, divided by 2λ.
    """

    problem: Problem
    loss: Loss
    lam: float
    function: Function
    margins: np.ndarray  # yᵢf(xᵢ)
    alpha: np.ndarray

    @property
    def objective(self) -> float:
        """The least value of Σℓ + λ‖w‖²."""
        return float(losses.penalized(self.loss, self.margins, self.w, self.lam))

    def _table(self) -> tuple[list[str], Rows, str]:
        rows = [
            ("classes", "{} (−1), {} (+1)".format(*self.problem.classes)),
            ("w", vector(self.w, 1e-12 * abs(self.w).max())),
            ("b", round(self.b, 9)),
            ("objective", self.objective),
            ("points that pull", f"{np.count_nonzero(self.alpha)} of {len(self.alpha)}"),
        ]
        return [], rows, f"Penalized {self.loss}, λ = {number(self.lam)}"


def fit_loss(
    X: Any, y: Any, lam: float = 1.0, loss: Any = "hinge", start: LossFit | None = None
) -> LossFit:
    """Minimize Σℓ(yᵢ(w·xᵢ + b)) + λ‖w‖², or raise if the minimum cannot be certified.

    The loss is "hinge", "logistic", "squared hinge" or "exponential". The hinge gives the soft
    margin at C = 1/(2λ). The logistic loss is in base 2, so it gives scikit-learn's
    LogisticRegression at C = 1/(2λ·ln 2). An earlier fit as `start` speeds up Newton's method.
    """
    lam, loss = positive(lam, "lam"), losses.as_loss(loss)
    problem = Problem.of(X, y, losses.price_of_lambda(lam), Linear())
    require_dense(problem.X, "fit_loss")
    (n, p), signs = problem.X.shape, problem.y
    require_at_most(n, MAX_POINTS, "fit_loss", "Train on a random sample of them.")
    if not isinstance(start, LossFit | None):
        raise ValueError(f"start must come from fit_loss, but it is a {type(start).__name__}.")
    if loss is losses.hinge:
        sol = solve(problem, FeatureGram(problem.kernel, problem.X))
        return LossFit(problem, loss, lam, sol.function, sol.margins, sol.alpha)
    if min(n, p) > MAX_UNKNOWNS:
        raise ValueError(
            f"{n:,} points with {p:,} features are too many for the {loss}: the limit is "
            f"{MAX_UNKNOWNS:,} for one of the two. Keep fewer features, or use the hinge loss."
        )

    few = np.sort(problem.X[:: 1 + n // 32], axis=0)
    origin = few[len(few) // 2]  # a median, which no outlier drags away
    A = signed_rows(problem.X - origin, signs)
    theta = np.zeros(p + 1)
    if start and len(start.w) == p:
        warm = np.append(start.w, start.b + start.w @ origin)
        # The objective is n at θ = 0, so the warm start is used only if it does better.
        theta = warm if losses.penalized(loss, A @ warm, start.w, lam) < n else theta
    theta, pull = newton(A, loss, lam, theta)
    w, margins, alpha = frozen(theta[:-1]), frozen(A @ theta), frozen(pull / (2 * lam))
    b = float(theta[-1] - w @ origin)
    f = Function(problem.X, Linear(), frozen(alpha * signs), b, w, problem.feature_names)
    return LossFit(problem, loss, lam, f, margins, alpha)


def signed_rows(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The matrix with rows yᵢ(xᵢ, 1), which turns (w, b) into the margins."""
    return y[:, None] * np.column_stack([X, np.ones(len(y))])

"""The one result that every binary solver returns."""

import dataclasses
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from svm_course._support.display import Rows, Tabular, number, vector
from svm_course._support.inputs import EPS, as_vector, finite
from svm_course.kernels import Kernel, Linear
from svm_course.problem import Problem, frozen

ON_MARGIN = 1e-9  # values of f closer than this, plus their rounding error, count as equal


@dataclass(frozen=True, eq=False, repr=False)
class Solution(Tabular):
    """The classifier f(x) = Σ αᵢyᵢk(xᵢ, x) + b, with the problem that it answers.

    One that comes from a solver is optimal. One from `replace` or `candidate` is only a claim,
    for `check_kkt` to judge.
    """

    problem: Problem
    alpha: np.ndarray
    b: float
    b_interval: tuple[float, float]  # holds every optimal b
    weights: np.ndarray | None = None  # w in the kernel's feature space, where that was built
    known_scores: np.ndarray | None = None  # w·φ(xᵢ), if the solver has them at hand

    @property
    def X(self) -> np.ndarray:
        """The training points."""
        return self.problem.X

    @property
    def y(self) -> np.ndarray:
        """The training labels as −1 and +1."""
        return self.problem.y

    @property
    def classes(self) -> np.ndarray:
        """The caller's labels for −1 and +1."""
        return self.problem.classes

    @property
    def labels(self) -> np.ndarray:
        """The training labels as the caller gave them."""
        return self.classes[(self.y > 0).astype(int)]

    @property
    def C(self) -> float:
        """The price of slack; infinite for the hard margin."""
        return self.problem.C

    @property
    def kernel(self) -> Kernel:
        """The kernel."""
        return self.problem.kernel

    @property
    def w(self) -> np.ndarray:
        """The normal vector, for the linear kernel."""
        if self.weights is None or not isinstance(self.kernel, Linear):
            raise AttributeError(
                f"With {self.kernel}, w lives in the kernel's feature space. "
                "Use alpha, margin or decision_function instead."
            )
        return self.weights

    @cached_property
    def beta(self) -> np.ndarray:
        """αᵢyᵢ: the coefficient of each training point in f."""
        return frozen(self.alpha * self.y)

    @cached_property
    def support(self) -> np.ndarray:
        """The indices with alpha > 0."""
        return frozen(np.flatnonzero(self.alpha > 0))

    @cached_property
    def free(self) -> np.ndarray:
        """The indices with 0 < alpha < C."""
        return frozen(np.flatnonzero((self.alpha > 0) & (self.alpha < self.problem.ceiling)))

    @cached_property
    def scores(self) -> np.ndarray:
        """f(xᵢ) − b at each training point."""
        return frozen(self.score(self.X) if self.known_scores is None else self.known_scores)

    @cached_property
    def rounding(self) -> np.ndarray:
        """A bound on the float64 error in each f(xᵢ)."""
        if self.weights is None:
            lengths = np.sqrt(np.abs(self.kernel.diagonal(self.X)))
            sizes = lengths * (lengths @ np.abs(self.alpha))
        else:
            sizes = np.abs(self.kernel.features(self.X)) @ np.abs(self.weights)
        return frozen(8 * EPS * (sizes + abs(self.b)))

    @cached_property
    def margins(self) -> np.ndarray:
        """The functional margin yᵢf(xᵢ). Within rounding of 1 or of 0, it is exactly that."""
        margins = self.y * (self.scores + self.b)
        margins[np.abs(margins - 1) <= ON_MARGIN + self.rounding] = 1.0
        margins[np.abs(margins) <= self.rounding] = 0.0
        return frozen(margins)

    @cached_property
    def slack(self) -> np.ndarray:
        """ξᵢ = max(0, 1 − yᵢf(xᵢ))."""
        return frozen(np.maximum(0.0, 1 - self.margins))

    @cached_property
    def norm(self) -> float:
        """‖w‖, in the kernel's feature space."""
        if self.weights is not None:
            return float(np.linalg.norm(self.weights))
        square = float(self.beta @ self.scores)
        return (
            math.sqrt(square) if square > 0 and np.ptp(self.scores) > self.rounding.max() else 0.0
        )

    @property
    def margin(self) -> float:
        """1/‖w‖: the distance from the boundary to either margin line."""
        return 1 / self.norm if self.norm else math.inf

    @property
    def objective(self) -> float:
        """The optimal value of ½‖w‖² + C·Σξ.

        It is computed as its equal, Σα − ½‖w‖², where no large C magnifies the rounding in ξ.
        """
        return float(self.alpha.sum()) - self.norm**2 / 2

    def score(self, points: np.ndarray) -> np.ndarray:
        """f(z) − b for points that are already checked."""
        if self.weights is None:
            used = np.flatnonzero(self.alpha)
            return self.kernel.expand(points, self.X[used], self.beta[used])
        return self.kernel.project(points, self.weights)

    def decision_function(self, Z: Any) -> np.ndarray:
        """f(z) for each row of Z."""
        return self.score(self.problem.new_points(Z)) + self.b

    def predict(self, Z: Any) -> np.ndarray:
        """The caller's label for each row of Z. A tie, f = 0, goes to the negative class."""
        return self.classes[(self.decision_function(Z) > 0).astype(int)]

    def decision_grid(self, xs: Any, ys: Any) -> np.ndarray:
        """f over a grid in the plane, with shape (len(ys), len(xs))."""
        if self.X.shape[1:] != (2,):
            raise ValueError(f"A grid needs two features, but X has shape {self.X.shape}.")
        xs, ys = as_vector(xs, len(xs), "xs"), as_vector(ys, len(ys), "ys")
        if self.weights is not None:
            return self.kernel.project_on_grid(xs, ys, self.weights) + self.b
        used = np.flatnonzero(self.alpha)
        return self.kernel.expand_on_grid(xs, ys, self.X[used], self.beta[used]) + self.b

    def replace(self, *, alpha: Any = None, w: Any = None, b: Any = None) -> "Solution":
        """A candidate with another alpha, w or b, and the rest unchanged."""
        changes: dict[str, Any] = {"known_scores": None}
        if alpha is not None:
            changes["alpha"] = frozen(as_vector(alpha, len(self.y), "alpha"))
            if not isinstance(self.kernel, Linear):
                changes["weights"] = None  # with no w of its own, f follows alpha
        if w is not None:
            if not isinstance(self.kernel, Linear):
                raise ValueError(f"With {self.kernel} there is no w to set. Replace alpha instead.")
            changes["weights"] = frozen(as_vector(w, self.X.shape[1], "w"))
        if b is not None:
            changes["b"] = finite(b, "b")
        return dataclasses.replace(self, **changes)

    def _table(self) -> tuple[list[str], Rows, str]:
        lo, hi = self.b_interval
        any_b = f" (any of {number(lo)} to {number(hi)} is optimal)" * (0 < hi - lo < math.inf)
        at_ceiling = len(self.support) - len(self.free)
        rows: list[tuple[str, object]] = [
            ("classes", "{} (−1), {} (+1)".format(*self.classes)),
            ("b", number(round(self.b, 9)) + any_b),
            ("margin", self.margin),
            ("objective", self.objective),
            (
                "support vectors",
                f"{len(self.support)} of {len(self.y)}" + f", {at_ceiling} at C" * (at_ceiling > 0),
            ),
        ]
        if isinstance(self.kernel, Linear):
            rows.insert(1, ("w", vector(self.w, 1e-12 * self.norm)))
        program = "Hard margin" if self.problem.hard else f"Soft margin, C = {number(self.C)}"
        return [], rows, f"{program}, {self.kernel}"


def candidate(
    X: Any, y: Any, alpha: Any, b: Any, w: Any = None, C: float = math.inf, kernel: Any = Linear()
) -> Solution:
    """Your own alpha and b as a Solution, for `check_kkt` to judge. w defaults to Σ αᵢyᵢxᵢ."""
    problem = Problem.of(X, y, C, kernel)
    alpha = as_vector(alpha, len(problem.y), "alpha")
    if w is None and isinstance(problem.kernel, Linear):
        w = (alpha * problem.y) @ problem.X
    return Solution(problem, frozen(alpha), 0.0, (-math.inf, math.inf)).replace(w=w, b=b)

"""The smallest ball that holds a set of points, in input space or in a kernel's feature space."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_course._support.display import Rows, vector
from svm_course._support.inputs import require_at_most
from svm_course.exact.gram import FeatureGram, Gram, KernelGram, gram_of
from svm_course.exact.settle import settle
from svm_course.exact.state import State
from svm_course.kernels import Kernel, Linear, as_kernel
from svm_course.kernels.definite import require_psd_on_support
from svm_course.problem import frozen
from svm_course.solution import Answer

MAX_POINTS = 4_000


@dataclass(frozen=True, eq=False, repr=False)
class Ball(Answer):
    """The ball around c = Σ weightᵢ·φ(xᵢ) that just holds every φ(xᵢ)."""

    X: np.ndarray
    kernel: Kernel
    weights: np.ndarray  # nonnegative, summing to 1, and exactly 0 for a point inside the ball
    distances: np.ndarray  # from each φ(xᵢ) to the center

    @property
    def radius(self) -> float:
        """R, the distance from the center to the farthest point."""
        return float(self.distances.max())

    @property
    def support(self) -> np.ndarray:
        """The indices with positive weight. These points lie on the surface."""
        return np.flatnonzero(self.weights)

    @property
    def center(self) -> np.ndarray:
        """The center, for the linear kernel."""
        if not isinstance(self.kernel, Linear):
            raise AttributeError(
                f"With {self.kernel}, the center lives in the kernel's feature space. "
                "Use weights or distances instead."
            )
        return self.weights @ self.X

    def _is_near(self, raw: "Ball") -> bool:
        return bool(np.abs(raw.distances - self.distances).max() <= 0.02 * self.radius + 1e-150)

    def _table(self) -> tuple[list[str], Rows, str]:
        rows: list[tuple[str, object]] = [("radius", self.radius)]
        if isinstance(self.kernel, Linear):
            rows.append(("center", vector(self.center, 1e-12 * self.radius)))
        rows.append(("points that hold it", f"{len(self.support)} of {len(self.X)}"))
        return [], rows + self._remarks(), f"Smallest enclosing ball, {self.kernel}"


@dataclass(frozen=True, eq=False)
class Cloud:
    """Checked points, with the Gram matrix of a copy of them that is `scale` times smaller."""

    X: np.ndarray
    kernel: Kernel
    gram: Gram
    scale: float

    @staticmethod
    def of(X: Any, kernel: Any) -> "Cloud":
        """Check a caller's arguments."""
        kernel = as_kernel(kernel)
        X = frozen(kernel.inputs(X))
        if not len(X):
            raise ValueError("There are no points. Give at least one for the ball to enclose.")
        require_at_most(len(X), MAX_POINTS, "the enclosing ball", "Use a sample of them.")
        gram = gram_of(kernel, X)
        scale = gram.longest or 1.0
        if isinstance(gram, FeatureGram):
            return Cloud(X, kernel, FeatureGram(Linear(), gram.features / scale), scale)
        return Cloud(X, kernel, KernelGram(scale**-2 * kernel, X), scale)

    def ball(self, weights: np.ndarray | None = None, exact: bool = True) -> Ball:
        """The ball with these weights or, if `exact`, the optimal one that is found from them."""
        n, squares = len(self.X), self.gram.lengths**2
        state = State(self.gram, squares / 2, np.zeros(n), np.full(n, math.inf), total=1.0)
        weights = np.eye(1, n, int(squares.argmax()))[0] if weights is None else weights
        if exact:
            state.jump(weights)
            settle(state)
            require_psd_on_support(self.kernel, self.X, state.beta)
        else:
            state.move(np.arange(n), weights.copy())
        # ‖φ(xᵢ) − c‖² = Kᵢᵢ − 2(Kβ)ᵢ + βᵀKβ
        distances = np.sqrt(np.maximum(2 * state.residual + state.beta @ state.scores, 0))
        return Ball(self.X, self.kernel, frozen(state.beta), frozen(self.scale * distances))


def enclosing_ball(X: Any, kernel: Any = Linear()) -> Ball:
    """The smallest ball that holds every point, in the kernel's feature space, from cvxpy.

    The program is the dual of: minimize R² subject to ‖φ(xᵢ) − c‖² ≤ R². It takes 4,000 points.
    """
    from svm_course.programs.relatives import ball_program
    from svm_course.programs.solving import Unsolved

    cloud = Cloud.of(X, kernel)
    try:
        weights = ball_program(cloud.gram.at_unit_size())
    except Unsolved:
        return cloud.ball().finished_from(None)
    return cloud.ball(weights).finished_from(cloud.ball(weights, exact=False))


def fit_ball(X: Any, kernel: Any = Linear()) -> Ball:
    """The same ball as `enclosing_ball`, without cvxpy, and fast enough for a live lab."""
    return Cloud.of(X, kernel).ball()

"""The fitted function that every model holds, whatever problem it was fitted to."""

import dataclasses
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from svm_course._support.inputs import EPS, as_vector, finite, in_order, is_sparse
from svm_course.kernels import Kernel, Linear
from svm_course.problem import frozen

ON_MARGIN = 1e-9  # Values of f closer than this, plus their rounding error, count as equal.
COARSEST = 2e-4  # This is the largest rounding error in f with which an answer is still given.


@dataclass(frozen=True, eq=False)
class Function:
    """f(x) = Σ βᵢk(xᵢ, x) + b = w·φ(x) + b.

    Where the kernel's features φ were built, f is computed from w, which keeps more digits.
    """

    X: np.ndarray
    kernel: Kernel
    beta: np.ndarray
    b: float
    w: np.ndarray | None = None  # in the kernel's feature space
    feature_names: tuple[str, ...] | None = None
    known_scores: np.ndarray | None = None  # `scores`, if the solver has them at hand

    @property
    def normal(self) -> np.ndarray:
        """w, for the linear kernel."""
        if not isinstance(self.kernel, Linear):
            raise AttributeError(
                f"With {self.kernel}, w lives in the kernel's feature space. "
                "Use alpha, margin or decision_function instead."
            )
        return self.beta @ self.X if self.w is None else self.w

    @cached_property
    def scores(self) -> np.ndarray:
        """f(xᵢ) − b at each training point."""
        return frozen(self.scores_at(self.X) if self.known_scores is None else self.known_scores)

    @cached_property
    def rounding(self) -> np.ndarray:
        """A bound on the float64 error in each f(xᵢ)."""
        if self.w is None:
            lengths = np.sqrt(np.abs(self.kernel.diagonal(self.X)))
            sizes = lengths * (lengths @ np.abs(self.beta))
        else:
            sizes = abs(self.kernel.features(self.X)) @ np.abs(self.w)
        return frozen(8 * EPS * (sizes + abs(self.b)))

    @cached_property
    def norm(self) -> float:
        """‖w‖, in the kernel's feature space."""
        if self.w is not None:
            return float(np.linalg.norm(self.w))
        # With Σβ = 0, equal scores mean that w = 0, and βᵀKβ is only what rounding left of it.
        balanced = abs(self.beta.sum()) <= ON_MARGIN * np.abs(self.beta).sum()
        if balanced and np.ptp(self.scores) <= self.rounding.max():
            return 0.0
        return math.sqrt(max(0.0, self.beta @ self.scores))

    def scores_at(self, points: np.ndarray) -> np.ndarray:
        """f(z) − b, for points that are already checked."""
        if self.w is None:
            used = np.flatnonzero(self.beta)
            return self.kernel.expand(points, self.X[used], self.beta[used])
        return self.kernel.project(points, self.w)

    def checked(self, Z: Any) -> np.ndarray:
        """Check new points, and put a DataFrame's columns in the order of training."""
        return self.kernel.inputs_like(self.X, in_order(Z, self.feature_names))

    def __call__(self, Z: Any) -> np.ndarray:
        """f(z) for each row of Z."""
        return self.scores_at(self.checked(Z)) + self.b

    def decision_grid(self, xs: Any, ys: Any) -> np.ndarray:
        """f over a grid in the plane, with shape (len(ys), len(xs))."""
        if self.X.shape[1:] != (2,):
            raise ValueError(f"A grid needs two features, but X has shape {self.X.shape}.")
        xs, ys = as_vector(xs, len(xs), "xs"), as_vector(ys, len(ys), "ys")
        if self.w is not None:
            return self.kernel.project_on_grid(xs, ys, self.w) + self.b
        used = np.flatnonzero(self.beta)
        centers: Any = self.X[used]
        centers = centers.toarray() if is_sparse(centers) else centers
        return self.kernel.expand_on_grid(xs, ys, centers, self.beta[used]) + self.b

    def replace(self, beta: np.ndarray | None = None, w: Any = None, b: Any = None) -> "Function":
        """A copy with another β, w or b, whose scores are computed again from the data."""
        changes: dict[str, Any] = {"known_scores": None}
        if beta is not None:
            changes["beta"] = frozen(beta)
            if not isinstance(self.kernel, Linear):
                # The caller cannot give a w in feature space, so f is computed from β.
                changes["w"] = None
        if w is not None:
            if not isinstance(self.kernel, Linear):
                raise ValueError(f"With {self.kernel} there is no w to set. Replace alpha instead.")
            changes["w"] = frozen(as_vector(w, self.X.shape[1], "w"))
        if b is not None:
            changes["b"] = finite(b, "b")
        return dataclasses.replace(self, **changes)

    def beta_is_too_coarse(self) -> bool:
        """Whether f is right only as w·φ(x) + b, because float64 cannot hold β finely enough."""
        if self.w is None:
            return False
        features = self.kernel.features(self.X)
        gap = self.beta.astype(np.longdouble) @ features - self.w
        return bool((np.abs(features @ gap) > COARSEST * (1 + np.abs(self.scores + self.b))).any())


class Fitted:
    """A model that holds a `function`, whose parts it offers as its own."""

    function: Function

    @property
    def X(self) -> np.ndarray:
        """The training points."""
        return self.function.X

    @property
    def kernel(self) -> Kernel:
        """The kernel."""
        return self.function.kernel

    @property
    def beta(self) -> np.ndarray:
        """The coefficient of each training point in f. For a classifier it is αᵢyᵢ."""
        return self.function.beta

    @property
    def w(self) -> np.ndarray:
        """The normal vector, for the linear kernel."""
        return self.function.normal

    @property
    def b(self) -> float:
        """The intercept. Where a whole interval is optimal, this is its middle or finite end."""
        return self.function.b

    @property
    def norm(self) -> float:
        """‖w‖, in the kernel's feature space."""
        return self.function.norm

    def decision_function(self, Z: Any) -> np.ndarray:
        """f(z) for each row of Z."""
        return self.function(Z)

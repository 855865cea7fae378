"""Kernel ridge regression: the kernel machine whose training is one linear system."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_course._support.display import Rows, Tabular, number
from svm_course._support.inputs import EPS, as_vector, column_names, positive, require_at_most
from svm_course._support.numerics import cholesky, cholesky_solve
from svm_course.errors import PrecisionError
from svm_course.function import Fitted, Function
from svm_course.kernels import Kernel, Linear, as_kernel
from svm_course.kernels.base import tiles
from svm_course.kernels.definite import require_usable
from svm_course.problem import frozen

MAX_POINTS = 10_000  # the Gram matrix then takes 800 MB
NOISE = 1e-5  # the most rounding error to accept in g, as a share of the largest target


@dataclass(frozen=True, eq=False, repr=False)
class Ridge(Tabular, Fitted):
    """The function g(x) = Σ βᵢk(xᵢ, x)."""

    function: Function
    lam: float

    def predict(self, Z: Any) -> np.ndarray:
        """g(z) for each row of Z."""
        return self.function(Z)

    def _table(self) -> tuple[list[str], Rows, str]:
        rows = [("points", len(self.X)), ("norm", self.norm)]
        return [], rows, f"Kernel ridge regression, λ = {number(self.lam)}, {self.kernel}"


def kernel_ridge(X: Any, y: Any, lam: float = 1.0, kernel: Any = Linear()) -> Ridge:
    """Minimize Σ(yᵢ − g(xᵢ))² + λ‖g‖², by solving (K + λI)β = y. The limit is 10,000 points.

    There is no intercept, so center y first. scikit-learn's KernelRidge calls λ `alpha`.
    """
    kernel, lam = as_kernel(kernel), positive(lam, "lam")
    points = frozen(kernel.inputs(X))
    y = as_vector(y, len(points), "y")
    require_at_most(len(y), MAX_POINTS, "kernel ridge regression", "Fit a random sample of them.")
    require_usable(kernel, points)
    if kernel.prefers_features(points, hard=False):
        beta, w = _by_features(kernel.features(points), y, lam)
    else:
        beta, w = _by_gram(kernel, points, y, lam), None
    return Ridge(Function(points, kernel, frozen(beta), 0.0, w, column_names(X)), lam)


def _by_features(features: np.ndarray, y: np.ndarray, lam: float) -> tuple[np.ndarray, np.ndarray]:
    """β and w = Φᵀβ. If the features are few, or λ is below K's rounding, K is not built."""
    if 8 * features.shape[1] > len(y) and EPS * np.vdot(features, features) < 1e-4 * NOISE * lam:
        beta = _by_gram(Linear(), features, y, lam)
        return beta, beta @ features
    left, sizes, right = np.linalg.svd(features, full_matrices=False)
    sizes[sizes < EPS * sizes[0]] = 0
    w = (sizes / (sizes**2 + lam) * (y @ left)) @ right
    return (y - features @ w) / lam, w


def _by_gram(kernel: Kernel, X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    n = len(X)
    if X.size > n * n / 8:  # with so many features, one large product is the quickest
        system = kernel.matrix(X, X)
    else:
        system = np.zeros((n, n))
        for part in tiles(n, n // 4):  # Cholesky's method reads only one triangle
            system[part, part.start :] = kernel.matrix(X[part], X[part.start :])
    system.flat[:: n + 1] += lam
    largest = system.diagonal().max()
    beta = None if (R := cholesky(system)) is None else cholesky_solve(R, y)
    if beta is None or EPS * largest * np.abs(beta).sum() > NOISE * np.abs(y).max():
        raise PrecisionError(
            f"lam = {lam:g} is lost in the rounding of kernel values as large as {largest:.3g}. "
            "Raise lam, or scale the features to about 1."
        )
    return beta

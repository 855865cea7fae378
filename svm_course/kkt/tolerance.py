"""How the KKT checks tell an error from rounding, at any scale of the data."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from svm_course._support.inputs import EPS, is_sparse
from svm_course.function import Function
from svm_course.solution import Solution

TOLERANCE = 1e-8  # A residual up to this counts as none.
SOLVER_TOLERANCE = 2e-3  # Other solvers stop about here: scikit-learn's SVC aims at 1e-3.


def ratio(error: Any, scale: Any) -> float:
    """The largest relative error, which is 0 for no error even on a scale of 0."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(np.where(error == 0, 0.0, np.divide(error, scale)).max())


def passing_tol(residual: float) -> float | None:
    """A round `tol` that this residual passes, or None if it is beyond any solver's tolerance."""
    if not residual <= SOLVER_TOLERANCE:
        return None
    return min(10.0 ** math.ceil(math.log10(max(residual, EPS))), SOLVER_TOLERANCE)


def feature_sum(f: Function) -> tuple[np.ndarray, np.ndarray]:
    """Σ βᵢφ(xᵢ), and the rounding error in each of its entries."""
    features, mass = f.kernel.features(f.X), np.abs(f.beta).sum()
    if is_sparse(features):
        return f.beta @ features, 64 * EPS * (np.abs(f.beta) @ abs(features))
    # If Σβ = 0, shifting all the features leaves the sum as it is, and centering them loses fewer
    # digits to cancellation.
    if abs(f.beta.sum()) <= TOLERANCE * mass:
        features = features - np.median(features[:: 1 + len(features) // 500], axis=0)
    return f.beta @ features, 64 * EPS * mass * np.abs(features).max(axis=0)


def squared_sum(f: Function) -> tuple[float, float]:
    """‖Σ βᵢφ(xᵢ)‖², and the rounding error that comes from building that sum."""
    if f.w is None:
        return f.norm**2, 0.0
    total, rounding = feature_sum(f)
    return float(total @ total), float(rounding @ (np.abs(total) + rounding))


def error_in_alpha(sol: Solution, proper: Any) -> np.ndarray:
    """How far each αᵢ is from `proper`, the value that complementary slackness requires.

    The error is measured as a share of the largest α, or by its effect on f(xᵢ) if that is more.
    """
    error, largest = np.abs(sol.alpha - proper), np.abs(sol.alpha).max()
    with np.errstate(over="ignore"):
        share = error / largest if largest else np.where(error > 0, math.inf, 0.0)
        return np.maximum(share, error * np.abs(sol.kernel.diagonal(sol.X)))


def duality_gap(
    primal: Callable[[float], float], dual: float, rounding: float, scale: float = 0.0
) -> float:
    """The gap between the primal and the dual, relative to their size or to `scale` if larger.

    `rounding` is the rounding error in the two values. A gap within it passes, unless the gap is
    above 1% of that size.

    A large C magnifies a tiny slack into a large gap. So `primal(t)` is the primal value without
    any slack of t or less. The result is the least, over a few values of t, of the larger of t and
    the gap that remains.
    """

    def gap(t: float) -> float:
        value = primal(t)
        size = max(abs(value), abs(dual), scale)
        return max(t, ratio(abs(value - dual), size + min(rounding, size / 100) / TOLERANCE))

    plain = gap(0.0)
    if plain <= TOLERANCE:
        return plain
    return min(plain, *map(gap, (TOLERANCE, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3)))

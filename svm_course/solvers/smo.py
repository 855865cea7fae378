"""Sequential minimal optimization: improve the dual two variables at a time.

The variables are βᵢ = αᵢyᵢ. They must sum to zero, so the smallest possible move raises one and
lowers another by the same amount. The residual rᵢ = yᵢ − Σⱼ βⱼKᵢⱼ is the slope of the dual in βᵢ,
so the move pays whenever the one that rises has the higher residual.
"""

import math

import numpy as np

from svm_course._support.jit import compiled, in_numpy
from svm_course.exact.loops import LOWEST, add_difference, position, ranked

FLAT = 1e-100  # stands in for a curvature of zero, as between two copies of one point


@compiled
def update_pair(
    gram: np.ndarray,
    beta: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
    residual: np.ndarray,
    i: int,
    j: int,
    stretch: float = 1.0,
) -> float:
    """Raise βᵢ and lower βⱼ by the best step that the box allows, in place. Return that step.

    Along this move the dual is a parabola with slope rᵢ − rⱼ and curvature Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ.
    A `stretch` between 1 and 2 steps past the top of the parabola, and still gains.
    """
    curvature = max(gram[i, i] + gram[j, j] - 2 * gram[i, j], FLAT)
    room_i, room_j = upper[i] - beta[i], beta[j] - lower[j]
    step = min(stretch * (residual[i] - residual[j]) / curvature, room_i, room_j)

    # A variable that reaches its bound is set to it, so that rounding leaves no crumb.
    beta[i] = upper[i] if step == room_i else beta[i] + step
    beta[j] = lower[j] if step == room_j else beta[j] - step
    add_difference(residual, -step, gram[i], gram[j])  # residual −= step·(Kᵢ − Kⱼ)
    return step


@compiled
def smo(
    gram: np.ndarray,
    beta: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
    residual: np.ndarray,
    tolerance: float,
    most: int,
    stretch: float = 1.0,
) -> int:
    """Update pairs until none violates KKT by over `tolerance`, or `most` times. Count them."""
    diagonal = np.diag(gram).copy()
    for steps in range(most):
        # Raise the variable with the steepest slope.
        i = steepest(beta, upper, residual)

        # Lower the one that, paired with it, promises the most: slope² / curvature.
        j = best_partner(gram[i], diagonal, beta, lower, residual, i, tolerance)
        if j < 0 or beta[i] >= upper[i]:
            return steps
        update_pair(gram, beta, lower, upper, residual, i, j, stretch)
    return most


@compiled
def steepest(beta: np.ndarray, upper: np.ndarray, residual: np.ndarray) -> int:
    """The variable with the highest residual among those that can rise."""
    n, best = len(beta), LOWEST
    for k in range(n):
        slope = residual[k]
        best = max(best, ranked(slope if beta[k] < upper[k] else -math.inf, k, n))
    return position(best, n)


@in_numpy(steepest)
def _steepest(beta: np.ndarray, upper: np.ndarray, residual: np.ndarray) -> int:
    return int(np.where(beta < upper, residual, -math.inf).argmax())


@compiled
def best_partner(
    row: np.ndarray,
    diagonal: np.ndarray,
    beta: np.ndarray,
    lower: np.ndarray,
    residual: np.ndarray,
    i: int,
    tolerance: float,
) -> int:
    """The variable to lower as βᵢ rises, or −1 if no slope is above `tolerance`."""
    n, highest, own, best = len(beta), residual[i], diagonal[i], LOWEST
    for k in range(n):
        slope = highest - residual[k]
        curvature = own + diagonal[k] - 2 * row[k]
        gain = slope * slope / (curvature if curvature > FLAT else FLAT)
        violates = (beta[k] > lower[k]) & (slope > tolerance)
        best = max(best, ranked(gain, k, n) if violates else LOWEST)  # the gain, tagged with its k
    return position(best, n) if best > LOWEST else -1


@in_numpy(best_partner)
def _best_partner(
    row: np.ndarray,
    diagonal: np.ndarray,
    beta: np.ndarray,
    lower: np.ndarray,
    residual: np.ndarray,
    i: int,
    tolerance: float,
) -> int:
    slope = residual[i] - residual
    gain = slope * slope / np.maximum(diagonal[i] + diagonal - 2 * row, FLAT)
    violates = (beta > lower) & (slope > tolerance)
    j = int(np.where(violates, gain, -1.0).argmax())
    return j if violates[j] else -1

"""Sequential minimal optimization: improve the dual two variables at a time.

The variables are βᵢ = αᵢyᵢ. They must sum to zero, so the smallest possible move raises one and
lowers another by the same amount. The residual rᵢ = yᵢ − Σⱼ βⱼKᵢⱼ is the slope of the dual in βᵢ,
so the move pays whenever the one that rises has the higher residual.
"""

import math

import numpy as np

from svm_course._support.jit import compiled
from svm_course.exact.loops import argmax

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
) -> float:
    """Raise βᵢ and lower βⱼ by the best step that the box allows, in place. Return that step.

    Along this move the dual is a parabola with slope rᵢ − rⱼ and curvature Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ.
    """
    curvature = max(gram[i, i] + gram[j, j] - 2 * gram[i, j], FLAT)
    room_i, room_j = upper[i] - beta[i], beta[j] - lower[j]
    step = min((residual[i] - residual[j]) / curvature, room_i, room_j)

    # A variable that reaches its bound is set to it, so that rounding leaves no crumb.
    beta[i] = upper[i] if step == room_i else beta[i] + step
    beta[j] = lower[j] if step == room_j else beta[j] - step
    row_i, row_j = gram[i], gram[j]
    for k in range(len(residual)):
        residual[k] -= step * (row_i[k] - row_j[k])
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
) -> int:
    """Update pairs until none violates KKT by over `tolerance`, or `most` times. Count them."""
    n = len(beta)
    merit, diagonal = np.empty(n), np.empty(n)
    for k in range(n):
        diagonal[k] = gram[k, k]

    for steps in range(most):
        # Raise the variable with the steepest slope.
        for k in range(n):
            merit[k] = residual[k] if beta[k] < upper[k] else -math.inf
        i = argmax(merit)

        # Lower the one that, paired with it, promises the most: slope² / curvature.
        highest, row, own, violators = merit[i], gram[i], diagonal[i], 0
        for k in range(n):
            slope = highest - residual[k]
            curvature = own + diagonal[k] - 2 * row[k]
            gain = slope * slope / (curvature if curvature > FLAT else FLAT)
            violates = (beta[k] > lower[k]) & (slope > tolerance)
            merit[k] = gain if violates else 0.0
            violators += violates
        if violators == 0:
            return steps
        update_pair(gram, beta, lower, upper, residual, i, argmax(merit))
    return most

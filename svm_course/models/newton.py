"""Newton's method for Σℓ(mᵢ) + λ‖w‖² with a differentiable loss.

The unknowns are θ = (w, b). Row i of the matrix A is yᵢ(xᵢ, 1), so the margins are m = Aθ.
A point's pull is −ℓ′(mᵢ), so the gradient of the total loss is −pull·A.
"""

import math

import numpy as np

from svm_course._support.inputs import EPS
from svm_course._support.numerics import cholesky, cholesky_solve
from svm_course.errors import PrecisionError
from svm_course.losses import Loss

SETTLED = 1e-9  # A step that changes no margin by more than this is the last.
# Each entry of the gradient must then be at most this share of the terms that are summed in it.
BALANCED = 1e-8
SOUND = 1e-6  # A Cholesky pivot below this share of its diagonal entry has lost too many digits.
MAX_UNKNOWNS = 1000  # A step costs n times the square of the number of unknowns.
MOST_STEPS = 500
TINY = 1e-300


def newton(
    A: np.ndarray, loss: Loss, lam: float, theta: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Start at θ, and return the minimizer and each point's pull, or raise PrecisionError."""
    if A.shape[1] > len(A) + 1:
        try:
            return _within_the_span(A, loss, lam, theta)
        # The change of basis lost too many digits, so try the original features.
        except PrecisionError:
            if A.shape[1] > MAX_UNKNOWNS + 1:
                raise
    sizes, stiffness = np.abs(A), stiffness_of(lam, A.shape[1])
    with np.errstate(all="ignore"):
        for _ in range(MOST_STEPS):
            margins, rounding = A @ theta, 8 * EPS * (sizes @ np.abs(theta))
            step, change, pull = _plan(A, loss, margins, rounding, stiffness, theta)
            if not np.isfinite(change).all():
                break
            if not (np.abs(change) <= SETTLED * (1 + np.abs(margins)) + rounding).all():
                theta = theta + step * _step_length(loss, margins, change, stiffness, theta, step)
                continue
            theta = theta + step
            if _is_balanced(A, lam, theta, pull):
                return theta, pull
    raise _uncertified(loss, lam)


def _within_the_span(
    A: np.ndarray, loss: Loss, lam: float, theta: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """`newton` for more features than points, in a basis of the span of the points.

    The best w is a combination of the n points, so n coordinates are enough.
    """
    # With the largest features first, the factorization keeps the digits of the small ones.
    order = np.argsort(-np.abs(A[:, :-1]).max(axis=0))
    basis, coordinates = np.linalg.qr(A.take(order, axis=1).T)
    start = np.append(theta[order] @ basis, theta[-1])
    short, pull = newton(np.column_stack([coordinates.T, A[:, -1]]), loss, lam, start)
    theta = np.full(len(theta), short[-1])
    theta[order] = basis @ short[:-1]
    if not _is_balanced(A, lam, theta, pull):
        raise _uncertified(loss, lam)
    return theta, pull


def _is_balanced(A: np.ndarray, lam: float, theta: np.ndarray, pull: np.ndarray) -> bool:
    """Whether the points' pull cancels the penalty's, which certifies a convex minimum.

    Each entry of the gradient is compared with the terms that cancel in it, so the test does not
    depend on the features' units.
    """
    restoring = stiffness_of(lam, len(theta)) * theta
    forces = np.abs(restoring) + pull @ np.abs(A)
    return bool((np.abs(restoring - pull @ A) <= BALANCED * forces).all())


def _uncertified(loss: Loss, lam: float) -> PrecisionError:
    return PrecisionError(
        f"float64 cannot certify a minimum of the {loss.name} loss with lam = {lam:g} at this "
        "scale. Center and scale the features (standardize them), or use a larger lam."
    )


def stiffness_of(lam: float, unknowns: int) -> np.ndarray:
    """The vector that, times θ, is the penalty's gradient: 2λ for each entry of w, and 0 for b."""
    return np.append(np.full(unknowns - 1, 2 * lam), 0.0)


def _plan(
    A: np.ndarray,
    loss: Loss,
    margins: np.ndarray,
    rounding: np.ndarray,
    stiffness: np.ndarray,
    theta: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Newton's step, with the change in margin and the pull that it predicts for each point.

    With the squared hinge, a far outlier may need so small a pull that its margin is within
    rounding of 1, where the curvature jumps to 0. Such a point keeps its curvature, unless the step
    would then give it a negative pull.
    """
    pull, curvature = loss.pull(margins), loss.curvature(margins - rounding)
    may_leave = loss.curvature(margins + rounding) == 0
    while True:
        step = _newton_step(A, curvature, stiffness, stiffness * theta - pull @ A)
        change = A @ step
        predicted = pull - curvature * change
        worst = np.argmin(predicted * may_leave)
        if not (may_leave[worst] and predicted[worst] < 0):
            return step, change, np.maximum(predicted, 0.0)
        pull[worst] = curvature[worst] = 0.0


def _newton_step(
    A: np.ndarray, curvature: np.ndarray, stiffness: np.ndarray, gradient: np.ndarray
) -> np.ndarray:
    """Solve RᵀR·step = −gradient, where RᵀR is the Hessian."""
    diagonal = stiffness.copy()
    diagonal[-1] = EPS * abs(gradient[-1]) + TINY  # in case no point gives b any curvature
    bent = curvature > 0
    root = (
        A * np.sqrt(curvature)[:, None] if bent.all() else A[bent] * np.sqrt(curvature[bent, None])
    )
    hessian = root.T @ root
    hessian.flat[:: len(hessian) + 1] += diagonal
    least = SOUND * hessian.diagonal()
    if (R := cholesky(hessian)) is None or not (R.diagonal() ** 2 > least).all():
        # Forming the Hessian squared the condition number, and this time that mattered.
        R = np.asarray(np.linalg.qr(np.vstack([root, np.diag(np.sqrt(diagonal))]), mode="r"))
    return -cholesky_solve(R, gradient)


def _step_length(
    loss: Loss,
    margins: np.ndarray,
    change: np.ndarray,
    stiffness: np.ndarray,
    theta: np.ndarray,
    step: np.ndarray,
) -> float:
    """How much of the step to take: double or bisect until the slope along it has nearly gone.

    Slopes keep their digits where the objective's values no longer differ.
    """
    at_start, growth = (stiffness * theta) @ step, (stiffness * step) @ step

    def slope(length: float) -> float:
        return float(at_start + length * growth - loss.pull(margins + length * change) @ change)

    short, long, length, flat = 0.0, math.inf, 1.0, -0.25 * slope(0.0)
    if not flat > 0:
        return 1.0  # the slope is all rounding, so there is nothing to search by
    for _ in range(120):
        now = slope(length)
        if abs(now) <= flat:
            return length
        short, long = (length, long) if now < 0 else (short, length)
        length = min(2 * length, (short + long) / 2)
    return long if long < math.inf else short

"""An interior-point start, for many points with few features.

There K has a low rank, so SMO zigzags, and the finishing step would move thousands of points to
their bounds one at a time. Mehrotra's predictor-corrector method moves them all at once, in about
twenty steps whatever C is. By the Woodbury identity, a step solves one equation for each feature.
"""

import numpy as np

from svm_course._support.numerics import cholesky, cholesky_solve
from svm_course._support.progress import rounds
from svm_course.exact.state import State

MOST_STEPS = 60
# Stop when the mean product of a bound's slack and its multiplier is this small, relative to the
# width of the box. By then it is clear which bounds are active.
CLOSE = 1e-7


def interior_start(state: State) -> None:
    """Move a state with explicit features and finite bounds near its optimum, if that works."""
    rows = np.flatnonzero(state.lower < state.upper)
    lower, width = state.lower[rows], (state.upper - state.lower)[rows]
    A = np.column_stack([state.features[rows], np.ones(len(rows))])
    with np.errstate(all="ignore"):
        slack, dual = _solve(A, state.target[rows], lower, width, state.total)
    # At each bound, either the slack (the distance of β from it) or its multiplier is nearly 0.
    at_lower, at_upper = slack < dual * width
    beta = state.lower.copy()
    beta[rows] = np.where(at_lower, lower, np.where(at_upper, state.upper[rows], lower + slack[0]))
    state.try_jump(beta)


def _solve(
    A: np.ndarray, target: np.ndarray, lower: np.ndarray, width: np.ndarray, total: float
) -> tuple[np.ndarray, np.ndarray]:
    """β's distances from its lower and upper bounds, as two rows, and those bounds' multipliers.

    A row of A is a point's features and a 1, so that Aθ is f at each point for θ = (w, b).
    """
    slack, dual, theta = np.array([width, width]) / 2, np.ones((2, len(A))), np.zeros(A.shape[1])
    penalized, sign = np.append(np.ones(len(theta) - 1), 0.0), np.array([[1.0], [-1.0]])
    for _ in rounds("Interior-point steps", MOST_STEPS):
        gap = (slack * dual).mean()
        if not gap > CLOSE * width.mean():
            break
        weight = 1 / (dual / slack).sum(axis=0)
        scaled = A * np.sqrt(weight)[:, None]
        if (R := cholesky(scaled.T @ scaled + np.diag(penalized))) is None:
            break
        residual = target - A @ theta
        imbalance = (lower + slack[0]) @ A - penalized * theta - (1 - penalized) * total

        # The predictor aims at slack·dual = 0. How near it gets sets the aim of the corrector.
        aim = np.zeros_like(slack)
        for corrected in (False, True):
            rhs = residual + aim[0] / slack[0] - aim[1] / slack[1]
            d_theta = cholesky_solve(R, (weight * rhs) @ A + imbalance)
            d_slack = sign * (weight * (rhs - A @ d_theta))
            d_dual = (aim - dual * d_slack) / slack - dual
            step = 0.995 / max(0.995, -(d_slack / slack).min(), -(d_dual / dual).min())
            next_slack, next_dual = slack + step * d_slack, dual + step * d_dual
            if not corrected:
                aim = (next_slack * next_dual).mean() ** 3 / gap**2 - d_slack * d_dual
        if not np.isfinite(next_slack + next_dual).all():
            break
        slack, dual, theta = next_slack, next_dual, theta + step * d_theta
    return slack, dual

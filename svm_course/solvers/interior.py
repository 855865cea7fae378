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
CLOSE = 1e-7  # the mean of room times multiplier at which it is clear which bounds hold


def interior_start(state: State) -> None:
    """Move a state with explicit features and finite bounds near its optimum, if that works."""
    rows = np.flatnonzero(state.lower < state.upper)
    lower, width = state.lower[rows], (state.upper - state.lower)[rows]
    A = np.column_stack([state.features[rows], np.ones(len(rows))])
    with np.errstate(all="ignore"):
        room, push = _solve(A, state.target[rows], lower, width, state.total)
    # At each bound, either the room or the multiplier is nearly 0.
    at_lower, at_upper = room < push * width
    beta = state.lower.copy()
    beta[rows] = np.where(at_lower, lower, np.where(at_upper, state.upper[rows], lower + room[0]))
    before, objective = state.beta.copy(), state.survey.objective
    state.jump(beta)
    if not state.survey.objective < objective:
        state.jump(before)
    state.refresh()


def _solve(
    A: np.ndarray, target: np.ndarray, lower: np.ndarray, width: np.ndarray, total: float
) -> tuple[np.ndarray, np.ndarray]:
    """β's distances from its lower and upper bounds, as two rows, and those bounds' multipliers.

    A row of A is a point's features and a 1, so that Aθ is f at each point for θ = (w, b).
    """
    room, push, theta = np.array([width, width]) / 2, np.ones((2, len(A))), np.zeros(A.shape[1])
    penalized, sign = np.append(np.ones(len(theta) - 1), 0.0), np.array([[1.0], [-1.0]])
    for _ in rounds("Interior-point steps", MOST_STEPS):
        gap = (room * push).mean()
        if not gap > CLOSE * width.mean():
            break
        ease = 1 / (push / room).sum(axis=0)
        scaled = A * np.sqrt(ease)[:, None]
        if (R := cholesky(scaled.T @ scaled + np.diag(penalized))) is None:
            break
        residual = target - A @ theta
        imbalance = (lower + room[0]) @ A - penalized * theta - (1 - penalized) * total

        # The first pass aims at room·push = 0, and shows how far the second should aim.
        aim = np.zeros_like(room)
        for corrected in (False, True):
            force = residual + aim[0] / room[0] - aim[1] / room[1]
            turn = cholesky_solve(R, (ease * force) @ A + imbalance)
            d_room = sign * (ease * (force - A @ turn))
            d_push = (aim - push * d_room) / room - push
            step = 0.995 / max(0.995, -(d_room / room).min(), -(d_push / push).min())
            next_room, next_push = room + step * d_room, push + step * d_push
            if not corrected:
                aim = (next_room * next_push).mean() ** 3 / gap**2 - d_room * d_push
        if not np.isfinite(next_room + next_push).all():
            break
        room, push, theta = next_room, next_push, theta + step * turn
    return room, push

"""Warm starts: carry the alphas of an earlier Solution over to a problem that has changed."""

import math

import numpy as np

from svm_course._support.inputs import row_keys
from svm_course._support.jit import compiled
from svm_course.problem import Problem
from svm_course.solution import Solution


def carry_over(start: Solution, problem: Problem) -> np.ndarray | None:
    """A first guess at β = αy, which need not be feasible, or None if zero is a better one."""
    if not isinstance(start, Solution):
        raise ValueError(f"start must be an earlier Solution or None, not {type(start).__name__}.")
    alpha, ratio = start.alpha, problem.C / start.C if start.C else math.inf
    if ratio != 1 and (alpha == start.problem.ceiling).any():
        # The hard margin has no upper bound, so each α that was at C would be a poor guess.
        if ratio == math.inf:
            return None
        alpha = alpha * ratio if ratio > 0 else alpha  # Points at the old C mostly stay at C.
    return _make_feasible(
        _match(start.X, alpha, problem.X).copy(), problem.y.copy(), problem.ceiling
    )


@compiled
def _make_feasible(alpha: np.ndarray, y: np.ndarray, ceiling: np.ndarray) -> np.ndarray:
    """β = αy after clipping α to its bounds and moving Σαy toward 0.

    Only the class with the larger sum shrinks, and its alphas at C stay there.
    """
    alpha = np.where(alpha > ceiling * (1 - 1e-12), ceiling, np.maximum(alpha, 0.0))
    excess = (alpha * y).sum()
    movable = alpha * ((y * excess > 0) & (alpha < ceiling))
    if movable.any():
        alpha -= movable * min(1.0, abs(excess) / movable.sum())
    return alpha * y


def _match(old: np.ndarray, alpha: np.ndarray, new: np.ndarray) -> np.ndarray:
    """Find the old alpha of each new point: by position, or by value if the count has changed."""
    if len(old) == len(new):
        return alpha
    used = np.flatnonzero(alpha)
    known = dict(zip(row_keys(old[used]), alpha[used], strict=False))
    return np.array([known.pop(key, 0.0) for key in row_keys(new)])

"""Choose the few points worth working on next."""

import numpy as np

from svm_course._support.jit import compiled, in_numpy
from svm_course.exact.gram import SMALL
from svm_course.exact.loops import argmax
from svm_course.exact.state import State


def working_set(state: State, fresh: int, most_free: int) -> np.ndarray:
    """The sorted indices of the free points, and of up to `fresh` points that are at a bound.

    A point is free if its β is strictly between its bounds. Of the others, half can rise and half
    can fall. If over `most_free` points are free, the result is that many of the worst KKT
    violators instead.
    """
    n, free = len(state.beta), state.survey.free
    last, size = state.gram.last, min(free, most_free) + fresh
    # Building all of K is a waste on many points if a good start has left only a few to move.
    wasteful = n > SMALL and free > 0 and size < n / 2 and (last is None or len(last) < n)
    if free <= most_free and state.gram.is_small and not wasteful:
        return np.arange(n)
    # The set before this one has its block of K ready, so it is kept while it has all that matter.
    if last is not None and len(last) <= 1.15 * size + 100 and _holds_all_misplaced(state, last):
        return last
    if free <= most_free and free + fresh >= n - min(fresh, 256):
        return np.arange(n)
    taken, b = state.is_free(), state.survey.b
    if free > most_free:  # too many to take all, so they compete with the rest
        taken[:], fresh = False, most_free
    for sign, bound in ((1.0, state.upper), (-1.0, state.lower)):
        violations, count = _violations(state.beta, bound, state.residual, taken, b, sign)
        if count > fresh // 2 and free <= most_free:
            _take_spread(taken, violations, count, fresh // 2)
        else:
            taken[np.argpartition(violations, -(fresh // 2))[-(fresh // 2) :]] = True
    return taken.nonzero()[0]


def _holds_all_misplaced(state: State, indices: np.ndarray) -> bool:
    beta, lower, upper, residual = state.copy_out(indices)
    return _count_violators(beta, lower, upper, residual, state.survey.b) == misplaced(state)


def misplaced(state: State) -> int:
    """How many points are free or violate KKT. Each may cost the finishing step a pivot."""
    return _count_violators(state.beta, state.lower, state.upper, state.residual, state.survey.b)


@compiled
def _count_violators(
    beta: np.ndarray, lower: np.ndarray, upper: np.ndarray, residual: np.ndarray, b: float
) -> int:
    violates = ((residual >= b) & (beta < upper)) | ((residual < b) & (beta > lower))
    return int(np.count_nonzero(violates))


@compiled
def _violations(
    beta: np.ndarray,
    bound: np.ndarray,
    residual: np.ndarray,
    taken: np.ndarray,
    b: float,
    sign: float,
) -> tuple[np.ndarray, int]:
    """Each point's KKT violation in the direction of this bound, and how many are positive."""
    violations, count = np.empty(len(beta)), 0
    for k in range(len(beta)):
        # Points that cannot be chosen get distinct low values, since ties slow `argpartition` down.
        can = (beta[k] != bound[k]) & (not taken[k])
        violations[k] = sign * (residual[k] - b) if can else -1e290 * (k + 1)
        count += violations[k] > 0
    return violations, count


@in_numpy(_violations)
def _violations_at_once(
    beta: np.ndarray,
    bound: np.ndarray,
    residual: np.ndarray,
    taken: np.ndarray,
    b: float,
    sign: float,
) -> tuple[np.ndarray, int]:
    last = -1e290 * np.arange(1, len(beta) + 1)
    violations = np.where((beta != bound) & ~taken, sign * (residual - b), last)
    return violations, int(np.count_nonzero(violations > 0))


@compiled
def _take_spread(taken: np.ndarray, violations: np.ndarray, count: int, wanted: int) -> None:
    """Take the worst violator and an even sample of the rest.

    The worst ones all lie together, so a step for them alone overshoots and is soon undone.
    """
    taken[argmax(violations)], credit = True, 0
    for k in range(len(violations)):
        credit += wanted * (violations[k] > 0)
        if credit >= count:
            taken[k], credit = True, credit - count


@in_numpy(_take_spread)
def _take_at_once(taken: np.ndarray, violations: np.ndarray, count: int, wanted: int) -> None:
    taken[violations.argmax()] = True
    taken[np.flatnonzero(violations > 0)[(np.arange(1, wanted + 1) * count - 1) // wanted]] = True

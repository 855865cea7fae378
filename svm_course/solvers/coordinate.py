"""Coordinate descent on the dual, for points with many explicit features.

There K is costly to build, and usually well conditioned. This method never builds it: it keeps
w = Σβᵢxᵢ, so that the best step for one βᵢ takes a single inner product. It is liblinear's method,
with one addition. The constraint on Σβ is kept by the method of multipliers: a penalty holds the
sum near its total during a sweep, and b, which is its multiplier, is corrected after each sweep.
"""

import math

import numpy as np

from svm_course._support.jit import compiled
from svm_course._support.progress import rounds
from svm_course.exact.loops import add_difference, dot
from svm_course.exact.state import State
from svm_course.exact.survey import EXACT
from svm_course.solvers.relaxation import stretch_for

BATCH = 8  # A batch has this many sweeps: one over all points, and the rest over the free ones.
# Building K takes as long as one batch for every so many points, and that is the budget.
POINTS_PER_BATCH = 80
USUAL = 16  # A well-conditioned problem takes about this many batches.
NEARLY = 1e-4  # At this KKT violation, nearly every point has found its bound.


def suits_descent(state: State) -> bool:
    """Whether there are explicit features enough for K to be well conditioned and costly."""
    n = len(state.beta)
    return 4 * len(state.w) >= n >= USUAL * POINTS_PER_BATCH


def descend(state: State) -> None:
    """Sweep for as long as that promises to beat SMO."""
    # Seen from their mean the points share no common direction, which would slow the sweeps.
    n, beta, mean = len(state.beta), state.beta.copy(), state.features.mean(axis=0)
    squares = np.abs(state.gram.lengths**2 - 2 * (state.features @ mean) + mean @ mean)
    w = state.w - (excess := beta.sum() - state.total) * mean
    b = float(state.survey.b + w @ mean) if math.isfinite(state.survey.b) else 0.0
    variables = state.features, mean, state.target, state.lower, state.upper, beta, w
    penalty, violations = 2 * float(np.median(squares)) / n, []
    stretch = stretch_for(n / len(w))  # This is the coupling of n random points.
    for number in rounds("Sweeps", budget := n // POINTS_PER_BATCH):
        for turn in range(BATCH):
            order = np.flatnonzero((state.lower < beta) & (beta < state.upper))
            # Too few free points could not balance Σβ, and b would run away.
            if not turn or number + turn < 3 or len(order) <= np.count_nonzero(beta) / 8:
                order = np.arange(n)
            worst, b = _sweep(*variables, order, squares, b, excess, penalty, stretch)
            # What is left of the excess will go to a single point, and move its residual this much.
            worst = max(worst, abs(excess := beta.sum() - state.total) * state.gram.lift**2 / 2)
            if worst < EXACT / 4:
                break
        if worst < EXACT / 4 and not turn:
            break
        violations.append(max(worst, EXACT / 4))
        # Give up if, at the rate of the last two batches, the rest would not get far enough.
        rate = min(math.sqrt(worst / violations[-3]), 1.0) if number >= 2 else 0.0
        if not worst * rate ** (budget - number) <= (NEARLY if worst > NEARLY else EXACT):
            break
    state.try_jump(beta)


@compiled
def _sweep(
    features: np.ndarray,
    mean: np.ndarray,
    target: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
    beta: np.ndarray,
    w: np.ndarray,
    order: np.ndarray,
    squares: np.ndarray,
    b: float,
    excess: float,
    penalty: float,
    stretch: float,
) -> tuple[float, float]:
    """Improve each β in turn, and w with it. Return the largest violation met, and the new b."""
    worst = 0.0
    for i in order:
        slope = target[i] - (dot(w, features[i]) - dot(w, mean)) - b - penalty * excess
        value = min(max(beta[i] + stretch * slope / (squares[i] + penalty), lower[i]), upper[i])
        if value != beta[i]:
            add_difference(w, value - beta[i], features[i], mean)
            worst, excess, beta[i] = max(worst, abs(slope)), excess + value - beta[i], value
    return worst, b + penalty * excess

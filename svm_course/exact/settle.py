"""Take a feasible β to the exact optimum, one block of points at a time.

The variables are βᵢ = αᵢyᵢ. A point is free if its β is strictly between its bounds.
"""

import math

import numpy as np

from svm_course._support.progress import rounds
from svm_course.errors import PrecisionError
from svm_course.exact import active_set
from svm_course.exact.active_set import Block
from svm_course.exact.factor import Factor, from_features, from_gram
from svm_course.exact.gram import FeatureGram, KernelGram
from svm_course.exact.state import State, b_range
from svm_course.exact.working_set import working_set
from svm_course.function import COARSEST

# This many points at most are factored at once. Their Gram matrix and its factor take under 1 GB.
MOST_FREE = 7600
ROUGH_FROM = 400  # From this many free points on, a first factor is made in single precision.
RESIDUE = 1e-8  # a β this near a bound, relative to the largest, may belong on it
PATIENCE = 6  # rounds without progress before giving up


class Unbounded(Exception):
    """The objective improves forever along `ray`."""

    def __init__(self, ray: np.ndarray) -> None:
        self.ray = ray


def settle(state: State) -> None:
    """Make the state optimal, with every β that belongs on a bound exactly on it.

    A β very near a bound may differ from it only by rounding, so it is put on the bound and the
    problem is solved again. If that was wrong, the β moves back and is left alone from then on.
    """
    cleared: set[int] = set()
    _snap(state, set())
    _converge(state)
    while _snap(state, cleared):
        _converge(state)


def _snap(state: State, cleared: set[int]) -> bool:
    """Put each β that is nearly on a bound onto it, and say whether there was any.

    Points in `cleared` are skipped, and the points that are moved join that set.
    """
    if not state.survey.closest <= RESIDUE:
        return False
    beta = state.beta.copy()
    bound = np.where(beta - state.lower < state.upper - beta, state.lower, state.upper)
    near = state.is_free() & (np.abs(beta - bound) <= RESIDUE * np.abs(beta).max())
    suspects = list(set(np.flatnonzero(near).tolist()) - cleared)
    if suspects:
        cleared.update(suspects)
        beta[suspects] = bound[suspects]
        state.jump(beta)
        if state.needs_careful_sums():
            state.refresh()
    return bool(suspects)


def _converge(state: State) -> None:
    """Solve one block after another until KKT holds, or raise if rounding stops the progress."""
    least_violation, least_objective, idle = math.inf, math.inf, 0
    for number in rounds("Finishing", 1000 + len(state.beta)):
        if state.survey.violation <= 4 * state.survey.tolerance and state.is_stale():
            state.refresh()
        now = state.survey
        if not math.isfinite(now.objective) or now.tolerance > 1000 * COARSEST or idle == PATIENCE:
            break
        if now.violation <= now.tolerance * (4 if idle else 2):
            return
        idle = 0 if now.violation < least_violation or now.objective < least_objective else idle + 1
        least_violation = min(least_violation, now.violation)
        least_objective = min(least_objective, now.objective)
        indices = working_set(state, min(64 << number, 256), MOST_FREE)
        quick = number < 3 and state.suits_inner_products()
        _solve_block(state, indices, quick, rough=number == 0 and now.free >= ROUGH_FROM)
    raise too_coarse(state)


def open_block(
    state: State, indices: np.ndarray, quick: bool = False, rough: bool = False
) -> tuple[Factor, Block]:
    """Copy out these points' variables, and factor the free ones.

    With `quick`, explicit features are factored through their inner products, which is faster but
    less accurate. With `rough`, inner products may be factored in single precision.
    """
    gram, free = state.gram, state.is_free()[indices].nonzero()[0]
    if isinstance(gram, FeatureGram) and not quick:
        factor = from_features(gram.features[indices], gram.lift, free)
    else:
        if isinstance(gram, KernelGram) and len(free) > 0.8 * MOST_FREE:
            gram.forget()  # Free the kernel cache to make room for so large a factor.
        factor = from_gram(gram, indices, free, rough)
    beta, lower, upper, residual = state.copy_out(indices)
    shift, ray = np.zeros(len(state.w) + 1), np.zeros(len(indices))
    return factor, Block(beta, lower, upper, residual, shift, ray)


def _solve_block(state: State, indices: np.ndarray, quick: bool, rough: bool) -> None:
    tolerance = state.survey.tolerance / 2
    factor, block = open_block(state, indices, quick, rough)
    # Compiled code cannot be interrupted, so it comes back here several times a second.
    batch = max(1, min(4 * len(indices), 10**8 // factor.matrix.size))
    violation = math.inf
    for _ in range(0, 20 * len(indices), batch):
        status, tolerance, traveled = active_set.pivot(factor, block, tolerance, batch)
        state.traveled += traveled
        if status == active_set.OPTIMAL and factor.R.dtype == np.float32:
            # This is iterative refinement: step again for as long as that reduces the error.
            before, violation = violation, float(np.subtract(*b_range(*block[:4])))
            if tolerance < violation < before / 2:
                continue
        if status != active_set.UNFINISHED:
            break
    if status == active_set.UNBOUNDED:
        ray = np.zeros(len(state.beta))
        ray[indices] = block.ray
        raise Unbounded(ray)
    del factor
    state.move(indices, block.beta, None if quick else block.shift[:-1])


def too_coarse(state: State) -> PrecisionError:
    """The refusal for a problem whose scale is beyond float64."""
    return PrecisionError(
        "float64 cannot certify an answer at this scale: with "
        f"{state.gram.kernel}, alphas reach {np.abs(state.beta).max():.1g} and inner products "
        f"{state.gram.longest**2:.1g}, so rounding drowns the margin. Center and scale "
        "the features (standardize them), or use a smaller, finite C."
    )

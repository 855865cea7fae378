"""The fast solver: SMO on one working set after another, then the exact finishing step.

A working set is the few points that SMO may move while the others are held still. The variables are
βᵢ = αᵢyᵢ. A point is free if its β is strictly between its bounds. The finishing step is an
active-set method, and each of its pivots moves one point onto or off a bound.
"""

import math
from typing import Any

import numpy as np

from svm_course._support.inputs import require_at_most, same_points
from svm_course._support.progress import rounds
from svm_course.exact.finish import finish
from svm_course.exact.gram import FEW_POINTS, Gram, gram_of
from svm_course.exact.settle import MOST_FREE
from svm_course.exact.state import MANY_FREE, State, state_of
from svm_course.exact.working_set import misplaced, working_set
from svm_course.kernels import Linear
from svm_course.problem import Problem
from svm_course.solution import Solution
from svm_course.solvers.coordinate import descend, suits_descent
from svm_course.solvers.interior import interior_start
from svm_course.solvers.relaxation import coupling_of, stretch_for
from svm_course.solvers.smo import smo
from svm_course.solvers.warm import carry_over

MAX_POINTS = 100_000
# SMO converges far faster if one working set holds all the free points. A set above the first size
# has its block of K in single precision, unless all of K is cached or the features are explicit.
# The second size takes 400 MB. If even more points are free, sets of the first size take turns.
LARGE_SET, LARGEST_SET = 2500, 10_000
NEAR = 0.01  # at this KKT violation, SMO has nearly found the right active set
# A working set that needs more SMO steps for each point is too ill-conditioned for SMO.
STEPS_PER_POINT = 8
LOW_RANK = 50  # If K has about this rank or less, the finishing step does better than long rounds.
FEW_PIVOTS = 4000  # pivots times the size of their basis, up to which a warm start skips SMO
# With more points than this still to move, an interior-point method is quicker than pivots.
MANY_PIVOTS = 400

# These estimates decide when to leave SMO for the finishing step. The unit of cost is the time that
# one step of SMO spends on one point, and the factors were found by timing.
FACTORING = 1 / 300  # Cholesky's factorization of m points costs this times m³.
ORTHOGONALIZING = 1 / 4  # A QR factorization of m points with d features costs this times m²d.
PIVOTING = 1.0  # One pivot with m free points costs this times m².
ROUND_OF_SMO = 1e5  # This is Python's fixed overhead for one working set.
# The finishing step factors about this often if the free points are too many for one matrix.
REFACTORINGS = 30


def fit(
    X: Any,
    y: Any,
    C: float = 1.0,
    kernel: Any = Linear(),
    start: Solution | None = None,
    class_weight: Any = None,
    sample_weight: Any = None,
) -> Solution:
    """Train a support vector machine, exactly and fast. `C=math.inf` is the hard margin.

    `start` is any earlier Solution: the nearer its problem is to this one, the quicker the fit.
    A point's price for slack is C times its `sample_weight` times its class's entry in
    `class_weight`, which is a dict from labels to numbers, or "balanced".
    """
    problem = Problem.of(X, y, C, kernel, class_weight, sample_weight)
    require_at_most(len(problem.y), MAX_POINTS, "fit", "Train on a random sample of them.")
    beta = None if start is None else carry_over(start, problem)
    if start is None or problem.hard or not problem.kernel.proven or len(problem.y) > FEW_POINTS:
        return solve(problem, gram_of(problem.kernel, problem.X, problem.hard), beta)

    # A sweep over C needs the same kernel values again and again, so each Solution hands them to
    # the next. They are out of the cache while in use, so that two threads never share them.
    gram = start.cache.take()
    if not (gram and gram.kernel == problem.kernel and same_points(gram.X, problem.X)):
        gram = gram_of(problem.kernel, problem.X)
    solution = solve(problem, gram, beta)
    start.cache[:] = [gram]
    return Solution(problem, solution.function, solution.b_interval, cache=start.cache)


def solve(problem: Problem, gram: Gram, beta: np.ndarray | None = None) -> Solution:
    """`fit` for a checked problem, on a Gram matrix that several fits may share."""
    state = state_of(problem, gram)
    if beta is not None:
        state.jump(beta)
    if beta is None or not _is_a_few_pivots_away(state):
        approach(state)
    return finish(problem, state)


def _is_a_few_pivots_away(state: State) -> bool:
    """Whether the finishing step can take over from a warm start sooner than SMO could help.

    That is so only with a few explicit features, which keep the basis small and SMO slow.
    """
    size = state.survey.free + len(state.w)
    return len(state.w) > 0 and size < MANY_FREE and misplaced(state) * size <= FEW_PIVOTS


def approach(state: State) -> None:
    """Run SMO on one working set after another, while it is cheaper than the finishing step."""
    if suits_descent(state):
        descend(state)
    n, slow_rounds = len(state.beta), 0
    for _ in rounds("Rounds of SMO", 1000 + n // 10):
        now = state.survey
        # A pivot costs more when many points are free, so SMO then gets closer first.
        near = NEAR if now.free < 200 else NEAR / 20
        if not now.violation > now.tolerance or (slow_rounds >= 2 and now.free <= MOST_FREE):
            break
        if now.violation <= near:
            _polish(state)
            break
        indices = _points_to_improve(state)
        q = len(indices)
        # The optimum of a working set shifts when the other points move, so a rough one will do.
        goal = max(near * 0.9, now.violation / 10 if q < n else 0.0)
        steps = _improve(state, indices, goal, most := (STEPS_PER_POINT + now.free // 50) * q)
        if steps is None:
            break
        stuck = steps == most and not _is_still_growing(state, indices, now.free)
        if stuck or (2 * steps > most and _suits_interior_point(state)):
            slow_rounds += 2 if q == n else 1
    if state.gram.is_rough:  # The finishing step needs an exact block, so it chooses a new set.
        state.gram.last = None
    if slow_rounds >= 2 and _suits_interior_point(state):
        interior_start(state)


def _is_still_growing(state: State, indices: np.ndarray, free_before: int) -> bool:
    """Whether a long round was progress, since it freed more points and K has room for them.

    The number of points over their coupling estimates the rank of K.
    """
    if len(indices) == len(state.beta) or len(state.w) or state.survey.free <= 1.02 * free_before:
        return False
    return len(indices) > LOW_RANK * coupling_of(state.gram.block(indices, state.gram.is_rough))


def _polish(state: State) -> None:
    """Near the optimum, run short rounds of SMO for as long as they are worth their cost.

    They pay in two ways. Each point that a round moves onto or off a bound saves the finishing step
    a pivot. And at their rate of progress, they may reach the exact answer for less than a factor.
    """
    n, first, spent = len(state.beta), state.survey.violation, 0.0
    for _ in rounds("Polishing", 1000):
        free, goal, finishing = state.survey.free, state.survey.tolerance, _cost_to_finish(state)
        if finishing < ROUND_OF_SMO + free**2:
            return
        indices, was_free = _points_to_improve(state), state.is_free()
        q = len(indices)
        steps = _improve(state, indices, goal, 2 * q if q >= free else q)
        if not steps or not (violation := state.survey.violation) > 2 * goal:
            return
        cost = ROUND_OF_SMO + steps * q + (n - q) * min(steps, q)
        saved = np.count_nonzero(state.is_free() != was_free) * PIVOTING * free**2
        spent += cost
        gained, left = math.log(first / violation), math.log(violation / goal)
        if saved < cost and spent > finishing / 10 and spent * left > finishing * gained:
            return


def _points_to_improve(state: State) -> np.ndarray:
    """The free points and enough others to make good progress, as far as memory allows."""
    n, free = len(state.beta), state.survey.free
    fresh = min(64 + n // 16, 512) + free // 2
    # Once few points violate KKT, those and the ones that nearly do are enough.
    fresh = min(fresh, 64 + free // 12 + 2 * (misplaced(state) - free))
    if 2 * (free + fresh) > n > FEW_POINTS and state.gram.keeps_all:
        return np.arange(n)  # Copying out so much of K each round would cost more.
    fits = free + fresh <= (LARGEST_SET if state.gram.may_be_rough else 2 * LARGE_SET)
    return working_set(state, fresh, free if fits else LARGE_SET)


def _suits_interior_point(state: State) -> bool:
    """Whether an interior-point method applies, and would be quicker than pivots.

    It needs explicit features, fewer of them than points, and finite bounds. It pays if many points
    have a β that is not yet at the bound that their residual calls for.
    """
    n, features = len(state.beta), len(state.w)
    if not 0 < features < n or not np.isfinite(state.upper - state.lower).all():
        return False
    return misplaced(state) - min(state.survey.free, features) > MANY_PIVOTS


def _improve(state: State, indices: np.ndarray, goal: float, most: int) -> int | None:
    """Run SMO on these points alone. Return its count of steps, or None if β is diverging."""
    gram, objective = state.gram, state.survey.objective
    # SMO only proposes a β, whose residuals `move` computes anew, so it can do with a rough K.
    rough = len(indices) > LARGE_SET and gram.may_be_rough and not gram.keeps_all
    block, (beta, lower, upper, residual) = gram.block(indices, rough), state.copy_out(indices)
    stretch = stretch_for(coupling_of(block))
    # Compiled code cannot be interrupted, so it comes back here several times a second.
    steps, batch = 0, 2 * 10**8 // len(indices)
    for start in range(0, most, batch):
        steps += smo(block, beta, lower, upper, residual, goal, min(batch, most - start), stretch)
        if steps < start + batch:
            break
    if not float(np.abs(beta).max()) * gram.lift**2 < 1e15:
        return None  # The finishing step will raise an error that names the cause.
    state.move(indices, beta)
    if rough and state.survey.objective > objective + 1e-9 * abs(objective):
        gram.may_be_rough = False  # This K needs all its digits.
    return steps


def _cost_to_finish(state: State) -> float:
    """What the finishing step would cost from here, if it needed no pivots."""
    free, features = state.survey.free, len(state.w)
    if free > MOST_FREE:
        return REFACTORINGS * FACTORING * MOST_FREE**3
    # With explicit features, the finishing step runs a QR factorization, on at most as many free
    # points as there are features.
    independent = 0 if state.suits_inner_products() else min(free, features)
    return FACTORING * free**3 + ORTHOGONALIZING * independent**2 * features

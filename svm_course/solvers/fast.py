"""The fast solver: SMO on one working set after another, then the exact finishing step.

A working set is the few points that SMO may move while the others are held still. The variables are
βᵢ = αᵢyᵢ. A point is free if its β is strictly between its bounds. The finishing step is an
active-set method, and each of its pivots moves one point onto or off a bound.
"""

from typing import Any

import numpy as np

from svm_course._support.inputs import require_at_most, same_points
from svm_course._support.progress import rounds
from svm_course.exact.finish import finish
from svm_course.exact.gram import CACHE_ENTRIES, Gram, KernelGram, gram_of
from svm_course.exact.settle import MOST_FREE
from svm_course.exact.state import MANY_FREE, State, state_of
from svm_course.exact.working_set import misplaced, working_set
from svm_course.kernels import Linear
from svm_course.problem import Problem
from svm_course.solution import Solution
from svm_course.solvers.interior import interior_start
from svm_course.solvers.smo import smo
from svm_course.solvers.warm import carry_over

MAX_POINTS = 100_000
LARGEST_SET = 2048  # the most free points in a working set
NEAR = 0.01  # at this KKT violation, SMO has nearly found the right active set
# A working set that needs more SMO steps for each point is too ill-conditioned for SMO.
STEPS_PER_POINT = 5
FEW_PIVOTS = 4000  # pivots times the size of their basis, up to which a warm start skips SMO
# With more points than this still to move, an interior-point method is quicker than pivots.
MANY_PIVOTS = 400
# Up to this many points, a warm fit keeps its Gram matrix for the next one: 50 MB at most.
MOST_KEPT = 2500

# These estimates decide when to leave SMO for the finishing step. The unit of cost is the time that
# one step of SMO spends on one point, and the factors were found by timing.
FACTORING = 1 / 300  # Cholesky's factorization of m points costs this times m³.
ORTHOGONALIZING = 1 / 4  # A QR factorization of m points with d features costs this times m²d.
PIVOTING = 1 / 2  # One pivot with m free points costs this times m².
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
    if start is None or problem.hard or not problem.kernel.proven or len(problem.y) > MOST_KEPT:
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


def approach(state: State, floor: float = 0.0) -> None:
    """Run SMO, down to a violation of `floor`, while it is cheaper than the finishing step.

    Once the KKT violation is small, SMO is "polishing": it goes on, and may reach the exact answer
    by itself, until it has spent as much as finishing would cost. Each point that it moves onto or
    off a bound saves the finishing step a pivot, so that cost is taken off what it has spent.
    """
    n, spent, slow_rounds = len(state.beta), 0.0, 0
    for _ in rounds("Rounds of SMO", 1000 + n // 10):
        now = state.survey
        # A pivot costs more when many points are free, so SMO then gets closer first.
        near = NEAR if now.free < 200 else NEAR / 20
        if not now.violation > max(floor, now.tolerance):
            break
        polishing, crowded = now.violation <= near, not floor and _margin_is_crowded(state)
        if polishing and (allowance := _cost_to_finish(state) - spent) <= 0:
            break
        if now.free <= MOST_FREE and (slow_rounds >= 2 or (crowded and polishing)):
            break
        if crowded:
            _approach_on_the_margin(state, max(now.tolerance, min(near / 2, now.violation / 100)))
            continue

        indices = _points_to_improve(state)
        q, goal = len(indices), max(floor, now.tolerance if polishing else near)
        most = (STEPS_PER_POINT + now.free // 50) * q
        # The optimum of a working set shifts when the other points move, so a rough one will do.
        if q < n:
            goal = max(goal, now.violation / 20)
        elif polishing:
            most = 1 + int(allowance) // q
        was_free = state.is_free() if polishing else None
        steps = _improve(state, indices, goal, most)
        if steps is None:
            break
        if polishing:
            pivots = np.count_nonzero(state.is_free() != was_free)
            cost = ROUND_OF_SMO + steps * q + n * min(steps, q) * (q < n)
            spent = max(0.0, spent + cost - pivots * PIVOTING * now.free**2)
        elif steps == most:
            slow_rounds += 2 if q == n else 1
    if slow_rounds >= 2 and _suits_interior_point(state):
        interior_start(state)


def _points_to_improve(state: State) -> np.ndarray:
    """A working set, or every point if copying out so much of K each round would cost more."""
    n, free = len(state.beta), state.survey.free
    fresh = min(64 + n // 16, 512) + free // 3
    if 2 * (free + fresh) > n > LARGEST_SET and state.gram.fits:
        return np.arange(n)
    return working_set(state, fresh, LARGEST_SET)


def _suits_interior_point(state: State) -> bool:
    """Whether an interior-point method applies, and would be quicker than pivots.

    It needs explicit features, fewer of them than points, and finite bounds. It pays if many points
    have a β that is not yet at the bound that their residual calls for.
    """
    n, features = len(state.beta), len(state.w)
    if not 0 < features < n or not np.isfinite(state.upper - state.lower).all():
        return False
    return misplaced(state) > MANY_PIVOTS


def _improve(state: State, indices: np.ndarray, goal: float, most: int) -> int | None:
    """Run SMO on these points alone. Return its count of steps, or None if β is diverging."""
    beta, lower, upper, residual = state.copy_out(indices)
    steps = smo(state.gram.block(indices), beta, lower, upper, residual, goal, most)
    if not float(np.abs(beta).max()) * state.gram.lift**2 < 1e15:
        return None  # The finishing step will raise an error that names the cause.
    state.move(indices, beta)
    return steps


def _cost_to_finish(state: State) -> float:
    """What the finishing step would cost from here, beyond the cost of one more round of SMO."""
    free, features = state.survey.free, len(state.w)
    if free > MOST_FREE:
        return REFACTORINGS * FACTORING * MOST_FREE**3
    # With explicit features, the finishing step runs a QR factorization, on at most as many free
    # points as there are features.
    independent = 0 if state.suits_inner_products() else min(free, features)
    return FACTORING * free**3 + ORTHOGONALIZING * independent**2 * features - ROUND_OF_SMO


def _margin_is_crowded(state: State) -> bool:
    """Whether, late in a kernel fit, the free points outgrow a working set but are a minority."""
    now = state.survey
    many = LARGEST_SET < now.free < len(state.beta) / 2
    return many and now.violation < 1 and not len(state.w) and not state.gram.fits


def _approach_on_the_margin(state: State, goal: float) -> None:
    """Run SMO on the free points and a few others, as a smaller problem of their own.

    This is known as shrinking. It saves updating the residuals of all the other points, which is
    most of a round's cost.
    """
    indices = working_set(state, state.survey.free // 4, len(state.beta))
    if isinstance(state.gram, KernelGram) and len(indices) * len(state.beta) > CACHE_ENTRIES:
        # The cache is too small for the rows of these points, so free it for the smaller problem.
        state.gram.forget()
    part = state.part(indices)
    approach(part, goal)
    state.move(indices, part.beta)

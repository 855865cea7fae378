"""The fast solver: SMO on one working set after another, then the exact finishing step."""

import dataclasses
from typing import Any

import numpy as np

from svm_course._support.inputs import require_at_most, same_points
from svm_course._support.progress import rounds
from svm_course.exact.finish import finish
from svm_course.exact.gram import CACHE_ENTRIES, Gram, KernelGram, gram_of
from svm_course.exact.settle import MOST_FREE
from svm_course.exact.state import State, state_of
from svm_course.exact.working_set import working_set
from svm_course.kernels import Linear
from svm_course.problem import Problem
from svm_course.solution import Solution
from svm_course.solvers.interior import interior_start
from svm_course.solvers.smo import smo
from svm_course.solvers.warm import carry_over

MAX_POINTS = 100_000
LARGEST_SET = 2048  # points in a working set
NEAR = 0.01  # at this KKT violation, SMO has nearly found the right active set
STEPS_PER_POINT = 5  # a working set that needs more is too ill-conditioned for SMO
MANY_PIVOTS = 400  # points to move, from which an interior-point method is quicker than pivots
MOST_KEPT = 2500  # points whose kernel values outlive a warm fit: 50 MB at most

# Costs are counted in passes over one number, and were measured against a step of SMO.
FACTORING = 1 / 300  # times the cube of the number of points: Cholesky's factorization
ORTHOGONALIZING = 1 / 4  # times the features and the square of the points: the QR factorization
PIVOTING = 1 / 2  # times the square of the number of points: one pivot of the finishing step
ROUND_OF_SMO = 1e5  # the Python around a round, below which the finishing step always wins
REFACTORINGS = 30  # how often the finishing step factors, if the free points do not fit at once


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
    return dataclasses.replace(solution, cache=start.cache)


def solve(problem: Problem, gram: Gram, beta: np.ndarray | None = None) -> Solution:
    """`fit` for a checked problem, on a Gram matrix that several fits may share."""
    state = state_of(problem, gram)
    if beta is not None:
        state.jump(beta)
    approach(state)
    return finish(problem, state)


def approach(state: State, floor: float = 0.0) -> None:
    """Run SMO, down to a violation of `floor`, while it is cheaper than the finishing step.

    Once it is near the answer it goes on polishing, and may reach the exact answer by itself,
    until that has cost as much as finishing would. Each point that it moves onto or off a bound
    saves the finishing step a pivot, which earns it more time.
    """
    n, spent, slow_rounds = len(state.beta), 0.0, 0
    for _ in rounds("Rounds of SMO", 1000 + n // 10):
        now = state.survey
        near = NEAR if now.free < 200 else NEAR / 20  # Among many, a wrong one costs more.
        crowded, allowance = not floor and _margin_is_crowded(state), _cost_to_finish(state) - spent
        polishing = now.violation <= near
        if not now.violation > max(floor, now.tolerance) or (polishing and allowance <= 0):
            break
        if now.free <= MOST_FREE and (slow_rounds >= 2 or (crowded and polishing)):
            break
        if crowded:
            _approach_on_the_margin(state, max(now.tolerance, min(near / 2, now.violation / 100)))
            continue

        indices = _points_to_improve(state)
        q, goal = len(indices), max(floor, now.tolerance if polishing else near)
        most = (STEPS_PER_POINT + now.free // 50) * q
        if q < n:  # A part's optimum moves when the other points do, so it is not worth reaching.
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
    """Whether so many points are still on the wrong side that pivots for each would cost more."""
    n, features, now = len(state.beta), len(state.w), state.survey
    if not 0 < features < n or not np.isfinite(state.upper - state.lower).all():
        return False
    b = state.residual[state.is_free()].mean() if now.free else (now.lo + now.hi) / 2
    wrong = np.where(state.residual > b, state.beta < state.upper, state.beta > state.lower)
    return bool(np.count_nonzero(wrong) > MANY_PIVOTS)


def _improve(state: State, indices: np.ndarray, goal: float, most: int) -> int | None:
    """SMO on these points alone. Return its steps, or None if β is running off to infinity."""
    beta, lower, upper, residual = state.copy_out(indices)
    steps = smo(state.gram.block(indices), beta, lower, upper, residual, goal, most)
    if not float(np.abs(beta).max()) * state.gram.lift**2 < 1e15:
        return None  # the finishing step will say why
    state.move(indices, beta)
    return steps


def _cost_to_finish(state: State) -> float:
    """What the finishing step would cost from here, beyond the cost of one more round of SMO."""
    free, features = state.survey.free, len(state.w)
    if free > MOST_FREE:
        return REFACTORINGS * FACTORING * MOST_FREE**3
    # With explicit features, no more points than features are factored.
    independent = 0 if state.suits_inner_products() else min(free, features)
    return FACTORING * free**3 + ORTHOGONALIZING * independent**2 * features - ROUND_OF_SMO


def _margin_is_crowded(state: State) -> bool:
    """Whether, late in a kernel fit, the free points outgrow a working set but are a minority."""
    now = state.survey
    many = LARGEST_SET < now.free < len(state.beta) / 2
    return many and now.violation < 1 and not len(state.w) and not state.gram.fits


def _approach_on_the_margin(state: State, goal: float) -> None:
    """Set aside the points far from the margin, whose residuals are most of a round's cost."""
    indices = working_set(state, state.survey.free // 4, len(state.beta))
    if isinstance(state.gram, KernelGram) and len(indices) * len(state.beta) > CACHE_ENTRIES:
        state.gram.forget()  # It cannot hold their rows, and the part needs the memory more.
    part = state.part(indices)
    approach(part, goal)
    state.move(indices, part.beta)

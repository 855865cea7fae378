"""Exact leave-one-out, at a small fraction of the cost of n fits.

Most points need no refit. One with alpha = 0 leaves the classifier as it is, and one that is
misclassified while in the training set is also misclassified when left out. For each of the rest,
a few steps of the active-set method lead from the optimum with it to the optimum without it.
"""

import dataclasses
import math
from dataclasses import dataclass

import numpy as np

from svm_course._support.display import Rows
from svm_course._support.inputs import EPS, require_at_most
from svm_course._support.jit import compiled
from svm_course._support.progress import progress
from svm_course.exact.active_set import OPTIMAL, Block, pivot, rebalance
from svm_course.exact.factor import Factor, remove
from svm_course.exact.gram import Gram, gram_of
from svm_course.exact.loops import add, add_product, add_rows, copy
from svm_course.exact.settle import RESIDUE, open_block, settle
from svm_course.exact.state import b_range, state_of
from svm_course.problem import Problem
from svm_course.selection.held_out import HeldOut
from svm_course.solution import Solution
from svm_course.solvers.fast import solve

MAX_POINTS = 6000
CLEAR = 1e-6  # a margin nearer to zero than this is settled by a full, certified refit


@dataclass(frozen=True, eq=False, repr=False)
class LeaveOneOut(HeldOut):
    """How each point fares under the machine trained on all the others."""

    solution: Solution
    mistakes: np.ndarray  # True where that machine is wrong or undecided (f = 0)

    @property
    def bound(self) -> float:
        """The fraction that are support vectors. Unless w = 0, `error_rate` cannot exceed it."""
        return len(self.solution.support) / len(self.mistakes)

    @property
    def predictions(self) -> np.ndarray:
        """The label that each point is given. A tie is a mistake, so it gets the wrong one."""
        return self.solution.classes[((self.solution.y > 0) ^ self.mistakes).astype(int)]

    def _table(self) -> tuple[list[str], Rows, str]:
        rows = [
            ("mistakes", self.errors, f"{self.error_rate:.1%}"),
            ("support vectors", len(self.solution.support), f"{self.bound:.1%}"),
        ]
        return [], rows, f"Leave-one-out on {len(self.mistakes)} points"


def leave_one_out(solution: Solution) -> LeaveOneOut:
    """Predict each training point from all the others, with the same C and kernel.

    Each refit puts b in the middle of its interval. A tie counts as a mistake, and so does a
    point that is the only one of its class.
    """
    if not isinstance(solution, Solution):
        raise ValueError("leave_one_out takes a Solution: call leave_one_out(fit(X, y)).")
    require_at_most(len(solution.y), MAX_POINTS, "leave-one-out", "Use cross_validate instead.")
    # Leaving a point out seldom affects those far from the margin, so they are put last.
    problem, order = solution.problem, np.argsort(np.abs(solution.margins - 1), kind="stable")
    X, y, weight = problem.X[order], problem.y[order], problem.weight[order]
    problem = dataclasses.replace(problem, X=X, y=y, weight=weight)
    mistakes = np.empty(len(order), dtype=bool)
    mistakes[order] = _margins_left_out(problem, solution.beta[order]) <= 0
    return LeaveOneOut(solution, mistakes)


def _margins_left_out(problem: Problem, beta: np.ndarray) -> np.ndarray:
    """For each point, a number with the sign of its margin under the machine trained without it."""
    n, gram = len(beta), gram_of(problem.kernel, problem.X, problem.hard)
    state = state_of(problem, gram)
    state.jump(beta)
    settle(state)
    margins = 1 + problem.y * ((state.survey.lo + state.survey.hi) / 2 - state.residual)

    # A free point (0 < α < C) fixes b. With none, even a point with α = 0 can matter, because it
    # limits the interval of b.
    matters = (state.beta != 0) | (state.survey.free == 0) | (np.abs(margins) < CLEAR)
    suspects = np.flatnonzero(matters & (margins > -CLEAR))
    factor, block = open_block(state, np.arange(n))
    spare = factor._replace(
        R=np.empty_like(factor.R),
        Q=factor.Q.copy(),
        basis=factor.basis.copy(),
        size=factor.size.copy(),
    )
    # The points at the front are the free ones, and those that are most likely to become free.
    last_free = np.flatnonzero(state.is_free()).max(initial=0)
    front, tolerance = min(n, int(1.5 * last_free) + n // 10 + 10), state.survey.tolerance
    too_much_rounding = EPS * state.survey.mass * gram.longest**2 > CLEAR / 100
    # Compiled code cannot be interrupted, so it comes back here several times a second.
    batch = max(1, 10**7 // (n * (state.survey.free + 10)))
    with progress("Leaving out", len(suspects)) as bar:
        for start in range(0, len(suspects), batch):
            some = suspects[start : start + batch]
            if too_much_rounding:
                margins[some] = math.nan
            else:
                offsets = _offsets_without(some, factor, spare, block, front, tolerance)
                margins[some] = 1 + problem.y[some] * offsets
            for i in some[~(np.abs(margins[some]) > CLEAR)]:
                margins[i] = _margin_without(i, problem, beta, gram)
            bar.advance(len(some))
    return margins


def _margin_without(i: int, problem: Problem, beta: np.ndarray, gram: Gram) -> float:
    """yᵢf(xᵢ) after a full refit without point i; exactly 0 for a tie."""
    weight = problem.weight.copy()
    weight[i] = 0
    if not weight[problem.y == problem.y[i]].any():
        return -1.0
    refit = solve(dataclasses.replace(problem, weight=weight), gram, beta)
    rounding = 1e-10 * min(1.0, np.ptp(refit.scores)) + refit.rounding[i] + 8 * EPS
    return float(refit.margins[i]) if abs(refit.margins[i]) > rounding else 0.0


@compiled
def _offsets_without(
    points: np.ndarray, full: Factor, factor: Factor, start: Block, front: int, tolerance: float
) -> np.ndarray:
    offsets = np.empty(len(points))
    for k, i in enumerate(points):
        offsets[k] = _offset_without(i, full, factor, start, front, tolerance)
    return offsets


@compiled
def _offset_without(
    i: int, full: Factor, factor: Factor, start: Block, front: int, tolerance: float
) -> float:
    """f(xᵢ) − yᵢ at the optimum without point i, or NaN if it takes a full refit to be sure."""
    _copy_factor(full, factor)
    for position in range(full.size[0]):
        if full.basis[position] == i:
            remove(factor, position)
    beta, lower, upper = start.beta.copy(), start.lower.copy(), start.upper.copy()
    beta[i] = lower[i] = upper[i] = 0.0
    rebalance(beta, lower, upper, 0.0)
    shift, most = start.shift.copy(), 2 * len(beta) + 20
    if factor.explicit:
        for k in np.flatnonzero(beta != start.beta):
            add(shift, beta[k] - start.beta[k], factor.matrix[k])

    # Solve for the points at the front alone. Then go on with all, if any other violates KKT.
    residual = _residuals(factor, start, beta, shift, front)
    block = Block(beta[:front], lower[:front], upper[:front], residual, shift, start.ray)
    status, tolerance, _ = pivot(factor, block, tolerance, most)
    if front < len(beta):
        residual = _residuals(factor, start, beta, shift, len(beta))
        block = Block(beta, lower, upper, residual, shift, start.ray)
    lo, hi = b_range(beta, lower, upper, residual)
    if front < len(beta) and status == OPTIMAL and lo - hi > CLEAR / 1000:
        status, tolerance, _ = pivot(factor, block, tolerance, most)
        lo, hi = b_range(beta, lower, upper, residual)
    if status != OPTIMAL or not lo - hi < CLEAR / 100 or not math.isfinite(lo + hi):
        return math.nan
    # A free point fixes b, so the result is unsure if all of them are within rounding of a bound.
    largest, room = np.abs(start.beta).max(), np.minimum(beta - lower, upper - beta).max()
    return math.nan if 0 < room <= RESIDUE * largest else (lo + hi) / 2 - residual[i]


@compiled
def _residuals(
    factor: Factor, start: Block, beta: np.ndarray, shift: np.ndarray, count: int
) -> np.ndarray:
    """The residuals of the first `count` points, once β and w have moved away from `start`."""
    residual = start.residual[:count].copy()
    if factor.explicit:
        add_product(residual, -1.0, factor.matrix, shift)
    else:
        moved = np.flatnonzero(beta != start.beta)
        add_rows(residual, factor.matrix, moved, start.beta[moved] - beta[moved])
    return residual


@compiled
def _copy_factor(source: Factor, target: Factor) -> None:
    m = target.size[0] = source.size[0]
    for i in range(m):
        target.basis[i] = source.basis[i]
        copy(target.R[i, i:m], source.R[i, i:m])
        if source.explicit:
            copy(target.Q[i], source.Q[i])

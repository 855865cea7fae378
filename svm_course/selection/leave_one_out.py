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
from svm_course.exact.active_set import OPTIMAL, Block, move_weights, pivot, rebalance
from svm_course.exact.factor import Factor, remove
from svm_course.exact.gram import Gram, gram_of
from svm_course.exact.loops import add, copy
from svm_course.exact.settle import RESIDUE, open_block, settle
from svm_course.exact.state import b_range, state_of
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
    problem, n = solution.problem, len(solution.y)
    require_at_most(n, MAX_POINTS, "leave-one-out", "Use cross_validate instead.")
    gram = gram_of(problem.kernel, problem.X, problem.hard)
    state = state_of(problem, gram)
    state.jump(solution.beta)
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
    tolerance = state.survey.tolerance
    too_much_rounding = EPS * state.survey.mass * gram.longest**2 > CLEAR / 100
    with progress("Leaving out", len(suspects)) as bar:
        for i in suspects.tolist():
            offset = (
                math.nan
                if too_much_rounding
                else _offset_without(i, factor, spare, block, tolerance)
            )
            margins[i] = 1 + problem.y[i] * offset
            if not abs(margins[i]) > CLEAR:
                margins[i] = _margin_without(i, solution, gram)
            bar.advance()
    return LeaveOneOut(solution, margins <= 0)


def _margin_without(i: int, solution: Solution, gram: Gram) -> float:
    """yᵢf(xᵢ) after a full refit without point i; exactly 0 for a tie."""
    problem, weight = solution.problem, solution.problem.weight.copy()
    weight[i] = 0
    if not weight[problem.y == problem.y[i]].any():
        return -1.0
    refit = solve(dataclasses.replace(problem, weight=weight), gram, solution.beta)
    rounding = 1e-10 * min(1.0, np.ptp(refit.scores)) + refit.rounding[i] + 8 * EPS
    return float(refit.margins[i]) if abs(refit.margins[i]) > rounding else 0.0


@compiled
def _offset_without(i: int, full: Factor, factor: Factor, start: Block, tolerance: float) -> float:
    """f(xᵢ) − yᵢ at the optimum without point i, or NaN if it takes a full refit to be sure."""
    _copy_factor(full, factor)
    for position in range(full.size[0]):
        if full.basis[position] == i:
            remove(factor, position)
    beta, lower, upper = start.beta.copy(), start.lower.copy(), start.upper.copy()
    block = Block(beta, lower, upper, start.residual.copy(), start.shift.copy(), start.ray)
    beta[i] = lower[i] = upper[i] = 0.0
    rebalance(beta, lower, upper, 0.0)
    for k in np.flatnonzero(beta != start.beta):
        if factor.explicit:
            move_weights(factor, block, beta[k] - start.beta[k], factor.matrix[k])
        else:
            add(block.residual, start.beta[k] - beta[k], factor.matrix[k])

    status, tolerance, _ = pivot(factor, block, tolerance, 2 * len(beta) + 20)
    lo, hi = b_range(beta, lower, upper, block.residual)
    if status != OPTIMAL or not lo - hi < CLEAR / 100 or not math.isfinite(lo + hi):
        return math.nan
    # A free point fixes b, so the result is unsure if all of them are within rounding of a bound.
    largest, room = np.abs(start.beta).max(), np.minimum(beta - lower, upper - beta).max()
    return math.nan if 0 < room <= RESIDUE * largest else (lo + hi) / 2 - block.residual[i]


@compiled
def _copy_factor(source: Factor, target: Factor) -> None:
    m = target.size[0] = source.size[0]
    for i in range(m):
        target.basis[i] = source.basis[i]
        copy(target.R[i, i:m], source.R[i, i:m])
        if source.explicit:
            copy(target.Q[i], source.Q[i])

"""The map between the price of slack, C, and the budget for it, t.

The soft margin at the price C spends a total slack t(C), and is also the widest margin within that
budget. The function t(C) is continuous and piecewise linear, and never rises. So each price has
one budget, while a budget on a flat stretch has a whole interval of prices.
"""

import dataclasses
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_course._support.display import Rows, number
from svm_course._support.inputs import not_negative, require_at_most
from svm_course._support.numerics import root
from svm_course.errors import NotSeparableError, PrecisionError
from svm_course.exact.gram import FeatureGram
from svm_course.exact.settle import settle
from svm_course.exact.state import State
from svm_course.kernels import Linear
from svm_course.problem import Problem
from svm_course.selection.free_slack import at_price_zero
from svm_course.solution import Solution
from svm_course.solvers.fast import MAX_POINTS, fit, solve
from svm_course.solvers.warm import carry_over

Interval = tuple[float, float]
Fitter = Callable[[float], Solution]
SAME = 1e-9  # budgets or prices that differ by this fraction count as equal


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BudgetSolution(Solution):
    """The widest margin whose slack sums to at most `t`.

    It is also the soft margin at every price in `C_interval`. `alpha` and `objective` belong to
    one of those prices, `C`.
    """

    t: float
    C_interval: Interval

    def _table(self) -> tuple[list[str], Rows, str]:
        header, rows, _ = super()._table()
        lo, hi = map(number, self.C_interval)
        own = [
            ("slack used", float(self.slack.sum())),
            ("price C", lo if lo == hi else f"any of {lo} to {hi}"),
        ]
        shared = [row for row in rows if row[0] in ("classes", "w", "b", "margin")]
        caption = f"Soft margin, budget t = {number(self.t)}"
        return header, [*shared, *own, *self._remarks()], caption


def budget_of_price(X: Any, y: Any, C: float) -> float:
    """The budget t that gives the same machine as the price C: the slack that it uses."""
    return float(fit(X, y, C).slack.sum())


def prices_of_budget(X: Any, y: Any, t: float) -> Interval:
    """The least and the greatest price C that give the same machine as the budget t.

    The greatest is infinite at the least feasible budget. Both are 0 where slack is left over.
    """
    return spend(Problem.of(X, y, 1.0, Linear()), as_budget(t)).C_interval


def budget_range(X: Any, y: Any) -> Interval:
    """The least feasible budget, and the budget from which w = 0."""
    problem = Problem.of(X, y, 1.0, Linear())
    tightest = _raise_price(*_fitter(problem), 0.0)
    return float(tightest.slack.sum()), float(at_price_zero(problem).slack.sum())


def as_budget(t: Any) -> float:
    """A limit on the total slack."""
    return not_negative(t, "t", infinite=True)


def spend(problem: Problem, t: float, guess: float | None = None) -> BudgetSolution:
    """Solve the budget form exactly, by finding a price at which the soft margin uses t.

    That is a certificate too: the soft margin's KKT conditions, with Σξ = t, are the budget form's.
    """
    idle, (at, unit) = at_price_zero(problem), _fitter(problem)
    if (spare := -_excess(idle, min(t, 2 * len(problem.y)))) >= 0:
        # Where no hyperplane does better than w = 0, every price spends this same budget.
        if spare == 0:
            sol = _raise_price(at, unit, t * (1 - 1e-6))
            if abs(_excess(sol, t)) <= _allowance(sol, t):
                return _with_budget(sol, t, (0.0, math.inf))
        return _with_budget(idle, t, (0.0, 0.0))

    # Where every large price is right, cvxpy's multiplier can be huge, so the guess is capped.
    sol = _raise_price(at, min(guess, 1e4 * unit) if guess and guess > 0 else unit, t)
    if _excess(sol, t) > _allowance(sol, t):
        raise ValueError(
            f"The budget t = {t:.10g} is infeasible: every hyperplane needs more slack on these "
            f"points. The least feasible budget is {sol.slack.sum():.10g}."
        )
    sol = _lower_price(at, sol, t)
    lo, hi = _prices_around(at, sol, t)
    if lo < hi:
        sol = at((lo + hi) / 2 if hi < math.inf else 2 * lo or sol.C)
    if abs(_excess(sol, t)) > 10 * _allowance(sol, t):
        raise _too_coarse()
    return _with_budget(sol, t, (lo, hi))


def price_interval(sol: Solution) -> Interval:
    """Every price at which this w and b stay optimal.

    As C changes, a point inside the margin keeps α = C, one beyond it keeps α = 0, and those on
    it may have any α between. So w/C must lie in a polytope: the sums Σβx with Σβ = 0, for
    β = αy/C. The interval is where the ray through w crosses it. From either end of the ray, find
    the polytope's nearest point, and move up to the plane that touches the polytope there.
    """
    if not sol.norm:
        return 0.0, math.inf
    used = sol.margins <= 1
    y, inside, X = sol.y[used], sol.margins[used] < 1, sol.X[used]
    # Rescaling a feature and its entry of w alike changes no β, and keeps small features from being
    # lost in rounding.
    X = X - np.median(X, axis=0)
    sizes = np.where(X.any(axis=0), np.abs(X).max(axis=0), 1.0)
    gram, w = FeatureGram(Linear(), X / sizes), sol.w / sizes
    lower, upper = np.where(inside, y, np.minimum(y, 0)), np.where(inside, y, np.maximum(y, 0))
    if inside.all():
        return sol.C, sol.C

    def crossing(inverse: float) -> float:
        """The 1/C at which the ray enters the polytope, coming from this value of 1/C."""
        for _ in range(100):
            state = State(gram, gram.features @ (inverse * w), lower, upper)
            state.jump(sol.beta[used] / sol.C)
            settle(state)
            gap = inverse * w - state.w
            if np.abs(gap).max() <= 1e-10 or abs(inverse * sol.C - 1) <= SAME:
                return inverse
            inverse -= (gap @ gap) / (gap @ w)
        raise _too_coarse()

    beyond = 2 * np.abs(gram.features @ w).sum() / (w @ w)  # No β in the box reaches this far.
    least, most = crossing(0.0) if inside.any() else 0.0, crossing(beyond)
    lo, hi = 1 / most, 1 / least if least else math.inf
    return (sol.C, sol.C) if hi - lo <= 4 * SAME * sol.C else (float(lo), float(hi))


def _fitter(problem: Problem) -> tuple[Fitter, float]:
    """The soft margin as a function of C, warm-started; and a price that suits the data's scale."""
    require_at_most(len(problem.y), MAX_POINTS, "matching a budget", "Use a sample of them.")
    gram, last = FeatureGram(problem.kernel, problem.X), None

    def at(C: float) -> Solution:
        nonlocal last
        priced = dataclasses.replace(problem, C=C)
        last = solve(priced, gram, carry_over(last, priced) if last else None)
        return last

    return at, 1 / gram.lift**2


def _raise_price(at: Fitter, C: float, t: float) -> Solution:
    """Raise C until the soft margin uses at most t of slack, or the least that it ever can."""
    for _ in range(200):
        sol = at(C)
        if _excess(sol, t) <= 0:
            return sol
        C = 4 * price_interval(sol)[1]
        if math.inf == C:
            # `price_interval` can miss a very narrow gap between the classes, so try the hard
            # margin.
            try:
                return at(2 * float(at(math.inf).alpha.max()))
            except NotSeparableError:
                return sol
    raise _too_coarse()


def _lower_price(at: Fitter, sol: Solution, t: float) -> Solution:
    """From a price that leaves some of t unspent, come down to one that spends it all."""
    if _excess(sol, t) >= 0:
        return sol
    high, low = sol.C, sol.C / 4
    while _excess(at(low), t) < 0:  # it ends, because t is less than is spent at C = 0
        high, low = low, low / 4
    return at(root(lambda C: _excess(at(C), t), low, high))


def _prices_around(at: Fitter, sol: Solution, t: float) -> Interval:
    """The interval of prices that spend t, given that `sol` does.

    It is looked for just below and just above the price of `sol`. If t(C) is flat on neither side,
    the interval is that one price.
    """
    for C in sol.C * np.array([1 - 1e-6, 1 + 1e-6]):
        if abs(_excess(near := at(float(C)), t)) <= _allowance(near, t):
            lo, hi = price_interval(near)
            if lo < hi:
                return lo, hi
    return sol.C, sol.C


def _excess(sol: Solution, t: float) -> float:
    """The slack used, less t: exactly 0 if the difference is only rounding."""
    excess = float(np.maximum(0.0, 1 - sol.y * (sol.scores + sol.b)).sum()) - t
    return 0.0 if abs(excess) <= 1e-12 * (1 + t) + sol.rounding[sol.support].sum() else excess


def _allowance(sol: Solution, t: float) -> float:
    """How far the slack may be from t in a certified answer."""
    return SAME * (1 + t) + float(sol.rounding[sol.support].sum())


def _with_budget(sol: Solution, t: float, prices: Interval) -> BudgetSolution:
    fields = {field.name: getattr(sol, field.name) for field in dataclasses.fields(sol)}
    return BudgetSolution(**fields, t=t, C_interval=prices)


def _too_coarse() -> PrecisionError:
    return PrecisionError(
        "At this scale float64 cannot match the budget with a price. Center and scale the "
        "features (standardize them), or try a larger budget."
    )

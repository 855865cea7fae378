"""The soft margin with a budget for slack in place of a price, in cvxpy."""

from typing import Any

import cvxpy as cp
import numpy as np

from svm_course._support.inputs import require_at_most
from svm_course.exact.gram import FeatureGram
from svm_course.kernels import Linear
from svm_course.problem import Problem
from svm_course.programs.solving import solved
from svm_course.selection.prices import BudgetSolution, as_budget, spend

MAX_POINTS = 20_000


def budget_program(X: np.ndarray, y: np.ndarray, t: float) -> float | None:
    """Minimize ½‖w‖² subject to yᵢ(w·xᵢ + b) ≥ 1 − ξᵢ, ξᵢ ≥ 0 and Σξᵢ ≤ t.

    Return the budget's multiplier, which is the price C.
    """
    w, b, slack = cp.Variable(X.shape[1]), cp.Variable(), cp.Variable(len(y))
    objective = cp.Minimize(cp.sum_squares(w) / 2)
    margins = cp.multiply(y, X @ w + b) >= 1 - slack
    within_budget = cp.sum(slack) <= t
    program = cp.Problem(objective, [margins, slack >= 0, within_budget])
    return float(within_budget.dual_value) if solved(program) else None


def budget(X: Any, y: Any, t: float) -> BudgetSolution:
    """The widest margin whose slack sums to at most t. `t=0` is the hard margin.

    The result is a Solution that also has `t`, and `C_interval`: the prices that give the same
    machine. An infeasible budget gets a ValueError that names the least feasible one. From twice
    the size of the smaller class upward, w = 0, and b is the one that uses least slack.
    """
    problem, t = Problem.of(X, y, 1.0, Linear()), as_budget(t)
    n = len(problem.y)
    require_at_most(n, MAX_POINTS, "the cvxpy budget program", "Use prices_of_budget, then fit.")
    gram = FeatureGram(problem.kernel, problem.X)
    price = budget_program(gram.features / gram.lift, problem.y, min(t, n))
    return spend(problem, t, None if price is None else price / gram.lift**2)

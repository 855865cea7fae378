"""The soft margin with a budget for slack, from cvxpy's answer to an exact one."""

import dataclasses
from typing import Any

from svm_course._support.inputs import require_at_most
from svm_course.exact.gram import FeatureGram
from svm_course.kernels import Linear
from svm_course.models.svm import from_unit_size
from svm_course.problem import Problem
from svm_course.programs.budget import budget_program
from svm_course.programs.solving import Unsolved
from svm_course.selection.prices import BudgetSolution, as_budget, spend

MAX_POINTS = 20_000


def budget(X: Any, y: Any, t: float) -> BudgetSolution:
    """The widest margin whose slack sums to at most t. `t=0` is the hard margin.

    The result is a Solution that also has `t`, and `C_interval`: the prices that give the same
    machine. An infeasible budget gets a ValueError that names the least feasible one. From twice
    the size of the smaller class upward, w = 0, and b is the one that uses least slack.
    """
    problem, t = Problem.of(X, y, 1.0, Linear()), as_budget(t)
    n = len(problem.y)
    require_at_most(n, MAX_POINTS, "the cvxpy budget program", "Use prices_of_budget, then fit.")
    # The program gets the points centered, and divided by their median length, `gram.lift`.
    gram = FeatureGram(problem.kernel, problem.X)
    try:
        w, b, alpha, price = budget_program(gram.features / gram.lift, problem.y, min(t, 2 * n))
    except Unsolved:
        return spend(problem, t).finished_from(None)
    priced = dataclasses.replace(problem, C=float(price) / gram.lift**2)
    return spend(problem, t, priced.C).finished_from(from_unit_size(priced, gram, alpha, b, w))

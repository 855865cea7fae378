"""The soft margin with a budget for slack in place of a price."""

from typing import Any

import cvxpy as cp
import numpy as np

from svm_course.programs.solving import solve


def budget_program(X: np.ndarray, y: np.ndarray, t: float) -> tuple[Any, Any, Any, Any]:
    """Minimize ½‖w‖² subject to yᵢ(w·xᵢ + b) ≥ 1 − ξᵢ, ξᵢ ≥ 0 and Σξᵢ ≤ t.

    Return w, b, the multipliers α, and the budget's multiplier, which is the price C.
    """
    w, b, slack = cp.Variable(X.shape[1]), cp.Variable(), cp.Variable(len(y))
    objective = cp.Minimize(cp.sum_squares(w) / 2)
    margins = cp.multiply(y, X @ w + b) >= 1 - slack
    within_budget = cp.sum(slack) <= t
    solve(objective, [margins, slack >= 0, within_budget])
    return w.value, b.value, margins.dual_value, within_budget.dual_value

"""The three programs in cvxpy, written as they are on the blackboard.

Each public function checks its input, brings the data to unit size, solves its program, and hands
the multipliers to the finishing step, which turns "nearly zero" into zero.
"""

import math
from typing import Any

import cvxpy as cp
import numpy as np

from svm_course._support.inputs import require_at_most
from svm_course.exact.finish import finish
from svm_course.exact.gram import FeatureGram, Gram, gram_of
from svm_course.exact.state import state_of
from svm_course.kernels import Linear
from svm_course.problem import Problem
from svm_course.programs.solving import quadratic_form, solved
from svm_course.solution import Solution

MAX_PRIMAL_POINTS = 50_000
MAX_DUAL_POINTS = 4_000


def hard_margin_program(X: np.ndarray, y: np.ndarray) -> np.ndarray | None:
    """Minimize ½‖w‖² subject to yᵢ(w·xᵢ + b) ≥ 1. Return the multipliers α."""
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    objective = cp.Minimize(cp.sum_squares(w) / 2)
    margins = cp.multiply(y, X @ w + b) >= 1
    return margins.dual_value if solved(cp.Problem(objective, [margins])) else None


def soft_margin_program(X: np.ndarray, y: np.ndarray, C: float) -> np.ndarray | None:
    """Minimize ½‖w‖² + C·Σξᵢ subject to yᵢ(w·xᵢ + b) ≥ 1 − ξᵢ and ξᵢ ≥ 0. Return α."""
    w, b, slack = cp.Variable(X.shape[1]), cp.Variable(), cp.Variable(len(y))
    objective = cp.Minimize(cp.sum_squares(w) / 2 + C * cp.sum(slack))
    margins = cp.multiply(y, X @ w + b) >= 1 - slack
    return margins.dual_value if solved(cp.Problem(objective, [margins, slack >= 0])) else None


def dual_program(gram: Gram, y: np.ndarray, C: float) -> np.ndarray | None:
    """Maximize Σαᵢ − ½ΣΣ αᵢαⱼyᵢyⱼKᵢⱼ subject to Σαᵢyᵢ = 0 and 0 ≤ αᵢ ≤ C. Return α."""
    alpha = cp.Variable(len(y))
    objective = cp.Maximize(cp.sum(alpha) - quadratic_form(cp.multiply(alpha, y), gram) / 2)
    constraints = [alpha @ y == 0, alpha >= 0] + ([alpha <= C] if math.isfinite(C) else [])
    return np.asarray(alpha.value) if solved(cp.Problem(objective, constraints), gram) else None


def hard_margin(X: Any, y: Any) -> Solution:
    """The widest margin with no point inside it, from the primal program.

    Raises NotSeparableError, with a point in both convex hulls, if there is no such margin.
    """
    return soft_margin(X, y, math.inf)


def soft_margin(X: Any, y: Any, C: float = 1.0) -> Solution:
    """The best trade of margin against slack at the price C, from the primal program."""
    problem = Problem.of(X, y, C, Linear())
    require_at_most(len(problem.y), MAX_PRIMAL_POINTS, "the cvxpy primal", "Use fit instead.")
    gram = FeatureGram(problem.kernel, problem.X)
    points = gram.features / gram.lift
    if problem.hard:
        return _finish(problem, gram, hard_margin_program(points, problem.y))
    return _finish(problem, gram, soft_margin_program(points, problem.y, problem.C * gram.lift**2))


def dual(X: Any, y: Any, C: float = 1.0, kernel: Any = Linear()) -> Solution:
    """The same machine from the dual program, with any kernel. `C=math.inf` is the hard margin."""
    problem = Problem.of(X, y, C, kernel)
    require_at_most(len(problem.y), MAX_DUAL_POINTS, "the cvxpy dual", "Use fit instead.")
    gram = gram_of(problem.kernel, problem.X, problem.hard)
    return _finish(problem, gram, dual_program(gram, problem.y, problem.C * gram.lift**2))


def _finish(problem: Problem, gram: Gram, alpha: np.ndarray | None) -> Solution:
    """Undo the scaling and settle the answer.

    Shrinking the points by a factor s multiplies C and α by s². If cvxpy found no answer, the
    finishing step starts from zero, and ends with the optimum or a proof that there is none.
    """
    state = state_of(problem, gram)
    if alpha is not None:
        state.jump(alpha * problem.y / gram.lift**2)
    return finish(problem, state)

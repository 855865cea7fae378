"""The three relatives' duals in cvxpy, written as they are on the blackboard.

Each public function checks its input, brings the data to unit size, solves its program, and hands
the multipliers to the exact finishing step.
"""

from typing import Any

import cvxpy as cp
import numpy as np

from svm_course._support.inputs import require_at_most
from svm_course.exact.gram import Gram, KernelGram, gram_of
from svm_course.kernels import RBF, Linear
from svm_course.models.corridor import solve
from svm_course.models.nu import NuSolution, feasible, search
from svm_course.models.one_class import Fence, Novelty, enclose
from svm_course.models.regression import Regression, Tube
from svm_course.models.svm import MAX_DUAL_POINTS
from svm_course.problem import Problem
from svm_course.programs.solving import quadratic_form, solved


def nu_program(gram: Gram, y: np.ndarray, nu: float) -> np.ndarray | None:
    """Minimize ½ΣΣ αᵢαⱼyᵢyⱼKᵢⱼ subject to Σαᵢyᵢ = 0, Σαᵢ = ν and 0 ≤ αᵢ ≤ 1/n. Return α."""
    alpha = cp.Variable(len(y))
    objective = cp.Minimize(quadratic_form(cp.multiply(alpha, y), gram) / 2)
    constraints = [alpha @ y == 0, cp.sum(alpha) == nu, alpha >= 0, alpha <= 1 / len(y)]
    return np.asarray(alpha.value) if solved(cp.Problem(objective, constraints), gram) else None


def svr_program(gram: Gram, y: np.ndarray, C: float, epsilon: float) -> np.ndarray | None:
    """Maximize Σβᵢyᵢ − εΣ|βᵢ| − ½ΣΣ βᵢβⱼKᵢⱼ subject to Σβᵢ = 0 and −C ≤ βᵢ ≤ C. Return β."""
    beta = cp.Variable(len(y))
    objective = cp.Maximize(beta @ y - epsilon * cp.norm1(beta) - quadratic_form(beta, gram) / 2)
    constraints = [cp.sum(beta) == 0, beta >= -C, beta <= C]
    return np.asarray(beta.value) if solved(cp.Problem(objective, constraints), gram) else None


def one_class_program(gram: Gram, nu: float) -> np.ndarray | None:
    """Minimize ½ΣΣ βᵢβⱼKᵢⱼ subject to Σβᵢ = 1 and 0 ≤ βᵢ ≤ 1/(νn). Return β."""
    beta = cp.Variable(len(gram.X))
    objective = cp.Minimize(quadratic_form(beta, gram) / 2)
    constraints = [cp.sum(beta) == 1, beta >= 0, beta <= 1 / (nu * beta.size)]
    return np.asarray(beta.value) if solved(cp.Problem(objective, constraints), gram) else None


def nu_svm(X: Any, y: Any, nu: float = 0.5, kernel: Any = Linear()) -> NuSolution:
    """The classifier with at most νn margin errors and at least νn support vectors.

    A ν that is infeasible, or so small that w = 0, raises a ValueError that names the limit.
    """
    problem = Problem.of(X, y, 1.0, kernel)
    _require_small(problem, "nu_svm")
    nu, gram = feasible(nu, problem.y), gram_of(problem.kernel, problem.X)
    return search(problem, gram, nu, nu_program(gram, problem.y, nu))


def svr(X: Any, y: Any, C: float = 1.0, epsilon: float = 0.1, kernel: Any = Linear()) -> Regression:
    """The regression that ignores errors up to `epsilon`, and pays C for each unit beyond."""
    tube = Tube.of(X, y, C, epsilon, kernel)
    _require_small(tube.points, "svr")
    gram = gram_of(tube.points.kernel, tube.points.X)
    scale = tube.unit / gram.lift**2  # of β, when both the points and y are shrunk to unit size
    heights = (tube.y - tube.center) / tube.unit
    beta = svr_program(gram, heights, tube.C / scale, tube.epsilon / tube.unit)
    return Regression(tube, solve(tube, None if beta is None else beta * scale))


def one_class(X: Any, nu: float = 0.5, kernel: Any = RBF(1.0)) -> Novelty:
    """The region that leaves out at most νn points and rests on at least νn support vectors."""
    fence = Fence.of(X, nu, kernel)
    _require_small(fence.points, "one_class")
    gram = KernelGram(fence.points.kernel, fence.points.X)  # this form leaves the origin in place
    return enclose(fence, one_class_program(gram, fence.nu))


def _require_small(problem: Problem, name: str) -> None:
    require_at_most(len(problem.X), MAX_DUAL_POINTS, "a cvxpy dual", f"Use fit_{name} instead.")

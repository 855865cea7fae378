"""The SVM's relatives from their programs, which are in `programs/relatives.py`.

Each function checks its input, brings the data to unit size and has cvxpy solve its program.
That answer is kept as `raw`, and is the start from which the exact one is found.
Unit size means that the points are divided by `gram.lift`, their median length in feature space.
"""

import dataclasses
from contextlib import suppress
from typing import Any

from svm_course._support.inputs import require_at_most
from svm_course.exact.gram import FeatureGram, KernelGram, gram_of
from svm_course.kernels import RBF, Linear
from svm_course.models.corridor import solve
from svm_course.models.nu import NuSolution, feasible, search
from svm_course.models.one_class import Fence, Novelty, enclose
from svm_course.models.regression import Regression, Tube
from svm_course.models.svm import MAX_DUAL_POINTS, from_unit_size
from svm_course.problem import Problem
from svm_course.programs.relatives import nu_program, one_class_program, svr_program
from svm_course.programs.solving import Unsolved


def nu_svm(X: Any, y: Any, nu: float = 0.5, kernel: Any = Linear()) -> NuSolution:
    """The classifier with at most νn margin errors and at least νn support vectors.

    A ν that is infeasible, or so small that w = 0, raises a ValueError that names the limit.
    """
    problem = Problem.of(X, y, 1.0, kernel)
    _require_small(problem.X, "nu_svm")
    nu, gram = feasible(nu, problem.y), gram_of(problem.kernel, problem.X)
    alpha = raw = None
    with suppress(Unsolved):
        alpha, b, level = nu_program(gram.at_unit_size(), problem.y, nu)
        if level > 0:  # Dividing by it puts the margins at ±1.
            priced = dataclasses.replace(problem, C=1 / (len(alpha) * level * gram.lift**2))
            raw = NuSolution.from_soft(from_unit_size(priced, gram, alpha / level, b / level), nu)
    return search(problem, gram, nu, alpha).finished_from(raw)


def svr(X: Any, y: Any, C: float = 1.0, epsilon: float = 0.1, kernel: Any = Linear()) -> Regression:
    """The regression that ignores errors up to `epsilon`, and pays C for each unit beyond."""
    tube = Tube.of(X, y, C, epsilon, kernel)
    _require_small(tube.X, "svr")
    gram = gram_of(tube.kernel, tube.X)
    # β shrinks by this factor when both the points and y are brought to unit size.
    scale = tube.unit / gram.lift**2
    heights, epsilon = (tube.y - tube.center) / tube.unit, tube.epsilon / tube.unit
    try:
        beta, b = svr_program(gram.at_unit_size(), heights, tube.C / scale, epsilon)
    except Unsolved:
        return solve(tube, Regression).finished_from(None)
    beta, b, w = beta * scale, b * tube.unit + tube.center, None
    if isinstance(gram, FeatureGram):
        w = beta @ gram.features
        b -= w @ gram.origin
    return solve(tube, Regression, beta).finished_from(Regression(tube, tube.function(beta, b, w)))


def one_class(X: Any, nu: float = 0.5, kernel: Any = RBF(1.0)) -> Novelty:
    """The region that leaves out at most νn points and rests on at least νn support vectors."""
    fence = Fence.of(X, nu, kernel)
    _require_small(fence.X, "one_class")
    gram = KernelGram(fence.kernel, fence.X)  # This form of K leaves the origin in place.
    try:
        beta, b = one_class_program(gram.at_unit_size(), fence.nu)
    except Unsolved:
        return enclose(fence).finished_from(None)
    w = beta @ fence.X if isinstance(fence.kernel, Linear) else None
    raw = Novelty(fence, fence.function(beta, b * gram.lift**2, w))
    return enclose(fence, beta).finished_from(raw)


def _require_small(X: Any, name: str) -> None:
    require_at_most(len(X), MAX_DUAL_POINTS, "a cvxpy dual", f"Use fit_{name} instead.")

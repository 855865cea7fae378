"""The support vector machine from its three programs, which are in `programs/svm.py`.

Each function checks its input, brings the points to unit size and has cvxpy solve its program.
That answer is kept as `raw`. The finishing step then turns its "nearly zero" into zero.
Unit size means that the points are divided by `gram.lift`, their median length in feature space.
"""

import math
from typing import Any

from svm_course._support.inputs import require_at_most
from svm_course.exact.finish import finish
from svm_course.exact.gram import FeatureGram, Gram, gram_of
from svm_course.exact.state import state_of
from svm_course.kernels import Linear
from svm_course.problem import Problem
from svm_course.programs.solving import Unsolved
from svm_course.programs.svm import dual_program, hard_margin_program, soft_margin_program
from svm_course.solution import Solution

MAX_PRIMAL_POINTS = 50_000
MAX_DUAL_POINTS = 4_000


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
    try:
        if problem.hard:
            w, b, alpha = hard_margin_program(points, problem.y)
        else:
            w, b, alpha = soft_margin_program(points, problem.y, problem.C * gram.lift**2)
    except Unsolved:
        return _finish(problem, gram, None)
    return _finish(problem, gram, from_unit_size(problem, gram, alpha, b, w))


def dual(X: Any, y: Any, C: float = 1.0, kernel: Any = Linear()) -> Solution:
    """The same machine from the dual program, with any kernel. `C=math.inf` is the hard margin."""
    problem = Problem.of(X, y, C, kernel)
    require_at_most(len(problem.y), MAX_DUAL_POINTS, "the cvxpy dual", "Use fit instead.")
    gram = gram_of(problem.kernel, problem.X, problem.hard)
    try:
        alpha, b = dual_program(gram.at_unit_size(), problem.y, problem.C * gram.lift**2)
    except Unsolved:
        return _finish(problem, gram, None)
    return _finish(problem, gram, from_unit_size(problem, gram, alpha, b))


def from_unit_size(problem: Problem, gram: Gram, alpha: Any, b: Any, w: Any = None) -> Solution:
    """A program's answer for the points at unit size, as a candidate for the points as given.

    Shrinking the points by a factor s multiplies w by s, and both C and α by s².
    """
    beta = alpha * problem.y / gram.lift**2
    if not isinstance(gram, FeatureGram):
        return Solution.of(problem, beta, b)
    w = beta @ gram.features if w is None else w / gram.lift
    return Solution.of(problem, beta, b - w @ gram.origin, w)


def _finish(problem: Problem, gram: Gram, raw: Solution | None) -> Solution:
    """Make cvxpy's answer exact. With none, find the optimum from zero, or prove there is none."""
    state = state_of(problem, gram)
    if raw is not None:
        state.jump(raw.beta)
    return finish(problem, state).finished_from(raw)

"""Keep f(xᵢ) between a floor and a roof, or pay C for each unit of the miss.

    minimize ½‖w‖² + total·b + C·Σξ   subject to   sign·(f(x) − level) ≥ −ξ,  ξ ≥ 0

There is one constraint for each wall: a floor has sign +1 and a roof −1. Regression puts both at
every point, at yᵢ ∓ ε. The one-class SVM has only floors, at 0. In the dual, a point's β is the
multiplier of its floor less that of its roof, and Σβ = total.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from svm_course._support.inputs import EPS, column_names, require_at_most
from svm_course.exact.gram import FeatureGram, gram_of_rows
from svm_course.exact.settle import COARSEST, settle, too_coarse
from svm_course.exact.state import State
from svm_course.kernels import as_kernel
from svm_course.kernels.definite import require_psd
from svm_course.problem import Problem, frozen
from svm_course.solution import Solution
from svm_course.solvers.fast import MAX_POINTS, approach


def unlabeled(X: Any, kernel: Any) -> Problem:
    """Checked points that all have the label +1, so that a Solution's alpha is its β."""
    kernel = as_kernel(kernel)
    points = frozen(kernel.inputs(X))
    if len(points) == 0:
        raise ValueError("There are no points. Give at least one.")
    require_at_most(len(points), MAX_POINTS // 2, "this machine", "Train on a sample of them.")
    ones = frozen(np.ones(len(points)))
    return Problem(points, ones, np.array([-1, 1]), math.inf, kernel, ones, column_names(X))


@dataclass(frozen=True, eq=False)
class Corridor:
    """The problem above. `rows`, `signs` and `levels` have an entry for each wall."""

    points: Problem
    rows: np.ndarray  # the point at which the wall stands: 0 to n − 1, once or twice over
    signs: np.ndarray
    levels: np.ndarray
    C: float
    total: float
    unit: float  # the scale of f, against which errors are measured

    @cached_property
    def center(self) -> float:
        """A typical level. Measuring f from it changes only b, and saves digits."""
        return float(np.median(self.levels))

    def multipliers(self, beta: np.ndarray) -> np.ndarray:
        """Each wall's α ≥ 0, given each point's β."""
        return np.maximum(self.signs * beta[self.rows], 0.0)


def solve(corridor: Corridor, guess: np.ndarray | None = None) -> Solution:
    """The exact optimum, from a guess at β or from scratch."""
    points, C = corridor.points, corridor.C
    # With f of size 1 and a power of two for a ceiling, sums of bounded multipliers are exact.
    ceiling = 2.0 ** round(math.log2(C / corridor.unit))
    scale = C / ceiling
    state = _state_of(corridor, ceiling, scale)
    start = np.zeros(len(points.X)) if guess is None else guess / scale
    state.jump(corridor.signs * corridor.multipliers(start))
    approach(state)
    settle(state)
    beta = np.bincount(corridor.rows, state.beta) * scale
    require_psd(points.kernel, points.X[beta != 0])

    lo, hi = state.survey.b_interval
    w, offset = None, corridor.center
    if isinstance(state.gram, FeatureGram):
        w = frozen(scale * state.w + corridor.total * state.gram.origin)
        offset -= float(w @ state.gram.origin)
    lo, hi = lo * scale + offset, hi * scale + offset
    f = Solution(points, frozen(beta), (lo + hi) / 2 if lo > -math.inf else hi, (lo, hi), w)
    # Levels far from 0 come with a rounding of their own, which is no fault of the answer.
    allowed = COARSEST * corridor.unit + 8 * EPS * abs(corridor.center)
    if not f.rounding[beta != 0].max(initial=0) <= allowed:
        raise too_coarse(state)
    return f


def _state_of(corridor: Corridor, ceiling: float, scale: float) -> State:
    """The dual, with a variable for each wall, and f divided by `scale`."""
    gram = gram_of_rows(corridor.points.kernel, corridor.points.X, corridor.rows)
    target = corridor.levels - corridor.center
    if isinstance(gram, FeatureGram):  # whose origin has moved, which matters unless Σβ = 0
        target = target - corridor.total * (gram.features @ gram.origin)
    count = corridor.total / corridor.C
    count = round(count) if math.isclose(count, round(count), rel_tol=1e-12) else count
    bound = corridor.signs * ceiling
    lower, upper = np.minimum(bound, 0.0), np.maximum(bound, 0.0)
    return State(gram, target / scale, lower, upper, count * ceiling)

"""The problem that regression and the one-class SVM share: keep each f(xᵢ) within bounds.

The range allowed to f is called the corridor, and each unit by which f misses it costs C:

    minimize ½‖w‖² + total·b + C·Σξ   subject to   sign·(f(x) − level) ≥ −ξ,  ξ ≥ 0

A constraint with sign +1 is a lower bound on f, and one with sign −1 is an upper bound. Regression
puts both at every point, at yᵢ ∓ ε. The one-class SVM has only lower bounds, at 0. In the dual, a
point's β is the multiplier of its lower bound less that of its upper bound, and Σβ = total.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from svm_course._support.inputs import EPS, column_names, require_at_most
from svm_course.exact.finish import Model, certified
from svm_course.exact.gram import FeatureGram, gram_of_rows
from svm_course.exact.settle import too_coarse
from svm_course.exact.state import State
from svm_course.function import COARSEST, Function
from svm_course.kernels import Kernel, as_kernel
from svm_course.kernels.definite import require_psd_on_support
from svm_course.problem import frozen
from svm_course.solvers.fast import MAX_POINTS, approach


def checked_points(X: Any, kernel: Any) -> tuple[np.ndarray, Kernel, tuple[str, ...] | None]:
    """A caller's points, kernel and column names, which are the first fields of a Corridor."""
    kernel = as_kernel(kernel)
    points = frozen(kernel.inputs(X))
    if len(points) == 0:
        raise ValueError("There are no points. Give at least one.")
    require_at_most(len(points), MAX_POINTS // 2, "this machine", "Train on a sample of them.")
    return points, kernel, column_names(X)


@dataclass(frozen=True, eq=False)
class Corridor:
    """The problem above. `rows`, `signs` and `levels` have an entry for each constraint."""

    X: np.ndarray
    kernel: Kernel
    feature_names: tuple[str, ...] | None
    rows: np.ndarray  # the point that is constrained: 0 to n − 1, once or twice over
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
        """Each constraint's α ≥ 0, given each point's β."""
        return np.maximum(self.signs * beta[self.rows], 0.0)

    def function(self, beta: np.ndarray, b: float, w: np.ndarray | None) -> Function:
        """The function with these coefficients on the corridor's points."""
        w = None if w is None else frozen(w)
        return Function(self.X, self.kernel, frozen(beta), float(b), w, self.feature_names)


def solve(corridor: Corridor, model: Callable[..., Model], guess: Any = None) -> Model:
    """The exact optimum as a `model`, from a guess at β or from scratch."""
    # Rescale so that f is about 1 and the bound on the multipliers is a power of two. Sums of
    # multipliers at that bound are then exact.
    ceiling = 2.0 ** round(math.log2(corridor.C / corridor.unit))
    scale = corridor.C / ceiling
    state = _state_of(corridor, ceiling, scale)
    start = np.zeros(len(corridor.X)) if guess is None else guess / scale
    state.jump(corridor.signs * corridor.multipliers(start))
    approach(state)
    return certified(state, lambda: model(corridor, *_read_off(corridor, state, scale)))


def _read_off(corridor: Corridor, state: State, scale: float) -> tuple[Function, Any]:
    """f and the interval of optimal b, in the caller's units."""
    beta = np.bincount(corridor.rows, state.beta) * scale
    require_psd_on_support(corridor.kernel, corridor.X, beta)
    lo, hi = state.survey.b_interval
    w, offset = None, corridor.center
    if isinstance(state.gram, FeatureGram):
        w = scale * state.w + corridor.total * state.gram.origin
        offset -= float(w @ state.gram.origin)
    lo, hi = lo * scale + offset, hi * scale + offset
    f = corridor.function(beta, (lo + hi) / 2 if lo > -math.inf else hi, w)
    # Levels far from 0 are themselves rounded, so that much more error is allowed.
    allowed = COARSEST * corridor.unit + 8 * EPS * abs(corridor.center)
    if not f.rounding[beta != 0].max(initial=0) <= allowed:
        raise too_coarse(state)
    return f, (lo, hi)


def _state_of(corridor: Corridor, ceiling: float, scale: float) -> State:
    """The dual, with a variable for each constraint, and f divided by `scale`."""
    gram = gram_of_rows(corridor.kernel, corridor.X, corridor.rows)
    target = corridor.levels - corridor.center
    # A FeatureGram moves the origin, which changes the target unless Σβ = 0.
    if isinstance(gram, FeatureGram):
        target = target - corridor.total * (gram.features @ gram.origin)
    count = corridor.total / corridor.C
    count = round(count) if math.isclose(count, round(count), rel_tol=1e-12) else count
    bound = corridor.signs * ceiling
    lower, upper = np.minimum(bound, 0.0), np.maximum(bound, 0.0)
    return State(gram, target / scale, lower, upper, count * ceiling)

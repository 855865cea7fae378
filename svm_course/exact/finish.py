"""From any starting point to a certified Solution, or to the reason that there is none."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from svm_course._support.display import vector
from svm_course._support.inputs import EPS, row_keys
from svm_course.errors import NotSeparableError, PrecisionError
from svm_course.exact.gram import FeatureGram, Gram
from svm_course.exact.settle import Unbounded, settle, too_coarse
from svm_course.exact.state import State, heavier_label
from svm_course.function import COARSEST
from svm_course.kernels import Linear
from svm_course.kernels.definite import require_psd, require_psd_on_support
from svm_course.kkt.conditions import check_kkt
from svm_course.problem import Problem
from svm_course.solution import Solution

Model = TypeVar("Model")
USE_SLACK = "Allow slack with the soft margin: soft_margin(X, y, C=1.0), or any finite C."


def finish(problem: Problem, state: State) -> Solution:
    """Settle the active set exactly, and put b in the middle of its interval."""
    if problem.hard and not isinstance(state.gram, FeatureGram):
        _refuse_contradictions(problem)
    try:
        return certified(state, lambda: _solution(problem, state))
    except Unbounded as unbounded:
        raise _explain(problem, state.gram, unbounded.ray) from None


def certified(state: State, read_off: Callable[[], Model]) -> Model:
    """Settle the state, and return its model only if that passes `check_kkt`.

    `read_off` builds the model from the state. The check is skipped where the state's own residuals
    already prove the model optimal, which they do unless their error comes near its tolerance.
    """
    for _ in range(2):
        settle(state)
        model = read_off()
        if state.proves_optimality() or check_kkt(model):
            return model
        state.refresh()
    raise too_coarse(state)


def _solution(problem: Problem, state: State) -> Solution:
    """The Solution for an optimal state, undoing the solver's shifts of the origin and target."""
    require_psd_on_support(problem.kernel, problem.X, state.beta)
    (lo, hi), magnitude = state.survey.b_interval, state.survey.magnitude
    w, scores, offset = None, state.scores.copy(), heavier_label(problem)
    if isinstance(state.gram, FeatureGram):
        w = state.w.copy()
        if magnitude <= 1e-10 and _is_only_rounding(w, state):
            w[:] = scores[:] = 0.0
        at_origin = float(w @ state.gram.origin)
        magnitude += float(np.abs(w) @ np.abs(state.gram.origin))
        scores, offset = scores + at_origin, offset - at_origin
    lo, hi = lo + offset, hi + offset
    if not 8 * EPS * (magnitude + abs(lo)) <= COARSEST:
        raise too_coarse(state)
    return Solution.of(problem, state.beta.copy(), (lo + hi) / 2, w, (lo, hi), scores)


def _is_only_rounding(w: np.ndarray, state: State) -> bool:
    """Whether w is merely what is left of a sum Σβx that cancels."""
    rounding = 16 * EPS * state.survey.mass * np.abs(state.features).max(axis=0)
    return bool((np.abs(w) <= rounding).all())


def _refuse_contradictions(problem: Problem) -> None:
    """Look for one input with both labels, which no kernel can separate."""
    first: dict[object, int] = {}
    keys = row_keys(problem.X)
    for i in np.flatnonzero(problem.weight).tolist():
        j = first.setdefault(keys[i], i)
        if problem.y[i] != problem.y[j]:
            raise NotSeparableError(
                f"The classes are not separable: rows {j} and {i} are the same point with "
                f"opposite labels. {USE_SLACK}",
                np.isin(np.arange(len(problem.y)), (i, j)).astype(float),
            )


def _explain(problem: Problem, gram: Gram, ray: np.ndarray) -> ValueError:
    """The error for an unbounded dual: the classes overlap, or float64 cannot tell.

    The dual improves forever along `ray`, which has Σβφ(x) = 0 and Σβ = 0. So its positive and
    negative parts give one point that lies in the convex hulls of both classes.
    """
    used = np.flatnonzero(ray)
    require_psd(problem.kernel, problem.X[used])
    ray = ray / np.where(ray > 0, ray[ray > 0].sum(), -ray[ray < 0].sum())
    if isinstance(gram, FeatureGram):
        features = gram.features
        proven = (np.abs(ray @ features) <= 1e-13 * np.abs(features).max(axis=0)).all()
    elif isinstance(problem.kernel, Linear):  # The points are sparse.
        proven = (np.abs(ray @ problem.X) <= 1e-11 * (np.abs(ray) @ abs(problem.X))).all()
    else:
        proven = not problem.kernel.separates_all  # If it does, the ray comes from rounding.
    if not proven:
        return PrecisionError(
            f"With {problem.kernel} the classes come so close, at the scale of the data, that "
            f"float64 cannot resolve a margin between them. {USE_SLACK}"
        )
    weights, point = np.abs(ray), None
    where = f"with {problem.kernel}, their convex hulls meet in feature space (to within rounding)"
    if isinstance(problem.kernel, Linear):
        point = np.maximum(ray, 0) @ problem.X
        shown = vector(point, 1e-13 * (weights @ abs(problem.X)))
        where = f"the point {shown} lies in both convex hulls"
    return NotSeparableError(f"The classes are not separable: {where}. {USE_SLACK}", weights, point)

"""Turn somebody else's answer into a Solution, for the checks to judge."""

import math
from typing import Any

import numpy as np

from svm_course._support.inputs import as_vector, is_sparse
from svm_course.kernels import Linear, kernel_of_svc
from svm_course.problem import Problem
from svm_course.solution import Solution


def candidate(
    X: Any,
    y: Any,
    alpha: Any,
    b: Any = None,
    w: Any = None,
    C: float = math.inf,
    kernel: Any = Linear(),
    sample_weight: Any = None,
) -> Solution:
    """Your own alpha and b as a Solution, for `check_kkt` to judge. w defaults to Σ αᵢyᵢxᵢ.

    Each may be a number or an array, a solved cvxpy variable, or for alpha a constraint.
    `candidate(X, y, svc)` takes everything from an `SVC` that was fitted to X and y, except
    its `sample_weight`, which it does not keep: if you gave one, give it again here.
    """
    if hasattr(alpha, "get_params"):
        return _from_svc(X, y, alpha, sample_weight)
    problem = Problem.of(X, y, C, kernel, None, sample_weight)
    return _claim(problem, _value(alpha), _value(b), _value(w))


def _claim(problem: Problem, alpha: Any, b: Any, w: Any = None) -> Solution:
    """The Solution with these numbers, whose shapes are checked but whose optimality is not."""
    if b is None:
        raise ValueError("b is missing. Give the intercept too: candidate(X, y, alpha, b).")
    if np.shape(alpha)[:-1] == (1,) and np.size(alpha) < len(problem.y):
        raise ValueError(
            f"alpha has {np.size(alpha)} entries for {len(problem.y)} points. If it is an SVC's "
            "dual_coef_, which skips the zeros, pass the SVC itself: candidate(X, y, svc)."
        )
    beta = as_vector(alpha, len(problem.y), "alpha") * problem.y
    if w is None and isinstance(problem.kernel, Linear) and not is_sparse(problem.X):
        w = beta @ problem.X
    return Solution.of(problem, beta, 0.0).replace(w=w, b=b)


def _value(thing: Any) -> Any:
    """The value of a cvxpy expression or the multiplier of a constraint. Others stay as is."""
    if not type(thing).__module__.startswith("cvxpy."):
        return thing
    value = thing.dual_value if hasattr(thing, "dual_value") else thing.value
    if value is None:
        raise ValueError("cvxpy has no value for this. Solve the program, and check its status.")
    return value


def _from_svc(X: Any, y: Any, svc: Any, sample_weight: Any) -> Solution:
    if type(svc).__name__ not in ("SVC", "ExactSVC") or not hasattr(svc, "dual_coef_"):
        raise ValueError(f"{svc!r} is not a fitted SVC. Pass SVC(...).fit(X, y) itself.")
    weights = dict(zip(svc.classes_.tolist(), svc.class_weight_.tolist(), strict=True))
    kernel = kernel_of_svc(svc.kernel, svc._gamma, svc.degree, svc.coef0)
    problem = Problem.of(X, y, svc.C, kernel, weights, sample_weight)
    if svc.shape_fit_ != np.shape(X):
        raise ValueError(
            f"The SVC was fitted to data of shape {svc.shape_fit_}, but X has shape "
            f"{np.shape(X)}. Pass the very X and y that it was fitted to."
        )
    beta, used = np.zeros(len(problem.y)), svc.dual_coef_
    beta[svc.support_] = used.toarray() if hasattr(used, "toarray") else used
    return _claim(problem, beta * problem.y, svc.intercept_)

"""The KKT conditions of the SVM. Each function gives a relative residual, which is 0 if it holds.

Together they prove an answer optimal. Everything is recomputed from the data, so the checks do not
trust the solver.
"""

from functools import singledispatch
from typing import Any

import numpy as np

from svm_course._support.inputs import positive
from svm_course.function import Function
from svm_course.kernels import Linear
from svm_course.kkt import tolerance
from svm_course.kkt.report import KKTReport, SlacknessReport
from svm_course.kkt.tolerance import TOLERANCE, ratio
from svm_course.solution import Solution


def stationarity_in_w(f: Function) -> float:
    """w = Σ αᵢyᵢφ(xᵢ). Where f has no w of its own, it is defined by this sum."""
    if f.w is None:
        return 0.0
    total, rounding = tolerance.feature_sum(f)
    size = max(np.abs(f.w).max(), np.abs(total).max())
    return ratio(np.abs(f.w - total), size + rounding / TOLERANCE)


def stationarity_in_b(sol: Solution) -> float:
    """Σ αᵢyᵢ = 0."""
    return ratio(abs(sol.alpha @ sol.y), np.abs(sol.alpha).sum())


def primal_feasibility(sol: Solution) -> float:
    """yᵢf(xᵢ) ≥ 1. The soft margin cannot fail this, as its slack is whatever is needed."""
    return float(sol.slack[sol.problem.weight > 0].max()) if sol.problem.hard else 0.0


def dual_feasibility(sol: Solution) -> float:
    """0 ≤ αᵢ ≤ C."""
    outside = np.maximum(-sol.alpha, sol.alpha - sol.problem.ceiling)
    return ratio(outside.max(initial=0), np.abs(sol.alpha).max())


def complementary_slackness(sol: Solution) -> np.ndarray:
    """At each point, either yᵢf(xᵢ) = 1, or else αᵢ = 0 beyond the margin and C short of it."""
    proper = 0.0 if sol.problem.hard else np.where(sol.margins < 1, sol.problem.ceiling, 0.0)
    return np.minimum(np.abs(sol.margins - 1), tolerance.error_in_alpha(sol, proper))


def primal_value(sol: Solution, least_slack: float = 0.0) -> float:
    """½‖w‖² + C·Σξᵢ, counting only slack above `least_slack`."""
    slack = np.where(sol.slack > least_slack, sol.slack, 0.0)
    return sol.norm**2 / 2 + (0.0 if sol.problem.hard else float(sol.problem.ceiling @ slack))


def dual_value(sol: Solution) -> float:
    """Σαᵢ − ½‖Σ αᵢyᵢφ(xᵢ)‖²."""
    return float(sol.alpha.sum()) - tolerance.squared_sum(sol.function)[0] / 2


@singledispatch
def check_kkt(solution: Any, tol: float = TOLERANCE) -> KKTReport:
    """Check stationarity, both feasibilities, complementary slackness and the duality gap.

    Residuals are relative to the problem's scale, and allow for float64's rounding at that scale.
    The report tells an answer that is right to a solver's tolerance from a wrong one. It also
    judges a ν-SVM, a regression or a one-class SVM, each by its own conditions.
    """
    sol = _recomputed(solution)
    dual = dual_value(sol)
    rounding = tolerance.squared_sum(sol.function)[1] + float(np.abs(sol.alpha) @ sol.rounding)
    return KKTReport(
        stationarity_w=stationarity_in_w(sol.function),
        stationarity_b=stationarity_in_b(sol),
        primal_feasibility=primal_feasibility(sol),
        dual_feasibility=dual_feasibility(sol),
        complementary_slackness=float(complementary_slackness(sol).max()),
        duality_gap=tolerance.duality_gap(lambda least: primal_value(sol, least), dual, rounding),
        primal_value=primal_value(sol),
        dual_value=dual,
        tol=positive(tol, "tol"),
        hard=sol.problem.hard,
        wording={"stationarity_w": "w = Σ αᵢyᵢxᵢ"} if isinstance(sol.kernel, Linear) else {},
    )


@singledispatch
def check_complementary_slackness(solution: Any, tol: float = TOLERANCE) -> SlacknessReport:
    """Check that α = 0 wherever yf(x) > 1, and that α = C wherever yf(x) < 1.

    For the hard margin the condition is α = 0 wherever yf(x) ≠ 1. A point's residual is the
    smaller of two relative errors: in its margin, and in its alpha. A regression or a one-class
    SVM is judged by its own rule.
    """
    sol = _recomputed(solution)
    return SlacknessReport(sol, complementary_slackness(sol), positive(tol, "tol"))


def _recomputed(solution: Any) -> Solution:
    """A copy without the solver's cached values, so that f is computed again from the data."""
    if not isinstance(solution, Solution):
        raise ValueError(
            f"The checks take a Solution, not {type(solution).__name__}. To judge your own "
            "numbers, pass candidate(X, y, alpha, b), and for an SVC, candidate(X, y, svc)."
        )
    return solution.replace()

"""The ν-SVM, as the soft margin at the one price C where Σα = νnC.

The share Σα/(nC) falls as C grows, and is piecewise linear in 1/C. So a search that interpolates
between exact soft-margin fits ends on the exact answer, once two of them lie on the last piece.
"""

import dataclasses
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from numbers import Real
from typing import Any

import numpy as np

from svm_course._support.display import Rows, number
from svm_course._support.inputs import EPS, require_at_most
from svm_course._support.numerics import root
from svm_course.errors import PrecisionError
from svm_course.exact.gram import SMALL, Gram, KernelGram, gram_of
from svm_course.exact.state import state_of
from svm_course.kernels import Linear
from svm_course.kkt.conditions import check_kkt
from svm_course.kkt.report import KKTReport
from svm_course.kkt.tolerance import TOLERANCE
from svm_course.problem import Problem
from svm_course.solution import Solution
from svm_course.solvers import fast
from svm_course.solvers.smo import smo
from svm_course.solvers.warm import carry_over

SAME = 1e-12  # Two values of Σα/(nC) with this relative difference count as equal.
HIGHEST_PRICE = 1e15  # the highest price tried, for points of unit size
# Up to this many points, one run of SMO on all of K is cheaper than several fits.
MOST_FOR_GUESS = 1000
STIFF = 1e3  # the weight of a penalty that stands in for a constraint
VANISHING = 1e-10  # below this ‖w‖²/Σα, the ν-SVM's own w and margin level are 0


class NuRangeError(ValueError):
    """ν is outside the range that these data allow. `limit` is the nearest end of that range."""

    def __init__(self, message: str, limit: float = math.nan) -> None:
        super().__init__(message)
        self.limit = limit


@dataclass(frozen=True, eq=False, repr=False)
class NuSolution(Solution):
    """A ν-SVM, with f rescaled so that its margins are at ±1, as scikit-learn does.

    That makes it the soft margin at the price `C`. The ν program's own margin level is
    m = 1/(nC), and its α, w and b are m times these.
    """

    nu: float

    @staticmethod
    def from_soft(sol: Solution, nu: float) -> "NuSolution":
        """The soft margin's Solution, as the answer for this ν."""
        return NuSolution(sol.problem, sol.function, sol.b_interval, nu)

    def _table(self) -> tuple[list[str], Rows, str]:
        header, rows, caption = super()._table()
        return header, rows, f"ν = {number(self.nu)} gives: {caption}"


@dataclass(frozen=True, repr=False)
class NuReport(KKTReport):
    """The soft margin's conditions, and the one that ties C to ν."""

    sum_of_alphas: float

    def _statements(self) -> dict[str, str]:
        return {"sum_of_alphas": "Σ αᵢ = νnC", **super()._statements()}


@check_kkt.register
def _check_nu(solution: NuSolution, tol: float = TOLERANCE) -> NuReport:
    report = check_kkt.dispatch(Solution)(solution, tol)
    return NuReport(**vars(report), sum_of_alphas=_error_in_share(solution))


def _error_in_share(sol: NuSolution) -> float:
    """The relative error in Σα = νnC. Since Σα = ‖w‖² + C·Σξ, it is known only as well as f is."""
    return abs(_share(sol) - sol.nu) / (sol.nu * (1 + sol.rounding.max() / TOLERANCE))


def as_fraction(nu: Any) -> float:
    """A ν above 0 and at most 1."""
    if not (isinstance(nu, Real) and 0 < float(nu) <= 1):
        raise ValueError(f"nu must be above 0 and at most 1, but it is {nu!r}. Try nu=0.2.")
    return float(nu)


def feasible(nu: Any, y: np.ndarray) -> float:
    """Check ν: each class must supply ν/2 of the alphas, and a point has at most 1/n to give."""
    most, fewer = _largest(y), min((y < 0).sum(), (y > 0).sum())
    if isinstance(nu, Real) and float(nu) > most * (1 + SAME):
        raise NuRangeError(
            f"nu = {nu} is infeasible. The smaller class has {fewer} of the {len(y)} points, so "
            f"the largest feasible nu is 2·{fewer}/{len(y)}. "
            f"Use {_digits(most * (1 + SAME / 2), math.floor)} or less.",
            most,
        )
    return min(as_fraction(nu), most)


def fit_nu_svm(X: Any, y: Any, nu: float = 0.5, kernel: Any = Linear()) -> NuSolution:
    """The answer of `nu_svm`, from the fast solver."""
    problem = Problem.of(X, y, 1.0, kernel)
    require_at_most(len(problem.y), fast.MAX_POINTS, "fit_nu_svm", "Train on a sample of them.")
    nu, gram = feasible(nu, problem.y), gram_of(problem.kernel, problem.X)
    few = len(gram.X) <= (MOST_FOR_GUESS if isinstance(gram, KernelGram) else SMALL)
    return search(problem, gram, nu, _rough_guess(gram, problem.y, nu) if few else None)


def _rough_guess(gram: Gram, y: np.ndarray, nu: float) -> np.ndarray:
    """Roughly the ν program's α, which saves most of the search on a small problem.

    SMO keeps Σαy = 0 by itself. To keep Σα where it starts, add a stiff penalty on its change.
    """
    n, K = len(y), gram.at_unit_size()
    beta = (y * nu * n / (n + y * y.sum())).clip(-1, 1)
    lower, upper, residual = np.minimum(y, 0.0), np.maximum(y, 0.0), -K @ beta
    K += np.outer(STIFF * y, y)
    smo(K, beta, lower, upper, residual, 1e-2, 3 * n)
    return np.abs(beta) / n


def search(problem: Problem, gram: Gram, nu: float, guess: np.ndarray | None = None) -> NuSolution:
    """The exact ν-SVM, from a guess at the ν program's α or from scratch."""
    sol = _first_fit(problem, gram, guess)

    def refit(t: float) -> Solution:
        nonlocal sol
        if not math.isclose(t * sol.C, 1, rel_tol=EPS):
            priced = dataclasses.replace(problem, C=1 / t)
            sol = fast.solve(priced, gram, carry_over(sol, priced))
        return sol

    @cache
    def excess(t: float) -> float:
        """How far the share is above ν at the price 1/t."""
        share = _share(refit(t))
        return 0.0 if math.isclose(share, nu, rel_tol=SAME) else share - nu

    t = _root(excess, 1 / sol.C, 1.0 if guess is None else 1e-3, gram.lift**2 / HIGHEST_PRICE)
    if t is not None and refit(t).norm:
        level = _level(sol.y, sol.alpha, sol.C, sol.scores)
        if not math.isclose(level, 1):  # a range of prices gives this ν: take its middle
            refit(t * level)
    if t is None or sol.norm**2 <= VANISHING * sol.alpha.sum():
        raise _too_small(nu, sol)
    found = NuSolution.from_soft(sol, nu)
    if not _error_in_share(found) <= TOLERANCE:
        raise PrecisionError(
            f"With {problem.kernel} at this scale, float64 cannot find the price C that gives "
            f"nu = {number(nu)}. Center and scale the features (standardize them)."
        )
    return found


def _first_fit(problem: Problem, gram: Gram, guess: np.ndarray | None) -> Solution:
    """The soft margin at the price that the guess implies, or else at one that suits the scale."""
    n, C, beta = len(problem.y), 1 / gram.lift**2, None
    if guess is not None:
        alpha, state = np.round(guess * n, 5).clip(0, 1), state_of(problem, gram)
        state.move(np.arange(n), guess * n * problem.y)
        level = _level(problem.y, alpha, 1.0, state.scores)
        if level > 1e-6 / C:  # else w is all but 0, and the guess says nothing about C
            C, beta = 1 / level, alpha * problem.y / level
    return fast.solve(dataclasses.replace(problem, C=C), gram, beta)


def _root(excess: Callable[[float], float], t: float, stride: float, least: float) -> float | None:
    """Where an increasing function is 0, or None if that is below `least` or beyond float64.

    The search starts at t and takes growing steps. The first changes t by the fraction `stride`.
    """
    sign, before = math.copysign(1, excess(t)), t
    try:
        while excess(t) * sign > 0:
            if sign > 0 and t < least:
                return None
            before, t = t, t / (1 + stride) ** sign
            stride = min(10 * stride, 2 * stride + 1, 31)
    except PrecisionError:
        return None
    return root(excess, t, before) if excess(t) else t


def _share(sol: Solution) -> float:
    return float(sol.alpha.sum() / (len(sol.y) * sol.C))


def _largest(y: np.ndarray) -> float:
    return float((len(y) - abs(y.sum())) / len(y))


def _level(y: np.ndarray, alpha: np.ndarray, ceiling: float, scores: np.ndarray) -> float:
    """The value of y·f on the margin: half the difference in f between the two margins.

    Where KKT allows a class's margin a range of scores, it is put in the middle of that range.
    """
    edges = []
    for sign in (-1, 1):
        own, heights = alpha[y == sign], sign * scores[y == sign]
        lo = heights[own > 0].max(initial=heights.min())
        edges.append((lo + heights[own < ceiling].min(initial=heights.max())) / 2)
    return float(np.mean(edges))


def _too_small(nu: float, last_fit: Solution) -> NuRangeError:
    """The share at the highest price is the least average hinge loss, which ν must exceed."""
    least, most = _share(last_fit), _largest(last_fit.y)
    advice = f"Use a nu of {_digits(least * (1 + 1e-6), math.ceil)} or more, or"
    if least >= most * (1 - 1e-6):
        advice = "That is so for every feasible nu: use"
    return NuRangeError(
        f"nu = {number(nu)} is too small for these data. With {last_fit.kernel} the classes "
        "overlap so much that the optimum has w = 0, or a w too near 0 for float64, and "
        f"classifies nothing. {advice} a more flexible kernel on standardized features.",
        least,
    )


def _digits(value: float, rounding: Callable[[float], int]) -> str:
    """Four significant digits, rounded in the direction that keeps the advice true."""
    step = 10.0 ** (math.floor(math.log10(value)) - 3)
    return number(rounding(value / step) * step)

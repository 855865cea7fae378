"""Judge any candidate by the KKT conditions, recomputing everything from the data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import singledispatch
from typing import Any

import numpy as np

from svm_course._support.display import Rows, Tabular
from svm_course._support.inputs import EPS, positive
from svm_course.kernels import Linear
from svm_course.solution import Solution

TOLERANCE = 1e-8
MOST_ROWS = 15


@dataclass(frozen=True, repr=False)
class KKTReport(Tabular):
    """One relative residual for each condition. A condition holds if its residual is ≤ `tol`."""

    stationarity_w: float
    stationarity_b: float
    primal_feasibility: float
    dual_feasibility: float
    complementary_slackness: float
    duality_gap: float
    primal_value: float
    dual_value: float
    tol: float
    hard: bool
    wording: Mapping[str, str] = field(default_factory=dict, kw_only=True, hash=False)

    def _statements(self) -> dict[str, str]:
        return {
            "stationarity_w": "w = Σ αᵢyᵢφ(xᵢ)",
            "stationarity_b": "Σ αᵢyᵢ = 0",
            "primal_feasibility": "yᵢf(xᵢ) ≥ 1" + " − ξᵢ, ξᵢ ≥ 0" * (not self.hard),
            "dual_feasibility": "αᵢ ≥ 0" if self.hard else "0 ≤ αᵢ ≤ C",
            "complementary_slackness": "αᵢ(yᵢf(xᵢ) − 1) = 0"
            if self.hard
            else "αᵢ(yᵢf(xᵢ) − 1 + ξᵢ) = 0, (C − αᵢ)ξᵢ = 0",
            "duality_gap": f"primal {self.primal_value:.6g} = dual {self.dual_value:.6g}",
            **self.wording,  # a relative of the SVM states the conditions in its own terms
        }

    @property
    def residuals(self) -> dict[str, float]:
        """The residuals by name."""
        return {name: getattr(self, name) for name in self._statements()}

    @property
    def failed(self) -> list[str]:
        """The names of the conditions that do not hold."""
        return [name for name, residual in self.residuals.items() if not residual <= self.tol]

    @property
    def ok(self) -> bool:
        """Whether every condition holds, which proves the candidate optimal."""
        return not self.failed

    def __bool__(self) -> bool:
        return self.ok

    def _table(self) -> tuple[list[str], Rows, str]:
        rows = [
            (name.replace("y_w", "y in w").replace("y_b", "y in b").replace("_", " "), statement)
            + (
                (f"{getattr(self, name):.2g}", "✗ fails")
                if name in self.failed
                else (f"≤ {self.tol:g}", "✓ holds")
            )
            for name, statement in self._statements().items()
        ]
        caption = "KKT holds: this is an optimum" if self.ok else "KKT fails"
        return ["condition", "statement", "relative residual", "verdict"], rows, caption


@dataclass(frozen=True, eq=False, repr=False)
class SlacknessReport(Tabular):
    """Complementary slackness, point by point."""

    solution: Solution
    residuals: np.ndarray
    tol: float

    @property
    def holds(self) -> np.ndarray:
        """Whether each point's alpha agrees with its margin."""
        return self.residuals <= self.tol

    @property
    def violators(self) -> np.ndarray:
        """The indices of the points where it does not."""
        return np.flatnonzero(~self.holds)

    @property
    def ok(self) -> bool:
        """Whether it holds at every point."""
        return bool(self.holds.all())

    def __bool__(self) -> bool:
        return self.ok

    @property
    def verdicts(self) -> list[str]:
        """A sentence for each point."""
        sol, verdicts = self.solution, []
        for margin, alpha, holds in zip(sol.margins, sol.alpha, self.holds, strict=True):
            if abs(margin - 1) <= self.tol:
                reason = "on the margin" + (", yet α = 0" if alpha == 0 else "")
            elif margin > 1:
                reason = "beyond the margin, so α " + ("= 0" if holds else "must be 0")
            elif sol.problem.hard:
                reason = "short of the margin (infeasible), " + ("α = 0" if holds else "yet α ≠ 0")
            else:
                reason = "short of the margin, so α " + ("= C" if holds else "must be C")
            verdicts.append(("✓ " if holds else "✗ ") + reason)
        return verdicts

    def _facts(self) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """The table's columns, and how far each point is from the margin."""
        sol = self.solution
        return {"label": sol.labels, "α": sol.alpha, "y·f(x)": sol.margins}, np.abs(sol.margins - 1)

    def _table(self) -> tuple[list[str], Rows, str]:
        n, verdicts, (columns, distances) = len(self.holds), self.verdicts, self._facts()
        shown = np.arange(n)
        if n > MOST_ROWS:  # failures first, then the points nearest the margin
            shown = np.lexsort((distances, self.holds))[:MOST_ROWS]
        rows = [(i, *(column[i] for column in columns.values()), verdicts[i]) for i in shown]
        caption = "Complementary slackness " + (
            f"holds at all {n} points"
            if self.ok
            else f"fails at {len(self.violators)} of {n} points"
        )
        return (
            ["point", *columns, "verdict"],
            rows,
            caption + (f" ({MOST_ROWS} shown)" * (n > MOST_ROWS)),
        )


@singledispatch
def check_complementary_slackness(solution: Any, tol: float = TOLERANCE) -> SlacknessReport:
    """Check that α = 0 wherever yf(x) > 1, and that α = C wherever yf(x) < 1.

    For the hard margin the condition is α = 0 wherever yf(x) ≠ 1. A point's residual is the
    smaller of two relative errors: in its margin, and in its alpha. A regression or a one-class
    SVM is judged by its own rule.
    """
    sol = _recomputed(solution)
    return SlacknessReport(sol, _slackness(sol), positive(tol, "tol"))


@singledispatch
def check_kkt(solution: Any, tol: float = TOLERANCE) -> KKTReport:
    """Check stationarity, both feasibilities, complementary slackness and the duality gap.

    Residuals are relative to the problem's scale, and allow for float64's rounding at that scale.
    It also judges a ν-SVM, a regression or a one-class SVM, each by its own conditions.
    """
    sol = _recomputed(solution)
    alpha, ceiling, hard = sol.alpha, sol.problem.ceiling, sol.problem.hard
    total = float(np.abs(alpha).sum())
    stationarity_w, dual_square, doubt = stationarity(sol)
    primal = sol.norm**2 / 2 + (0.0 if hard else float(ceiling @ sol.slack))
    dual = float(alpha.sum()) - dual_square / 2
    doubt += float(np.abs(alpha) @ sol.rounding)
    outside = np.maximum(-alpha, alpha - ceiling).max(initial=0)
    return KKTReport(
        stationarity_w=stationarity_w,
        stationarity_b=ratio(abs(sol.beta.sum()), total),
        primal_feasibility=float(sol.slack[ceiling > 0].max()) if hard else 0.0,
        dual_feasibility=ratio(outside, np.abs(alpha).max()),
        complementary_slackness=float(_slackness(sol).max()),
        duality_gap=relative_gap(primal, dual, doubt),
        primal_value=primal,
        dual_value=dual,
        tol=positive(tol, "tol"),
        hard=hard,
        wording={"stationarity_w": "w = Σ αᵢyᵢxᵢ"} if isinstance(sol.kernel, Linear) else {},
    )


def _recomputed(solution: Solution) -> Solution:
    """A copy that has forgotten whatever its solver worked out."""
    if not isinstance(solution, Solution):
        raise ValueError(
            f"The checks take a Solution, not {type(solution).__name__}. "
            "To judge your own numbers, pass candidate(X, y, alpha, b)."
        )
    return solution.replace()


def ratio(error: float, scale: float) -> float:
    """A relative error, which is 0 for no error even on a scale of 0."""
    return float(error / scale) if error else 0.0


def relative_gap(primal: float, dual: float, doubt: float, least: float = 0.0) -> float:
    """The duality gap, on a scale of at least `least`. Rounding (`doubt`) excuses up to 1%."""
    size = max(abs(primal), abs(dual), least)
    return ratio(abs(primal - dual), size + min(doubt, size / 100) / TOLERANCE)


def stationarity(sol: Solution) -> tuple[float, float, float]:
    """The relative error in w = Σαyφ(x), then ‖Σαyφ(x)‖² and its rounding error."""
    if sol.weights is None:  # f is defined by alpha, so this condition holds by construction
        return 0.0, sol.norm**2, 0.0
    features = sol.kernel.features(sol.X)
    # Given Σαy = 0, which has its own residual, the origin is free to sit among the points.
    balanced = abs(sol.beta.sum()) <= TOLERANCE * np.abs(sol.alpha).sum()
    if balanced:
        features = features - np.median(features, axis=0)
    implied = sol.beta @ features
    rounding = 64 * EPS * np.abs(sol.alpha).sum() * np.abs(features).max(axis=0)
    scale = max(np.abs(sol.weights).max(), np.abs(implied).max()) + rounding / TOLERANCE
    residual = max(map(ratio, np.abs(sol.weights - implied), scale))
    return residual, float(implied @ implied), float(rounding @ (np.abs(implied) + rounding))


def _slackness(sol: Solution) -> np.ndarray:
    excess = sol.margins - 1
    proper = 0.0 if sol.problem.hard else np.where(excess < 0, sol.problem.ceiling, 0.0)
    # An error in alpha is negligible only if it is so beside the largest, and in its effect on f.
    largest = np.abs(sol.alpha).max()
    leverage = np.maximum(np.abs(sol.kernel.diagonal(sol.X)), 1 / largest if largest else 1e300)
    with np.errstate(over="ignore"):
        return np.minimum(np.abs(excess), np.abs(sol.alpha - proper) * leverage)

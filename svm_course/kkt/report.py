"""The verdicts of the KKT checks, as values and as tables."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from svm_course._support.display import Rows, Tabular
from svm_course.kkt.tolerance import passing_tol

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
        """The formula that the table shows for each condition, by the name of its residual."""
        return {
            "stationarity_w": "w = Σ αᵢyᵢφ(xᵢ)",
            "stationarity_b": "Σ αᵢyᵢ = 0",
            "primal_feasibility": "yᵢf(xᵢ) ≥ 1" + " − ξᵢ, ξᵢ ≥ 0" * (not self.hard),
            "dual_feasibility": "αᵢ ≥ 0" if self.hard else "0 ≤ αᵢ ≤ C",
            "complementary_slackness": "αᵢ(yᵢf(xᵢ) − 1) = 0"
            if self.hard
            else "αᵢ(yᵢf(xᵢ) − 1 + ξᵢ) = 0, (C − αᵢ)ξᵢ = 0",
            "duality_gap": f"primal {self.primal_value:.6g} = dual {self.dual_value:.6g}",
            **self.wording,  # Another model, such as regression, gives its own formulas.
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

    @property
    def passing_tol(self) -> float | None:
        """A `tol` that the answer passes if it is right to a solver's tolerance; else None."""
        return passing_tol(float(np.max(list(self.residuals.values()))))

    def __bool__(self) -> bool:
        return self.ok

    def _table(self) -> tuple[list[str], Rows, str]:
        rows, near = [], self.passing_tol
        for name, statement in self._statements().items():
            verdict = (f"≤ {self.tol:g}", "✓ holds")
            if name in self.failed:
                verdict = (f"{getattr(self, name):.2g}", "≈ nearly" if near else "✗ fails")
            # This turns "stationarity_w" into "stationarity in w", and likewise for b.
            title = name.replace("y_w", "y in w").replace("y_b", "y in b").replace("_", " ")
            rows.append((title, statement, *verdict))
        caption = "KKT holds: this is an optimum" if self.ok else "KKT fails"
        if near and not self.ok:
            caption = f"Not exact, but right to a solver's tolerance: KKT holds with tol={near:g}"
        return ["condition", "statement", "relative residual", "verdict"], rows, caption


@dataclass(frozen=True, eq=False, repr=False)
class SlacknessReport(Tabular):
    """Complementary slackness, point by point."""

    solution: Any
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
        if not self.ok and (near := passing_tol(self.residuals.max())):
            caption += f", but only by a solver's tolerance: it holds with tol={near:g}"
        return (
            ["point", *columns, "verdict"],
            rows,
            caption + (f" ({MOST_ROWS} shown)" * (n > MOST_ROWS)),
        )

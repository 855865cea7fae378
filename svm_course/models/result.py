"""The result of a regression or a one-class SVM, and the KKT conditions that judge it.

Both solve the problem in `corridor.py`, whose constraints are lower and upper bounds on f(xᵢ). The
corridor is the range between those bounds.
"""

import dataclasses
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from svm_course._support.display import Rows, number
from svm_course._support.inputs import as_vector, positive
from svm_course.function import ON_MARGIN, Fitted, Function
from svm_course.kkt.conditions import check_complementary_slackness, check_kkt, stationarity_in_w
from svm_course.kkt.report import KKTReport, SlacknessReport
from svm_course.kkt.tolerance import TOLERANCE, duality_gap, ratio, squared_sum
from svm_course.models.corridor import Corridor
from svm_course.problem import frozen
from svm_course.solution import Answer, nearly_parallel


@dataclass(frozen=True, eq=False, repr=False)
class CorridorSolution(Answer, Fitted):
    """The function f(x) = Σ βᵢk(xᵢ, x) + b, with the problem that it answers."""

    corridor: Corridor
    function: Function
    b_interval: tuple[float, float] = (-math.inf, math.inf)  # holds every optimal b

    @property
    def support(self) -> np.ndarray:
        """The indices with β ≠ 0."""
        return np.flatnonzero(self.beta)

    @cached_property
    def clearance(self) -> np.ndarray:
        """By how much f meets each constraint: negative if violated, and 0 within rounding."""
        f, corridor = self.function, self.corridor
        room = corridor.signs * ((f.scores + f.b)[corridor.rows] - corridor.levels)
        touches = np.abs(room) <= ON_MARGIN * corridor.unit + f.rounding[corridor.rows]
        return frozen(np.where(touches, 0.0, room))

    @property
    def slack(self) -> np.ndarray:
        """How far f misses each point's corridor."""
        return np.bincount(self.corridor.rows, np.maximum(-self.clearance, 0.0))

    @property
    def outside(self) -> np.ndarray:
        """The indices with slack > 0."""
        return np.flatnonzero(self.slack)

    @property
    def objective(self) -> float:
        """The primal objective."""
        return self.primal_value(0.0)

    def primal_value(self, least_slack: float) -> float:
        """The same, counting only slack above `least_slack` times the scale of f."""
        f, corridor = self.function, self.corridor
        slack = self.slack[self.slack > least_slack * corridor.unit].sum()
        return float(f.norm**2 / 2 + corridor.total * f.b + corridor.C * slack)

    def replace(self, *, beta: Any = None, w: Any = None, b: Any = None) -> Self:
        """A candidate with another beta, w or b, for `check_kkt` to judge."""
        beta = None if beta is None else as_vector(beta, len(self.X), "beta")
        return dataclasses.replace(self, function=self.function.replace(beta, w, b))

    @property
    def _required(self) -> np.ndarray:
        """Each constraint's multiplier unless it holds with equality: C if violated, or else 0."""
        return np.where(self.clearance < 0, self.corridor.C, 0.0)

    def _is_near(self, raw: "CorridorSolution") -> bool:
        return nearly_parallel(self.function, raw.function, self.corridor.unit)

    def _rows(self) -> Rows:
        return [
            ("b", number(round(self.b, 9))),
            ("objective", self.objective),
            ("support vectors", f"{len(self.support)} of {len(self.X)}"),
            ("points outside", len(self.outside)),
            *self._remarks(),
        ]

    def _conditions(self) -> dict[str, str]:
        """The KKT conditions in this machine's own terms."""
        raise NotImplementedError


@check_kkt.register
def _check_corridor(solution: CorridorSolution, tol: float = TOLERANCE) -> KKTReport:
    sol = solution.replace()  # This copy has no cached values, so f is computed from the data.
    f, corridor, beta = sol.function, sol.corridor, sol.beta
    alpha, mass, largest = corridor.multipliers(beta), np.abs(beta).sum(), np.abs(beta).max()

    square, rounding = squared_sum(f)
    dual = float(alpha @ (corridor.signs * (corridor.levels - corridor.center))) - square / 2
    # This is the infeasible part of β: any excess over C, or all of it if its sign is not allowed.
    stray = beta - np.bincount(corridor.rows, corridor.signs * np.minimum(alpha, corridor.C))
    rounding += float((np.abs(beta) + np.bincount(corridor.rows, sol._required)) @ f.rounding)
    return KKTReport(
        stationarity_w=stationarity_in_w(f),
        stationarity_b=ratio(abs(beta.sum() - corridor.total), max(mass, corridor.total)),
        primal_feasibility=0.0,  # slack is defined as whatever the constraints need
        dual_feasibility=ratio(np.abs(stray).max(), largest),
        complementary_slackness=float(_slackness(sol).max()),
        duality_gap=duality_gap(sol.primal_value, dual, rounding, mass * corridor.unit),
        primal_value=sol.objective,
        dual_value=dual,
        tol=positive(tol, "tol"),
        hard=False,
        wording=sol._conditions(),
    )


@dataclass(frozen=True, eq=False, repr=False)
class CorridorSlackness(SlacknessReport):
    """Complementary slackness, point by point, in terms of β and the corridor."""

    @property
    def verdicts(self) -> list[str]:
        """A sentence for each point."""
        verdicts = []
        for room, holds in zip(self._room(), self.holds, strict=True):
            verb = "is" if holds else "must be"
            if room == 0:
                reason = "on the edge" + ("" if holds else ", but β has the wrong sign")
            elif room > 0:
                reason = f"inside, so β {verb} 0"
            else:
                reason = f"outside, so β {verb} at its bound on that side"
            verdicts.append(("✓ " if holds else "✗ ") + reason)
        return verdicts

    def _room(self) -> np.ndarray:
        """Each point's distance to the nearer edge of its corridor, which is negative outside."""
        return self.solution.clearance.reshape(-1, len(self.holds)).min(axis=0)

    def _facts(self) -> tuple[dict[str, np.ndarray], np.ndarray]:
        return {"β": self.solution.beta, "room to the edge": self._room()}, np.abs(self._room())


@check_complementary_slackness.register
def _check_slackness(solution: CorridorSolution, tol: float = TOLERANCE) -> CorridorSlackness:
    sol = solution.replace()
    return CorridorSlackness(sol, _slackness(sol), positive(tol, "tol"))


def _slackness(sol: CorridorSolution) -> np.ndarray:
    """The smaller of the relative errors in f and in β, for each point's worse constraint."""
    corridor = sol.corridor
    largest = np.abs(sol.beta).max() or corridor.C
    errors = np.abs(corridor.multipliers(sol.beta) - sol._required) / largest
    errors = np.minimum(np.abs(sol.clearance) / corridor.unit, errors)
    return errors.reshape(-1, len(sol.X)).max(axis=0)

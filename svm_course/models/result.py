"""The answer to a corridor problem, and the KKT conditions that it is judged by."""

import dataclasses
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from svm_course._support.display import Rows, number
from svm_course._support.inputs import as_vector, positive
from svm_course.function import ON_MARGIN, Function
from svm_course.kernels import Kernel
from svm_course.kkt.conditions import check_complementary_slackness, check_kkt, stationarity_in_w
from svm_course.kkt.report import KKTReport, SlacknessReport
from svm_course.kkt.tolerance import TOLERANCE, duality_gap, ratio, squared_sum
from svm_course.models.corridor import Corridor
from svm_course.problem import frozen
from svm_course.solution import Answer, nearly_parallel


@dataclass(frozen=True, eq=False, repr=False)
class CorridorSolution(Answer):
    """The function f(x) = Σ βᵢk(xᵢ, x) + b, with the problem that it answers."""

    corridor: Corridor
    function: Function
    b_interval: tuple[float, float] = (-math.inf, math.inf)  # holds every optimal b

    @property
    def X(self) -> np.ndarray:
        """The training points."""
        return self.function.X

    @property
    def kernel(self) -> Kernel:
        """The kernel."""
        return self.function.kernel

    @property
    def beta(self) -> np.ndarray:
        """The coefficient of each training point in f."""
        return self.function.beta

    @property
    def w(self) -> np.ndarray:
        """The normal vector, for the linear kernel."""
        return self.function.normal

    @property
    def b(self) -> float:
        """The intercept: the middle of `b_interval`, or its one finite end."""
        return self.function.b

    @property
    def support(self) -> np.ndarray:
        """The indices with β ≠ 0."""
        return np.flatnonzero(self.beta)

    @cached_property
    def clearance(self) -> np.ndarray:
        """How far f is on the right side of each wall. Within rounding of 0, it is exactly 0."""
        f, walls = self.function, self.corridor
        room = walls.signs * ((f.scores + f.b)[walls.rows] - walls.levels)
        touches = np.abs(room) <= ON_MARGIN * walls.unit + f.rounding[walls.rows]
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
        f, walls = self.function, self.corridor
        slack = self.slack[self.slack > least_slack * walls.unit].sum()
        return float(f.norm**2 / 2 + walls.total * f.b + walls.C * slack)

    def decision_function(self, Z: Any) -> np.ndarray:
        """f(z) for each row of Z."""
        return self.function(Z)

    def replace(self, *, beta: Any = None, w: Any = None, b: Any = None) -> Self:
        """A candidate with another beta, w or b, for `check_kkt` to judge."""
        beta = None if beta is None else as_vector(beta, len(self.X), "beta")
        return dataclasses.replace(self, function=self.function.replace(beta, w, b))

    @property
    def _owed(self) -> np.ndarray:
        """The multiplier that each wall must have unless f touches it: C if f is past it, or 0."""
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
    sol = solution.replace()  # a copy that has forgotten whatever was worked out before
    f, walls, beta = sol.function, sol.corridor, sol.beta
    alpha, mass, largest = walls.multipliers(beta), np.abs(beta).sum(), np.abs(beta).max()

    square, rounding = squared_sum(f)
    dual = float(alpha @ (walls.signs * (walls.levels - walls.center))) - square / 2
    # A β of a sign that no wall provides is left over, and so is any excess over C.
    stray = beta - np.bincount(walls.rows, walls.signs * np.minimum(alpha, walls.C))
    rounding += float((np.abs(beta) + np.bincount(walls.rows, sol._owed)) @ f.rounding)
    return KKTReport(
        stationarity_w=stationarity_in_w(f),
        stationarity_b=ratio(abs(beta.sum() - walls.total), max(mass, walls.total)),
        primal_feasibility=0.0,  # slack is defined as whatever the constraints need
        dual_feasibility=ratio(np.abs(stray).max(), largest),
        complementary_slackness=float(_slackness(sol).max()),
        duality_gap=duality_gap(sol.primal_value, dual, rounding, mass * walls.unit),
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
        """Each point's clearance from its nearest wall."""
        return self.solution.clearance.reshape(-1, len(self.holds)).min(axis=0)

    def _facts(self) -> tuple[dict[str, np.ndarray], np.ndarray]:
        return {"β": self.solution.beta, "room to the edge": self._room()}, np.abs(self._room())


@check_complementary_slackness.register
def _check_walls(solution: CorridorSolution, tol: float = TOLERANCE) -> CorridorSlackness:
    sol = solution.replace()
    return CorridorSlackness(sol, _slackness(sol), positive(tol, "tol"))


def _slackness(sol: CorridorSolution) -> np.ndarray:
    """The smaller of the relative errors in f and in β, at each point's worse wall."""
    walls = sol.corridor
    errors = np.abs(walls.multipliers(sol.beta) - sol._owed) / (np.abs(sol.beta).max() or walls.C)
    errors = np.minimum(np.abs(sol.clearance) / walls.unit, errors)
    return errors.reshape(-1, len(sol.X)).max(axis=0)

"""The exact solution for every C at once.

While no point changes sides, alpha is linear in C. Its slope solves a problem of the same form as
the dual, over the points on the margin only. Solving that problem, rather than inverting the
margin points' Gram matrix, is what lets the path pass through duplicates and ties.
"""

import dataclasses
import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_course._support.display import Rows, Tabular, number
from svm_course._support.inputs import as_price, require_at_most
from svm_course._support.progress import progress
from svm_course.errors import PrecisionError
from svm_course.exact.gram import FeatureGram, Gram, gram_of
from svm_course.exact.settle import Unbounded, settle, too_coarse
from svm_course.exact.state import State, state_of
from svm_course.kernels import Linear
from svm_course.problem import Problem, frozen
from svm_course.solution import Solution
from svm_course.solvers.fast import solve

MAX_POINTS = 2000
BLURRED = 1e-8  # the rounding in f at which breakpoints can no longer be told apart


@dataclass(frozen=True, eq=False, repr=False)
class Path(Tabular):
    """alpha as a piecewise linear function of C, exact from 0 to `reach`.

    `reach` is infinite if the path was followed to its end. Otherwise it is `C_max`, or the C
    beyond which float64 cannot place a breakpoint.
    """

    problem: Problem
    gram: Gram
    breakpoints: np.ndarray  # the values of C at which alpha bends, in increasing order
    alphas: np.ndarray  # a row for each breakpoint
    last_slope: np.ndarray  # dα/dC after the last one
    reach: float

    def interpolate(self, C: float) -> np.ndarray:
        """alpha at a C within `reach`, read off the line between two breakpoints."""
        k = int(np.searchsorted(self.breakpoints, C))
        left, alpha = (self.breakpoints[k - 1], self.alphas[k - 1]) if k else (0.0, 0.0)
        if k == len(self.breakpoints):
            return alpha + (C - left) * self.last_slope
        return alpha + (C - left) / (self.breakpoints[k] - left) * (self.alphas[k] - alpha)

    def at(self, C: float) -> Solution:
        """The certified Solution at C. Past `reach` it is a fit that starts from the path's end."""
        problem = dataclasses.replace(self.problem, C=as_price(C))
        known = min(C, self.reach)
        alpha = self.interpolate(known if known < math.inf else self.breakpoints.max(initial=0))
        return solve(problem, self.gram, alpha * problem.y)

    def _table(self) -> tuple[list[str], Rows, str]:
        rows: list[tuple[str, object]] = [("breakpoints", len(self.breakpoints))]
        if len(self.breakpoints):
            rows += [("first, C", self.breakpoints[0]), ("last, C", self.breakpoints[-1])]
        rows.append(
            ("exact for", "every C" if self.reach == math.inf else f"C ≤ {number(self.reach)}")
        )
        return [], rows, f"Regularization path, {self.problem.kernel}"


def regularization_path(
    X: Any,
    y: Any,
    kernel: Any = Linear(),
    C_max: float = math.inf,
    class_weight: Any = None,
    sample_weight: Any = None,
) -> Path:
    """Follow the optimum from C = 0 upward, through every breakpoint up to `C_max`."""
    problem, C_max = Problem.of(X, y, 1.0, kernel, class_weight, sample_weight), as_price(C_max)
    n = len(problem.y)
    require_at_most(n, MAX_POINTS, "the exact path", "Call fit for each C, passing start=.")
    walk = _Walk(problem, gram_of(problem.kernel, problem.X))
    knots, alphas, slope, reach = [], [], walk.find_slope(), 0.0
    with progress("Breakpoints") as bar, suppress(PrecisionError, Unbounded):
        for _ in range(1000 + 50 * n):
            step = walk.distance_to_event()
            C = (walk.C + step) * walk.unit
            if C_max <= C:
                walk.confirm(C_max / walk.unit - walk.C)
                reach = C_max
                break
            walk.advance(step)
            reach, before, slope = C, slope, walk.find_slope()
            if np.abs(slope - before).max() > 1e-13 * np.abs(before).max():
                knots.append(C)
                alphas.append(np.abs(walk.state.beta))
                bar.advance()
            if walk.state.survey.tolerance > BLURRED:
                break
    breakpoints, rows = frozen(np.array(knots)), frozen(np.reshape(alphas, (-1, n)))
    return Path(problem, walk.state.gram, breakpoints, rows, slope, reach)


class _Walk:
    """The optimum (`state`, `b`) at the current C, and its derivative (`rate`, `b_rate`)."""

    def __init__(self, problem: Problem, gram: Gram) -> None:
        # Inside the walk C is measured in this unit, which makes the scores' slopes about 1.
        self.unit = 2.0 ** -math.frexp(gram.longest**2)[1]
        self.y, self.weight = problem.y, problem.weight * self.unit
        self.state = state_of(dataclasses.replace(problem, C=self.unit), gram)
        self.unit_box = self.state.lower, self.state.upper
        self.state.lower = self.state.upper = np.zeros(len(self.y))
        self.rate = State(gram, np.zeros(len(self.y)), *self.unit_box)
        self.C = self.b = self.b_rate = 0.0

    def _shortfall(self) -> np.ndarray:
        """1 − yf(x), exactly 0 on the margin."""
        shortfall = self.y * (self.state.residual - self.b)
        on_margin = (np.abs(shortfall) <= 8 * self.state.survey.tolerance) | self.state.is_free()
        return np.where(on_margin, 0.0, shortfall)

    def find_slope(self) -> np.ndarray:
        """dα/dC just above the current C."""
        shortfall, alpha = self._shortfall(), np.abs(self.state.beta)
        least = np.where(shortfall > 0, self.weight, np.where(alpha > 0, -math.inf, 0.0))
        most = np.where(shortfall < 0, 0.0, self.weight)
        most[(shortfall == 0) & (alpha < self.C * self.weight)] = math.inf
        self.rate.lower = np.where(self.y > 0, least, -most)
        self.rate.upper = np.where(self.y > 0, most, -least)
        if least.max() <= 0:  # no point needs slack: this is the hard margin, and it stays
            self.rate.clear()
            self.b_rate = 0.0
        else:
            self.rate.jump(self.rate.beta)
            settle(self.rate)
            # Where b is not unique, follow one end of its interval.
            self.b_rate = next((end for end in self.rate.survey[:2] if math.isfinite(end)), 0.0)
        return self.rate.beta * self.y / self.unit

    def distance_to_event(self) -> float:
        """How much C can grow before a point meets the margin or an alpha meets a bound."""
        shortfall, alpha, slope = (
            self._shortfall(),
            np.abs(self.state.beta),
            self.rate.beta * self.y,
        )
        drift = self.y * (self.rate.residual - self.b_rate)
        gaps = np.concatenate([np.abs(shortfall), alpha, self.C * self.weight - alpha])
        closing = np.concatenate(
            [-np.sign(shortfall) * drift * (self.weight > 0), -slope, slope - self.weight]
        )
        noise = np.repeat(
            [8 * self.rate.survey.tolerance, *[1e-10 * np.abs(slope).max()] * 2], len(alpha)
        )
        real = (closing > noise) & (gaps > 0)
        return float((gaps[real] / closing[real]).min(initial=math.inf))

    def advance(self, step: float) -> None:
        """Move that far, and settle there so that rounding cannot build up."""
        expected = self.state.residual + step * self.rate.residual
        before, self.C = np.abs(self.state.beta), self.C + step
        alpha, ceiling = before + step * self.rate.beta * self.y, self.C * self.weight
        alpha[alpha <= 1e-12 * before] = 0
        alpha = np.where(alpha >= ceiling * (1 - 1e-12), ceiling, alpha)
        self.state.lower, self.state.upper = (self.C * side for side in self.unit_box)
        self.state.jump(alpha * self.y)
        settle(self.state)
        if np.ptp(self.state.residual - expected) > 1e-6 * (1 + np.ptp(expected)):
            raise too_coarse(self.state)  # a breakpoint was lost in the rounding of the slope
        lo, hi = self.state.survey[:2]
        self.b = min(max(self.b + step * self.b_rate, lo), hi)

    def confirm(self, step: float) -> None:
        """Check that no breakpoint was missed after the last one, by advancing far along the line.

        A feature in tiny units starts to matter only at a huge C, so the distance depends on the
        smallest feature. `advance` raises if the optimum there is not the one predicted.
        """
        gram = self.state.gram
        if isinstance(gram, FeatureGram) and self.rate.beta.any() and gram.longest:
            extent = np.abs(gram.features).max(axis=0)
            faintest = (extent.max() / extent[extent > 0].min()) ** 2
            self.advance(min(step, 1000 * max(self.C, faintest)))

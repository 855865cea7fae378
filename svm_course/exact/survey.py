"""Measure a point β of the dual: how far it is from optimal, and how much of that is rounding."""

import math
from typing import NamedTuple

import numpy as np

from svm_course._support.jit import compiled, in_numpy, vectorized

EXACT = 1e-11  # the KKT violation at which solvers stop, where rounding allows


class Survey(NamedTuple):
    """What the solvers need to know about the current β."""

    lo: float  # the least b that KKT allows
    hi: float  # the greatest b that KKT allows, which is below `lo` until β is optimal
    tolerance: float  # the violation that counts as none
    objective: float
    magnitude: float  # the size of the terms that are summed into a support vector's score
    mass: float  # Σ|β|
    closest: float  # the least distance of a free β from a bound, relative to the largest β
    free: int  # how many β are strictly between their bounds
    b: float  # the likely b: the free points' mean residual, or the middle of the limits

    @property
    def violation(self) -> float:
        """How far the limits on b cross: at most 0 at the optimum."""
        return self.lo - self.hi

    @property
    def b_interval(self) -> tuple[float, float]:
        """At the optimum, the limits on b. They are merged if they differ only by rounding."""
        middle = (self.lo + self.hi) / 2
        return (middle, middle) if self.hi - self.lo <= 4 * self.tolerance else (self.lo, self.hi)


@vectorized
def sum_over_support(
    beta: np.ndarray,
    residual: np.ndarray,
    target: np.ndarray,
    lengths: np.ndarray,
    lift: float,
    features: np.ndarray,
    w: np.ndarray,
) -> tuple[float, float, float, float, float, float]:
    """Six sums and maxima over the points with β ≠ 0.

    They are the objective, Σ|β|, the largest |β|, the largest length, Σ|β|·length, and the largest
    Σₖ|wₖφₖ(x)|. No length counts as less than `lift`.
    """
    objective = mass = largest = longest = reach = magnitude = 0.0
    for i in range(len(beta)):
        if beta[i] != 0:
            objective -= beta[i] * (target[i] + residual[i]) / 2
            mass, largest = mass + abs(beta[i]), max(largest, abs(beta[i]))
            length = max(lengths[i], lift)
            longest, reach = max(longest, length), reach + length * abs(beta[i])
            terms = 0.0
            for k in range(len(w)):
                terms += abs(features[i, k] * w[k])
            magnitude = max(magnitude, terms)
    return objective, mass, largest, longest, reach, magnitude


@in_numpy(sum_over_support)
def _sum_at_once(
    beta: np.ndarray,
    residual: np.ndarray,
    target: np.ndarray,
    lengths: np.ndarray,
    lift: float,
    features: np.ndarray,
    w: np.ndarray,
) -> tuple[float, float, float, float, float, float]:
    used = np.flatnonzero(beta)
    size, length = np.abs(beta[used]), np.maximum(lengths[used], lift)
    magnitude = (np.abs(features[used]) @ np.abs(w)).max(initial=0) if len(w) else 0.0
    objective = -beta[used] @ (target + residual)[used] / 2
    largest, longest = size.max(initial=0), length.max(initial=0)
    return objective, size.sum(), largest, longest, length @ size, magnitude


@compiled
def sum_over_free(
    beta: np.ndarray, lower: np.ndarray, upper: np.ndarray, residual: np.ndarray
) -> tuple[float, int, float]:
    """The least distance of a free β from a bound, how many are free, and their total residual."""
    closest, free, total = math.inf, 0, 0.0
    for i in range(len(beta)):
        room = min(beta[i] - lower[i], upper[i] - beta[i])
        if room > 0:
            closest, free, total = min(closest, room), free + 1, total + residual[i]
    return closest, free, total


@in_numpy(sum_over_free)
def _sum_over_free(
    beta: np.ndarray, lower: np.ndarray, upper: np.ndarray, residual: np.ndarray
) -> tuple[float, int, float]:
    room = np.minimum(beta - lower, upper - beta)
    free = np.flatnonzero(room > 0)
    return room[free].min(initial=math.inf), len(free), residual[free].sum()

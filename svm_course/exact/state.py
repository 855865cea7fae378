"""A point β of the dual on its way to the optimum, with its residuals kept up to date.

For the SVM, βᵢ = αᵢyᵢ. The scores are Kβ, and the residuals are target − Kβ. A point is free if its
β is strictly between its bounds.
"""

import math

import numpy as np

from svm_course._support.inputs import EPS
from svm_course._support.jit import compiled, in_numpy
from svm_course.exact.active_set import rebalance
from svm_course.exact.careful import careful_product, careful_sum
from svm_course.exact.gram import FeatureGram, Gram, KernelGram
from svm_course.exact.loops import add_rows
from svm_course.exact.survey import EXACT, Survey, sum_over_free, sum_over_support
from svm_course.function import ON_MARGIN
from svm_course.problem import Problem, frozen

NO_FEATURES = frozen(np.empty((0, 0)))
MANY_FREE = 100  # With fewer free points, factoring their features is quick enough.


class State:
    """Minimize ½βᵀKβ − target·β subject to lower ≤ β ≤ upper and Σβ = total.

    It starts at β = 0. Call `jump` if that is infeasible, and after changing the bounds.
    """

    def __init__(
        self,
        gram: Gram,
        target: np.ndarray,
        lower: np.ndarray,
        upper: np.ndarray,
        total: float = 0.0,
    ) -> None:
        self.gram, self.target, self.total = gram, target, float(total)
        self.lower, self.upper = lower, upper
        self.features = gram.features if isinstance(gram, FeatureGram) else NO_FEATURES
        self.clear()

    def clear(self) -> None:
        """Go back to β = 0."""
        self.beta = np.zeros(len(self.target))
        self.scores = np.zeros(len(self.target))  # Kβ
        self.residual = self.target.copy()
        self.w = np.zeros(self.features.shape[1])
        # This is the sum of all changes in β since the scores were computed from scratch.
        self.traveled = 0.0
        self._survey: Survey | None = None

    @property
    def survey(self) -> Survey:
        """Measurements of the current β."""
        if self._survey is None:
            variables = self.beta, self.lower, self.upper, self.residual
            scales = self.gram.lengths, self.gram.lift, self.features, self.w
            self._survey = Survey(*_measure(*variables, self.target, *scales))
        return self._survey

    def move(self, indices: np.ndarray, beta: np.ndarray, shift: np.ndarray | None = None) -> None:
        """Give these points new values of β. `shift` is the change in w, if known more exactly."""
        moved, change, distance = _assign(self.beta, indices, beta)
        self.traveled += distance
        if isinstance(self.gram, KernelGram):
            self.scores += self.gram.times(moved, change, lambda: self.is_free()[moved])
        else:
            if shift is None:
                add_rows(shift := np.zeros(len(self.w)), self.features, moved, change)
            self.w += shift
            self.scores = self.features @ self.w
        self.residual, self._survey = self.target - self.scores, None

    def jump(self, beta: np.ndarray) -> None:
        """Move to a feasible point near this β."""
        beta = np.minimum(np.maximum(beta, self.lower), self.upper)
        rebalance(beta, self.lower, self.upper, self.total)
        self.move(np.arange(len(beta)), beta)

    def try_jump(self, beta: np.ndarray) -> None:
        """`jump` to a guess, unless that makes the objective worse."""
        before, objective = self.beta.copy(), self.survey.objective
        if np.isfinite(beta).all():
            self.jump(beta)
        if not self.survey.objective <= objective:
            self.jump(before)
        if self.is_stale():
            self.refresh()

    def needs_careful_sums(self) -> bool:
        """Whether β is so large that its rounding shows in the scores.

        It is true only with explicit features, where `refresh` can sum w in extra precision.
        """
        size = self.traveled + self.survey.mass
        return len(self.w) > 0 and EPS * size * self.gram.longest**2 > EXACT

    def suits_inner_products(self) -> bool:
        """Whether many free points, with explicit features, can safely be factored from K.

        That is several times quicker than factoring the features, but keeps half the digits.
        """
        many = len(self.w) > MANY_FREE and MANY_FREE < self.survey.free < len(self.w)
        rounding = EPS * self.survey.mass * self.gram.longest**2
        return many and rounding < 1000 * EXACT and np.isfinite(self.upper - self.lower).all()

    def proves_optimality(self) -> bool:
        """Whether rounding is too small to set `check_kkt` at odds with these residuals."""
        now = self.survey
        if self.total and len(self.w):  # Then w depends on the origin, which the state has moved.
            return False
        cancellation = EPS * now.mass * self.gram.longest**2  # the rounding in a sum Σβk(x, z)
        return now.violation + EPS * now.magnitude < ON_MARGIN / 2 and cancellation < 1e-7

    def is_stale(self) -> bool:
        """Whether updates may have built up enough rounding error to call for a `refresh`."""
        mass = self.survey.mass
        # An ill-conditioned step can move Σβ off its total, and a far point's score magnifies that.
        drift, travel = (EPS, 1e-6) if self.needs_careful_sums() else (1e-12, 32)
        return abs(self.beta.sum() - self.total) > drift * mass or self.traveled > travel * mass

    def refresh(self) -> None:
        """Compute the scores from scratch."""
        beta, w = self.beta, None
        rebalance(beta, self.lower, self.upper, self.total)
        if len(self.w):
            # Large β cannot sum to the total exactly. So w is computed as if the free point of
            # least norm made up the difference, which changes w least. The next step corrects it.
            free = np.where(self.is_free(), self.gram.lengths, math.inf).argmin()
            excess = careful_sum(beta) - self.total
            w = careful_product(beta, self.features) - excess * self.features[free]
        self.clear()
        self.move(np.arange(len(beta)), beta, w)
        self.traveled = 0.0

    def copy_out(self, indices: np.ndarray) -> tuple[np.ndarray, ...]:
        """These points' β, lower and upper bounds, and residuals."""
        return self.beta[indices], self.lower[indices], self.upper[indices], self.residual[indices]

    def is_free(self) -> np.ndarray:
        """Whether each β is strictly between its bounds."""
        return (self.lower < self.beta) & (self.beta < self.upper)


@compiled
def _assign(
    beta: np.ndarray, indices: np.ndarray, values: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    """beta[indices] = values. Return the indices that changed, each change, and their size."""
    moved, change, count, distance = indices.copy(), values.copy(), 0, 0.0
    for k, i in enumerate(indices):
        if values[k] != beta[i]:
            moved[count], change[count], beta[i] = i, values[k] - beta[i], values[k]
            distance, count = distance + abs(change[count]), count + 1
    return moved[:count], change[:count], distance


@in_numpy(_assign)
def _assign_at_once(
    beta: np.ndarray, indices: np.ndarray, values: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    change = values - beta[indices]
    beta[indices] = values
    return indices[change != 0], change[change != 0], np.abs(change).sum()


@compiled
def _measure(
    beta: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
    residual: np.ndarray,
    target: np.ndarray,
    lengths: np.ndarray,
    lift: float,
    features: np.ndarray,
    w: np.ndarray,
) -> tuple[float, float, float, float, float, float, float, int, float]:
    """The fields of a Survey.

    `lengths` holds each point's norm in feature space, and `lift` is a typical one. `features` and
    `w` are empty unless the kernel's features were built.
    """
    objective, mass, largest, longest, reach, magnitude = sum_over_support(
        beta, residual, target, lengths, lift, features, w
    )
    closest, free, total = sum_over_free(beta, lower, upper, residual)
    reach *= longest  # the most that Σβk(x, z) could be
    magnitude = magnitude if len(w) else reach
    lo, hi = b_range(beta, lower, upper, residual)
    b = min(abs(lo), abs(hi), 2 + magnitude)
    tolerance = EXACT * min(1.0, reach) + 2 * EPS * magnitude + 8 * EPS * b
    likely_b = total / free if free else (lo + hi) / 2
    return lo, hi, tolerance, objective, magnitude, mass, closest / largest, free, likely_b


@compiled
def b_range(
    beta: np.ndarray, lower: np.ndarray, upper: np.ndarray, residual: np.ndarray
) -> tuple[float, float]:
    """The highest residual of a β that can rise, and the lowest of one that can fall."""
    lo, hi = -math.inf, math.inf
    for k in range(len(beta)):
        rising = residual[k] if beta[k] < upper[k] else -math.inf
        falling = residual[k] if beta[k] > lower[k] else math.inf
        lo, hi = rising if rising > lo else lo, falling if falling < hi else hi
    return lo, hi


@in_numpy(b_range)
def _b_range(
    beta: np.ndarray, lower: np.ndarray, upper: np.ndarray, residual: np.ndarray
) -> tuple[float, float]:
    rising, falling = residual[beta < upper], residual[beta > lower]
    return rising.max(initial=-math.inf), falling.min(initial=math.inf)


def heavier_label(problem: Problem) -> float:
    """The label with more total weight, which b tends to as C shrinks; 0 if they are equal."""
    balance = float(problem.y @ problem.weight)
    return float((balance > 0) - (balance < 0))


def state_of(problem: Problem, gram: Gram) -> State:
    """The SVM dual at β = 0.

    Adding a constant to the target changes only b. Measuring it from the heavier label keeps
    the tiny scores of a tiny C from being rounded away beside a target of ±1.
    """
    bound = problem.y * problem.ceiling
    target = problem.y - heavier_label(problem)
    return State(gram, target, np.minimum(bound, 0.0), np.maximum(bound, 0.0))

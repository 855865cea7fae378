"""The one result that every binary solver returns."""

import dataclasses
import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np

from svm_course._support.display import Rows, Tabular, number, vector
from svm_course._support.inputs import accuracy, as_vector
from svm_course.function import COARSEST, ON_MARGIN, Fitted, Function
from svm_course.kernels import Linear
from svm_course.problem import Problem, frozen


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Answer(Tabular):
    """A result that may have begun as cvxpy's answer to a program.

    `raw` is that answer before the finishing step made it exact, as a candidate for the checks to
    judge. It is None where cvxpy gave no usable answer, and for the fast solver.
    """

    raw: Any = None
    cvxpy_failed: bool = False

    def finished_from(self, raw: Any) -> Self:
        """This result, with cvxpy's own answer or the record that there was none."""
        usable = raw is not None and self._is_near(raw)
        return dataclasses.replace(self, raw=raw if usable else None, cvxpy_failed=not usable)

    def _is_near(self, raw: Any) -> bool:
        """Whether cvxpy's answer is close to this one, so that it is worth keeping as `raw`."""
        raise NotImplementedError

    def _remarks(self) -> list[tuple[str, object]]:
        note = "gave no usable answer, so the finishing step found this one"
        return [("cvxpy", note)] * self.cvxpy_failed


def nearly_parallel(f: Function, g: Function, unit: float = 1.0) -> bool:
    """Whether two functions agree to a few percent, apart from b, which need not be unique."""
    gap = f.scores - g.scores
    return bool((np.abs(gap - np.median(gap)) <= 0.02 * (unit + np.abs(f.scores + f.b))).all())


class Classifier(Fitted):
    """Prediction for any model that labels a point by the sign of its `function`."""

    problem: Problem

    def predict(self, Z: Any) -> np.ndarray:
        """The caller's label for each row of Z. A tie, f = 0, goes to the negative class."""
        return self.problem.classes[(self.function(Z) > 0).astype(int)]

    def score(self, Z: Any, y: Any) -> float:
        """The accuracy: the share of the rows of Z that get their label in y."""
        return accuracy(self.predict(Z), y)


class KernelCache(list[Any]):
    """Room for one Gram matrix, which a chain of warm starts hands on. It is not pickled."""

    def take(self) -> Any:
        """Remove and return the Gram matrix, or None if another fit is using it."""
        try:
            return self.pop()
        except IndexError:
            return None

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return KernelCache, ()


@dataclass(frozen=True, eq=False, repr=False)
class Solution(Answer, Classifier):
    """The classifier f(x) = Σ αᵢyᵢk(xᵢ, x) + b, with the problem that it answers.

    One that comes from a solver is optimal. One from `replace` or `candidate` is only a claim,
    for `check_kkt` to judge. So is `raw`, which is cvxpy's own answer before it was made exact.
    """

    problem: Problem
    function: Function
    b_interval: tuple[float, float]  # holds every optimal b
    cache: KernelCache = field(default_factory=KernelCache, kw_only=True)

    @staticmethod
    def of(
        problem: Problem,
        beta: np.ndarray,
        b: float,
        w: np.ndarray | None = None,
        b_interval: tuple[float, float] = (-math.inf, math.inf),
        scores: np.ndarray | None = None,
    ) -> "Solution":
        """The Solution with β = αy, from numbers that are already checked."""
        X, names = problem.X, problem.feature_names
        w = None if w is None else frozen(w)
        f = Function(X, problem.kernel, frozen(beta), float(b), w, names, scores)
        return Solution(problem, f, b_interval)

    @property
    def y(self) -> np.ndarray:
        """The training labels as −1 and +1."""
        return self.problem.y

    @property
    def classes(self) -> np.ndarray:
        """The caller's labels for −1 and +1."""
        return self.problem.classes

    @property
    def labels(self) -> np.ndarray:
        """The training labels as the caller gave them."""
        return self.classes[(self.y > 0).astype(int)]

    @property
    def C(self) -> float:
        """The price of slack; infinite for the hard margin."""
        return self.problem.C

    @cached_property
    def alpha(self) -> np.ndarray:
        """The multiplier of each point's margin constraint."""
        return frozen(self.beta * self.y + 0.0)  # Adding 0 turns −0 into 0.

    @cached_property
    def support(self) -> np.ndarray:
        """The indices with alpha > 0."""
        return frozen(np.flatnonzero(self.alpha > 0))

    @cached_property
    def free(self) -> np.ndarray:
        """The indices with 0 < alpha < C."""
        return frozen(np.flatnonzero((self.alpha > 0) & (self.alpha < self.problem.ceiling)))

    @property
    def scores(self) -> np.ndarray:
        """f(xᵢ) − b at each training point."""
        return self.function.scores

    @property
    def rounding(self) -> np.ndarray:
        """A bound on the float64 error in each f(xᵢ)."""
        return self.function.rounding

    @cached_property
    def margins(self) -> np.ndarray:
        """The functional margin yᵢf(xᵢ). Within rounding of 1 or of 0, it is exactly that."""
        margins, rounding = self.y * (self.scores + self.b), np.minimum(self.rounding, 5 * COARSEST)
        margins[np.abs(margins - 1) <= ON_MARGIN + rounding] = 1.0
        margins[np.abs(margins) <= rounding] = 0.0
        return frozen(margins)

    @cached_property
    def slack(self) -> np.ndarray:
        """ξᵢ = max(0, 1 − yᵢf(xᵢ))."""
        return frozen(np.maximum(0.0, 1 - self.margins))

    @property
    def margin(self) -> float:
        """1/‖w‖: the distance from the boundary to either margin line."""
        return 1 / self.norm if self.norm else math.inf

    @property
    def objective(self) -> float:
        """The optimal value of ½‖w‖² + C·Σξ.

        It is computed as its equal, Σα − ½‖w‖², where no large C magnifies the rounding in ξ.
        """
        return float(self.alpha.sum()) - self.norm**2 / 2

    def decision_grid(self, xs: Any, ys: Any) -> np.ndarray:
        """f over a grid in the plane, with shape (len(ys), len(xs))."""
        return self.function.decision_grid(xs, ys)

    def replace(self, *, alpha: Any = None, w: Any = None, b: Any = None) -> Self:
        """A candidate with another alpha, w or b, and the rest unchanged."""
        beta = None if alpha is None else as_vector(alpha, len(self.y), "alpha") * self.y
        f, same_w = self.function.replace(beta, w, b), alpha is None and w is None
        interval = self.b_interval if same_w else (-math.inf, math.inf)
        return dataclasses.replace(self, function=f, b_interval=interval)

    def _is_near(self, raw: "Solution") -> bool:
        return nearly_parallel(self.function, raw.function)

    def _remarks(self) -> list[tuple[str, object]]:
        remarks = super()._remarks()
        # Only a solver's w is known to be right. A candidate's may simply disagree with its alpha.
        if self.function.known_scores is not None and self.function.beta_is_too_coarse():
            note = "float64 cannot hold α finely enough to rebuild f, which is computed from w"
            remarks.append(("alpha", f"{note}; standardize the features, or lower C"))
        return remarks

    def _table(self) -> tuple[list[str], Rows, str]:
        lo, hi = self.b_interval
        any_b = f" (any of {number(lo)} to {number(hi)} is optimal)" * (0 < hi - lo < math.inf)
        at_ceiling = len(self.support) - len(self.free)
        rows: list[tuple[str, object]] = [
            ("classes", "{} (−1), {} (+1)".format(*self.classes)),
            ("b", number(round(self.b, 9)) + any_b),
            ("margin", self.margin),
            ("objective", self.objective),
            (
                "support vectors",
                f"{len(self.support)} of {len(self.y)}" + f", {at_ceiling} at C" * (at_ceiling > 0),
            ),
        ]
        if isinstance(self.kernel, Linear):
            rows.insert(1, ("w", vector(self.w, 1e-12 * self.norm)))
        program = "Hard margin" if self.problem.hard else f"Soft margin, C = {number(self.C)}"
        return [], rows + self._remarks(), f"{program}, {self.kernel}"

"""Shattering: every labeling of a few points, with its separator or the proof that it has none."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svm_course._support.display import Rows, Tabular, number
from svm_course._support.inputs import not_negative, require_at_most
from svm_course._support.progress import progress
from svm_course.errors import NotSeparableError
from svm_course.exact.gram import gram_of
from svm_course.kernels import Kernel, Linear, as_kernel
from svm_course.problem import Problem
from svm_course.solvers.fast import solve

MAX_POINTS = 14
ROUNDING = 1e-9  # a margin that falls short of the required one by this fraction still meets it


@dataclass(frozen=True, eq=False, repr=False)
class Labeling(Tabular):
    """One choice of labels, with the widest `margin` that any separator gives it, or 0.

    The separator is f(x) = Σ βᵢk(xᵢ, x) + b, with yᵢf(xᵢ) ≥ 1. For the linear kernel it has a `w`.
    Where there is no separator, `beta`, `b` and `w` are None.

    `weights` prove that no margin is wider. They are nonnegative. With an intercept they sum to 1
    within each class, and the two weighted averages are 2·margin apart: at margin 0, one point in
    both hulls. Without an intercept they sum to 1 in all, and ‖Σ weightᵢ·yᵢxᵢ‖ = margin.
    A single class gets, with an intercept, a constant f, an infinite margin and no weights.
    """

    y: np.ndarray
    margin: float
    weights: np.ndarray | None
    beta: np.ndarray | None = None
    b: float | None = None
    w: np.ndarray | None = None

    def reaches(self, margin: float) -> bool:
        """Whether it can be separated with at least this margin."""
        return self.margin > 0 and self.margin >= margin * (1 - ROUNDING)

    def flipped(self) -> "Labeling":
        """The opposite labels, which −f separates just as well."""
        signed = {name: getattr(self, name) for name in ("y", "beta", "b", "w")}
        return replace(self, **{k: 0 - v for k, v in signed.items() if v is not None})

    def _table(self) -> tuple[list[str], Rows, str]:
        rows = [("widest margin", self.margin if self.margin else "not separable")]
        return [], rows, "Labels " + " ".join("+" if sign > 0 else "−" for sign in self.y)


@dataclass(frozen=True, eq=False, repr=False)
class Shattering(Tabular):
    """All 2ⁿ labelings, in the order of counting in binary with −1 for 0."""

    labelings: tuple[Labeling, ...]
    required: float  # the margin that a labeling must reach

    @property
    def failures(self) -> list[Labeling]:
        """The labelings that cannot be separated with the required margin."""
        return [labeling for labeling in self.labelings if not labeling.reaches(self.required)]

    @property
    def count(self) -> int:
        """How many labelings can."""
        return len(self.labelings) - len(self.failures)

    @property
    def shattered(self) -> bool:
        """Whether all of them can."""
        return not self.failures

    @property
    def margin(self) -> float:
        """The widest margin with which the points are shattered; 0 if there is none."""
        return min(labeling.margin for labeling in self.labelings)

    def _table(self) -> tuple[list[str], Rows, str]:
        rows = [
            ("labelings achieved", f"{self.count} of {len(self.labelings)}"),
            ("margin of the hardest", self.margin if self.margin else "not separable"),
        ]
        demand = f" with margin {number(self.required)}" if self.required else ""
        return [], rows, ("Shattered" if self.shattered else "Not shattered") + demand


def shatter(
    X: Any, margin: float = 0.0, intercept: bool = True, kernel: Any = Linear()
) -> Shattering:
    """Try every labeling of up to 14 points, asking for a geometric margin of at least `margin`.

    Separation is strict: no point may lie on the boundary. `intercept=False` fixes b = 0.
    """
    kernel = as_kernel(kernel)
    X = kernel.inputs(X)
    if not len(X):
        raise ValueError("There are no points. Give at least one to label.")
    require_at_most(len(X), MAX_POINTS, "shatter", "Each further point doubles the labelings.")
    margin = not_negative(margin, "margin")
    if not intercept and not isinstance(kernel, Linear):
        raise ValueError(
            f"intercept=False needs the linear kernel, not {kernel}. "
            "Pass the features themselves as X."
        )
    widest = _separator(X, kernel) if intercept else _separator_through_origin(X)
    half = []
    with progress("Labeling", 2 ** (len(X) - 1)) as bar:
        for rest in itertools.product((-1.0, 1.0), repeat=len(X) - 1):
            half.append(widest(np.array([-1.0, *rest])))
            bar.advance()
    return Shattering((*half, *(labeling.flipped() for labeling in half[::-1])), float(margin))


def _separator(X: np.ndarray, kernel: Kernel) -> Callable[[np.ndarray], Labeling]:
    """A function from labels to their widest separator. Its calls share their work."""
    n, linear = len(X), isinstance(kernel, Linear)
    gram = gram_of(kernel, X, hard=True)
    proofs = np.empty((0, n))  # weightᵢ·yᵢ, for each point found to be in both hulls

    def widest(y: np.ndarray) -> Labeling:
        nonlocal proofs
        if (y == y[0]).all():
            w = np.zeros(X.shape[1]) if linear else None
            return Labeling(y, math.inf, None, np.zeros(n), float(y[0]), w)
        # A proof rests on a few points, so it rules out every labeling that agrees on those.
        if len(known := proofs[(proofs * y >= 0).all(axis=1)]):
            return Labeling(y, 0.0, np.abs(known[0]))
        try:
            sol = solve(Problem(X, y, np.array([-1.0, 1.0]), math.inf, kernel, np.ones(n)), gram)
        except NotSeparableError as proof:
            proofs = np.vstack([proofs, y * proof.weights, -y * proof.weights])
            return Labeling(y, 0.0, proof.weights)
        weights = 2 * sol.alpha / sol.alpha.sum()
        return Labeling(y, sol.margin, weights, sol.beta, sol.b, sol.w if linear else None)

    return widest


def _separator_through_origin(X: np.ndarray) -> Callable[[np.ndarray], Labeling]:
    """Give each point a mirror image with the opposite label: symmetry then forces b = 0."""
    mirrored = _separator(np.vstack([X, -X]), Linear())

    def widest(y: np.ndarray) -> Labeling:
        both = mirrored(np.concatenate([y, -y]))
        assert both.weights is not None
        weights = both.weights.reshape(2, -1).mean(axis=0)
        if both.beta is None:
            return Labeling(y, 0.0, weights)
        beta = np.subtract(*both.beta.reshape(2, -1))
        return Labeling(y, both.margin, weights, beta, 0.0, both.w)

    return widest

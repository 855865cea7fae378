"""Bounds from capacity: radius and margin, the VC confidence, and structural risk minimization."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from svm_course._support.display import Rows, Tabular
from svm_course._support.inputs import finite, not_negative, positive, whole
from svm_course._support.progress import progress
from svm_course.kernels import Polynomial
from svm_course.solution import Solution
from svm_course.solvers.fast import fit

WHOLE = 1e-9  # a ratio this near a whole number is that number, blurred by rounding


def radius_margin_bound(
    radius: float, margin: float, intercept: bool = True, p: int | None = None
) -> int:
    """The most points in a ball of radius R that hyperplanes can shatter with margin ρ.

    With an intercept the bound is ⌈R²/ρ²⌉ + 1, and the ball may lie anywhere. Without one it is
    ⌊R²/ρ²⌋, for a ball around the origin. Give the number of features `p` to cap it at p + 1, or p.
    """
    quotient = not_negative(radius, "radius") / positive(margin, "margin")
    ratio = min(quotient * quotient, math.inf if p is None else whole(p, "p"))
    if math.isinf(ratio):
        raise ValueError("R²/ρ² is too large for float64. Use a wider margin, or give p.")
    if math.isclose(ratio, round(ratio), rel_tol=WHOLE):
        ratio = round(ratio)
    return math.ceil(ratio) + 1 if intercept else math.floor(ratio)


def vc_confidence(h: int, n: int, eta: float = 0.05) -> float:
    """√[(h(1 + ln(2n/h)) − ln(η/4)) / n], for a VC dimension h below the sample size n.

    With probability 1 − η over an i.i.d. sample, no classifier in a class that was fixed
    beforehand has a risk that exceeds its training error by more than this.
    """
    h, n, eta = whole(h, "h"), whole(n, "n"), _as_eta(eta)
    if h >= n:
        raise ValueError(
            f"The VC confidence needs h < n, but h = {h:,} and n = {n:,}. A class that can shatter "
            "the whole sample gets no guarantee: use more points or a smaller class."
        )
    return math.sqrt((h * (1 + math.log(2 * n / h)) - math.log(eta) + math.log(4)) / n)


def _as_eta(eta: Any) -> float:
    if not 0 < finite(eta, "eta") < 1:
        raise ValueError(
            f"eta is the chance that the bound fails, so it lies strictly between 0 and 1, but it "
            f"is {eta!r}. Try eta=0.05."
        )
    return float(eta)


@dataclass(frozen=True, eq=False, repr=False)
class StructuralRisk(Tabular):
    """One polynomial machine for each degree, with bounds that hold together with chance 1 − η."""

    degrees: tuple[int, ...]
    solutions: tuple[Solution, ...]
    eta: float

    @property
    def dimensions(self) -> list[int]:
        """Each class's VC dimension: the number of monomials of at most its degree."""
        p = self.solutions[0].X.shape[1]
        return [math.comb(p + degree, degree) for degree in self.degrees]

    @cached_property
    def training_errors(self) -> np.ndarray:
        """Each machine's empirical risk. A tie counts as a mistake."""
        return np.array([np.mean(sol.margins <= 0) for sol in self.solutions])

    @cached_property
    def confidences(self) -> np.ndarray:
        """Each class's VC confidence, with η shared equally. It is infinite where h ≥ n."""
        n, share = len(self.solutions[0].y), self.eta / len(self.degrees)
        return np.array(
            [vc_confidence(h, n, share) if h < n else math.inf for h in self.dimensions]
        )

    @property
    def bounds(self) -> np.ndarray:
        """Each machine's guaranteed risk: training error plus confidence."""
        return self.training_errors + self.confidences

    @property
    def degree(self) -> int:
        """The degree with the lowest bound; among equals, the smallest."""
        return self.degrees[self.bounds.argmin()]

    @property
    def best(self) -> Solution:
        """The machine of that degree."""
        return self.solutions[self.bounds.argmin()]

    def _table(self) -> tuple[list[str], Rows, str]:
        numbers = np.column_stack([self.training_errors, self.confidences, self.bounds])
        rows = [
            (degree, h, *(f"{value:.3f}" if value < math.inf else "none" for value in values))
            for degree, h, values in zip(self.degrees, self.dimensions, numbers, strict=True)
        ]
        header = ["degree", "h", "training error", "confidence", "bound"]
        return header, rows, f"Structural risk minimization chooses degree {self.degree}"


def structural_risk(
    X: Any, y: Any, degrees: Iterable[int] = range(1, 7), C: float = 1.0, eta: float = 0.05
) -> StructuralRisk:
    """Structural risk minimization over the nested classes of polynomial boundaries.

    Choose `degrees` before looking at the data. The soft margin at the price C picks one member of
    each class. The bound covers every member, so it does not matter that another may err less.
    """
    eta = _as_eta(eta)
    chosen = sorted({whole(d, "each degree") for d in degrees}) if np.iterable(degrees) else []
    if not chosen:
        raise ValueError(f"degrees must list one degree or more, as in [1, 2, 3], not {degrees!r}.")
    solutions = []
    with progress("Fitting each degree", len(chosen)) as bar:
        for degree in chosen:
            solutions.append(fit(X, y, C, Polynomial(degree)))
            bar.advance()
    study = StructuralRisk(tuple(chosen), tuple(solutions), eta)
    if np.isinf(study.confidences).all():
        raise ValueError(
            f"Even the smallest class has h = {study.dimensions[0]:,}, and the bound needs more "
            "points than that. Use more points, fewer features or a lower degree."
        )
    return study

"""What a point costs, as a function of its functional margin m = y·f(x).

Each convex loss equals 1 at m = 0 and is nowhere below the 0-1 loss. That is why the logistic loss
has its logarithm in base 2.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_course._support.inputs import listing, not_negative

Curve = Callable[[np.ndarray], np.ndarray]
LN2 = math.log(2)


@dataclass(frozen=True, repr=False)
class Loss:
    """A convex loss ℓ. Call it on margins.

    `pull` is −ℓ′, how hard a point pushes to raise its margin, and `curvature` is ℓ″. At a corner
    both are taken from the right.
    """

    name: str
    value: Curve
    pull: Curve
    curvature: Curve

    def __call__(self, margins: Any) -> np.ndarray:
        with np.errstate(over="ignore"):
            return self.value(np.asarray(margins, dtype=float))

    def __repr__(self) -> str:
        return f"{self.name} loss"

    def __reduce__(self) -> tuple[Any, tuple[str]]:
        return as_loss, (self.name,)


def zero_one(margins: Any) -> np.ndarray:
    """1 for a mistake or a tie, and 0 otherwise."""
    return np.heaviside(-np.asarray(margins, dtype=float), 1.0)


def _sigmoid(m: np.ndarray) -> np.ndarray:
    """1/(1 + e⁻ᵐ), without overflow."""
    small = np.exp(-np.abs(m))
    return np.where(m < 0, small, 1.0) / (1 + small)


def _sigmoid_slope(m: np.ndarray) -> np.ndarray:
    lesser = _sigmoid(-np.abs(m))
    return lesser * (1 - lesser)


hinge = Loss(
    "hinge",
    value=lambda m: np.maximum(0.0, 1 - m),
    pull=lambda m: 1.0 * (m < 1),
    curvature=lambda m: np.zeros(np.shape(m)),
)
logistic = Loss(
    "logistic",
    value=lambda m: np.logaddexp(0.0, -m) / LN2,
    pull=lambda m: _sigmoid(-m) / LN2,
    curvature=lambda m: _sigmoid_slope(m) / LN2,
)
squared_hinge = Loss(
    "squared hinge",
    value=lambda m: np.maximum(0.0, 1 - m) ** 2,
    pull=lambda m: 2 * np.maximum(0.0, 1 - m),
    curvature=lambda m: 2.0 * (m < 1),
)
exponential = Loss(
    "exponential",
    value=lambda m: np.exp(-m),
    pull=lambda m: np.exp(-m),
    curvature=lambda m: np.exp(-m),
)

CONVEX = {loss.name: loss for loss in (hinge, logistic, squared_hinge, exponential)}


def as_loss(loss: Any) -> Loss:
    """One of the four convex losses, given as itself or by name."""
    name = loss.replace("_", " ") if isinstance(loss, str) else None
    for known in CONVEX.values():
        if loss is known or name == known.name:
            return known
    if loss is zero_one or name in ("0-1", "zero one"):
        raise ValueError(
            "The penalized 0-1 loss is not convex, and may have no minimizer. Use a convex "
            f"surrogate: {listing(list(CONVEX))}."
        )
    raise ValueError(f"There is no loss {loss!r}. Choose from {listing(list(CONVEX))}.")


def penalized(loss: Curve, margins: np.ndarray, w: np.ndarray, lam: float) -> np.ndarray:
    """Σℓ(mᵢ) + λ‖w‖². With a row of margins and of w for each of many rules, one value for each."""
    return loss(margins).sum(axis=-1) + lam * (w**2).sum(axis=-1)


def price_of_lambda(lam: float) -> float:
    """C = 1/(2λ), at which the soft margin minimizes Σhinge + λ‖w‖²."""
    return _half_reciprocal(lam, "lam")


def lambda_of_price(C: float) -> float:
    """λ = 1/(2C). The hard margin, C = ∞, is the limit λ = 0."""
    return _half_reciprocal(C, "C")


def _half_reciprocal(value: Any, name: str) -> float:
    value = not_negative(value, name, infinite=True)
    return 0.5 / value if value else math.inf

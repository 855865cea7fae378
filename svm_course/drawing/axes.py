"""Limits, ticks, and the map between data and the unit interval."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from .marks import Limits

Ticks = tuple[tuple[float, str], ...]
_ROUNDING = 1e-9  # A tick that misses a limit by this share of a step is on the limit.
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float, digits: int = 3) -> str:
    """A number for people to read: a few significant digits, a true minus sign, and ∞."""
    rounded = float(f"{value:.{digits}g}") + 0.0
    return f"{rounded:.{max(digits, 6)}g}".replace("-", "−").replace("inf", "∞")


def padded(values: np.ndarray, log: bool = False, room: float = 0.06) -> Limits:
    """Limits that hold the values, with some room on both sides."""
    values = values[np.isfinite(values)]
    if log:
        low, high = padded(np.log10(values[values > 0]), room=room)
        return 10**low, 10**high
    if not values.size:
        return -1.0, 1.0
    low, high = float(values.min()), float(values.max())
    spread = high - low > 1e-12 * abs(high)
    pad = room * (high - low) if spread else max(1.0, room * abs(high))
    return low - pad, high + pad


def window(X: np.ndarray, equal: bool | None, shape: float) -> tuple[Limits, Limits, bool]:
    """Limits for points in the plane, and whether both axes share one scale.

    Unless told, they do if the features' ranges are comparable; the window is then `shape` times
    as wide as it is high.
    """
    ends = np.array([padded(column, room=0.1) for column in X.T])
    spans = np.ptp(ends, axis=1)
    equal = bool(spans.max() < 6 * spans.min()) if equal is None else equal
    if equal:
        half = max(spans[0] / shape, spans[1]) / 2 * np.array([[shape], [1]])
        ends = ends.mean(axis=1, keepdims=True) + half * [-1, 1]
    (left, right), (bottom, top) = ends.tolist()
    return (left, right), (bottom, top), equal


@lru_cache(maxsize=256)
def nice_ticks(low: float, high: float, log: bool = False) -> Ticks:
    """A few round values between the limits, each with its text."""
    if log and high / low >= 30:
        ends = math.log10(low), math.log10(high)
        powers = _multiples(max(1, _round_step((ends[1] - ends[0]) / 6, (1, 2, 3, 4, 5))), *ends)
        return tuple((10.0**power, _power_of_ten(round(power))) for power in powers)
    digits = 3 + int(math.log10(max(abs(low), abs(high)) / (high - low) + 1))
    for intervals in (7, 4):  # Long texts need more room each.
        values = _multiples(_round_step((high - low) / intervals, (1, 2, 5)), low, high)
        ticks = tuple((value, number(value, digits)) for value in values)
        if len(ticks) < 5 or max(len(text) for _, text in ticks) <= 6:
            break
    return ticks


def _round_step(least: float, leading_digits: tuple[int, ...]) -> float:
    """The smallest step, from `least` upward, that is one of these digits times a power of ten."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(d * power for d in (*leading_digits, 10) if d * power >= least * (1 - _ROUNDING))


def _multiples(step: float, low: float, high: float) -> list[float]:
    first, last = math.ceil(low / step - _ROUNDING), math.floor(high / step + _ROUNDING)
    return [k * step for k in range(first, last + 1)]


def _power_of_ten(power: int) -> str:
    return f"{10.0**power:g}" if abs(power) <= 3 else "10" + str(power).translate(_SUPERSCRIPTS)


@dataclass(frozen=True)
class Axis:
    """One axis of a panel. Its limits may run backward."""

    limits: Limits
    label: str
    log: bool
    named_ticks: Mapping[float, str] | None

    def __post_init__(self) -> None:
        low, high = sorted(self.limits)
        if not (0 if self.log else -np.inf) < low < high < np.inf:
            raise ValueError(
                f"Axis limits must be finite, distinct, and positive on a log axis: {self.limits}."
            )

    def ticks(self) -> Ticks:
        low, high = sorted(self.limits)
        if self.named_ticks is None:
            return nice_ticks(low, high, self.log)
        return tuple((float(v), str(t)) for v, t in self.named_ticks.items() if low <= v <= high)

    def to_unit(self, values: Any) -> Any:
        """How far along the axis each value lies, from 0 to 1."""
        start, end = self.limits
        if self.log:
            return np.log(np.maximum(values, 1e-300) / start) / np.log(end / start)
        return (values - start) / (end - start)

    def from_unit(self, part: float) -> float:
        start, end = self.limits
        return start * (end / start) ** part if self.log else start + part * (end - start)

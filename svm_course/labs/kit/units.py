"""Sliders and kernels that suit the units of a lab's points."""

import math
from typing import Any

import svm_course as svm

from .controls import log_slider, slider
from .data import Data
from .state import State


def magnitude(size: float) -> float:
    """The power of ten that is nearest to a positive number."""
    return float(f"1e{round(math.log10(size))}")


def variances(data: Data) -> tuple[float, float]:
    """The magnitudes of the smaller and the larger of the two features' variances."""
    return magnitude(data.deviations.min() ** 2), magnitude(data.deviations.max() ** 2)


def wide_slider(label: str, value: float, low: float, high: float) -> Any:
    """A log slider over at least this range, and far enough to hold the value."""
    power = math.log10(value)
    low, high = min(low, 10.0 ** math.floor(power)), max(high, 10.0 ** math.ceil(power))
    control = log_slider(label, value, low, high)
    if low < 1e-7 or high > 1e7:
        control.readout_format = ".2g"
    # The browser reads out the nearest notch, so there must be one that reads as the value does.
    for control.step in (control.step, 0.01, 0.002):  # noqa: B020
        notch = control.min + control.step * round((power - control.min) / control.step)
        if f"{10**notch:.1e}" == f"{value:.1e}":
            break
    return control


def gamma_slider(data: Data, value: float, low: float, high: float) -> Any:
    """A slider for the RBF kernel's gamma. Give the numbers that suit features of variance 1."""
    narrow, wide = variances(data)
    return wide_slider("gamma", value / wide, low / wide, high / narrow)


def price_slider(data: Data, value: float, low: float, high: float, rbf: bool = False) -> Any:
    """A slider for a linear machine's C. Give the numbers that suit features of variance 1.

    The RBF kernel's C does not depend on the units. With `rbf`, the slider covers its range too.
    """
    narrow, wide = variances(data)
    ends = [low / wide, high / narrow, *([low, high] if rbf else [])]
    return wide_slider("C", value / narrow, min(ends), max(ends))


def round_slider(label: str, value: float, low: float, high: float) -> Any:
    """A slider whose numbers were computed. Its ends move outward to round notches."""
    step = magnitude((high - low) / 200)
    low, high = step * math.floor(low / step), step * math.ceil(high / step)
    control = slider(label, step * round(value / step), low, high, step)
    decimals = max(0, -round(math.log10(step)))
    control.readout_format = f".{decimals}f" if decimals <= 20 else ".3e"  # A browser stops at 20.
    return control


def chosen_kernel(s: State) -> svm.Kernel:
    """The kernel that the menu `kernel` names, "Linear" or "RBF".

    If the lab has a slider `gamma`, it is shown only for the RBF. If not, gamma suits the points.
    """
    rbf, adjustable = s.kernel == "RBF", "gamma" in s.controls
    if adjustable:
        s.show(gamma=rbf)
    if not rbf:
        return svm.Linear()
    return svm.RBF(s.gamma if adjustable else 0.5 / variances(s.data)[1])

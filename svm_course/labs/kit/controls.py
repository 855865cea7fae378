"""Controls. Each is an ordinary ipywidget, whose value can be set from Python."""

import math
import time
from collections import deque
from collections.abc import Iterable, Mapping
from typing import Any

import ipywidgets as widgets


def _notch(control: Any, value: float) -> float:
    """How many steps from a slider's left end this value lies."""
    position = math.log10(value) if isinstance(control, widgets.FloatLogSlider) else value
    return (position - control.min) / control.step


def reading(control: widgets.Widget) -> Any:
    """A control's value. On a notch of a slider, that is the number which the slider shows.

    A log slider's notch is 10^0.62, say, and reads 4.2. A value between notches was given in
    Python, and is left as it is.
    """
    logarithmic = isinstance(control, widgets.FloatLogSlider)
    if not logarithmic and not isinstance(control, widgets.FloatSlider) or not control.step:
        return control.value
    notch = _notch(control, control.value)
    if abs(notch - round(notch)) > 1e-4:
        return control.value
    if logarithmic:
        return float(f"{control.value:.2g}")
    return round(control.value, 6 - math.floor(math.log10(control.step))) + 0.0


class _KeepsExactValue(widgets.Widget):
    """A slider that keeps a value given in Python.

    The browser rounds such a value to the nearest notch and reports that back as if the reader had
    moved the slider. Taken at its word, it would spoil presets and make linked sliders fight.
    """

    def __init__(self, **options: Any) -> None:
        # Each entry is a notch that the browser may report back, and the time until which it may.
        self._echoes: deque[tuple[int, float]] = deque(maxlen=64)
        super().__init__(**options)

    def send_state(self, key: Any = None) -> None:
        notch = _notch(self, self.value)
        keys = [key] if isinstance(key, str) else key or ()
        if "value" in keys:
            # A value already on a notch comes back only if its last bits differ, so wait briefly.
            patience = math.inf if abs(notch - round(notch)) > 1e-6 else 1.0
            self._echoes.append((math.floor(notch + 0.5), time.monotonic() + patience))
        super().send_state(key)

    def set_state(self, sync_data: dict[str, Any]) -> None:
        if "value" in sync_data:
            notch = _notch(self, sync_data["value"])
            on_notch = abs(notch - round(notch)) < 1e-3
            expected = {at for at, deadline in self._echoes if deadline > time.monotonic()}
            if on_notch and round(notch) in expected:
                while self._echoes.popleft()[0] != round(notch):
                    pass
                return
            if on_notch and abs(notch - _notch(self, self.value)) <= 0.5:
                return
            self._echoes.clear()
        super().set_state(sync_data)


class _Slider(_KeepsExactValue, widgets.FloatSlider):
    pass


class _LogSlider(_KeepsExactValue, widgets.FloatLogSlider):
    pass


def slider(
    label: str, value: float, low: float, high: float, step: float | None = None
) -> widgets.FloatSlider:
    """A slider for a real number. The default step is a power of ten, for 50 to 500 notches."""
    step = step or 10.0 ** math.floor(math.log10((high - low) / 50))
    decimals = len(f"{step:.10f}".rstrip("0").partition(".")[2])
    ends = {"min": low, "max": high, "step": step}
    return _Slider(description=label, value=value, readout_format=f".{decimals}f", **ends)


def log_slider(label: str, value: float, low: float, high: float) -> widgets.FloatLogSlider:
    """A slider for a positive number, on a logarithmic scale. Powers of ten make the best ends."""
    ends = {"min": math.log10(low), "max": math.log10(high), "step": 0.02}
    return _LogSlider(description=label, value=value, readout_format=".2r", **ends)


def int_slider(label: str, value: int, low: int, high: int, step: int = 1) -> widgets.IntSlider:
    """A slider for a whole number."""
    return widgets.IntSlider(value, min=low, max=high, step=step, description=label)


def choice(
    label: str, options: Iterable[Any] | Mapping[str, Any], value: Any = None
) -> widgets.Dropdown:
    """A menu of values, or of a mapping's names for its values. The first is the default."""
    entries = list(options.items() if isinstance(options, Mapping) else options)
    return widgets.Dropdown(
        description=label, options=entries, **{} if value is None else {"value": value}
    )


def toggle(label: str, value: bool = False) -> widgets.Checkbox:
    """A checkbox."""
    return widgets.Checkbox(value, description=label, indent=False)


def button(label: str) -> widgets.Button:
    """A button. What it does is the lab's `on_click` entry of the same name."""
    return widgets.Button(description=label)

"""The line of code that brings a lab's present state back.

The line calls the lab's function again, and passes to `Lab.resume` the preset that the reader
started from and every value that has changed since. It holds only Python literals, and leaves
out any state whose name starts with an underscore.
"""

import inspect
import math
import re
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import copy, deepcopy
from functools import wraps
from typing import Any, TypeVar, cast

import ipywidgets as widgets
import numpy as np

from .controls import button
from .data import NAME, Data
from .state import State

START = "Start"
Maker = TypeVar("Maker", bound=Callable[..., Any])


def resumable(make: Maker) -> Maker:
    """Give the labs that this function makes a Code button, and a working `lab.code()`."""

    @wraps(make)
    def made(*args: Any, **kwargs: Any) -> Any:
        lab = make(*args, **kwargs)
        given = inspect.signature(make).bind(*args, **kwargs).arguments
        data = lab.keeper.start.get(NAME)
        texts = []
        if getattr(data, "own", False):
            texts, given = _points(data), {k: v for k, v in given.items() if k not in ("X", "y")}
        texts += [f"{name}={_argument(name, value)}" for name, value in given.items()]
        lab.keeper.offer(f"{_name_in_notebook(made)}({', '.join(texts)})")
        return lab

    return cast(Maker, made)


def _name_in_notebook(function: Any) -> str:
    """The function's bare name if the notebook has it, or else its name within its module."""
    name, module = function.__name__, function.__module__ or ""
    if not module or getattr(sys.modules["__main__"], name, None) is function:
        return name
    return f"{'labs' if module.startswith('svm_course.labs.') else module}.{name}"


class Keeper:
    """Writes one lab's line of code, shows it on request, and puts back what such a line holds."""

    def __init__(self, state: State, start: Mapping[str, Any], canvas: widgets.Widget) -> None:
        self._state, self.start, self._call = state, start, ""
        # The menu's entry Start stands for this preset with these changes.
        self._kept: tuple[str, Mapping[str, Any]] = (START, {})
        # The line of code names the preset last chosen, and what differs from that one's values.
        self._preset, self._origin = START, dict[str, Any]()
        self.button = button("Code")
        self.button.tooltip = "Show the line of code that brings this picture back"
        self.box = widgets.Textarea(rows=3, layout={"flex": "0 0 auto", "max_width": "100%"})
        self.button.layout.display = self.box.layout.display = "none"
        self.button.on_click(self._toggle)
        canvas.observe(self._refresh, "frame")

    def offer(self, call: str) -> None:
        """Show the button, now that the call that made the lab is known."""
        self._call, self.button.layout.display = call, None

    def keep(self, preset: str, changes: Mapping[str, Any]) -> None:
        """Make this preset, with these changes, the lab's start."""
        if unknown := changes.keys() - self._origin.keys():
            raise ValueError(
                f"This lab has nothing called {min(unknown)!r}. It has {', '.join(self._origin)}."
            )
        self._kept = preset, deepcopy(changes)

    def preset_behind(self, chosen: str) -> str:
        """The preset that an entry of the menu stands for."""
        return self._kept[0] if chosen == START else chosen

    def restore(self, chosen: str) -> None:
        """Note the values that a preset has just set, and put any kept changes on top of them."""
        s = self._state
        self._preset, self._origin = self.preset_behind(chosen), deepcopy(self._values())
        for name, value in self._kept[1].items() if chosen == START else ():
            setattr(s, name, _patched(getattr(s, name), deepcopy(value)))

    def code(self) -> str:
        if not self._call:
            raise ValueError("Only a lab whose function is marked @resumable can give its code.")
        texts = [repr(self._preset)] * (self._preset != START)
        for name, value in self._values().items():
            with suppress(_NoLiteral):  # Random generators and fitted models are made anew.
                if change := _change(self._origin[name], value):
                    texts.append(f"{name}={change}")
        return self._call + f".resume({', '.join(texts)})" * bool(texts)

    def _values(self) -> dict[str, Any]:
        s = self._state
        settings = [
            name
            for name, control in s.controls.items()
            if control.has_trait("value") and not isinstance(control, widgets.FileUpload)
        ]
        return {name: getattr(s, name) for name in (*settings, *self.start) if name[0] != "_"}

    def _toggle(self, _: Any) -> None:
        self.box.layout.display = None if self.box.layout.display else "none"
        self._refresh(None)

    def _refresh(self, _: Any) -> None:
        if not self.box.layout.display:
            self.box.value = self.code()


class _NoLiteral(Exception):
    """The value cannot be written in Python's own notation."""


def _literal(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    if value is None or isinstance(value, int | float | str):
        return repr(value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_literal(k)}: {_literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(_literal, value))}{',' * (len(value) == 1)})"
    raise _NoLiteral


def _change(old: Any, new: Any) -> str:
    """The new value as code, or "" if it is the old one. An object gives its changed fields."""
    if type(old) is type(new) and hasattr(new, "__dict__"):
        fields = {name: _change(vars(old).get(name), value) for name, value in vars(new).items()}
        entries = [f"{name!r}: {change}" for name, change in fields.items() if change]
        return f"{{{', '.join(entries)}}}" if entries else ""
    text = _literal(new)
    with suppress(_NoLiteral):
        return "" if text == _literal(old) else text
    return text


def _patched(old: Any, change: Any) -> Any:
    """The value that a change stands for, with the type of the value that it replaces."""
    if isinstance(change, dict) and hasattr(old, "__dict__"):
        new = copy(old)
        vars(new).update({name: _patched(getattr(old, name), v) for name, v in change.items()})
        return new
    if isinstance(old, np.ndarray) and change is not None:
        # Whole numbers and texts may need a wider type than before. An empty list implies none.
        kind = old.dtype if old.dtype.kind in "fO" or not np.size(change) else None
        return np.array(change, dtype=kind).reshape(-1, *old.shape[1:])
    return change


def _points(data: Data) -> list[str]:
    """The arguments X and y that give these points with their names."""
    first, second = data.names
    columns = dict(zip((first, second + " " * (first == second)), data.X.T, strict=True))
    return [_literal(columns), *([] if data.y is None else [_literal(data.y)])]


def _argument(name: str, value: Any) -> str:
    """A literal, one of the course's kernels, or else the name by which the caller may know it."""
    with suppress(_NoLiteral):
        return _literal(value)
    if type(value).__module__.startswith("svm_course.kernels"):
        return re.sub(r"\b([A-Z]\w*\()", r"svm.\1", repr(value))
    own_name = getattr(value, "__name__", "")
    return own_name if own_name.isidentifier() else name

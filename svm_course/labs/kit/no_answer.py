"""The picture for a state in which the view has no answer."""

from copy import copy
from typing import Any

import numpy as np

import svm_course as svm
from svm_course.drawing import Panel, Points, Scene, handle
from svm_course.drawing.classifier import class_names
from svm_course.drawing.marks import pairs

from .data import NAME, Data
from .state import NoAnswer, State


def _missing_classes(data: Data) -> list[str]:
    names = class_names(data.classes)
    return [name for name, label in zip(names, data.classes, strict=True) if label not in data.y]


def explanation(error: Exception, data: Data | None) -> str | None:
    """Why there is no answer, for a reader, or None if the error is a fault in the lab."""
    if isinstance(error, NoAnswer | svm.PrecisionError):
        return str(error)
    if isinstance(error, svm.NotSeparableError):
        if error.point is None:
            return "No boundary from this kernel separates the classes, so there is no hard margin."
        return "The hulls overlap, so no line separates the classes: there is no hard margin."
    if data is None or not isinstance(error, ValueError):
        return None
    if not len(data.X):
        return "There are no points. Add some, or press Reset."
    if missing := _missing_classes(data):
        return f"Class {missing[0]} has no points, so there is nothing to separate. Add one."
    return None


def _bare(panel: Panel, s: State, proof: list[Points]) -> Panel:
    """The panel with only what the reader can move, each where it is now."""
    movable = {m.name: m for m in panel.marks if isinstance(m, Points) and m.drag}
    bare = copy(panel)
    bare.marks = []
    if movable.pop(NAME, None):
        bare = s.data.panel(s.data.points(), proof, title=panel.title, width=panel.width)
    for name, mark in movable.items():
        looks = {"color": mark.color, "shape": mark.shape, "label": mark.label}
        bare.marks += handle(name, pairs(getattr(s, name))[: len(mark.xy)], **looks)
    return bare


def scene_without_answer(s: State, last: Scene | None, notice: str, error: BaseException) -> Scene:
    """The notice over the data. The last scene's panels stay, so nothing jumps during a drag."""
    point: Any = getattr(error, "point", None)
    star: dict[str, Any] = {"shape": "star", "color": "bad", "label": "in both hulls"}
    proof = [Points(point, size=8, **star)] if np.shape(point) == (2,) else []
    if last is None:
        data = getattr(s, NAME, None)
        panel = data.panel(data.points(), proof) if data else Panel(axes=False)
        return Scene(panel, alt=notice, notice=notice)
    panels = [_bare(panel, s, proof) for panel in last.panels]
    readouts = dict.fromkeys(last.readouts, "–")
    return Scene(*panels, alt=notice, notice=notice, readouts=readouts, height=last.height)

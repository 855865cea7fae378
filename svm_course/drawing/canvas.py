"""The live painter: a widget that paints a scene in the browser and reports the pointer.

A frame is one block of bytes: the length of a JSON header, the header, and float32 arrays that the
header points into. Positions travel as fractions of their panel, so the browser needs no scales.
"""

import json
from pathlib import Path
from typing import Any

import anywidget
import numpy as np
import traitlets

from . import theme
from .axes import Axis, nice_ticks
from .marks import Mark, Shaded, hover_columns
from .scene import Panel, Scene, can_export

_THEME = {
    "colors": theme.COLORS,
    "ramps": theme.RAMPS,
    "dashes": theme.DASHES,
    "font": theme.FONT_SIZE,
    "shapes": {name: outline.round(3).tolist() for name, outline in theme.SHAPES.items()},
}


class _Floats:
    """The arrays of one frame, end to end."""

    def __init__(self) -> None:
        self.blocks: list[bytes] = []
        self.count = 0

    def add(self, array: np.ndarray) -> dict[str, int]:
        self.blocks.append(array.astype("<f4").tobytes())
        self.count += array.size
        return {"at": self.count - array.size, "floats": array.size}


def _in_unit_square(xy: np.ndarray, panel: Panel) -> np.ndarray:
    unit = np.empty(xy.shape)
    unit[:, 0], unit[:, 1] = panel.x.to_unit(xy[:, 0]), panel.y.to_unit(xy[:, 1])
    unit[np.isinf(unit)] = np.nan
    # A browser stalls on dashing a line that is millions of pixels long.
    return np.maximum(np.minimum(unit, 200), -200)


def _mark(mark: Mark, panel: Panel, floats: _Floats) -> dict[str, Any]:
    fields = {"kind": type(mark).__name__, **vars(mark)}
    fields |= {k: _in_unit_square(fields[k], panel) for k in ("xy", "tips") if k in fields}
    if isinstance(mark, Shaded):
        low, high = mark.span()
        fields |= {"values": (mark.values - low) / (high - low), "columns": mark.values.shape[-1]}
    if "hover" in fields:
        fields["hover"] = [
            (name, floats.add(column) if column.dtype.kind in "iuf" else list(map(str, column)))
            for name, column in hover_columns(fields["hover"]).items()
        ]
    return {k: floats.add(v) if isinstance(v, np.ndarray) else v for k, v in fields.items()}


def _axis(axis: Axis) -> dict[str, Any]:
    ticks = [(float(axis.to_unit(at)), text) for at, text in axis.ticks()]
    named = axis.named_ticks is not None
    return {**vars(axis), "named_ticks": named, "ticks": ticks}


def _key(mark: Shaded) -> dict[str, Any]:
    low, high = mark.span()
    ticks = [((at - low) / (high - low), text) for at, text in nice_ticks(low, high)]
    return {"label": mark.key, "ramp": mark.ramp, "ticks": ticks}


def _panel(panel: Panel, floats: _Floats) -> dict[str, Any]:
    keyed = panel.keyed()
    marks = [_mark(mark, panel, floats) for mark in panel.marks]
    axes = {"x": _axis(panel.x), "y": _axis(panel.y), "key": keyed and _key(keyed)}
    return {**vars(panel), **axes, "marks": marks}


def encode(scene: Scene, **extras: Any) -> bytes:
    """One frame. `extras` go into its header."""
    floats = _Floats()
    panels = [_panel(panel, floats) for panel in scene.panels]
    fields = {**vars(scene), "readouts": list(scene.readouts.items()), "panels": panels, **extras}
    header = json.dumps(fields, default=np.generic.item, allow_nan=False).encode()
    header += b" " * (-len(header) % 4)
    return b"".join([len(header).to_bytes(4, "little"), header, *floats.blocks])


def _source(*names: str) -> str:
    return "\n".join((Path(__file__).parent / name).read_text("utf-8") for name in names)


class Canvas(anywidget.AnyWidget):
    """Shows `frame`, and sends what the reader does as custom messages."""

    # anywidget takes one module, so the parts are joined.
    _esm = _source("layout.js", "paint.js", "input.js", "keys.js", "canvas.js")
    _css = _source("canvas.css")
    frame = traitlets.Bytes().tag(sync=True)
    theme = traitlets.Dict(_THEME).tag(sync=True)
    formats = traitlets.List(traitlets.Unicode()).tag(sync=True)  # Each gets a download button.

    @traitlets.default("formats")
    def _formats(self) -> list[str]:
        return ["svg", "pdf"] if can_export() else []

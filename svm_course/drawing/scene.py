"""A picture, described once: panels of marks, with readouts and alt text."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np

from .axes import Axis, number, padded
from .marks import GAP, Cells, Limits, Mark, Points, Shaded


def can_export() -> bool:
    """Whether figures can be made. The live site has neither of the libraries that they need."""
    try:
        return all(map(find_spec, ("matplotlib", "PIL")))
    except ImportError:
        return False


def _flat(items: Any) -> Iterator[Any]:
    if isinstance(items, list | tuple):
        for item in items:
            yield from _flat(item)
    elif isinstance(items, Mark) or callable(items):
        yield items
    elif items is not None and items is not False:
        raise ValueError(f"A panel holds marks, or lists of them, not {type(items).__name__}.")


def _limits(marks: list[Mark], column: int, log: bool) -> Limits:
    values = np.concatenate([GAP, *(mark.reach() for mark in marks)])[:, column]
    return padded(values, log, room=0 if any(isinstance(m, Cells) for m in marks) else 0.06)


class Panel:
    """One pair of axes. Marks are painted in order; lists are flattened and None is skipped.

    Limits left out are fitted to the marks. `xticks` and `yticks` map positions to texts.
    `equal` gives both axes one scale, `axes=False` hides them, and `width` is this panel's share
    of the scene. A panel with a `name` reports clicks on its background, or with `drag`, drags.
    """

    def __init__(
        self,
        *marks: Any,
        title: str = "",
        xlabel: str = "",
        ylabel: str = "",
        xlim: Limits | None = None,
        ylim: Limits | None = None,
        xlog: bool = False,
        ylog: bool = False,
        xticks: Mapping[Any, str] | None = None,
        yticks: Mapping[Any, str] | None = None,
        equal: bool = False,
        axes: bool = True,
        width: float = 1.0,
        name: str = "",
        drag: bool = False,
    ) -> None:
        items = list(_flat(marks))
        placed = [item for item in items if isinstance(item, Mark)]
        if (xlim is None or ylim is None) and any(isinstance(m, Points) and m.drag for m in placed):
            raise ValueError("Give xlim and ylim, or the axes will move under a dragged point.")
        left, right = _limits(placed, 0, xlog) if xlim is None else xlim
        bottom, top = _limits(placed, 1, ylog) if ylim is None else ylim
        self.x = Axis((float(left), float(right)), str(xlabel), xlog, xticks)
        self.y = Axis((float(bottom), float(top)), str(ylabel), ylog, yticks)
        self.marks = list(self._resolved(items))
        self.title, self.axes, self.width, self.name, self.drag = title, axes, width, name, drag
        self.aspect = float(abs((top - bottom) / (right - left))) if equal else None

    def _resolved(self, items: Any) -> Iterator[Mark]:
        for item in _flat(items):
            if isinstance(item, Mark):
                yield item
            else:
                yield from self._resolved(item(self.x.limits, self.y.limits))

    def keyed(self) -> Shaded | None:
        """The mark whose color bar stands beside this panel."""
        return next((m for m in self.marks if isinstance(m, Shaded) and m.key), None)


@dataclass(frozen=True)
class Status:
    """A readout with a light: a check mark when `ok`, a cross when not."""

    ok: bool
    value: Any = ""


def _readout(value: Any) -> tuple[str, bool | None]:
    if isinstance(value, Status):
        return _readout(value.value)[0], bool(value.ok)
    fractional = isinstance(value, Real) and not isinstance(value, Integral)
    return number(float(value)) if fractional else str(value), None


class Scene:
    """Panels side by side. As the last line of a cell, a scene shows itself as a figure.

    `alt` says what the picture shows to a reader who cannot see it. `readouts` maps names to
    numbers, texts or a `Status`. A `notice` is written across the top of the picture, and
    `progress`, from 0 to 1, draws a bar in a lab. `height` is in pixels.
    """

    def __init__(
        self,
        *panels: Panel,
        alt: str,
        readouts: Mapping[str, Any] | None = None,
        notice: str = "",
        progress: float | None = None,
        height: int | None = None,
    ) -> None:
        if not panels or not all(isinstance(panel, Panel) for panel in panels):
            raise ValueError("A scene holds one or more panels: Scene(Panel(marks), alt=...).")
        self.panels, self.alt, self.notice, self.progress = panels, alt, notice, progress
        self.readouts = {str(name): _readout(value) for name, value in (readouts or {}).items()}
        self.height = height or (420 if len(panels) == 1 else 340)

    def legend(self) -> list[Mark]:
        """The first mark that carries each label."""
        entries: dict[str, Mark] = {}
        for panel in self.panels:
            for mark in panel.marks:
                if mark.label:
                    entries.setdefault(mark.label, mark)
        return list(entries.values())

    def export(self, format: str) -> bytes:
        """The picture as the contents of an "svg", "pdf" or "png" file."""
        from .static import export

        return export(self, format)

    def save(self, path: str | Path) -> None:
        """Write the picture to a file whose name ends in .svg, .pdf or .png."""
        Path(path).write_bytes(self.export(Path(path).suffix.removeprefix(".").lower()))

    def __repr__(self) -> str:
        return f"Figure: {self.alt}"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        if not can_export():
            return {"text/plain": repr(self)}, {}
        from .static import notebook_png

        png, size = notebook_png(self)
        metadata = {"image/png": {"alt": self.alt, "width": size}}
        return {"image/png": png, "text/plain": repr(self)}, metadata

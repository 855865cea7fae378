"""The matplotlib painter, for figures in notebooks and files."""

import io
import textwrap
import threading
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
import numpy as np
import PIL.Image
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_rgba
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import FancyArrowPatch, Patch, PathPatch
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.text import Annotation
from matplotlib.transforms import ScaledTranslation

from .axes import Ticks, nice_ticks
from .marks import Arrows, Cells, Facets, Fill, Line, Mark, Points, Shaded, Text
from .scene import Panel, Scene
from .theme import DASHES, FONT_SIZE, RAMPS, SHAPES, light

PIXELS_PER_INCH = 96
PT = 72 / PIXELS_PER_INCH
FORMATS = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {"Software": None}}


class DescribedFigure(Figure):
    """A figure that gives a notebook its label as alt text."""

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return {}, {"image/png": {"alt": self.get_label()}}


class _SteadyLayout(ConstrainedLayoutEngine):
    """Constrained layout, rounded: its last digits vary with memory addresses, and move pixels."""

    def execute(self, fig: Figure) -> None:
        super().execute(fig)
        for ax in fig.axes:
            left, bottom, width, height = np.round(ax.get_position(original=True).bounds, 7)
            ax.set_position((left, bottom, width, height))
            ax.set_in_layout(True)  # Setting a position takes the axes out of the layout.


def _font(size: float = FONT_SIZE, color: str = "ink") -> dict[str, Any]:
    # DejaVu Sans runs wider than a browser's type of the same size.
    return {"fontsize": 0.93 * size * PT, "color": light(color), "parse_math": False}


def _runs(xy: np.ndarray) -> list[np.ndarray]:
    runs = np.split(xy, np.flatnonzero(~np.isfinite(xy).all(axis=1)))
    runs = [run[np.isfinite(run).all(axis=1)] for run in runs]
    return [run for run in runs if len(run)]


def _closed(outline: np.ndarray) -> Path:
    return Path(np.concatenate([outline, outline[:1]]), closed=True)


def _marker(mark: Points) -> tuple[MarkerStyle, float]:
    """The marker, and its width in points for each pixel of radius."""
    outline = SHAPES[mark.shape]
    return MarkerStyle(_closed(outline)), 2 * np.abs(outline).max() * PT


def _face_and_edge(mark: Points) -> tuple[str, str, float]:
    color = light(mark.color)
    return ("none", color, 1.4 * PT) if mark.hollow else (color, light("paper"), 0.8 * PT)


def _stroke(mark: Line | Arrows) -> dict[str, Any]:
    dashes = DASHES[mark.dash] if isinstance(mark, Line) else []
    return {
        "color": light(mark.color),
        "alpha": mark.opacity,
        "linewidth": mark.width * PT,
        "linestyle": (0, dashes) if dashes else "-",
    }


def _filling(mark: Mark) -> dict[str, Any]:
    style = {"alpha": mark.opacity, "linewidth": 0}
    if isinstance(mark, Fill) and mark.hatch:
        # An SVG would apply an alpha twice, to the hatching and to its area, so the color has it.
        color = to_rgba(light(mark.color), mark.opacity)
        return style | {"alpha": None, "facecolor": "none", "edgecolor": color, "hatch": "////"}
    return style | {"facecolor": light(mark.color)}


def _shading(mark: Shaded) -> dict[str, Any]:
    colors = [light(color) for color in RAMPS[mark.ramp]]
    return {"cmap": LinearSegmentedColormap.from_list("", colors), "norm": Normalize(*mark.span())}


def _paint_mark(ax: Axes, panel: Panel, mark: Mark, order: int) -> None:
    common: dict[str, Any] = {"alpha": mark.opacity, "zorder": 1 + order / 1000}
    match mark:
        case Points():
            (marker, scale), (face, edge, width) = _marker(mark), _face_and_edge(mark)
            looks = {"facecolors": face, "edgecolors": edge, "linewidths": width, **common}
            ax.scatter(
                mark.xy[:, 0], mark.xy[:, 1], s=(scale * mark.size) ** 2, marker=marker, **looks
            )
        case Line():
            ax.plot(*mark.xy.T, **_stroke(mark) | common)
        case Fill():
            path = Path.make_compound_path(*map(_closed, _runs(mark.xy)))
            ax.add_artist(PathPatch(path, **common | _filling(mark)))
        case Arrows():
            head: dict[str, Any] = {
                "arrowstyle": "-|>",
                "mutation_scale": 8 + 2.5 * mark.width,
                "joinstyle": "miter",
            }
            looks = _stroke(mark) | head | common
            for tail, tip in zip(mark.xy, mark.tips, strict=True):
                if np.abs(tip - tail).sum() > 0:
                    ax.add_artist(FancyArrowPatch(tail, tip, shrinkA=0, shrinkB=0, **looks))
        case Text():
            _paint_text(ax, mark, common)
        case Cells():
            xs, ys = (
                (np.geomspace if axis.log else np.linspace)(ends[0], ends[1], count + 1)
                for axis, ends, count in zip(
                    (panel.x, panel.y), mark.xy.T, mark.values.shape[::-1], strict=True
                )
            )
            ax.pcolormesh(xs, ys, mark.values, rasterized=True, **_shading(mark) | common)
        case Facets():
            looks = {"edgecolors": light("frame"), "linewidths": 0.3, **_shading(mark), **common}
            ax.add_collection(PolyCollection(_runs(mark.xy), array=mark.values, **looks))


def _paint_text(ax: Axes, mark: Text, common: dict[str, Any]) -> None:
    halo = [withStroke(linewidth=3.5 * PT, foreground=light("paper"))] if mark.halo else []
    place: dict[str, Any] = {
        "xytext": np.multiply(mark.offset, PT),
        "textcoords": "offset points",
        "va": "center",
    }
    for xy, text in zip(mark.xy, mark.text, strict=True):
        looks = _font(mark.size, mark.color) | place | common
        ax.annotate(text, xy, ha=mark.align, path_effects=halo, in_layout=False, **looks)


def _set_ticks(axis: Any, ticks: Ticks) -> None:
    axis.set_ticks([at for at, _ in ticks], [text for _, text in ticks], **_font(12, "muted"))
    axis.set_ticks([], minor=True)
    axis.set_tick_params(length=0, pad=4)


def paint(ax: Axes, panel: Panel) -> None:
    """Paint one panel on matplotlib axes."""
    ax.set(xscale="log" if panel.x.log else "linear", yscale="log" if panel.y.log else "linear")
    for order, mark in enumerate(panel.marks):
        if len(mark.xy):
            _paint_mark(ax, panel, mark, order)
    for ours, theirs in ((panel.x, ax.xaxis), (panel.y, ax.yaxis)):
        _set_ticks(theirs, ours.ticks())
        theirs.set_label_text(ours.label, **_font())
    room = ax.get_position(original=True).width * ax.figure.bbox.width / ax.figure.dpi
    names = [text for _, text in panel.x.ticks()] if panel.x.named_ticks else []
    if 7.5 * len(names) * max(map(len, names), default=0) > room * PIXELS_PER_INCH:
        for label in ax.get_xticklabels():
            label.set(rotation=35, ha="right", rotation_mode="anchor")
    ax.set(xlim=panel.x.limits, ylim=panel.y.limits, axisbelow=True)
    ax.set_title(panel.title, fontweight="bold", **_font())
    ax.grid(color=light("grid"), linewidth=PT)
    ax.spines[:].set(color=light("frame"), linewidth=PT)
    if panel.aspect:
        ax.set_aspect("equal")
    if not panel.axes:
        ax.set_axis_off()
    if keyed := panel.keyed():
        place = ax.inset_axes((1.04, 0, 0.04, 1))
        bar = ax.figure.colorbar(ScalarMappable(**_shading(keyed)), cax=place)
        _set_ticks(place.yaxis, nice_ticks(*keyed.span()))
        bar.set_label(keyed.key, **_font())
        place.spines[:].set_visible(False)


def _swatch(mark: Mark) -> Any:
    if isinstance(mark, Points):
        (marker, scale), (face, edge, width) = _marker(mark), _face_and_edge(mark)
        looks: dict[str, Any] = {"mfc": face, "mec": edge, "mew": width, "alpha": mark.opacity}
        return Line2D([], [], linestyle="", marker=marker, markersize=5.5 * scale, **looks)
    if isinstance(mark, Line | Arrows):
        return Line2D([], [], **_stroke(mark))
    return Patch(**_filling(mark))


def _legend(owner: Axes | Figure, scene: Scene, width: float, **place: Any) -> Any:
    """The scene's legend in rows of at most `width` pixels, with each label exactly as typed."""
    marks = scene.legend()
    needs = [7 * len(mark.label) + 45 for mark in marks]
    columns = len(marks) if sum(needs) <= width else max(1, int(width // max(needs)))
    place |= {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "ncols": columns}
    spacing: dict[str, Any] = {"handlelength": 1.6, "handletextpad": 0.5, "columnspacing": 1.4}
    # matplotlib would drop a label that starts with an underscore, so the texts go in afterward.
    blanks = [" "] * len(marks)
    swatches = [_swatch(mark) for mark in marks]
    legend = owner.legend(swatches, blanks, frameon=False, fontsize=9, **spacing, **place)
    for text, mark in zip(legend.get_texts(), marks, strict=True):
        text.set(text=mark.label, **_font(12.5))
    return legend


def add_legend_below(ax: Axes, scene: Scene) -> None:
    """Hang the scene's legend under the axis label."""
    width = ax.get_position(original=True).width * ax.figure.bbox.width
    lowered = ax.transAxes + ScaledTranslation(0, -0.4, ax.figure.dpi_scale_trans)
    _legend(ax, scene, 1.1 * width * PIXELS_PER_INCH / ax.figure.dpi, bbox_transform=lowered)


def _size(scene: Scene) -> tuple[float, float]:
    """Width and height in pixels, with no idle space round panels of fixed shape."""
    width = 660 if len(scene.panels) == 1 else 860
    share = width / sum(panel.width for panel in scene.panels)
    needs = [(p.width * share - 55) * p.aspect + 70 if p.aspect else np.inf for p in scene.panels]
    return width, min(scene.height, max(needs) if np.inf in needs else min(needs))


def _footer(scene: Scene, letters: int) -> str:
    """The readouts in lines of about this many letters, with none split across two."""
    lights = {True: "✓ ", False: "✗ ", None: ""}
    parts = [
        f"{lights[ok]}{name}{': ' if text else ''}{text}".replace(" ", "\N{NO-BREAK SPACE}")
        for name, (text, ok) in scene.readouts.items()
    ]
    return textwrap.fill("     ".join(parts), letters, break_on_hyphens=False)


def figure(scene: Scene) -> Figure:
    """The scene as a figure. The legend and readouts hang below it, so save it with a tight box."""
    width, height = _size(scene)
    layout = _SteadyLayout(compress=all(panel.aspect for panel in scene.panels))
    fig = Figure((width / PIXELS_PER_INCH, height / PIXELS_PER_INCH), layout=layout)
    ratios = [panel.width for panel in scene.panels]
    row = fig.subplots(1, len(ratios), width_ratios=ratios, squeeze=False)[0]
    for ax, panel in zip(row, scene.panels, strict=True):
        paint(ax, panel)
    above = _legend(fig, scene, width) if scene.legend() else fig
    letters = int(width / 7)
    if scene.readouts:
        text = _footer(scene, letters)
        place: dict[str, Any] = {"xycoords": above, "ha": "center", "va": "top", "linespacing": 1.5}
        fig.add_artist(Annotation(text, (0.5, 0), **place, **_font(12.5, "muted")))
    if scene.notice:
        text = textwrap.fill(scene.notice, letters)
        box = {"boxstyle": "round,pad=0.5", "fc": light("paper"), "ec": light("accent")}
        fig.text(0.5, 1.03, text, ha="center", va="bottom", bbox=box, **_font())
    return fig


_exporting = threading.Lock()


@contextmanager
def _export_settings() -> Iterator[None]:
    """Change two of matplotlib's global settings, for one export at a time.

    A lab exports on a thread of its own. `rc_context` would put back every setting, even one that
    a running cell has changed meanwhile.
    """
    ours: Any = {"svg.hashsalt": "svm-course", "hatch.linewidth": PT}
    with _exporting:
        theirs = {name: mpl.rcParams[name] for name in ours}
        try:
            mpl.rcParams.update(ours)
            yield
        finally:
            mpl.rcParams.update(theirs)


def export(scene: Scene, format: str, scale: float = 2.0) -> bytes:
    """The contents of a picture file. The same scene always gives the same bytes."""
    if format not in FORMATS:
        raise ValueError(f"A picture can be saved as .svg, .pdf or .png, not as {format!r}.")
    file = io.BytesIO()
    with _export_settings():
        options: dict[str, Any] = {"dpi": scale * PIXELS_PER_INCH, "metadata": FORMATS[format]}
        figure(scene).savefig(file, format=format, bbox_inches="tight", **options)
    return file.getvalue()


def notebook_png(scene: Scene, scale: float = 1.5) -> tuple[str, int]:
    """A small PNG in base64, and the width at which to show it. A palette cuts its size by 3."""
    picture = PIL.Image.open(io.BytesIO(export(scene, "png", scale))).convert("RGB")
    file = io.BytesIO()
    palette = picture.quantize(96, PIL.Image.Quantize.MAXCOVERAGE, kmeans=1)
    palette.save(file, "png", optimize=True)
    return b64encode(file.getvalue()).decode(), round(picture.width / scale)

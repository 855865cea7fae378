"""The hinge loss against three others: how far one outlier turns the boundary of each."""

from functools import lru_cache
from typing import Any

import numpy as np

import svm_course as svm
from svm_course import datasets, losses
from svm_course import drawing as draw
from svm_course.drawing import Panel, Scene
from svm_course.drawing.classifier import class_names
from svm_course.labs.kit import Data, Lab, State, own_points, resumable
from svm_course.labs.kit.units import variances, wide_slider
from svm_course.models.penalized import LossFit
from svm_course.plots import LOSS_LOOKS

CLOUDS = Data(datasets.blobs(40, gap=1.2, seed=3), xlim=(-6, 3.5), ylim=(-3.8, 3.4), equal=True)


@resumable
def one_outlier(X: Any = None, y: Any = None) -> Lab:
    """Drag one point far from its class, and see which of four losses gives way to it."""
    own = own_points(X, y, most=500, shape=1.3)
    data, outlier = (own.zoomed_out(0.3), _behind(own)) if own else (CLOUDS, (-3.5, 0.5))
    narrow, wide = variances(data)

    def view(s: State) -> Scene:
        disturbed = s.data.added(s.outlier, class_index=1)
        fits = s.solution = s.fits = _fit_each(disturbed, s.lam, s.fits)
        undisturbed = s.remember(_fit_each, s.data, s.lam)
        # An angle is measured as it is drawn, also where the axes have different scales.
        stretch = 1 if s.data.equal else s.data.spans
        turns = {
            name: _turn(stretch * fit.w, stretch * undisturbed[name].w)
            for name, fit in fits.items()
        }
        return Scene(
            _boundaries_panel(s.data, fits, s.outlier),
            _losses_panel(fits),
            _pulls_panel(fits),
            alt="Two classes and one outlier, with the boundary that each of four losses gives. "
            "Beside them, the outlier's place on each loss curve, and how hard it pulls.",
            readouts={f"{name} turns": f"{turn:.0f}°" for name, turn in turns.items()},
        )

    return Lab(
        "One outlier, four losses",
        view,
        data=data,
        edit=False,
        controls={"lam": wide_slider("λ", narrow, 0.01 * narrow, 100 * wide)},
        state={"outlier": outlier, "fits": None},
        presets={
            "At home": {"outlier": (1.2, 1.0)},
            "Just across": {"outlier": (-1.6, 1.0)},
            "Far away": {"outlier": (-5.5, 0.5)},
            "Far, but right": {"outlier": (3.0, 2.9)},
        },
        hint=f"Drag the ringed triangle. It belongs to class {class_names(data.classes)[1]} "
        "wherever you put it.",
    )


def _behind(data: Data) -> tuple[float, float]:
    """A place for the outlier, just outside the window and behind the negative class."""
    dx, dy = (data.X[data.signs < 0].mean(axis=0) - data.at(0.5, 0.5)) / data.spans
    angle = np.arctan2(dy, dx) + 0.5  # Straight behind the class, it would turn nothing.
    return data.at(0.5 + 0.65 * np.cos(angle), 0.5 + 0.65 * np.sin(angle))


def _fit_each(data: Data, lam: float, last: Any = None) -> dict[str, LossFit]:
    """The best rule for each loss, starting from the last one found."""
    X, y = data.X, data.y
    return {name: svm.fit_loss(X, y, lam, name, last and last[name]) for name in losses.CONVEX}


def _turn(w: np.ndarray, other: np.ndarray) -> float:
    """The angle between two normals, in degrees."""
    return float(abs(np.angle(complex(*w) * complex(*other).conjugate(), deg=True)))


def _boundaries_panel(data: Data, fits: dict[str, LossFit], outlier: Any) -> Panel:
    return data.panel(
        data.points(size=4, opacity=0.75, name="", drag=False),
        [
            draw.hyperplane(f.w, f.b, width=2.4, label=name, **LOSS_LOOKS[name])
            for name, f in fits.items()
        ],
        draw.rings(outlier, size=13),
        draw.handle("outlier", outlier, color="positive", shape="triangle"),
        width=1.6,
    )


def _losses_panel(fits: dict[str, LossFit]) -> Panel:
    """The four curves, with the outlier on each. The axes grow only when it would leave them."""
    dots = np.array([(fit.margins[-1], fit.loss(fit.margins[-1])) for fit in fits.values()])
    left, right = min(-5.0, dots[:, 0].min()), max(4.0, dots[:, 0].max())
    top = max(8.0, 1.08 * dots[:, 1].max())
    marks = [
        draw.Points(dot, color=LOSS_LOOKS[name]["color"], size=6, hover={name: dot[1:]})
        for name, dot in zip(fits, dots, strict=True)
    ]
    axes: dict[str, Any] = {"xlabel": "the outlier's margin y·f(x)", "ylabel": "its loss"}
    limits: dict[str, Any] = {"xlim": (1.06 * left, 1.07 * right), "ylim": (-0.04 * top, top)}
    return Panel(_loss_curves(left, right, top), marks, width=1.1, **axes, **limits)


@lru_cache(maxsize=1)
def _loss_curves(left: float, right: float, top: float) -> list[draw.Line]:
    m = np.union1d(np.linspace(left, right, 120), [1.0])  # The hinge's corner is at 1.
    return [
        draw.curve(m, np.minimum(loss(m), 3 * top), **LOSS_LOOKS[name])
        for name, loss in losses.CONVEX.items()
    ]


def _pull_text(pull: float) -> str:
    """Two decimals, except that a faint pull must not pass for none."""
    return f"{pull:.2f}" if pull >= 0.01 else "tiny" if pull else "0"


def _pulls_panel(fits: dict[str, LossFit]) -> Panel:
    pulls, places = [2 * fit.lam * fit.alpha[-1] for fit in fits.values()], range(len(fits))
    return Panel(
        [draw.bars(k, pulls[k], color=LOSS_LOOKS[name]["color"]) for k, name in enumerate(fits)],
        draw.Text(np.column_stack([places, pulls]), [_pull_text(p) for p in pulls], offset=(0, 10)),
        xticks=dict(enumerate(["hinge", "log.", "sq.", "exp."])),
        xlabel="loss",
        ylabel="its pull, −ℓ′",
        xlim=(-0.6, 3.6),
        ylim=(0, max(5, 1.12 * max(pulls))),
        width=0.9,
    )

"""The penalized loss of ten points on a line, as a landscape over all rules (w, b)."""

from functools import cache, lru_cache
from typing import Any

import numpy as np

import svm_course as svm
from svm_course import drawing as draw
from svm_course import losses
from svm_course.drawing import Panel, Scene
from svm_course.drawing.fields import LevelSets
from svm_course.labs.kit import Lab, State, choice, log_slider
from svm_course.models.penalized import LossFit, signed_rows

# One feature, so that a whole rule (w, b) is a point in the plane.
LINE = np.array([[-2.2], [-1.5], [-1.0], [-0.4], [0.9], [0.2], [0.6], [1.3], [1.9], [2.6]])
SIGNS = np.repeat([-1.0, 1.0], 5)
ROWS = signed_rows(LINE, SIGNS)
W_LIMITS, B_LIMITS = (-1.5, 3.5), (-2.5, 2.0)
WS, BS = np.linspace(*W_LIMITS, 160), np.linspace(*B_LIMITS, 130)
EVERY_LOSS: dict[str, losses.Curve] = {"0-1": losses.zero_one, **losses.CONVEX}


def _objective(name: str, lam: float, rules: np.ndarray) -> np.ndarray:
    """J for each row (w, b)."""
    return losses.penalized(EVERY_LOSS[name], rules @ ROWS.T, rules[..., :1], lam)


@lru_cache(maxsize=64)
def best_rule(name: str, lam: float) -> LossFit:
    """The lowest point of a convex loss's landscape."""
    return svm.fit_loss(LINE, SIGNS, lam, name)


@cache
def _total_loss(name: str) -> np.ndarray:
    return _objective(name, 0.0, np.stack(np.meshgrid(WS, BS), axis=-1))


@lru_cache(maxsize=8)
def _landscape_marks(name: str, lam: float) -> list[Any]:
    """The objective over the plane of rules, shaded from its lowest value upward."""
    values = _total_loss(name) + lam * WS**2
    least = values.min()
    marks: list[Any] = [
        draw.image(-np.log(2 + values - least), W_LIMITS, B_LIMITS, ramp="accent", opacity=0.6)
    ]
    if name in losses.CONVEX:
        best = best_rule(name, lam)
        rings = LevelSets(WS, BS, values).at(*best.objective + np.array([0.2, 0.8, 2, 4, 8, 16]))
        marks += [
            draw.Line(rings, width=1, opacity=0.4),
            draw.Points((*best.w, best.b), shape="star", size=6.5, label="minimum"),
        ]
    return marks


def rules_panel(name: str, lam: float, *marks: Any) -> Panel:
    """The landscape of this loss and penalty, under the given marks."""
    axes: dict[str, Any] = {"xlabel": "w", "ylabel": "b", "xlim": W_LIMITS, "ylim": B_LIMITS}
    return Panel(
        _landscape_marks(name, lam), marks, title="J(w, b): stronger color is lower", **axes
    )


def loss_landscape() -> Lab:
    """Drag a rule (w, b) over the landscape of Σℓ + λw², for the 0-1 loss and its surrogates."""

    def view(s: State) -> Scene:
        rule = np.array(s.rule, dtype=float)
        value = float(_objective(s.loss, s.lam, rule))
        least = best_rule(s.loss, s.lam).objective if s.loss in losses.CONVEX else "never reached"
        across = draw.hline(rule[1], color="ink", opacity=0.6)
        return Scene(
            _scores_panel(rule),
            rules_panel(s.loss, s.lam, across, draw.handle("rule", rule, color="ink")),
            _slice_panel(s.loss, s.lam, rule, value),
            alt=f"Ten points on a line with one rule's scores, the penalized {s.loss} loss over "
            "all rules (w, b), and a slice through that landscape.",
            readouts={
                "errors": int(losses.zero_one(ROWS @ rule).sum()),
                "J": value,
                "least J": least,
            },
        )

    return Lab(
        "The landscape of a loss",
        view,
        controls={
            "loss": choice("Loss", list(EVERY_LOSS)),
            "lam": log_slider("λ", 0.3, 0.1, 10),
        },
        state={"rule": (2.4, -1.2)},
        presets={
            "Shrink the rule": {"rule": (0.2, 0.0), "lam": 1},
            "Hinge": {"loss": "hinge"},
            "Heavy penalty": {"loss": "hinge", "lam": 10},
        },
        hint="Drag the knob over the landscape to choose w and b.",
    )


def _scores_panel(rule: np.ndarray) -> Panel:
    (w, b), ends = rule, np.array([-3.0, 3.0])
    placed = np.column_stack([LINE, np.clip(w * LINE + b, -6.6, 6.6)])
    return Panel(
        draw.band(ends, 0, 7, color="positive", opacity=0.08),
        draw.band(ends, -7, 0, color="negative", opacity=0.08),
        [draw.hline(level) for level in (-1, 1)],
        draw.curve(ends, w * ends + b, width=1.6),
        draw.by_class(placed, SIGNS, hover={"margin y·f(x)": ROWS @ rule}),
        draw.rings(placed[ROWS @ rule <= 0], color="bad", label="error"),
        title="The rule f(x) = wx + b",
        xlabel="x",
        ylabel="score f(x)",
        xlim=(-3, 3),
        ylim=(-7, 7),
        width=0.85,
    )


def _slice_panel(name: str, lam: float, rule: np.ndarray, value: float) -> Panel:
    ws = np.linspace(*W_LIMITS, 400)
    values = _objective(name, lam, np.column_stack([ws, np.full(len(ws), rule[1])]))
    top = max(14.0, 1.15 * value)
    return Panel(
        draw.curve(ws, np.minimum(values, 2 * top), color="accent", width=2.2),
        draw.Points((rule[0], value), size=6),
        title="Along the dashed line",
        xlabel="w",
        ylabel="objective J",
        xlim=W_LIMITS,
        ylim=(0, top),
        width=0.85,
    )

"""Gradient descent on the logistic loss, with plain and with normalized steps."""

from collections.abc import Iterator
from typing import Any

import numpy as np

import svm_course as svm
from svm_course import drawing as draw
from svm_course.drawing import Panel, Scene
from svm_course.labs.implicit_bias import origin as lines
from svm_course.labs.kit import (
    Data,
    Lab,
    NoAnswer,
    State,
    button,
    log_slider,
    own_points,
    resumable,
    toggle,
)

FEWEST_STEPS, MOST_STEPS = 10, 1000
RUNNERS = {"plain": ("bad", "dashdot"), "normalized": ("good", "solid")}
SHOWN = np.unique(np.geomspace(1, MOST_STEPS, 60).round()).astype(int)

# Each class trails off to one side, so that the first step points well away from the answer.
POSITIVE = [(-0.9, 0.6), (1.2, 0.7), (1.6, 1.3), (2.0, 0.9), (2.2, 1.5), (0.7, 1.4)]
NEGATIVE = [(-0.5, -0.9), (-1.5, -1.0), (-1.9, -1.5), (-2.2, -0.9), (-1.1, -1.6), (-2.3, -1.3)]


@resumable
def race_to_the_margin(X: Any = None, y: Any = None) -> Lab:
    """Run gradient descent with no penalty, and watch its line turn toward the SVM's."""
    own = own_points(X, y, most=200, shape=1.3)
    data = own or Data(POSITIVE + NEGATIVE, np.repeat([1, -1], 6), shape=1.3)

    def view(s: State) -> Scene:
        try:
            best, trails, shares = s.remember(_race, s.data, tuple(s.origin))
        except NoAnswer as why:
            return lines.without_line(s, why, "No race", _share_panel())
        step = round(s.steps)
        now = dict(zip(RUNNERS, trails[step - 1], strict=True))
        plane = s.data.panel(
            lines.line(best, s.origin, dash="dashed", width=2, label="SVM with b = 0"),
            _with_intercept(s.data) if s.free else None,
            [
                lines.line(now[name], s.origin, color=color, dash=dash, width=2.2, label=name)
                for name, (color, dash) in RUNNERS.items()
            ],
            s.data.points(),
            lines.origin_handle(s.origin),
            title=f"After {step} steps",
        )
        readouts: dict[str, Any] = {
            f"{name}: margin reached": f"{share:.1%}".replace("-", "−")
            for name, share in zip(RUNNERS, shares[step - 1], strict=True)
        }
        readouts |= {f"{k}: ‖w‖": np.hypot(*w) for k, w in now.items()}
        alt = (
            "The lines of plain and of normalized gradient descent beside the SVM's, and the share "
            "of the widest margin that each has reached, against the number of steps."
        )
        return Scene(plane, _progress(shares, step), readouts=readouts, alt=alt)

    def run(s: State) -> Iterator[float]:
        for step in np.geomspace(FEWEST_STEPS, MOST_STEPS, 51):
            s.steps = float(step)
            yield 0.1

    return Lab(
        "Race to the margin",
        view,
        data=data,
        state={"origin": lines.starting_origin(data)},
        controls={
            "steps": log_slider("steps", FEWEST_STEPS, FEWEST_STEPS, MOST_STEPS),
            "run": button("Run"),
            "free": toggle("Show the SVM with a free b"),
        },
        on_click={"run": run},
        presets={"Off center": {"origin": (-2.0, 0.2), "steps": MOST_STEPS, "free": True}},
        hint=lines.HINT,
    )


def _race(data: Data, origin: tuple[float, ...]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The SVM's w, both runners' w after each step, and their margins as shares of the widest."""
    Z = lines.signed_points(data, origin)
    best = lines.widest(Z)
    moves = Z / np.max(np.sum(Z**2, axis=1))  # The step size is 1/R².
    # Row 0 of w takes plain steps, and row 1 normalized ones. A point pulls with 1/(1 + exp(z·w)).
    trails, w = np.empty((MOST_STEPS, 2, 2)), np.zeros((2, 2))
    for step in range(MOST_STEPS):
        logs = -np.logaddexp(0, w @ Z.T)
        logs[1] -= logs[1].max()  # Only the ratios count, and the pulls themselves may underflow.
        pulls = np.exp(logs)
        pulls[0] /= len(Z)
        pulls[1] /= pulls[1].sum()
        trails[step] = w = w + pulls @ moves
    margins = (trails @ Z.T).min(axis=2) / np.linalg.norm(trails, axis=2)
    return best, trails, margins * np.linalg.norm(best)


def _with_intercept(data: Data) -> Any:
    if len(set(data.signs)) < 2:
        return None
    sol = svm.fit(data.X, data.y, C=np.inf)
    return draw.hyperplane(sol.w, sol.b, color="accent", dash="dotted", width=2, label="free b")


def _progress(shares: np.ndarray, step: int) -> Panel:
    return _share_panel(
        draw.hline(100, color="ink"),
        draw.vline(step, dash="dotted"),
        [
            [
                draw.curve(SHOWN, share[SHOWN - 1], color=color, dash=dash),
                draw.Points([step, share[step - 1]], color=color),
            ]
            for share, (color, dash) in zip(100 * shares.T, RUNNERS.values(), strict=True)
        ],
    )


def _share_panel(*marks: Any) -> Panel:
    return Panel(
        marks,
        title="Share of the widest margin",
        xlabel="steps",
        ylabel="%",
        xlim=(0.9, 1.2 * MOST_STEPS),
        ylim=(-50, 105),
        xlog=True,
        width=0.8,
    )

"""Subgradient descent, as a walk over the hinge loss's landscape."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

import svm_course as svm
from svm_course import drawing as draw
from svm_course.drawing import Panel, Scene
from svm_course.labs.hinge_loss.landscape import LINE, SIGNS, best_rule, rules_panel
from svm_course.labs.kit import Lab, State, button, int_slider, log_slider, toggle
from svm_course.models.subgradient import Descent

MOST_STEPS = 200


def subgradient_steps() -> Lab:
    """Walk down the hinge landscape from any start, toward the quadratic program's answer."""
    lam = 0.3

    def view(s: State) -> Scene:
        run = _descent(lam, s.rate, s.shrink, tuple(s.start))
        trail = run.iterates[: s.steps + 1]
        gaps = (run.objectives[: s.steps + 1] - best_rule("hinge", lam).objective).clip(min=0)
        marks = [
            draw.Line(trail, color="bad", width=1.6, label="iterates"),
            draw.rings(trail[-1], color="bad", size=9, label="latest"),
            draw.handle("start", s.start, color="ink", label="start"),
        ]
        readouts = {
            "above the minimum now": gaps[-1],
            "at best": gaps.min(),
            "steps that went uphill": np.count_nonzero(np.diff(gaps) > 0),
        }
        return Scene(
            rules_panel("hinge", lam, marks),
            _gaps_panel(gaps),
            alt="The trail of subgradient descent over the hinge landscape, beside how far each "
            "iterate's objective lies above the minimum.",
            readouts=readouts,
        )

    def replay(s: State) -> Iterator[float]:
        for steps in np.unique(np.geomspace(1, MOST_STEPS, 50).round()):
            s.steps = int(steps)
            yield 0.12

    return Lab(
        "Subgradient descent",
        view,
        controls={
            "rate": log_slider("rate", 0.3, 0.001, 1),
            "steps": int_slider("steps", MOST_STEPS, 0, MOST_STEPS),
            "shrink": toggle("Shrink the steps", True),
            "replay": button("Replay"),
        },
        state={"start": (-1.0, 1.5)},
        on_click={"replay": replay},
        presets={"Constant steps": {"shrink": False}, "Timid": {"rate": 0.005}},
        hint="Drag the starting point.",
    )


@lru_cache(maxsize=8)
def _descent(lam: float, rate: float, shrink: bool, start: tuple[float, ...]) -> Descent:
    decay = 0.5 if shrink else 0.0
    return svm.subgradient_descent(LINE, SIGNS, lam, "hinge", MOST_STEPS, rate, decay, start)


def _gaps_panel(gaps: np.ndarray) -> Panel:
    steps, shown = np.arange(len(gaps)), gaps.clip(min=1e-5)
    return Panel(
        draw.curve(steps, shown, color="bad", width=1.2),
        draw.curve(steps, np.minimum.accumulate(shown), width=2.2, label="best so far"),
        title="J − least J",
        xlabel="step",
        ylabel="excess",
        xlim=(0, MOST_STEPS),
        ylim=(0.7e-5, 100),
        ylog=True,
    )

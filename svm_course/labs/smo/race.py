"""A race between rules for choosing SMO's pair. Every step is the solver's own `update_pair`."""

from collections.abc import Callable
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np

import svm_course as svm
from svm_course import datasets
from svm_course import drawing as draw
from svm_course.drawing import Panel, Scene, Status
from svm_course.labs.kit import (
    Data,
    Lab,
    State,
    choice,
    int_slider,
    log_slider,
    own_points,
    resumable,
)
from svm_course.labs.kit.units import gamma_slider
from svm_course.labs.smo.steps import Walk
from svm_course.solvers.smo import smo, update_pair

RACE = 1000  # A rule gets this many steps.
STRIDE = 5  # Its progress is noted after every so many steps.
FINISH = 1e-6  # It has finished when no more than this share of the optimal value is missing.


def _given_pairs(walk: Walk, pairs: np.ndarray) -> Callable[[], Any]:
    """A function that takes the next `STRIDE` steps on these pairs. Every rule gives one."""
    upcoming, residual = cycle(pairs.tolist()), walk.residual

    def stride() -> None:
        for _ in range(STRIDE):
            i, j = next(upcoming)
            if residual[i] < residual[j]:
                i, j = j, i
            if residual[i] > residual[j]:
                update_pair(*walk.arrays, i, j)

    return stride


def _neighbors(walk: Walk) -> Callable[[], Any]:
    rows = np.arange(len(walk.y))
    return _given_pairs(walk, np.column_stack([rows, np.roll(rows, -1)]))


def _random(walk: Walk) -> Callable[[], Any]:
    return _given_pairs(walk, np.random.default_rng(0).integers(len(walk.y), size=(RACE, 2)))


def _most_violating(walk: Walk) -> Callable[[], Any]:
    def stride() -> None:
        for _ in range(STRIDE):
            i = np.where(walk.beta < walk.upper, walk.residual, -np.inf).argmax()
            j = np.where(walk.beta > walk.lower, walk.residual, np.inf).argmin()
            if walk.residual[i] > walk.residual[j]:
                update_pair(*walk.arrays, int(i), int(j))

    return stride


def _largest_gain(walk: Walk) -> Callable[[], Any]:
    return lambda: smo(*walk.arrays, 0.0, STRIDE)


RULES = {
    "next neighbors": _neighbors,
    "random pair": _random,
    "most violating": _most_violating,
    "largest gain": _largest_gain,
}
LOOKS = (
    {"color": "muted", "dash": "dotted"},
    {"color": "class2", "dash": "dashdot"},
    {"color": "class3", "dash": "dashed"},
    {"color": "accent", "dash": "solid"},
)


class Run(NamedTuple):
    """One rule's β after every stride, and how far short of the optimal value it then was."""

    walk: Walk
    betas: np.ndarray
    shortfall: np.ndarray

    @property
    def verdict(self) -> Status:
        arrived = self.shortfall[-1] <= FINISH
        return Status(arrived, f"{STRIDE * (len(self.betas) - 1)}{'+' * (not arrived)}")


def _race(walk: Walk, rule: str, best: float) -> Run:
    stride, betas, shortfall = RULES[rule](walk), [walk.beta.copy()], [1.0]
    while shortfall[-1] > FINISH and len(betas) <= RACE // STRIDE:
        stride()
        betas.append(walk.beta.copy())
        shortfall.append(1 - walk.value / best)
    return Run(walk, np.array(betas), np.maximum(shortfall, FINISH))


def _races(data: Data, C: float, gamma: float) -> dict[str, Run]:
    best = svm.fit(data.X, data.y, C, svm.RBF(gamma)).objective
    return {rule: _race(Walk(data, C, svm.RBF(gamma)), rule, best) for rule in RULES}


@resumable
def selection_race(X: Any = None, y: Any = None) -> Lab:
    """Four rules for choosing the pair, on one problem, with one `update_pair`."""

    def view(s: State) -> Scene:
        runs = s.runs = s.remember(_races, s.data, s.C, s.gamma)
        run = runs[s.rule]
        now = min(s.step // STRIDE, len(run.betas) - 1)
        s.solution = run.walk.classifier(run.betas[now])
        plane = s.data.panel(
            draw.decision(s.solution, margins=False),
            draw.support_rings(s.solution),
            s.data.points(drag=False),
            title=f"{s.rule.capitalize()}, after {STRIDE * now} steps",
        )
        readouts = {rule: each.verdict for rule, each in runs.items()}
        alt = "An unfinished SVM, beside four selection rules' distance from the optimum by step."
        return Scene(plane, _race_panel(runs, s.step), readouts=readouts, alt=alt)

    def data(table: datasets.Table) -> Data:
        return Data(table, shape=1.35)

    own = own_points(X, y, most=500, shape=1.35)
    start = own or data(datasets.moons(100, noise=0.25))
    return Lab(
        "Race the selection rules",
        view,
        data=start,
        edit=False,
        controls={
            "rule": choice("Show", RULES.keys(), "largest gain"),
            "step": int_slider("step", 20, STRIDE, RACE, STRIDE),
            "C": log_slider("C", 1, 0.01, 1000),
            "gamma": gamma_slider(start, 1, 0.1, 100),
        },
        presets={
            "Few support vectors": {"data": data(datasets.blobs(100)), "C": 10, "gamma": 0.1},
            "Every point matters": {"gamma": 30, "C": 10},
            "Large C": {"data": data(datasets.overlap(100)), "C": 1000},
        },
        hint="Beside each rule is the number of steps that it needs to get six digits right.",
    )


def _race_panel(runs: dict[str, Run], step: int) -> Panel:
    lines = [
        draw.curve(STRIDE * np.arange(1, len(run.betas)), run.shortfall[1:], label=rule, **look)
        for (rule, run), look in zip(runs.items(), LOOKS, strict=True)
    ]
    return Panel(
        draw.vline(step, dash="solid", width=1),
        lines,
        title="The race to six digits",
        xlabel="step",
        ylabel="share of the optimum missing",
        xlim=(STRIDE, RACE),
        xlog=True,
        ylim=(FINISH, 1.5),
        ylog=True,
    )

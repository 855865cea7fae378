"""The leave-one-out theorems over many samples: the true risk, its estimate and the bound."""

import math
import sys
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

import svm_course as svm
from svm_course import datasets
from svm_course import drawing as draw
from svm_course.drawing import Panel, Scene, Status
from svm_course.labs.kit import Lab, State, choice, int_slider
from svm_course.theory.simulation import Measured, Simulation

SIZES = (10, 20, 40, 80, 160)
# How many samples are drawn before each picture. The first batches are small, to show soon.
# Python in a browser has no compiler, and would take ten seconds over all of them.
IN_BROWSER = sys.platform == "emscripten"
BATCHES = (2,) * 20 if IN_BROWSER else (2, 2, *[4] * 24)


@cache
def _problems() -> dict[str, tuple[Any, dict[str, Any]]]:
    """Each population, with the machine that is trained on its samples."""
    square = np.random.default_rng(1).uniform(-1, 1, (2000, 2))
    clouds = datasets.overlap(1000)
    return {
        "Clouds, linear": (clouds, {"C": 1.0}),
        "Clouds, RBF": (clouds, {"C": 100.0, "kernel": svm.RBF(1.0)}),
        "Separable, hard margin": ((square, square[:, 0] > 0), {"C": math.inf}),
        "Penguins, linear": (
            datasets.penguins(classes=["Adelie", "Chinstrap"]).standardized(),
            {"C": 1.0},
        ),
    }


def _batch(world: str, copies: int, seed: int) -> np.ndarray:
    (X, y), machine = _problems()[world]
    options = {"repeats": BATCHES[seed], "seed": seed, "copies": copies}
    return svm.simulate_leave_one_out(X, y, SIZES, **machine, **options).trials


def parallel_worlds() -> Lab:
    """Draw 100 samples of each size, and compare the true risk, its estimate and the bound."""

    def view(s: State) -> Iterator[Scene]:
        for trials, progress in s.batches(_batch, len(BATCHES), s.world, s.copies):
            s.simulation = Simulation(np.array(SIZES), np.concatenate(trials))
            yield _many_samples(s.simulation, SIZES.index(s.n), progress)

    return Lab(
        "Parallel worlds",
        view,
        controls={
            "world": choice("Problem", list(_problems())),
            "n": choice("n", SIZES, 40),
            "copies": int_slider("copies", 1, 1, 5),
        },
        presets={
            "No noise": {"world": "Separable, hard margin", "n": 80},
            "Real data": {"world": "Penguins, linear"},
            "Not independent": {"world": "Clouds, RBF", "copies": 5, "n": 160},
        },
        hint="Copies above 1 record each drawn point several times, which breaks independence."
        + IN_BROWSER * f" In a browser, this lab draws {sum(BATCHES)} samples instead of 100.",
    )


def _many_samples(study: Simulation, column: int, progress: float | None) -> Scene:
    risk, estimate, bound = (q.mean[column] for q in (study.risk, study.estimate, study.bound))
    noise = Measured(study.risk.values - study.estimate.values).error[column]
    broken = study.own_risk.values[:, column] > study.bound.values[:, column]
    readouts = {
        "mean risk": f"{risk:.3f}",
        "mean estimate": Status(abs(estimate - risk) <= 3 * noise, f"{estimate:.3f}"),
        "mean bound": Status(risk <= bound, f"{bound:.3f}"),
        "bound ÷ risk": f"{bound / risk:.1f}" if risk else "–",
        "risk above own bound": f"{broken.sum()} of {len(broken)}",
    }
    return Scene(
        _averages(study, column),
        _each_sample(study, column, broken),
        readouts=readouts,
        progress=progress,
        alt="The average risk, leave-one-out estimate and support vector bound against n, beside "
        "each sample's own risk against its own bound.",
    )


def _averages(study: Simulation, column: int) -> Panel:
    def series(quantity: Measured, label: str, color: str, dash: str) -> list[Any]:
        n, mean, spread = study.sizes, quantity.mean, 2 * quantity.error
        ends = np.column_stack([n, mean - spread]), np.column_stack([n, mean + spread])
        return [
            draw.segments(*ends, color=color, width=1.5),
            draw.curve(n, mean, color=color, dash=dash, label=label),
            draw.Points(np.column_stack([n, mean]), color=color, size=3.0, hover={label: mean}),
        ]

    return Panel(
        draw.vline(SIZES[column], color="frame"),
        series(study.bound, "support vector bound", "accent", "dashdot"),
        series(study.risk, "true risk", "ink", "solid"),
        series(study.estimate, "leave-one-out estimate", "class1", "dashed"),
        title="Averages, ± 2 standard errors",
        xlabel="training points n",
        ylabel="error rate",
        xlog=True,
        xticks={n: str(n) for n in SIZES},
        ylim=(0, _round_up(max(study.bound.mean.max(), study.risk.mean.max()) + 0.03)),
    )


def _each_sample(study: Simulation, column: int, broken: np.ndarray) -> Panel:
    xy = np.column_stack([study.bound.values[:, column], study.own_risk.values[:, column]])
    top = _round_up(xy.max() + 0.01)
    return Panel(
        draw.half_plane((-1, 1), 0, color="bad", opacity=0.08),
        draw.hyperplane((-1, 1), 0, color="muted", width=1.2),
        draw.Points(xy[~broken], color="class0", size=3.0, opacity=0.5, label="one sample"),
        draw.Points(xy[broken], color="bad", shape="cross", size=4.0, label="risk above its bound"),
        title=f"Each sample of {SIZES[column]} + 1 points",
        xlabel="its support vector fraction",
        ylabel="its true risk",
        xlim=(0, top),
        ylim=(0, top),
    )


def _round_up(value: float) -> float:
    """Round up to a tenth, so that the axes seldom move while the samples come in."""
    return math.ceil(10 * value) / 10

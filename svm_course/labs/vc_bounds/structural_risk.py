"""Structural risk minimization, beside the true risk."""

import math
from collections.abc import Iterator
from copy import copy
from functools import cache, lru_cache

import numpy as np

import svm_course as svm
from svm_course import datasets
from svm_course import drawing as draw
from svm_course.drawing import Panel, Scene, Status
from svm_course.labs.kit import Lab, State, button, choice, int_slider, toggle
from svm_course.theory.capacity import StructuralRisk

DEGREES = range(1, 9)
POPULATION, MOST_SHOWN = 10_000, 300
CEILING = 1.5  # of the plot of bounds
ETA = 0.05


def price_of_capacity() -> Lab:
    """Training error, true risk and the VC bound, for polynomial boundaries of each degree."""
    scene: Scene | None = None  # not state, so that it still shows while a preset is worked out
    drawn = None  # its sample

    def redraw(s: State) -> None:
        s.seed += 1

    def view(s: State) -> Iterator[Scene]:
        nonlocal scene, drawn
        sample, machines = (s.n, s.coins, s.seed), []
        for done, degree in enumerate(DEGREES):
            if scene and sample != drawn:
                waiting = copy(scene)
                waiting.progress = done / len(DEGREES)
                yield waiting
            machines.append(_machine(*sample, degree))
        solutions, risks = zip(*machines, strict=True)
        study = StructuralRisk(tuple(DEGREES), solutions, ETA)
        scene, drawn = _structure(s, study, np.array(risks)), sample
        yield scene

    return Lab(
        "The price of capacity",
        view,
        state={"seed": 0},
        controls={
            "n": choice("n", (30, 100, 300, 1000, 3000), 100),
            "degree": int_slider("degree", 3, DEGREES[0], DEGREES[-1]),
            "coins": toggle("Coin-flip labels"),
            "redraw": button("New sample"),
        },
        on_click={"redraw": redraw},
        presets={
            "Too few points": {"n": 30, "degree": 7},
            "Plenty of points": {"n": 3000},
            "Nothing to learn": {"coins": True, "degree": 8},
        },
        hint="The slider picks the degree that is drawn. The star is the one the bound picks.",
    )


@cache
def _population(coins: bool) -> tuple[np.ndarray, np.ndarray]:
    X, y = datasets.moons(POPULATION, noise=0.3)
    # At about unit size, no power of a feature drowns the others.
    return X / 1.5, np.random.default_rng(0).permutation(y) if coins else y


@lru_cache(maxsize=20 * len(DEGREES))
def _machine(n: int, coins: bool, seed: int, degree: int) -> tuple[svm.Solution, float]:
    """The machine for one i.i.d. sample, and its risk on the whole population."""
    X, y = _population(coins)
    rows = np.random.default_rng(seed).integers(POPULATION, size=n)
    sol = svm.fit(X[rows], y[rows], 100.0, svm.Polynomial(degree))
    return sol, float(np.mean(y * sol.decision_function(X) <= 0))


def _structure(s: State, study: StructuralRisk, risks: np.ndarray) -> Scene:
    k = study.degrees.index(s.degree)
    s.solution = sol = study.solutions[k]
    plane = Panel(
        draw.decision(sol, margins=False),
        draw.by_class(sol.X[:MOST_SHOWN], sol.y[:MOST_SHOWN]),
        title=f"Degree {s.degree}" + f" (showing {MOST_SHOWN} points)" * (s.n > MOST_SHOWN),
        xlabel="x₁",
        ylabel="x₂",
        xlim=(-2.1, 2.1),
        ylim=(-1.7, 1.7),
        equal=True,
    )
    bound = study.bounds[k]
    readouts = {
        "VC dimension h": study.dimensions[k],
        "training error": f"{study.training_errors[k]:.3f}",
        "true risk": f"{risks[k]:.3f}",
        "bound": "none: h ≥ n" if math.isinf(bound) else Status(risks[k] <= bound, f"{bound:.3f}"),
        "degree with the lowest bound": study.degree,
    }
    alt = (
        "A polynomial boundary, beside the training error, true risk and VC bound of each degree. "
        "The bound lies far above the risk."
    )
    return Scene(plane, _bounds(study, risks, s.degree), readouts=readouts, alt=alt)


def _bounds(study: StructuralRisk, risks: np.ndarray, degree: int) -> Panel:
    has = np.isfinite(study.bounds)
    degrees, bounds, training = np.array(study.degrees), study.bounds, study.training_errors
    top = min(CEILING, math.ceil(4.4 * bounds[has].max()) / 4)
    return Panel(
        draw.band(degrees[has], training[has], bounds[has], color="accent", opacity=0.1),
        draw.vline(degree, color="frame"),
        draw.curve(degrees[has], bounds[has], color="accent", dash="dashdot", label="VC bound"),
        draw.curve(degrees, risks, color="bad", label="true risk"),
        draw.curve(degrees, training, color="good", dash="dashed", label="training error"),
        top > 0.5 and draw.hline(0.5, dash="dotted", label="a coin"),
        top > 1 and draw.hline(1, label="always wrong"),
        draw.Points((study.degree, bounds.min()), shape="star", color="accent", size=7),
        title="The shaded gap is the VC confidence",
        xlabel="degree",
        ylabel="error rate",
        xticks={d: str(d) for d in study.degrees},
        xlim=(degrees[0] - 0.3, degrees[-1] + 0.3),
        ylim=(-0.02 * top, top),
    )

"""Structural risk minimization, beside the true risk."""

import math
from collections.abc import Iterator
from copy import copy
from functools import lru_cache
from typing import Any

import numpy as np

import svm_course as svm
from svm_course import datasets
from svm_course import drawing as draw
from svm_course.drawing import Panel, Scene, Status
from svm_course.drawing.axes import nice_ticks
from svm_course.labs.kit import (
    Data,
    Lab,
    NoAnswer,
    State,
    button,
    choice,
    int_slider,
    own_points,
    resumable,
    toggle,
)
from svm_course.theory.capacity import StructuralRisk

DEGREES = range(1, 9)
POPULATION, MOST_SHOWN = 10_000, 300
CEILING = 1.5  # The plot of the bounds goes no higher.
ETA = 0.05
WINDOW = np.array([2.1, 1.7])  # How far the picture reaches from the origin.


@resumable
def price_of_capacity(X: Any = None, y: Any = None) -> Lab:
    """Training error, true risk and the VC bound, for polynomial boundaries of each degree.

    A caller's points are the population: samples are drawn from them, with replacement, and the
    true risk is the error on all of them. They are centered and scaled before they are fitted.
    """
    own = own_points(X, y, most=POPULATION, shape=WINDOW[0] / WINDOW[1])
    # The last picture stays up, with a progress bar, while another sample is fitted. It and its
    # sample are kept outside the state, where a preset would clear them.
    scene: Scene | None = None
    drawn = None

    def redraw(s: State) -> None:
        s.seed += 1

    def view(s: State) -> Iterator[Scene]:
        nonlocal scene, drawn
        sample, machines = (own, s.n, s.coins, s.seed), []
        for done, degree in enumerate(DEGREES):
            if scene and sample != drawn:
                waiting = copy(scene)
                waiting.progress = done / len(DEGREES)
                yield waiting
            machines.append(_machine(*sample, degree))
        solutions, risks = zip(*machines, strict=True)
        study = StructuralRisk(tuple(DEGREES), solutions, ETA)
        scene, drawn = _structure(s, own, study, np.array(risks)), sample
        yield scene

    return Lab(
        "The price of capacity",
        view,
        data=own,
        edit=False,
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
        keep_presets=True,
        hint="The slider picks the degree that is drawn. The star is the one the bound picks.",
    )


@lru_cache(maxsize=8)
def _population(own: Data | None, coins: bool) -> tuple[np.ndarray, np.ndarray]:
    """The points and their signs. At about unit size, no power of a feature drowns the others."""
    if own:
        X, y = (own.X - own.at(0.5, 0.5)) * 2 * WINDOW / own.spans, own.signs
    else:
        X, y = datasets.moons(POPULATION, noise=0.3)
        X = X / 1.5
    return X, np.random.default_rng(0).permutation(y) if coins else y


@lru_cache(maxsize=20 * len(DEGREES))
def _machine(
    own: Data | None, n: int, coins: bool, seed: int, degree: int
) -> tuple[svm.Solution, float]:
    """The machine for one i.i.d. sample, and its risk on the whole population."""
    X, y = _population(own, coins)
    rows = np.random.default_rng(seed).integers(len(y), size=n)
    if not np.ptp(y[rows]):
        raise NoAnswer("This sample has only one class. Raise n, or press New sample.")
    sol = svm.fit(X[rows], y[rows], 100.0, svm.Polynomial(degree))
    return sol, float(np.mean(y * sol.decision_function(X) <= 0))


def _axes(own: Data | None) -> dict[str, Any]:
    """The names of the axes, with ticks in the units of a caller's points."""
    if not own:
        return {"xlabel": "x₁", "ylabel": "x₂"}
    axes: dict[str, Any] = {}
    for axis, name, limits, reach in zip(
        "xy", own.names, (own.xlim, own.ylim), WINDOW, strict=True
    ):
        ticks = {np.interp(at, limits, (-reach, reach)): text for at, text in nice_ticks(*limits)}
        axes |= {f"{axis}label": name, f"{axis}ticks": ticks}
    return axes


def _structure(s: State, own: Data | None, study: StructuralRisk, risks: np.ndarray) -> Scene:
    k = study.degrees.index(s.degree)
    s.solution = sol = study.solutions[k]
    classes = own.classes if own else np.array([-1, 1])
    labels = classes[(sol.y[:MOST_SHOWN] > 0).astype(int)]
    plane = Panel(
        draw.decision(sol, margins=False),
        draw.by_class(sol.X[:MOST_SHOWN], labels, classes),
        title=f"Degree {s.degree}" + f" (showing {MOST_SHOWN} points)" * (s.n > MOST_SHOWN),
        xlim=(-WINDOW[0], WINDOW[0]),
        ylim=(-WINDOW[1], WINDOW[1]),
        equal=True,
        **_axes(own),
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

"""The margin bound, term by term, on a population whose true risk is known."""

from functools import lru_cache

import numpy as np

import svm_course as svm
from svm_course import datasets
from svm_course import drawing as draw
from svm_course.drawing import Panel, Scene, Status
from svm_course.labs.kit import Lab, State, choice, slider, toggle
from svm_course.labs.kit.readouts import adding_up

RHOS = np.arange(1, 51) / 100  # The bound pays for each of these margins, one for each notch.
ETA, RADIUS, POPULATION = 0.05, np.sqrt(2), 5000


def slide_the_ramp() -> Lab:
    """Move ρ through an RBF machine's margins, and watch the terms of the bound trade off."""

    def view(s: State) -> Scene:
        margins, risk = _machine(s.n, s.noise, s.shuffle)
        ramp, capacity, confidence = _terms(margins, np.array([s.rho]))[:, 0]
        bound = ramp + capacity + confidence
        names = "ramp loss", "+ capacity", "+ confidence", "= bound"
        readouts = {
            **dict(zip(names, adding_up([ramp, capacity, confidence], 0.001), strict=True)),
            "true risk": f"{risk:.3f}",
            "beats a coin": Status(bound < 0.5),
        }
        alt = (
            "A histogram of the training margins under the ramp loss, beside the margin bound "
            "against ρ: a falling capacity term plus a rising loss."
        )
        panels = _margins(margins, s.rho), _bounds(margins, risk, s.rho, bound)
        return Scene(*panels, readouts=readouts, alt=alt)

    return Lab(
        "Slide the ramp",
        view,
        controls={
            "rho": slider("margin ρ", 0.1, RHOS[0], RHOS[-1], 0.01),
            "n": choice("n", [125, 500, 2000], 2000),
            "noise": choice("noise", [0.1, 0.2, 0.3]),
            "shuffle": toggle("Shuffle the labels"),
        },
        presets={
            "Few points": {"n": 125},
            "Overlap": {"noise": 0.3},
            "Nothing to learn": {"shuffle": True, "n": 500},
        },
    )


@lru_cache(maxsize=18)
def _machine(n: int, noise: float, shuffle: bool) -> tuple[np.ndarray, float]:
    """The training margins of an SVM scaled to norm 1, with b as a weight, and its true risk."""
    X, y = datasets.moons(POPULATION, noise=noise)
    rng = np.random.default_rng(0)
    rows = rng.integers(POPULATION, size=n)
    y = rng.permutation(y) if shuffle else y
    sol = svm.fit(X[rows], y[rows], C=50 / n, kernel=svm.RBF(1.0))
    risk = float(np.mean(y * sol.decision_function(X) <= 0))
    return sol.margins / np.hypot(sol.norm, sol.b), risk


def _ramp(margins: np.ndarray, rho: np.ndarray | float) -> np.ndarray:
    return np.clip(1 - margins / rho, 0, 1)


def _terms(margins: np.ndarray, rhos: np.ndarray) -> np.ndarray:
    """The three terms of the bound as rows, with a column for each ρ."""
    n = len(margins)
    confidence = np.full(len(rhos), np.sqrt(np.log(len(RHOS) / ETA) / (2 * n)))
    loss = _ramp(margins[:, None], rhos).mean(axis=0)
    return np.array([loss, 2 * RADIUS / (rhos * np.sqrt(n)), confidence])


def _margins(margins: np.ndarray, rho: float) -> Panel:
    counts, edges = np.histogram(margins.clip(-1, 1), 80, (-1, 1))
    centers, heights = (edges[:-1] + edges[1:]) / 2, 0.9 * counts / max(counts.max(), 1)
    corners = np.array([-1, 0, rho, 1])
    return Panel(
        draw.bars(centers, heights, width=0.024, color="frame", label="training margins"),
        draw.curve([-1, 0, 0, 1], [1, 1, 0, 0], color="muted", dash="dotted", label="0-1 loss"),
        draw.curve(corners, _ramp(corners, rho), color="accent", width=2.4, label="ramp loss"),
        title="Margins under the ramp",
        xlabel="y·f(x), with f of norm 1",
        ylabel="loss",
        xlim=(-1, 1),
        ylim=(-0.03, 1.1),
    )


def _bounds(margins: np.ndarray, risk: float, rho: float, bound: float) -> Panel:
    terms = _terms(margins, RHOS)
    return Panel(
        draw.hline(risk, color="good", dash="dashdot", width=1.6, label="true risk"),
        draw.curve(RHOS, terms[0], color="accent", width=2),
        draw.curve(RHOS, terms[1], color="bad", dash="dashed", label="capacity"),
        draw.curve(RHOS, terms.sum(axis=0), width=2.6, label="bound"),
        draw.vline(rho),
        draw.Points([rho, bound]),
        title="The bound for each ρ",
        xlabel="ρ",
        ylabel="risk",
        xlim=(0, 0.51),
        ylim=(-0.05, 2),
    )

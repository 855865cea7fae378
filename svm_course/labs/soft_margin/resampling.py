"""Bias against variance: the soft margin refitted on many samples from known clouds."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

import svm_course as svm
from svm_course import drawing as draw
from svm_course.drawing import Panel, Scene
from svm_course.drawing.classifier import SIDES
from svm_course.labs.kit import Lab, State, button, choice, log_slider


class _Clouds(NamedTuple):
    """Two Gaussian classes, centered on ±`mean`, with these standard deviations along the axes."""

    mean: tuple[float, float]
    spread: tuple[float, float]

    @property
    def best_w(self) -> np.ndarray:
        return np.divide(self.mean, np.square(self.spread))

    def sample(self, n: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        y = np.resize([-1, 1], n)
        return np.outer(y, self.mean) + rng.normal(0, self.spread, (n, 2)), y

    def risk(self, w: np.ndarray, b: float) -> float:
        """The exact chance of an error: within each class, the score is Gaussian too."""
        center, width = w @ self.mean, math.sqrt(2) * np.linalg.norm(w * self.spread)
        return sum(math.erfc((center + side * b) / width) for side in (-1, 1)) / 4 if width else 0.5


CLOUDS = {"stretched": _Clouds((1.5, 0.4), (1.3, 0.6)), "round": _Clouds((0.9, 0.6), (0.9, 0.9))}
POWERS = np.linspace(-3, 2, 21)
# The prices have two digits, as the slider shows them.
PRICES = np.array([float(f"{10**power:.2g}") for power in POWERS])
# How many training sets are fitted before each picture. The first batch is small, to show soon.
BATCHES = (2, 4, 4, 4, 4, 4, 4, 4)


def _refits(clouds: _Clouds, n: int, seed: int, batch: int) -> np.ndarray:
    """(w₁, w₂, b, risk) for each C and each training set of one batch."""
    rng, refits = np.random.default_rng([seed, batch]), np.empty((len(POWERS), BATCHES[batch], 4))
    for j in range(BATCHES[batch]):
        (X, y), sol = clouds.sample(n, rng), None
        for k, C in enumerate(PRICES):
            sol = svm.fit(X, y, C, start=sol)
            refits[k, j] = *sol.w, sol.b, clouds.risk(sol.w, sol.b)
    return refits


def resampled_margins() -> Lab:
    """Fit many training sets from one source, and see how C trades bias against variance."""

    def view(s: State) -> Iterator[Scene]:
        clouds = CLOUDS[s.clouds]
        for refits, progress in s.batches(_refits, len(BATCHES), clouds, s.n, s.seed):
            yield _many_machines(clouds, np.hstack(refits), s.C, progress)

    price = log_slider("C", 0.01, *10 ** POWERS[[0, -1]])
    price.step = POWERS[1] - POWERS[0]
    return Lab(
        "Many training sets",
        view,
        controls={
            "C": price,
            "n": choice("Points", [10, 20, 40, 160], 20),
            "again": button("New samples"),
        },
        state={"clouds": "stretched", "seed": 1},
        on_click={"again": lambda s: setattr(s, "seed", s.seed + 1)},
        presets={
            "High price": {"C": 100},
            "Plenty of data": {"C": 100, "n": 160},
            "Round clouds": {"clouds": "round"},
        },
    )


def _many_machines(clouds: _Clouds, refits: np.ndarray, C: float, progress: float | None) -> Scene:
    k = int(np.abs(POWERS - math.log10(C)).argmin())
    w, b, risk = refits[k, :, :2], refits[k, :, 2], refits[..., 3]
    turns = np.angle(w @ [1, 1j] / (clouds.best_w @ [1, 1j]), deg=True)
    readouts = {
        "bias (mean turn from the best rule)": f"{abs(turns.mean()):.0f}°",
        "spread of the turns": f"{turns.std():.0f}°",
        "mean risk": f"{risk[k].mean():.1%}",
    }
    return Scene(
        _boundaries_panel(clouds, w, b),
        _risk_panel(clouds, risk, k),
        alt=f"The boundaries from {len(b)} training sets around the best possible one, "
        "beside their mean risk against C.",
        readouts=readouts,
        progress=progress,
    )


def _boundaries_panel(clouds: _Clouds, w: np.ndarray, b: np.ndarray) -> Panel:
    ellipses = [
        draw.Fill(side * np.array(clouds.mean) + draw.circle((0, 0), r) * clouds.spread, color=hue)
        for side, hue in SIDES
        for r in (1, 2)
    ]
    return Panel(
        ellipses,
        draw.hyperplane(w, b, color="accent", width=1.2, opacity=0.5, label="one training set"),
        draw.hyperplane(clouds.best_w, 0, width=2.4, dash="dashed", label="best possible rule"),
        xlabel="x₁",
        ylabel="x₂",
        xlim=(-4.4, 4.4),
        ylim=(-2.9, 2.9),
        equal=True,
        width=1.4,
    )


def _risk_panel(clouds: _Clouds, risk: np.ndarray, k: int) -> Panel:
    Cs, percent, floor = PRICES, 100 * risk, 100 * clouds.risk(clouds.best_w, 0)
    mean, (low, high) = percent.mean(axis=1), np.percentile(percent, [10, 90], axis=1)
    return Panel(
        draw.band(Cs, low, high, color="accent", opacity=0.14, label="middle 80% of the sets"),
        draw.hline(floor, color="ink", width=2),
        draw.curve(Cs, mean, color="accent", width=2.8, label="mean risk"),
        draw.Points((Cs[k], mean[k]), color="accent", size=6.5),
        xlabel="price C",
        ylabel="risk (%)",
        xlim=(Cs[0] / 1.4, Cs[-1] * 1.4),
        ylim=(floor - 1, max(floor + 10, mean.max() + 1)),
        xlog=True,
    )

"""How well the unit ball of the RBF kernel can agree with coin flips."""

from typing import Any

import numpy as np

import svm_course as svm
from svm_course import datasets
from svm_course import drawing as draw
from svm_course.drawing import Panel, Scene
from svm_course.drawing.fields import LevelSets, grid
from svm_course.labs.kit import Data, Lab, NoAnswer, State, button, own_points, resumable
from svm_course.labs.kit.units import gamma_slider

FLIPS = 500


@resumable
def fit_the_coins(X: Any = None, y: Any = None) -> Lab:
    """Find the function of norm 1 that agrees best with the signs, and compare with coin flips."""
    own = own_points(X, y, most=300, shape=1.25)
    data = own or _flipped(Data(datasets.moons(25), shape=1.25), seed=0)

    def view(s: State) -> Scene:
        n, kernel = len(s.data.X), svm.RBF(s.gamma)
        if not n:
            raise NoAnswer("Add a point to give it a sign.")
        K, signs = kernel(s.data.X, s.data.X), s.data.signs
        coins = np.random.default_rng(0).choice([-1.0, 1.0], (FLIPS, n))
        by_chance, score = _agreement(K, coins), _agreement(K, signs)
        # The best function is the sum of the signed bumps, divided by its norm.
        weights = signs / max(n * score, 1e-9)
        xs, ys = grid(s.data.xlim, s.data.ylim, 88)
        f = kernel.expand_on_grid(xs, ys, s.data.X, weights)
        plane = s.data.panel(
            draw.image(f, s.data.xlim, s.data.ylim, ramp="signed", limits=(-1, 1), key="f(x)"),
            draw.Line(LevelSets(xs, ys, f).at(0), color="muted", width=1),
            s.data.points(),
            title="The best f of norm 1",
        )
        readouts = {
            "signs matched": f"{np.count_nonzero(signs * (K @ weights) > 0)} of {n}",
            "agreement": f"{score:.3f}",
            f"average of {FLIPS} flips": f"{by_chance.mean():.3f}",
            "1/√n": f"{n**-0.5:.3f}",
        }
        alt = (
            "Points with signs over the function that agrees best with them, beside a histogram "
            "of the best agreement in many rounds of coin flips."
        )
        return Scene(plane, _histogram(by_chance, score, n), readouts=readouts, alt=alt)

    def flip(s: State) -> None:
        s.flips += 1
        s.data = _flipped(s.data, s.flips)

    many = Data(datasets.moons(100), shape=1.25)
    return Lab(
        "Fit the coin flips",
        view,
        data=data,
        state={"flips": 0},
        controls={"gamma": gamma_slider(data, 1, 0.01, 100), "flip": button("Flip the coins")},
        on_click={"flip": flip},
        presets={"100 points": {"data": _flipped(many, seed=0)}, "A real pattern": {"data": many}},
    )


def _flipped(data: Data, seed: int) -> Data:
    return data.with_points(data.X, np.random.default_rng(seed).choice(data.classes, len(data.X)))


def _agreement(K: np.ndarray, signs: np.ndarray) -> Any:
    """The largest mean of sign times f(x) over all f of norm 1, for each row of signs."""
    return np.sqrt(np.sum(signs @ K * signs, axis=-1).clip(min=0)) / len(K)


def _histogram(by_chance: np.ndarray, score: float, n: int) -> Panel:
    right = max(0.6, 1.1 * score, 1.1 * by_chance.max())
    counts, edges = np.histogram(by_chance, 50, (0, right))
    return Panel(
        draw.bars((edges[:-1] + edges[1:]) / 2, counts, width=edges[1], color="frame"),
        draw.vline(n**-0.5, color="bad", width=1.6, label="1/√n"),
        draw.vline(by_chance.mean(), color="ink", dash="dotted", width=2, label="average"),
        draw.vline(score, color="accent", dash="solid", width=2.4, label="these signs"),
        title=f"{FLIPS} rounds of flips",
        xlabel="best agreement",
        ylabel="rounds",
        xlim=(0, right),
        ylim=(0, 1.1 * counts.max()),
        width=0.8,
    )

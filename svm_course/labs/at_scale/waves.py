"""Random Fourier features: cosine waves whose inner products average to the RBF kernel."""

from typing import Any

import numpy as np

import svm_course as svm
from svm_course import datasets
from svm_course import drawing as draw
from svm_course.drawing import Panel, Scene
from svm_course.labs.at_scale.comparison import C, exact_machine, gram_error
from svm_course.labs.kit import Data, Lab, State, button, log_slider, own_points, resumable
from svm_course.labs.kit.readouts import error_light
from svm_course.labs.kit.units import gamma_slider

FEWEST, MOST = 10, 1000
COUNTS = np.array([10, 20, 50, 100, 200, 500, 1000])


@resumable
def random_waves(X: Any = None, y: Any = None) -> Lab:
    """Train a linear SVM on D random Fourier features, beside the exact RBF machine."""
    data = own_points(X, y, most=300, shape=1.1) or Data(datasets.moons(60), shape=1.1)

    def view(s: State) -> Scene:
        D = round(s.D)
        exact = s.remember(exact_machine, s.data, s.gamma)
        omega, phase, waves, errors = s.remember(_waves, s.data, s.gamma, s.draw)
        omega, phase, features = omega[:D], phase[:D], waves[:, :D] * np.sqrt(2 / D)
        sol = svm.fit(features, s.data.y, C=C)
        # A wave on a grid is the product of one along each axis, so few of them need computing.
        middle = s.data.at(0.5, 0.5)
        across = np.exp(1j * np.outer(omega[:, 0], exact.xs - middle[0]))
        up = np.exp(1j * (np.outer(exact.ys - middle[1], omega[:, 1]) + phase))
        scores = ((up * sol.w) @ across).real * np.sqrt(2 / D) + sol.b
        error = gram_error(exact.K, features)
        return Scene(
            s.data.panel(exact.boundaries(scores), s.data.points(size=4), title=f"{D} waves"),
            _bump(omega[:, 0] / np.sqrt(s.gamma), phase),
            _errors(errors, D, error),
            readouts={
                "typical error in K": error,
                "1/√D": D**-0.5,
                "training errors": error_light(sol.margins),
            },
            alt="The boundary of a linear SVM on random cosine features beside the exact one, "
            "the bump that the features add up to, and their error as their number grows.",
            height=320,
        )

    def draw_again(s: State) -> None:
        s.draw += 1

    spirals = Data(datasets.spirals(120), shape=1.1)
    return Lab(
        "Random waves",
        view,
        data=data,
        state={"draw": 0},
        controls={
            "D": log_slider("waves D", FEWEST, FEWEST, MOST),
            "gamma": gamma_slider(data, 2, 0.1, 100),
            "again": button("New waves"),
        },
        on_click={"again": draw_again},
        presets={"Spirals": {"data": spirals}, "Narrow bumps": {"gamma": 10}},
    )


def _waves(data: Data, gamma: float, seed: int) -> tuple[np.ndarray, ...]:
    """Frequencies, phases, each wave at each point, and the error for each of the `COUNTS`."""
    rng = np.random.default_rng(seed)
    omega = rng.normal(0, np.sqrt(2 * gamma), (MOST, 2))
    phase = rng.uniform(0, 2 * np.pi, MOST)
    waves = np.cos((data.X - data.at(0.5, 0.5)) @ omega.T + phase)
    K = svm.RBF(gamma)(data.X, data.X)
    errors = [gram_error(K, waves[:, :D] * np.sqrt(2 / D)) for D in COUNTS]
    return omega, phase, waves, np.array(errors)


def _bump(frequencies: np.ndarray, phase: np.ndarray) -> Panel:
    """The kernel and its estimate, between the window's middle and points to its left and right."""
    t = np.linspace(-5, 5, 81)
    estimate = np.cos(np.outer(t, frequencies) + phase) @ np.cos(phase) * 2 / len(phase)
    return Panel(
        draw.curve(t, np.exp(-(t**2)), color="accent", width=2, dash="dashed"),
        draw.curve(t, estimate, width=2),
        title="One bump",
        xlabel="offset × √γ",
        ylabel="kernel",
        xlim=(-5, 5),
        ylim=(-0.8, 1.5),
        width=0.75,
    )


def _errors(errors: np.ndarray, D: int, error: float) -> Panel:
    return Panel(
        draw.curve(COUNTS, COUNTS**-0.5, color="muted", dash="dotted", label="1/√D"),
        draw.curve(COUNTS, errors, color="good", label="measured"),
        draw.Points([D, error], color="good"),
        title="Error in K",
        xlabel="D",
        ylabel="root mean square",
        xlim=(8, 1250),
        ylim=(0.005, 1),
        xlog=True,
        ylog=True,
        width=0.75,
    )

"""Nyström's features: each point projected onto the span of a few landmarks."""

from typing import Any

import numpy as np

import svm_course as svm
from svm_course import datasets
from svm_course import drawing as draw
from svm_course.drawing import Scene
from svm_course.labs.at_scale.comparison import C, exact_machine, gram_error
from svm_course.labs.kit import Data, Lab, State, button, int_slider, own_points, resumable
from svm_course.labs.kit.readouts import error_light
from svm_course.labs.kit.units import gamma_slider

MOST = 20


@resumable
def place_the_landmarks(X: Any = None, y: Any = None) -> Lab:
    """Drag the landmarks of Nyström's method, and see how much of the kernel they keep."""
    data = own_points(X, y, most=300, shape=1.3) or Data(datasets.moons(60), shape=1.3)

    def view(s: State) -> Scene:
        exact = s.remember(exact_machine, s.data, s.gamma)
        kernel, landmarks = svm.RBF(s.gamma), s.landmarks[: s.m]
        theta, U = np.linalg.eigh(kernel(landmarks, landmarks))
        # Landmarks that coincide span fewer than m dimensions.
        to_features = U[:, theta > 1e-10] / np.sqrt(theta[theta > 1e-10])
        features = kernel(s.data.X, landmarks) @ to_features
        sol = svm.fit(features, s.data.y, C=C)
        spots = np.stack(np.meshgrid(exact.xs, exact.ys), axis=-1)
        on_grid = kernel(spots.reshape(-1, 2), landmarks) @ to_features
        on_grid = on_grid.reshape(*spots.shape[:2], -1)
        kept = np.sum(on_grid**2, axis=2)
        machine = s.data.panel(
            exact.boundaries(on_grid @ sol.w + sol.b),
            s.data.points(size=4, drag=False),
            draw.handle("landmarks", landmarks, color="good", shape="diamond", label="landmark"),
            title="The two boundaries",
        )
        coverage = s.data.panel(
            draw.image(kept, s.data.xlim, s.data.ylim, ramp="accent", limits=(0, 1), key="share"),
            draw.Points(s.data.X, size=2),
            draw.handle("landmarks", landmarks, color="good", shape="diamond"),
            title="How much of ‖φ(x)‖² is kept",
        )
        readouts = {
            "kept, on average over the points": f"{np.sum(features**2) / len(features):.0%}",
            "typical error in K": gram_error(exact.K, features),
            "training errors": error_light(sol.margins),
        }
        alt = (
            "The boundary of a linear SVM on Nyström features beside the exact one, and a map that "
            "is dark near the landmarks, where the features keep most of the kernel."
        )
        return Scene(machine, coverage, readouts=readouts, alt=alt)

    def pick(s: State) -> None:
        s.picks += 1
        rows = np.random.default_rng(s.picks).permutation(len(s.data.X))
        s.landmarks = s.data.X[np.resize(rows, MOST)]

    spirals = Data(datasets.spirals(120), shape=1.3)
    return Lab(
        "Place the landmarks",
        view,
        data=data,
        edit=False,
        state={"landmarks": _in_rows(data), "picks": 0},
        controls={
            "m": int_slider("landmarks m", 4, 1, MOST),
            "gamma": gamma_slider(data, 1, 0.01, 100),
            "pick": button("Pick from the data"),
        },
        on_click={"pick": pick},
        presets={
            "Narrow bumps": {"gamma": 10, "m": 10},
            "Spirals": {"data": spirals, "landmarks": _in_rows(spirals), "m": MOST},
        },
        hint="Drag the green landmarks.",
    )


def _in_rows(data: Data) -> np.ndarray:
    """Landmarks that fill the window row by row from the top, with no regard for the points."""
    rows = np.linspace(0.85, 0.15, MOST // 4)
    return np.array([data.at(across, up) for up in rows for across in (0.2, 0.4, 0.6, 0.8)])

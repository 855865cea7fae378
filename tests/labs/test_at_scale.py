"""What lesson 15 tells the student to try really happens."""

import numpy as np
import pytest
from sklearn.kernel_approximation import Nystroem
from sklearn.metrics.pairwise import rbf_kernel

from svm_course import labs
from svm_course.drawing import Line
from tests.labs.reading import reading

ERROR, KEPT = "typical error in K", "kept, on average over the points"


def distance_between_boundaries(lab):
    """How far the exact boundary lies from the other, at most, in the middle of the picture."""
    exact, other = (m.xy for m in lab.scene.panels[0].marks if isinstance(m, Line))
    exact = exact[np.linalg.norm(exact, axis=1) < 1]
    return np.nanmin(np.linalg.norm(exact[:, None] - other, axis=2), axis=1).max()


def test_the_error_of_the_waves_falls_as_one_over_the_root_and_the_boundaries_meet():
    lab = labs.random_waves()
    assert distance_between_boundaries(lab) > 0.15
    for D in (10, 100, 1000):
        lab.set(D=D)
        assert 0.6 < reading(lab, ERROR) * D**0.5 < 1.2
    assert distance_between_boundaries(lab) < 0.1
    lab.set(D=40)
    assert reading(lab, "training errors") == 0


def test_the_landmarks_agree_with_scikit_learn():
    lab = labs.place_the_landmarks()
    features = Nystroem(gamma=1, n_components=4).fit(lab.state.landmarks[:4]).transform(lab.X)
    error = np.sqrt(np.mean((rbf_kernel(lab.X, gamma=1) - features @ features.T) ** 2))
    assert reading(lab, ERROR) == pytest.approx(error, abs=1e-3)
    assert reading(lab, KEPT) == round(100 * np.sum(features**2) / len(features))


def test_four_landmarks_on_the_moons_separate_them_and_a_twin_adds_nothing():
    lab = labs.place_the_landmarks()
    assert reading(lab, "training errors") > 0
    spots = lab.state.landmarks.copy()
    spots[:4] = [(-1.5, 0.7), (0.5, 0.2), (-0.5, -0.2), (1.5, -0.7)]
    lab.set(landmarks=spots.copy())
    assert reading(lab, "training errors") == 0
    spots[3] = spots[0]
    lab.set(landmarks=spots)
    with_twin = lab.scene.readouts
    lab.set(m=3)
    assert lab.scene.readouts == with_twin


def test_ten_landmarks_beat_ten_waves_until_the_bumps_are_narrow():
    lab = labs.place_the_landmarks()
    lab.set(m=10)
    lab.click("pick")
    assert reading(lab, ERROR) < reading(labs.random_waves(), ERROR) / 2
    kept = reading(lab, KEPT)
    lab.preset("Narrow bumps")
    lab.click("pick")
    assert reading(lab, KEPT) < 0.6 * kept

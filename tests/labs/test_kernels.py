"""What lesson 7 tells the student to try really happens."""

import math

import numpy as np
import pytest

import svm_course as svm
from svm_course import exercises, labs
from svm_course.drawing import Camera, Fill, Points, Space
from tests.labs.reading import marked, reading


def cut(lab):
    xy = marked(lab, "where the plane meets the surface")
    return xy[np.isfinite(xy).all(axis=1)]


def test_the_slightest_lift_separates_the_rings():
    lab = labs.lift_the_rings()
    lab.preset("Flat")
    assert reading(lab, "errors") > 15
    lab.set(lift=lab.controls["lift"].step)
    assert reading(lab, "errors") == 0


def test_a_tilted_plane_cuts_a_circle():
    lab = labs.lift_the_rings()
    lab.preset("Your own cut")
    assert reading(lab, "errors") > 0
    lab.set(level=2, tilt=0)
    assert reading(lab, "errors") == 0
    lab.set(tilt=1)
    assert np.linalg.norm(cut(lab) - [0.5, 0], axis=1) == pytest.approx(1.5, abs=0.005)
    lab.preset("Off center")
    assert -lab.solution.w[0] / lab.solution.w[2] / 2 == pytest.approx(0.6, abs=0.1)


def test_only_the_product_separates_the_corners():
    lab, separates = labs.lift_the_rings(), []
    lab.preset("Four corners")
    for third in lab.controls["third"].options:
        lab.set(third=third)
        separates += [third] * (reading(lab, "errors") == 0)
    assert separates == ["x₁x₂"]


@pytest.mark.parametrize(("elevation", "hidden"), [(60, "−1"), (-60, "+1")])
def test_the_plane_veils_the_class_on_its_far_side(elevation, hidden):
    lab = labs.lift_the_rings()
    lab.set(camera=Camera(-62, elevation))
    marks = lab.scene.panels[1].marks
    earlier = marks[: [isinstance(mark, Fill) for mark in marks].index(True)]
    assert {m.label for m in earlier if isinstance(m, Points) and len(m.xy)} == {hidden}


def test_a_level_plane_is_drawn_at_its_level():
    lab = labs.lift_the_rings()
    lab.set(by_hand=True, level=3, tilt=0)
    space = Space(lab.state.camera, (-2.6, 2.6), (-2.6, 2.6), (-0.5, 7))
    corners = space.project([(x, y, 3) for x in (-2.6, 2.6) for y in (-2.6, 2.6)])
    assert np.sort(marked(lab, "plane"), axis=0) == pytest.approx(np.sort(corners, axis=0))


def test_the_drawn_bumps_add_up_to_the_decision_function():
    lab = labs.sum_of_bumps()
    xs, f = marked(lab, "f = sum + b").T
    line = np.column_stack([xs, np.full_like(xs, lab.state.probe[1])])
    assert f == pytest.approx(lab.solution.decision_function(line))
    bumps = np.concatenate([marked(lab, name) for name in ("bump up", "bump down")])
    total = bumps[:, 1].reshape(-1, len(xs) + 1).sum(axis=0)[:-1]
    assert total + lab.solution.b == pytest.approx(f, abs=0.05)


@pytest.mark.parametrize("gamma", [1, 0.1])
def test_wider_bumps_on_two_points_are_taller(gamma):
    lab = labs.sum_of_bumps()
    lab.preset("Two points")
    lab.set(gamma=gamma)
    assert lab.solution.alpha == pytest.approx(1 / (1 - math.exp(-4 * gamma)))


def test_only_gamma_mends_the_islands():
    lab = labs.sum_of_bumps()
    lab.preset("Islands")
    assert reading(lab, "training errors") == 0 and len(lab.solution.support) >= 35
    for C in (0.01, 1000, 10):
        lab.set(C=C, probe=(3.5, -2.5))
        assert lab.scene.readouts["f(probe)"] == lab.scene.readouts["b"]
    lab.set(gamma=0.1)
    assert len(lab.solution.support) < 20


def test_most_wide_bumps_reach_the_ceiling():
    lab = labs.sum_of_bumps()
    lab.preset("Nearly straight")
    assert len(lab.solution.free) < len(lab.solution.support) / 4


def test_a_rounded_root_passes_for_the_cubic_features():
    verdict = exercises.cubic_features.check(lambda x: np.vander(x, 4) * [1, 1.73, 1.73, 1])
    assert repr(verdict).startswith("Correct")


def test_the_answers_by_hand():
    *center, radius = exercises.circle_from_plane.answer
    x = center + radius * np.array([[1, 0], [0.6, 0.8], [0, -1]])
    assert x @ [-2, 4] + (x**2).sum(axis=1) + 1 == pytest.approx(0)
    sol = svm.dual([[-1], [0], [1]], [1, -1, 1], math.inf, svm.Polynomial(2))
    found = (sol.alpha[0], sol.b, sol.decision_function([[2]])[0])
    assert found == pytest.approx(exercises.three_on_a_line.answer)

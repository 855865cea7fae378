"""What lesson 4 tells its reader to try really happens, and its answers agree with a solver."""

import math

import numpy as np
import pytest
from sklearn.svm import SVC

import svm_course as svm
from svm_course import exercises, labs
from tests.labs.reading import marked


def red(lab):
    return [name for name, (_, ok) in lab.scene.readouts.items() if ok is False]


def drag(lab, index, xy):
    lab.set(data=lab.state.data.moved(index, xy))
    assert not red(lab)
    return lab.solution


def test_the_load_shifts_as_on_a_seesaw_until_a_point_lets_go():
    lab = labs.forces_on_a_plank()
    assert lab.solution.alpha == pytest.approx([1 / 2, 0, 0, 3 / 8, 1 / 8, 0, 0])
    assert drag(lab, 0, (1, -1)).alpha[[3, 4]] == pytest.approx([1 / 8, 3 / 8])
    tilted = drag(lab, 0, (2.4, -1))
    assert tilted.alpha[3] == 0 and abs(tilted.w[0]) > 0.1


def test_half_the_margin_takes_four_times_the_push():
    lab = labs.forces_on_a_plank()
    assert drag(lab, 5, (1, 1.5)).alpha.sum() == pytest.approx(1)
    sol = drag(lab, 0, (-1, 0))
    assert (sol.margin, sol.alpha.sum()) == pytest.approx((0.5, 4))


def test_another_penguin_takes_over_from_a_deleted_one():
    lab = labs.forces_on_a_plank()
    lab.preset("Penguins")
    before = lab.solution
    assert len(before.support) == 3 and not red(lab)
    lab.set(data=lab.state.data.without(before.beta.argmax()))
    assert lab.solution.margin > before.margin
    assert {*map(tuple, lab.solution.X[lab.solution.support])} - {
        *map(tuple, before.X[before.support])
    }


def test_the_centers_of_push_face_each_other_across_the_plank():
    lab = labs.forces_on_a_plank()
    lab.set(centers=True)
    assert marked(lab, "center of push") == pytest.approx(np.array([[-1, -1], [-1, 1]]))


@pytest.mark.parametrize(
    ("preset", "alpha", "b"),
    [
        ("Start", (0.5, 0.5, 0), -1),
        ("Triangle", (1, 0.5, 0.5, 0), -1),
        ("A point that pulls", (0.4, 0.4, 0), -0.2),
        ("Touching, not pushing", (0.5, 0.5, 0), 0),
        ("Square", (0.5, 0, 0.5, 0), 0),
        ("Square", (0, 0.5, 0, 0.5), 0),
        ("Square", (0.25, 0.25, 0.25, 0.25), 0),
    ],
)
def test_the_sliders_notches_reach_all_green_and_one_notch_off_does_not(preset, alpha, b):
    lab = labs.kkt_lights()
    lab.preset(preset)
    assert red(lab)
    notches = {}
    for name, value in {"b": b, **{f"alpha{i}": a for i, a in enumerate(alpha, 1)}}.items():
        slider = lab.controls[name]
        notches[name] = slider.min + slider.step * round((value - slider.min) / slider.step)
    lab.set(**notches)
    assert not red(lab) and lab.scene.readouts["gap"] == ("0", True)
    for name, value in notches.items():
        lab.set(**notches | {name: value + 0.05})
        assert "gap" in red(lab)
    lab.click("solve")
    assert not red(lab)


@pytest.mark.parametrize(
    ("preset", "failing", "gap"),
    [("Triangle", "α(y·f(x) − 1) = 0", "0.5"), ("A point that pulls", "α ≥ 0", "no floor")],
)
def test_a_preset_breaks_one_condition_alone(preset, failing, gap):
    lab = labs.kkt_lights()
    lab.preset(preset)
    assert red(lab) == [failing, "gap"]
    assert lab.scene.readouts["gap"][0] == gap


def test_doing_nothing_does_not_close_the_gap():
    lab = labs.kkt_lights()
    lab.set(alpha1=0, alpha2=0, alpha3=0, b=0)
    assert lab.scene.readouts["gap"] == ("∞", False)


def test_three_points_by_hand():
    sol = svm.dual([[1], [4], [6]], [-1, 1, 1], C=math.inf)
    assert exercises.three_points_by_hand.answer == pytest.approx((*sol.alpha, *sol.w))


def test_the_margin_from_half_of_the_multipliers():
    X, y = np.array([[0, -0.25], [-5, 0.25], [3, 0.25]]), [-1, 1, 1]
    sol, stretched = svm.hard_margin(X, y), svm.hard_margin(10 * X, y)
    assert sol.alpha[1:] == pytest.approx([3, 5])
    found = (sol.margin, sol.objective, stretched.alpha.sum())
    assert exercises.margin_from_pushes.answer == pytest.approx(found)


def test_the_worked_solutions_agree_with_scikit_learn():
    for alpha, X, y in exercises.classifier_from_alpha.cases:
        expected = SVC(kernel="linear", C=1e6, tol=1e-9).fit(X, y).decision_function(X + 1)
        w, b = exercises.classifier_from_alpha.answer(alpha, X, y)
        assert (X + 1) @ w + b == pytest.approx(expected, abs=1e-4)
        scores = exercises.scores_without_w.answer(alpha, y, X @ X.T, (X + 1) @ X.T)
        assert scores == pytest.approx(expected, abs=1e-4)

"""What lesson 1 tells the student to try really happens, and its answers by hand are right."""

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from sklearn.svm import SVC

from svm_course import exercises, labs
from tests.labs.reading import reading


def score_and_distance(lab):
    return reading(lab, "score f(x)"), reading(lab, "signed distance")


def test_rescaling_changes_the_score_and_not_the_distance():
    lab = labs.score_and_distance()
    assert score_and_distance(lab) == (5, 2.5)
    lab.click("double")
    assert score_and_distance(lab) == (10, 2.5)
    lab.click("negate")
    assert score_and_distance(lab) == (-10, -2.5)
    for _ in range(5):
        lab.click("double")
    assert reading(lab, "signed distance") == -2.5 and lab.controls["double"].disabled
    lab.preset("Unit normal")
    assert score_and_distance(lab) == (2.5, 2.5)


def test_a_zero_normal_is_explained():
    lab = labs.score_and_distance()
    lab.set(w=(0, 0))
    assert "no line" in lab.scene.notice


def test_an_update_can_break_more_points_than_it_mends():
    lab = labs.perceptron_steps()
    wrong = [reading(lab, "wrong")]
    for _ in range(lab.solution.mistakes - 1):
        lab.click("next")
        wrong.append(reading(lab, "wrong"))
    assert wrong[-1] == 0 and np.diff(wrong).max() > 1


def test_other_orders_give_other_separating_lines():
    lab = labs.perceptron_steps()
    lab.click("many")
    lab.finish()
    lines, data = np.unique(lab.state.found, axis=0), lab.state.data
    margins = [exercises.geometric_margin.answer(v[:2], v[2], data.X, data.signs) for v in lines]
    assert len(lines) > 20 and 0 < min(margins) < 0.02
    lab.set(data=data.moved(0, (0, 0)))
    assert lab.state.found == []


@pytest.mark.parametrize(
    ("preset", "least", "most"),
    [("Wide gap", 1, 3), ("Narrow gap", 101, 299), ("No gap", 300, 300)],
)
def test_a_narrower_gap_takes_longer(preset, least, most):
    lab = labs.perceptron_steps()
    lab.preset(preset)
    lab.click("run")
    assert least <= reading(lab, "updates") <= most
    assert bool(lab.scene.notice) == (preset == "No gap")


def test_the_machine_can_be_tied_but_not_beaten():
    lab = labs.beat_the_machine()
    lab.set(reveal=True)
    assert 0 < reading(lab, "you reached") < 60
    assert sorted(lab.solution.y[lab.solution.margins == 1]) == [-1, 1, 1]
    svc = SVC(kernel="linear", C=1e4, tol=1e-7).fit(lab.X, lab.y)
    (w1, w2), b = svc.coef_[0], svc.intercept_[0]
    ends = np.array([(x, -(w1 * x + b) / w2) for x in (38, 50)])
    for order in (ends, ends[::-1]):
        lab.set(ends=order)
        assert reading(lab, "you reached") == pytest.approx(100, abs=0.1)
    for nudge in np.random.default_rng(0).normal(0, 0.3, (20, 2, 2)):
        lab.set(ends=ends + nudge)
        assert reading(lab, "you reached") < 100


def test_a_line_through_a_group_has_a_negative_margin():
    lab = labs.beat_the_machine()
    lab.set(ends=[(35, 19), (50, 19)])
    assert reading(lab, "your margin") == pytest.approx(lab.X[lab.y == "Adelie", 1].min() - 19)


def test_the_best_line_for_three_points_is_parallel_to_two():
    lab = labs.beat_the_machine()
    lab.preset("Three points")
    lab.set(reveal=True)
    assert lab.solution.w @ (lab.X[1] - lab.X[2]) == pytest.approx(0)


def test_the_answers_by_hand():
    def on_the_line(x1):
        return np.array([x1, (3 * x1 + 5) / 4])

    nearest = minimize_scalar(lambda x1: np.linalg.norm(on_the_line(x1) - [1, 7]))
    expected = (-nearest.fun, *on_the_line(nearest.x))
    assert exercises.foot_of_the_perpendicular.answer == pytest.approx(expected)
    assert exercises.mistake_bound_by_hand.answer == (3**2 + 1) * (3**2 + 4**2 + 10**2) / 2.5**2

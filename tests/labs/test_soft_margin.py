"""What the lesson on the soft margin says will happen, and its answers by hand."""

import math

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit

import svm_course as svm
from svm_course import datasets, exercises, labs
from svm_course.labs.soft_margin.resampling import CLOUDS
from tests.labs.reading import reading


def test_tethers_end_on_the_points_own_margin_line():
    lab = labs.slack_regimes()
    (tether,) = (mark for mark in lab.scene.panels[0].marks if "error" in mark.label)
    wrong = lab.solution.margins <= 0
    assert wrong.any()
    assert lab.solution.decision_function(tether.xy[1::3]) == pytest.approx(lab.y[wrong])


def test_giving_up_on_the_stray_triples_the_margin():
    lab = labs.slack_regimes()
    lab.preset("One stray point")
    hard = lab.solution
    lab.set(C=1)
    assert not hard.slack.any() and 2.7 < lab.solution.margin / hard.margin < 3.3
    lab.set(C=0.01)
    assert (lab.solution.slack > 0).mean() > 0.5
    assert np.flatnonzero(lab.solution.margins <= 0).tolist() == [len(lab.y) - 1]


@pytest.mark.parametrize("preset", ["Start", "Separable", "Penguins"])
def test_the_linked_sliders_agree_with_the_programs(preset):
    lab = labs.budget_and_price()
    lab.preset(preset)
    X, y = lab.solution.X, lab.solution.y
    for C in (0.001, 0.05, 0.7, 100):
        lab.set(C=C)
        assert lab.state.t == pytest.approx(svm.soft_margin(X, y, C).slack.sum(), abs=1e-7)
    for t in (6, 9.5, 19.95):
        lab.set(t=t)
        expected = svm.budget(X, y, t)
        assert (*lab.solution.w, lab.solution.C) == pytest.approx((*expected.w, expected.C))


def test_dragging_the_knob_moves_both_sliders():
    lab = labs.budget_and_price()
    lab.set(knob=(2.0, 15.0))
    assert lab.state.C == 2
    assert lab.state.knob == pytest.approx((2, lab.solution.slack.sum()))
    assert lab.state.t == lab.state.knob[1]


def test_on_a_level_step_only_the_multipliers_move():
    lab = labs.budget_and_price()
    lab.preset("Many C, one t")
    lab.set(C=0.27)
    first, t = lab.solution, lab.state.t
    lab.set(C=0.41)
    assert (*lab.solution.w, lab.solution.b, lab.state.t) == pytest.approx((*first.w, first.b, t))
    assert len(first.free) == 3 and not np.allclose(first.alpha, lab.solution.alpha)
    lo, hi = svm.prices_of_budget(first.X, first.y, t)
    assert lab.scene.readouts["C for this t"][0] == f"{lo:.3g} to {hi:.3g}"


def test_the_ends_of_the_sliders():
    lab = labs.budget_and_price()
    lab.set(C=0.001)
    assert (lab.solution.alpha == 0.001).all()
    lab.set(t=0)
    assert f"{svm.budget_range(lab.solution.X, lab.solution.y)[0]:.3f}" in lab.scene.notice
    lab.set(t=lab.controls["t"].max)
    assert not lab.solution.w.any() and "w = 0" in lab.scene.notice
    lab.preset("Separable")
    hard = svm.hard_margin(lab.solution.X, lab.solution.y)
    assert lab.solution.alpha.max() == lab.state.C < hard.alpha.max()
    lab.set(C=3)
    assert lab.solution.alpha == pytest.approx(hard.alpha)


def test_the_risk_formula_matches_a_simulation():
    clouds, w, b = CLOUDS["stretched"], np.array([0.5, 2.0]), 0.7
    X, y = clouds.sample(200_000, np.random.default_rng(0))
    assert clouds.risk(w, b) == pytest.approx(np.mean(y * (X @ w + b) <= 0), abs=0.003)


def test_a_low_price_has_bias_and_a_high_one_variance():
    lab, seen = labs.resampled_margins(), {}
    titles = "bias (mean turn from the best rule)", "spread of the turns", "mean risk"
    for name in ["Start", *lab.presets]:
        lab.preset(name)
        seen[name] = [reading(lab, title) for title in titles]
    low, high = seen["Start"], seen["High price"]
    assert low[0] > 5 * high[0] and high[1] > 3 * low[1]
    assert seen["Plenty of data"][1] < high[1] / 2 and seen["Round clouds"][0] < 5
    lab.preset("Start")
    lab.set(C=0.316)
    assert reading(lab, "mean risk") < min(low[2], high[2]) - 0.5


def test_new_samples_show_progress_and_a_new_price_does_not_start_over():
    lab = labs.resampled_margins()
    first = lab.finish().readouts
    lab.click("again")
    assert 0 < lab.scene.progress < 1
    assert lab.finish().readouts != first and "30 training sets" in lab.scene.alt
    lab.set(C=100)
    assert lab.scene.progress is None and "30 training sets" in lab.scene.alt


def test_answers_by_hand():
    rule = svm.candidate([[1, 1], [0.5, 0], [0, 1]], [1, -1, -1], [0, 0, 0], b=-2, w=[3, 4])
    assert exercises.slack_by_hand.answer == pytest.approx(rule.slack)
    pair = [[-2], [2]], [-1, 1]
    sol = svm.soft_margin(*pair, C=0.05)
    found = (*sol.w, sol.slack.sum(), svm.hard_margin(*pair).alpha.max())
    assert exercises.pair_in_a_box.answer == pytest.approx(found)


def test_coded_answers_agree_with_the_package():
    X, y = datasets.overlap(31)
    for C in (0.001, 1):
        sol = svm.fit(X[:30], y[:30], C)
        assert exercises.fits_its_case.answer(sol.alpha, sol.margins, C).all()
    fold = np.arange(31) % 3
    expected = svm.cross_validate(X, y, 1, folds=PredefinedSplit(fold)).error_rate
    assert math.isclose(exercises.held_out_error.answer(X, y, 1, fold), expected)


def test_a_higher_price_can_add_errors():
    X, y = datasets.overlap(40)
    errors = [np.sum(svm.fit(X, y, C).margins <= 0) for C in np.logspace(-2, 2, 20)]
    assert np.diff(errors).max() > 0

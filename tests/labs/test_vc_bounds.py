"""What lesson 11 tells the reader to try really happens."""

import numpy as np
import pytest

import svm_course as svm
from svm_course import exercises, labs
from tests.labs.reading import marked


def opened(make, preset, **changes):
    lab = make()
    lab.preset(preset)
    lab.set(**changes)
    lab.finish()
    return lab


@pytest.mark.parametrize(
    "preset, changes, count",
    [
        ("Start", {}, "8 of 8"),
        ("Three in a row", {}, "6 of 8"),
        ("Square", {}, "14 of 16"),
        ("One inside", {}, "14 of 16"),
        ("Six points", {}, "32 of 64"),
        ("Equilateral", {"margin": 1.5}, "8 of 8"),
        ("Equilateral", {"margin": 1.55}, "2 of 8"),
        ("Two far apart", {}, "4 of 4"),
        ("Two far apart", {"margin": 2.05}, "2 of 4"),
        ("Two far apart", {"intercept": False}, "2 of 4"),
        ("Through the origin", {"margin": 1.4}, "4 of 4"),
        ("Through the origin", {"margin": 1.45}, "0 of 4"),
    ],
)
def test_labelings_achieved(preset, changes, count):
    assert opened(labs.shattering_game, preset, **changes).scene.readouts["shattered"][0] == count


def test_no_triangle_beats_the_equilateral_one():
    for X in np.random.default_rng(0).normal(size=(100, 3, 2)):
        assert svm.shatter(X).margin <= 0.75 * svm.fit_ball(X).radius


def test_a_click_on_the_board_shows_that_labeling():
    lab = opened(labs.shattering_game, "Square")
    assert lab.scene.panels[0].title == "The hardest labeling: no line"
    lab.click("board", x=0.4, y=-0.4)
    assert lab.scene.panels[0].title == "This labeling: one class"


def test_a_seventh_point_is_explained():
    lab = opened(labs.shattering_game, "Six points")
    lab.set(data=lab.state.data.added((0, 0)))
    assert "room for 6" in lab.scene.notice


def test_the_close_up_follows_the_labels_of_a_callers_points():
    lab = labs.shattering_game([[0, 0], [2, 2], [0, 2], [2, 0]], ["a", "a", "b", "b"])
    for index in (0, 1, 3):
        lab.set(data=lab.state.data.relabeled(index))
        for label in "ab":
            assert marked(lab, label).tolist() == lab.X[lab.y == label].tolist()
    assert labs.shattering_game(lab.X, ["a", "b", "c", "c"]).y is None


def curves(lab):
    marks = lab.finish().panels[1].marks
    named = {mark.label: mark.xy[:, 1] for mark in marks if mark.label}
    return named["training error"], named["true risk"], named["VC bound"]


def test_at_100_points_the_bound_picks_the_line_and_the_risk_the_cubic():
    lab = labs.price_of_capacity()
    assert curves(lab)[1].argmin() + 1 in (3, 4)
    for _ in range(6):
        training, risk, bound = curves(lab)
        assert training[-1] < training[0] and risk[2] < risk[0]
        assert (bound > risk + 0.3).all()
        assert bound.argmin() == 0 and 0.5 < bound[0] < 0.7
        lab.click("redraw")


def test_the_bound_needs_thousands_of_points_to_pick_the_cubic():
    picks = [curves(opened(labs.price_of_capacity, "Start", n=n))[2].argmin() for n in (300, 3000)]
    assert picks == [0, 2]


def test_the_bound_promises_nothing_on_few_points_or_coin_flips():
    bound = curves(opened(labs.price_of_capacity, "Too few points"))[2]
    assert len(bound) == 6 and np.mean(bound > 1) > 0.5
    training, risk, bound = curves(opened(labs.price_of_capacity, "Nothing to learn"))
    assert training[-1] < 0.3 and np.abs(risk - 0.5).max() < 0.02 and bound.min() > 0.5


def test_a_preset_shows_progress_and_ends_at_the_packages_study():
    lab = labs.price_of_capacity()
    lab.finish()
    lab.preset("Too few points")
    assert lab.scene.progress == 0
    bound = curves(lab)[2]
    study = svm.structural_risk(lab.solution.X, lab.solution.y, range(1, 9), C=100)
    assert lab.scene.progress is None and bound == pytest.approx(study.bounds[:6])


def test_answers_by_hand():
    line = np.arange(4.0)[:, None]
    most = max(m for m in range(1, 5) if svm.shatter(line[:m]).shattered)
    assert exercises.labelings_on_a_line.answer == (svm.shatter(line).count, most)
    limits = [
        svm.radius_margin_bound(5, 2, b, p) for b, p in [(False, 100), (True, 100), (True, 3)]
    ]
    assert exercises.most_points_by_hand.answer == tuple(limits)

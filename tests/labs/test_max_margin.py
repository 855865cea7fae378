"""What lesson 2 tells the student to try really happens, and its answers by hand are right."""

import numpy as np
import pytest
from matplotlib.path import Path
from scipy.spatial import ConvexHull

import svm_course as svm
from svm_course import exercises, labs
from svm_course.drawing import Text
from svm_course.labs.max_margin import _hull
from tests.labs.reading import marked, text


def places(lab, label):
    xy = marked(lab, label)
    return xy[np.isfinite(xy[:, 0])]


@pytest.mark.parametrize("b", [-0.4, 0, 0.7])
def test_the_green_region_is_where_every_constraint_holds(b):
    lab = labs.two_spaces()
    lab.set(b=b)
    tries = np.random.default_rng(0).uniform(-0.8, 2.2, (500, 2))
    feasible = (lab.y * (tries @ lab.X.T + b) >= 1).all(axis=1)
    assert feasible.any()
    assert (Path(places(lab, "feasible w")).contains_points(tries) == feasible).all()


def test_the_optimum_leans_on_three_walls_and_e_is_not_one():
    lab = labs.two_spaces()
    assert text(lab, "constraints met") == "6 of 6"
    lab.set(solve=True)
    best = lab.solution
    assert len(places(lab, "tight")) == 3 and lab.state.b == best.b
    lab.set(data=lab.state.data.moved(4, (3.2, 3)))
    assert lab.solution.w == pytest.approx(best.w)
    lab.set(data=lab.state.data.moved(5, (1, 0)))
    assert lab.solution.norm > best.norm
    lab.set(w=0.9 * lab.solution.w)
    assert not lab.state.solve and len(places(lab, "broken"))


def test_no_intercept_rescues_the_infeasible_preset():
    lab = labs.two_spaces()
    lab.preset("Infeasible")
    assert Path(lab.X[:3]).contains_point(lab.X[5])
    for b in np.linspace(-3, 3, 13):
        lab.set(b=b)
        assert not len(places(lab, "feasible w"))
    lab.set(solve=True)
    assert "infeasible" in lab.scene.notice


def test_shaking_and_deleting_the_rest_changes_nothing():
    lab = labs.who_matters()
    before = lab.X
    for _ in range(10):
        lab.click("shake")
        assert text(lab, "boundary") == "unchanged"
    assert (before != lab.X).any(axis=1).sum() == 37
    lab.click("delete")
    assert (text(lab, "boundary"), text(lab, "support points")) == ("unchanged", "3 of 3")


def test_one_bird_can_move_the_boundary():
    lab = labs.who_matters()
    first = lab.solution
    lab.set(data=lab.state.data.without((first.margins == 1) & (lab.y == "Adelie")))
    assert lab.solution.margin > first.margin and text(lab, "boundary") == "moved"
    lab.preset("One odd bird")
    assert lab.solution.margin < first.margin * 2 / 3


def test_the_boundary_bisects_the_bridge_as_the_hulls_close():
    lab = labs.closing_hulls()
    first = lab.solution.margin
    u, v = places(lab, "shortest bridge")
    from_u, from_v = (np.linalg.norm(lab.X - end, axis=1).min() for end in (u, v))
    assert from_u > 0.4 and from_v == pytest.approx(0)  # u is visibly not a penguin
    for push in (1, 2.5, 0.5):
        lab.set(push=push)
        u, v = places(lab, "shortest bridge")
        assert lab.solution.margin == pytest.approx(first - push / 2)
        assert lab.solution.decision_function([u, v]) == pytest.approx([1, -1])
        assert np.linalg.norm(u - v) == pytest.approx(2 * lab.solution.margin)


def test_the_star_is_in_both_hulls():
    lab = labs.closing_hulls()
    lab.preset("Overlapping")
    assert lab.solution is None and "share a point" in lab.scene.notice
    star = np.append(places(lab, "in both hulls"), 1)
    for species in ("Adelie", "Gentoo"):
        assert (ConvexHull(lab.X[lab.y == species]).equations @ star < 1e-9).all()


@pytest.mark.parametrize("seed", range(20))
def test_the_hull_is_the_one_that_qhull_finds(seed):
    points = np.random.default_rng(seed).integers(6, size=(15, 2)) * 1.0  # Many are in line.
    corners = _hull(points)
    assert (corners[0] == corners[-1]).all()
    assert sorted(corners[1:].tolist()) == sorted(points[ConvexHull(points).vertices].tolist())
    x, y = corners.T
    assert (x[:-1] @ y[1:] - y[:-1] @ x[1:]) / 2 == pytest.approx(ConvexHull(points).volume)


def test_the_answers_by_hand():
    sol = svm.hard_margin([[-2], [1], [5], [9]], [-1, -1, 1, 1])
    assert exercises.margin_on_a_line.answer == pytest.approx((*sol.w, sol.b, sol.margin))
    sol = svm.hard_margin([[1, 1], [0, -1], [1, 5], [7, -1]], [-1, -1, 1, 1])
    assert exercises.bisector_by_hand.answer == pytest.approx((*sol.w, sol.b))


def test_the_worked_solutions_agree_with_the_package():
    X, y = svm.datasets.blobs()
    assert exercises.margin_in_a_ball.answer(X, y) == pytest.approx(svm.hard_margin(X, y).margin)
    X, y = svm.datasets.overlap()
    with pytest.raises(svm.NotSeparableError) as refusal:
        svm.hard_margin(X, y)
    assert exercises.proves_overlap.answer(refusal.value.weights, X, y)


@pytest.mark.parametrize("preset", ["Start", "Solved", "Tight squeeze", "Infeasible"])
def test_each_walls_letter_is_on_that_wall_and_on_no_other(preset):
    lab = labs.two_spaces()
    lab.preset(preset)
    letters = [mark for mark in lab.scene.panels[1].marks if isinstance(mark, Text)][:-1]
    spots = np.vstack([mark.xy for mark in letters])
    distances = np.abs(lab.y * (spots @ lab.X.T + lab.state.b) - 1) / np.hypot(*lab.X.T)
    own, nearest_other = np.sort(distances)[:, :2].T
    assert own == pytest.approx(0) and nearest_other.min() > 0.05
    assert distances.argmin(axis=1).tolist() == list(range(6))

"""What the lesson on losses says will happen, and its answers by hand."""

import math

import cvxpy as cp
import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize_scalar

import svm_course as svm
from svm_course import datasets, exercises, labs, losses
from tests.labs.reading import marked


def readings(lab):
    return [float(text.rstrip("°")) for text, _ in lab.scene.readouts.values() if text[0] != "n"]


def pulls(lab):
    return [2 * fit.lam * fit.alpha[-1] for fit in lab.solution.values()]


def test_the_hinge_turns_least_and_its_pull_is_capped():
    lab = labs.one_outlier()
    for height in (0.5, 1.0):
        lab.set(outlier=(-5.8, height))
        hinge, *others = readings(lab)
        assert min(others) > 3 * hinge
        hinge, logistic, *others = pulls(lab)
        assert hinge == 1 and logistic < 1 / math.log(2) < min(others)


def test_only_the_exponential_sacrifices_good_points():
    lab = labs.one_outlier()
    lab.set(outlier=(-5.5, -3.5))
    errors = [np.sum(fit.margins[:-1] <= 0) for fit in lab.solution.values()]
    assert errors[:3] == [0, 0, 0] and errors[3] >= 3


def test_a_far_point_on_its_own_side_is_ignored():
    lab = labs.one_outlier()
    lab.preset("Far, but right")
    assert readings(lab) == [0, 0, 0, 0]
    assert [pull == 0 for pull in pulls(lab)] == [True, False, True, False]


@pytest.mark.parametrize("outlier", [(-6, -3.8), (3.5, 3.4)])
def test_the_outliers_dots_stay_in_view_at_their_true_margins(outlier):
    lab = labs.one_outlier()
    lab.set(outlier=outlier, lam=0.01)
    panel = lab.scene.panels[1]
    for mark, fit in zip(panel.marks[-4:], lab.solution.values(), strict=True):
        ((m, cost),) = mark.xy
        assert m == fit.margins[-1]
        assert panel.x.limits[0] < m < panel.x.limits[1] and cost < panel.y.limits[1]


def test_the_hinge_is_not_always_the_steadiest():
    lab = labs.one_outlier()
    lab.set(outlier=(3.0, -3.5))
    assert np.argmax(readings(lab)) == 0


def test_the_zero_one_objective_sinks_and_then_leaps():
    lab = labs.loss_landscape()
    lab.preset("Shrink the rule")
    lab.set(rule=(0.01, 0))
    assert readings(lab) == [1, 1]
    lab.set(rule=(0, 0))
    assert readings(lab) == [10, 10]


@pytest.mark.parametrize("loss", losses.CONVEX)
def test_the_star_is_in_view_at_the_lowest_value(loss):
    lab, slopes = labs.loss_landscape(), []
    for lam in (0.1, 1, 10):
        lab.set(loss=loss, lam=lam)
        panel = lab.scene.panels[1]
        ((w, b),) = marked(lab, "minimum")
        lab.set(rule=(w, b))
        assert readings(lab)[1] == readings(lab)[2] and w < panel.x.limits[1]
        slopes.append(w)
    assert slopes == sorted(slopes, reverse=True)


def test_step_sizes():
    lab = labs.subgradient_steps()
    _, shrinking, uphill = readings(lab)
    assert shrinking < 0.01 and uphill > 20
    lab.preset("Constant steps")
    rattling = readings(lab)[1]
    lab.set(rate=0.03)
    assert rattling > 10 * max(shrinking, readings(lab)[1])
    lab.preset("Timid")
    assert readings(lab)[1] > 1 and readings(lab)[2] == 0


def test_the_papers_objective_is_our_soft_margin():
    X, y = datasets.overlap(200)
    w, b = cp.Variable(2), cp.Variable()
    goal = cp.mean(cp.pos(1 - cp.multiply(y, X @ w + b))) + 0.01 * cp.sum_squares(w)
    cp.Problem(cp.Minimize(goal)).solve(solver=cp.CLARABEL)
    assert svm.fit(X, y, exercises.price_from_a_paper.answer).w == pytest.approx(w.value, abs=1e-5)


def test_best_scores_by_hand():
    found = [
        minimize_scalar(lambda f, loss=loss: 0.8 * loss(f) + 0.2 * loss(-f)).x
        for loss in (losses.squared_hinge, losses.exponential)
    ]
    assert exercises.best_scores_by_hand.answer == pytest.approx(found)


def test_the_coded_answers_make_the_packages_descent():
    X, y = datasets.overlap(20)

    def objective(u):
        return exercises.hinge_objective.answer(u[:2], u[2], X, y, 0.5)

    def subgradient(u):
        return np.append(*exercises.hinge_subgradient.answer(u[:2], u[2], X, y, 0.5))

    start = np.array([0.3, -0.2, 0.1])
    assert subgradient(start) == pytest.approx(approx_fprime(start, objective), abs=1e-5)
    run = svm.subgradient_descent(X, y, 0.5, steps=50, rate=0.1, start=start)
    best = exercises.best_of_descent.answer(objective, subgradient, start, 0.1, 50)
    assert best == pytest.approx([*run.w, run.b])

"""Penalized losses and subgradient descent, against cvxpy, scikit-learn and closed forms."""

import math

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

import svm_course as svm
from svm_course import datasets, losses
from svm_course.models import newton

IN_CVXPY = {
    "hinge": lambda m: cp.pos(1 - m),
    "logistic": lambda m: cp.logistic(-m) / math.log(2),
    "squared hinge": lambda m: cp.square(cp.pos(1 - m)),
    "exponential": lambda m: cp.exp(-m),
}
every_loss = pytest.mark.parametrize("name", IN_CVXPY)
PAIR = [[-1.0], [1.0]], [-1, 1]
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@every_loss
@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.integers(2, 25), st.integers(1, 5), st.floats(-2, 2))
def test_agrees_with_cvxpy(name, seed, n, p, power):
    rng, lam = np.random.default_rng(seed), 10**power
    y = np.r_[-1, 1, rng.choice([-1, 1], n - 2)]
    X = (rng.normal(size=(n, p)) + seed % 3 * y[:, None]).round(seed % 2)
    w, b = cp.Variable(p), cp.Variable()
    goal = cp.sum(IN_CVXPY[name](cp.multiply(y, X @ w + b))) + lam * cp.sum_squares(w)
    least = cp.Problem(cp.Minimize(goal)).solve(solver=cp.CLARABEL)
    ours = svm.fit_loss(X, y, lam, name)
    assert ours.objective == pytest.approx(least, rel=1e-6, abs=1e-7)
    assert ours.w == pytest.approx(w.value, abs=1e-3)
    assert ours.w == pytest.approx((ours.alpha * y) @ X, abs=1e-7)
    assert ours.margins == pytest.approx(y * ours.decision_function(X), abs=1e-8)


def test_hinge_is_the_soft_margin():
    X, y = datasets.penguins(classes=["Adelie", "Chinstrap"])
    ours, sol = svm.fit_loss(X, y, lam=2.0), svm.soft_margin(X, y, C=0.25)
    assert (*ours.w, ours.b, ours.objective) == pytest.approx((*sol.w, sol.b, 4 * sol.objective))
    assert (ours.predict(X) == sol.predict(X)).all()
    assert f"{len(sol.support)} of {len(y)}" in repr(ours)


@pytest.mark.parametrize("lam", [0.01, 1, 1e4])
def test_logistic_is_scikit_learns_on_unscaled_features(lam):
    X, y = datasets.breast_cancer()
    C = 1 / (2 * lam * math.log(2))
    theirs = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12).fit(X, y)
    ours = svm.fit_loss(X, y, lam, losses.logistic)
    assert (*ours.w, ours.b) == pytest.approx((*theirs.coef_[0], *theirs.intercept_), rel=1e-6)


@pytest.mark.parametrize("lam", [1e-12, 1, 1e12])
def test_closed_forms_for_a_pair(lam):
    assert svm.fit_loss(*PAIR, lam, "squared_hinge").w == pytest.approx(
        [2 / (2 + lam)], rel=1e-9, abs=0
    )
    (w,) = svm.fit_loss(*PAIR, lam, "exponential").w
    assert w * math.exp(w) == pytest.approx(1 / lam, rel=1e-9, abs=0)


@every_loss
@pytest.mark.parametrize("scale, shift", [(1e-6, 0), (1e6, 0), (1, 1e7)])
def test_units_and_origin_do_not_matter(name, scale, shift):
    X, y = datasets.overlap(40)
    moved = svm.fit_loss(scale * X + shift, y, scale**2, name)
    assert moved.margins == pytest.approx(svm.fit_loss(X, y, 1, name).margins, abs=1e-6)


@every_loss
@pytest.mark.parametrize("far", [1e3, 1e8])
def test_a_far_point_on_its_own_side_changes_nothing(name, far):
    X, y = datasets.overlap(40)
    with_it = svm.fit_loss(np.vstack([X, [far, far]]), np.r_[y, 1], 1, name)
    assert with_it.w == pytest.approx(svm.fit_loss(X, y, 1, name).w)


@every_loss
def test_a_very_far_point_on_the_wrong_side_acts_as_a_constraint(name):
    X, y = datasets.overlap(40)
    with_it = svm.fit_loss(np.vstack([X, [1e8, 0]]), np.r_[y, -1], 1, name)
    assert with_it.w == pytest.approx([0, *svm.fit_loss(X[:, 1:], y, 1, name).w], abs=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_squared_hinge_tends_to_the_hard_margin(seed):
    X, y = datasets.blobs(seed=seed)
    ours = svm.fit_loss(1e6 * X, y, 1, "squared hinge")
    assert 1e6 * ours.w == pytest.approx(svm.fit(X, y, math.inf).w)


@every_loss
@pytest.mark.parametrize("scale", [1.01, -1e6])
def test_a_warm_start_changes_no_answer(name, scale):
    X, y = datasets.overlap(40)
    warm = svm.fit_loss(scale * X, y, 1, name, start=svm.fit_loss(X, y, 0.5, "logistic"))
    assert warm.margins == pytest.approx(svm.fit_loss(scale * X, y, 1, name).margins)


def test_an_unfinished_fit_raises(monkeypatch):
    monkeypatch.setattr(newton, "MOST_STEPS", 2)
    with pytest.raises(svm.PrecisionError, match="cannot certify"):
        svm.fit_loss(*datasets.overlap(), 1, "logistic")


@pytest.mark.parametrize("train", [svm.fit_loss, svm.subgradient_descent])
@pytest.mark.parametrize(
    "options, words",
    [({"lam": 0}, "lam must"), ({"loss": "0-1"}, "not convex"), ({"loss": ["l2"]}, "Choose from")],
)
def test_refusals(train, options, words):
    with pytest.raises(ValueError, match=words):
        train(*PAIR, **options)


def test_too_many_features_are_refused():
    with pytest.raises(ValueError, match="limit is 1,000"):
        svm.fit_loss(np.eye(1001), np.arange(1001) % 2, loss="logistic")


@pytest.mark.parametrize("name", ["logistic", "squared hinge", "exponential"])
@pytest.mark.parametrize("lam, decades", [(1e-6, 0), (1, 0), (1, 4), (1e4, 8)])
def test_more_features_than_points_give_the_same_rule_as_fewer(name, lam, decades):
    """Three copies of each point, with three times the penalty, have the same minimizer."""
    rng = np.random.default_rng(decades)
    X, y = rng.normal(size=(12, 30)) * np.logspace(0, decades, 30), np.arange(12) % 2
    wide = svm.fit_loss(X, y, lam, name)
    tall = svm.fit_loss(np.tile(X, (3, 1)), np.tile(y, 3), 3 * lam, name)
    assert wide.margins == pytest.approx(tall.margins[:12], rel=1e-7)
    assert wide.w == pytest.approx(tall.w, rel=1e-6, abs=1e-9 * np.abs(tall.w).max())


def test_the_first_steps_by_hand():
    run = svm.subgradient_descent(*PAIR, lam=0.5, steps=2, rate=1, decay=1)
    assert run.iterates.tolist() == [[0, 0], [2, 0], [1, 0]]
    assert run.objectives.tolist() == [2, 2, 0.5] and (*run.w, run.b) == (1, 0)


def test_the_intercept_is_not_penalized():
    run = svm.subgradient_descent(*PAIR, steps=1, start=[10, 3])
    assert run.iterates[1].tolist() == [8, 3]


@every_loss
def test_descent_approaches_the_minimum_from_above(name):
    X, y = datasets.overlap(30)
    best = svm.fit_loss(X, y, 1, name)
    run = svm.subgradient_descent(X, y, 1, name, steps=4000, rate=0.03)
    assert -1e-9 <= run.best_so_far[-1] - best.objective < 1e-2
    assert run.w == pytest.approx(best.w, abs=0.05)


@pytest.mark.parametrize(
    "options, words",
    [
        ({"rate": 50, "decay": 0}, "overflowed"),
        ({"steps": 10**7}, "limit"),
        ({"decay": -1}, "decay"),
        ({"start": [0]}, "2 numbers"),
    ],
)
def test_descent_refusals(options, words):
    with pytest.raises(ValueError, match=words):
        svm.subgradient_descent(*PAIR, **options)

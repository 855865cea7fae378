"""The budget form and its map to prices, against closed forms, plain cvxpy and the exact path."""

import math

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.svm import SVC

import svm_course as svm
from svm_course import datasets

SHARED_POINT = [[-1], [0], [0], [1]], [-1, -1, 1, 1]
quick = settings(max_examples=25, deadline=None, derandomize=True)


@st.composite
def samples(draw):
    """Small problems; those on a grid are full of ties and duplicates."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    n, p = draw(st.integers(3, 16)), draw(st.integers(1, 3))
    y = np.r_[-1, 1, rng.choice([-1, 1], n - 2)]
    X = rng.normal(size=(n, p)) + draw(st.sampled_from([0, 0.7, 2])) * y[:, None]
    return X.round() if draw(st.booleans()) else X, y


def textbook(X, y, t=None):
    """The least ½‖w‖² within the budget t; or with no budget, the least total slack."""
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    used = cp.sum(cp.pos(1 - cp.multiply(y, X @ w + b)))
    goal, limits = (used, []) if t is None else (cp.sum_squares(w) / 2, [used <= t])
    return cp.Problem(cp.Minimize(goal), limits).solve(solver=cp.CLARABEL)


@pytest.mark.parametrize("t", [2.001, 2.5, 3, 3.999])
@pytest.mark.parametrize("scale, shift", [(1, 0), (1e-5, 0), (1e5, 0), (1, 1e5)])
def test_closed_form_in_any_units(t, scale, shift):
    sol = svm.budget(np.array(SHARED_POINT[0]) * scale + shift, SHARED_POINT[1], t)
    assert sol.w * scale == pytest.approx([(4 - t) / 2])
    assert np.array(sol.C_interval) * scale**2 == pytest.approx([(4 - t) / 4] * 2)


def test_the_multiplier_from_cvxpy_is_the_price():
    assert pytest.approx(0.25, rel=1e-4) == svm.budget(*SHARED_POINT, 3.0).raw.C


def test_the_least_budget_has_every_large_price():
    sol = svm.budget(*SHARED_POINT, 2)
    assert (*sol.w, sol.b, *sol.C_interval) == pytest.approx((1, 0, 0.5, math.inf))
    assert "any of 0.5 to inf" in repr(sol)


@pytest.mark.parametrize("t", [0, 1.999999])
def test_an_infeasible_budget_is_told_the_least(t):
    with pytest.raises(ValueError, match=r"least feasible budget is 2\.$"):
        svm.budget(*SHARED_POINT, t)


@pytest.mark.parametrize("seed", range(4))
def test_the_budget_in_the_message_works_as_printed(seed):
    X, y = datasets.overlap(40, seed=seed)
    with pytest.raises(ValueError, match="infeasible") as refusal:
        svm.budget(X, y, 0)
    least = float(str(refusal.value).split()[-1].rstrip("."))
    assert svm.budget(X, y, least).C_interval[1] == math.inf


@pytest.mark.parametrize("table", [datasets.blobs, datasets.patients, datasets.breast_cancer])
def test_no_budget_is_the_hard_margin(table):
    X, y = table()
    sol, hard = svm.budget(X, y, 0), svm.fit(X, y, math.inf)
    assert sol.w == pytest.approx(hard.w, rel=1e-5)
    assert sol.C_interval == pytest.approx((hard.alpha.max(), math.inf), rel=1e-5)


@pytest.mark.parametrize("gap", [1e-4, 1e-7])
def test_a_hairline_gap_needs_no_budget(gap):
    X, y = [[-1], [0], [gap], [1]], [-1, -1, 1, 1]
    assert svm.budget_range(X, y) == (0, 4)
    for t in (0, 1):
        assert svm.budget(X, y, t).w == pytest.approx([(2 - t) / gap])


def test_a_gap_too_fine_to_resolve_is_not_called_infeasible():
    with pytest.raises(svm.PrecisionError):
        svm.budget([[-1], [0], [1e-11], [1]], [-1, -1, 1, 1], 1)


@pytest.mark.parametrize("t", [2, 2.5, 1e300, math.inf])
def test_a_large_budget_gives_up_on_the_smaller_class(t):
    sol = svm.budget([[0], [1], [2]], ["rare", "common", "common"], t)
    assert sol.w == 0 and sol.C_interval == (0, 0) and sol.slack.sum() == 2
    assert set(sol.predict([[-9], [9]])) == {"common"} and svm.check_kkt(sol).ok


@pytest.mark.parametrize("units", [(1, 1), (1e-3, 1e3)])
def test_where_no_line_helps_every_price_has_one_budget(units):
    X, y = np.array([[1, 1], [-1, -1], [1, -1], [-1, 1]]) * units, [1, 1, -1, -1]
    assert svm.budget_range(X, y) == pytest.approx((4, 4))
    assert svm.prices_of_budget(X, y, 4) == (0, math.inf)
    assert svm.prices_of_budget(X, y, 4.1) == (0, 0)


def test_flat_stretches_end_at_the_breakpoints_of_the_path():
    X, y = datasets.overlap(30)
    knots = svm.regularization_path(X, y).breakpoints
    used = np.array([svm.budget_of_price(X, y, C) for C in knots])
    flat = np.flatnonzero(np.abs(np.diff(used)) < 1e-9)
    assert len(flat) > 0
    for k in flat:
        ends = knots[np.abs(used - used[k]) < 1e-9][[0, -1]]
        assert svm.prices_of_budget(X, y, used[k]) == pytest.approx(ends)


@quick
@given(samples(), st.floats(0.02, 0.98))
def test_agrees_with_the_textbook_program(sample, fraction):
    X, y = sample
    least, most = svm.budget_range(X, y)
    assert least == pytest.approx(textbook(X, y), abs=1e-6)
    assert most == 2 * min((y > 0).sum(), (y < 0).sum())
    t = least + fraction * (most - least)
    sol = svm.budget(X, y, t)
    assert sol.norm**2 / 2 == pytest.approx(textbook(X, y, t + 1e-9), rel=1e-5, abs=1e-6)
    assert sol.slack.sum() == pytest.approx(t) and svm.check_kkt(sol).ok
    assert (sol.margins <= 0).sum() <= math.floor(t + 1e-9)


@quick
@given(samples(), st.floats(-3, 3))
def test_the_interval_holds_the_prices_of_one_machine_and_no_others(sample, power):
    (X, y), C = sample, 10**power
    t = svm.budget_of_price(X, y, C)
    lo, hi = svm.prices_of_budget(X, y, t)
    assert lo * (1 - 1e-6) <= C <= hi * (1 + 1e-6)
    for inside in (lo or C, min(hi, 1e5)):
        assert svm.fit(X, y, inside).w == pytest.approx(svm.fit(X, y, C).w, abs=1e-6)
    assert lo == 0 or svm.budget_of_price(X, y, 0.99 * lo) > t + 1e-9
    assert hi == math.inf or svm.budget_of_price(X, y, 1.01 * hi) < t - 1e-9


def test_scikit_learn_spends_the_budget_at_our_price():
    X, y = datasets.breast_cancer().standardized()
    sol = svm.budget(X, y, 40)
    theirs = SVC(kernel="linear", C=sol.C, tol=1e-9).fit(X, y)
    assert svm.losses.hinge(sol.y * theirs.decision_function(X)).sum() == pytest.approx(40, 1e-4)


@pytest.mark.parametrize("t", [-1, math.nan, "3", None])
def test_a_bad_budget_is_refused(t):
    with pytest.raises(ValueError, match="t must be a number"):
        svm.budget(*SHARED_POINT, t)


def test_too_many_points_are_refused():
    with pytest.raises(ValueError, match="limit is 20,000"):
        svm.budget(*datasets.overlap(20_001), 5)

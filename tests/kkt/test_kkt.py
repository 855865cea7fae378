import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import svm_course as svm
from svm_course import datasets

CORNER = [[0, 0], [2, 0], [0, 2], [3, 3]], [-1, 1, 1, 1]


def failures(alpha, b, **more):
    return set(svm.check_kkt(svm.candidate(*CORNER, alpha, b, **more)).failed)


def test_each_condition_fails_for_its_own_reason():
    right = [1, 0.5, 0.5, 0]
    assert failures(right, -1) == set()
    assert "stationarity_w" in failures([2, 1, 1, 0], -1, w=[1, 1])
    assert failures([1.1, 0.5, 0.5, 0], -1) == {"stationarity_b", "duality_gap"}
    assert failures([0, 0, 0, 0], 0) == {"primal_feasibility"}
    assert "dual_feasibility" in failures(right, -1, C=0.75)
    assert "dual_feasibility" in failures([1, 0.6, 0.5, -0.1], -1)
    assert failures([2, 1, 1, 0], -2) == {"complementary_slackness", "duality_gap"}


@given(
    st.integers(0, 99),
    st.sampled_from([svm.Linear(), svm.Polynomial(2), svm.RBF()]),
    st.sampled_from([1.0, 1e3, 1e6]),
    st.sampled_from([-1e-3, 1e-3]),
)
def test_small_changes_are_caught(seed, kernel, C, nudge):
    sol = svm.fit(*datasets.overlap(25, seed=seed), C, kernel)
    outside = sol.replace(b=sol.b_interval[nudge > 0] + nudge)
    assert svm.check_kkt(sol).ok
    assert not svm.check_kkt(outside).ok
    assert not svm.check_complementary_slackness(outside).ok
    assert not svm.check_kkt(sol.replace(alpha=sol.alpha * (1 + nudge))).ok


@pytest.mark.parametrize("scale", [1e-6, 1.0, 1e6])
def test_the_checks_keep_their_edge_at_any_scale(scale):
    X, y = datasets.blobs(20)
    sol = svm.fit(X * scale, y, math.inf)
    assert svm.check_kkt(sol).ok
    for wrong in ({"b": sol.b + 1e-5}, {"w": sol.w * 1.00001}, {"alpha": sol.alpha * 1.00001}):
        assert not svm.check_kkt(sol.replace(**wrong)).ok


def test_every_b_of_the_interval_passes():
    sol = svm.fit([[0], [1], [2]], [-1, 1, 1], 0.1)
    verdicts = [svm.check_kkt(sol.replace(b=b)).ok for b in (0.79, 0.8, 0.83, 0.9, 0.91)]
    assert verdicts == [False, True, True, True, False]


def test_the_culprit_is_named():
    wrong = svm.candidate(*CORNER, [1, 0.5, 0.5, 0.2], -1, w=[1, 1])
    report = svm.check_complementary_slackness(wrong)
    assert report.violators.tolist() == [3]
    assert "must be 0" in report.verdicts[3]
    assert "fails at 1 of 4" in repr(report)


def test_the_check_does_not_trust_the_solver():
    sol = svm.fit(*datasets.moons(30), kernel=svm.RBF())
    object.__setattr__(sol.function, "beta", np.roll(sol.alpha, 1) * sol.y)
    assert not svm.check_kkt(sol).ok


def test_labels_stay_text_in_the_tables():
    sol = svm.fit([[0], [1]], ["<b>", "$x$"])
    for shown in (sol, svm.check_complementary_slackness(sol)):
        assert "&lt;b&gt;" in shown._repr_html_()
        assert "$x$" not in shown._repr_html_()


def test_the_feature_map_is_named_only_when_there_is_one():
    assert "w = Σ αᵢyᵢxᵢ" in repr(svm.check_kkt(svm.fit(*CORNER)))
    assert "w = Σ αᵢyᵢφ(xᵢ)" in repr(svm.check_kkt(svm.fit(*CORNER, kernel=svm.RBF())))


def test_rounding_does_not_excuse_a_gap_as_large_as_the_objective():
    huge = svm.candidate([[0], [0]], [1, -1], [1e18, 1e18], 0, kernel=svm.RBF())
    assert "duality_gap" in svm.check_kkt(huge).failed

import math

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import svm_course as svm
from svm_course import datasets


def assert_optimal_between_breakpoints(path, X, y, kernel):
    """The interpolated alpha, with no solver after it, reaches the optimum of the dual."""
    knots, K = path.breakpoints, kernel(X)
    prices = np.concatenate(
        [knots[:1] / 2, knots, np.sqrt(knots[1:] * knots[:-1]), knots[-1:] * 9, [1]]
    )
    for C in prices[prices <= min(path.reach, 1e5)]:
        alpha, sol = path.interpolate(C), svm.fit(X, y, C, kernel)
        beta = alpha * sol.y
        assert alpha.min() >= -1e-9 * C and alpha.max() <= C * (1 + 1e-9)
        assert alpha.sum() - beta @ K @ beta / 2 == pytest.approx(sol.objective, rel=1e-8)
        assert np.ptp(K @ (beta - sol.beta)) < 1e-6


def test_a_path_by_hand():
    path = svm.regularization_path([[0], [1], [2]], [-1, 1, 1])
    assert path.breakpoints == pytest.approx([2])
    assert path.reach == math.inf
    assert path.at(C=0.1).b_interval == pytest.approx((0.8, 0.9))
    assert path.at(C=math.inf).w == pytest.approx([2])


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(st.integers(-2, 2), st.integers(-1, 1), st.booleans()), min_size=2, max_size=12
    ),
    st.sampled_from([svm.Linear(), svm.Polynomial(2), svm.RBF(0.5), 2 * svm.Linear()]),
)
def test_duplicates_ties_and_singular_kernels(rows, kernel):
    X, y = np.array(rows)[:, :2], np.array(rows)[:, 2]
    assume(len(set(y)) == 2)
    path = svm.regularization_path(X, y, kernel)
    assert path.reach > 1e4
    assert_optimal_between_breakpoints(path, X, y, kernel)


@pytest.mark.parametrize("kernel", [svm.Linear(), svm.RBF(2.0)], ids=str)
def test_the_sets_change_at_breakpoints_and_only_there(kernel):
    X, y = datasets.overlap(40)
    path = svm.regularization_path(X, y, kernel, C_max=100)
    knots = np.array([0, *path.breakpoints, 100])

    def sets(share):
        fits = [svm.fit(X, y, C, kernel) for C in knots[:-1] + share * np.diff(knots)]
        return [(sol.support.tolist(), sol.free.tolist()) for sol in fits]

    assert path.reach == 100
    assert sets(0.05) == sets(0.95)
    assert all(a != b for a, b in zip(sets(0.5), sets(0.5)[1:], strict=False))
    assert svm.check_kkt(path.at(1000.0)).ok


def test_mixed_scales_shorten_the_reach_rather_than_lose_breakpoints():
    X, y = datasets.overlap(20)
    X = X[:, ::-1] * [1e6, 1e-2]
    path = svm.regularization_path(X, y)
    assert_optimal_between_breakpoints(path, X, y, svm.Linear())
    assert path.at(1e4).objective == pytest.approx(svm.fit(X, y, 1e4).objective)

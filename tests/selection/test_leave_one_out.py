import math

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import svm_course as svm
from svm_course import datasets

KERNELS = [svm.Linear(), svm.Polynomial(2), svm.RBF(0.5)]


def brute_force(X, y, C, kernel):
    def wrong(i):
        rest = np.arange(len(y)) != i
        if len(set(y[rest])) == 1:
            return True
        return y[i] * svm.fit(X[rest], y[rest], C, kernel).decision_function(X[[i]])[0] <= 1e-11

    return [wrong(i) for i in range(len(y))]


@settings(max_examples=150)
@given(
    st.lists(
        st.tuples(st.integers(-2, 2), st.integers(-1, 1), st.sampled_from([-1, 1])),
        min_size=2,
        max_size=10,
    ),
    st.sampled_from([0.01, 0.25, 1.0, 1000.0]),
    st.sampled_from(KERNELS),
)
def test_equals_brute_force_among_duplicates_and_ties(rows, C, kernel):
    X, y = np.array(rows)[:, :2], np.array(rows)[:, 2]
    assume(len(set(y)) == 2)
    assert svm.leave_one_out(svm.fit(X, y, C, kernel)).mistakes.tolist() == brute_force(
        X, y, C, kernel
    )


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
@pytest.mark.parametrize(("shape", "C"), [("moons", 0.01), ("overlap", 10.0), ("blobs", math.inf)])
def test_equals_brute_force_on_the_teaching_shapes(shape, C, kernel):
    X, y = getattr(datasets, shape)(90)
    loo = svm.leave_one_out(svm.fit(X, y, C, kernel))
    assert loo.mistakes.tolist() == brute_force(X, y, C, kernel)
    assert loo.errors == (loo.predictions != y).sum()
    assert loo.error_rate <= loo.bound


def test_at_w_zero_a_tie_breaks_the_bound():
    sol = svm.candidate([[-2], [2], [-1], [0], [1]], list("nnppp"), [1, 1, 1, 0, 1], b=1, C=1)
    assert svm.check_kkt(sol).ok
    loo = svm.leave_one_out(sol)
    assert (loo.errors, len(sol.support)) == (5, 4)
    assert loo.predictions.tolist() == list("ppnnn")


def test_weights_are_kept():
    X, y = datasets.overlap(40)
    weight = np.arange(40) % 3 * 2.0
    loo = svm.leave_one_out(svm.fit(X, y, sample_weight=weight))
    refits = [svm.fit(X, y, sample_weight=weight * (np.arange(40) != i)) for i in range(40)]
    assert loo.predictions.tolist() == [sol.predict(X)[i] for i, sol in enumerate(refits)]


@pytest.mark.parametrize("kernel", [svm.Linear(), svm.RBF(0.02)], ids=str)
def test_leaving_out_an_outlier_brings_in_points_far_from_the_margin(kernel):
    # The point at 0.5 holds the margin beside a crowd. Without it, the point at 9 takes over.
    X = np.array([*np.linspace(-0.3, 0, 40), 0.5, 9.0, 9.5])[:, None]
    y = np.where(X[:, 0] > 0, 1, -1)
    mistakes = svm.leave_one_out(svm.fit(X, y, 1e4, kernel)).mistakes
    assert mistakes[40] and mistakes.tolist() == brute_force(X, y, 1e4, kernel)

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.kernel_ridge import KernelRidge

import svm_course as svm
from svm_course import datasets

PEERS = {
    svm.Linear(): {"kernel": "linear"},
    svm.Polynomial(3, 1): {"kernel": "poly", "degree": 3, "gamma": 1, "coef0": 1},
    svm.RBF(0.2): {"kernel": "rbf", "gamma": 0.2},
    svm.PoweredExponential(0.2, 1): {"kernel": "laplacian", "gamma": 0.2},
}


@given(
    st.sampled_from(list(PEERS)),
    st.sampled_from([1, 2, 30, 600]),
    st.sampled_from([1, 3, 12]),
    st.floats(0.01, 100),
)
def test_it_equals_scikit_learns(kernel, n, p, lam):
    rng = np.random.default_rng(n + p)
    X, y, Z = rng.normal(size=(n, p)), rng.normal(size=n), rng.normal(size=(9, p))
    ours, peer = svm.kernel_ridge(X, y, lam, kernel), KernelRidge(lam, **PEERS[kernel]).fit(X, y)
    beta = peer.dual_coef_
    assert ours.beta == pytest.approx(beta, rel=1e-6, abs=1e-6)
    assert ours.predict(Z) == pytest.approx(peer.predict(Z), rel=1e-6, abs=1e-6)
    assert ours.norm == pytest.approx(np.sqrt(beta @ peer.predict(X)), rel=1e-4)


@pytest.mark.parametrize("n", [5, 100])
def test_a_line_far_from_the_origin_keeps_its_digits(n):
    x = 1e9 + np.arange(n)
    y = np.cos(np.arange(n))
    ridge = svm.kernel_ridge(x[:, None], y, lam=1.0)
    assert ridge.predict(x[:, None]) == pytest.approx(x * (x @ y) / (x @ x + 1), rel=1e-9)


def test_a_tiny_lam_interpolates_or_is_refused():
    X, y = datasets.wave(30)
    assert svm.kernel_ridge(X, y, 1e-300, svm.PoweredExponential()).predict(X) == pytest.approx(y)
    for lam in (1e-13, 1e-300):
        with pytest.raises(svm.PrecisionError, match="Raise lam"):
            svm.kernel_ridge(X, y, lam, svm.RBF(0.1))


def test_columns_are_matched_by_name():
    frame = pd.DataFrame({"a": [0.0, 1, 2], "b": [5.0, 3, 4]})
    ridge = svm.kernel_ridge(frame, [1, 2, 3], kernel=svm.RBF(0.3))
    assert ridge.predict(frame[["b", "a"]]).tolist() == ridge.predict(frame).tolist()


def test_strings_and_the_table():
    ridge = svm.kernel_ridge(["aa", "b"], [10, 2], kernel=svm.Spectrum(1))
    assert ridge.predict(["ab", "c"]) == pytest.approx([5, 0])
    assert f"{17**0.5:.4g}" in repr(ridge)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([[0]], [1], 0), "lam must"),
        (([[0]], [1, 2]), "y must hold 1"),
        (([[0]], [np.nan]), "finite"),
        ((np.ones((0, 1)), []), "no points"),
        ((np.ones((10_001, 1)), np.ones(10_001)), "limit is 10,000"),
        (([[0], [0.5], [1]], [0, 1, 0], 1, svm.PoweredExponential(1, 3)), "semidefinite"),
    ],
)
def test_refusals_name_their_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        svm.kernel_ridge(*arguments)

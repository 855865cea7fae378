"""Sparse points and a precomputed Gram matrix give what the dense points give."""

import math
import pickle
import tracemalloc

import numpy as np
import pytest
from pytest import approx
from scipy import sparse

import svm_course as svm

rng = np.random.default_rng(0)
X = rng.normal(size=(60, 12)) * (rng.random((60, 12)) < 0.4)
X[:, 0] += 3
Y = X[:, 1] + X[:, 2] + 0.3 * rng.normal(size=60) > 0
THREE = Y + (X[:, 3] > 0).astype(int)
NEW = rng.normal(size=(7, 12)) * (rng.random((7, 12)) < 0.4)
KERNELS = [
    svm.Linear(),
    svm.Polynomial(2),
    svm.RBF(0.8),
    svm.PoweredExponential(0.3, 1.5),
    2 * svm.RBF() + svm.Linear(),
    lambda X, Z: X @ Z.T,
]


def everything(X, Z, kernel):
    sol = svm.fit(
        X, Y, 2.0, kernel, start=svm.fit(X, Y, 1.0, kernel, start=svm.fit(X, Y, 3, kernel))
    )
    assert svm.check_kkt(sol) and svm.check_complementary_slackness(sol) and "margin" in repr(sol)
    assert not svm.check_kkt(svm.candidate(X, Y, sol.alpha, sol.b + 0.1, C=2, kernel=kernel))
    search = svm.grid_search(X, THREE, [0.1, 1], kernel=kernel, folds=3)
    return [
        sol.decision_function(Z),
        svm.dual(X, Y, 2.0, kernel).decision_function(Z),
        svm.leave_one_out(sol).mistakes,
        svm.cross_validate(X, Y, kernel=kernel).decision_values,
        search.error_rates,
        search.predict(Z),
        svm.one_vs_all(X, THREE, kernel=kernel).decision_function(Z),
        svm.regularization_path(X, Y, kernel, 0.05).at(0.04).decision_function(Z),
        svm.fit_nu_svm(X, Y, 0.7, kernel).decision_function(Z),
        svm.fit_svr(X, THREE, kernel=kernel).predict(Z),
        svm.fit_one_class(X, 0.33, kernel).decision_function(Z),
        svm.kernel_ridge(X, THREE, kernel=kernel).predict(Z),
        svm.fit_ball(X, kernel).radius,
    ]


@pytest.mark.parametrize("kernel", KERNELS, ids=range(len(KERNELS)))
@pytest.mark.parametrize("form", ["sparse", "precomputed"])
def test_the_answers_are_those_for_dense_points(kernel, form):
    if form == "sparse":
        found = everything(sparse.csr_matrix(X), sparse.coo_array(NEW), kernel)
    else:
        found = everything(kernel(X, X), kernel(NEW, X), svm.Precomputed())
    for ours, dense in zip(found, everything(X, NEW, kernel), strict=True):
        assert np.allclose(ours, dense, atol=1e-7)


def test_sparse_and_dense_points_mix():
    dense, thin = svm.fit(X, Y), pickle.loads(pickle.dumps(svm.fit(sparse.csc_array(X), Y)))
    assert thin.w == approx(dense.w)
    assert thin.decision_function(NEW) == approx(dense.decision_function(sparse.csr_array(NEW)))
    assert svm.check_kkt(thin.replace(w=dense.w)) and not svm.check_kkt(thin.replace(w=2 * dense.w))
    assert svm.fit(thin.X[5:], Y[5:], start=thin).w == approx(svm.fit(X[5:], Y[5:], start=thin).w)
    scaled = [svm.cross_validate(A, Y, scale=True).decision_values for A in (X, thin.X)]
    assert scaled[0] == approx(scaled[1])
    with pytest.raises(svm.NotSeparableError):
        svm.fit(sparse.csr_array(X[:, :2]), Y, math.inf)


def test_sparse_points_are_never_made_dense():
    rows, words = np.repeat(np.arange(300), 20), rng.zipf(1.3, 6000) % 100_000
    texts = sparse.coo_array((np.ones(6000), (rows, words)), (300, 100_000))
    labels = np.arange(300) % 2
    tracemalloc.start()
    for kernel in svm.Linear(), svm.RBF(0.05):
        sol = svm.fit(texts, labels, kernel=kernel)
        assert svm.check_kkt(sol) and sol.score(texts, labels) > 0.8 and repr(sol)
        svm.cross_validate(texts, labels, kernel=kernel, scale=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 300 * 100_000 / 10


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: svm.soft_margin(sparse.csr_array(X), Y), "no sparse matrix. Use fit"),
        (lambda: svm.fit_loss(sparse.csr_array(X), Y), "no sparse matrix. Use fit"),
        (lambda: svm.fit(sparse.csr_array([[0, 1], [np.nan, 0]]), [0, 1]), "row 1, column 0"),
        (lambda: svm.fit(X, Y, kernel=svm.Precomputed()), "X is the Gram matrix"),
        (lambda: svm.fit(-X @ X.T, Y, kernel=svm.Precomputed()), "not positive semidefinite"),
        (lambda: svm.fit(X @ X.T, Y, kernel=svm.Precomputed()).predict(NEW), "each of the 60"),
        (lambda: svm.cross_validate(X @ X.T, Y, 1, svm.Precomputed(), scale=True), "scale=False"),
    ],
)
def test_refusals_name_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize(
    "points, labels, kernel",
    [
        (sparse.csr_array([[0, 0], [1, 1e-9], [2, 0]]), [0, 1, 0], svm.Linear()),
        (sparse.csr_array([[1e8], [1e8 + 1]]), [0, 1], svm.Linear()),
        ([[0], [1e-9]], [0, 1], 2 * svm.RBF() + svm.Linear()),
    ],
)
def test_rounding_in_a_gram_matrix_is_no_proof_of_overlap(points, labels, kernel):
    with pytest.raises(svm.PrecisionError):
        svm.fit(points, labels, math.inf, kernel)


def test_precomputed_can_be_scaled_but_not_combined():
    K = X @ X.T
    doubled = svm.fit(K, Y, kernel=2 * svm.Precomputed())
    assert doubled.decision_function(K) == approx(svm.fit(X, Y, 2.0).decision_function(X))
    with pytest.raises(ValueError, match="Combine the Gram matrices"):
        svm.fit(K, Y, kernel=svm.Precomputed() + svm.Linear())
    with pytest.raises(ValueError, match="no other kernel"):
        svm.grid_search(K, Y, kernel=[svm.RBF(), svm.Precomputed()])


def test_a_grid_from_sparse_points():
    fits = [svm.fit(A, Y, kernel=svm.RBF()) for A in (X[:, :2], sparse.csr_array(X[:, :2]))]
    assert fits[1].decision_grid([0, 3], [1]) == approx(fits[0].decision_grid([0, 3], [1]))

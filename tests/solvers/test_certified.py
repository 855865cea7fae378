"""No function returns a model that fails `check_kkt`: it is certified, or the cause is named."""

import math
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import svm_course as svm
from svm_course import datasets
from svm_course.solvers.warm import carry_over

REAL = [datasets.breast_cancer(), datasets.wine(), datasets.penguins(), datasets.digits()]
KERNELS = [svm.Linear(), svm.Polynomial(2), svm.Polynomial(3), svm.RBF(1e-3), svm.Polynomial() + 1]
MAKERS = {
    "fit": lambda X, y, C, k: [svm.fit(X, y, C, k)],
    "warm": lambda X, y, C, k: [svm.fit(X, y, C, k, start=svm.fit(X[::-1], y, 3.0))],
    "sweep": lambda X, y, C, k: [svm.fit(X, y, C, k, start=svm.fit(X, y, 0.3, k))],
    "dual": lambda X, y, C, k: [svm.dual(X, y, C, k)],
    "primal": lambda X, y, C, k: [svm.soft_margin(X, y, C)],
    "budget": lambda X, y, C, k: [svm.budget(X, y, len(y) / 3)],
    "path": lambda X, y, C, k: [svm.regularization_path(X[:30], y[:30], k, 1.0).at(C)],
    "nu": lambda X, y, C, k: [svm.fit_nu_svm(X, y, 0.3, k), svm.nu_svm(X, y, 0.3, k)],
    "svr": lambda X, y, C, k: [f(X[:, 1:], X[:, 0], kernel=k) for f in (svm.fit_svr, svm.svr)],
    "one class": lambda X, y, C, k: [svm.fit_one_class(X, 0.3, k), svm.one_class(X, 0.3, k)],
    "one vs one": lambda X, y, C, k: svm.one_vs_one(X, y * (1 + (X[:, 0] > 0)), C, k).machines,
    "one vs all": lambda X, y, C, k: svm.one_vs_all(X, y, C, k).machines,
    "search": lambda X, y, C, k: [svm.grid_search(X, y, [C], kernel=k, folds=2).model],
    "structural risk": lambda X, y, C, k: svm.structural_risk(X[:, :2], y, [1, 2, 3], C).solutions,
}


def awkward(seed):
    """Real data in its own units, or a simulated sample with far outliers."""
    rng = np.random.default_rng(seed)
    if seed % 2:
        X, y = REAL[rng.integers(len(REAL))]
        rows, columns = rng.permutation(len(X))[:60], rng.permutation(X.shape[1])
        return X[rows][:, columns[: rng.choice([2, 4, 30])]], y[rows] == y[rows[0]]
    X, y = datasets.overlap(40, seed=seed)
    X = X + rng.choice([0, 0, 1000])
    X[rng.integers(40, size=2), rng.integers(2, size=2)] = rng.choice([99, 9999, -1e6], 2)
    return X, y > 0


@pytest.mark.parametrize("maker", MAKERS)
@settings(max_examples=25)
@given(st.integers(0, 10**6), st.sampled_from([1e-3, 1, 1e4, math.inf]), st.sampled_from(KERNELS))
def test_a_model_is_certified_or_refused(maker, seed, C, kernel):
    try:
        models = MAKERS[maker](*awkward(seed), C, kernel)
    except ValueError as error:
        causes = ("float64", "separa", "feasible", "too small", "w = 0", "folds need", "one class")
        assert any(cause in str(error) for cause in causes)
        return
    for model in models:
        assert svm.check_kkt(model)


@pytest.mark.parametrize("degree", [2, 3, 4])
def test_unscaled_breast_cancer_with_a_polynomial_kernel(degree):
    X, y = datasets.breast_cancer()
    kernel = svm.Polynomial(degree)
    path = lambda X, y, C, k: svm.regularization_path(X, y, k, C).at(C)  # noqa: E731
    for solve in svm.fit, path:
        try:
            assert svm.check_kkt(solve(X, y, 1.0, kernel))
        except svm.PrecisionError as error:
            assert "standardize" in str(error)


def exact_values(sol, degree):
    """Σαyk + b at each training point, in rational arithmetic."""
    X, beta = (np.vectorize(Fraction)(part) for part in (sol.X, sol.beta))
    return ((X @ X.T + 1) ** degree @ beta + Fraction(sol.b)).astype(float)


@pytest.mark.parametrize("seed", [8, 25, 33, 133, 142, 222])
def test_alpha_rebuilds_f_beside_a_far_outlier(seed):
    X, y = datasets.overlap(40, seed=seed)
    X = X.copy()
    X[0, 0] = 9999
    sol = svm.fit(X, y, kernel=svm.Polynomial(2))
    assert exact_values(sol, 2) == pytest.approx(sol.decision_function(X), abs=1e-6)
    assert svm.check_kkt(svm.candidate(X, y, sol.alpha, sol.b, C=1, kernel=sol.kernel))
    assert "cannot hold" not in repr(sol)


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.sampled_from([1.0, 1e4]), st.sampled_from([2, 3]))
def test_alpha_rebuilds_f_or_the_fit_says_that_it_cannot(seed, C, degree):
    X, y = awkward(seed)
    try:
        sol = svm.fit(X[:, :2], y, C, svm.Polynomial(degree))
    except svm.PrecisionError:
        return
    agree = np.allclose(exact_values(sol, degree), sol.decision_function(sol.X), 1e-3, 1e-3)
    assert agree or "float64 cannot hold α" in repr(sol)


def test_a_hard_margin_does_not_start_from_points_at_C():
    X, y = datasets.overlap(200)
    soft = svm.fit(X, y, 20)
    assert carry_over(soft, svm.candidate(X, y, soft.alpha, 0).problem) is None


def test_matching_a_budget_has_a_size_limit():
    with pytest.raises(ValueError, match="limit is 100,000"):
        svm.budget_range(np.zeros((100_001, 1)), np.arange(100_001) % 2)


def test_a_one_class_machine_far_from_the_origin_is_certified_or_refused():
    for seed in range(0, 400, 2):
        with suppress(ValueError):
            model = svm.fit_one_class(awkward(seed)[0], 0.3, svm.Polynomial(2 + seed % 3))
            assert svm.check_kkt(model)

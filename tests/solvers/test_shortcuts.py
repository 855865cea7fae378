"""The methods that only large problems reach give the answers of the plain method.

Their thresholds are lowered here, and each test confirms that its method really ran.
"""

import math
from contextlib import nullcontext
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn.svm import SVC

import svm_course as svm
from svm_course import datasets
from svm_course._support import triangular
from svm_course._support.jit import plain_numpy
from svm_course.exact import factor, gram, loops, settle
from svm_course.exact.state import state_of
from svm_course.problem import Problem
from svm_course.solvers import coordinate, fast, relaxation

both_forms = pytest.mark.parametrize("form", [nullcontext, plain_numpy], ids=["compiled", "numpy"])


def noisy(n, p, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p))
    return X, X[:, 0] + rng.normal(size=n) > 0


def spy(monkeypatch, owner, name):
    """Record each call's arguments and result."""
    calls, real = [], getattr(owner, name)

    def record(*arguments):
        calls.append((arguments, real(*arguments)))
        return calls[-1][1]

    monkeypatch.setattr(owner, name, record)
    return calls


def assert_same(model, other):
    assert svm.check_kkt(model)
    values = other.decision_function(other.X)
    assert model.decision_function(model.X) == approx(values, abs=1e-7)


@both_forms
@pytest.mark.parametrize("C", [1.0, 100.0, math.inf])
def test_a_single_precision_factor_is_refined_to_the_exact_answer(monkeypatch, form, C):
    X, y = noisy(300, 10)
    plain = svm.fit(X, y, C, svm.RBF(0.2))
    monkeypatch.setattr(settle, "ROUGH_FROM", 10)
    factors = spy(monkeypatch, settle, "from_gram")
    with form():
        assert_same(svm.fit(X, y, C, svm.RBF(0.2)), plain)
    assert [made.R.dtype for _, made in factors] == [np.float32]


def test_single_precision_is_declined_where_it_would_gain_nothing():
    X, points, kept = np.linspace(0, 1, 40)[:, None], np.arange(40), []
    for gamma in np.geomspace(100, 1000, 60):  # The points go from dependent to nearly orthogonal.
        made = factor.from_gram(gram.KernelGram(svm.RBF(gamma), X), points, points, rough=True)
        kept.append(made.R.dtype == np.float32)
        if kept[-1]:  # Each step of refinement multiplies the error by this matrix.
            R = np.triu(made.R[:40, :40]).astype(float)
            error = np.eye(40) - np.linalg.solve(R.T @ R, made.matrix + 1)
            assert np.abs(np.linalg.eigvals(error)).max() < 0.5
    assert kept[-1] and not kept[0]


@settings(max_examples=40)
@given(st.integers(0, 999), st.sampled_from([0.1, 10.0, 1e5]), st.sampled_from([0.3, 5.0, 80.0]))
def test_a_single_precision_factor_never_changes_a_fit(seed, C, gamma):
    X, y = datasets.moons(80, noise=0.3, seed=seed)
    X, y = np.vstack([X, X[:10] + 1e-5]), np.append(y, y[:10])  # These are nearly dependent.
    plain = svm.fit(X, y, C, svm.RBF(gamma))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(settle, "ROUGH_FROM", 2)
        rough = svm.fit(X, y, C, svm.RBF(gamma))
    assert svm.check_kkt(rough)
    assert rough.objective == approx(plain.objective, rel=1e-8)


@both_forms
@pytest.mark.parametrize("largest", [300, 900])
def test_smo_on_single_precision_blocks_with_no_cache(monkeypatch, form, largest):
    X, y = noisy(1000, 10)
    plain = svm.fit(X, y, 10.0, svm.RBF(0.1))
    monkeypatch.setattr(gram.KernelGram, "_is_cheap", lambda _: True)
    monkeypatch.setattr(fast, "LARGE_SET", 200)
    monkeypatch.setattr(fast, "LARGEST_SET", largest)
    runs = spy(monkeypatch, fast, "smo")
    with form():
        assert_same(svm.fit(X, y, 10.0, svm.RBF(0.1)), plain)
    assert {arguments[0].itemsize for arguments, _ in runs} == {4, 8}


def test_smo_leaves_single_precision_when_that_does_harm(monkeypatch):
    X, y = noisy(700, 10)
    kernel = 0.01 * svm.RBF(0.1) + 1e6  # Single precision holds nothing but the constant.
    monkeypatch.setattr(gram.KernelGram, "_is_cheap", lambda _: True)
    monkeypatch.setattr(fast, "LARGE_SET", 50)
    state = state_of(Problem.of(X, y, 1000.0, kernel), gram.KernelGram(kernel, X))
    fast.approach(state)
    assert not state.gram.may_be_rough and state.survey.objective < 0


def test_smo_is_not_given_up_while_the_free_points_grow():
    X, y = noisy(1500, 20, seed=3)
    X, y = np.vstack([X, X[:50] + 1e-3]), np.append(y, ~y[:50])  # These pairs make rounds long.
    state = state_of(Problem.of(X, y, 1e5, svm.RBF(0.2)), gram.KernelGram(svm.RBF(0.2), X))
    fast.approach(state)
    assert state.survey.free > 0.9 * len(svm.fit(X, y, 1e5, svm.RBF(0.2)).free)


@both_forms
def test_the_coupling_of_random_points_is_their_number_over_their_dimension(form):
    X, _ = noisy(400, 1600)
    with form():
        assert relaxation.coupling_of(X @ X.T + 7) == approx(400 / 1600, rel=0.2)
        assert relaxation.coupling_of(np.eye(50)) == relaxation.coupling_of(np.ones((3, 3))) == 0


@pytest.mark.parametrize("offset", [0.0, 1e4])
def test_a_large_matrix_is_copied_only_to_center_it(offset):
    X, y = noisy(100, 10_000)
    plain = svm.fit(X @ X.T, y, kernel=svm.Precomputed())
    X[:, 5] += offset
    assert np.shares_memory(gram.FeatureGram(svm.Linear(), X).features, X) == (not offset)
    assert X.flags.writeable
    assert svm.fit(X, y).alpha == approx(plain.alpha, abs=1e-10)


def test_regression_with_no_cache(monkeypatch):
    X, _ = noisy(700, 3)
    plain = svm.fit_svr(X, np.sin(X[:, 0]) + X[:, 1] ** 2, kernel=svm.RBF())
    monkeypatch.setattr(gram.KernelGram, "_is_cheap", lambda _: True)
    monkeypatch.setattr(fast, "LARGE_SET", 100)
    assert_same(svm.fit_svr(X, np.sin(X[:, 0]) + X[:, 1] ** 2, kernel=svm.RBF()), plain)


@both_forms
@pytest.mark.parametrize("C", [0.001, 1.0, math.inf])
def test_coordinate_descent_alone_reaches_the_optimum(monkeypatch, form, C):
    X, y = noisy(60, 150)
    X += 30  # The sweeps must not be slowed by an origin that is far away.
    monkeypatch.setattr(coordinate, "POINTS_PER_BATCH", 1)
    state = state_of(Problem.of(X, y, C, svm.Linear()), gram.gram_of(svm.Linear(), X))
    with form():
        coordinate.descend(state)
    assert state.survey.violation < 1e-10
    peer = SVC(kernel="linear", C=min(C, 1e6), tol=1e-9).fit(X - 30, y)
    assert state.w == approx(peer.coef_[0], abs=1e-5)


@settings(max_examples=25)
@given(st.integers(0, 999), st.sampled_from([15, 50, 120]), st.sampled_from([0.0, 5.0]))
def test_coordinate_descent_never_changes_a_model(seed, p, shared):
    X, y = noisy(48, p, seed)
    X = X + shared * X[:, :1] + 3  # A direction that all features share makes the sweeps slow.

    def models():
        warm = svm.fit(X, y, 0.1, start=svm.fit(X, ~y))
        return warm, svm.fit_svr(X, X[:, 1] ** 2), svm.fit_one_class(X, 0.3, svm.Linear())

    plain = models()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(coordinate, "POINTS_PER_BATCH", 2)
        sweeps = spy(patch, coordinate, "_sweep")
        for model, other in zip(models(), plain, strict=True):
            assert svm.check_kkt(model)
            assert model.w == approx(other.w, abs=1e-7)
    assert sweeps


@both_forms
@pytest.mark.parametrize("m", range(10))
def test_triangular_systems(form, m):
    rng = np.random.default_rng(m)
    R, b = rng.normal(size=(12, 12)) + 5 * np.eye(12), rng.normal(size=m)
    upper, x, z = np.triu(R[:m, :m]), b.copy(), b.copy()
    with form():
        triangular.solve(R, x)
        triangular.solve_transposed(R, z)
    assert upper @ x == approx(b) and upper.T @ z == approx(b)


@given(st.lists(st.integers(-9, 9) | st.just(-math.inf), min_size=1, max_size=70))
def test_argmax_finds_the_first_largest(values):
    values = np.array(values, dtype=float) / 7
    assert loops.argmax(values) == values.argmax()


def test_the_rbf_kernel_is_right_to_the_last_digit():
    x = np.arange(1, 3800) / 256  # Their squares are exact.
    exact = np.array([float(Decimal(-t * t).exp()) for t in x])
    values = svm.RBF()([[0.0]], x[:, None])[0]
    assert (np.abs(values - exact) <= np.spacing(exact)).all()
    assert svm.RBF()([[0.0]]).item() == 1


@pytest.mark.parametrize("kernel", [svm.RBF(0.3), svm.Polynomial(3)], ids=str)
def test_a_gram_matrix_made_in_tiles(kernel):
    X, _ = noisy(700, 12)
    assert np.allclose(kernel.gram(X), kernel(X), rtol=1e-12, atol=1e-12)

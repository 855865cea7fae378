import _thread
import math
import threading
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.svm import SVC

import svm_course as svm
from svm_course import datasets
from svm_course._support import progress
from svm_course.exact import gram, settle
from svm_course.exact.gram import gram_of
from svm_course.exact.state import state_of
from svm_course.solvers import fast
from svm_course.solvers.interior import interior_start

KERNELS = [svm.Linear(), svm.Polynomial(3), svm.RBF(0.5), svm.RBF(20.0) + 0.1 * svm.Linear()]
kernels, prices = st.sampled_from(KERNELS), st.sampled_from([0.01, 1.0, 100.0])


def assert_same(sol, other):
    assert sol.objective == pytest.approx(other.objective, rel=1e-9)
    assert sol.scores + sol.b == pytest.approx(other.scores + other.b, abs=1e-7)
    assert svm.check_kkt(sol).ok


@settings(max_examples=30)
@given(st.integers(0, 999), st.integers(4, 60), prices, kernels)
def test_agrees_with_the_cvxpy_dual(seed, n, C, kernel):
    X, y = datasets.overlap(n, seed=seed)
    sol, dual = svm.fit(X, y, C, kernel), svm.dual(X, y, C, kernel)
    assert_same(sol, dual)
    assert sol.support.tolist() == dual.support.tolist()


@settings(max_examples=60)
@given(st.integers(0, 999), prices, prices, kernels, kernels, st.sampled_from("=+-~!"))
def test_a_warm_start_changes_nothing(seed, old_C, C, old_kernel, kernel, edit):
    X, y = datasets.moons(40, seed=seed)
    start = svm.fit(X, y, old_C, old_kernel, start=svm.fit(X, y))
    X, y = {
        "=": (X, y),
        "+": (np.vstack([[0.3, 0.1], X]), np.append(1, y)),
        "-": (np.delete(X, start.support[0], 0), np.delete(y, start.support[0])),
        "~": (X + (np.arange(40) == start.support[0])[:, None], y),
        "!": (X[:, :1], -y),
    }[edit]
    assert_same(svm.fit(X, y, C, kernel, start=start), svm.fit(X, y, C, kernel))


def test_warm_starts_cross_between_hard_and_soft():
    X, y = datasets.blobs(30)
    hard, soft = svm.fit(X, y, math.inf), svm.fit(X, y, 0.05)
    assert_same(svm.fit(X, y, math.inf, start=soft), hard)
    assert_same(svm.fit(X, y, 0.05, start=hard), soft)


def test_a_written_kernel_is_not_remembered_between_fits():
    X, y = datasets.moons(30)
    width = [1.0]

    def kernel(A, B):
        return svm.RBF(width[0])(A, B)

    start = svm.fit(X, y, kernel=kernel, start=svm.fit(X, y))
    width[0] = 5.0
    assert_same(svm.fit(X, y, kernel=kernel, start=start), svm.fit(X, y, kernel=svm.RBF(5.0)))


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
def test_a_sample_weight_is_a_number_of_copies(kernel):
    X, y = datasets.overlap(30)
    copies = np.arange(30) % 4
    sol = svm.fit(X, y, kernel=kernel, sample_weight=copies)
    repeated = svm.fit(X.repeat(copies, axis=0), y.repeat(copies), kernel=kernel)
    assert sol.decision_function(X) == pytest.approx(repeated.decision_function(X), abs=1e-8)
    assert svm.check_kkt(sol).ok


@pytest.mark.parametrize("class_weight", ["balanced", {1: 7.0}])
def test_class_weights_agree_with_scikit_learn(class_weight):
    X, y = datasets.overlap(80)
    y = np.where(np.arange(80) < 30, -1, y)
    sol = svm.fit(X, y, kernel=svm.RBF(), class_weight=class_weight)
    peer = SVC(gamma=1.0, class_weight=class_weight, tol=1e-7, max_iter=10**6).fit(X, y)
    assert sol.decision_function(X) == pytest.approx(peer.decision_function(X), abs=1e-3)


@pytest.mark.parametrize("kernel", [svm.Linear(), svm.RBF(1.0), svm.RBF(300.0)], ids=str)
def test_working_sets_under_tight_memory(monkeypatch, kernel):
    X, y = datasets.overlap(1200)
    roomy = svm.fit(X, y, kernel=kernel)
    monkeypatch.setattr(gram, "CACHE_ENTRIES", 20_000)
    for module in (fast, settle):
        monkeypatch.setattr(module, "MOST_FREE", 300)
    monkeypatch.setattr(fast, "LARGE_SET", 100)
    monkeypatch.setattr(fast, "LARGEST_SET", 400)
    assert_same(svm.fit(X, y, kernel=kernel), roomy)


def test_prediction_does_not_build_the_whole_kernel_matrix():
    sol = svm.fit(*datasets.overlap(1000), kernel=svm.RBF(50.0))
    tracemalloc.start()
    sol.decision_function(np.zeros((50_000, 2)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 50_000 * len(sol.support) / 20


def test_an_interrupt_stops_a_long_fit():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(30_000, 20)), rng.integers(2, size=30_000)
    svm.warm_up()
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.3, _thread.interrupt_main).start()
        svm.fit(X, y, 100.0, svm.RBF(0.05))


def test_too_many_points_are_refused():
    with pytest.raises(ValueError, match="limit is 100,000"):
        svm.fit(np.zeros((100_001, 1)), np.arange(100_001) % 2)


def test_a_slow_first_round_shows_no_progress(monkeypatch, capsys):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(progress, "time", clock)
    for _ in progress.rounds("Rounds", 3):
        clock.monotonic = lambda: 100
    assert capsys.readouterr().err == ""


def test_a_long_fit_shows_progress(monkeypatch, capsys):
    monkeypatch.setattr("svm_course._support.progress.DELAY", 0)
    X = np.random.default_rng(0).normal(size=(200, 2))
    svm.fit(X, X[:, 0] > X[:, 1] ** 2, kernel=svm.RBF())
    assert "Rounds of SMO" in capsys.readouterr().err


@pytest.mark.parametrize("C", [0.5, 1e3])
@pytest.mark.parametrize("seed", [0, 1])
def test_the_interior_point_start_finds_nearly_every_bound(seed, C):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(3000, 12)) * 10.0 ** rng.integers(-1, 2, 12)
    y, weight = X[:, 0] / X[:, 0].std() + rng.normal(size=3000) > 0.5, rng.integers(3, size=3000)
    exact = svm.fit(X, y, C, sample_weight=weight)
    state = state_of(exact.problem, gram_of(exact.kernel, exact.X))
    interior_start(state)
    assert svm.check_kkt(exact)
    assert np.count_nonzero(np.abs(state.beta - exact.beta) > 1e-9 * C) < 40


def test_many_free_points_with_many_features_agree_with_the_kernel_form():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(400, 500)), rng.integers(2, size=400)
    sol = svm.fit(X, y)
    assert len(sol.free) > 200 and svm.check_kkt(sol)
    assert sol.alpha == pytest.approx(svm.fit(X @ X.T, y, kernel=svm.Precomputed()).alpha)


def test_thousands_of_free_points_are_certified():
    sol = svm.fit(*datasets.moons(2200, noise=0.3), kernel=svm.RBF(400.0))
    assert len(sol.free) > 1200 and svm.check_kkt(sol)

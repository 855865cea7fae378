"""The ν-SVM, regression and the one-class SVM, by both routes, against independent answers."""

import dataclasses

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn.svm import SVR, NuSVC, OneClassSVM

import svm_course as svm
from svm_course import datasets
from svm_course.models.nu import NuRangeError

KERNELS = [
    (svm.Linear(), {"kernel": "linear"}),
    (svm.Polynomial(2), {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1}),
    (svm.RBF(0.5), {"kernel": "rbf", "gamma": 0.5}),
]
every_kernel = pytest.mark.parametrize("kernel, options", KERNELS, ids=["linear", "poly", "rbf"])
both_nu = pytest.mark.parametrize("nu_svm", [svm.nu_svm, svm.fit_nu_svm])
both_svr = pytest.mark.parametrize("svr", [svm.svr, svm.fit_svr])
both_one_class = pytest.mark.parametrize("one_class", [svm.one_class, svm.fit_one_class])
quick = settings(max_examples=60, deadline=None, derandomize=True)

X, Y = datasets.overlap(60)
WAVE = datasets.wave(40)


@both_nu
@every_kernel
@pytest.mark.parametrize("nu", [0.5, 0.63, 0.91])
def test_nu_svm_agrees_with_scikit_learn(nu_svm, kernel, options, nu):
    sol, theirs = nu_svm(X, Y, nu, kernel), NuSVC(nu=nu, tol=1e-9, **options).fit(X, Y)
    assert svm.check_kkt(sol).ok
    assert sol.decision_function(X) == pytest.approx(theirs.decision_function(X), abs=1e-3)
    assert (sol.margins < 1).mean() <= nu <= len(sol.support) / len(Y)


@both_svr
@every_kernel
@pytest.mark.parametrize("C, epsilon", [(0.01, 0.1), (1, 0), (5, 0.3), (1, 9)])
def test_svr_agrees_with_scikit_learn(svr, kernel, options, C, epsilon):
    X, y = WAVE
    sol = svr(X, y, C, epsilon, kernel)
    theirs = SVR(C=C, epsilon=epsilon, tol=1e-9, **options).fit(X, y)
    assert svm.check_kkt(sol).ok
    assert sol.predict(X) == pytest.approx(theirs.predict(X), abs=1e-3)
    assert set(sol.support) == set(theirs.support_)


@both_one_class
@every_kernel
@pytest.mark.parametrize("nu", [0.01, 0.11, 0.33, 0.91])
def test_one_class_agrees_with_scikit_learn(one_class, kernel, options, nu):
    points = X + 3
    sol, theirs = one_class(points, nu, kernel), OneClassSVM(nu=nu, tol=1e-9, **options).fit(points)
    assert svm.check_kkt(sol).ok
    expected = theirs.decision_function(points) / (nu * len(X))
    assert sol.decision_function(points) == pytest.approx(expected, abs=1e-5 * abs(sol.b))
    assert len(sol.outside) <= nu * len(X) <= len(sol.support)
    assert list(np.flatnonzero(sol.predict(points) < 0)) == list(sol.outside)


def test_closed_forms():
    line = svm.svr([[0], [1], [2]], [0, 2, 4], C=100, epsilon=0.5)
    assert (line.w[0], line.b, *line.beta) == pytest.approx((1.5, 0.5, -0.75, 0, 0.75))
    pair = svm.one_class([[0], [1]], 0.5, svm.RBF(1.0))
    assert (*pair.beta, pair.b) == pytest.approx((0.5, 0.5, -(1 + np.exp(-1)) / 2))
    everything = svm.one_class(X, 1.0)
    assert everything.beta == pytest.approx(np.full(60, 1 / 60))
    assert len(everything.outside) == 59 and svm.check_kkt(everything).ok


@pytest.mark.parametrize(
    "make",
    [lambda k: svm.fit_svr(*WAVE, 3.0, 0.2, k), lambda k: svm.fit_one_class(X + 3, 0.27, k)],
    ids=["svr", "one_class"],
)
@pytest.mark.parametrize("kernel", [svm.Linear(), svm.RBF(0.5)], ids=str)
def test_kkt_names_what_is_wrong_with_a_candidate(make, kernel):
    sol = make(kernel)
    assert "complementary_slackness" in svm.check_kkt(sol.replace(b=sol.b + 1e-5)).failed
    assert "stationarity_b" in svm.check_kkt(sol.replace(beta=sol.beta + 1e-5)).failed
    assert "dual_feasibility" in svm.check_kkt(sol.replace(beta=sol.beta * 1.001)).failed
    assert "duality_gap" in svm.check_kkt(sol.replace(beta=np.roll(sol.beta, 1))).failed
    assert not svm.check_kkt(sol.replace(beta=-sol.beta)).ok
    assert not svm.check_kkt(sol.replace(beta=0 * sol.beta)).ok
    if kernel == svm.Linear():
        assert "stationarity_w" in svm.check_kkt(sol.replace(w=sol.w * 1.001)).failed


def test_kkt_ties_a_nu_svm_to_its_nu():
    sol = svm.nu_svm(X, Y, 0.6)
    assert not svm.check_kkt(sol.replace(b=sol.b + 1e-3)).ok
    impostor = dataclasses.replace(sol, nu=0.6001)
    assert svm.check_kkt(impostor).failed == ["sum_of_alphas"]


@both_nu
def test_an_infeasible_nu_is_told_the_largest(nu_svm):
    labels = np.where(np.argsort(np.argsort(X[:, 0])) < 20, "low", "high")
    for nu in (0.7, 1.5):
        with pytest.raises(ValueError, match=r"largest feasible nu is 2·20/60\. Use 0\.6666 or"):
            nu_svm(X, labels, nu)
    sol = nu_svm(X, labels, 2 / 3)
    assert svm.check_kkt(sol).ok and set(sol.predict(X)) == {"low", "high"}


@both_nu
def test_a_tiny_nu_is_told_the_least_average_hinge_loss(nu_svm):
    rows = np.hstack([-Y[:, None] * np.column_stack([X, np.ones(60)]), -np.eye(60)])
    bounds = [(None, None)] * 3 + [(0, None)] * 60
    least = linprog(np.r_[0, 0, 0, np.ones(60)], rows, -np.ones(60), bounds=bounds).fun / 60
    for nu in (1e-9, least / 2, least):
        with pytest.raises(NuRangeError, match="w = 0") as refusal:
            nu_svm(X, Y, nu)
        assert refusal.value.limit == pytest.approx(least)
    advised = float(str(refusal.value).split("nu of ")[1].split()[0])
    assert svm.check_kkt(nu_svm(X, Y, advised)).ok
    with pytest.raises(NuRangeError, match="every feasible nu"):
        nu_svm([[1, 1], [-1, -1], [1, -1], [-1, 1]], [1, 1, -1, -1], 1.0)


@both_nu
def test_a_tiny_nu_on_separable_data_is_the_hard_margin(nu_svm):
    X, y = datasets.blobs()
    assert nu_svm(X, y, 1e-4).w == pytest.approx(svm.hard_margin(X, y).w)


@both_one_class
def test_data_around_the_origin_has_no_linear_region(one_class):
    with pytest.raises(ValueError, match="w = 0"):
        one_class(X, 0.2, svm.Linear())


@quick
@given(st.integers(0, 10**6), st.sampled_from(KERNELS), st.integers(1, 10))
def test_both_routes_agree_on_data_full_of_ties(seed, kernel_and_options, tenths):
    rng, kernel, nu = np.random.default_rng(seed), kernel_and_options[0], tenths / 10
    X, heights = rng.integers(1, 5, (10, 2)), rng.integers(-3, 4, 10)
    jobs = [
        ("svr", (X, heights, 10.0 ** rng.integers(-3, 4), (tenths - 1) / 4, kernel)),
        ("one_class", (X, nu, kernel)),
        ("nu_svm", (X, np.resize([-1, 1], 10), nu, kernel)),
    ]
    for name, arguments in jobs:
        try:
            slow = getattr(svm, name)(*arguments)
        except NuRangeError:
            with pytest.raises(NuRangeError):
                svm.fit_nu_svm(*arguments)
            continue
        fast = getattr(svm, f"fit_{name}")(*arguments)
        assert svm.check_kkt(slow).ok and svm.check_kkt(fast).ok, name
        assert slow.decision_function(X) == pytest.approx(fast.decision_function(X), abs=1e-6)


@both_svr
@pytest.mark.parametrize("scale, shift", [(1e-8, 0), (1e8, 0), (1, 1e7)])
def test_regression_follows_the_units_of_y(svr, scale, shift):
    X, y = WAVE
    plain = svr(X, y, 3.0, 0.2, svm.RBF(1.0))
    sol = svr(X, y * scale + shift, 3.0 * scale, 0.2 * scale, svm.RBF(1.0))
    assert svm.check_kkt(sol).ok and not svm.check_kkt(sol.replace(b=sol.b + scale / 1000)).ok
    assert (sol.predict(X) - shift) / scale == pytest.approx(plain.predict(X), abs=1e-6)


def test_any_kernel_and_any_container():
    words = ["cat", "cart", "care", "dog", "dig", "dug"]
    shared = svm.Pairwise(lambda a, b: len(set(a) & set(b)))
    assert svm.nu_svm(words, list("cccddd"), 0.5, shared).predict(["car"]) == ["c"]
    assert svm.one_class(words, 0.3, shared).predict(["xyz"]) == [-1]
    assert svm.check_kkt(svm.svr(words, list(map(len, words)), kernel=shared)).ok
    frame = pd.DataFrame(X, columns=["a", "b"])
    sol = svm.svr(frame, frame[["a"]])
    assert sol.predict(frame[["b", "a"]]) == pytest.approx(sol.predict(X))


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda: svm.svr(X, Y, epsilon=-1), "epsilon"),
        (lambda: svm.svr(X, Y, C=np.inf), "C must"),
        (lambda: svm.svr(X, Y[1:]), "60 numbers"),
        (lambda: svm.svr(X, Y * np.nan), "finite"),
        (lambda: svm.svr(X[:0], []), "no points"),
        (lambda: svm.svr(np.zeros((4001, 1)), np.zeros(4001)), "fit_svr"),
        (lambda: svm.one_class(X, 0), "nu must"),
        (lambda: svm.one_class(X, 1.1), "nu must"),
        (lambda: svm.one_class(X, kernel=lambda A, B: -A @ B.T), "positive semidefinite"),
        (lambda: svm.nu_svm(X, Y, np.nan), "nu must"),
        (lambda: svm.nu_svm(X, Y * 0), "one class"),
    ],
)
def test_bad_input_is_refused(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_a_whole_number_nu_n_can_leave_the_offsets_open():
    """Then scikit-learn's choice is one of the optimal ones, and ours is the middle."""
    sol = svm.one_class(X + 3, 0.1, svm.Linear())
    theirs = OneClassSVM(nu=0.1, kernel="linear", tol=1e-9).fit(X + 3)
    lo, hi = sol.b_interval
    assert len(sol.support) == 6 and sol.b == pytest.approx((lo + hi) / 2) and hi - lo > 0.1
    assert lo - 1e-4 <= theirs.intercept_[0] / 6 <= hi + 1e-4

    sol, w = svm.nu_svm(X, Y, 0.9), NuSVC(nu=0.9, kernel="linear", tol=1e-9).fit(X, Y).coef_[0]
    assert svm.check_kkt(sol).ok and len(sol.support) == 54 and len(sol.free) == 0
    assert sol.w / sol.norm == pytest.approx(w / np.linalg.norm(w))


def test_slackness_is_judged_point_by_point():
    line = svm.svr([[0], [1], [2]], [0, 2, 4], C=100, epsilon=0.5)
    assert svm.check_complementary_slackness(line).ok
    lifted = svm.check_complementary_slackness(line.replace(b=line.b + 0.1))
    assert lifted.verdicts == [
        "✗ outside, so β must be at its bound on that side",
        "✓ inside, so β is 0",
        "✗ inside, so β must be 0",
    ]
    flipped = svm.check_complementary_slackness(line.replace(beta=-line.beta, w=line.w))
    assert flipped.violators.tolist() == [0, 2] and "wrong sign" in flipped.verdicts[0]

    region = svm.one_class(X, 0.27)
    assert "holds at all 60 points" in repr(svm.check_complementary_slackness(region))
    free = np.setdiff1d(region.support, region.outside)
    moved = svm.check_complementary_slackness(region.replace(b=region.b + 1e-6))
    assert moved.violators.tolist() == free.tolist()


@both_svr
def test_a_regression_that_rounding_drowns_is_refused(svr):
    """So far from the origin, f is a difference of terms too large to leave any digits."""
    with pytest.raises(svm.PrecisionError, match="standardize"):
        svr(X + 1e6, np.sin(X[:, 0]), 40.0, 0.1, svm.Polynomial(3))


@pytest.mark.parametrize("cached_rows", [700, 50])
def test_a_large_regression_agrees_with_scikit_learn(cached_rows, monkeypatch):
    monkeypatch.setattr("svm_course.exact.gram.CACHE_ENTRIES", 700 * cached_rows)
    X, y = datasets.wave(700)
    sol, theirs = svm.fit_svr(X, y, 2.0, 0.1, svm.RBF(1.0)), SVR(C=2, gamma=1, tol=1e-6).fit(X, y)
    assert svm.check_kkt(sol).ok
    assert sol.predict(X) == pytest.approx(theirs.predict(X), abs=2e-3)


@pytest.mark.parametrize("train", [svm.fit_one_class, svm.one_class])
def test_a_w_that_is_only_rounding_at_the_scale_of_the_features_is_refused(train):
    X = 1e4 * np.random.default_rng(0).normal(size=(130, 1))
    with pytest.raises(ValueError, match="surround the origin"):
        train(X, 0.06, svm.Polynomial(3))

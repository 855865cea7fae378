"""The compiled loops and their NumPy forms give the same answers, on hard problems too."""

import json
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import svm_course as svm
from svm_course._support import numerics
from svm_course._support.jit import plain_numpy

CASES = json.loads(Path(__file__).with_name("hard_cases.json").read_text())
KERNELS = {"linear": svm.Linear, "polynomial": svm.Polynomial, "rbf": svm.RBF}
CAUSES = {
    "not_separable": "not separable",
    "one_class": "only one class",
    "not_finite": "must be finite|not a real number",
    "shape": "lengths must match",
    "bad_C": "C must be a positive",
    "too_many_classes": "3 classes",
}


@pytest.fixture(params=["compiled", "numpy"])
def form(request, monkeypatch):
    if request.param == "numpy":
        monkeypatch.setattr(numerics, "_lapack", lambda: None)
    with plain_numpy() if request.param == "numpy" else nullcontext():
        yield


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_small_hard_problems_get_their_exact_answers(case, solve, form):
    options, expect = dict(case["kernel"]), dict(case["expect"])
    arguments = case["X"], case["y"], float(case["C"]), KERNELS[options.pop("type")](**options)
    if "error" in expect:
        with pytest.raises(ValueError, match=CAUSES[expect["error"]]):
            solve(*arguments)
        return
    sol = solve(*arguments)
    assert svm.check_kkt(sol).ok
    if "loo_errors" in expect:
        assert svm.leave_one_out(sol).errors == expect.pop("loo_errors")
    for name, value in expect.items():
        floor = 1e-9 * (1 if name.startswith("b") else np.abs(value).max())
        assert getattr(sol, name) == approx(value, rel=case.get("rtol", 1e-7), abs=floor), name


def everything(X, y, C, kernel):
    sol = svm.fit(X, y, C, kernel, start=svm.fit(X, y, C / 3, kernel))
    return [
        kernel(X),
        sol.decision_function(X),
        svm.leave_one_out(sol).mistakes,
        svm.fit_svr(X, X[:, 0] ** 2, kernel=kernel).predict(X),
        svm.kernel_ridge(X, X[:, 0], kernel=kernel).predict(X),
        svm.fit_loss(X, y, loss="logistic").w,
        svm.mercer_expansion(X, kernel)(X),
        svm.perceptron(X, y, max_mistakes=30).weights,
    ]


@settings(max_examples=30)
@given(
    st.integers(0, 999),
    st.sampled_from([(12, 2), (60, 3), (40, 12), (200, 2)]),
    st.sampled_from([0.1, 10.0, 1e4]),
    st.sampled_from([svm.Linear(), svm.Polynomial(3), svm.RBF(0.7), svm.PoweredExponential()]),
)
def test_the_forms_agree(seed, shape, C, kernel):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=shape)
    y = np.argsort(np.argsort(X[:, 0] + rng.normal(size=len(X)))) < len(X) // 2
    compiled = everything(X, y, C, kernel)
    with plain_numpy(), pytest.MonkeyPatch.context() as patch:
        patch.setattr(numerics, "_lapack", lambda: None)
        for ours, theirs in zip(everything(X, y, C, kernel), compiled, strict=True):
            assert np.allclose(ours, theirs, rtol=1e-7, atol=1e-6)


def test_the_forms_agree_on_working_sets():
    X, y = svm.datasets.overlap(1500)
    compiled = svm.fit(X, y, 3.0, svm.RBF(2.0))
    with plain_numpy():
        assert svm.fit(X, y, 3.0, svm.RBF(2.0)).alpha == approx(compiled.alpha, abs=1e-6)


@given(st.lists(st.floats(0.01, 100), min_size=1, max_size=6), st.floats(0.1, 9.9))
def test_the_root_of_a_piecewise_linear_function_is_exact(slopes, zero):
    knots = np.linspace(0, 10, len(slopes) + 1)
    heights = np.cumsum([0, *slopes])
    level = np.interp(zero, knots, heights)
    found = numerics.root(lambda x: np.interp(x, knots, heights) - level, 0.05, 10.0)
    assert found == approx(zero, rel=1e-10)

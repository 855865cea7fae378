import math

import numpy as np
import pytest
from sklearn.svm import SVC

import svm_course as svm
from svm_course import datasets


def test_confidence_has_the_known_values():
    values = [svm.vc_confidence(3, n) for n in (100, 1000, 10_000)]
    assert values == pytest.approx([0.4470, 0.1640, 0.0581], abs=5e-5)
    gap = svm.vc_confidence(7, 500, eta=0.2)
    assert 4 * (2 * math.e * 500 / 7) ** 7 * math.exp(-500 * gap**2) == pytest.approx(0.2)


@pytest.mark.parametrize(
    "arguments", [(600, 100), (5, 5), (0, 9), (2.5, 9), (math.inf, 9), (3, 9, 0), (3, 9, 1)]
)
def test_confidence_refuses_where_it_has_no_meaning(arguments):
    with pytest.raises(ValueError, match="h < n|whole number|between 0 and 1"):
        svm.vc_confidence(*arguments)


@pytest.mark.parametrize("m", range(2, 8))
def test_the_simplex_meets_both_radius_margin_bounds_exactly(m):
    X = 0.3 * np.eye(m)
    assert svm.radius_margin_bound(svm.fit_ball(X).radius, svm.shatter(X).margin) == m
    assert svm.radius_margin_bound(0.3, svm.shatter(X, intercept=False).margin, False) == m


def test_radius_margin_bound_rounds_caps_and_refuses():
    assert [svm.radius_margin_bound(5, 2, b, p) for b in (0, 1) for p in (None, 3)] == [6, 3, 8, 4]
    assert svm.radius_margin_bound(0, 1) == 1
    for radius, margin in [(-1, 1), (1, 0), (math.nan, 1), (1e200, 1e-200)]:
        with pytest.raises(ValueError, match="radius|margin"):
            svm.radius_margin_bound(radius, margin)


def test_structural_risk_agrees_with_scikit_learn_and_finds_the_circle():
    X, y = datasets.rings(400, noise=0.4)
    study = svm.structural_risk(X, y, degrees=[3, 2], eta=0.1)
    for k, degree in enumerate([2, 3]):
        peer = SVC(kernel="poly", degree=degree, gamma=1, coef0=1, tol=1e-6).fit(X, y)
        h = np.linalg.matrix_rank(svm.Polynomial(degree)(X))
        assert study.bounds[k] == pytest.approx(
            1 - peer.score(X, y) + svm.vc_confidence(h, 400, 0.05)
        )
    assert svm.structural_risk(X, y).best.kernel == svm.Polynomial(2)


def test_a_class_too_large_for_the_sample_has_no_bound():
    X, y = datasets.moons(10)
    assert np.isinf(svm.structural_risk(X, y, [1, 2, 3]).bounds).tolist() == [False, False, True]
    for degrees, cause in [
        ([3], "smallest class"),
        ([], "one degree"),
        (3, "list"),
        ([0], "whole"),
    ]:
        with pytest.raises(ValueError, match=cause):
            svm.structural_risk(X, y, degrees)

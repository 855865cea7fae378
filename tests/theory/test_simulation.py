import itertools
import math

import numpy as np
import pytest

import svm_course as svm
from svm_course import datasets

X, Y = np.array([0.0, 2, 3, 7]), np.array([-1, -1, 1, 1])


def exact_risk(n):
    """On a line, the hard margin cuts midway between the closest opposite points."""
    risks = []
    for rows in map(list, itertools.product(range(4), repeat=n)):
        x, y = X[rows], Y[rows]
        cut = (x[y < 0].max() + x[y > 0].min()) / 2 if np.ptp(y) else -y[0] * math.inf
        risks.append(np.mean(Y * (X - cut) <= 0))
    return np.mean(risks)


def test_matches_exact_expectations_within_its_error_bars():
    study = svm.simulate_leave_one_out(X[:, None], Y, [1, 3], C=math.inf, repeats=600)
    risks = [exact_risk(1), exact_risk(3)]
    for measured, exact in [
        (study.risk, risks),
        (study.estimate, risks),
        (study.own_risk, [exact_risk(2), exact_risk(4)]),
    ]:
        assert (np.abs(measured.mean - exact) <= 3.5 * measured.error).all()
        assert (measured.error < 0.025).all()
    assert study.bound.mean[0] == pytest.approx(0.5, abs=0.07)  # two points differ half the time
    assert set(study.bound.values[:, 1]) == {0, 2 / 4}  # however often the closest pair is drawn
    assert (study.estimate.values <= study.bound.values).all()


def test_the_seed_decides_the_samples():
    first, again, other = (
        svm.simulate_leave_one_out(*datasets.overlap(), [8], repeats=5, seed=seed).trials
        for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again) and not np.array_equal(first, other)


@pytest.mark.parametrize(
    "options, cause",
    [
        ({"sizes": []}, "one sample size"),
        ({"sizes": 10}, "list"),
        ({"sizes": [0]}, "whole number"),
        ({"sizes": [6000]}, "6,000"),
        ({"repeats": 1}, "2 or more"),
        ({"repeats": 10**6}, "fewer repeats"),
        ({"copies": 0}, "copies"),
        ({"C": math.inf}, "not separable"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(ValueError, match=cause):
        svm.simulate_leave_one_out(*datasets.overlap(), **options)

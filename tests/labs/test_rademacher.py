"""What lesson 16 tells the student to try really happens."""

import numpy as np
import pytest

from svm_course import labs
from tests.labs.reading import reading

AVERAGE = "average of 500 flips"


def test_the_agreement_of_two_points_has_its_closed_form():
    for y, sign in [([1, -1], -1), ([1, 1], 1)]:
        lab = labs.fit_the_coins()
        lab.set(data=lab.state.data.with_points([[0, 0], [1, 0]], y))
        expected = np.sqrt(2 + 2 * sign * np.exp(-1)) / 2
        assert reading(lab, "agreement") == pytest.approx(expected, abs=1e-3)


def test_narrow_bumps_match_the_coins_and_gain_no_agreement():
    lab = labs.fit_the_coins()
    for gamma in (0.01, 1, 100):
        lab.set(gamma=gamma)
        assert 0.14 < reading(lab, AVERAGE) < 0.203
    assert reading(lab, "signs matched") >= 24
    assert reading(lab, "agreement") == pytest.approx(0.2, abs=0.02)
    lab.preset("100 points")
    assert reading(lab, AVERAGE) == pytest.approx(0.1, abs=0.005)


def test_a_real_pattern_stands_out_until_the_bumps_are_narrow():
    lab = labs.fit_the_coins()
    lab.preset("A real pattern")
    assert reading(lab, "agreement") > 0.3
    lab.set(gamma=100)
    assert reading(lab, "agreement") < 0.13


@pytest.mark.parametrize(
    ("preset", "low", "high"),
    [
        ("Start", 0.27, 0.33),
        ("Overlap", 0.33, 0.5),
        ("Few points", 0.7, 2),
        ("Nothing to learn", 0.5, 2),
    ],
)
def test_the_lowest_bound_is_where_the_lesson_says_and_above_the_risk(preset, low, high):
    lab = labs.slide_the_ramp()
    lab.preset(preset)
    bounds = []
    for rho in np.arange(2, 51, 2) / 100:
        lab.set(rho=rho)
        bounds.append(reading(lab, "= bound"))
        terms = [reading(lab, name) for name in ("ramp loss", "+ capacity", "+ confidence")]
        assert sum(terms) == pytest.approx(bounds[-1], abs=1e-9)
        assert terms[1] == pytest.approx(2 * np.sqrt(2 / lab.state.n) / rho, abs=2e-3)
    assert max(low, reading(lab, "true risk")) < min(bounds) < high

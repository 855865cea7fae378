"""What lesson 17 tells the student to try really happens."""

import numpy as np
import pytest
from scipy.optimize import linprog

from svm_course import datasets, labs
from tests.labs.reading import marked, reading


def reached(lab):
    return [reading(lab, f"{name}: margin reached") for name in ("plain", "normalized")]


def test_normalized_steps_win_the_race():
    lab = labs.race_to_the_margin()
    assert max(reached(lab)) < 0
    lab.set(steps=100)
    plain, normalized = reached(lab)
    assert 0 < plain < 30 and normalized > 90
    lab.click("run")
    lab.finish()
    plain, normalized = reached(lab)
    assert 70 < plain < 80 and 99 < normalized <= 100


def test_the_runners_follow_the_origin_while_a_line_through_it_separates():
    lab = labs.race_to_the_margin()
    lab.preset("Off center")
    assert min(reached(lab)) > 95
    lab.set(origin=(-1.5, -1.9))
    assert "No line through the origin" in lab.scene.notice


@pytest.mark.parametrize("seed", range(8))
def test_the_l1_margin_is_that_of_the_linear_program(seed):
    X, y = datasets.blobs(12, seed=seed)
    lab = labs.two_norms(X * (1, 1 + seed), y)
    Z = y[:, None] * (lab.X - lab.state.origin)
    least = linprog(np.ones(4), -np.hstack([Z, -Z]), -np.ones(len(Z))).fun
    assert reading(lab, "ℓ₁ margin") == pytest.approx(1 / least, rel=6e-3)


def test_the_l1_line_ignores_a_feature_and_then_jumps():
    lab = labs.two_norms()
    used = []
    for spot in np.linspace(lab.X[0], (0.3, 1.5), 8):
        lab.set(data=lab.state.data.moved(0, spot))
        used.append(reading(lab, "features that ℓ₁ uses"))
    assert used[:2] == [1, 1] and used[-1] == 2
    lab.preset("Both features needed")
    assert lab.scene.readouts["ℓ₁: w"] == lab.scene.readouts["ℓ₂: w"]
    assert reading(lab, "ℓ₁ margin") < reading(lab, "ℓ₂ margin")


@pytest.mark.parametrize("make", [labs.race_to_the_margin, labs.two_norms])
def test_the_origin_can_be_dragged_in_a_lab_that_opens_with_no_line(make):
    lab = make([[0, 0], [2, 2], [0, 2], [2, 0]], [-1, -1, 1, 1])
    assert "No line through the origin" in lab.scene.notice
    assert marked(lab, "origin").tolist() == [[1, 1]]

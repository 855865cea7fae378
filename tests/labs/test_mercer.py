"""What lesson 8 tells the student to try really happens."""

import numpy as np
import pytest

import svm_course as svm
from svm_course import exercises, labs
from tests.labs.reading import lights, reading


@pytest.mark.parametrize("gamma", [0.01, 0.5, 100])
def test_the_rbf_never_fails_and_twins_cost_a_rank(gamma):
    lab = labs.kernel_inspector()
    lab.set(gamma=gamma)
    assert reading(lab, "rank") == 10
    lab.set(data=lab.state.data.moved(0, lab.X[1]))
    assert lights(lab) == [True, True]
    assert (reading(lab, "rank"), reading(lab, "smallest eigenvalue")) == (9, 0)


def test_a_friend_of_a_friend_fails_until_it_leaves():
    lab = labs.kernel_inspector()
    lab.preset("A friend of a friend")
    assert lights(lab) == [True, False]
    assert reading(lab, "witness: vᵀKv") == pytest.approx(1 - 2**0.5, abs=1e-3)
    lab.set(data=lab.state.data.moved(2, (1.8, 0)))
    assert lights(lab) == [True, True]


def test_the_two_lights_are_independent():
    lab = labs.kernel_inspector()
    lab.preset("Negative entries")
    assert lights(lab) == [False, True] and reading(lab, "rank") == 2
    lab.set(kernel="Distance")
    assert lights(lab) == [True, False]


def test_the_third_power_and_the_circle():
    lab = labs.kernel_inspector()
    lab.preset("Past q = 2")
    assert reading(lab, "witness: vᵀKv") == -0.0776
    lab.preset("On a circle")
    assert reading(lab, "rank") == 5
    lab.set(data=lab.state.data.moved(0, (0.5, 0)))
    assert reading(lab, "rank") == 6


def test_the_readers_own_function_is_inspected_or_explained():
    assert lights(labs.kernel_inspector(lambda X, Z: -X @ Z.T)) == [False, False]
    assert "not symmetric" in labs.kernel_inspector(lambda X, Z: X @ (Z + 1).T).scene.notice


def test_seven_terms_separate_the_moons_and_fifteen_settle_the_boundary():
    lab, errors = labs.top_eigenfunctions(), []
    for m in range(1, 16):
        lab.set(m=m)
        errors.append(reading(lab, "training errors"))
    assert errors.index(0) + 1 == 7
    full = svm.fit(lab.X, lab.y, C=10, kernel=svm.RBF(lab.state.gamma))
    Z = np.random.default_rng(0).uniform(-2, 2, (2000, 2))
    assert np.mean(lab.solution.predict(Z) == full.predict(Z)) > 0.98


def test_narrow_bumps_spread_the_eigenvalues():
    lab = labs.top_eigenfunctions()
    lab.set(m=10)
    assert reading(lab, "share of Σθ kept") > 98
    lab.set(gamma=10)
    assert 45 < reading(lab, "share of Σθ kept") < 60


def test_one_term_separates_the_rings():
    lab = labs.top_eigenfunctions()
    lab.preset("Rings")
    assert lab.solution.kernel.rank == 1 and reading(lab, "training errors") == 0


def test_the_answers_by_hand():
    value, limit = exercises.witness_by_hand.answer
    v, neighbors = np.array([1, -(2**0.5), 1]), np.eye(3, k=1) + np.eye(3, k=-1)
    forms = [v @ (np.eye(3) + c * neighbors) @ v for c in (1, limit)]
    assert forms == pytest.approx([value, 0])
    X = np.random.default_rng(0).random((100, 3))
    grams = [(1 + X @ X.T) ** 2, (X @ X.T) ** 2, (1 + np.outer(X[:, 0], X[:, 0])) ** 2]
    assert tuple(map(np.linalg.matrix_rank, grams)) == exercises.count_eigenvalues.answer

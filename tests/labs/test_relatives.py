"""What lesson 14 tells the student to try really happens."""

import numpy as np
import pytest
from scipy.ndimage import label

import svm_course as svm
from svm_course import exercises, labs
from tests.labs.reading import marked


def test_nu_lies_between_the_counts_and_lowers_the_price():
    lab, prices = labs.nu_dial(), []
    for nu in np.linspace(0.01, 1, 12):
        lab.set(nu=nu)
        sol = lab.solution
        assert np.count_nonzero(sol.slack) <= 60 * nu + 1e-9 <= len(sol.support) + 2e-9
        prices.append(sol.C)
    assert prices == sorted(prices, reverse=True)


def test_both_limits_on_nu_are_explained():
    lab = labs.nu_dial()
    lab.preset("A rare class")
    lab.set(nu=0.4)
    assert (lab.solution.alpha[lab.y > 0] == lab.solution.C).sum() == 10
    lab.set(nu=0.41)
    assert "at most 0.4" in lab.scene.notice
    lab.preset("Heavy overlap")
    lab.set(nu=0.3)
    assert "w = 0" in lab.scene.notice
    lab.set(kernel="RBF")
    assert not lab.scene.notice


def test_an_outlier_pulls_no_harder_from_farther_away():
    lab = labs.tube()
    lab.preset("An outlier")
    before = lab.solution
    lab.set(data=lab.state.data.moved(12, (lab.X[12, 0], 3.0)))
    assert lab.solution.predict(before.X) == pytest.approx(before.predict(before.X))
    lab.set(C=100, gamma=100)
    assert lab.solution.predict(before.X)[12] > 2


def test_the_dragged_point_is_marked_on_the_staircase():
    lab = labs.tube()
    assert len(marked(lab, "your point")) == 0
    lab.set(data=lab.state.data.moved(29, (lab.X[29, 0], 3.0)))
    error = 3.0 - lab.solution.predict(lab.X[29:, :1])[0]
    assert marked(lab, "your point").tolist() == [pytest.approx([error, 1])]
    lab.set(data=lab.state.data.without(0))
    assert len(marked(lab, "your point")) == 0


def test_a_wider_tube_needs_fewer_support_vectors():
    lab, counts = labs.tube(), []
    for epsilon in (0, 0.3, 1, 2.5):
        lab.set(epsilon=epsilon)
        counts.append(len(lab.solution.support))
    assert counts == sorted(counts, reverse=True) and (counts[0], counts[-1]) == (30, 0)


def test_the_region_splits_as_nu_grows():
    lab, axis = labs.novelty_region(), np.linspace(-4, 4, 100)
    for nu, pieces in [(0.05, 1), (0.2, 1), (0.8, 2)]:
        lab.set(nu=nu)
        assert label(lab.solution.function.decision_grid(axis, axis) > 0)[1] == pieces


def test_gamma_sets_the_shape_of_the_region():
    lab = labs.novelty_region()
    lab.preset("A ring")
    assert lab.solution.predict([[0, 0]]) == -1
    lab.set(gamma=0.05)
    assert lab.solution.predict([[0, 0]]) == 1
    lab.preset("Too tight")
    assert len(lab.solution.outside) <= 1 and len(lab.solution.support) > len(lab.X) / 2


def test_the_answers_by_hand():
    sol = svm.svr([[0], [2]], [1, 5], C=10, epsilon=0.5)
    assert (sol.w[0], sol.b, sol.beta[1]) == pytest.approx(exercises.tube_by_hand.answer)
    with pytest.raises(ValueError) as refusal:
        svm.nu_svm(np.arange(150)[:, None], np.arange(150) < 30, 1.0)
    assert refusal.value.limit == exercises.nu_by_hand.answer[2]


def test_the_worked_solutions_agree_with_the_package():
    for X, y, nu in exercises.nu_primal.cases:
        (w, b, m), sol = exercises.nu_primal.answer(X, y, nu), svm.nu_svm(X, y, nu)
        assert (*w / m, b / m, 1 / (len(y) * m)) == pytest.approx((*sol.w, sol.b, sol.C), abs=2e-3)
    X = np.random.default_rng(0).normal(size=(20, 2))
    K, region = svm.RBF(0.5)(X), svm.one_class(X, 0.3, svm.RBF(0.5))
    scores = exercises.novelty_scores.answer(K, K, region.beta, 0.3)
    assert scores == pytest.approx(region.decision_function(X), abs=1e-9)
    tube = svm.svr(X, X[:, 0], 1.0, 0.2, svm.RBF(0.5))
    assert exercises.tube_intercept.answer(K, X[:, 0], tube.beta, 1.0, 0.2) == pytest.approx(tube.b)


def test_every_case_has_the_free_support_vector_that_its_task_promises():
    for *_, beta, C, _ in exercises.tube_intercept.cases:
        assert ((beta != 0) & (abs(beta) < C)).any()
    for *_, beta, nu in exercises.novelty_scores.cases:
        assert ((beta > 0) & (beta < 1 / nu * (1 / len(beta)))).any()


def test_the_code_of_a_tube_runs_after_a_presets_point_is_deleted():
    lab = labs.tube()
    lab.preset("An outlier")
    lab.set(data=lab.state.data.without(12))
    assert eval(lab.code()).scene.readouts == lab.scene.readouts

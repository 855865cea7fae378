"""What lesson 12 says of its (C, gamma) map and its exercises really holds."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import svm_course as svm
from svm_course import datasets, exercises, labs
from tests.labs.reading import reading


def test_along_the_valley_the_model_is_nearly_the_linear_one():
    lab = labs.tuning_map()
    lab.finish()
    for cell in [(2, 3), (3, 2), (4, 1)]:
        lab.click("map", cell=cell)
        sol = lab.solution
        assert sol.C * sol.kernel.gamma == pytest.approx(0.1)
        linear = svm.fit(sol.X, sol.labels, C=0.2)
        assert np.mean(sol.predict(sol.X) == linear.predict(sol.X)) > 0.98
    assert sol.margins == pytest.approx(linear.margins, abs=0.05)


def test_the_best_cell_lies_between_smoothing_and_memorizing():
    lab = labs.tuning_map()
    lab.preset("Too smooth")
    smooth = reading(lab, "cross-validated error")
    assert reading(lab, "training error") == pytest.approx(smooth, abs=2)
    lab.preset("Memorizing")
    assert reading(lab, "training error") == 0
    assert reading(lab, "cross-validated error") == pytest.approx(smooth, abs=3)
    lab.click("best")
    assert reading(lab, "cross-validated error") == reading(lab, "best on this map") < 0.6 * smooth


def test_without_scaling_the_best_cell_is_a_corner_with_twice_the_error():
    lab = labs.tuning_map()
    lab.preset("Grams against millimeters")
    lab.click("best")
    unscaled = reading(lab, "cross-validated error")
    assert lab.state.cell == (5, 0)
    lab.set(scale=True)
    lab.click("best")
    assert 1.7 < unscaled / reading(lab, "cross-validated error") < 2.6


def test_a_new_map_fills_in_one_gamma_at_a_time_and_is_then_remembered():
    lab = labs.tuning_map()
    lab.set(table="Spirals")
    assert lab.scene.progress == pytest.approx(1 / 7)
    lab.click("best")  # before there is a best cell
    assert reading(lab, "cross-validated error") == reading(lab, "best on this map")
    lab.click("map", cell=(0, 0))
    assert lab.scene.progress is None and lab.solution.C == 0.01


def test_the_solutions_agree_with_scikit_learn():
    (X, y), Z = datasets.moons(40, noise=0.3), datasets.moons(10, seed=1).X
    peer = SVC(gamma=0.7).fit(X, y)
    parts = peer.support_vectors_, peer.dual_coef_, peer.intercept_, 0.7
    assert exercises.score_from_attributes.answer(*parts, Z) == pytest.approx(
        peer.decision_function(Z)
    )
    scores = peer.decision_function(X).round()
    assert exercises.area_under_roc.answer(scores, y) == pytest.approx(roc_auc_score(y, scores))
    X[:, 0] = 3
    assert exercises.scale_like_training.answer(X, Z) == pytest.approx(
        StandardScaler().fit(X).transform(Z)
    )


def test_the_balanced_prices_are_the_largest_alphas():
    X, y = np.random.default_rng(0).normal(size=(200, 2)), np.repeat([-1, 1], [160, 40])
    alpha = svm.fit(X, y, C=2, class_weight="balanced").alpha
    assert exercises.balanced_prices.answer == pytest.approx((alpha[:160].max(), alpha[160:].max()))


def test_the_map_takes_ones_own_points_and_its_code_brings_the_cell_back():
    table = datasets.iris(["sepal length", "sepal width"], ["versicolor", "virginica"]).sample(30)
    lab = labs.tuning_map(table)
    lab.click("map", cell=(3, 4))
    expected = svm.cross_validate(*table, 10, svm.RBF(1), scale=True).error_rate
    assert reading(lab, "cross-validated error") == pytest.approx(100 * expected, abs=0.05)
    assert eval(lab.code(), {"labs": labs}).finish().readouts == lab.scene.readouts
    with pytest.raises(ValueError, match="one class has 4"):
        labs.tuning_map(table.sample(8))

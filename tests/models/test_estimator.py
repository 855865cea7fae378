"""ExactSVC is a scikit-learn classifier, and agrees with SVC."""

import numpy as np
import pytest
from pytest import approx
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

import svm_course as svm

X, Y = svm.datasets.wine().standardized()


@parametrize_with_checks(
    [svm.ExactSVC(), svm.ExactSVC(kernel="linear"), svm.ExactSVC(kernel=svm.RBF(0.5))]
)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"kernel": "linear", "C": 0.05, "decision_function_shape": "ovo"},
        {"kernel": "poly", "degree": 2, "coef0": 1.0, "gamma": "auto", "class_weight": "balanced"},
    ],
    ids=str,
)
def test_it_agrees_with_svc(classes, options):
    rows = np.random.default_rng(0).permutation(np.flatnonzero(np.isin(Y, np.unique(Y)[:classes])))
    ours = svm.ExactSVC(**options).fit(X[rows], Y[rows])
    theirs = SVC(**options, tol=1e-8).fit(X[rows], Y[rows])
    assert ours.decision_function(X) == approx(theirs.decision_function(X), abs=1e-4)
    assert (ours.predict(X[rows]) == theirs.predict(X[rows])).all()
    names = ["support_", "n_support_", "support_vectors_", "dual_coef_", "intercept_"]
    for name in names + ["coef_"] * (options.get("kernel") == "linear"):
        assert getattr(ours, name) == approx(getattr(theirs, name), abs=1e-4), name
    assert all(map(svm.check_kkt, getattr(ours.solution_, "machines", [ours.solution_])))
    if classes == 2:
        assert (X[rows] == ours.solution_.X).all()
        assert svm.check_kkt(svm.candidate(X[rows], Y[rows], ours))


def test_in_a_pipeline_a_search_and_a_calibration():
    X, y = svm.datasets.wine()
    grid = {"exactsvc__C": [0.1, 10], "exactsvc__kernel": ["linear", svm.RBF(0.1)]}
    search = GridSearchCV(make_pipeline(StandardScaler(), svm.ExactSVC()), grid).fit(X, y)
    chances = CalibratedClassifierCV(search.best_estimator_).fit(X, y).predict_proba(X)
    assert search.best_score_ > 0.95 and (np.unique(y)[chances.argmax(axis=1)] == y).mean() > 0.95


@pytest.mark.parametrize("kernel", ["precomputed", svm.Precomputed()], ids=str)
def test_a_gram_matrix_is_split_by_rows_and_columns(kernel):
    expected = cross_val_score(SVC(kernel="linear", C=0.1), X, Y)
    assert cross_val_score(svm.ExactSVC(kernel=kernel, C=0.1), X @ X.T, Y) == approx(expected)


def test_a_kernel_on_strings():
    model = svm.ExactSVC(kernel=svm.Spectrum(2)).fit(["aab", "aaa", "bbc", "bcb"], [0, 0, 1, 1])
    assert model.predict(["aaab", "cbc"]).tolist() == [0, 1]


def test_a_failed_refit_leaves_the_old_model_whole():
    first = Y[0] == Y
    model = svm.ExactSVC().fit(X, first, sample_weight=1 + first)
    with pytest.raises(ValueError, match="weight 0"):
        model.fit(X, np.where(first, "a", "b"), sample_weight=first)
    assert (model.predict(X) == first).all()
    assert svm.check_kkt(svm.candidate(X, first, model, sample_weight=1 + first))

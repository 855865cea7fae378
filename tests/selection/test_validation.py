import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, ShuffleSplit, StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import svm_course as svm
from svm_course import datasets

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)


def pipeline(**settings):
    return make_pipeline(
        StandardScaler(), SVC(tol=1e-7, max_iter=10**6, break_ties=True, **settings)
    )


def test_scaling_and_weights_use_the_training_folds_alone():
    X, y = datasets.breast_cancer()
    ours = svm.cross_validate(X, y, 3.0, svm.RBF(0.05), scale=True, class_weight="balanced")
    peer = pipeline(C=3.0, gamma=0.05, class_weight="balanced")
    values = cross_val_predict(peer, X, y, cv=FOLDS, method="decision_function")
    assert ours.decision_values == pytest.approx(values, abs=1e-4)
    assert ours.errors == ((values > 0) != (y == max(y))).sum()


@pytest.mark.parametrize("table", [datasets.moons(100), datasets.iris()], ids=["two", "three"])
def test_the_grid_agrees_with_scikit_learn(table):
    X, y = table
    Cs, gammas = [10, 1, 100], [0.1, 2.0]
    ours = svm.grid_search(X, y, Cs, gammas, scale=True)
    peer = GridSearchCV(pipeline(), {"svc__C": Cs, "svc__gamma": gammas}, cv=FOLDS).fit(X, y)
    assert 1 - ours.error_rates.ravel() == pytest.approx(peer.cv_results_["mean_test_score"])
    assert 1 - ours.best.error_rate == pytest.approx(peer.best_score_)
    refit = pipeline(C=ours.best_C, gamma=ours.best_gamma).fit(X, y)
    assert ours.predict(X).tolist() == refit.predict(X).tolist()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"folds": 1}, "2 or more"),
        ({"folds": 11}, "class -1 has 10"),
        ({"folds": ShuffleSplit(2, random_state=0)}, "exactly once"),
        ({"Cs": []}, "one or more"),
        ({"Cs": [1, -1]}, "C must be"),
        ({"gammas": np.array([0.0])}, "gamma must be"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(ValueError, match=message):
        svm.grid_search(*datasets.moons(20), **arguments)

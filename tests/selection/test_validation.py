import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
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
        ({"scoring": "f1"}, "balanced_accuracy"),
        ({"kernel": svm.Linear(), "gammas": [1]}, "Leave gammas out"),
        ({"kernel": []}, "at least one"),
        ({"Cs": [1, -1]}, "C must be"),
        ({"gammas": np.array([0.0])}, "gamma must be"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(ValueError, match=message):
        svm.grid_search(*datasets.moons(20), **arguments)


def screening():
    X, y = datasets.breast_cancer(["mean radius", "mean texture"])
    rows = np.r_[np.flatnonzero(y == "benign")[:150], np.flatnonzero(y == "malignant")[:15]]
    return X[rows], y[rows]


def test_a_rare_class_is_tuned_by_balanced_accuracy():
    X, y = screening()
    grid = {"Cs": [0.1, 10], "gammas": [0.1, 10], "scale": True, "class_weight": "balanced"}
    ours = svm.grid_search(X, y, **grid, scoring="balanced_accuracy")
    peer = GridSearchCV(
        pipeline(class_weight="balanced"),
        {"svc__C": grid["Cs"], "svc__gamma": grid["gammas"]},
        cv=FOLDS,
        scoring="balanced_accuracy",
    ).fit(X, y)
    assert ours.scores.ravel() == pytest.approx(peer.cv_results_["mean_test_score"])
    assert ours.best.score == pytest.approx(peer.best_score_)
    assert ours.best.score > svm.grid_search(X, y, **grid).best.balanced_accuracy
    assert "balanced accuracy, highest at" in repr(ours)


def test_recall_confusion_and_a_rule_of_ones_own():
    X, y = datasets.iris(["sepal length", "sepal width"])
    result = svm.cross_validate(X, y, scoring=metrics.matthews_corrcoef)
    assert result.score == metrics.matthews_corrcoef(y, result.predictions)
    assert np.array_equal(result.confusion, metrics.confusion_matrix(y, result.predictions))
    recalls = metrics.recall_score(y, result.predictions, average=None)
    assert result.recall == dict(zip(np.unique(y), recalls, strict=True))


def test_the_grid_takes_one_kernel_or_a_list():
    X, y = datasets.rings(60)
    ours = svm.grid_search(X, y, [1, 10], kernel=[svm.Linear(), svm.Polynomial(2, 1)], scale=True)
    peer = pipeline(C=10, kernel="poly", degree=2, coef0=1, gamma=1)
    assert ours.error_rates[1, 1] == np.mean(cross_val_predict(peer, X, y, cv=FOLDS) != y)
    assert ours.best_kernel == ours.model.kernel == svm.Polynomial(2, 1)
    alone = svm.grid_search(X, y, [1, 10], kernel=svm.Linear(), scale=True)
    assert np.array_equal(alone.error_rates, ours.error_rates[:, :1])
    assert "C \\ kernel" in repr(alone)


def test_the_grid_takes_a_kernel_on_strings():
    words, y = (
        ["abab" * k for k in range(1, 6)] + ["cdcd" * k for k in range(1, 6)],
        [0] * 5 + [1] * 5,
    )
    search = svm.grid_search(words, y, [10], kernel=svm.Spectrum(2))
    assert search.predict(["bababa", "dcdcdc"]).tolist() == [0, 1]
    with pytest.raises(ValueError, match="scale=False"):
        svm.grid_search(words, y, kernel=svm.Spectrum(2), scale=True)


@pytest.mark.parametrize("names", [["a", "b"], [2019, 2020]])
@pytest.mark.parametrize("classes", [None, ["setosa", "virginica"]])
def test_the_model_and_the_scaler_match_columns_by_name(names, classes):
    X, y = datasets.iris(["sepal width", "petal length"], classes)
    frame = pd.DataFrame(X, columns=names)
    swapped = frame[names[::-1]]
    model = svm.grid_search(frame, y, [1], [0.1]).model
    assert np.array_equal(model.predict(swapped), model.predict(X))
    scaled = svm.grid_search(frame, y, [1], [0.1], scale=True)
    assert np.array_equal(scaled.scaler.transform(swapped), scaled.scaler.transform(X))
    assert np.array_equal(scaled.predict(swapped), scaled.predict(X))

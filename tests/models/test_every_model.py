"""What every fitted model does alike: columns by name, pickling, accuracy and odd labels."""

import pickle

import numpy as np
import pandas as pd
import pytest

import svm_course as svm

X, Y = svm.datasets.overlap(40)
X = X * [1, 3]
K = svm.RBF(0.5)
MODELS = {
    "fit": lambda X: svm.fit(X, Y, kernel=K, start=svm.fit(X, Y, 2.0, K)).decision_function,
    "dual": lambda X: svm.dual(X, Y).raw.decision_function,
    "budget": lambda X: svm.budget(X, Y, 30).decision_function,
    "nu": lambda X: svm.fit_nu_svm(X, Y, 0.8).decision_function,
    "svr": lambda X: svm.fit_svr(X, Y[:, None], kernel=K).predict,
    "one class": lambda X: svm.one_class(X).decision_function,
    "ridge": lambda X: svm.kernel_ridge(X, Y[:, None], kernel=K).predict,
    "hinge": lambda X: svm.fit_loss(X, Y).decision_function,
    "logistic": lambda X: svm.fit_loss(X, Y, loss="logistic").decision_function,
    "one vs one": lambda X: svm.one_vs_one(X, Y).decision_function,
    "one vs all": lambda X: svm.one_vs_all(X, Y).decision_function,
    "search": lambda X: svm.grid_search(X, Y, [1], [1], scale=True).predict,
    "search's model": lambda X: svm.grid_search(X, Y, [1], [1]).model.decision_function,
    "path": lambda X: svm.regularization_path(X, Y).at(1.0).decision_function,
    "expansion": lambda X: svm.mercer_expansion(X, K).top(3).features,
}


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("names", [["a", "b"], [2019, 2020], [0, 1], [("a", 1), ("a", 2)]], ids=str)
def test_columns_are_matched_by_name_even_after_pickling(model, names):
    frame = pd.DataFrame(X, columns=names)
    f = pickle.loads(pickle.dumps(MODELS[model](frame)))
    assert np.allclose(f(frame[names[::-1]]), MODELS[model](X)(X))


def test_other_names_are_refused_but_a_frame_without_names_is_taken_in_order():
    sol = svm.fit(pd.DataFrame(X, columns=[2019, 2020]), Y)
    with pytest.raises(ValueError, match="trained on the columns '2019', '2020'"):
        sol.predict(pd.DataFrame(X, columns=[2020, 2021]))
    assert (sol.predict(pd.DataFrame(X)) == sol.predict(X)).all()


def test_a_path_on_many_points_can_be_pickled():
    X, y = svm.datasets.moons(700)
    path = svm.regularization_path(X, y, K, C_max=1e-3)
    assert svm.check_kkt(pickle.loads(pickle.dumps(path)).at(1.0))


@pytest.mark.parametrize("train", [svm.fit, svm.fit_loss, svm.one_vs_one])
def test_score_is_the_accuracy(train):
    labels = np.where(Y > 0, "yes", "no")
    model = train(X, labels)
    assert 0.5 < model.score(X, list(labels)) == np.mean(model.predict(X) == labels) < 1


@pytest.mark.parametrize("train", [svm.fit, svm.one_vs_one, svm.one_vs_all, svm.grid_search])
@pytest.mark.parametrize("y", [X[:, 0], np.arange(40) * 7, np.arange(40) // 2 / 3])
def test_a_measurement_as_the_label_points_to_regression(train, y):
    with pytest.raises(ValueError, match="Use regression"):
        train(X, y)

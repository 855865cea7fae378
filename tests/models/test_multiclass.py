import math

import numpy as np
import pytest
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.svm import SVC

import svm_course as svm
from svm_course import datasets
from svm_course.models.multiclass import elect


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [(svm.one_vs_one, OneVsOneClassifier), (svm.one_vs_all, OneVsRestClassifier)],
)
@pytest.mark.parametrize(
    ("kernel", "settings"), [(svm.Linear(), {"kernel": "linear"}), (svm.RBF(0.2), {"gamma": 0.2})]
)
def test_digits_agree_with_scikit_learn(ours, theirs, kernel, settings):
    X, y = datasets.digits()
    X = X / X.max()
    model = ours(X[:400], y[:400], 2.0, kernel)
    peer = theirs(SVC(C=2.0, tol=1e-7, max_iter=10**6, **settings)).fit(X[:400], y[:400])
    assert model.predict(X[400:]).tolist() == peer.predict(X[400:]).tolist()
    assert all(svm.check_kkt(machine).ok for machine in model.machines)


def test_a_cycle_of_votes_is_a_visible_tie_that_the_scores_settle():
    outcome = elect(np.array([[1.0, -0.5, 3.0], [1.0, 1.0, 1.0]]), [(0, 1), (0, 2), (1, 2)], 3)
    assert outcome.votes.tolist() == [[1, 1, 1], [0, 1, 2]]
    assert outcome.scores[0].tolist() == [-0.5, -2.0, 2.5]
    assert outcome.tied.tolist() == [True, False]
    assert outcome.winner.tolist() == [2, 2]


@pytest.mark.parametrize("train", [svm.one_vs_one, svm.one_vs_all])
def test_a_dead_heat_is_announced(train):
    model = train([[1, 0], [0, 1], [-1, 0], [0, -1]], list("enws"), C=10)
    assert model.ties([[0, 0], [2, 0]]).tolist() == [True, False]
    with pytest.warns(UserWarning, match="row 1"):
        assert model.predict([[2, 0], [0, 0]])[0] == "e"


def test_an_inseparable_class_is_named_with_its_proof():
    with pytest.raises(svm.NotSeparableError, match="'mid' cannot be separated") as caught:
        svm.one_vs_all([[0], [1], [2]], ["low", "mid", "top"], C=math.inf)
    assert caught.value.weights == pytest.approx([0.5, 1, 0.5])


def test_too_many_classes_are_refused():
    with pytest.raises(ValueError, match="limit is 100 classes"):
        svm.one_vs_one(np.zeros((400, 1)), np.arange(400) // 2)

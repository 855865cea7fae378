import math

import numpy as np
import pandas as pd
import pytest
from sklearn.svm import SVC

import svm_course as svm
from svm_course import datasets, labs

X, y = datasets.moons(40)


def walk(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from walk(child)


def test_the_slider_called_C_refits_as_scikit_learn_does():
    lab = labs.playground(X, y, kernel=svm.RBF(gamma=1.0))
    (slider,) = [w for w in walk(lab) if getattr(w, "description", "") == "C"]
    slider.value = 7.0
    expected = SVC(C=7.0, gamma=1.0, tol=1e-10).fit(X, y).decision_function(X)
    assert lab.solution.decision_function(lab.X) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("kernel", "C"),
    [(svm.RBF(500.0), 3e6), (svm.Polynomial(7, 0.5), 1e-4), (svm.RBF(2.0), math.inf)],
)
def test_the_callers_settings_are_kept(kernel, C):
    sol = labs.playground(X, y, kernel=kernel, C=C).solution
    assert (sol.kernel, sol.C) == (kernel, C)


def test_a_users_own_kernel_columns_and_labels():
    frame = pd.DataFrame(X, columns=["$x$", "_a"])
    lab = labs.playground(frame, np.where(y > 0, "<b>", "=1+1"), kernel=lambda A, B: A @ B.T)
    assert lab.solution.objective == pytest.approx(svm.fit(X, y).objective)
    (panel,) = lab.scene.panels
    assert (panel.x.label, panel.y.label) == ("$x$", "_a")
    assert [mark.label for mark in lab.scene.legend()][-2:] == ["<b>", "=1+1"]


def test_states_with_no_answer_are_explained():
    lab = labs.playground(X, y, kernel=svm.Linear(), C=math.inf)
    assert "hulls overlap" in lab.scene.notice and lab.solution is None
    assert "in both hulls" in [mark.label for mark in lab.scene.legend()]
    lab.set(hard=False, data=lab.state.data.moved(0, X[1]))
    assert "coincide" in lab.scene.notice and lab.solution is not None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((X, y[:5]), "40 rows"),
        ((X, y, None, -1), "C must be"),
        (tuple(datasets.moons(5001)), "5,000"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        labs.playground(*arguments)


def test_an_unknown_lab_suggests_a_known_one():
    with pytest.raises(AttributeError, match="playground"):
        labs.playgrund  # noqa: B018

"""Answers from cvxpy and scikit-learn are taken as they come, and judged fairly."""

import cvxpy as cp
import numpy as np
import pytest
from sklearn.svm import SVC, NuSVC

import svm_course as svm

X, Y = svm.datasets.overlap(100)


def own_answer(X, y, C, solver):
    w, b, slack = cp.Variable(2), cp.Variable(), cp.Variable(len(y))
    margins = cp.multiply(y, X @ w + b) >= 1 - slack
    objective = cp.Minimize(cp.sum_squares(w) / 2 + C * cp.sum(slack))
    cp.Problem(objective, [margins, slack >= 0]).solve(solver=solver)
    return w, b, margins


def is_right(claim):
    """Whether the report calls it right, and the `tol` that it names does pass."""
    report = svm.check_kkt(claim)
    if report.ok or report.passing_tol is None:
        assert report.ok or repr(report).startswith("KKT fails")
        return report.ok
    assert f"tol={report.passing_tol:g}" in repr(report) and "fails" not in repr(report)
    return svm.check_kkt(claim, tol=report.passing_tol).ok


@pytest.mark.parametrize("solver", [None, cp.CLARABEL, cp.SCS])
@pytest.mark.parametrize("C", [0.1, 1.0, 10.0])
def test_a_students_own_cvxpy_answer(solver, C):
    w, b, margins = own_answer(X, Y, C, solver)
    assert is_right(svm.candidate(X, Y, margins.dual_value, b.value, w.value, C))
    assert is_right(svm.candidate(X, Y, margins, b, w, C))
    assert not is_right(svm.candidate(X, Y, margins, b.value + 0.01, w, C))
    assert not is_right(svm.candidate(X, Y, margins, b, w, 1.02 * C))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"kernel": "linear"},
        {"kernel": "poly", "degree": 2, "coef0": 1.0},
        {"C": 10, "gamma": 2.0, "class_weight": "balanced"},
    ],
    ids=str,
)
def test_a_fitted_svc(options):
    labels = np.where(Y > 0, "yes", "no")[:90]
    svc = SVC(**options).fit(X[:90], labels)
    claim = svm.candidate(X[:90], labels, svc)
    assert claim.decision_function(X) == pytest.approx(svc.decision_function(X))
    assert is_right(claim)
    assert not is_right(svm.candidate(X[:90], labels, SVC(**options, tol=0.5).fit(X[:90], labels)))


def test_a_huge_price_does_not_magnify_a_solvers_tolerance():
    X, y = svm.datasets.blobs(60)
    assert is_right(svm.candidate(X, y, SVC(kernel="linear", C=1e8).fit(X, y)))


def test_an_svcs_attributes_one_by_one():
    svc = SVC(kernel="linear").fit(X, Y)
    alpha = np.zeros(len(Y))
    alpha[svc.support_] = np.abs(svc.dual_coef_)
    assert is_right(svm.candidate(X, Y, alpha, svc.intercept_, svc.coef_, C=1))
    with pytest.raises(ValueError, match="pass the SVC itself"):
        svm.candidate(X, Y, svc.dual_coef_, svc.intercept_)


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ((SVC(),), "not a fitted SVC"),
        ((NuSVC().fit(X, Y),), "not a fitted SVC"),
        ((SVC().fit(X[:50], Y[:50]),), "the very X and y"),
        ((cp.Variable(100), 0), "Solve the program"),
        ((np.ones(100),), "b is missing"),
    ],
)
def test_what_cannot_be_judged_is_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        svm.candidate(X, Y, *arguments)

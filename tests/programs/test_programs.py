"""The blackboard programs are right by themselves, before any finishing."""

import math

import numpy as np
import pytest

import svm_course as svm
from svm_course import datasets
from svm_course.exact.gram import gram_of
from svm_course.models import svm as programs


def test_primal_multipliers_are_the_alphas():
    X, y = datasets.blobs(30)
    assert programs.hard_margin_program(X, y) == pytest.approx(
        svm.fit(X, y, math.inf).alpha, abs=1e-4
    )
    X, y = datasets.overlap(30)
    assert programs.soft_margin_program(X, y, 2.0) == pytest.approx(
        svm.fit(X, y, 2.0).alpha, abs=1e-4
    )


@pytest.mark.parametrize("kernel", [svm.Linear(), svm.RBF(2.0)], ids=str)
def test_the_dual_program(kernel):
    X, y = datasets.overlap(30)
    gram = gram_of(kernel, X)
    alpha = programs.dual_program(gram, y, 2.0 * gram.lift**2) / gram.lift**2
    assert alpha == pytest.approx(svm.fit(X, y, 2.0, kernel).alpha, abs=1e-3)


def test_a_large_dual_is_refused_with_the_limit():
    with pytest.raises(ValueError, match="limit is 4,000 points. Use fit"):
        svm.dual(np.zeros((4001, 1)), np.arange(4001) % 2)


def test_a_mid_sized_dense_dual_is_nearly_solved_before_the_finish():
    X, y = datasets.overlap(150)
    gram, exact = gram_of(svm.RBF(2.0), X), svm.fit(X, y, 2.0, svm.RBF(2.0))
    beta = programs.dual_program(gram, y, 2.0) * y
    assert exact.kernel(X) @ beta == pytest.approx(exact.scores, abs=0.01)
    assert svm.dual(X, y, 2.0, exact.kernel).alpha == pytest.approx(exact.alpha, abs=1e-7)


def test_an_infeasible_or_unbounded_program_gives_no_multipliers():
    X, y = datasets.overlap(30)
    assert programs.hard_margin_program(X, y) is None
    assert programs.dual_program(gram_of(svm.Linear(), X), y, math.inf) is None

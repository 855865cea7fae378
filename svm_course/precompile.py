"""Compile the solver ahead of time, so that the first lab does not have to wait for it."""

import numpy as np

from svm_course.kernels import RBF, Linear, Polynomial, PoweredExponential
from svm_course.models.perceptron import perceptron
from svm_course.selection.leave_one_out import leave_one_out
from svm_course.solvers.fast import fit


def warm_up() -> None:
    """Run every compiled loop once. After the first time this only loads them from the cache."""
    points = np.random.default_rng(0).normal(size=(300, 10))
    PoweredExponential()(points[:2])
    Polynomial().features(points[:2])
    perceptron(points[:2], [-1, 1])
    for X, kernel in ((points, Linear()), (points[:50], RBF(1.0)), (points[:50, :2], RBF(1.0))):
        labels = X[:, 0] > X[:, 1] ** 2
        leave_one_out(fit(X, labels, kernel=kernel, start=fit(X, labels, 1e4, kernel)))

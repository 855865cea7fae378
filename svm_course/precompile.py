"""Compile the solver, by running each of its loops with every type of argument that it gets."""

import os
import sys
from pathlib import Path

import numpy as np

from svm_course._support.machine_code import store
from svm_course.kernels import RBF, Linear, Polynomial, PoweredExponential
from svm_course.models.nu import fit_nu_svm
from svm_course.models.perceptron import perceptron
from svm_course.models.regression import fit_svr
from svm_course.selection.leave_one_out import leave_one_out
from svm_course.solvers.fast import fit
from svm_course.solvers.relaxation import coupling_of, stretch_for
from svm_course.solvers.smo import smo, update_pair
from svm_course.theory.ball import fit_ball


def warm_up() -> None:
    """Compile the solver now, or load it if it is cached, and return when it is ready.

    Call this before timing anything. Without it, the first fit starts the compiler in the
    background, and fits run in plain NumPy until that has finished.
    """
    if not store.has_compiler():
        return
    points = np.random.default_rng(0).normal(size=(300, 10))
    with store.compiling():
        PoweredExponential()(points[:2])
        Polynomial().features(points[:2])
        perceptron(points[:2], [-1, 1])
        pair = np.zeros(2), -np.ones(2), np.ones(2), np.zeros(2)
        update_pair(np.eye(2), *pair, 0, 1)  # The lesson on SMO calls these two with no `stretch`.
        smo(np.eye(2), *pair, 0.0, 1)
        rough = np.eye(2, dtype=np.float32)  # Large working sets have such a block.
        smo(rough, *pair, 0.0, 1, stretch_for(coupling_of(rough)))
        many = np.random.default_rng(0).normal(size=(1280, 10))
        fit(many, many[:, 0] > 0, 100.0, RBF(0.3))  # This has a factor in single precision.
        fit(many.repeat(32, axis=1), many[:, 0] > 0)  # This runs coordinate descent.
        for X, kernel in ((points, Linear()), (points[:50], RBF()), (points[:50, :2], RBF())):
            labels = X[:, 0] > X[:, 1] ** 2
            leave_one_out(fit(X, labels, kernel=kernel, start=fit(X, labels, 1e4, kernel)))
            fit_svr(X, X[:, 0], kernel=kernel)
            fit_nu_svm(X, X[:, 0] > 0, kernel=kernel)
            fit_ball(X, kernel)


if __name__ == "__main__":  # This is the background compiler, and its argument is its lock file.
    try:
        getattr(os, "nice", int)(10)  # Windows has no such call.
        warm_up()
    finally:
        Path(sys.argv[1]).unlink(missing_ok=True)

import math
import signal

import nbformat
import pytest
from hypothesis import settings

import svm_course as svm
from svm_course._support.machine_code import store

settings.register_profile("course", derandomize=True, deadline=None)
settings.load_profile("course")


@pytest.fixture
def write_notebook():
    """Save cells as a notebook. A string stands for a code cell."""

    def write(path, *cells):
        cells = [nbformat.v4.new_code_cell(c) if isinstance(c, str) else c for c in cells]
        path.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
        return path

    return write


def primal(X, y, C=1.0, kernel=None):
    if kernel not in (None, svm.Linear()):
        return svm.dual(X, y, C, kernel)
    return svm.hard_margin(X, y) if math.inf == C else svm.soft_margin(X, y, C)


@pytest.fixture(params=[primal, svm.dual, svm.fit], ids=["primal", "dual", "fit"])
def solve(request):
    """Each way to train, called as solve(X, y, C, kernel)."""
    return request.param


@pytest.fixture(autouse=True, scope="session")
def machine_code():
    svm.warm_up()


@pytest.fixture(autouse=True)
def nothing_is_left_uncompiled():
    """A call that `warm_up` does not foresee would stay in plain NumPy for good."""
    store.missed.clear()
    yield
    assert not store.missed


@pytest.fixture(autouse=True, scope="session")
def interrupts_are_heard():
    """A shell starts a background job with interrupts ignored, and some tests send one."""
    signal.signal(signal.SIGINT, signal.default_int_handler)

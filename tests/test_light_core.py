"""The solver, the checks and the studies run where NumPy is the only numerical library."""

import subprocess
import sys

SCRIPT = """
import sys
heavy = "numba llvmlite scipy matplotlib pandas sklearn cvxpy bs4 tqdm PIL openpyxl"
sys.modules.update(dict.fromkeys(heavy.split()))

import svm_course as svm
from svm_course._support import progress

progress.DELAY = 0
svm.warm_up()
X, y = svm.datasets.overlap(40)
for kernel in svm.Linear(), svm.Polynomial(), svm.RBF():
    sol = svm.fit(X, y, kernel=kernel)
    assert svm.check_kkt(sol) and svm.check_complementary_slackness(sol)
    assert svm.leave_one_out(sol).error_rate < 0.5
    assert svm.check_kkt(svm.regularization_path(X, y, kernel, C_max=2).at(1.0))
    assert svm.check_kkt(svm.fit_nu_svm(X, y, 0.8, kernel))
    assert svm.check_kkt(svm.fit_svr(X, X[:, 0], kernel=kernel))
    assert svm.check_kkt(svm.fit_one_class(X + 5, kernel=kernel))
    assert svm.fit_ball(X, kernel).radius > 0 < svm.mercer_expansion(X, kernel).rank
    assert svm.kernel_ridge(X, y, kernel=kernel).norm > 0
    assert svm.cross_validate(X, y, kernel=kernel, scale=True).error_rate < 0.5
    assert (svm.one_vs_all(X, y, kernel=kernel).predict(X) == sol.predict(X)).all()
assert svm.grid_search(X, y).best.error_rate < 0.5
assert svm.prices_of_budget(X, y, svm.budget_range(X, y)[0])[1] == float("inf")
assert svm.fit_loss(X, y, loss="logistic").objective < len(y)
assert svm.shatter(X[:3]).shattered and svm.structural_risk(X, y, [1, 2]).degree
assert svm.Spectrum(2)(["abab", "bab"]).tolist() == [[5, 3], [3, 2]]
svm.simulate_leave_one_out(*svm.datasets.overlap(500), sizes=[10], repeats=5)
"""


def test_the_core_needs_only_numpy():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")

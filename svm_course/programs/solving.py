"""What the cvxpy programs share: the call to a solver, and the Gram matrix as an expression."""

import warnings
from typing import Any

import cvxpy as cp
import numpy as np

from svm_course.exact.gram import FeatureGram, Gram, KernelGram

# The last digits come from the finishing step, so both solvers are spared their own refinement.
CLARABEL: dict[str, Any] = {
    "solver": cp.CLARABEL,
    "direct_solve_method": "faer",
    "iterative_refinement_enable": False,
    "max_iter": 100,
}
OSQP: dict[str, Any] = {
    "solver": cp.OSQP,
    "polishing": False,
    "scaling": 0,
    "eps_abs": 1e-4,
    "eps_rel": 1e-4,
    "max_iter": 500,
}


def solved(program: cp.Problem, gram: Gram | None = None) -> bool:
    """Solve, and say whether the variables now hold an answer worth finishing."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Solution may be inaccurate")
        try:
            program.solve(**(OSQP if _suits_osqp(gram) else CLARABEL))
        except cp.SolverError:
            return False
    return program.status in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE, cp.USER_LIMIT)


def _suits_osqp(gram: Gram | None) -> bool:
    """Clarabel factors a dense K at every step. OSQP does so less often, but needs an even scale.

    Below this range either is quick, and above it Clarabel's way of factoring wins.
    """
    if not isinstance(gram, KernelGram):
        return False
    return 100 < len(gram.X) <= 1000 and gram.longest <= 10 * gram.lift


def quadratic_form(beta: cp.Expression, gram: Gram) -> cp.Expression:
    """ΣΣ βᵢβⱼKᵢⱼ, with the points shrunk by `gram.lift` to unit size."""
    n = len(gram.X)
    if isinstance(gram, FeatureGram) and gram.features.shape[1] < n / 2:
        return cp.sum_squares(beta @ (gram.features / gram.lift))  # the same, and much smaller
    # K is known to be positive semidefinite; cvxpy's own test would trip over its rounding.
    return cp.quad_form(beta, cp.psd_wrap(gram.block(np.arange(n)) / gram.lift**2))

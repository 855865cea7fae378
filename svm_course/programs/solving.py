"""What the programs share: the call to the solver, and a compact form of the Gram matrix."""

import warnings
from typing import Any

import cvxpy as cp
import numpy as np

from svm_course._support.inputs import EPS
from svm_course._support.numerics import partial_cholesky

OPTIONS: dict[str, Any] = {
    "direct_solve_method": "faer",  # This is Clarabel's quickest way to factor a dense matrix.
    # Refinement costs time, and gains nothing here, since callers scale the points to about 1.
    "iterative_refinement_enable": False,
    # The error in an alpha near its bound is about the square root of the duality gap.
    "tol_gap_abs": 1e-10,
    "tol_gap_rel": 1e-10,
    "max_iter": 100,
}


class Unsolved(Exception):
    """cvxpy found no optimum: the program is infeasible, unbounded or too badly scaled."""


def solve(objective: cp.Minimize | cp.Maximize, constraints: list[Any]) -> None:
    """Solve with Clarabel, an interior-point method, and leave the answer in the variables."""
    program = cp.Problem(objective, constraints)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Solution may be inaccurate")
        try:
            program.solve(solver=cp.CLARABEL, **OPTIONS)
        except cp.SolverError as error:
            raise Unsolved(error) from None
    if program.status not in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE):
        raise Unsolved(program.status)


def low_rank_root(K: np.ndarray) -> np.ndarray | None:
    """R with RᵀR = K to within rounding, or None unless R has few rows."""
    most = len(K) // 6
    R, _ = partial_cholesky(K, 256 * EPS * K.diagonal().max(), most + 1)
    return R if 0 < len(R) <= most else None

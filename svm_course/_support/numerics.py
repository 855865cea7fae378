"""Cholesky's factorization and a root finder. LAPACK's versions are used where SciPy is present."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from svm_course._support.inputs import EPS
from svm_course._support.triangular import solve, solve_transposed


@cache
def _lapack() -> Any:
    try:
        from scipy.linalg import lapack
    except ImportError:
        return None
    return lapack


def cholesky(A: np.ndarray) -> np.ndarray | None:
    """The upper triangular R with RᵀR = A, or None if there is none. A may be overwritten.

    Only the upper triangle of A is read. The entries of R below its diagonal may hold anything.
    """
    if lapack := _lapack():
        potrf = lapack.spotrf if A.dtype == np.float32 else lapack.dpotrf
        L, failed = potrf(A.T, lower=True, clean=False, overwrite_a=True)
        return None if failed else L.T
    try:
        return np.linalg.cholesky(A.T).T
    except np.linalg.LinAlgError:
        return None


def cholesky_solve(R: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The x with RᵀRx = b, for an upper triangular R."""
    if lapack := _lapack():
        return lapack.dpotrs(R.T, b, lower=True)[0]
    x = np.array(b, dtype=float)
    solve_transposed(R, x)
    solve(R, x)
    return x


def pivoted_cholesky(A: np.ndarray, cutoff: float) -> tuple[np.ndarray, np.ndarray]:
    """R and an order of the points with RᵀR = A[order][:, order]. A may be overwritten.

    Each step takes the point farthest from the span of those before, until no squared distance
    is above `cutoff`. So R has as many rows as A has rank. Only its upper triangle may be read.
    """
    if lapack := _lapack():
        L, order, rank, _ = lapack.dpstrf(A.T, tol=cutoff, lower=True, overwrite_a=True)
        return L.T[:rank], order - 1
    R, chosen = partial_cholesky(A, cutoff, len(A))
    order = np.append(chosen, np.setdiff1d(np.arange(len(A)), chosen))
    return R.take(order, axis=1), order


def partial_cholesky(A: np.ndarray, cutoff: float, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Up to `most` steps of `pivoted_cholesky`: R, with columns in A's order, and the pivots."""
    R, rest, chosen, k = np.empty((most, len(A))), A.diagonal().copy(), np.empty(most, int), 0
    while k < most and rest[j := int(rest.argmax())] > cutoff:
        R[k] = (A[j] - R[:k, j] @ R[:k]) / math.sqrt(rest[j])
        R[k, j] = math.sqrt(rest[j])
        rest -= R[k] ** 2
        rest[j], chosen[k], k = -math.inf, j, k + 1
    return R[:k], chosen[:k]


def root(f: Callable[[float], float], a: float, b: float) -> float:
    """Where f is 0, between two positive numbers at which its signs differ.

    This is Dekker's method: the secant through the last two points, or bisection where that is
    slow. On a piecewise linear f it lands on the root once two points lie on the root's piece.
    """
    (fa, fb), widths = (f(a), f(b)), [math.inf] * 3
    before, f_before = a, fa
    while fa and fb and abs(a - b) > 16 * EPS * max(a, b):
        if abs(fa) < abs(fb):
            (before, f_before), (a, fa, b, fb) = (b, fb), (b, fb, a, fa)
        middle = (a + b) / 2
        x = b - fb * (b - before) / (fb - f_before) if fb != f_before else middle
        if not min(b, middle) < x < max(b, middle) or abs(a - b) > widths[-3] / 2:
            x = middle
        widths.append(abs(a - b))
        (before, f_before), (b, fb) = (b, fb), (x, f(x))
        if (fb > 0) == (fa > 0):
            a, fa = before, f_before
    return a if abs(fa) < abs(fb) else b

"""Is a matrix positive semidefinite? If not, show a vector that proves it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_course._support.inputs import EPS, as_points
from svm_course._support.numerics import cholesky
from svm_course.errors import PrecisionError
from svm_course.kernels.base import Kernel, tiles

SAMPLE = 2000  # the most points on which a solver tests an unproven kernel at a time


@dataclass(frozen=True, eq=False)
class Definiteness:
    """The verdict on a symmetric matrix K. If it fails, `witness` is a unit v with vᵀKv < 0."""

    ok: bool
    eigenvalues: np.ndarray  # largest first
    witness: np.ndarray | None

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        if self.ok:
            return "positive semidefinite"
        return f"not positive semidefinite: the witness v has vᵀKv = {self.eigenvalues[-1]:.4g}"


def check_psd(matrix: Any) -> Definiteness:
    """Test vᵀKv ≥ 0 for all v, forgiving an eigenvalue that only rounding made negative."""
    if callable(matrix):
        raise ValueError("This tests a matrix, not a function. Choose points X and pass kernel(X).")
    K = as_points(matrix, "The matrix")
    allowance = _allowance(K, single=np.asarray(matrix).dtype == np.float32)
    if not _is_symmetric(K, allowance):
        raise ValueError(
            f"The matrix (shape {K.shape}) is not symmetric, so it is no Gram matrix. "
            "Pass kernel(X), for a kernel with k(x, z) = k(z, x)."
        )
    eigenvalues, eigenvectors = eigenpairs(K)
    ok = bool(eigenvalues[-1] >= -allowance)
    return Definiteness(ok, eigenvalues, None if ok else eigenvectors[:, -1].copy())


def eigenpairs(K: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Eigenvalues, largest first, and unit eigenvectors."""
    values, vectors = np.linalg.eigh(K)
    return values[::-1], with_positive_leaders(vectors)[:, ::-1]


def with_positive_leaders(vectors: np.ndarray) -> np.ndarray:
    """Flip columns in place so that the first large entry of each is positive."""
    sizes = np.abs(vectors)
    leaders = (sizes >= 0.99 * sizes.max(axis=0)).argmax(axis=0)  # rounding must not break a tie
    vectors *= np.sign(vectors[leaders, np.arange(len(leaders))])
    return vectors


def _allowance(K: np.ndarray, single: bool = False) -> float:
    """How far rounding may move an eigenvalue, at 1,000 ulps an entry, or 10 in float32."""
    error = 10 * float(np.finfo(np.float32).eps) if single else 1000 * EPS
    return error * len(K) * float(max(K.max(), -K.min()))


def _is_symmetric(K: np.ndarray, allowance: float) -> bool:
    strips = tiles(len(K), len(K))
    gaps = (np.abs(K[part, part.start :] - K[part.start :, part].T).max() for part in strips)
    return K.shape == K.T.shape and all(gap <= allowance for gap in gaps)


def require_usable(kernel: Kernel, X: np.ndarray) -> None:
    """Refuse an empty sample, an invalid kernel, and values that overflow."""
    if len(X) == 0:
        raise ValueError("There are no points. Give at least one.")
    require_psd(kernel, X)
    require_in_range(kernel, float(np.sqrt(np.abs(kernel.diagonal(X)).max())))


def require_in_range(kernel: Kernel, longest: float) -> None:
    """Refuse a length in feature space whose powers would overflow."""
    if not longest < 1e70:
        raise PrecisionError(
            f"With {kernel}, inner products of these points are too large for float64. "
            "Scale the features to about 1, for instance by standardizing them."
        )


def require_psd(kernel: Kernel, X: np.ndarray) -> None:
    """Refuse an unproven kernel whose Gram matrix on (a spread of) these points is invalid."""
    if kernel.proven or len(X) == 0:
        return
    X = X[:: -(-len(X) // SAMPLE)]
    K = kernel.matrix(X, X)
    advice = "Use RBF or Polynomial, or build yours from valid kernels by sums and products."
    if _passes(K, _allowance(K)):
        return
    with np.errstate(over="ignore"):
        single = (K.astype(np.float32) == K).all()
    if single and _passes(K, _allowance(K, single=True)):
        raise ValueError(
            f"The kernel {kernel} seems to work in float32, whose rounding leaves its Gram matrix "
            "not positive semidefinite. Compute it in float64."
        )
    if not _is_symmetric(K, _allowance(K)):
        raise ValueError(
            f"The kernel {kernel} is not symmetric: k(x, z) differs from k(z, x), so it is not "
            f"positive semidefinite either. {advice}"
        )
    if not (verdict := check_psd(K)):
        raise ValueError(
            f"The kernel {kernel} is not positive semidefinite: on these points its Gram "
            f"matrix has the eigenvalue {verdict.eigenvalues[-1]:.3g}, so it is no inner "
            f"product and the dual is not concave. {advice}"
        )


def require_psd_on_support(kernel: Kernel, X: np.ndarray, beta: np.ndarray) -> None:
    """After a fit, test the support vectors too, if the test before it could take only a sample."""
    if not kernel.proven and len(X) > SAMPLE:
        require_psd(kernel, X[beta != 0])


def _passes(K: np.ndarray, allowance: float) -> bool:
    """Cholesky's test: ten times quicker than the eigenvalues, which only a failure needs."""
    shifted = K.copy()
    shifted.flat[:: len(K) + 1] += allowance
    return _is_symmetric(K, allowance) and cholesky(shifted) is not None

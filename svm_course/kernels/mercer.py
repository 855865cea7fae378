"""A kernel's feature space, recovered from the kernel alone: its coordinates and its norm."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svm_course._support.inputs import (
    EPS,
    as_vector,
    column_names,
    in_order,
    require_at_most,
    whole,
)
from svm_course._support.numerics import pivoted_cholesky
from svm_course.kernels.base import Kernel, as_kernel
from svm_course.kernels.definite import SAMPLE, eigenpairs, require_usable, with_positive_leaders

MAX_POINTS = SAMPLE  # so that an unproven kernel is tested on all of them


@dataclass(frozen=True, eq=False, repr=False)
class Expansion(Kernel):
    """k(x, z) = Σⱼ θⱼ ψⱼ(x) ψⱼ(z), which is itself a kernel that any solver takes.

    With all its terms it equals the original kernel whenever x or z is a point of the sample.
    """

    kernel: Kernel
    sample: np.ndarray
    eigenvalues: np.ndarray  # the θⱼ, largest first
    coefficients: np.ndarray  # √θⱼ·ψⱼ(z) = Σᵢ coefficients[i, j]·k(xᵢ, z)
    feature_names: tuple[str, ...] | None

    proven = True

    @property
    def rank(self) -> int:
        """The number of terms."""
        return len(self.eigenvalues)

    def top(self, m: int) -> "Expansion":
        """The first m terms, or all of them if there are fewer."""
        m = whole(m, "m")
        kept = self.coefficients[:, :m].copy()
        return replace(self, eigenvalues=self.eigenvalues[:m], coefficients=kept)

    def features(self, X: Any) -> np.ndarray:
        """The feature map: √θⱼ·ψⱼ(x) in column j, at any points."""
        return self.kernel.expand(self.inputs(X), self.sample, self.coefficients)

    def project(self, X: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return self.kernel.expand(X, self.sample, self.coefficients @ weights)

    def project_on_grid(self, xs: np.ndarray, ys: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return self.kernel.expand_on_grid(xs, ys, self.sample, self.coefficients @ weights)

    def eigenfunctions(self, X: Any) -> np.ndarray:
        """ψⱼ(x) in column j, at any points. Over the sample, each has mean square 1."""
        return self.features(X) / np.sqrt(self.eigenvalues)

    def inputs(self, X: Any, name: str = "X") -> np.ndarray:
        return self.kernel.inputs_like(self.sample, in_order(X, self.feature_names), name)

    def matrix(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        return self.features(X) @ self.features(Z).T

    def prefers_features(self, X: np.ndarray, hard: bool) -> bool:
        return True

    def __repr__(self) -> str:
        return f"Expansion({self.kernel}, rank={self.rank})"


def mercer_expansion(X: Any, kernel: Any) -> Expansion:
    """Mercer's expansion for the distribution that puts weight 1/n on each of these points.

    The integral equation becomes θψ(z) = (1/n)·Σᵢ k(z, xᵢ)ψ(xᵢ). On the sample this is the
    eigenproblem of K/n, and elsewhere it defines ψ. Terms that rounding cannot tell from zero are
    left out. The limit is 2,000 points.
    """
    kernel = as_kernel(kernel)
    X, names = kernel.inputs(X), column_names(X)
    require_at_most(len(X), MAX_POINTS, "a Mercer expansion", "Expand on a random sample of them.")
    require_usable(kernel, X)
    values, vectors = _eigenpairs_of_range(kernel.matrix(X, X))
    rank = np.count_nonzero(values > len(X) * EPS * values.max(initial=0))
    if rank == 0:
        raise ValueError(f"{kernel} is 0 on all these points, so it has no terms. Try others.")
    values, vectors = values[:rank], vectors[:, :rank]
    return Expansion(kernel, X, values / len(X), vectors / np.sqrt(values), names)


def _eigenpairs_of_range(K: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`eigenpairs`, but faster if K has a low rank, when the zero eigenvalues are left out.

    Smooth kernels usually have a low numerical rank. It is estimated on every second point.
    """
    cutoff = 8 * EPS * K.diagonal().max()
    rank_on_half = len(pivoted_cholesky(K[::2, ::2].copy(), cutoff)[0])
    if not 0 < rank_on_half < 0.4 * len(K):
        return eigenpairs(K)
    triangle, order = pivoted_cholesky(K, cutoff)
    root = np.triu(triangle).T[np.argsort(order)]  # K = root·rootᵀ
    vectors, sizes, _ = np.linalg.svd(root, full_matrices=False)
    return sizes**2, with_positive_leaders(vectors)


def rkhs_norm(X: Any, beta: Any, kernel: Any) -> float:
    """‖g‖ = √(βᵀKβ), for the function g = Σᵢ βᵢ k(xᵢ, ·)."""
    kernel = as_kernel(kernel)
    X = kernel.inputs(X)
    beta = as_vector(beta, len(X), "beta")
    require_usable(kernel, X)
    if kernel.prefers_features(X, hard=False):  # these keep the digits that βᵀKβ would cancel
        return float(np.linalg.norm(beta @ kernel.features(X)))
    return math.sqrt(max(0.0, beta @ kernel.expand(X, X, beta)))

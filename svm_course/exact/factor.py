"""A triangular factor for the basis: the points that are being held on the margin.

Every point gets one more feature, the constant `lift`. As Σβ is fixed this changes no answer, and
it makes the Gram matrix of affinely independent points invertible. That matrix is kept as RᵀR,
with R upper triangular. With explicit features, R comes from a QR factorization, which avoids the
inner products that would square the condition number. The rows of Q are then an orthonormal basis
of the points' span.
"""

import math
from typing import NamedTuple

import numpy as np

from svm_course._support.inputs import EPS
from svm_course._support.jit import compiled
from svm_course._support.numerics import cholesky, pivoted_cholesky
from svm_course._support.triangular import solve, solve_transposed
from svm_course.exact.gram import Gram
from svm_course.exact.loops import add, add_rows, copy, dot, gather, rotate


class Factor(NamedTuple):
    """The basis within a block of q points. Only the leading `size[0]` entries are in use."""

    explicit: bool  # whether `matrix` holds features or inner products
    matrix: np.ndarray  # a row for each point: its lifted features, or its q inner products
    extent: np.ndarray  # the largest size of each feature, or each point's lifted squared length
    lift: float
    R: np.ndarray
    Q: np.ndarray
    basis: np.ndarray
    size: np.ndarray


def from_features(features: np.ndarray, lift: float, candidates: np.ndarray) -> Factor:
    """The factor for as many of the candidates as are independent."""
    q, d = features.shape
    lifted = np.empty((q, d + 1))
    lifted[:, :d], lifted[:, d] = features, lift
    room = min(q, d + 1) + 1
    R, Q, basis = np.empty((room, room)), np.empty((room, d + 1)), np.empty(room, dtype=np.int64)
    extent = np.abs(lifted).max(axis=0)
    factor = Factor(True, lifted, extent, lift, R, Q, basis, np.zeros(1, dtype=np.int64))
    _append_all(factor, candidates)
    return factor


def from_gram(gram: Gram, indices: np.ndarray, candidates: np.ndarray, rough: bool) -> Factor:
    """The same from inner products, by Cholesky's factorization with pivoting.

    With `rough`, R is in single precision where that is accurate enough. It then takes half the
    time and memory, and each step that it gives gains a few digits rather than all of them.
    """
    block, lengths = gram.block(indices), gram.lengths[indices] ** 2 + gram.lift**2
    if rough:
        factor = _factor(block, lengths, gram.lift, candidates, np.float32)
        if factor.size[0] and _gains_a_digit(factor):
            return factor
        del factor
    return _factor(block, lengths, gram.lift, candidates, np.float64)


def _factor(
    block: np.ndarray, lengths: np.ndarray, lift: float, candidates: np.ndarray, precision: type
) -> Factor:
    """A factor in this precision. In single precision it holds all the candidates, or none."""
    m, rank = len(candidates), 0
    room = min(len(block), 2 * m + 100) + 1
    R: np.ndarray = np.empty((room, room), precision)
    basis = np.empty(room, dtype=np.int64)
    if m:
        # LAPACK needs rows that follow each other without gaps, so it works in the front of R.
        lifted = R.ravel()[: m * m].reshape(m, m)
        gather(lifted, block, candidates, candidates, lift**2)
        if precision is np.float64:
            lifted, order = pivoted_cholesky(lifted, 256 * EPS * lengths[candidates].max())
            rank, candidates = len(lifted), candidates[order]
        elif (triangle := cholesky(lifted)) is not None:
            lifted, rank = triangle, m
        # Rows move to their places from the last to the first, so that none is overwritten.
        for i in reversed(range(0, rank, 64)):
            R[i : min(i + 64, rank), i:rank] = lifted[i : i + 64, i:rank]
        basis[:rank] = candidates[:rank]
    return Factor(False, block, lengths, lift, R, np.empty((0, 0)), basis, np.full(1, rank))


def _gains_a_digit(factor: Factor) -> bool:
    """Whether solving a trial system with R leaves an error of under a tenth."""
    basis = factor.basis[: factor.size[0]]
    wanted = np.cos(np.arange(len(basis)) ** 2.0)  # numbers with no pattern
    x, reached = wanted.copy(), np.zeros(len(factor.matrix))
    solve_transposed(factor.R, x)
    solve(factor.R, x)
    add_rows(reached, factor.matrix, basis, x)
    # The error of a step lies mostly along directions in which K is small, so it is measured in x.
    error = reached[basis] + factor.lift**2 * x.sum() - wanted
    solve_transposed(factor.R, error)
    solve(factor.R, error)
    return bool(np.abs(error).max() < np.abs(x).max() / 10)


@compiled
def append(factor: Factor, j: int, u: np.ndarray) -> bool:
    """Add point j to the basis, unless it is a combination Σ uᵢxᵢ of the points there."""
    m = factor.size[0]
    u = u[:m]
    if factor.explicit:
        _project_features(factor, j, u)
    else:
        for i in range(m):
            u[i] = factor.matrix[j, factor.basis[i]] + factor.lift**2
        solve_transposed(factor.R, u)
    for i in range(m):
        factor.R[i, m] = u[i]
    covered = dot(u, u)
    solve(factor.R, u)

    if factor.explicit:
        height = _height_of_features(factor, u)
    else:
        # The height is the distance from the span of the basis. Its square rounds at this scale.
        scale = factor.extent[j]
        for i in range(m):
            scale += u[i] * u[i] * factor.extent[factor.basis[i]]
        square = factor.extent[j] - covered
        height = math.sqrt(square) if square > 8 * EPS * scale else 0.0
    if not height > 0:
        return False
    factor.R[m, m], factor.basis[m], factor.size[0] = height, j, m + 1
    return True


@compiled
def _project_features(factor: Factor, j: int, column: np.ndarray) -> None:
    """Orthogonalize point j against the basis by Gram-Schmidt, twice for accuracy.

    The coefficients go in `column`, and the remainder in the next row of Q.
    """
    rest = factor.Q[len(column)]
    copy(rest, factor.matrix[j])
    for sweep in range(2):
        for i in range(len(column)):
            part = dot(rest, factor.Q[i])
            add(rest, -part, factor.Q[i])
            column[i] = column[i] + part if sweep else part


@compiled
def _height_of_features(factor: Factor, u: np.ndarray) -> float:
    """Normalize the remainder that `_project_features` left in Q, and return its length.

    Return 0 if in every feature it is only rounding, which means that the point is dependent.
    """
    rest = factor.Q[len(u)]
    rounding = 64 * EPS * (1 + math.sqrt(dot(u, u)))
    real = False
    for k in range(len(rest)):
        real |= abs(rest[k]) > rounding * factor.extent[k]
    if not real or len(u) == len(factor.Q) - 1:
        return 0.0
    height = math.sqrt(dot(rest, rest))
    for k in range(len(rest)):
        rest[k] /= height
    return height


@compiled
def _append_all(factor: Factor, candidates: np.ndarray) -> None:
    u = np.empty(len(factor.basis))
    for j in candidates:
        append(factor, j, u)


@compiled
def remove(factor: Factor, position: int) -> None:
    """Take the point at this position out of the basis, and rotate R back into a triangle."""
    R, m = factor.R, factor.size[0] - 1
    for i in range(m + 1):
        row = R[i, max(position, i - 1) : m + 1]
        copy(row[:-1], row[1:])
    for i in range(position, m):
        factor.basis[i] = factor.basis[i + 1]
        length = math.sqrt(R[i, i] ** 2 + R[i + 1, i] ** 2)
        cos, sin = R[i, i] / length, R[i + 1, i] / length
        rotate(R[i, i:m], R[i + 1, i:m], cos, sin)
        if factor.explicit:
            rotate(factor.Q[i], factor.Q[i + 1], cos, sin)
    factor.size[0] = m

"""Solve linear systems with an upper triangular R, of which only the first len(z) rows are used.

The NumPy forms are the textbook's substitutions. The compiled forms take four rows at a time, which
reads z a quarter as often and lets the processor fetch four rows at once.
"""

import numpy as np

from svm_course._support.jit import compiled, in_numpy, vectorized


@compiled
def solve_transposed(R: np.ndarray, z: np.ndarray) -> None:
    """z ← R⁻ᵀz."""
    for start in range(0, len(z), 4):
        end = min(start + 4, len(z))
        for i in range(start, end):
            z[i] /= R[i, i]
            for j in range(i + 1, end):
                z[j] -= z[i] * R[i, j]
        if end < len(z):
            p, q, r, s = R[start, end:], R[start + 1, end:], R[start + 2, end:], R[start + 3, end:]
            a, b, c, d, rest = z[start], z[start + 1], z[start + 2], z[start + 3], z[end:]
            for j in range(len(rest)):
                rest[j] -= a * p[j] + b * q[j] + c * r[j] + d * s[j]


@in_numpy(solve_transposed)
def _forward_substitution(R: np.ndarray, z: np.ndarray) -> None:
    for i in range(len(z)):
        z[i] = (z[i] - R[:i, i] @ z[:i]) / R[i, i]


@vectorized
def solve(R: np.ndarray, z: np.ndarray) -> None:
    """z ← R⁻¹z."""
    for start in range((len(z) - 1) // 4 * 4, -1, -4):
        end = min(start + 4, len(z))
        if end < len(z):
            p, q, r, s = R[start, end:], R[start + 1, end:], R[start + 2, end:], R[start + 3, end:]
            a, b, c, d, known = 0.0, 0.0, 0.0, 0.0, z[end:]
            for j in range(len(known)):
                x = known[j]
                a, b, c, d = a + p[j] * x, b + q[j] * x, c + r[j] * x, d + s[j] * x
            for k, part in enumerate((a, b, c, d)):
                z[start + k] -= part
        for i in range(end - 1, start - 1, -1):
            for j in range(i + 1, end):
                z[i] -= R[i, j] * z[j]
            z[i] /= R[i, i]


@in_numpy(solve)
def _back_substitution(R: np.ndarray, z: np.ndarray) -> None:
    for i in reversed(range(len(z))):
        z[i] = (z[i] - R[i, i + 1 : len(z)] @ z[i + 1 :]) / R[i, i]

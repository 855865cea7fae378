"""Over-relaxation: how far past the top of its parabola each step of a solver should go.

Where the points are coupled, later steps push the same way as earlier ones, so longer steps save
up to half of them. Where K is nearly diagonal, each step is final, and a longer one only has to be
taken back. The coupling is the mean sum of squares in a row of K, off the diagonal and relative to
the diagonal's entry.
"""

import numpy as np

from svm_course._support.jit import compiled
from svm_course.exact.loops import dot


def stretch_for(coupling: float) -> float:
    """The factor for each step. It follows the best one for a random K, up to a safe 1.4."""
    return 1 + 0.4 * min(1.0, 2 * coupling)


@compiled
def coupling_of(K: np.ndarray) -> float:
    """The coupling, from the differences of a few pairs of rows, since SMO moves pairs."""
    n, squares, own = len(K), 0.0, 0.0
    for i in range(0, n // 2, n // 8 + 1):
        a, b = K[i], K[n - 1 - i]
        squares += dot(a, a) - 2 * dot(a, b) + dot(b, b)
        own += (a[i] - b[i]) ** 2 + (a[n - 1 - i] - b[n - 1 - i]) ** 2
    return squares / own - 1 if squares > own > 0 else 0.0

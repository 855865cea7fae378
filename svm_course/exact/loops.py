"""Small compiled loops over vectors."""

import numpy as np

from svm_course._support.jit import compiled, vectorized


@vectorized
def dot(a: np.ndarray, b: np.ndarray) -> float:
    """a·b, over the length of a."""
    total = 0.0
    for k in range(len(a)):
        total += a[k] * b[k]
    return total


@compiled
def add(vector: np.ndarray, amount: float, other: np.ndarray) -> None:
    """vector += amount·other, over the length of vector."""
    for k in range(len(vector)):
        vector[k] += amount * other[k]


@compiled
def add_rows(vector: np.ndarray, matrix: np.ndarray, rows: np.ndarray, amounts: np.ndarray) -> None:
    """vector += amounts @ matrix[rows], without copying the rows, and four at a time."""
    quads = len(rows) - len(rows) % 4
    for k in range(0, quads, 4):
        p, q, r, s = matrix[rows[k]], matrix[rows[k + 1]], matrix[rows[k + 2]], matrix[rows[k + 3]]
        a, b, c, d = amounts[k], amounts[k + 1], amounts[k + 2], amounts[k + 3]
        for j in range(len(vector)):
            vector[j] += a * p[j] + b * q[j] + c * r[j] + d * s[j]
    for k in range(quads, len(rows)):
        add(vector, amounts[k], matrix[rows[k]])


@compiled
def gather(matrix: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """matrix[rows][:, columns]. A negative row is left for the caller to fill."""
    block = np.empty((len(rows), len(columns)))
    for i in range(len(rows)):
        if rows[i] >= 0:
            source, row = matrix[rows[i]], block[i]
            for j in range(len(columns)):
                row[j] = source[np.uint64(columns[j])]
    return block


@compiled
def argmax(values: np.ndarray) -> int:
    """The position of the first largest value.

    Read as integers, with the negative ones flipped, floats keep their order. That form of the
    search is one that the compiler can run on several values at once.
    """
    bits = values.view(np.int64)
    largest = -(2**63)
    for k in range(len(bits)):
        largest = max(largest, bits[k] ^ ((bits[k] >> 63) & (2**63 - 1)))
    largest ^= (largest >> 63) & (2**63 - 1)
    for k in range(len(bits)):
        if bits[k] == largest:
            return k
    return 0

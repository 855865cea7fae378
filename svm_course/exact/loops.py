"""The innermost loops over vectors, each compiled and each with its NumPy form."""

import numpy as np

from svm_course._support.jit import compiled, in_numpy, vectorized


@vectorized
def dot(a: np.ndarray, b: np.ndarray) -> float:
    """a·b, over the length of a."""
    total = 0.0
    for k in range(len(a)):
        total += a[k] * b[k]
    return total


@in_numpy(dot)
def _dot(a: np.ndarray, b: np.ndarray) -> float:
    return a.dot(b[: len(a)])


@compiled
def copy(vector: np.ndarray, source: np.ndarray) -> None:
    """Copy into vector, over its length. The source may overlap it, if it starts later."""
    for k in range(len(vector)):
        vector[k] = source[k]


@in_numpy(copy)
def _copy(vector: np.ndarray, source: np.ndarray) -> None:
    vector[:] = source[: len(vector)]


@compiled
def add(vector: np.ndarray, amount: float, other: np.ndarray) -> None:
    """vector += amount·other, over the length of vector."""
    for k in range(len(vector)):
        vector[k] += amount * other[k]


@in_numpy(add)
def _add(vector: np.ndarray, amount: float, other: np.ndarray) -> None:
    vector += amount * other[: len(vector)]


@compiled
def add_difference(vector: np.ndarray, amount: float, a: np.ndarray, b: np.ndarray) -> None:
    """vector += amount·(a − b)."""
    for k in range(len(vector)):
        vector[k] += amount * (a[k] - b[k])


@in_numpy(add_difference)
def _add_difference(vector: np.ndarray, amount: float, a: np.ndarray, b: np.ndarray) -> None:
    vector += amount * (a - b)


@compiled
def add_product(vector: np.ndarray, amount: float, matrix: np.ndarray, other: np.ndarray) -> None:
    """vector += amount·(matrix @ other)."""
    for k in range(len(vector)):
        vector[k] += amount * dot(other, matrix[k])


@in_numpy(add_product)
def _add_product(vector: np.ndarray, amount: float, matrix: np.ndarray, other: np.ndarray) -> None:
    vector += amount * (matrix @ other)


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


@in_numpy(add_rows)
def _add_rows(
    vector: np.ndarray, matrix: np.ndarray, rows: np.ndarray, amounts: np.ndarray
) -> None:
    for k in range(0, len(rows), 64):  # A few rows are copied at a time, to bound the memory.
        vector += amounts[k : k + 64] @ matrix[rows[k : k + 64]]


@compiled
def rotate(a: np.ndarray, b: np.ndarray, cos: float, sin: float) -> None:
    """Turn each pair (aₖ, bₖ) by one angle: a Givens rotation."""
    for k in range(len(a)):
        a[k], b[k] = cos * a[k] + sin * b[k], cos * b[k] - sin * a[k]


@in_numpy(rotate)
def _rotate(a: np.ndarray, b: np.ndarray, cos: float, sin: float) -> None:
    a[:], b[:] = cos * a + sin * b, cos * b - sin * a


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


@in_numpy(gather)
def _gather(matrix: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return matrix[np.maximum(rows, 0)[:, None], columns]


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


@in_numpy(argmax)
def _argmax(values: np.ndarray) -> int:
    return int(values.argmax())

"""The innermost loops over vectors, each compiled and each with its NumPy form."""

import numpy as np

from svm_course._support.jit import compiled, in_numpy, vectorized

LOWEST = -(2**63)  # below the rank of every value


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
    """vector += amount·(matrix @ other), over the length of vector."""
    for k in range(len(vector)):
        vector[k] += amount * dot(other, matrix[k])


@in_numpy(add_product)
def _add_product(vector: np.ndarray, amount: float, matrix: np.ndarray, other: np.ndarray) -> None:
    vector += amount * (matrix[: len(vector)] @ other)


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
        vector += amounts[k : k + 64] @ matrix[rows[k : k + 64], : len(vector)]


@compiled
def rotate(a: np.ndarray, b: np.ndarray, cos: float, sin: float) -> None:
    """Turn each pair (aₖ, bₖ) by one angle: a Givens rotation."""
    for k in range(len(a)):
        a[k], b[k] = cos * a[k] + sin * b[k], cos * b[k] - sin * a[k]


@in_numpy(rotate)
def _rotate(a: np.ndarray, b: np.ndarray, cos: float, sin: float) -> None:
    a[:], b[:] = cos * a + sin * b, cos * b - sin * a


@compiled
def gather(
    block: np.ndarray, matrix: np.ndarray, rows: np.ndarray, columns: np.ndarray, plus: float
) -> None:
    """block[:] = matrix[rows][:, columns] + plus. A negative row is left for the caller to fill."""
    for i in range(len(rows)):
        if rows[i] >= 0:
            source, row = matrix[rows[i]], block[i]
            for j in range(len(columns)):
                row[j] = source[np.uint64(columns[j])] + plus


@in_numpy(gather)
def _gather(
    block: np.ndarray, matrix: np.ndarray, rows: np.ndarray, columns: np.ndarray, plus: float
) -> None:
    block[rows >= 0] = matrix[rows[rows >= 0, None], columns] + plus


@compiled
def ranked(value: float, k: int, n: int) -> int:
    """An integer that sorts as the value does, and holds its position k < n in its last bits.

    The compiler can take the maximum of several such integers at a time, which it cannot do with a
    value and a position that are kept apart. Of values that differ only in those last bits, the
    first ranks highest.
    """
    bits = int(np.float64(value).view(np.int64))
    # Read as integers, floats keep their order once the negative ones are flipped.
    return (bits ^ ((bits >> 63) & (2**63 - 1)) | _last_bits(n)) - k


@compiled
def position(rank: int, n: int) -> int:
    """The k that `ranked` put into this integer."""
    return ~rank & _last_bits(n)


@compiled
def _last_bits(n: int) -> int:
    """A mask with as many ones as n has binary digits, which its exponent as a float tells."""
    return (2 << ((int(np.float64(n).view(np.int64)) >> 52) - 1023)) - 1


@compiled
def argmax(values: np.ndarray) -> int:
    """The position of the largest value, apart from its last few bits."""
    best = LOWEST
    for k in range(len(values)):
        best = max(best, ranked(values[k], k, len(values)))
    return position(best, len(values))


@in_numpy(argmax)
def _argmax(values: np.ndarray) -> int:
    return int(values.argmax())

"""A kernel on strings, which compares the short words that they contain."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_course._support.inputs import as_objects, whole
from svm_course.kernels.base import Kernel

MAX_WORD = 100
DENSE = 0.1  # with this share of counts above zero, a dense product beats a sparse one


@dataclass(frozen=True)
class Spectrum(Kernel):
    """k(s, t) = Σᵤ countᵤ(s)·countᵤ(t), over all words u of `length` letters.

    Overlapping occurrences count, and so do case and spaces. A shorter string has no words.
    """

    length: int = 3

    proven = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "length", whole(self.length, "length"))
        if self.length > MAX_WORD:
            raise ValueError(f"length is {self.length}, but the limit is {MAX_WORD}. Lower it.")

    def inputs(self, X: Any, name: str = "X") -> np.ndarray:
        texts = as_objects(X, name)
        for row, text in enumerate(texts):
            if not isinstance(text, str):
                raise ValueError(
                    f"{self} compares strings, but {name} has {text!r} in row {row}, counting "
                    'from 0. Pass a flat list such as ["GATTACA", "TATA"].'
                )
        return texts

    def matrix(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        return self.against(Z)(X)

    def against(self, Z: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        vocabulary = _Vocabulary(Z, self.length)
        known = vocabulary.own_counts
        if isinstance(known, np.ndarray):
            return lambda X: vocabulary.counts(X) @ known.T
        dense = known.nnz >= DENSE * known.shape[0] * known.shape[1]
        columns = known.T.toarray() if dense else known.T.tocsr()

        def rows(X: np.ndarray) -> np.ndarray:
            counts = known if X is Z else vocabulary.counts(X)
            return counts.toarray() @ columns if dense else (counts @ columns).toarray()

        return rows

    def diagonal(self, X: np.ndarray) -> np.ndarray:
        counts = _Vocabulary(X, self.length).own_counts
        return (counts * counts).sum(axis=1)


class _Vocabulary:
    """The words that occur in some strings, numbered from 0.

    A word is read as a number whose digits are its letters. One too long for 64 bits is read in
    pieces, and after each piece the number so far is replaced by its rank among those that occur.
    """

    def __init__(self, texts: np.ndarray, length: int) -> None:
        alphabet = np.unique(_code_points(texts))
        self._length, self._base = length, len(alphabet) + 1  # the digit 0 is any other letter
        self._digit = np.zeros(alphabet.max(initial=0) + 2, dtype=np.int64)
        self._digit[alphabet] = np.arange(1, self._base)
        self._numbers: list[np.ndarray] = []  # for each piece, those that occur, in order
        self.own_counts = self.counts(texts)

    def counts(self, texts: np.ndarray) -> Any:
        """How often each word occurs in each text, as a matrix. The first call lists the words."""
        digits = self._digit.take(_code_points(texts), mode="clip")
        rows, starts = _places(texts, self._length)
        words = np.zeros(len(rows), dtype=np.int64)
        step = 32 // self._base.bit_length()
        for piece, first in enumerate(range(0, self._length, step)):
            for letter in range(first, min(first + step, self._length)):
                words = words * self._base + digits[starts + letter]
            if piece == len(self._numbers):
                numbers, words = np.unique(words, return_inverse=True)
                self._numbers.append(np.append(numbers, np.iinfo(np.int64).max))
            else:
                ranks = np.searchsorted(self._numbers[piece], words)
                known = self._numbers[piece][ranks] == words
                rows, starts, words = rows[known], starts[known], ranks[known]
        return _tally(rows, words, (len(texts), len(self._numbers[-1])))


def _tally(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> Any:
    """How often each (row, column) occurs: a sparse matrix, or a dense one without SciPy."""
    try:
        from scipy.sparse import csr_array
    except ImportError:
        counts = np.zeros(shape)
        np.add.at(counts, (rows, columns), 1)
        return counts
    return csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)


def _code_points(texts: np.ndarray) -> np.ndarray:
    """The letters of all the texts, end to end."""
    return np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), dtype="<u4")


def _places(texts: np.ndarray, length: int) -> tuple[np.ndarray, np.ndarray]:
    """For each occurrence of a word, its text and where it starts among the code points."""
    sizes = np.fromiter(map(len, texts), dtype=np.int64, count=len(texts))
    rows = np.repeat(np.arange(len(texts)), sizes)
    starts = np.flatnonzero(np.arange(len(rows)) + length <= np.cumsum(sizes)[rows])
    return rows[starts], starts

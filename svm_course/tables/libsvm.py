"""The LIBSVM format: on each line a label, then index:value for each feature that is not 0."""

import re

import numpy as np

from svm_course.tables.cells import MAX_CELLS, MAX_COLUMNS, number
from svm_course.tables.columns import Column

_NUMBER = r"[-+]?(?:\d+\.?\d*+|\.\d+)(?:[eE][-+]?\d+)?"
_LINE = re.compile(rf"({_NUMBER})(?:\s+qid:\d+)?((?:\s+\d{{1,9}}:{_NUMBER})*+)")


def read_libsvm(text: str, missing: list[str]) -> tuple[Column, ...]:
    """The column of labels and then the features, or nothing if the text is in another format.

    A file is taken for LIBSVM if its first line of more than one word is in that format.
    """
    first = re.search(r"(?m)^[ \t]*+([^#\s]++[ \t]++[^#\s][^#\n]*|[^#\n]*[,;|])", text)
    if not (first and _LINE.fullmatch(first[1].strip())):
        return ()
    examples: dict[int, tuple[str, dict[int, str]]] = {}
    for position, line in enumerate(text.split("\n"), 1):
        if line := line.partition("#")[0].strip():
            found = _LINE.fullmatch(line)
            words = found[2].replace(":", " ").split() if found else []
            pairs = dict(zip(map(int, words[::2]), words[1::2], strict=True))
            if not found or 2 * len(pairs) < len(words):
                raise ValueError(
                    f"Line {position} is not in the LIBSVM format: {line[:60]!r}. Write one "
                    "number for the label, then each index once, as in '+1 1:0.5 3:2'."
                )
            examples[position] = found[1], pairs
    used = set().union(*(pairs for _, pairs in examples.values()))
    indices = range(0 if 0 in used else 1, max(used, default=0) + 1)
    if len(examples) * len(indices) > MAX_CELLS or len(indices) > MAX_COLUMNS:
        raise ValueError(
            f"{len(examples):,} rows of {len(indices):,} features pass the limit of {MAX_CELLS:,} "
            f"cells or {MAX_COLUMNS:,} columns. scikit-learn's load_svmlight_file keeps it sparse."
        )
    matrix = np.zeros((len(examples), 1 + len(indices)))
    for row, (label, pairs) in zip(matrix, examples.values(), strict=True):
        row[[0, *(1 + j - indices.start for j in pairs)]] = [*map(float, [label, *pairs.values()])]
    matrix[np.isinf(matrix) | np.isin(matrix, [number(cell, ".") for cell in missing])] = np.nan
    rows, names = list(examples), ["label", *(f"feature {j}" for j in indices)]
    return tuple(Column(name, rows, (), x) for name, x in zip(names, matrix.T, strict=True))

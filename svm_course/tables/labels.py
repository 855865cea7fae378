"""Read a column as labels or categories, in which "None" can be a class and 1 is 1.0."""

import re
from collections import Counter

import numpy as np

from svm_course._support.inputs import listing
from svm_course.tables.advice import AmbiguityError, advise
from svm_course.tables.cells import MAX_CELLS, UNSAVED, is_missing
from svm_course.tables.columns import Column
from svm_course.tables.names import Names, as_names, fold, tidy

MAX_LENGTH = 200  # NumPy gives every string in an array the room of the longest.
MAX_CATEGORIES = 100


def read_labels(
    column: Column, missing_labels: Names, merge_case: bool
) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """A label for each row, which rows have one, and notes on how the cells were read."""
    name, notes = column.name, list[str]()
    numeric = np.isfinite(column.values) & (column.kind != "true/false")
    cells = column.cells or [f"{value:.15g}" for value in column.values]  # LIBSVM keeps no text.
    tidied = {cell: tidy(cell) for cell in set(cells)}
    words = np.array([tidied[cell] for cell in cells], dtype=object)
    if missing_labels is None:
        gaps = _gaps(name, set(words[~numeric]), numeric.any())
    else:
        declared = {"", *map(fold, as_names(missing_labels))}
        gaps = {word for word in tidied.values() if fold(word) in declared}
    present = np.array([word not in gaps for word in words])
    strays = Counter(words[present & ~numeric])
    # Among numbers, a word that recurs is a class, but one that stands alone is a typo.
    typo = column.is_feature and any(n == 1 and not is_missing(w) for w, n in strays.items())
    if isinstance(column.problem, AmbiguityError):
        raise column.problem
    if column.problem and (typo or UNSAVED in tidied):
        advice = column.problem.args[0]
        raise ValueError(advise(advice.fact, *advice.fixes[:-1]))  # The last would leave it out.
    if not present.any() or max(map(len, strays), default=0) > MAX_LENGTH:
        fault = "has a cell too long for a label" if present.any() else "holds no labels"
        raise ValueError(f"The column {name!r} {fault}. Choose another.")
    if written := sorted(gaps - {""}):
        fact = f"In {name!r}, {listing(written)} counts as missing."
        notes.append(advise(fact, ("count it as a class", "missing_labels", [])))
    if not strays:
        values = np.where(present, column.values, 0)
        whole = not (values % 1).any() and np.abs(values).max() < 2**53
        return values.astype(np.int64) if whole else values, present, notes
    if numeric.sum() > strays.total():  # Among classes such as 1, 2 and "3+", 1.0 is still 1.
        words[numeric] = [f"{value:.15g}" for value in column.values[numeric]]
    usual: dict[str, str] = {}
    spellings = Counter(words[present]).most_common() if merge_case else []
    respelled = {w: usual[fold(w)] for w, _ in spellings if usual.setdefault(fold(w), w) != w}
    if changes := [f"{old!r} as {new!r}" for old, new in respelled.items()]:
        fact = f"Read {listing(changes, 10, show=str)} in {name!r}."
        notes.append(advise(fact, ("keep capitals apart", "merge_case", False)))
    return np.array([respelled.get(word, word) for word in words]), present, notes


def _gaps(name: str, words: set[str], among_numbers: bool) -> set[str]:
    """The spellings that mean "no label"."""
    gaps = set(filter(is_missing, words))
    classes = words - gaps
    if among_numbers and not classes:
        return gaps
    if "NA" in gaps and classes and all(re.fullmatch("[A-Z]{2}", word) for word in classes):
        doubt = f"In {name!r}, 'NA' could be a class like {min(classes)!r}, or a missing value."
        choices = {"count 'NA' as a class": [], "count 'NA' as missing": ["NA"]}
        raise AmbiguityError(doubt, "missing_labels", choices)
    return {word for word in gaps if fold(word) != "none" and not (word == "-" and "+" in classes)}


def indicators(column: Column, words: np.ndarray) -> dict[str, np.ndarray]:
    """A column of 0s and 1s for each of the words, by its name."""
    values, n = np.unique(words).tolist(), len(words)
    if len(values) > min(MAX_CATEGORIES, max(5, n / 2), MAX_CELLS / n):
        fact = (
            f"{column.name!r} has {len(values):,} different values in {n:,} rows, such as "
            f"{values[0]!r}. That is too many for categories, and they are not plain numbers."
        )
        raise ValueError(advise(fact, column.leave_out))
    return {f"{column.name} = {value}": (words == value).astype(float) for value in values}

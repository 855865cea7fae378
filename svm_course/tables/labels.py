"""Read a column as labels, in which "None" can be a class and 1 is the same as 1.0."""

import re
from collections import Counter

import numpy as np

from svm_course._support.inputs import listing
from svm_course.tables.ambiguity import AmbiguityError
from svm_course.tables.cells import as_text, each, is_missing
from svm_course.tables.columns import Column
from svm_course.tables.names import Names, as_names, fold, tidy


def read_labels(
    column: Column, missing_labels: Names, merge_case: bool
) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """A label for each row, which rows have one, and notes on how the cells were read."""
    numeric = np.isfinite(column.values) & (column.kind != "true/false")
    words = each(column.cells, lambda cell: tidy(as_text(cell)), object)
    counts = Counter(words[~numeric])
    if missing_labels is None:
        gaps = _gaps(column.name, counts, numeric.any())
    else:
        declared = {"", *map(fold, as_names(missing_labels))}
        gaps = {word for word in set(words) if fold(word) in declared}
    present = each(words, lambda word: word not in gaps)
    if not present.any():
        raise ValueError(f"The column {column.name!r} holds no labels. Choose another.")
    notes = []
    if written := sorted(gaps - {""}):
        advice = "If it is a class, pass missing_labels=[]."
        notes.append(f"In {column.name!r}, {listing(written)} means no label. {advice}")
    strays = Counter(words[present & ~numeric])
    if column.problem and _is_fault(column, strays):
        raise column.problem
    if not strays:
        values = np.where(present, column.values, 0)
        whole = not (values % 1).any() and np.abs(values).max() < 2**53
        return values.astype(int) if whole else values, present, notes
    # Among classes such as 1, 2 and "3+", 1.0 is still 1.
    if numeric.sum() > strays.total():
        words[numeric] = [as_text(value) for value in column.values[numeric]]
    if merge_case:
        notes += _merge_case(words, present)
    return words, present, notes


def _is_fault(column: Column, strays: Counter[str]) -> bool:
    """Among numbers, a word that recurs is a class, but one that stands alone is a typo."""
    if isinstance(column.problem, AmbiguityError):
        return True
    return column.kind == "numbers" and any(
        count == 1 and not is_missing(word) for word, count in strays.items()
    )


def _gaps(name: str, counts: Counter[str], among_numbers: bool) -> set[str]:
    """The spellings that mean "no label"."""
    gaps = {word for word in counts if is_missing(word)}
    classes = counts.keys() - gaps
    if among_numbers and not classes:
        return gaps
    if "NA" in gaps and classes and all(re.fullmatch("[A-Z]{2}", word) for word in classes):
        raise AmbiguityError(
            f"In column {name!r}, 'NA' could be a class like {listing(sorted(classes), 3)}, "
            "or mean that the label is missing.",
            "missing_labels",
            [[], ["NA"]],
        )
    return {word for word in gaps if fold(word) != "none" and not (word == "-" and "+" in classes)}


def _merge_case(words: np.ndarray, present: np.ndarray) -> list[str]:
    """Respell, in place, each label as its class is most often spelled."""
    usual: dict[str, str] = {}
    spellings = Counter(words[present]).most_common()
    respelled = {word: usual.setdefault(fold(word), word) for word, _ in spellings}
    words[present] = each(words[present], respelled.get, object)
    changes = [f"{old!r} as {new!r}" for old, new in respelled.items() if old != new]
    advice = "If they are different classes, pass merge_case=False."
    return [f"Read the label {listing(changes, 10, show=str)}. {advice}"] if changes else []

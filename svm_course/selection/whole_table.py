"""From any table of classes to a scaled, tuned and cross-validated RBF machine."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svm_course._support.inputs import listing
from svm_course.datasets import Table
from svm_course.selection.validation import GridSearch, search_steps

FOLDS = 5
MOST_CLASSES = 30
MOST_ROWS = 10_000
TUNING_ROWS = 1_000  # the search makes over a hundred fits, so it sees a sample of a long table
if sys.platform == "emscripten":  # Python in a browser has no compiler, and fits more slowly.
    MOST_ROWS, TUNING_ROWS = 3_000, 400
CS = (0.1, 1, 10, 100)
# For p standardized features, ‖x − z‖² is 2p on average, so the gammas are these over p.
GAMMAS = (0.03, 0.1, 0.3, 1, 3, 10)


@dataclass(frozen=True)
class Step:
    """The search so far and, in the last step only, its best cell cross-validated on every row."""

    done: float
    search: GridSearch
    final: GridSearch | None = None


def prepared(table: Table) -> Table:
    """The rows that a study can use, with further notes on what it leaves out or does otherwise."""
    y = table.y.astype(str) if table.y.dtype.kind == "f" else table.y
    classes, counts = np.unique(y, return_counts=True)
    if len(classes) > MOST_CLASSES:
        raise ValueError(
            f"{table.label_name!r} has {len(classes):,} different values, and the limit is "
            f"{MOST_CLASSES} classes. Choose a column that names a group, not a measurement."
        )
    if np.count_nonzero(counts > 1) < 2:
        raise ValueError(
            f"Cross-validation needs two classes with at least two rows each, and "
            f"{table.label_name!r} lacks them. Add rows, or choose another label."
        )
    lone = classes[counts == 1]
    kept = ~np.isin(y, lone)
    usable = _thinned(replace(table, X=table.X[kept], y=y[kept]), MOST_ROWS)
    if (usable.X[0] == usable.X).all():
        raise ValueError("The chosen columns are the same in every row. Choose one that varies.")
    return replace(usable, notes=(*table.notes, *_notes(usable, lone, int(kept.sum()))))


def _notes(usable: Table, lone: np.ndarray, rows: int) -> Iterator[str]:
    classes, counts = np.unique(usable.y, return_counts=True)
    if len(lone):
        yield f"Left out {listing(lone.tolist())}: a class of one row cannot be cross-validated."
    if counts.min() < FOLDS:
        yield (
            f"Class {classes[counts.argmin()].item()!r} has only {counts.min()} rows, so there "
            f"are {counts.min()} folds instead of {FOLDS}."
        )
    if rows > len(usable.y):
        yield f"Used a random sample of {len(usable.y):,} of the {rows:,} rows."
    if len(usable.y) > TUNING_ROWS:
        yield (
            f"C and gamma are chosen on a sample of about {TUNING_ROWS:,} rows, "
            f"then cross-validated on all {len(usable.y):,}."
        )


def _thinned(table: Table, n: int) -> Table:
    """About n rows, with each class at its share, except that none drops below one row a fold."""
    if len(table.y) <= n:
        return table
    rng, drawn = np.random.default_rng(0), []
    for label in table.classes:
        members = rng.permutation(np.flatnonzero(table.y == label))
        drawn.append(members[: max(FOLDS, len(members) * n // len(table.y))])
    rows = np.sort(np.concatenate(drawn))
    return replace(table, X=table.X[rows], y=table.y[rows])


def study_steps(table: Table, balanced: bool = False) -> Iterator[Step]:
    """Study a `prepared` table, one fold at a time, scaling inside each fold.

    With `balanced`, all classes have the same total weight, both in training and in the score.
    """
    options: dict[str, Any] = {"scale": True}
    if balanced:
        options |= {"class_weight": "balanced", "scoring": "balanced_accuracy"}
    folds = min(FOLDS, int(np.unique(table.y, return_counts=True)[1].min()))
    sample, gammas = _thinned(table, TUNING_ROWS), [g / table.X.shape[1] for g in GAMMAS]
    share = 0.95 if sample is table else 0.6
    for search in search_steps(sample.X, sample.y, CS, gammas, folds, **options):
        yield Step(share * search.done, search)
    best = [search.best_C], [search.best_gamma]
    for final in search_steps(table.X, table.y, *best, folds, **options):
        yield Step(share + (1 - share) * final.done, search, final if final.done == 1 else None)

"""The student's own table, in two steps: read the sheet, then choose its label and features."""

import sys
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from svm_course._support.inputs import listing
from svm_course.tables.cells import Cell
from svm_course.tables.columns import Column, read_columns
from svm_course.tables.grid import Row, read_grid
from svm_course.tables.labels import read_labels
from svm_course.tables.layout import find_layout, rows_named
from svm_course.tables.names import Names, as_names, find, find_all, fold
from svm_course.tables.table import Table
from svm_course.tables.upload import Source, load

_MAX_LABEL_LENGTH = 200


@dataclass(frozen=True, eq=False)
class Sheet:
    """A file's columns, each with its name and kind, before any is chosen as the label."""

    name: str
    columns: tuple[Column, ...]
    notes: tuple[str, ...]
    rows: list[Row] = field(repr=False)

    @property
    def kinds(self) -> dict[str, str]:
        """Each column's kind, by its name."""
        return {column.name: column.kind for column in self.columns}

    def table(
        self,
        label: str,
        features: Names = None,
        *,
        ignore: Names = None,
        missing_labels: Names = None,
        merge_case: bool = True,
    ) -> Table:
        """The complete rows of the chosen columns. Its `notes` say what was left out."""
        target = self._label_column(label)
        chosen, column_notes = self._choose_features(target, features, ignore)
        y, labeled, label_notes = read_labels(target, missing_labels, merge_case)
        gaps = {target.name: ~labeled} | {c.name: np.isnan(c.values) for c in chosen}
        complete, row_notes = self._complete_rows(gaps)
        y = _checked_labels(y[complete], target.name, label_notes + row_notes)
        notes = [*self.notes, *column_notes, *label_notes, *row_notes]
        return Table(
            X=np.column_stack([column.values[complete] for column in chosen]),
            y=y,
            feature_names=tuple(column.name for column in chosen),
            name=self.name,
            label_name=target.name,
            notes=(*notes, *self._lone_classes(y, complete)),
        )

    def _label_column(self, label: str) -> Column:
        try:
            return self.columns[find(label, list(self.kinds), "column")]
        except ValueError as error:
            advice = "If these are not the columns' names, pass header_row= or separator=."
            raise ValueError(f"{error} {advice}") from None

    def _named(self, names: Names) -> list[Column]:
        return [self.columns[j] for j in find_all(names, list(self.kinds), "column")]

    def _choose_features(
        self, target: Column, features: Names, ignore: Names
    ) -> tuple[list[Column], list[str]]:
        unwanted = [] if ignore is None else as_names(ignore)
        ignored = {target, *(self._named(unwanted) if unwanted else [])}
        offered = list(self.columns) if features is None else self._named(features)
        if features is not None and target in offered:
            raise ValueError(f"{target.name!r} is the label, so it cannot be a feature too.")
        offered = [column for column in offered if column not in ignored]
        chosen = [column for column in offered if features is not None or column.is_feature]
        if not chosen:
            kinds = listing((f"{name!r} ({kind})" for name, kind in self.kinds.items()), show=str)
            raise ValueError(
                f"No column of numbers is left to be a feature. The columns are {kinds}. "
                "A cell should hold the number alone, with any unit in the header."
            )
        for column in chosen:
            if column.problem:
                raise column.problem
        notes = [column.note for column in chosen if column.note]
        if unfit := [c for c in offered if features is None and not c.is_feature]:
            reasons = listing((f"{c.name!r} ({c.kind})" for c in unfit), 100, show=str)
            notes.insert(0, f"Left out the column{'s' * (len(unfit) > 1)} {reasons}.")
        return chosen, notes

    def _complete_rows(self, gaps: dict[str, np.ndarray]) -> tuple[np.ndarray, list[str]]:
        incomplete = np.any(list(gaps.values()), axis=0)
        if not incomplete.any():
            return ~incomplete, []
        worst = sorted((name for name in gaps if gaps[name].any()), key=lambda n: -gaps[n].sum())
        where = listing((f"{name!r} ({gaps[name].sum():,})" for name in worst), 10, show=str)
        if incomplete.all():
            raise ValueError(
                f"Every row lacks a value, in {where}. Leave the emptiest out with ignore=[...]."
            )
        rows = rows_named([self.rows[i] for i in np.flatnonzero(incomplete)])
        return ~incomplete, [f"Left out {rows} for missing values in {where}."]

    def _lone_classes(self, y: np.ndarray, complete: np.ndarray) -> list[str]:
        """A class of one among well-filled classes is most often a misspelling."""
        classes, first, counts = np.unique(y, return_index=True, return_counts=True)
        if y.dtype.kind != "U" or len(y) < 5 * len(classes):
            return []
        kept = np.flatnonzero(complete)
        lone = [
            f"{str(classes[k])!r} (row {self.rows[kept[first[k]]]})"
            for k in np.flatnonzero(counts == 1)
        ]
        return [f"Only one row has {listing(lone, 10, show=str)}. Is it a typo?"] if lone else []


def _checked_labels(y: np.ndarray, name: str, notes: list[str]) -> np.ndarray:
    if y.dtype == object:
        # NumPy gives every string the room of the longest.
        if max(map(len, y)) > _MAX_LABEL_LENGTH:
            raise ValueError(
                f"{name!r} has a cell of more than {_MAX_LABEL_LENGTH} characters, which is too "
                "long for a label. Choose another column, or shorten the cell."
            )
        y = y.astype(str)
    if (y == y[0]).all():
        sameness = (
            f"Every usable row has {y[0].item()!r} in {name!r}, and an SVM needs two classes."
        )
        raise ValueError(" ".join([sameness, *(notes or ["Choose another label."])]))
    return y


def read_sheet(
    source: Source,
    *,
    sheet: str | None = None,
    header_row: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    missing: Names = None,
) -> Sheet:
    """Read a CSV, TSV or xlsx file of up to 10 MB from a path, bytes, an open file or an upload.

    The options settle what the file leaves open: the workbook's `sheet`, the number of the
    `header_row` (0 for none), the `separator` between cells, the `decimal` mark ("." or ","),
    the `encoding`, and further cells that mean `missing`, such as -999.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    name, content = load(source)
    grid = read_grid(content, sheet, separator, encoding)
    layout = find_layout(grid, header_row)
    gaps: list[Cell] = [] if missing is None else [fold(cell) for cell in as_names(missing)]
    columns = read_columns(layout, grid.separator, decimal, gaps)
    return Sheet(name, columns, (*grid.notes, *layout.notes), layout.body)


def read_table(
    source: Source,
    label: str,
    features: Names = None,
    *,
    ignore: Names = None,
    missing_labels: Names = None,
    merge_case: bool = True,
    **options: Any,
) -> Table:
    """Read your own CSV, TSV or xlsx file, and print which rows and columns were left out.

    `label` names the column to predict. The features are the other columns of numbers, less those
    in `ignore`, unless `features` lists them. `missing_labels` lists the labels that mean "no
    label", and `merge_case=False` keeps "Aa" apart from "aa". `options` go to `read_sheet`.
    """
    table = read_sheet(source, **options).table(
        label, features, ignore=ignore, missing_labels=missing_labels, merge_case=merge_case
    )
    # A note quotes the student's own words, which the terminal may have no letters for.
    terminal = getattr(sys.stdout, "encoding", None) or "utf-8"
    for note in table.notes:
        print(note.encode(terminal, "backslashreplace").decode(terminal))
    return table

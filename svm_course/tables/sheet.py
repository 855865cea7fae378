"""The student's own table, in two steps: read the sheet, then choose its label and features."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from svm_course._support.inputs import listing
from svm_course.tables import layout, text, workbook
from svm_course.tables.advice import advise
from svm_course.tables.columns import Column, giveaway, read_columns
from svm_course.tables.labels import indicators, read_labels
from svm_course.tables.libsvm import read_libsvm
from svm_course.tables.names import Names, as_names, find, find_all, fold
from svm_course.tables.source import load
from svm_course.tables.table import Table


@dataclass(frozen=True, eq=False)
class Sheet:
    """A file's columns, each with its name and kind, before any is chosen as the label."""

    name: str
    columns: tuple[Column, ...]
    notes: tuple[str, ...]
    rows: list[int] = field(repr=False)
    label: str | None = None  # the label's column, in a format that has it built in

    @property
    def kinds(self) -> dict[str, str]:
        """Each column's kind, by its name."""
        return {column.name: column.kind for column in self.columns}

    def choose(self, features: Names = None, ignore: Names = None) -> list[Column]:
        """The columns in `features`, or else the columns of numbers, less those in `ignore`."""
        names, unwanted = list(self.kinds), [] if ignore is None else as_names(ignore)
        ignored = {find(name, names, "column") for name in unwanted}
        usual = [j for j, column in enumerate(self.columns) if column.is_feature]
        wanted = usual if features is None else find_all(features, names, "column")
        return [self.columns[j] for j in wanted if j not in ignored]

    def table(
        self,
        label: str | None = None,
        features: Names = None,
        *,
        ignore: Names = None,
        missing_labels: Names = None,
        merge_case: bool = True,
    ) -> Table:
        """The complete rows of the chosen columns. Its `notes` say what was left out."""
        target = self._target(self.label if label is None else label)
        ignore = [] if ignore is None else as_names(ignore)
        chosen = [c for c in self.choose(features, ignore) if features is not None or c != target]
        if target in chosen:
            raise ValueError(f"{target.name!r} is the label, so it cannot be a feature too.")
        notes = [*self.notes, *(self._left_out(target, ignore) if features is None else ())]
        if not chosen:
            kinds = listing((f"{name!r} ({kind})" for name, kind in self.kinds.items()), show=str)
            fact = f"No column of numbers is left to be a feature. The columns are {kinds}."
            raise ValueError(advise(fact, ("use text or identifiers", "features", ...)))
        y, labeled, label_notes = read_labels(target, missing_labels, merge_case)
        words, gaps = {}, {target: ~labeled}
        for column in chosen:
            if column.kind == "text":
                words[column], present, said = read_labels(column, missing_labels, merge_case)
                notes += [*said, f"Made a column of 0s and 1s for each value of {column.name!r}."]
            elif column.problem:
                raise column.problem
            gaps[column] = ~present if column in words else np.isnan(column.values)
            notes += [column.note] * bool(column.note)
        kept = ~np.any(list(gaps.values()), axis=0)
        notes += [*label_notes, *self._losses(gaps, kept, y, target)]
        if not kept.any() or (y[kept] == y[kept][0]).all():
            fact = "Every row lacks a value."
            if kept.any():
                fact = f"Every usable row has {y[kept][0].item()!r}, and an SVM needs two classes."
            told = " ".join([fact, *(getattr(note, "fact", note) for note in notes)])
            raise ValueError(advise(told, *(f for n in notes for f in getattr(n, "fixes", ()))))
        notes += [note for c in chosen if c.is_feature for note in giveaway(c, kept, y)]
        X: list[tuple[str, np.ndarray]] = []
        for c in chosen:
            X += indicators(c, words[c][kept]).items() if c in words else [(c.name, c.values[kept])]
        names, values = zip(*X, strict=True)
        return Table(np.column_stack(values), y[kept], names, self.name, "", target.name, (*notes,))

    def _target(self, label: str | None) -> Column:
        if label is None:
            raise ValueError(f"Name the column to predict. Choose from {listing(self.kinds)}.")
        try:
            return self.columns[find(label, list(self.kinds), "column")]
        except ValueError as error:
            fixes = layout.OTHER_HEADER, layout.OTHER_SEPARATOR
            raise ValueError(advise(str(error), *fixes)) from None

    def _left_out(self, target: Column, ignore: list[Any]) -> Iterator[str]:
        offered = self.choose(list(self.kinds), ignore) if ignore else self.columns
        if unfit := [c for c in offered if not c.is_feature and c != target]:
            reasons = listing((f"{c.name!r} ({c.kind})" for c in unfit), 100, show=str)
            guessed = any(c.kind in ("identifiers", "mostly empty") for c in unfit)
            fixes = [("use a column all the same", "features", ...)] * guessed
            yield advise(f"Left out the column{'s' * (len(unfit) > 1)} {reasons}.", *fixes)

    def _losses(
        self, gaps: dict[Column, np.ndarray], kept: np.ndarray, y: np.ndarray, target: Column
    ) -> Iterator[str]:
        """Notes on the incomplete rows, and on each class that is lost or has only one row."""
        rows, labeled = np.array(self.rows), ~gaps[target]
        if not kept.all():
            worst = sorted((c for c in gaps if gaps[c].any()), key=lambda c: -gaps[c].sum())
            where = listing((f"{c.name!r} ({gaps[c].sum():,})" for c in worst), 10, show=str)
            fact = f"Left out {layout.rows_named(rows[~kept].tolist())} for missing values in"
            fixes = [c.leave_out for c in worst if c != target and 2 * kept.sum() < labeled.sum()]
            yield advise(f"{fact} {where}.", *fixes[:1])
        classes, codes, sizes = np.unique(y[labeled], return_inverse=True, return_counts=True)
        # Labels that hardly repeat are a quantity or names, not classes.
        if sizes.max() == 1 or (y.dtype.kind != "U" and 2 * len(classes) > labeled.sum()):
            return
        left = np.bincount(codes[kept[labeled]], minlength=len(classes))
        for k in np.flatnonzero((left < 2) & (left < sizes))[:30]:
            blamed = [c.name for c in gaps if gaps[c][labeled][codes == k].any()]
            fate = "has only one row left" if left[k] else "is lost"
            fact = f"The class {classes[k].item()!r} {fate}, for gaps in {listing(blamed)}."
            yield advise(fact, (f"leave {listing(blamed)} out", "ignore", blamed))
        alone = np.flatnonzero(labeled)[(sizes * left)[codes] == 1]
        if lone := [f"{y[i].item()!r} (row {rows[i]})" for i in alone]:
            yield f"Only one row has {listing(lone, show=str)}. Is it a typo?"


def read_sheet(
    source: Any,
    *,
    sheet: str | None = None,
    header_row: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    missing: Names = None,
) -> Sheet:
    """Read a CSV, TSV, xlsx or LIBSVM file from a path, bytes, an open file or an upload.

    The options settle what the file leaves open: the workbook's `sheet`, the number of the
    `header_row` (0 for none), the `separator` between cells, the `decimal` mark ("." or ","),
    an `encoding` other than UTF-8, and further cells that mean `missing`, such as -999.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    name, content = load(source)
    gaps = [] if missing is None else [fold(cell) for cell in as_names(missing)]
    # The content decides the format, because a file's ending is often wrong.
    if isinstance(content, bytes) and content.startswith(workbook.SIGNATURES):
        (rows, notes), separator, quoted = workbook.read_workbook(content, sheet), "", False
    else:
        content = text.decode(content, encoding)
        if sparse := read_libsvm(content, gaps):
            return Sheet(name, sparse, (), sparse[0].rows, sparse[0].name)
        (rows, separator), notes = text.split(content, separator), []
        quoted = content.count('\n"') >= len(rows) / 2
    header, body, more = layout.find_table(rows, header_row)
    headings = layout.headings(header, body, separator, quoted)
    columns = read_columns(headings, body, separator, decimal, gaps)
    if summaries := list(body)[len(columns[0].rows) :]:
        more.append(f"Left out {layout.rows_named(summaries)} as a total or summary of the rest.")
    return Sheet(name, tuple(columns), (*notes, *more), columns[0].rows)


def read_table(
    source: Any,
    label: str | None = None,
    features: Names = None,
    *,
    ignore: Names = None,
    missing_labels: Names = None,
    merge_case: bool = True,
    **options: Any,
) -> Table:
    """Read your own CSV, TSV, xlsx or LIBSVM file, and print which rows and columns were left out.

    `label` names the column to predict; a LIBSVM file needs none. The features are the other
    columns of numbers, less those in `ignore`, unless `features` lists them. A listed column of
    text becomes a column of 0s and 1s for each value. `missing_labels` lists the labels that mean
    "no label", and `merge_case=False` keeps "Aa" apart from "aa". `options` go to `read_sheet`.
    """
    table = read_sheet(source, **options).table(
        label, features, ignore=ignore, missing_labels=missing_labels, merge_case=merge_case
    )
    # A note quotes the student's own words, which the terminal may have no letters for.
    terminal = getattr(sys.stdout, "encoding", None) or "utf-8"
    for note in table.notes:
        print(note.encode(terminal, "backslashreplace").decode(terminal))
    return table

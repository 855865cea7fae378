"""Read the numbers in each column, and tell what kind of column it is."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np

from svm_course.tables.advice import AmbiguityError, Fix, advise
from svm_course.tables.cells import (
    UNSAVED,
    Rows,
    Stored,
    is_date,
    is_missing,
    is_whole,
    marks,
    number,
    numbers,
    unit,
)
from svm_course.tables.names import fold
from svm_course.tables.summaries import count_examples

FEWEST_IDS = 10  # Fewer measurements than this may well rise by chance.
# Identifiers and dates that repeat or are shuffled look like measurements but for their heading.
_ID = re.compile(r"(?i:(.*[ _.-])?id|id[ _.-].*|unnamed: [\d.]+)|.*[a-z](Id|ID)")
_DATE = re.compile(r"(?i)(.*[ _])?(date|timestamp)")
_TRUTH = {"true": 1.0, "false": 0.0}
_MARKS = {"read decimal points": ".", "read decimal commas": ","}


@dataclass(eq=False)
class Column:
    """One column of a sheet. `problem` is the error that using its `values` would raise."""

    name: str
    rows: list[int] = field(repr=False)
    cells: Sequence[str] = field(repr=False)
    values: np.ndarray = field(repr=False)  # NaN where the cell is not a number
    kind: str = "numbers"  # or true/false, identifiers, dates, text, mostly empty, empty
    problem: ValueError | None = None
    note: str = ""

    @property
    def is_feature(self) -> bool:
        """Does it become a feature unless the student says otherwise?"""
        return self.kind in ("numbers", "true/false")

    @property
    def leave_out(self) -> Fix:
        return f"leave {self.name!r} out", "ignore", [self.name]

    def quote(self, i: int) -> str:
        return f"Row {self.rows[i]}, column {self.name!r}: {self.cells[i][:60]!r}"


def read_columns(
    headings: list[str], body: Rows, separator: str, decimal: str | None, missing: list[str]
) -> list[Column]:
    """Every column that has a heading or a cell, without the summaries at its foot."""
    width = len(headings)
    padded = (r if len(r) == width else [*r, *[""] * (width - len(r))] for r in body.values())
    by_row = tuple(chain.from_iterable(padded))
    block, has_units = [by_row[j::width] for j in range(width)], unit("".join(by_row))
    shown = [decimal or _decimal_shown(cells) for cells in block]
    # A column that does not show its decimal mark takes the one on which the others agree.
    agreed = "".join(set(shown)) if len(set(shown) - {""}) == 1 else ""
    parsed = [
        (cells, numbers(cells, mark or agreed or "."))
        for cells, mark in zip(block, shown, strict=True)
    ]
    with np.errstate(all="ignore"):
        rows = list(body)[: count_examples(parsed, len(body))]
    counts, columns, sizes = Counter(headings), [], []
    # Columns to the left of the first heading name the rows, as pandas and R write them.
    first_named = next((j for j, heading in enumerate(headings) if heading), 0)
    for j, (heading, (cells, values)) in enumerate(zip(headings, parsed, strict=True)):
        if heading or any(cells):
            name = f"{heading} (column {j + 1})" if counts[heading] > 1 else heading
            name = name if heading else f"column {j + 1}"
            column = Column(name, rows, cells[: len(rows)], values[: len(rows)])
            sizes.append(_classify(column, missing))
            if column.kind == "numbers" and not column.problem:
                if has_units:
                    _check_units(column)
                if not decimal:
                    _check_decimal(column, shown[j] or agreed, separator)
            if column.kind == "numbers" and not column.problem:
                _find_role(column, body, j < first_named)
            columns.append(column)
    # Compare with the second fullest column, as the fullest may be names that run on past the data.
    full = min(sorted(sizes)[-2:], default=0)
    for column, size in zip(columns, sizes, strict=True):
        if column.is_feature and 2 * size < full:
            column.kind = "mostly empty"
    return columns


def _marked(cells: Sequence[str], among: Iterable[int]) -> Iterator[int]:
    """The positions of the cells that were typed with a point or a comma."""
    if "." in cells[0] or "." in (text := "".join(cells)) or "," in text:
        for i in among:
            if type(cell := cells[i]) is not Stored and ("." in cell or "," in cell):
                yield i


def _decimal_shown(cells: Sequence[str]) -> str:
    """The decimal mark that most of a column's cells need, or "" if none needs one."""
    readings = (marks(cells[i]) for i in _marked(cells, range(len(cells))))
    votes = Counter(islice((reading for reading in readings if reading != ".,"), 11))
    return max(votes, key=votes.__getitem__, default="")


def _classify(column: Column, missing: list[str]) -> int:
    """Set the column's kind by its cells, and return how many of them hold something."""
    if missing:
        declared = {cell for cell in set(column.cells) if fold(cell) in missing}
        blank = np.isin(column.values, [number(cell, ".") for cell in missing])
        blank |= [cell in declared for cell in column.cells]
        column.cells = ["" if gap else c for gap, c in zip(blank, column.cells, strict=True)]
        column.values[blank] = np.nan
    cells, read = column.cells, np.isfinite(column.values)
    unread = np.flatnonzero(~read).tolist()
    gaps = set(filter(is_missing, {cells[i] for i in unread}))
    strays = [i for i in unread if cells[i] not in gaps]
    sample = [cells[i] for i in strays[:200]]
    if not read.all() and UNSAVED in cells:
        fact = (
            f"Row {column.rows[cells.index(UNSAVED)]}, column {column.name!r} holds a formula with "
            "no saved value. Open the workbook in a spreadsheet, and save it again."
        )
        column.problem = ValueError(advise(fact, column.leave_out))
        return len(cells)
    if not strays:
        column.kind = "numbers" if read.any() else "empty"
    elif not read.any() and all(cells[i].casefold() in _TRUTH for i in strays):
        column.values[strays] = [_TRUTH[cells[i].casefold()] for i in strays]
        column.kind, column.note = "true/false", f"In {column.name!r}, true is 1, false 0."
    else:
        # A number with the other decimal mark is a typo, not a sign that the column is text.
        if 2 * len(strays) * np.mean([not marks(c) for c in sample]) > read.sum() + len(strays):
            column.kind = "dates" if all(map(is_date, sample[:10])) else "text"
        detail = " with this column's decimal mark" if marks(sample[0]) else ""
        more = f" ({len(strays):,} such cells in all)" if len(strays) > 1 else ""
        fact = f"{column.quote(strays[0])} is not a number{detail}{more}. Correct the file."
        skip = f"count {sample[0][:60]!r} as missing", "missing", [*missing, sample[0][:200]]
        column.problem = ValueError(advise(fact, skip, column.leave_out))
    return int(read.sum()) + len(strays)


def _check_units(column: Column) -> None:
    """5 beside $5 is dollars, but 5 beside 5% could be 500%, and €5 is not $5."""
    if not unit("".join(column.cells)):
        return
    nonzero = np.flatnonzero(np.nan_to_num(column.values)).tolist()
    units = {i: unit(column.cells[i]) for i in nonzero}
    counts = Counter(sign for sign in units.values() if sign)
    counts = Counter(units.values()) if "%" in counts else counts
    if len(counts) > 1:
        usual, odd = (next(i for i in units if units[i] == u) for u, _ in counts.most_common(2))
        fact = f"{column.quote(odd)} is not in the unit of {column.cells[usual]!r}. Use one unit."
        column.problem = ValueError(advise(fact, column.leave_out))


def _check_decimal(column: Column, mark: str, separator: str) -> None:
    """Ask about a cell such as 1.234, unless the file shows what its mark means."""
    other, values = "." if mark == "," else ",", column.values
    suspects = np.flatnonzero(np.abs(values) >= 1000 if mark else np.isfinite(values))
    marked = list(_marked(column.cells, suspects)) if suspects.size else []
    grouped = [i for i in marked if other in column.cells[i]]
    if not mark and marked and separator == "," and not grouped:
        fact = f"{column.quote(marked[0])} has a decimal point, as commas divide the cells."
        column.note = advise(fact, ("read decimal commas", "decimal", ","))
    elif not mark and marked:
        point, comma = (f"{number(column.cells[marked[0]], m):.15g}" for m in ".,")
        doubt = f"{column.quote(marked[0])} is {point} with a decimal point, {comma} with a comma."
        column.problem = AmbiguityError(doubt, "decimal", _MARKS)
    # Among 1,5 and 3,25, the cell 2.500 is as likely a slip of the mark as it is 2500.
    elif (
        grouped and (values % 1 > 0).any() and all(marks(column.cells[i]) == ".," for i in grouped)
    ):
        doubt = (
            f"{column.quote(grouped[0])} is {values[grouped[0]]:.15g} if {other!r} marks "
            f"thousands, but it may be a typo for {mark!r}. Correct the file if so."
        )
        column.problem = AmbiguityError(doubt, "decimal", {"read it as thousands": mark})


def _find_role(column: Column, body: Rows, names_rows: bool) -> None:
    """Mark a column of numbers that holds identifiers or dates, and not measurements.

    In a file sorted by class, an identifier would give the label away.
    """
    known = np.isfinite(column.values)
    x = column.values[known]
    n, rises, falls = len(x), np.sum(x[1:] > x[:-1]), np.sum(x[1:] < x[:-1])
    if is_whole(x):
        distinct = len(np.unique(x))
        # A number that repeats only because its whole row was pasted twice is still unique.
        rows = (tuple(body[k]) for k, has in zip(column.rows, known, strict=True) if has)
        unique = n >= FEWEST_IDS and distinct > 0.9 * n and distinct == len(set(rows))
        # Measurements in this range would be expected to tie in over ten of their n²/2 pairs.
        crowded = n * n / 2 > 10 * (x.max() - x.min() + 1)
        in_order = max(rises, falls) >= 0.9 * (n - 1)
        if names_rows or _ID.fullmatch(column.name) or (unique and (in_order or crowded)):
            column.kind = "identifiers"
        elif _DATE.fullmatch(column.name):
            column.kind = "dates"
    if column.is_feature and min(rises, falls) == 0 and rises + falls >= FEWEST_IDS:
        fact = f"The rows are in the order of {column.name!r}. Is it a measurement, or a counter?"
        column.note = column.note or advise(fact, column.leave_out)


def giveaway(column: Column, kept: np.ndarray, y: np.ndarray) -> Iterator[str]:
    """Ask about whole numbers that never repeat and sort the classes, as shuffled ids can."""
    x = column.values[kept]
    if len(x) >= FEWEST_IDS and is_whole(x) and len(np.unique(x)) == len(x):
        labels = y[kept][np.argsort(x)]
        if np.sum(labels[1:] != labels[:-1]) < len(np.unique(labels)) <= len(x) / 5:
            fact = f"{column.name!r} never repeats, and alone tells the classes apart. Is it an id?"
            yield advise(fact, column.leave_out)

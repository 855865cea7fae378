"""Tell what kind each column is, and read the numbers in it."""

import math
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Literal

import numpy as np

from svm_course.tables import cells as cell_says
from svm_course.tables.ambiguity import AmbiguityError
from svm_course.tables.cells import Cell
from svm_course.tables.grid import Row
from svm_course.tables.layout import Layout
from svm_course.tables.names import fold

Kind = Literal["numbers", "true/false", "identifiers", "dates", "text", "empty"]

_TRUTH = {"true": 1.0, "false": 0.0}
_THING = "(row|sample|case|record|obs|patient|subject|serial)"
_IDENTIFIER = re.compile(
    rf"(?i:(.*[ _.-])?id|id[ _.-].*|unnamed: [\d.]+|{_THING}[ _]?(id|number|num|no\.?))"
    r"|.*[a-z](Id|ID)"
)
# These could name a measurement, so they count only above numbers that never repeat.
_COUNTER = re.compile(rf"index|idx|#|n[or]\.?|n°|row ?names?|{_THING}")
_DATE = re.compile(r"(.*[ _])?(date|timestamp)")


@dataclass(frozen=True, eq=False)
class Column:
    """One column of a sheet. `problem` is the error that using it as a feature would raise."""

    name: str
    kind: Kind
    cells: np.ndarray = field(repr=False)
    values: np.ndarray = field(repr=False)  # NaN where the cell is not a number.
    problem: ValueError | None = None
    note: str = ""

    @property
    def is_feature(self) -> bool:
        """Does it become a feature unless the student says otherwise?"""
        return self.kind in ("numbers", "true/false")


def read_columns(
    layout: Layout, separator: str, decimal: str | None, missing: list[Cell]
) -> tuple[Column, ...]:
    """Every column that has a name or a cell. Cells equal to one of `missing` count as blank."""
    blank = ("",) * len(layout.header)
    block = np.array([row.cells + blank[len(row.cells) :] for row in layout.body], dtype=object)
    shown = [decimal or _decimal_of(cells) for cells in block.T]
    # A column that does not show its decimal mark takes the one on which the others agree.
    agreed = set(shown) - {""}
    common = agreed.pop() if len(agreed) == 1 else ""
    columns = []
    for j, (name, cells) in enumerate(zip(_unique(layout.header), block.T, strict=True)):
        if layout.header[j] or (cells != "").any():
            mark = shown[j] or common
            column = _read_column(name, cells, layout.body, mark or ".", missing)
            if not mark:
                column = _with_decimal_doubt(column, layout.body, separator)
            elif not decimal:
                column = _with_grouping_doubt(column, layout.body, mark)
            leading = not any(layout.header[: j + 1]) and any(layout.header)
            columns.append(_with_role(column, layout.header[j], leading))
    return tuple(columns)


def _unique(header: list[str]) -> list[str]:
    names = [name or f"column {j}" for j, name in enumerate(header, 1)]
    counts = Counter(names)
    return [f"{name} (column {j})" if counts[name] > 1 else name for j, name in enumerate(names, 1)]


def _has_mark(cell: Cell) -> bool:
    return isinstance(cell, str) and ("." in cell or "," in cell)


def _decimal_of(cells: np.ndarray) -> str:
    """The decimal mark that a column of numbers shows most often, or "" if it shows none."""
    sample = list(islice((cell for cell in cells if not cell_says.is_missing(cell)), 100))
    if 2 * sum(map(cell_says.is_number, sample)) < len(sample):
        return ""
    marks = filter(None, map(cell_says.decimal_shown, filter(_has_mark, cells)))
    votes = Counter(islice(marks, 25))
    return max(votes, key=votes.__getitem__, default="")


def _read_column(
    name: str, cells: np.ndarray, rows: list[Row], decimal: str, missing: list[Cell]
) -> Column:
    values, has_units = cell_says.numbers(cells, decimal)
    if missing:
        declared = cell_says.each(cells, lambda cell: fold(cell) in missing)
        declared |= np.isin(values, [cell_says.number(cell, ".") for cell in missing])
        cells, values = np.where(declared, "", cells), np.where(declared, np.nan, values)
    unread = np.flatnonzero(~np.isfinite(values))
    strays = unread[~cell_says.each(cells[unread], cell_says.is_missing)].tolist()
    numbers = np.isfinite(values).sum()
    if not strays:
        problem = _mixed_units(name, cells, values, rows) if has_units else None
        return Column(name, "numbers" if numbers else "empty", cells, values, problem)
    if not numbers and {fold(cell) for cell in set(cells[strays])} <= _TRUTH.keys():
        values = cell_says.each(cells, lambda cell: _TRUTH.get(fold(cell), math.nan), float)
        return Column(name, "true/false", cells, values, note=f"In {name!r}, true is 1, false 0.")
    # Numbers with the other decimal mark are typos too, not signs that the column is text.
    wordy = np.mean(~cell_says.each(cells[strays[:1000]], cell_says.is_number))
    kind: Kind = "numbers"
    if 2 * wordy * len(strays) > numbers + len(strays):
        kind = "dates" if all(map(cell_says.is_date, cells[strays[:10]])) else "text"
    return Column(name, kind, cells, values, _typo(name, cells, rows, strays, decimal))


def _where(name: str, cells: np.ndarray, rows: list[Row], i: int) -> str:
    return f"Row {rows[i]}, column {name!r}: {cell_says.as_text(cells[i])[:60]!r}"


def _typo(
    name: str, cells: np.ndarray, rows: list[Row], strays: list[int], decimal: str
) -> ValueError:
    other_mark = cell_says.decimal_shown(cells[strays[0]])
    detail = f" with {decimal!r} as the decimal mark" if other_mark else ""
    more = f" ({len(strays):,} such cells in all)" if len(strays) > 1 else ""
    return ValueError(
        f"{_where(name, cells, rows, strays[0])} is not a number{detail}{more}. Correct the cell, "
        f"list it in missing=[...], or leave the column out with ignore=[{name!r}]."
    )


def _mixed_units(
    name: str, cells: np.ndarray, values: np.ndarray, rows: list[Row]
) -> ValueError | None:
    """5 beside $5 is dollars, but 5 beside 5% could be 500%, and €5 is not $5."""
    units = {i: cell_says.unit(cells[i]) for i in np.flatnonzero(np.nan_to_num(values)).tolist()}
    if "%" not in units.values():
        units = {i: unit for i, unit in units.items() if unit}
    ranked = [unit for unit, _ in Counter(units.values()).most_common()]
    if len(ranked) < 2:
        return None
    usual, odd = (next(i for i in units if units[i] == unit) for unit in ranked[:2])
    return ValueError(
        f"{_where(name, cells, rows, odd)} is not in the same unit as {cells[usual]!r} in row "
        f"{rows[usual]}. Write the whole column in one unit."
    )


def _with_decimal_doubt(column: Column, rows: list[Row], separator: str) -> Column:
    """Name the doubt in 1.234 or 1,234 when nothing in the file shows the decimal mark."""
    marked = cell_says.each(column.cells, _has_mark)
    doubtful = np.flatnonzero(marked & np.isfinite(column.values)).tolist()
    if column.problem or not doubtful:
        return column
    if separator == "," and not any("," in column.cells[i] for i in doubtful):
        where = _where(column.name, column.cells, rows, doubtful[0])
        note = f"{where} has a decimal point, as commas divide the cells. If not, pass decimal=','."
        return replace(column, note=note)
    cell = column.cells[doubtful[0]]
    point, comma = (cell_says.as_text(cell_says.number(cell, mark)) for mark in ".,")
    doubt = (
        f"{_where(column.name, column.cells, rows, doubtful[0])} is {point} if the decimal mark "
        f"is a point and {comma} if it is a comma, and the file does not show which."
    )
    return replace(column, problem=AmbiguityError(doubt, "decimal", ".,"))


def _with_grouping_doubt(column: Column, rows: list[Row], decimal: str) -> Column:
    """Among 1,5 and 3,25, the cell 2.500 is as likely a slip of the mark as it is 2500."""
    if column.problem or not (column.values > np.floor(column.values)).any():
        return column
    other = "," if decimal == "." else "."
    large = np.flatnonzero(np.abs(column.values) >= 1000).tolist()
    grouped = [i for i in large if isinstance(column.cells[i], str) and other in column.cells[i]]
    if not grouped or any(cell_says.decimal_shown(column.cells[i]) for i in grouped):
        return column
    doubt = (
        f"{_where(column.name, column.cells, rows, grouped[0])} is "
        f"{cell_says.as_text(column.values[grouped[0]])} if {other!r} marks thousands, but it may "
        f"be a typo for {decimal!r}. Correct the cell if so. Is it right as it stands?"
    )
    return replace(column, problem=AmbiguityError(doubt, "decimal", decimal))


def _with_role(column: Column, heading: str, leading: bool) -> Column:
    """Some numbers are no measurement. An id in a file sorted by class gives the label away."""
    if column.kind != "numbers":
        return column
    known = column.values[np.isfinite(column.values)]
    if not heading and not leading and 2 * len(known) < len(column.values):
        return replace(column, kind="empty")
    if (known > np.floor(known)).any():
        return column
    counter = _COUNTER.fullmatch(fold(heading)) and len(np.unique(known)) == len(known)
    if leading or counter or _IDENTIFIER.fullmatch(heading):
        return replace(column, kind="identifiers")
    if _DATE.fullmatch(fold(heading)):
        return replace(column, kind="dates")
    if len(known) >= 20 and (np.diff(known) == 1).all():
        advice = f"If it is no measurement, pass ignore=[{column.name!r}]."
        return replace(column, note=f"{column.name!r} counts up row by row. {advice}")
    return column

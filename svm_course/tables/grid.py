"""Split a CSV, TSV or xlsx file into rows of cells, each row under the number the student sees."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import islice
from typing import Any, NamedTuple

from svm_course._support.inputs import listing
from svm_course.tables.ambiguity import AmbiguityError
from svm_course.tables.cells import Cell, is_number
from svm_course.tables.names import find

MAX_UNPACKED_BYTES = 50_000_000
MAX_CELLS = 5_000_000

# On a tie the earlier wins, since a comma may also be a decimal mark.
_SEPARATORS = "\t;|,"
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Row(NamedTuple):
    number: int
    line: int  # In an editor. It runs ahead of `number` after a cell with a line break.
    cells: tuple[Cell, ...]

    def __str__(self) -> str:
        return f"{self.number}" + (f" (line {self.line})" if self.line != self.number else "")


class Grid(NamedTuple):
    rows: list[Row]  # Empty rows are left out.
    separator: str  # "" for a workbook.
    notes: list[str]


def read_grid(
    content: bytes | str, sheet: str | None, separator: str | None, encoding: str | None
) -> Grid:
    """The content decides the format, because a file's ending is often wrong."""
    if not content:
        raise ValueError("The file is empty. Save the table again.")
    if isinstance(content, str):
        return _split(content, separator, [])
    if content.startswith(_ZIP):
        return _read_workbook(content, sheet)
    if content.startswith(_OLD_EXCEL):
        raise ValueError(
            "This is an old .xls workbook, or one with a password. "
            "Save it as .xlsx or CSV, without a password."
        )
    return _split(_decode(content, encoding), separator, [])


def _decode(content: bytes, encoding: str | None) -> str:
    try:
        return content.decode(encoding or "utf-8")
    except (UnicodeError, LookupError):
        doubt = f"The file is not {encoding or 'UTF-8'} text, so its encoding is needed."
        raise AmbiguityError(doubt, "encoding", ["cp1252", "utf-16"]) from None


def _filled(rows: Iterable[Row]) -> list[Row]:
    """The rows that are not empty. One very wide row widens them all, so the area is limited."""
    kept, width = [], 1
    for row in rows:
        if len(row.cells) > width:
            width = len(row.cells)
        if any(row.cells) or 0 in row.cells:
            kept.append(row)
        if len(kept) * width > MAX_CELLS or row.number > MAX_CELLS:
            raise ValueError(
                f"By row {row} the table spans more than the limit of {MAX_CELLS:,} cells. "
                "Save a copy with fewer rows or columns."
            )
    return kept


def _count_numbers(rows: Iterable[Row]) -> int:
    sample = (row.cells[:100] for row in islice(rows, 100))
    return sum(is_number(cell) for cells in sample if len(cells) > 1 for cell in cells)


def _split(text: str, separator: str | None, notes: list[str]) -> Grid:
    if "\0" in text:
        raise ValueError(
            "The file is not readable text: it has NUL bytes, as packed and binary files do. "
            "Save it as .xlsx or as CSV in UTF-8."
        )
    text = text.replace("\ufeff", "")  # Files joined end to end bring one byte-order mark each.
    if declared := re.match(r'"?sep=(.)"?(?=[\r\n])', text, re.IGNORECASE):
        separator, text = separator or declared[1], text[declared.end() :]
    if separator is None:
        separator = max(_SEPARATORS, key=lambda mark: _fitness(text[:200_000], mark))
    if len(separator) != 1:
        raise ValueError(f"separator must be one character, such as ';', not {separator!r}.")
    return Grid(_filled(_records(text, separator)), separator, notes)


def _fitness(text: str, separator: str) -> tuple[int, int]:
    """The right separator sets the most numbers free, and splits the most rows."""
    rows: list[Row] = []
    with suppress(ValueError):
        rows.extend(islice((row for row in _records(text, separator) if any(row.cells)), 100))
    return _count_numbers(rows), sum(len(row.cells) > 1 for row in rows)


def _records(text: str, separator: str) -> Iterator[Row]:
    lines = io.StringIO(text, newline=None).readlines()
    reader = csv.reader([*lines, "\n"], delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for number, cells in enumerate(reader, 1):
            if (
                cells
                and reader.line_num > line
                and _ran_on(lines[line - 1 : reader.line_num], separator)
            ):
                raise csv.Error
            yield Row(number, line, tuple(map(str.strip, cells)))
            line = reader.line_num + 1
    except csv.Error:
        raise ValueError(
            f'Line {line} opens a quotation mark (") that is not closed, or has a huge cell. '
            "Mend that line."
        ) from None


def _ran_on(lines: list[str], separator: str) -> bool:
    """Did a stray quotation mark, rather than a cell with line breaks, join these lines?"""
    try:
        next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    return False


def _read_workbook(content: bytes, wanted: str | None) -> Grid:
    from openpyxl import load_workbook

    try:
        _check_unpacked_size(content)
        # openpyxl warns of styles and extensions, none of which bear on the values.
        with (
            warnings.catch_warnings(action="ignore"),
            closing(load_workbook(io.BytesIO(content), read_only=True, data_only=True)) as book,
        ):
            return _choose_sheet({sheet.title: sheet for sheet in book.worksheets}, wanted)
    except ValueError:
        raise
    except Exception as error:  # A damaged workbook fails in the zip, XML or openpyxl's own code.
        raise ValueError(
            "The file is a damaged workbook, or not an .xlsx one. Save it again as .xlsx or CSV."
        ) from error


def _check_unpacked_size(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        size = sum(part.file_size for part in archive.infolist())
    if size > MAX_UNPACKED_BYTES:
        raise ValueError(
            f"The workbook unpacks to {size / 10**6:,.0f} MB, past the limit of "
            f"{MAX_UNPACKED_BYTES // 10**6} MB. Save the one sheet as CSV, or keep fewer rows."
        )


def _choose_sheet(sheets: dict[str, Any], wanted: str | None) -> Grid:
    names = list(sheets)
    if wanted is not None:
        return Grid(_filled(_sheet_rows(sheets[names[find(wanted, names, "sheet")]])), "", [])
    visible = [name for name in names if sheets[name].sheet_state == "visible"]
    tables = [name for name in visible if _count_numbers(_sheet_rows(sheets[name])) > 1]
    if len(tables) > 1:
        raise AmbiguityError("The workbook has several sheets with numbers.", "sheet", tables)
    chosen = (tables or names)[0]
    others = [name for name in names if name != chosen]
    notes = [f"Read the sheet {chosen!r}, and not {listing(others)}."] if others else []
    return Grid(_filled(_sheet_rows(sheets[chosen])), "", notes)


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs declare a wrong size, which would cut the table.
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        yield Row(number, number, tuple(map(_as_cell, values)))


def _as_cell(value: object) -> Cell:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return float(value)
    return "" if value is None else str(value).strip()

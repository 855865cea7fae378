"""Read the rows of one sheet of an xlsx workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from svm_course._support.inputs import listing
from svm_course.tables.advice import AmbiguityError
from svm_course.tables.cells import UNSAVED, Rows, Stored, filled, is_number
from svm_course.tables.names import find

MAX_UNPACKED_BYTES = 50_000_000
SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how an xlsx file and an old xls file begin

# openpyxl's quick, read-only mode tells nothing of these, so they are found in the sheet's XML.
_HIDDEN = re.compile(r'<(?:\w+:)?(row|col) ([^>]*hidden="(?:1|true)"[^>]*)')
_MERGED = re.compile(r'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')
_UNSAVED = re.compile(r'<c r="([A-Z]+)(\d+)"(?![^>]*t="str")[^>]*><f[^<]*+(?:</f>)?+(?!<v>[^<])')


@contextmanager
def _explained() -> Iterator[None]:
    """A damaged workbook fails in the zip, the XML or openpyxl, with messages that do not help."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as error:
        cause = "is a damaged workbook, an old .xls one, one with a password, or no workbook"
        if "stylesheet" in str(error):
            cause = "has a color or another style that cannot be read"
        raise ValueError(f"The file {cause}. Save it as .xlsx or CSV in a spreadsheet.") from error


def read_workbook(content: bytes, wanted: str | None) -> tuple[Rows, list[str]]:
    """The rows of the wanted sheet, or of the only visible one with numbers, and notes on them."""
    from openpyxl import load_workbook

    with _explained():
        archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise ValueError(
            f"The workbook unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB. "
            "Save the one sheet as CSV, or keep fewer rows."
        )
    with _explained():
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    names = [sheet.title for sheet in book.worksheets]
    tables = names if len(names) == 1 else [name for name in names if _has_numbers(book[name])]
    if wanted is None and len(tables) > 1:
        choices = {f"read {name!r}": name for name in tables}
        raise AmbiguityError("The workbook has several sheets with numbers.", "sheet", choices)
    chosen = (tables or names)[0] if wanted is None else names[find(wanted, names, "sheet")]
    others = [name for name in names if name != chosen and wanted is None]
    notes = [f"Read the sheet {chosen!r}, and not {listing(others)}."] if others else []
    rows = filled(_rows(book[chosen]))
    xml = archive.read(book[chosen]._worksheet_path).decode(errors="replace")
    return rows, [*notes, *_apply_layout(rows, xml)]


def _has_numbers(sheet: Any) -> bool:
    sample = [cell for _, cells in islice(_rows(sheet), 100) for cell in cells[:100]]
    return sheet.sheet_state == "visible" and sum(map(is_number, sample)) > 1


def _rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # Some programs declare a wrong size, which would cut the table.
    with _explained():
        for position, values in enumerate(sheet.iter_rows(values_only=True), 1):
            yield position, list(map(_cell, values))


def _cell(value: object) -> str:
    if type(value) in (int, float):
        return Stored(value)
    return "" if value is None else str(value).strip()


def _apply_layout(rows: Rows, xml: str) -> Iterator[str]:
    """Mark unsaved formulas and fill merged cells downward, in place, and tell what is hidden."""
    from openpyxl.utils import column_index_from_string, get_column_letter

    def put(letter: str, row: int, cell: str) -> None:
        if row in rows:
            j, cells = column_index_from_string(letter), rows[row]
            rows[row] = [*cells[: j - 1], *[""] * (j - 1 - len(cells)), cell, *cells[j:]]

    for letter, row in _UNSAVED.findall(xml) if "<f" in xml else ():
        put(letter, int(row), UNSAVED)
    for letter, top, bottom in _MERGED.findall(xml):
        for cell in rows.get(int(top), ())[column_index_from_string(letter) - 1 :][:1]:
            for row in range(int(top) + 1, int(bottom) + 1):
                put(letter, row, cell)
    hidden = []
    for tag, attributes in _HIDDEN.findall(xml) if "hidden=" in xml else ():
        ends = [int(n) for n in re.findall(r'\b(?:r|min|max)="(\d+)"', attributes)]
        if tag == "col":
            hidden.append("column " + " to ".join(map(get_column_letter, sorted(set(ends)))))
        else:
            hidden += [f"row {row}" for row in ends if row in rows]
    if hidden:
        yield f"The sheet hides {listing(hidden, 10, show=str)}. Hidden cells were read too."

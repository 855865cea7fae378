"""Split a text file into rows of cells."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from svm_course.tables.advice import AmbiguityError
from svm_course.tables.cells import Rows, filled, is_number

_ENCODINGS = {"read Western Windows text": "cp1252", "read Excel's Unicode Text": "utf-16"}


def decode(content: bytes | str, encoding: str | None) -> str:
    """The text, with plain line ends and without byte-order marks."""
    try:
        text = content if isinstance(content, str) else content.decode(encoding or "utf-8")
    except (UnicodeError, LookupError):
        doubt = f"The file is not {encoding or 'UTF-8'} text. Save it as .xlsx or as CSV in UTF-8."
        raise AmbiguityError(doubt, "encoding", _ENCODINGS) from None
    if "\0" in text:
        doubt = "The file is not readable text: it has NUL bytes. Save it as .xlsx or CSV in UTF-8."
        raise AmbiguityError(doubt, "encoding", {"read it as UTF-16": "utf-16"})
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


def split(text: str, separator: str | None) -> tuple[Rows, str]:
    """The rows, and the separator between their cells."""
    if declared := re.match(r'(?i)"?sep=(.)"?(?=\n)', text):
        separator, text = separator or declared[1], text[declared.end() :]
    if separator is None:
        # On a tie the earlier wins, since a comma may also be a decimal mark.
        separator = max("\t;|, ", key=partial(_fitness, _lines(text[:200_000])))
    if len(separator) != 1:
        raise ValueError(f"separator must be one character, such as ';', not {separator!r}.")
    return filled(enumerate(_records(_lines(text), separator), 1)), separator


def _fitness(lines: list[str], separator: str) -> tuple[bool, int, int]:
    """A separator's rank: by whether it splits most rows, then by how many cells are numbers.

    A space never counts as splitting most rows, since it does that to any prose.
    """
    rows: list[tuple[str, ...]] = []
    with suppress(ValueError):
        rows.extend(islice(filter(any, _records(lines, separator)), 100))
    parted = [cells[:100] for cells in rows if len(cells) > 1]
    most = separator != " " and 2 * len(parted) > len(rows)
    # Spaces in a title or a note do not count against a separator that the last rows all have.
    most |= separator != " " and len(rows) > 1 and min(map(len, rows[-2:])) > 1
    return most, sum(is_number(cell) for cells in parted[-20:] for cell in cells), len(parted)


def _lines(text: str) -> list[str]:
    """The lines, and a blank one after them, which a quotation left open will run into."""
    return [*io.StringIO(text), "\n"]


def _records(lines: list[str], separator: str) -> Iterator[tuple[str, ...]]:
    reader, start = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    try:
        for cells in reader:
            if reader.line_num > start + 1:
                # Lines are joined by a cell with line breaks, or by a stray quotation mark.
                # A strict reading accepts only the first.
                next(csv.reader(lines[start : reader.line_num], reader.dialect, strict=True))
            yield tuple(map(str.strip, cells))
            start = reader.line_num
    except csv.Error:
        raise ValueError(
            f'Line {start + 1} opens a quotation mark (") that is not closed, or has a huge cell. '
            "Mend that line."
        ) from None

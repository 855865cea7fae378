"""What one cell says: a number, a date, or that its value is missing."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import filterfalse

import numpy as np

Rows = dict[int, Sequence[str]]  # each filled row's cells, by the number that a spreadsheet shows
MAX_CELLS, MAX_COLUMNS = 5_000_000, 100_000
UNSAVED = "#FORMULA!"  # stands for a workbook's formula whose value was never saved

# Blanks and dashes, what programs write for no value, and a spreadsheet's errors, such as #DIV/0!.
is_missing = re.compile(
    r"[-–—.?]*|(?i:<?n[/.]?a\.?>?|nan|null|none|missing|\\n|#n/a)|#N/?[A-Z]|#[A-Z/0]+[!?]|Err:\d+"
).fullmatch
is_date = re.compile(
    r"\d{1,4}([-/. ])\w{1,9}\1\d{1,4}([T ,].*)?|\d{4}-\d\d|\d\d?:\d\d.{0,13}|\w+ \d\d?, \d{4}"
).fullmatch
# Dashes that stand for a minus sign, and the full-width forms of East Asian keyboards.
_LOOKALIKES = dict.fromkeys(map(ord, "−–‐‑"), ord("-")) | {0xFEE0 + c: c for c in range(33, 127)}
_DIGITS = str.maketrans("", "", "0123456789-+.,eE")
_LETTER = re.compile(r"[^\W\deE]").search
_PLAIN = {
    mark: re.compile(rf"[-+]?(?:[0-9]+[{mark}]?[0-9]*+|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?")
    for mark in ".,"
}
_NOT_THOUSANDS = re.compile(r"-?[0-9]+\.([0-9]{1,2}|[0-9]{4,})").fullmatch
# Digits in groups of three, or in the Indian way, as in 12,34,567.
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d?(\d?({gap}\d{{3}})+|({gap}\d\d)+{gap}\d{{3}})([{mark}]\d*)?")
    for mark, gap in {".": r"[,'’\s]", ",": r"[.'’\s]"}.items()
}


class Stored(str):
    """A number that a workbook stores as such, so that no decimal mark applies to it."""

    __slots__ = ()


def number(cell: str, decimal: str) -> float:
    """The cell's value if `decimal` is the decimal mark, or NaN. "12%" is 0.12, "($5)" is −5."""
    if _PLAIN[decimal].fullmatch(cell) or type(cell) is Stored:
        return float(cell.replace(",", "."))
    return math.nan if len(cell) > 40 or _LETTER(cell) else _formatted(cell, decimal)


def numbers(cells: Sequence[str], decimal: str) -> np.ndarray:
    """`number` of every cell. For speed, `float` reads each run of plain ones."""
    text = "\0".join(cells)
    if not re.search(r"\d", text):
        return np.full(len(cells), np.nan)
    # `float` would read 1_0 as 10, knows no decimal comma, and is slow to refuse a blank. So the
    # cells are rewritten for it, with a ? wherever it must refuse and leave the cell to `number`.
    plain = cells
    if decimal == "," or "_" in text or "\0\0" in text:
        text = text.replace(".", "?").replace(",", ".") if decimal == "," else text
        plain = text.replace("_", "?").replace("\0\0", "\0nan\0").split("\0")
    unread = iter(plain)
    values: list[float] = []
    while len(values) < len(cells):
        try:
            values.extend(map(float, unread))
        except ValueError:
            values.append(number(cells[len(values)], decimal))
    return np.fromiter(values, float, len(values))


@lru_cache(4096)
def _formatted(cell: str, decimal: str) -> float:
    text = cell.translate(_LOOKALIKES).removeprefix("'")
    if sign := unit(text):
        before, _, after = text.partition(sign)
        text = "" if before.strip("+-( ") and after.strip(") ") else before.strip() + after.strip()
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1].strip()
    if _GROUPED[decimal].fullmatch(text):
        text = re.sub(rf"[^-\d{decimal}]", "", text)
    if not _PLAIN[decimal].fullmatch(text):
        return math.nan
    return float(text.replace(",", ".")) / (100 if sign == "%" else 1)


def is_whole(values: np.ndarray) -> bool:
    return bool((values == np.trunc(values)).all())


def unit(cell: str) -> str:
    """The cell's percent or currency sign, if any."""
    others = dict.fromkeys(cell.translate(_DIGITS))
    return next((c for c in others if c == "%" or unicodedata.category(c) == "Sc"), "")


def marks(cell: str) -> str:
    """The decimal marks that make the cell a number: "." for 1.5, both for 1.234, none for "x"."""
    if type(cell) is not Stored and _NOT_THOUSANDS(cell):  # This is a shortcut for the usual case.
        return "."
    return "".join(mark for mark in ".," if not math.isnan(number(cell, mark)))


def is_number(cell: str) -> bool:
    return not (math.isnan(number(cell, ".")) and math.isnan(number(cell, ",")))


def is_word(cell: str) -> bool:
    """Is it text that says something, rather than a number, a date or a gap?"""
    return not (is_number(cell) or is_missing(cell) or is_date(cell))


def words_among(cells: Iterable[str]) -> set[str]:
    """The cells that are words. For speed, plain numbers are set aside first."""
    return set(filter(is_word, filterfalse(_PLAIN["."].fullmatch, cells)))


def filled(rows: Iterable[tuple[int, Sequence[str]]]) -> Rows:
    """The rows that are not empty. One very wide row widens them all, so the area is limited."""
    kept, width = {}, 1
    for position, cells in rows:
        if len(cells) > width:
            width = len(cells)
        if any(cells):
            kept[position] = cells
        if len(kept) * width > MAX_CELLS or position > MAX_CELLS or width > MAX_COLUMNS:
            raise ValueError(
                f"By row {position} the table spans more than the limit of {MAX_CELLS:,} cells "
                f"or {MAX_COLUMNS:,} columns. Save a copy with fewer rows or columns."
            )
    return kept

"""What one cell says: a number, a date, or that its value is missing."""

import math
import re
from collections.abc import Callable
from typing import Any

import numpy as np

# A workbook stores its numbers as such, so they need no decimal mark. All else is text.
Cell = str | float

MISSING = frozenset(
    ["", "?", "-", "--", "–", "—", ".", "..", "na", "n/a", "n.a.", "<na>", "nan", "null", "\\n"]
    + ["none", "missing", "#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"]
)

_MINUS_SIGNS = str.maketrans("−–‐‑－", "-----")
_UNIT = re.compile(r"[%$€£¥₹₩₽]")
_DATE_OR_TIME = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}([T ,].*)?|\d{4}-\d\d|\d{1,2}:\d\d(:[\d.]+)?( ?[ap]m)?"
    r"|(\d{1,2}[-. ]+)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-. ]+\d[\d, ]*",
    re.IGNORECASE,
)
_GROUP_MARKS = {".": r"[,'’\s]", ",": r"[.'’\s]"}
_PLAIN = {
    mark: re.compile(rf"[-+]?+(?:[0-9]++[{mark}]?+[0-9]*+|[{mark}][0-9]++)(?:[eE][-+]?[0-9]+|)")
    for mark in ".,"
}
# In cells joined by NUL, which no readable file holds.
_NOT_PLAIN = {
    mark: re.compile(rf"\0(?!{plain.pattern}\0|\Z)[^\0]*") for mark, plain in _PLAIN.items()
}
# Groups of three, or the Indian 12,34,567.
_GROUPED = {
    mark: re.compile(
        rf"[-+]?([1-9]\d{{0,2}}({group}\d{{3}})+|[1-9]\d?({group}\d\d)+{group}\d{{3}})([{mark}]\d*)?"
    )
    for mark, group in _GROUP_MARKS.items()
}


def number(cell: Cell, decimal: str) -> float:
    """The cell's value if `decimal` is the decimal mark, or NaN. "12%" is 0.12, "($5)" is −5."""
    if not isinstance(cell, str):
        return cell
    if _PLAIN[decimal].fullmatch(cell):
        return float(cell.replace(",", "."))
    text = cell.translate(_MINUS_SIGNS).removeprefix("'")
    if sign := unit(text):
        before, _, after = text.partition(sign)
        if before.strip("+-( ") and after.strip(") "):
            return math.nan
        text = before.strip() + after.strip()
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1].strip()
    if _GROUPED[decimal].fullmatch(text):
        text = re.sub(_GROUP_MARKS[decimal], "", text)
    if not _PLAIN[decimal].fullmatch(text):
        return math.nan
    return float(text.replace(",", ".")) / (100 if sign == "%" else 1)


def numbers(cells: np.ndarray, decimal: str) -> tuple[np.ndarray, bool]:
    """`number` of every cell, and whether any has a `unit`. NumPy reads the plain ones at once."""
    # A batch of this size stays in the processor's cache.
    batches = (cells[start : start + 2000] for start in range(0, len(cells), 2000))
    values = np.concatenate([_plain_numbers(batch, decimal) for batch in batches])
    others = np.isnan(values)
    values[others] = each(cells[others], lambda cell: number(cell, decimal), float)
    return values, any(map(unit, set(cells[others])))


def _plain_numbers(cells: np.ndarray, decimal: str) -> np.ndarray:
    """NaN for each cell that is more than digits with a sign, a decimal mark and an exponent."""
    text = _NOT_PLAIN[decimal].sub("\0nan", "\0".join(["", *map(str, cells.tolist()), ""]))
    return np.loadtxt([text[1:-1].replace(",", ".")], delimiter="\0", ndmin=1)


def each(cells: np.ndarray, function: Callable[[Any], Any], dtype: type = bool) -> np.ndarray:
    """`function` of every cell, called once for each distinct one."""
    results = {cell: function(cell) for cell in set(cells.tolist())}
    return np.array([results[cell] for cell in cells.tolist()], dtype=dtype)


def is_number(cell: Cell) -> bool:
    """Is it a number with either decimal mark?"""
    return not (math.isnan(number(cell, ".")) and math.isnan(number(cell, ",")))


def decimal_shown(cell: Cell) -> str:
    """The only decimal mark that makes the cell a number: "." for 1.5, but "" for 1.234 or 7."""
    marks = [mark for mark in ".," if not math.isnan(number(cell, mark))]
    return marks[0] if len(marks) == 1 else ""


def unit(cell: Cell) -> str:
    """The cell's percent or currency sign, if any."""
    found = _UNIT.search(cell) if isinstance(cell, str) else None
    return found[0] if found else ""


def is_missing(cell: Cell) -> bool:
    return isinstance(cell, str) and cell.casefold() in MISSING


def is_date(cell: Cell) -> bool:
    return isinstance(cell, str) and _DATE_OR_TIME.fullmatch(cell) is not None


def is_word(cell: Cell) -> bool:
    """Is it text that says something, rather than a number, a date or a gap?"""
    return not (is_missing(cell) or is_number(cell) or is_date(cell))


def as_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else repr(float(cell)).removesuffix(".0")

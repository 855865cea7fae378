"""Find the table in a grid: its header and body, without titles, comments and totals."""

import re
from collections import Counter
from itertools import zip_longest
from statistics import median
from typing import NamedTuple

from svm_course._support.inputs import listing
from svm_course.tables.cells import Cell, as_text, is_missing, is_number, is_word
from svm_course.tables.grid import Grid, Row
from svm_course.tables.names import fold, tidy

_SUMMARY = re.compile(r"((grand )?totals?|sum|mean|average|avg|median|min|max|count|sd|std):?")


class Layout(NamedTuple):
    header: list[str]  # A blank stands for a column with no name.
    body: list[Row]
    notes: list[str]


def rows_named(rows: list[Row]) -> str:
    """For a message: "row 5", or "2 rows (5, 273)"."""
    if len(rows) == 1:
        return f"row {rows[0]}"
    return f"{len(rows):,} rows ({listing(rows, 20, show=str)})"


def find_layout(grid: Grid, header_row: int | None) -> Layout:
    """`header_row` is the number of the row of names, 0 if there is none, or None to find it."""
    rows = grid.rows
    if not any(_count_filled(row) > 1 for row in rows):
        raise ValueError(
            "The file has fewer than two columns, and a table needs a label and a feature. "
            "If commas, semicolons or tabs do not divide the cells, pass separator=' ' or another."
        )
    header = _find_header(rows) if header_row is None else _numbered(rows, header_row)
    start = rows.index(header or next(row for row in rows if _count_filled(row) > 1))
    below = rows[start + 1 :] if header else rows[start:]
    body, asides = _without_asides(below, header)
    body, footer = _without_footer(body)
    if not body:
        raise ValueError("The file has a header but no rows of data below it.")
    skipped = {
        "above the table": rows[:start],
        "as a comment or a repeated header": asides,
        "as a footer or total": footer,
    }
    notes = [f"Left out {rows_named(some)} {why}." for why, some in skipped.items() if some]
    if header is None:
        notes.append("No row names the columns, so they are called 'column 1', 'column 2', ...")
    return Layout(_names(header, body, grid.separator), body, notes)


def _count_filled(row: Row) -> int:
    return len(row.cells) - row.cells.count("")


def _numbered(rows: list[Row], number: int) -> Row | None:
    found = next((row for row in rows if row.number == number), None)
    if found is None and number != 0:
        raise ValueError(f"header_row={number!r} is no filled row. Count from 1; 0 means none.")
    return found


def _find_header(rows: list[Row]) -> Row | None:
    """The row above the data with the most cells that are unlike the rest of their column."""
    top = [row for row in rows[:200] if _count_filled(row) > 1]
    distinct = dict.fromkeys(row.cells[:100] for row in top)
    odd = [_odd_words(column) for column in zip_longest(*distinct, fillvalue="")]
    usual = median(map(_count_filled, top or rows))
    numbers = {row.number for row in rows[:201]}
    best, best_score = None, (0, 0.0, False)
    for row in top:
        names = sum(cell in words for cell, words in zip(row.cells, odd, strict=False))
        if not names and _count_filled(row) > usual / 2 and any(map(is_number, row.cells)):
            return best or (row if _counts_columns(row) else None)
        # A title with commas can tie with the header, but tends to have a blank row below it.
        score = (names, min(_count_filled(row), usual), row.number + 1 in numbers)
        if names and score > best_score:
            best, best_score = row, score
    return best or (top[0] if top else None)


def _odd_words(column: tuple[Cell, ...]) -> set[Cell]:
    """The words that would stand out as data: among numbers, or alone among repeated labels."""
    counts = Counter(cell for cell in column if not is_missing(cell))
    words = {cell for cell in counts if is_word(cell)}
    if 2 * sum(counts[word] for word in words) <= counts.total():
        return words
    alone = {word for word in words if counts[word] == 1}
    return alone if len(alone) < counts.total() * 2 / 3 else set()


def _counts_columns(row: Row) -> bool:
    """pandas calls nameless columns 0, 1, 2, ... A wide table may end in a named one."""
    names = [as_text(cell) for cell in row.cells[:100] if cell != ""]
    return len(names) > 2 and names == [str(j) for j in range(len(names))]


def _without_asides(rows: list[Row], header: Row | None) -> tuple[list[Row], list[Row]]:
    # A header of numbers alone could equal a row of data.
    repeated = header.cells if header and any(map(is_word, header.cells)) else None
    width = median(len(row.cells) for row in rows[:1000]) if rows else 0
    body: list[Row] = []
    asides: list[Row] = []
    for row in rows:
        comment = str(row.cells[0]).startswith("#") and (
            len(row.cells) < width or _count_filled(row) == 1
        )
        (asides if comment or row.cells == repeated else body).append(row)
    return body, asides


def _without_footer(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    usual = median(map(_count_filled, rows[:1000])) if rows else 0
    end = len(rows)
    while end > max(0, len(rows) - 50) and _is_footer(rows, end - 1, usual):
        end -= 1
    return rows[:end], rows[end:]


def _is_footer(rows: list[Row], i: int, usual: float) -> bool:
    filled = [(j, cell) for j, cell in enumerate(rows[i].cells) if cell != ""]
    # "Total" may stand in any column, but "Max" after a number is more likely a name.
    j, word = next(((j, cell) for j, cell in filled if fold(cell) == "total"), filled[0])
    if not is_word(word):
        return False
    if len(filled) <= max(1, usual / 2) or len(rows[i].cells) < usual:
        return True
    # "average" is a class like any other if an earlier row has it too.
    earlier = (fold(row.cells[j]) for row in rows[:i] if j < len(row.cells))
    return bool(_SUMMARY.fullmatch(fold(word))) and fold(word) not in earlier


def _names(header: Row | None, body: list[Row], separator: str) -> list[str]:
    """One name for each column of the body. A row that overflows the header is refused."""
    if header is None:
        names = [""] * Counter(len(row.cells) for row in body).most_common(1)[0][0]
    else:
        names = [tidy(as_text(cell)) for cell in header.cells]
        names[0] = names[0].removeprefix("# ") if len(names[0].split()) == 2 else names[0]
    if separator:
        # Between commas, the extra cell may be half of a number such as 1,5.
        if separator != "," and _has_row_numbers(body, len(names)):
            names.insert(0, "")
        _check_widths(names, body, separator)
    return names + [""] * (max(len(row.cells) for row in body) - len(names))


def _has_row_numbers(body: list[Row], width: int) -> bool:
    """R's write.table numbers the rows, and gives that column no cell in the header."""
    return all(
        len(row.cells) == width + 1 and row.cells[0] == str(i) and row.cells[-1] != ""
        for i, row in enumerate(body, 1)
    )


def _check_widths(names: list[str], body: list[Row], separator: str) -> None:
    named = max((j for j, name in enumerate(names, 1) if name), default=len(names))
    for row in body:
        if len(row.cells) > len(names) and any(row.cells[named:]):
            raise ValueError(
                f"Row {row} has {len(row.cells)} cells, but the table has {len(names)} columns: "
                f"{listing(row.cells, 8)}. Put a cell that contains {separator!r} in quotation "
                "marks, or pass header_row= if the column names are in another row."
            )

"""Find the table among a file's rows: its header and body, without titles, comments and notes."""

from collections import Counter
from collections.abc import Sequence
from itertools import filterfalse, islice, zip_longest
from statistics import median

from svm_course._support.inputs import listing
from svm_course.tables.advice import advise
from svm_course.tables.cells import Rows, is_missing, is_number, is_word, words_among
from svm_course.tables.names import tidy

OTHER_HEADER = ("take the column names from another row", "header_row", ...)
OTHER_SEPARATOR = ("divide the cells at another character", "separator", ...)


def rows_named(rows: list[int]) -> str:
    """For a message: "row 5", or "2 rows (5, 273)"."""
    return f"row {rows[0]}" if len(rows) == 1 else f"{len(rows):,} rows ({listing(rows, 20)})"


def _size(cells: Sequence[str]) -> int:
    return len(cells) - cells.count("")


def find_table(rows: Rows, header_row: int | None) -> tuple[Sequence[str], Rows, list[str]]:
    """The header, the body and notes. `header_row` is 0 if there is none, or None to find it."""
    top = dict(islice(((k, cells[:100]) for k, cells in rows.items() if _size(cells) > 1), 200))
    if not top:
        fact = (
            "The file is empty or has fewer than two columns: one for a label, one for a feature."
        )
        raise ValueError(advise(fact, OTHER_SEPARATOR))
    if header_row and header_row not in rows:
        raise ValueError(f"header_row={header_row!r} is no filled row. Count from 1; 0 means none.")
    usual, width = median(map(_size, top.values())), median(len(rows[k]) for k in top)
    sample = zip_longest(*dict.fromkeys(map(tuple, top.values())), fillvalue="")
    odd, numeric = zip(*map(_odd_words, sample), strict=True)
    position = _find_header(top, odd, usual) if header_row is None else header_row
    header, start = rows.get(position, []), position or min(top)
    repeated = header if any(map(is_word, header)) else None  # Numbers alone could be an example.
    body = {
        k: cells
        for k, cells in rows.items()
        if k >= start + bool(header)
        and cells != repeated
        and not (cells[0].startswith("#") and (len(cells) < width or _size(cells) == 1))
    }
    while body:
        # A note at the foot is short, and has words in place of the table's numbers.
        last = next(reversed(body.values()))
        short = len(last) < width or sum(not is_missing(c) for c in last) <= max(1, usual / 2)
        misplaced = any(is_word(c) for c, number in zip(last, numeric, strict=False) if number)
        if not (short and (misplaced or any(numeric) and not any(map(is_number, last)))):
            break
        body.popitem()
    if not body:
        raise ValueError("The file has a header but no rows of data below it.")
    skipped = [k for k in rows if k not in body and k != position]
    notes = [f"Left out {rows_named(skipped)} as a title, header or note."] if skipped else []
    if not header:
        notes.append("No row names the columns, so they are called 'column 1', 'column 2', ...")
    return header, body, notes


def _odd_words(column: tuple[str, ...]) -> tuple[set[str], bool]:
    """The words that would stand out as data, and whether the column is one of numbers.

    A word stands out among numbers, or if it is alone among labels that repeat.
    """
    counts = Counter(filterfalse(is_missing, column))
    words = words_among(counts)
    if 2 * sum(counts[word] for word in words) <= counts.total():
        return words, True
    alone = {word for word in words if counts[word] == 1}
    return alone if len(alone) < counts.total() * 2 / 3 else set(), False


def _find_header(top: Rows, odd: tuple[set[str], ...], usual: float) -> int:
    """The row above the data with the most cells that are unlike the rest of their column."""
    best, best_score = 0, (0, 0.0, False)
    for k, cells in top.items():
        names = sum(cell in words for cell, words in zip(cells, odd, strict=False))
        if not names and _size(cells) > usual / 2 and any(map(is_number, cells)):
            counted = [*filter(None, cells)]  # pandas calls nameless columns 0, 1, 2, ...
            return best or k * (len(counted) > 2 and counted == [*map(str, range(len(counted)))])
        # A title with commas can tie with the header, but tends to have a blank row below it.
        if names and (score := (names, min(_size(cells), usual), k + 1 in top)) > best_score:
            best, best_score = k, score
    return best or min(top)


def headings(header: Sequence[str], body: Rows, separator: str, quoted: bool) -> list[str]:
    """A heading, or a blank, for each column. A text file's row that overflows them is refused."""
    widths = Counter(map(len, body.values()))
    width = widths.most_common(1)[0][0]
    names = list(map(tidy, header)) or [""] * width
    # NumPy's savetxt starts the header with "# ".
    if names[0] == "#" and len(names) > width:
        del names[0]
    elif len(names[0].split()) == 2:
        names[0] = names[0].removeprefix("# ")
    # R's write.table gives the rows names, and those no heading. Between commas, an extra cell
    # could be half of a number such as 1,5, unless it is in quotation marks.
    if separator and width == len(names) + 1 and (quoted or separator != ","):
        firsts = {cells[0] for cells in body.values() if len(cells) == width}
        if len(firsts) == len(body) and any(cells[-1] for cells in body.values()):
            names.insert(0, "")
    named = max((j for j, name in enumerate(names, 1) if name), default=len(names))
    for k, cells in body.items() if separator and max(widths) > len(names) else ():
        if len(cells) > len(names) and any(cells[named:]):
            fact = (
                f"Row {k} has {len(cells)} cells, but the table has {len(names)} columns: "
                f"{listing(cells, 8)}. Put a cell that contains {separator!r} in quotation marks."
            )
            raise ValueError(advise(fact, OTHER_HEADER))
    return names + [""] * (max(widths) - len(names))

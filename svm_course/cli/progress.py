"""Count the verdicts saved in students' notebooks, without running any of their code."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from svm_course._support.display import text_table
from svm_course.cli import lecture, lessons
from svm_course.cli.marks import Marks, best, read_marks
from svm_course.exercises.kit import passes
from svm_course.exercises.kit.feedback import Status
from svm_course.exercises.kit.passes import Key

CAVEAT = "This is progress as saved in the folder. It is not tamper-proof grading."

ELSEWHERE = "(elsewhere)"
"""The row for passes that were noted in the folder, of exercises that no notebook there shows."""

# What a spreadsheet would read as a formula, a number, a truth value or a date.
_NOT_TEXT = re.compile(
    r"[=+\-@\s].*|[\d\W]+(e[+-]?\d+|[ap]m)?|true|false"
    r"|(?=.*\d)[\d\W]*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\d\W]*",
    re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True)
class Row:
    """One lesson in one folder. `problem` says why a notebook could not be read."""

    folder: Path
    lesson: str
    statuses: Marks = field(default_factory=dict)
    problem: str = ""

    def having(self, status: Status) -> list[str]:
        return sorted(name for (name, _), found in self.statuses.items() if found is status)


def read_folders(folders: list[Path]) -> list[Row]:
    """A row for each lesson, and for any other notebook that is damaged or adds exercises."""
    course = {p.stem: lessons.checked_exercises(lessons.read(p)) for p in lessons.lesson_paths()}
    return [row for folder in folders for row in _rows(folder, course)]


def keep_saved_passes(folder: Path) -> None:
    """Note the passes that only the notebooks hold, before a run of their cells can wipe them."""
    found = [marks for marks in _read_notebooks(folder, set()).values() if marks]
    passes.note(folder, (key for marks in found for key in marks if marks[key] is Status.PASSED))


def _read_notebooks(folder: Path, passed: set[Key]) -> dict[str, Marks | None]:
    """The marks in each notebook but the lecture cuts, by its name. A damaged one has None."""
    paths = {path.stem: path for path in sorted(folder.glob("[!.]*.ipynb"))}
    cuts = {lecture.PREFIX + stem for stem in [*paths, *(p.stem for p in lessons.lesson_paths())]}
    found: dict[str, Marks | None] = {}
    for stem in sorted(paths.keys() - cuts):
        try:
            found[stem] = read_marks(lessons.read(paths[stem]), passed)
        except (OSError, ValueError, TypeError, KeyError, AttributeError):
            found[stem] = None
    return found


def _rows(folder: Path, course: dict[str, set[str]]) -> Iterator[Row]:
    """Each exercise counts once: in its lesson, or else in the first notebook that holds it."""
    passed = passes.read(folder)
    notebooks = _read_notebooks(folder, passed)
    saved = [mark for marks in notebooks.values() for mark in (marks or {}).items()]
    statuses = best([*saved, *((key, Status.PASSED) for key in passed)])
    homes = {(name, ""): lesson for lesson, names in course.items() for name in names}
    for lesson, marks in notebooks.items():
        homes = dict.fromkeys(marks or (), lesson) | homes
    for lesson in sorted(course.keys() | notebooks.keys()):
        keys = [key for key, home in homes.items() if home == lesson]
        seen = any(key in statuses for key in keys)
        own = {key: statuses.get(key, Status.NOT_ATTEMPTED) for key in keys}
        if notebooks.get(lesson, {}) is None:
            yield Row(folder, lesson, own if seen else {}, "damaged")
        elif own:
            yield Row(folder, lesson, own, "" if seen or lesson in notebooks else "missing")
    placed = {name for name, _ in homes}
    if strays := [key for key in passed if key[0] not in placed]:
        yield Row(folder, ELSEWHERE, dict.fromkeys(strays, Status.PASSED))


def as_table(rows: list[Row]) -> str:
    """One student's progress, for a terminal."""
    lines = []
    for row in rows:
        failed = ", ".join(row.having(Status.FAILED))
        lines.append([row.lesson, *_counts(row), row.problem or (failed and f"failed: {failed}")])
    totals = [sum(len(row.having(status)) for row in rows) for status in Status]
    return text_table(["lesson", *Status, ""], [*lines, ["total", *totals, ""]])


def as_csv(rows: list[Row]) -> str:
    """A class's progress, for a spreadsheet."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(["folder", "lesson", *Status, "failed exercises", "problem"])
    for row in rows:
        folder, lesson = as_text(str(row.folder)), as_text(row.lesson)
        failed = as_text(" ".join(row.having(Status.FAILED)))
        writer.writerow([folder, lesson, *_counts(row), failed, row.problem])
    return text.getvalue()


def _counts(row: Row) -> list[object]:
    return [len(row.having(status)) if row.statuses else "" for status in Status]


def as_text(name: str) -> str:
    """The name, behind an apostrophe if a spreadsheet would take it for anything but text."""
    return f"'{name}" if _NOT_TEXT.fullmatch(name) else name

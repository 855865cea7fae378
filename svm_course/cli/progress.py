"""Count the verdicts saved in students' notebooks, without running any of their code."""

import csv
import io
import re
from dataclasses import dataclass, field
from pathlib import Path

from svm_course._support.display import text_table
from svm_course.cli import lecture, lessons
from svm_course.exercises.kit.feedback import Status

CAVEAT = "This is progress as saved in the notebooks. It is not tamper-proof grading."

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
    statuses: dict[str, Status] = field(default_factory=dict)
    problem: str = ""

    def having(self, status: Status) -> list[str]:
        return sorted(name for name, found in self.statuses.items() if found is status)


def read_folders(folders: list[Path]) -> list[Row]:
    """A row for each lesson, and for any other notebook that has exercises or is damaged."""
    course = {p.stem: lessons.checked_exercises(lessons.read(p)) for p in lessons.lesson_paths()}
    rows = [
        _read_lesson(folder, lesson, course.get(lesson, set()))
        for folder in folders
        for lesson in sorted(course.keys() | {path.stem for path in folder.glob("[!.]*.ipynb")})
        if not lesson.startswith(lecture.PREFIX)
    ]
    return [row for row in rows if row.statuses or row.problem == "damaged"]


def _read_lesson(folder: Path, lesson: str, expected: set[str]) -> Row:
    path = folder / f"{lesson}.ipynb"
    try:
        if not path.is_file():
            return Row(folder, lesson, dict.fromkeys(expected, Status.NOT_ATTEMPTED), "missing")
        notebook = lessons.read(path)
        verdicts = set(lessons.saved_verdicts(notebook))
        names = expected | lessons.checked_exercises(notebook)
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        return Row(folder, lesson, problem="damaged")
    # Status lists the best first, so trying out a wrong answer does not undo a right one.
    best = {
        name: next((s for s in Status if (name, s) in verdicts), Status.NOT_ATTEMPTED)
        for name in names
    }
    return Row(folder, lesson, best)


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
        folder, lesson = _as_text(str(row.folder)), _as_text(row.lesson)
        failed = _as_text(" ".join(row.having(Status.FAILED)))
        writer.writerow([folder, lesson, *_counts(row), failed, row.problem])
    return text.getvalue()


def _counts(row: Row) -> list[object]:
    return [len(row.having(status)) if row.statuses else "" for status in Status]


def _as_text(name: str) -> str:
    return f"'{name}" if _NOT_TEXT.fullmatch(name) else name

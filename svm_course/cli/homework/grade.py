"""`svm-course grade`: a row and a page of feedback for each student."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from svm_course.cli.files import free_name, refuse_taken, write_new
from svm_course.cli.homework import downloads, students, submission
from svm_course.cli.homework import key as keys
from svm_course.cli.homework.feedback import feedback
from svm_course.cli.homework.students import Student
from svm_course.cli.homework.submission import Submission
from svm_course.cli.progress import as_text
from svm_course.practice.homework import version_for

GRADED, CHECK, NOT_GRADED, MISSING = "graded", "check", "not graded", "missing"
MOST_SHOWN = 30


def points_of(key: keys.Key, file: Submission) -> list[float | None]:
    """The points for each problem, with None where the answer cannot be known."""
    points: list[float | None] = []
    for number, problem in enumerate(key["problems"], start=1):
        given = file.answers.get(number, [])
        share = keys.mark(version_for(key, file.student, number), given or []).share
        points.append(None if given is None else round(problem["points"] * share, 2))
    return points


def _total(points: list[float | None]) -> float:
    return round(sum(filter(None, points)), 2)


def _status_and_notes(key: keys.Key, student: Student) -> tuple[str, str]:
    graded = student.graded()
    if not student.files:
        return MISSING, "On the roster, but no file has this ID."
    if not graded:
        troubles = [f"{file.file}: {file.trouble}" for file in student.files]
        return NOT_GRADED, " ".join(troubles + student.doubts)
    doubts, notes = student.doubts + graded.doubts, []
    if blank := [str(n) for n in range(1, len(key["problems"]) + 1) if n not in graded.answers]:
        notes.append(f"Left blank: {', '.join(blank)}.")
    for other in student.files:
        if other.trouble:
            (doubts if other.is_notebook else notes).append(f"Also {other.file}: {other.trouble}")
        elif other is not graded and other.answers == graded.answers:
            notes.append(f"Also {other.file}, with the same answers.")
        elif other is not graded:
            would_get = f"{other.file} would get {_total(points_of(key, other)):g}"
            if other.doubts:  # Only a recorded answer has a date.
                doubts.append(f"{would_get}, and may be the later file.")
            else:
                notes.append(f"The earlier {would_get}.")
    return CHECK if doubts else GRADED, " ".join(doubts + notes)


def _row(key: keys.Key, student: Student, pages: Path) -> dict[str, Any]:
    """The student's row. This also writes their page of feedback."""
    graded, (status, notes) = student.graded(), _status_and_notes(key, student)
    points: list[float | None] = [None] * len(key["problems"])
    page = ""
    if graded:
        points = points_of(key, graded)
        safe = re.sub(r"[^\w@-]", "_", student.id)[:50]
        page = str(free_name(pages / f"feedback-{safe}.html"))
        write_new(Path(page), feedback(key, graded, points, _total(points)), private=True)
    file = graded or next(iter(student.files), Submission(""))
    return {
        "student": student.id,
        "name": file.name,
        "status": status,
        "total": _total(points) if graded else None,
        "out of": sum(problem["points"] for problem in key["problems"]),
        **{f"problem {number}": earned for number, earned in enumerate(points, start=1)},
        "notes": notes,
        "file": file.file,
        "feedback": page,
        "source": file.source,
    }


def _as_csv(rows: list[dict[str, Any]]) -> str:
    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value if value is None else f"{value:g}"
        # A spreadsheet leaves a short whole number as it is, so such an ID needs no apostrophe.
        return value if re.fullmatch(r"[1-9][0-9]{0,10}", value) else as_text(value)

    text = io.StringIO()
    csv.writer(text).writerows([rows[0], *(map(cell, row.values()) for row in rows)])
    return "\ufeff" + text.getvalue()  # Excel needs the byte-order mark to read accents.


def grade(folder: Path, sources: list[Path], table: Path | None, roster: Path | None) -> None:
    key = keys.read(folder)
    table = table or free_name(folder / "grades.csv")
    refuse_taken(table.parent, [table.name])
    listed = students.read_roster(roster) if roster else None
    files = [
        replace(submission.read(file, key), source=str(source))
        for source in sources
        for file in downloads.files(source)
    ]
    if not files:
        raise ValueError(f"There are no files in {sources[0]}.")
    everyone = students.gather(files)
    if listed:
        everyone = students.compare(everyone, listed)
    pages = free_name(folder / "feedback")
    rows = [_row(key, student, pages) for student in everyone]
    write_new(table, _as_csv(rows), private=True)

    queries = [row for row in rows if row["status"] != GRADED]
    for row in queries[:MOST_SHOWN]:
        print(f"{row['status']}: {row['student'] or '(no ID)'}. {row['notes']}")
    if len(queries) > MOST_SHOWN:
        print(f"{len(queries) - MOST_SHOWN} more like these are in the table.")
    counts = Counter(row["status"] for row in rows)
    missing = f" Missing: {counts[MISSING]}." if roster else ""
    print(
        f"Files read: {len(files)}. Graded: {counts[GRADED]}. "
        f"Graded, but to check: {counts[CHECK]}. Not graded: {counts[NOT_GRADED]}.{missing}"
    )
    print(f"The grades are in {table}" + f", and the feedback in {pages}" * pages.exists() + ".")

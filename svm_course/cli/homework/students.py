"""Sort the submitted files by student, and set them against the roster."""

import csv
import difflib
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from svm_course.cli.homework.submission import Submission
from svm_course.practice.homework import plain_id

# These words in a file's path say nothing about who sent it.
_USUAL_WORDS = {"homework", "ipynb", "zip", "copy", "assignsubmission", "file", "attempt"}


@dataclass
class Student:
    """One row of the grades. `files` may be empty, and `id` too if no file tells it."""

    id: str
    files: list[Submission] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    def graded(self) -> Submission | None:
        """The file that counts: the last one worked on, of those that can be graded."""
        usable = [file for file in self.files if not file.trouble]
        return max(usable, key=lambda file: file.when, default=None)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]{3,}", text.casefold())) - _USUAL_WORDS


def gather(submissions: list[Submission]) -> list[Student]:
    """The students, by ID. A file with no ID joins a student only if its path shows whose it is."""
    by_id: dict[str, list[Submission]] = defaultdict(list)
    ids_by_word: dict[str, set[str]] = defaultdict(set)
    for submission in submissions:
        if key := plain_id(submission.student):
            by_id[key].append(submission)
            for word in _words(submission.file):
                ids_by_word[word].add(key)
    # A word that stands in the paths of just one ID, such as a surname, points to its sender.
    telling = {word for word, ids in ids_by_word.items() if len(ids) == 1}
    students = [student for key in sorted(by_id) for student in _senders(by_id[key], telling)]
    owners = {w: s for s in students for file in s.files for w in _words(file.file) & telling}
    for submission in submissions:
        if not plain_id(submission.student):
            words = _words(submission.file)
            owner = next((owners[word] for word in sorted(words) if word in owners), None)
            # A notebook with no ID might be a classmate's of the same surname: it keeps its row.
            if owner and not submission.is_notebook:
                owner.files.append(submission)
            else:
                students.append(Student("", [submission]))
    return students


def _one_sender(a: Submission, b: Submission, telling: set[str]) -> bool | None:
    """Whether two files with one ID come from one student, or None if nothing settles it."""
    paths = [_words(file.file) & telling for file in (a, b)]
    apart = all(paths) and paths[0].isdisjoint(paths[1])
    if a.name and b.name:
        if not _nested(*(set(re.findall(r"\w+", file.name.casefold())) for file in (a, b))):
            return False
        return None if apart else True  # A borrowed notebook keeps the lender's name.
    return False if apart else True if all(paths) and _nested(*paths) else None


def _nested(first: set[str], second: set[str]) -> bool:
    return first <= second or second <= first


def _senders(files: list[Submission], telling: set[str]) -> list[Student]:
    """The files of one ID are one student's, unless their names or paths show two senders."""
    students: list[Student] = []
    for file in files:
        for student in students:
            signs = [_one_sender(file, other, telling) for other in student.files]
            if False not in signs:
                if True not in signs and not student.doubts:
                    student.doubts.append("Several files have this ID: are they one student's?")
                student.files.append(file)
                break
        else:
            students.append(Student(file.student, [file]))
    for student in students if len(students) > 1 else ():
        others = [other.files[0].file for other in students if other is not student]
        more = f" and {len(others) - 3} more" * (len(others) > 3)
        student.doubts.append(f"Another student has this ID too, in {', '.join(others[:3])}{more}.")
    return students


def read_roster(path: Path) -> list[list[str]]:
    """The rows of a CSV file, or of a plain list with one ID on each line."""
    try:
        lines = [line for line in path.read_text("utf-8-sig").splitlines() if line.strip()]
    except UnicodeDecodeError as error:
        raise ValueError(f"Cannot read the roster {path}. Save it as CSV in UTF-8.") from error
    if not lines:
        raise ValueError(f"The roster {path} is empty.")
    return list(csv.reader(lines, delimiter=max(",;\t", key=lines[0].count)))


def compare(students: list[Student], roster: list[list[str]]) -> list[Student]:
    """Add the students who are missing, and query those who are not on the roster."""
    handed_in = {plain_id(student.id) for student in students} - {""}
    width = max(map(len, roster))
    columns = [[row[j].strip() if j < len(row) else "" for row in roster] for j in range(width)]
    ids = max(columns, key=lambda column: len(handed_in & set(map(plain_id, column))))
    if handed_in and handed_in.isdisjoint(map(plain_id, ids)):
        raise ValueError(
            f"No column of the roster holds any ID that was handed in, such as {min(handed_in)}."
        )
    if plain_id(ids[0]) not in handed_in and _is_heading(ids):
        ids = ids[1:]
    listed = {plain_id(typed): typed for typed in ids if typed}
    missing = [key for key in listed if key not in handed_in]
    for student in students:
        if (key := plain_id(student.id)) in listed:
            student.id = listed[key]
        elif key:
            near = [listed[other] for other in difflib.get_close_matches(key, missing, n=1)]
            student.doubts.append(
                "This ID is not on the roster." + "".join(f" Is it {other}?" for other in near)
            )
    return students + [Student(listed[key]) for key in missing]


def _is_heading(column: list[str]) -> bool:
    """Whether the first entry is a heading: by its words, or by lacking what the IDs all have."""
    first, rest = column[0], [entry for entry in column[1:] if entry]
    named = re.fullmatch(r"(?i)(student|user|login)?[ _-]?(id|name|number|e-?mail)?s?", first)
    return bool(named) or any(
        not re.search(sign, first) and rest and all(re.search(sign, entry) for entry in rest)
        for sign in (r"\d", "@", r"^\S+$")
    )

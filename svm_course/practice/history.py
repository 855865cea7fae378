"""What a student has tried, as noted in the folder of their notebooks."""

import contextlib
import json
import re
from pathlib import Path

from svm_course.exercises.kit import passes
from svm_course.exercises.kit.feedback import RECORD_KEY

FILE_NAME = "svm-course-practice.jsonl"

Attempt = tuple[str | int, bool]
"""What was tried, and whether it was right: a family by its name, or an exercise by its lesson."""


def note(folder: Path, kind: str, right: bool) -> None:
    """Add a first try at a practice problem. In a read-only folder, the review does without."""
    passes.add_line(folder / FILE_NAME, {"version": 1, "kind": kind, "right": right})


def read(folder: Path) -> list[Attempt]:
    """The lessons' exercises as they were saved, and then the practice problems in order."""
    passed = {name for name, _ in passes.read(folder)}
    attempts: list[Attempt] = []
    for path in sorted(folder.glob("*.ipynb")):
        if number := re.match(r"\d+(?=_)", path.name):
            attempts += [
                (int(number[0]), status == "passed" or name in passed)
                for name, status in _verdicts(path)
                if status != "not attempted"
            ]
    for entry in passes.read_lines(folder / FILE_NAME):
        match entry:
            case {"version": 1, "kind": str(kind), "right": bool(right)}:
                attempts.append((kind, right))
    return attempts


def _verdicts(path: Path) -> list[tuple[str, str]]:
    """The exercise and status of each verdict in a notebook, as far as it can be read."""
    found = []

    def collect(entry: dict) -> dict:
        match entry.get(RECORD_KEY):
            case {"exercise": str(name), "status": str(status)}:
                found.append((name, status))
        return entry

    with contextlib.suppress(OSError, ValueError):
        json.loads(path.read_bytes(), object_hook=collect)
    return found

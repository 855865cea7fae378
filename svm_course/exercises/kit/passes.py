"""The file of passes that lies beside a student's notebooks.

Jupyter's Run All wipes the output of every cell below one that fails, and the verdicts go with it.
So each pass is also noted here, as a line of JSON. Lines are only ever added, which lets several
kernels share the file.
"""

import contextlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

FILE_NAME = "svm-course-passes.jsonl"

Key = tuple[str, str]
"""An exercise's name and origin."""


def read(folder: Path) -> set[Key]:
    """The passes noted in a folder."""
    found = set()
    for entry in read_lines(folder / FILE_NAME):
        match entry:
            case {"version": 1, "exercise": str(name), "origin": str(origin)}:
                found.add((name, origin))
    return found


def note(folder: Path, passed: Iterable[Key]) -> None:
    """Add the passes that are new. In a read-only folder, the notebook's verdicts must do."""
    for name, origin in sorted(set(passed) - read(folder)):
        add_line(folder / FILE_NAME, {"version": 1, "exercise": name, "origin": origin})


def read_lines(path: Path) -> list[Any]:
    """The JSON on each line of a file, if it exists. A damaged line costs only its own entry."""
    entries = []
    with contextlib.suppress(OSError):
        for line in path.read_bytes().splitlines():
            with contextlib.suppress(ValueError, RecursionError):
                entries.append(json.loads(line))
    return entries


def add_line(path: Path, entry: dict[str, Any]) -> None:
    """Add an entry if the file can be written. It starts a new line, as the last may be cut off."""
    with contextlib.suppress(OSError), path.open("a", encoding="utf-8") as file:
        file.write("\n" + json.dumps(entry))

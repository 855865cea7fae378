"""The file of passes that lies beside a student's notebooks.

Jupyter's Run All wipes the output of every cell below one that fails, and the verdicts go with it.
So each pass is also noted here, as a line of JSON. Lines are only ever added, which lets several
kernels share the file.
"""

import contextlib
import json
from collections.abc import Iterable
from pathlib import Path

FILE_NAME = "svm-course-passes.jsonl"
VERSION = 1

Key = tuple[str, str]
"""An exercise's name and origin."""


def read(folder: Path) -> set[Key]:
    """The passes noted in a folder. A damaged line costs only the pass on that line."""
    found = set()
    with contextlib.suppress(OSError):
        for line in (folder / FILE_NAME).read_bytes().splitlines():
            with contextlib.suppress(ValueError, RecursionError):
                match json.loads(line):
                    case {"version": 1, "exercise": str(name), "origin": str(origin)}:
                        found.add((name, origin))
    return found


def note(folder: Path, passed: Iterable[Key]) -> None:
    """Add the passes that are new. In a read-only folder, the notebook's verdicts must do."""
    # Each entry starts a new line, in case the last write was cut short.
    text = "".join(
        "\n" + json.dumps({"version": VERSION, "exercise": name, "origin": origin})
        for name, origin in sorted(set(passed) - read(folder))
    )
    if text:
        with contextlib.suppress(OSError), (folder / FILE_NAME).open("a", encoding="utf-8") as file:
            file.write(text)

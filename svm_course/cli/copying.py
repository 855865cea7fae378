"""Give a student a copy of the lessons. Nothing here ever replaces a file."""

import sqlite3
import sys
from contextlib import closing, suppress
from pathlib import Path

from nbformat import NotebookNode
from nbformat.sign import NotebookNotary

from svm_course.cli import lessons
from svm_course.cli.files import create


def copy_lessons(folder: Path) -> list[Path]:
    """Copy the lessons that `folder` lacks, and return the new files."""
    folder.mkdir(parents=True, exist_ok=True)
    originals = lessons.lesson_paths()
    new = [
        folder / path.name for path in originals if create(folder / path.name, path.read_bytes())
    ]
    trust([lessons.read(path) for path in originals])
    return new


def trust(notebooks: list[NotebookNode]) -> None:
    """Let Jupyter show these notebooks' saved outputs in full before they are run.

    A signature covers the content, so a file that differs from them gains no trust.
    """
    try:
        with closing(NotebookNotary()) as notary:
            for notebook in notebooks:
                notary.sign(notebook)
    except (OSError, sqlite3.Error) as error:
        print(f"Saved outputs may look plain until you run them: {error}", file=sys.stderr)


def is_trusted(notebook: NotebookNode) -> bool:
    """Whether the user has signed the notebook. If that cannot be found out, they have not."""
    with suppress(OSError, sqlite3.Error), closing(NotebookNotary()) as notary:
        return notary.check_signature(notebook)
    return False

"""Give a student a copy of the lessons. Nothing here ever replaces a file."""

import os
import sqlite3
import sys
import uuid
from contextlib import closing, suppress
from pathlib import Path

from nbformat import NotebookNode
from nbformat.sign import NotebookNotary

from svm_course.cli import lessons


def create(path: Path, content: bytes) -> bool:
    """Write a new file, whole or not at all. Return False if the name is taken."""
    if os.path.lexists(path):
        return False
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        draft.write_bytes(content)
        _publish(draft, path)
    except FileExistsError:
        return False
    except OSError as error:  # The user knows the file by its own name, and not by its draft's.
        reason = error.strerror if path.parent.is_dir() else f"There is no folder {path.parent}"
        raise OSError(error.errno, reason, str(path)) from error
    finally:
        with suppress(OSError):
            draft.unlink()
    return True


def _publish(draft: Path, path: Path) -> None:
    """Unlike a rename, a link fails if someone else has just taken the name."""
    try:
        os.link(draft, path)
    except OSError:  # USB sticks and some network drives have no links: claim the name first
        path.touch(exist_ok=False)
        draft.replace(path)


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

"""Write what the commands make, and never over a file that exists."""

import itertools
import os
from collections.abc import Iterable
from pathlib import Path

from svm_course.cli.copying import create


def refuse_taken(folder: Path, names: Iterable[str]) -> None:
    """Stop before any work is done if one of these files could not be written."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise ValueError(f"Cannot write in {nearest}. Choose a folder that you can write to.")
    for name in names:
        if os.path.lexists(folder / name):
            raise ValueError(
                f"{folder / name} exists already, and is never overwritten. Choose another name."
            )


def free_name(path: Path) -> Path:
    """`path`, or the first of name-2, name-3 and so on that is not taken."""
    numbered = (path.with_stem(f"{path.stem}-{k}") for k in itertools.count(2))
    return next(p for p in itertools.chain([path], numbered) if not os.path.lexists(p))


def write_new(path: Path, content: str | bytes, private: bool = False) -> None:
    """Write a new file. A private one is closed to the other accounts on this computer."""
    path.parent.mkdir(parents=True, exist_ok=True)
    data = content.encode(errors="replace") if isinstance(content, str) else content
    mask = os.umask(0o077) if private else None
    try:
        if not create(path, data):
            refuse_taken(path.parent, [path.name])
    finally:
        if mask is not None:
            os.umask(mask)

"""The files in a download of submissions: folders, zips, and zips within zips."""

import io
import os
import re
import time
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

LARGEST = 100_000_000
"""The most bytes in one student's file."""

DEEPEST = 3
"""How many zips may lie one inside another."""

# What operating systems, Jupyter and the course put beside a notebook.
_LITTER = re.compile(
    r"(^|[/\\])(__MACOSX|__pycache__|\.ipynb_checkpoints|\.git|\.DS_Store|\._[^/]*|Thumbs\.db"
    r"|desktop\.ini|svm-course-\w+\.jsonl)($|[/\\])"
)


@dataclass(frozen=True)
class File:
    """A file by its path within the download. `trouble` says why its content could not be had."""

    name: str
    modified: float = 0.0
    content: bytes = b""
    trouble: str = ""


def files(download: Path) -> Iterator[File]:
    """Every file, one at a time. Nothing is unpacked onto the disk."""
    if not download.exists():
        raise ValueError(f"There is no {download}. Name the folder or zip of the submissions.")
    if download.is_dir():
        yield from _walk(download)
    elif download.suffix.lower() == ".zip" or zipfile.is_zipfile(download):
        try:
            yield from _members(download, "", 1)
        except zipfile.BadZipFile as error:
            raise ValueError(f"{download} is damaged. Download it again.") from error
    else:
        yield from _opened(download.name, 0, partial(download.open, "rb"), 0)


def _walk(download: Path) -> Iterator[File]:
    locked: list[OSError] = []
    for folder, inner, names in os.walk(download, onerror=locked.append):
        inner.sort()
        # A link to a folder is not followed, but it is reported as a file that cannot be opened.
        names += [name for name in inner if Path(folder, name).is_symlink()]
        for path in sorted(Path(folder, name) for name in names):
            modified = path.stat().st_mtime if path.exists() else 0
            name = path.relative_to(download).as_posix()
            yield from _opened(name, modified, partial(path.open, "rb"), 0)
    for error in locked:
        yield File(os.path.relpath(error.filename, download), trouble=f"{error.strerror}.")


def _members(archive: Path | io.BytesIO, prefix: str, depth: int) -> Iterator[File]:
    with zipfile.ZipFile(archive) as opened:
        for member in opened.infolist():
            if not member.is_dir():
                modified = time.mktime((*member.date_time, 0, 0, -1))
                name = prefix + member.filename
                yield from _opened(name, modified, partial(opened.open, member), depth)


def _opened(name: str, modified: float, open_it: Callable, depth: int) -> Iterator[File]:
    if _LITTER.search(name):
        return
    try:
        with open_it() as stream:
            content = stream.read(LARGEST + 1)
        # A Word file is a zip too, but its members are of no interest.
        is_zip = content.startswith(b"PK") and (
            name.lower().endswith(".zip") or b".ipynb" in content
        )
        if len(content) > LARGEST:
            yield File(name, trouble=f"It is larger than {LARGEST // 10**6} MB.")
        elif is_zip and depth < DEEPEST:
            inside = _members(io.BytesIO(content), f"{name}/", depth + 1)
            yield next(inside, File(name, trouble="The zip is empty."))
            yield from inside
        else:
            yield File(name, modified, content)
    except Exception as error:  # zipfile raises whatever a broken or encrypted member causes
        yield File(name, trouble=f"It cannot be opened: {error}")

"""Get a file's name and bytes from wherever the student has it."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, Any

MAX_BYTES = 10_000_000

Upload = Mapping[str, Any]
Source = (
    str | os.PathLike[str] | bytes | bytearray | memoryview | IO[Any] | Upload | Sequence[Upload]
)


def load(source: Source) -> tuple[str, bytes | str]:
    """The name and content of a path, bytes, an open file, or a FileUpload's value or entry."""
    name, content = _name_and_content(source)
    if len(content) > MAX_BYTES:
        raise ValueError(
            f"The file is larger than the limit of {MAX_BYTES // 10**6} MB. "
            "Save a copy with fewer rows or columns."
        )
    return name, content if isinstance(content, str) else bytes(content)


def _name_and_content(source: Any) -> tuple[str, Any]:
    if isinstance(source, str | os.PathLike):
        return _from_disk(Path(os.path.expanduser(source)))
    if isinstance(source, bytes | bytearray | memoryview):
        return "table", source
    if isinstance(source, Mapping) and "content" in source:
        return str(source.get("name", "table")), source["content"]
    if isinstance(source, tuple | list) and all(isinstance(entry, Mapping) for entry in source):
        if len(source) != 1:
            raise ValueError(f"The upload holds {len(source)} files. Upload exactly one.")
        return _name_and_content(source[0])
    if callable(getattr(type(source), "read", None)):
        return Path(str(getattr(source, "name", "table"))).name, source.read(MAX_BYTES + 1)
    raise ValueError(
        f"Cannot read a table from a {type(source).__name__}. "
        "Pass a path, bytes, an open file or an upload."
    )


def _from_disk(path: Path) -> tuple[str, bytes]:
    if not os.path.isfile(path):
        raise ValueError(
            f"There is no file {str(path)[:200]!r}. Check the spelling, and put the file in the "
            "notebook's folder or give its full path."
        )
    try:
        with path.open("rb") as file:
            return _name_and_content(file)
    except OSError as error:
        raise ValueError(
            f"Cannot open {path.name!r}: {error.strerror}. Close it elsewhere, or read a copy."
        ) from error

"""Get a file's name and content from wherever the student has it."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

MAX_BYTES = 10_000_000


def load(source: Any) -> tuple[str, bytes | str]:
    """The name and content of a path, bytes, an open file, or a FileUpload's value or entry."""
    if isinstance(source, str | os.PathLike):
        try:
            with open(os.path.expanduser(source), "rb") as file:
                return load(file)
        except OSError as error:
            raise ValueError(
                f"There is no file {str(source)[:200]!r} that can be opened: {error.strerror}. "
                "Check the spelling, and put the file in the notebook's folder or give its path."
            ) from None
    if isinstance(source, tuple | list) and all(isinstance(entry, Mapping) for entry in source):
        if len(source) != 1:
            raise ValueError(f"The upload holds {len(source)} files. Upload exactly one.")
        return load(source[0])
    name, content = "table", source
    if isinstance(source, Mapping):
        name, content = source.get("name", name), source.get("content", source)
    elif callable(getattr(type(source), "read", None)):
        name, content = Path(str(getattr(source, "name", name))).name, source.read(MAX_BYTES + 1)
    if not isinstance(content, str | bytes | bytearray | memoryview):
        raise ValueError(
            f"Cannot read a table from a {type(source).__name__}. "
            "Pass a path, bytes, an open file or an upload."
        )
    if len(content) > MAX_BYTES:
        raise ValueError(
            f"The file is larger than the limit of {MAX_BYTES // 10**6} MB. "
            "Save a copy with fewer rows or columns."
        )
    return name, content if isinstance(content, str) else bytes(content)

"""Write what the commands make, whole or not at all, and never over a file that exists."""

import itertools
import os
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


def typed_path(text: str) -> Path:
    """Windows shells leave ~ as it is. As in other shells, a ~ that names nobody stays a ~."""
    return Path(os.path.expanduser(text))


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
    except OSError:  # USB sticks and some network drives have no links, so claim the name first.
        path.touch(exist_ok=False)
        draft.replace(path)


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

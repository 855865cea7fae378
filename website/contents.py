"""What the site publishes: the README, the changelog, and whatever they lead to by links.

A clone also holds its owner's notes, drafts and answer keys. Nothing links to those.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
_LINK = re.compile(r"\]\(([^)#\s]+)")


def published(root: Path = ROOT) -> list[Path]:
    """The files to publish, relative to `root`, in the order in which they are first linked."""
    found = [root / "README.md", root / "CHANGELOG.md"]
    for page in found:  # The list grows as it is read.
        if page.suffix == ".md":
            for link in _LINK.findall(page.read_text("utf-8")):
                file = (page.parent / link).resolve()
                if file.is_relative_to(root) and file.is_file() and file not in found:
                    found.append(file)
    return [file.relative_to(root) for file in found]


def source_files(*places: str, root: Path = ROOT) -> list[Path]:
    """The files that git tracks in these places, or all of them in a copy that is not a clone."""
    if (root / ".git").exists() and shutil.which("git"):
        command = ["git", "ls-files", "-z", "--", *places]
        listing = subprocess.run(command, cwd=root, capture_output=True, check=True).stdout
        files = [root / os.fsdecode(name) for name in listing.split(b"\0")]
    else:
        files = [file for place in places for file in [root / place, *(root / place).rglob("*")]]
    kept = (file for file in files if file.is_file() and file.parent.name != "__pycache__")
    return sorted(file.relative_to(root) for file in kept)

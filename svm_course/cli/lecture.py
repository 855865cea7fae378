"""Derive a lesson's lecture cut: a notebook whose cells are marked as slides."""

import copy
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from svm_course.cli import copying, files, lessons

PREFIX = "lecture_"

# The slide type for each of a lesson's tags. A fragment joins its slide at the next key press.
_SLIDE_TYPES = {"slide": "slide", "continue": "fragment", "setup": "skip"}

HOW_TO_START = "Press Alt+P (Option+P on a Mac) to run this lecture and present it."
_COVER = f"""\
### {HOW_TO_START}

Page Down, Space or → goes forward. Page Up or ← goes back. Shift+Esc leaves the slides."""


def _slide_type(cell: NotebookNode) -> str | None:
    return next((kind for tag, kind in _SLIDE_TYPES.items() if tag in lessons.tags(cell)), None)


def _jupyters_type(cell: NotebookNode) -> str:
    return cell.metadata.get("slideshow", {}).get("slide_type") or "-"


def cut(lesson: NotebookNode) -> NotebookNode:
    """The lesson's tagged cells, marked up as slides, below a note on the keys.

    A notebook that has Jupyter's own slide types and none of the tags is kept whole.
    """
    notebook = copy.deepcopy(lesson)
    tagged = [cell for cell in notebook.cells if _slide_type(cell)]
    for cell in tagged:
        cell.metadata["slideshow"] = {"slide_type": _slide_type(cell)}
    cells = tagged or notebook.cells
    hidden = {"slideshow": {"slide_type": "skip"}}
    cover = new_markdown_cell(_COVER, id="cover", metadata=hidden)
    notebook.cells = [cover, *cells] if "slide" in map(_jupyters_type, cells) else []
    if notebook.nbformat_minor < 5:
        nbformat.v4.upgrade(notebook)  # Older notebooks have no ids for their cells.
        cover.id = "cover"
    return notebook


def cut_path(folder: Path, lesson: int | str) -> Path:
    """Where the cut of a lesson belongs. Naming a cut itself means that cut."""
    source = lessons.find(folder, lesson)
    is_cut = source.name.startswith(PREFIX) and any(
        cell.get("id") == "cover" for cell in lessons.read(source).cells
    )
    return source if is_cut else source.with_name(PREFIX + source.name)


def write_cut(path: Path) -> bool:
    """Cut the copy of the lesson that lies beside `path`. Return False if the cut exists."""
    if path.exists():
        return False
    source = path.with_name(path.name.removeprefix(PREFIX))
    lesson = lessons.read(source)
    notebook = cut(lesson)
    if not notebook.cells:
        raise ValueError(
            f"{source.name} has no lecture cut. Give the tag `slide` to each cell that starts a "
            "slide, and `setup` to code that the slides need. JupyterLab has the tags under "
            "View > Property Inspector."
        )
    if copying.is_trusted(lesson):
        copying.trust([notebook])
    return files.create(path, nbformat.writes(notebook).encode())

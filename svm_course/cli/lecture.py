"""Derive a lesson's lecture cut: a notebook whose cells are marked as slides."""

import copy
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from svm_course.cli import copying, lessons

PREFIX = "lecture_"

# A fragment appears at the next key press. With no type, that press would seem to do nothing.
_SLIDE_TYPES = {"slide": "slide", "continue": "fragment", "setup": "skip"}

HOW_TO_START = "Press Alt+P (Option+P on a Mac) to run this lecture and present it."
_COVER = f"""\
### {HOW_TO_START}

Page Down, Space or → goes forward. Page Up or ← goes back. Shift+Esc leaves the slides."""


def cut(lesson: NotebookNode) -> NotebookNode:
    """The lesson's tagged cells, marked up as slides, below a note on the keys."""
    notebook = copy.deepcopy(lesson)
    notebook.cells = [cell for cell in notebook.cells if lessons.tags(cell) & _SLIDE_TYPES.keys()]
    for cell in notebook.cells:
        slide_type = next(kind for tag, kind in _SLIDE_TYPES.items() if tag in lessons.tags(cell))
        cell.metadata["slideshow"] = {"slide_type": slide_type}
    if notebook.cells:
        hidden = {"slideshow": {"slide_type": "skip"}}
        notebook.cells.insert(0, new_markdown_cell(_COVER, id="cover", metadata=hidden))
    return notebook


def cut_path(folder: Path, number: int) -> Path:
    """Where the cut of a lesson belongs."""
    names = {int(path.name[:2]): path.name for path in lessons.lesson_paths()}
    if number not in names:
        raise ValueError(f"There is no lesson {number}. The last is {max(names)}.")
    return folder / (PREFIX + names[number])


def write_cut(path: Path) -> bool:
    """Cut the copy of the lesson that lies beside `path`. Return False if the cut exists."""
    if path.exists():
        return False
    source = path.with_name(path.name.removeprefix(PREFIX))
    lesson = lessons.read(source)
    notebook = cut(lesson)
    if not notebook.cells:
        raise ValueError(f"{source.name} has no lecture cut. Tag some of its cells `slide`.")
    if copying.is_trusted(lesson):
        copying.trust([notebook])
    return copying.create(path, nbformat.writes(notebook).encode())

"""The two pages that are made for the site: the front page and the mixed review."""

import base64
import copy
import re
from html import escape
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from svm_course.cli import lessons
from website import reading

_OPENING = """\
# Support vector machines

{{.lead}}
A course in {count} lessons, from the first dot product to a working solver. Drag a penguin, and
watch the machine redraw the boundary between two species."""

_INVITATION = """\
{{.actions}}
[Start the course]({first}) [Install it](README.md) [Teach with it](docs/lecturers.md)

You run each theorem, drop a hypothesis to watch it fail, and are told why a wrong answer is wrong.
You need calculus, vectors and matrices, a little probability and some NumPy.

## The lessons"""

_REVIEW = """\
# Mixed review

These problems come from all the lessons that you have worked on. Most are of a kind that you got
wrong at the first try, or from a lesson with an exercise that you tried and have not solved.

{.still-only}
In a notebook, run `from svm_course import practice` and then `practice.review()`.

<div data-practice="review"></div>"""


def review_page(metadata: NotebookNode) -> NotebookNode:
    return new_notebook(cells=[new_markdown_cell(_REVIEW)], metadata=metadata)


def page(notebooks: dict[Path, NotebookNode], readme: str, menus: str) -> NotebookNode:
    """The front page, as a notebook whose code is that of the first lesson up to its first lab."""
    first, lesson = next(iter(notebooks.items()))
    code = copy.deepcopy(lessons.code_cells(lesson))
    code = code[: [*map(reading.shows_lab, code)].index(True) + 1]
    for cell in code:
        cell.metadata["tags"] = ["remove-input" if cell is code[-1] else "remove-cell"]
    cards = "\n".join(_card(path, notebook, readme) for path, notebook in notebooks.items())
    texts = [_INVITATION.format(first=first.as_posix()), f'<ol class="map">\n{cards}\n</ol>', menus]
    opening = new_markdown_cell(_OPENING.format(count=len(notebooks)))
    cells = [opening, *code, new_markdown_cell("\n\n".join(texts))]
    return new_notebook(cells=cells, metadata=lesson.metadata)


def picture(lesson: NotebookNode) -> bytes:
    """A PNG for a lesson's card: its first lab, or with no lab its first picture."""
    cells = sorted(lessons.code_cells(lesson), key=lambda cell: not reading.shows_lab(cell))
    outputs = lessons.outputs(NotebookNode(cells=cells))
    pictures = (
        output.data["image/png"] for output in outputs if "image/png" in output.get("data", ())
    )
    return base64.b64decode(next(pictures, ""))


def _card(path: Path, lesson: NotebookNode, readme: str) -> str:
    title = lesson.cells[0].source.partition("\n")[0].lstrip("# ")
    row = re.search(rf"\({re.escape(path.as_posix())}\) *\| *(.)(.*?) *\|", readme)
    summary = f"{row[1].upper()}{row[2]}." if row else ""
    return (
        f'<li><a href="notebooks/{path.stem}.html">'
        f'<img src="_images/{path.stem}.png" alt="" loading="lazy">'
        f"<b>{escape(title)}</b><span>{escape(summary)}</span></a></li>"
    )

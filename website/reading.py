"""Adapt a saved lesson for a reader who has no kernel."""

import copy
import re
from collections.abc import Iterator

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from svm_course import exercises
from svm_course.cli import lessons
from svm_course.exercises.kit.feedback import Status
from svm_course.practice import catalog
from website.browser import problems

_LAB = re.compile(r"Lab: (.*)\. Run this cell to bring the picture to life\.")
_COMMENTED_HELP = re.compile(r"^# exercises\.\w+\.(hint|solution)\(\).*", re.MULTILINE)
_CHECK = re.compile(r"^exercises\.\w+\.check\(.*", re.MULTILINE | re.DOTALL)
_PRACTICE = """{.live-only}
Here is a problem in fresh numbers. Ask for another as often as you like, or try the
[mixed review](/review.ipynb), which returns to what you got wrong."""


def for_reading(lesson: NotebookNode) -> NotebookNode:
    """The lesson with its hints and solutions folded in, and a note on each lab.

    Each code cell is tagged with its number among the code cells, by which the scripts find it.
    """
    lesson = copy.deepcopy(lesson)
    for number, cell in enumerate(lessons.code_cells(lesson)):
        cell.metadata["tags"] = [*cell.metadata.get("tags", ()), f"cell-{number}"]
    cells = [new for cell in lesson.cells for new in _adapt(cell)]
    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = portable(cell.source)
    return new_notebook(cells=cells, metadata=lesson.metadata)


def lab_title(output: NotebookNode) -> str | None:
    """The title of the lab that a saved output stands for, if it stands for one."""
    lab = _LAB.fullmatch(output.get("data", {}).get("text/plain", ""))
    return lab[1] if lab else None


def shows_lab(cell: NotebookNode) -> bool:
    return any(map(lab_title, cell.get("outputs", ())))


def open_exercises(cell: NotebookNode) -> list[str]:
    """The names of the exercises that a code cell leaves for the reader to answer."""
    verdicts = lessons.saved_verdicts(NotebookNode(cells=[cell]))
    return [name for name, status in verdicts if status is Status.NOT_ATTEMPTED]


def stub(cell: NotebookNode) -> str:
    """An exercise's cell without its check."""
    return _CHECK.sub("", cell.source).strip()


def portable(markdown: str) -> str:
    """Protect the math that JupyterLab finds before it reads the Markdown, and MyST after."""

    def without_bars(formula: re.Match[str]) -> str:
        return formula[0].replace(r"\|", r"\Vert ").replace("|", r"\vert ")

    def table_row(row: re.Match[str]) -> str:
        return re.sub(r"(?<!\\)\$.+?\$", without_bars, row[0])

    markdown = re.sub(r"^[> ]*\|.*", table_row, markdown, flags=re.MULTILINE)
    return re.sub(r"<summary>(.*?)</summary>\s*?\n", r"<summary>\n\n\1\n\n</summary>\n\n", markdown)


def _adapt(cell: NotebookNode) -> Iterator[NotebookNode]:
    if "practice" in lessons.tags(cell):
        yield from _practice(cell)
        return
    if cell.cell_type != "code":
        yield cell
        return
    if names := open_exercises(cell):
        cell.source, cell.outputs = stub(cell), []
    cell.source = _COMMENTED_HELP.sub("", cell.source).strip()
    if cell.source and not re.fullmatch(r"answer = .*\.\.\..*", cell.source):
        yield from _with_pictures(cell)
    yield from map(_help, names)


def _with_pictures(cell: NotebookNode) -> Iterator[NotebookNode]:
    """The cell, with each picture described and each lab's placeholder turned into a caption."""
    for output in cell.outputs:
        data = output.get("data", {})
        if title := lab_title(output):
            cell.metadata["tags"].append("lab")
            data["text/markdown"] = (
                f"{{.lab-note}}\n**Lab: {title}.** This is its first picture. "
                "To move things, [run the lesson](/docs/students.md)."
            )
        elif "image/png" in data:
            # myst-nb reads alt text from the cell alone, so a cell's pictures share theirs.
            image = cell.metadata.setdefault("mystnb", {}).setdefault("image", {"alt": ""})
            image["alt"] = f"{image['alt']} {output.metadata['image/png']['alt']}".strip()
    yield cell


def _help(name: str) -> NotebookNode:
    # On the live site, the form for the answer goes in the empty element.
    folds = problems.folded_help(getattr(exercises, name))
    return new_markdown_cell(f'<div data-exercise="{name}"></div>\n\n{folds}')


def _practice(cell: NotebookNode) -> Iterator[NotebookNode]:
    """The practice cells become their first problem, which the live site then replaces."""
    if cell.cell_type == "markdown":
        heading = cell.source.partition("\n")[0]
        yield new_markdown_cell(f"{heading}\n\n{_PRACTICE}")
    elif call := re.search(r"\banother\((\d+)\)", cell.source):
        lesson = int(call[1])
        first = next(family for family in catalog.of_lesson(lesson) if not family.takes_code)(0)
        still = f"{problems.statement(first)}\n\n{problems.folded_help(first)}"
        still = f'<div class="first-problem">\n\n{still}\n\n</div>'
        yield new_markdown_cell(f'<div data-practice="{lesson}">\n{still}\n</div>')

"""Adapt a saved lesson for a reader who has no kernel."""

import re
from collections.abc import Iterator

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from svm_course import exercises
from svm_course.cli import lessons
from svm_course.exercises.kit.feedback import Status

_LAB = re.compile(r"Lab: (.*)\. Run this cell to bring the picture to life\.")
_COMMENTED_HELP = re.compile(r"^# exercises\.\w+\.(hint|solution)\(\).*", re.MULTILINE)
_CHECK = re.compile(r"^exercises\.\w+\.check\(.*", re.MULTILINE | re.DOTALL)


def for_reading(lesson: NotebookNode) -> NotebookNode:
    """The lesson with its hints and solutions folded in, and a note on each lab."""
    cells = [new for cell in lesson.cells for new in _adapt(cell)]
    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = portable(cell.source)
    return new_notebook(cells=cells, metadata=lesson.metadata)


def portable(markdown: str) -> str:
    """Protect the math that JupyterLab finds before it reads the Markdown, and MyST after."""

    def without_bars(formula: re.Match[str]) -> str:
        return formula[0].replace(r"\|", r"\Vert ").replace("|", r"\vert ")

    def table_row(row: re.Match[str]) -> str:
        return re.sub(r"(?<!\\)\$.+?\$", without_bars, row[0])

    markdown = re.sub(r"^[> ]*\|.*", table_row, markdown, flags=re.MULTILINE)
    return re.sub(r"<summary>(.*?)</summary>\s*?\n", r"<summary>\n\n\1\n\n</summary>\n\n", markdown)


def _adapt(cell: NotebookNode) -> Iterator[NotebookNode]:
    if cell.cell_type != "code":
        yield cell
        return
    verdicts = lessons.saved_verdicts(NotebookNode(cells=[cell]))
    open_exercises = [name for name, status in verdicts if status is Status.NOT_ATTEMPTED]
    if open_exercises:
        cell.source, cell.outputs = _CHECK.sub("", cell.source), []
    cell.source = _COMMENTED_HELP.sub("", cell.source).strip()
    if cell.source and not re.fullmatch(r"answer = .*\.\.\..*", cell.source):
        yield from _with_pictures(cell)
    yield from map(_help, open_exercises)


def _with_pictures(cell: NotebookNode) -> Iterator[NotebookNode]:
    """The cell, with each picture described and each lab's placeholder turned into a caption."""
    for output in cell.outputs:
        data = output.get("data", {})
        if lab := _LAB.fullmatch(data.get("text/plain", "")):
            data["text/markdown"] = (
                f"{{.lab-note}}\n**Lab: {lab[1]}.** This is its first picture. "
                "To move things, [run the lesson](../docs/students.md)."
            )
        elif "image/png" in data:
            # myst-nb reads alt text from the cell alone, so a cell's pictures share theirs.
            image = cell.metadata.setdefault("mystnb", {}).setdefault("image", {"alt": ""})
            image["alt"] = f"{image['alt']} {output.metadata['image/png']['alt']}".strip()
    yield cell


def _help(name: str) -> NotebookNode:
    exercise = getattr(exercises, name)
    parts = {f"Hint {i}": hint for i, hint in enumerate(exercise.hints, start=1)}
    parts["Solution"] = exercise.solution().text.removeprefix("**Solution.**").strip()
    return new_markdown_cell(
        "\n\n".join(
            f'<details class="help">\n<summary>{title}</summary>\n\n{text}\n\n</details>'
            for title, text in parts.items()
        )
    )

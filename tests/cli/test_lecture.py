from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

from svm_course.cli import copying, lecture, lessons


@pytest.fixture
def path(course):
    copying.copy_lessons(Path("mine"))
    return lecture.cut_path(Path("mine"), 1)


def test_the_cut_holds_the_tagged_cells_as_slides(path):
    assert lecture.write_cut(path)
    notebook = lessons.read(path)
    nbformat.validate(notebook)
    cover, *cells = notebook.cells
    assert "Alt+P" in cover.source and cover.metadata.slideshow.slide_type == "skip"
    assert [(cell.source, cell.metadata.slideshow) for cell in cells] == [
        ("import math", {"slide_type": "skip"}),
        ("# Lines", {"slide_type": "slide"}),
        ("math.pi", {"slide_type": "fragment"}),
    ]
    assert copying.is_trusted(notebook)


def test_an_edited_cut_is_kept(path):
    path.write_text("my edits")
    assert not lecture.write_cut(path) and path.read_text() == "my edits"


def test_the_cut_follows_the_lecturers_copy_and_gains_no_trust(path, write_notebook):
    write_notebook(
        Path("mine/01_lines.ipynb"), new_markdown_cell("Hi", metadata={"tags": ["slide"]})
    )
    lecture.write_cut(path)
    assert lessons.read(path).cells[1].source == "Hi" and not copying.is_trusted(lessons.read(path))


def test_an_old_notebook_with_jupyters_own_slide_types_is_kept_whole():
    kinds = [{"slideshow": {"slide_type": "slide"}}, {}, {"slideshow": {"slide_type": "notes"}}]
    cells = [{"cell_type": "markdown", "source": "Hi", "metadata": kind} for kind in kinds]
    old = nbformat.from_dict({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 2})
    notebook = lecture.cut(old)
    nbformat.validate(notebook)
    assert notebook.cells[0].id == "cover"
    assert [cell.metadata for cell in notebook.cells[1:]] == kinds

"""The pages that the site derives, and the build's refusal of a broken one."""

import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

import svm_course
from svm_course import datasets, exercises, labs
from svm_course.cli import lessons
from website import reading, reference


@pytest.mark.parametrize("path", lessons.lesson_paths(), ids=lambda path: path.stem)
def test_hints_and_solutions_replace_the_calls_for_them(path):
    lesson = lessons.read(path)
    names = [name for name, status in lessons.saved_verdicts(lesson) if status == "not attempted"]
    page = reading.for_reading(lesson)
    text = "\n".join(cell.source for cell in page.cells)
    assert text.count("<summary>\n\nSolution\n") == len(names) + ("data-practice" in text)
    assert names
    for name in names:
        assert all(reading.portable(hint) in text for hint in getattr(exercises, name).hints)
        assert f"# exercises.{name}." not in text
    assert "Not attempted" not in str(lessons.outputs(page))


def test_a_lab_gets_a_note_and_its_picture_keeps_its_alt_text():
    lab = labs.playground()
    outputs = [
        new_output("display_data", {"text/plain": repr(lab)}),
        new_output("display_data", {"image/png": ""}, metadata={"image/png": {"alt": "Dots."}}),
    ]
    (cell,) = reading.for_reading(new_notebook(cells=[new_code_cell("lab", outputs=outputs)])).cells
    assert f"**Lab: {lab.title}.**" in cell.outputs[0].data["text/markdown"]
    assert cell.metadata.mystnb["image"]["alt"] == "Dots."


def test_bars_in_a_tables_math_do_not_split_its_cells():
    row = reading.portable(r"| $\|w\|$ | $|b|$ |")
    assert row == r"| $\Vert w\Vert $ | $\vert b\vert $ |"


@pytest.mark.parametrize("module", [svm_course, datasets, labs], ids=lambda m: m.__name__)
def test_the_reference_has_every_public_name(module):
    page = reference.page(module)
    for name in getattr(module, "__all__", dir(module)):
        if callable(getattr(module, name)):
            assert f"{{py:function}} {name}(" in page or f"{{py:class}} {name}" in page


@pytest.mark.parametrize(
    ("link", "fails"), [("#title", False), ("#nowhere", True), ("missing.md", True)]
)
def test_a_broken_link_fails_the_build(tmp_path, link, fails):
    pytest.importorskip("sphinx-mathjax-offline")
    from website.__main__ import build

    (tmp_path / "index.md").write_text(f"# Title\n\n[link]({link})\n")
    assert bool(build(tmp_path, tmp_path / "site")) is fails

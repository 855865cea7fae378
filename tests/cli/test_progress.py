import csv
import re
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from svm_course.cli import lessons, progress
from svm_course.cli.refresh import execute
from svm_course.exercises.kit import passes
from svm_course.exercises.kit.feedback import Status, Verdict


def checked(name, status):
    markdown, record = Verdict(name, status, "")._repr_markdown_()
    output = new_output("display_data", {"text/markdown": markdown})
    output.metadata["text/markdown"] = record
    return new_code_cell(f"open('ran', 'w')\nexercises.{name}.check(f)", outputs=[output])


def report(*folders):
    return list(
        csv.reader(progress.as_csv(progress.read_folders([*map(Path, folders)])).splitlines())
    )


def test_the_best_verdict_counts_and_a_deleted_exercise_is_not_attempted(course, write_notebook):
    cells = [checked("first", Status.PASSED), checked("first", Status.FAILED)]
    write_notebook(Path("a/01_lines.ipynb"), *cells, checked("second", Status.FAILED))
    write_notebook(Path("a/lecture_01_lines.ipynb"), *cells)
    assert report("a")[1:] == [["a", "01_lines", "1", "1", "1", "second", ""]]
    assert progress.as_table(progress.read_folders([Path("a")])).splitlines() == [
        "lesson    passed  failed  not attempted",
        "01_lines  1       1       1              failed: second",
        "total     1       1       1",
    ]
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    "damage",
    [
        b"",
        b"\xff\xfe",
        b"[]",
        b'{"cells": [',
        b"[" * 5000,
        b'{"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [{"source": 3}]}',
    ],
    ids=range(6),
)
def test_a_damaged_notebook_does_not_stop_the_rest(course, write_notebook, damage):
    write_notebook(Path("a/01_lines.ipynb")).write_bytes(damage)
    write_notebook(Path("b/01_lines.ipynb"), checked("first", Status.PASSED))
    assert report("a", "b", "c")[1:] == [
        ["a", "01_lines", "", "", "", "", "damaged"],
        ["b", "01_lines", "1", "0", "2", "", ""],
        ["c", "01_lines", "0", "0", "3", "", "missing"],
    ]


@pytest.mark.parametrize("name", ["=1+1", "@a", "-a", "+a", " =a", "007", "1e5", "jan-5", "TRUE"])
def test_a_name_stays_text_in_a_spreadsheet(course, name):
    assert report(name)[1][0] == f"'{name}"


@pytest.mark.parametrize("name", ["maría", "mark", 'a, "b"'])
def test_an_ordinary_name_is_unchanged(course, name):
    assert report(name)[1][0] == name


# The exercise cells of lesson 1, as release 0.1.0 ran and saved them: 4 right, 1 wrong, 2 blank.
VERSION_1 = Path(__file__).with_name("saved") / "version_1.json"


def counts(folder):
    rows = progress.read_folders([folder])
    return {row.lesson: tuple(len(row.having(status)) for status in Status) for row in rows}


def wipe(path):
    """What Run All leaves of the outputs when the first cell is broken."""
    notebook = lessons.read(path)
    for cell in lessons.code_cells(notebook):
        cell.outputs = []
    nbformat.write(notebook, path)


def test_a_notebook_of_the_first_release_keeps_its_counts_even_once_wiped(tmp_path):
    path = Path(shutil.copy(VERSION_1, tmp_path / "01_geometry.ipynb"))
    assert counts(tmp_path)["01_geometry"] == (4, 1, 2)
    assert list(tmp_path.iterdir()) == [path]
    progress.keep_saved_passes(tmp_path)
    wipe(path)
    assert counts(tmp_path)["01_geometry"] == (4, 0, 3)


@pytest.mark.parametrize("fresh_copy", [True, False])
def test_a_renamed_lesson_counts_once(tmp_path, fresh_copy):
    before = sum(map(sum, counts(tmp_path).values()))
    for name in ("01_old.ipynb", "00 Copy.ipynb"):
        shutil.copy(VERSION_1, tmp_path / name)
    if fresh_copy:
        shutil.copy(lessons.lesson_paths()[1], tmp_path)
    assert counts(tmp_path)["01_geometry"] == (4, 1, 2)
    assert sum(map(sum, counts(tmp_path).values())) == before
    assert progress.read_folders([tmp_path])[1].problem == ""


def test_a_damaged_line_or_notebook_costs_no_other_pass(course, write_notebook):
    folder = write_notebook(Path("a/01_lines.ipynb")).parent
    passes.note(folder, [("first", "")])
    with (folder / passes.FILE_NAME).open("ab") as file:
        file.write(b'\n[]\n\xff\n{"version": 1, "exerc')
    passes.note(folder, [("first", ""), ("second", "")])
    (folder / "01_lines.ipynb").write_text("{")
    assert report("a")[1:] == [["a", "01_lines", "2", "0", "1", "", "damaged"]]
    passes.note(Path("no such folder"), [("first", "")])


MODULE = """
from svm_course.exercises.kit import ByHand, Concept, code

TEXTS = {"mistakes": {}, "hints": ["One.", "Two."], "explanation": ""}

def asking_for(answer):
    exercise = ByHand(answer=answer, **TEXTS)
    return exercise

q1 = asking_for(1)
q2 = Concept(right={"a": ""}, wrong={"b": ""}, hints=["One."])

@code(cases=[(1,)], **TEXTS)
def signed_distance(x):
    return x
"""
NOTEBOOKS = {
    "00_start": [
        "import os\nfrom svm_course import exercises\nos.chdir('..')",
        "print(exercises.vector_length.check(lambda v: (v @ v) ** 0.5))",
        "verdict = exercises.mistake_bound_by_hand.check(200)\n1 + 1",
        "exercises.what_tripling_changes.check('be')",
        "verdict",
    ],
    "imported": [
        "%load_ext autoreload\nimport week as w\nfrom week import q2 as second",
        "w.q1.check(1)",
        "second.check('a')",
        "w.signed_distance.check(lambda x: x)",
        "w.q1.check(5)",
    ],
    "lecture_3": [
        MODULE + "%load_ext autoreload",
        "q1.check(1)\nq2.check('b')",
        "signed_distance.check(...)",
        "q1 = asking_for(7)\nq1.check(7)",
    ],
    "listed": [
        MODULE.replace("asking_for(1)", "ByHand(answer=2, **TEXTS)"),
        "q1.check(3)",
        "for i, q in enumerate([asking_for(i) for i in range(3)]):\n    q.check(i)",
    ],
}


@pytest.fixture(scope="module")
def worked(tmp_path_factory):
    """A folder in which a student has run the notebooks above."""
    folder = tmp_path_factory.mktemp("student")
    (folder / "week.py").write_text(MODULE)
    for name, cells in NOTEBOOKS.items():
        notebook = new_notebook(cells=list(map(new_code_cell, cells)))
        execute(notebook, folder)
        nbformat.write(notebook, folder / f"{name}.ipynb")
    return folder


def shown(folder, name):
    cells = lessons.read(folder / f"{name}.ipynb").cells
    texts = [[output.get("data", {}).get("text/markdown") for output in c.outputs] for c in cells]
    return [list(filter(None, each)) for each in texts]


def test_a_verdict_shows_once_wherever_the_check_stands(worked):
    assert list(map(len, shown(worked, "00_start"))) == [0, 1, 1, 1, 1]


def test_hints_name_an_exercise_as_the_notebook_does(worked):
    assert "`w.q1.solution()`" in shown(worked, "imported")[-1][0]
    assert "`q2.solution()`" in shown(worked, "lecture_3")[1][1]


def test_a_lecturers_exercises_are_told_apart_and_no_pass_is_lost(worked, tmp_path):
    def attempted():
        return {name: found for name, found in counts(folder).items() if any(found[:2])}

    folder = shutil.copytree(worked, tmp_path / "handed in")
    shutil.copy(folder / "lecture_3.ipynb", folder / "lecture_3_old.ipynb")
    same = {"00_start": (1, 0, 0), "01_geometry": (2, 0, 5), "imported": (3, 0, 0)}
    assert attempted() == same | {"lecture_3": (2, 1, 1), "listed": (3, 1, 0)}
    for path in folder.glob("*.ipynb"):
        wipe(path)
    assert attempted() == same | {"lecture_3": (2, 0, 2), progress.ELSEWHERE: (3, 0, 0)}


def test_the_lesson_in_the_manual_is_counted_as_it_says(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "writing-lessons.md").read_text("utf-8")
    (tmp_path / "week1.py").write_text(re.search("```python\n(.*?)```", manual, re.DOTALL)[1])
    cells = re.findall("```py\n(.*?)```", manual.replace("(..., ...)", "(0.6, 0.8)"), re.DOTALL)
    notebook = new_notebook(cells=list(map(new_code_cell, cells)))
    execute(notebook, tmp_path)
    nbformat.write(notebook, tmp_path / "week1.ipynb")
    assert counts(tmp_path)["week1"] == (1, 0, 2)

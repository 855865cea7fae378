"""`svm-course assign`: one notebook for the whole class, and its key."""

import json
import sys
from pathlib import Path

import nbformat
from nbformat import v4

from svm_course.cli.files import refuse_taken, write_new
from svm_course.cli.homework import key as keys
from svm_course.cli.lessons import KERNEL
from svm_course.practice.authoring import Family
from svm_course.practice.homework import pack
from svm_course.practice.question import template

NOTEBOOK = "homework.ipynb"
FEW_VERSIONS = 11

_INSTRUCTIONS = f"""\
1. Type your student ID and your name below, and choose **Run > Run All Cells**. Your ID gives you \
your own numbers, the same ones every time.
2. Put each answer in place of the `...`, and run its cell. It says **Recorded**, but not whether \
you are right. You may change an answer and run the cell again.
3. Save the notebook, and hand in this file with its outputs.

Write fractions as `2 / 9`, or keep at least three significant digits. Each part of an answer \
earns an equal share of the points, so leave `...` for a part that you cannot do. \
{keys.COMMON_PARTS} Add cells for your own work wherever you like."""

# Jupyter folds the cell that holds the pool, and Colab hides a cell that is a form with a title.
_FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form", "editable": False}


def notebook(key: keys.Key) -> nbformat.NotebookNode:
    setup = (
        "# @title The problems. Run this cell first.\n"
        "from svm_course.practice.homework import Homework\n\n"
        f'homework = Homework("""\n{pack(keys.public(key))}""")  # homework code {key["code"]}'
    )
    cells = [
        v4.new_markdown_cell(f"# {key['title']}\n\n{_INSTRUCTIONS}"),
        v4.new_code_cell(setup, metadata=_FOLDED),
        v4.new_code_cell('student_id = ""\nname = ""\nhomework.start(student_id, name)'),
    ]
    for number, problem in enumerate(key["problems"], start=1):
        first = problem["versions"][0]
        cells += [
            v4.new_markdown_cell(
                f"## Problem {number}: {problem['title']}\n\n*Points: {problem['points']:g}*"
            ),
            v4.new_code_cell(f"homework.show({number})"),
        ]
        if first["data"]:
            cells.append(v4.new_code_cell(f"{', '.join(first['data'])} = homework.data({number})"))
        alike = all(version["parts"] == first["parts"] for version in problem["versions"])
        blank = template(first["parts"], first["words"]) if alike else "answer = ..."
        cells.append(v4.new_code_cell(f"{blank}\nhomework.record({number}, answer)"))
    cells.append(
        v4.new_markdown_cell(
            "## Hand it in\n\nSee that every answer says **Recorded**. Then save, and hand in this "
            "`.ipynb` file."
        )
    )
    for cell in cells:
        cell.metadata["deletable"] = False
    return v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def assign(folder: Path, families: list[Family], title: str, points: float) -> None:
    refuse_taken(folder, [keys.FILE_NAME, NOTEBOOK])
    key = keys.make(title, families, points)
    text = nbformat.writes(notebook(key)) + "\n"
    write_new(folder / keys.FILE_NAME, json.dumps(key, indent=1), private=True)
    write_new(folder / NOTEBOOK, text)
    for number, problem in enumerate(key["problems"], start=1):
        count = len(problem["versions"])
        print(f"{number:3}. {problem['kind']}, in {count} versions")
        if count < FEW_VERSIONS:
            print(
                f"{problem['kind']} has only {count} different answers, so a neighbor's will often "
                "pass. Give the family more choices.",
                file=sys.stderr,
            )
    print(f"Hand out {folder / NOTEBOOK}.")
    print(f"Keep {folder / keys.FILE_NAME} to yourself. Grading needs it, and it cannot be remade.")

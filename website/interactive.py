"""What a page's scripts need to know about its lesson: where the labs and the exercises are."""

import ast
import json
import re
from typing import Any

from ipywidgets.embed import dependency_state
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from svm_course import exercises
from svm_course.cli import lessons
from svm_course.exercises.kit import ByHand, Concept
from website import reading
from website.browser import cells as running

_BLANKS = re.compile(r"answer = (?P<blanks>\.\.\.|\((?:\.\.\.,? ?)+\))(?: +# (?P<labels>.*))?")


def describe(lesson: NotebookNode) -> dict[str, Any]:
    """The lesson's code, labs and exercises. A cell is known by its number among the code cells."""
    cells = lessons.code_cells(lesson)
    return {
        "cells": [cell.source for cell in cells],
        "labs": [
            {"cell": number, "followers": _followers(cells, number)}
            for number, cell in enumerate(cells)
            if reading.shows_lab(cell)
        ],
        "exercises": [
            {"name": name, "cell": number, **_form(name, cell)}
            for number, cell in enumerate(cells)
            for name in reading.open_exercises(cell)
        ],
    }


def as_cell(description: dict[str, Any]) -> NotebookNode:
    text = json.dumps(description).replace("<", r"\u003c")
    return new_markdown_cell(f'<script type="application/json" id="lesson">{text}</script>')


def first_frames(description: dict[str, Any]) -> dict[str, Any]:
    """The labs' widgets as they start, in the format that ipywidgets saves.

    The page lays these out unseen, to learn how much room each lab needs before Python is there.
    """
    cells, ids = description["cells"], []
    state: dict[str, Any] = {}
    for lab in description["labs"]:
        source, earlier = cells[lab["cell"]], cells[: lab["cell"]]
        widget = running.run(source, running.prepared(source, earlier))
        state |= dependency_state(widget, drop_defaults=False)
        ids.append(widget.model_id)
    return {"version_major": 2, "version_minor": 0, "state": state, "labs": ids}


def _followers(cells: list[NotebookNode], number: int) -> list[int]:
    """The cells right after a lab that only read from its variable, such as `lab.solution`."""
    last = ast.parse(cells[number].source).body[-1]
    found = []
    for later in range(number + 1, len(cells)):
        if not re.fullmatch(rf"{re.escape(ast.unparse(last))}\.[\w.]+", cells[later].source):
            break
        found.append(later)
    return found


def _form(name: str, cell: NotebookNode) -> dict[str, Any]:
    """How an exercise is answered: by ticking options, in boxes, in an editor, or not here."""
    exercise, stub = getattr(exercises, name), reading.stub(cell)
    if exercise.needs:
        return {"needs": exercise.needs}
    if isinstance(exercise, Concept):
        return {"options": sorted(exercise.reasons)}
    if isinstance(exercise, ByHand) and (form := _BLANKS.fullmatch(stub)):
        count, labels = form["blanks"].count("..."), form["labels"] or ""
        return {"boxes": box_labels(count, [labels] if count == 1 else labels.split(", "))}
    calls = (node for node in ast.walk(ast.parse(cell.source)) if isinstance(node, ast.Call))
    check = next(call for call in calls if ast.unparse(call.func) == f"exercises.{name}.check")
    return {"stub": f"{stub}\n", "argument": ast.unparse(check.args[0])}


def box_labels(count: int, labels: list[str]) -> list[str]:
    if len(labels) == count and all(labels):
        return [label.replace(" in quotes", "") for label in labels]
    return ["Answer"] if count == 1 else [f"Part {number + 1}" for number in range(count)]

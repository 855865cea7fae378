"""Pose practice problems in the page. A problem is known by its key, "family:seed"."""

import contextlib
from typing import Any

from svm_course import practice
from svm_course.exercises.kit.exercise import Exercise
from website.browser import markup


def find(key: str) -> practice.Problem:
    kind, seed = key.split(":")
    return practice.problem(kind, int(seed))


def pose(lesson: int | None, key: str | None, fresh: bool, history: list[Any]) -> dict[str, Any]:
    """The problem with this key, or else a new one: of a lesson, or with None for the review."""
    problem = None
    if key and not fresh:
        with contextlib.suppress(ValueError):  # The family may have left the course since.
            problem = find(key)
    # The first problem of a lesson is always the same, so a reader who asks for another skips it.
    while problem is None or (fresh and problem.seed == 0):
        if lesson is None:
            problem = practice.review(history=history, code=False)
        else:
            problem = practice.another(lesson, code=False)
    return {
        "key": f"{problem.name}:{problem.seed}",
        "lesson": problem.lesson,
        "statement": markup.html(statement(problem)),
        "parts": problem.parts,
        "help": markup.html(folded_help(problem)),
        "figure": _widget(problem) if problem.figure else None,
    }


def statement(problem: practice.Problem) -> str:
    return f"**{problem.title}.** {problem.statement}"


def folded_help(exercise: Exercise) -> str:
    """Markdown with a fold for each hint, and one for the solution."""
    parts = {f"Hint {i}": hint for i, hint in enumerate(exercise.hints, start=1)}
    parts["Solution"] = exercise.solution().text.removeprefix("**Solution.**").strip()
    return "\n\n".join(
        f'<details class="help">\n<summary>{title}</summary>\n\n{text}\n\n</details>'
        for title, text in parts.items()
    )


def _widget(problem: practice.Problem) -> str:
    """A browser has no matplotlib, so the figure is painted as a lab with nothing to move."""
    from svm_course.labs.kit import Lab

    figure = problem.figure
    assert figure
    return Lab(problem.title, lambda _: figure).model_id

"""One problem in particular numbers: what a family writes, and what a student works with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from inspect import cleandoc
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from svm_course.exercises.kit import ByHand, values
from svm_course.exercises.kit.feedback import Status, Verdict, fenced, notebook_shell
from svm_course.practice import history

if TYPE_CHECKING:
    from svm_course.drawing import Scene

Part = int | float | str
"""One part of an answer. An int must be met exactly, and a float may be rounded."""


@dataclass(frozen=True)
class Question:
    """What a family returns. Its texts are Markdown, with math between dollar signs.

    `answer` maps the name of each part to a number or a word. `mistakes` maps a diagnosis to the
    parts that this mistake changes. `data` holds named arrays for the student's own code.
    `tolerance` sets an absolute error, in place of the usual allowance for rounding.
    """

    statement: str
    answer: Mapping[str, Any]
    solution: str
    hints: Sequence[str] = ()
    mistakes: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    figure: "Scene | None" = None
    data: Mapping[str, Any] = field(default_factory=dict)
    tolerance: float | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.answer, Mapping) or not self.answer:
            raise ValueError('An answer names its parts, as in answer={"w": 2, "b": -1}.')
        for diagnosis, changed in self.mistakes.items():
            if not isinstance(changed, Mapping) or not changed.keys() <= self.answer.keys():
                raise ValueError(
                    f"The mistake {diagnosis!r} must map parts of the answer to wrong values. "
                    f"The parts are {list(self.answer)}."
                )


def _part(value: Any) -> Part:
    value = value.item() if isinstance(value, np.generic) else value
    value = float(value) if isinstance(value, Fraction) else value
    if not isinstance(value, Part):
        raise ValueError(f"Each part of an answer is one number or one word, not {value!r}.")
    return value


def _typed(parts: Mapping[str, Any]) -> Part | tuple[Part, ...]:
    """An answer as a student types it: a tuple, unless it has one part."""
    typed = tuple(map(_part, parts.values()))
    return typed if len(typed) > 1 else typed[0]


def template(parts: Sequence[str], words: Sequence[str]) -> str:
    """The line of code for an answer with these parts, of which some may be words."""
    blanks = ", ".join(["..."] * len(parts))
    names = ", ".join(part + " in quotes" * (part in words) for part in parts)
    return f"answer = {f'({blanks})' if len(parts) > 1 else blanks}  # {names}"


class Worked(ByHand):
    """A question as an exercise, with those mistakes that its numbers let a check tell apart."""

    def __init__(self, question: Question) -> None:
        super().__init__(
            answer=_typed(question.answer),
            mistakes={},
            hints=question.hints,
            explanation=question.solution,
            tolerance=question.tolerance,
        )
        for diagnosis, changed in question.mistakes.items():
            wrong = _typed({**question.answer, **changed})
            known = (self.answer, *self.mistakes.values())
            if not any(values.same(wrong, other, self._close) for other in known):
                self.mistakes[cleandoc(diagnosis)] = wrong


class Problem(Worked):
    """A practice problem. Like any exercise it has `check`, `hint`, `solution` and `answer`.

    `statement` is Markdown, `figure` is a `Scene` or None, and `parts` names the answer's parts.
    """

    counted = False

    def __init__(self, question: Question, kind: str, seed: int, title: str, lesson: int) -> None:
        super().__init__(question)
        self.name, self.seed, self.title, self.lesson = kind, seed, title, lesson
        self.statement, self.figure = cleandoc(question.statement), question.figure
        self.parts = list(question.answer)
        self.words = [name for name, part in question.answer.items() if isinstance(part, str)]
        self.arrays = {name: np.asarray(array) for name, array in question.data.items()}
        self.origin, self._tried = "practice", False

    def check(self, answer: Any = ...) -> Verdict:
        """Judge an answer. In a notebook, the first try is noted for `practice.review`."""
        verdict = super().check(answer)
        if verdict.status is not Status.NOT_ATTEMPTED and not self._tried:
            self._tried = True
            if shell := notebook_shell():
                history.note(Path(shell.starting_dir), self.name, verdict.passed)
        return verdict

    @property
    def data(self) -> Any:
        """A copy of the problem's own data, as in `X, y = problem.data`."""
        return unpacked(self.arrays)

    def __repr__(self) -> str:
        return f"{self.title}. {self.statement}"

    def _repr_markdown_(self) -> str:
        load = f"{', '.join(self.arrays)} = problem.data\n" if self.arrays else ""
        code = fenced(load + template(self.parts, self.words), "python")
        return (
            f"**{self.title}.** {self.statement}\n\n{code}\n\n"
            f'To come back to this one: `practice.problem("{self.name}", seed={self.seed})`'
        )

    def _ipython_display_(self) -> None:
        show(self._repr_markdown_(), repr(self), self.figure)


def unpacked(arrays: Mapping[str, Any]) -> Any:
    """Copies of the arrays, in a tuple unless there is just one."""
    if not arrays:
        raise ValueError("This problem has no data to load. Its numbers are in the statement.")
    copies = tuple(np.array(array) for array in arrays.values())
    return copies if len(copies) > 1 else copies[0]


def show(markdown: str, plain: str, figure: Any = None) -> None:
    """Display a text, and any figure below it."""
    from IPython.display import display

    display({"text/markdown": markdown, "text/plain": plain}, raw=True)
    if figure is not None:
        display(figure)

"""A problem family is a function from a few numbers to a `Question`, and a way to draw them."""

import inspect
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np

from svm_course.practice.question import Problem, Question, Worked

Choices = Sequence[Any] | Callable[[np.random.Generator], Any]
"""The values that a number may take, or a function that draws one."""

MOST_DRAWS = 20_000
FAMILIES: dict[str, "Family"] = {}
"""Every family that has been defined so far, by name."""


class UnsuitableError(ValueError):
    """These numbers do not make a good problem."""


def require(condition: Any) -> None:
    """In a family: draw the numbers again unless this holds."""
    if not condition:
        raise UnsuitableError("These numbers do not meet the family's requirements.")


def _draw(choices: Choices, rng: np.random.Generator) -> Any:
    return choices(rng) if callable(choices) else choices[int(rng.integers(len(choices)))]


def several(count: int, choices: Choices) -> Choices:
    """Choices for a tuple of `count` independent draws, such as a point's coordinates."""
    return lambda rng: tuple(_draw(choices, rng) for _ in range(count))


@dataclass(frozen=True)
class Family:
    """A kind of problem. `write` makes a question from numbers that are drawn from `choices`."""

    name: str
    lesson: int
    title: str
    write: Callable[..., Question]
    choices: Mapping[str, Choices]

    def draw(self, seed: int) -> tuple[dict[str, Any], Question]:
        """The first suitable numbers that this seed gives, and their question."""
        if not isinstance(seed, Integral) or seed < 0:
            raise ValueError(f"A seed is a whole number from 0 up, not {seed!r}.")
        rng = np.random.default_rng([zlib.crc32(self.name.encode()), int(seed)])
        for _ in range(MOST_DRAWS):
            numbers = {name: _draw(choices, rng) for name, choices in self.choices.items()}
            try:
                question = self.write(**numbers)
            except UnsuitableError:
                continue
            if not isinstance(question, Question):
                raise ValueError(f"The family {self.name} must return a practice.Question.")
            return numbers, question
        raise ValueError(
            f"The family {self.name} refused {MOST_DRAWS:,} draws in a row. "
            "Loosen what it requires, or narrow its choices."
        )

    def __call__(self, seed: int) -> Problem:
        return Problem(self.draw(seed)[1], self.name, seed, self.title, self.lesson)

    @property
    def is_own(self) -> bool:
        """Whether this is a lecturer's family, and not one of the course's."""
        return not self.write.__module__.startswith("svm_course.")

    @cached_property
    def takes_code(self) -> bool:
        """Whether its problems come with data, and so cannot be worked on paper."""
        return bool(self.draw(0)[1].data)

    def exercise(
        self, remark: str = "", mistakes: Mapping[str, Any] | None = None, **numbers: Any
    ) -> Worked:
        """A lesson's exercise, in fixed numbers, with any remark and mistakes of its own."""
        question = self.write(**numbers)
        solution = f"{inspect.cleandoc(question.solution)} {remark}".strip()
        mistakes = {**question.mistakes, **(mistakes or {})}
        return Worked(replace(question, solution=solution, mistakes=mistakes))


def family(
    lesson: int, title: str, **choices: Choices
) -> Callable[[Callable[..., Question]], Family]:
    """Make a function a problem family, under the function's name.

    Each keyword gives the choices for one of the function's parameters. A parameter called `rng`
    gets a seeded NumPy generator.
    """

    def register(write: Callable[..., Question]) -> Family:
        name = write.__name__
        if name in FAMILIES and (home := FAMILIES[name].write.__module__) != write.__module__:
            raise ValueError(f"Both {home} and {write.__module__} have a family called {name}.")
        wants_rng = "rng" in inspect.signature(write).parameters
        drawn = {**choices, "rng": lambda rng: rng} if wants_rng else choices
        FAMILIES[name] = Family(name, lesson, title, write, drawn)
        return FAMILIES[name]

    return register

"""Find problem families: the course's own, and those of any module that has been imported."""

import difflib
import importlib
import pkgutil
import random
from functools import cache
from typing import Any

from svm_course.practice import families
from svm_course.practice.authoring import FAMILIES, Family
from svm_course.practice.question import Problem


@cache
def _import_the_courses() -> None:
    for module in pkgutil.iter_modules(families.__path__):
        importlib.import_module(f"{families.__name__}.{module.name}")


def everything() -> list[Family]:
    """Every family, by lesson and then in the order of its module, with the course's first."""
    _import_the_courses()
    return sorted(FAMILIES.values(), key=lambda family: (family.lesson, family.is_own))


def kinds(lesson: int | None = None) -> list[str]:
    """The names of the problem families, of one lesson or of all."""
    return [family.name for family in everything() if lesson in (None, family.lesson)]


def find(kind: str) -> Family:
    if kind not in (known := kinds()):
        similar = difflib.get_close_matches(str(kind), known)
        advice = f"Did you mean {' or '.join(similar)}?" if similar else "See practice.kinds()."
        raise ValueError(f"There is no problem family called {kind!r}. {advice}")
    return FAMILIES[kind]


def of_lesson(lesson: int) -> list[Family]:
    if not (names := kinds(lesson)):
        taught = sorted({family.lesson for family in everything()})
        raise ValueError(
            f"There are no problems for lesson {lesson!r}. "
            f"Choose from {', '.join(map(str, taught))}."
        )
    return [FAMILIES[name] for name in names]


def problem(kind: str, seed: int = 0) -> Problem:
    """The problem of this family that `seed` gives. The same seed gives the same problem."""
    return find(kind)(seed)


def with_different_answers(family: Family, count: int, source: random.Random) -> list[Problem]:
    """`count` problems of a family, no two with the same answer, or as many as it readily gives."""
    found: dict[Any, Problem] = {}
    for _ in range(3 * count + 100):
        drawn = family(source.getrandbits(128))
        found.setdefault(drawn.answer, drawn)
        if len(found) == count:
            break
    return list(found.values())

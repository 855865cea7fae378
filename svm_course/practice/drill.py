"""Choose what to practice next: another problem of one lesson, or a mixed review."""

import random
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from svm_course.exercises.kit.feedback import notebook_shell
from svm_course.practice import catalog
from svm_course.practice import history as saved
from svm_course.practice.authoring import Family
from svm_course.practice.question import Problem

SEEDS = 1_000_000
SHARE_OF_MISSED = 0.7
"""How often the review returns to something that went wrong, while there is any."""

_random = random.SystemRandom()  # A seed set in the student's own code must not repeat problems.
_served: Counter[int] = Counter()


def another(lesson: int, code: bool = True) -> Problem:
    """A problem on this lesson. Each call gives the next kind of problem, in new numbers.

    `code=False` leaves out the problems that take code.
    """
    families = [family for family in catalog.of_lesson(lesson) if code or not family.takes_code]
    turn = _served[lesson]
    _served[lesson] += 1
    # The first problem is always the same, so that Run All reproduces a saved notebook.
    return families[turn % len(families)](_random.randrange(SEEDS) if turn else 0)


def review(
    up_to: int | None = None, history: Iterable[saved.Attempt] | None = None, code: bool = True
) -> Problem:
    """A problem from any lesson so far, most often of a kind that you got wrong.

    `up_to` is the last lesson to draw on, by default the last in which you have tried anything.
    `history` lists (family or lesson, right) pairs, oldest first. By default it is read from the
    notebook's folder.
    """
    if history is None:
        history = saved.read(Path(getattr(notebook_shell(), "starting_dir", ".")))
    families = [family for family in catalog.everything() if code or not family.takes_code]
    owed = _owed(families, history)
    if up_to is None:
        up_to = max(family.lesson for family in families if family.name in owed or not owed)
    families = [family for family in families if family.lesson <= up_to]
    if not families:
        raise ValueError(f"There are no problems up to lesson {up_to}. They start with lesson 1.")
    weights = [owed.get(family.name, 0) for family in families]
    returning = any(weights) and _random.random() < SHARE_OF_MISSED
    return _random.choices(families, weights if returning else None)[0](_random.randrange(SEEDS))


def _owed(families: list[Family], history: Iterable[saved.Attempt]) -> dict[str, int]:
    """For each family that has been met, how many right answers would settle it, at most 3.

    A missed exercise counts against every family of its lesson.
    """
    owed: dict[str, int] = {}
    for what, right in history:
        for family in families:
            if what in (family.name, family.lesson):
                change = 1 if not right else -1 if what == family.name else 0
                owed[family.name] = min(3, max(0, owed.get(family.name, 0) + change))
    return owed

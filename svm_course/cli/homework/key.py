"""The key to a homework: every version of every problem, with its answer.

Grading reads nothing but the key, so a later change to a problem family cannot change a grade.
docs/homework.md describes the format.
"""

import json
import secrets
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any

from svm_course.exercises.kit.by_hand import allowed_error
from svm_course.practice import catalog
from svm_course.practice.authoring import Family
from svm_course.practice.homework import VERSION, flatten
from svm_course.practice.question import Problem

FILE_NAME = "key.json"
POOL, POOL_WITH_FIGURES = 100, 30
"""The most versions of one problem. A figure takes a tenth of a second to draw."""

PUBLIC = ("statement", "figure", "data", "parts", "words")
"""The entries of a version that the students' notebook holds."""

COMMON_PARTS = "A part that is the same in every version counts only beside another right part."

Key = dict[str, Any]


def make(title: str, families: list[Family], points: float) -> Key:
    """A new homework. Its seeds come from the system's secret source, and are not kept."""
    problems = []
    for family in families:
        size = POOL_WITH_FIGURES if family(0).figure else POOL
        pool = catalog.with_different_answers(family, size, secrets.SystemRandom())
        versions, common = list(map(_version, pool)), _common_parts(pool)
        about = {"kind": family.name, "title": family.title, "points": points}
        problems.append(about | {"versions": [v | {"common": common} for v in versions]})
    return {"version": VERSION, "code": secrets.token_hex(4), "title": title, "problems": problems}


def _common_parts(pool: list[Problem]) -> list[str]:
    """The parts that have one answer in all of several versions, so that anyone can copy them."""
    answers = [set(zip(problem.parts, flatten(problem.answer), strict=True)) for problem in pool]
    return sorted(name for name, _ in set.intersection(*answers)) if len(pool) > 1 else []


def _version(problem: Problem) -> dict[str, Any]:
    def target(answer: Any) -> dict[str, Any]:
        parts = list(flatten(answer))
        errors = [0 if isinstance(x, str) else allowed_error(x, problem.tolerance) for x in parts]
        return {"answer": parts, "allowed": list(map(float, errors))}

    figure = problem.figure
    return {
        "statement": problem.statement,
        "figure": figure and {"svg": figure.export("svg").decode(), "alt": figure.alt},
        "data": {name: array.tolist() for name, array in problem.arrays.items()},
        "parts": problem.parts,
        "words": problem.words,
        **target(problem.answer),
        "solution": problem.explanation,
        "mistakes": [{"diagnosis": why, **target(it)} for why, it in problem.mistakes.items()],
    }


def public(key: Key) -> dict[str, Any]:
    """What the students may see."""
    problems = [
        {"versions": [{name: version[name] for name in PUBLIC} for version in problem["versions"]]}
        for problem in key["problems"]
    ]
    return {"version": key["version"], "code": key["code"], "problems": problems}


def read(folder: Path) -> Key:
    path = folder / FILE_NAME
    if not path.is_file():
        raise ValueError(f"There is no {path}. Name the folder that `svm-course assign` made.")
    try:
        key = json.loads(path.read_bytes())
        newer = key["version"] > VERSION
        if not newer:
            public(key)
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{path} is damaged. Put back the key as it was made.") from error
    if newer:
        raise ValueError(f"{path} was made by a newer svm-course. Upgrade to grade it.")
    return key


@dataclass(frozen=True)
class Mark:
    """Which parts of an answer are right, its share of the points, and any known mistake in it."""

    right: list[bool]
    share: float
    diagnosis: str


def mark(version: dict[str, Any], given: list[Any]) -> Mark:
    """Compare an answer with the key's, part by part."""
    if len(given) != (count := len(version["parts"])):
        return Mark([False] * count, 0, f"The answer has {count} parts, and you gave {len(given)}.")

    def matches(target: dict[str, Any]) -> list[bool]:
        return list(map(_near, given, target["answer"], target["allowed"]))

    right = matches(version)
    known = (mistake["diagnosis"] for mistake in version["mistakes"] if all(matches(mistake)))
    diagnosis = "" if all(right) else next(known, "")
    right_parts = set(compress(version["parts"], right))
    if right_parts and not all(right) and right_parts <= set(version.get("common", ())):
        return Mark(right, 0, f"{diagnosis} {COMMON_PARTS}".strip())
    return Mark(right, sum(right) / count, diagnosis)


def _near(given: Any, expected: Any, allowed: float) -> bool:
    if isinstance(expected, str):
        return isinstance(given, str) and given.strip().casefold() == expected.casefold()
    return isinstance(given, int | float) and abs(given - expected) <= allowed

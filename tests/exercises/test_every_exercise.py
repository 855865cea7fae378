"""What must hold for each exercise of the course."""

import importlib
import math
import pkgutil

import cvxpy as cp
import numpy as np
import pytest

import svm_course as svm
from svm_course import exercises
from svm_course.exercises.kit.coding import Coding
from svm_course.exercises.kit.exercise import Exercise

MODULES = [m.name for m in pkgutil.iter_modules(exercises.__path__) if not m.ispkg]


def defined_in(module):
    members = vars(importlib.import_module(f"{exercises.__name__}.{module}"))
    return {name: value for name, value in members.items() if isinstance(value, Exercise)}


@pytest.fixture(params=MODULES)
def lesson_exercises(request):
    found = list(defined_in(request.param).values())
    assert found
    return found


def test_the_package_lists_each_exercise_once_under_its_own_name():
    defined = [pair for module in MODULES for pair in defined_in(module).items()]
    assert sorted(name for name, _ in defined) == dir(exercises)
    for name, exercise in defined:
        assert getattr(exercises, name) is exercise
        assert (exercise.name, exercise.origin) == (name, "")


def test_a_misspelled_name_gets_a_suggestion():
    with pytest.raises(AttributeError, match="Did you mean signed_distance"):
        _ = exercises.signed_distanse


def test_the_solution_passes(lesson_exercises):
    for exercise in lesson_exercises:
        assert exercise.check(exercise.answer).passed, exercise.name


def test_the_solution_passes_when_pasted_into_a_lesson(lesson_exercises):
    for exercise in lesson_exercises:
        if isinstance(exercise, Coding):
            lesson = {"np": np, "cp": cp, "math": math, "svm": svm}
            exec(exercise.listing, lesson)
            assert exercise.check(lesson[exercise.name]).passed, exercise.name


def test_a_blank_is_not_attempted(lesson_exercises):
    for exercise in lesson_exercises:
        blank = (lambda *arguments: ...) if isinstance(exercise, Coding) else ...
        assert exercise.check(blank).status == "not attempted", exercise.name


def test_each_mistake_gets_its_own_message(lesson_exercises):
    for exercise in lesson_exercises:
        assert exercise.mistakes, exercise.name
        for message, wrong in exercise.mistakes.items():
            verdict = exercise.check(wrong)
            assert verdict.status == "failed", f"{exercise.name}: {message}"
            assert message in verdict.diagnosis, exercise.name


def test_there_are_hints_and_a_worked_solution(lesson_exercises):
    for exercise in lesson_exercises:
        assert len(set(exercise.hints)) >= 2, exercise.name
        assert exercise.explanation or exercise.reasons, exercise.name


def test_no_formula_is_broken(lesson_exercises):
    for exercise in lesson_exercises:
        for text in [*exercise.hints, *exercise.mistakes, exercise.solution().text]:
            assert text.replace("\n", "").isprintable(), f"use a raw string: {text!r}"
            assert text.replace(r"\$", "").count("$") % 2 == 0, text

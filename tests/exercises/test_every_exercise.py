"""What must hold for each exercise of the course."""

import math
from functools import cache

import cvxpy as cp
import numpy as np
import pytest

import svm_course as svm
from svm_course import exercises
from svm_course._support import lookup
from svm_course.exercises.kit import catalog
from svm_course.exercises.kit.coding import Coding

PACKAGE = exercises.__name__
MODULES = list(lookup.module_sources(PACKAGE))


@cache
def defined_in(module):
    return catalog.defined_in(PACKAGE, module)


@pytest.fixture(params=MODULES)
def lesson_exercises(request):
    found = list(defined_in(request.param).values())
    assert found
    return found


def test_names_are_unique():
    names = [*MODULES, "kit", *(name for module in MODULES for name in defined_in(module))]
    assert {name for name in names if names.count(name) > 1} == set()


def test_each_is_an_attribute_of_the_package(lesson_exercises):
    for exercise in lesson_exercises:
        assert getattr(exercises, exercise.name) is exercise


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

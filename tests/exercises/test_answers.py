"""The checks accept right answers in other styles, and refuse the usual shortcuts."""

import inspect
import math
import subprocess
import sys
import textwrap
import tomllib
from pathlib import Path

import cvxpy as cp
import numpy as np
import pytest

import svm_course as svm
from svm_course import exercises
from svm_course.exercises.kit.coding import Coding

ANSWERS = tomllib.loads(Path(__file__).with_name("answers.toml").read_text(encoding="utf-8"))


def of_kind(kind):
    return [
        pytest.param(name, answer, id=f"{name}-{i}")
        for name, answers in ANSWERS.items()
        for i, answer in enumerate(answers.get(kind, ()))
    ]


def check(name, body):
    exercise = getattr(exercises, name)
    parameters = ", ".join(inspect.signature(exercise.answer).parameters)
    body = body if "return " in body else f"return {body}"
    lesson = {"np": np, "cp": cp, "math": math, "svm": svm}
    exec(f"def answer({parameters}):\n{textwrap.indent(body, '    ')}", lesson)
    return exercise.check(lesson["answer"])


def test_every_code_exercise_has_answers_of_both_kinds_and_random_inputs():
    code = {name for name in dir(exercises) if isinstance(getattr(exercises, name), Coding)}
    assert code == {name for name, kinds in ANSWERS.items() if kinds["right"] and kinds["wrong"]}
    assert [name for name in code if len(getattr(exercises, name).drawn) < 4] == []


@pytest.mark.parametrize(("name", "body"), of_kind("right"))
def test_a_clever_answer_passes(name, body):
    verdict = check(name, body)
    assert verdict.passed, verdict.message


@pytest.mark.parametrize(("name", "body"), of_kind("wrong"))
def test_a_hasty_answer_fails(name, body):
    verdict = check(name, body)
    assert verdict.status == "failed" and "NameError" not in verdict.evidence


@pytest.mark.parametrize(("name", "pair"), of_kind("diagnosed"))
def test_the_cause_is_named(name, pair):
    cause, body = pair
    verdict = check(name, body)
    assert verdict.status == "failed" and cause in verdict.diagnosis


LIGHT = """
import sys
heavy = "numba scipy matplotlib pandas sklearn cvxpy bs4 tqdm IPython"
sys.modules.update(dict.fromkeys(heavy.split()))
from svm_course import exercises
for name in dir(exercises):
    exercise = getattr(exercises, name)
    exercise.hint(), exercise.solution()
    assert exercise.check(exercise.answer).passed == (not exercise.needs), name
    for message, wrong in {} if exercise.needs else exercise.mistakes.items():
        assert message in exercise.check(wrong).diagnosis, name
    if exercise.needs:
        print(name, *exercise.needs)
"""


def test_all_but_the_exercises_on_cvxpy_need_only_numpy():
    done = subprocess.run([sys.executable, "-c", LIGHT], capture_output=True, text=True)
    assert done.stderr == ""
    assert done.stdout.splitlines() == [
        f"{name} cvxpy" for name in ("margin_in_a_ball", "nu_primal", "wall_pushes")
    ]

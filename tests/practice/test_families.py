"""What must hold for every problem family of the course.

SVM_COURSE_SEEDS=300 compares that many problems of each family with a second solution.
"""

import os
import re
from collections import Counter
from fractions import Fraction
from functools import cache

import numpy as np
import pytest

from svm_course import practice
from svm_course.cli import lessons
from svm_course.practice import catalog
from svm_course.practice.homework import flatten
from tests.practice import oracles

SEEDS = int(os.environ.get("SVM_COURSE_SEEDS", 6))
KINDS = [f.name for f in catalog.everything() if not f.is_own]
CLUMSY = re.compile(r"Fraction|np\.(?!std|delete)|\+ -|- -|\d\.\d{7}|(?<!\.)\b1[xw]|-\([a-z]\)")
every_family = pytest.mark.parametrize("kind", KINDS)


@cache
def sample(kind):
    return [practice.problem(kind, seed) for seed in range(max(12, SEEDS))]


@cache
def questions(kind):
    """Many more instances, without the cost of making each an exercise."""
    family = catalog.find(kind)
    return [family.draw(seed)[1] for seed in range(20 if family.takes_code else 260)]


def parts(answer):
    return list(flatten(answer))


def test_every_lesson_from_the_first_has_two_families():
    assert len(KINDS) >= 30
    for path in lessons.lesson_paths()[1:]:
        assert len(practice.kinds(int(path.name[:2]))) >= 2, path.name


@every_family
def test_agrees_with_a_second_solution(kind):
    for seed in range(SEEDS):
        p = practice.problem(kind, seed)
        expected = parts(getattr(oracles, kind)(p))
        near = [x if isinstance(x, str) else pytest.approx(x, 1e-3, 1e-4) for x in expected]
        assert parts(p.answer) == near, p.statement
        # A part that must be met exactly is no trap for a student who uses a solver.
        assert p.verdict([y if x else x for x, y in zip(parts(p.answer), expected, strict=True)])


@every_family
def test_has_many_instances_and_a_neighbor_is_no_help(kind):
    many = questions(kind)
    # 260 draws from 200 equally likely problems would give about 145 different ones.
    assert len({q.statement + str(q.data) for q in many}) >= 0.56 * len(many)
    answers = [tuple(q.answer.values()) for q in many]
    assert sum(n * (n - 1) for n in Counter(answers).values()) < 0.06 * len(many) ** 2
    passed = [p.verdict(other).passed for p in sample(kind)[:4] for other in answers[4:64]]
    assert np.mean(passed) < 0.1


@every_family
def test_passes_its_answer_rounded_and_diagnoses_each_mistake(kind):
    for p in sample(kind):
        rounded = [float(f"{x:.3g}") if isinstance(x, float) else x for x in parts(p.answer)]
        assert p.check(p.answer) and (p.tolerance or p.check(rounded))
        assert p.mistakes and p.hints
        for diagnosis, wrong in p.mistakes.items():
            assert not p.check(wrong) and p.check(wrong).diagnosis == diagnosis


@every_family
def test_is_well_written(kind):
    for p in questions(kind)[:60]:
        for text in (p.statement, p.solution, *p.hints, *p.mistakes):
            assert text.count("$") % 2 == 0, text
            assert not CLUMSY.search(text), text
        assert re.search(r"\d", p.solution)


@every_family
def test_a_problem_by_hand_has_a_tidy_answer(kind):
    if catalog.find(kind).takes_code or re.search("decimals|calculator", sample(kind)[0].statement):
        pytest.skip("this is for a computer or a calculator")
    for p in questions(kind)[:100]:
        for x in p.answer.values():
            assert isinstance(x, str) or any(
                Fraction(x * k).limit_denominator(12) == pytest.approx(x * k, abs=1e-9)
                for k in (1, 10_000)
            ), p.statement


@every_family
def test_a_seed_always_gives_the_same_problem(kind):
    again, first = practice.problem(kind, seed=7), sample(kind)[7]
    assert (again.name, again.statement, again.answer) == (kind, first.statement, first.answer)

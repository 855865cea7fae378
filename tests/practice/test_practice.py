import json
import subprocess
import sys
from collections import Counter
from types import SimpleNamespace

import pytest

from svm_course import practice
from svm_course.exercises.kit import feedback, passes
from svm_course.practice import authoring, drill, history, question


@pytest.fixture
def own_families():
    practice.kinds()
    before = dict(authoring.FAMILIES)
    yield
    authoring.FAMILIES.clear()
    authoring.FAMILIES.update(before)


def test_every_family_runs_on_the_light_core():
    script = """
import sys
heavy = "numba scipy matplotlib pandas sklearn cvxpy PIL IPython nbformat"
sys.modules.update(dict.fromkeys(heavy.split()))
from svm_course import practice
for kind in practice.kinds():
    p = practice.problem(kind, seed=7)
    assert p.check(p.answer) and p.hint() and p.solution() and p._repr_markdown_()
practice.review(history=[(4, False)])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_another_starts_the_same_and_then_goes_round_the_lesson(monkeypatch):
    monkeypatch.setattr(drill, "_served", Counter())
    kinds = practice.kinds(4)
    problems = [practice.another(4) for _ in range(4 * len(kinds))]
    assert problems[0].seed == 0 and [p.name for p in problems] == kinds * 4
    assert len({p.seed for p in problems}) > 2 * len(kinds)
    assert not any(practice.another(2, code=False).arrays for _ in range(6))


def test_the_review_returns_to_what_went_wrong_until_it_is_right():
    def drawn(attempts):
        return Counter(practice.review(history=attempts, code=False).name for _ in range(150))

    missed = drawn([("witness", False), (9, True)])
    assert 70 < missed["witness"] < 140 and len(missed) > 8
    assert not missed.keys() & set(practice.kinds(10))
    assert drawn([("witness", False), ("witness", True)])["witness"] < 30
    assert sum(drawn([(3, False), (9, True)])[kind] for kind in practice.kinds(3)) > 70


def test_the_history_holds_first_tries_and_the_lessons_exercises(tmp_path, monkeypatch):
    monkeypatch.setattr(question, "notebook_shell", lambda: SimpleNamespace(starting_dir=tmp_path))
    p = practice.problem("enough_data")
    for answer in (..., -1, p.answer):
        p.check(answer)
    statuses = {"a": "failed", "b": "failed", "c": "not attempted"}
    outputs = [{feedback.RECORD_KEY: {"exercise": k, "status": v}} for k, v in statuses.items()]
    (tmp_path / "04_dual.ipynb").write_text(json.dumps({"cells": outputs}))
    (tmp_path / "05_damaged.ipynb").write_text("{")
    passes.note(tmp_path, [("b", "")])
    assert history.read(tmp_path) == [(4, False), (4, True), ("enough_data", False)]


def test_a_verdict_on_a_problem_leaves_no_record_for_progress():
    p = practice.problem("enough_data")
    assert p.check(p.answer)._repr_markdown_()[1] == {}


def test_a_family_of_ones_own_has_its_name_and_hints(own_families):
    @practice.family(2, "Doubling", x=range(100))
    def doubling(x):
        practice.require(x % 2)
        mistakes = {"You squared it.": {"twice": x * x}, "That is right.": {"twice": 2 * x}}
        return practice.Question(f"Double {x}.", {"twice": 2 * x}, "Add.", ["Add it."], mistakes)

    p = practice.problem("doubling", seed=3)
    assert "doubling" in practice.kinds(2) and p.answer % 4 == 2
    assert p.check(0).exercise == "doubling" and "Add it." in p.hint().text
    assert list(p.mistakes) == ["You squared it."]


def test_a_family_cannot_take_a_name_of_the_course_or_hang(own_families):
    def witness():
        practice.require(False)

    with pytest.raises(ValueError, match="have a family called witness"):
        practice.family(1, "Mine")(witness)
    witness.__name__ = "hopeless"
    with pytest.raises(ValueError, match="refused 20,000 draws"):
        practice.family(1, "Mine")(witness)(0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: practice.problem("witnes"), "Did you mean witness"),
        (lambda: practice.problem("witness", seed=-1), "whole number"),
        (lambda: practice.another(0), "Choose from 1, 2"),
        (lambda: practice.review(0, []), "start with lesson 1"),
        (lambda: practice.problem("witness").data, "no data"),
        (lambda: practice.Question("", 3, ""), "names its parts"),
        (lambda: practice.Question("", {"w": 1}, "", mistakes={"No.": {"b": 1}}), "parts are"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()

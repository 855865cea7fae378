import _thread
import signal
import sys
import textwrap
import threading

import cvxpy as cp
import numpy as np
import pandas as pd
import pytest

from svm_course.exercises.kit import code, trial

SCORE = r"That is the score. Divide it by $\|w\|$."


@code(
    cases=[([1, 0], 0.0, [[2, 5], [-1, 0]]), ([3, 4], -5.0, [[3, 4], [0, 0]])],
    mistakes={
        "The intercept is missing.": lambda w, b, X: X @ w / np.linalg.norm(w),
        SCORE: lambda w, b, X: X @ w + b,
    },
    hints=["First.", "Second."],
    explanation="Project.",
)
def distance(
    w: np.ndarray,
    b: float,
    X: np.ndarray,
) -> np.ndarray:
    # A score is not a distance.
    return (X @ w + b) / np.linalg.norm(w)


def separates(line, X, y):
    w, b = line
    return "A point is on the wrong side." if np.any(y * (X @ w + b) <= 0) else None


@code(
    cases=lambda: [([[0, 0], [2, 0]], [-1, 1])],
    judge=separates,
    mistakes={"Flip it.": lambda X, y: ([-1, 0], 1)},
    hints=[],
    explanation="",
)
def any_line(X, y):
    return np.array([1.0, 0.0]), -1.0


@pytest.mark.parametrize(
    "container", [list, tuple, np.float32, pd.Series, iter, lambda d: map(int, d)]
)
def test_a_right_answer_passes_in_any_container(container):
    assert distance.check(lambda w, b, X: container([(x @ w + b) / np.hypot(*w) for x in X]))


def test_a_usual_mistake_is_recognized_however_it_is_written():
    verdict = distance.check(lambda w, b, X: [sum(w * x) + b for x in X])
    assert (verdict.status, verdict.diagnosis) == ("failed", SCORE)
    for line in ["w = [3.0, 4.0]", "Returned:   [20.0, -5.0]", "Expected:   [4.0, -1.0]"]:
        assert line in verdict.message


def test_agreeing_with_a_mistake_on_one_case_is_not_enough():
    assert (
        distance.check(lambda w, b, X: np.abs(X @ w + b) * np.sign(X[:, 0] - 1)).diagnosis == SCORE
    )
    assert distance.check(lambda w, b, X: X @ w + b + 7 * (b == 0)).diagnosis != SCORE


def only_dots(w, b, X):
    """A docstring changes nothing."""
    ...


def scaffold(w, b, X):
    length = ...
    return X @ w / length


def indexed_gap(w, b, X):
    return np.transpose(...)[0]


def empty_loop(w, b, X):
    while True:
        ...


def unimplemented(w, b, X):
    raise NotImplementedError


@pytest.mark.parametrize(
    "stub",
    [
        ...,
        only_dots,
        scaffold,
        indexed_gap,
        empty_loop,
        unimplemented,
        lambda *a: ...,
        lambda *a: (..., 1),
    ],
)
def test_a_stub_is_not_attempted(stub):
    verdict = distance.check(stub)
    assert verdict.status == "not attempted" and not verdict.passed


def test_dots_that_are_no_gap_do_not_hide_an_answer():
    def answer(w, b, X):
        ...
        return (X[..., 0] * w[0] + X[..., 1] * w[1] + b) / np.linalg.norm(w)

    assert distance.check(answer).passed


def test_a_wrong_answer_that_indexes_with_dots_is_diagnosed():
    def answer(w, b, X):
        return (X * w)[..., 0] + (X * w)[..., 1] + b

    assert distance.check(answer).diagnosis == SCORE


def test_dots_in_the_decorator_do_not_hide_the_solution():
    @code(
        cases=[([[1, 2], [3, 4]],)],
        mistakes={"That is all of it.": lambda X: X.__getitem__(...)},
        hints=["First.", "Second."],
        explanation="Index.",
    )
    def first_column(X):
        return X[..., 0]

    assert first_column.check(first_column.answer).passed


def no_return(w, b, X):
    np.dot(X, w)


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (no_return, "`return` missing"),
        (lambda w, b, X: print(X @ w), "prints, but"),
        (lambda w, b, X: cp.Variable(2), "`.value`"),
        (lambda w, b, X: (cp.Variable(2), cp.Variable()), "`.value`"),
        (lambda w, b, X: {"a": X}, "wrong on this input"),
        (np.zeros(2), "the function itself"),
        (lambda w, X: X @ w, "`(w, b, X)`"),
        (lambda w, b, X: (X @ w)[:, None], "shape `(2, 1)`"),
        (lambda w, b, X: 0 * w / 0, "`nan`"),
        (lambda w, b, X: ["2", "-1"], "wrong on this input"),
        (lambda w, b, X: [[1], [1, 2]], "wrong on this input"),
        (lambda w, b, X: len(b), "raised an exception"),
    ],
)
def test_slips_are_named(answer, advice):
    verdict = distance.check(answer)
    assert verdict.status == "failed" and advice in verdict.diagnosis


def test_an_exception_comes_with_the_students_line_and_the_input():
    def answer(w, b, X):
        return np.linalg.inv(np.outer(w, w))

    message = distance.check(answer).message
    assert "return np.linalg.inv(np.outer(w, w))" in message
    assert "LinAlgError: Singular matrix" in message and "w = [1.0, 0.0]" in message


def test_changing_the_inputs_spoils_nothing():
    def answer(w, b, X):
        X *= w
        return (X.sum(axis=1) + b) / np.linalg.norm(w)

    assert distance.check(answer).passed and distance.check(answer).passed


LOOPS = [
    "while True: pass",
    "while True:\n try: b += 1\n except: continue",
    "while True:\n try:\n  while True: b += 1\n except BaseException: pass",
    "while True:\n try: np.linalg.norm(w)\n finally: continue",
    "def spin():\n while True: pass\nwhile True:\n try: spin()\n except: pass",
    "while True: yield 0",
    "while True: print('x' * 10_000); print('y', file=sys.stderr)",
]


@pytest.mark.parametrize("loop", LOOPS)
def test_an_endless_loop_is_stopped_and_its_output_is_capped(loop, monkeypatch, capsys):
    cell, hook = {"np": np, "sys": sys}, sys.gettrace()
    exec("def answer(w, b, X):\n" + textwrap.indent(loop, " "), cell)
    monkeypatch.setattr(trial, "TIME_LIMIT", 0.05)
    assert "Does every loop end?" in distance.check(cell["answer"]).message
    assert len(trial.run(cell["answer"], distance.cases[0]).printed) <= 2000
    assert capsys.readouterr() == ("", "") and sys.gettrace() is hook


@pytest.mark.parametrize("delay", [0.01, 0.02, 0.03, 0.04])
@pytest.mark.parametrize("loop", LOOPS[:4])
def test_an_interrupt_stops_an_endless_loop_at_once(loop, delay):
    interrupt = threading.Timer(delay, _thread.interrupt_main)
    cell = {"np": np, "interrupt": interrupt}
    exec("def answer(w, b, X):\n interrupt.start()\n" + textwrap.indent(loop, " "), cell)
    with pytest.raises(KeyboardInterrupt):
        distance.check(cell["answer"])
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_random_cases_follow_the_chosen_ones_and_are_the_same_on_every_run():
    def make():
        texts = {"mistakes": {}, "hints": [], "explanation": ""}
        return code(cases=[(2.0,)], draw=lambda rng: (rng.normal(),), **texts)(lambda x: abs(x))

    assert "2.0" in make().check(lambda x: -x).evidence
    assert make().check(lambda x: x).evidence == make().check(lambda x: x).evidence != ""
    assert "61 test inputs" in make().check(abs).diagnosis


def test_a_missing_library_is_named_and_the_student_is_not_blamed(monkeypatch):
    monkeypatch.setattr(distance, "needs", ("no_such_library",))
    verdict = distance.check(distance.answer)
    assert verdict.status == "not attempted" and "no_such_library" in verdict.diagnosis


@pytest.mark.parametrize(
    ("line", "diagnosis"),
    [
        (([5, 3], -1), "right on all"),
        ([(5, 3), np.array([-9.5])], "right on all"),
        (([1, 0], 1), "wrong side"),
        (([-1.0, 0.0], 1.0), "Flip it."),
        (([np.nan, 0], 1), "`nan`"),
        ([1, 0, -1], "2 values"),
        (("w", "b"), "not of the form"),
    ],
)
def test_a_property_judges_where_many_answers_are_right(line, diagnosis):
    assert diagnosis in any_line.check(lambda X, y: line).diagnosis


def test_the_solution_is_the_real_source_without_the_machinery():
    assert distance.listing.splitlines() == [
        "def distance(w, b, X):",
        "    # A score is not a distance.",
        "    return (X @ w + b) / np.linalg.norm(w)",
    ]
    assert "Project." in distance.solution().text and distance.listing in distance.solution().text


def test_each_call_adds_a_hint():
    first, second, third = (distance.hint().text for _ in range(3))
    assert "First." in first and "Second." not in first
    assert "Second." in second and ".solution()" in second
    assert third == second

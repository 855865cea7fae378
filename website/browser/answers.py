"""Check an answer given in the page, with the exercise that the notebook uses."""

import contextlib
import dataclasses
import io
import math
import re
import traceback
import unicodedata
from numbers import Real
from typing import Any

import numpy as np

from svm_course import exercises
from svm_course.exercises.kit import Concept, values
from svm_course.exercises.kit.exercise import Exercise
from svm_course.exercises.kit.feedback import Status, Verdict
from website.browser import cells, markup, problems

_ARITHMETIC = vars(math) | {"ln": math.log, "math": math, "np": np, "abs": abs, "__builtins__": {}}
_MOST_PRINTED = 2000

# What a verdict says about the notebook, and what stands for that in the page.
_IN_THE_PAGE = {
    "`.hint()`": "a hint",
    "`.solution()`": "the solution",
    "then run the cell again": "then check again",
}


def check(name: str, answer: Any, argument: str = "", earlier: Any = ()) -> dict[str, str]:
    """Judge an answer, and give the verdict's status and HTML.

    `answer` is the ticked letters or the texts of the boxes, in a list, or else the code in the
    editor. The exercise then gets the value of `argument`, as in the notebook's call of `check`.
    """
    exercise = getattr(exercises, name)
    if isinstance(answer, str):
        return _shown(_judge_code(exercise, answer, argument, earlier))
    return _shown(_judge_form(exercise, answer))


def check_problem(key: str, answer: list[str]) -> dict[str, str]:
    """Likewise for a practice problem."""
    return _shown(_judge_form(problems.find(key), answer))


def _shown(verdict: Verdict) -> dict[str, str]:
    diagnosis = verdict.diagnosis
    for theirs, ours in _IN_THE_PAGE.items():
        diagnosis = diagnosis.replace(theirs, ours)
    # The page has the hints already, below the answer.
    verdict = dataclasses.replace(verdict, diagnosis=diagnosis, help="")
    return {"status": verdict.status.value, "html": markup.html(verdict._repr_markdown_()[0])}


def _judge_form(exercise: Exercise, texts: list[str]) -> Verdict:
    """Judge the letters that were ticked, or what was typed in the boxes."""
    options = isinstance(exercise, Concept)
    if not texts or not all(text.strip() for text in texts):
        advice = "Tick one option or more." if options else "Fill in every box."
        return Verdict(exercise.name, Status.NOT_ATTEMPTED, advice)
    if options:
        return exercise.verdict(texts)
    expected = [exercise.answer] if len(texts) == 1 else values.members(exercise.answer)
    parts = []
    for text, like in zip(texts, expected, strict=False):
        if isinstance(like, Real):
            if re.search(r"(?<![\d.])[1-9]\d{0,2},\d{3}(?!\d)", text):
                advice = "That comma could mark thousands or decimals. Use a point, or no mark."
                return Verdict(exercise.name, Status.NOT_ATTEMPTED, advice, f"You typed: {text}")
            text = re.sub(r"(?<=\d),(?=\d)", ".", text)  # Many phones have only a decimal comma.
        try:
            parts.append(text.strip(" \"'“”‘’") if isinstance(like, str) else _number(text))
        except Exception:
            advice = "Write a number such as `-0.25`, or arithmetic such as `1/3` or `2*sqrt(2)`."
            return Verdict(exercise.name, Status.NOT_ATTEMPTED, advice, f"You typed: {text}")
    return exercise.verdict(parts[0] if len(parts) == 1 else tuple(parts))


def _number(text: str) -> Any:
    """The value of arithmetic as people type it, with ^ for a power and a typeset minus sign."""
    text = re.sub("[²³]", lambda power: f"**{unicodedata.digit(power[0])}", text.strip())
    signs = {"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "^": "**", "π": "pi"}
    text = re.sub(r"√\s*([\d.]+)", r"sqrt(\1)", text).replace("√", "sqrt")
    return eval(text.translate(str.maketrans(signs)), dict(_ARITHMETIC))


def _judge_code(exercise: Exercise, source: str, argument: str, earlier: list[str]) -> Verdict:
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed):
            cells.run(source, namespace := cells.prepared(source, earlier))
            answer = eval(argument, namespace)
    except (Exception, SystemExit) as error:
        advice = "Your code raised an exception before it could be checked."
        if isinstance(error, ModuleNotFoundError):
            advice = "The browser has NumPy and Python's own modules. For others, use the notebook."
        elif isinstance(error, NameError) and error.name == argument:
            advice = f"The check looks for `{argument}`, so keep that name."
        verdict = Verdict(exercise.name, Status.FAILED, advice, _where(error))
    else:
        verdict = exercise.verdict(answer)
    if text := printed.getvalue()[:_MOST_PRINTED].rstrip():
        evidence = f"{verdict.evidence}\n\nYour code printed:\n{text}".strip()
        return dataclasses.replace(verdict, evidence=evidence)
    return verdict


def _where(error: BaseException) -> str:
    """The error, after the last line of the reader's own that it passed through."""
    frames = [
        f for f in traceback.extract_tb(error.__traceback__) if f.filename.startswith("cell-")
    ]
    lines = [f"Line {frame.lineno}: {frame.line}\n" for frame in frames[-1:]]
    text = "".join(lines + traceback.format_exception_only(error))
    return re.sub(r' *File "cell-\d+\.py", line', "Line", text).rstrip()

"""Exercises answered with a function."""

import copy
import importlib
import inspect
import textwrap
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from typing import Any

import numpy as np

from svm_course.exercises.kit import source, trial, values
from svm_course.exercises.kit.exercise import Exercise
from svm_course.exercises.kit.feedback import Status, Verdict, fenced
from svm_course.exercises.kit.trial import Trial

Function = Callable[..., Any]
Case = tuple[Any, ...]
Cases = Iterable[Case] | Callable[[], Iterable[Case]]
Judge = Callable[..., str | None]
Draw = Callable[[np.random.Generator], Case | None]


def code(
    *,
    cases: Cases,
    mistakes: Mapping[str, Function],
    hints: Sequence[str],
    explanation: str,
    draw: Draw | None = None,
    draw_count: int = 60,
    assumptions: Mapping[str, Callable[..., Case]] | None = None,
    judge: Judge | None = None,
    tolerance: float = 1e-6,
    helpers: Sequence[Function] = (),
    needs: Sequence[str] = (),
) -> Callable[[Function], "Coding"]:
    """Make the decorated function the worked solution of an exercise.

    `cases` are tuples of arguments, or a function that gives them when first needed; lists of
    numbers become arrays of floats. An answer that is right on those is tried on `draw_count` more,
    each made by `draw(rng)` from a fixed seed. A draw of None is skipped.

    A result must equal the solution's within `tolerance`, relative plus absolute. Where many
    results are right, `judge(result, *arguments)` decides instead: it returns what is wrong, or
    None.

    `assumptions` maps a diagnosis to a function that changes a case so that something a student
    may have assumed is true of it. The diagnosis is given if that change makes the answer right.

    `helpers` are listed above the solution. `needs` names the heavy libraries that a check imports.
    """
    testing = _Testing(cases, draw, draw_count, assumptions or {}, judge, tolerance)
    return lambda solution: Coding(solution, mistakes, hints, explanation, testing, helpers, needs)


@dataclass(frozen=True)
class _Testing:
    """The arguments of `code` that say how an answer is tried."""

    cases: Cases
    draw: Draw | None
    draw_count: int
    assumptions: Mapping[str, Callable[..., Case]]
    judge: Judge | None
    tolerance: float


class Coding(Exercise):
    """An exercise made by `code`. Its `answer` is the solution, a plain function."""

    def __init__(
        self,
        solution: Function,
        mistakes: Mapping[str, Function],
        hints: Sequence[str],
        explanation: str,
        testing: _Testing,
        helpers: Sequence[Function],
        needs: Sequence[str],
    ) -> None:
        super().__init__(solution, mistakes, hints, explanation)
        self.needs, self._testing, self._helpers = tuple(needs), testing, helpers
        tolerance = testing.tolerance
        self._close = partial(np.isclose, rtol=tolerance, atol=tolerance, equal_nan=True)
        self._parameters = list(inspect.signature(solution).parameters)

    def _name_from_content(self) -> str:
        return self.answer.__name__

    @cached_property
    def cases(self) -> list[Case]:
        """The chosen cases."""
        given = self._testing.cases
        cases = self._checked(given() if callable(given) else given)
        if not cases:
            raise ValueError(f"Give {self.name} at least one case.")
        return cases

    @cached_property
    def drawn(self) -> list[Case]:
        """The random cases, which are the same on every run. The smallest come first."""
        rng, draw, count = np.random.default_rng(0), self._testing.draw, self._testing.draw_count
        tries = (draw(rng) for _ in range(100 * count)) if draw else ()
        cases = self._checked(islice((case for case in tries if case is not None), count))
        return sorted(cases, key=lambda case: sum(getattr(part, "nbytes", 0) for part in case))

    def _checked(self, cases: Iterable[Case]) -> list[Case]:
        cases = list(cases)
        if not all(isinstance(case, tuple) for case in cases):
            raise ValueError(f"Each case of {self.name} must be a tuple of arguments, like (X,).")
        return [values.with_arrays(case) for case in cases]

    def _tests(self) -> Iterator[tuple[Case, Any]]:
        """Each case with the solution's result. The chosen ones come first, being easy to read."""
        yield from zip(self.cases, self._expected, strict=True)
        yield from zip(self.drawn, self._expected_of_drawn, strict=True)

    @cached_property
    def _expected(self) -> list[Any]:
        return [self.answer(*copy.deepcopy(case)) for case in self.cases]

    @cached_property
    def _expected_of_drawn(self) -> list[Any]:
        return [self.answer(*copy.deepcopy(case)) for case in self.drawn]

    @property
    def listing(self) -> str:
        """The solution's source, ready to paste into the lesson."""
        return "\n\n\n".join(map(source.listing, [*self._helpers, self.answer]))

    def _worked_answer(self) -> str:
        return fenced(self.listing, "python")

    def _judge(self, answer: Any) -> Verdict:
        if not callable(answer):
            return self._fail("Pass the function itself: `check(f)`, and not `check(f(x))`.")
        if source.is_stub(answer):
            return self._blank()
        for library in self.needs:
            try:
                importlib.import_module(library)
            except ImportError:
                advice = f"This check needs `{library}`, which is not installed here."
                return Verdict(self.name, Status.NOT_ATTEMPTED, advice)
        for case, expected in self._tests():
            attempt = trial.run(answer, case)
            if values.has_blank(attempt.value) or isinstance(attempt.error, NotImplementedError):
                return self._blank()
            if fault := self._fault(attempt, case, expected):
                diagnosis = self._known_cause(answer, case, attempt) or fault
                return self._fail(diagnosis, self._evidence(answer, attempt, case, expected))
        total = len(self.cases) + len(self.drawn)
        return self._pass(f"Your function is right on all {total} test inputs.")

    def _fault(self, attempt: Trial, case: Case, expected: Any) -> str | None:
        """What is wrong with one call, if anything is."""
        if attempt.error is not None:
            return self._crash(attempt.error)
        if attempt.value is None and expected is not None:
            if attempt.printed:
                return "Your function prints, but it returns nothing. `return` the result."
            return "Your function returned `None` for this input. Is a `return` missing?"
        if values.has_nan(attempt.value) and not values.has_nan(expected):
            return "Your result holds `nan`. Look for 0/0, or the root or log of a negative number."
        if values.has_symbol(attempt.value) and not values.has_symbol(expected):
            return "Your result holds a cvxpy object. After solving, its numbers are in `.value`."
        if self._testing.judge is not None:
            return self._property_fault(self._testing.judge, attempt.value, case, expected)
        if values.same(attempt.value, expected, self._close):
            return None
        return _wrong_form(attempt.value, expected) or "Your function is wrong on this input."

    def _crash(self, error: BaseException) -> str:
        if isinstance(error, trial.TooSlow):
            return f"Your code was stopped after {trial.TIME_LIMIT:g} seconds. Does every loop end?"
        refused_call = error.__traceback__ is not None and error.__traceback__.tb_next is None
        if isinstance(error, TypeError) and refused_call:
            return f"Your function must take the arguments `({', '.join(self._parameters)})`."
        return "Your code raised an exception on this input."

    def _property_fault(self, judge: Judge, value: Any, case: Case, expected: Any) -> str | None:
        try:
            with warnings.catch_warnings(action="ignore"):
                fault = judge(values.shaped_like(value, expected), *copy.deepcopy(case))
        except Exception:  # A judge may assume that the result has the right form.
            return _wrong_form(value, expected) or "Your result is not of the form asked for."
        return inspect.cleandoc(fault) if fault else None

    def _known_cause(self, answer: Function, failed: Case, attempt: Trial) -> str | None:
        if isinstance(attempt.error, trial.TooSlow):
            return None
        for message, grant in self._testing.assumptions.items():
            case = grant(*copy.deepcopy(failed))
            if not self._fault(trial.run(answer, case), case, self.answer(*copy.deepcopy(case))):
                return inspect.cleandoc(message)
        return self._usual_mistake(answer, failed, attempt)

    def _usual_mistake(self, answer: Function, failed: Case, attempt: Trial) -> str | None:
        """The diagnosis of the listed mistake that behaves like `answer` on the chosen cases."""
        suspects = {
            message: wrong
            for message, wrong in self.mistakes.items()
            if self._alike(attempt, trial.run(wrong, failed))
        }
        for case in self.cases:
            if suspects and case is not failed:
                theirs = trial.run(answer, case)
                suspects = {
                    message: wrong
                    for message, wrong in suspects.items()
                    if self._alike(theirs, trial.run(wrong, case))
                }
        return next(iter(suspects), None)

    def _alike(self, one: Trial, other: Trial) -> bool:
        same_end = type(one.error) is type(other.error)
        return same_end and values.same(one.value, other.value, self._close)

    def _evidence(self, answer: Function, attempt: Trial, case: Case, expected: Any) -> str:
        arguments = zip(self._parameters, case, strict=False)  # Some may keep their defaults.
        rows = {"Input": "\n".join(_hang(f"{n} = ", values.show(v)) for n, v in arguments)}
        if attempt.error is None:
            rows["Returned"] = values.show(attempt.value)
            rows["One answer" if self._testing.judge else "Expected"] = values.show(expected)
        elif not isinstance(attempt.error, trial.TooSlow):
            rows["Your line"] = trial.failing_line(attempt.error, answer)
            rows["Raised"] = values.shortened(f"{type(attempt.error).__name__}: {attempt.error}")
        rows["Printed"] = values.shortened(attempt.printed.rstrip())
        return "\n".join(_hang(f"{label}:".ljust(12), text) for label, text in rows.items() if text)


def _hang(label: str, text: str) -> str:
    return label + textwrap.indent(text, " " * len(label)).lstrip()


def _wrong_form(value: Any, expected: Any) -> str | None:
    if isinstance(expected, tuple):
        fits = len(values.entries(value) or ()) == len(expected)
        return None if fits else f"Your function should return {len(expected)} values."
    given, wanted = values.as_numbers(value), values.as_numbers(expected)
    if given is None or wanted is None or given.shape == wanted.shape:
        return None
    return f"Your function returned {_form(given)}, where {_form(wanted)} is needed."


def _form(array: np.ndarray) -> str:
    return f"an array of shape `{array.shape}`" if array.ndim else "a single number"

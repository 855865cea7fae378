"""Exercises worked with pencil and paper."""

from collections.abc import Mapping, Sequence, Set
from typing import Any

import numpy as np

from svm_course.exercises.kit import values
from svm_course.exercises.kit.exercise import Exercise
from svm_course.exercises.kit.feedback import Verdict, fenced


class ByHand(Exercise):
    """The answer is a number, a word, a tuple or a set.

    An int must be met exactly. A float may be rounded to two decimals, or to three significant
    digits, provided that this changes it by 5% at most. `tolerance` sets an absolute error instead.
    """

    def __init__(
        self,
        *,
        answer: Any,
        mistakes: Mapping[str, Any],
        hints: Sequence[str],
        explanation: str,
        tolerance: float | None = None,
    ) -> None:
        super().__init__(answer, mistakes, hints, explanation)
        self.tolerance = tolerance

    def _close(self, given: np.ndarray, expected: np.ndarray) -> np.ndarray:
        return np.isclose(given, expected, rtol=0, atol=allowed_error(expected, self.tolerance))

    def _judge(self, answer: Any) -> Verdict:
        answer = values.collected(answer)
        if answer is None or values.has_blank(answer):
            return self._blank()
        if values.same(answer, self.answer, self._close):
            return self._pass("Compare your reasoning with the worked solution if you like.")
        known = (m for m, wrong in self.mistakes.items() if values.same(answer, wrong, self._close))
        diagnosis = next(known, None) or self._nudge(answer)
        return self._fail(diagnosis, f"You answered: {values.show(answer)}")

    def _nudge(self, answer: Any) -> str:
        """Say what can be said about an unforeseen answer without giving away the right one."""
        if _has_text(answer) and not _has_text(self.answer):
            return "Write numbers without quotes. Python can do the arithmetic, as in `1 / 3`."
        given, expected = values.entries(answer), values.entries(self.answer)
        if expected is not None:
            if given is None or len(given) != len(expected):
                return f"The answer has {len(expected)} parts. Give them in order, in parentheses."
            right = [values.same(a, b, self._close) for a, b in zip(given, expected, strict=True)]
            if any(right):
                return f"Partly right. Look again at part {right.index(False) + 1} of your answer."
        elif given is not None and len(given) != 1 and not isinstance(self.answer, Set):
            return "The answer is a single value. For decimals, use a point and not a comma."
        return "Check your steps, and keep three significant digits if you round."

    def _worked_answer(self) -> str:
        return fenced(f"answer = {values.show(self.answer)}", "python")


def allowed_error(expected: Any, tolerance: float | None = None) -> Any:
    """How far from `expected` an answer may be, entry by entry, by the rule of `ByHand`."""
    expected = np.asarray(expected)
    size = np.abs(np.nan_to_num(expected.astype(float)))
    rounding = np.maximum(0.005 * size, np.minimum(0.005, 0.05 * size))
    allowed = rounding if expected.dtype.kind == "f" else 0.0
    return (allowed if tolerance is None else tolerance) + 1e-9


def _has_text(value: Any) -> bool:
    return values.contains(value, lambda part: isinstance(part, str))

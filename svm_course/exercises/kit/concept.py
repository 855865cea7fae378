"""Multiple-choice questions. The lesson states the options, lettered (a), (b) and so on."""

import re
from collections.abc import Mapping, Sequence
from inspect import cleandoc
from typing import Any

from svm_course.exercises.kit import values
from svm_course.exercises.kit.exercise import Exercise
from svm_course.exercises.kit.feedback import Verdict


class Concept(Exercise):
    """`right` and `wrong` map each option's lowercase letter to the reason why it is so."""

    def __init__(
        self,
        *,
        right: Mapping[str, str],
        wrong: Mapping[str, str],
        hints: Sequence[str],
        explanation: str = "",
    ) -> None:
        self.reasons = {letter: cleandoc(why) for letter, why in {**right, **wrong}.items()}
        one_letter_each = "[a-z]" * (len(right) + len(wrong))
        if not right or not re.fullmatch(one_letter_each, "".join(self.reasons)):
            raise ValueError("Give each option its own lowercase letter, and make one right.")
        mistakes = {why: letter for letter, why in wrong.items()}
        super().__init__("".join(sorted(right)), mistakes, hints, explanation)

    def _judge(self, answer: Any) -> Verdict:
        if answer is None or values.has_blank(answer):
            return self._blank()
        parts = values.members(answer)
        if not all(isinstance(part, str) for part in parts):
            advice = (
                'Answer with letters in quotes, such as `"a"` or `"ab"`. Without the quotes, '
                "Python takes a letter for a variable, and hands over its value."
            )
            return self._fail(advice, f"You answered: {values.show(answer)}")
        text = " ".join(parts).casefold()
        chosen, right = set(re.findall(r"\w", re.sub(r"\band\b", "", text))), set(self.answer)
        if not chosen:
            return self._blank()
        if not chosen <= self.reasons.keys():
            letters = ", ".join(f'`"{letter}"`' for letter in sorted(self.reasons))
            advice = f"Choose from {letters}. To choose several, put their letters in one string."
            return self._fail(advice, f"You answered: {values.show(answer)}")
        if chosen - right:
            return self._fail(self._explain(chosen - right))
        if right - chosen:
            return self._fail("What you chose is right, but so is something that you left out.")
        return self._pass(self._explain(right))

    def _explain(self, letters: set[str]) -> str:
        return "\n\n".join(f"**({letter})** {self.reasons[letter]}" for letter in sorted(letters))

    def _worked_answer(self) -> str:
        return "\n\n".join(
            f"**({letter}) is {'right' if letter in self.answer else 'wrong'}.** {why}"
            for letter, why in sorted(self.reasons.items())
        )

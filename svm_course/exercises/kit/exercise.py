"""What the three kinds of exercise share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from inspect import cleandoc
from pathlib import Path
from typing import Any

from svm_course.exercises.kit import feedback, naming, passes
from svm_course.exercises.kit.feedback import Note, Status, Verdict


class Exercise(ABC):
    """A question with a check, graded hints and a worked solution.

    `answer` is a right answer, and `mistakes` maps each diagnosis to an answer that earns it.
    """

    needs: tuple[str, ...] = ()
    """The libraries beyond NumPy that a check imports, such as "cvxpy"."""

    counted = True
    """Whether `svm-course progress` counts this exercise."""

    def __init__(
        self, answer: Any, mistakes: Mapping[str, Any], hints: Sequence[str], explanation: str
    ) -> None:
        self.answer = answer
        self.mistakes = {cleandoc(message): wrong for message, wrong in mistakes.items()}
        self.hints = [cleandoc(hint) for hint in hints]
        self.explanation = cleandoc(explanation)
        self._hints_shown = 0
        self._birthplace = naming.Birthplace()

    @cached_property
    def name(self) -> str:
        """The name of the variable to which the exercise was assigned."""
        return self._birthplace.name_of(self) or self._name_from_content()

    @cached_property
    def origin(self) -> str:
        """What tells this exercise from others of its name. It is empty for the course's own."""
        return self._birthplace.origin_of(self.name)

    def _name_from_content(self) -> str:
        """A name for an exercise that has no variable of its own, such as one in a list."""
        content = (self.answer, list(self.mistakes), self.hints, self.explanation)
        return f"exercise_{naming.fingerprint(repr(content))}"

    def check(self, answer: Any = ...) -> Verdict:
        """Judge an answer, and say what is wrong with it.

        In a notebook the verdict is shown at once, wherever in the cell the check stands, and a
        pass is noted in the notebook's folder.
        """
        verdict = self.verdict(answer)
        if shell := feedback.notebook_shell():
            verdict.show()
            if verdict.passed and self.counted:
                passes.note(Path(shell.starting_dir), [(self.name, self.origin)])
        return verdict

    def verdict(self, answer: Any = ...) -> Verdict:
        """Judge an answer as `check` does, but show nothing and note nothing."""
        verdict = self._blank() if answer is ... else self._judge(answer)
        folds = "" if verdict.passed else feedback.folded(self.hints, self._way_to_solution())
        return replace(verdict, help=folds, origin=self.origin, counted=self.counted)

    def hint(self) -> Note:
        """Show one more hint than the last call did."""
        total = len(self.hints)
        self._hints_shown = min(self._hints_shown + 1, total)
        shown = self.hints[: self._hints_shown]
        lines = [f"**Hint {i} of {total}.** {hint}" for i, hint in enumerate(shown, start=1)]
        more = len(shown) < total
        lines.append(
            "*Run this cell again for the next hint.*" if more else self._way_to_solution()
        )
        return Note("\n\n".join(lines))

    def _way_to_solution(self) -> str:
        return f"*Still stuck? Run* `{naming.as_typed(self)}.solution()`."

    def solution(self) -> Note:
        """Show the worked solution."""
        return Note(f"**Solution.** {self.explanation}\n\n{self._worked_answer()}")

    def __repr__(self) -> str:
        return f"Exercise {self.name}: call .check(your_answer), .hint() or .solution()"

    @abstractmethod
    def _judge(self, answer: Any) -> Verdict: ...

    @abstractmethod
    def _worked_answer(self) -> str: ...

    def _blank(self) -> Verdict:
        advice = "Replace each `...` with your answer, then run the cell again."
        return Verdict(self.name, Status.NOT_ATTEMPTED, advice)

    def _pass(self, diagnosis: str) -> Verdict:
        return Verdict(self.name, Status.PASSED, diagnosis)

    def _fail(self, diagnosis: str, evidence: str = "") -> Verdict:
        return Verdict(self.name, Status.FAILED, diagnosis, evidence)

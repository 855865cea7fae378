"""What a student sees: verdicts, hints and solutions, as Markdown so that formulas render."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

RECORD_KEY = "svm_course_verdict"
"""The entry of a saved output's metadata that holds a verdict's exercise and status.

That is version 1. Version 2, for an exercise from outside the course, adds its origin.
"""


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_ATTEMPTED = "not attempted"


# Mid-tone colors, used only for a stripe and a tint, suit light and dark themes alike.
_LOOKS = {
    Status.PASSED: ("✓", "Correct", "0, 158, 115"),
    Status.FAILED: ("✗", "Not yet", "213, 94, 0"),
    Status.NOT_ATTEMPTED: ("○", "Not attempted", "140, 140, 140"),
}
_NOTE_COLOR = "86, 160, 220"


def fenced(text: str, language: str = "text") -> str:
    """A code block that shows `text` as it is: no run of backticks in it can close the fence."""
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * max(3, longest + 1)
    return f"{fence}{language}\n{text}\n{fence}"


def folded(hints: Sequence[str], ending: str) -> str:
    """The hints as folds, each inside the one before, so that a click opens just one more."""
    text = ending if hints else ""
    for number, hint in reversed(list(enumerate(hints, start=1))):
        title = f'<summary style="cursor: pointer"><b>Hint {number} of {len(hints)}</b></summary>'
        text = f"<details>\n{title}\n\n{hint}\n\n{text}\n\n</details>"
    return text


def notebook_shell() -> Any:
    """IPython's shell if this code runs in a notebook's kernel, and otherwise None."""
    shell = sys.modules["IPython"].get_ipython() if sys.modules.get("IPython") else None
    return shell if hasattr(shell, "kernel") else None


def _panel(markdown: str, rgb: str) -> str:
    style = (
        f"border-left: 4px solid rgb({rgb}); background-color: rgba({rgb}, 0.08); "
        "padding: 12px 14px 8px"
    )
    return f'<div style="{style}">\n\n{markdown}\n\n</div>'


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of a check. It is true when the answer passed.

    `diagnosis` is the course's Markdown. `evidence` is plain text, and the only place for
    anything that a student wrote. `help` is Markdown that holds the hints, folded.
    """

    exercise: str
    status: Status
    diagnosis: str
    evidence: str = ""
    help: str = ""
    origin: str = ""
    counted: bool = True
    _shown_in: set[int] = field(default_factory=set, init=False, compare=False)

    @property
    def passed(self) -> bool:
        return self.status is Status.PASSED

    @property
    def message(self) -> str:
        return f"{self.diagnosis}\n\n{self.evidence}".strip()

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return f"{_LOOKS[self.status][1]}. {self.message}"

    def _repr_markdown_(self) -> tuple[str, dict[str, Any]]:
        symbol, headline, rgb = _LOOKS[self.status]
        body = f"**{symbol} {headline}.** {self.diagnosis}"
        if self.evidence:
            body += f'\n\n{fenced(self.evidence)}\n\n<div style="height: 8px"></div>'
        if self.help:
            body += "\n\n" + self.help
        record: dict[str, Any] = {"exercise": self.exercise, "status": self.status.value}
        if self.origin:
            record |= {"origin": self.origin, "version": 2}
        return _panel(body, rgb), {RECORD_KEY: record} if self.counted else {}

    def show(self) -> None:
        """Display the verdict in IPython, once at most in each run of a cell."""
        from IPython import display, get_ipython

        run = getattr(get_ipython(), "execution_count", 0)
        if run not in self._shown_in:
            self._shown_in.add(run)
            markdown, record = self._repr_markdown_()
            data = {"text/markdown": markdown, "text/plain": repr(self)}
            display.publish_display_data(data, metadata={"text/markdown": record})

    _ipython_display_ = show


@dataclass(frozen=True, repr=False)
class Note:
    """A hint or a worked solution."""

    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return _panel(self.text, _NOTE_COLOR)

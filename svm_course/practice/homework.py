"""The student's side of a homework notebook: show their own problems, and record their answers.

The notebook holds a pool of versions of each problem, as statements alone. A student's ID picks one
version of each. An answer is recorded as a line in the cell's output, where the grader finds it.
"""

import base64
import hashlib
import json
import lzma
import math
import time
import unicodedata
from collections.abc import Iterator
from typing import Any

from svm_course.exercises.kit import values
from svm_course.exercises.kit.feedback import fenced
from svm_course.practice.question import Part, show, template, unpacked

VERSION = 1
"""The format of the pool, the records and the key, and the rule by which an ID picks versions."""

RECORD = "svm-course record: "
_NO_ID = "Type your student ID in the cell near the top, and run that cell first."


def plain_id(student: str) -> str:
    """An ID without what varies between two typings of it: case, spaces and leading zeros."""
    text = unicodedata.normalize("NFKC", student).casefold()
    text = "".join(c for c in text if c.isprintable() and not c.isspace())
    return (text.lstrip("0") or "0") if text.isdecimal() else text


def version_for(homework: dict[str, Any], student: str, number: int) -> dict[str, Any]:
    """The version of a problem that this student gets, from the notebook's pool or from the key."""
    versions = homework["problems"][number - 1]["versions"]
    digest = hashlib.sha256(f"{homework['code']} {number} {plain_id(student)}".encode()).digest()
    return versions[int.from_bytes(digest) % len(versions)]


def pack(pool: dict[str, Any]) -> str:
    """The pool as a compact text, for the notebook's first cell."""
    return base64.encodebytes(lzma.compress(json.dumps(pool).encode())).decode()


def flatten(answer: Any) -> Iterator[Any]:
    """The parts of an answer, however they are nested: (w, b) may hold an array w."""
    parts = values.entries(values.collected(answer))
    if parts is None:
        yield answer
    for part in parts or ():
        yield from flatten(part)


def _as_parts(answer: Any, version: dict[str, Any]) -> list[Part]:
    """The answer as plain numbers and words, or a ValueError on what is amiss in its form."""
    given, names = list(flatten(answer)), version["parts"]
    if answer is None or all(part is ... for part in given):
        form = template(names, version["words"])
        raise ValueError(f"Give your answer in this form, and run the cell.\n\n`{form}`")
    if len(given) != len(names):
        raise ValueError(
            f"The answer has {len(names)} part{'s' * (len(names) > 1)} ({', '.join(names)}), and "
            f"you gave {len(given)}. For decimals, use a point and not a comma."
        )
    parts: list[Any] = []
    for name, part in zip(names, given, strict=True):
        number = values.as_numbers(part)
        if part is ...:
            parts.append(None)
        elif name in version["words"]:
            if not isinstance(part, str):
                raise ValueError(f"Give the part `{name}` as a word or a letter, in quotes.")
            parts.append(str(part))
        elif number is None or not math.isfinite(number):
            raise ValueError(
                f"Give the part `{name}` as a number, without quotes. Python can do the "
                "arithmetic, as in `1 / 3`. For a cvxpy variable, take its `.value`."
            )
        else:
            parts.append(float(number))
    return parts


class Homework:
    """One homework, made from the text in its notebook's first cell."""

    def __init__(self, packed: str) -> None:
        try:
            self._pool = json.loads(lzma.decompress(base64.b64decode(packed)))
        except (ValueError, lzma.LZMAError) as error:
            raise ValueError(
                "This cell has been changed. Download the homework again, and copy your answers in."
            ) from error
        if self._pool["version"] > VERSION:
            raise ValueError("This homework needs a newer svm-course. Upgrade it, and restart.")
        self._student = self._name = ""

    def start(self, student_id: str | int, name: str = "") -> None:
        """Choose the problems that belong to this ID."""
        before, typed = self._student, "" if student_id in (..., None) else str(student_id).strip()
        self._student, self._name = typed if plain_id(typed) else "", str(name).strip()
        if not self._student:
            return _say("Type your student ID between the quotes, and run this cell again.")
        changed = before and plain_id(before) != plain_id(typed)
        advice = "**The ID has changed, and so have the problems.** Run all the cells again. "
        self._note(
            f"{advice if changed else ''}Your problems belong to this ID. Check it before you "
            f"start.\n\n{fenced(typed)}"
        )

    def show(self, number: int) -> None:
        """Show your version of a problem."""
        if not self._student:
            return _say(_NO_ID)
        version = self._version(number)
        show(version["statement"], version["statement"])
        if figure := version["figure"]:
            from IPython.display import display

            display({"image/svg+xml": figure["svg"], "text/plain": figure["alt"]}, raw=True)

    def data(self, number: int) -> Any:
        """Your own data for a problem, as in `X, y = homework.data(3)`."""
        if not self._student:
            _say(f"**No data yet.** {_NO_ID}")
        arrays = self._version(number)["data"]
        return unpacked(arrays if self._student else dict.fromkeys(arrays, ()))

    def record(self, number: int, answer: Any) -> None:
        """Record an answer in this cell's output. Nothing here knows whether it is right."""
        if not self._student:
            return _say(f"**Not recorded.** {_NO_ID}")
        version = self._version(number)
        try:
            parts = _as_parts(answer, version)
        except ValueError as error:
            return _say(f"**Not recorded.** {error}")
        lines = [
            f"{name} = {'(left blank)' if part is None else values.show(part).removesuffix('.0')}"
            for name, part in zip(version["parts"], parts, strict=True)
        ]
        self._note(
            f"**Recorded** for problem {number}. Save the notebook to keep it.\n\n"
            + fenced("\n".join(lines)),
            problem=number,
            answer=parts,
        )

    def _version(self, number: int) -> dict[str, Any]:
        if number not in range(1, (count := len(self._pool["problems"])) + 1):
            raise ValueError(f"There is no problem {number!r}. They run from 1 to {count}.")
        return version_for(self._pool, self._student, number)

    def _note(self, markdown: str, **facts: Any) -> None:
        # The record is the output's plain text, which every notebook program saves as it is.
        who = {"homework": self._pool["code"], "student": self._student, "name": self._name}
        show(
            markdown, RECORD + json.dumps({"version": VERSION, **who, "time": time.time(), **facts})
        )


def _say(markdown: str) -> None:
    show(markdown, markdown)

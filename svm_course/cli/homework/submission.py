"""Read who handed in a notebook and what they answered, without running any of it."""

import ast
import json
import math
import operator
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from svm_course.cli.homework.downloads import File
from svm_course.cli.homework.key import Key
from svm_course.exercises.kit.naming import statements
from svm_course.practice.homework import RECORD, flatten, plain_id

_CODE = re.compile(r"# homework code (\w+)")
_ID_IN_RAW_TEXT = re.compile(rb'student_id = \\"([^"\\]+)\\"')
_ARITHMETIC: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


@dataclass
class Submission:
    """One file. `trouble` says why it cannot be graded, and `doubts` what needs a human look.

    `when` holds the time of its last record, and then the time at which the file was changed.
    `answers` lacks the problems that were left blank. It has None where the answer is code whose
    result was not saved.
    """

    file: str
    student: str = ""
    name: str = ""
    answers: dict[int, list[Any] | None] = field(default_factory=dict)
    when: tuple[float, float] = (0.0, 0.0)
    trouble: str = ""
    doubts: list[str] = field(default_factory=list)
    is_notebook: bool = True
    source: str = ""  # the folder, zip or file that the lecturer named, and that held this file


@dataclass(frozen=True)
class _Record:
    """What `homework.start` or `homework.record` left in the output of a cell."""

    time: float
    cell: int
    homework: str
    student: str
    name: str
    problem: int | None
    answer: list[Any] | None


def read(file: File, key: Key) -> Submission:
    if file.trouble:
        return Submission(file.name, trouble=file.trouble)
    try:
        cells = [c for c in json.loads(file.content)["cells"] if c["cell_type"] == "code"]
        sources = ["".join(cell["source"]) for cell in cells]
        records = sorted(_records(cells), key=lambda record: record.time)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        found = _ID_IN_RAW_TEXT.search(file.content)
        student = found[1].decode(errors="replace").strip() if found else ""
        if found or ".ipynb" in file.name.lower():
            return Submission(file.name, student, trouble="The notebook is damaged.")
        return Submission(file.name, trouble="It is not a notebook.", is_notebook=False)

    codes = {code for source in sources for code in _CODE.findall(source)}
    if key["code"] in (codes := codes | {record.homework for record in records}):
        records = [record for record in records if record.homework == key["code"]]
    calls = [_calls(source) for source in sources]
    latest = records[-1].time if records else 0.0
    submission = Submission(file.name, when=(latest, file.modified))
    _identify(submission, records, calls)
    if key["code"] not in codes:
        submission.trouble = "It is another homework." if codes else "It is not this homework."
        submission.is_notebook = bool(codes)
        return submission
    for number in range(1, len(key["problems"]) + 1):
        _find_answer(submission, number, records, calls, sources)
    if not plain_id(submission.student):
        submission.trouble = "No student ID was typed."
    elif all(answer is None for answer in submission.answers.values()):
        submission.trouble = "It holds no answer. Perhaps it was not saved."
    return submission


def _records(cells: list[Any]) -> Iterator[_Record]:
    for i, cell in enumerate(cells):
        for output in cell.get("outputs", ()):
            text = "".join(output.get("data", {}).get("text/plain", ""))
            if text.startswith(RECORD):
                # Whole numbers become floats, so that none is too large to compare.
                facts = json.loads(text.removeprefix(RECORD), parse_int=float)
                code, student, name = (
                    _printable(facts[k]) for k in ("homework", "student", "name")
                )
                answer = list(facts["answer"]) if "problem" in facts else None
                yield _Record(
                    float(facts["time"]), i, code, student, name, facts.get("problem"), answer
                )


def _printable(text: Any) -> str:
    return "".join(filter(str.isprintable, str(text))).strip()[:200]


def _identify(submission: Submission, records: list[_Record], calls: list[Any]) -> None:
    """The ID that is typed in the notebook, or else the one that was last run."""
    if records:
        submission.student, submission.name = records[-1].student, records[-1].name
    for cell in calls:
        match cell.get("start"):
            case [str() | int() as typed, *rest] if typed != "":
                submission.student = _printable(typed)
                if rest and isinstance(rest[0], str):
                    submission.name = _printable(rest[0])
    others = {r.student for r in records if plain_id(r.student) != plain_id(submission.student)}
    if others:
        submission.doubts.append(
            f"Some cells were run under another ID ({', '.join(sorted(others))}), which has other "
            "numbers."
        )


def _find_answer(
    submission: Submission,
    number: int,
    records: list[_Record],
    calls: list[Any],
    sources: list[str],
) -> None:
    """The last answer recorded, unless plain numbers typed in its cell say otherwise."""
    recorded = [record for record in records if record.problem == number]
    call = re.compile(rf"(?m)^[^#\n]*homework\.record\(\s*{number}\s*,")
    cells = (
        [recorded[-1].cell] if recorded else [i for i, s in enumerate(sources) if call.search(s)]
    )
    typed = [calls[i].get(number) for i in cells]
    filled = [parts for parts in typed if parts and any(part is not None for part in parts)]
    if recorded and (not filled or _same(filled[-1], recorded[-1].answer)):
        submission.answers[number] = recorded[-1].answer
    elif filled:
        submission.answers[number] = filled[-1]
        state = "was changed after it was recorded" if recorded else "was not recorded"
        submission.doubts.append(f"Answer {number} {state}, and is graded as typed.")
    elif None in typed:
        submission.answers[number] = None
        submission.doubts.append(f"Answer {number} is code with no saved result: grade it by hand.")
    elif not cells:
        submission.doubts.append(f"The cell for answer {number} is gone.")


def _same(typed: list[Any], recorded: Any) -> bool:
    return len(typed) == len(recorded) and all(
        math.isclose(a, b) if isinstance(a, float) and isinstance(b, float) else a == b
        for a, b in zip(typed, recorded, strict=True)
    )


def _calls(source: str) -> dict[Any, list[Any]]:
    """What a cell gives to `homework.start` and `homework.record`, where it is typed out plainly.

    The result has the entry "start", or a problem's number. Any statement but a plain assignment
    might change a variable, so it makes those that it mentions unknown.
    """
    found: dict[Any, list[Any]] = {}
    known: dict[str, Any] = {}
    for statement in statements(source) if re.search(r"homework\.(start|record)", source) else ():
        with suppress(ValueError, TypeError, KeyError, ArithmeticError, RecursionError):
            match statement:
                case ast.Assign([ast.Name(name)], value):
                    known[name] = _value(value, known)
                    continue
                case ast.Expr(ast.Call(ast.Attribute(ast.Name("homework"), method), arguments)):
                    first, *rest = (_value(argument, known) for argument in arguments)
                    if method == "start":
                        found["start"] = [first, *rest]
                    elif method == "record":
                        found[first] = list(flatten(rest))
                    continue
        for node in ast.walk(statement):
            known.pop(node.id if isinstance(node, ast.Name) else "", None)
    return found


def _value(node: ast.expr, known: dict[str, Any], inner: bool = False) -> Any:
    """The value of numbers, texts, tuples and arithmetic, with None for `...`."""
    match node:
        case ast.Constant(int() | float() as number):
            return number if abs(number) < 1e300 else math.inf
        case ast.Constant(value) if isinstance(value, str) or value is ... or value is None:
            return value if isinstance(value, str) else None
        # A tuple may not hold another by name, as `a = (a, a)` would double with each line.
        case ast.Name(name) if not (inner and isinstance(known[name], list)):
            return known[name]
        case ast.Tuple(parts) | ast.List(parts):
            return [_value(part, known, inner=True) for part in parts]
        case ast.UnaryOp(sign, operand):
            return _compute(sign, _value(operand, known))
        case ast.BinOp(left, sign, right):
            return _compute(sign, _value(left, known), _value(right, known))
    raise ValueError("This takes running code.")


def _compute(sign: ast.AST, *numbers: Any) -> float:
    if not all(isinstance(number, int | float) for number in numbers):
        raise ValueError("This is not arithmetic.")
    return _ARITHMETIC[type(sign)](*map(float, numbers))

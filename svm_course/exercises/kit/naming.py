"""Tell exercises apart, wherever they are defined.

An exercise is known by its name and its origin. The origin is empty for the course's exercises. For
any other it is the name of its module or, in a notebook, a fingerprint of the statement that makes
it. A running kernel and a reader of the saved notebook can both work these out.
"""

import ast
import dis
import hashlib
import linecache
import re
import sys
from types import FrameType, ModuleType
from typing import Any

COURSE = "svm_course.exercises"


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]


def origin_of_module(module: str) -> str:
    return "" if f"{module}.".startswith(f"{COURSE}.") else module


def statements(cell: str) -> list[ast.stmt]:
    """A cell's statements, without IPython's `%` and `!` lines. A broken cell has none."""
    for text in (cell, re.sub(r"(?m)^([ \t]*)[%!].*", r"\1pass", cell)):
        try:
            return ast.parse(text).body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return []


def definitions(cell: str) -> dict[str, str]:
    """The text of each statement that may make an exercise, by the name that it assigns."""
    found = {}
    for statement in statements(cell):
        match statement:
            case (
                ast.Assign(targets=[ast.Name(name)], value=ast.Call())
                | ast.AnnAssign(target=ast.Name(name), value=ast.Call())
                | ast.FunctionDef(name=name, decorator_list=[_, *_])
            ):
                found[name] = ast.unparse(statement)
    return found


def being_defined() -> tuple[str | None, str]:
    """The variable that will hold the exercise now being made, if any, and its origin."""
    frame = sys._getframe(1)
    while frame.f_back and (
        frame.f_code.co_name == "__init__" or _next_step(frame).opname == "RETURN_VALUE"
    ):
        frame = frame.f_back
    step = _next_step(frame)
    name = step.argval if step.opname in ("STORE_NAME", "STORE_GLOBAL") else None
    module = frame.f_globals.get("__name__", "__main__")
    if module != "__main__":
        return name, origin_of_module(module)
    cell = "".join(linecache.getlines(frame.f_code.co_filename))
    return name, fingerprint(definitions(cell).get(name or "", cell))


def _next_step(frame: FrameType) -> dis.Instruction:
    """What the frame will do with the result of the call that it is waiting for."""
    steps = dis.get_instructions(frame.f_code)
    return next(s for s in steps if s.offset > frame.f_lasti and s.opname != "EXTENDED_ARG")


def as_typed(exercise: Any) -> str:
    """How the user's own code refers to the exercise, or "" if it has no variable for it."""
    own_name = exercise.name
    if not exercise.origin:
        return f"exercises.{own_name}"
    for name, value in list(vars(sys.modules["__main__"]).items()):
        if value is exercise and not name.startswith("_"):
            return name
        if type(value) is ModuleType and vars(value).get(own_name) is exercise:
            return f"{name}.{own_name}"
    return ""

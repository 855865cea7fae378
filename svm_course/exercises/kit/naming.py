"""Tell exercises apart, wherever they are defined.

An exercise is known by its name and its origin. The origin is empty for the course's exercises. For
any other it is the name of its module or, in a notebook, a fingerprint of the statement that makes
it. A running kernel and a reader of the saved notebook can both work these out.
"""

import ast
import hashlib
import inspect
import linecache
import re
import sys
from types import ModuleType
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


class Birthplace:
    """The module or the notebook cell whose code is making an exercise."""

    def __init__(self) -> None:
        frame = sys._getframe()
        # Only a function's code is "optimized", so this climbs to the module or the cell.
        while frame.f_back and frame.f_code.co_flags & inspect.CO_OPTIMIZED:
            frame = frame.f_back
        self._variables, self._file = frame.f_globals, frame.f_code.co_filename
        self._module = self._variables.get("__name__", "__main__")

    def __deepcopy__(self, memo: object) -> "Birthplace":
        return self

    def _cell(self) -> str:
        return "".join(linecache.getlines(self._file)) if self._module == "__main__" else ""

    def name_of(self, exercise: object) -> str | None:
        """The variable that holds the exercise. In a cell, a loop's variable does not count."""
        names = definitions(cell) if (cell := self._cell()) else list(self._variables)
        return next((name for name in names if self._variables.get(name) is exercise), None)

    def origin_of(self, name: str) -> str:
        if self._module != "__main__":
            return origin_of_module(self._module)
        return fingerprint(definitions(self._cell()).get(name, self._cell()))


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

"""Work out which exercises a saved notebook holds, and how each went, without running it."""

import ast
import re
from collections.abc import Iterable, Iterator

from nbformat import NotebookNode

from svm_course.cli import lessons
from svm_course.exercises.kit import naming
from svm_course.exercises.kit.feedback import Status
from svm_course.exercises.kit.passes import Key

Marks = dict[Key, Status]

# Checks are found by a pattern, since a cell with an unfinished answer may not be valid Python.
_CHECK = re.compile(r"(?<![\w.])(\w+(?:\.\w+)*)\.check\(")
_MAKES_AN_EXERCISE = re.compile(r"\b(ByHand|Concept|code)\(")


def best(marks: Iterable[tuple[Key, Status]]) -> Marks:
    """The best status of each exercise, so that trying a wrong answer does not undo a right one."""
    worst_first = sorted(marks, key=lambda mark: list(Status).index(mark[1]), reverse=True)
    return dict(worst_first)


def read_marks(notebook: NotebookNode, passed: set[Key]) -> Marks:
    """The status of each exercise in the notebook. `passed` is from the folder's file of passes."""
    return best(_marks(notebook, passed))


def _marks(notebook: NotebookNode, passed: set[Key]) -> Iterator[tuple[Key, Status]]:
    names = _Names()
    for cell in lessons.code_cells(notebook):
        names.learn(cell.source)
        code = re.sub(r"#.*", "", cell.source)
        checked = dict(filter(None, map(names.exercise, _CHECK.findall(code))))
        for key, certain in checked.items():
            if any(_same(key, noted) for noted in passed):
                yield key, Status.PASSED
            elif certain:
                yield key, Status.NOT_ATTEMPTED
        for record in lessons.verdict_records(cell.outputs):
            yield _owner(record, list(checked)), Status(record["status"])


def _same(written: Key, recorded: Key) -> bool:
    """Whether the keys are one exercise's. The notebook may name only its module's package."""
    return written[0] == recorded[0] and f"{recorded[1]}.".startswith(f"{written[1]}.")


def _owner(record: dict[str, str], checked: list[Key]) -> Key:
    """The exercise that a verdict belongs to, given those that its cell checks."""
    key = (str(record["exercise"]), str(record.get("origin", "")))
    # Version 1 of a verdict has no origin, and calls a lecturer's unnamed exercise "exercise".
    named = [k for k in checked if k[0] == key[0] or (key == ("exercise", "") and k[1])]
    return named[0] if len(named) == 1 else next((k for k in named if _same(k, key)), key)


class _Names:
    """What the variables of a notebook stand for, as far as its cells have been read."""

    def __init__(self) -> None:
        self.imported = {"exercises": naming.COURSE}
        self.defined: dict[str, str] = {}

    def learn(self, cell: str) -> None:
        for statement in naming.statements(cell):
            match statement:
                case ast.Import(names=aliases):
                    self.imported |= {a.asname or a.name: a.name for a in aliases}
                case ast.ImportFrom(module=module, names=aliases):
                    self.imported |= {a.asname or a.name: f"{module}.{a.name}" for a in aliases}
        self.defined |= naming.definitions(cell)

    def exercise(self, written: str) -> tuple[Key, bool] | None:
        """The key of what `written.check(...)` checks, and whether it is surely an exercise."""
        if text := self.defined.get(written):
            return (written, naming.fingerprint(text)), bool(_MAKES_AN_EXERCISE.search(text))
        for alias, meaning in self.imported.items():
            if f"{written}.".startswith(f"{alias}."):
                module, _, name = (meaning + written.removeprefix(alias)).rpartition(".")
                own = module.partition(".")[0] not in ("", "svm_course")
                return (name, naming.origin_of_module(module)), own
        if "*" in self.imported and written.isidentifier():
            return (written, naming.origin_of_module(self.imported["*"][:-2])), False
        return None

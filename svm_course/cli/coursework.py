"""The lecturer's commands: `assign`, `grade`, `exam` and `handout`.

Each imports what it needs when it runs, so that the other commands start no slower.
"""

import argparse
import importlib
import itertools
import random
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from svm_course.cli.files import typed_path

if TYPE_CHECKING:
    from svm_course.practice.authoring import Family

T = TypeVar("T")


def _between(kind: type, low: float, high: float) -> Callable[[str], Any]:
    def number(text: str) -> Any:
        if not low <= kind(text) <= high:
            raise argparse.ArgumentTypeError(f"give a number from {low:g} to {high:g}")
        return kind(text)

    return number


def add_commands(commands: Any, lessons_folder: Path) -> None:
    """Add the four commands to the parser. Each sets `run` to its function of the arguments."""
    assign = commands.add_parser("assign", help="make a homework notebook and its key")
    grade = commands.add_parser("grade", help="grade homework, without running students' code")
    exam = commands.add_parser("exam", help="make exam papers and a worked key")
    handout = commands.add_parser("handout", help="make a lesson into a page to print")
    for command, title in ((assign, "Homework"), (exam, "Exam")):
        add = command.add_argument
        add("folder", type=typed_path, metavar="DIR", help="where to put the files")
        add("--lessons", type=int, nargs="+", default=[], metavar="N", help="lessons to draw on")
        add("--kinds", nargs="+", default=[], metavar="NAME", help="problem families to include")
        add("--families", nargs="+", default=[], metavar="FILE", help="modules with your families")
        add("--problems", type=_between(int, 0, 99), metavar="N", help="just N from the lessons")
        add("--points", type=_between(float, 0.5, 1000), default=10, help="for each problem")
        add("--title", default=title)
    add = exam.add_argument
    add("--variants", type=_between(int, 1, 26), default=2, metavar="N", help="default: 2")
    add("--proofs", nargs="+", metavar="N|NAME", help="how many proofs, or which (default: 1)")
    add("--paper", choices=["a4", "letter"], default="a4", help="of the LaTeX source")
    add("--seed", type=int, help="to make the same exam again; keep it secret")
    add = grade.add_argument
    add("folder", type=typed_path, metavar="DIR", help="the folder that holds key.json")
    add("submissions", type=typed_path, nargs="+", metavar="SUBMISSIONS", help="folders or zips")
    add("--csv", type=typed_path, metavar="FILE", help="a new file (default: DIR/grades.csv)")
    add("--roster", type=typed_path, metavar="FILE", help="a CSV file with a column of IDs")
    add = handout.add_argument
    add("lesson", metavar="N", help="a lesson's number, or a notebook")
    add("--folder", type=typed_path, default=lessons_folder, help="default: %(default)s")
    add("--output", type=typed_path, metavar="FILE", help="a new .html file")
    for command, run in ((assign, _assign), (grade, _grade), (exam, _exam), (handout, _handout)):
        command.set_defaults(run=run)


@contextmanager
def _blaming(modules: list[str]) -> Iterator[None]:
    """Turn an error in one of the lecturer's own modules into a message with its file and line."""
    try:
        yield
    except Exception as error:
        stems = {Path(module).stem for module in modules} | {m.split(".")[-1] for m in modules}
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if Path(frame.filename).stem in stems]
        if not own and not isinstance(error, SyntaxError | ImportError):
            raise
        where = f"{own[-1].filename}, line {own[-1].lineno}: " if own else ""
        raise ValueError(f"{where}{type(error).__name__}: {error}") from error


def _own_families(modules: list[str]) -> list["Family"]:
    """Import the lecturer's modules, each given by its file or its name."""
    from svm_course.practice import catalog

    before = catalog.kinds()
    for module in modules:
        path = typed_path(module)
        if path.suffix == ".py" and not path.is_file():
            raise ValueError(f"There is no file {path}.")
        sys.path.insert(0, str(path.parent.resolve()))
        name = path.stem if path.suffix == ".py" else module
        loaded = importlib.import_module(name)
        if path.suffix == ".py" and not path.samefile(loaded.__file__ or "."):
            raise ValueError(f"Python has another module called {name}. Rename {path}.")
        if not any(
            f.name not in before or f.write.__module__ == name for f in catalog.everything()
        ):
            raise ValueError(f"{module} defines no problem family. Mark each with @family(...).")
    return [family for family in catalog.everything() if family.is_own]


def _spread(groups: list[list[T]], count: int | None, source: random.Random) -> list[T]:
    """This many members, taken from the groups in turn and kept in their order. None takes all."""
    shuffled = [source.sample(group, len(group)) for group in source.sample(groups, len(groups))]
    in_turn = [item for turn in itertools.zip_longest(*shuffled) for item in turn if item]
    return [item for group in groups for item in group if item in in_turn[:count]]


def _families(arguments: argparse.Namespace, source: random.Random, code: bool) -> list["Family"]:
    from svm_course.practice import catalog

    own = _own_families(arguments.families)
    named = [catalog.find(kind) for kind in arguments.kinds]
    if not arguments.lessons and not named:
        named = [family for family in own if code or not family.takes_code]
        if not named:
            raise ValueError("Say what to ask about, as in --lessons 2 4.")
    for family in named:
        if family.takes_code and not code:
            raise ValueError(f"{family.name} takes code, so it cannot be worked on paper.")
    groups = [
        [f for f in catalog.of_lesson(lesson) if f not in named and (code or not f.takes_code)]
        for lesson in dict.fromkeys(arguments.lessons)
    ]
    if (arguments.problems or 0) > (most := sum(map(len, groups))):
        raise ValueError(
            f"Those lessons have {most} kinds of problem. To repeat one, name it in --kinds."
        )
    chosen = _spread(groups, arguments.problems, source) + named
    for family in own:
        if family not in chosen:
            print(f"{family.name} is left out. To include it: --kinds {family.name}")
    return chosen


def _assign(arguments: argparse.Namespace) -> None:
    from svm_course.cli.homework.assign import assign

    with _blaming(arguments.families):
        if not (families := _families(arguments, random.SystemRandom(), code=True)):
            raise ValueError("A homework needs at least one problem.")
        assign(arguments.folder, families, arguments.title, arguments.points)


def _grade(arguments: argparse.Namespace) -> None:
    from svm_course.cli.homework.grade import grade

    grade(arguments.folder, arguments.submissions, arguments.csv, arguments.roster)


def _exam(arguments: argparse.Namespace) -> None:
    from svm_course.cli.paper.exam import exam
    from svm_course.practice import proofs

    source = random.SystemRandom() if arguments.seed is None else random.Random(arguments.seed)
    groups = [proofs.of_lesson(lesson) for lesson in dict.fromkeys(arguments.lessons)]
    match arguments.proofs:
        case None:
            chosen = _spread(groups, 1, source)
        case [count] if count.isdecimal():
            if len(chosen := _spread(groups, int(count), source)) < int(count):
                raise ValueError(f"Those lessons have only {len(chosen)} proofs. Add a lesson.")
        case names:
            chosen = [proofs.find(name) for name in names]
    with _blaming(arguments.families):
        families = _families(arguments, source, code=False)
        if not families and not chosen:
            raise ValueError("An exam needs at least one question.")
        options = arguments.variants, arguments.title, arguments.points, arguments.paper
        exam(arguments.folder, families, chosen, *options, source)


def _handout(arguments: argparse.Namespace) -> None:
    from svm_course.cli.paper.handout import handout

    handout(arguments.lesson, arguments.folder, arguments.output)

"""The `svm-course` command."""

import argparse
import glob
import io
import sys
from pathlib import Path

from svm_course.cli import copying, coursework, lecture, lessons, progress
from svm_course.cli.files import create, typed_path
from svm_course.cli.launch import launch

DEFAULT_FOLDER = Path("my-lessons")


def _matches(pattern: Path) -> list[Path]:
    """The paths that a pattern names, since Windows shells leave * as it is."""
    found = [] if pattern.exists() else sorted(map(Path, glob.glob(str(pattern))))
    return found or [pattern]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="svm-course", description="A course on support vector machines, in Jupyter notebooks."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    opener = commands.add_parser("open", help="copy the lessons and open the first (the default)")
    copier = commands.add_parser("copy", help="only copy the lessons; no file is ever replaced")
    copier.add_argument("folder", type=typed_path, metavar="DIR")
    presenter = commands.add_parser("lecture", help="open the lecture cut of a lesson")
    presenter.add_argument(
        "lesson", help="a lesson's number, or the name of your own notebook in the lessons folder"
    )
    for command in (opener, presenter):
        command.epilog = "Other options, such as --no-browser or --port=8890, go to JupyterLab."
        command.add_argument(
            "--folder", type=typed_path, default=DEFAULT_FOLDER, help="default: %(default)s"
        )
    reporter = commands.add_parser(
        "progress",
        help="count the exercises passed, failed and not attempted",
        description="Print a table for one folder, or CSV for several. " + progress.CAVEAT,
    )
    reporter.add_argument(
        "folders", nargs="*", type=typed_path, default=[DEFAULT_FOLDER], metavar="DIR"
    )
    reporter.add_argument("--csv", type=typed_path, metavar="FILE", help="write CSV to a new file")
    coursework.add_commands(commands, DEFAULT_FOLDER)
    return parser


def _copy(folder: Path) -> None:
    try:
        new = copying.copy_lessons(folder)
    except OSError as error:
        reason = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise ValueError(
            f"Cannot copy the lessons to {folder}: {reason}. "
            "Choose a folder that you can write to: svm-course --folder DIR"
        ) from error
    kept = len(lessons.lesson_paths()) - len(new)
    print(f"Your lessons are in {folder.resolve()} ({len(new)} copied, {kept} left as they were).")


def _prepare_lecture(folder: Path, lesson: str) -> Path:
    path = lecture.cut_path(folder, lesson)
    _copy(folder)
    if not lecture.write_cut(path):
        print(f"{path.name} is kept as you left it. To cut the lesson afresh, delete it.")
    print(lecture.HOW_TO_START)
    return path


def _report(folders: list[Path], csv_file: Path | None) -> None:
    folders = [folder for pattern in folders for folder in _matches(pattern)]
    if not any(folder.is_dir() for folder in folders):
        raise ValueError(f"There is no folder {folders[0]}. Name the one that holds the lessons.")
    rows = progress.read_folders(folders)
    if csv_file:
        # Excel needs the byte-order mark to read accents.
        if not create(csv_file, progress.as_csv(rows).encode("utf-8-sig", "replace")):
            raise ValueError(f"{csv_file} exists already. Choose another name.")
    elif len(folders) > 1:
        sys.stdout.buffer.write(progress.as_csv(rows).encode("utf-8", "replace"))
    else:
        print(progress.as_table(rows))
    for row in rows:
        if row.problem == "damaged":
            print(f"Could not read {row.folder / row.lesson}.ipynb.", file=sys.stderr)
    print(progress.CAVEAT, file=sys.stderr)


def main(argv: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A terminal may lack a name's letters.
    argv = sys.argv[1:] if argv is None else argv
    if not argv or (argv[0].startswith("-") and argv[0] not in ("-h", "--help")):
        argv = ["open", *argv]
    parser = _parser()
    arguments, extra = parser.parse_known_args(argv)
    for_jupyter = arguments.command in ("open", "lecture") and extra and extra[0].startswith("-")
    if extra and not for_jupyter:
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    try:
        match arguments.command:
            case "open":
                _copy(arguments.folder)
                progress.keep_saved_passes(arguments.folder)
                launch(arguments.folder / lessons.lesson_paths()[0].name, extra)
            case "copy":
                _copy(arguments.folder)
            case "lecture":
                launch(_prepare_lecture(arguments.folder, arguments.lesson), extra)
            case "progress":
                _report(arguments.folders, arguments.csv)
            case _:
                arguments.run(arguments)
    except (ValueError, OSError) as error:
        if isinstance(error, OSError) and error.filename:
            sys.exit(f"svm-course: {error.filename}: {error.strerror}.")
        sys.exit(f"svm-course: {error}")

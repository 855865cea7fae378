"""Where the course's notebooks are, and what a saved notebook says about its exercises."""

import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from svm_course.exercises.kit.feedback import RECORD_KEY, Status

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}

_CHECK = re.compile(r"^[^#\n]*?\bexercises\.(\w+)\.check\(", re.MULTILINE)


def lessons_folder() -> Path:
    """The wheel holds the notebooks inside the package; a checkout holds them beside it."""
    package = Path(__file__).resolve().parents[1]
    inside = package / "notebooks"
    return inside if inside.is_dir() else package.parent / "notebooks"


def lesson_paths() -> list[Path]:
    return sorted(lessons_folder().glob("[0-9][0-9]_*.ipynb"))


def find(folder: Path, lesson: int | str) -> Path:
    """Where a notebook belongs in the lessons folder, given its number or its file's name.

    A number means the course's lesson, or else a notebook of the user's whose name starts with it.
    """
    name, course = str(lesson), lesson_paths()
    if name.isdecimal():
        for path in (*course, *sorted(folder.glob("*.ipynb"))):
            if re.match(rf"0*{int(name)}(?!\d)", path.name):
                return folder / path.name
        raise ValueError(f"There is no lesson {name}. The last is {int(course[-1].name[:2])}.")
    given = Path(name.removesuffix(".ipynb") + ".ipynb")
    for path in (folder / given, given):
        if path.is_file() and path.resolve().is_relative_to(folder.resolve()):
            return path
    if str(given) in [path.name for path in course]:
        return folder / given
    raise ValueError(
        f"There is no notebook {given} in {folder}. Put it there, or name its folder with --folder."
    )


def read(path: Path) -> NotebookNode:
    """Load a notebook, or raise a ValueError that names it."""
    content = path.read_bytes()
    try:
        return nbformat.reads(content.decode("utf-8-sig"), as_version=4)
    except Exception as error:  # nbformat raises whatever a broken file happens to cause
        raise ValueError(
            f"{path} is damaged: it is not a notebook that Jupyter can read."
        ) from error


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def outputs(notebook: NotebookNode) -> list[NotebookNode]:
    return [output for cell in code_cells(notebook) for output in cell.outputs]


def tags(cell: NotebookNode) -> set[str]:
    return set(cell.metadata.get("tags", ()))


def checked_exercises(notebook: NotebookNode) -> set[str]:
    """The names of the exercises that the notebook's code checks."""
    return {name for cell in code_cells(notebook) for name in _CHECK.findall(cell.source)}


def verdict_records(saved: list[NotebookNode]) -> list[dict[str, str]]:
    """What each verdict among these saved outputs says about its exercise."""
    about = (output.get("metadata", {}).get("text/markdown", {}) for output in saved)
    return [metadata[RECORD_KEY] for metadata in about if metadata.get(RECORD_KEY)]


def saved_verdicts(notebook: NotebookNode) -> list[tuple[str, Status]]:
    """The exercise and status of each verdict among the saved outputs."""
    return [(r["exercise"], Status(r["status"])) for r in verdict_records(outputs(notebook))]

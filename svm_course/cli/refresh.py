"""Run lessons and save them tidied: ``python -m svm_course.cli.refresh [NOTEBOOK ...]``."""

import argparse
import os
import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode
from traitlets.config import Config

import svm_course
from svm_course.cli.kernels import OwnPython
from svm_course.cli.lessons import code_cells, lesson_paths, read, tags
from svm_course.cli.tidy import tidy
from svm_course.exercises.kit.naming import fingerprint

TIMING_TAG = "nbval-ignore-output"


def prepare_kernels() -> None:
    """See that kernels started from now on give the same output on every run."""
    # The number of threads changes the order of sums, and so their last digits.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    # With a cold cache, numba and matplotlib would each print a notice in some lesson.
    import matplotlib.font_manager  # noqa: F401

    svm_course.warm_up()


def execute(notebook: NotebookNode, folder: Path) -> None:
    """Run the notebook in place, on this Python, in a kernel that no other account can hear."""
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=300,
        store_widget_state=False,
        resources={"metadata": {"path": folder}},
        config=Config({"KernelManager": {"transport_encryption": "auto"}}),
    )
    client.create_kernel_manager().kernel_spec_manager = OwnPython()
    client.execute()


def refresh(path: Path, retime: bool = False) -> None:
    """Execute and tidy one notebook. If a cell fails, the file stays as it was."""
    notebook = read(path)
    saved = {
        code: cell.outputs
        for code, cell in _timing_cells(notebook).items()
        if cell.metadata.get("timed_code") == code and cell.outputs and not retime
    }
    execute(notebook, path.parent)
    for code, cell in _timing_cells(notebook).items():
        cell.metadata["timed_code"], cell.outputs = code, saved.get(code, cell.outputs)
    tidy(notebook)
    draft = path.with_name(f".{path.name}.part")
    draft.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    draft.replace(path)


def _timing_cells(notebook: NotebookNode) -> dict[str, NotebookNode]:
    """Each cell that prints timings, by a fingerprint of the code up to and including it."""
    cells = code_cells(notebook)
    return {
        fingerprint("\n".join(earlier.source for earlier in cells[: i + 1])): cell
        for i, cell in enumerate(cells)
        if TIMING_TAG in tags(cell)
    }


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Run lessons and save them tidied.")
    parser.add_argument("paths", nargs="*", type=Path, help="notebooks (default: every lesson)")
    parser.add_argument("--retime", action="store_true", help="replace saved timings too")
    arguments = parser.parse_args(argv)
    prepare_kernels()
    failures = 0
    for path in arguments.paths or lesson_paths():
        start = time.perf_counter()
        try:
            refresh(path, arguments.retime)
        except (CellExecutionError, DeadKernelError, OSError, ValueError) as error:
            failures += 1
            print(f"{path.name} failed and is unchanged.\n{error}", file=sys.stderr)
        else:
            seconds, size = time.perf_counter() - start, path.stat().st_size / 1000
            print(f"{path.name:<28}{seconds:6.1f} s{size:6.0f} kB", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

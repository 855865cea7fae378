import json
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from svm_course.cli import lessons
from svm_course.cli.refresh import TIMING_TAG, main, refresh

LAB = """
import ipywidgets

class Lab(ipywidgets.IntSlider):
    def __repr__(self):
        return "A lab"

Lab()
"""
BARS = """
import tqdm.notebook

for bar in (tqdm.notebook.tqdm, tqdm.tqdm):
    for step in bar(range(2)):
        print(step, flush=True)
"""
SLOW = """
import tqdm
from svm_course._support import progress

progress.DELAY = -1 if slow else 1e9
with progress.progress("Fitting", 2) as bar:
    bar.advance()
    bar.advance()
list(tqdm.trange(2, disable=not slow, leave=False))
"""
EXERCISE = """
from svm_course.exercises.kit import ByHand

one = ByHand(answer=1, mistakes={}, hints=[], explanation="")
one.check(1)
"""
FIGURE = "import matplotlib.pyplot as plt\nplt.plot([0, 1]);"
CLOCK = "import time\nprint(time.time())"


def timing_cell():
    return new_code_cell(CLOCK, metadata={"tags": [TIMING_TAG]})


def nbval(path):
    hooks = (Path(__file__).parents[2] / "conftest.py").read_text()
    (path.parent / "conftest.py").write_text(hooks + "del pytest_sessionstart  # no solver here")
    command = [sys.executable, "-m", "pytest", "--nbval", path.name]
    return subprocess.run(command, cwd=path.parent, capture_output=True, text=True)


def test_a_refreshed_lesson_is_tidy_stable_and_passes_strict_nbval(tmp_path, write_notebook, capfd):
    figure = new_code_cell(FIGURE, metadata={"alt": "A line", "scrolled": True})
    path = write_notebook(
        tmp_path / "a.ipynb", LAB, BARS, EXERCISE, figure, timing_cell(), "# hint", LAB
    )
    refresh(path)
    first = path.read_text(encoding="utf-8")
    refresh(path)
    assert path.read_text(encoding="utf-8") == first
    assert "without encryption" not in capfd.readouterr().err
    assert "vnd.jupyter.widget" not in first and "scrolled" not in first

    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert notebook.cells[0].outputs[0].data == {"text/plain": "A lab"}
    assert [output.text for output in notebook.cells[1].outputs] == ["0\n1\n0\n1\n"]
    assert lessons.saved_verdicts(notebook) == [("one", "passed")]
    assert notebook.cells[3].outputs[0].metadata["image/png"]["alt"] == "A line"

    assert "7 passed" in nbval(path).stdout


def test_nbval_fails_on_a_changed_number_of_any_kind_and_on_no_bar(tmp_path, write_notebook):
    quiet = "import sys\nfrom IPython.display import HTML, Markdown\nslow = False"
    changing = [
        "print(0.25)",
        "0.25",
        "HTML('<td>0.25</td>')",
        "Markdown('**0.25**')",
        LAB.replace("A lab", "A lab at 0.25"),
        "print(0.25);",
        SLOW + "print(0.25)",
    ]
    complaint = SLOW + "if slow:\n    print('\\r1/2 [00:01<00:01, 1it/s]Oh no', file=sys.stderr)"
    path = write_notebook(tmp_path / "a.ipynb", quiet, SLOW + "print(1)", *changing, complaint)
    refresh(path)
    # The saved run was quick and showed no bar. The next is slow, and one digit differs.
    notebook = nbformat.reads(path.read_text().replace("slow = False", "slow = True"), 4)
    for cell in notebook.cells:
        cell.source = cell.source.replace("0.25", "0.26")
    nbformat.write(notebook, path)
    report = nbval(path).stdout
    assert re.findall(r"FAILED a.ipynb::Cell (\d+)", report) == list("23456789")
    assert report.count("Cell outputs differ") >= 8 and "8 failed, 2 passed" in report


@pytest.mark.parametrize("path", lessons.lesson_paths(), ids=lambda path: path.stem)
def test_a_lesson_exempts_only_its_timings_from_nbval(path):
    markers = re.findall(
        r"nbval[-_][\w-]+|PYTEST_VALIDATE|raises-exception", path.read_text("utf-8"), re.I
    )
    assert set(markers) <= {TIMING_TAG}


def test_timings_are_measured_again_when_the_code_changes(tmp_path, write_notebook):
    path = write_notebook(tmp_path / "a.ipynb", "n = 1", timing_cell())
    refresh(path)
    before = nbformat.read(path, as_version=4)
    path.write_text(path.read_text().replace("n = 1", "n = 2"))
    refresh(path)
    assert nbformat.read(path, as_version=4).cells[1].outputs != before.cells[1].outputs


def test_a_lesson_runs_on_this_python_whatever_else_is_called_python3(
    tmp_path, write_notebook, monkeypatch
):
    (other := tmp_path / "kernels" / "python3").mkdir(parents=True)
    (other / "kernel.json").write_text(json.dumps({"argv": ["/no/python"], "display_name": "No"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    refresh(path := write_notebook(tmp_path / "a.ipynb", "import sys\nprint(sys.executable)"))
    assert lessons.outputs(lessons.read(path))[0].text.strip() == sys.executable


def test_a_failing_lesson_is_left_as_it_was_and_the_next_still_runs(
    tmp_path, write_notebook, monkeypatch, capsys
):
    monkeypatch.setattr("svm_course.cli.refresh.prepare_kernels", lambda: None)
    bad = write_notebook(tmp_path / "a.ipynb", "print(1)", "1 / 0")
    good, before = write_notebook(tmp_path / "b.ipynb", "6 * 7"), bad.read_bytes()
    assert main([str(bad), str(good)]) == 1
    assert bad.read_bytes() == before and "a.ipynb failed" in capsys.readouterr().err
    assert lessons.outputs(lessons.read(good))[0].data == {"text/plain": "42"}

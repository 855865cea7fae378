"""A damaged, stale or unwritable cache never gives an error or an old result."""

import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from svm_course._support import machine_code

INNER = """
from svm_course._support.jit import compiled

@compiled
def inner(x):
    return x + 1
"""
OUTER = """
from svm_course._support.jit import compiled
from svm_course.exact.inner import inner

@compiled
def outer(x):
    return 10 * inner(x)
"""
PRECOMPILE = """
from svm_course._support.machine_code import store
from svm_course.solvers.outer import outer

store.has_compiler()
with store.compiling():
    outer(1)
"""
USE = """
import threading
from svm_course._support.machine_code import store
from svm_course.solvers.outer import outer

print(outer(1), store.ready)
for thread in set(threading.enumerate()) - {threading.current_thread()}:
    thread.join()
print(outer(1), store.ready, len(store.missed))
"""


@pytest.fixture
def run(tmp_path):
    """Run code on a package that has the real cache around two tiny functions in two files."""
    package = tmp_path / "svm_course"
    shutil.copytree(machine_code.PACKAGE / "_support", package / "_support")
    files = {"exact/inner": INNER, "solvers/outer": OUTER, "precompile": PRECOMPILE, "__init__": ""}
    for name, text in files.items():
        (package / name).parent.mkdir(exist_ok=True)
        (package / f"{name}.py").write_text(text)

    def run(code=USE, cache=tmp_path / "cache"):
        settings = {"NUMBA_CACHE_DIR": str(cache), "PYTHONPATH": "", "PYTHONDONTWRITEBYTECODE": "1"}
        done = subprocess.run(
            [sys.executable, "-c", textwrap.dedent(code)],
            cwd=tmp_path,
            env=os.environ | settings,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.splitlines()

    return run


def test_no_call_waits_and_damaged_or_stale_code_is_replaced(run, tmp_path):
    assert run() == ["20 False", "20 True 0"]
    assert run() == ["20 True", "20 True 0"]
    (file,) = (tmp_path / "cache").iterdir()
    file.write_bytes(file.read_bytes()[:-100])
    assert run() == ["20 False", "20 True 0"]
    (tmp_path / "svm_course/exact/inner.py").write_text(INNER.replace("+ 1", "+ 2"))
    assert run() == ["30 False", "30 True 0"]


def test_a_cache_that_cannot_be_made_changes_no_result(run, tmp_path):
    (tmp_path / "file").touch()
    assert run(cache=tmp_path / "file/cache") == ["20 False", "20 False 0"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a file's size.")
def test_a_full_disk_changes_no_result_and_leaves_nothing_behind(run, tmp_path):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))\n"
    assert run(full + PRECOMPILE + "print(outer(1))") == ["20"]
    assert not list((tmp_path / "cache").iterdir())


def test_unforeseen_types_run_in_numpy(run):
    assert run(PRECOMPILE + "print(outer(0.5), len(store.missed))") == ["15.0 1"]


def test_the_digest_covers_every_folder_with_compiled_code():
    files = machine_code.PACKAGE.rglob("*.py")
    users = {file.parent for file in files if "_support.jit import" in file.read_text("utf-8")}
    assert users <= {machine_code.PACKAGE / Path(folder) for folder in machine_code.SOURCES}


def test_code_that_was_loaded_before_an_edit_is_not_saved_as_the_new_code(run):
    edit = """
from pathlib import Path
import svm_course.solvers.outer
file = Path("svm_course/exact/inner.py")
file.write_text(file.read_text().replace("+ 1", "+ 2"))
"""
    run(edit + PRECOMPILE)
    assert run() == ["30 False", "30 True 0"]

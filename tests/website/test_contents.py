"""The site holds the course's own files, and nothing else that lies in the clone."""

import shutil
import subprocess

import pytest

from svm_course.cli import lessons
from website.contents import ROOT, published, source_files

STRAYS = [
    "notes.md",
    "grades.csv",
    "docs/notes.md",
    "docs/images/whiteboard.png",
    "notebooks/Untitled.ipynb",
    "notebooks/01_geometry-Copy1.ipynb",
    "notebooks/99_exam.ipynb",
    "svm_course/answers.py",
]


@pytest.fixture
def clone(tmp_path):
    for file in published():
        (tmp_path / "clone" / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / file, tmp_path / "clone" / file)
    for stray in STRAYS:
        (tmp_path / "clone" / stray).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "clone" / stray).write_text("The exam's answer is 42.")
    return tmp_path / "clone"


def test_stray_files_never_reach_sphinx(clone, tmp_path, capsys):
    pytest.importorskip("sphinx")
    from website.__main__ import gather

    gather(source := tmp_path / "source", source / "site", clone)
    files = [file for file in source.rglob("*") if file.is_file()]
    assert [file for file in files if b"answer is 42" in file.read_bytes()] == []
    assert {path.name for path in lessons.lesson_paths()} <= {file.name for file in files}
    assert (source / "docs/students.md").exists()
    assert "99_exam.ipynb is left out" in capsys.readouterr().out


def test_a_link_publishes_a_page_but_never_one_outside_the_clone(clone):
    (clone.parent / "private.md").write_text("# Private")
    with (clone / "docs/students.md").open("a") as page:
        page.write("[Mine](notes.md#top) [Private](../../private.md)")
    added = set(published(clone)) - set(published())
    assert [file.as_posix() for file in added] == ["docs/notes.md"]


def test_the_browser_gets_no_python_that_git_does_not_track(clone):
    (clone / "svm_course/solver.py").touch()
    for command in (["init", "--quiet"], ["add", "svm_course/solver.py"]):
        subprocess.run(["git", *command], cwd=clone, check=True)
    assert [file.name for file in source_files("svm_course", root=clone)] == ["solver.py"]

import errno
import os
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from svm_course.cli import copying, files, lessons


@pytest.fixture(params=["links", "no links"])
def file_system(request, monkeypatch):
    def refuse(*paths):
        raise OSError(errno.EPERM, "Operation not permitted")

    if request.param == "no links":
        monkeypatch.setattr(os, "link", refuse)


def test_copies_are_exact_writable_and_trusted(course, file_system):
    new = copying.copy_lessons(Path("mes leçons/été"))
    assert sorted(Path("mes leçons/été").iterdir()) == new and len(new) == 2
    for path in new:
        assert path.read_bytes() == (course / path.name).read_bytes()
        assert path.stat().st_mode & stat.S_IWUSR
        assert copying.is_trusted(lessons.read(path))


def test_a_students_file_is_neither_replaced_nor_trusted(course, write_notebook):
    mine = write_notebook(Path("mine/00_start.ipynb"), "my_work = 1")
    assert copying.copy_lessons(mine.parent) == [Path("mine/01_lines.ipynb")]
    assert "my_work" in mine.read_text() and not copying.is_trusted(lessons.read(mine))


def test_of_two_writers_that_both_saw_no_file_one_wins(tmp_path, file_system, monkeypatch):
    monkeypatch.setattr(os.path, "lexists", lambda path: False)
    with ThreadPoolExecutor() as pool:
        won = list(pool.map(lambda i: files.create(tmp_path / "a", bytes([i]) * 9999), range(8)))
    assert won.count(True) == 1
    assert (tmp_path / "a").read_bytes() == bytes([won.index(True)]) * 9999


def test_a_full_disk_leaves_no_half_written_file(tmp_path, monkeypatch):
    def write_half(path, content):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(OSError, match="No space"):
        files.create(tmp_path / "a", b"half and half")
    assert list(tmp_path.iterdir()) == []

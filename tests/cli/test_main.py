import io
import sqlite3
import sys
from pathlib import Path

import pytest
from jupyterlab.labapp import LabApp
from nbformat.sign import NotebookNotary
from nbformat.v4 import new_markdown_cell

from svm_course.cli.main import main


@pytest.fixture
def jupyter(course, monkeypatch):
    """The arguments with which JupyterLab would start."""
    arguments = []
    monkeypatch.setattr(LabApp, "launch_instance", arguments.extend)
    return arguments


def test_by_default_it_copies_and_opens_the_start_page(jupyter):
    main([])
    assert Path("my-lessons/01_lines.ipynb").is_file()
    assert f"--ServerApp.root_dir={Path('my-lessons').resolve()}" in jupyter
    assert "--LabApp.default_url=/lab/tree/00_start.ipynb" in jupyter
    assert not [a for a in jupyter if any(word in a for word in (".token", ".ip=", ".allow"))]


def test_other_options_go_to_jupyter(jupyter):
    main(["--port", "8890", "--folder", "elsewhere"])
    assert jupyter[-2:] == ["--port", "8890"] and Path("elsewhere/00_start.ipynb").is_file()


def test_copy_only_copies(jupyter, capsys):
    main(["copy", "mine"])
    assert "2 copied" in capsys.readouterr().out and not jupyter


def test_lecture_opens_the_cut(jupyter):
    main(["lecture", "1"])
    assert "--LabApp.default_url=/lab/tree/lecture_01_lines.ipynb" in jupyter
    assert Path("my-lessons/lecture_01_lines.ipynb").is_file()


@pytest.mark.parametrize("name", ["20", "20_my talk", "20_my talk.ipynb", "my-lessons/20_my talk"])
def test_lecture_cuts_a_notebook_of_the_lecturers_own(jupyter, write_notebook, name):
    slide = new_markdown_cell("Mine", metadata={"tags": ["slide"]})
    write_notebook(Path("my-lessons/20_my talk.ipynb"), slide)
    write_notebook(Path("my-lessons/200_other.ipynb"), "1")
    for lesson in (name, "lecture_20_my talk"):
        main(["lecture", lesson])
        assert jupyter[1] == "--LabApp.default_url=/lab/tree/lecture_20_my%20talk.ipynb"
        jupyter.clear()
    assert "Mine" in Path("my-lessons/lecture_20_my talk.ipynb").read_text(encoding="utf-8")


def test_lecture_goes_on_when_the_trust_database_is_locked(jupyter, monkeypatch, capsys):
    def locked(*_):
        raise sqlite3.OperationalError("database is locked")

    monkeypatch.setattr(NotebookNotary, "sign", locked)
    monkeypatch.setattr(NotebookNotary, "check_signature", locked)
    main(["lecture", "1"])
    assert jupyter and "may look plain" in capsys.readouterr().err


def test_a_tilde_that_names_nobody_is_part_of_the_name(course):
    main(["copy", "~lessons"])
    assert Path("~lessons/00_start.ipynb").is_file()
    main(["handout", "1", "--folder", "~lessons", "--output", "~page.html"])
    assert Path("~page.html").is_file()


def test_a_terminal_may_lack_the_letters_of_a_name(jupyter, monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), encoding="cp1252")
    monkeypatch.setattr(sys, "stdout", terminal)
    main(["--folder", "Łukasz"])
    terminal.seek(0)
    assert jupyter and r"\u0141ukasz" in terminal.read()


def test_progress_expands_a_pattern_that_the_shell_left(course, capsys):
    for folder in ("class/a", "class/[b]"):
        main(["copy", folder])
    capsys.readouterr()
    main(["progress", "class/*"])
    expanded = capsys.readouterr().out
    main(["progress", "class/[b]", "class/a"])
    assert capsys.readouterr().out == expanded


def test_progress_of_many_folders_is_csv_and_names_the_damage(course, capsys):
    for folder in "aé":
        main(["copy", folder])
    Path("a/01_lines.ipynb").write_text("oops")
    capsys.readouterr()
    main(["progress", "a", "é"])
    out, err = capsys.readouterr()
    assert out.splitlines()[2] == '"é","01_lines",0,0,3,"",""'
    assert str(Path("a/01_lines.ipynb")) in err and "not tamper-proof" in err
    main(["progress", "a", "é", "--csv", "class.csv"])
    assert Path("class.csv").read_text(encoding="utf-8-sig") == out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("copy taken", "Cannot copy the lessons to taken: it is a file"),
        ("copy taken/below", "Choose a folder that you can write to"),
        ("lecture 9", "no lesson 9"),
        ("lecture 0", "no lecture cut"),
        ("lecture mine", "no notebook mine.ipynb in my-lessons"),
        (
            "progress . --csv missing/r.csv",
            r"^svm-course: missing.r.csv: There is no folder missing",
        ),
        ("progress . --csv taken/r.csv", "There is no folder taken"),
        ("progress", "no folder my-lessons"),
        ("progress . --csv taken", "exists already"),
    ],
)
def test_a_refusal_says_why(jupyter, arguments, message):
    Path("taken").touch()
    with pytest.raises(SystemExit, match=message):
        main(arguments.split())
    assert not jupyter

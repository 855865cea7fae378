from pathlib import Path

import pytest
from jupyterlab.labapp import LabApp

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
        ("progress", "no folder my-lessons"),
        ("progress . --csv taken", "exists already"),
    ],
)
def test_a_refusal_says_why(jupyter, arguments, message):
    Path("taken").touch()
    with pytest.raises(SystemExit, match=message):
        main(arguments.split())
    assert not jupyter

"""From `assign`, through students who do what students do, to `grade`."""

import base64
import csv
import io
import json
import lzma
import re
import shutil
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

import nbformat
import numpy as np
import pytest

from benchmarks.grading import misgraded, simulate, worked
from svm_course.cli.homework import key as keys
from svm_course.cli.main import main
from svm_course.practice import authoring
from svm_course.practice.homework import plain_id, version_for
from tests.practice import oracles

KINDS = ["widest_on_a_line", "election", "soft_margin_on_data", "shortest_bridge"]
STORED = Path(__file__).with_name("version_1")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("homework")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(keys, "POOL", 20)
        patch.setattr(keys, "POOL_WITH_FIGURES", 2)
        patch.setattr(keys, "_common_parts", lambda pool: [])  # Two versions share some by chance.
        main(["assign", str(folder), "--kinds", *KINDS, "--points", "12"])
    return folder


@pytest.fixture
def hw(original, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path(shutil.copytree(original, "hw"))


def right(hw, student):
    key = keys.read(hw)
    return {n: tuple(version_for(key, student, n)["answer"]) for n in range(1, 5)}


def perfect(hw, student, **options):
    return worked(hw, student, right(hw, student), **options)


def grade(files, *options):
    for name, content in files.items():
        (path := Path("in", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    main(["grade", "hw", "in", "--csv", "out.csv", *options])
    with open("out.csv", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def brief(rows):
    return [(row["student"], row["status"], row["total"]) for row in rows]


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def shown(notebook, call):
    cells = [cell for cell in json.loads(notebook)["cells"] if call in "".join(cell["source"])]
    return cells[0]["outputs"][0]["data"]["text/markdown"]


def test_a_student_who_solves_what_the_notebook_shows_gets_full_marks(hw):
    blank, answers = worked(hw, "ab12", {}), {}
    for number, kind in enumerate(KINDS, start=1):
        data = map(np.array, version_for(keys.read(hw), "ab12", number)["data"].values())
        seen = SimpleNamespace(statement=shown(blank, f"show({number})"), data=tuple(data))
        parts = getattr(oracles, kind)(seen)
        answers[number] = [x if isinstance(x, str) else float(f"{round(x, 5):.3g}") for x in parts]
    assert brief(grade({"a.ipynb": worked(hw, " AB 12", answers)})) == [("AB 12", "graded", "48")]


def test_the_notebook_holds_statements_and_nothing_else(hw):
    text = (hw / "homework.ipynb").read_text()
    nbformat.validate(notebook := nbformat.reads(text, 4))
    pool = json.loads(lzma.decompress(base64.b64decode(notebook.cells[1].source.split('"""')[1])))
    assert pool.keys() == {"version", "code", "problems"}
    for problem in pool["problems"]:
        assert problem.keys() == {"versions"}
        for version in problem["versions"]:
            assert version.keys() == {"statement", "figure", "data", "parts", "words"}


def test_recording_says_the_same_to_right_and_wrong_and_names_a_bad_form(hw):
    def said(answer):
        return shown(worked(hw, "ab12", {1: answer}), "record(1")

    good, bad = said(right(hw, "ab12")[1]), said("(7, 7, 7)")
    assert "**Recorded**" in good and re.sub(r"= .*", "", good) == re.sub(r"= .*", "", bad)
    assert "you gave 4" in said("(0,5, 1, 2)") and "without quotes" in said("('1/2', 1, 2)")
    assert "Not recorded" in said("(float('nan'), 1, 2)") and "left blank" in said("(1, ..., 2)")
    assert "**Recorded**" in said("(__import__('numpy').ones(2), 3)")


def test_the_notebook_runs_before_an_id_is_typed_and_shows_nobodys_problems(hw):
    blank = worked(hw, "", {1: "(1, 2, 3)"})
    for call in ("show(1)", "record(1", "data(3)"):
        assert "Type your student ID" in shown(blank, call)


def test_a_class_with_known_scores(hw):
    download, totals = simulate(hw, 30, seed=1)
    main(["grade", "hw", str(download)])
    assert len(set(totals.values())) > 5 and misgraded(hw / "grades.csv", totals) == []
    assert len(list((hw / "feedback").iterdir())) == 30


def test_partial_credit_and_feedback(hw):
    w, b, rho = right(hw, "<b>=x")[1]
    (row,) = grade({"a.ipynb": worked(hw, "<b>=x", {1: (w, b, 2 * rho), 2: ("<i>", ...)})})
    assert [row[f"problem {n}"] for n in range(1, 5)] == ["8", "0", "0", "0"]
    assert (row["status"], row["notes"]) == ("graded", "Left blank: 3, 4.")
    page = Path(row["feedback"]).read_text("utf-8")
    assert "is the whole gap" in page and "The inner points give" in page
    assert "&lt;b&gt;=x" in page and "&lt;i&gt;" in page and "<i>" not in page


def test_no_code_is_run_and_an_unrun_notebook_is_read_as_typed(hw):
    w, b, rho = right(hw, "ab12")[1]
    answers = {
        1: f"({2 * w} / 2, -{-b}, {rho} ** 1)",
        2: "open('ran', 'w')",
        3: "(9 ** 9 ** 9, 1, 1)",
    }
    (row,) = grade({"a.ipynb": worked(hw, "ab12", answers, run=False)})
    assert [row[f"problem {n}"] for n in range(1, 5)] == ["12", "", "", "0"]
    assert row["status"] == "check" and "2 is code with no saved result" in row["notes"]
    assert not Path("ran").exists()


def test_an_answer_or_an_id_changed_after_its_cell_ran_is_queried(hw):
    stale = worked(hw, "ab12", {1: "(77, 77, 77)"}).replace(
        "(77, 77, 77)", str(right(hw, "ab12")[1])
    )
    borrowed = perfect(hw, "cd34").replace('student_id = \\"cd34', 'student_id = \\"ef56')
    first, second = grade({"a.ipynb": stale, "b.ipynb": borrowed})
    assert brief([first]) == [("ab12", "check", "12")] and "changed after" in first["notes"]
    assert second["student"] == "ef56" and "another ID (cd34)" in second["notes"]


def test_a_computed_answer_counts_as_it_was_recorded(hw):
    code = f"[0, 0, 0]\nanswer[:] = {right(hw, 'ab12')[1]}"
    assert brief(grade({"a.ipynb": worked(hw, "ab12", {1: code})})) == [("ab12", "graded", "12")]


def test_files_however_they_are_packed_and_named(hw):
    inner = {"work/hw.ipynb": perfect(hw, "a1"), "__MACOSX/work/._hw.ipynb": "x"}
    files = {
        "all.zip": zipped({"Ann Lee/ann.zip": zipped(inner), "Ann Lee/scan.pdf": "%PDF"}),
        "Ødegård.txt": "\ufeff" + perfect(hw, "b2"),
        ".ipynb_checkpoints/b-checkpoint.ipynb": worked(hw, "b2", {}),
    }
    rows = grade(files)
    assert brief(rows) == [("a1", "graded", "48"), ("b2", "graded", "48")]
    assert "scan.pdf" in rows[0]["notes"]


def test_what_cannot_be_graded_gets_a_row_and_no_zero(hw):
    main(["assign", "other", "--kinds", "enough_data"])
    files = {
        "cut.ipynb": perfect(hw, "a1")[:-200],
        "wrong.ipynb": worked(Path("other"), "b2", {1: 5}),
        "unsaved.ipynb": worked(hw, "c3", {}),
        "untouched.ipynb": (hw / "homework.ipynb").read_text(),
        "lesson.ipynb": nbformat.writes(nbformat.v4.new_notebook()),
        "empty.ipynb": "",
        "odd.ipynb": '{"cells": [3]}',
        "essay.pdf": b"%PDF\xff",
        "broken.zip": zipped({"a.ipynb": "{}"})[:-30],
    }
    rows = {row["file"]: row for row in grade(files)}
    assert rows.keys() == files.keys()
    assert {(row["status"], row["total"]) for row in rows.values()} == {("not graded", "")}
    assert [rows[name]["student"] for name in list(files)[:3]] == ["a1", "b2", "c3"]
    assert "another homework" in rows["wrong.ipynb"]["notes"]


def test_the_latest_work_counts_whatever_the_files_are_called(hw):
    early, late = perfect(hw, "a1"), worked(hw, "A1", {1: right(hw, "a1")[1]})
    (row,) = grade({"lee_final.ipynb": early, "lee.ipynb": late})
    assert (
        brief([row])[0][1:] == ("graded", "12") and "lee_final.ipynb would get 48" in row["notes"]
    )


def test_the_table_shows_whose_work_came_from_the_late_folder(hw):
    files = {
        "in/a.ipynb": perfect(hw, "a1"),
        "in/b.ipynb": worked(hw, "b2", {1: right(hw, "b2")[1]}),
        "late/b.ipynb": perfect(hw, "b2"),
    }
    for name, content in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(content, "utf-8")
    main(["grade", "hw", "late", "in", "--csv", "out.csv"])
    with open("out.csv", encoding="utf-8-sig") as file:
        sources = {row["student"]: row["source"] for row in csv.DictReader(file)}
    assert sources == {"a1": "in", "b2": "late"}


def test_a_resubmission_without_outputs_has_no_date_and_is_queried(hw):
    early, late = worked(hw, "a1", {1: right(hw, "a1")[1]}), perfect(hw, "a1", run=False)
    (row,) = grade({"lee.ipynb": early, "lee_final.ipynb": late})
    assert row["status"] == "check" and "lee_final.ipynb would get 48" in row["notes"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes.")
def test_other_accounts_cannot_read_grades_or_solutions(hw):
    (row,) = grade({"a.ipynb": perfect(hw, "a1")})
    for path in ("out.csv", row["feedback"], "hw/key.json"):
        assert not Path(path).stat().st_mode & 0o077, path


@pytest.mark.parametrize("marker", [b"PK\x01\x02", b"PK\x05\x06"], ids=["directory", "end"])
def test_a_damaged_download_is_named(hw, marker):
    Path("all.zip").write_bytes(zipped({"a.ipynb": "{}"}).replace(marker, b"oops"))
    with pytest.raises(SystemExit, match="all.zip is damaged"):
        main(["grade", "hw", "all.zip"])


def test_a_part_that_is_the_same_for_everyone_counts_only_beside_another(hw):
    shutil.rmtree(hw)
    main(["assign", "hw", "--kinds", "leave_one_out_on_a_line", "--points", "3"])
    files = {}
    for student, errors in {"a": (0, 9, 99), "b": (0, 0, 99), "c": (9, 0, 99)}.items():
        answer = np.add(version_for(keys.read(hw), student, 1)["answer"], errors).tolist()
        files[f"{student}.ipynb"] = worked(hw, student, {1: answer})
    rows = grade(files)
    assert [row["total"] for row in rows] == ["0", "2", "1"]
    told = ["same in every version" in Path(row["feedback"]).read_text("utf-8") for row in rows]
    assert told == [True, False, False]


def test_a_damaged_resubmission_is_queried(hw):
    (row,) = grade({"lee.ipynb": perfect(hw, "a1"), "lee-1.ipynb": perfect(hw, "a1")[:-200]})
    assert brief([row]) == [("a1", "check", "48")] and "damaged" in row["notes"]


@pytest.mark.parametrize(
    ("paths", "names", "count"),
    [
        (("ann.ipynb", "bob.ipynb"), ("", ""), 2),
        (("homework.ipynb", "homework (1).ipynb"), ("Ann Lee", "Bob Lee"), 2),
        (("homework.ipynb", "homework (1).ipynb"), ("", ""), 1),
        (("ann.ipynb", "bob.ipynb"), ("Ann Lee", "Ann Lee"), 1),
    ],
)
def test_two_students_with_one_id_are_never_merged_in_silence(hw, paths, names, count):
    rows = grade({p: perfect(hw, "a1", name=n) for p, n in zip(paths, names, strict=True)})
    assert brief(rows) == [("a1", "check", "48")] * count
    assert len({row["feedback"] for row in rows}) == count


@pytest.mark.parametrize(
    "roster",
    [
        "z9x\n123\nAB12\nstu77",
        "Student ID\nz9x\n123\nAB12\nstu77\n",
        "\ufeffNom;Matricule\r\nZoé;z9x\r\nLee, Ann;123\r\nBo;AB12\r\nCy;stu77\r\n",
    ],
)
def test_the_roster_shows_who_is_missing(hw, roster):
    Path("roster.csv").write_text(roster, "utf-8")
    files = {f"{i}.ipynb": perfect(hw, typed) for i, typed in enumerate(["00123", "ab12", "stu7"])}
    rows = grade(files, "--roster", "roster.csv")
    assert brief(rows) == [
        ("123", "graded", "48"),
        ("AB12", "graded", "48"),
        ("stu7", "check", "48"),
        ("z9x", "missing", ""),
        ("stu77", "missing", ""),
    ]
    assert "Is it stu77?" in rows[2]["notes"]


def test_ids_stay_text_in_the_table_and_in_file_names(hw):
    typed = ["=1+1", "007", "../../up", "1e5"]
    rows = grade({f"{i}.ipynb": perfect(hw, student) for i, student in enumerate(typed)})
    assert {row["student"] for row in rows} == {"'=1+1", "'007", "../../up", "'1e5"}
    assert {Path(row["feedback"]).parent for row in rows} == {hw / "feedback"}


def test_nothing_is_overwritten(hw):
    before = (hw / "key.json").read_bytes()
    (hw / "homework.ipynb").rename("handed-out.ipynb")
    Path("out.csv").write_text("mine")
    for command in ("assign hw --lessons 3", "grade hw handed-out.ipynb --csv out.csv"):
        with pytest.raises(SystemExit, match="exists already"):
            main(command.split())
    assert (hw / "key.json").read_bytes() == before and Path("out.csv").read_text() == "mine"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("assign new", "--lessons 2 4"),
        ("assign new --lessons 99", "no problems for lesson 99"),
        ("assign new --lessons 3 --problems 9", "have 2 kinds"),
        ("assign hw/key.json --lessons 3", "Cannot write"),
        ("assign new --families nowhere.py", "no file nowhere.py"),
        ("grade . hw", "no key.json"),
        ("grade hw nowhere", "no nowhere"),
    ],
)
def test_a_bad_command_is_named(hw, command, message):
    with pytest.raises(SystemExit, match=message):
        main(command.split())
    assert not Path("new").exists()


@pytest.mark.parametrize(("text", "message"), [('{"version": 2}', "newer"), ('{"ver', "damaged")])
def test_a_key_that_cannot_be_used_is_named(hw, text, message):
    (hw / "key.json").write_text(text)
    with pytest.raises(SystemExit, match=message):
        main(["grade", "hw", "hw/homework.ipynb"])


def test_a_homework_of_version_1_still_opens_and_grades_the_same(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(STORED, "hw")
    saved = (STORED / "submission.json").read_text("utf-8")
    shutil.copy("hw/submission.json", "hw/homework.ipynb")
    assert shown(worked(Path("hw"), "", {}), "show(1)") == shown(saved, "show(1)")
    assert brief(grade({"a.ipynb": saved})) == [("Ab 12", "graded", "16.67")]
    assert [plain_id(text) for text in ("ＡＢ 12\u200b", "0070", "0a")] == ["ab12", "70", "0a"]


def test_a_lecturers_own_family_in_homework_and_exams(hw, monkeypatch):
    monkeypatch.setattr("sys.path", list(sys.path))
    module = """
from svm_course.practice import Question, family

@family(2, "Doubling", x=range(500))
def doubling(x):
    return Question(f"Double {x}.", {"twice": 2 * x}, "Add it to itself.")
"""
    Path("mine_1.py").write_text(module)
    Path("mine_2.py").write_text(module.replace("doubling", "halving").replace("2 * x", "x / 0"))
    try:
        shutil.rmtree(hw)
        main(["assign", "hw", "--families", "mine_1.py"])
        main(["exam", "exam", "--families", "mine_1.py", "--lessons", "2"])
        with pytest.raises(SystemExit, match=r"mine_2.py, line 6: ZeroDivisionError"):
            main(["assign", "new", "--families", "mine_2.py", "--kinds", "halving"])
    finally:
        authoring.FAMILIES.pop("doubling", None)
        authoring.FAMILIES.pop("halving", None)
    x = int(shown(worked(hw, "a1", {}), "show(1)")[7:-1])
    assert brief(grade({"a.ipynb": worked(hw, "a1", {1: 2 * x})})) == [("a1", "graded", "10")]
    assert "Add it to itself" in Path("exam/exam-key.html").read_text("utf-8")

import base64
import re
from pathlib import Path

import pytest
from nbformat import v4

from svm_course import exercises, practice
from svm_course.cli import lessons
from svm_course.cli.main import main
from svm_course.cli.paper import latex, page
from svm_course.exercises.kit import ByHand
from svm_course.practice import catalog, proofs


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def body(path):
    return Path(path).read_text("utf-8").split("<body>")[1]


def test_every_formula_of_the_course_can_be_set(capsys):
    texts = [
        t for p in proofs.everything() for t in (p.statement, p.answer, *dict(p.marks).values())
    ]
    for p in (family(seed) for family in catalog.everything() for seed in range(2)):
        texts += [p.statement, p.explanation, *p.mistakes]
    for path in lessons.lesson_paths():
        texts += [cell.source for cell in lessons.read(path).cells if cell.cell_type == "markdown"]
    for text in texts:
        assert not re.search(
            r"\\[a-z]{2}|\ue000", re.sub(r"(?s)<code.*?</code>", "", page.html(text))
        )
    assert "as it was typed" not in capsys.readouterr().err


def test_every_proof_is_worth_ten_points():
    assert len(proofs.everything()) >= 15 and {p.points for p in proofs.everything()} == {10}


def test_formulas_are_set_aside_as_jupyter_does():
    html = page.html("`$a$` costs \\$5, and $a*b*c$ is less.\n\n| $|x|$ | y |\n|---|---|")
    assert "<code>$a$</code> costs $5" in html and "<em>" not in html and html.count("<th>") == 2
    assert (
        latex.source("*50%* of `a_b` & $a_b$").strip() == r"\emph{50\%} of \texttt{a\_b} \& $a_b$"
    )


def test_variants_differ_only_in_their_numbers_and_hold_no_answer():
    command = "exam {} --lessons 3 9 --variants 3 --proofs 2 --seed 5 --title <R&D>"
    main(command.format("a").split())
    papers, key = [body(f"a/exam-{letter}.html") for letter in "ABC"], body("a/exam-key.html")
    headings = [re.findall("<h3>.*?</h3>", paper) for paper in papers]
    assert len(headings[0]) == len(practice.kinds(3) + practice.kinds(9)) + 2
    assert headings[0] == headings[1] == headings[2]
    lettered = [re.sub(r"(?=\b\d+\. )", v, h, count=1) for v in "ABC" for h in headings[0]]
    assert re.findall("<h3>.*?</h3>", key) == lettered and "B2. " in key
    statements = [re.findall(r"</h3>(<p>.*?</p>)", paper, re.DOTALL) for paper in papers]
    assert len({found[0] for found in statements}) == 3
    assert re.findall(r"</h3>(<p>.*?</p>)", key, re.DOTALL) == sum(statements, [])
    for text in (papers[0], Path("a/exam-A.tex").read_text()):
        assert not re.search("Solution|Answer|Marking", text)
    assert "&lt;R&amp;D&gt;" in key and r"R\&D" in Path("a/exam-key.tex").read_text()
    main(command.format("b").split())
    assert body("b/exam-key.html") == key
    with pytest.raises(SystemExit, match="exists already"):
        main(command.format("a").split())


def test_a_few_problems_are_spread_over_the_lessons():
    command = "exam a --lessons 3 9 13 --problems 3 --proofs 0 --variants 1"
    main(command.split())
    asked = [f.lesson for f in catalog.everything() if f". {f.title} <" in body("a/exam-A.html")]
    assert asked == [3, 9, 13]


def test_a_handout_has_its_proofs_and_pictures_and_no_hints():
    main(["handout", "4"])
    html = body("handout-04_dual_and_kkt.html")
    assert 'class="proof"' in html and html.count("data:image/png") >= 3
    assert not re.search(
        r"<details|Not attempted|Hint 1|Run this cell|solution\(\)|src=\"(?!data)", html
    )


def test_a_wrong_answer_is_printed_with_its_diagnosis_and_without_hints(write_notebook):
    exercise = ByHand(
        answer=1, mistakes={"Halve it.": 2}, hints=["A nudge.", "A shove."], explanation="So."
    )
    markdown, _ = exercise.verdict(2)._repr_markdown_()
    assert "A shove." in markdown
    output = v4.new_output("display_data", data={"text/markdown": markdown})
    write_notebook(Path("tried.ipynb"), v4.new_code_cell("check(2)", outputs=[output]))
    main(["handout", "tried.ipynb"])
    html = body("handout-tried.html")
    assert "Halve it." in html and not re.search("Hint|nudge|shove|stuck", html)


def test_a_handout_with_your_answers_says_so_and_names_a_blank_one(write_notebook, capsys):
    markdown, metadata = exercises.mistake_bound_by_hand.verdict(200)._repr_markdown_()
    output = v4.new_output(
        "display_data", data={"text/markdown": markdown}, metadata={"text/markdown": metadata}
    )
    write_notebook(Path("01_geometry.ipynb"), v4.new_code_cell("answer = 200", outputs=[output]))
    main(["handout", "1", "--folder", "."])
    blank = re.search('answers that you typed.*handout "(.*)"', capsys.readouterr().err)[1]
    main(["handout", blank, "--output", "blank.html"])
    assert "answer = 200" not in body("blank.html") and not capsys.readouterr().err


def test_a_lecturers_own_notebook_gets_a_handout(write_notebook):
    text = (
        "# Mine\n\n<details><summary>Why</summary>\n\n$x^2$\n\n</details>\n\n![a dot](my%20dot.png)"
    )
    cell = v4.new_code_cell("1 < 2", outputs=[v4.new_output("stream", text="<b>\n")])
    write_notebook(Path("my-lessons/40_mine.ipynb"), v4.new_markdown_cell(text), cell)
    Path("my-lessons/my dot.png").write_bytes(b"dot")
    main(["handout", "40"])
    main(["handout", "my-lessons/40_mine.ipynb"])
    html = body("handout-40_mine.html")
    assert html == body("handout-40_mine-2.html")
    assert "<msup>" in html and "<details" not in html and "&lt;b&gt;" in html
    assert base64.b64encode(b"dot").decode() in html


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("handout 77", "no lesson 77"),
        ("handout 4 --output a.pdf", "print that from a browser"),
        ("exam a --kinds rbf_on_data", "takes code"),
        ("exam a --lessons 9 --proofs 5", "have only 1"),
        ("exam a --lessons 9 --proofs nothing", "weak_duality"),
    ],
)
def test_a_bad_command_is_named(command, message):
    with pytest.raises(SystemExit, match=message):
        main(command.split())

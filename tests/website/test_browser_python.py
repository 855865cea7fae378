"""The Python that answers the page, run here without a browser."""

import pytest

from svm_course import exercises
from svm_course.cli import lessons
from svm_course.exercises.kit import values
from website import interactive
from website.browser import answers, cells, problems


def test_a_cell_runs_after_the_statements_that_it_needs_and_no_others(capsys):
    earlier = [
        "import no_such_library, itertools\nX = [1, 2]\nprint('unused'); unused = print('unused')",
        "def twice(x):\n    return factor * x\nfactor = 1",
        "this is not Python (",
        "X[0] = 10\nfactor += 1\nx = print('shadowed')",
    ]
    source = "[twice(x) for x in itertools.chain(X)]"
    assert cells.run(source, cells.prepared(source, earlier)) == [20, 4]
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("path", lessons.lesson_paths(), ids=lambda path: path.stem)
def test_each_form_takes_the_right_answer_and_diagnoses_the_usual_mistakes(path):
    for form in interactive.describe(lessons.read(path))["exercises"]:
        name, exercise = form["name"], getattr(exercises, form["name"])
        if "stub" in form:
            blank = answers.check(name, form["stub"], form["argument"])
            assert blank["status"] == "not attempted"
        elif "needs" not in form:
            parts = list if "options" in form else values.members
            typed = [str(part) for part in parts(exercise.answer)]
            assert "options" in form or len(typed) == len(form["boxes"])
            assert answers.check(name, typed)["status"] == "passed"
            for wrong in exercise.mistakes.values():
                verdict = answers.check(name, [str(part) for part in parts(wrong)])
                assert verdict["status"] == "failed"
                assert not any(raw in verdict["html"] for raw in ("Check your steps", "$", "**"))


@pytest.mark.parametrize(
    ("text", "status"),
    [
        *[(right, "passed") for right in (" 200 ", "2*10^2", "2×10²", "√4·100", "−200/−1", "2e2")],
        *[(unread, "not attempted") for unread in ("", "two hundred", "1/0", "exit()")],
        ("200,5", "failed"),
    ],
)
def test_numbers_are_read_as_people_type_them(text, status):
    assert answers.check("mistake_bound_by_hand", [text])["status"] == status


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("def vector_length(v)\n    return 1", "Line 1"),
        ("def length(v):\n    return 1", "keep that name"),
        ("import no_such_library", "use the notebook"),
        ("x = 1\nprint('<b>hello')\nx / 0", "Line 3: x / 0"),
        ("print('```\\n<b>hello')\ndef vector_length(v):\n    return 1", "&lt;b&gt;hello"),
    ],
)
def test_broken_code_is_explained_and_what_it_prints_stays_text(code, said):
    verdict = answers.check("vector_length", code, "vector_length")
    assert verdict["status"] == "failed" and said in verdict["html"]
    assert "<b>" not in verdict["html"]


def test_an_answer_may_call_the_readers_earlier_function():
    earlier = ["def square(v):\n    return v @ v\nwhile True: pass"]
    code = "def vector_length(v):\n    return math.sqrt(square(v))"
    assert answers.check("vector_length", code, "vector_length", earlier)["status"] == "passed"


def test_a_stored_problem_comes_back_unless_its_family_is_gone():
    fresh = problems.pose(4, None, True, [])
    assert not fresh["key"].endswith(":0")
    assert problems.pose(4, fresh["key"], False, [])["statement"] == fresh["statement"]
    assert problems.pose(4, "gone:3", False, [])["lesson"] == 4


@pytest.mark.parametrize("text, status", [("200,0", "passed"), ("2,000", "not attempted")])
def test_a_decimal_comma_is_read_unless_it_could_mark_thousands(text, status):
    assert answers.check("mistake_bound_by_hand", [text])["status"] == status

import cvxpy as cp
import numpy as np
import pytest

from svm_course.exercises.kit import Concept

question = Concept(
    right={"a": "Yes a.", "c": "Yes c."}, wrong={"b": "No b.", "d": "No d."}, hints=[]
)


@pytest.mark.parametrize("answer", ["ac", " C, a ", "(a) and (c)", ["A", "c"], {"c", "a"}])
def test_any_spelling_of_the_right_choice_passes(answer):
    assert question.check(answer).passed


@pytest.mark.parametrize(
    ("answer", "advice"),
    [("abc", "No b."), ("d", "No d."), ("a", "left out"), ("z", "Choose from"), (1, "in quotes")],
)
def test_a_wrong_choice_is_explained_without_the_answer(answer, advice):
    verdict = question.check(answer)
    assert verdict.status == "failed" and advice in verdict.message and "Yes" not in verdict.message


@pytest.mark.parametrize("b", [-0.5, np.nan, np.zeros((2, 2)), ("a", 1.0), cp.Variable(), len])
def test_a_letter_without_quotes_is_recognized_whatever_its_variable_holds(b):
    assert "Without the quotes" in question.check(b).diagnosis


@pytest.mark.parametrize("blank", [..., "...", "", [], [...], None])
def test_a_blank_is_not_attempted(blank):
    assert question.check(blank).status == "not attempted"


def test_the_solution_covers_every_option():
    assert "**(b) is wrong.** No b.\n\n**(c) is right.** Yes c." in question.solution().text


@pytest.mark.parametrize("wrong", [{"a": ""}, {"B": ""}, {"no": ""}])
def test_options_need_their_own_letters(wrong):
    with pytest.raises(ValueError, match="own lowercase letter"):
        Concept(right={"a": ""}, wrong=wrong, hints=[])

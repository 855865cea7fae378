import ast
import re

import pytest
from IPython.core.inputtransformer2 import TransformerManager
from markdown_it import MarkdownIt

from svm_course.cli import lessons
from svm_course.exercises.kit import ByHand
from svm_course.exercises.kit.feedback import Status, Verdict


def test_a_students_text_stays_text():
    typed = "<b>bold</b>\n```\n<i>_a_</i>\n````\n</div>"
    markdown, _ = Verdict("name", Status.FAILED, "Look *here*.", typed)._repr_markdown_()
    html = MarkdownIt().render(markdown)
    assert "<em>here</em>" in html
    assert "&lt;b&gt;bold" in html and "&lt;i&gt;_a_" in html and html.count("</div>") == 2


def test_a_verdict_that_did_not_pass_holds_the_hints_each_inside_the_last():
    exercise = ByHand(answer=1, mistakes={}, hints=["*One*", "Two"], explanation="Secret")
    for answer in (..., 2):
        html = MarkdownIt().render(exercise.check(answer)._repr_markdown_()[0])
        order = re.findall("</?details|<em>One|Two|Secret", html)
        assert order == ["<details", "<em>One", "<details", "Two", "</details", "</details"]
    assert "Hint" not in exercise.check(1)._repr_markdown_()[0]


@pytest.mark.parametrize("path", lessons.lesson_paths(), ids=lambda path: path.stem)
def test_removing_the_hash_from_a_call_for_help_leaves_valid_code(path):
    sources = [cell.source for cell in lessons.code_cells(lessons.read(path))]
    calls = [source for source in sources if "# exercises." in source]
    assert calls
    for source in calls:
        for at in (found.start() for found in re.finditer("#", source)):
            ast.parse(TransformerManager().transform_cell(source[:at] + source[at + 1 :]))

"""Homework as a student does it in JupyterLab, and a handout as a browser sets it."""

import csv
import re

from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect

from svm_course.cli.main import main


def test_a_student_types_an_id_and_an_answer_and_is_graded(jupyter, tmp_path):
    main(["assign", str(tmp_path), "--kinds", "enough_data", "enough_data"])
    with jupyter.open(tmp_path / "homework.ipynb") as notebook:
        page = notebook.page

        def type_in(cell_with, text):
            page.locator(".jp-CodeCell .cm-content", has_text=cell_with).click()
            page.keyboard.press("Control+a")
            page.keyboard.insert_text(text)

        outputs = page.locator(".jp-OutputArea-output")
        expect(outputs.first).to_contain_text("Type your student ID")
        type_in("student_id", 'student_id = "Ab 12"\nhomework.start(student_id)')
        notebook.run_all()
        expect(outputs.nth(1)).to_contain_text("expected risk")
        statement = notebook.evaluate("homework._version(1)['statement']")
        p, percent = map(float, re.search(r"p = (\d+).*most ([\d.]+)%", statement).groups())
        type_in(
            "record(1", f"answer = round(100 * {p + 1} / {percent}) - 1\nhomework.record(1, answer)"
        )
        page.keyboard.press("Control+Enter")
        expect(outputs.nth(2)).to_contain_text("Recorded for problem 1")
        with page.expect_response(
            lambda response: response.request.method == "PUT" and "contents" in response.url
        ):
            page.keyboard.press("Control+s")
        main(["grade", str(tmp_path), str(notebook.path)])
    with (tmp_path / "grades.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["student"], row["status"], row["total"]) == ("Ab 12", "graded", "10")


def test_nothing_on_a_handout_is_wider_than_the_page(jupyter, tmp_path, write_notebook):
    terms, cells = "+".join(["x^2"] * 40), "| unbreakable " * 20
    text = f"$${terms}$$\n\n- ${terms}$\n\n{cells}|\n{'|---' * 20}|"
    lesson = write_notebook(tmp_path / "wide.ipynb", new_markdown_cell(text), "x" * 300)
    main(["handout", str(lesson), "--output", str(tmp_path / "wide.html")])
    with jupyter.browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto((tmp_path / "wide.html").as_uri())
        page.wait_for_function("() => document.querySelector('table').style.zoom")
        edges = page.evaluate(
            """() => [...document.querySelectorAll("body, body *")]
                .map(element => element.getBoundingClientRect().right)"""
        )
        widths = [math.bounding_box()["width"] for math in page.locator("math").all()]
    assert max(edges) <= edges[0] + 1 and min(widths) > 500

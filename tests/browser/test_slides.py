"""The course's JupyterLab extension presents lecture cuts, under the launcher's settings."""

import runpy
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from svm_course.cli import lecture, lessons

lecturing = runpy.run_path(str(Path(__file__).with_name("lecturing.py")))
Show = lecturing["Show"]
GALLERY = Path(__file__).parents[1] / "labs" / "gallery.py"
TITLE, LINE, CODE, SADDLE, END = 2, 3, 4, 5, 6


def small_cut(path):
    """A cut that runs in a moment."""
    setup = f"import runpy\nfrom types import SimpleNamespace as N\nlabs = N(**runpy.run_path({str(GALLERY)!r}))"  # noqa: E501
    cells = [
        new_code_cell(setup, metadata={"tags": ["setup"]}),
        new_markdown_cell("# A title", metadata={"tags": ["slide"]}),
        new_code_cell("line = labs.own_line()\nline", metadata={"tags": ["slide"]}),
        new_code_cell("runs = globals().get('runs', 0) + 1", metadata={"tags": ["slide"]}),
        new_code_cell("labs.saddle()", metadata={"tags": ["continue"]}),
        new_markdown_cell("The end", metadata={"tags": ["slide"]}),
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(lecture.cut(new_notebook(cells=cells, metadata=kernel)), path)
    return path


@pytest.fixture(scope="module")
def opened(jupyter):
    with jupyter.open(small_cut(jupyter.folder / "small.ipynb"), run=False) as notebook:
        yield Show(notebook)


@pytest.fixture
def show(opened):
    """The small cut at its title, wherever the last test left it."""
    cells = opened.notebook.cells()
    opened.start()
    opened.go_to(TITLE)
    yield opened
    assert opened.notebook.cells() == cells


def answers(show):
    """Whether the lab of the line is live: its readout follows its slider."""
    show.go_to(LINE)
    lab = show.lab()
    lab.press("Reset")
    lab.slide("b", 1.1)
    return lab.readouts()["b"] == "2"


@pytest.mark.parametrize(
    ("forward", "back"),
    [("PageDown", "PageUp"), ("Space", "Shift+Space"), ("ArrowRight", "ArrowLeft")],
)
def test_every_key_steps(show, forward, back):
    show.press(forward, LINE)
    show.press(back, TITLE)


def test_the_page_keys_turn_from_every_part_of_a_lab_and_change_nothing_in_it(show):
    show.go_to(LINE)
    state = "[line.X.tolist(), line.state.b, line.state.t, line.state.tip.tolist()]"
    before = show.notebook.evaluate(state)
    parts = show.labs.locator(lecturing["PARTS"]).filter(visible=True)
    assert parts.count() > 10
    for number in range(parts.count()):
        parts.nth(number).focus()
        show.press("PageDown", CODE)
        show.press("PageUp", LINE)
    show.notebook.settle()
    assert show.notebook.evaluate(state) == before


def test_turning_away_from_a_full_screen_lab_leaves_the_next_one_usable(show):
    show.go_to(LINE)
    show.lab().press("Full screen")
    show.page.wait_for_function("document.fullscreenElement")
    show.go_to(SADDLE)
    saddle = show.lab()
    before = saddle.readouts()
    saddle.drag((0, 0), (0.5, 0))
    assert saddle.readouts() != before


def test_space_turns_the_slide_after_a_click_on_a_button(show):
    show.go_to(LINE)
    for state in ("document.fullscreenElement", "!document.fullscreenElement"):
        show.lab().press("Full screen")
        show.page.wait_for_function(state)
    show.press("Space", CODE)


def test_a_clickers_other_keys_blank_the_screen_and_do_not_reload(show):
    show.page.evaluate("window.same = true")
    covered = "getComputedStyle(document.body, '::after').backgroundColor === 'rgb(0, 0, 0)'"
    for key, blank in [("b", True), (".", False), ("F5", False), ("Escape", False), ("b", True)]:
        show.page.keyboard.press(key)
        assert show.page.evaluate(covered) == blank
    show.press("PageDown", LINE)
    assert not show.page.evaluate(covered) and show.page.evaluate("window.same")


def test_code_on_a_slide_can_be_edited_and_run(show):
    show.go_to(CODE)
    show.page.locator(".svm-shown .cm-content").click()
    show.page.keyboard.press("End")
    show.page.keyboard.type("; b = 7")
    show.page.keyboard.press("Shift+Enter")
    assert show.notebook.becomes("globals().get('b')", 7) and show.place == CODE
    show.page.locator(".svm-shown .cm-content").click()
    for key in ["End"] + ["Backspace"] * 7:
        show.page.keyboard.press(key)


def test_starting_again_during_the_show_changes_nothing(show):
    show.go_to(CODE)
    runs = show.notebook.evaluate("runs")
    show.start()
    assert (show.place, show.notebook.evaluate("runs")) == (CODE, runs) and answers(show)


def test_after_leaving_from_a_lab_the_button_resumes_and_the_key_starts_over(show):
    assert answers(show)
    runs = show.notebook.evaluate("runs")
    show.leave()
    show.page.get_by_role("heading", name="Alt+P").wait_for()
    show.page.get_by_title("Present from the selected cell").click()
    show.wait_for_labs()
    expect(show.labs).to_be_visible()
    assert (show.place, show.notebook.evaluate("runs")) == (LINE, runs)
    show.leave()
    show.start(wait=False)
    show.start()
    assert (show.place, show.notebook.evaluate("runs")) == (TITLE, runs + 1) and answers(show)


@pytest.mark.parametrize("end", ["crash", "shutdown"])
def test_a_show_says_that_its_kernel_has_gone_and_comes_back(show, end):
    show.go_to(LINE)
    if end == "crash":
        show.crash_kernel()
    else:
        show.page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    expect(show.banner).to_contain_text("Press Alt+P")
    show.check_turning()
    show.start()
    assert show.place == LINE and answers(show)


def test_a_real_cut_started_before_its_kernel_waits_and_shows_every_slide(jupyter, show):
    path = lecturing["write_cut"](2, jupyter.folder)
    show.leave()
    show.open(path)
    try:
        show.start(wait=False)
        expect(show.banner).to_contain_text("Waiting for the kernel")
        show.wait_for_labs()
        cells, shown = lessons.read(path).cells, show.page.locator(".svm-shown")
        expect(shown).to_contain_text(["2. The widest margin"])
        for place in show.places[1:]:
            show.press("PageDown", place)
            assert "import numpy" not in "".join(shown.all_inner_texts())
            if cells[place].cell_type == "markdown" and "$" in cells[place].source:
                shown.last.locator("mjx-container").first.wait_for()
                expect(shown.last).not_to_contain_text("$", use_inner_text=True)
            if place in show.lab_places():
                box = show.lab().root.bounding_box()
                assert box["y"] >= 0 and 500 < box["height"] <= 768 - box["y"]
        assert show.page.locator("mjx-merror").count() == 0
    finally:
        show.page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        show.leave()
        show.open(show.notebook.path)


def test_a_random_walk_never_sticks_and_never_edits(jupyter, show):
    paths = [show.notebook.path, jupyter.folder / "small.ipynb"]
    log = lecturing["walk"](show, paths, seed=1, steps=21, upset_every=5)
    assert {"other cut", "restart", "crash", "leave"} <= set(log)
    show.leave()
    show.open(paths[0])

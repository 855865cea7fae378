"""Keys, the focus, Stop and narrow windows, for labs in a notebook."""

import io
from pathlib import Path

import nbformat
import pytest
from PIL import Image
from playwright.sync_api import expect

GALLERY = Path(__file__).parents[1] / "labs" / "gallery.py"
STUDY = """\
import time
from svm_course.drawing import Panel, Points, Scene
from svm_course.labs.kit import Lab, choice

def view(s):
    for step in range(10**9 if s.kind == "Many steps" else 1):
        yield Scene(Panel(Points((0, 0))), alt="A point.", readouts={"step": step})
    while s.kind == "One long step" and not finished:
        time.sleep(0.01)
    yield Scene(Panel(Points((0, 0))), alt="A point.", readouts={"step": "last"})

finished = False
kinds = ["Short", "Many steps", "One long step"]
Lab("Study", view, controls={"kind": choice("Kind", kinds)})"""
CELLS = [
    f"import runpy\ngallery = runpy.run_path({str(GALLERY)!r})\nruns = 0",
    "runs += 1\nline = gallery['own_line']()\nline",
    "gallery['study']()",
    STUDY,
    "Scene(Panel(Points((0, 0))), alt='A point.')",
]


@pytest.fixture(scope="module")
def opened(jupyter):
    with jupyter.open(CELLS, has_touch=True) as notebook:
        yield notebook


@pytest.fixture
def notebook(opened):
    cells = opened.cells()
    yield opened
    assert opened.cells() == cells and opened.errors == []


@pytest.fixture
def lab(notebook):
    lab = notebook.lab()
    lab.choose("Preset", "Start")
    lab.press("Reset")
    return lab


def parts(lab):
    """One part of each kind."""
    kinds = [".svm-stage > canvas", ".noUi-handle", ".widget-readout", "select"]
    kinds += [".svm-editor button", ".jupyter-button"]
    return [lab.root.locator(kind).first for kind in kinds]


def test_no_key_in_any_part_of_a_lab_edits_the_notebook(notebook, lab):
    notebook.page.locator(".cm-content").first.click()
    notebook.page.keyboard.type(" ")  # Something for an undo to take back.
    cells = notebook.cells()
    keys = [*"abrmyxvzdd1", "Shift+M", "Control+Shift+ArrowUp", "Control+z", "ArrowDown"]
    for part in parts(lab):
        part.focus()
        for key in [*keys, "Alt+Enter"]:
            notebook.page.keyboard.press(key)
            if notebook.page.evaluate("!!document.querySelector('select:open')"):
                notebook.page.keyboard.press("Escape")
            if key != "Alt+Enter":
                assert lab.root.evaluate("e => e.matches(':focus-within')"), (part, key)
        assert notebook.cells() == cells
    notebook.page.locator(".cm-content").first.click()
    notebook.page.keyboard.press("Control+z")


def test_save_reaches_jupyter_from_every_part(notebook, lab):
    saves = []

    def note(request):
        if request.method == "PUT" and ".ipynb" in request.url:
            saves.append(request)

    notebook.page.on("request", note)
    for part in parts(lab):
        part.focus()
        saves.clear()
        for _ in range(60):  # Jupyter ignores the key while it is finishing the last save.
            notebook.page.keyboard.press("Control+s")
            notebook.page.wait_for_timeout(500)
            if saves:
                break
        assert saves, part
        expect(part).to_be_focused()


@pytest.mark.parametrize("number", [0, 2, 3])
def test_run_reaches_jupyter_and_adds_no_point(notebook, lab, number):
    runs = notebook.evaluate("[globals().update(old=line), runs][1]")
    parts(lab)[number].focus()
    notebook.page.keyboard.press("Shift+Enter")
    assert notebook.becomes("[runs, len(old.X)]", [runs + 1, 16])
    expect(notebook.page.locator(".svm-stage")).to_have_count(3)


def test_page_down_on_a_slider_or_a_menu_scrolls_the_page(notebook, lab):
    for part in parts(lab)[1::2]:
        part.focus()
        top = lab.root.bounding_box()["y"]
        notebook.page.keyboard.press("PageDown")
        assert lab.root.bounding_box()["y"] < top - 300
        notebook.page.keyboard.press("PageUp")
    notebook.settle()
    assert lab.readouts()["b"] == "0" and lab.notice() == ""


def test_the_click_that_gives_the_focus_adds_no_point_and_the_next_does(notebook, lab):
    notebook.page.locator(".cm-content").nth(1).click()
    counts = []
    for _ in range(2):
        notebook.page.mouse.click(*lab.pixel((0, -1)))
        notebook.settle()
        counts.append(notebook.evaluate("len(line.X)"))
    assert counts == [16, 17]


def test_a_tap_that_slips_adds_a_point(notebook, lab):
    notebook.page.locator(".cm-content").nth(1).click()
    screen, (x, y) = notebook.page.context.new_cdp_session(notebook.page), lab.pixel((0, -1))
    for kind, slip in (("touchStart", [0]), ("touchMove", [7]), ("touchEnd", [])):
        points = [{"x": x + dx, "y": y} for dx in slip]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    notebook.settle()
    assert notebook.evaluate("len(line.X)") == 17


def test_the_crosshair_crosses_to_the_next_panel_and_stops_at_the_edge(notebook, lab):
    lab.canvas.press("Escape")
    for key in ["Shift+ArrowRight"] * 50 + ["Shift+ArrowUp"] * 12:
        notebook.page.keyboard.press(key)
    at, box = lab.canvas.evaluate("({view}) => [view.crosshair, view.boxes[1]]")
    assert 0 <= box["x"] + box["w"] - at["x"] <= 21 and 0 <= at["y"] - box["y"] <= 21


@pytest.mark.parametrize("kind", ["Many steps", "One long step"])
@pytest.mark.parametrize("way", ["Stop", "Interrupt"])
def test_a_study_stops_and_goes_on(notebook, kind, way):
    study = notebook.lab(2)
    notebook.evaluate("globals().update(finished=False)")
    study.control("Kind").locator("select").select_option(kind)
    stop = study.root.get_by_role("button", name="Stop", exact=True)
    stop.wait_for()
    stop.click() if way == "Stop" else notebook.command("notebook:interrupt-kernel")
    expect(study.root.locator(".svm-notice")).to_contain_text("Press Continue", timeout=30_000)
    step = study.readouts()["step"]
    notebook.settle(study)
    assert study.readouts()["step"] == step != "last"
    notebook.evaluate("globals().update(finished=True)")
    study.root.get_by_role("button", name="Continue").click()
    expect(study.root.locator(".svm-readout b")).not_to_have_text(step, timeout=30_000)
    study.choose("Kind", "Short")
    assert study.notice() == "" and not stop.is_visible()


def test_a_study_stops_while_its_own_cell_is_still_running(notebook):
    cell, page = notebook.page.locator(".jp-Cell").nth(3), notebook.page
    set_source = "code => jupyterapp.shell.currentWidget.model.sharedModel.cells[3].source = code"
    page.evaluate(set_source, STUDY.replace('"Short", "Many steps"', '"Many steps", "Short"'))
    cell.locator(".cm-content").focus()
    page.keyboard.press("Control+Enter")
    cell.get_by_role("button", name="Stop", exact=True).click()
    expect(cell).to_contain_text("The lab was stopped. To go on", timeout=30_000)
    expect(cell.get_by_role("button", name="Continue")).to_be_visible()
    assert "Traceback" not in cell.inner_text()
    page.evaluate(set_source, STUDY)
    notebook.run_all()


@pytest.mark.parametrize(("width", "rows"), [(1366, 1), (820, 3)])
def test_panels_stack_before_they_become_thumbnails(notebook, width, rows):
    study = notebook.lab(1)
    notebook.page.set_viewport_size({"width": width, "height": 1180})
    try:
        notebook.page.wait_for_function(
            """([{view}, rows]) => view.boxes.every(box => box.w >= 150)
                && view.boxes.filter((box, i, all) => !i || box.y > all[i - 1].y + all[i - 1].h)
                    .length === rows""",
            arg=[study.canvas.element_handle(), rows],
        )
    finally:
        notebook.page.set_viewport_size({"width": 1366, "height": 768})


def test_on_a_phone_a_notice_stands_below_the_picture(notebook, lab):
    below = """lab => lab.querySelector(".svm-notice").getBoundingClientRect().top
        >= lab.querySelector(".svm-stage").getBoundingClientRect().bottom"""
    page, root = notebook.page, lab.root.element_handle()
    lab.choose("Preset", "No line")
    page.set_viewport_size({"width": 640, "height": 844})  # The file browser takes 250 of these.
    try:
        page.wait_for_function(below, arg=root)
    finally:
        page.set_viewport_size({"width": 1366, "height": 768})
    page.wait_for_function(f"lab => !({below})(lab)", arg=root)


def test_names_on_an_axis_slant_where_they_would_touch(jupyter):
    names = "dict(enumerate(['Chinstrap'] * 3))"
    scene = f"Scene(Panel(xlim=(-0.5, 30), xticks={names}), Panel(xticks={names}), alt='Names.')"
    with jupyter.open([f"{STUDY}\nLab('Names', lambda s: {scene})"]) as notebook:
        slanted = notebook.lab().canvas.evaluate("c => c.view.boxes.map(box => box.slant > 0)")
        assert slanted == [True, False]


def test_a_reopened_notebook_shows_stills_and_how_to_wake_them_in_the_dark_too(jupyter, notebook):
    notebook.command("docmanager:save")
    saved = nbformat.read(notebook.path, 4)
    assert "application/vnd.jupyter.widget-view+json" in saved.cells[1].outputs[0].data
    with jupyter.open(notebook.path, run=False, dark=True) as reopened:
        page = reopened.page
        expect(page.locator(".svm-asleep")).to_have_count(3, timeout=60_000)
        expect(page.locator(".svm-asleep").first).to_contain_text("Run this cell to bring")
        assert "Error displaying" not in page.locator(".jp-Notebook").text_content()
        for still in (page.locator(".jp-RenderedImage img").nth(i) for i in (0, 3)):
            assert still.bounding_box()["width"] > 400
            corner = Image.open(io.BytesIO(still.screenshot())).convert("L").getpixel((3, 3))
            assert corner < 40

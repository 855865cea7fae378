"""Labs in real JupyterLab. Two points at distance d have a margin of d/2, so readouts are known."""

from pathlib import Path

import numpy as np
import pytest

GALLERY = Path(__file__).parents[1] / "labs" / "gallery.py"
CELLS = [
    "import svm_course as svm\nfrom svm_course import labs\n"
    f"import runpy\ngallery = runpy.run_path({str(GALLERY)!r})",
    "X, y = [[-1, 0], [1, 0], [-3, 2], [3, -2]], ['<b>a', '_b', '<b>a', '_b']\n"
    "lab = labs.playground(X, y, kernel=svm.Linear(), C=10)\nlab",
    "line = gallery['own_line']()\nline",
    "gallery['saddle']()",
    "gallery['study']()",
]


@pytest.fixture(scope="module")
def opened(jupyter):
    with jupyter.open(CELLS, has_touch=True) as notebook:
        yield notebook


@pytest.fixture
def notebook(opened):
    yield opened
    assert opened.errors == []


@pytest.fixture
def lab(notebook):
    lab = notebook.lab()
    lab.press("Reset")
    return lab


def margin(lab):
    return float(lab.readouts()["margin"])


def color_at(lab, xy):
    x, y = lab.pixel(xy)
    return lab.canvas.evaluate(
        """(canvas, [x, y]) => {
            const {left, top} = canvas.getBoundingClientRect();
            return [...canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data];
        }""",
        [x, y],
    )


def test_dragging_a_point_moves_the_boundary(lab, notebook):
    red, _, blue, _ = color_at(lab, (0.25, 1.3))
    assert margin(lab) == 1 and red > blue
    lab.drag((1, 0), (2, 0))
    red, _, blue, _ = color_at(lab, (0.25, 1.3))
    assert margin(lab) == pytest.approx(1.5, abs=0.02) and red < blue
    assert notebook.evaluate("lab.X[1].tolist()") == pytest.approx([2, 0], abs=0.03)


def test_a_drag_fetches_nothing(lab, notebook):
    """JupyterLab would otherwise fetch its busy and idle icons for every frame."""
    icon = notebook.page.locator("link[rel=icon]").element_handle()
    icon.evaluate(
        "e => new MutationObserver(() => (e.swapped = true)).observe(e, {attributes: true})"
    )
    lab.drag((1, 0), (2, 0))
    assert not icon.evaluate("e => e.swapped")


def test_the_slider_refits(lab, notebook):
    from sklearn.svm import SVC

    lab.slide("C", 1 / 3)  # For these points the slider runs from 0.001 to 1,000.
    C, X, y = notebook.evaluate("[lab.solution.C, X, y]")
    assert pytest.approx(0.1, rel=0.1) == C
    w = SVC(kernel="linear", C=C, tol=1e-9).fit(X, y).coef_
    assert margin(lab) == pytest.approx(1 / np.linalg.norm(w), rel=0.01)


def test_a_value_set_in_python_is_not_rounded_by_the_browser(lab, notebook):
    notebook.evaluate("lab.set(C=0.123)")
    notebook.settle()
    assert notebook.evaluate("lab.solution.C") == 0.123


def test_hover_text_and_labels_as_typed(lab):
    assert lab.hover((1, 0)) == "point: 1\nα: 0.5\nmargin y·f(x): 1\nslack ξ: 0"
    assert lab.root.locator(".svm-legend span").all_inner_texts()[-2:] == ["<b>a", "_b"]


def test_adding_and_deleting_until_a_class_is_empty(lab, notebook):
    lab.click((0, 0))
    assert margin(lab) == pytest.approx(0.5, abs=0.02)
    lab.click((1, 0), button="right")
    lab.click((3, -2), button="right")
    assert "Class _b has no points" in lab.notice()
    lab.root.get_by_title("Add points of class _b").click()
    lab.click((2, 0))
    assert lab.notice() == "" and margin(lab) == pytest.approx(1, abs=0.02)


def test_reset_and_a_preset_drop_the_selection(lab):
    ring = lab.root.locator(".svm-ring")
    for name in ("Two clouds", "Start", None):
        lab.canvas.press("n")
        assert ring.is_visible()
        lab.choose("Preset", name) if name else lab.press("Reset")
        assert not ring.is_visible()
        assert lab.root.get_by_text("Delete", exact=True).is_disabled()
    lab.canvas.press("n")
    lab.notebook.evaluate("lab.reset()")
    ring.wait_for(state="hidden")


def test_a_narrow_window_leaves_no_blank_bands(lab, notebook):
    page, canvas = notebook.page, lab.canvas.element_handle()
    tall = lab.canvas.bounding_box()["height"]
    page.set_viewport_size({"width": 560, "height": 768})
    try:
        page.wait_for_function("([c, tall]) => c.view.height < tall - 30", arg=[canvas, tall])
        page.wait_for_function("c => c.view.boxes[0].y <= 10", arg=canvas)
    finally:
        page.set_viewport_size({"width": 1366, "height": 768})
    page.wait_for_function("([c, tall]) => c.view.height === tall", arg=[canvas, tall])


def test_the_keyboard_edits_points_and_leaves_the_notebook_alone(lab, notebook):
    def keys(*names):
        for name in names:
            lab.canvas.press(name)
        notebook.settle()
        return notebook.evaluate("[lab.X.tolist(), lab.y.tolist()]")

    X, y = keys("Escape", "n", "n", "ArrowRight", "ArrowRight", "l")
    assert lab.pixel(X[1])[0] - lab.pixel((1, 0))[0] == pytest.approx(10, abs=0.1)
    assert y[1] == "<b>a"
    assert len(keys("Delete")[0]) == 3
    assert len(keys("ArrowUp", "a")[0]) == 4
    assert keys("Delete")[0] == X[:1] + X[2:]
    assert notebook.page.locator(".jp-Cell").count() == len(CELLS)


def test_a_finger_drags_and_relabels(lab, notebook):
    screen = notebook.page.context.new_cdp_session(notebook.page)
    path = [lab.pixel((x, 0)) for x in (1, 1.5, 2)]
    for kind, (x, y) in zip(("touchStart", "touchMove", "touchMove"), path, strict=True):
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    notebook.settle()
    assert margin(lab) == pytest.approx(1.5, abs=0.02)
    notebook.page.touchscreen.tap(*lab.pixel((-3, 2)))
    lab.root.get_by_text("Relabel", exact=True).tap()
    notebook.settle()
    assert notebook.evaluate("lab.y[2]") == "_b"


def test_labs_fit_a_small_screen_and_hide_their_stills(notebook):
    room = notebook.page.locator(".jp-WindowedPanel-outer").bounding_box()
    assert all(lab.root.bounding_box()["height"] < room["height"] for lab in notebook.labs())
    stills = notebook.page.locator(".jp-RenderedImage img").all()
    assert [still.is_visible() for still in stills] == [False] * 4


def test_full_screen_enlarges_the_lab_and_it_still_works(lab, notebook):
    lab.press("Full screen")
    notebook.page.wait_for_function("c => c.view.zoom > 1.5", arg=lab.canvas.element_handle())
    assert lab.root.bounding_box() == {"x": 0, "y": 0, "width": 1366, "height": 768}
    lab.slide("C", 1.05)
    lab.drag((1, 0), (2, 0))
    assert margin(lab) == pytest.approx(1.5, abs=0.02)
    assert notebook.evaluate("lab.solution.C") == pytest.approx(1000)
    lab.press("Full screen")
    notebook.page.wait_for_function("c => c.view.zoom === 1", arg=lab.canvas.element_handle())


@pytest.mark.parametrize(("kind", "start"), [("SVG", b"<?xml"), ("PDF", b"%PDF")])
def test_the_picture_downloads(lab, notebook, kind, start):
    with notebook.page.expect_download() as download:
        lab.press(kind)
    assert download.value.suggested_filename == f"playground.{kind.lower()}"
    assert download.value.path().read_bytes().startswith(start)


def test_handles_linked_sliders_and_animation(notebook):
    line = notebook.lab(1)
    line.drag((1, 1), (-1, 0.5))
    assert notebook.evaluate("line.state.tip.tolist()") == pytest.approx([-1, 0.5], abs=0.03)
    line.slide("t", 0.7)
    t, C = notebook.evaluate("[line.state.t, line.state.C]")
    assert t == pytest.approx(7, abs=0.11) and t == pytest.approx(round(t, 1))
    assert pytest.approx(1) == t * C
    line.press("Play")
    assert line.readouts()["b"] == "0.3"
    line.choose("Preset", "No line")
    assert line.notice() == "w = 0 is no line."
    line.drag((0, 0), (1, 1))
    assert line.notice() == ""


def test_dragging_the_background_turns_the_camera(notebook):
    saddle = notebook.lab(2)
    saddle.drag((0, 0), (-0.975, 0))  # A quarter of the panel, so a quarter of 220 degrees.
    assert float(saddle.readouts()["azimuth"].replace("−", "-")) == pytest.approx(0, abs=1)


def test_a_study_runs_to_its_end_after_a_click_on_a_cell(notebook):
    study = notebook.lab(3)
    study.click((30, 0.3))
    assert study.readouts() == {"cell": "(1, 3)", "rows": "4"}


def test_the_picture_follows_a_theme_that_changes_while_it_is_hidden(lab, notebook):
    """JupyterLab hides the page for a moment as it loads a theme. Here that moment lasts."""
    lab.root.evaluate("e => e.style.display = 'none'")
    notebook.page.emulate_media(color_scheme="dark")
    notebook.page.wait_for_function("c => c.view.dark", arg=lab.canvas.element_handle())
    lab.root.evaluate("e => e.style.display = ''")
    lab.canvas.wait_for()
    assert max(color_at(lab, (0.25, 1.3))[:3]) < 80


def test_a_saved_notebook_shows_the_still_without_its_kernel(jupyter, notebook):
    notebook.command("docmanager:save")
    with jupyter.open(notebook.path, run=False) as reopened:
        still = reopened.page.locator(".jp-RenderedImage img").first
        still.wait_for()
        assert still.bounding_box()["width"] > 400

"""Labs are live in Jupyter Notebook, with none of the course's own server settings.

The test runs on whichever version is installed: Notebook 7 under `make test`, and Notebook 6 with
ipywidgets 7 under .ci/check-oldest.
"""

import json
import os
import runpy
import secrets
import subprocess
import sys
import time
from importlib.metadata import version
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

harness = runpy.run_path(str(Path(__file__).with_name("harness.py")))
pytest.importorskip("notebook")
CLASSIC = version("notebook").startswith("6.")
RUN_ALL = "Jupyter.notebook.execute_all_cells()"
READY = (
    "window.Jupyter?.notebook?.kernel?.widget_manager && Jupyter.notebook.kernel.info_reply.status"
)
if not CLASSIC:
    RUN_ALL = "void jupyterapp.commands.execute('notebook:run-all-cells')"
    READY = (
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
    )
CELLS = [
    "from svm_course import labs",
    "labs.playground()",
    "labs.budget_and_price()",
    "labs.your_table()",
]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    home, token = tmp_path_factory.mktemp("notebook"), secrets.token_hex(16)
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [nbformat.v4.new_code_cell(code) for code in CELLS]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), home / "labs.ipynb")
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    env = os.environ | {name: str(home / name) for name in folders}
    env |= {"JUPYTER_TOKEN": token, "PYTHONPATH": str(Path(__file__).parents[2])}
    command = [sys.executable, "-m", "notebook", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    command += [] if CLASSIC else ["--JupyterNotebookApp.expose_app_in_browser=True"]
    with (home / "log").open("w") as log:
        server = subprocess.Popen(command, cwd=home, env=env, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 120
        while not (found := list(home.glob("JUPYTER_RUNTIME_DIR/*server-*-open.html"))):
            assert server.poll() is None and time.monotonic() < deadline, (home / "log").read_text()
            time.sleep(0.1)
        info = json.loads(Path(str(found[0]).replace("-open.html", ".json")).read_text())
        yield f"http://127.0.0.1:{info['port']}/notebooks/labs.ipynb?token={token}"
    finally:
        server.terminate()
        server.wait(30)


@pytest.fixture(scope="module")
def page(address):
    if not (chromium := harness["find_chromium"]()):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("The browser tests need Chromium, and there is none on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=harness["BROWSER_FLAGS"]
        )
        page = browser.new_page(viewport={"width": 1366, "height": 2400})
        page.set_default_timeout(90_000)
        page.goto(address)
        page.wait_for_function(READY)
        page.evaluate(RUN_ALL)
        page.locator(".svm-readout").filter(has_text="cross-validated").first.wait_for()
        yield page
        browser.close()


def lab(page, number):
    return harness["LiveLab"](harness["Notebook"](page, None), page.locator(".svm-lab").nth(number))


def readout(lab, name):
    return expect(lab.root.locator(".svm-readout").filter(has_text=name).locator("b"))


def drag_knob(lab, label, pixels):
    box = lab.control(label).locator(".noUi-handle, .ui-slider-handle").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    lab.drag_pixels((x, y), (x + pixels, y))


def test_points_menus_sliders_and_buttons_reach_the_kernel(page):
    playground = lab(page, 0)
    start = playground.readouts()
    playground.click((2.2, 1.2))
    assert playground.readouts()["support vectors"].endswith("of 61")
    playground.choose("Preset", "Two clouds")
    wide = playground.readouts()
    assert wide["support vectors"].endswith("of 40")
    drag_knob(playground, "C", -150)
    assert float(playground.readouts()["margin"]) > 2 * float(wide["margin"])
    playground.choose("Preset", "Start")
    assert playground.readouts() == start
    with page.expect_download() as download:
        playground.root.get_by_text("SVG", exact=True).click()
    assert b"<svg" in Path(download.value.path()).read_bytes()


def test_linked_sliders_follow_each_other(page):
    budget = lab(page, 1)
    budget.choose("Preset", "Many C, one t")
    expect(budget.control("price C").locator(".widget-readout")).to_have_text("0.33")
    drag_knob(budget, "budget t", 150)
    assert budget.readouts()["C for this t"] == "0"


def test_a_table_can_be_uploaded(page):
    table = lab(page, 2)
    rows = [f"{k % 7}.5,{k % 2 * 9 + k % 3}.5,{'ab'[k % 2]}" for k in range(40)]
    content = "\n".join(["u,v,sort", *rows]).encode()
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": content}
    table.root.locator("input[type=file]").set_input_files(file)
    expect(table.control("Label").locator("select")).to_contain_text("sort", timeout=60_000)


def test_each_lab_shows_once_with_its_controls_inside_it(page):
    assert page.locator(".svm-lab").count() == 3
    assert page.locator(".output_png img:visible, .jp-RenderedImage img:visible").count() == 0
    for number in range(3):
        root = lab(page, number).root
        outer = root.bounding_box()
        for control in root.locator(".svm-controls > *:visible").all():
            box = control.bounding_box()
            assert outer["x"] <= box["x"] <= outer["x"] + outer["width"] - box["width"]

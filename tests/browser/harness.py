"""Real JupyterLab in Chromium, for tests, benchmarks and looking at a lesson.

python tests/browser/harness.py NOTEBOOK FOLDER [--dark] runs a notebook and saves a screenshot of
each lab and of each screenful of the page.
"""

import argparse
import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
import numpy as np
from playwright.sync_api import sync_playwright

from svm_course.cli.launch import jupyter_arguments

ROOT = Path(__file__).parents[2]
BROWSER_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
SETTINGS = {
    "apputils-extension/themes": {"adaptive-theme": True},
    "docmanager-extension/plugin": {"autosave": False},
}


def find_chromium():
    return next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "chrome"])), None)


@contextmanager
def _server(home):
    """Start JupyterLab on loopback, with its files under `home`. Gives its address and token."""
    for name, values in SETTINGS.items():
        file = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    token = secrets.token_hex(16)
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    env = os.environ | {name: str(home / name) for name in [*folders, "JUPYTERLAB_WORKSPACES_DIR"]}
    env |= {"JUPYTERLAB_SETTINGS_DIR": str(home / "settings"), "JUPYTER_TOKEN": token}
    env |= {"PYTHONPATH": str(ROOT), "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"]
    command += ["--ip=127.0.0.1", "--port=0", "--LabApp.expose_app_in_browser=True"]
    command += jupyter_arguments(home / "work" / "lesson.ipynb", [])
    with (home / "log").open("w") as log:
        process = subprocess.Popen(command, env=env, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 120
        while not (found := list(home.glob("JUPYTER_RUNTIME_DIR/jpserver-*-open.html"))):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("JupyterLab did not start:\n" + (home / "log").read_text())
            time.sleep(0.1)
        info = found[0].with_name(found[0].name.replace("-open.html", ".json"))
        yield f"http://127.0.0.1:{json.loads(info.read_text())['port']}", token
    finally:
        process.terminate()
        process.wait(30)


@contextmanager
def jupyter():
    """One server and one browser, both stopped on the way out."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        home = Path(folder)
        (home / "work").mkdir()
        with _server(home) as (address, token):
            browser = playwright.chromium.launch(
                executable_path=find_chromium(), args=BROWSER_FLAGS
            )
            try:
                yield Jupyter(browser, address, token, home / "work")
            finally:
                browser.close()


class Jupyter:
    def __init__(self, browser, address, token, folder):
        self.browser, self.address, self.token, self.folder = browser, address, token, folder

    @contextmanager
    def open(self, source, dark=False, run=True, **screen):
        """Open a copy of a notebook, or a list of code cells, on a 1366x768 screen, and run it.

        `screen` goes to Playwright's `new_context`: has_touch=True, device_scale_factor=2, ...
        """
        name = secrets.token_hex(4)
        path = self.folder / f"{name}.ipynb"
        if isinstance(source, list):
            kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            cells = [nbformat.v4.new_code_cell(code) for code in source]
            nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), path)
        else:
            shutil.copy(source, path)
        screen = {"viewport": {"width": 1366, "height": 768}, **screen}
        with self.browser.new_context(
            color_scheme="dark" if dark else "light", **screen
        ) as context:
            context.set_default_timeout(90_000)
            notebook = Notebook(context.new_page(), path)
            url = f"{self.address}/lab/workspaces/{name}/tree/{path.name}?token={self.token}"
            notebook.page.goto(url)
            notebook.page.wait_for_function(f"() => {_KERNEL}?.status === 'idle'")
            notebook.page.wait_for_selector("#jupyterlab-splash", state="detached")
            notebook.errors.clear()  # What JupyterLab says as it starts is not ours.
            notebook.page.wait_for_selector(".jp-Cell")
            if run:
                notebook.run_all()
            context.set_default_timeout(30_000)
            try:
                yield notebook
            finally:
                notebook.page.evaluate(f"() => {_PANEL}.sessionContext.shutdown()")


_PANEL = "window.jupyterapp?.shell.currentWidget"
_KERNEL = f"{_PANEL}?.sessionContext?.session?.kernel"


class Notebook:
    """An open notebook. `page` is Playwright's, and `errors` collects the console's errors."""

    def __init__(self, page, path):
        self.page, self.path, self.errors = page, path, []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda m: m.type == "error" and self.errors.append(m.text))

    def command(self, name):
        self.page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)

    def cells(self):
        """The id, the type and the source of each cell."""
        return self.page.evaluate(
            f"() => {_PANEL}.model.toJSON().cells.map(c => [c.id, c.cell_type, c.source])"
        )

    def run_all(self):
        self.command("notebook:run-all-cells")
        self.page.wait_for_function(
            """() => document.querySelectorAll(".svm-stage").length
                === document.querySelectorAll(".svm-lab").length
                && !document.querySelector(".jp-Notebook").textContent.includes("Loading widget")"""
        )
        self.settle()
        failures = self.page.evaluate(
            f"""() => {_PANEL}.model.toJSON().cells.flatMap(cell => cell.outputs ?? [])
                .filter(output => output.ename).map(output => output.traceback.join("\\n"))"""
        )
        assert not failures, "\n".join(failures)

    def evaluate(self, expression):
        """The value in the kernel of a Python expression, which must be fit for JSON."""
        reply = self.page.evaluate(
            f"""async code => (await {_KERNEL}.requestExecute(
                {{code: "", silent: true, user_expressions: {{code}}}}).done)
                .content.user_expressions.code""",
            f"__import__('IPython').display.JSON([{expression}])",
        )
        assert reply["status"] == "ok", reply
        return reply["data"]["application/json"][0]

    def becomes(self, expression, value, seconds=30):
        """Whether the expression gets this value in time. A cell runs a moment after its key."""
        deadline = time.monotonic() + seconds
        while self.evaluate(expression) != value:
            if time.monotonic() > deadline:
                return False
            self.page.wait_for_timeout(50)
        return True

    def settle(self, lab=None):
        """Wait until the kernel has dealt with all that was sent, and the labs have drawn it."""
        canvases = lab.canvas if lab else self.page.locator(".svm-stage > canvas")
        views = canvases.element_handles()
        for _ in range(2):
            self.page.evaluate("all => all.forEach(({view}) => view.post({type: 'next'}))", views)
            self.page.wait_for_timeout(60)
            self.page.wait_for_function(
                "all => all.every(({view}) => !view.busy && view.frame.pause === null)", arg=views
            )

    def lab(self, number=0):
        return self.lab_at(self.page.locator(".svm-lab").nth(number))

    def lab_at(self, root):
        return LiveLab(self, root)

    def labs(self):
        return [self.lab(i) for i in range(self.page.locator(".svm-lab").count())]

    def screenshots(self, folder):
        """Save lab-1.png, ... and page-01.png, ... in the folder."""
        folder = Path(folder)
        for number, lab in enumerate(self.labs(), 1):
            lab.screenshot(folder / f"lab-{number}.png")
        scroller = self.page.locator(".jp-WindowedPanel-outer").last
        height, step = scroller.evaluate("e => [e.scrollHeight, e.clientHeight - 40]")
        for number, top in enumerate(range(0, max(height - step // 2, 1), step), 1):
            scroller.evaluate("(e, top) => e.scrollTo(0, top)", top)
            self.page.wait_for_timeout(200)
            self.page.screenshot(path=folder / f"page-{number:02}.png")


class LiveLab:
    """A lab in the page. Positions are in the data coordinates of the given panel."""

    def __init__(self, notebook, root):
        self.notebook, self.page, self.root = notebook, notebook.page, root
        self.canvas = root.locator(".svm-stage > canvas")
        self._show()

    def _show(self):
        self.root.evaluate("e => e.scrollIntoView({block: 'nearest'})")
        self.page.wait_for_function("c => c.view.boxes", arg=self.canvas.element_handle())

    def pixel(self, xy, panel=0):
        """Where a position is in the page."""
        self._show()
        axes, box, zoom = self.canvas.evaluate(
            "({view: v}, i) => [[v.frame.panels[i].x, v.frame.panels[i].y], v.boxes[i], v.zoom]",
            panel,
        )
        u, v = (_fraction(at, axis) for at, axis in zip(xy, axes, strict=True))
        corner = self.canvas.bounding_box()
        x, y = box["x"] + u * box["w"], box["y"] + (1 - v) * box["h"]
        return corner["x"] + zoom * x, corner["y"] + zoom * y

    def hover(self, xy, panel=0):
        """Point at a position, and give the hover text there."""
        self.page.mouse.move(*self.pixel(xy, panel))
        tip = self.root.locator(".svm-tip")
        return tip.inner_text() if tip.is_visible() else ""

    def click(self, xy, panel=0, button="left"):
        """Click as a reader who is already using the lab: a first click would only focus it."""
        self.canvas.evaluate("e => e.focus({preventScroll: true})")
        self.page.mouse.click(*self.pixel(xy, panel), button=button)
        self.notebook.settle(self)

    def drag(self, start, end, panel=0):
        self.drag_pixels(self.pixel(start, panel), self.pixel(end, panel))

    def drag_pixels(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=8)
        self.page.mouse.up()
        self.notebook.settle(self)

    def control(self, label):
        described = self.page.get_by_text(label, exact=True)
        return self.root.locator(".svm-controls > *").filter(has=described)

    def slide(self, label, fraction):
        """Drag a slider's knob to this fraction of its track."""
        self._show()
        knob, track = (
            self.control(label).locator(part).bounding_box()
            for part in (".noUi-handle", ".noUi-base")
        )
        y = knob["y"] + knob["height"] / 2
        self.drag_pixels(
            (knob["x"] + knob["width"] / 2, y), (track["x"] + fraction * track["width"], y)
        )

    def choose(self, label, option):
        """Pick from a menu, such as "Preset"."""
        self.control(label).locator("select").select_option(option)
        self.notebook.settle(self)

    def press(self, label):
        """Click a button or a checkbox."""
        self.root.get_by_text(label, exact=True).click()
        self.notebook.settle(self)

    def readouts(self):
        return self.root.locator(".svm-readout").evaluate_all(
            """all => Object.fromEntries(all.map(
                e => [".svm-name", "b"].map(part => e.querySelector(part).textContent)))"""
        )

    def notice(self):
        return self.root.locator(".svm-notice").text_content()

    def screenshot(self, path):
        self._show()
        self.root.screenshot(path=path)


def _fraction(at, axis):
    at, start, end = (np.log if axis["log"] else np.array)([at, *axis["limits"]])
    return float((at - start) / (end - start))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebook")
    parser.add_argument("folder")
    parser.add_argument("--dark", action="store_true")
    arguments = parser.parse_args()
    with jupyter() as session, session.open(arguments.notebook, arguments.dark) as notebook:
        notebook.screenshots(arguments.folder)
        print("Console errors:", notebook.errors or "none")


if __name__ == "__main__":
    main()

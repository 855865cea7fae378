"""The built site in Chromium, served under a sub-path, for tests, benchmarks and looking at it."""

import runpy
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
SITE = ROOT / "build" / "site"
SUB_PATH = "/some/course/"
harness = runpy.run_path(str(ROOT / "tests/browser/harness.py"))


class _Files(SimpleHTTPRequestHandler):
    """A plain web server, which compresses nothing and notes each file that it sends."""

    def translate_path(self, path):
        return super().translate_path(path.removeprefix(SUB_PATH[:-1]))

    def send_head(self):
        if not self.path.startswith(SUB_PATH) or any(s in self.path for s in self.server.missing):
            return self.send_error(404)
        return super().send_head()

    def copyfile(self, source, outputfile):
        self.server.sent.append(Path(source.name))
        super().copyfile(source, outputfile)

    def log_message(self, *_):
        pass


@contextmanager
def serve(folder=SITE):
    """A server on loopback. `sent` lists the files sent, and paths that hold a `missing` fail."""
    if not (folder / "_static" / "live").is_dir():
        raise RuntimeError(f"There is no live site in {folder}. Run `make site`, with npm at hand.")
    with ThreadingHTTPServer(("127.0.0.1", 0), lambda *a: _Files(*a, directory=folder)) as server:
        server.address = f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        server.sent, server.missing = [], []
        server.handle_error = lambda *_: None  # A page that closes breaks off its downloads.
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        path, flags = harness["find_chromium"](), harness["BROWSER_FLAGS"]
        with playwright.chromium.launch(executable_path=path, args=flags) as browser:
            yield browser


class Page:
    """A page of the site. Its labs have the interface of those in the Jupyter harness."""

    settle = harness["Notebook"].settle

    def __init__(self, context, url):
        context.set_default_timeout(90_000)
        self.page, self.errors = context.new_page(), []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda m: m.type == "error" and self.errors.append(m.text))
        self.page.goto(url)

    def lab(self, number=0):
        """Scroll to a lab, and wait until it is live."""
        cell = self.page.locator(".tag_lab").nth(number)
        cell.evaluate("e => e.scrollIntoView({behavior: 'instant'})")
        trouble = self.page.locator(".page-note [role=status]:not(:empty)").or_(
            cell.get_by_text("could not start")
        )
        cell.locator(".lab-live").or_(trouble).first.wait_for()
        assert not trouble.count(), (trouble.all_inner_texts(), self.errors)
        return harness["LiveLab"](self, cell.locator(".svm-lab"))

    def labs(self):
        return map(self.lab, range(self.page.locator(".tag_lab").count()))

    def exercise(self, name):
        return Exercise(self.page, self.page.locator(f'[data-exercise="{name}"]'))


class Exercise:
    def __init__(self, page, root):
        self.page, self.root = page, root
        self.editor = root.locator(".cm-content")

    def write(self, code):
        self.editor.click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(code)

    def fill(self, *texts):
        for number, text in enumerate(texts):
            self.root.locator(".boxes input").nth(number).fill(text)

    def tick(self, letters):
        section = self.root.locator("xpath=ancestor::section[1]")
        section.locator(".option input").first.wait_for()
        for box in section.locator(".option input").all():
            box.set_checked(box.get_attribute("value") in letters)

    def press(self, label):
        self.root.get_by_role("button", name=label, exact=True).click()

    def check(self):
        self.press("Check")
        return self.verdict()

    def verdict(self):
        self.root.locator(".answer[aria-busy=false]").wait_for()
        return self.root.locator(".verdict").inner_text()

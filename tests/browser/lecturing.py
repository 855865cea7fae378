"""Give lectures in Chromium, with real keys and a real mouse.

With PYTHONPATH=tests/browser, `python -m lecturing walk --seed 1 --steps 200 2 5 11` takes a random
walk over those cuts, and `python -m lecturing give FOLDER` gives every cut from start to end, uses
every lab, and saves a screenshot of each slide.
"""

import argparse
import itertools
import random
import secrets
from pathlib import Path

import nbformat

from svm_course.cli import lecture, lessons

# The position of the last cell that is showing, and the positions that the key presses reveal.
PLACE = """[...document.querySelector(".svm-show")?.querySelectorAll(".jp-Cell") ?? []]
    .findLastIndex(cell => cell.matches(".svm-shown")
        && cell.checkVisibility({visibilityProperty: true}))"""
PLACES = """jupyterapp.shell.currentWidget.model.toJSON().cells.flatMap((cell, i) =>
    ["slide", "fragment"].includes(cell.metadata.slideshow?.slide_type) ? [i] : [])"""
# The parts of a lab that take input, but for the buttons that download.
PARTS = (
    ".svm-stage > canvas, .noUi-handle, .widget-readout, select, input[type=checkbox], "
    "button:enabled:not([title^=Download]), .svm-title"
)
KEYS = [
    *"abcdfhijklmnoprsvxyz.120",
    *("Enter", "Escape", "Space", "Tab", "Delete", "Backspace", "Home", "End", "F5", "PageUp"),
    *("ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Shift+ArrowDown", "Shift+M", "Shift+Tab"),
    *("Shift+Space", "Alt+Enter", "Shift+Enter", "Control+Enter", "Control+s", "Control+z"),
    *("Control+a", "Control+x", "Control+v", "Control+Shift+ArrowUp", "Control+Shift+Minus"),
    "Alt+p",
]  # fmt: skip


def write_cut(number, folder):
    path = Path(folder, f"cut-{number}-{secrets.token_hex(2)}.ipynb")
    nbformat.write(lecture.cut(lessons.read(lessons.lesson_paths()[number])), path)
    return path


class Show:
    """The slides of whichever notebook is in front, in the page of a harness `Notebook`."""

    def __init__(self, notebook):
        self.notebook, self.page = notebook, notebook.page
        self.banner = self.page.locator(".svm-banner")
        self.labs = self.page.locator(".svm-shown .svm-lab")

    @property
    def place(self):
        return self.page.evaluate(PLACE)

    @property
    def places(self):
        return self.page.evaluate(PLACES)

    @property
    def name(self):
        return self.page.evaluate("jupyterapp.shell.currentWidget.context.path")

    def start(self, wait=True):
        self.page.keyboard.press("Alt+p")
        self.page.wait_for_selector(".svm-show")
        if wait:
            self.wait_for_labs()

    def wait_for_labs(self):
        """Wait until the cells have run, and there is a live lab for each call of one."""
        self.banner.wait_for(state="detached", timeout=90_000)
        self.page.wait_for_function(
            """() => jupyterapp.shell.currentWidget.content.widgets.every(({model, node}) =>
                model.type !== "code" || model.executionCount && (
                    !model.outputs.toJSON().some(o => o.data?.["text/plain"]?.startsWith?.("Lab: "))
                    || node.querySelector(".svm-lab:not(.svm-orphan) .svm-stage")))""",
            timeout=90_000,
        )

    def leave(self):
        self.page.keyboard.press("Shift+Escape")
        self.page.wait_for_selector(".svm-show", state="detached")

    def open(self, path):
        """Bring another notebook of the server's folder to the front."""
        self.page.evaluate(
            """async path => {
                await (await jupyterapp.commands.execute("docmanager:open", {path})).context.ready;
            }""",
            path.name,
        )
        self.page.wait_for_function(
            "path => jupyterapp.shell.currentWidget.context.path === path", arg=path.name
        )

    def press(self, key, place):
        """Press a key, and wait for the cell that it should reveal."""
        self.page.keyboard.press(key)
        self.page.wait_for_function(
            f"place => {PLACE} === place && !document.fullscreenElement", arg=place
        )

    def go_to(self, goal):
        places = self.places
        while (at := self.place) != goal:
            step = 1 if at < goal else -1
            self.press("PageDown" if step > 0 else "PageUp", places[places.index(at) + step])

    def lab_places(self):
        cells = self.notebook.cells()
        return [i for i in self.places if cells[i][1] == "code" and "labs." in cells[i][2]]

    def lab(self):
        return self.notebook.lab_at(self.labs.last)

    def restart_kernel(self):
        self.page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")

    def crash_kernel(self):
        self.page.evaluate(
            """() => void jupyterapp.shell.currentWidget.sessionContext.session.kernel
                .requestExecute({code: "import os; os._exit(1)", silent: true})"""
        )
        self.page.wait_for_selector(".jp-Dialog", timeout=90_000)

    def check_turning(self):
        """Page Down and Page Up must each move by one step, where there is one to take."""
        places, at = self.places, self.places.index(self.place)
        at = min(at + 1, len(places) - 1)
        self.press("PageDown", places[at])
        self.press("PageUp", places[at - 1])


def use(page, box, rng):
    """Click or drag somewhere in a box."""
    x, y = (box[at] + box[size] * rng.uniform(0.2, 0.8) for at, size in _SIDES)
    page.mouse.move(x, y)
    page.mouse.down()
    if rng.random() < 0.5:
        page.mouse.move(x + rng.uniform(-60, 60), y + rng.uniform(-30, 30), steps=3)
    page.mouse.up()


_SIDES = (("x", "width"), ("y", "height"))


def _boxes(root):
    return root.locator(PARTS).evaluate_all(
        """parts => parts.filter(part => part.checkVisibility()).map(part => ({
            ...part.getBoundingClientRect().toJSON(),
            tag: part.tagName, text: part.textContent}))"""
    )


def _act(show, rng):
    """One thing that a hand might do on a slide. Gives its description."""
    page, dice = show.page, rng.random()
    boxes = _boxes(show.labs)
    if dice < 0.35 and boxes:
        box = rng.choice(boxes)
        use(page, box, rng)
        if box["tag"] == "SELECT":  # An open menu is the browser's, and takes every key.
            page.keyboard.press(rng.choice(["ArrowDown", "ArrowUp"]))
            page.keyboard.press("Enter")
        return f"use {box['tag']} {box['text'][:20]}"
    if dice < 0.45 and (full := [box for box in boxes if box["text"] == "Full screen"]):
        page.mouse.click(full[0]["x"] + 9, full[0]["y"] + 9)
        return "full screen"
    if dice < 0.55 and not boxes:
        page.mouse.dblclick(rng.uniform(50, 1300), rng.uniform(20, 300))
        return "double click"
    key = rng.choice(KEYS)
    # Typing in code that is on the slide is meant to edit it, and Enter opens a menu.
    if page.evaluate("document.activeElement.matches('.svm-shown .cm-content, .svm-arrows *')"):
        return "nothing"
    page.keyboard.press(key)
    if page.evaluate("!!document.querySelector('select:open')"):
        page.keyboard.press("Escape")
    return key


def _upset(show, kind, paths, rng):
    """Something that ends the show or its kernel, and the lecturer's Alt+P after it."""
    if kind == "leave":
        show.leave()
    elif kind == "other cut":
        show.leave()
        show.open(rng.choice([path for path in paths if path.name != show.name] or paths))
    else:
        show.wait_for_labs()
        show.restart_kernel() if kind == "restart" else show.crash_kernel()
    show.start(wait=rng.random() < 0.7)
    return kind


def walk(show, paths, seed, steps, upset_every=12):
    """Act at random. After each step the page keys must turn, and the cells must be unchanged."""
    rng, log = random.Random(seed), []
    cells = {path.name: lessons.read(path).cells for path in paths}
    upsets = itertools.cycle(rng.sample(["other cut", "restart", "leave", "crash"], 4))
    try:
        for step in range(1, steps + 1):
            if step % upset_every == 0:
                log.append(_upset(show, next(upsets), paths, rng))
            else:
                show.go_to(rng.choice(show.lab_places() if rng.random() < 0.8 else show.places))
                log.append(f"at {show.place}")
                for _ in range(rng.randint(1, 6)):
                    log.append(_act(show, rng))
            show.check_turning()
            assert show.notebook.cells() == [
                [c.id, c.cell_type, c.source] for c in cells[show.name]
            ]
        show.start()
        show.go_to(show.lab_places()[0])
        show.notebook.settle(show.lab())  # The lab still answers.
    except Exception as error:
        error.add_note(f"Seed {seed}, after: {log[-20:]}")
        raise
    return log


def give(show, folder, name):
    """Give a cut with Page Down alone, and use each part of each lab. Gives the number of labs."""
    rng, cells, used = random.Random(0), show.notebook.cells(), 0
    show.start()
    for place in show.places:
        if place != show.place:
            show.press("PageDown", place)
        if labs := show.page.locator(".svm-show .jp-Cell").nth(place).locator(".svm-lab").count():
            show.notebook.settle(lab := show.lab())
        show.page.wait_for_timeout(300)
        show.page.screenshot(path=Path(folder, f"{name}-{place:02}.png"))
        fits = show.page.locator(".svm-show").evaluate("e => e.scrollHeight <= e.clientHeight + 1")
        assert fits, f"Cell {place} of {name} overflows its slide."
        if labs:
            used += 1
            before = lab.canvas.evaluate("({view}) => view.frame.count")
            for number in range(len(_boxes(lab.root))):
                for box in _boxes(lab.root)[number : number + 1]:
                    if "Upload" not in box["text"]:
                        use(show.page, box, rng)
                    if show.page.evaluate("!!document.querySelector('select:open')"):
                        show.page.keyboard.press("ArrowDown")
                        show.page.keyboard.press("Enter")
                    show.page.wait_for_timeout(150)
            assert lab.canvas.evaluate("({view}) => view.frame.count") > before
            assert "stopped on" not in lab.notice(), lab.notice()
    show.leave()
    assert show.notebook.cells() == cells
    return used


def main():
    from harness import jupyter

    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    walker, giver = commands.add_parser("walk"), commands.add_parser("give")
    walker.add_argument("--seed", type=int, default=0)
    walker.add_argument("--steps", type=int, default=200)
    giver.add_argument("folder")
    for command in (walker, giver):
        command.add_argument("numbers", type=int, nargs="*")
    options = parser.parse_args()
    numbers = options.numbers or range(1, len(lessons.lesson_paths()))
    with jupyter() as session:
        paths = [write_cut(number, session.folder) for number in numbers]
        if options.command == "walk":
            with session.open(paths[0], run=False) as notebook:
                (show := Show(notebook)).start()
                log = walk(show, [notebook.path, *paths[1:]], options.seed, options.steps)
                print(len(log), "actions. Console errors:", set(notebook.errors) or "none")
            return
        for number, path in zip(numbers, paths, strict=True):
            with session.open(path, run=False) as notebook:
                used = give(Show(notebook), options.folder, f"{number:02}")
                print(f"Cut {number}: {used} labs. Console errors:", notebook.errors or "none")


if __name__ == "__main__":
    main()

"""Look at labs on four screens: `python -m widths FOLDER [LAB ...]`, with PYTHONPATH=tests/browser.

It saves a screenshot of each lab on each screen, and lists what overflows or is too small to read.
"""

import sys
from pathlib import Path

from harness import jupyter

from svm_course import labs

# Width, height, and whether the file browser is open. On a phone it would leave no room.
SCREENS = [(1920, 1080, True), (1024, 768, True), (820, 1180, True), (390, 844, False)]
FAULTS = """lab => {
    const [{view}, edge] = [lab.querySelector(".svm-stage > canvas"), lab.getBoundingClientRect()];
    const outside = [...lab.querySelectorAll(".svm-canvas *, .svm-controls > *")].filter(part =>
        part.checkVisibility({visibilityProperty: true})
        && part.getBoundingClientRect().right > edge.right + 1);
    return [
        ...outside.map(part => `${part.className || part.tagName} overflows`),
        ...view.boxes.filter(box => box.w < 120).map(box => `a panel is ${box.w} px wide`),
    ];
}"""
FITTED = """() => [...document.querySelectorAll(".svm-stage")].every(stage => {
    const {width, height, zoom} = stage.querySelector("canvas").view;
    return Math.hypot(width * zoom - stage.clientWidth, height * zoom - stage.clientHeight) < 1;
})"""


def main(folder, *names):
    names = names or [name for name in labs.__all__ if callable(getattr(labs, name))]
    cells = ["from svm_course import labs", *(f"labs.{name}()" for name in names)]
    with jupyter() as session, session.open(cells) as notebook:
        page = notebook.page
        for width, height, files in SCREENS:
            if not files:
                page.evaluate("() => jupyterapp.shell.collapseLeft()")
            # The window is made tall, so that a screenshot holds all of a lab whose panels stack.
            page.set_viewport_size({"width": width, "height": max(height, 1800)})
            page.wait_for_timeout(2000)
            page.wait_for_function(FITTED)
            for name, lab in zip(names, notebook.labs(), strict=True):
                lab.root.scroll_into_view_if_needed()
                page.screenshot(
                    path=Path(folder, f"{width}-{name}.png"), clip=lab.root.bounding_box()
                )
                for fault in lab.root.evaluate(FAULTS):
                    print(f"{name} at {width}: {fault}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

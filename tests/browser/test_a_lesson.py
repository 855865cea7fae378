"""Lesson 2 as a student meets it: run it all, then drag a penguin and move a slider.

The expected values come from elementary geometry on the points, with no solver.
"""

import itertools
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from svm_course import datasets

LESSON = Path(__file__).parents[2] / "notebooks" / "02_max_margin.ipynb"
X, SPECIES = datasets.penguins(["bill length", "bill depth"], ["Adelie", "Gentoo"]).sample(40, 8)
GENTOO = SPECIES == "Gentoo"
A_PIXEL = 0.04  # in millimeters of bill


def shortest_bridge(X):
    """Its Adelie end and its Gentoo end. In the plane, one of them is a data point."""
    bridges = []
    for own, step in ((~GENTOO, 1), (GENTOO, -1)):
        for x, (p, q) in itertools.product(X[own], itertools.combinations(X[~own], 2)):
            along = np.clip((x - p) @ (q - p) / ((q - p) @ (q - p)), 0, 1)
            bridges.append((x, p + along * (q - p))[::step])
    return min(bridges, key=lambda ends: np.linalg.norm(ends[1] - ends[0]))


def on_the_boundary(X):
    """A spot on the bridge's bisector, clear of the bridge and of the points."""
    v, u = shortest_bridge(X)
    across = (u - v) / np.linalg.norm(u - v)
    return (u + v) / 2 + 6 * np.array([across[1], -across[0]])


def is_inked(lab, xy):
    """Whether the boundary's near-black ink is within two pixels of a position."""
    pixels = lab.canvas.evaluate(
        """(canvas, [x, y]) => {
            const {left, top} = canvas.getBoundingClientRect();
            return [...canvas.getContext("2d").getImageData(x - left - 2, y - top - 2, 5, 5).data];
        }""",
        lab.pixel(xy),
    )
    return any(max(rgb) < 80 and alpha > 200 for *rgb, alpha in np.reshape(pixels, (-1, 4)))


def assert_follows(lab, X, tolerance):
    """The readouts and the picture are those of these points."""
    v, u = shortest_bridge(X)
    gap, readouts = np.linalg.norm(u - v), lab.readouts()
    assert float(readouts["gap ‖u − v‖"]) == pytest.approx(gap, abs=tolerance)
    assert float(readouts["margin"]) == pytest.approx(gap / 2, abs=tolerance)
    assert is_inked(lab, on_the_boundary(X))


@pytest.fixture(scope="module")
def notebook(jupyter):
    with jupyter.open(LESSON) as opened:
        yield opened


@pytest.fixture
def hulls(notebook):
    lab = next(lab for lab in notebook.labs() if "The two hulls" in lab.root.inner_text())
    lab.press("Reset")
    assert_follows(lab, X, 0.006)
    yield lab
    assert notebook.errors == []


def test_dragging_a_penguin_moves_the_boundary(hulls):
    moved, nearest = X.copy(), (shortest_bridge(X)[0] == X).all(axis=1).argmax()
    moved[nearest] = (44.4, 16.6)
    assert not is_inked(hulls, on_the_boundary(moved))
    hulls.drag(X[nearest], moved[nearest])
    assert_follows(hulls, moved, A_PIXEL)
    assert not is_inked(hulls, on_the_boundary(X))


def test_the_slider_closes_the_gap_until_the_hulls_meet(hulls):
    hulls.slide("Push together (mm)", 0.3)
    push = float(hulls.control("Push together (mm)").locator(".widget-readout").inner_text())
    assert push == pytest.approx(1.5, abs=0.1)
    v, u = shortest_bridge(X)
    assert_follows(hulls, X + np.outer(GENTOO, push * (v - u) / np.linalg.norm(v - u)), 0.006)
    assert not is_inked(hulls, on_the_boundary(X))

    hulls.slide("Push together (mm)", 0.8)
    assert "share a point" in hulls.notice() and hulls.readouts()["margin"] == "none"


@pytest.mark.parametrize("slow_request", ["checkpoints", "api/sessions"])
def test_run_all_before_the_kernel_has_started_waits_for_it(jupyter, slow_request):
    with jupyter.open(["x = 6", "x * 7"], run=False) as notebook:
        path = Path(shutil.copy(notebook.path, notebook.path.with_stem(f"{notebook.path.stem}-2")))
        page, held = notebook.page, []
        slow = re.compile(slow_request)
        page.route(slow, lambda r: held.append(r) if r.request.method == "POST" else r.continue_())
        with page.expect_request(lambda r: r.method == "POST" and bool(slow.search(r.url))):
            page.evaluate(
                "path => void jupyterapp.commands.execute('docmanager:open', {path})", path.name
            )
        page.wait_for_function(
            "path => jupyterapp.shell.currentWidget.context.path === path", arg=path.name
        )
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
        page.wait_for_timeout(300)
        held[0].continue_()
        page.unroute(slow)
        expect(page.locator(".jp-OutputArea-output")).to_have_text("42", timeout=30_000)
        expect(page.locator(".jp-Dialog")).to_have_count(0)

import io
import json

import numpy as np
import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st

import svm_course as svm
from svm_course import datasets
from svm_course import drawing as draw
from svm_course.drawing import Camera, Panel, Scene, Space
from svm_course.drawing.canvas import encode

SQUARE = {"xlim": (-2, 2), "ylim": (-2, 2)}


def resolved(mark):
    return Panel(mark, **SQUARE).marks[0].xy


def area(xy):
    """The shoelace formula, summed over rings."""
    rings = [r[~np.isnan(r[:, 0])] for r in np.split(xy, np.flatnonzero(np.isnan(xy[:, 0])))]
    return sum(x @ np.roll(y, -1) - y @ np.roll(x, -1) for x, y in (r.T for r in rings)) / 2


@given(st.floats(0, 6.28), st.floats(-1.9, 1.9))
def test_a_line_and_its_half_planes_split_the_panel(angle, b):
    w = np.array([np.cos(angle), np.sin(angle)])
    ends = resolved(draw.hyperplane(w, b))[:2]
    assert ends @ w + b == pytest.approx([0, 0], abs=1e-9)
    assert np.abs(ends).max(axis=1) == pytest.approx([2, 2])
    halves = [area(resolved(draw.half_plane(sign * w, sign * b))) for sign in (1, -1)]
    assert sum(halves) == pytest.approx(16)


def test_areas_of_intersections_holes_and_level_sets():
    assert area(resolved(draw.half_plane([[1, 0], [0, 1]], [0, -1]))) == pytest.approx(2)
    assert len(resolved(draw.half_plane([[1, 0], [-1, 0]], [-1, -1]))) == 0
    holed = draw.polygon(draw.circle((0, 0), 2), [draw.circle((0, 0), 1)])
    annulus = draw.region(lambda Z: np.linalg.norm(Z, axis=1), 1, 2)
    for mark in (holed, annulus):
        assert area(resolved(mark)) == pytest.approx(3 * np.pi, rel=0.01)


def test_the_drawn_boundary_and_margins_are_level_sets():
    sol = svm.fit(*datasets.moons(40), kernel=svm.RBF(1.0))
    lines = {m.label: m.xy for m in Panel(draw.decision(sol), **SQUARE).marks}
    for label, level in (("boundary", 0), ("margin", 1)):
        xy = lines[label][~np.isnan(lines[label][:, 0])]
        assert np.abs(sol.decision_function(xy)) == pytest.approx(level, abs=0.01)


def test_seen_from_above_space_is_the_plane():
    space = Space(Camera(azimuth=-90, elevation=90), (0, 2), (0, 2), (0, 2))
    assert space.project([2, 1.5, 0.3]) == pytest.approx([1, 0.5])
    assert space.nearness([1, 1, 2]) > space.nearness([1, 1, 0])


def test_a_frame_holds_positions_as_fractions_of_the_panel():
    frame = encode(
        Scene(Panel(draw.Points((10, 1)), xlim=(1, 100), ylim=(4, 0), xlog=True), alt=".")
    )
    length = int.from_bytes(frame[:4], "little")
    at = json.loads(frame[4 : 4 + length])["panels"][0]["marks"][0]["xy"]["at"]
    assert np.frombuffer(frame[4 + length :], "<f4")[at : at + 2] == pytest.approx([0.5, 0.75])


def test_a_matrix_is_painted_with_its_first_row_on_top():
    panel = draw.matrix_panel(draw.image([[1], [0]], ramp="gray"), axes=False)
    picture = PIL.Image.open(io.BytesIO(Scene(panel, alt=".").export("png"))).convert("L")
    top, bottom = (picture.getpixel((picture.width // 2, picture.height * k // 4)) for k in (1, 3))
    assert top < 60 and bottom == 255


@pytest.mark.parametrize("suffix", ["svg", "pdf", "png"])
def test_files_are_reproducible_and_text_is_never_interpreted(tmp_path, suffix):
    bad = r"$\nonsense{$"
    marks = [draw.Text((0, 0), bad), draw.image([[0, 1]], key=bad), draw.Points((0, 0), label=bad)]
    panel = Panel(marks, title=bad, xlabel=bad, xticks={0: bad})
    scene = Scene(panel, alt=bad, notice=bad, readouts={bad: bad})
    scene.save(tmp_path / f"a.{suffix}")
    assert (tmp_path / f"a.{suffix}").read_bytes() == scene.export(suffix)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: draw.Points([[1, 2, 3]]), "pairs"),
        (lambda: draw.Line([(0, 0)], color="red"), "no color"),
        (lambda: Panel(draw.handle("h", (0, 0))), "xlim and ylim"),
        (lambda: Panel(xlim=(0, 1), xlog=True), "positive"),
        (lambda: Scene(draw.Points((0, 0)), alt="."), "panels"),
        (lambda: Scene(Panel(), alt=".").export("gif"), ".svg"),
    ],
)
def test_mistakes_are_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_an_axis_seen_end_on_is_not_labeled():
    panel = Space(Camera(-90, 2), (0, 1), (0, 1), (0, 1)).panel(labels=("x", "y", "z"))
    texts = {text for mark in panel.marks for text in getattr(mark, "text", ())}
    assert texts & set("xyz") == {"x", "z"}


def test_numbers_on_the_bright_ends_of_the_signed_ramp_are_dark():
    panel = draw.matrix_panel(draw.image([[-1, 0, 1]], ramp="signed"), numbers=".0f")
    assert {m.color: m.text for m in panel.marks[1:]} == {"ink": ["0"], "#111111": ["−1", "1"]}

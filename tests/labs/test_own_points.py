"""Every lab that shows points in the plane takes a caller's points, and gives its state back."""

import inspect

import ipywidgets as widgets
import numpy as np
import pandas as pd
import pytest

import svm_course as svm
from svm_course import datasets, labs
from svm_course.drawing import Points
from svm_course.drawing.canvas import encode
from svm_course.labs.kit import own_points
from tests.labs.reading import lights

NAMES = ("mass (g)", "$ <b>")
WITHOUT_POINTS = {
    "score_and_distance", "rising_floor", "chords_and_tangents", "saddle_surface", "pushing_walls",
    "resampled_margins", "loss_landscape", "subgradient_steps", "parallel_worlds", "slide_the_ramp",
    "digit_duels",
}  # fmt: skip
# The labs of lesson 12 cross-validate, which takes more points than these. They have other tests.
TAKERS = sorted(set(dir(labs)) - WITHOUT_POINTS - {"your_table", "tuning_map"})
X0, SIGNS = datasets.blobs(6, seed=1)
X0 = (X0 - X0.mean(axis=0)) / X0.std(axis=0)
Y = np.where(SIGNS > 0, "sick", "healthy")
UNITS = {
    "grams beside millimeters": X0 * (800, 3) + (4200, 44),
    "nanometers": X0 * 1e-9 + 5e-9,
    "millions": X0 * 1e6 - 2e7,
    "years": X0 * (5, 0.02) + (2010, 0.3),
}


def make(name, X, y=Y):
    """The lab on a table with named columns. The tube predicts the second from the first."""
    if name == "tube":
        return labs.tube(datasets.Table(X[:, :1], X[:, 1], NAMES[:1], label_name=NAMES[1]))
    return getattr(labs, name)(datasets.Table(X, y, NAMES))


def picture(lab):
    return encode(lab.finish())


def drag(lab):
    """Move each thing that can be dragged, and give the number of those."""
    moved = 0
    for number, panel in enumerate(lab.finish().panels):
        if panel.drag:
            lab._hear({"type": "turn", "name": panel.name, "dx": 0.1, "dy": 0.1})
        for mark in panel.marks:
            if isinstance(mark, Points) and mark.drag and len(mark.ids):
                u, v = panel.x.to_unit(mark.xy[0, 0]) + 0.02, panel.y.to_unit(mark.xy[0, 1]) - 0.01
                target = {"panel": number, "name": mark.name, "index": int(mark.ids[0])}
                lab._hear({"type": "move", "u": float(u), "v": float(v), **target})
                moved += 1
    return moved


def slide(lab):
    """Move each slider by a few notches, as the browser does."""
    for control in lab.controls.values():
        if isinstance(control, widgets.FloatLogSlider):
            control.value *= 10 ** (3 * control.step)
        elif isinstance(control, widgets.FloatSlider | widgets.IntSlider):
            control.value += 3 * control.step


@pytest.mark.parametrize("units", UNITS)
@pytest.mark.parametrize("name", TAKERS)
def test_the_points_are_drawn_in_their_units_and_reset_returns_to_them(name, units):
    X = UNITS[units]
    lab = make(name, X)
    scene, first = lab.finish(), picture(lab)
    plane = scene.panels[0]
    assert (lab.X == X).all() and (plane.x.label, plane.y.label) == NAMES
    assert not scene.notice
    if name != "tube":
        assert {"sick", "healthy"} <= {mark.label for mark in scene.legend()}
        assert (lab.y == Y).all()
    drawn = np.vstack([m.xy for m in plane.marks if isinstance(m, Points)])
    across, up = plane.x.to_unit(drawn[:, 0]), plane.y.to_unit(drawn[:, 1])
    assert min(*across, *up) > 0 and max(*across, *up) < 1
    assert max(np.ptp(across), np.ptp(up)) > 0.3
    assert all(len({text for _, text in axis.ticks()}) > 1 for axis in (plane.x, plane.y))
    drag(lab)
    slide(lab)
    assert picture(lab) != first
    lab.reset()
    assert (lab.X == X).all() and lab.finish().readouts == scene.readouts


@pytest.mark.parametrize("scale", [1e-6, 1e5])
@pytest.mark.parametrize("name", TAKERS)
def test_a_lab_opens_on_the_same_machine_in_any_units(name, scale):
    plain, scaled = make(name, X0), make(name, X0 * scale)
    if name != "perceptron_steps":  # Its step for b does not scale with the features.
        assert lights(plain) == lights(scaled)
    if isinstance(plain.solution, svm.Solution):
        assert scaled.solution.margins == pytest.approx(plain.solution.margins, abs=1e-4)


@pytest.mark.parametrize("name", TAKERS)
def test_a_lab_that_cannot_use_the_points_says_why(name):
    with pytest.raises(ValueError, match="10,001 points are too many.*the limit is"):
        make(name, *datasets.moons(10_001))
    with pytest.raises(ValueError, match="and X has 3"):
        getattr(labs, name)(np.ones((6, 3)), Y)
    mixed = make(name, np.array([[0, 0], [2, 2], [0, 2], [2, 0.0]]) * 50, Y[[0, 0, 1, 1]])
    for button in {"run", "solve"} & set(mixed.controls):
        if isinstance(mixed.controls[button], widgets.Button):
            mixed.click(button)
        else:
            mixed.set(**{button: True})
    if "reveal" in mixed.controls:
        mixed.set(reveal=True)
    notice = mixed.finish().notice
    assert "The lab stopped" not in notice
    if name in HARD_MARGINS:
        assert "no line separates" in notice.lower() or "infeasible" in notice


HARD_MARGINS = {
    "perceptron_steps", "beat_the_machine", "two_spaces", "who_matters", "closing_hulls",
    "forces_on_a_plank", "kkt_lights",
}  # fmt: skip


def same_picture(one, other):
    assert one.finish().readouts == other.finish().readouts
    assert one.scene.notice == other.scene.notice
    for ours, theirs in zip(one.scene.panels, other.scene.panels, strict=True):
        assert ours.title == theirs.title
        assert ours.x.limits == pytest.approx(theirs.x.limits, rel=1e-6, abs=0)
        for a, b in zip(ours.marks, theirs.marks, strict=True):
            assert a.label == b.label
            if isinstance(a, Points):
                assert a.xy / np.ptp(ours.y.limits) == pytest.approx(
                    b.xy / np.ptp(ours.y.limits), rel=1e-6, abs=1e-6, nan_ok=True
                )


@pytest.mark.parametrize("own", [False, True], ids=["last preset", "own points"])
@pytest.mark.parametrize("name", TAKERS)
def test_the_line_of_code_brings_the_state_back(name, own):
    lab = make(name, UNITS["grams beside millimeters"]) if own else getattr(labs, name)()
    if not own:
        assert lab.code() == f"labs.{name}()"
        lab.preset([*lab.presets][-1])
    slide(lab)
    drag(lab)
    for control, widget in lab.controls.items():
        if isinstance(widget, widgets.Button):
            lab.click(control)
            lab.finish()
    if lab.editable:
        lab._hear({"type": "delete", "index": 1})
        lab._hear({"type": "add", "panel": 0, "u": 0.6, "v": 0.9, "index": 0})
    line = lab.code()
    assert "\n" not in line
    again = eval(line, {"labs": labs})
    same_picture(lab, again)
    assert again.code() == line
    drag(again)
    slide(again)
    again.reset()
    same_picture(lab, again)


def test_the_code_button_shows_the_line_and_keeps_it_up_to_date():
    lab = labs.playground(X0, Y, 2 * svm.RBF(0.5) + svm.Linear(), C=np.inf)
    assert lab.keeper.box.layout.display == "none"
    lab.keeper.button.click()
    lab.set(hard=False, data=lab.state.data.without(Y == "sick").relabeled(0))
    assert lab.keeper.box.layout.display is None
    same_picture(lab, eval(lab.keeper.box.value, {"labs": labs, "svm": svm}))
    with pytest.raises(ValueError, match="nothing called 'gama'"):
        lab.resume(gama=3)


def test_points_may_come_in_any_usual_form():
    frame = pd.DataFrame({"kind": pd.Categorical(Y), NAMES[0]: X0[:, 0], NAMES[1]: X0[:, 1]})
    for arguments in [
        (frame,),
        (frame, "kind"),
        (frame[[*NAMES]], frame["kind"]),
        (frame[[*NAMES, "kind"]].to_dict("list"),),
        (datasets.Table(X0, Y, NAMES),),
    ]:
        data = own_points(*arguments, most=6)
        assert (data.X == X0).all() and data.y.tolist() == Y.tolist() and data.names == [*NAMES]
    numbered = pd.DataFrame({2019: X0[:, 0], 2020: X0[:, 1], 2021: SIGNS})
    assert own_points(numbered, most=6).names == ["2019", "2020"]
    assert own_points(numbered, most=6).signs.tolist() == SIGNS.tolist()
    for arguments in [(frame[NAMES[0]], frame[NAMES[1]]), (frame[[*NAMES]],)]:
        lab = labs.tube(*arguments)
        assert (lab.X == X0).all() and lab.state.data.names == [*NAMES]
    assert (labs.tube(X0).X == X0).all() and (labs.tube(*X0.T.tolist()).X == X0).all()
    dated = labs.slack_regimes(X0, pd.to_datetime(["2020-01-01", "2021-01-01"] * 3))
    same_picture(dated, eval(dated.code()))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((None, Y), "no points"),
        ((X0,), "needs labels"),
        ((X0, np.arange(6) % 3), "3 classes.*vote_map"),
        ((X0, np.ones(6)), "only one class"),
        ((X0 * 1e200, Y), "Change their units"),
        (({"a": [1, 2], "b": [3]}, [0, 1]), "same length"),
        (({"a": [1, 2], "b": [3, 4]}, "c"), "no column 'c'"),
        (({"a": [1, 2], "b": [3, np.nan]}, [0, 1]), "NaN at row 1"),
        (({"a": [1, 2], "b": ["3", "n/a"]}, [0, 1]), "'n/a' at row 1"),
        ((datasets.penguins().sample(6),), r"X has 4 \('bill length"),
    ],
)
def test_bad_points_are_refused_with_the_cause(arguments, message):
    with pytest.raises(ValueError, match=message):
        own_points(*arguments, most=6)


def test_every_lab_with_editable_points_takes_a_callers():
    for name in WITHOUT_POINTS:
        assert not hasattr(getattr(labs, name)().state, "data")
    for name in TAKERS:
        assert [*inspect.signature(getattr(labs, name)).parameters][:2] == ["X", "y"]


def test_every_light_can_be_turned_green_by_hand_on_a_callers_points():
    X = UNITS["grams beside millimeters"]
    lab, best = labs.kkt_lights(X, Y), svm.hard_margin(X, Y)
    for control, value in zip(lab.controls.values(), [*best.alpha, best.b], strict=False):
        control.value = control.step * round(value / control.step)
    assert all(ok for _, ok in lab.scene.readouts.values())


def test_a_kernel_may_still_be_the_inspectors_first_argument():
    def cubic(X, Z):
        return (X @ Z.T) ** 3

    lab = labs.kernel_inspector(cubic)
    assert lab.scene.readouts["rank"][0] == "4"
    same_picture(lab, eval(lab.code()))

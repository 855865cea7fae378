import gc
import sys
import time
import weakref

import ipywidgets as widgets
import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from svm_course.drawing import Panel, Points, Scene, handle
from svm_course.labs.kit import Data, Lab, NoAnswer, choice, log_slider, slider


def showing(**readouts):
    return Scene(Panel(Points((0, 0))), alt="A point.", readouts=readouts)


def simple(view=lambda s: showing(a=s.a), **options):
    return Lab("Simple", view, controls={"a": slider("a", 1, 0, 10, step=1)}, **options)


def test_a_fault_is_raised_and_shown_and_the_lab_recovers():
    lab = simple(lambda s: showing(inverse=1 / s.a))
    with pytest.raises(ZeroDivisionError):
        lab.controls["a"].value = 0
    assert "ZeroDivisionError" in lab.scene.notice
    lab.controls["a"].value = 4
    assert lab.scene.readouts["inverse"][0] == "0.25" and not lab.scene.notice


def test_a_newer_event_abandons_a_study():
    steps = []

    def view(s):
        for step in range(3):
            steps.append((s.a, step))
            yield showing(step=step)

    lab = simple(view)
    lab.set(a=2)
    assert lab.finish().readouts["step"][0] == "2"
    assert steps == [(1, 0), (2, 0), (2, 1), (2, 2)]


def test_linked_controls_draw_once_and_presets_follow_the_link():
    drawn = []
    lab = Lab(
        "Linked",
        lambda s: drawn.append((s.t, s.C)) or showing(),
        controls={"t": slider("t", 1, 0.1, 10), "C": log_slider("C", 1, 0.1, 10)},
        on_change={
            "t": lambda s: setattr(s, "C", 1 / s.t),
            "C": lambda s: setattr(s, "t", 1 / s.C),
        },
        presets={"Tight": {"t": 5}},
    )
    lab.controls["t"].value = 4
    lab.preset("Tight")
    assert drawn == [(1, 1), (4, 0.25), (5, 0.2)]


def test_reset_restores_ranges_options_and_mutable_state():
    controls = {"a": slider("a", 1, 0, 10), "pick": choice("pick", ["x", "y"], "y")}
    lab = Lab("Reset", lambda s: showing(), controls=controls, state={"log": []})
    controls["a"].max, controls["a"].min, controls["pick"].options = 50, 40, ["z"]
    lab.state.log.append(1)
    lab.reset()
    assert (controls["a"].min, controls["a"].max) == (0, 10)
    assert (lab.state.a, lab.state.pick, lab.state.log) == (1, "y", [])


def test_a_slider_ignores_the_browsers_rounding_but_not_a_move():
    control = slider("a", 0, 0, 10, step=1)
    control.value = 2.3
    control.value = 6.8
    for echo in (2, 7, 7):
        control.set_state({"value": echo})
        assert control.value == 6.8
    control.set_state({"value": 2})
    assert control.value == 2


def test_a_late_echo_does_not_set_an_animated_slider_back(monkeypatch):
    control = slider("b", 0, -2, 2)
    for value in (0.1, 0.2, 0.3, 0.4):
        control.value = value
        control.send_state("value")
    control.set_state({"value": 0.2})
    assert control.value == 0.4

    later = time.monotonic() + 5
    monkeypatch.setattr(time, "monotonic", lambda: later)
    control.set_state({"value": 0.3})
    assert control.value == 0.3


def test_between_two_presets_the_browser_never_hears_the_starting_value(monkeypatch):
    control, sent = slider("a", 0.3, -0.5, 1.25, 0.05), []
    lab = Lab(
        "Presets",
        lambda s: Scene(Panel(), alt="Nothing."),
        controls={"a": control},
        presets={"One": {"a": 0.75}, "Two": {"a": 0.5}},
    )
    monkeypatch.setattr(control, "_send", lambda message, buffers: sent.append(message["state"]))
    lab.preset("One")
    lab.preset("Two")
    assert [state["value"] for state in sent if "value" in state] == [0.75, 0.5]


def test_a_handle_moves_in_data_coordinates_on_a_log_axis():
    def view(s):
        return Scene(Panel(handle("h", s.h), xlim=(1, 100), ylim=(0, 4), xlog=True), alt="A knob.")

    lab = simple(view, state={"h": (2, 2)})
    move = {"type": "move", "panel": 0, "name": "h", "index": 0, "u": 0.5, "v": 0.25}
    lab.canvas._handle_custom_msg(move, [])
    assert lab.state.h == pytest.approx([10, 1])


def test_misspelled_names_are_refused():
    with pytest.raises(AttributeError, match="'b'"):
        simple().set(b=1)
    with pytest.raises(ValueError, match="no preset"):
        simple().preset("Other")


def test_use_keeps_no_old_scenes_and_makes_no_widgets():
    lab = simple()
    first, count = weakref.ref(lab.scene), len(widgets.widget._instances)
    for a in range(10):
        lab.set(a=a)
        lab.reset()
    gc.collect()
    assert first() is None and len(widgets.widget._instances) == count


def displayed(lab):
    InteractiveShell.instance()
    try:
        with capture_output() as captured:
            lab._ipython_display_()
    finally:
        InteractiveShell.clear_instance()
    return captured.outputs


@pytest.mark.parametrize("library", ["matplotlib", "PIL"])
def test_without_a_figure_library_there_is_no_still_and_no_download(library, monkeypatch):
    assert simple().canvas.formats == ["svg", "pdf"]
    monkeypatch.setitem(sys.modules, library, None)
    lab = simple()
    assert len(displayed(lab)) == 1 and lab.canvas.formats == []
    assert lab.scene._repr_mimebundle_()[0] == {"text/plain": "Figure: A point."}


def test_display_gives_the_widget_a_stable_line_and_a_still():
    live, still = displayed(simple())
    assert "application/vnd.jupyter.widget-view+json" in live.data
    assert live.data["text/plain"] == repr(simple())
    assert still.metadata["image/png"]["alt"] == "A point." and "image/png" in still.data


def test_edits_keep_long_labels_whole_and_leave_the_original():
    data = Data([[0, 0], [1, 1]], ["a", "a"], classes=["a", "longer", "longest"])
    assert data.relabeled(0).added((2, 2), 2).without(1).y.tolist() == ["longer", "longest"]
    assert data.moved(0, (5, 5)).xlim == data.xlim
    assert np.array_equal(data.X, [[0, 0], [1, 1]]) and data.y.tolist() == ["a", "a"]


def test_an_interrupt_in_a_step_keeps_the_picture_and_continue_finishes_the_study():
    interrupts = [KeyboardInterrupt]

    def view(s):
        yield showing(step=0)
        if interrupts:
            raise interrupts.pop()
        yield showing(step=1)

    lab = simple(view)
    with pytest.raises(KeyboardInterrupt) as stop:
        lab.finish()
    assert "Continue" in stop.value._render_traceback_()[0]
    for kind, step in [("next", "0"), ("continue", "0"), ("next", "1")]:
        lab.canvas._handle_custom_msg({"type": kind}, [])
        assert lab.scene.readouts["step"][0] == step


def test_with_no_answer_a_handle_keeps_its_look_and_hidden_ones_stay_hidden():
    def view(s):
        if not s.a:
            raise NoAnswer("None.")
        knobs = handle("h", s.h[:2], shape="plus", label="knob")
        return Scene(Panel(knobs, xlim=(0, 9), ylim=(0, 9)), alt="Two knobs.")

    lab = simple(view, state={"h": [(1, 1), (2, 2), (3, 3)]})
    lab.set(a=0, h=[(1, 1), (5, 5), (3, 3)])
    (knobs,) = lab.scene.legend()
    assert knobs.shape == "plus" and knobs.drag and knobs.xy.tolist() == [[1, 1], [5, 5]]


@pytest.mark.parametrize(("y", "offered"), [([0, 1], True), (None, False)])
def test_the_hint_offers_to_relabel_only_points_with_classes(y, offered):
    assert (b"relabel" in simple(data=Data([[0, 0], [1, 1]], y)).canvas.frame) == offered

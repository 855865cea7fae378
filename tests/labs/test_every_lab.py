"""Every lab is found, and put through every preset, control, button and awkward arrangement."""

import pkgutil
from pathlib import Path

import ipywidgets as widgets
import numpy as np
import pytest

from svm_course import labs
from svm_course.drawing import Points
from svm_course.drawing.marks import Cells
from tests.labs import gallery

MAKERS = {name: getattr(labs, name) for name in dir(labs)}
MAKERS |= {f"gallery_{name}": getattr(gallery, name) for name in ("own_line", "saddle", "study")}


def documented_example():
    page = (Path(__file__).parents[2] / "docs" / "writing-labs.md").read_text("utf-8")
    names = {}
    exec(page.split("## Your own lab")[1].split("```python")[1].split("```")[0], names)
    return names["price_of_slack"]()


MAKERS["documented_example"] = documented_example


@pytest.fixture(params=MAKERS)
def lab(request, caplog):
    yield MAKERS[request.param]()
    # ipywidgets logs an exception in a button's or a message's callback instead of raising it.
    assert not [record.exc_info for record in caplog.records if record.exc_info]


def check(lab):
    scene = lab.finish()
    assert scene.alt and "The lab stopped" not in scene.notice
    assert not any(text.lower() == "nan" for text, _ in scene.readouts.values()), scene.readouts
    return scene


def send(lab, **message):
    """What the browser would send."""
    lab.canvas._handle_custom_msg({"panel": 0, "u": 0.5, "v": 0.5, **message}, [])
    check(lab)


def extremes(control):
    if isinstance(control, widgets.FloatLogSlider):
        return [control.base**control.min, control.base**control.max]
    if isinstance(control, widgets.FloatSlider | widgets.IntSlider):
        return [control.min, control.max]
    if isinstance(control, widgets.Dropdown):
        return [o[1] if isinstance(o, tuple) else o for o in control.options]
    return [not control.value] if isinstance(control, widgets.Checkbox) else []


def test_no_lab_is_hidden_by_a_module():
    modules = {module.name for module in pkgutil.iter_modules(labs.__path__)}
    assert not modules & set(dir(labs))


def test_the_still_is_small_and_reset_brings_it_back(lab):
    first = check(lab)._repr_mimebundle_()[0]["image/png"]
    assert len(first) < 120_000
    for name in lab.presets:
        lab.preset(name)
        assert check(lab).export("svg").startswith(b"<?xml")
    lab.preset("Start")
    assert check(lab)._repr_mimebundle_()[0]["image/png"] == first


def test_every_control_at_its_extremes_in_every_preset(lab):
    for preset in ["Start", *lab.presets]:
        for name, control in lab.controls.items():
            lab.preset(preset)
            for value in extremes(control):
                control.value = value
                check(lab)
            if isinstance(control, widgets.Button):
                for _ in range(3):
                    lab.click(name)
                    check(lab)


def test_everything_named_can_be_clicked_and_dragged(lab):
    for number, panel in enumerate(check(lab).panels):
        if panel.name:
            turn = {"type": "turn", "dx": 0.3, "dy": -1} if panel.drag else {"type": "click"}
            send(lab, panel=number, name=panel.name, **turn)
        for mark in panel.marks:
            lab.reset()
            if isinstance(mark, Cells) and mark.name:
                send(lab, type="click", panel=number, name=mark.name, index=0, cell=[0, 0])
            if isinstance(mark, Points) and mark.name and len(mark.ids):
                target = {"panel": number, "name": mark.name, "index": int(mark.ids[0])}
                send(lab, type="click", **target)
                for u, v in [(0, 0), (0.5, 0.5), (1, 1), (1, 0)] if mark.drag else []:
                    send(lab, type="move", u=u, v=v, **target)


def test_awkward_data_is_drawn(lab):
    data = getattr(lab.state, "data", None)
    if data is None:
        return
    last = len(data.X) - 1
    awkward = [data.moved(slice(None), data.X[0]), data.moved(slice(0, 2), data.X[last])]
    if lab.editable:
        awkward += [data.without(slice(keep, None)) for keep in (0, 1, 2)]
        awkward += [data.without(np.flatnonzero(data.y == label)) for label in data.classes]
    for arrangement in awkward:
        lab.reset()
        lab.set(data=arrangement)
        assert any(isinstance(m, Points) for panel in check(lab).panels for m in panel.marks)
    assert lab.scene.export("svg")
    if lab.editable:
        for kind in ("add", "add", "relabel", "delete"):
            send(lab, type=kind, index=0)

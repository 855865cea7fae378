"""A slider reads the value in use, a lesson's numbers can be reached, and sums add up."""

import re
from decimal import Decimal
from pathlib import Path

import ipywidgets as widgets
import nbformat
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import svm_course as svm
from svm_course import labs
from svm_course.drawing import Fill, Text
from svm_course.labs.kit.readouts import adding_up

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


def sliders(lab):
    kinds = widgets.FloatSlider | widgets.FloatLogSlider | widgets.IntSlider
    return {name: control for name, control in lab.controls.items() if isinstance(control, kinds)}


def notches(control):
    """The values that the browser can send."""
    count = round((control.max - control.min) / control.step)
    positions = control.min + control.step * np.arange(count + 1)
    return 10**positions if isinstance(control, widgets.FloatLogSlider) else positions


def nearest_notch(control, value):
    scale = np.log if isinstance(control, widgets.FloatLogSlider) else np.asarray
    return notches(control)[np.abs(scale(notches(control)) - scale(value)).argmin()].item()


def as_read(control, value):
    """The number that the browser writes beside the slider."""
    return float(format(value, control.readout_format.replace("r", "g").replace("d", ".0f")))


def shown(lab, name):
    return Decimal(lab.scene.readouts[name][0].replace("−", "-"))


@pytest.mark.parametrize("name", sorted(set(dir(labs)) - {"budget_and_price"}))
def test_a_slider_reads_the_value_in_use(name):
    lab = getattr(labs, name)()
    for preset in ["Start", *lab.presets] if sliders(lab) else []:
        lab.preset(preset)
        for key, control in sliders(lab).items():
            used = getattr(lab.state, key)
            if not (key == "b" and getattr(lab.state, "solve", None) is True):  # b is an output.
                assert as_read(control, nearest_notch(control, used)) == used, (preset, key)
    for key, control in sliders(lab).items():
        control.value = moved = notches(control)[:4][-1].item()
        assert getattr(lab.state, key) == as_read(control, moved)


def instructions():
    """Each lab of a lesson, with the steps that the text after it asks for."""
    for path in sorted(NOTEBOOKS.glob("*.ipynb")):
        cells = nbformat.read(path, 4).cells
        for cell, after in zip(cells, cells[1:], strict=False):
            called = re.search(r"\blabs\.(\w+)\(", cell.source)
            if cell.cell_type == "code" and called and after.source.startswith("**Try this"):
                yield called[1], after.source.partition("<details>")[0]


def test_a_number_that_a_lesson_names_is_on_a_notch_of_its_slider():
    named = []
    for name, text in instructions():
        # A control's name in bold, and the rest of its sentence up to any other name in bold.
        phrases = re.findall(r"\*\*([^*\n]+)\*\*(?=((?:[^*.?$\n]|\.\d)*))", text)
        asked = [(label, float(n)) for label, rest in phrases for n in re.findall(r"[\d.]+", rest)]
        controls = (
            {c.description: c for c in sliders(getattr(labs, name)()).values()} if asked else {}
        )
        for label, value in asked:
            if control := controls.get(label):
                assert value in {as_read(control, at) for at in notches(control)}, (name, label)
                named.append(value)
    assert len(named) > 15 and {0.27, 0.41} <= set(named)


def test_the_budgets_sliders_mean_the_same_however_they_got_there():
    lab = labs.budget_and_price()
    for preset in ["Start", *lab.presets]:
        lab.preset(preset)
        t, C = lab.controls["t"], lab.controls["C"]
        before, read = lab.scene.readouts, nearest_notch(t, t.value)
        assert abs(read - lab.state.t) <= 0.005
        if C.readout and preset != "Too small a budget":
            assert as_read(C, nearest_notch(C, C.value)) == lab.solution.C
        t.value = read + 3 * t.step
        t.value = read
        assert lab.scene.readouts["errors"] == before["errors"]
        if " to " in before["C for this t"][0]:
            assert lab.scene.readouts["C for this t"] == before["C for this t"]


def test_the_least_budget_is_feasible_and_the_notch_below_it_is_not():
    lab = labs.budget_and_price()
    lab.set(t=5.42)
    assert not lab.scene.notice
    assert lab.state.t == pytest.approx(svm.budget_range(lab.X, lab.y)[0])
    lab.set(t=5.41)
    assert "Infeasible" in lab.scene.notice


def test_the_texts_two_prices_lie_on_one_level_step():
    lab, budgets = labs.budget_and_price(), []
    for C in (0.27, 0.33, 0.41):
        lab.controls["C"].value = nearest_notch(lab.controls["C"], C)
        assert lab.solution.C == C
        budgets.append(lab.state.t)
    assert np.ptp(budgets) == 0


def test_a_price_of_zero_is_called_zero_and_tints_no_class():
    lab = labs.budget_and_price()
    lab.preset("Slack to spare")
    price = lab.controls["C"]
    assert (price.description, price.readout) == ("price C = 0", False)
    assert not any(isinstance(m, Fill) and len(m.xy) for m in lab.scene.panels[0].marks)
    assert "a tie counts as an error" in lab.scene.notice
    lab.set(t=10)
    assert (price.description, price.readout) == ("price C", True)


@given(st.lists(st.floats(-1e5, 1e5), min_size=1, max_size=4), st.sampled_from([1e-4, 0.01, 10]))
def test_rounded_parts_add_up_to_the_rounded_sum(parts, last_digit):
    *texts, total = (Decimal(text.replace("−", "-")) for text in adding_up(parts, last_digit))
    assert sum(texts) == total and abs(float(total) - sum(parts)) <= 0.501 * last_digit
    assert np.abs(np.array(texts, dtype=float) - parts).max() <= 2.01 * last_digit


SUMS = {
    "sum_of_bumps": (["bumps up", "bumps down", "b"], "f(probe)"),
    "rising_floor": (["floor D(α)", "p* − D(α)"], "optimum p*"),
    "closing_hulls": (["margin", "margin"], "gap ‖u − v‖"),
}


@pytest.mark.parametrize("name", SUMS)
def test_readouts_that_make_a_sum_add_up(name):
    lab, (parts, total), rng = getattr(labs, name)(), SUMS[name], np.random.default_rng(0)
    for preset in ["Start", *lab.presets] * 4:
        lab.preset(preset)
        for control in [None, *sliders(lab).values()]:
            if control:
                control.value = rng.choice(notches(control)).item()
            if not lab.scene.notice:
                assert sum(shown(lab, part) for part in parts) == shown(lab, total)


def test_the_pushes_add_up_and_so_do_the_floor_and_the_gap():
    plank = labs.forces_on_a_plank()
    for height in np.linspace(-1, 0.9, 12):
        plank.set(data=plank.state.data.moved(0, (-1, height)))
        pushes = plank.scene.readouts["total push"][0].split(" against ")
        assert sum(map(Decimal, pushes)) == shown(plank, "Σα")
    lights = labs.kkt_lights()
    for alpha in (0.55, 0.65, 0.85, 1.15):
        lights.set(alpha1=alpha, alpha2=alpha, alpha3=0, b=-1)
        texts = [m.text[0] for m in lights.scene.panels[2].marks if isinstance(m, Text)]
        ceiling, floor = (Decimal(text.split()[1].replace("−", "-")) for text in texts)
        assert ceiling - floor == shown(lights, "gap") > 0

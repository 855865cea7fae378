import re
from concurrent.futures import ThreadPoolExecutor

import matplotlib as mpl
import pytest

from svm_course.drawing import Fill, Panel, Scene, static

HATCHED = Scene(Panel(Fill([(0, 0), (1, 0), (0, 1)], opacity=0.35, hatch=True)), alt="A triangle.")


def test_an_svg_fades_its_hatching_once():
    svg = HATCHED.export("svg").decode()
    (area,) = re.findall(r'style="fill: url\(#h[^"]*"', svg)
    (lines,) = re.findall(r"<pattern.*</pattern>", svg, re.DOTALL)
    opacities = re.findall(r"[ ;](?:fill-)?opacity: ([\d.]+)", area)
    opacities += re.findall(r"stroke-opacity: ([\d.]+)", lines)
    assert [float(opacity) for opacity in opacities] == pytest.approx([0.35])


def test_exports_at_once_agree_and_leave_the_settings_as_they_were():
    before, alone = dict(mpl.rcParams.copy()), HATCHED.export("svg")
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(HATCHED.export, ["svg"] * 4)) == {alone}
    assert all(mpl.rcParams[name] == before[name] for name in ("svg.hashsalt", "hatch.linewidth"))


def test_a_setting_that_a_cell_changes_during_an_export_stays_changed(monkeypatch):
    def figure_while_a_cell_runs(scene, figure=static.figure):
        monkeypatch.setitem(mpl.rcParams, "lines.linewidth", 7)
        return figure(scene)

    monkeypatch.setattr(static, "figure", figure_while_a_cell_runs)
    HATCHED.export("svg")
    assert mpl.rcParams["lines.linewidth"] == 7

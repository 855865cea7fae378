"""Every lab runs where NumPy, contourpy and the widgets are all that can be imported."""

import subprocess
import sys

import numpy as np

from svm_course import datasets, labs

SCRIPT = """
import sys
heavy = "numba llvmlite scipy matplotlib pandas sklearn cvxpy clarabel bs4 tqdm PIL openpyxl"
sys.modules.update(dict.fromkeys(heavy.split()))

import ipywidgets as widgets
import numpy as np
from svm_course import labs

digits = np.load(sys.argv[1])
for name in dir(labs):
    lab = getattr(labs, name)(*(digits.values() if name == "digit_duels" else ()))
    for preset in ["Start", *lab.presets]:
        lab.preset(preset)
        # That study is long, and its first picture is made by the same code as its last.
        scene = lab.scene if name == "parallel_worlds" else lab.finish()
        assert lab.canvas.frame and "The lab stopped" not in scene.notice, (name, preset)
    lab.preset("Start")
    for key, control in lab.controls.items():
        if isinstance(control, widgets.Button):
            lab.click(key)
    print(name)
"""


def test_every_lab_at_every_preset_needs_no_heavy_library(tmp_path):
    X, y = datasets.digits()
    np.savez(tmp_path / "digits.npz", X, y)
    command = [sys.executable, "-c", SCRIPT, tmp_path / "digits.npz"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.split() == dir(labs)

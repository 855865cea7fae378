import importlib
import json
import sys

import pytest
import zmq
from jupyter_client.manager import KernelManager
from jupyter_server.services.kernels.kernelmanager import MappingKernelManager

from svm_course.cli import launch
from svm_course.cli.kernels import OwnPython

ENCRYPT = "--MappingKernelManager.transport_encryption=auto"


def test_python3_is_this_python_whatever_else_has_taken_the_name(tmp_path):
    for name in ("python3", "other"):
        (tmp_path / name).mkdir()
        spec = {"argv": ["/elsewhere/python"], "display_name": name, "language": "python"}
        (tmp_path / name / "kernel.json").write_text(json.dumps(spec))
    manager = OwnPython(kernel_dirs=[str(tmp_path)])
    listed = {name: found["spec"]["argv"][0] for name, found in manager.get_all_specs().items()}
    assert listed == {"python3": sys.executable, "other": "/elsewhere/python"}
    assert manager.get_kernel_spec("python3").argv[0] == sys.executable


@pytest.mark.skipif(not launch.can_encrypt(), reason="This Jupyter is too old to encrypt.")
@pytest.mark.parametrize("lacking", [KernelManager, MappingKernelManager, zmq])
def test_encryption_is_asked_for_unless_a_library_lacks_it(lacking):
    with pytest.MonkeyPatch.context() as patch:
        if lacking is zmq:
            patch.setattr(zmq, "has", lambda feature: False)
        else:
            patch.delattr(lacking, "transport_encryption")
        assert ENCRYPT not in importlib.reload(launch).SERVER_OPTIONS
    assert ENCRYPT in importlib.reload(launch).SERVER_OPTIONS


def test_an_old_jupyter_is_named_with_the_way_to_upgrade(monkeypatch, tmp_path, capsys):
    versions, started = {"ipywidgets": "7.7.1", "ipykernel": "6.17.1"}, []
    monkeypatch.setattr(launch, "version", versions.get)
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", started.append)
    with pytest.raises(SystemExit, match="ipywidgets 7.*pip install --upgrade"):
        launch.launch(tmp_path / "00_start.ipynb", [])
    versions["ipywidgets"] = "8.1.0"
    launch.launch(tmp_path / "00_start.ipynb", [])
    assert len(started) == 1 and "cannot encrypt" in capsys.readouterr().err

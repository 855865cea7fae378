"""Open a notebook in JupyterLab."""

import sys
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

import zmq
from jupyter_client.manager import KernelManager
from jupyter_server.services.kernels.kernelmanager import MappingKernelManager


def can_encrypt() -> bool:
    """Whether this Jupyter can encrypt a kernel's sockets. Older ones refuse the option."""
    managers = (KernelManager, MappingKernelManager)
    return zmq.has("curve") and all(hasattr(m, "transport_encryption") for m in managers)


# The course's server differs from a plain JupyterLab in these, on a laptop and on a hub.
SERVER_OPTIONS = [
    f"--LabApp.app_settings_dir={Path(__file__).with_name('settings')}",
    f"--LabApp.extra_labextensions_path={Path(__file__).with_name('extensions')}",
    "--LabApp.extension_manager=readonly",  # Its default would reach for the network.
    "--ServerApp.kernel_spec_manager_class=svm_course.cli.kernels.OwnPython",
    "--ServerApp.kernel_websocket_connection_class=svm_course.cli.connection.PromptConnection",
]
if can_encrypt():
    # Without this, any account on the machine can listen to a kernel's output.
    SERVER_OPTIONS.append("--MappingKernelManager.transport_encryption=auto")


def jupyter_arguments(notebook: Path, extra: list[str]) -> list[str]:
    """Serve the notebook's folder. The address and the token are left to Jupyter."""
    return [
        f"--ServerApp.root_dir={notebook.parent.resolve()}",
        f"--LabApp.default_url=/lab/tree/{quote(notebook.name)}",
        *SERVER_OPTIONS,
        *extra,
    ]


def launch(notebook: Path, extra: list[str]) -> None:
    """Run JupyterLab until the user stops it."""
    from jupyterlab.labapp import LabApp

    upgrade = "pip install --upgrade ipywidgets ipykernel jupyter_client jupyter_server"
    if version("ipywidgets").startswith("7."):
        raise SystemExit(
            f"JupyterLab cannot show labs with this Python's ipywidgets 7. Run `{upgrade}`, or "
            f"open the lessons in {notebook.parent} with your own Jupyter Notebook."
        )
    if not can_encrypt() or tuple(map(int, version("ipykernel").split(".")[:2])) < (7, 4):
        print(
            "This Jupyter cannot encrypt its kernels, so other accounts on this machine can read "
            f"their output. To mend that, run `{upgrade}`.",
            file=sys.stderr,
        )
    LabApp.launch_instance(jupyter_arguments(notebook, extra))

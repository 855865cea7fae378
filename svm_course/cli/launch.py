"""Open a notebook in JupyterLab."""

from pathlib import Path
from urllib.parse import quote

# The course's server differs from a plain JupyterLab in these, on a laptop and on a hub.
SERVER_OPTIONS = [
    f"--LabApp.app_settings_dir={Path(__file__).with_name('settings')}",
    "--LabApp.extension_manager=readonly",  # Its default would reach for the network.
    "--ServerApp.jpserver_extensions=svm_course.cli.deck=True",
    "--ServerApp.kernel_websocket_connection_class=svm_course.cli.connection.PromptConnection",
    # Without this, any account on the machine can listen to a kernel's output.
    "--MappingKernelManager.transport_encryption=auto",
]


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

    LabApp.launch_instance(jupyter_arguments(notebook, extra))

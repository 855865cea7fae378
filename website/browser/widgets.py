"""Let ipywidgets run with no Jupyter kernel: its messages go straight to the page."""

import sys
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

Post = Callable[[dict[str, Any], Sequence[Any]], None]


def connect(post: Post) -> None:
    """Send every widget's messages through `post(message, buffers)`."""
    import comm

    class Comm(comm.base_comm.BaseComm):
        def publish_msg(
            self,
            msg_type: str,
            data: Any = None,
            metadata: Any = None,
            buffers: Any = None,
            **_: Any,
        ) -> None:
            message = {"kind": msg_type, "comm": self.comm_id, "data": data, "metadata": metadata}
            post(message, buffers or ())

    comm.create_comm = Comm


def deliver(comm_id: str, data: Any, buffers: Sequence[memoryview]) -> None:
    """Hand a message from the page to its widget."""
    import comm

    if receiver := comm.get_comm_manager().get_comm(comm_id):
        receiver.handle_msg({"content": {"data": data}, "buffers": buffers})


def do_without_ipython() -> None:
    """ipywidgets imports IPython, which is large, only to learn here that no shell is running."""
    ipython = ModuleType("IPython")
    vars(ipython).update(
        get_ipython=lambda: None,
        display=lambda *_, **__: None,
        clear_output=lambda *_, **__: None,
        InteractiveShell=None,
    )
    for part in ("", ".display", ".core", ".core.interactiveshell"):
        sys.modules[f"IPython{part}"] = ipython

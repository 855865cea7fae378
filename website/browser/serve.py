"""Answer the page's requests. Each is JSON with an `id`, and `do` names the function to call."""

import json
import traceback
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

from website.browser import cells, widgets

_namespaces: dict[str, cells.Namespace] = {}


def lab(source: str, earlier: list[str]) -> str:
    """Run a cell that shows a lab, and give the id of its widget."""
    namespace = cells.prepared(source, earlier)
    widget = cells.run(source, namespace)
    _namespaces[widget.model_id] = namespace
    return widget.model_id


def follow_up(source: str, widget: str) -> str:
    """Run a cell that reads from a lab, such as `lab.solution`, and give its output as HTML."""
    from website.browser.markup import output

    return output(cells.run(source, _namespaces[widget]))


# The modules are imported when first asked for, so that the first lab does not wait for them.
_REQUESTS = {
    "lab": "serve",
    "follow_up": "serve",
    "check": "answers",
    "check_problem": "answers",
    "pose": "problems",
}


def listener(send: Callable[[str, Any], None]) -> Callable[[str, Any], None]:
    """The function that hears the page, given the one that speaks to it."""
    from pyodide.ffi import to_js

    def post(message: dict[str, Any], buffers: Sequence[Any] = ()) -> None:
        send(json.dumps(message), to_js([bytes(buffer) for buffer in buffers]))

    def hear(text: str, buffers: Any) -> None:
        request = json.loads(text)
        number, kind = request.pop("id"), request.pop("do")
        try:
            if kind == "comm":
                arrays = [memoryview(buffer.to_bytes()) for buffer in buffers]
                widgets.deliver(request["comm"], request["data"], arrays)
                post({"id": number})
            else:
                module = import_module(f"{__package__}.{_REQUESTS[kind]}")
                post({"id": number, "answer": getattr(module, kind)(**request)})
        except Exception as error:
            traceback.print_exc()
            post({"id": number, "error": f"{type(error).__name__}: {error}"})

    widgets.do_without_ipython()
    widgets.connect(post)
    return hear

"""A button that uploads one file."""

from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets


class Upload(anywidget.AnyWidget, widgets.FileUpload):
    """A `FileUpload` that sends no more than the first `most_bytes` of a file.

    Jupyter's server drops a message of over 10 MiB without a word, so with the stock button a
    large file would never arrive to be refused, and the lab would go on showing the last one.
    """

    _esm = Path(__file__).with_suffix(".js").read_text("utf-8")
    most_bytes = traitlets.Int().tag(sync=True)
    if widgets.FileUpload.value.read_only:  # In ipywidgets 7, the browser cannot set the value.
        value: Any = traitlets.List().tag(sync=True, echo_update=False)

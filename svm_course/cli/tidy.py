"""Strip an executed notebook of all that varies between runs or needs a live kernel."""

import re
from collections import Counter

from nbformat import NotebookNode, from_dict

from svm_course.cli.lessons import KERNEL, code_cells
from svm_course.exercises.kit.naming import fingerprint

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

_NOTEBOOK_METADATA = {
    "kernelspec": KERNEL,
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
_CELL_METADATA = {"alt", "jupyter", "tags", "timed_code"}
# A progress bar of tqdm ends in "3/10 [00:01<00:02, ...]" or, with no total, "3it [00:01, ...]".
_BAR = re.compile(r"\d+(/\d+|\w*) \[\d\d:\d\d[<,][^]]*\]\s*$")


def tidy(notebook: NotebookNode) -> None:
    """Tidy the notebook in place."""
    notebook.metadata, notebook.nbformat_minor = from_dict(_NOTEBOOK_METADATA), 5
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        seen[cell.source] += 1
        cell.id = fingerprint(f"{seen[cell.source]} {cell.source}")
        cell.metadata = {k: v for k, v in cell.metadata.items() if k in _CELL_METADATA and v}
    for cell in code_cells(notebook):
        cell.outputs = lasting_outputs(cell.outputs)
        for output in cell.outputs:
            if "execution_count" in output:
                output.execution_count = cell.execution_count
            if "alt" in cell.metadata and "image/png" in output.get("data", {}):
                output.metadata.setdefault("image/png", {})["alt"] = cell.metadata["alt"]


def lasting_outputs(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """The outputs without progress bars and widget views, and with adjacent streams joined."""
    kept: list[NotebookNode] = []
    for output in map(from_dict, outputs):
        if _is_progress_bar(output):
            continue
        if output.output_type == "stream" and kept and kept[-1].get("name") == output.name:
            kept[-1].text += output.text
        elif "data" not in output or output.data.keys() - {WIDGET_VIEW}:
            output.get("data", {}).pop(WIDGET_VIEW, None)
            kept.append(output)
    return kept


def _is_progress_bar(output: NotebookNode) -> bool:
    if output.get("name") == "stderr":
        return all(_BAR.search(line) for line in output.text.splitlines() if line.strip())
    data = output.get("data", {})
    return WIDGET_VIEW in data and bool(_BAR.search(data.get("text/plain", "")))

"""The upload lab: the reader's own table, from its file to a cross-validated model."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import ipywidgets as widgets
import numpy as np

from svm_course import datasets
from svm_course import drawing as draw
from svm_course._support.display import html_table
from svm_course._support.inputs import listing
from svm_course.datasets import AmbiguityError, Sheet, Table
from svm_course.drawing import Panel, Scene
from svm_course.labs.in_practice.table_pictures import HEIGHT, flattened, result, under_way
from svm_course.labs.kit import Lab, State, choice
from svm_course.labs.kit.upload import Upload
from svm_course.selection.whole_table import prepared, study_steps
from svm_course.tables.names import find
from svm_course.tables.upload import MAX_BYTES

TABLE_OPTIONS = {"ignore", "missing_labels", "merge_case"}  # the others are for `read_sheet`
NUMERIC = {"numbers", "true/false", "identifiers"}
ADVISED = re.compile(
    r"\b(missing|missing_labels|merge_case|header_row|separator|decimal|encoding)="
)
NO_CHOICE = ("Choose…", None)


def your_table(source: Any = None, label: str | None = None, **options: Any) -> Lab:
    """Upload a table, choose its label and columns, and get a tuned, cross-validated model.

    Until a file is uploaded the lab shows `source`, or the penguins if given no source or options.
    `options` are those of `read_table`, such as `missing=[-999]`, and hold for uploads too. In the
    next cell, `lab.state.table` has the rows in use, and `lab.solution.predict(Z)` takes the
    file's own units.
    """
    if source is None and not options:
        source, label = datasets.penguins_csv(), label or "species"

    def view(s: State) -> Iterator[Scene]:
        s.table, s.notes = None, ""
        s.show(answer=False)
        try:
            if s.sheet is None:
                _open(s, s.upload or source, None if s.upload else label, options)
            s.table = _chosen_table(s, options)
        except AmbiguityError as doubt:
            yield _ask(s, doubt)
        except ValueError as error:
            yield _notice(s, " ".join([str(error), *_how_to_follow(str(error))]))
        else:
            yield from _study(s)

    def start_over(s: State) -> None:
        s.sheet, s.answers = None, {}
        _offer_labels(s, [])

    def settle(s: State) -> None:
        if s.answer is not None:
            s.answers = {**s.answers, s.doubt.option: s.answer}
            if s.doubt.option not in TABLE_OPTIONS:
                s.sheet = None

    return Lab(
        "Your own table",
        view,
        controls=_controls(),
        state={"sheet": None, "answers": {}, "doubt": None},
        on_change={"upload": start_over, "answer": settle, "label": _offer_columns},
        hint=f"Upload a CSV, TSV or xlsx file of up to {MAX_BYTES // 10**6} MB. "
        "To pick several columns, click with Ctrl or ⌘ held.",
    )


def _controls() -> dict[str, widgets.Widget]:
    return {
        "upload": Upload(
            description="Upload", most_bytes=MAX_BYTES + 1, layout={"max_width": "9em"}
        ),
        "answer": choice("Read it with", [NO_CHOICE]),
        "label": choice("Label", [NO_CHOICE]),
        "columns": widgets.SelectMultiple(description="Columns", rows=5),
        "notes": widgets.HTML(layout={"flex": "1 1 100%", "max_width": "100%", "order": "1"}),
    }


def _fill_menu(menu: widgets.Dropdown, entries: Iterable[tuple[str, Any]]) -> None:
    menu.index = 0
    menu.options = [NO_CHOICE, *entries]


def _fill_columns(s: State, names: list[str], picked: list[str]) -> None:
    s.columns = ()  # The browser would look for the old selection among the new options.
    s.controls["columns"].options = names
    s.columns = picked


def _offer_labels(s: State, names: list[str]) -> None:
    _fill_menu(s.controls["label"], zip(names, names, strict=True))
    _fill_columns(s, [], [])


def _open(s: State, source: Any, label: str | None, options: dict[str, Any]) -> None:
    """Read the file. Choices made before an ambiguity was settled stay as they were."""
    if source is None:
        raise ValueError("Press Upload, and choose the file to read with these options.")
    settled = {k: v for k, v in (options | s.answers).items() if k not in TABLE_OPTIONS}
    s.sheet = datasets.read_sheet(source, **settled)
    names = list(s.sheet.kinds)
    if s.label not in names:
        _offer_labels(s, names)
        s.label = None if label is None else names[find(label, names, "column")]
        _offer_columns(s)


def _offer_columns(s: State) -> None:
    """List the columns of numbers other than the label, keeping what the reader has picked."""
    others = [c for c in (s.sheet.columns if s.sheet else ()) if c.name != s.label]
    listed, picked = s.controls["columns"].options, s.columns
    kept = [c.name for c in others if (c.name in picked if c.name in listed else c.is_feature)]
    _fill_columns(s, [c.name for c in others if c.kind in NUMERIC], kept)


def _chosen_table(s: State, options: dict[str, Any]) -> Table:
    if s.label is None:
        raise ValueError("Under Label, choose the column to predict.")
    if s.controls["columns"].options and not s.columns:
        raise ValueError("Under Columns, choose at least one column to predict from.")
    settled = {k: v for k, v in (options | s.answers).items() if k in TABLE_OPTIONS}
    return prepared(s.sheet.table(s.label, s.columns or None, **settled))


def _ask(s: State, doubt: AmbiguityError) -> Scene:
    s.doubt = doubt
    answers = [(f"{doubt.option}={value!r}", value) for value in doubt.choices]
    _fill_menu(s.controls["answer"], answers)
    s.show(answer=True)
    return _notice(s, f"{doubt} You can choose under “Read it with”.")


def _how_to_follow(advice: str) -> Iterator[str]:
    """The reader's advice names options of `read_table`. Say what becomes of them in the lab."""
    if "ignore=" in advice:
        yield "Here, instead of ignore=, click the column under Columns with Ctrl or ⌘ held."
    if found := ADVISED.search(advice):
        yield (
            f"An option goes in this cell's call, as in labs.your_table({found[0]}…). "
            "Then run the cell and upload again."
        )


def _notice(s: State, text: str) -> Scene:
    if s.sheet:
        kinds = listing((f"{name} ({kind})" for name, kind in s.sheet.kinds.items()), 100, show=str)
        _write_notes(s, s.sheet.name, f"Columns: {kinds}.", *s.sheet.notes)
    # Two panels, as in a result, keep the controls below the picture.
    return Scene(Panel(axes=False), Panel(axes=False), alt=text, notice=text, height=HEIGHT)


def _write_notes(s: State, caption: str, *notes: str) -> None:
    answers = [f"Read with {k}={v!r}. Reset asks again." for k, v in s.answers.items()]
    lines = (*notes, *_how_to_follow(" ".join(notes)), *answers)
    table = html_table([], [[line] for line in lines], caption)
    s.notes = f'<div style="line-height:1.25">{table}</div>'


def _left_out(sheet: Sheet, table: Table) -> str:
    used = {table.label_name, *table.feature_names}
    unused = [c for c in sheet.columns if c.name not in used]
    reasons = (f"{c.name} ({'not chosen' if c.is_feature else c.kind})" for c in unused)
    return listing(reasons, 100, show=str) or "none"


def _study(s: State) -> Iterator[Scene]:
    table = s.table
    caption = f"{table.name}: using {len(table.y):,} of {len(s.sheet.rows):,} rows"
    notes = [f"Columns left out: {_left_out(s.sheet, table)}.", *table.notes]
    _write_notes(s, caption, *notes)
    xy, axes = flattened(table)
    points = Panel(draw.by_class(xy, table.y), **axes)
    for step in study_steps(table):
        yield under_way(step, points)
    assert step.final
    s.solution = step.final
    if lost := np.setdiff1d(table.y, step.final.best.predictions).tolist():
        advice = "A rare class may need class weights, which this lab does not use."
        _write_notes(s, caption, *notes, f"No row was predicted to be {listing(lost)}. {advice}")
    yield result(table, step.final, xy, axes)

"""The upload lab: the reader's own table, from its file to a cross-validated model."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext, suppress
from typing import Any

import ipywidgets as widgets

from svm_course import datasets
from svm_course import drawing as draw
from svm_course._support.display import html_table
from svm_course._support.inputs import listing
from svm_course.datasets import Sheet, Table
from svm_course.drawing import Panel, Scene
from svm_course.labs.in_practice.table_pictures import HEIGHT, flattened, result, under_way
from svm_course.labs.kit import Lab, State, choice
from svm_course.labs.kit.upload import Upload
from svm_course.selection.whole_table import prepared, study_steps
from svm_course.tables.advice import Advice, Fix
from svm_course.tables.names import find
from svm_course.tables.source import MAX_BYTES, load

PICKS = {"label", "features", "ignore"}  # These options only set the controls at the start.
TABLE_OPTIONS = {"missing_labels", "merge_case"}
SHEET_OPTIONS = {"sheet", "header_row", "separator", "decimal", "encoding", "missing"}
NO_CHOICE = ("Choose…", "")  # With a value of None, a menu would show nothing.
GOALS = {"fewest errors": False, "balanced accuracy": True}


def your_table(
    source: Any = None, label: str | None = None, features: Any = None, **options: Any
) -> Lab:
    """Upload a table, choose its label and columns, and get a tuned, cross-validated model.

    Until a file is uploaded the lab shows `source`, or the penguins if given no source or options.
    The other arguments are those of `read_table`, such as `missing=[-999]`. They hold for `source`
    or else for the first upload, and for later uploads of the same name. In the next cell,
    `lab.state.table` has the rows in use, and `lab.solution.predict(Z)` takes the file's own units.
    """
    if unknown := options.keys() - PICKS - TABLE_OPTIONS - SHEET_OPTIONS:
        known = listing(sorted(PICKS | TABLE_OPTIONS | SHEET_OPTIONS), show=str)
        raise TypeError(f"There is no option {listing(sorted(unknown))}. Choose from {known}.")
    if source is None and features is None and not options:
        source, label = datasets.penguins_csv(), label or "species"
    given = {"label": label, "features": features, **options}
    own: dict[str, Any] = {}  # This gets the name and content of the file that `given` belongs to.

    def file_and_options(s: State) -> tuple[dict[str, Any], dict[str, Any]]:
        upload = s.upload and dict(zip(("name", "content"), load(s.upload), strict=True))
        if not own and source is not None:
            # An open file can be read only once, and one that is missing must not block uploads.
            with suppress(ValueError) if upload else nullcontext():
                own.update(zip(("name", "content"), load(source), strict=True))
        elif not own and upload:
            own.update(upload)
        if not (file := upload or own):
            raise ValueError("Press Upload, and choose the file to read with these options.")
        return file, given if file["name"] == own.get("name") else {}

    def view(s: State) -> Iterator[Scene]:
        s.table, s.notes = None, ""
        try:
            if s.sheet is None:
                file, s.options = file_and_options(s)
                _open(s, file)
            s.table = _chosen_table(s)
        except ValueError as error:
            yield _notice(s, error)
        else:
            yield from _study(s)

    def start_over(s: State) -> None:
        s.sheet, s.answers = None, {}
        _offer_labels(s, [])

    def settle(s: State) -> None:
        if index := s.controls["answer"].index:
            aim, option, value = s.fixes[index - 1]
            s.answers = {**s.answers, option: (aim, value)}
            if option in SHEET_OPTIONS:
                s.sheet = None

    return Lab(
        "Your own table",
        view,
        controls=_controls(),
        state={"sheet": None, "options": {}, "answers": {}, "fixes": []},
        on_change={"upload": start_over, "answer": settle, "label": _offer_columns},
        hint=f"Upload a CSV, TSV, xlsx or LIBSVM file of up to {MAX_BYTES // 10**6} MB. "
        "To pick several columns, click with Ctrl or ⌘ held.",
    )


def _controls() -> dict[str, widgets.Widget]:
    return {
        "upload": Upload(
            description="Upload", most_bytes=MAX_BYTES + 1, layout={"max_width": "9em"}
        ),
        "label": choice("Label", [NO_CHOICE]),
        "columns": widgets.SelectMultiple(description="Columns", rows=7),
        "balanced": choice("Tune for", GOALS),
        "answer": choice("Reading", [NO_CHOICE]),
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


def _options(s: State, keys: set[str]) -> dict[str, Any]:
    """The file's options of one sort, with the reader's answers in place of the call's."""
    options = s.options | {option: value for option, (_, value) in s.answers.items()}
    return {key: value for key, value in options.items() if key in keys}


def _open(s: State, file: dict[str, Any]) -> None:
    """Read the file. Choices made before a question about it was answered stay as they were."""
    s.sheet = datasets.read_sheet(file, **_options(s, SHEET_OPTIONS))
    names = list(s.sheet.kinds)
    if list(s.controls["label"].options[1:]) == list(zip(names, names, strict=True)):
        return _offer_columns(s)
    _offer_labels(s, names)
    label, features, ignore = (s.options.get(key) for key in ("label", "features", "ignore"))
    try:
        s.label = (s.sheet.label or "") if label is None else names[find(label, names, "column")]
    finally:  # After a misspelled name, the reader can still go on with the controls.
        _offer_columns(s)
    offered = set(s.controls["columns"].options)
    s.columns = [c.name for c in s.sheet.choose(features, ignore) if c.name in offered]


def _offer_columns(s: State) -> None:
    """List the columns other than the label, keeping what the reader has picked."""
    others = [c for c in (s.sheet.columns if s.sheet else ()) if c.name != s.label]
    listed, picked = set(s.controls["columns"].options), set(s.columns)
    kept = [c.name for c in others if (c.name in picked if c.name in listed else c.is_feature)]
    _fill_columns(s, [c.name for c in others], kept)


def _chosen_table(s: State) -> Table:
    if not s.label:
        raise ValueError("Under Label, choose the column to predict.")
    if s.controls["columns"].options and not s.columns:
        raise ValueError("Under Columns, choose at least one column to predict from.")
    return prepared(s.sheet.table(s.label, s.columns or None, **_options(s, TABLE_OPTIONS)))


def _in_the_lab(message: str, fixes: list[Fix]) -> str:
    """The message with its advice put in terms of the controls. Adds to the menu's `fixes`."""
    if not isinstance(message, Advice):
        return message
    steps, aims = [message.fact], []
    for aim, option, value in message.fixes:
        if option == "ignore":
            which = "it" if len(value) == 1 else "each"
            steps.append(f"To {aim}, click {which} under Columns with Ctrl or ⌘ held.")
        elif value is not ...:
            fixes += [(aim, option, value)] * (value not in [known for _, _, known in fixes])
            aims.append(aim)
    if aims:
        steps.append(f"Under Reading, you can choose to {' or '.join(aims)}.")
    return " ".join(dict.fromkeys(steps))


def _tell(s: State, caption: str, notes: Iterable[str], error: str = "") -> str:
    """Write the notes and offer their fixes in the menu. Returns the error in the lab's terms."""
    s.fixes = []
    error, *lines = [_in_the_lab(message, s.fixes) for message in (error, *notes)]
    lines += [f"You chose to {aim}. Reset undoes that." for aim, _ in s.answers.values()]
    _fill_menu(s.controls["answer"], [(aim, value) for aim, _, value in s.fixes])
    s.show(answer=bool(s.fixes))
    if lines:
        table = html_table([], [[line] for line in lines], caption)
        s.notes = f'<div style="line-height:1.25">{table}</div>'
    return error


def _notice(s: State, error: ValueError) -> Scene:
    caption, notes = "", []
    if s.sheet:
        kinds = listing((f"{name} ({kind})" for name, kind in s.sheet.kinds.items()), 100, show=str)
        caption, notes = s.sheet.name, [f"Columns: {kinds}.", *s.sheet.notes]
    advice = next((part for part in error.args if isinstance(part, Advice)), None)
    text = _tell(s, caption, notes, advice or str(error))
    # Two panels, as in a result, keep the controls below the picture.
    return Scene(Panel(axes=False), Panel(axes=False), alt=text, notice=text, height=HEIGHT)


def _left_out(sheet: Sheet, used: set[str]) -> str:
    unused = [c for c in sheet.columns if c.name not in used]
    reasons = (f"{c.name} ({'not chosen' if c.is_feature else c.kind})" for c in unused)
    return listing(reasons, 100, show=str) or "none"


def _study(s: State) -> Iterator[Scene]:
    table = s.table
    caption = f"{table.name}: using {len(table.y):,} of {len(s.sheet.rows):,} rows"
    notes = [f"Columns left out: {_left_out(s.sheet, {s.label, *s.columns})}.", *table.notes]
    _tell(s, caption, notes)
    xy, axes = flattened(table)
    points = Panel(draw.by_class(xy, table.y), **axes)
    for step in study_steps(table, s.balanced):
        yield under_way(step, points)
    assert step.final
    s.solution = step.final
    recall, sizes = step.final.best.recall, step.final.best.confusion.sum(axis=1)
    rare = [name for name, size in zip(recall, sizes, strict=True) if 2 * size < sizes.max()]
    if missed := [name for name in rare if recall[name] < 0.5]:
        advice = "" if s.balanced else " For a rare class, set “Tune for” to balanced accuracy."
        _tell(s, caption, [*notes, f"Most rows of class {listing(missed)} were missed.{advice}"])
    yield result(table, step.final, xy, axes)

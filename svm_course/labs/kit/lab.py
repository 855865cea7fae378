"""A lab: a function from state to Scene, with the controls and the canvas that drive it."""

import re
import threading
import time
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import ExitStack
from copy import deepcopy
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import numpy as np
from IPython.display import display

from svm_course.drawing import Scene, class_color, class_shape
from svm_course.drawing.canvas import Canvas, encode
from svm_course.drawing.classifier import class_names
from svm_course.drawing.scene import can_export

from . import pointer
from .controls import button, choice
from .data import NAME
from .keeping import START, Keeper
from .no_answer import explanation, scene_without_answer
from .state import State

View = Callable[[State], Scene | Iterator[Scene]]
Action = Callable[[State], Any]

_UNASKED_INTERVAL = 0.2  # The least seconds between two frames while `finish` runs.
_EDIT_HINT = "Drag a point, or click an empty spot to add one. Select one to {} it."
_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class Stopped(KeyboardInterrupt):
    """An interrupt in the middle of a lab's work. A notebook shows one line for it."""

    def _render_traceback_(self) -> list[str]:
        return ["The lab was stopped. To go on, press its Continue button or run this cell again."]


class Lab(widgets.Box):
    """A live picture with its controls.

    view: gives the Scene for a state. A study yields one Scene after another instead, and is
        abandoned when the state changes.
    controls: widgets by the name of the state that each sets.
    data: the editable points, as a `Data` or a `Table`. With `edit=False` they can be dragged and
        clicked, but not added, deleted or relabeled.
    state: any other starting values, such as handles' positions or a `Camera`.
    presets: for each name, the values that differ from the start. They are about the lab's built-in
        points, so they are left out if `data` comes from `own_points`, unless `keep_presets`.
    on_change: for the name of a control, a handle or "data", `f(s)` to call when the reader has
        changed it.
    on_click: for the name of a button, `f(s)`; for that of points, an image or a panel,
        `f(s, click)`. To animate, `f` yields after each step the seconds to wait.
    hint: one line that tells the reader what to do with the picture.
    """

    def __init__(
        self,
        title: str,
        view: View,
        *,
        controls: Mapping[str, widgets.Widget] | None = None,
        data: Any = None,
        edit: bool = True,
        state: Mapping[str, Any] | None = None,
        presets: Mapping[str, Mapping[str, Any]] | None = None,
        keep_presets: bool = False,
        on_change: Mapping[str, Action] | None = None,
        on_click: Mapping[str, Callable[..., Any]] | None = None,
        hint: str = "",
    ) -> None:
        super().__init__()
        if getattr(data, "own", False) and not keep_presets:
            presets = None
        self.title, self.controls, self.presets = title, dict(controls or {}), dict(presets or {})
        self.state, self.canvas = State(self.controls), Canvas()
        self._view, self._on_change, self._on_click = view, on_change or {}, on_click or {}
        self.editable = edit and data is not None
        edits = "delete" if getattr(data, "y", None) is None else "relabel or delete"
        self._hint = hint or (_EDIT_HINT.format(edits) if self.editable else "")
        self._start = {**(state or {}), **({} if data is None else {NAME: data})}
        self._settings = {name: _settings(control) for name, control in self.controls.items()}
        self._menu = choice("Preset", [START, *self.presets])
        self._reset = button("Reset")
        self.keeper = Keeper(self.state, self._start, self.canvas)
        self._frames: Iterator[float | None] = iter(())
        self._scene: Scene | None = None
        self._token, self._count = None, 0
        self._pause: float | None = None  # The seconds until the next frame, if there is one.
        self._working = self._stopped = self._finishing = False
        # Some versions of JupyterLab handle widgets' messages on a thread beside running cells.
        self._lock = threading.RLock()
        self.reset()
        self._connect()
        self._lay_out()

    @property
    def scene(self) -> Scene:
        """The picture now showing."""
        assert self._scene
        return self._scene

    @property
    def X(self) -> np.ndarray:
        """A copy of the points now in the lab."""
        return self.state.data.X.copy()

    @property
    def y(self) -> Any:
        """A copy of their labels."""
        return deepcopy(self.state.data.y)

    @property
    def solution(self) -> Any:
        """The solution now showing, or None where there is none."""
        return self.state.solution

    def reset(self) -> None:
        """Go back to the start of the chosen preset."""
        self._announce(partial(self._act, self._restore))

    def preset(self, name: str) -> None:
        """Jump to a preset."""
        if name not in self._menu.options:
            raise ValueError(f"There is no preset {name!r}. Choose from {self._menu.options}.")
        if name == self._menu.value:
            self.reset()
        self._menu.value = name

    def code(self) -> str:
        """The line of code that makes this lab again, in its present state."""
        return self.keeper.code()

    def resume(self, preset: str = START, /, **changes: Any) -> "Lab":
        """Start from a preset with these changes, as `code` writes them. Reset comes back there."""
        self.preset(preset)
        self.keeper.keep(preset, changes)
        self.preset(START)
        return self

    def set(self, **values: Any) -> None:
        """Change controls or other state as the reader would, and draw once."""

        def change(s: State) -> None:
            for name, value in values.items():
                getattr(s, name)  # A misspelled name must not pass in silence.
                setattr(s, name, value)
                self._changed(name, s)

        self._act(change)

    def click(self, name: str, **where: Any) -> None:
        """Press a button, or click a mark or panel; `where` has the fields of a `Click`."""
        details = () if name in self.controls else (pointer.Click(**where),)
        self._act(lambda s: self._on_click[name](s, *details))

    def finish(self) -> Scene:
        """Run a study or an animation to its end, and give the last picture."""
        self._stopped, self._finishing = False, True
        try:
            while self._advance():
                pass
        finally:
            self._finishing = False
        return self.scene

    def save(self, path: str | Path) -> None:
        """Write the picture now showing to a file whose name ends in .svg, .pdf or .png."""
        self.scene.save(path)

    def __repr__(self) -> str:
        return f"Lab: {self.title}. Run this cell to bring the picture to life."

    def _ipython_display_(self) -> None:
        # The still is an output of its own, so it outlives the widget in a saved notebook.
        # ipywidgets 7 gives no bundle, so the canvas lends its own, with what Colab needs.
        bundle, metadata = self.canvas._repr_mimebundle_() or ({}, {})
        bundle[_WIDGET_VIEW] = bundle[_WIDGET_VIEW] | {"model_id": self.model_id}
        display(bundle | {"text/plain": repr(self)}, metadata=metadata, raw=True)
        if can_export():
            display(self.finish())

    def _connect(self) -> None:
        self.canvas.on_msg(lambda _, message, __: self._hear(message))
        self._menu.observe(lambda _: self.reset(), "value")
        self._reset.on_click(lambda _: self.reset())
        for name, control in self.controls.items():
            if isinstance(control, widgets.Button):
                control.on_click(lambda _, name=name: self._announce(partial(self.click, name)))
            elif control.has_trait("value"):
                control.observe(
                    lambda _, name=name: self._act(partial(self._changed, name)), "value"
                )

    def _lay_out(self) -> None:
        column = [self._menu] if self.presets else []
        controls = [*self.controls.values(), self._reset, self.keeper.button, self.keeper.box]
        for pressable, run in groupby(controls, lambda c: isinstance(c, widgets.Button)):
            group = list(run)
            column += [widgets.HBox(group).add_class("svm-buttons")] if pressable else group
        self.children = (self.canvas, widgets.Box(column).add_class("svm-controls"))
        self.add_class("svm-lab")

    def _restore(self, s: State) -> None:
        # The browser must hear only final values: it may report a passing one back as the reader's.
        with ExitStack() as held:
            for name, settings in self._settings.items():
                held.enter_context(self.controls[name].hold_sync())
                _apply(self.controls[name], settings)
            s.start_cold()
            self._apply_preset(s)
            self.keeper.restore(self._menu.value)

    def _apply_preset(self, s: State) -> None:
        chosen = self.presets.get(self.keeper.preset_behind(self._menu.value), {})
        for name, value in {**self._start, **chosen}.items():
            setattr(s, name, value if name in self.controls else deepcopy(value))
        for name in chosen.keys() & self._on_change.keys():
            self._changed(name, s)
            # What a preset states outright wins over what its other values imply.
            for stated in chosen.keys() & self.controls.keys():
                setattr(s, stated, chosen[stated])

    def _changed(self, name: str, s: State) -> Any:
        return self._on_change[name](s) if name in self._on_change else None

    def _announce(self, work: Callable[[], None]) -> None:
        """Let the canvas say that work is going on, should it take long."""
        self.canvas.send({"busy": True})
        work()

    def _hear(self, message: pointer.Message) -> None:
        """Act on a message from the canvas. Each is answered by a frame that bears its token."""
        self._token, kind = message.get("token", self._token), message["type"]
        if kind == "stop":
            self._stop()
        elif kind in ("next", "continue"):
            self._stopped &= kind == "next"
            self._advance()
        elif kind == "save":
            name = re.sub(r"\W+", "-", self.title.lower()).strip("-")
            file = self.scene.export(message["format"])
            self.canvas.send({"file": f"{name}.{message['format']}"}, [file])
            self._advance()
        elif kind != "click":
            self._act(lambda s: self._changed(pointer.edit(s, self.scene, message), s))
        elif message["name"] in self._on_click:
            self.click(message["name"], **vars(pointer.click(self.scene, message)))
        else:
            self._advance()

    def _stop(self) -> None:
        """Pause a study or an animation once the step in hand has ended."""
        self._stopped = True
        with self._lock:
            self._stopped = self._pause is not None
            self._post()

    def _act(self, action: Action) -> None:
        """Change the state and draw it. Controls that move meanwhile are part of this change."""
        with self._lock:
            if not self._working:
                self._frames, self._stopped = self._play(action), False
                self._advance()

    def _play(self, action: Action) -> Iterator[float | None]:
        """Set each scene in turn, yielding the seconds until the next, or None after the last."""
        steps = action(self.state)
        if isinstance(steps, Generator):
            for pause in steps:
                yield from self._draw(pause or 0.0)
        yield from self._draw(None)

    def _draw(self, pause: float | None) -> Iterator[float | None]:
        self.state.solution = None
        try:
            drawn = self._view(self.state)
            if isinstance(drawn, Scene):
                self._scene = drawn
            else:
                for self._scene in drawn:  # noqa: B020
                    yield 0.0
        except Exception as error:
            if not (notice := explanation(error, getattr(self.state, NAME, None))):
                raise
            self._scene = scene_without_answer(self.state, self._scene, notice, error)
        yield pause

    def _advance(self) -> bool:
        """Show the next frame, and say whether more will come."""
        with self._lock:
            self._working = True
            try:
                self._next_frame()
                return self._pause is not None and not self._stopped
            finally:
                self._working = False

    def _next_frame(self) -> None:
        try:
            if not self._stopped:
                self._pause = next(self._frames, None)
                # Frames that nobody asks for could come faster than the browser can paint them.
                due = time.monotonic() + _UNASKED_INTERVAL
                while self._finishing and self._pause is not None and time.monotonic() < due:
                    self._pause = next(self._frames, None)
            self._post()
        except KeyboardInterrupt:
            # The step is lost, so to continue is to draw the present state anew.
            self._frames, self._pause, self._stopped = self._draw(None), 0.0, True
            if self._scene:
                self._post()
            raise Stopped from None
        except Exception as error:
            # JupyterLab files a callback's traceback in its log, where a reader would not look.
            notice = f"The lab stopped on {type(error).__name__}: {error}"
            self._scene = scene_without_answer(self.state, self._scene, notice, error)
            self._pause = None
            self._post()
            raise

    def _post(self) -> None:
        if len(self.scene.panels) > 1:
            self.add_class("svm-wide")  # The controls go below, and stay there.
        self._count += 1
        stopped = self._stopped and self._pause is not None
        self.canvas.frame = encode(
            self.scene,
            title=self.title,
            hint=self._hint,
            editor=self._editor(),
            token=self._token,
            count=self._count,  # A frame that equals the last would not be sent.
            pause=None if stopped else self._pause,
            stopped=stopped,
            unasked=self._finishing,  # The next frame will come without the canvas's asking.
        )

    def _editor(self) -> dict[str, Any] | None:
        if not self.editable:
            return None
        looks = [
            {"label": label, "color": class_color(k), "shape": class_shape(k)}
            for k, label in enumerate(class_names(self.state.data.classes))
        ]
        return {"name": NAME, "classes": looks}


def _settings(control: widgets.Widget) -> dict[str, Any]:
    """What Reset puts back. An upload's value belongs to the browser, and is left alone."""
    if isinstance(control, widgets.FileUpload):
        return {}
    names = ("min", "max", "options", "value")
    return {name: getattr(control, name) for name in names if control.has_trait(name)}


def _apply(control: widgets.Widget, settings: dict[str, Any]) -> None:
    if "max" in settings:
        control.max = max(control.max, settings["max"])  # The old min must fit under it.
    for name, value in settings.items():
        setattr(control, name, value)

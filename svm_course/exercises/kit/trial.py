"""Call a student's function on one input, and record whatever happens."""

import contextlib
import copy
import dis
import io
import math
import os
import signal
import sys
import time
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import numpy as np

from svm_course.exercises.kit import values

TIME_LIMIT = 20.0
"""Seconds for one call: far more than any right answer needs."""

_MOST_PRINTED = 2000

# Code from these places is not the student's: Python's own, the installed packages, and the course.
_FOLDERS = Path(contextlib.__file__).parent, Path(np.__file__).parents[1], Path(__file__).parents[2]
_LIBRARIES = ("<frozen", *(f"{folder}{os.sep}" for folder in _FOLDERS))


class TooSlow(BaseException):
    """Stops an endless loop. It is no Exception, so that `except Exception` lets it through."""


@dataclass(frozen=True)
class Trial:
    value: Any
    error: BaseException | None
    printed: str


class _Printed(io.StringIO):
    """Keeps the start of what is printed, and drops the rest."""

    def write(self, text: str) -> int:
        super().write(text[: _MOST_PRINTED - self.tell()])
        return len(text)


def run(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Trial:
    """Call `function` on a copy of the arguments, which it is free to change."""
    arguments, printed = copy.deepcopy(arguments), _Printed()
    try:
        with (
            contextlib.redirect_stdout(printed),
            contextlib.redirect_stderr(printed),
            warnings.catch_warnings(action="ignore"),
            _TimeLimit(),
        ):
            return Trial(values.collected(function(*arguments)), None, printed.getvalue())
    except (Exception, SystemExit, TooSlow) as error:
        return Trial(None, error, printed.getvalue())


class _TimeLimit:
    """Past the limit, raises TooSlow at every line of the student's code, until none is running.

    It uses the debugger's hook, because Windows has no alarm signal and a browser has no threads.
    """

    def __enter__(self) -> None:
        self.deadline, self.earlier_hook = time.monotonic() + TIME_LIMIT, sys.gettrace()
        self.stop: type[BaseException] = TooSlow
        _swap_interrupt_handler(signal.default_int_handler, self.on_interrupt)
        sys.settrace(self.on_call)

    def __exit__(self, *_: object) -> None:
        sys.settrace(self.earlier_hook)
        _swap_interrupt_handler(self.on_interrupt, signal.default_int_handler)
        if self.stop is KeyboardInterrupt:
            raise KeyboardInterrupt from None

    def on_call(self, frame: FrameType, event: str, _: Any) -> Any:
        if frame.f_code.co_filename.startswith(_LIBRARIES):
            return None
        frame.f_trace_opcodes = _jumps_to_itself(frame.f_code)
        return self.on_line

    def on_line(self, frame: FrameType, event: str, _: Any) -> Any:
        if event in ("line", "opcode") and time.monotonic() > self.deadline:
            # Python removes a hook that raises, so a bare `except:` would catch this once and go
            # on for ever. The removal releases `frame.f_trace`, and that puts the hook back.
            frame.f_trace = _OnRelease(lambda: self.watch_again(frame))  # type: ignore[assignment]
            raise self.stop
        return self.on_line

    def watch_again(self, frame: FrameType) -> None:
        sys.settrace(self.on_call)
        frame.f_trace = self.on_line

    def on_interrupt(self, _: int, frame: FrameType | None) -> None:
        """Make an interrupt outlast a bare `except:` too.

        If it arrives inside one of these hooks, it waits, since Python removes a hook that raises.
        """
        self.stop, self.deadline = KeyboardInterrupt, -math.inf
        if frame and frame.f_globals is not globals():
            raise KeyboardInterrupt


def _swap_interrupt_handler(old: Any, new: Any) -> None:
    with contextlib.suppress(ValueError, OSError):  # Only a main thread with signals may do this.
        if signal.getsignal(signal.SIGINT) == old:
            signal.signal(signal.SIGINT, new)


@lru_cache
def _jumps_to_itself(code: CodeType) -> bool:
    """Python 3.11 reports no new line for `while True: pass`, so its opcodes must be watched."""
    return any("JUMP" in s.opname and s.argval == s.offset for s in dis.get_instructions(code))


@dataclass
class _OnRelease:
    """Calls `action` when the last reference to this object is dropped."""

    action: Callable[[], None]

    def __del__(self) -> None:
        self.action()


def failing_line(error: BaseException, function: Callable[..., Any]) -> str:
    """The deepest line of the student's own code that the error passed through."""
    own_file = getattr(getattr(function, "__code__", None), "co_filename", None)
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == own_file]
    if not frames:
        return ""
    return f"{frames[-1].line or ''}  (line {frames[-1].lineno}, in {frames[-1].name})".strip()

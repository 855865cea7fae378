"""Compile inner loops with numba: cached on disk, and never in silence."""

import sys
import time
from collections.abc import Callable
from typing import Any, TypeVar

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])


def literal(function: Function) -> Function:
    """Compile a function that depends on how each of its operations is rounded."""
    return _compile(function, fastmath=set())


def compiled(function: Function) -> Function:
    """Compile a function, keeping the order of its floating-point operations."""
    return _compile(function, fastmath={"contract"})


def vectorized(function: Function) -> Function:
    """Compile a function whose sums may be reordered to run several terms at a time."""
    return _compile(function, fastmath={"contract", "reassoc", "nsz"})


def _compile(function: Function, fastmath: set[str]) -> Any:
    options: dict[str, Any] = {"fastmath": fastmath or False, "error_model": "numpy", "nogil": True}
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        return numba.njit(**options)(function)


class _Notice(event.Listener):
    """Tell the user, once, why the first fit takes so long."""

    given = False
    finished = 0.0  # when the compiler last did

    def on_start(self, started: Any) -> None:
        ours = started.data["dispatcher"].py_func.__module__.startswith("svm_course.")
        if ours and not self.given:
            self.given = True
            message = "Compiling the solver. This takes several seconds, the first time only."
            print(message, file=sys.stderr, flush=True)

    def on_end(self, ended: Any) -> None:
        self.finished = time.monotonic()


compiler = _Notice()
event.register("numba:compile", compiler)

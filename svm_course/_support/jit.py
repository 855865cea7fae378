"""Run the solver's loops as machine code where that is ready, and in plain NumPy until then.

A function under `@compiled` is ordinary Python that numba can also compile. Nobody waits for the
compiler: the first call looks for machine code in the cache, and if there is none, it starts a
compilation in the background. An innermost loop, which would be slow in Python, names a NumPy
form of itself with `@in_numpy`. Without numba, as in a browser, the plain forms are all there is.
"""

import dis
import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import FunctionType
from typing import Any, TypeVar

import numpy as np

from svm_course._support.machine_code import NotCompiled, store

Function = TypeVar("Function", bound=Callable[..., Any])


def literal(function: Function) -> Function:
    """Compile a function with each operation rounded as written: no fused multiply-add."""
    return _switch(Loop(function, function, set()))


def compiled(function: Function) -> Function:
    """Compile a function, keeping the order of its operations but allowing fused multiply-add."""
    return _switch(Loop(function, function, {"contract"}))


def vectorized(function: Function) -> Function:
    """Compile a function whose sums may be reordered to run several terms at a time."""
    return _switch(Loop(function, function, {"contract", "reassoc", "nsz"}))


def in_numpy(compiled_function: Any) -> Callable[[Function], Function]:
    """Declare the NumPy form of a compiled function. The two take the same arguments."""

    def declare(function: Function) -> Function:
        compiled_function.loop.numpy_source = function
        return function

    return declare


@contextmanager
def plain_numpy() -> Iterator[None]:
    """Use no machine code inside this block, so that the two forms can be compared."""
    before, store.ready = store.is_ready(), False
    try:
        yield
    finally:
        store.ready = before


@dataclass
class Loop:
    """One function in its two forms. Each form calls other functions in the same form."""

    source: Any
    numpy_source: Any
    fastmath: set[str]

    @functools.cached_property
    def plain(self) -> Any:
        return _linked(self.numpy_source, "plain")

    @functools.cached_property
    def machine(self) -> Any:
        function, fastmath = _linked(self.source, "machine"), self.fastmath or False
        # Counting references to arrays takes half the time of a small pivot, and a function that
        # makes no array of its own has no need of it.
        return store.dispatcher(function, fastmath=fastmath, _nrt=_may_allocate(self.source))


def _may_allocate(function: Any) -> bool:
    """Whether a function uses `np` or `.copy`. No other way to make an array will compile."""
    return any(
        op.argval == "np" or (op.argval == "copy" and op.opname != "LOAD_GLOBAL")
        for op in dis.get_instructions(function)
    )


def _linked(function: Any, form: str) -> Any:
    """A copy of the function that calls other loops directly in this form, "plain" or "machine"."""
    names = dict(function.__globals__)
    for name in {op.argval for op in dis.get_instructions(function) if op.opname == "LOAD_GLOBAL"}:
        if isinstance(loop := getattr(names.get(name), "loop", None), Loop):
            names[name] = getattr(loop, form)
    return FunctionType(function.__code__, names, argdefs=function.__defaults__)


def _switch(loop: Loop) -> Any:
    """The function that callers see: it runs machine code if there is any, and else NumPy."""

    @functools.wraps(loop.source)
    def call(*args: Any, **keywords: Any) -> Any:
        if store.ready or store.is_ready():
            try:
                return loop.machine(*args, **keywords)
            except NotCompiled:  # The arguments have types that the solver itself never passes.
                pass
        with np.errstate(all="ignore"):  # Machine code overflows in silence too.
            return _as_python(loop.plain(*args, **keywords))

    call.loop = loop  # type: ignore[attr-defined]
    return call


def _as_python(value: Any) -> Any:
    """NumPy's scalars as Python's, which is how numba returns them."""
    if isinstance(value, tuple):
        return tuple(map(_as_python, value))
    return value.item() if isinstance(value, np.generic) else value

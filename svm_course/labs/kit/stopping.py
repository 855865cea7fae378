"""Stop a lab in the middle of a long step.

JupyterLab runs widgets' work on a thread of its own, which Kernel > Interrupt does not reach. The
course's JupyterLab extension therefore calls `stop_all` on the kernel's main thread.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_threads: dict[Any, int] = {}  # The thread of each lab that is in the middle of a step.
_lock = threading.Lock()


class Stopped(BaseException):
    """Raised inside a step that the reader has stopped. Like an interrupt, it is no Exception."""


@contextmanager
def stoppable(lab: Any) -> Iterator[None]:
    """While this block runs, another thread may end it with `stop(lab)`."""
    try:
        _threads[lab] = threading.get_ident()
        yield
    finally:
        with _lock:
            _threads.pop(lab, None)


def stop(lab: Any) -> None:
    """Raise `Stopped` in the lab's step, if it is in one."""
    import ctypes

    with _lock:
        if thread := _threads.pop(lab, None):
            raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
            raise_in(ctypes.c_ulong(thread), ctypes.py_object(Stopped))


def stop_all() -> None:
    for lab in list(_threads):
        stop(lab)

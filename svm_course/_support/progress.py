"""A progress bar for work that turns out to be long."""

import time
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from typing import Any, Self

from svm_course._support.machine_code import store

DELAY = 1.5  # seconds of work before a bar is worth showing


class progress:
    """`with progress("Fitting", 10) as bar:` and then `bar.advance()` after each step."""

    def __init__(self, description: str, total: int | None = None) -> None:
        self.description, self.total, self.done = description, total, 0
        self.started = time.monotonic()
        self.shown: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.shown is not None:
            self.shown.close()

    def advance(self, amount: int = 1) -> None:
        """Count finished work."""
        self.done += amount
        if self.shown is not None:
            self.shown.update(amount)
        elif time.monotonic() - self.started > DELAY and _has_tqdm() and not store.is_compiling:
            from tqdm.auto import tqdm

            self.shown = tqdm(
                desc=self.description, total=self.total, initial=self.done, leave=False
            )


@cache
def _has_tqdm() -> bool:
    return find_spec("tqdm") is not None


def rounds(description: str, most: int) -> Iterator[int]:
    """`range(most)`, counted on a bar, for a loop that is likely to end early."""
    with progress(description) as bar:
        for number in range(most):
            yield number
            if number == 0:  # A process's first round also loads the machine code, which is slow.
                bar.started = time.monotonic()
            bar.advance()

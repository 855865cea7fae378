"""The refusal to guess."""

from collections.abc import Iterable
from typing import Any


class AmbiguityError(ValueError):
    """The file can be read in several ways. Passing `option` as one of `choices` settles it."""

    def __init__(self, doubt: str, option: str, choices: Iterable[Any]) -> None:
        self.option, self.choices = option, tuple(choices)
        fixes = " or ".join(f"{option}={choice!r}" for choice in self.choices)
        super().__init__(f"{doubt} Pass {fixes}.")

"""Find labs and exercises by name without importing them all, so no lesson waits for the others."""

import difflib
from collections.abc import Iterable
from typing import Any

import lazy_loader


def no_such(kind: str, name: str, known: Iterable[str]) -> AttributeError:
    """The error for a lab or an exercise that does not exist, with any names that are near."""
    similar = difflib.get_close_matches(name, known)
    advice = f"Did you mean {' or '.join(similar)}?" if similar else f"Press Tab after `{kind}s.`"
    return AttributeError(f"There is no {kind} called {name!r}. {advice}")


def attach_with_advice(package: str, file: str, kind: str) -> tuple[Any, Any, list[str]]:
    """`lazy_loader.attach_stub`, where a misspelled name gets the nearest names as advice."""
    load, listed, names = lazy_loader.attach_stub(package, file)

    def find(name: str) -> Any:
        if name not in names:
            raise no_such(kind, name, names)
        return load(name)

    return find, listed, names

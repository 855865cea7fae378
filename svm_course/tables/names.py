"""Find a column or a class from the name that someone typed."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from svm_course._support.inputs import listing

Names = Iterable[Any] | str | int | None


def tidy(text: str) -> str:
    """One spelling for texts that look alike: single spaces, composed accents, nothing unseen."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").split())


def fold(name: object) -> str:
    """The name without its letter case, its spacing and the way its accents are encoded."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).split()).casefold()


def _words(name: str) -> str:
    return fold(re.sub(r"[_()]", " ", name))


def _words_without_unit(name: str) -> str:
    return _words(re.sub(r"\(.*\)\s*$", "", name))


_EVER_LOOSER: tuple[Callable[[str], str], ...] = (str, fold, _words, _words_without_unit)


def find(wanted: object, names: Sequence[object], what: str) -> int:
    """The position of `wanted`. "Bill length" and "bill_length_mm" both find "bill length (mm)"."""
    if wanted in names:
        return names.index(wanted)
    for key in _EVER_LOOSER:
        # Only the stored name may lose its unit: "mass (kg)" must not find "mass (g)".
        target = (_words if key is _words_without_unit else key)(str(wanted))
        hits = [i for i, name in enumerate(names) if key(str(name)) == target]
        if len(hits) == 1:
            return hits[0]
        if hits:
            rivals = listing(names[i] for i in hits)
            raise ValueError(f"The {what} {wanted!r} could be any of {rivals}. Type one exactly.")
    close = difflib.get_close_matches(str(wanted), [str(name) for name in names], n=1)
    guess = f" Did you mean {close[0]!r}?" if close else ""
    raise ValueError(f"There is no {what} {wanted!r}.{guess} Choose from {listing(names, 100)}.")


def as_names(names: Names) -> list[Any]:
    """One name or several, as a list."""
    return list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]


def find_all(wanted: Names, names: Sequence[object], what: str) -> list[int]:
    """The positions of one or several names, in the order asked for."""
    exact = {name: i for i, name in enumerate(names)}  # A wide table has too many to search.
    found = [
        exact[n] if isinstance(n, str) and n in exact else find(n, names, what)
        for n in as_names(wanted)
    ]
    if not found:
        raise ValueError(f"Name at least one {what}. Choose from {listing(names, 100)}.")
    if len(set(found)) < len(found):
        twice = names[max(found, key=found.count)]
        raise ValueError(f"The {what} {twice!r} is named twice. Name it once.")
    return found

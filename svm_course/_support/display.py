"""Small tables, as text and as HTML in which every cell stays text."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

import numpy as np

Rows = Iterable[Sequence[object]]


def number(value: float) -> str:
    """Four significant digits, and never a negative zero."""
    return f"{value + 0.0:.4g}"


def vector(values: Any, noise: Any = 0.0, most: int = 6) -> str:
    """The first few entries of a vector, in parentheses. Those within `noise` of 0 read 0."""
    shown = [number(value) for value in np.where(np.abs(values) <= noise, 0.0, values)[:most]]
    return "(" + ", ".join(shown + ["…"] * (len(values) > most)) + ")"


def _text(cell: object) -> str:
    return number(cell) if isinstance(cell, float) else str(cell)


def html_table(header: Sequence[object], rows: Rows, caption: str = "") -> str:
    """A table for a notebook. An empty header is left out."""

    def shield(cell: object) -> str:
        # JupyterLab pairs up dollar signs as maths unless each stands in an element of its own.
        return escape(_text(cell)).replace("$", "<span>$</span>")

    def line(tag: str, cells: Sequence[object]) -> str:
        inner = "".join(f'<{tag} style="text-align:left">{shield(c)}</{tag}>' for c in cells)
        return f"<tr>{inner}</tr>"

    title = f'<p style="margin-bottom:0.3em"><b>{shield(caption)}</b></p>' if caption else ""
    head = f"<thead>{line('th', header)}</thead>" if header else ""
    body = "".join(line("td", row) for row in rows)
    return (
        f'<div class="tex2jax_ignore mathjax_ignore">{title}'
        f'<table style="margin-left:0">{head}<tbody>{body}</tbody></table></div>'
    )


def text_table(header: Sequence[object], rows: Rows, caption: str = "") -> str:
    """The same table for a terminal."""
    lines = [[_text(cell) for cell in row] for row in (header, *rows) if row]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    padded = ["  ".join(map(str.ljust, line, widths)).rstrip() for line in lines]
    return "\n".join([caption] * bool(caption) + padded)


class Tabular:
    """A value that shows itself as a table."""

    def _table(self) -> tuple[Sequence[object], Rows, str]:
        """The header, the rows and the caption."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return text_table(*self._table())

    def _repr_html_(self) -> str:
        return html_table(*self._table())

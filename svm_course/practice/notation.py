"""Exact arithmetic for problems by hand, and its numbers in LaTeX."""

from collections.abc import Iterable
from fractions import Fraction
from numbers import Rational
from typing import Any

import numpy as np

SIGNS = (-1, 1)


def nonzero(largest: int) -> list[int]:
    """The whole numbers from -largest to largest, without 0."""
    return [k for k in range(-largest, largest + 1) if k]


def signed(*sizes: Any) -> list[Any]:
    """Each of these numbers with either sign."""
    return [sign * size for size in sizes for sign in SIGNS]


def fractions(text: str) -> list[Fraction]:
    """Exact numbers from a text such as "0.1 1/3 2"."""
    return [Fraction(word) for word in text.split()]


def exact(numbers: Any) -> np.ndarray:
    """A vector or matrix of fractions, on which NumPy's arithmetic does not round."""
    return np.vectorize(Fraction, otypes=[object])(np.array(numbers, dtype=object))


def is_tidy(*numbers: Any) -> bool:
    """Whether each number has at most three decimals, or a denominator of at most 12."""
    return all(1000 % x.denominator == 0 or x.denominator <= 12 for x in map(Fraction, numbers))


def tex(value: Any) -> str:
    """A number or a vector in LaTeX. A fraction stays exact, and a float gets four digits."""
    if isinstance(value, tuple | list | np.ndarray):
        return f"({', '.join(map(tex, value))})"
    sign = "-" if value < 0 else ""
    if isinstance(value, Rational):
        top, bottom = abs(int(value.numerator)), int(value.denominator)
        if 100_000 % bottom:
            return rf"{sign}\tfrac{{{top}}}{{{bottom}}}"
        return sign + np.format_float_positional(top / bottom, trim="-")
    square = round(value**2)
    if 1 < square < 100 and value % 1 and abs(value**2 - square) < 1e-12:
        return rf"{sign}\sqrt{{{square}}}"
    return sign + np.format_float_positional(abs(value), 4, fractional=False, trim="-")


def factor(value: Any) -> str:
    """A number to multiply by or subtract: in parentheses if it is negative."""
    return f"({tex(value)})" if value < 0 else tex(value)


def terms(*pairs: tuple[Any, str]) -> str:
    """A sum of coefficients times symbols, without its zero terms: 3x - y + 5."""
    text = ""
    for coefficient, symbol in pairs:
        if coefficient:
            size = "" if abs(coefficient) == 1 and symbol else tex(abs(coefficient))
            text += f" {'-' if coefficient < 0 else '+'} {size}{symbol}"
    return "0" if not text else text[3:] if text[1] == "+" else "-" + text[3:]


def total(numbers: Iterable[Any]) -> str:
    """A sum written out, zeros included: 3 - 28 + 0."""
    return " + ".join(map(tex, numbers)).replace("+ -", "- ")


def score(w: Any, b: Any) -> str:
    """The formula of a linear score in the plane."""
    return terms((w[0], "x_1"), (w[1], "x_2"), (b, ""))


def listed(items: Iterable[Any]) -> str:
    """Numbers or vectors in a sentence: $1$, $2$ and $3$."""
    *most, last = (f"${tex(item)}$" for item in items)
    return f"{', '.join(most)} and {last}" if most else last


def labeled(X: Any, y: Any) -> str:
    """Points with their labels, in a sentence."""
    return "; ".join(f"${tex(x)}$ with label ${label:+d}$" for x, label in zip(X, y, strict=True))


def table(rows: dict[str, Iterable[Any]]) -> str:
    """A Markdown table with a heading for each row. The first row heads the columns."""
    lines = [
        [heading, *(cell if isinstance(cell, str) else f"${tex(cell)}$" for cell in cells)]
        for heading, cells in rows.items()
    ]
    lines.insert(1, ["---"] * len(lines[0]))
    return "\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines) + "\n\n"


def tex_answer(part: float | str) -> str:
    """One part of an answer in Markdown. A float that is a simple fraction is written as one."""
    if isinstance(part, str):
        return part
    simple = Fraction(part).limit_denominator(100)
    if abs(simple - part) > 1e-12:
        return f"${tex(float(part))}$"
    rounded = f"${simple} \\approx {tex(float(part))}$"
    return rounded if "frac" in tex(simple) else f"${tex(simple)}$"

"""Parse Markdown as Jupyter does: set its formulas aside first, and put them back at the end."""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])

_CODE_OR_FORMULA = re.compile(
    r"(?P<ticks>`+).+?(?P=ticks)|\\\$"
    r"|\$\$(?P<display>.+?)\$\$"
    r"|(?P<environment>\\begin\{(?P<name>[a-z]+\*?)\}.+?\\end\{(?P=name)\})"
    r"|\$(?P<inline>(?:\\.|[^$\\\n]|\n(?!\s*\n))+?)\$",
    re.DOTALL,
)
# Markdown gives no meaning to these two characters, which Unicode leaves for private use.
_PLACEHOLDER = re.compile("\ue000(\\d+)\ue001")


def convert(text: str, prose: Callable[[str], str], formula: Callable[[str, bool], str]) -> str:
    """Convert the Markdown with `prose`, and each formula with `formula(latex, displayed)`."""
    formulas = []

    def set_aside(match: re.Match[str]) -> str:
        displayed = match["display"] or match["environment"]
        if not (latex := displayed or match["inline"]):
            return match[0]
        formulas.append(formula(latex, bool(displayed)))
        return f"\ue000{len(formulas) - 1}\ue001"

    converted = prose(_CODE_OR_FORMULA.sub(set_aside, text))
    return _PLACEHOLDER.sub(lambda match: formulas[int(match[1])], converted)

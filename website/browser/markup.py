"""Turn the course's Markdown and values into HTML for the page."""

from html import escape
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin


def _formula(tex: str, options: dict[str, Any]) -> str:
    return rf"\[{escape(tex)}\]" if options["display_mode"] else rf"\({escape(tex)}\)"


_MARKDOWN = MarkdownIt("commonmark").enable("table")
_MARKDOWN.use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_formula)


def html(markdown: str) -> str:
    """The course's own Markdown, with its formulas marked for MathJax."""
    return _MARKDOWN.render(markdown)


def output(value: Any) -> str:
    """A value as a notebook would show it."""
    rich = getattr(value, "_repr_html_", None)
    return rich() if rich else f"<pre>{escape(repr(value))}</pre>"

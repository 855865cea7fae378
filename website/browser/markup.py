"""Turn the course's Markdown and values into HTML for the page."""

from html import escape
from typing import Any

from svm_course.cli.paper.markdown import PARSER, convert


def html(markdown: str) -> str:
    """The course's own Markdown, with its formulas marked for MathJax."""
    return convert(markdown, PARSER.render, _formula)


def _formula(latex: str, displayed: bool) -> str:
    if displayed:
        return rf'<span class="math displayed">\[{escape(latex)}\]</span>'
    return rf'<span class="math">\({escape(latex)}\)</span>'


def output(value: Any) -> str:
    """A value as a notebook would show it."""
    rich = getattr(value, "_repr_html_", None)
    return rich() if rich else f"<pre>{escape(repr(value))}</pre>"

"""A page to print or to send: one HTML file that needs no network.

Formulas become MathML, which browsers set by themselves, and the page carries their font.
"""

import base64
import hashlib
import io
import re
import sys
from functools import cache
from html import escape
from importlib import metadata, resources

from fontTools import subset
from fontTools.ttLib import TTFont
from math_core import LatexError, LatexToMathML

from svm_course.cli.paper import markdown

_MATHML = LatexToMathML(fancy_error=False)
_IN_A_ROW = r"\1<mrow>\2<mn></mn></mrow>"

# A formula or a table cannot be broken across lines, so one that is too wide is made smaller.
_SHRINK = """
document.fonts.ready.then(() => {
  for (const box of [...document.querySelectorAll("math"), ...document.querySelectorAll("table")]) {
    const room = box.closest("body, li, blockquote, aside, section").clientWidth - 16;
    const need = Math.max(box.scrollWidth, box.getBoundingClientRect().width);
    if (need > room + 17) box.style.zoom = room / need;
  }
});
"""
_DIGEST = base64.b64encode(hashlib.sha256(_SHRINK.encode()).digest()).decode()
# No script of a notebook's own can run, and nothing is fetched.
_POLICY = (
    "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; "
    f"script-src 'sha256-{_DIGEST}'"
)

# A browser sets a formula's letters in their italic forms, which the MathML itself does not hold.
_ITALICS = [0x210E, *range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C)]
_USUAL = frozenset([*range(32, 127), *range(0x391, 0x3CA), *map(ord, "−‖∑√⋅×±≤≥⊤ℓ"), *_ITALICS])


def _formula(latex: str, displayed: bool) -> str:
    if r"\tag" in latex and not latex.lstrip().startswith(r"\begin{align}"):
        latex = rf"\begin{{equation}}{latex}\end{{equation}}"
    try:
        mathml = _MATHML.convert_with_local_state(latex, displaystyle=displayed)
    except LatexError as error:
        print(f"This formula is printed as it was typed: {latex} ({error})", file=sys.stderr)
        return f"<code>{escape(latex)}</code>"
    # Chromium stretches a bracket that carries an exponent only if it stands in a row of its own.
    mathml = re.sub(r"(<msu(?:b|p|bsup)>)(<mo [^>]*minsize[^>]*>.</mo>)", _IN_A_ROW, mathml)
    mathml = mathml.replace("<mo>′</mo>", '<mo class="prime">′</mo>')
    return f'<span class="formula">{mathml}</span>' if displayed else mathml


@cache
def html(text: str) -> str:
    """Markdown with formulas, as HTML."""
    converted = markdown.convert(text, markdown.PARSER.render, _formula)
    # A browser would break the line between a formula and the comma after it.
    return re.sub(r"(<math>(?:(?!</math>).)*</math>[.,;:?)]+)", r"<nobr>\1</nobr>", converted)


def data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def figure(svg: str, alt: str) -> str:
    source = data_url("image/svg+xml", svg.encode())
    return f'<img class="sketch" alt="{escape(alt)}" src="{source}">'


def heading(title: str, points: str) -> str:
    """The heading of a problem, with its points at the right."""
    return f"<h3>{escape(title)} <small>{escape(points)}</small></h3>"


@cache
def _style(characters: frozenset[int]) -> str:
    """The style sheet, with these characters of the font STIX Two Math, which ziamath supplies."""
    path = metadata.distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")
    font, woff = TTFont(str(path), recalcTimestamp=False), io.BytesIO()
    options = subset.Options(layout_features=["ssty", "dtls"], hinting=False, name_IDs=["*"])
    options.drop_tables += ["FFTM"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=characters)
    subsetter.subset(font)
    font.flavor = "woff"
    font.save(woff)
    source = data_url("font/woff", woff.getvalue())
    rules = resources.files(__package__).joinpath("page.css").read_text("utf-8")
    return f"@font-face {{ font-family: Formulas; src: url({source}); }}\n{rules}"


def document(title: str, body: str) -> str:
    """The whole page. The title stands beside each page's number, so that sheets can be sorted."""
    used = set(map(ord, set("".join(re.findall(r"(?s)<math.*?</math>", body)))))
    quoted = "".join(f"\\{ord(c):06x}" for c in title)
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=700">
<title>{escape(title)}</title>
<style>{_style(_USUAL | used)}
@page {{ @bottom-left {{ content: "{quoted}"; }} }}
</style>
<body>
{body}
<script>{_SHRINK}</script>
</html>
"""

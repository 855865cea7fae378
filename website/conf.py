"""Sphinx's settings."""

from typing import Any

from sphinx.application import Sphinx

project = html_title = "Support vector machines"
extensions = ["myst_nb", "sphinx.ext.githubpages", "sphinx.ext.mathjax", "sphinx-mathjax-offline"]
include_patterns = ["*.md", "docs/*.md", "api/*.md", "*.ipynb", "notebooks/*.ipynb"]

# Read Markdown as JupyterLab does.
myst_enable_extensions = ["dollarmath", "attrs_block"]
myst_dmath_double_inline = True
myst_dmath_allow_labels = False
myst_heading_anchors = 4
smartquotes = False

nb_execution_mode = "off"
nb_render_markdown_format = "myst"

toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_favicon = "static/icon.svg"
html_static_path = [f"static/{name}" for name in ("site.css", "live.css", "site.js", "search.js")]
html_css_files = ["site.css", "live.css"]
html_copy_source = html_show_copyright = html_show_sphinx = html_domain_indices = False
_ACCENTED = ("brand-primary", "brand-content", "brand-visited", "api-name", "api-pre-name")
html_theme_options = {
    "top_of_page_buttons": [],
    "light_css_variables": {f"color-{part}": "#0065a0" for part in _ACCENTED},
    "dark_css_variables": {f"color-{part}": "#6cbcec" for part in _ACCENTED},
}
pygments_style, pygments_dark_style = "a11y-light", "a11y-dark"


def _prepare_page(app: Sphinx, name: str, _: str, context: dict[str, Any], tree: Any) -> None:
    app.add_js_file("site.js", **{"data-live": app.config.live_script, "data-page": name})
    if name == "index":
        context["meta"] = {"hide-toc": ""}
    if name == "search" or "data-practice" in context.get("body", ""):
        context["has_maths_elements"] = True
    if name == "search":
        app.add_js_file("search.js", loading_method="defer")


def setup(app: Sphinx) -> None:
    app.add_config_value("live_script", "", "html")
    # This must run before Sphinx decides whether the page needs MathJax.
    app.connect("html-page-context", _prepare_page, priority=400)

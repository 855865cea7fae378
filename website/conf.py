"""Sphinx's settings."""

project = html_title = "Support vector machines"
extensions = ["myst_nb", "sphinx.ext.mathjax", "sphinx-mathjax-offline"]
include_patterns = ["*.md", "docs/*.md", "api/*.md", "notebooks/*.ipynb"]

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
html_static_path = ["static/site.css"]
html_css_files = ["site.css"]
html_copy_source = html_show_copyright = html_show_sphinx = html_domain_indices = False
_ACCENTED = ("brand-primary", "brand-content", "brand-visited", "api-name", "api-pre-name")
html_theme_options = {
    "top_of_page_buttons": [],
    "light_css_variables": {f"color-{part}": "#0065a0" for part in _ACCENTED},
    "dark_css_variables": {f"color-{part}": "#6cbcec" for part in _ACCENTED},
}
pygments_style, pygments_dark_style = "a11y-light", "a11y-dark"

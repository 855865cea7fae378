"""The site as it is built without npm, opened from disk on a phone's screen."""

import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from svm_course.cli import lessons
from website import reading

FORMULA = re.compile(r"(?<!\\)\$\$(.+?)\$\$|(?<!\\)\$(.+?)\$", re.DOTALL)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    pytest.importorskip("sphinx-mathjax-offline")
    folder = tmp_path_factory.mktemp("site")
    command = [sys.executable, "-m", "website", folder]
    options = {"cwd": Path(__file__).parents[2], "env": os.environ | {"PATH": ""}, "text": True}
    assert "install Node.js" in subprocess.check_output(command, **options)
    return folder


@pytest.fixture
def page(jupyter):
    with jupyter.browser.new_context(viewport={"width": 375, "height": 740}) as context:
        context.set_default_timeout(90_000)
        requests = []
        context.on("request", lambda request: requests.append(request.url))
        yield context.new_page()
    assert [url for url in requests if not url.startswith(("file:", "data:"))] == []


def bare(formula):
    return re.sub(r"\s", "", formula)


def formulas(notebook):
    texts = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    # Code holds no math, and the marks of a quotation are no part of a formula.
    texts = [re.sub(r"(?s)```.*?```|`.*?`|(?m:^ *>)", "", text) for text in texts]
    return Counter(bare("".join(parts)) for text in texts for parts in FORMULA.findall(text))


@pytest.mark.parametrize("path", lessons.lesson_paths(), ids=lambda path: path.stem)
def test_a_lesson_has_all_its_formulas_and_pictures_and_fits(site, page, path):
    lesson = lessons.read(path)
    page.goto((site / "notebooks" / f"{path.stem}.html").as_uri())
    typeset = page.evaluate(
        """async () => {
            await MathJax.startup.promise;
            document.querySelectorAll("details").forEach(details => details.open = true);
            return MathJax.startup.document.getMathItemsWithin(document.querySelector("article"))
                .map(item => item.math);
        }"""
    )
    unwrapped = [re.sub(r"(?s)^\s*\\begin{split}(.*)\\end{split}\s*$", r"\1", f) for f in typeset]
    assert formulas(reading.for_reading(lesson)) - Counter(map(bare, unwrapped)) == Counter()
    assert page.locator("mjx-merror, mjx-mtext[style*=red]").count() == 0
    pictures = [o for o in lessons.outputs(lesson) if "image/png" in o.get("data", {})]
    alts = page.locator("article img").evaluate_all("all => all.map(i => i.naturalWidth && i.alt)")
    for picture, alt in zip(pictures, alts, strict=True):
        assert picture.metadata["image/png"]["alt"] in alt
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    # A formula fits, or else it or its table says that it scrolls.
    page.wait_for_function(
        """() => [...document.querySelectorAll("article .math > mjx-container")]
            .filter(formula => !formula.closest(".more-right"))
            .every(formula => formula.firstChild.getBoundingClientRect().right
                <= Math.min(375, formula.parentElement.getBoundingClientRect().right + 3))"""
    )


def test_search_finds_lessons_and_functions(site, page):
    page.goto((site / "search.html").as_uri() + "?q=slackness")
    for title in ("4. The dual and KKT", "svm_course.check_complementary_slackness"):
        page.locator("#search-results").get_by_role("link", name=title).wait_for()

"""Where Python cannot run, the page is the still page, with one line on why."""

import pytest

from tests.live_site import reader

LESSON = "notebooks/01_geometry"


def assert_still(page, why):
    page.locator(".page-note", has_text=why).wait_for()
    for still in (".tag_lab img", ".lab-note", "details.help", ".first-problem"):
        assert page.locator(still).first.is_visible()
    assert page.locator(".highlight", has_text="def signed_distance").first.is_visible()
    assert page.locator("article :is(button, input, .lab-wait):visible").count() == 0


def test_without_webassembly(visitor):
    assert_still(visitor("delete window.WebAssembly")(LESSON).page, "no WebAssembly")


def test_no_line_can_start_with_the_punctuation_after_a_formula(visitor):
    page = visitor("delete window.WebAssembly")(LESSON).page
    page.wait_for_function(
        """() => [...document.querySelectorAll("article span.math")].every((math) =>
            math.querySelector("mjx-container") && !/^[.,;]/.test(math.nextSibling?.data))"""
    )
    assert page.locator("article span.math").filter(has_text=".").count() > 10


def test_from_a_file(browser):
    with browser.new_context() as context:
        tab = reader.Page(context, (reader.SITE / f"{LESSON}.html").as_uri())
        assert_still(tab.page, "opened from a file")
        assert tab.errors == []


@pytest.mark.parametrize("part", ["page-", "worker-", "interpreter-", "numpy-", "widgets-"])
def test_after_a_failed_download(visitor, server, part):
    server.missing.append(part)
    assert_still(visitor()(LESSON).page, "could not be loaded")


def test_search_puts_lessons_first_and_shows_no_latex(visitor):
    page = visitor()("search").page
    page.goto(f"{page.url}?q=fraction")
    page.wait_for_function(
        """() => document.querySelector(".search-summary")?.textContent.includes("finished")
            && [...document.querySelectorAll("li.kind-text, li.kind-title")]
                .every((item) => item.querySelector(".context"))
            && !document.querySelector(".search .math:not(:has(mjx-container))")"""
    )
    links = page.locator("ul.search > li > a").evaluate_all("all => all.map(a => a.pathname)")
    is_lesson = ["/notebooks/" in link for link in links]
    assert is_lesson == sorted(is_lesson, reverse=True) and len(set(is_lesson)) == 2
    assert page.locator("ul.search mjx-container").count() > 3
    assert "\\" not in page.locator("ul.search").inner_text()

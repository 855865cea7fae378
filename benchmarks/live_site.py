"""The live site that `make site` has built, beside JupyterLab in the same browser.

The server is on loopback and compresses nothing. A visit starts with an empty cache, and lasts from
the request for the page until its first lab is live.
"""

import gzip
import json
import re
from statistics import median

from benchmarks.labs import DATA, PLAYGROUND, slider_to_pixels
from tests.live_site import reader

SCREEN = {"viewport": {"width": 1366, "height": 768}}
PROTOTYPE = 6.9  # seconds to the first lab, with no bytecode and nothing trimmed
LESSON = "notebooks/00_start.html"
STOPWATCH = """new MutationObserver(() => {
  if (document.querySelector(".lab-live")) window.liveAt ??= performance.now();
}).observe(document, { subtree: true, attributeFilter: ["class"] })"""


def visit(context, server, page):
    """Seconds until the first lab is live, and the gzipped megabytes in all and of the runtime."""
    server.sent.clear()
    tab = reader.Page(context, server.address + page)
    seconds = tab.page.wait_for_function("window.liveAt", polling=250).json_value() / 1000
    tab.page.close()
    sizes = {file: len(gzip.compress(file.read_bytes(), 6)) / 1e6 for file in server.sent}
    runtime = sum(size for file, size in sizes.items() if file.parent.name == "live")
    return seconds, sum(sizes.values()), runtime


def visits(browser, server):
    with browser.new_context(**SCREEN) as context:
        context.add_init_script(STOPWATCH)
        return visit(context, server, LESSON), visit(context, server, "notebooks/01_geometry.html")


def with_lab(source):
    """A route that serves the front page with this code in place of its lab's."""

    def swap(found):
        lesson = json.loads(found[2])
        lesson["cells"][lesson["labs"][0]["cell"]] = source
        return found[1] + json.dumps(lesson)

    page = (reader.SITE / "index.html").read_text("utf-8")
    page = re.sub(r'(id="lesson">)(.*?)(?=</script>)', swap, page)
    return lambda route: route.fulfill(body=page, content_type="text/html; charset=utf-8")


def main():
    source = DATA + PLAYGROUND + "lab"
    with reader.serve() as server:
        with reader.chromium() as browser:
            first, later = zip(*(visits(browser, server) for _ in range(5)), strict=True)
        seconds, size, _ = map(median, zip(*first, strict=True))
        print(f"first lab live    {seconds:.2f} s (goal {PROTOTYPE / 2}), {size:.1f} MB (goal 12)")
        seconds, size, again = map(median, zip(*later, strict=True))
        print(
            f"a later lesson    {seconds:.2f} s, {size:.1f} MB; Python and scripts {again:.2f} MB"
        )
        with (
            reader.harness["jupyter"]() as jupyter,
            jupyter.open(["import svm_course\nsvm_course.warm_up()\n" + source]) as notebook,
            jupyter.browser.new_context(**SCREEN) as context,
        ):
            context.route("**/index.html", with_lab(source))
            lab = reader.Page(context, server.address + "index.html").lab()
            assert lab.readouts() == notebook.lab().readouts()
            ours, theirs = slider_to_pixels([lab.root, notebook.lab().root])
        ratio = f"{ours / theirs:.2f}x (goal 1.25)"
        print(f"slider to pixels  {ours:.1f} ms; JupyterLab {theirs:.1f} ms: {ratio}")


if __name__ == "__main__":
    main()

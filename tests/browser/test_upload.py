"""Files go from the reader's disk, through JupyterLab, into the upload lab."""

import numpy as np
import pytest
from playwright.sync_api import expect

from svm_course import datasets

TYPED = ["$x$", "<b>", "_a"]


@pytest.fixture(scope="module")
def opened(jupyter):
    with jupyter.open(["from svm_course import labs\nlab = labs.your_table()\nlab"]) as notebook:
        yield notebook


@pytest.fixture
def lab(opened):
    yield opened.lab()
    assert opened.errors == []


def upload(lab, name, content, answer):
    """Pick a file in the browser's dialog, and wait for the lab to show this answer."""
    with lab.page.expect_file_chooser() as dialog:
        lab.root.locator(".widget-upload").click()
    dialog.value.set_files({"name": name, "mimeType": "text/csv", "buffer": content})
    expect(lab.root).to_contain_text(answer, timeout=60_000)
    lab.notebook.settle()


def clouds(header, classes, rows):
    rng = np.random.default_rng(0)
    codes = np.arange(rows) % len(classes)
    X = rng.normal(3 * codes[:, None], 1, (rows, len(header) - 1))
    lines = [[*(f"{v:.2f}" for v in x), classes[k]] for x, k in zip(X, codes, strict=True)]
    return "\n".join(map(",".join, [header, *lines])).encode()


def error(lab):
    return float(lab.readouts()["cross-validated error"].rstrip("%"))


def test_the_published_penguins(lab):
    upload(lab, "birds.csv", datasets.penguins_csv().read_bytes(), "birds.csv")
    assert "choose the column" in lab.notice()
    lab.choose("Label", "species")
    lab.choose("Columns", ["bill_length_mm", "bill_depth_mm"])
    assert 1 < error(lab) < 6
    expect(lab.root).to_contain_text("using 342 of 344 rows")
    expect(lab.root).to_contain_text("island (text)")
    assert lab.notebook.evaluate("lab.solution.predict([[47, 14]]).tolist()") == ["Gentoo"]


def test_names_appear_as_typed(lab):
    upload(lab, "<i>.csv", clouds([*TYPED, "<u>$y$"], TYPED, 30), "<i>.csv")
    lab.choose("Label", "<u>$y$")
    expect(lab.control("Columns").locator("option")).to_have_text(TYPED)
    lab.choose("Columns", "_a")
    expect(lab.root).to_contain_text("$x$ (not chosen), <b> (not chosen)")
    legend = lab.root.locator(".svm-legend span").all_inner_texts()
    assert [text for text in legend if text in TYPED] == TYPED
    assert lab.root.locator("u, mjx-container").count() == 0


def test_an_ambiguity_is_settled_from_a_menu(lab):
    rows = [f"{k},{100 + 7 * i}\t{name}" for k, name in [(1, "a"), (5, "b")] for i in range(6)]
    upload(lab, "marks.tsv", "\n".join(["u\tkind", *rows]).encode(), "marks.tsv")
    lab.choose("Label", "kind")
    assert "decimal" in lab.notice()
    lab.choose("Reading", "read decimal commas")
    assert error(lab) == 0 and lab.notebook.evaluate("float(lab.state.table.X[0, 0])") == 1.1


def test_a_long_table_shows_progress_and_takes_a_new_choice_midway(lab):
    upload(lab, "long.csv", clouds([*"uvwx", "kind"], "abc", 5000), "long.csv")
    lab.control("Label").locator("select").select_option("kind")
    # Both pass quickly, so they are looked for together, in every frame.
    lab.page.wait_for_function(
        """root => root.textContent.includes("searching C and gamma")
            && parseFloat(root.querySelector(".svm-progress").style.width) > 0""",
        arg=lab.root.element_handle(),
        timeout=60_000,
    )
    lab.control("Columns").locator("select").select_option(["u", "v"])
    expect(lab.root).to_contain_text("w (not chosen)", timeout=60_000)
    expect(lab.root).to_contain_text("error of guessing", timeout=180_000)
    lab.notebook.settle()  # The first choice's result may have been the one showing.
    expect(lab.root).to_contain_text("using 5,000 of 5,000 rows")
    assert 1.5 < error(lab) < 3.5  # the best possible is 2.3%


def test_a_mended_file_can_be_uploaded_again_under_the_same_name(lab):
    content = clouds([*"uv", "kind"], "ab", 20)
    upload(lab, "typo.csv", content + b"\n3.1,3.o2,b", "typo.csv")
    lab.choose("Label", "kind")
    assert "3.o2" in lab.notice()
    upload(lab, "typo.csv", content + b"\n3.1,3.02,b", "choose the column")
    lab.choose("Label", "kind")
    expect(lab.root).to_contain_text("using 21 of 21 rows")


def test_a_file_past_the_limit_is_refused(lab):
    upload(lab, "huge.csv", b"1,2\n" * 2_700_000, "larger than the limit")

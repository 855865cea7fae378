"""Every lab of every lesson, live in the page."""

import gzip

import pytest

from svm_course import datasets
from svm_course.cli import lessons
from website import interactive

PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}

# Choose each preset, and then move or press each control once. Python must answer each time.
USE_THE_CONTROLS = """async (lab) => {
  const { view } = lab.querySelector(".svm-stage > canvas");
  const used = [];
  async function use(name, action) {
    const [before, deadline] = [view.frame.count, performance.now() + 80000];
    action();
    while (view.frame.count === before) {
      if (performance.now() > deadline) throw new Error(`${name} did nothing`);
      await new Promise((wake) => setTimeout(wake, 5));
    }
    used.push([name, view.frame.notice]);
  }
  const choose = (menu, index) => use(menu.options[index].text, () => {
    menu.selectedIndex = index;
    menu.dispatchEvent(new Event("change", { bubbles: true }));
  });
  const isUsable = (control) => control.offsetWidth && !control.closest("[disabled]");
  const usable = (kind) => [...lab.querySelectorAll(`.svm-controls ${kind}`)].filter(isUsable);
  const [presets] = usable("select").filter((s) => s.previousSibling?.textContent === "Preset");
  for (let i = (presets?.length ?? 0) - 1; i >= 0; i--) await choose(presets, i);
  for (const knob of usable(".noUi-handle")) {
    const key = +knob.ariaValueNow < +knob.ariaValueMax ? "ArrowRight" : "ArrowLeft";
    if (isUsable(knob) && +knob.ariaValueMin < +knob.ariaValueMax) {
      await use("a slider", () => knob.dispatchEvent(new KeyboardEvent("keydown", { key })));
    }
  }
  for (const control of usable(":is(button.widget-button, [type=checkbox])")) {
    const name = control.textContent || "a checkbox";
    if (isUsable(control) && name !== "Code") await use(name, () => control.click());
  }
  return used;
}"""


@pytest.mark.parametrize("path", lessons.lesson_paths(), ids=lambda path: path.stem)
def test_every_lab_takes_the_room_kept_for_it_and_answers_its_controls(visitor, path):
    described = interactive.describe(lessons.read(path))
    tab = visitor()(f"notebooks/{path.stem}")
    for number in range(len(described["labs"])):
        lab = tab.lab(number)
        kept, taken = lab.root.evaluate(
            """lab => [lab.closest(".cell_output").style.getPropertyValue("--lab-height"),
                lab.offsetHeight]"""
        )
        assert taken == pytest.approx(float(kept.removesuffix("px")), abs=30)  # a row of readouts
        assert not lab.root.get_by_role("button", name="PDF").count()
        used = lab.root.evaluate(USE_THE_CONTROLS)
        assert "Reset" in dict(used)
        assert [pair for pair in used if "The lab stopped" in pair[1]] == []
    forms = [exercise for exercise in described["exercises"] if "needs" not in exercise]
    assert tab.page.locator("[data-exercise] .answer").count() == len(forms)
    options = sum(len(form.get("options", ())) for form in forms)
    assert tab.page.locator("li .option").count() == options
    assert tab.errors == []


def test_the_text_stays_put_while_a_lab_comes_to_life_on_a_phone(visitor):
    tab = visitor(**PHONE, color_scheme="dark")("index")
    below = "document.querySelector('.actions').getBoundingClientRect().top + scrollY"
    tab.page.wait_for_selector(".cell_output[style*=lab-height]:not(.lab-live) img")
    before = tab.page.evaluate(below)
    lab = tab.lab()
    assert tab.page.evaluate(below) == pytest.approx(before, abs=1)
    assert lab.canvas.evaluate("canvas => canvas.view.dark")
    tab.page.touchscreen.tap(*lab.pixel((50, 21)))
    tab.settle(lab)
    assert lab.readouts()["support vectors"].endswith("of 41")
    tab.page.emulate_media(color_scheme="light")
    tab.page.wait_for_function("canvas => !canvas.view.dark", arg=lab.canvas.element_handle())


def test_on_a_phone_the_first_panel_shows_while_a_slider_moves(visitor):
    tab = visitor(**PHONE)("notebooks/04_dual_and_kkt")
    lab = tab.lab(1)
    lab.canvas.evaluate("canvas => scrollBy(0, canvas.getBoundingClientRect().top - 70)")
    first, controls = lab.canvas.evaluate("c => c.view.boxes[0]"), lab.control("b").bounding_box()
    assert 70 + first["y"] + first["h"] < controls["y"] < 780 - controls["height"]


def test_a_lab_follows_mouse_and_keys_and_later_pages_download_no_python(visitor, server):
    visit = visitor()
    tab = visit("notebooks/00_start")
    lab = tab.lab()
    assert sum(len(gzip.compress(file.read_bytes(), 6)) for file in server.sent) < 12e6
    lab.click((50, 21))
    assert lab.readouts()["support vectors"].endswith("of 41")
    tab.page.get_by_role("button", name="Run", exact=True).click()
    tab.page.locator("td", has_text="of 41").wait_for()
    lab.canvas.press("n")
    lab.canvas.press("Delete")
    tab.settle(lab)
    assert lab.readouts()["support vectors"].endswith("of 40")
    lab.slide("C", 0.05)
    assert int(lab.readouts()["support vectors"].split()[0]) > 10

    server.sent.clear()
    visit("index").lab()
    assert [file.name for file in server.sent if file.suffix in (".bin", ".js")] == []


def test_the_upload_lab_reads_a_table_and_a_workbook_in_the_browser(visitor, server, tmp_path):
    from openpyxl import Workbook

    X, y = datasets.blobs(30)
    rows = [
        ["wings", "legs", "kind"],
        *([*x, "bee" if s > 0 else "ant"] for x, s in zip(X.tolist(), y, strict=True)),
    ]
    (tmp_path / "insects.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
    book = Workbook()
    for row in rows:
        book.active.append(["wasp" if cell == "bee" else cell for cell in row])
    book.save(tmp_path / "insects.xlsx")
    tab = visitor()("notebooks/12_in_practice")
    lab = tab.lab(tab.page.locator(".tag_lab").count() - 1)
    for name, label in [("insects.csv", "bee"), ("insects.xlsx", "wasp")]:
        lab.root.locator("input[type=file]").set_input_files(tmp_path / name)
        lab.root.get_by_text("choose the column to predict").wait_for()
        lab.control("Label").locator("select").select_option("kind")
        tab.page.wait_for_function(
            "([canvas, label]) => JSON.stringify(canvas.view.frame).includes(label)",
            arg=[lab.canvas.element_handle(), label],
        )
    assert tab.errors == []

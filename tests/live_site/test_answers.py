"""Exercises and practice in the page, and the answers that the browser keeps."""

import json

from svm_course import exercises, practice
from svm_course.cli import lessons
from tests.live_site import reader
from website import interactive

LESSON = "notebooks/01_geometry"
DISTANCE = "def signed_distance(w, b, X):\n    return (X @ w + b) / np.linalg.norm(w)"
REFUSE = "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }"

# A file as version 1 of the format was first written. It must load for good.
VERSION_1 = """{"format": "svm-course-progress", "version": 1, "exercises": {
 "mistake_bound_by_hand": {"answer": ["200"], "status": "passed", "solved": true,
  "first": {"right": false, "time": 1799000000000}, "time": 1799000009000, "version": 1},
 "foot_of_the_perpendicular": {"answer": ["<img src=x>", "2", "3"], "status": null, "solved": false,
  "first": null, "time": 4102444800000, "version": 1}}}"""


def tally(tab):
    return tab.page.locator(".current-page .tally").inner_text()


def as_typed(problem):
    return [str(part) for part in (problem.answer if len(problem.parts) > 1 else [problem.answer])]


def load(tab, text):
    file = {"name": "answers.json", "mimeType": "application/json", "buffer": text.encode()}
    said = tab.page.locator(".standing [role=status]")
    said.evaluate("e => e.textContent = ''")
    tab.page.locator(".standing input").set_input_files(file)
    said.filter(has_text=".").wait_for()
    return said.inner_text()


def saved(tab, button="Save to a file"):
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name=button, exact=True).first.click()
    return download.value.path().read_text()


def test_answers_are_diagnosed_and_survive_a_loop_a_reload_a_second_tab_and_a_move(visitor):
    visit = visitor()
    tab = visit(LESSON)
    code = tab.exercise("signed_distance")
    assert "Not attempted" in code.check()
    code.write(DISTANCE.replace(" / np.linalg.norm(w)", ""))
    assert "A score is not a distance" in code.check()
    code.write("while True:\n    pass")
    code.press("Check")
    tab.page.wait_for_timeout(500)
    code.press("Stop")
    assert "stopped" in code.verdict() and "while True" in code.editor.inner_text()
    code.write(DISTANCE.partition("/")[0])
    tab.page.keyboard.type("/ np.linalg.norm(w)")
    tab.page.keyboard.press("Shift+Enter")
    assert "Correct" in code.verdict()

    numbers = tab.exercise("foot_of_the_perpendicular")
    numbers.fill("−4", "17/5", "3.8")
    assert "Correct" in numbers.check()
    options = tab.exercise("what_tripling_changes")
    options.tick("b")
    assert "left out" in options.check()

    second = visit(LESSON)
    options.tick("be")
    assert "Correct" in options.check()
    second.page.locator(".current-page .tally", has_text="3/").wait_for()
    assert second.page.locator(".option input:checked").count() == 2
    second.page.close()
    tab.page.reload()
    assert "linalg.norm" in code.editor.inner_text() and tally(tab).startswith("3/")

    elsewhere = visitor()(LESSON)
    assert load(elsewhere, saved(tab)) == "Loaded 3 answers."
    assert "linalg.norm" in elsewhere.exercise("signed_distance").editor.inner_text()
    # The file's later draft must not replace the answer that passed.
    assert load(elsewhere, VERSION_1) == "Loaded 2 answers."
    assert tally(elsewhere).startswith("4/")
    box = elsewhere.exercise("foot_of_the_perpendicular").root.locator("input").first
    assert box.input_value() == "−4"
    before = saved(elsewhere)
    for wrong, why in [
        ("{", "not a file"),
        (VERSION_1.replace('"version": 1,', '"version": 2,'), "later version"),
        (VERSION_1.replace('["200"]', "200"), "damaged"),
    ]:
        assert why in load(elsewhere, wrong)
    assert saved(elsewhere) == before
    assert tab.errors == []


def test_a_browser_that_refuses_to_store_says_so_and_still_saves_to_a_file(visitor):
    tab = visitor(REFUSE)(LESSON)
    exercise = tab.exercise("mistake_bound_by_hand")
    exercise.fill("199")
    assert "not storing" in exercise.root.locator(".refusal").inner_text()
    file = json.loads(saved(tab, "save them to a file"))
    assert file["exercises"]["mistake_bound_by_hand"]["answer"] == ["199"]


def test_an_exercise_that_needs_cvxpy_links_to_the_notebook(visitor):
    tab = visitor()("notebooks/02_max_margin")
    root = tab.exercise("margin_in_a_ball").root
    root.get_by_text("needs cvxpy").wait_for()
    with tab.page.expect_download() as download:
        root.get_by_text("download the notebook").click()
    original = lessons.lessons_folder() / "02_max_margin.ipynb"
    assert download.value.path().read_bytes() == original.read_bytes()


def test_another_one_is_checked_and_a_miss_returns_in_the_review(visitor):
    visit = visitor()
    tab = visit("notebooks/04_dual_and_kkt")

    def showing(tab, place, other_than=None):
        tab.page.locator("[data-practice]").scroll_into_view_if_needed()
        key = tab.page.wait_for_function(
            """([place, old]) => {
                const key = JSON.parse(localStorage[`svm-course/practice:${place}`] ?? 0).problem;
                return key !== old && document.querySelector(".problem[aria-busy=false]") && key;
            }""",
            arg=[place, other_than],
        ).json_value()
        kind, seed = key.split(":")
        return key, practice.problem(kind, int(seed))

    form = reader.Exercise(tab.page, tab.page.locator(".problem"))
    first, _ = showing(tab, 4)
    form.press("Another one")
    key, problem = showing(tab, 4, first)
    form.fill(*["98765"] * len(problem.parts))
    assert "Not yet" in form.check()
    form.fill(*as_typed(problem))
    assert "Correct" in form.check()
    tab.page.reload()
    assert showing(tab, 4)[0] == key and "Solved" in form.root.inner_text()
    tab.page.close()

    # A miss returns 7 times in 10. By chance alone, it would come less than 1 time in 10.
    review, key, kinds = visit("review"), None, []
    for _ in range(30):
        key, drawn = showing(review, "review", key)
        kinds.append(drawn.name)
        review.page.get_by_role("button", name="Another one").click()
    assert kinds.count(problem.name) >= 10
    assert tab.errors == review.errors == []


def test_every_worked_solution_and_problem_passes_in_the_browsers_python(visitor):
    requests = []
    for lesson in map(lessons.read, lessons.lesson_paths()):
        described = interactive.describe(lesson)
        for form in (form for form in described["exercises"] if "stub" in form):
            answer, earlier = (
                getattr(exercises, form["name"]).listing,
                described["cells"][: form["cell"]],
            )
            asked = {"name": form["name"], "argument": form["argument"], "earlier": earlier}
            requests.append({"do": "check", "answer": answer, **asked})
    for problem in (practice.problem(kind, 5) for kind in practice.kinds()):
        if not problem.arrays:
            requests.append(
                {"do": "check_problem", "key": f"{problem.name}:5", "answer": as_typed(problem)}
            )
    (worker,) = (reader.SITE / "_static/live").glob("worker-*.js")
    replies = visitor()("README").page.evaluate(
        """async ([name, requests]) => {
            const worker = new Worker(`_static/live/${name}`, { type: "module" });
            const next = () => new Promise((heard) => (worker.onmessage = (e) => heard(e.data)));
            await next();
            const replies = [];
            for (const request of requests) {
                worker.postMessage({ text: JSON.stringify({ id: 1, ...request }), buffers: [] });
                replies.push(JSON.parse((await next()).text));
            }
            return replies;
        }""",
        [worker.name, requests],
    )
    pairs = zip(requests, replies, strict=True)
    assert len(requests) > 60
    assert [
        (request.get("name") or request["key"], reply)
        for request, reply in pairs
        if reply.get("answer", {}).get("status") != "passed"
    ] == []

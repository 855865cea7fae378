"""The upload lab, given files as the browser would give them."""

import datetime
import io
import subprocess
import sys
from html import escape, unescape

import numpy as np
import openpyxl
import pytest
from sklearn.decomposition import PCA
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svm_course import datasets, labs
from svm_course.drawing import Fill, static
from svm_course.labs.in_practice.table_pictures import flattened
from svm_course.selection import whole_table
from tests.labs.reading import reading

MEASUREMENTS = ("bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g")


def csv(sizes, names=("u", "v"), label="kind"):
    """Classes of the given sizes, well apart along every column."""
    rng = np.random.default_rng(0)
    rows = [
        [*(f"{value:.2f}" for value in rng.normal(6 * k, 1, len(names))), name]
        for k, (name, size) in enumerate(sizes.items())
        for _ in range(size)
    ]
    return "\n".join(map(",".join, [[*names, label], *rows])).encode()


def upload(lab, content, name="mine.csv"):
    when = datetime.datetime.now(datetime.UTC)
    file = {"name": name, "type": "", "size": len(content), "last_modified": when}
    lab.controls["upload"].value = [file | {"content": memoryview(content)}]


def studied(content, label="kind"):
    lab = labs.your_table()
    upload(lab, content)
    lab.set(label=label)
    lab.finish()
    return lab


def error(lab):
    return reading(lab, "cross-validated error")


def notes(lab):
    return unescape(lab.state.notes)


def test_the_published_penguins_agree_with_a_scikit_learn_pipeline():
    lab = studied(datasets.penguins_csv().read_bytes(), "species")
    assert "342 of 344 rows" in notes(lab) and "island (text), sex (text)" in notes(lab)
    (X, y), final = lab.state.table, lab.solution
    machine = SVC(C=final.best_C, gamma=final.best_gamma, tol=1e-7, break_ties=True)
    peer, folds = (
        make_pipeline(StandardScaler(), machine),
        StratifiedKFold(5, shuffle=True, random_state=0),
    )
    predicted = cross_val_predict(peer, X, y, cv=folds)
    assert error(lab) == pytest.approx(100 * np.mean(predicted != y), abs=0.05)
    assert final.predict(X).tolist() == peer.fit(X, y).predict(X).tolist()


def test_what_the_lesson_says_of_the_penguins():
    lab = labs.your_table()
    with_year = error(lab)
    lab.set(columns=MEASUREMENTS)
    assert error(lab) < with_year + 1 and "year (not chosen)" in notes(lab)
    lab.set(label="sex")
    assert 7 < error(lab) < 12 and lab.state.table.feature_names == MEASUREMENTS
    lab.set(label="island")
    assert error(lab) > 25 and lab.solution.best.recall["Torgersen"] == 0
    lab.set(balanced=True)
    assert error(lab) > 25 and lab.solution.best.recall["Torgersen"] > 0.8


@pytest.mark.parametrize("classes", ["ab", "abcd", ["0.5", "1.5"], "123"])
@pytest.mark.parametrize("names", ["u", "uv", "uvwxyz"])
def test_any_number_of_classes_and_columns(classes, names):
    lab = studied(csv(dict.fromkeys(classes, 10), names))
    picture, confusion = lab.scene.panels
    assert error(lab) < 5 and list(confusion.x.named_ticks.values()) == list(classes)
    assert any(isinstance(mark, Fill) for mark in picture.marks) == (len(names) <= 2)


def test_small_classes_get_fewer_folds_or_are_named_as_left_out():
    lab = studied(csv({"a": 12, "few": 3, "lone": 1}))
    assert lab.state.table.classes == ("a", "few")
    assert len(lab.solution.best.fold_error_rates) == 3
    assert "'few' has only 3 rows" in notes(lab) and "Left out 'lone'" in notes(lab)


def test_a_long_table_shows_progress_and_keeps_its_rare_class():
    lab = labs.your_table(csv({"a": 2500, "b": 2494, "rare": 6}), "kind")
    shown = []
    while lab.scene.progress is not None:
        shown.append(lab.scene.progress)
        lab.canvas._handle_custom_msg({"type": "next"}, [])
    assert len(shown) > 20 and shown == sorted(shown)
    assert len(lab.solution.best.predictions) == 5000 and error(lab) < 1


def test_rows_past_the_limit_are_sampled_and_the_reader_is_told(monkeypatch):
    monkeypatch.setattr(whole_table, "MOST_ROWS", 40)
    assert "a random sample of 40 of the 100 rows" in notes(studied(csv({"a": 50, "b": 50})))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (csv({f"c{k}": 2 for k in range(31)}), "31 different values"),
        (csv({"a": 9, "b": 1}), "two classes with at least two rows"),
        (csv({"a": 9}), "needs two classes"),
        (b"u,kind\n1,a\n1,a\n1,b\n1,b", "same in every row"),
        (b"note,kind\nx,a\ny,a\nz,b\nw,b", "choose at least one column"),
    ],
    ids=["many", "lone", "one", "constant", "text"],
)
def test_what_cannot_be_studied_is_explained(content, message):
    lab = studied(content)
    assert message in lab.scene.notice and lab.solution is None


def test_a_typo_is_named_and_its_column_can_be_dropped():
    lab = studied(csv({"a": 10, "b": 10}) + b"\n6.1,6.o2,b")
    assert all(part in lab.scene.notice for part in ("22", "'v'", "6.o2"))
    lab.set(columns=("u",))
    assert error(lab) < 5


def test_an_unreadable_upload_leaves_nothing_of_the_last_file():
    lab = labs.your_table()
    lab.finish()
    upload(lab, b"1,2\n" * 2_600_000)
    assert "10 MB" in lab.finish().notice
    assert not lab.state.notes and not lab.controls["columns"].options and lab.solution is None


def test_a_doubtful_decimal_mark_is_settled_in_the_lab_and_reset_keeps_the_file():
    rows = [f"{k},{100 + 7 * i}\t{name}" for k, name in [(1, "a"), (5, "b")] for i in range(6)]
    lab = studied("\n".join(["u\tkind", *rows]).encode())
    assert "decimal" in lab.scene.notice and lab.controls["answer"].layout.display is None
    lab.set(answer=",")
    assert error(lab) == 0 and lab.state.table.X[0, 0] == 1.1
    lab.reset()
    lab.set(label="kind")
    lab.set(answer=".")
    assert error(lab) == 0 and lab.state.table.X[0, 0] == 1100


def test_a_sheet_and_then_a_doubtful_label_are_settled_in_turn():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, names in [("old", "ab"), ("new", ["EU", "NA", "SA"])]:
        sheet = book.create_sheet(title)
        sheet.append(["u", "kind"])
        for i in range(18):
            sheet.append([i % len(names) + i / 100, names[i % len(names)]])
    book.save(file)
    lab = labs.your_table()
    upload(lab, file.getvalue(), "book.xlsx")
    lab.set(answer="new")
    lab.set(label="kind")
    assert "'NA'" in lab.scene.notice
    lab.set(answer=[])
    assert error(lab) == 0 and lab.state.table.classes == ("EU", "NA", "SA")


def test_names_appear_as_typed_in_the_notes_and_in_matplotlib():
    typed = ["$x$", "<b>", "_a"]
    lab = studied(csv(dict.fromkeys(typed, 6), ["$\\u$", "_v", "<i>"]))
    lab.set(columns=("$\\u$", "_v"))
    figure = static.figure(lab.finish())
    assert escape("<i> (not chosen)") in lab.state.notes
    picture, confusion = figure.axes
    texts = [*figure.legends[0].get_texts(), *confusion.get_yticklabels(), picture.xaxis.label]
    assert [t.get_text() for t in texts if t.get_text() in typed] == typed * 2
    assert not any(t.get_parse_math() for t in texts) and lab.scene.export("png")


def test_a_note_is_followed_from_the_menu_or_in_the_call():
    content = csv({"a": 8, "b": 8, "n/a": 8})
    lab = studied(content)
    assert "Under Reading" in notes(lab) and "missing_labels" not in notes(lab)
    lab.set(answer=[])
    assert error(lab) < 5 and lab.state.table.classes == ("a", "b", "n/a")
    lab = labs.your_table(missing_labels=[])
    assert "Press Upload" in lab.scene.notice
    upload(lab, content)
    lab.set(label="kind")
    assert error(lab) < 5 and lab.state.table.classes == ("a", "b", "n/a")


def test_a_refusal_gives_advice_in_the_labs_own_controls():
    lab = studied(csv({"a": 8, "b": 8}) + b"\nabsent,6.2,b\n0.1,lost,a")
    assert "under Columns" in lab.scene.notice and "=" not in lab.scene.notice
    lab.set(answer=["absent"])
    lab.set(answer=["absent", "lost"])
    assert error(lab) < 5 and "using 16 of 18 rows" in notes(lab)


def test_options_belong_to_the_file_that_they_were_given_for(tmp_path):
    first = csv({"a": 8, "b": 8}, ["u", "calls", "w"])
    (tmp_path / "first.csv").write_bytes(first)
    started = labs.your_table(tmp_path / "first.csv", "kind", ignore=["calls"])
    waiting = labs.your_table(label="kind", ignore=["calls"])
    upload(waiting, first, "first.csv")
    for lab in (started, waiting):
        assert lab.state.table.feature_names == ("u", "w")
        lab.set(columns=("calls",))
        assert lab.state.table.feature_names == ("calls",)
        upload(lab, csv({"a": 8, "b": 8}), "other.csv")
        lab.set(label="kind")
        assert error(lab) < 5
        upload(lab, first, "first.csv")
        assert lab.state.table.feature_names == ("u", "w")


def test_features_in_the_call_may_be_categories_and_reset_returns_to_them():
    with datasets.penguins_csv().open("rb") as file:
        lab = labs.your_table(file, label="species", features=["island", "bill length mm"])
    lab.set(columns=MEASUREMENTS)
    lab.reset()
    islands = [f"island = {name}" for name in ("Biscoe", "Dream", "Torgersen")]
    assert lab.state.table.feature_names == (*islands, "bill_length_mm") and error(lab) < 8


def test_a_misspelled_name_or_path_in_the_call_leaves_the_lab_usable():
    lab = labs.your_table(csv({"a": 8, "b": 8}), "knid")
    assert "Did you mean 'kind'" in lab.scene.notice
    lab.set(label="kind")
    assert error(lab) < 5
    lab = labs.your_table("nowhere.csv", "kind")
    assert "no file" in lab.scene.notice
    upload(lab, b"-1 1:1\n-1 1:2\n+1 1:7\n+1 1:9\n")
    assert error(lab) == 0


def test_noise_gets_no_green_light_from_its_ids():
    rng = np.random.default_rng(1)
    rows = [f"{500 + 3 * i},{rng.normal():.2f},{'ab'[i // 30]}" for i in range(60)]
    lab = studied("\n".join(["Matrikel,u,kind", *rows]).encode())
    assert lab.scene.readouts["cross-validated error"][1] is False
    assert "Matrikel (identifiers)" in notes(lab)


def test_many_classes_each_get_a_row_and_a_number():
    scene = studied(csv({f"class {k:02}": 2 for k in range(22)})).scene
    confusion = scene.panels[1]
    assert confusion.y.named_ticks[21] == "class 21  (22)" and confusion.x.named_ticks[21] == "22"
    assert scene.height > 22 * 17


def test_the_projection_is_that_of_scikit_learn_for_long_and_wide_tables():
    for table in (datasets.wine(), datasets.wine().sample(8)):
        expected = PCA(2).fit_transform(table.standardized().X)
        assert np.abs(flattened(table)[0]) == pytest.approx(np.abs(expected))


def test_a_wide_frame_of_numbered_columns_keeps_its_header():
    lab = studied(csv({"0": 6, "1": 6}, [str(j) for j in range(120)]))
    assert lab.state.table.X.shape == (12, 120)


def test_a_rare_class_is_named_when_missed_and_found_when_tuned_for():
    rows = [f"{i % 10 * (i >= 10)},{'rare' if i < 10 else 'common'}" for i in range(200)]
    lab = studied("\n".join(["u,kind", *rows]).encode())
    assert "Most rows of class 'rare' were missed" in notes(lab)
    assert lab.scene.readouts["recall"][0] == "0% of rare, 100% of common"
    lab.set(balanced=True)
    assert lab.finish().readouts["recall"][0] == "90% of common, 100% of rare"
    assert lab.scene.readouts["balanced accuracy"] == ("95.0%", True) and "missed" not in notes(lab)


def test_a_survey_question_is_cut_short_on_its_axis():
    question = "How many hours do you sleep on a typical weeknight during the term?"
    picture = studied(csv({"a": 8, "b": 8}, [question, "v"])).scene.panels[0]
    assert picture.x.label == question[:35] + "…" and picture.y.label == "v"


def test_the_reader_and_both_labs_need_only_numpy_and_the_widgets():
    script = """
import sys
heavy = "numba scipy matplotlib pandas sklearn cvxpy bs4 tqdm PIL openpyxl"
sys.modules.update(dict.fromkeys(heavy.split()))
from svm_course import datasets, labs
birds = datasets.penguins(["bill length", "bill depth"], ["Adelie", "Gentoo"]).sample(20)
assert labs.tuning_map(birds).finish().readouts
rows = datasets.penguins_csv().read_bytes().splitlines(keepends=True)[::8]
assert labs.your_table(b"".join(rows), "species").finish().readouts["recall"]
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")

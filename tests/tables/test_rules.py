"""The rules by which rows and columns are left out hold whatever the words in the file."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svm_course import datasets

RNG = np.random.default_rng(0)
A, B = RNG.normal(10, 2, (2, 30)).round(1)
Y = np.arange(30) // 15
IDS = 20000 + np.cumsum(RNG.integers(1, 40, 30))
NAMES = [f"n{i}" for i in range(30)]


def text(foot=(), **columns):
    rows = [list(columns), *zip(*columns.values(), strict=True), *foot]
    return "\n".join(",".join(map(str, row)) for row in rows).encode()


def read(foot=(), options=None, **columns):
    return datasets.read_table(text(foot, **columns), "y", **options or {})


@pytest.mark.parametrize(
    "ids",
    [IDS, IDS[::-1], RNG.permutation(30), np.r_[IDS[15:], IDS[:15]], ["", *IDS[1:]], IDS / 1],
    ids=["rising", "falling", "shuffled", "two runs", "a gap", "as floats"],
)
def test_identifiers_are_left_out_and_features_brings_them_back(ids):
    table = read(a=A, 学号=ids, y=Y)
    assert table.feature_names == ("a",) and "'学号' (identifiers)" in table.notes[0]
    assert read(options={"features": ["学号"]}, a=A, 学号=ids, y=Y).X[-1] == ids[-1]


def test_identifiers_are_found_with_no_header_and_with_a_row_pasted_twice():
    content = text([(IDS[3], A[3], Y[3])], k=IDS, a=A, y=Y).partition(b"\n")[2]
    assert datasets.read_table(content, "column 3").feature_names == ("column 2",)


@pytest.mark.parametrize(
    "values", [np.sort(A), np.sort(A.round()), RNG.permutation(IDS)], ids=range(3)
)
def test_measurements_stay_though_sorted_or_whole(values):
    assert read(x=values, y=Y).X.ravel().tolist() == values.tolist()


def test_shuffled_numbers_that_give_the_label_away_are_questioned():
    order = np.random.default_rng(1).permutation(30)
    assert "Is it an id?" in read(k=IDS[order], a=A, y=Y[order]).notes[0]
    assert not read(k=IDS[order], a=A, y=Y).notes


def summary(word, statistic, digits=2):
    return [word, *(round(float(statistic(column)), digits) for column in (A, B, Y))]


@pytest.mark.parametrize(
    "foot",
    [
        [summary("Summe", np.sum)],
        [summary("", np.sum, None)],
        [summary("平均", np.mean), summary("標準偏差", lambda x: np.std(x, ddof=1), 3)],
        [
            summary("Σ", np.sum),
            summary("n", len),
            summary("ø", np.mean, 1),
            summary("~", np.median),
        ],
        [summary("least", np.min), summary("most", np.max)],
        [["Razem", "", round(B.sum(), 1), ""], ["Źródło: laboratorium"]],
        [["of hidden digits", round(A.sum() + 0.2, 1), round(B.sum() - 0.3, 1), 15]],
        [["both", round(A.sum(), 1), round(B.mean(), 2), 30]],
    ],
    ids=range(8),
)
def test_summaries_are_left_out_in_any_language(foot):
    table = read(foot, name=NAMES, a=A, b=B, y=Y)
    assert table.y.tolist() == Y.tolist() and "summary" in "".join(table.notes)


@settings(max_examples=80)
@given(st.integers(6, 60), st.integers(1, 40), st.sampled_from([2, 3, 5, 100]), st.integers(0, 999))
def test_true_examples_are_not_taken_for_summaries(n, p, levels, seed):
    X = np.random.default_rng(seed).integers(levels, size=(p, n))
    content = text(k=range(n), **{f"x{j}": x for j, x in enumerate(X)}, y=np.arange(n) % 2)
    assert len(datasets.read_sheet(content).rows) == n


def test_a_typo_beside_a_number_that_happens_to_be_the_mean_is_a_typo():
    with pytest.raises(ValueError, match="Row 32, column 'b': '3.o2'"):
        read([[round(A.mean(), 1), "3.o2", 1]], a=A, b=B, y=Y)


def test_a_last_row_with_gaps_is_an_example():
    foot, options = [["zed", 1.5, "", "", "", "", 0]], {"features": "a"}
    assert len(read(foot, options, name=NAMES, a=A, b=B, c=B, d=B, e=B, y=Y).y) == 31


@pytest.mark.parametrize(("left", "fate"), [(0, "is lost"), (1, "has only one row left")])
@pytest.mark.parametrize("classes", [["well", "ill", "died"], [0, 1, 2]])
def test_a_class_lost_to_gaps_is_named_with_the_column_to_drop(classes, left, fate):
    y, b = classes * 10, ["" if i % 3 == 2 and i > 3 * left else B[i] for i in range(30)]
    note = read(a=A, b=b, y=y).notes[-1]
    assert f"{classes[2]!r} {fate}" in note and "ignore=['b']" in note
    assert len(read(options={"ignore": ["b"]}, a=A, b=b, y=y).y) == 30


def test_a_class_of_one_row_is_named_among_numbers_too():
    assert read(a=A, y=[*Y[:-1], 11]).notes == ("Only one row has 11 (row 31). Is it a typo?",)


def test_a_mostly_empty_column_is_left_out_but_a_list_that_runs_on_empties_none():
    rare = [7.5, *[""] * 28, 2.5]
    table = read(a=A, rare=rare, y=Y)
    assert len(table.y) == 30 and "'rare' (mostly empty)" in table.notes[0]
    assert len(read(options={"features": ["a", "rare"]}, a=A, rare=rare, y=Y).y) == 2
    assert read([[k, "", ""] for k in range(30, 99)], k=range(30), a=A, y=Y).X.shape == (30, 1)
    assert pickle.loads(pickle.dumps(table)).notes == table.notes


def test_a_named_text_column_becomes_a_column_for_each_value():
    towns = ["Ulm", "Rom", "Ulm", "ulm ", "None", "?"] * 5
    table = read(options={"features": ["town", "a"]}, a=A, town=towns, y=Y)
    assert table.feature_names == ("town = None", "town = Rom", "town = Ulm", "a")
    assert table.X[:5, :3].argmax(axis=1).tolist() == [2, 1, 2, 2, 0] and len(table.y) == 25
    assert (table.X[:, :3].sum(axis=1) == 1).all()
    with pytest.raises(ValueError, match="'name' has 30 different values in 30 rows"):
        read(options={"features": ["name"]}, name=NAMES, y=Y)

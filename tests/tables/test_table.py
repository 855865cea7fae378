import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import StandardScaler

from svm_course.datasets import Table, wave

TABLE = Table(
    np.array([[1.0, 10, 0.1], [2, 30, 0.1], [4, 20, 0.1]]),
    np.array(["b", "<b>$x$", "_a"]),
    ("mass (g)", "bill length (mm)", "flat"),
)


def test_features_are_found_loosely_and_come_in_the_order_asked():
    picked = TABLE.with_features("Bill_Length", "MASS (g)")
    assert picked.feature_names == ("bill length (mm)", "mass (g)")
    assert picked.X.tolist() == [[10, 1], [30, 2], [20, 4]]


def test_classes_are_sorted_and_picking_keeps_the_order_of_rows():
    assert TABLE.classes == ("<b>$x$", "_a", "b")
    X, y = TABLE.with_classes("_a", "B")
    assert (X[:, 0].tolist(), y.tolist()) == ([1, 4], ["b", "_a"])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: TABLE.with_features("mass (kg)"), r"Did you mean 'mass \(g\)'"),
        (lambda: TABLE.with_features("flat", "Flat"), "named twice"),
        (lambda: TABLE.with_features(), "at least one"),
        (lambda: TABLE.with_classes("c"), "no class 'c'"),
        (lambda: wave().with_classes(1), "quantity"),
        (lambda: TABLE.sample(2), "from 3 to 3"),
        (lambda: wave(10).sample(11), "from 1 to 10"),
        (lambda: wave().sample(2.5), "whole number"),
    ],
)
def test_refusals_name_the_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@given(st.lists(st.integers(1, 60), min_size=1, max_size=6), st.data())
def test_a_sample_keeps_every_class_at_about_its_share(sizes, data):
    y = np.repeat(np.arange(len(sizes)), sizes)
    n = data.draw(st.integers(len(sizes), len(y)))
    drawn = Table(np.arange(len(y))[:, None], y, ("row",)).sample(n)
    rows, counts = drawn.X[:, 0], np.bincount(drawn.y, minlength=len(sizes))
    assert len(rows) == len(set(rows)) == n and np.array_equal(y[rows], drawn.y)
    assert counts.min() >= 1
    assert np.abs(counts - n * np.array(sizes) / len(y)).max() < len(sizes)


def test_a_sample_of_a_quantity_follows_its_seed():
    first, again, other = (wave().sample(9, seed).y.tolist() for seed in (1, 1, 2))
    assert first == again != other and len(set(first) & set(wave().y)) == 9


def test_standardized_agrees_with_scikit_learn_and_zeroes_a_constant():
    X = TABLE.standardized().X
    assert X[:, :2] == pytest.approx(StandardScaler().fit_transform(TABLE.X[:, :2]))
    assert not X[:, 2].any() and TABLE.X[0, 0] == 1


@pytest.mark.parametrize(
    ("names", "stems"),
    [
        (("mass (g)", "log(age)", "flat"), ("mass", "log(age)", "flat")),
        (("arm (left)", "arm (right)", "a"), ("arm (left)", "arm (right)", "a")),
        (("a (standardized)", "b", "c"), ("a", "b", "c")),
    ],
)
def test_standardized_names_lose_their_units_and_stay_distinct(names, stems):
    table = Table(TABLE.X, TABLE.y, names).standardized()
    assert table.feature_names == tuple(f"{stem} (standardized)" for stem in stems)
    assert table.with_features(stems[2]).X.tolist() == [[0]] * 3


def test_labels_stay_text_when_shown():
    assert "<b>$x$ (1), _a (1), b (1)" in repr(TABLE)
    assert "&lt;b&gt;" in TABLE._repr_html_() and "$x$" not in TABLE._repr_html_()

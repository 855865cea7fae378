import sys
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn import datasets as bundled

from svm_course import datasets
from svm_course.datasets import real


@pytest.mark.parametrize(
    ("name", "shape", "counts"),
    [
        ("penguins", (342, 4), {"Adelie": 151, "Chinstrap": 68, "Gentoo": 123}),
        ("iris", (150, 4), {"setosa": 50, "versicolor": 50, "virginica": 50}),
        ("wine", (178, 13), {"cultivar 1": 59, "cultivar 2": 71, "cultivar 3": 48}),
        ("breast_cancer", (569, 30), {"benign": 357, "malignant": 212}),
        ("digits", (1797, 64), dict(enumerate([178, 182, 177, 183, 181, 182, 181, 179, 174, 180]))),
    ],
)
def test_the_published_sizes_and_classes(name, shape, counts):
    table = getattr(datasets, name)()
    assert table.X.shape == shape and len(set(table.feature_names)) == shape[1]
    assert Counter(table.y.tolist()) == counts and table.credit


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits"])
def test_rows_and_labels_match_scikit_learn(name):
    table, source = getattr(datasets, name)(), getattr(bundled, f"load_{name}")()
    assert np.array_equal(table.X, source.data)
    assert len(set(zip(table.y, source.target, strict=True))) == len(table.classes)


def test_diabetes_is_an_unscaled_regression():
    table = datasets.diabetes(["age", "body mass index", "blood pressure", "blood sugar"])
    assert (table.X[0].tolist(), table.y[0]) == ([59, 32.1, 101, 87], 151)
    assert table.X.shape == (442, 4) and table.classes == ()


def test_features_and_classes_are_picked_by_name():
    X, y = datasets.iris("petal length", ["setosa", "Virginica"])
    assert X.shape == (100, 1) and X[y == "setosa"].max() == 1.9
    assert datasets.digits(classes=[3, 8]).classes == (3, 8)


@pytest.mark.parametrize(
    ("species", "pairs"),
    [
        (["Adelie", "Chinstrap"], []),
        (["Adelie", "Gentoo"], [(0, 1), (1, 2), (1, 3)]),
        (["Chinstrap", "Gentoo"], [(0, 3), (1, 2), (1, 3)]),
    ],
)
def test_penguins_separate_where_the_docs_say(species, pairs):
    X, y = datasets.penguins(classes=species).standardized()

    def separable(columns):
        A = np.where(y == species[0], 1, -1)[:, None] * np.c_[X[:, columns], np.ones(len(y))]
        return linprog(np.zeros(A.shape[1]), A, -np.ones(len(y)), bounds=(None, None)).success

    assert list(filter(separable, combinations(range(4), 2))) == pairs
    assert separable(range(4))


def test_saved_arrays_stand_in_for_the_packages(tmp_path, monkeypatch):
    names = ["penguins", *real.BUNDLED]
    expected = [getattr(datasets, name)() for name in names]
    real.save_arrays(tmp_path)
    monkeypatch.setattr(real, "ARRAYS", tmp_path)
    monkeypatch.setattr(real, "distribution", None)
    monkeypatch.setitem(sys.modules, "sklearn", None)
    for name, table in zip(names, expected, strict=True):
        saved = getattr(datasets, name)()
        assert np.array_equal(saved.X, table.X) and np.array_equal(saved.y, table.y)
        assert repr(saved) == repr(table)

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import StandardScaler

import svm_course as svm
from svm_course.problem import Labeled
from svm_course.selection.folds import Scaler, stratified_folds


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.integers(0, 20), min_size=2, max_size=6), st.integers(2, 7), st.integers(0, 99))
def test_the_folds_are_those_of_scikit_learn(extra, count, seed):
    sizes = count + np.array(extra)
    codes = np.random.default_rng(seed).permutation(np.repeat(np.arange(len(sizes)), sizes))
    fold = stratified_folds(codes, count, seed)
    theirs = StratifiedKFold(count, shuffle=True, random_state=seed).split(codes, codes)
    for k, (_, test) in enumerate(theirs):
        assert np.flatnonzero(fold == k).tolist() == test.tolist()


def test_scaling_is_that_of_scikit_learn_with_a_constant_column_too():
    X = np.random.default_rng(0).normal(size=(40, 3)) * [1e-9, 1e6, 0] + [0, 5e6, 0.1]
    X[30:, 2] = 7
    scaler = Scaler.of(Labeled.of(X, np.arange(40) % 2, svm.Linear(), None), slice(30), True)
    assert scaler.transform(X) == pytest.approx(StandardScaler().fit(X[:30]).transform(X))

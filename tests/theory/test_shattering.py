import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

import svm_course as svm

SQUARE = [[1, 1], [1, -1], [-1, 1], [-1, -1]]


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("n, p", [(1, 2), (3, 2), (4, 2), (7, 2), (6, 4), (8, 3)])
def test_counts_follow_covers_formula(n, p, intercept):
    result = svm.shatter(np.random.default_rng(n).normal(size=(n, p)), intercept=intercept)
    assert result.count == 2 * sum(math.comb(n - 1, k) for k in range(p + intercept))
    assert result.shattered == (n <= p + intercept)
    signs = [tuple(labeling.y) for labeling in result.labelings]
    assert signs == sorted(set(signs)) and len(signs) == 2**n


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.integers(-2, 2), st.integers(-2, 2)), min_size=1, max_size=4),
    st.booleans(),
)
def test_every_verdict_matches_an_lp_and_carries_its_proof(points, intercept):
    X = np.array(points, dtype=float)
    rows = np.column_stack([X, np.full(len(X), intercept)])
    for one in svm.shatter(X, intercept=intercept).labelings:
        y = one.y
        lp = linprog(np.zeros(3), -y[:, None] * rows, -np.ones(len(y)), bounds=(None, None))
        assert (one.margin > 0) == lp.success == (one.w is not None)
        if lp.success:
            assert (y * (X @ one.w + one.b)).min() == pytest.approx(1)
            assert np.linalg.norm(one.w) == pytest.approx(1 / one.margin)
            assert one.beta @ X == pytest.approx(one.w)
            assert intercept or one.b == 0
        if one.margin < math.inf:
            sides = [y > 0, y < 0] if intercept else [y != 0]
            assert one.weights.min() >= 0
            assert [one.weights[side].sum() for side in sides] == pytest.approx([1] * len(sides))
            gap = np.linalg.norm((one.weights * y) @ X)
            assert gap == pytest.approx(len(sides) * one.margin, abs=1e-9)


def test_a_required_margin_may_be_met_exactly():
    triangle = [[0, 2], [-math.sqrt(3), -1], [math.sqrt(3), -1]]
    assert svm.shatter(triangle, margin=1.5).shattered
    assert svm.shatter(triangle, margin=1.5001).count == 2
    assert svm.shatter(np.eye(4), intercept=False).margin == pytest.approx(0.5)


def test_kernels_shatter_what_lines_cannot():
    assert svm.shatter(SQUARE).count == 14
    assert svm.shatter(SQUARE, kernel=svm.Polynomial(2)).shattered
    K = svm.RBF(1.0)(SQUARE)
    for one in svm.shatter(SQUARE, kernel=svm.RBF(1.0)).labelings:
        assert (one.y * (K @ one.beta + one.b)).min() == pytest.approx(1)
    assert svm.shatter([[0], [0], [1]], kernel=svm.RBF(1.0)).count == 4


@pytest.mark.parametrize(
    "X, options, cause",
    [
        (np.eye(15), {}, "limit is 14"),
        (np.empty((0, 2)), {}, "no points"),
        (SQUARE, {"margin": -1}, "0 or more"),
        (SQUARE, {"margin": math.nan}, "finite"),
        (SQUARE, {"intercept": False, "kernel": svm.RBF(1.0)}, "linear kernel"),
    ],
)
def test_refusals(X, options, cause):
    with pytest.raises(ValueError, match=cause):
        svm.shatter(X, **options)


@pytest.mark.filterwarnings("error")
def test_points_that_nearly_meet_their_mirror_images_raise_no_warning():
    angles = np.radians(60 * np.arange(6))
    hexagon = 2 * np.column_stack([np.cos(angles), np.sin(angles)])
    assert svm.shatter(hexagon, intercept=False).count == 6

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import svm_course as svm

both_routes = pytest.mark.parametrize("solve", [svm.enclosing_ball, svm.fit_ball])


def smallest_circle(X):
    """The best center is that of a circle through one, two or three of the points."""
    centers = [(a + b) / 2 for a, b in itertools.combinations_with_replacement(X, 2)]
    for a, b, c in itertools.combinations(X, 3):
        if abs(np.linalg.det([b - a, c - a])) > 0.5:
            centers.append(np.linalg.solve([b - a, c - a], [b @ b - a @ a, c @ c - a @ a]) / 2)
    return min(np.linalg.norm(X - center, axis=1).max() for center in centers)


@both_routes
@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(-3, 3), st.integers(-3, 3)), min_size=1, max_size=9))
def test_equals_brute_force_on_a_grid_full_of_ties(solve, points):
    X = np.array(points, dtype=float)
    ball = solve(X)
    assert ball.radius == pytest.approx(smallest_circle(X), abs=1e-9)
    assert ball.distances == pytest.approx(np.linalg.norm(X - ball.center, axis=1), abs=1e-7)


@both_routes
def test_a_point_on_the_surface_that_holds_nothing_has_exactly_no_weight(solve):
    ball = solve([[-1, 0], [1, 0], [0, 1], [0.2, 0.1]])
    assert ball.support.tolist() == [0, 1]
    assert ball.center == pytest.approx([0, 0], abs=1e-12)


@both_routes
@pytest.mark.parametrize("scale, shift", [(1e-9, 0), (1e9, 0), (1, 1e8), (1e-4, 1e3)])
def test_follows_a_change_of_units(solve, scale, shift):
    X = np.random.default_rng(0).normal(size=(60, 4))
    plain, moved = svm.fit_ball(X), solve(scale * X + shift)
    assert moved.radius == pytest.approx(scale * plain.radius, rel=1e-7)
    assert moved.support.tolist() == plain.support.tolist()


@both_routes
@pytest.mark.parametrize(
    "kernel", [svm.RBF(0.01), svm.RBF(2.0), svm.Polynomial(3), 1e8 * svm.RBF(0.5) + svm.Linear()]
)
def test_closes_the_duality_gap_in_feature_space(solve, kernel):
    X = np.random.default_rng(1).normal(size=(80, 2))
    ball, K = solve(X, kernel), kernel(X)
    a = ball.weights
    assert a.min() >= 0 and a.sum() == pytest.approx(1, abs=1e-12)
    assert ball.radius**2 == pytest.approx(a @ K.diagonal() - a @ K @ a, rel=1e-8)
    assert ball.radius**2 == pytest.approx((K.diagonal() - 2 * K @ a).max() + a @ K @ a, rel=1e-8)
    with pytest.raises(AttributeError, match="feature space"):
        _ = ball.center


@pytest.mark.parametrize("kernel", [svm.Linear(), svm.RBF(0.3)])
def test_the_program_is_right_before_it_is_finished(kernel):
    X = np.random.default_rng(2).normal(5, 3, size=(25, 3))
    weights = svm.enclosing_ball(X, kernel).raw.weights
    assert weights == pytest.approx(svm.fit_ball(X, kernel).weights, abs=1e-3)


@both_routes
def test_distinct_strings_form_a_simplex(solve):
    ball = solve(list("abcde"), svm.Pairwise(lambda s, t: float(s == t)))
    assert ball.radius**2 == pytest.approx(4 / 5)


@both_routes
def test_refusals(solve):
    for X, cause in [(np.empty((0, 2)), "no points"), (np.ones((4001, 1)), "4,000")]:
        with pytest.raises(ValueError, match=cause):
            solve(X)
    with pytest.raises(ValueError, match="semidefinite"):
        solve([[0.0], [1.0], [3.0]], lambda X, Z: np.abs(X - Z.T))

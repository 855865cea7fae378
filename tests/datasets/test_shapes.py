import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm

from svm_course import datasets

quick = settings(max_examples=25)
sizes, seeds = st.integers(2, 200), st.integers(0, 2**32)


@pytest.mark.parametrize(
    "name", ["blobs", "overlap", "moons", "rings", "xor", "spirals", "patients"]
)
@quick
@given(sizes, seeds)
def test_shapes_are_seeded_and_take_the_classes_in_turn(name, n, seed):
    make = getattr(datasets, name)
    X, y = make(n, seed=seed)
    assert X.shape == (n, 2) and y.tolist() == ([-1, 1] * n)[:n]
    assert np.array_equal(X, make(n, seed=seed).X)
    assert not np.array_equal(X, make(n, seed=seed + 1).X)


@quick
@given(sizes, st.floats(0.01, 10), seeds)
def test_blobs_keep_their_gap(n, gap, seed):
    X, y = datasets.blobs(n, gap, seed)
    assert (y * X.sum(axis=1) / np.sqrt(2)).min() == pytest.approx(gap / 2)


@pytest.mark.parametrize("separation", [0, 2, 4])
def test_overlap_has_the_stated_bayes_risk(separation):
    X, y = datasets.overlap(100_000, separation)
    assert np.mean(y * X.sum(axis=1) < 0) == pytest.approx(norm.cdf(-separation / 2), abs=0.005)


@quick
@given(sizes, seeds)
def test_without_noise_the_points_lie_on_their_curves(n, seed):
    X, y = datasets.rings(n, 0, seed)
    assert np.hypot(*X.T) == pytest.approx(np.where(y > 0, 2, 0.8))
    X, y = datasets.xor(n, 0, seed)
    assert np.array_equal(X.prod(axis=1), y) and (np.abs(X) == 1).all()
    X, y = datasets.moons(n, 0, seed)
    arc = [0.7, 0.35] - y[:, None] * X
    assert np.hypot(*arc.T) == pytest.approx(1.4) and arc[:, 1].min() >= 0
    X, y = datasets.wave(n, 0, seed)
    x = X[:, 0]
    assert y == pytest.approx(np.sin(2 * x) + x / 3)
    assert (np.diff([-3, *x, 3]) >= 0).all()


@quick
@given(st.floats(0.5, 3), seeds)
def test_each_spiral_arm_winds_as_often_as_asked(turns, seed):
    X, y = datasets.spirals(2000, turns, 0, seed)
    for arm in (X[y < 0] @ [1, 1j], X[y > 0] @ [1, 1j]):
        angle = np.unwrap(np.angle(arm[np.argsort(np.abs(arm))]))
        assert (angle[-1] - angle[0]) / (2 * np.pi) == pytest.approx(turns, rel=0.02)


@quick
@given(st.integers(2, 9), seeds)
def test_clusters_are_evenly_spaced_on_a_circle(classes, seed):
    X, y = datasets.clusters(3 * classes, classes, 0, seed)
    z = X @ [1, 1j]
    assert np.bincount(y).tolist() == [3] * classes and abs(z[0]) > 1
    assert z / z[0] == pytest.approx(np.exp(2j * np.pi * y / classes))


@quick
@given(sizes, seeds)
def test_patients_keep_clear_of_their_line(n, seed):
    X, y = datasets.patients(n, seed=seed)
    rounding = 0.05 * (1 + 0.8)
    assert (y * (75 + 0.8 * (X[:, 0] - 172) - X[:, 1])).min() >= 3 - rounding


@pytest.mark.parametrize("name", ["moons", "rings", "xor", "spirals", "clusters", "patients"])
def test_noise_is_a_standard_deviation(name):
    make = getattr(datasets, name)
    assert (make(5000, noise=2).X - make(5000, noise=0).X)[:, 1].std() == pytest.approx(2, rel=0.05)


@pytest.mark.parametrize(
    ("name", "option", "value"),
    [
        ("blobs", "gap", 0),
        ("blobs", "n", 1),
        ("moons", "n", 10.5),
        ("rings", "noise", -1),
        ("overlap", "separation", np.nan),
        ("spirals", "turns", np.inf),
        ("clusters", "classes", 1),
        ("wave", "noise", "much"),
    ],
)
def test_a_bad_option_is_named(name, option, value):
    with pytest.raises(ValueError, match=f"^{option} must be"):
        getattr(datasets, name)(**{option: value})

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import Perceptron

import svm_course as svm
from svm_course import datasets

XOR = [[1, 1], [-1, -1], [1, -1], [-1, 1]], [1, 1, -1, -1]
seeds = given(st.integers(0, 10_000))
quick = settings(max_examples=25, deadline=None, derandomize=True)


@pytest.mark.parametrize(("step", "mistakes"), [(1.0, 203), (0.1**2, 5)])
def test_two_close_points_take_the_known_number_of_mistakes(step, mistakes):
    run = svm.perceptron([[0], [0.1]], [-1, 1], intercept_step=step)
    assert (run.mistakes, run.converged) == (mistakes, True)


@quick
@seeds
def test_every_step_is_that_of_a_plain_cycle(seed):
    X, y = datasets.overlap(12, separation=3, seed=seed)
    order = np.random.default_rng(seed).permutation(12)
    run = svm.perceptron(X, y, order=order, max_mistakes=40)
    v, steps, culprits = np.zeros(3), [np.zeros(3)], []
    for i in itertools.islice(itertools.cycle(order), 12 * 41):
        if y[i] * (v[:2] @ X[i] + v[2]) <= 0 and len(culprits) < 40:
            v = v + y[i] * np.append(X[i], 1)
            steps.append(v)
            culprits.append(i)
    assert run.culprits.tolist() == culprits
    assert np.column_stack([run.weights, run.intercepts]) == pytest.approx(np.array(steps))
    assert run.converged == (y * (X @ run.w + run.b) > 0).all()


def test_agrees_with_scikit_learn_on_named_classes():
    X, y = datasets.penguins(classes=["Chinstrap", "Gentoo"]).standardized()
    theirs, ours = Perceptron(shuffle=False, tol=None).fit(X, y), svm.perceptron(X, y)
    assert [*ours.w, ours.b] == pytest.approx([*theirs.coef_[0], *theirs.intercept_])


@quick
@seeds
def test_the_three_mistake_bounds_hold(seed):
    X, y = datasets.blobs(20, gap=0.4, seed=seed)
    # By construction, the line x₁ + x₂ = 0 has a margin of 0.2 or more.
    R = np.linalg.norm(X, axis=1).max()
    run = svm.perceptron(X, y, intercept_step=0)
    assert run.converged and run.b == 0 and run.mistakes <= (R / 0.2) ** 2

    X = X + 1.5
    best, R = svm.fit(X, y, C=np.inf), np.linalg.norm(X, axis=1).max()
    for step, bound in [
        (1, (R**2 + 1) * (best.norm**2 + best.b**2)),
        (R**2, (2 * R * best.norm) ** 2),
    ]:
        run = svm.perceptron(X, y, intercept_step=step, max_mistakes=50_000)
        assert run.converged and run.mistakes <= bound


def test_inseparable_data_stops_at_the_limit():
    run = svm.perceptron(*XOR)
    assert (run.mistakes, run.converged) == (1000, False)
    assert "stopped at the limit" in repr(run)


def test_success_on_the_last_allowed_update_counts():
    assert svm.perceptron([[0], [0.1]], [-1, 1], max_mistakes=203).converged
    assert not svm.perceptron([[0], [0.1]], [-1, 1], max_mistakes=202).converged


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"order": [0, 1, 1, 2]}, "each row"),
        ({"order": [0, 1]}, "order"),
        ({"intercept_step": -1}, "intercept_step"),
        ({"max_mistakes": 0}, "max_mistakes"),
        ({"max_mistakes": 10**9}, "100,000"),
        ({"y": [1, 1, 1, 1]}, "one class"),
        ({"X": 1e200 * np.array(XOR[0])}, "Rescale"),
        ({"X": np.zeros((10_002, 1)), "y": [0, 1] * 5001}, "10,000"),
    ],
)
def test_bad_input_is_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        svm.perceptron(**{"X": XOR[0], "y": XOR[1], **options})

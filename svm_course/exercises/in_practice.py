"""Exercises on leaks, scaling, class weights, ROC and scikit-learn."""

import numpy as np
from numpy.random import Generator

from svm_course.exercises.kit import Concept, code, draws
from svm_course.kernels import RBF
from svm_course.practice.families import in_practice as families


def _scaled_by(reference: np.ndarray, X: np.ndarray, ddof: int = 0) -> np.ndarray:
    spread = reference.std(axis=0, ddof=ddof)
    return (X - reference.mean(axis=0)) / np.where(spread > 0, spread, 1)


def _any_columns(rng: Generator) -> tuple:
    """Columns that are constant, narrow, ordinary or wide."""
    X, Z = draws.old_and_new_points(rng)
    spread = rng.choice([0, 1 / 128, 1, 1, 100], X.shape[1])
    return X * spread + draws.halves(rng, X.shape[1]), Z


@code(
    cases=[
        ([[0, 10], [4, 30]], [[2, 50], [8, 20]]),
        ([[1, 100], [2, 300], [6, 200]], [[3, 0]]),
        ([[1, 5], [3, 5]], [[0, 5], [2, 7]]),
    ],
    draw=_any_columns,
    mistakes={
        "You use the new points' own mean and spread, so a point's features would depend on which "
        "others arrive with it. Take both from `X_train`.": lambda X, Z: _scaled_by(Z, Z),
        "You pool the training points with the new ones. That is the leak: use `X_train` alone.": (
            lambda X, Z: _scaled_by(np.vstack([X, Z]), Z)
        ),
        "Each column needs its own mean and spread: pass `axis=0`.": (
            lambda X, Z: (Z - X.mean()) / X.std()
        ),
        "A column that is constant in training has spread 0. Divide it by 1 instead.": (
            lambda X, Z: (Z - X.mean(axis=0)) / X.std(axis=0)
        ),
        "Your standard deviation divides by $n - 1$. Divide by $n$, as `np.std` does.": (
            lambda X, Z: _scaled_by(X, Z, ddof=1)
        ),
    },
    hints=[
        "Compute one mean and one standard deviation for each column of `X_train`.",
        "`np.where(spread > 0, spread, 1)` replaces the zeros.",
    ],
    explanation="The mean and the spread are parameters of the model, learned like $w$ and $b$.",
)
def scale_like_training(X_train: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    mean, spread = X_train.mean(axis=0), X_train.std(axis=0)
    return (X_new - mean) / np.where(spread > 0, spread, 1)


spot_the_leaks = Concept(
    right={
        "a": "The test labels helped to choose the columns, so the model depends on them.",
        "c": "A patient's samples resemble each other, so the test points are not independent "
        "of the training points. Split by patient, with `GroupShuffleSplit` and `GroupKFold`.",
        "d": "Choosing is training. The lowest of twenty test errors is partly luck.",
    },
    wrong={
        "b": "A fixed change of units learns nothing from the data, so it can leak nothing.",
    },
    hints=[
        "Ask of each: could the model have come out differently with other test points?",
        "The theorem also needs the test points to be drawn independently of the training points.",
    ],
)

balanced_prices = families.prices_of_classes.exercise(ill=40, ratio=4, C=2)


def _gaps(scores: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.subtract.outer(scores[y > 0], scores[y < 0])


def _any_scores(rng: Generator) -> tuple:
    n = draws.size(rng, 2, 9)
    return draws.halves(rng, n), draws.labels(rng, n)


@code(
    cases=[
        ([-2, -0.5, -1, 3], [-1, -1, 1, 1]),
        ([5, 6, 7, 8, 9], [-1, -1, -1, 1, 1]),
        ([0.3, 0.3, -1, 2, 0.3], [1, -1, -1, 1, -1]),
        ([2, 1, -1], [-1, 1, 1]),
    ],
    draw=_any_scores,
    mistakes={
        "A pair with equal scores counts one half, and you count it as 0.": (
            lambda scores, y: np.mean(_gaps(scores, y) > 0)
        ),
        "A pair with equal scores counts one half, and you count it as 1.": (
            lambda scores, y: np.mean(_gaps(scores, y) >= 0)
        ),
        "This is 1 minus the area. Count the pairs in which the *positive* point scores higher.": (
            lambda scores, y: np.mean(1 - np.sign(_gaps(scores, y))) / 2
        ),
        "That is the accuracy at the threshold 0. The area compares scores with each other, "
        "and uses no threshold.": lambda scores, y: np.mean(np.sign(scores) == y),
    },
    hints=[
        "Split the scores into `scores[y > 0]` and `scores[y < 0]`.",
        "`positive[:, None] - negative[None, :]` holds the difference for every pair.",
    ],
    explanation="""
        Only the order of the scores matters. In the second test input every score is positive,
        so the sign rule fails on three points out of five, and yet the area is 1.
    """,
)
def area_under_roc(scores: np.ndarray, y: np.ndarray) -> float:
    gaps = scores[y > 0][:, None] - scores[y < 0][None, :]
    return np.mean(gaps > 0) + np.mean(gaps == 0) / 2


def _any_attributes(rng: Generator) -> tuple:
    X, Z = draws.old_and_new_points(rng)
    return X / 2, draws.halves(rng, 1, len(X)), draws.halves(rng, 1), draws.positive(rng), Z / 2


@code(
    cases=[
        ([[0, 0], [2, 0]], [[-1.5, 1.5]], [0.25], 0.5, [[0, 0], [1, 0], [2, 1]]),
        ([[1, 0, 2], [0, 1, 1], [3, 1, 0]], [[-2, 0.5, 1.5]], [-1], 0.2, [[1, 1, 1], [0, 2, 0]]),
    ],
    draw=_any_attributes,
    mistakes={
        "The intercept is missing.": lambda V, coef, b, gamma, Z: RBF(gamma)(Z, V) @ coef[0],
        "scikit-learn's `intercept_` is our $b$, so it is added, not subtracted.": (
            lambda V, coef, b, gamma, Z: RBF(gamma)(Z, V) @ coef[0] - b
        ),
        r"The kernel takes the *squared* distance: $\exp(-\gamma \|x - z\|^2)$.": (
            lambda V, coef, b, gamma, Z: (
                np.exp(-gamma * np.linalg.norm(Z[:, None] - V, axis=2)) @ coef[0] + b
            )
        ),
        r"Keep the signs of `dual_coef`. Its entries are $\alpha_i y_i$, as the sum needs.": (
            lambda V, coef, b, gamma, Z: RBF(gamma)(Z, V) @ np.abs(coef[0]) + b
        ),
    },
    hints=[
        r"The score is $f(z) = \sum_i \alpha_i y_i k(x_i, z) + b$, over the support vectors.",
        "`svm.RBF(gamma)(Z, support_vectors)` has a row for each point of `Z`. "
        "Multiply it by `dual_coef[0]`.",
    ],
    explanation="Three arrays and gamma are the whole model. No other training point is needed.",
)
def score_from_attributes(
    support_vectors: np.ndarray,
    dual_coef: np.ndarray,
    intercept: np.ndarray,
    gamma: float,
    Z: np.ndarray,
) -> np.ndarray:
    squared = ((Z[:, None, :] - support_vectors[None, :, :]) ** 2).sum(axis=2)
    return np.exp(-gamma * squared) @ dual_coef[0] + intercept[0]


next_step_in_a_study = Concept(
    right={
        "b": "It shows at once whether any faulty part is ever found.",
        "c": "A best cell at the smallest gamma suggests that some column has very large numbers.",
    },
    wrong={
        "a": "Calling every part good is also right 97% of the time.",
        "d": "Copies of one row would land in both the training part and the held-out part, "
        "which is a leak. Class weights raise the price without copying.",
    },
    hints=["What is the error of never reporting a fault?", "Two of the four are sound."],
)

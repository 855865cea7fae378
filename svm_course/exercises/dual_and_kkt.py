"""Exercises for lesson 4, the dual and KKT."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

import svm_course as svm
from svm_course import datasets
from svm_course.exercises.kit import Concept, code, draws
from svm_course.practice.families import dual_and_kkt as families

three_points_by_hand = families.dual_on_a_line.exercise(v=1, gap=3, beyond=2, with_b=False)


def _square(alpha: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    return float(np.sum(((alpha * y) @ X) ** 2))


def _where_balanced(value: float, alpha: np.ndarray, y: np.ndarray) -> float:
    return value if abs(alpha @ y) < 1e-9 else -math.inf


_TRIANGLE = ([[0, 0], [2, 0], [0, 2]], [-1, 1, 1])


def _any_prices(rng: Generator) -> tuple:
    """Prices that balance, or miss by a rounding error, by a little, or by a lot."""
    X, y = draws.labeled_points(rng)
    alpha = np.abs(draws.halves(rng, len(y)))
    alpha[np.argmin(y * (alpha @ y))] += abs(alpha @ y)
    alpha[rng.integers(len(y))] += draws.one_of(rng, 0, 0, 1e-12, 1e-5, 0.5)
    return alpha, X, y


@code(
    cases=[
        ([0.25, 0.25], [[-1], [1]], [-1, 1]),
        ([1.5, 0.5, 1], *_TRIANGLE),
        ([1, 0.25, 0.25], *_TRIANGLE),
        ([0.25, 0.5, 0.25], *_TRIANGLE),
        ([0.3, 0.1, 0.2], [[1, 1], [2, 3], [4, 0]], [-1, 1, 1]),
    ],
    draw=_any_prices,
    mistakes={
        r"The formula is $D(\alpha)$ only when $\sum_i \alpha_i y_i = 0$. Otherwise $b$ can drive "
        r"$L$ down to $-\infty$.": lambda alpha, X, y: alpha.sum() - _square(alpha, X, y) / 2,
        r"You *minimize* over $b$, so a sloping line takes $L$ to $-\infty$, not $+\infty$.": (
            lambda alpha, X, y: (
                alpha.sum() - _square(alpha, X, y) / 2 if abs(alpha @ y) < 1e-9 else math.inf
            )
        ),
        "In floating point, 0.1 + 0.2 − 0.3 is not exactly 0. Compare with `1e-9`.": (
            lambda alpha, X, y: (
                alpha.sum() - _square(alpha, X, y) / 2 if alpha @ y == 0 else -math.inf
            )
        ),
        r"$\sum_i \alpha_i y_i$ can miss zero on either side. Test its absolute value.": (
            lambda alpha, X, y: (
                alpha.sum() - _square(alpha, X, y) / 2 if alpha @ y < 1e-9 else -math.inf
            )
        ),
        r"The labels are missing from $\sum_i \alpha_i y_i x_i$.": lambda alpha, X, y: (
            _where_balanced(alpha.sum() - _square(alpha, X, y**2) / 2, alpha, y)
        ),
        r"The square needs its factor $\frac12$.": lambda alpha, X, y: _where_balanced(
            alpha.sum() - _square(alpha, X, y), alpha, y
        ),
    },
    hints=[
        r"There are two cases. What does $b$ do to $L$ when $\sum_i \alpha_i y_i \ne 0$?",
        r"`(alpha * y) @ X` is the vector $\sum_i \alpha_i y_i x_i$.",
    ],
    explanation=r"""
        The equality constraint of the dual is no extra rule. It marks the prices at which the floor
        is finite, and a floor at $-\infty$ is never the highest.
    """,
)
def svm_floor(alpha: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    if abs(alpha @ y) > 1e-9:
        return -np.inf
    v = (alpha * y) @ X
    return alpha.sum() - v @ v / 2


what_slackness_says = Concept(
    right={
        "a": r"The product $\alpha_i (y_i f(x_i) - 1)$ is zero. If the first factor is not, the "
        "second is.",
        "c": r"Here the second factor is not zero, so $\alpha_i$ is.",
    },
    wrong={
        "b": "Both factors may be zero at once. A point can touch the plank without pushing.",
        "d": r"This restates (b). A point with $\alpha_i = 0$ may be beyond the margin, or "
        "exactly on it.",
        "e": r"Every support vector is at the same distance, $\rho$. Its $\alpha_i$ depends on "
        "where it stands along the plank, as on a lever.",
    },
    hints=[
        "A product is zero when at least one factor is. Can both be?",
        "In either lab, choose the preset **Touching, not pushing**.",
    ],
)


def _as_a_solver_leaves_it(X: np.ndarray, y: np.ndarray) -> tuple[Any, ...]:
    """Optimal multipliers with no exact zeros, as from an interior-point solver, and the data."""
    sol = svm.fit(X, y, C=math.inf)
    return sol.alpha + 1e-10 * sol.alpha.max(), sol.X, sol.y


def _solver_answers() -> list[tuple[Any, ...]]:
    problems = [
        (np.array([[5.0], [1.0], [3.0]]), np.array([1, -1, 1])),
        (np.array([[4.0, 4], [1, 1], [3, 1], [1, 3]]), np.array([1, -1, 1, 1])),
        (np.array([[900.0, 200], [0, 100], [300, 0]]), np.array([1, -1, 1])),
        tuple(datasets.blobs(12, seed=1)),
    ]
    return [_as_a_solver_leaves_it(X, y) for X, y in problems]


def _any_solver_answer(rng: Generator) -> tuple[Any, ...]:
    X, y = draws.labeled_points(rng)
    X[:, 0] = y * (1 + np.abs(X[:, 0])) + draws.halves(rng)  # This separates the classes.
    return _as_a_solver_leaves_it(X, y)


_FIXED_THRESHOLD = r"""
    Your code is right on the same points in other units, so it seems to compare `alpha` with a
    fixed threshold. Points that are far apart push weakly, and here even the support vectors have
    tiny multipliers. Take the largest with `np.argmax`, or use a share of `alpha.max()`."""


def _with_intercept(rule: Any) -> Any:
    """The right w, and the b that `rule` makes of alpha, the labels and the scores w·xᵢ."""
    return lambda alpha, X, y: ((alpha * y) @ X, rule(alpha, y, X @ ((alpha * y) @ X)))


@code(
    cases=_solver_answers,
    draw=_any_solver_answer,
    draw_count=20,
    assumptions={
        _FIXED_THRESHOLD: lambda alpha, X, y: (alpha / alpha.max(), X * alpha.max() ** 0.5, y)
    },
    mistakes={
        "You averaged over all the points. Only a support vector is known to be on the margin, and "
        "`alpha > 0` does not find them, because a solver leaves no exact zeros.": _with_intercept(
            lambda alpha, y, scores: np.mean(y - scores)
        ),
        "The first point need not be a support vector, even if its multiplier is a hair above "
        "zero. The largest multiplier is a safe choice.": _with_intercept(
            lambda alpha, y, scores: y[0] - scores[0]
        ),
        r"The sign of $b$ is wrong. On the margin, $w \cdot x_i + b = y_i$.": _with_intercept(
            lambda alpha, y, scores: (scores - y)[alpha.argmax()]
        ),
        r"A support vector has $f(x_i) = y_i$, which is $-1$ for the negative class.": (
            _with_intercept(lambda alpha, y, scores: 1 - scores[alpha.argmax()])
        ),
    },
    hints=[
        "Stationarity gives $w$. For $b$ you need one point that is surely on the margin.",
        "`np.argmax(alpha)` is a support vector, whatever noise is in the others.",
    ],
    explanation=r"""
        Any support vector gives $b = y_i - w \cdot x_i$. Taking the largest multiplier avoids a
        threshold, which would have to change with the units of the data.
    """,
    tolerance=1e-5,
)
def classifier_from_alpha(alpha: np.ndarray, X: np.ndarray, y: np.ndarray) -> tuple:
    w = (alpha * y) @ X
    i = np.argmax(alpha)
    return w, y[i] - w @ X[i]


margin_from_pushes = families.margin_from_multipliers.exercise(norm=4, share=3, stretch=10)


def _inner_products() -> list[tuple[Any, ...]]:
    Z = np.array([[0.0, 1], [6, -1]])
    return [(alpha, y, X @ X.T, Z[:, : X.shape[1]] @ X.T) for alpha, X, y in _solver_answers()]


def _intercept(alpha: np.ndarray, y: np.ndarray, K: np.ndarray) -> float:
    return float((y - K @ (alpha * y))[alpha.argmax()])


def _any_inner_products(rng: Generator) -> tuple[Any, ...]:
    alpha, X, y = _any_solver_answer(rng)
    return alpha, y, X @ X.T, draws.halves(rng, draws.size(rng, 1, 4), X.shape[1]) @ X.T


@code(
    cases=_inner_products,
    draw=_any_inner_products,
    draw_count=20,
    assumptions={
        _FIXED_THRESHOLD: lambda alpha, y, K, K_new: (
            alpha / alpha.max(),
            y,
            K * alpha.max(),
            K_new * alpha.max(),
        )
    },
    mistakes={
        r"That is $w \cdot z$. Add $b$, which you can get from `K` and a support vector.": (
            lambda alpha, y, K, K_new: K_new @ (alpha * y)
        ),
        "Those are the predicted labels. Return the scores, before taking their signs.": (
            lambda alpha, y, K, K_new: np.sign(K_new @ (alpha * y) + _intercept(alpha, y, K))
        ),
        r"Each training point votes with $\alpha_i y_i$. The labels are missing.": (
            lambda alpha, y, K, K_new: K_new @ alpha + (y - K @ alpha)[alpha.argmax()]
        ),
        "Your $b$ is an average over all the points. Use only a support vector.": (
            lambda alpha, y, K, K_new: K_new @ (alpha * y) + np.mean(y - K @ (alpha * y))
        ),
        "You took $b$ from the first point, which need not be a support vector.": (
            lambda alpha, y, K, K_new: K_new @ (alpha * y) + y[0] - K[0] @ (alpha * y)
        ),
    },
    hints=[
        r"Wherever you want $w \cdot u$, write $\sum_i \alpha_i y_i (x_i \cdot u)$.",
        r"So `K @ (alpha * y)` holds $w \cdot x_j$ for every training point. That gives you $b$.",
    ],
    explanation="""
        Neither $w$ nor any point appears. Whatever can fill in these two tables of inner products
        can use an SVM.
    """,
    tolerance=1e-5,
)
def scores_without_w(
    alpha: np.ndarray, y: np.ndarray, K: np.ndarray, K_new: np.ndarray
) -> np.ndarray:
    votes = alpha * y
    i = np.argmax(alpha)
    b = y[i] - K[i] @ votes
    return K_new @ votes + b

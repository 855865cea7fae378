"""Exercises for the soft margin."""

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.random import Generator

import svm_course as svm
from svm_course import datasets
from svm_course.exercises.kit import Concept, code, draws
from svm_course.practice.families import soft_margin as families

slack_by_hand = families.three_slacks.exercise(
    w=(3, 4), b=-2, X=((1, 1), (0.5, 0), (0, 1)), y=(1, -1, -1)
)

what_a_budget_promises = Concept(
    right={
        "a": r"Each error uses at least 1, so there are at most $\lfloor 3.5 \rfloor = 3$.",
        "e": "The old solution is still feasible, so the new cost is no higher.",
    },
    wrong={
        "b": "A point just inside the margin uses hardly any slack. Dozens of them can share 3.5.",
        "c": "The budget is spent on the training points. It knows nothing of new ones.",
        "d": "The bound is only an upper one. Seven points with slack 0.5 make no error.",
    },
    hints=[
        "How little slack can an error use? How little can a point inside the margin use?",
        "Raising $t$ loosens one constraint. What can that do to a minimum?",
    ],
)

pair_in_a_box = families.two_points_in_a_box.exercise(v=-2, gap=4, C=Fraction(1, 20))


def _multipliers_and_margins(rng: Generator) -> tuple:
    C, n = draws.positive(rng), draws.size(rng, 1, 5)
    alpha = C * rng.choice([-0.5, 0, 0.25, 1, 1.5], n)
    return alpha, rng.choice([-1, 0, 0.5, 1, 1, 1.25, 3], n), C


@code(
    cases=[
        ([0, 0.4, 1], [2, 1, 0.3], 1.0),
        ([0, 1, 0.5, 0.5], [0.5, 3, 0.2, 1.5], 1.0),
        ([0, 2, 2, 1], [1, 1, -4, 0.5], 2.0),
        ([-0.1, 0.3, 0.1, 0.2], [1, 1, 1, 0], 0.2),
    ],
    draw=_multipliers_and_margins,
    draw_count=100,
    mistakes={
        r"A point on the margin may have any $\alpha$ in the box, even 0 or $C$.": (
            lambda alpha, m, C: (
                ((m > 1) & (alpha == 0))
                | ((m < 1) & (alpha == C))
                | ((m == 1) & (alpha > 0) & (alpha < C))
            )
        ),
        r"On the margin, $\alpha$ is free, but only within the box $0 \le \alpha \le C$.": (
            lambda alpha, m, C: ((m > 1) & (alpha == 0)) | ((m < 1) & (alpha == C)) | (m == 1)
        ),
        r"Inside the margin it is not enough to push. The point must push with all of $C$.": (
            lambda alpha, m, C: (
                (alpha >= 0) & (alpha <= C) & ((m <= 1) | (alpha == 0)) & ((m >= 1) | (alpha > 0))
            )
        ),
    },
    hints=[
        "Split the points by their margin: above 1, equal to 1, below 1. Each group has one test.",
        "Combine arrays of booleans with `&` and `|`, and put each comparison in parentheses.",
    ],
    explanation=r"""
        Going by the margin gives three cases that do not overlap. Going by $\alpha$ works too, but
        then the inequalities are weak: $\alpha_i = 0$ needs only $y_i f(x_i) \ge 1$.
        """,
)
def fits_its_case(alpha: np.ndarray, margins: np.ndarray, C: float) -> np.ndarray:
    beyond = (margins > 1) & (alpha == 0)
    on = (margins == 1) & (alpha >= 0) & (alpha <= C)
    inside = (margins < 1) & (alpha == C)
    return beyond | on | inside


which_way_c_goes = Concept(
    right={
        "b": "Slack has become dearer, so the machine buys no more of it than before.",
        "d": r"Using less slack takes a $\|w\|$ at least as large, and the margin is $1/\|w\|$.",
    },
    wrong={
        "a": "That is what a larger *budget* does. $C$ is a price, and works the other way.",
        "c": "The machine lowers the total slack, and not the count of errors. It may trade one "
        "deep error for two shallow ones.",
        "e": "A high price follows the sample more closely, and that can raise the risk.",
    },
    hints=[
        "When something becomes more expensive, do you buy more of it or less?",
        "Which quantities appear in the objective? About the others it promises nothing.",
    ],
)


def _fold_cases() -> list[tuple[Any, ...]]:
    """Folds of unequal sizes. Only in the last case do their numbers have gaps."""
    uneven = [(12, 1, 1.0, 2), (20, 2, 0.01, 3), (31, 3, 10.0, 4)]
    return [
        *(
            (*datasets.overlap(n, 1.2, seed), C, np.arange(n) ** 2 // 3 % k)
            for n, seed, C, k in uneven
        ),
        (*datasets.overlap(30, 1.2, 4), 0.1, np.arange(30) % 8),
        (*datasets.overlap(14, 0.5, 5), 1.0, np.resize([1, 4, 6], 14)),
    ]


def _wrong(X: Any, y: Any, C: float, train: Any, test: Any) -> np.ndarray:
    return svm.fit(X[train], y[train], C).predict(X[test]) != y[test]


def _rate(X: Any, y: Any, C: float, fold: Any, held_out: Any) -> float:
    return sum(_wrong(X, y, C, fold != k, fold == k).sum() for k in held_out) / len(y)


def _any_folds(rng: Generator) -> tuple | None:
    n = draws.size(rng, 10, 24)
    y = draws.labels(rng, n)
    fold = rng.choice(rng.choice(9, draws.size(rng, 2, 4), replace=False), n)
    if any(len(set(y[fold != k])) < 2 for k in fold):
        return None
    return (
        draws.scattered(rng, n, draws.size(rng, 1, 3)) + y[:, None] / 2,
        y,
        draws.positive(rng),
        fold,
    )


@code(
    cases=_fold_cases,
    draw=_any_folds,
    draw_count=6,
    assumptions={
        "Your code is right when the folds are numbered 0, 1, 2, … with no gap, and these are not. "
        "Take their numbers from `np.unique(fold)`.": (
            lambda X, y, C, fold: (X, y, C, np.unique(fold, return_inverse=True)[1])
        )
    },
    mistakes={
        "Your machine has seen the points that test it. Fit on the other folds only.": (
            lambda X, y, C, fold: _wrong(X, y, C, slice(None), slice(None)).mean()
        ),
        "You trained on one fold and tested on the rest. It goes the other way around.": (
            lambda X, y, C, fold: np.mean(
                [_wrong(X, y, C, fold == k, fold != k).mean() for k in set(fold)]
            )
        ),
        "The folds differ in size, so pool their mistakes instead of averaging their rates.": (
            lambda X, y, C, fold: np.mean(
                [_wrong(X, y, C, fold != k, fold == k).mean() for k in set(fold)]
            )
        ),
        "That is the fraction predicted rightly. Return the fraction of mistakes.": (
            lambda X, y, C, fold: 1 - _rate(X, y, C, fold, set(fold))
        ),
        "That is the number of mistakes. Divide it by the number of points.": (
            lambda X, y, C, fold: len(y) * _rate(X, y, C, fold, set(fold))
        ),
        "The last fold is never held out. `range(k)` stops before `k`.": (
            lambda X, y, C, fold: _rate(X, y, C, fold, range(max(fold)))
        ),
        "There need not be five folds. Take their numbers from `np.unique(fold)`.": (
            lambda X, y, C, fold: _rate(X, y, C, fold, set(fold) & set(range(5)))
        ),
        "You did not pass `C` on, so every fit used the default price.": (
            lambda X, y, C, fold: _rate(X, y, 1.0, fold, set(fold))
        ),
    },
    hints=[
        "Loop over `np.unique(fold)`. The mask `fold == k` picks the points to hold out.",
        "Fit on `X[~out], y[~out]`, and count where `sol.predict(X[out])` differs from `y[out]`.",
    ],
    explanation="Each point is predicted exactly once, by a machine that has never seen it.",
)
def held_out_error(X: np.ndarray, y: np.ndarray, C: float, fold: np.ndarray) -> float:
    mistakes = 0
    for k in np.unique(fold):
        out = fold == k
        sol = svm.fit(X[~out], y[~out], C=C)
        mistakes += np.sum(sol.predict(X[out]) != y[out])
    return mistakes / len(y)

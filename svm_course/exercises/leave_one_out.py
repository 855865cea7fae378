"""Exercises on leave-one-out and the support vector bound."""

from typing import Any

import numpy as np
from numpy.random import Generator

import svm_course as svm
from svm_course import datasets
from svm_course.exercises.kit import Concept, code, draws
from svm_course.practice.families import leave_one_out as families


def _samples() -> list[tuple[Any, ...]]:
    line = ([[0], [1], [2], [4], [9], [10]], [-1, -1, -1, 1, 1, 1], 100.0)
    settings = [(12, 0, 10.0), (16, 3, 0.05), (14, 5, 100.0), (20, 7, 0.02)]
    return [line, *((*datasets.overlap(n, 1.5, seed), C) for n, seed, C in settings)]


def _refitted(X: np.ndarray, y: np.ndarray, C: float) -> np.ndarray:
    return left_out_margins.answer(X, y, C)


def _any_sample(rng: Generator) -> tuple:
    y = rng.permutation([-1.0, 1.0, *draws.labels(rng, draws.size(rng, 2, 6))])
    return draws.scattered(rng, len(y), draws.size(rng, 1, 3)), y, draws.positive(rng)


@code(
    cases=_samples,
    draw=_any_sample,
    draw_count=4,
    mistakes={
        "These are the margins of the machine that saw every point. Refit without point $i$ "
        "before you score it.": lambda X, y, C: svm.fit(X, y, C=C).margins,
        "These are the scores $f(x_i)$. Multiply each by its label, so that a negative number "
        "means a mistake.": lambda X, y, C: y * _refitted(X, y, C),
        "Your refits use the default price. Pass `C=C` to `svm.fit`.": lambda X, y, C: _refitted(
            X, y, 1.0
        ),
        "`predict` keeps only the sign. Use `decision_function` to get the score.": (
            lambda X, y, C: np.sign(_refitted(X, y, C))
        ),
    },
    hints=[
        "Loop over `i`. The mask `np.arange(len(y)) != i` selects all the other rows.",
        "`decision_function` takes a matrix, so give it `X[[i]]` and take entry 0 of the result.",
    ],
    explanation="Each point is scored by a machine that never saw it. The leave-one-out estimate "
    "is the fraction of these margins that are 0 or less.",
)
def left_out_margins(X: np.ndarray, y: np.ndarray, C: float) -> np.ndarray:
    margins = np.empty(len(y))
    for i in range(len(y)):
        others = np.arange(len(y)) != i
        sol = svm.fit(X[others], y[others], C=C)
        margins[i] = y[i] * sol.decision_function(X[[i]])[0]
    return margins


what_is_estimated = Concept(
    right={
        "c": "Each of the 50 machines is trained on 49 points and tested on a fresh one, and the "
        "expectation averages over samples."
    },
    wrong={
        "a": "The theorem averages over all the samples that you might have drawn. It says "
        "nothing about the one machine that you trained.",
        "b": "Count the points that each refit sees. One is always held back.",
        "d": "The point being tested is never in the training set, so this is no training error.",
    },
    hints=[
        "How many points does each refit train on?",
        "Both sides of the theorem are expectations. Over what?",
    ],
)

left_out_by_hand = families.leave_one_out_on_a_line.exercise(first=0, gaps=(1, 2, 5))


def _any_fit(rng: Generator) -> tuple:
    """Multipliers and margins that meet the KKT conditions, in each way that they can."""
    kinds = [(0, 2.5), (0, 1), (0.01, 1), (0.5, 1), (1, 1), (1, 0.5), (1, 0.01), (1, 0), (1, -0.5)]
    share, margins = rng.choice(kinds, draws.size(rng, 2, 6)).T
    return draws.positive(rng) * share, margins


@code(
    cases=[
        ([0, 0.4, 1, 1], [2.5, 1, 0.3, -0.8]),
        ([2, 0, 2, 0.5, 0, 2], [0, 1, 0.9, 1, 3, -2]),
        ([0.5, 0.5, 0], [1, 1, 1]),
    ],
    draw=_any_fit,
    mistakes={
        "Those are all the support vectors. One that is already wrong stays wrong, so it needs "
        "no refit.": lambda alpha, margins: np.flatnonzero(alpha > 0),
        "A tie, with margin exactly 0, is already a mistake.": lambda alpha, margins: (
            np.flatnonzero((alpha > 0) & (margins >= 0))
        ),
        "A point can touch the margin and still have $\\alpha_i = 0$. Ask `alpha`, and not the "
        "margin, whether it is a support vector.": lambda alpha, margins: np.flatnonzero(
            (margins > 0) & (margins <= 1)
        ),
        "A free support vector, with a margin of exactly 1, can fall too. Ask `alpha` which points "
        "are support vectors.": lambda alpha, margins: np.flatnonzero(
            (margins > 0) & (margins < 1)
        ),
        "That is a mask. Turn it into indices with `np.flatnonzero`.": lambda alpha, margins: (
            (alpha > 0) & (margins > 0)
        ),
    },
    hints=[
        "Two kinds of point have a known verdict: one is always right, the other always wrong.",
        "Combine a condition on `alpha` and one on `margins` with `&`.",
    ],
    explanation="Points with $\\alpha_i = 0$ stay right and training errors stay wrong. Only the "
    "correctly classified support vectors are in doubt, which is one reason why "
    "`svm.leave_one_out` costs far less than $n$ fits.",
)
def points_in_doubt(alpha: np.ndarray, margins: np.ndarray) -> np.ndarray:
    return np.flatnonzero((alpha > 0) & (margins > 0))


sample_size_by_hand = families.enough_data.exercise(p=9, percent=2)


what_the_count_promises = Concept(
    right={"b": "Only support vectors can be mistakes, and that holds sample by sample."},
    wrong={
        "a": "The bound is on the *expected* risk, by the *expected* count. The lab showed "
        "samples whose risk exceeds their own fraction.",
        "c": "It is an upper bound, and usually a loose one. It gives no lower bound.",
        "d": "The theorem needs the count's expectation over all samples. You have seen one draw "
        "of it, which may be unusually low.",
    },
    hints=[
        "Which statement in this lesson has no expectation in it?",
        "Look again at the crosses in the preset **No noise**.",
    ],
)

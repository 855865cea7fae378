"""Exercises on Rademacher complexity and the margin bound."""

from fractions import Fraction

import numpy as np
from numpy.random import Generator

from svm_course.exercises.kit import Concept, code, draws
from svm_course.practice.families import rademacher as families


def _coins(rng: Generator, n: int) -> np.ndarray:
    return rng.choice([-1.0, 1.0], (draws.size(rng, 2, 4), n))


def _any_class(rng: Generator) -> tuple:
    n = draws.size(rng, 2, 5)
    return draws.halves(rng, draws.size(rng, 1, 4), n), _coins(rng, n)


@code(
    cases=[
        ([[1, 1], [1, -1]], [[1, 1], [1, -1], [-1, 1], [-1, -1]]),
        ([[0.5, 2, -1]], [[1, 1, -1], [-1, -1, -1]]),
    ],
    draw=_any_class,
    mistakes={
        "You averaged over the rounds first. The function is chosen *after* the coins are seen, "
        "so take the maximum within each round.": lambda values, coins: (
            (coins @ values.T).mean(axis=0).max() / coins.shape[1]
        ),
        "You found the best round for each function. Find the best function for each round.": (
            lambda values, coins: (coins @ values.T).max(axis=0).mean() / coins.shape[1]
        ),
        "The agreement is an average over the points, so divide by $n$.": lambda values, coins: (
            (coins @ values.T).max(axis=1).mean()
        ),
        "Our definition has no absolute value. The class need not hold $-f$ along with $f$.": (
            lambda values, coins: np.abs(coins @ values.T).max(axis=1).mean() / coins.shape[1]
        ),
    },
    hints=[
        "`coins @ values.T` has a row for each round and a column for each function.",
        "Divide by $n$, take the largest entry of each row, and average those.",
    ],
    explanation="The order is everything: first the coins, then the best function, and the "
    "average last. With the average taken first, every class would score about 0.",
)
def finite_complexity(values: np.ndarray, coins: np.ndarray) -> float:
    agreements = coins @ values.T / coins.shape[1]
    return agreements.max(axis=1).mean()


complexity_by_hand = families.complexity_of_three.exercise(x=(1, 2, 4), B=3)


def _any_points(rng: Generator) -> tuple:
    X, _ = draws.labeled_points(rng)
    return X, _coins(rng, len(X))


@code(
    cases=[
        ([[1, 0], [2, -1]], [[1, 1], [-1, -1], [1, -1]]),
        ([[1, 3, 0], [-2, 1, 0.5]], [[1, -1], [-1, -1]]),
    ],
    draw=_any_points,
    mistakes={
        "That is the round ball. Here the absolute values of the weights add up to at most 1.": (
            lambda X, coins: np.linalg.norm(coins @ X, axis=1).mean() / len(X)
        ),
        "A weight may be negative, so a large negative entry is as good as a positive one.": (
            lambda X, coins: (coins @ X).max(axis=1).mean() / len(X)
        ),
        "That lets *each* weight be as large as 1. They have to share a total of 1.": (
            lambda X, coins: np.abs(coins @ X).sum(axis=1).mean() / len(X)
        ),
        "The agreement is an average over the points, so divide by $n$.": lambda X, coins: (
            np.abs(coins @ X).max(axis=1).mean()
        ),
    },
    hints=[
        r"The agreement is $w \cdot v$, with $v = \frac1n \sum_i \sigma_i x_i$.",
        "You have one unit of weight to spend. On which entry of $v$ does it earn most?",
    ],
    explanation="The best $w$ puts all its weight on one feature, so this class is no more complex "
    r"than the $2p$ functions $\pm x_j$. Lesson 17 meets a method that keeps this norm small.",
)
def diamond_complexity(X: np.ndarray, coins: np.ndarray) -> float:
    v = coins @ X / len(X)
    return np.abs(v).max(axis=1).mean()


why_a_ramp = Concept(
    right={
        "b": "A step is not Lipschitz for any constant, so contraction cannot remove it.",
        "d": "The hinge can pass 1, so one point could move the average by more than $1/n$. The "
        "confidence term would have to grow.",
    },
    wrong={
        "a": "The ramp is not convex, and no step of the proof asks for that.",
        "c": "The theorem holds for every $f$ in the ball at once, however you came by yours.",
    },
    hints=[
        "The proof uses three facts about the ramp. List them.",
        "It lies above the 0-1 loss, it stays between 0 and 1, and its slope is limited.",
    ],
)

bound_by_hand = families.margin_bound_terms.exercise(
    percents=(2, 8, 10), rho=Fraction(1, 5), part=Fraction(1, 4), root=100, R=1
)

what_must_be_fixed = Concept(
    right={
        "a": "The bound covers the whole ball at once, and $C$ only picks a member of it.",
        "c": r"That is a union bound over the $5 \times 20$ pairs, all listed beforehand.",
    },
    wrong={
        "b": "Each kernel has a ball of its own. Five of them are five chances for the bound to "
        "fail, and you paid for one.",
        "d": "The labels have chosen the feature map, so it was not fixed beforehand. The lesson "
        "broke the bound in just this way.",
    },
    hints=[
        "The theorem says *for every* $f$ in the ball. What does it fix before the sample?",
        "Which of these choices change the ball, and which only pick a function in it?",
    ],
)

"""Exercises on votes, ties, costs and confusion among more than two classes."""

import numpy as np
from numpy.random import Generator

import svm_course as svm
from svm_course import datasets
from svm_course.exercises.kit import Concept, code, draws
from svm_course.practice.families import multiclass as families

election_by_hand = families.election.exercise(tenths=(-2, -4, 20, 3, -30, -16))


def _tally(G: int, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Votes, given whether each duel counts for its first class and for its second."""
    a, c = np.triu_indices(G, 1)
    return np.bincount(a, first, G) + np.bincount(c, second, G)


def _any_duels(rng: Generator) -> tuple:
    G = draws.size(rng, 2, 6)
    return draws.halves(rng, G * (G - 1) // 2) / 2, G


@code(
    cases=[
        ([1.5, 0.5, -2.0], 3),
        ([1.0, -1.0, 1.0], 3),
        ([-0.3, 2.0, -1.0, 0.4, -0.7, -0.1], 4),
        ([0.0, 1.0, 2.0], 3),
        ([-2.0], 2),
    ],
    draw=_any_duels,
    mistakes={
        "The signs are the wrong way round: a positive value votes for the later class, $c$.": (
            lambda values, G: _tally(G, values > 0, values < 0)
        ),
        "A value of exactly 0 favors neither class, but yours votes for $a$.": (
            lambda values, G: _tally(G, values <= 0, values > 0)
        ),
        "A value of exactly 0 favors neither class, but yours votes for $c$.": (
            lambda values, G: _tally(G, values < 0, values >= 0)
        ),
        "A class that wins no duel still needs its 0. Give `np.bincount` a `minlength`.": (
            lambda values, G: np.trim_zeros(_tally(G, values < 0, values > 0), "b")
        ),
        "These are the scores. A vote counts 1, however large the decision value is.": (
            lambda values, G: _tally(G, -values, values)
        ),
        "Only the later class of each pair gets votes. A negative value is a vote for $a$.": (
            lambda values, G: _tally(G, 0 * values, values > 0)
        ),
    },
    hints=[
        "Start from `np.zeros(G)`, and go through the pairs and the values together.",
        "`zip(combinations(range(G), 2), values)` gives `(a, c), value` for each duel. "
        "Import `combinations` from `itertools`.",
    ],
    explanation="Each duel hands out one vote, or none when the point lies on its boundary.",
)
def count_votes(values: np.ndarray, G: int) -> np.ndarray:
    pairs = [(a, c) for a in range(G) for c in range(a + 1, G)]
    votes = np.zeros(G, dtype=int)
    for (a, c), value in zip(pairs, values, strict=True):
        if value != 0:
            votes[c if value > 0 else a] += 1
    return votes


def _rest_cases() -> list[tuple[np.ndarray, ...]]:
    Z = np.array([[0, 2.0], [-1.5, -1], [1.5, -1], [0.1, -0.1], [-0.3, 0], [0, -4], [4, 3]])
    (X3, y3), (X4, y4) = datasets.clusters(9), datasets.clusters(16, classes=4)
    return [(X3, y3, Z), (X4, np.array([7, 2, 5, 9])[y4], Z)]


def _rest_values(X: np.ndarray, y: np.ndarray, Z: np.ndarray) -> np.ndarray:
    return np.column_stack([svm.fit(X, y == g).decision_function(Z) for g in np.unique(y)])


def _any_classes(rng: Generator) -> tuple | None:
    """Classes with any labels, and new points at which no two machines tie."""
    G, p = draws.size(rng, 3, 5), draws.size(rng, 1, 3)
    group = rng.permutation([*range(G), *rng.integers(G, size=12)])
    X = draws.scattered(rng, G, p)[group] + draws.scattered(rng, len(group), p)
    y, Z = rng.choice(np.arange(-3, 12), G, replace=False)[group], draws.scattered(rng, 12, p)
    second, first = np.sort(_rest_values(X, y, Z), axis=1).T[-2:]
    return (X, y, Z) if np.min(first - second) > 0.01 else None


@code(
    cases=_rest_cases,
    draw=_any_classes,
    draw_count=6,
    mistakes={
        "These are positions in the list of classes. Return the labels themselves.": (
            lambda X, y, Z: _rest_values(X, y, Z).argmax(axis=1)
        ),
        "You compare the machines' verdicts, so where none or several say yes, the first class "
        "wins. Compare their `decision_function` values instead.": (
            lambda X, y, Z: np.unique(y)[(_rest_values(X, y, Z) > 0).argmax(axis=1)]
        ),
        "You pick the least likely class. The class itself must be the positive side, "
        "and the largest value wins.": (
            lambda X, y, Z: np.unique(y)[_rest_values(X, y, Z).argmin(axis=1)]
        ),
        "Keep the signs. A large negative value says that the point is *not* in the class.": (
            lambda X, y, Z: np.unique(y)[np.abs(_rest_values(X, y, Z)).argmax(axis=1)]
        ),
    },
    hints=[
        "For the class `g`, the two labels are `np.where(y == g, 1, -1)`.",
        "Stack each machine's `decision_function(Z)` as a column, and use `argmax(axis=1)`.",
        "`argmax` gives a position. Look it up in `np.unique(y)`.",
    ],
    explanation="Only the labels change from one machine to the next. All of them see every point.",
)
def predict_one_vs_all(X: np.ndarray, y: np.ndarray, Z: np.ndarray) -> np.ndarray:
    classes = np.unique(y)
    machines = [svm.fit(X, np.where(y == g, 1, -1), C=1.0) for g in classes]
    values = np.column_stack([machine.decision_function(Z) for machine in machines])
    return classes[values.argmax(axis=1)]


what_ties_mean = Concept(
    right={
        "b": "Each of the three duels hands out one vote, so without a class on two votes, "
        "each class has one: a cycle.",
        "d": "Its machine must put the class on one side of a line and both neighbors on the "
        "other. A duel never faces more than one neighbor.",
    },
    wrong={
        "a": "An exact solver gives ties too. They arise because the machines are trained "
        "apart, and nothing makes them agree.",
        "c": "In **Three in a row** no machine claims the middle class's own points, and the "
        "scores still get most of them right. A tie calls for a rule, and is not yet a mistake.",
    },
    hints=["Two of the four are true.", "Look at the presets **Pinwheel** and **Three in a row**."],
)

alphabet_cost = families.cost_of_many_classes.exercise(G=26, each=200)


def _any_confusion(rng: Generator) -> tuple | None:
    G = draws.size(rng, 2, 5)
    counts = rng.choice([0.0, 0, 1, 2, 7, 30], (G, G))
    return (counts,) if counts.any(axis=1).all() else None


@code(
    cases=[
        ([[8, 2], [1, 4]],),
        ([[5, 0, 0], [3, 6, 1], [0, 2, 18]],),
        ([[90, 0], [10, 0]],),
    ],
    draw=_any_confusion,
    mistakes={
        "You divide by the column totals, which count the predictions of each class. That is "
        "called precision. The true members of a class fill its *row*.": (
            lambda counts: np.diag(counts) / counts.sum(axis=0)
        ),
        "You divide by the number of all points. Divide by the size of each class.": (
            lambda counts: np.diag(counts) / counts.sum()
        ),
        "That is the overall accuracy. Return one share for each class.": (
            lambda counts: np.trace(counts) / counts.sum()
        ),
        "These are the shares that were missed. Return the shares that were found.": (
            lambda counts: 1 - np.diag(counts) / counts.sum(axis=1)
        ),
    },
    hints=[
        "The points that were labeled correctly are on the diagonal: `np.diag(counts)`.",
        "Row $a$ holds every point whose true class is $a$. Sum along `axis=1`.",
    ],
    explanation="""
        With the counts `[[90, 0], [10, 0]]` the accuracy is 90%, and the second class is never
        found. Recall shows what the total hides.
    """,
)
def recall_by_class(counts: np.ndarray) -> np.ndarray:
    return np.diag(counts) / counts.sum(axis=1)

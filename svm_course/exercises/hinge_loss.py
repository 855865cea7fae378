"""Exercises for the hinge loss and the other surrogates."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.random import Generator

from svm_course.exercises.kit import Concept, code, draws
from svm_course.losses import hinge
from svm_course.practice.families import hinge_loss as families

# Arguments (w, b, X, y, lam). The last has a point exactly on the margin.
_RULES = [
    ([0.5], 0.0, [[-1], [1]], [-1, 1], 1.0),
    ([2, -1], 0.5, [[1, 0], [0, 1], [-1, -2], [0.5, 1.25]], [1, 1, -1, 1], 0.1),
    ([0, 0], -2.0, [[1, 2], [3, 4], [5, 6]], [1, -1, -1], 3.0),
    ([1, 1], -1.0, [[2, 0], [0.5, 0], [3, 3]], [1, -1, -1], 0.5),
]


def _margins(w: Any, b: float, X: Any, y: Any) -> np.ndarray:
    return y * (X @ w + b)


def _any_rule(rng: Generator) -> tuple:
    return *draws.hyperplane_and_points(rng), draws.positive(rng)


@code(
    cases=_RULES,
    draw=_any_rule,
    mistakes={
        "A point beyond the margin costs 0. Yours earns a refund: clip each loss at zero.": (
            lambda w, b, X, y, lam: (1 - _margins(w, b, X, y)).sum() + lam * w @ w
        ),
        "`np.max` keeps only the largest loss. `np.maximum(0, v)` clips each entry of `v`.": (
            lambda w, b, X, y, lam: np.max(1 - _margins(w, b, X, y)) + lam * w @ w
        ),
        "You averaged the losses. This objective adds them up.": (
            lambda w, b, X, y, lam: hinge(_margins(w, b, X, y)).mean() + lam * w @ w
        ),
        r"The penalty is $\lambda\|w\|^2$ with no half. The half went into $C = 1/(2\lambda)$.": (
            lambda w, b, X, y, lam: hinge(_margins(w, b, X, y)).sum() + lam * w @ w / 2
        ),
        "The penalty takes the *square* of the norm.": (
            lambda w, b, X, y, lam: hinge(_margins(w, b, X, y)).sum() + lam * np.linalg.norm(w)
        ),
        "The intercept is not penalized. Moving the origin should not change the machine.": (
            lambda w, b, X, y, lam: hinge(_margins(w, b, X, y)).sum() + lam * (w @ w + b * b)
        ),
        "The loss takes the margin $y f(x)$, and you gave it the score.": (
            lambda w, b, X, y, lam: hinge(X @ w + b).sum() + lam * w @ w
        ),
    },
    hints=[
        "Compute all the functional margins as one array.",
        "`np.maximum(0, v)` works entry by entry, while `np.max` gives a single number.",
    ],
    explanation="There is no constraint to check: every $(w, b)$ has a value.",
)
def hinge_objective(w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray, lam: float) -> float:
    margins = y * (X @ w + b)
    return np.maximum(0, 1 - margins).sum() + lam * (w @ w)


price_from_a_paper = families.price_of_a_penalty.exercise(n=200, weight=Fraction(1, 100))

what_surrogates_give = Concept(
    right={
        "a": "Every error has a loss of at least 1, and no loss is negative.",
        "d": "A convex loss of an affine function is convex, and so is a sum of convex functions.",
    },
    wrong={
        "b": "A bound can be loose. One far point can outweigh several near ones, so the least "
        "loss may come with more errors than another line makes.",
        "c": r"A point with a margin of $\tfrac12$ is classified rightly, and still pays.",
        "e": "Each loss weighs the points differently, so each has its own minimum.",
    },
    hints=[
        "Look at the graph of the losses between $m = 0$ and $m = 1$, and far to the left.",
        "Does the lowest ceiling have to stand over the lowest floor?",
    ],
)

best_scores_by_hand = families.best_scores.exercise(
    q=Fraction(4, 5), losses=("squared hinge", "exponential loss")
)


def _slopes(w: Any, X: Any, y: Any, pulls: Any, stiffness: float) -> tuple[np.ndarray, float]:
    return stiffness * w - (pulls * y) @ X, -(pulls * y).sum()


@code(
    cases=_RULES,
    draw=_any_rule,
    mistakes={
        r"The derivative of $\lambda\|w\|^2$ is $2\lambda w$. The 2 is missing.": (
            lambda w, b, X, y, lam: _slopes(w, X, y, _margins(w, b, X, y) < 1, lam)
        ),
        "Only your errors pull. Every point with a margin below 1 should, even a correct one.": (
            lambda w, b, X, y, lam: _slopes(w, X, y, _margins(w, b, X, y) < 0, 2 * lam)
        ),
        "That is a subgradient too, but the task asks for the slope 0 exactly on the margin.": (
            lambda w, b, X, y, lam: _slopes(w, X, y, _margins(w, b, X, y) <= 1, 2 * lam)
        ),
        "The loss *falls* as the margin grows, so the points' terms need a minus sign.": (
            lambda w, b, X, y, lam: _slopes(w, X, -y, _margins(w, b, X, y) < 1, 2 * lam)
        ),
        "The penalty has a gradient too, and you left it out.": (
            lambda w, b, X, y, lam: _slopes(w, X, y, _margins(w, b, X, y) < 1, 0)
        ),
    },
    hints=[
        "Make a mask of the points whose margin is below 1. The others add nothing.",
        r"For such a point the loss is $1 - y_i(w \cdot x_i + b)$. Differentiate that.",
    ],
    explanation="""
        Stepping against this adds $y_i x_i$ to $w$, as the perceptron does. The differences are
        that a narrow success counts as well as a mistake, and that the penalty keeps shrinking $w$.
        """,
)
def hinge_subgradient(
    w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray, lam: float
) -> tuple[np.ndarray, float]:
    inside = y * (X @ w + b) < 1
    return 2 * lam * w - y[inside] @ X[inside], -y[inside].sum()


def _cone(u: np.ndarray) -> float:
    return float(np.abs(u).sum())


def _walk(slope: Any, u: Any, rate: float, steps: int, decay: float = 0.5) -> list[np.ndarray]:
    trail = [u]
    for k in range(1, steps + 1):
        trail.append(trail[-1] - rate / k**decay * slope(trail[-1]))
    return trail


def _any_descent(rng: Generator) -> tuple:
    """An objective whose lowest point is not the origin, and whose values can be negative."""
    low = draws.scattered(rng, draws.size(rng, 1, 3))

    def objective(u: np.ndarray) -> float:
        return _cone(u - low) + u @ u / 4 - 2

    def subgradient(u: np.ndarray) -> np.ndarray:
        return np.sign(u - low) + u / 2

    start = draws.scattered(rng, len(low))
    return objective, subgradient, start, draws.positive(rng), draws.size(rng, 1, 9)


@code(
    cases=[
        (_cone, np.sign, [3.0], 1.0, 2),
        (_cone, np.sign, [1.1], 1.0, 2),
        (_cone, np.sign, [2.0, -0.7], 0.8, 7),
        (_cone, np.sign, [0.01], 1.0, 3),
    ],
    draw=_any_descent,
    mistakes={
        "That is the last iterate. A step can go uphill, so keep the best one. (If you tried to, "
        "note that `u -= ...` changes the kept array too. Write `u = u - ...`.)": (
            lambda J, slope, u, rate, steps: _walk(slope, u, rate, steps)[-1]
        ),
        r"Your steps do not shrink. Divide the rate by $\sqrt{k}$.": (
            lambda J, slope, u, rate, steps: min(_walk(slope, u, rate, steps, 0), key=J)
        ),
        "The start counts as an iterate, and it may be the best.": (
            lambda J, slope, u, rate, steps: min(_walk(slope, u, rate, steps)[1:], key=J)
        ),
        "You stopped one step early, or never looked at the last iterate.": (
            lambda J, slope, u, rate, steps: min(_walk(slope, u, rate, steps - 1), key=J)
        ),
        "That is the lowest objective. Return the iterate that has it.": (
            lambda J, slope, u, rate, steps: min(map(J, _walk(slope, u, rate, steps)))
        ),
        "A subgradient points uphill. Subtract it.": (
            lambda J, slope, u, rate, steps: min(_walk(slope, u, -rate, steps), key=J)
        ),
    },
    hints=[
        "Keep two arrays, the current iterate and the best so far. Both begin at `start`.",
        "Loop with `for k in range(1, steps + 1)`, and compare the objectives after each step.",
    ],
    explanation="Only the best iterate has a guarantee, so the loop has to remember it.",
)
def best_of_descent(
    objective: Callable, subgradient: Callable, start: np.ndarray, rate: float, steps: int
) -> np.ndarray:
    u = best = start
    for k in range(1, steps + 1):
        u = u - rate / np.sqrt(k) * subgradient(u)
        if objective(u) < objective(best):
            best = u
    return best


margin_slack_loss = Concept(
    right={
        "b": r"Slack and hinge loss are one number, $\max(0, 1 - m)$.",
        "c": r"The margin is $m = 1 - 1.5 = -0.5$, which is on the wrong side.",
        "e": r"The distance is $|m| / \|w\| = 0.5 / 2$.",
    },
    wrong={
        "a": "Slack is the shortfall from 1, so the margin is $1 - 1.5$, and not $-1.5$.",
        "d": r"The hinge pulls equally on every point inside the margin: $\alpha = C$, however "
        "deep the point is.",
    },
    hints=[
        r"Start by finding $m$ from $\xi = 1 - m$.",
        r"Divide a score by $\|w\|$ to get a distance. For $\alpha$, recall the three cases.",
    ],
)

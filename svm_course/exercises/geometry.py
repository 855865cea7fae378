"""Exercises for lesson 1: distances, the perceptron and margins."""

from fractions import Fraction
from functools import partial

import numpy as np
from numpy.linalg import norm

from svm_course.exercises.kit import Concept, code, draws
from svm_course.practice.families import geometry as families

foot_of_the_perpendicular = families.nearest_point.exercise(w=(3, -4), b=5, x=(1, 7))


@code(
    cases=[
        ([3, 4], -5.0, [[3, 4], [0, 0], [-1, 2]]),
        ([0, -2], 1.0, [[7, 0.5], [1, 3]]),
        ([1, -2, 2], 0.5, [[1, 1, 1], [0, 4, -1], [2, 0, 3], [-3, 0, 0]]),
        ([-0.25], 1.0, [[10]]),
    ],
    draw=lambda rng: draws.hyperplane_and_points(rng)[:3],
    mistakes={
        r"These are the scores $f(x)$. A score is not a distance: divide by $\|w\|$.": (
            lambda w, b, X: X @ w + b
        ),
        "The sign is lost. Points on the side that $w$ points away from should come out "
        "negative.": lambda w, b, X: np.abs(X @ w + b) / norm(w),
        "The intercept is missing, so these are distances to the parallel hyperplane through the "
        "origin.": lambda w, b, X: X @ w / norm(w),
        r"You divided by $\|w\|^2$. Take the square root of $w \cdot w$.": (
            lambda w, b, X: (X @ w + b) / (w @ w)
        ),
        r"Only $w \cdot x$ was divided by $\|w\|$. The intercept must be divided too.": (
            lambda w, b, X: X @ w / norm(w) + b
        ),
        r"Only $b$ was divided by $\|w\|$. Put parentheses around the whole score.": (
            lambda w, b, X: X @ w + b / norm(w)
        ),
        "The intercept does not belong in the norm: it moves the hyperplane without changing how "
        "fast the score grows.": lambda w, b, X: (X @ w + b) / norm(np.append(w, b)),
        r"The score is $w \cdot x + b$ in this course, and you subtracted $b$.": (
            lambda w, b, X: (X @ w - b) / norm(w)
        ),
        "`X * w` multiplies entry by entry and adds nothing up. `X @ w` gives one dot product for "
        "each row.": lambda w, b, X: (X * w + b) / norm(w),
    },
    hints=[
        "`X @ w` holds the dot product of $w$ with every row of `X`.",
        r"A unit step along $w$ changes the score by $\|w\|$, which is `np.linalg.norm(w)`.",
    ],
    explanation=r"Compute all the scores at once, and divide each by $\|w\|$.",
)
def signed_distance(w: np.ndarray, b: float, X: np.ndarray) -> np.ndarray:
    return (X @ w + b) / np.linalg.norm(w)


def _flawed_pass(
    w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray, flaw: str
) -> tuple[np.ndarray, float]:
    """One pass of the perceptron, with one of the usual slips."""
    stale = y * (X @ w + b)
    for i, (x, label) in enumerate(zip(X, y, strict=True)):
        wrong = {
            "stale": stale[i],
            "no b in score": label * (w @ x),
            "b outside": label * w @ x + b,
        }
        margin = wrong.get(flaw, label * (w @ x + b))
        if flaw == "always" or (margin < 0 if flaw == "ties" else margin <= 0):
            w = w + {"unsigned": 1, "backward": -label}.get(flaw, label) * x
            b = b + {"unsigned": 1, "backward": -label, "no b": 0}.get(flaw, label)
            if flaw == "early":
                break
    return w, b


@code(
    cases=[
        ([0, 0], 0.0, [[1, 2], [2, 1], [-1, -1]], [1, -1, 1]),
        ([1, 0], 0.0, [[2, 1], [-3, 1]], [1, -1]),
        ([1, -1], 0.5, [[0, 2], [1, 3], [2, 1], [-1, 0]], [1, 1, -1, -1]),
        ([0, 0, 0], 0.0, [[1, 0, 2], [2, 1, 2], [0, 3, 1]], [-1, -1, 1]),
        ([1], -3.0, [[2]], [-1]),
        ([1], 3.0, [[-1]], [1]),
    ],
    draw=draws.hyperplane_and_points,
    mistakes={
        message: partial(_flawed_pass, flaw=flaw)
        for flaw, message in {
            "ties": "A score of exactly 0 must count as a mistake, or the perceptron never leaves "
            "$w = 0$. Use `<=`.",
            "no b": "You update $w$ but never $b$. Add the label to $b$ at each mistake.",
            "no b in score": r"Your test leaves out $b$. The score is $w \cdot x + b$.",
            "b outside": "The label must multiply the whole score, $b$ included. Put the score in "
            "parentheses.",
            "unsigned": "The update needs the label: a negative point is subtracted from $w$.",
            "backward": "Your update has the wrong sign, and pushes the point further into error.",
            "always": "You update at every point. Leave $w$ and $b$ alone where they are right.",
            "stale": "You judged every point by the starting $w$ and $b$. Compute each score "
            "inside the loop, after the updates so far.",
            "early": "You stop at the first mistake. Is the `return` inside the loop?",
        }.items()
    },
    hints=[
        "`for x, label in zip(X, y):` visits the points in order.",
        "The point is a mistake when `label * (w @ x + b) <= 0`.",
        "At a mistake, add `label * x` to `w`, and `label` to `b`.",
    ],
    explanation="Repeat this pass until it changes nothing, and you have the whole algorithm.",
)
def perceptron_pass(
    w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray
) -> tuple[np.ndarray, float]:
    for x, label in zip(X, y, strict=True):
        if label * (w @ x + b) <= 0:
            w = w + label * x
            b = b + label
    return w, b


@code(
    cases=[
        ([3, 4], -5.0, [[3, 4], [0, 0], [-2, -1]], [1, -1, -1]),
        ([0, 2], 0.0, [[1, 3], [5, -0.5], [2, 2]], [1, -1, -1]),
        ([2, -1, 2], 1.0, [[1, 0, 0], [0, 7, 0], [4, 1, 1]], [1, -1, 1]),
        ([-4], 2.0, [[0.5], [3]], [1, -1]),
    ],
    draw=draws.hyperplane_and_points,
    mistakes={
        r"That is the functional margin, which grows when $(w, b)$ is rescaled. Divide by "
        r"$\|w\|$.": lambda w, b, X, y: np.min(y * (X @ w + b)),
        "An absolute value makes a misclassified point look safe. Multiply by the label "
        "instead.": lambda w, b, X, y: np.min(np.abs(X @ w + b)) / norm(w),
        "You left out the labels, so a negative point far on its own side counts as the worst.": (
            lambda w, b, X, y: np.min(X @ w + b) / norm(w)
        ),
        "That is each point's margin. The margin of the data set is the smallest of them.": (
            lambda w, b, X, y: y * (X @ w + b) / norm(w)
        ),
        r"You divided by $\|w\|^2$. A unit step changes the score by $\|w\|$.": (
            lambda w, b, X, y: np.min(y * (X @ w + b)) / (w @ w)
        ),
        "That is the average. The margin is set by the worst point alone.": (
            lambda w, b, X, y: np.mean(y * (X @ w + b)) / norm(w)
        ),
        "That is the safest point's margin. Take the worst point's.": (
            lambda w, b, X, y: np.max(y * (X @ w + b)) / norm(w)
        ),
    },
    hints=[
        "Start from the signed distances. What turns them into numbers that are positive exactly "
        "for the correct points?",
        "Multiply by `y`, then take the minimum.",
    ],
    explanation="The label turns *which side* into *right or wrong*, and the worst point decides.",
)
def geometric_margin(w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray) -> float:
    return np.min(y * (X @ w + b)) / np.linalg.norm(w)


what_tripling_changes = Concept(
    right={
        "b": r"The new score is $3f(x)$, so every $y_i f(x_i)$ triples.",
        "e": r"The line $3f = 1$ is the line $f = 1/3$, at a third of the former distance.",
    },
    wrong={
        "a": "$3f(x)$ is zero exactly where $f(x)$ is, so the boundary stays.",
        "c": r"The score and $\|w\|$ both triple, and the factor cancels in their ratio.",
        "d": "A positive factor changes no sign, so it changes no prediction.",
    },
    hints=[
        "Write the new score in terms of the old score $f(x)$.",
        "Press Double in the first lab, and watch the solid line and the dashed ones.",
    ],
)

mistake_bound_by_hand = families.mistake_bound.exercise(
    R=3, w=(3, 4), offset=-2, rho=Fraction(1, 2)
)

what_novikoff_promises = Concept(
    right={
        "a": "The proof never uses the order, so the same bound holds for every order.",
        "c": r"The bound involves only $R$, $\rho$ and $b_*$, and copies change none of them.",
    },
    wrong={
        "b": r"$\rho$ is the margin of *some* separating hyperplane. The perceptron stops at the "
        "first one that it meets, whose margin can be as near zero as you like.",
        "d": "The margin may only be very small. A long run proves nothing unless you know in "
        "advance how large the margin would have to be.",
    },
    hints=[
        "Which quantities appear in the bound, and which do not?",
        r"Whose margin is $\rho$: that of the perceptron's answer, or of another hyperplane?",
    ],
)

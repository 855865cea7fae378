"""Exercises on shattering, the VC bound, and radius and margin."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

import svm_course as svm
from svm_course.exercises.kit import ByHand, Concept, code, draws
from svm_course.practice.families import vc_bounds as families

labelings_on_a_line = ByHand(
    answer=(8, 2),
    mistakes={
        "You let only the right side be positive. With $w < 0$ the left side is.": (5, 1),
        "Each cut gives two labelings, because $w$ may have either sign.": (5, 2),
        "Those are the numbers for the plane. On a line, $p = 1$.": (14, 3),
        "The two labelings with a single class are counted twice, once for each sign of $w$.": (
            10,
            2,
        ),
        "The cut may also lie beyond all four points, which gives two more labelings.": (6, 2),
        "Three points on a line are not shattered: try $+, -, +$.": (8, 3),
    },
    hints=[
        "The rule cuts the line once. Where can the cut go, and which side is positive?",
        "There are three gaps, each with two orientations. Then add the cuts outside the points.",
    ],
    explanation="Three gaps times two orientations, plus the two constant labelings, make 8 of the "
    "16. Two points get all 4 labelings, and no three get $+, -, +$, so $h = 2 = p + 1$.",
)


def _too_many_points() -> list[tuple[Any, ...]]:
    rng = np.random.default_rng(0)
    small = [[[0, 0], [1, 0], [0, 1], [1, 1]], [[5], [2], [3]], [[1, 1], [5, 1], [1, 5], [2, 2]]]
    return [(X,) for X in small] + [(rng.normal(2, 1, (p + 2, p)),) for p in (3, 6, 20)]


def _no_separator(y: Any, X: np.ndarray) -> str | None:
    if np.shape(y) != (len(X),) or not np.isin(y, (-1, 1)).all():
        return "Return one label for each row, and make each of them −1 or +1."
    if np.ptp(y) == 0:
        return "All your labels are the same, and a distant hyperplane achieves that."
    try:
        margin = svm.fit(X, y, C=math.inf).margin
    except svm.NotSeparableError:
        return None
    return f"A hyperplane separates your labeling, with margin {margin:.3g}."


def _null_vector(A: np.ndarray) -> np.ndarray:
    return np.linalg.svd(A)[2][-1]


def _in_general_position(rng: Generator) -> tuple | None:
    p = draws.size(rng, 1, 5)
    X = draws.scattered(rng, p + 2, p) + draws.halves(rng, p)
    return (X,) if np.abs(_null_vector(np.vstack([X.T, np.ones(p + 2)]))).min() > 0.01 else None


@code(
    cases=_too_many_points,
    judge=_no_separator,
    draw=_in_general_position,
    draw_count=15,
    mistakes={
        "Your $c$ has $\\sum c_i x_i = 0$, but the intercept also needs $\\sum c_i = 0$. Add a row "
        "of ones to the matrix.": lambda X: np.where(_null_vector(X.T) > 0, 1, -1),
        "That is $c$ itself. The labels are its signs.": lambda X: _null_vector(
            np.vstack([X.T, np.ones(len(X))])
        ),
        "Alternating labels depend on the order of the rows, which has nothing to do with where "
        "the points lie.": lambda X: np.resize([1, -1], len(X)),
    },
    hints=[
        "Follow the proof: find $c \\ne 0$ with $\\sum c_i x_i = 0$ and $\\sum c_i = 0$.",
        "Those equations say $Ac = 0$, where $A$ is `X.T` with a row of ones below it.",
    ],
    explanation="The proof is an algorithm. It goes straight to an impossible labeling, although "
    "22 points have more than four million.",
)
def impossible_labeling(X: np.ndarray) -> np.ndarray:
    A = np.vstack([X.T, np.ones(len(X))])
    c = np.linalg.svd(A)[2][-1]
    return np.where(c > 0, 1, -1)


what_vc_says = Concept(
    right={
        "b": "The bound holds for every member at once, however you came to pick yours.",
        "d": "The bound is then true but empty, and the risk can be anything.",
    },
    wrong={
        "a": "It is an upper bound. The risk is usually far below it.",
        "c": "The 95% is over the draw of the training sample, and not over test points.",
    },
    hints=[
        "Two are right. What is random in the theorem?",
        "The theorem says *every* $f$ in the class, and it says *at most*.",
    ],
)

most_points_by_hand = families.shattering_limits.exercise(R=5, rho=2, p=3)


def _weighted_points() -> list[tuple[Any, ...]]:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(4, 2))
    kernels = svm.Linear(), svm.RBF(0.5), svm.Polynomial(2)
    return [([[1, 5], [5, 25]], [0.5, 0.5]), *((k(X), rng.dirichlet(np.ones(4))) for k in kernels)]


def _any_center(rng: Generator) -> tuple | None:
    """A center that is none of the points, so that rounding takes no square below zero."""
    n = draws.size(rng, 2, 5)
    K = draws.kernel(rng)(draws.scattered(rng, n, draws.size(rng, 2, 3)))
    alpha = rng.multinomial(8, np.ones(n) / n) / 8
    return (K, alpha) if alpha.max() < 1 else None


@code(
    cases=_weighted_points,
    draw=_any_center,
    mistakes={
        "Those are the squared distances. Take the root.": lambda K, alpha: (
            K.diagonal() - 2 * K @ alpha + alpha @ K @ alpha
        ),
        "The cross term of $\\|a - c\\|^2$ has a factor 2.": lambda K, alpha: np.sqrt(
            K.diagonal() - K @ alpha + alpha @ K @ alpha
        ),
        "You took $K_{ii} = 1$, which holds for the RBF kernel but not for all.": lambda K, alpha: (
            np.sqrt(1 - 2 * K @ alpha + alpha @ K @ alpha)
        ),
        "You used the plain average. The center is weighted by `alpha`.": lambda K, alpha: np.sqrt(
            K.diagonal() - 2 * K.mean(axis=1) + K.mean()
        ),
    },
    hints=[
        "Expand $\\|\\varphi(x_i) - c\\|^2$ into three inner products.",
        "$\\varphi(x_i) \\cdot c$ is `(K @ alpha)[i]`, and $c \\cdot c$ is `alpha @ K @ alpha`.",
    ],
    explanation="The center may have infinitely many coordinates, but every distance to it needs "
    "only $K$. At the optimal $\\alpha$, the largest of these distances is $R$.",
)
def distances_to_center(K: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    return np.sqrt(np.diag(K) - 2 * K @ alpha + alpha @ K @ alpha)


fair_use_of_margin = Concept(
    right={
        "c": "All 20 statements hold together with probability 0.95, so you may pick the best one."
    },
    wrong={
        "a": "That class is defined by the sample itself, and the VC bound needs one that is fixed "
        "beforehand.",
        "b": "Each of the 20 bounds may fail with probability 0.05, and you pick the most "
        "flattering. The chances of failure add up.",
        "d": "Scaling the features multiplies $R$ by the same factor, and $R/\\rho$ stays put.",
    },
    hints=[
        "What has to be decided before the sample is drawn?",
        "Structural risk minimization met the same problem. What did it do with $\\eta$?",
    ],
)

"""Exercises on the margins that descent finds without being asked."""

import numpy as np
from numpy.random import Generator

from svm_course.exercises.kit import ByHand, Concept, code, draws
from svm_course.practice.families import implicit_bias as families

steps_to_halve = ByHand(
    answer=(8, 16),
    mistakes={
        r"That would be right if the shortfall fell as $1/t$. It falls as $1/\ln t$.": (4.3, 4.6),
        r"Halving it again doubles $\ln t$ again.": (8, 12),
        "Give the exponents alone: 8 for $10^8$ steps, say.": (10**8, 10**16),
    },
    hints=[
        r"To halve $c/\ln t$, you must double $\ln t$.",
        r"$2 \ln t = \ln t^2$.",
    ],
    explanation="Each halving squares the number of steps. At a billion steps a second, "
    "$10^{16}$ of them take nearly four months.",
)

limit_by_hand = families.limit_of_descent.exercise(a=1, b=2, far=(5, 4), y=1)


def _any_shares(rng: Generator) -> tuple:
    """Points whose signed copies are perpendicular or far out, with their SVM's shares."""
    p = draws.size(rng, 1, 4)
    lengths = rng.choice([-2, -1, -0.5, 0.5, 1, 2, 4], p)
    Z, alpha = np.vstack([np.diag(lengths), 2 * lengths]), np.append(lengths**-2.0, 0)
    y, order = draws.labels(rng, p + 1), rng.permutation(p + 1)
    return alpha[order] / alpha.sum(), y[:, None] * Z[order], y


def _average(q: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return q * y @ X


@code(
    cases=[([1, 0], [[2], [-3]], [1, -1]), ([0.8, 0.2, 0], [[1, 0], [0, 2], [4, 1]], [1, -1, 1])],
    draw=_any_shares,
    mistakes={
        "That is $v$ itself. It has the right direction, but the margins must come out at 1.": (
            _average
        ),
        r"That is a unit vector. The SVM's $w$ has length $1/\rho$.": lambda q, X, y: (
            _average(q, X, y) / np.linalg.norm(_average(q, X, y))
        ),
    },
    hints=[
        r"$\alpha = Aq$ for some number $A$, so $w = Av$ with $v = \sum_i q_i y_i x_i$.",
        r"Lesson 4's identity $\|w\|^2 = \sum_i \alpha_i$ holds here too. It fixes $A$.",
    ],
    explanation=r"From $A^2\|v\|^2 = A$ we get $A = 1/\|v\|^2$. So $\|v\| = \rho$: in the limit, "
    "$v$ is the shortest of all the averages of the $y_i x_i$, the point of their hull that is "
    "nearest to the origin.",
)
def svm_from_shares(q: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    v = X.T @ (q * y)
    return v / (v @ v)


def _any_attack(rng: Generator) -> tuple:
    w, _, X, y = draws.hyperplane_and_points(rng)
    return w, X, y, draws.positive(rng)


@code(
    cases=[([3, -1], [[1, 1], [-2, 0]], [1, -1], 0.5), ([0, 2, -0.5], [[1, 1, 1]], [-1], 0.25)],
    draw=_any_attack,
    mistakes={
        "That is the worst move of *length* `r`. Here every feature may change by `r` at once.": (
            lambda w, X, y, r: y * (X @ w) - r * np.linalg.norm(w)
        ),
        "Each feature moves whichever way hurts, so a negative weight costs as much as a "
        "positive one.": lambda w, X, y, r: y * (X @ w) - r * w.sum(),
        "Lowering every feature helps some points. The direction that hurts depends on the label "
        "and on the sign of the weight.": lambda w, X, y, r: y * ((X - r) @ w),
        "You changed only the feature with the largest weight. All of them may change.": (
            lambda w, X, y, r: y * (X @ w) - r * np.abs(w).max()
        ),
        "That is the best case. The opponent lowers the margin.": lambda w, X, y, r: (
            y * (X @ w) + r * np.abs(w).sum()
        ),
    },
    hints=[
        "Take one feature at a time. By how much can changing $x_j$ lower the margin?",
        r"By $r\,|w_j|$, whatever the label is.",
    ],
    explanation=r"The opponent takes $r\|w\|_1$ from every margin. So no point is misclassified "
    r"as long as $r$ is below the $\ell_1$ margin.",
)
def margins_under_attack(w: np.ndarray, X: np.ndarray, y: np.ndarray, r: float) -> np.ndarray:
    return y * (X @ w) - r * np.abs(w).sum()


which_are_homogeneous = Concept(
    right={
        "a": "Each of the two layers brings one factor of $c$, so the degree is 2.",
        "b": "An intercept $b_j$ is the weight of a constant feature, and scales along "
        "with $u_j$. The degree is 2.",
    },
    wrong={
        "c": "The sum is multiplied by $c^2$ and the last $b$ only by $c$, so no one degree fits.",
        "d": r"$\tanh(cz)$ is not a power of $c$ times $\tanh(z)$: it never passes 1.",
    },
    hints=[
        "Multiply every parameter by $c > 0$, and try to take a power of $c$ outside.",
        r"$\max(0, cz) = c \max(0, z)$. Does every term get the same power?",
    ],
)

what_descent_promises = Concept(
    right={"c": "That is the theorem of Soudry and others. The start is forgotten as $w$ grows."},
    wrong={
        "a": r"The loss has no minimum, and $\|w\|$ grows forever. Only the direction settles.",
        "b": "The weight of a constant feature counts in the norm, so the limit is the SVM with a "
        "*penalized* intercept.",
        "d": "KKT proves optimality for a convex program. The network's is not convex, and you saw "
        "two starts end at different costs.",
    },
    hints=[
        "For each statement, look for the cell or the preset that tested it.",
        "What is it that converges, and which intercept does the limit have?",
    ],
)

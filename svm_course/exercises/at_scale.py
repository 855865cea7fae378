"""Exercises on linear solvers, random features and landmarks."""

from fractions import Fraction

import numpy as np
from numpy.random import Generator

from svm_course.exercises.kit import Concept, code, draws
from svm_course.practice.families import at_scale as families

pegasos_by_hand = families.pegasos_step.exercise(
    w=(2, -1), x=(1, 3), y=1, t=4, penalty=Fraction(1, 2)
)


def _any_multipliers(rng: Generator) -> tuple:
    X, y = draws.labeled_points(rng)
    C = draws.positive(rng)
    return C * rng.choice([0, 0.25, 0.5, 1], len(y)), X, y, C


def _gap(alpha: np.ndarray, X: np.ndarray, y: np.ndarray, C: float) -> float:
    return gap_without_b.answer(alpha, X, y, C)


def _hinges(alpha: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.maximum(0, 1 - y * (X @ (alpha * y @ X)))


@code(
    cases=[
        ([0.25, 0], [[1], [-2]], [1, -1], 2.0),
        ([1, 0], [[1], [-2]], [1, -1], 2.0),
        ([0.5, 0.25, 0], [[1, 0], [1, 2], [-3, 1]], [1, -1, -1], 0.5),
    ],
    draw=_any_multipliers,
    mistakes={
        r"The two terms $\tfrac12\|w\|^2$ do not cancel. The dual has a minus sign before its "
        "own, and you subtract the dual.": lambda alpha, X, y, C: (
            C * _hinges(alpha, X, y).sum() - alpha.sum()
        ),
        "Each unit of hinge loss costs $C$.": lambda alpha, X, y, C: _gap(alpha, X, y, 1.0),
        "The primal adds up the hinge losses. It does not average them.": lambda alpha, X, y, C: (
            _gap(alpha, X, y, C / len(y))
        ),
        "That is the dual minus the primal. The primal is the ceiling.": lambda alpha, X, y, C: (
            -_gap(alpha, X, y, C)
        ),
    },
    hints=[
        r"Build $w = \sum_i \alpha_i y_i x_i$ first. Both objectives need it.",
        r"The primal is $\tfrac12\|w\|^2 + C \sum_i \max(0, 1 - y_i \, w \cdot x_i)$, and the dual "
        r"is $\sum_i \alpha_i - \tfrac12\|w\|^2$.",
    ],
    explanation="The optimum lies between the two values, so $w$ is within the gap of it. A dual "
    "method can stop with a guarantee in hand. Pegasos has no multipliers, and so has no floor.",
)
def gap_without_b(alpha: np.ndarray, X: np.ndarray, y: np.ndarray, C: float) -> float:
    w = X.T @ (alpha * y)
    primal = w @ w / 2 + C * np.maximum(0, 1 - y * (X @ w)).sum()
    dual = alpha.sum() - w @ w / 2
    return primal - dual


shifting_the_data = Concept(
    right={"a": "A free $b$ absorbs the shift at no cost, so $w$ and every score stay the same."},
    wrong={
        "b": "With no intercept the boundary passes through the origin, which has not moved with "
        "the points.",
        "c": "The shift calls for a new $b$, and here $b$ is part of the penalty. The machine "
        "gives up some fit to keep it small.",
        "d": "Look at what `LinearSVC` does with its intercept: it is the machine of (c).",
    },
    hints=[
        r"To keep every score after a shift by $c$, the intercept must become $b - w \cdot c$.",
        "Which of the machines can change $b$ without changing its objective?",
    ],
)


def _angles(X: np.ndarray, omega: np.ndarray) -> np.ndarray:
    return np.hstack([np.cos(X @ omega.T), np.sin(X @ omega.T)])


@code(
    cases=[
        ([[0], [1]], [[1], [2]]),
        ([[1, 0], [0.5, -1]], [[1, 2], [-0.5, 1], [3, 0]]),
    ],
    draw=draws.old_and_new_points,
    mistakes={
        "The inner product adds up $D$ cosines, and should average them. Scale the features.": (
            _angles
        ),
        r"Both points bring the factor to the inner product, so divide by $\sqrt{D}$.": (
            lambda X, omega: _angles(X, omega) / len(omega)
        ),
        r"The factor $\sqrt{2}$ made up for the random phase. A pair needs none.": (
            lambda X, omega: _angles(X, omega) * np.sqrt(2 / len(omega))
        ),
        "Divide by the root of the number of frequencies, and not of the number of columns.": (
            lambda X, omega: _angles(X, omega) / np.sqrt(2 * len(omega))
        ),
    },
    hints=[
        r"$\cos A \cos B + \sin A \sin B = \cos(A - B)$.",
        "`X @ omega.T` holds all the angles. `np.hstack` sets two blocks side by side.",
    ],
    explanation=r"Each pair contributes $\cos(\omega \cdot (x - z))/D$, with no second term that "
    "has to average away. So $k(x, x) = 1$ comes out exactly.",
)
def paired_waves(X: np.ndarray, omega: np.ndarray) -> np.ndarray:
    angles = X @ omega.T
    return np.hstack([np.cos(angles), np.sin(angles)]) / np.sqrt(len(omega))


def _lost(K: np.ndarray, m: int) -> np.ndarray:
    return lost_by_landmarks.answer(K, m)


def _any_gram(rng: Generator) -> tuple:
    n = draws.size(rng, 3, 5)
    points = draws.halves(rng, n, draws.size(rng, 1, 5))
    m = draws.size(rng, 1, n - 1)
    return points @ points.T, m


@code(
    cases=[
        ([[4, 2], [2, 5]], 1),
        ([[2, 1, 1], [1, 2, 0], [1, 0, 3]], 2),
        ([[1, 1, 2], [1, 1, 2], [2, 2, 5]], 2),
    ],
    draw=_any_gram,
    mistakes={
        "That is the squared length that is kept. Subtract it from $K_{ii}$.": lambda K, m: (
            np.diag(K) - _lost(K, m)
        ),
        "The landmarks are not perpendicular unit vectors. Put $K_{mm}^+$ in the middle.": (
            lambda K, m: np.diag(K - K[:, :m] @ K[:m])
        ),
        "Only the RBF kernel has $K_{ii} = 1$. Read the diagonal from `K`.": lambda K, m: (
            1 - np.diag(K) + _lost(K, m)
        ),
    },
    hints=[
        r"By Pythagoras, it is the diagonal of $K - \tilde K$.",
        "`K[:, :m]` is $K_{nm}$. Use `np.linalg.pinv`, since two landmarks may coincide.",
    ],
    explanation="A landmark loses nothing. The point that loses most is the one that the landmarks "
    "describe worst, which makes it a good choice for the next landmark.",
)
def lost_by_landmarks(K: np.ndarray, m: int) -> np.ndarray:
    kept = K[:, :m] @ np.linalg.pinv(K[:m, :m]) @ K[:m]
    return np.diag(K - kept)


which_shortcut = Concept(
    right={
        "c": "Nyström's method needs only kernel values, here between each string and the "
        "landmarks."
    },
    wrong={
        "a": "Its Gram matrix has $10^{12}$ entries, and with noisy labels a fixed share of the "
        "million strings would be support vectors.",
        "b": "The waves stand in for a kernel that depends on $x - z$. Strings have no difference.",
        "d": "Pegasos keeps $w$ as a list of weights, so it needs features. You have only $k$.",
    },
    hints=[
        "Which methods need the points to be vectors?",
        "Of the rest, which avoids a cost that grows like $n^2$?",
    ],
)

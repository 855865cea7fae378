"""Exercises for lesson 3, Lagrangian duality."""

import numpy as np
from numpy.random import Generator

from svm_course.exercises.kit import Concept, code, draws
from svm_course.practice.families import duality as families

dual_by_hand = families.dual_function.exercise(a=1, c=3, price=2)


def _prices_and_constraints(rng: Generator) -> tuple:
    m = draws.size(rng, 1, 4)
    A = draws.halves(rng, m, draws.size(rng, 1, 4))
    return np.abs(draws.halves(rng, m)), A, draws.halves(rng, m)


@code(
    cases=[
        ([1.0], [[1.0]], [2.0]),
        ([1.0, 0.5], [[1, 2], [3, -1]], [2, 1]),
        ([0.5, 0, 2], [[1, 1], [2, -1], [0, 3]], [4, -1, 0.5]),
        ([0, 0], [[1, 0, 2], [0, 1, 1]], [1, 1]),
    ],
    draw=_prices_and_constraints,
    mistakes={
        r"That is the cost $\frac12\|x\|^2$ at the cheapest $x$. The floor is all of $L$ there, "
        "fines included.": lambda alpha, A, c: np.sum((A.T @ alpha) ** 2) / 2,
        r"The constraints went in backward. They are $g_i(x) = c_i - a_i \cdot x \le 0$.": (
            lambda alpha, A, c: -alpha @ c - np.sum((A.T @ alpha) ** 2) / 2
        ),
        r"Check the sign of the square. The cost gives $+\frac12\|x\|^2$, but the fines give "
        r"$-\|x\|^2$.": lambda alpha, A, c: alpha @ c + np.sum((A.T @ alpha) ** 2) / 2,
        r"You have the fines at the cheapest $x$. Add its cost, $\frac12\|x\|^2$.": (
            lambda alpha, A, c: alpha @ c - np.sum((A.T @ alpha) ** 2)
        ),
        r"The cheapest $x$ is $\sum_i \alpha_i a_i$, a mix of the *rows* of `A`. That is "
        "`A.T @ alpha`.": lambda alpha, A, c: alpha @ c - np.sum((A @ alpha) ** 2) / 2,
        r"`A` is missing. The cheapest $x$ is $\sum_i \alpha_i a_i$, which equals $\alpha$ only in "
        "the lesson's example.": lambda alpha, A, c: alpha @ c - alpha @ alpha / 2,
        r"You added up one floor for each constraint, but they all share one $x$. Form "
        r"$\sum_i \alpha_i a_i$ first, and then square it.": (
            lambda alpha, A, c: alpha @ c - np.sum((alpha[:, None] * A) ** 2) / 2
        ),
    },
    hints=[
        r"$L(x, \alpha) = \frac12\|x\|^2 + \sum_i \alpha_i (c_i - a_i \cdot x)$.",
        r"The gradient of $\frac12\|x\|^2$ is $x$, and that of $a_i \cdot x$ is $a_i$.",
        r"$L$ is lowest at $x = \sum_i \alpha_i a_i$. Compute that $x$, and return $L$ there.",
    ],
    explanation=r"""
        The gradient of $L$ is $x - \sum_i \alpha_i a_i$, so the cheapest $x$ is
        $\sum_i \alpha_i a_i$. Putting it back leaves
        $D(\alpha) = \sum_i \alpha_i c_i - \frac12\|\sum_i \alpha_i a_i\|^2$. The dual of the SVM
        has this same form.
    """,
)
def floor_from_prices(alpha: np.ndarray, A: np.ndarray, c: np.ndarray) -> float:
    x = A.T @ alpha
    return x @ x / 2 + alpha @ (c - A @ x)


what_bounds_prove = Concept(
    right={
        "b": r"The feasible point gives $p^\ast \le 10$, and the higher floor gives "
        r"$p^\ast \ge 7$. Weak duality needs no convexity.",
        "e": r"A floor at 10 would give $10 \le p^\ast \le 10$, whatever kind of program this is.",
    },
    wrong={
        "a": "Both floors are true, and the higher one says more. That is why the dual is "
        "maximized, although the primal is minimized.",
        "c": "A floor says that no feasible point is below it. It does not say that one is on it.",
        "d": "No floor can pass the cost of a feasible point, and you have one that costs 10.",
    },
    hints=[
        "Mark 4, 7 and 10 on a line. Which of them are floors, and which is a ceiling?",
        r"Weak duality: $D(\alpha) \le p^\ast \le F(x)$ for any $\alpha \ge 0$ and feasible $x$.",
    ],
)


kkt_by_hand = families.kkt_in_the_plane.exercise(low=1, gap=2, room=2, i=1)


def _pushes_with_weight(weight: float, anchor: np.ndarray, A: np.ndarray, c: np.ndarray) -> tuple:
    """What a student gets with a multiple of the right cost: the same x, and scaled prices."""
    x, alpha = wall_pushes.answer(anchor, A, c)
    return x, weight * alpha


def _pushes_for_distance(anchor: np.ndarray, A: np.ndarray, c: np.ndarray) -> tuple:
    x, alpha = wall_pushes.answer(anchor, A, c)
    return x, alpha / np.linalg.norm(x - anchor)


def _room(rng: Generator) -> tuple:
    """An anchor and the walls of a room that is not empty."""
    m, p = draws.size(rng, 1, 5), draws.size(rng, 1, 4)
    A, inside = draws.scattered(rng, m, p), draws.scattered(rng, p)
    return 3 * draws.scattered(rng, p), A, (A @ inside + rng.uniform(0.5, 2, m)).round(2)


@code(
    cases=[
        ([4, 5], [[1, 0], [0, 1]], [1, 1]),
        ([2, 4], [[1, 0], [-1, 2], [0, -1]], [1, 2, 1]),
        ([1, 2, 3], [[1, 1, 1], [0, 0, 2]], [2, 1]),
    ],
    draw=_room,
    draw_count=8,
    mistakes={
        r"Your prices are twice too high. Is the $\frac12$ missing? Doubling a cost keeps its best "
        "$x$ and doubles every price.": lambda anchor, A, c: _pushes_with_weight(2, anchor, A, c),
        "You minimized the distance itself. That has the same best $x$, but other prices. Use "
        "`cp.sum_squares`.": _pushes_for_distance,
        "`dual_value` already has the right sign: the multiplier of an inequality is never "
        "negative.": lambda anchor, A, c: _pushes_with_weight(-1, anchor, A, c),
        "The inequality points the wrong way. The room is where `A @ x <= c`.": (
            lambda anchor, A, c: _pushes_with_weight(1, anchor, -A, -c)
        ),
    },
    hints=[
        "One line, `A @ x <= c`, states all the constraints. Give it a name.",
        "After solving, that constraint's `.dual_value` is an array with one multiplier a row.",
    ],
    explanation=r"""
        A vector constraint has a vector of multipliers. You can check stationarity yourself:
        `x - anchor + A.T @ alpha` is zero, to the solver's accuracy.
    """,
    tolerance=1e-3,
    needs=["cvxpy"],
)
def wall_pushes(anchor: np.ndarray, A: np.ndarray, c: np.ndarray) -> tuple:
    import cvxpy as cp

    x = cp.Variable(len(anchor))
    walls = A @ x <= c
    cp.Problem(cp.Minimize(cp.sum_squares(x - anchor) / 2), [walls]).solve(solver=cp.CLARABEL)
    return x.value, walls.dual_value

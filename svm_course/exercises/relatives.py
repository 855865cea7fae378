"""Exercises on the ν-SVM, support vector regression and the one-class SVM."""

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.random import Generator

import svm_course as svm
from svm_course import datasets
from svm_course.exercises.kit import Concept, code, draws
from svm_course.practice.families import relatives as families

nu_by_hand = families.reading_nu.exercise(
    n=150,
    positives=30,
    percent=11,
    remark=r"The same argument holds within each class, with $\nu n / 2 = 8.25$, which even gives "
    "9 + 9 support vectors.",
)


def _nu_variant(
    X: np.ndarray, y: np.ndarray, nu: float, price: float, square: float = 0.5
) -> tuple[Any, Any, Any]:
    import cvxpy as cp

    w, b, m = cp.Variable(X.shape[1]), cp.Variable(), cp.Variable()
    loss = cp.sum(cp.pos(m - cp.multiply(y, X @ w + b)))
    cp.Problem(cp.Minimize(square * cp.sum_squares(w) - nu * m + price * loss)).solve(cp.CLARABEL)
    return w.value, b.value, m.value


def _rescaled(X: np.ndarray, y: np.ndarray, nu: float) -> tuple[Any, Any, Any]:
    sol = svm.fit_nu_svm(X, y, nu)
    return sol.w, sol.b, 1.0


def _any_nu_problem(rng: Generator) -> tuple | None:
    """A feasible ν for which νn/2 is no whole number, so that b and m are unique."""
    n = draws.size(rng, 6, 12)
    y = draws.labels(rng, n)
    X = draws.scattered(rng, n, draws.size(rng, 1, 3)) + y[:, None]
    smaller_class = int(min(np.sum(y > 0), np.sum(y < 0)))
    return X, y, round(2 * (draws.size(rng, 1, smaller_class) - 0.5) / n, 2)


@code(
    cases=lambda: [
        ([[0], [2], [3]], [-1, 1, 1], 0.5),
        (*datasets.blobs(20), 0.35),
        (*datasets.overlap(30), 0.75),
    ],
    tolerance=1e-3,
    draw=_any_nu_problem,
    draw_count=5,
    mistakes={
        r"The slack is priced at $1/n$, and yours at 1.": lambda X, y, nu: _nu_variant(X, y, nu, 1),
        r"The $\tfrac12$ before $\|w\|^2$ is missing.": lambda X, y, nu: _nu_variant(
            X, y, nu, 1 / len(y), square=1
        ),
        "That is the answer divided by $m$. Return the program's own variables.": _rescaled,
        r"""cvxpy found no optimum, so every value is `None`. Without $\xi_i \ge 0$ the program is
        unbounded: is that constraint there, and does $m$ appear in the others?""": (
            lambda X, y, nu: (None, None, None)
        ),
    },
    hints=[
        "Start from the soft margin's primal. There is one more variable, `m = cp.Variable()`.",
        "The constraints are `cp.multiply(y, X @ w + b) >= m - slack` and `slack >= 0`.",
    ],
    explanation=r"""
        Two things differ from the soft margin: $m$ stands where the 1 stood, and the objective
        pays $\nu$ for each unit of it. Divide $w$ and $b$ by $m$ to get those of `svm.nu_svm`.""",
    needs=["cvxpy"],
)
def nu_primal(X: np.ndarray, y: np.ndarray, nu: float) -> tuple[Any, Any, Any]:
    import cvxpy as cp

    n, p = X.shape
    w, b, m, slack = cp.Variable(p), cp.Variable(), cp.Variable(), cp.Variable(n)
    objective = cp.Minimize(cp.sum_squares(w) / 2 - nu * m + cp.sum(slack) / n)
    constraints = [cp.multiply(y, X @ w + b) >= m - slack, slack >= 0]
    cp.Problem(objective, constraints).solve(solver=cp.CLARABEL)
    return w.value, b.value, m.value


tube_by_hand = families.flattest_tube.exercise(first=(0, 1), run=2, rise=4, epsilon=Fraction(1, 2))


def _tube_cases() -> list[tuple[Any, ...]]:
    problems: list[Any] = [
        (([[0], [1], [3]], [1, 3, 4]), 10.0, 0.5, svm.Linear()),
        (([[0], [1], [2], [3], [4]], [6, 1, 2, 3, -2]), 1.0, 0.25, svm.RBF(2.0)),  # stray ends
        (datasets.wave(12), 1.0, 0.2, svm.RBF(1.0)),
        (datasets.wave(15, seed=1), 0.5, 0.3, svm.Linear()),
        (datasets.wave(20, seed=2), 0.8, 0.1, svm.RBF(2.0)),
    ]
    return [(k(X), y, svm.fit_svr(X, y, C, eps, k).beta, C, eps) for (X, y), C, eps, k in problems]


def _intercept(K: Any, y: Any, beta: Any, C: float, epsilon: float) -> float:
    return (y - K @ beta - np.sign(beta) * epsilon)[(beta != 0) & (abs(beta) < C)].mean()


def _clearly_free(shares: np.ndarray) -> bool:
    """Whether some multiplier is free, and none is nearly at a bound, as shares of the ceiling."""
    room = np.minimum(shares, 1 - shares)
    return bool(room.max() > 0.01 and np.all((room > 0.01) | (room == 0)))


def _any_tube(rng: Generator) -> tuple | None:
    n, C, epsilon = draws.size(rng, 3, 8), draws.positive(rng), draws.one_of(rng, 0.1, 0.25, 0.5)
    X, y, kernel = draws.scattered(rng, n, 2), 2 * draws.scattered(rng, n), draws.kernel(rng)
    beta = svm.fit_svr(X, y, C, epsilon, kernel).beta
    return (kernel(X), y, beta, C, epsilon) if _clearly_free(np.abs(beta) / C) else None


@code(
    cases=_tube_cases,
    draw=_any_tube,
    draw_count=20,
    mistakes={
        r"""A free support vector lies on the tube's edge, $\varepsilon$ away from $f$, and not on
        $f$ itself.""": lambda K, y, beta, C, epsilon: _intercept(K, y, beta, C, 0),
        r"""You have a free support vector, but it lies on the tube's edge. Allow for the
        $\varepsilon$ between it and $f$.""": lambda K, y, beta, C, epsilon: (y - K @ beta)[
            (beta != 0) & (abs(beta) < C)
        ][0],
        r"""The edges are swapped: $\beta_i > 0$ puts the point on the upper one, where
        $y_i = f(x_i) + \varepsilon$.""": lambda K, y, beta, C, epsilon: _intercept(
            K, y, beta, C, -epsilon
        ),
        r"""Points with $|\beta_i| = C$ may lie outside the tube. Use only the free
        ones.""": lambda K, y, beta, C, epsilon: _intercept(K, y, beta, np.inf, epsilon),
        r"""Your point is a support vector, but at $|\beta_i| = C$ it may lie outside the tube.
        Choose a free one.""": lambda K, y, beta, C, epsilon: (
            y - K @ beta - np.sign(beta) * epsilon
        )[beta != 0][0],
    },
    hints=[
        r"Which values of $\beta_i$ tell you exactly what $y_i - f(x_i)$ is?",
        r"If $0 < |\beta_i| < C$, then $y_i - f(x_i) = \varepsilon \operatorname{sign} \beta_i$.",
    ],
    explanation=r"""
        Solve $y_i - (K\beta)_i - b = \varepsilon \operatorname{sign} \beta_i$ for $b$. Every free
        support vector gives the same value, and their mean evens out the rounding.""",
)
def tube_intercept(
    K: np.ndarray, y: np.ndarray, beta: np.ndarray, C: float, epsilon: float
) -> float:
    free = (beta != 0) & (np.abs(beta) < C)
    return np.mean((y - K @ beta - epsilon * np.sign(beta))[free])


def _with_b_reversed(K: np.ndarray, K_new: np.ndarray, beta: np.ndarray, nu: float) -> np.ndarray:
    return 2 * K_new @ beta - novelty_scores.answer(K, K_new, beta, nu)


def _signs(K: np.ndarray, K_new: np.ndarray, beta: np.ndarray, nu: float) -> np.ndarray:
    return np.sign(novelty_scores.answer(K, K_new, beta, nu))


def _novelty_cases() -> list[tuple[Any, ...]]:
    cases = []
    # With n a power of two, every way of writing 1/(νn) rounds alike.
    for n, nu, gamma in [(4, 0.6, 0.1), (16, 0.33, 0.5), (32, 0.15, 0.2), (16, 0.8, 0.2)]:
        X, Z, kernel = datasets.overlap(n).X, datasets.overlap(3, seed=1).X, svm.RBF(gamma)
        sol = svm.fit_one_class(X, nu, kernel)
        cases.append((kernel(X), kernel(Z, X), sol.beta, nu))
    return cases


def _any_region(rng: Generator) -> tuple | None:
    n, nu = draws.one_of(rng, 4, 8), draws.one_of(rng, 0.2, 0.3, 0.45, 0.7, 0.9)
    X, Z = draws.scattered(rng, n, 2), draws.scattered(rng, draws.size(rng, 1, 4), 2)
    kernel = svm.RBF(draws.positive(rng))
    beta = svm.fit_one_class(X, nu, kernel).beta
    return (kernel(X), kernel(Z, X), beta, nu) if _clearly_free(beta / (1 / (nu * n))) else None


@code(
    cases=_novelty_cases,
    draw=_any_region,
    draw_count=20,
    mistakes={
        "The intercept is missing, so every score is positive.": lambda K, K_new, beta, nu: (
            K_new @ beta
        ),
        r"""That takes $b$ from all the support vectors. Those at the ceiling, $1/(\nu n)$, may lie
        outside the region.""": lambda K, K_new, beta, nu: (
            K_new @ beta - (K @ beta)[beta > 0].mean()
        ),
        "The sign of $b$ is reversed: it must make $f$ zero on the region's edge.": (
            _with_b_reversed
        ),
        "Those are the verdicts. Return the scores $f(z)$, without taking their signs.": _signs,
    },
    hints=[
        r"First find $b$. Which training points lie exactly on the edge $f = 0$?",
        r"""Those with $0 < \beta_i < 1/(\nu n)$. Allow for rounding when you compare with the
        ceiling.""",
    ],
    explanation=r"""
        A free support vector has $(K\beta)_i + b = 0$. So a new point is ordinary when its weighted
        similarity to the data is at least that of a point on the edge.""",
)
def novelty_scores(K: np.ndarray, K_new: np.ndarray, beta: np.ndarray, nu: float) -> np.ndarray:
    free = (beta > 1e-9) & (beta < 1 / (nu * len(beta)) - 1e-9)
    b = -np.mean((K @ beta)[free])
    return K_new @ beta + b


what_nu_promises = Concept(
    right={
        "a": r"Each of them has $\beta_i = 1/50$, and the $\beta_i$ sum to 1.",
        "c": r"No $\beta_i$ exceeds $1/50$, so it takes 50 of them to reach 1.",
    },
    wrong={
        "b": r"""The theorem counts training points. With a large $\gamma$ the region clings to
        them, and most new parts fall outside.""",
        "d": "The machine has never seen a faulty part. One may look just like the good ones.",
    },
    hints=[
        r"Write down $\nu n$, and the ceiling on each $\beta_i$.",
        "Which points does the proof of the theorem mention?",
    ],
)

"""Exercises on sequential minimal optimization."""

from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

import svm_course as svm
from svm_course import datasets
from svm_course.exercises.kit import Concept, code, draws
from svm_course.practice.families import smo as families

one_variable_alone = Concept(
    right={
        "c": r"""With the others fixed, $\beta_i = -\sum_{j \ne i} \beta_j$ has just one value.
        Two variables are the fewest that can move, hence the "minimal" in the name."""
    },
    wrong={
        "a": "That is what would happen with no intercept. Look at the constraint that $b$ brings.",
        "b": "Zigzagging needs steps. Is any step in one variable feasible?",
        "d": r"""$D$ is concave, so it has no false summits. The trouble is in the constraints.""",
    },
    hints=[
        r"List the constraints that $\beta_i$ takes part in.",
        r"All the other $\beta_j$ are fixed. Solve $\sum_j \beta_j = 0$ for $\beta_i$.",
    ],
)

two_smo_steps = families.smo_steps.exercise(
    P=(0, 0),
    to_Q=(2, 0),
    to_R=(0, 2),
    C=Fraction(3, 4),
    mistakes={
        "That is the optimum, which takes a third step. The second step leaves $Q$ alone.": {
            "alpha Q": 0.375,
            "alpha R": 0.375,
        }
    },
)


def _any_pair(rng: Generator) -> tuple:
    C = draws.positive(rng)
    alphas = [C * draws.one_of(rng, 0, 0.25, 0.5, 0.875, 1) for _ in range(2)]
    return *alphas, draws.one_of(rng, -1, 1), draws.one_of(rng, -1, 1), C


@code(
    cases=[
        (0.2, 0.5, 1, -1, 1.0),
        (0.2, 0.5, 1, 1, 1.0),
        (0.9, 0.4, -1, -1, 1.0),
        (0.5, 2.5, -1, 1, 3.0),
        (2.0, 0.0, 1, -1, 2.0),
        (0.0, 0.0, 1, 1, 5.0),
    ],
    draw=_any_pair,
    mistakes={
        r"""Those are $L$ and $H$, the limits on the new $\alpha_j$. The task asks for the limits
        on the step $s$.""": lambda a, b, y, z, C: (
            (max(0, a + b - C), min(C, a + b)) if y == z else (max(0, b - a), min(C, C + b - a))
        ),
        r"""That treats both labels as $+1$. For a negative point, raising $\beta$ lowers
        $\alpha$.""": lambda a, b, y, z, C: (max(-a, b - C), min(C - a, b)),
        r"""That confines $\alpha_i$, but $\alpha_j$ moves too.""": lambda a, b, y, z, C: (
            min(0, C * y) - a * y,
            max(0, C * y) - a * y,
        ),
    },
    hints=[
        r"Work in $\beta$, which needs no cases: find $\beta$, $\ell$ and $u$ for both points.",
        r"Solve $\ell_i \le \beta_i + s \le u_i$ and $\ell_j \le \beta_j - s \le u_j$ for $s$.",
        "Both must hold, so take the larger of the lower limits and the smaller of the upper ones.",
    ],
    explanation=r"""
        Each variable allows an interval of steps, and the answer is their intersection. Putting
        its two ends into $\alpha_j - y_j s$ gives $L$ and $H$, in one order or the other.""",
)
def step_limits(
    alpha_i: float, alpha_j: float, y_i: float, y_j: float, C: float
) -> tuple[float, float]:
    beta_i, beta_j = alpha_i * y_i, alpha_j * y_j
    least = max(min(0, C * y_i) - beta_i, beta_j - max(0, C * y_j))
    most = min(max(0, C * y_i) - beta_i, beta_j - min(0, C * y_j))
    return least, most


def _reversed_pair(*arguments: np.ndarray) -> tuple[int, int]:
    return worst_pair.answer(*arguments)[::-1]


def _position_among_the_movable(beta: Any, lower: Any, upper: Any, r: Any) -> tuple[int, int]:
    return r[beta < upper].argmax(), r[beta > lower].argmin()


def _any_state(rng: Generator) -> tuple | None:
    """A state in which no residuals tie, and the answer is two different points."""
    n = draws.size(rng, 3, 7)
    corner = draws.positive(rng) * draws.labels(rng, n)
    beta = corner * rng.choice([0, 0.5, 1], n)
    lower, upper = np.minimum(0, corner), np.maximum(0, corner)
    residual = rng.choice(np.arange(-8, 9), n, replace=False) * draws.one_of(rng, 0.25, 20.0)
    if np.all(beta == upper) or np.all(beta == lower):
        return None
    i, j = worst_pair.answer(beta, lower, upper, residual)
    return (beta + 0.0, lower, upper, residual) if i != j else None


@code(
    cases=[
        ([0, 0], [-1, 0], [0, 1], [-1, 1]),
        ([1, -1, 0, 0], [0, -1, 0, -1], [1, 0, 1, 0], [0.9, -0.8, 0.3, -0.2]),
        ([0, 0.5, -0.5, 0], [-1, 0, -1, 0], [0, 1, 0, 1], [2.0, -0.4, -0.1, -3.0]),
        ([0, 0, 1.5, -1.5], [0, -2, 0, -2], [2, 0, 2, 0], [-1.0, 4.0, 0.7, 0.2]),
    ],
    draw=_any_state,
    mistakes={
        """That ignores the box. A variable at its upper bound cannot rise, however high its
        residual, and one at its lower bound cannot fall.""": lambda beta, lower, upper, r: (
            r.argmax(),
            r.argmin(),
        ),
        """Those are positions in a filtered array. Keep the full length, and hide the points that
        cannot move behind an infinite value.""": _position_among_the_movable,
        """Multiplying by the mask turns a hidden residual into 0, which can still win. Hide it
        behind an infinite value.""": lambda beta, lower, upper, r: (
            (r * (beta < upper)).argmax(),
            (r * (beta > lower)).argmin(),
        ),
        "The pair is right but in the wrong order. The one to raise comes first.": _reversed_pair,
        "Those are the two residuals. Return the indices of their points.": (
            lambda beta, lower, upper, r: (r[beta < upper].max(), r[beta > lower].min())
        ),
    },
    hints=[
        "`beta < upper` marks the variables that can rise.",
        "`np.where(mask, residual, -np.inf)` hides the others from `argmax`.",
    ],
    explanation=r"""
        These two points set $b_\text{lo}$ and $b_\text{hi}$, so one search both chooses the pair
        and tells you whether to stop.""",
)
def worst_pair(
    beta: np.ndarray, lower: np.ndarray, upper: np.ndarray, residual: np.ndarray
) -> tuple[int, int]:
    i = np.where(beta < upper, residual, -np.inf).argmax()
    j = np.where(beta > lower, residual, np.inf).argmin()
    return int(i), int(j)


feasible_warm_starts = Concept(
    right={
        "b": r"Halving keeps the sum at 0, and takes $[-1, 1]$ into $[-1/2, 1/2]$.",
        "d": r"The box holds, and a new $\beta$ of 0 leaves the sum at 0.",
    },
    wrong={
        "a": r"""Clipping mends the box but can break the sum: $(1, -1/2, -1/2)$ becomes
        $(1/2, -1/2, -1/2)$. No pair update will ever repair that.""",
        "c": r"A support vector has $\beta_i \ne 0$, so the others no longer sum to 0.",
    },
    hints=[
        r"A start must lie in the new box and have $\sum_i \beta_i = 0$. Test both, each time.",
        r"Try each option on $\beta = (1, -1/2, -1/2)$.",
    ],
)


def _smo_cases() -> list[tuple[np.ndarray, np.ndarray, float]]:
    problems: list[Any] = [
        (svm.Linear(), [[0], [1], [2]], [-1, 1, 1], 10.0),
        (svm.Linear(), [[0, 0], [2, 0], [0, 2]], [-1, 1, 1], 0.75),
        (svm.Linear(), [[0], [1], [2]], [-1, 1, 1], 0.1),  # no support vector is free
        (svm.Linear(), [[0], [0], [-1], [2]], [-1, 1, -1, 1], 1.0),  # a pair with no curvature
        (svm.Linear(), *datasets.overlap(30), 0.5),
        (svm.RBF(1.0), *datasets.moons(50, noise=0.3), 5.0),
    ]
    return [(kernel(X), np.array(y, dtype=float), C) for kernel, X, y, C in problems]


def _against_the_optimum(result: Any, K: np.ndarray, y: np.ndarray, C: float) -> str | None:
    alpha, b = np.asarray(result[0], dtype=float).reshape(len(y)), float(result[1])
    beta = alpha * y
    if alpha.min() < -1e-8 or alpha.max() > C + 1e-8:
        return r"""Some $\alpha_i$ is outside $[0, C]$. Limit each step by the room of both
            variables, and return $\alpha_i = \beta_i y_i$."""
    if abs(beta.sum()) > 1e-6:
        return r"Here $\sum_i \alpha_i y_i \ne 0$. Move both variables by the same clipped step."
    best = svm.fit(K, y, C, svm.Precomputed())
    value = alpha.sum() - beta @ K @ beta / 2
    if value < best.objective * (1 - 1e-4):
        return f"""Your dual value is {value:.5g}, and the optimum is {best.objective:.5g}. Update
            the residuals after every step, and go on until the violation is below 1e-6."""
    lo, hi = best.b_interval
    if not lo - 0.01 <= b <= hi + 0.01:
        return r"""Your $\alpha$ is optimal, but $b$ is not. Take it midway between $b_\text{lo}$
            and $b_\text{hi}$, which works even when no support vector is free."""
    return None


def _with_b_from(choose: Any, K: np.ndarray, y: np.ndarray, C: float) -> tuple[np.ndarray, float]:
    alpha, b = my_smo.answer(K, y, C)
    return alpha, choose(b, (y - K @ (alpha * y))[alpha > 1e-8])


def _with_b_from_the_free(K: np.ndarray, y: np.ndarray, C: float) -> tuple[np.ndarray, float]:
    alpha, b = my_smo.answer(K, y, C)
    return alpha, b if ((alpha > 1e-8) & (alpha < C - 1e-8)).any() else np.nan


def _overwriting_the_labels(K: np.ndarray, y: np.ndarray, C: float) -> tuple[np.ndarray, float]:
    beta, b = _returning_beta(K, y, C)
    return beta * (y - K @ beta), b


def _returning_beta(K: np.ndarray, y: np.ndarray, C: float) -> tuple[np.ndarray, float]:
    alpha, b = my_smo.answer(K, y, C)
    return alpha * y, b


def _any_problem(rng: Generator) -> tuple:
    X, y = draws.labeled_points(rng)
    return draws.kernel(rng)(X / 2), y, draws.positive(rng)


@code(
    cases=_smo_cases,
    judge=_against_the_optimum,
    tolerance=1e-3,
    draw=_any_problem,
    draw_count=20,
    mistakes={
        r"That is $\beta$. Multiply by the labels to get $\alpha$.": _returning_beta,
        """`residual = y` is a second name for the same array, so your updates overwrite the
        labels. Start from a copy.""": _overwriting_the_labels,
        r"""Here no support vector is free, so there is nothing to average. Take $b$ midway between
        $b_\text{lo}$ and $b_\text{hi}$.""": _with_b_from_the_free,
        r"""Your $b$ averages over all the support vectors, but those at $C$ need not lie on the
        margin. Take it midway between $b_\text{lo}$ and $b_\text{hi}$.""": partial(
            _with_b_from, lambda b, residuals: residuals.mean()
        ),
        r"""The sign of $b$ is reversed. With $f = w \cdot x + b$, it equals the residual of a free
        support vector.""": partial(_with_b_from, lambda b, residuals: -b),
    },
    hints=[
        r"Start with $\beta = 0$, $r = y$, and the bounds $\min(0, Cy)$ and $\max(0, Cy)$.",
        """Each round: find the most violating pair; stop if its slope is below `1e-6`; else take
        the least of slope / curvature and the two rooms, and update `beta` and `residual`.""",
        """Two copies of one point have curvature 0, so divide by `max(curvature, 1e-12)`. When the
        loop ends, the last pair's residuals are the two limits on $b$.""",
    ],
    explanation=r"""
        The pair that violates KKT most supplies the step, the stopping test and, at the end, the
        intercept. A round reads two rows of $K$ and nothing else of it.""",
)
def my_smo(K: np.ndarray, y: np.ndarray, C: float) -> tuple[np.ndarray, float]:
    lower, upper = np.minimum(0, C * y), np.maximum(0, C * y)
    beta, residual = np.zeros(len(y)), y.astype(float)
    while True:
        i = np.where(beta < upper, residual, -np.inf).argmax()
        j = np.where(beta > lower, residual, np.inf).argmin()
        slope = residual[i] - residual[j]
        if slope < 1e-6:
            return beta * y, (residual[i] + residual[j]) / 2
        curvature = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
        step = min(slope / curvature, upper[i] - beta[i], beta[j] - lower[j])
        beta[i] += step
        beta[j] -= step
        residual -= step * (K[i] - K[j])

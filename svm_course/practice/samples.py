"""Personal data for the problems that take code."""

from typing import TYPE_CHECKING

import numpy as np

from svm_course.practice.authoring import require

if TYPE_CHECKING:
    from svm_course.solution import Solution

COUNTING = r"Count a point as a support vector if $\alpha_i > 0.001$."


def two_clouds(rng: np.random.Generator, n: int, distance: float) -> tuple[np.ndarray, np.ndarray]:
    """n points of two classes, whose centers lie this far apart, to two decimals."""
    y = rng.permutation(np.resize([-1, 1], n))
    angle = rng.uniform(0, 2 * np.pi)
    half = distance / 2 * np.array([np.cos(angle), np.sin(angle)])
    return np.round(rng.normal(size=(n, 2)) + np.outer(y, half) + rng.uniform(-2, 2, 2), 2), y


def require_clear_cases(sol: "Solution", C: float = np.inf) -> None:
    """Refuse data on which two honest solvers might count the support vectors differently."""
    alpha, margins = sol.alpha, sol.margins
    free = (alpha > 0.02) & (alpha < C - 0.02)
    require(free.any() and np.all(free | (np.abs(margins - 1) > 0.01)))

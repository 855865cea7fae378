"""The smallest enclosing ball in cvxpy, written as it is on the blackboard."""

from typing import Any

import cvxpy as cp
import numpy as np

from svm_course.exact.gram import Gram
from svm_course.kernels import Linear
from svm_course.programs.solving import quadratic_form, solved
from svm_course.theory.ball import Ball, Cloud


def ball_program(gram: Gram) -> np.ndarray | None:
    """Maximize ΣαᵢKᵢᵢ − ΣΣ αᵢαⱼKᵢⱼ subject to Σαᵢ = 1 and αᵢ ≥ 0. Return α."""
    alpha, diagonal = cp.Variable(len(gram.X)), (gram.lengths / gram.lift) ** 2
    objective = cp.Maximize(alpha @ diagonal - quadratic_form(alpha, gram))
    constraints = [cp.sum(alpha) == 1, alpha >= 0]
    return np.asarray(alpha.value) if solved(cp.Problem(objective, constraints), gram) else None


def enclosing_ball(X: Any, kernel: Any = Linear()) -> Ball:
    """The smallest ball that holds every point, in the kernel's feature space.

    The program is the dual of: minimize R² subject to ‖φ(xᵢ) − c‖² ≤ R². It takes 4,000 points.
    """
    cloud = Cloud.of(X, kernel)
    return cloud.settled(ball_program(cloud.gram))

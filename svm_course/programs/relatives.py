"""The duals of the SVM's relatives. In each, b is the multiplier of an equality."""

from typing import Any

import cvxpy as cp
import numpy as np

from svm_course.programs.solving import solve
from svm_course.programs.svm import quadratic_form


def nu_program(K: np.ndarray, y: np.ndarray, nu: float) -> tuple[Any, Any, Any]:
    """Maximize −½ΣΣ αᵢαⱼyᵢyⱼKᵢⱼ subject to Σαᵢyᵢ = 0, Σαᵢ = ν and 0 ≤ αᵢ ≤ 1/n.

    Return α, b, and the value of y·f(x) on the margin, which here is a variable instead of 1.
    """
    alpha = cp.Variable(len(y))
    objective = cp.Maximize(-quadratic_form(cp.multiply(alpha, y), K) / 2)
    balance, total = alpha @ y == 0, cp.sum(alpha) == nu
    solve(objective, [balance, total, alpha >= 0, alpha <= 1 / len(y)])
    return alpha.value, balance.dual_value, -total.dual_value


def svr_program(K: np.ndarray, y: np.ndarray, C: float, epsilon: float) -> tuple[Any, Any]:
    """Maximize Σβᵢyᵢ − εΣ|βᵢ| − ½ΣΣ βᵢβⱼKᵢⱼ subject to Σβᵢ = 0 and |βᵢ| ≤ C. Return β and b."""
    beta = cp.Variable(len(y))
    objective = cp.Maximize(beta @ y - epsilon * cp.norm1(beta) - quadratic_form(beta, K) / 2)
    balance = cp.sum(beta) == 0
    solve(objective, [balance, beta >= -C, beta <= C])
    return beta.value, balance.dual_value


def one_class_program(K: np.ndarray, nu: float) -> tuple[Any, Any]:
    """Maximize −½ΣΣ βᵢβⱼKᵢⱼ subject to Σβᵢ = 1 and 0 ≤ βᵢ ≤ 1/(νn). Return β and b."""
    beta = cp.Variable(len(K))
    objective = cp.Maximize(-quadratic_form(beta, K) / 2)
    total = cp.sum(beta) == 1
    solve(objective, [total, beta >= 0, beta <= 1 / (nu * len(K))])
    return beta.value, total.dual_value


def ball_program(K: np.ndarray) -> Any:
    """The enclosing ball: maximize ΣαᵢKᵢᵢ − ΣΣ αᵢαⱼKᵢⱼ subject to Σαᵢ = 1, αᵢ ≥ 0. Return α."""
    alpha = cp.Variable(len(K))
    objective = cp.Maximize(alpha @ K.diagonal() - quadratic_form(alpha, K))
    solve(objective, [cp.sum(alpha) == 1, alpha >= 0])
    return alpha.value

"""The support vector machine's three programs. The labels y are −1 and +1."""

import math
from typing import Any

import cvxpy as cp
import numpy as np

from svm_course.programs.solving import low_rank_root, solve


def hard_margin_program(X: np.ndarray, y: np.ndarray) -> tuple[Any, Any, Any]:
    """Minimize ½‖w‖² subject to yᵢ(w·xᵢ + b) ≥ 1. Return w, b and the multipliers α."""
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    objective = cp.Minimize(cp.sum_squares(w) / 2)
    margins = cp.multiply(y, X @ w + b) >= 1
    solve(objective, [margins])
    return w.value, b.value, margins.dual_value


def soft_margin_program(X: np.ndarray, y: np.ndarray, C: float) -> tuple[Any, Any, Any]:
    """Minimize ½‖w‖² + C·Σξᵢ subject to yᵢ(w·xᵢ + b) ≥ 1 − ξᵢ and ξᵢ ≥ 0. Return w, b and α."""
    w, b, slack = cp.Variable(X.shape[1]), cp.Variable(), cp.Variable(len(y))
    objective = cp.Minimize(cp.sum_squares(w) / 2 + C * cp.sum(slack))
    margins = cp.multiply(y, X @ w + b) >= 1 - slack
    solve(objective, [margins, slack >= 0])
    return w.value, b.value, margins.dual_value


def dual_program(K: np.ndarray, y: np.ndarray, C: float) -> tuple[Any, Any]:
    """Maximize Σαᵢ − ½ΣΣ αᵢαⱼyᵢyⱼKᵢⱼ subject to Σαᵢyᵢ = 0 and 0 ≤ αᵢ ≤ C.

    Return α, and the multiplier of the equality, which is b.
    """
    alpha = cp.Variable(len(y))
    objective = cp.Maximize(cp.sum(alpha) - quadratic_form(cp.multiply(alpha, y), K) / 2)
    balance = alpha @ y == 0
    box = [alpha >= 0, alpha <= C] if math.isfinite(C) else [alpha >= 0]
    solve(objective, [balance, *box])
    return alpha.value, balance.dual_value


def quadratic_form(beta: cp.Expression, K: np.ndarray) -> cp.Expression:
    """ΣΣ βᵢβⱼKᵢⱼ. If K = RᵀR with few rows in R, that is ‖Rβ‖², which is solved much faster."""
    R = low_rank_root(K)
    # K is positive semidefinite, but cvxpy's own test of that would trip over its rounding.
    return cp.quad_form(beta, cp.psd_wrap(K)) if R is None else cp.sum_squares(R @ beta)

"""An active-set method: exact linear algebra in place of a tolerance.

The variables are βᵢ = αᵢyᵢ, and the basis is a set of affinely independent points whose β may move.
Requiring those points to lie on the margin, with every other β held still, is a linear system. Step
to its solution, unless some β meets a bound on the way: then that point leaves the basis. Once the
step is complete, bring in the point that most violates KKT. When none does, β is optimal.
"""

import math
from typing import NamedTuple

import numpy as np

from svm_course._support.inputs import EPS
from svm_course._support.jit import compiled, in_numpy
from svm_course._support.triangular import solve, solve_transposed
from svm_course.exact.careful import careful_sum
from svm_course.exact.factor import Factor, append, remove
from svm_course.exact.loops import add, add_product, add_rows, argmax, copy, dot

OPTIMAL, UNFINISHED, UNBOUNDED, NEEDS_NEW_FACTOR = range(4)


class Block(NamedTuple):
    """The variables of a few points, which `pivot` changes in place."""

    beta: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    residual: np.ndarray
    shift: np.ndarray  # with explicit features, the change in w so far
    ray: np.ndarray  # if unbounded, a direction in which β improves forever


@compiled
def pivot(factor: Factor, block: Block, tolerance: float, most: int) -> tuple[int, float, float]:
    """Change the basis up to `most` times.

    Return the status, the tolerance as rounding has raised it, and the distance that β traveled.
    """
    work = np.empty((3, max(len(block.beta), factor.matrix.shape[1]) + 1))
    u, traveled, entered, violation = work[0], 0.0, -1, 0.0
    for _ in range(most):
        if factor.size[0] > 1:
            blocker, distance, noise = _newton_step(factor, block, work)
            tolerance, traveled = max(tolerance, noise), traveled + distance
            if blocker >= 0:
                if distance == 0 and factor.basis[blocker] == entered:
                    # The point that just entered cannot move, so its violation was only rounding.
                    tolerance = max(tolerance, 1.5 * violation)
                remove(factor, blocker)
                entered = -1
                continue
        entered, sign, violation = _worst_violator(factor, block, work[1])
        if not violation > tolerance:
            return OPTIMAL, tolerance, traveled
        if not factor.explicit and factor.size[0] == len(factor.basis) - 1:
            return NEEDS_NEW_FACTOR, tolerance, traveled  # This one is full.
        if not append(factor, entered, u):
            if factor.R.itemsize < 8:  # Single precision cannot tell that a direction is flat.
                return NEEDS_NEW_FACTOR, tolerance, traveled
            distance = _flat_step(factor, block, entered, sign, u)
            if distance == math.inf:
                return UNBOUNDED, tolerance, traveled
            traveled += distance
            if not factor.explicit:
                tolerance = max(tolerance, EPS * distance * factor.extent[entered])
            entered = -1
    return UNFINISHED, tolerance, traveled


@compiled
def _worst_violator(factor: Factor, block: Block, scores: np.ndarray) -> tuple[int, float, float]:
    """The worst KKT violator outside the basis: its index, direction (±1) and violation."""
    m, scores, residual = factor.size[0], scores[: len(block.beta)], block.residual
    b = 0.0 if m else -1e300  # With no basis yet, take the highest residual that can rise.
    for i in range(m):
        b += residual[factor.basis[i]] / m
    _score_violations(block, b if m else 0.0, b, scores)
    for i in range(m):
        scores[factor.basis[i]] = -math.inf
    j = argmax(scores)
    return j, 1.0 if residual[j] > b else -1.0, scores[j] if m else math.inf


@compiled
def _score_violations(block: Block, low: float, high: float, scores: np.ndarray) -> None:
    """How far each residual is above `low` if its β can rise, or below `high` if it can fall."""
    beta, lower, upper, residual = block.beta, block.lower, block.upper, block.residual
    for k in range(len(beta)):
        rise = residual[k] - low if beta[k] < upper[k] else -math.inf
        fall = high - residual[k] if beta[k] > lower[k] else -math.inf
        scores[k] = rise if rise > fall else fall


@in_numpy(_score_violations)
def _score_at_once(block: Block, low: float, high: float, scores: np.ndarray) -> None:
    rise = np.where(block.beta < block.upper, block.residual - low, -math.inf)
    fall = np.where(block.beta > block.lower, high - block.residual, -math.inf)
    np.maximum(rise, fall, out=scores)


@compiled
def _newton_step(factor: Factor, block: Block, work: np.ndarray) -> tuple[int, float, float]:
    """Move toward the δ with Kδ + b = r on the basis and Σδ = 0.

    Return the position that blocked the step (or −1), its distance, and the rounding it caused.
    """
    m = factor.size[0]
    basis, delta, z, ones = factor.basis[:m], work[0, :m], work[1, :m], work[2, :m]
    for i in range(m):
        z[i], ones[i] = block.residual[basis[i]] - block.residual[basis[0]], 1.0
    solve_transposed(factor.R, z)
    solve_transposed(factor.R, ones)
    add(z, -dot(z, ones) / dot(ones, ones), ones)
    copy(delta, z)
    solve(factor.R, delta)

    step, blocker = _longest_step(block, basis, delta, 1.0, 0.0)
    distance = _advance(factor, block, basis, delta, step)
    noise = 0.0
    if factor.explicit:
        # w comes from the margin equations, not from Σβx, in which large terms may cancel.
        change = work[2, : len(block.shift)]
        change[:] = 0.0
        for i in range(m):
            add(change, step * z[i], factor.Q[i])
        add(block.shift, 1.0, change)
        add_product(block.residual, -1.0, factor.matrix, change)
        for k in range(len(change)):
            noise += abs(change[k]) * factor.extent[k]
    else:
        for i in range(m):
            noise += abs(delta[i]) * factor.extent[basis[i]]
    return blocker, distance, 2 * EPS * noise


@compiled
def _flat_step(factor: Factor, block: Block, j: int, sign: float, u: np.ndarray) -> float:
    """Move β between point j and the basis, when j is a combination u of the basis points.

    This leaves w alone, so the objective is linear and the step goes on until a β meets a bound.
    Return the distance moved, which is infinite if none does.
    """
    m = factor.size[0]
    factor.basis[m] = j
    moving, delta = factor.basis[: m + 1], u[: m + 1]
    delta[m] = -1.0
    for i in range(m + 1):
        delta[i] *= -sign
    size = math.sqrt(dot(delta, delta))
    if _longest_step(block, moving, delta, math.inf, 1e-10 * size)[1] < 0:
        for i in range(m + 1):
            block.ray[moving[i]] = delta[i] if abs(delta[i]) > 1e-10 * size else 0.0
        return math.inf
    step, blocker = _longest_step(block, moving, delta, math.inf, 1e-14 * size)
    distance = _advance(factor, block, moving, delta, step)
    if blocker < m:
        remove(factor, blocker)
        append(factor, j, u)
    return distance


@compiled
def _longest_step(
    block: Block, moving: np.ndarray, delta: np.ndarray, step: float, negligible: float
) -> tuple[float, int]:
    """How far β can go along delta, up to `step`, and which position stops it (or −1)."""
    blocker = -1
    for i in range(len(moving)):
        k = moving[i]
        if abs(delta[i]) > negligible:
            room = ((block.upper[k] if delta[i] > 0 else block.lower[k]) - block.beta[k]) / delta[i]
            if room < step:
                step, blocker = room, i
    return step, blocker


@compiled
def _advance(
    factor: Factor, block: Block, moving: np.ndarray, delta: np.ndarray, step: float
) -> float:
    """Add step·delta to β, landing exactly on any bound it reaches. Return the distance."""
    distance = 0.0
    for i in range(len(moving)):
        k, change = moving[i], step * delta[i]
        bound = block.upper[k] if change > 0 else block.lower[k]
        arrives = abs(bound - block.beta[k]) <= abs(change) * (1 + 16 * EPS) and change != 0
        block.beta[k] = bound if arrives else block.beta[k] + change
        delta[i] = -change
        distance += abs(change)
    if not factor.explicit:
        add_rows(block.residual, factor.matrix, moving, delta)
    return distance


@compiled
def rebalance(beta: np.ndarray, lower: np.ndarray, upper: np.ndarray, total: float) -> None:
    """Restore Σβ = total by changing the free β first, then the nonzero ones, then any."""
    excess, negligible = careful_sum(beta) - total, 16 * EPS * np.abs(beta).max()
    for turn in range(3):
        for k in range(len(beta)):
            if abs(excess) <= negligible:
                return
            if turn == 2 or (beta[k] != 0 if turn else lower[k] < beta[k] < upper[k]):
                wanted = beta[k] - excess
                beta[k] = min(max(wanted, lower[k]), upper[k])
                excess = beta[k] - wanted

"""Exercises for lesson 2: the hard-margin program, its support points and the two hulls."""

from functools import partial

import numpy as np
from numpy.random import Generator

from svm_course.exercises.kit import Concept, code, draws
from svm_course.practice.families import max_margin as families


def _flawed_scale(
    w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray, flaw: str
) -> tuple[np.ndarray, float]:
    """(w, b) rescaled, with one of the usual slips."""
    least, length = np.min(y * (X @ w + b)), np.linalg.norm(w)
    wrong = {
        "unit": length,
        "geometric": least / length,
        "times": 1 / least,
        "unsigned": np.min(X @ w + b),
    }
    divisor = wrong.get(flaw, least)
    return w / divisor, b if flaw == "same b" else b / divisor


def _separated(rng: Generator) -> tuple | None:
    w, b, X, _ = draws.hyperplane_and_points(rng)
    y = np.sign(X @ w + b)
    return (w, b, X, y) if set(y) == {-1, 1} else None


@code(
    cases=[
        ([2, 0], -4.0, [[0, 0], [5, 1], [6, -2]], [-1, 1, 1]),
        ([0.3, 0.4], -0.5, [[1, 1], [-1, 0], [3, 2], [0, 0]], [1, -1, 1, -1]),
        ([-3], 6.0, [[0], [3], [7]], [1, -1, -1]),
    ],
    draw=_separated,
    mistakes={
        message: partial(_flawed_scale, flaw=flaw)
        for flaw, message in {
            "same b": "You rescaled $w$ but not $b$, which moves the hyperplane. Divide both.",
            "unit": r"That makes $\|w\| = 1$, as in the first attempt. Here it is the smallest "
            "functional margin that must be 1.",
            "geometric": "You divided by the geometric margin. Divide by the functional one.",
            "times": "You multiplied by the smallest functional margin. To make it 1, divide.",
            "unsigned": "You divided by the smallest score, which is negative. Multiply the "
            "scores by the labels first.",
        }.items()
    },
    hints=[
        "Dividing $(w, b)$ by $c > 0$ divides every functional margin by $c$.",
        "Let $c$ be the smallest entry of `y * (X @ w + b)`.",
    ],
    explanation=r"Afterward the geometric margin, which has not changed, equals $1/\|w\|$.",
)
def canonical_scale(
    w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray
) -> tuple[np.ndarray, float]:
    smallest = np.min(y * (X @ w + b))
    return w / smallest, b / smallest


margin_on_a_line = families.widest_on_a_line.exercise(v=1, gap=4, beyond=(3, 4))


def _flawed_ball(X: np.ndarray, y: np.ndarray, flaw: str) -> float | None:
    """The program on the unit ball, with one of the usual slips."""
    import cvxpy as cp

    w, b, r = cp.Variable(X.shape[1]), cp.Variable(), cp.Variable()
    scores = X @ w + (0 if flaw == "no b" else b)
    size = {"b in ball": cp.norm(cp.hstack([w, b])), "sum": cp.norm(w, 1)}.get(flaw, cp.norm(w))
    bounds = {"sphere": [size == 1], "free": [], "no value": []}.get(flaw, [size <= 1])
    margins = y @ scores if flaw == "star" else cp.multiply(y, scores)
    program = cp.Problem(cp.Maximize(r), [margins >= r, *bounds])
    best = None if flaw == "unsolved" else program.solve(solver=cp.CLARABEL)
    return None if flaw == "no value" and best == np.inf else best


@code(
    cases=[
        ([[1, 1], [4, 5]], [-1, 1]),
        ([[0, 0], [-1, -2], [2, 0], [0, 2]], [-1, -1, 1, 1]),
        ([[1, 0, 2], [2, 2, 2], [5, 3, 0], [4, 6, 1]], [1, 1, -1, -1]),
        ([[1, 1], [-1, -1], [1, -1], [-1, 1]], [1, 1, -1, -1]),
    ],
    draw=draws.labeled_points,
    draw_count=8,
    mistakes={
        message: partial(_flawed_ball, flaw=flaw)
        for flaw, message in {
            "sphere": "cvxpy refuses `== 1`, because a sphere is not convex. Use `<= 1`.",
            "free": r"Nothing limits $\|w\|$, so rescaling makes $r$ as large as it likes.",
            "star": "In cvxpy, `*` between two vectors is a dot product, like `@`, so your margins "
            "were added up. Use `cp.multiply`.",
            "unsolved": "You returned `None`. Call `solve` before you read `r.value`, and check "
            "that your function has a `return`.",
            "no value": r"`r.value` is `None` because there is no largest $r$. Limit $\|w\|$.",
            "no b": "The intercept is missing, so your hyperplane must pass through the origin.",
            "b in ball": "Only $w$ belongs in the ball. The intercept is free.",
            "sum": "Use the ordinary length, `cp.norm(w)`, and not the sum of absolute values.",
        }.items()
    },
    hints=[
        "There are three variables: a vector `w`, and the numbers `b` and `r`.",
        "The objective is `cp.Maximize(r)`. One constraint is `cp.norm(w) <= 1`.",
        "The other is `cp.multiply(y, X @ w + b) >= r`. `solve` returns the optimal value.",
    ],
    explanation=r"""
        If $r > 0$ and $\|w\| < 1$, scaling $(w, b, r)$ up improves $r$. So on separable data the
        optimum lies on the sphere, and this is the first attempt made convex. On other data
        nothing beats $w = 0$, $b = 0$, $r = 0$, which describes no hyperplane at all.""",
    tolerance=1e-3,
    needs=["cvxpy"],
)
def margin_in_a_ball(X: np.ndarray, y: np.ndarray) -> float:
    import cvxpy as cp

    w, b, r = cp.Variable(X.shape[1]), cp.Variable(), cp.Variable()
    constraints = [cp.multiply(y, X @ w + b) >= r, cp.norm(w) <= 1]
    return cp.Problem(cp.Maximize(r), constraints).solve(solver=cp.CLARABEL)


what_moves_the_boundary = Concept(
    right={
        "a": "Their constraints already hold, so the old optimum is still feasible, and a smaller "
        "feasible set cannot hold a better one.",
        "d": "Deleting a point drops a constraint. The old optimum stays feasible, so the least "
        r"$\|w\|$ can only fall or stay.",
    },
    wrong={
        "b": "Being on the correct side is not enough. A point with $0 < y f(x) < 1$ is inside "
        "the strip, so it breaks its constraint and the solution must change.",
        "c": "Another point may hold the strip in place. Give a support point an identical twin, "
        "and you can delete either one with no effect.",
    },
    hints=[
        "Think of each point as a constraint. Does the feasible set grow or shrink?",
        "For (b), where exactly may a new point be? For (c), what if two points coincide?",
    ],
)

bisector_by_hand = families.shortest_bridge.exercise(
    v=(1, 1), bridge=(2, 2), steps=(2, 4), behind=(-1, -2)
)


def _flawed_audit(weights: np.ndarray, X: np.ndarray, y: np.ndarray, flaw: str) -> bool:
    """The check of a proof of overlap, with one of the usual slips."""
    sums = [weights[y == sign].sum() for sign in (1, -1)]
    gap = (weights * y) @ X
    demands = {
        "signs": (weights > 0).all() if flaw == "zeros" else (weights >= 0).all(),
        "sums": np.allclose(weights.sum() if flaw == "one sum" else sums, 1),
        "meet": not gap.any() if flaw == "exact" else np.allclose(gap, 0),
    }
    if flaw == "total":
        demands["sums"] = np.allclose(weights.sum(), 2)
    return all(holds for name, holds in demands.items() if name not in flaw.split(" and "))


def _claimed_proof(rng: Generator) -> tuple:
    """A proof of overlap in which each of the conditions may have been broken."""
    p = draws.size(rng, 1, 3)
    sums = draws.one_of(rng, *[(1, 1)] * 8, (0.5, 1.5), (1.5, 0.5), (1, 2), (0.5, 1), (2, 2))
    weights, points = [], []
    for total in sums:
        share = rng.multinomial(10, [1 / 3] * 3) / 10
        if rng.random() < 0.15:
            share = draws.one_of(rng, share + [-1, 1, 0], np.array([0.5, -0.01, 0.51]))
        X = draws.halves(rng, 3, p)
        weights.append(total * share)
        points.append(X - share @ X)
    # Both averages are now at the origin. Some claims have one of them moved away from it.
    if rng.random() < 0.35:
        points[0] += (
            draws.one_of(rng, -1, 1, 0.01) * np.array([[1, -1, 0], [0, 0, 1]])[rng.integers(2), :p]
        )
    shift = draws.halves(rng, p) if sums[0] == sums[1] else 0
    X, y, order = np.vstack(points) + shift, np.repeat([1.0, -1.0], 3), rng.permutation(6)
    return np.concatenate(weights)[order], X[order], y[order]


@code(
    cases=[
        ([0.5, 0.5, 1], [[0, 0], [2, 2], [1, 1]], [1, 1, -1]),
        ([0.5, 0.5, 1], [[0, 0], [2, 2], [1, 3]], [1, 1, -1]),
        ([-1, 2, 1], [[0, 0], [1, 1], [2, 2]], [1, 1, -1]),
        ([1, 0.5], [[1, 2], [2, 4]], [1, -1]),
        ([0, 0], [[1, 2], [2, 4]], [1, -1]),
        ([1.5, 0.5], [[1, 2], [3, 6]], [1, -1]),
        ([0.5, 0.5, 0.5, 0.5, 0], [[1, 1], [-1, -1], [1, -1], [-1, 1], [5, 5]], [1, 1, -1, -1, 1]),
        ([0.7, 0.3, 1], [[0.1, 1], [1.1, 1], [0.4 + 1e-13, 1]], [-1, -1, 1]),
    ],
    draw=_claimed_proof,
    draw_count=150,
    mistakes={
        message: partial(_flawed_audit, flaw=flaw)
        for flaw, message in {
            "signs": "A negative weight reaches outside the hull. Check that none is below 0.",
            "sums": "Weights that do not add up to 1 give no average. Check each class's sum.",
            "signs and sums": "You compared the two points, but not whether they are in the "
            "hulls. The weights must be 0 or more, and add up to 1 in each class.",
            "meet": "You checked the weights, but not that the two averages are the same point.",
            "one sum": "The weights add up to 1 within *each* class, and so to 2 in all.",
            "total": "A total of 2 is not enough: 0.5 and 1.5 make 2. Check each class's sum.",
            "zeros": "A weight may be exactly 0: most points take no part in the proof.",
            "exact": "Rounding can keep equal points apart by a hair. Use `np.allclose`.",
        }.items()
    },
    hints=[
        "There are three things to check: the signs, the two sums, and the two averages.",
        "With `pos = y > 0`, the positive class's average is `weights[pos] @ X[pos]`.",
    ],
    explanation="Finding the weights takes a solver, but checking them takes only arithmetic.",
)
def proves_overlap(weights: np.ndarray, X: np.ndarray, y: np.ndarray) -> bool:
    pos, neg = y > 0, y < 0
    nonnegative = np.all(weights >= 0)
    sum_to_one = np.allclose([weights[pos].sum(), weights[neg].sum()], 1)
    same_point = np.allclose(weights[pos] @ X[pos], weights[neg] @ X[neg])
    return bool(nonnegative and sum_to_one and same_point)

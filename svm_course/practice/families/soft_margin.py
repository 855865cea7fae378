"""Problems for lesson 5."""

from fractions import Fraction
from typing import Any

import numpy as np

from svm_course.practice.authoring import family, require, several
from svm_course.practice.notation import (
    SIGNS,
    exact,
    fractions,
    labeled,
    listed,
    nonzero,
    score,
    signed,
    table,
    terms,
    tex,
)
from svm_course.practice.question import Question
from svm_course.practice.samples import COUNTING, require_clear_cases, two_clouds
from svm_course.solvers.fast import fit


@family(
    5,
    "Three slacks",
    w=several(2, [Fraction(k, 5) for k in nonzero(7)]),
    b=nonzero(2),
    X=several(3, several(2, range(-3, 4))),
    y=several(3, SIGNS),
)
def three_slacks(w: Any, b: int, X: Any, y: Any) -> Question:
    w, X = exact(w), exact(X)
    scores = X @ w + b
    margins = scores * y
    wrong, inside, beyond = sorted(margins)
    require(wrong < 0 < inside < 1 < beyond and abs(sum(y)) == 1)
    require(len(set(map(tuple, X))) == 3)
    slack = np.maximum(0, 1 - margins)

    def answer(slacks: np.ndarray) -> dict[str, Any]:
        return {f"slack {i}": float(value) for i, value in enumerate(slacks, start=1)}

    place = dict(zip(margins, ["first", "second", "third"], strict=True))
    return Question(
        f"Let $f(x) = {score(w, b)}$. Give the least slack of each of these points, in order: "
        f"{labeled(X, y)}.",
        answer=answer(slack),
        mistakes={
            "Slack is never negative. A point beyond its margin needs none, and earns no credit.": (
                answer(1 - margins)
            ),
            r"Those are distances. Slack is measured in scores, so do not divide by $\|w\|$.": (
                answer(slack / (w @ w) ** 0.5)
            ),
            "You measured from the boundary. Slack starts earlier, at the point's margin line.": (
                answer(np.maximum(0, -margins))
            ),
            "The labels are missing. Multiply each score by $y$ before you compare it with 1.": (
                answer(np.maximum(0, 1 - scores))
            ),
        },
        hints=[
            "Work out each score $f(x)$, and then each functional margin $y f(x)$.",
            "Slack is what you must add to the functional margin to bring it up to 1.",
        ],
        solution=f"The scores are {listed(scores)}, so the functional margins are "
        rf"{listed(margins)}. Each slack is $\max(0, 1 - y f(x))$. The {place[beyond]} point is "
        f"beyond its margin, the {place[inside]} is inside but right, and the {place[wrong]} is "
        "wrong.",
    )


PRICES = fractions("0.01 0.02 0.04 0.05 0.1 0.2 0.25 0.4 0.5 1")


@family(5, "Two points and a box", v=range(-5, 6), gap=signed(1, 2, 3, 4, 5), C=PRICES)
def two_points_in_a_box(v: int, gap: int, C: Fraction) -> Question:
    u, peak, w = v + gap, Fraction(2, gap**2), C * gap
    require(peak > C)
    slack = 2 - w * gap
    dual = r"2\alpha - " + terms((1 / peak, r"\alpha^2"))
    at_u, at_v = terms((1, ""), (-u, "w"), (-1, "b")), terms((1, ""), (v, "w"), (1, "b"))
    formula = terms((gap, r"\alpha"))
    return Question(
        f"A negative point is at $x = {v}$, and a positive point at $x = {u}$. Solve the dual for "
        f"$C = {tex(C)}$. Give three numbers: $w$, the total slack $t(C)$, and the smallest price "
        "at which the answer would be the hard margin.",
        answer={"w": w, "total slack": slack, "price": peak},
        mistakes={
            rf"That is the hard margin. Its $\alpha$ is above $C = {tex(C)}$, outside the box.": {
                "w": peak * gap,
                "total slack": 0,
            },
            r"Both points add to $w = \sum_i \alpha_i y_i x_i$, and you counted one.": {
                "w": C * u,
                "total slack": 2 - C * u * gap,
            },
            "That is half of it. The budget is the total slack of both points.": {
                "total slack": slack / 2
            },
            r"The box limits $\alpha$, and your last number is the hard margin's $w$.": {
                "price": peak * gap
            },
        },
        hints=[
            r"The equality makes both multipliers one number $\alpha$. Write $w$ in terms of it.",
            f"The dual is ${dual}$. Where is its peak, and does the box let you reach it?",
        ],
        solution=rf"With $w = {formula}$, the dual ${dual}$ rises until $\alpha = {tex(peak)}$. "
        rf"The box stops it at $\alpha = C = {tex(C)}$, so $w = {tex(w)}$. The slacks are ${at_u}$ "
        f"and ${at_v}$, which total ${tex(slack)}$. From $C = {tex(peak)}$ upward the peak is "
        "inside the box, and that is the hard margin.",
    )


@family(
    5,
    "An intercept with no free support vector",
    v=range(-4, 5),
    gap=range(1, 5),
    beyond=several(2, range(1, 7)),
    C=PRICES,
)
def interval_of_b(v: int, gap: int, beyond: tuple[int, int], C: Fraction) -> Question:
    x, y = exact([v - beyond[0], v, v + gap, v + gap + beyond[1]]), np.array([-1, -1, 1, 1])
    w = C * gap
    require(w * gap < 2 < w * (x[3] - x[0]))  # The inner points are at C, and the outer at 0.
    r = y - w * x
    _, low, high, _ = sorted(r)
    require((low, high) != (r[1], r[2]))
    return Question(
        f"These multipliers solve the soft-margin dual for $C = {tex(C)}$."
        + table({"$x_i$": x, "$y_i$": y, r"$\alpha_i$": [0, C, C, 0]})
        + "Give $w$, and then the lowest and the highest optimal $b$.",
        answer={"w": w, "lowest b": low, "highest b": high},
        mistakes={
            r"Those ends come from the support vectors alone. A point with $\alpha_i = 0$ limits "
            r"$b$ too, since it needs $y_i f(x_i) \ge 1$.": {"lowest b": r[1], "highest b": r[2]},
            "Those are the extremes of all four $r_i$. The interval lies between the middle two.": {
                "lowest b": min(r),
                "highest b": max(r),
            },
        },
        hints=[
            "Neither support vector is free, so neither need be on the margin.",
            "Sort the numbers $r_i = y_i - w x_i$. There are two positive points.",
        ],
        solution=rf"$w = \sum_i \alpha_i y_i x_i = {tex(w)}$. The numbers $r_i = y_i - w x_i$ are "
        f"{listed(r)}. With two positive points, the optimal $b$ fill the interval from the second "
        f"smallest to the third, which is $[{tex(low)}, {tex(high)}]$.",
    )


@family(5, "The soft margin on your own data", C=(0.2, 0.5, 2.0, 5.0))
def soft_margin_on_data(rng: np.random.Generator, C: float) -> Question:
    X, y = two_clouds(rng, 40, 2.0)
    sol = fit(X, y, C=C)
    require_clear_cases(sol, C)
    rho, slack = float(sol.margin), float(sol.slack.sum())
    count, capped = len(sol.support), int(np.sum(sol.alpha > C - 0.001))
    require(capped >= 3)
    return Question(
        f"Your data has 40 points `X` with labels `y`. Solve the soft margin with $C = {tex(C)}$ "
        r"in code. Give the margin $\rho$, the total slack $\sum_i \xi_i$, and the number of "
        f"support vectors. {COUNTING}",
        data={"X": X, "y": y},
        answer={"margin": rho, "total slack": slack, "support vectors": count},
        mistakes={
            r"That is the whole width of the strip. The margin is $1/\|w\|$.": {"margin": 2 * rho},
            "That is what the slack costs. Leave out the price $C$.": {"total slack": C * slack},
            r"You counted only the free support vectors. Those with $\alpha_i = C$ count too.": {
                "support vectors": count - capped
            },
            "You counted only the points with slack. Those on the margin can push too.": {
                "support vectors": capped
            },
        },
        hints=[
            r"The dual is that of the hard margin, with the box $0 \le \alpha_i \le C$.",
            r"Take $b$ from a free support vector. Then $\xi_i = \max(0, 1 - y_i f(x_i))$.",
        ],
        solution=f"`svm.dual(X, y, C={C:g})` gives $w = {tex(sol.w)}$ and $b = {tex(sol.b)}$, so "
        rf"$\rho = 1/\|w\| = {tex(rho)}$. The slacks $\max(0, 1 - y_i f(x_i))$ total "
        rf"${tex(slack)}$. There are {capped} points with $\alpha_i = C$, and {count} support "
        "vectors in all.",
    )

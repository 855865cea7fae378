"""Problems for lesson 13."""

from fractions import Fraction
from typing import Any

import numpy as np

from svm_course.practice.authoring import family, require, several
from svm_course.practice.notation import SIGNS, exact, fractions, is_tidy, listed, table, tex
from svm_course.practice.question import Question


@family(
    13,
    "Two steps of SMO",
    P=several(2, range(-2, 3)),
    to_Q=several(2, range(-3, 4)),
    to_R=several(2, range(-3, 4)),
    C=fractions("0.25 0.3 0.4 0.5 0.6 0.75 0.8 1 1.25 1.5"),
)
def smo_steps(P: Any, to_Q: Any, to_R: Any, C: Fraction) -> Question:
    require(any(to_Q) and any(to_R))
    P, to_Q, to_R = exact(P), exact(to_Q), exact(to_R)
    X, y = np.array([P, P + to_Q, P + to_R]), np.array([-1, 1, 1])
    first_curvature, curvature = to_Q @ to_Q, to_R @ to_R
    first = 2 / first_curvature
    w = first * to_Q
    r = y - X @ w
    peak, second = (r[2] - r[0]) / curvature, C - first
    require(0 < second < peak and is_tidy(first, peak, second))  # The box clips the second step.

    def answer(first: Any, second: Any) -> dict[str, Any]:
        return {"alpha P": first + second, "alpha Q": first, "alpha R": second}

    return Question(
        f"Take the negative point $P = {tex(P)}$ and the positive points $Q = {tex(X[1])}$ and "
        rf"$R = {tex(X[2])}$, with the linear kernel and $C = {tex(C)}$. Start SMO from "
        r"$\beta = 0$. Update the pair $Q, P$, and then the pair $R, P$. Give "
        r"$(\alpha_P, \alpha_Q, \alpha_R)$.",
        answer=answer(first, second),
        mistakes={
            rf"Those are the steps to the peaks. After the first, $\beta_P = {tex(-first)}$, and "
            "it cannot fall below $-C$.": answer(first, peak),
            r"Those are the $\beta_i$. Multiply each by its label.": {"alpha P": -C},
            r"You clipped each multiplier by itself, so $\sum_i \alpha_i y_i \ne 0$. Clip the "
            "step, and both variables stop together.": {"alpha R": min(peak, C)},
            "The slope is $r_Q - r_P = 1 - (-1)$: both residuals count.": (
                answer(first / 2, min((1 - w @ X[2] / 2) / curvature, C - first / 2))
            ),
        },
        hints=[
            r"At $\beta = 0$ each residual is its point's label. The curvature is a "
            r"squared distance.",
            f"The first step is $2/{tex(first_curvature)}$, and gives $w = {tex(w)}$. Now find "
            r"$r_i = y_i - w \cdot x_i$.",
            rf"In the second step the peak is at ${tex(peak)}$. How much room has $\beta_P$ left?",
        ],
        solution=r"Step one has slope $1 - (-1) = 2$ and curvature $\|x_Q - x_P\|^2 = "
        f"{tex(first_curvature)}$, so $s = {tex(first)}$, which fits in the box. Then "
        f"$w = {tex(w)}$ and $r = {tex(r)}$. Step two has slope ${tex(r[2] - r[0])}$ and curvature "
        rf"${tex(curvature)}$, so its peak is at ${tex(peak)}$. But $\beta_P = {tex(-first)}$ can "
        f"fall only to ${tex(-C)}$, so $s = {tex(second)}$. That leaves "
        rf"$\beta = {tex([-C, first, second])}$.",
    )


@family(
    13,
    "Is it time to stop?",
    x=several(4, range(-4, 5)),
    y=several(4, SIGNS),
    halves=several(4, range(3)),
)
def stopping_rule(x: Any, y: Any, halves: Any) -> Question:
    require(len(set(x)) == 4 and sum(y) == 0 and len(set(halves)) > 1 and np.dot(y, halves) == 0)
    x, y, alpha = exact(x), np.array(y), exact(halves) / 2
    beta = alpha * y
    w = beta @ x
    r = y - w * x
    can_rise, can_fall = beta < np.maximum(0, y), beta > np.minimum(0, y)
    low, high = max(r[can_rise]), min(r[can_fall])
    require(0 < abs(w) <= 3 and low > high and (low, high) != (max(r), min(r)))
    return Question(
        "SMO has reached these multipliers, with the linear kernel and $C = 1$."
        + table({"$x_i$": x, "$y_i$": y, r"$\alpha_i$": alpha})
        + r"Give $w$, and the numbers $b_\text{lo}$ and $b_\text{hi}$ of the stopping rule.",
        answer={"w": w, "b_lo": low, "b_hi": high},
        mistakes={
            r"A point counts for $b_\text{lo}$ only if its $\beta_i$ can rise, and for "
            r"$b_\text{hi}$ only if it can fall.": {"b_lo": max(r), "b_hi": min(r)},
            r"Those are swapped. Before the optimum, $b_\text{lo}$ is the larger.": {
                "b_lo": high,
                "b_hi": low,
            },
            r"Ask whether $\beta_i = \alpha_i y_i$ can rise or fall, and not $\alpha_i$.": {
                "b_lo": max(r[alpha < 1]),
                "b_hi": min(r[alpha > 0]),
            },
        },
        hints=[
            r"Find $\beta_i = \alpha_i y_i$, then $w$, then the residuals $r_i = y_i - w x_i$.",
            r"$b_\text{lo}$ is the largest $r_i$ whose $\beta_i$ can rise, and $b_\text{hi}$ the "
            r"smallest whose $\beta_i$ can fall.",
        ],
        solution=rf"With $\beta = {tex(beta)}$, $w = {tex(w)}$ and the residuals are "
        rf"$r = {tex(r)}$. Where $\beta_i$ can rise, $r_i$ is {listed(r[can_rise])}, so "
        rf"$b_\text{{lo}} = {tex(low)}$. Where it can fall, $r_i$ is {listed(r[can_fall])}, so "
        rf"$b_\text{{hi}} = {tex(high)}$. As $b_\text{{lo}} > b_\text{{hi}}$, SMO must go on.",
    )

"""Problems for lesson 4."""

from fractions import Fraction
from typing import Any

import numpy as np

from svm_course.practice.authoring import family, require, several
from svm_course.practice.families.max_margin import BRIDGES, across
from svm_course.practice.figures import on_a_grid
from svm_course.practice.notation import (
    exact,
    factor,
    fractions,
    is_tidy,
    listed,
    nonzero,
    table,
    terms,
    tex,
    total,
)
from svm_course.practice.question import Question


@family(4, "The dual of three points", v=range(-5, 6), gap=nonzero(5), beyond=range(1, 5))
def dual_on_a_line(v: int, gap: int, beyond: int, with_b: bool = True) -> Question:
    """The negative point is v, and the nearer positive point is u = v + gap."""
    u, near, far = v + gap, abs(gap), abs(gap) + beyond
    last = u + beyond * gap // near
    a, w = Fraction(2, gap**2), Fraction(2, gap)
    b = 1 - w * u
    dual = r"2(\alpha_2 + \alpha_3) - \frac12(" + terms((near, r"\alpha_2"), (far, r"\alpha_3"))
    reduced = r"2\alpha_2 - " + terms((Fraction(gap**2, 2), r"\alpha_2^2"))

    def answer(first: Any, second: Any, third: Any, w: Any) -> dict[str, Any]:
        parts = {"alpha1": first, "alpha2": second, "alpha3": float(third), "w": w}
        return parts | {"b": 1 - w * u} if with_b else parts

    return Question(
        f"A negative point is at $x = {v}$, and positive points are at $x = {u}$ and $x = {last}$. "
        r"Write down the hard-margin dual and solve it. Give $(\alpha_1, \alpha_2, \alpha_3, w"
        f"{', b' * with_b})$, with the points in that order.",
        answer=answer(a, a, 0, w),
        mistakes={
            r"The $\frac12$ in front of the square is missing from the dual.": (
                answer(a / 2, a / 2, 0, w / 2)
            ),
            rf"${tex(w)}$ is $w$, which is $\sum_i \alpha_i y_i x_i$. Solve that for the "
            "multipliers.": answer(w, w, 0, w),
            r"The multipliers are right. Now $w = \sum_i \alpha_i y_i x_i$ needs the labels: "
            f"without them you get ${tex(a * (u + v))}$.": answer(a, a, 0, a * (u + v)),
            "A multiplier is never negative, even for a negative point. The sign is in $y_i$.": (
                answer(-a, a, 0, w)
            ),
            f"The point at ${last}$ is farther from the boundary than the one at ${u}$. Can it "
            "push?": answer(a, a / 2, a / 2, w),
        },
        hints=[
            r"Use $\sum_i \alpha_i y_i = 0$ to replace $\alpha_1$ by $\alpha_2 + \alpha_3$.",
            rf"That leaves ${dual})^2$. Moving weight from $\alpha_3$ to $\alpha_2$ keeps the "
            "first term. What does it do to the second?",
            rf"So $\alpha_3 = 0$. Maximize ${reduced}$.",
        ],
        solution=rf"With $\alpha_1 = \alpha_2 + \alpha_3$ the dual is ${dual})^2$. Moving weight "
        r"from $\alpha_3$ to $\alpha_2$ shrinks the square and keeps the sum, so $\alpha_3 = 0$. "
        rf"Then ${reduced}$ peaks at $\alpha_2 = {tex(a)}$. So $w = {tex(a)}\,({total([u, -v])}) "
        f"= {tex(w)}$, and the margin $1/|w| = {tex(abs(1 / w))}$ is half the distance from ${v}$ "
        f"to ${u}$, as it should be." + f" From $f({u}) = 1$ comes $b = {tex(b)}$." * with_b,
    )


@family(
    4,
    "Half of the multipliers",
    norm=(2, 4, 6, 8, 10, 12),
    share=range(1, 36),
    stretch=fractions("2 4 5 10 0.5 0.2"),
)
def margin_from_multipliers(norm: int, share: int, stretch: Fraction) -> Question:
    half, rho = norm**2 // 2, Fraction(1, norm)
    require(share <= half / 2)
    stretched = Fraction(norm**2) / stretch**2
    return Question(
        "In a solved hard-margin problem, the positive class has two support vectors, with "
        f"multipliers {share} and {half - share}. You are told nothing about the negative class. "
        r"Give three numbers: the margin $\rho$, the optimal value $\tfrac12\|w\|^2$, and what "
        rf"$\sum_i \alpha_i$ would become if every feature were multiplied by ${tex(stretch)}$.",
        answer={"margin": rho, "value": float(half), "new sum": stretched},
        mistakes={
            r"$\sum_i \alpha_i$ runs over both classes. The negative class pushes as hard as the "
            "positive one.": {"margin": half**-0.5, "value": half / 2, "new sum": stretched / 2},
            r"$\sum_i \alpha_i$ is $\|w\|^2$. Take the square root before you invert it.": {
                "margin": rho**2
            },
            rf"The margin is multiplied by ${tex(stretch)}$, and $\sum_i \alpha_i = 1/\rho^2$ has "
            "a square in it.": {"new sum": stretched * stretch},
            "Points that are farther apart leave a wider margin, and push *less*.": {
                "new sum": (norm * stretch) ** 2
            },
            r"The optimal value is $\frac12\|w\|^2$, which is half of $\sum_i \alpha_i$.": {
                "value": norm**2
            },
        },
        hints=[
            r"What does $\sum_i \alpha_i y_i = 0$ tell you about the multipliers that you "
            r"cannot see?",
            r"$\sum_i \alpha_i = \|w\|^2 = 1/\rho^2$. Stretching the data stretches "
            r"$\rho$ with it.",
        ],
        solution=f"The positive multipliers sum to {half}, so the negative ones do too, and "
        rf"$\|w\|^2 = {norm**2}$. Then $\rho = {tex(rho)}$ and the optimal value is {half}. After "
        rf"the stretch $\rho = {tex(rho * stretch)}$, so the multipliers sum to $1/\rho^2 = "
        f"{tex(stretched)}$. The size of a multiplier means nothing without the units.",
    )


@family(
    4,
    "From the multipliers to the machine",
    v=several(2, range(-3, 4)),
    bridge=BRIDGES,
    steps=several(2, range(1, 4)),
    behind=several(2, range(-3, 4)),
)
def recover_the_machine(v: Any, bridge: Any, steps: tuple[int, int], behind: Any) -> Question:
    v, bridge = exact(v), exact(bridge)
    X = np.vstack([across(v + bridge, bridge, steps), v, v + exact(behind)])
    y, push = np.array([1, 1, -1, -1]), 2 / (bridge @ bridge)
    alpha = np.array([push * steps[1] / sum(steps), push * steps[0] / sum(steps), push, 0])
    require(exact(behind) @ bridge < 0 and abs(X).max() <= 7 and is_tidy(*alpha))
    w, unsigned = (alpha * y) @ X, alpha @ X
    b = -1 - w @ v
    pushes = [rf"{tex(a)}\,{tex(x)}" for a, x in zip(alpha, X, strict=True)]
    return Question(
        "These multipliers solve the hard-margin dual, but one is missing."
        + table({"$x_i$": X, "$y_i$": y, r"$\alpha_i$": [*alpha[:2], "?", 0]})
        + "Give the missing multiplier, $w_1$, $w_2$ and $b$.",
        figure=on_a_grid(X, y, alt="The four points of the table."),
        answer={"alpha3": push, "w1": w[0], "w2": w[1], "b": b},
        mistakes={
            "A multiplier is never negative. The sign is in $y_i$.": {"alpha3": -push},
            r"$w = \sum_i \alpha_i y_i x_i$ needs the labels.": {
                "w1": unsigned[0],
                "w2": unsigned[1],
                "b": -1 - unsigned @ v,
            },
            r"The last point has $\alpha = 0$, and is off the margin. Take $b$ from a support "
            "vector.": {"b": -1 - w @ X[3]},
            r"From $w \cdot x_s + b = y_s$ comes $b = y_s - w \cdot x_s$. Check its sign.": {
                "b": -b
            },
        },
        hints=[
            r"The forces balance: $\sum_i \alpha_i y_i = 0$.",
            r"Then $w = \sum_i \alpha_i y_i x_i$, and any support vector has $f(x_s) = y_s$.",
        ],
        solution=rf"The classes push equally, so $\alpha_3 = {total(alpha[:2])} = {tex(push)}$. "
        f"Then $w = {pushes[0]} + {pushes[1]} - {pushes[2]} = {tex(w)}$. The third point is a "
        f"support vector, so $b = -1 - {factor(w @ v)} = {tex(b)}$. As a check, the functional "
        f"margins are {listed(y * (X @ w + b))}.",
    )

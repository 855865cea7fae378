"""Problems for lesson 1."""

import math
from fractions import Fraction
from typing import Any

from svm_course.drawing import hyperplane
from svm_course.practice.authoring import family, require, several
from svm_course.practice.figures import on_a_grid
from svm_course.practice.notation import (
    SIGNS,
    exact,
    factor,
    fractions,
    labeled,
    listed,
    nonzero,
    score,
    table,
    tex,
    total,
)
from svm_course.practice.question import Question

WHOLE_LENGTH = [
    (s * a, t * b) for a, b in ((3, 4), (4, 3), (6, 8), (8, 6)) for s in SIGNS for t in SIGNS
]


@family(1, "The nearest point", w=WHOLE_LENGTH, b=nonzero(12), x=several(2, range(-7, 8)))
def nearest_point(w: Any, b: int, x: Any) -> Question:
    w, x, norm = exact(w), exact(x), round(math.hypot(*w))
    f = w @ x + b
    r = f / norm
    require(r.denominator == 1 and 0 < abs(r) <= 6)
    foot = x - r * w / norm

    def answer(distance: Any, point: Any) -> dict[str, Any]:
        return {"distance": distance, "x1": point[0], "x2": point[1]}

    away, through_origin = x + r * w / norm, w @ x / norm
    return Question(
        f"Take the score $f(x) = {score(w, b)}$ and the point $x = {tex(x)}$. Find the signed "
        "distance, and the two coordinates of the nearest point on the line $f = 0$.",
        answer=answer(r, foot),
        mistakes={
            rf"${tex(f)}$ is the score $f(x)$. Divide by $\|w\|$ to get a distance.": answer(
                f, foot
            ),
            "The size is right, but the signed distance has the sign of the score.": answer(
                -r, foot
            ),
            r"You walked away from the line. The way back is $-r\,w/\|w\|$.": answer(r, away),
            "Keep the sign of the score. With it, the formula walks back toward the line.": (
                answer(-r, away)
            ),
            r"The score is not the distance, and $w$ is not a unit step. Divide each by $\|w\|$.": (
                answer(f, x - f * w)
            ),
            rf"Each step of $w$ is {norm} units long. Walk along $w/\|w\|$.": answer(r, x - r * w),
            "You left out $b$, so this is for the parallel line through the origin.": (
                answer(through_origin, x - through_origin * w / norm)
            ),
        },
        hints=[
            r"Read off $w$ and $b$, then find $f(x)$ and $\|w\|$.",
            r"The signed distance is $r = f(x)/\|w\|$, and the nearest point is $x - r\,w/\|w\|$.",
            rf"Here $f(x) = {tex(f)}$ and $w/\|w\| = {tex(w / norm)}$.",
        ],
        solution=rf"With $w = {tex(w)}$ and $b = {b}$, the score is ${total([*w * x, b])} = "
        rf"{tex(f)}$ and $\|w\| = {norm}$, so $r = {tex(r)}$. The nearest point is "
        rf"${tex(x)} - {factor(r)}\,{tex(w / norm)} = {tex(foot)}$. As a check, its score is "
        f"${total([*w * foot, b])} = 0$.",
    )


@family(1, "One pass of the perceptron", X=several(4, several(2, nonzero(3))), y=several(4, SIGNS))
def perceptron_pass(X: Any, y: Any) -> Question:
    require(len(set(X)) == 4 and sum(y) == 0)
    X = exact(X)

    def run(updates: Any, signs: Any = y) -> tuple[dict[str, Any], list[Any], list[str]]:
        w, b, margins, states = exact([0, 0]), Fraction(0), [], []
        for x, label, sign in zip(X, y, signs, strict=True):
            margins.append(label * (w @ x + b))
            if updates(margins[-1]):
                w, b = w + sign * x, b + sign
            states.append(f"${tex([*w, b])}$")
        return {"w1": w[0], "w2": w[1], "b": b}, margins, states

    answer, margins, states = run(lambda margin: margin <= 0)
    require(sum(margin <= 0 for margin in margins) == 3)
    return Question(
        "Start the perceptron from $w = (0, 0)$ and $b = 0$, and visit these points once each, in "
        f"order: {labeled(X, y)}. Give $w_1$, $w_2$ and $b$ at the end of the pass.",
        answer=answer,
        mistakes={
            "A score of 0 is a mistake too, or the perceptron would never leave the start.": (
                run(lambda margin: margin < 0)[0]
            ),
            "You updated at every point. A point that is classified correctly changes nothing.": (
                run(lambda margin: True)[0]
            ),
            "An update adds $y x$ to $w$ and $y$ to $b$. You left out the label.": (
                run(lambda margin: margin <= 0, [1] * 4)[0]
            ),
            "The intercept learns too: each update adds $y$ to $b$.": {"b": 0},
        },
        hints=[
            r"At each point, work out $y f(x)$ with the present $w$ and $b$.",
            r"If $y f(x) \le 0$, add $y x$ to $w$ and $y$ to $b$. Otherwise move on.",
        ],
        solution=r"Each point with $y f(x) \le 0$ adds $y x$ to $w$ and $y$ to $b$."
        + table({"point": X, "$y f(x)$ before": margins, "$(w_1, w_2, b)$ after": states}),
    )


@family(
    1,
    "Two margins",
    w=WHOLE_LENGTH,
    b=nonzero(9),
    X=several(4, several(2, range(-4, 5))),
    scale=range(2, 6),
)
def two_margins(w: Any, b: int, X: Any, scale: int) -> Question:
    require(len(set(X)) == 4)
    norm, scores = round(math.hypot(*w)), exact(X) @ exact(w) + b
    y = [1 if f > 0 else -1 for f in scores]
    least = min(abs(scores))
    require(sum(y) == 0 and least >= 4)
    rho = least / norm
    return Question(
        f"The score $f(x) = {score(w, b)}$ separates these points: {labeled(X, y)}. Give its "
        "functional margin and its geometric margin on this sample, and then its geometric margin "
        f"after $w$ and $b$ are both multiplied by {scale}.",
        figure=on_a_grid(X, y, hyperplane(w, b, label="f = 0"), alt="Four points and the line."),
        answer={"functional": least, "geometric": rho, "rescaled": rho},
        mistakes={
            "Rescaling changes every score, but it does not move the line.": {
                "rescaled": scale * rho
            },
            r"$\|w\|$ grows, but so does every score, and the factor cancels.": {
                "rescaled": rho / scale
            },
            r"Divide by $\|w\|$, not by its square.": dict.fromkeys(
                ["geometric", "rescaled"], rho / norm
            ),
            "The margin of a sample is that of its nearest point, not of its farthest.": {
                "functional": max(abs(scores)),
                **dict.fromkeys(["geometric", "rescaled"], max(abs(scores)) / norm),
            },
        },
        hints=[
            "The functional margin of a sample is the least $y f(x)$.",
            r"The geometric margin is that number over $\|w\|$. What does rescaling do to each?",
        ],
        solution=f"The values of $y f(x)$ are {listed(abs(scores))}, and the least is "
        rf"${tex(least)}$. As $\|w\| = {norm}$, the geometric margin is ${tex(rho)}$. After "
        f"rescaling it is ${tex(scale * least)}/{scale * norm}$, which is the same.",
    )


@family(
    1,
    "The mistake bound",
    R=range(2, 10),
    w=WHOLE_LENGTH,
    offset=nonzero(4),
    rho=fractions("0.2 0.25 0.5 1"),
)
def mistake_bound(R: int, w: Any, offset: int, rho: Fraction) -> Question:
    require(abs(offset) + rho < R)  # Otherwise one class would have no room in the ball.
    norm = round(math.hypot(*w))
    b, functional = offset * norm, rho * norm
    top = (R**2 + 1) * (1 + offset**2)
    unscaled = (R**2 + 1) * (1 + b**2)
    wrong = {
        r"That is $(R/\rho)^2$, the bound when there is no intercept to learn.": (R / rho) ** 2,
        "The factor $1 + b_*^2$ is missing.": (R**2 + 1) / rho**2,
        r"The theorem needs $\|w_*\| = 1$. Divide $b$ by $\|w\|$ too, as you did for the margin.": (
            unscaled / rho**2
        ),
        r"$\rho$ is the geometric margin, and you used the functional one.": top / functional**2,
        rf"The theorem needs $\|w_*\| = 1$, and here $\|w\| = {norm}$. Rescale the hyperplane "
        "first.": unscaled / functional**2,
        r"Square $\rho$ in the denominator.": top / rho,
        "The intercept acts as one more feature, equal to 1: use $R^2 + 1$.": (
            R**2 * (1 + offset**2) / rho**2
        ),
    }
    return Question(
        rf"A million points all have $\|x_i\| \le {R}$. The hyperplane with $w = {tex(w)}$ and "
        f"$b = {b}$ separates them, with a functional margin of ${tex(functional)}$. At most how "
        "many mistakes does Novikoff's theorem allow the perceptron, which learns $b$ too?",
        answer={"mistakes": int(top / rho**2)},
        mistakes={diagnosis: {"mistakes": value} for diagnosis, value in wrong.items()},
        hints=[
            r"The theorem wants a unit normal. Divide $w$, $b$ and the functional margin "
            r"by $\|w\|$.",
            rf"That gives $b_* = {offset}$ and $\rho = {tex(rho)}$.",
        ],
        solution=rf"Dividing by $\|w\| = {norm}$ gives $b_* = {offset}$ and $\rho = {tex(rho)}$. "
        rf"The bound is $(R^2 + 1)(1 + b_*^2)/\rho^2 = ({R**2} + 1)(1 + {offset**2})/{tex(rho**2)} "
        f"= {tex(top / rho**2)}$. The million was not needed.",
    )

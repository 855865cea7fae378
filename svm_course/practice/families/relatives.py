"""Problems for lesson 14."""

import math
from fractions import Fraction
from typing import Any

from svm_course.practice.authoring import family, require, several
from svm_course.practice.notation import factor, fractions, is_tidy, nonzero, tex
from svm_course.practice.question import Question


@family(
    14,
    "Reading the dial",
    n=(40, 50, 60, 80, 120, 150, 250),
    positives=range(10, 100, 5),
    percent=range(6, 50),
)
def reading_nu(n: int, positives: int, percent: int) -> Question:
    nu, largest = Fraction(percent, 100), Fraction(2 * positives, n)
    down, up = math.floor(nu * n), math.ceil(nu * n)
    require(nu < largest < 1 and down < up and is_tidy(largest))
    return Question(
        rf"A $\nu$-SVM has {n} points, {positives} of them positive, and $\nu = {tex(nu)}$. "
        r"According to the $\nu$ property, what is the most margin errors there can be, and the "
        r"fewest support vectors? What is the largest feasible $\nu$?",
        answer={"margin errors": down, "support vectors": up, "largest nu": largest},
        mistakes={
            "The two bounds are swapped. Margin errors are among the support vectors.": {
                "margin errors": up,
                "support vectors": down,
            },
            r"Each class supplies only half of $\sum_i \alpha_i$, so double that.": {
                "largest nu": largest / 2
            },
            r"$\nu = 1$ needs every $\alpha_i = 1/n$. Would the two classes then balance?": {
                "largest nu": 1
            },
            "Counts are whole numbers. Round each in the direction that its bound allows.": (
                dict.fromkeys(["margin errors", "support vectors"], nu * n)
            ),
        },
        hints=[
            r"Compute $\nu n$. One count is at most that, and the other at least.",
            rf"The {positives} positive points must supply $\nu/2$, and each has at most $1/{n}$.",
        ],
        solution=rf"Here $\nu n = {tex(nu * n)}$, so there are at most {down} margin errors and at "
        rf"least {up} support vectors. The positive points must supply $\nu/2$, and can supply "
        rf"${positives}/{n}$ at most, so $\nu \le {tex(largest)}$.",
    )


@family(
    14,
    "The flattest tube",
    first=several(2, range(-3, 4)),
    run=(1, 2, 4, 5),
    rise=nonzero(8),
    epsilon=fractions("0.5 1 1.5"),
)
def flattest_tube(first: tuple[int, int], run: int, rise: int, epsilon: Fraction) -> Question:
    require(abs(rise) > 2 * epsilon)
    (x1, y1), sign = first, 1 if rise > 0 else -1
    x2, y2 = x1 + run, y1 + rise

    def answer(reach: Any) -> dict[str, Any]:
        w = Fraction(rise - 2 * sign * reach) / run
        return {"w": w, "b": y1 + sign * reach - w * x1, "beta2": w / run}

    w, b, beta = answer(epsilon).values()
    require(is_tidy(beta))
    f1, f2 = tex(y1 + sign * epsilon), tex(y2 - sign * epsilon)
    under, over = (r"\le", r"\ge")[::sign]
    return Question(
        f"Fit $f(x) = wx + b$ to the points $(x_1, y_1) = {first}$ and $(x_2, y_2) = {(x2, y2)}$ "
        rf"by support vector regression, with $\varepsilon = {tex(epsilon)}$ and $C = 10$. Give "
        r"$(w, b, \beta_2)$.",
        answer=answer(epsilon),
        mistakes={
            "That line passes through both points. A flatter one still has them in its tube.": (
                answer(0)
            ),
            r"The tube reaches $\varepsilon$ to each side of $f$, so it is $2\varepsilon$ high.": (
                answer(epsilon / 2)
            ),
            r"A point above $f$ pulls it up and has $\beta > 0$. A point below has $\beta < 0$.": {
                "beta2": -beta
            },
            rf"Nearly: $w = \sum_i \beta_i x_i$, and $x_2 - x_1 = {run}$.": {"beta2": w},
        },
        hints=[
            "To be flat, the line passes as high as it may at one point and as low at the other.",
            rf"So $f({x1}) = {f1}$ and $f({x2}) = {f2}$. Then use $w = \sum_i \beta_i x_i$.",
        ],
        solution=f"The constraints give $f({x1}) {under} {f1}$ and $f({x2}) {over} {f2}$, so "
        rf"$w {over} {tex(w)}$, with equality at $b = {tex(b)}$. As $\beta_1 = -\beta_2$, "
        rf"$w = ({x2} - {factor(x1)})\,\beta_2$, so $\beta_2 = {tex(beta)}$. Both are within "
        r"$\pm C$, so KKT holds with no slack.",
    )

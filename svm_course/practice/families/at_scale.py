"""Problems for lesson 15."""

from fractions import Fraction

from svm_course.practice.authoring import family, require, several
from svm_course.practice.notation import SIGNS, exact, factor, fractions, is_tidy, nonzero, tex
from svm_course.practice.question import Question


@family(
    15,
    "A step of Pegasos",
    w=several(2, nonzero(4)),
    x=several(2, nonzero(3)),
    y=SIGNS,
    t=(2, 4, 5, 10),
    penalty=fractions("0.1 0.2 0.25 0.5"),
)
def pegasos_step(w: tuple, x: tuple, y: int, t: int, penalty: Fraction) -> Question:
    margin = y * (w[0] * x[0] + w[1] * x[1])
    require(margin != 1 and abs(margin) < 7)
    size, shrunk = 1 / (penalty * t), (1 - Fraction(1, t)) * exact(w)
    push = size * y * exact(x)
    new = shrunk + push * (margin < 1)

    def parts(vector: tuple) -> dict:
        return {"w1": vector[0], "w2": vector[1]}

    return Question(
        rf"Pegasos runs with $\Lambda = {tex(penalty)}$. At step $t = {t}$ it holds "
        f"$w = {tex(w)}$, and draws the point $x = {tex(x)}$, whose label is $y = {y:+d}$. "
        "Give the point's functional margin before the step, and the two entries of $w$ after it.",
        answer={"margin": margin, **parts(new)},
        mistakes={
            "The penalty shrinks $w$ at every step, whatever the point does.": parts(
                new + exact(w) / t
            ),
            "The point is added if its margin is below 1, and only then.": parts(
                shrunk + push * (margin > 1)
            ),
            "Add the point times its label.": parts(shrunk + y * push * (margin < 1)),
            r"The step size is $1/(\Lambda t)$, and you used $1/t$.": parts(
                shrunk + penalty * push * (margin < 1)
            ),
        },
        hints=[
            r"The margin is $y \, w \cdot x$. Compare it with 1.",
            r"Multiply $w$ by $1 - 1/t$. If the margin was below 1, add $y x / (\Lambda t)$.",
        ],
        solution=f"The margin is ${margin}$. Shrinking by $1 - 1/{t}$ gives ${tex(shrunk)}$. "
        + (
            rf"The margin is below 1, so we add $y x/(\Lambda t) = {tex(push)}$, "
            f"and get ${tex(new)}$."
            if margin < 1
            else "The margin is above 1, so nothing is added."
        ),
    )


@family(
    15,
    "A coordinate step",
    w=several(2, fractions("-2 -1.5 -1 -0.5 0.5 1 1.5 2")),
    x=several(2, nonzero(3)),
    y=SIGNS,
    alpha=fractions("0.1 0.2 0.25 0.5 0.75"),
    C=fractions("0.5 1 2"),
)
def coordinate_step(w: tuple, x: tuple, y: int, alpha: Fraction, C: Fraction) -> Question:
    slope, square = 1 - y * (exact(w) @ exact(x)), x[0] ** 2 + x[1] ** 2
    peak = alpha + slope / square
    require(alpha < C and slope and is_tidy(peak))

    def after(value: Fraction, change: Fraction | None = None) -> dict:
        new = exact(w) + (value - alpha if change is None else change) * y * exact(x)
        return {"alpha": value, "w1": new[0], "w2": new[1]}

    def clipped(value: Fraction) -> Fraction:
        return min(max(value, Fraction(0)), C)

    best = clipped(peak)
    right = after(best)
    return Question(
        f"Dual coordinate descent, with no intercept and $C = {tex(C)}$, holds $w = {tex(w)}$. It "
        f"visits the point $x_i = {tex(x)}$, which has $y_i = {y:+d}$ and "
        rf"$\alpha_i = {tex(alpha)}$. Give the new $\alpha_i$, and the two entries of the new $w$.",
        answer=right,
        mistakes={
            "That is the peak of the parabola. Clip it to $[0, C]$.": after(peak),
            r"Divide the slope by the curvature, $\|x_i\|^2$.": after(clipped(alpha + slope)),
            r"$w$ already holds the old $\alpha_i y_i x_i$. Add only the change.": after(
                best, best
            ),
            r"$w$ moves by the change in $\alpha_i$ *after* clipping.": after(best, peak - alpha),
        },
        hints=[
            r"The slope of the dual in $\alpha_i$ is $1 - y_i \, w \cdot x_i$.",
            r"Move by slope over $\|x_i\|^2$, clip, and add the change times $y_i x_i$ to $w$.",
        ],
        solution=f"The slope is ${tex(slope)}$ and the curvature is ${square}$, so the peak is at "
        f"${tex(peak)}$, and the best value in $[0, {tex(C)}]$ is ${tex(best)}$. Adding "
        f"${factor(best - alpha)} \\, y_i x_i$ to $w$ gives ${tex((right['w1'], right['w2']))}$.",
    )

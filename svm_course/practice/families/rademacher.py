"""Problems for lesson 16."""

import math
from fractions import Fraction

from svm_course.practice.authoring import family, require, several
from svm_course.practice.notation import fractions, listed, nonzero, table, tex, total
from svm_course.practice.question import Question


@family(16, "Eight rounds of coins", x=several(3, nonzero(9)), B=(1, 2, 3, 6))
def complexity_of_three(x: tuple, B: int) -> Question:
    a, b, c = x
    require(a < b < c)
    sums = [abs(a + s * b + t * c) for s in (1, -1) for t in (1, -1)]
    exact, squares = Fraction(B * sum(sums), 12), a * a + b * b + c * c
    ceiling = B * math.sqrt(squares) / 3
    return Question(
        f"Three points on a line lie at {listed(x)}. The class is $f(x) = wx$ with "
        rf"$|w| \le {B}$. Give its empirical Rademacher complexity, and the tighter of the "
        "two ceilings in the theorem on balls, both to three decimals.",
        answer={"complexity": exact, "ceiling": ceiling},
        tolerance=0.002,
        mistakes={
            "The agreement is an average over the points, so divide by $n = 3$.": {
                "complexity": 3 * exact
            },
            f"The best $w$ is as large as the class allows, so multiply by $B = {B}$.": {
                "complexity": exact / B,
                "ceiling": ceiling / B,
            },
            "Choose $w$ *after* you see the coins. Its sign can follow theirs.": {"complexity": 0},
            "That is the best round. The complexity is the average over all the rounds.": {
                "complexity": Fraction(B * max(sums), 3)
            },
            r"That is the looser ceiling, $BR/\sqrt{n}$. Use the trace of $K$.": {
                "ceiling": B * max(-a, c) / math.sqrt(3)
            },
        },
        hints=[
            r"For given signs, the best $w$ makes the agreement $B \, |\sum_i \sigma_i x_i| / 3$.",
            r"Turning all the signs changes nothing, so four rounds will do. The ceiling is "
            r"$B \sqrt{\operatorname{trace} K} / n$.",
        ],
        solution=rf"With $\sigma_1 = +1$, the four values of $|\sum_i \sigma_i x_i|$ add up to "
        f"${total(sums)} = {sum(sums)}$. Their average, times $B/n = {B}/3$, is ${tex(exact)}$. "
        f"The trace of $K$ is ${squares}$, so the ceiling is ${tex(ceiling)}$.",
    )


@family(
    16,
    "Two terms of the margin bound",
    percents=several(3, range(1, 13)),
    rho=fractions("0.2 0.4 0.5"),
    part=fractions("0.25 0.5 0.75"),
    root=(100, 200, 500),
    R=(1, 2, 3),
)
def margin_bound_terms(
    percents: tuple, rho: Fraction, part: Fraction, root: int, R: int
) -> Question:
    wrong, inside, on = (Fraction(k, 100) for k in percents)
    n, loss, capacity = root**2, wrong + inside * (1 - part), 2 * R / (rho * root)
    counts = [int(share * n) for share in (wrong, inside, on, 1 - wrong - inside - on)]
    return Question(
        f"A function of norm 1 has these margins on $n = {n}$ points, which lie within $R = {R}$ "
        "of the origin in feature space."
        + table({"margin": [-rho / 2, part * rho, rho, 2 * rho], "points": counts})
        + rf"For $\rho = {tex(rho)}$, give the average ramp loss and the capacity term of the "
        "margin bound.",
        answer={"ramp loss": loss, "capacity": capacity},
        tolerance=0.0005,
        mistakes={
            "The ramp stops climbing at 1. You used the hinge.": {"ramp loss": loss + wrong / 2},
            r"A point between 0 and $\rho$ pays only part of 1.": {"ramp loss": wrong + inside},
            r"A point between 0 and $\rho$ pays $1 - m/\rho$.": {
                "ramp loss": wrong + inside * part
            },
            "Symmetrization costs a factor of 2.": {"capacity": capacity / 2},
            r"Contraction divides the complexity by $\rho$.": {"capacity": capacity * rho},
        },
        hints=[
            r"The ramp is 1 up to $m = 0$, and falls in a straight line to 0 at $m = \rho$.",
            r"The capacity term is $2R/(\rho\sqrt{n})$.",
        ],
        solution=f"The four groups pay $1$, ${tex(1 - part)}$, $0$ and $0$ for each point, which "
        rf"averages ${tex(loss)}$. With $\sqrt{{n}} = {root}$, the capacity term "
        rf"$2R/(\rho\sqrt{{n}})$ is ${tex(capacity)}$.",
    )

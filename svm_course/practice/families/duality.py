"""Problems for lesson 3."""

from fractions import Fraction
from typing import Any

from svm_course.practice.authoring import family, require
from svm_course.practice.notation import exact, terms, tex
from svm_course.practice.question import Question


@family(3, "A dual function", a=range(1, 6), c=range(1, 10), price=range(2, 21, 2))
def dual_function(a: int, c: int, price: int) -> Question:
    def answer(a: Any, c: int) -> dict[str, Any]:
        a = Fraction(a)
        floor = c * price - price**2 / (4 * a)
        return {"floor": floor, "best price": 2 * a * c, "highest floor": a * c**2}

    right, backward = answer(a, c), answer(a, -c)
    floor, best, highest = right.values()
    require(price != best)
    cost = terms((a, "x^2"))
    dual = terms((c, r"\alpha")) + rf" - \alpha^2/{4 * a}"
    return Question(
        rf"Minimize ${cost}$ subject to $x \ge {c}$. Find the dual function $D(\alpha)$. Give "
        f"three numbers: $D({price})$, the price that gives the highest floor, and the height of "
        "that floor.",
        answer=right,
        mistakes={
            f"That is the dual for half of this cost. The derivative of ${cost}$ is "
            f"${2 * a}x$.": answer(Fraction(a, 2), c),
            rf"The constraint went in backward. Write $x \ge {c}$ as ${c} - x \le 0$, so that "
            "breaking it raises $L$.": backward | {"best price": 0, "highest floor": 0},
            rf"A price is never negative. Write $x \ge {c}$ as ${c} - x \le 0$, and *add* "
            rf"$\alpha({c} - x)$ to the cost.": backward,
            f"For $D({price})$ you put $x = {c}$ into $L$. The dual function minimizes over every "
            "$x$, feasible or not.": {"floor": highest},
            rf"{c} is the best $x$. The best $\alpha$ is the price at which $x = {c}$ becomes the "
            "cheapest choice.": {"best price": c},
        },
        hints=[
            rf"The Lagrangian is $L(x, \alpha) = {cost} + \alpha({c} - x)$.",
            r"Hold $\alpha$ fixed and set the derivative in $x$ to zero. Put that $x$ "
            r"back into $L$.",
            rf"You should reach $D(\alpha) = {dual}$. Where is its top?",
        ],
        solution=rf"$L = {cost} + \alpha({c} - x)$ is lowest at $x = \alpha/{2 * a}$, so "
        rf"$D(\alpha) = {dual}$ and $D({price}) = {tex(floor)}$. The slope ${c} - \alpha/{2 * a}$ "
        rf"vanishes at $\alpha = {best}$, where $D = {highest}$. The feasible point $x = {c}$ "
        f"costs {highest} too, so both are optimal.",
    )


@family(3, "KKT in the plane", low=range(1, 7), gap=range(1, 8), room=range(1, 5), i=(1, 2))
def kkt_in_the_plane(low: int, gap: int, room: int, i: int) -> Question:
    """At the optimum, coordinate i is at its ceiling `low`, and coordinate j has room to spare."""
    j, high = 3 - i, low + gap
    need, ceiling = low + high, {i: low, j: high + room}

    def answer(xi: Any, xj: Any, first: Any, on_i: Any, on_j: Any) -> dict[str, Any]:
        x, alpha = {i: xi, j: xj}, {i: on_i, j: on_j}
        parts = exact([x[1], x[2], first, alpha[1], alpha[2]])
        return dict(zip(["x1", "x2", "alpha1", "alpha2", "alpha3"], parts, strict=True))

    half, other = Fraction(need, 2), low - room
    return Question(
        r"Minimize $\tfrac12(x_1^2 + x_2^2)$ subject to"
        "\n\n"
        rf"$${need} - x_1 - x_2 \le 0, \qquad x_1 - {ceiling[1]} \le 0, \qquad "
        rf"x_2 - {ceiling[2]} \le 0.$$"
        "\n\n"
        r"Give $(x_1, x_2, \alpha_1, \alpha_2, \alpha_3)$, with the multipliers in the order of "
        "the constraints.",
        answer=answer(low, high, high, gap, 0),
        mistakes={
            "That is the answer if only the first constraint is active, but it breaks "
            rf"$x_{i} \le {low}$. Make that one active too.": answer(half, half, half, 0, 0),
            r"A multiplier is never negative. Write each constraint as $g_i \le 0$, and *add* "
            r"$\alpha_i g_i$ to the cost.": answer(low, high, -high, -gap, 0),
            rf"Check the sign of $\alpha_{i + 1}$. The constraint is $x_{i} - {low} \le 0$, with "
            f"gradient ${(2 - i, i - 1)}$.": answer(low, high, high, -gap, 0),
            r"The point is right, but the gradient of $\frac12 x_1^2$ is $x_1$, not $2x_1$.": (
                answer(low, high, 2 * high, 2 * gap, 0)
            ),
            "A negative multiplier means that you guessed the wrong active constraints. Try "
            "another pair.": answer(other, ceiling[j], other, 0, other - ceiling[j]),
        },
        hints=[
            r"Stationarity gives $x_1 = \alpha_1 - \alpha_2$ and $x_2 = \alpha_1 - \alpha_3$.",
            "Sketch the feasible set. Which of its points is nearest to the origin?",
            rf"Constraints 1 and {i + 1} are active, and the other is not, so "
            rf"$\alpha_{j + 1} = 0$.",
        ],
        solution=f"With constraints 1 and {i + 1} active, $x_{i} = {low}$ and $x_{j} = {high}$. "
        rf"Constraint {j + 1} has room to spare, so $\alpha_{j + 1} = 0$. Stationarity then gives "
        rf"$\alpha_1 = x_{j} = {high}$ and $\alpha_{i + 1} = \alpha_1 - x_{i} = {gap}$. The point "
        "is feasible and no multiplier is negative, so KKT holds, and in a convex program that "
        "proves it optimal.",
    )

"""Problems for lesson 11."""

import math
from fractions import Fraction

from svm_course.practice.authoring import family, require
from svm_course.practice.notation import fractions, tex
from svm_course.practice.question import Question


@family(11, "Three limits on shattering", R=range(3, 21), rho=range(2, 8), p=range(2, 13))
def shattering_limits(R: int, rho: int, p: int) -> Question:
    ratio = Fraction(R, rho) ** 2
    down, up = math.floor(ratio), math.ceil(ratio)
    require(p < down < up < 99)
    return Question(
        rf"Points lie within $R = {R}$ of the origin, and you demand the margin $\rho = {rho}$. "
        "What limit do the theorems on the dimension and on the radius and margin put on the "
        "number that hyperplanes can shatter? Give three whole numbers: for $p = 100$ with "
        f"$b = 0$; for $p = 100$ with an intercept; and for $p = {p}$ with an intercept.",
        answer={"first": down, "second": up + 1, "third": p + 1},
        mistakes={
            r"With an intercept, round $R^2/\rho^2$ *up* before you add 1.": {"second": up},
            f"Without an intercept the count is at most ${tex(ratio)}$, so round down.": {
                "first": up
            },
            "A margin never lets you shatter more than $p + 1$ points.": {"third": up + 1},
            "With an intercept, $p$ features shatter $p + 1$ points, not $p$.": {"third": p},
            r"The ratio is squared: $R^2/\rho^2$.": {
                "first": R // rho,
                "second": R // rho + 2,
                "third": min(R // rho + 2, p + 1),
            },
        },
        hints=[
            rf"Start from $R^2/\rho^2 = {R**2}/{rho**2}$.",
            "Two theorems limit the count, one by the margin and one by $p$. Take the smaller.",
        ],
        solution=rf"The ratio $R^2/\rho^2$ is ${tex(ratio)}$. Without an intercept that allows "
        f"{down} points, and with one ${up} + 1 = {up + 1}$. In {p} dimensions, $p + 1 = {p + 1}$ "
        "is the tighter limit.",
    )


@family(
    11,
    "A VC bound",
    p=range(2, 21),
    n=(500, 1000, 2000, 5000, 10_000),
    percent=range(2, 16),
    eta=fractions("0.01 0.05 0.1"),
)
def vc_bound(p: int, n: int, percent: int, eta: Fraction) -> Question:
    def answer(h: int, log: float = 1.0, power: float = 0.5) -> dict[str, float]:
        confidence = ((h + (h * math.log(2 * n / h) - math.log(eta / 4)) / log) / n) ** power
        return {"h": h, "confidence": confidence, "bound": percent / 100 + confidence}

    right, errors = answer(p + 1), n * percent // 100
    h, confidence, bound = right.values()
    return Question(
        f"A hyperplane with an intercept, on $p = {p}$ features, makes {errors} errors on "
        f"$n = {n}$ i.i.d. training points. The VC confidence is"
        "\n\n"
        r"$$\sqrt{\frac{h\,(1 + \ln(2n/h)) - \ln(\eta/4)}{n}}.$$"
        "\n\n"
        "With a calculator, give $h$, the VC confidence, and the bound on the risk that holds with "
        f"probability ${tex(1 - eta)}$, to three decimals.",
        answer=right,
        tolerance=0.001,
        mistakes={
            "With an intercept, $h = p + 1$.": answer(p),
            "The square root is missing.": answer(p + 1, power=1),
            "The logarithms are natural, and you used base 10.": answer(p + 1, log=math.log(10)),
            "Add the training error rate to the confidence.": {"bound": confidence},
        },
        hints=[
            r"The bound fails with probability at most $\eta$.",
            "The bound is the training error rate plus the VC confidence.",
        ],
        solution=rf"Here $h = p + 1 = {h}$ and $\eta = {tex(eta)}$. The numerator is "
        f"${tex(n * confidence**2)}$, so the confidence is ${tex(confidence)}$. Adding the "
        f"training error rate ${errors}/{n} = {percent / 100}$ gives ${tex(bound)}$.",
    )

"""Problems for lesson 17."""

from fractions import Fraction

from svm_course.practice.authoring import family, require, several
from svm_course.practice.notation import SIGNS, labeled, nonzero, tex
from svm_course.practice.question import Question


@family(17, "Where descent ends", a=nonzero(5), b=nonzero(5), far=several(2, nonzero(8)), y=SIGNS)
def limit_of_descent(a: int, b: int, far: tuple, y: int) -> Question:
    w = Fraction(1, a), Fraction(-1, b)
    margin, first = y * (w[0] * far[0] + w[1] * far[1]), (a + y * far[0], y * far[1] - b)
    require(margin > 1 and first[0] and abs(a) != abs(b))
    start, end, share = Fraction(first[1], first[0]), w[1] / w[0], Fraction(b * b, a * a + b * b)
    require(start != end)
    return Question(
        "Gradient descent on the logistic loss, with no intercept and small steps, starts at zero "
        f"on three points: {labeled([(a, 0), (0, b), far], [1, -1, y])}. Give the ratio $w_2/w_1$ "
        "after the first step, the limit of that ratio, and the limit of the first point's share "
        "of the pull, all to three decimals.",
        answer={"first ratio": start, "last ratio": end, "share": share},
        tolerance=0.002,
        mistakes={
            "The direction does not stay where it starts. It turns to the SVM's.": {
                "last ratio": start
            },
            "The second point is negative, so its score must be $-1$.": {"last ratio": -end},
            "The nearer of the two points pulls harder.": {"share": 1 - share},
            "With no intercept, the two classes need not pull equally.": {"share": Fraction(1, 2)},
        },
        hints=[
            r"At $w = 0$ all the points pull equally, so the first step is along $\sum_i y_i x_i$.",
            "The limit is the SVM with $b = 0$. The first two points each fix one entry of its "
            r"$w$. Then find $\alpha$ from $w = \sum_i \alpha_i y_i x_i$.",
        ],
        solution=rf"The first step is along $\sum_i y_i x_i = {tex(first)}$, with the ratio "
        f"${tex(start)}$. The shortest $w$ that gives the first two points a margin of 1 is "
        f"${tex(w)}$, with the ratio ${tex(end)}$. It gives the third point ${tex(margin)}$, so it "
        rf"is the SVM's. Its multipliers are $\alpha = {tex((w[0] ** 2, w[1] ** 2, 0))}$, and the "
        f"first has the share ${tex(share)}$ of their sum.",
    )


@family(
    17,
    "One line, two margins",
    sides=[(3, 4, 5), (4, 3, 5), (6, 8, 10), (5, 12, 13), (12, 5, 13), (8, 15, 17)],
    signs=several(2, SIGNS),
    X=several(3, several(2, nonzero(5))),
)
def margin_in_two_norms(sides: tuple, signs: tuple, X: tuple) -> Question:
    w, length = (sides[0] * signs[0], sides[1] * signs[1]), sides[2]
    scores = [w[0] * x[0] + w[1] * x[1] for x in X]
    require(min(scores) < 0 < max(scores) and all(scores) and len(set(X)) == 3)
    least, size = min(map(abs, scores)), sides[0] + sides[1]
    disk, square = Fraction(least, length), Fraction(least, size)
    return Question(
        f"A classifier with no intercept has $w = {tex(w)}$. The points are "
        f"{labeled(X, [1 if score > 0 else -1 for score in scores])}. How far can every point move "
        "before one reaches the boundary? Give the answer for a move of limited length, and then "
        "for a move that changes each feature by a limited amount, both to three decimals.",
        answer={"length": disk, "each feature": square},
        tolerance=0.002,
        mistakes={
            r"A limit on each feature goes with $\|w\|_1$, and not with the largest weight.": {
                "each feature": Fraction(least, max(sides[:2]))
            },
            r"$\|w\|_1$ adds the absolute values of the weights.": {
                "each feature": Fraction(least, abs(sum(w)))
            },
            "The two answers are in the other order.": {"length": square, "each feature": disk},
        },
        hints=[
            r"Find the least functional margin, $\min_i y_i \, w \cdot x_i$.",
            r"Divide it by $\|w\|_2$ for the first answer, and by $\|w\|_1$ for the second.",
        ],
        solution=rf"The least functional margin is ${least}$. With $\|w\|_2 = {length}$ the "
        rf"$\ell_2$ margin is ${tex(disk)}$, and with $\|w\|_1 = {size}$ the $\ell_1$ margin is "
        f"${tex(square)}$.",
    )

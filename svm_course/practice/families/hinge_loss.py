"""Problems for lesson 6."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from svm_course.practice.authoring import family, require, several
from svm_course.practice.notation import (
    SIGNS,
    exact,
    fractions,
    is_tidy,
    labeled,
    listed,
    nonzero,
    tex,
    total,
)
from svm_course.practice.question import Question


@family(
    6,
    "Someone else's convention",
    n=[digits * 10**k for digits in (10, 15, 20, 25, 30, 40, 50, 60, 80) for k in range(3)],
    weight=[Fraction(digits, 10**k) for digits in (10, 20, 25, 40, 50) for k in range(2, 6)],
)
def price_of_a_penalty(n: int, weight: Fraction) -> Question:
    penalty = n * weight
    C = 1 / (2 * penalty)
    require(is_tidy(C))
    return Question(
        f"A paper trains on $n = {n}$ points by minimizing the *mean* hinge loss plus "
        rf"${tex(weight)}\,\|w\|^2$. Which $C$ gives the same machine?",
        answer={"C": C},
        mistakes={
            "That would be right for a sum of losses. The paper takes their mean.": {"C": n * C},
            r"A factor of 2 is missing: the soft margin has $\tfrac12\|w\|^2$.": {"C": 2 * C},
            r"That is $\lambda$ for the sum of the losses. Now turn it into $C$.": {"C": penalty},
            "The mean divides by $n$, so undoing it makes the penalty larger, not smaller.": {
                "C": n * n * C
            },
        },
        hints=[
            "Multiplying an objective by a positive number does not move its minimum.",
            rf"Multiply by whatever turns ${tex(weight)}\,\|w\|^2$ into $\tfrac12\|w\|^2$.",
        ],
        solution=f"Multiplying by $n = {n}$ gives the sum of the losses plus "
        rf"${tex(penalty)}\,\|w\|^2$. So $\lambda = {tex(penalty)}$, and "
        rf"$C = 1/(2\lambda) = {tex(C)}$.",
    )


LOSSES = {
    "squared hinge": r"\max(0, 1 - m)^2",
    "exponential loss": "e^{-m}",
    "logistic loss": r"\ln(1 + e^{-m})",
}


@family(
    6,
    "What a loss aims at",
    q=[Fraction(percent, 100) for percent in range(5, 96) if abs(percent - 50) > 5],
    losses=several(2, list(LOSSES)),
)
def best_scores(q: Fraction, losses: tuple[str, str]) -> Question:
    require(losses[0] != losses[1])
    log_odds, p, rest = math.log(q / (1 - q)), tex(q), tex(1 - q)
    aims: dict[str, Any] = {
        "squared hinge": 2 * q - 1,
        "exponential loss": log_odds / 2,
        "logistic loss": log_odds,
    }
    reasons = {
        "squared hinge": f"The squared hinge gives $-{p}(1 - f) + {rest}(1 + f) = 0$, so "
        f"$f = {tex(2 * q - 1)}$; in general, $2q - 1$.",
        "exponential loss": f"The exponential gives ${p}e^{{-f}} = {rest}e^{{f}}$, so "
        f"$f = {tex(log_odds / 2)}$, half the log-odds.",
        "logistic loss": f"The logistic loss gives ${p}/(1 + e^f) = {rest}e^f/(1 + e^f)$, so "
        f"$f = {tex(log_odds)}$, the log-odds.",
    }
    first, second = (aims[loss] for loss in losses)
    corner = 1 if q > 0.5 else -1
    mistakes: dict[str, dict[str, Any]] = {
        "The signs are reversed. A positive label has the margin $f$, and a negative one $-f$.": {
            "first": -first,
            "second": -second,
        },
        "Those are the answers for the hinge and the logistic loss. Minimize the expected values "
        "of these two losses afresh.": {"first": corner, "second": log_odds},
    }
    for part, loss in zip(("first", "second"), losses, strict=True):
        mistakes |= {
            f"The {part} is the plain hinge's answer. The {loss} has no corner there.": {
                part: corner
            },
            f"The {part} is the probability itself, and the question asks for a score.": {part: q},
            f"The {part} is the logistic loss's answer. The {loss} has another slope.": {
                part: log_odds
            },
        }
    return Question(
        f"At some spot, the label is $+1$ with probability $q = {p}$. Give the score with the "
        f"least expected loss for the {losses[0]} ${LOSSES[losses[0]]}$, and then for the "
        f"{losses[1]} ${LOSSES[losses[1]]}$, to two decimals.",
        answer={"first": first, "second": second},
        mistakes=mistakes,
        hints=[
            rf"The expected loss is ${p}\,\ell(f) + {rest}\,\ell(-f)$. Set its derivative to zero.",
            r"For the squared hinge take $-1 \le f \le 1$. For the others, solve for $e^f$.",
        ],
        solution=f"Set the derivative of the expected loss to zero. {reasons[losses[0]]} "
        f"{reasons[losses[1]]} From either score you could recover $q$. Of the four losses, only "
        "the hinge forgets it.",
    )


@family(
    6,
    "The objective and its slope",
    w=several(2, nonzero(2)),
    b=range(-2, 3),
    X=several(3, several(2, range(-3, 4))),
    y=several(3, SIGNS),
    penalty=fractions("0.1 0.25 0.5 2"),
)
def hinge_gradient(w: Any, b: int, X: Any, y: Any, penalty: Fraction) -> Question:
    require(len(set(X)) == 3 and abs(sum(y)) == 1)
    w, X, y = exact(w), exact(X), np.array(y)
    margins = y * (X @ w + b)
    pulling, losses = margins < 1, np.maximum(0, 1 - margins)
    require(pulling.sum() == 2 and 1 not in margins)

    def slope(pulls: np.ndarray, weight: Any = 2 * penalty) -> dict[str, Any]:
        in_w = weight * w - pulls @ X
        return {"dJ/dw1": in_w[0], "dJ/dw2": in_w[1], "dJ/db": float(-pulls.sum())}

    J, pulls = losses.sum() + penalty * (w @ w), y * pulling
    return Question(
        rf"Let $J = \sum_i \max(0, 1 - y_i f(x_i)) + {tex(penalty)}\,\|w\|^2$ on these points: "
        f"{labeled(X, y)}. At $w = {tex(w)}$ and $b = {b}$, give $J$ and its derivatives in $w_1$, "
        "$w_2$ and $b$.",
        answer={"J": J, **slope(pulls)},
        mistakes={
            "A point beyond its margin is on the flat part of the hinge, and does not pull.": slope(
                y
            ),
            r"The derivative of $\lambda\|w\|^2$ is $2\lambda w$.": slope(pulls, penalty),
            "The hinge falls as the margin grows, so a point adds $-y_i x_i$.": slope(-pulls),
            "$J$ includes the penalty.": {"J": losses.sum()},
        },
        hints=[
            "Find each functional margin. Only a point below 1 has a loss, or a slope.",
            r"Such a point adds $-y_i x_i$ to the gradient in $w$, and $-y_i$ to the slope in $b$.",
        ],
        solution=f"The functional margins are {listed(margins)}, so "
        f"$J = {total([*losses, penalty * (w @ w)])} = {tex(J)}$. Over the two points below 1, "
        rf"$\sum y_i x_i = {tex(pulls @ X)}$ and $\sum y_i = {pulls.sum()}$. So the gradient in "
        f"$w$ is ${tex(2 * penalty * w)} - {tex(pulls @ X)} = {tex(2 * penalty * w - pulls @ X)}$, "
        f"and the slope in $b$ is ${-pulls.sum()}$.",
    )

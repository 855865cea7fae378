"""Problems for lesson 9."""

from fractions import Fraction
from itertools import combinations
from math import comb
from typing import Any

from svm_course.practice.authoring import family, require, several
from svm_course.practice.notation import nonzero, table, tex, total
from svm_course.practice.question import Question

CLASSES = "ABCD"
DUELS = list(combinations(CLASSES, 2))


@family(9, "Run an election", tenths=several(6, nonzero(25)))
def election(tenths: Any) -> Question:
    values = [Fraction(k, 10) for k in tenths]
    duels = list(zip(DUELS, values, strict=True))
    winners = [second if f > 0 else first for (first, second), f in duels]
    gains = {g: [f if g == pair[1] else -f for pair, f in duels if g in pair] for g in CLASSES}
    scores = {g: sum(gains[g]) for g in CLASSES}
    tied = [g for g in CLASSES if winners.count(g) == max(map(winners.count, CLASSES))]
    require(len(tied) == 2 and scores[tied[0]] != scores[tied[1]])
    loser, winner = sorted(tied, key=scores.__getitem__)
    highest = max(CLASSES, key=scores.__getitem__)
    sums = [f"{g}'s score is ${total(gains[g])} = {tex(scores[g])}$" for g in tied]
    outvoted = f" {highest}'s score, ${tex(scores[highest])}$, is no lower, but it has fewer votes."
    return Question(
        "Four classes hold six duels at one point. A positive value favors the second class of "
        "the pair."
        + table({"duel": map(", ".join, DUELS), "$f$": values})
        + "Who wins by the tie rule, and with what score?",
        answer={"winner": winner, "score": scores[winner]},
        mistakes={
            f"{highest} has the highest score, but scores only decide among the classes with the "
            "most votes.": {"winner": highest, "score": scores[highest]},
            f"{loser} is one of the tied classes. The rule takes the one with the higher score.": {
                "winner": loser,
                "score": scores[loser],
            },
            "The winner is right. Its score also includes the duel that it lost, with a minus "
            "sign.": {"score": sum(gain for gain in gains[winner] if gain > 0)},
        },
        hints=[
            "A positive value is a vote for the second class of the pair, a negative for "
            "the first.",
            "Two classes have two votes each. For each, add the values of its three duels, "
            "changing the sign where it is the first of the pair.",
        ],
        solution=f"The six duels go to {', '.join(winners[:-1])} and {winners[-1]}, so {tied[0]} "
        f"and {tied[1]} lead with two votes each. {sums[0]}, and {sums[1]}, so {winner} wins."
        + ("" if highest in tied else outvoted),
    )


@family(
    9, "The cost of many classes", G=range(4, 27), each=(*range(10, 100, 10), 100, 200, 300, 500)
)
def cost_of_many_classes(G: int, each: int) -> Question:
    duels, n, ratio = comb(G, 2), G * each, G**2 / (2 * (G - 1))
    return Question(
        f"You have {each} examples of each of {G} classes, and training on $m$ points costs $m^2$. "
        "Give three numbers: how many duels there are, how many points each trains on, and the "
        "cost of one versus all divided by that of one versus one, to two decimals.",
        answer={"duels": duels, "points in each": 2 * each, "ratio": ratio},
        mistakes={
            "A against B is the same duel as B against A. Count each pair once.": {
                "duels": 2 * duels,
                "ratio": ratio / 2,
            },
            "The ratio is only roughly $G/2$. Work out both costs, and divide.": {"ratio": G / 2},
            "A duel trains on the points of *both* of its classes.": {
                "points in each": each,
                "ratio": 4 * ratio,
            },
            "The ratio is upside down. One versus all is the more expensive.": {"ratio": 1 / ratio},
            f"One versus all trains {G} machines, and you have counted one.": {"ratio": ratio / G},
        },
        hints=[
            "There are $G(G-1)/2$ pairs, and each holds two classes' points.",
            rf"Compare ${G} \times {n}^2$ with the number of duels times the square of a "
            rf"duel's size.",
        ],
        solution=rf"There are ${G} \cdot {G - 1} / 2 = {duels}$ duels of ${2 * each}$ points each. "
        rf"The ratio of the costs is ${G} \cdot {n}^2 / ({duels} \cdot {2 * each}^2) = "
        f"{tex(ratio)}$, which is $G^2 / (2(G-1))$, about $G/2$.",
    )

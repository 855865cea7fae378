"""Problems for lesson 10."""

from fractions import Fraction
from typing import Any

import numpy as np

from svm_course.practice.authoring import family, require, several
from svm_course.practice.notation import fractions, listed, tex, total
from svm_course.practice.question import Question
from svm_course.practice.samples import COUNTING, require_clear_cases, two_clouds
from svm_course.solvers.fast import fit


@family(10, "Leave one out of four", first=range(-6, 7), gaps=several(3, range(1, 8)))
def leave_one_out_on_a_line(first: int, gaps: Any) -> Question:
    a, v, u, d = np.cumsum([first, *gaps]).tolist()
    without_v, without_u = Fraction(a + u, 2), Fraction(v + d, 2)
    require(without_v != v and without_u != u)
    v_errs, u_errs = v > without_v, u < without_u
    count = v_errs + u_errs
    recount = "Find the new boundary without each support vector. On which side is that point then?"
    return Question(
        f"Negative points lie at {listed([a, v])}, and positive points at {listed([u, d])}. Use "
        "the hard margin. Give three numbers: how many support vectors there are, how many "
        f"leave-one-out mistakes, and where the boundary lies when the point at ${u}$ is left out.",
        answer={"support vectors": 2, "mistakes": count, "boundary": without_u},
        mistakes={
            f"A support vector *may* be a mistake, but need not be. {recount}": {"mistakes": 2},
            "That is the boundary of the machine that saw all four points. Without the point at "
            f"${u}$, which positive point is nearest?": {"mistakes": 0, "boundary": (u + v) / 2},
            f"The full machine makes no mistake, but these machines have one point fewer. "
            f"{recount}": {"mistakes": 0},
            r"Only the closest pair of opposite points carries any $\alpha$.": {
                "support vectors": 4
            },
        },
        hints=[
            "On a line, the hard-margin boundary is midway between the closest opposite points.",
            "Only the two inner points can move it. Remove each in turn, and find the "
            "new midpoint.",
        ],
        solution=f"The support vectors are {listed([v, u])}. Without ${v}$, the boundary is at "
        f"${tex(without_v)}$, and ${v}$ is called {'positive' if v_errs else 'negative'}. Without "
        f"${u}$, it is at $({total([v, d])})/2 = {tex(without_u)}$, and ${u}$ is called "
        f"{'negative' if u_errs else 'positive'}. So "
        f"{['neither support vector', 'one of the two support vectors', 'each of them'][count]} "
        "is a mistake.",
    )


@family(10, "How much data is enough?", p=range(2, 50), percent=fractions("0.5 1 2 2.5 4 5 10"))
def enough_data(p: int, percent: Fraction) -> Question:
    risk = Fraction(percent) / 100
    n = int((p + 1) / risk) - 1
    return Question(
        f"Two classes with $p = {p}$ features are separable by a hyperplane. The features vary "
        "continuously, and then a hard margin has at most $p + 1$ support vectors, with "
        "probability 1. What is the smallest $n$ for which the support vector bound guarantees an "
        f"expected risk of at most {tex(percent)}%?",
        answer={"n": n},
        mistakes={
            "Nearly. The denominator of the bound is $n + 1$.": {"n": n + 1},
            "In $p$ dimensions there can be $p + 1$ support vectors, not $p$.": {
                "n": int(p / risk) - 1
            },
            "There can be $p + 1$ support vectors, and the denominator is $n + 1$.": {
                "n": int(p / risk)
            },
        },
        hints=[
            "Replace the expected number of support vectors by the most that there can be.",
            rf"Solve ${p + 1}/(n + 1) \le {tex(risk)}$.",
        ],
        solution=f"The expected risk is at most ${p + 1}/(n + 1)$, which is {tex(risk)} at "
        f"$n + 1 = {n + 1}$. You needed to know nothing else about the distribution.",
    )


@family(10, "Leave-one-out on your own data", C=(0.5, 1.0, 2.0), distance=(1.2, 1.6, 2.0, 2.4))
def leave_one_out_on_data(rng: np.random.Generator, C: float, distance: float) -> Question:
    X, y = two_clouds(rng, 30, distance)
    sol = fit(X, y, C=C)
    require_clear_cases(sol, C)
    margins = sol.margins.copy()
    for i in sol.support:
        refit = fit(np.delete(X, i, axis=0), np.delete(y, i), C=C)
        margins[i] = y[i] * refit.decision_function(X[[i]])[0]
        require(np.any((refit.alpha > 0.01) & (refit.alpha < C - 0.01)))  # So b is unique.
    require(min(*abs(margins), *abs(sol.margins)) > 0.02)
    errors, mistakes = int(np.sum(sol.margins < 0)), int(np.sum(margins < 0))
    count = len(sol.support)
    require(mistakes > errors)
    return Question(
        f"Your data has 30 points `X` with labels `y`. Use the linear SVM with $C = {tex(C)}$. In "
        "code, count its training errors, its leave-one-out mistakes and its support vectors. "
        + COUNTING,
        data={"X": X, "y": y},
        answer={"training errors": errors, "mistakes": mistakes, "support vectors": count},
        mistakes={
            "Each point must be tested on a machine that never saw it.": {"mistakes": errors},
            "A support vector may be a mistake, but need not be. Refit without each one.": {
                "mistakes": count
            },
            "A point inside the margin but on its own side is no error.": {
                "training errors": np.sum(sol.slack > 0.001)
            },
        },
        hints=[
            "`np.delete(X, i, axis=0)` is the data without row `i`.",
            "Only the support vectors need a refit.",
        ],
        solution=f"On all the points, {errors} have $y f(x) < 0$ and {count} are support vectors. "
        "Refitting without each support vector in turn finds the mistakes, in rows "
        f"{listed(np.flatnonzero(margins < 0))}, counting from 0. As the theorem says, "
        rf"${errors} \le {mistakes} \le {count}$.",
    )

"""Problems for lesson 8."""

from fractions import Fraction
from math import comb
from typing import Any

import numpy as np

from svm_course.practice.authoring import family, require, several
from svm_course.practice.notation import factor, is_tidy, nonzero, terms, tex, total
from svm_course.practice.question import Question


@family(8, "A witness", sizes=several(3, range(1, 5)), diagonal=range(1, 5), c=range(1, 7))
def witness(sizes: Any, diagonal: int, c: int) -> Question:
    v = (sizes[0], -sizes[1], sizes[2])
    squares = [round(diagonal * size**2) for size in sizes]
    straight, across = sum(squares), 2 * sizes[1] * (sizes[0] + sizes[2])
    limit, value = Fraction(straight) / across, straight - across * c
    require(value < 0 and (isinstance(limit, float) or is_tidy(limit)))
    d, products = diagonal, [tex(v[0] * v[1]), tex(v[1] * v[2])]
    return Question(
        "Take this matrix and this vector."
        "\n\n"
        rf"$$K = \begin{{pmatrix}} {d} & c & 0 \\ c & {d} & c \\ 0 & c & {d} \end{{pmatrix}}, "
        rf"\qquad v = {tex(v)}.$$"
        "\n\n"
        rf"Give $v^\top K v$ when $c = {c}$, and then the largest $c$ for which $v$ is not a "
        "witness against $K$ being positive semidefinite.",
        answer={"vKv": value, "largest c": limit},
        mistakes={
            "Each entry off the diagonal counts twice, as $K_{ij}$ and as $K_{ji}$.": {
                "vKv": straight - across * c / 2,
                "largest c": 2 * limit,
            },
            "You scaled $v$ to length 1. That changes no sign, but use $v$ as it is given.": {
                "vKv": value * diagonal / straight
            },
        },
        hints=[
            r"$v^\top K v = \sum_i \sum_j v_i v_j K_{ij}$. The diagonal contributes "
            f"${total(squares)}$.",
            f"Four entries equal $c$. Two are multiplied by ${products[0]}$, and the other two by "
            f"${products[1]}$.",
        ],
        solution=rf"The diagonal gives ${total(squares)}$, and the four entries $c$ give the rest: "
        rf"$v^\top K v = {straight} - {tex(across)}\,c$. At $c = {c}$ that is ${tex(value)}$. It "
        f"is negative once $c > {straight}/{tex(across)} = {tex(limit)}$.",
    )


@family(
    8, "Count the eigenvalues", n=range(200, 1001, 100), p=range(3, 9), d=(2, 3, 4), q=range(1, 5)
)
def rank_of_a_gram_matrix(n: int, p: int, d: int, q: int) -> Question:
    full, top, flat = comb(p + d, d), comb(p + d - 1, d), comb(q + d, d)
    require(q < p and full < n)
    where = "lie on the first axis" if q == 1 else f"have only their first {q} features nonzero"
    kept = "$x_1$" if q == 1 else f"the first {q} features"
    return Question(
        f"A Gram matrix is built on {n} random points with $p = {p}$ features. How many of its "
        "eigenvalues are not 0 in each of these cases?\n\n"
        rf"1. The kernel is $(1 + x \cdot z)^{d}$, and the points fill a cube."
        "\n"
        rf"2. The kernel is $(x \cdot z)^{d}$, and the points fill a cube."
        "\n"
        rf"3. The kernel is $(1 + x \cdot z)^{d}$, and the points all {where}.",
        answer={"first": full, "second": top, "third": flat},
        mistakes={
            "The rank is at most the number of features, however many points there are.": (
                dict.fromkeys(["first", "second", "third"], n)
            ),
            "Count the constant feature too, where the kernel has one.": {
                "first": full - 1,
                "third": flat - 1,
            },
            f"Without the 1, the lower monomials go too. Only those of degree exactly {d} stay.": {
                "second": full - 1
            },
            f"In the third case, a monomial is 0 unless it is made of {kept} alone.": {
                "third": full
            },
            f"In the third case, count the features of the first kernel for $p = {q}$.": {
                "third": top
            },
            "Points in a flat space can have more features than it has dimensions. Which "
            "monomials survive?": {"third": q},
            f"Those first two counts are for points in the plane. Here $p = {p}$.": {
                "first": comb(2 + d, d),
                "second": d + 1,
            },
        },
        hints=[
            r"$K = \Phi\Phi^\top$ has the same rank as $\Phi$. Count the independent monomials.",
            rf"$(1 + x \cdot z)^{d}$ has the monomials of degree at most {d}; $(x \cdot z)^{d}$, "
            f"of degree {d}.",
        ],
        solution=rf"There are $\binom{{{p + d}}}{{{d}}} = {full}$ monomials of degree at most {d} "
        rf"in {p} variables, and $\binom{{{p + d - 1}}}{{{d}}} = {top}$ of degree exactly {d}. In "
        rf"the third case only the monomials in {kept} survive: "
        rf"$\binom{{{q + d}}}{{{d}}} = {flat}$.",
    )


@family(
    8,
    "The norm of a function",
    x=several(2, range(-2, 3)),
    beta=several(2, nonzero(3)),
    z=nonzero(3),
)
def norm_of_a_function(x: Any, beta: Any, z: int) -> Question:
    require(x[0] < x[1] and z not in x)
    x, beta = np.array(x), np.array(beta)
    K, at_z = (1 + np.outer(x, x)) ** 2, (1 + x * z) ** 2
    pieces = np.outer(beta, beta) * K
    g = terms(*((weight, rf"k({point}, \cdot)") for weight, point in zip(beta, x, strict=True)))
    return Question(
        f"Let $k(x, z) = (1 + xz)^2$ on the line, and $g = {g}$. Give the squared RKHS norm "
        rf"$\|g\|^2$, and then the inner product of $g$ with $k({z}, \cdot)$.",
        answer={"squared norm": pieces.sum(), "inner product": beta @ at_z},
        mistakes={
            r"The squared norm is $\beta^\top K \beta$, and not $\beta \cdot \beta$.": {
                "squared norm": beta @ beta
            },
            "The two terms are not orthogonal. Add the cross terms.": {
                "squared norm": np.trace(pieces)
            },
            "The cross term counts twice.": {"squared norm": pieces.sum() - pieces[0, 1]},
        },
        hints=[
            r"The inner product of $k(x, \cdot)$ with $k(z, \cdot)$ is $k(x, z)$.",
            rf"So $\|g\|^2 = \beta^\top K \beta$, and the second number is $g({z})$.",
        ],
        solution=f"The Gram matrix has the rows ${tex(K[0])}$ and ${tex(K[1])}$, so "
        rf"$\|g\|^2 = \beta^\top K \beta = {total(pieces.flat)} = {pieces.sum()}$. By the "
        rf"reproducing property, the inner product is $g({z}) = {beta[0]} \cdot {at_z[0]} + "
        rf"{factor(beta[1])} \cdot {at_z[1]} = {beta @ at_z}$.",
    )

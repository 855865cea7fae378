"""Problems for lesson 7."""

from fractions import Fraction
from math import comb
from typing import Any

import numpy as np

from svm_course.kernels import RBF
from svm_course.practice.authoring import family, require, several
from svm_course.practice.notation import SIGNS, listed, nonzero, terms, tex, total
from svm_course.practice.question import Question
from svm_course.practice.samples import COUNTING, require_clear_cases, two_clouds
from svm_course.solvers.fast import fit


@family(7, "From a plane to a circle", center=several(2, nonzero(5)), radius=range(1, 7))
def circle_of_a_plane(center: tuple[int, int], radius: int) -> Question:
    c1, c2 = center
    squared = c1**2 + c2**2
    b = squared - radius**2
    left, right = terms((1, "x_1"), (-c1, "")), terms((1, "x_2"), (-c2, ""))
    partial = terms((1, "x_1^2"), (-2 * c1, "x_1"))
    boundary = terms((1, partial), (1, "x_2^2"), (-2 * c2, "x_2"), (b, ""))
    return Question(
        rf"With $\varphi(x) = (x_1,\ x_2,\ x_1^2 + x_2^2)$, a machine has "
        f"$w = {(-2 * c1, -2 * c2, 1)}$ and $b = {b}$. Its boundary in the original plane is a "
        "circle. Give the two coordinates of the center, and then the radius.",
        answer={"x1": c1, "x2": c2, "radius": radius},
        tolerance=0.01,
        mistakes={
            f"The center's signs are reversed: $({left})^2$ vanishes at $x_1 = {c1:+d}$.": {
                "x1": -c1,
                "x2": -c2,
            },
            f"The center is right, and {radius**2} is the square of the radius.": {
                "radius": radius**2
            },
            "The center is right. When $b$ crosses the equals sign, it changes sign.": {
                "radius": abs(squared + b) ** 0.5
            },
            "Completing a square halves the linear coefficient: $(x - c)^2 = x^2 - 2cx + c^2$.": {
                "x1": 2 * c1,
                "x2": 2 * c2,
                "radius": (4 * squared - b) ** 0.5,
            },
        },
        hints=[
            r"Write out $w \cdot \varphi(x) + b = 0$ in terms of $x_1$ and $x_2$.",
            f"Complete the squares: ${partial} = ({left})^2 - {c1**2}$, and likewise for $x_2$.",
        ],
        solution=f"The boundary is ${boundary} = 0$. Completing both squares turns it into "
        f"$({left})^2 + ({right})^2 = {radius**2}$. The plane's tilt set the center.",
    )


@family(
    7,
    "The trick in numbers",
    p=range(2, 6),
    d=(2, 3),
    c=(1, 2),
    x=several(5, range(-1, 3)),
    z=several(5, range(-1, 3)),
)
def polynomial_trick(p: int, d: int, c: int, x: Any, z: Any) -> Question:
    x, z = np.array(x[:p]), np.array(z[:p])
    require(any(x != z) and 0 < x @ x <= 7 and 0 < z @ z <= 7)
    xz, xx, zz = (int(a @ b + c) ** d for a, b in ((x, z), (x, x), (z, z)))
    distance, count = xx - 2 * xz + zz, comb(p + d, d)
    return Question(
        rf"Let $k(x, z) = (x \cdot z + {c})^{d}$, with $x = {tex(x)}$ and $z = {tex(z)}$. Give "
        r"$\varphi(x) \cdot \varphi(z)$, then $\|\varphi(x) - \varphi(z)\|^2$, and then the number "
        r"of distinct monomials among the features $\varphi$, the constant included.",
        answer={"inner product": xz, "squared distance": distance, "features": count},
        mistakes={
            "That is the squared distance between the inputs. Their features lie farther apart.": {
                "squared distance": (x - z) @ (x - z)
            },
            "The cross term counts twice: $k(x, x) - 2k(x, z) + k(z, z)$.": {
                "squared distance": distance + xz
            },
            f"Those are the monomials of degree exactly {d}. The lower degrees are there too.": {
                "features": comb(p + d - 1, d)
            },
            "Count the constant feature too.": {"features": count - 1},
        },
        hints=[
            r"Expand the square into inner products. Each of them is a value of $k$.",
            r"In $p$ variables there are $\binom{p+d}{d}$ monomials of degree at most $d$.",
        ],
        solution=rf"As $x \cdot z = {x @ z}$, the inner product is $k(x, z) = {xz}$. The squared "
        f"distance is $k(x, x) - 2k(x, z) + k(z, z) = {total([xx, -2 * xz, zz])} = {distance}$. "
        rf"There are $\binom{{{p + d}}}{{{d}}} = {count}$ features, and you computed none of them.",
    )


@family(7, "A kernel machine on paper", s=(1, 2), c=range(1, 5), outer=SIGNS, z=nonzero(10))
def parabola_machine(s: int, c: int, outer: int, z: int) -> Question:
    """The points -s and s have the label `outer`, and the point 0 has the other."""
    require(abs(z) != s)
    a, b, bend = Fraction(1, s**4), -outer, Fraction(2 * outer, s**2)
    f = bend * z**2 + b
    rows = [[(c + u * v) ** 2 for v in (-s, 0, s)] for u in (-s, 0, s)]
    bumps = f"({terms((c, ''), (-s, 'x'))})^2 - {2 * c * c} + ({terms((c, ''), (s, 'x'))})^2"
    dual, middle = f"4a - {2 * s**4}a^2", "negative" if outer > 0 else "positive"
    return Question(
        f"The points ${-s}$, $0$, ${s}$ on a line have the labels ${outer:+d}$, ${b:+d}$, "
        f"${outer:+d}$. Use $k(x, z) = ({c} + xz)^2$ and a hard margin. By symmetry and the "
        r"constraint $\sum_i \alpha_i y_i = 0$, the multipliers are $(a, 2a, a)$. Maximize the "
        f"dual, and give $a$, $b$ and $f({z})$.",
        answer={"a": a, "b": float(b), "score": f},
        mistakes={
            r"The dual's double sum has a factor $\tfrac12$ in front.": {
                "a": a / 2,
                "score": bend * z**2 / 2 + b,
            },
            f"The middle point is {middle}, so $f(0) = {b}$. That fixes the sign of $b$.": {
                "b": -b,
                "score": f - 2 * b,
            },
            "You have $a$, but $b$ is not 0. The middle point is a support vector, so choose $b$ "
            f"to make $f(0) = {b}$.": {"b": 0, "score": f - b},
            f"You have $a$ and $b$. Now add $b$ to the sum in $f({z})$.": {"score": f - b},
            f"You have $a$ and $b$. Give the score $f({z})$ itself, and not its sign.": {
                "score": 1 if f > 0 else -1
            },
        },
        hints=[
            f"The Gram matrix has the rows {listed(rows)}.",
            rf"With $\alpha_i y_i = \pm(a, -2a, a)$ the double sum is ${4 * s**4}a^2$. Maximize "
            f"${dual}$.",
            f"Simplify ${bumps}$, and choose $b$ so that $f(0) = {b}$.",
        ],
        solution=f"The dual is ${dual}$, which is largest at $a = {tex(a)}$. Then "
        f"$f(x) = {terms((outer * a, f'[{bumps}]'))} + b = {terms((bend, 'x^2'))} + b$. The middle "
        f"point is a support vector, so $f(0) = {b}$ and $b = {b}$. The machine found the parabola "
        f"${terms((bend, 'x^2'), (b, ''))}$, and $f({z}) = {tex(f)}$.",
    )


@family(7, "An RBF machine on your own data", gamma=(0.2, 0.25, 2.0), C=(2.0, 5.0, 10.0))
def rbf_on_data(rng: np.random.Generator, gamma: float, C: float) -> Question:
    X, y = two_clouds(rng, 30, 2.0)
    sol = fit(X, y, C=C, kernel=RBF(gamma))
    require_clear_cases(sol, C)
    z = np.round(X.mean(axis=0) + rng.uniform(-1, 1, 2), 1)
    f, b, count = float(sol.decision_function([z])[0]), float(sol.b), len(sol.support)
    require(min(abs(f), abs(b)) > 0.1)
    return Question(
        f"Your data has 30 points `X` with labels `y`. In code, fit an SVM with $C = {tex(C)}$ and "
        rf"$k(x, z) = \exp(-{tex(gamma)}\,\|x - z\|^2)$. Give the score at ${tex(z)}$, the "
        f"limit of the score far from all the data, and the number of support vectors. {COUNTING}",
        data={"X": X, "y": y},
        answer={"score": f, "far away": b, "support vectors": count},
        mistakes={
            "Add $b$ to the sum of the bumps.": {"score": f - b},
            "That is the predicted label. Give the score itself.": {"score": np.sign(f)},
            "Far away the bumps vanish, but $b$ remains.": {"far away": 0},
        },
        hints=[
            r"Solve the dual with the Gram matrix $K_{ij} = k(x_i, x_j)$.",
            r"The score is $f(z) = \sum_i \alpha_i y_i k(x_i, z) + b$.",
        ],
        solution=f"`svm.dual(X, y, C={C:g}, kernel=svm.RBF({gamma:g}))` has {count} support "
        f"vectors and $b = {tex(b)}$. Their bumps add up to ${tex(f - b)}$ at ${tex(z)}$, so the "
        f"score there is ${tex(f)}$. Far away every bump vanishes, and the score tends to $b$.",
    )

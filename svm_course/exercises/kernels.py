"""Exercises for lesson 7."""

import numpy as np
from numpy.random import Generator

from svm_course.exercises.kit import Concept, code, draws
from svm_course.kernels import RBF, Kernel, Linear, Polynomial, Spectrum
from svm_course.practice.families import kernels as families

circle_from_plane = families.circle_of_a_plane.exercise(center=(1, -2), radius=2)


def _has_cubic_products(features: np.ndarray, x: np.ndarray) -> str | None:
    if np.shape(features) != (len(x), 4):
        return f"Return a row for each number and four columns: shape `({len(x)}, 4)`."
    # Loose enough for √3 typed as 1.73.
    if not np.allclose(features @ features.T, (1 + np.outer(x, x)) ** 3, rtol=0.01, atol=0.01):
        return "The inner products of your rows differ from $(1 + xz)^3$."
    return None


@code(
    cases=[([2],), ([0, 1, -1],), ([0.5, -2, 3, 1.5, 0.1],)],
    judge=_has_cubic_products,
    draw=lambda rng: (draws.halves(rng, draws.size(rng, 1, 6)),),
    mistakes={
        "The monomials are right, but they give $1 + xz + x^2z^2 + x^3z^3$. Scale them.": (
            lambda x: np.vander(x, 4, increasing=True)
        ),
        r"A scale appears in both $\varphi(x)$ and $\varphi(z)$, so your 3 becomes 9.": (
            lambda x: np.vander(x, 4, increasing=True) * [1, 3, 3, 1]
        ),
        r"The $\sqrt2$ came from a square's coefficients. Those of a cube are 1, 3, 3, 1.": (
            lambda x: np.vander(x, 4, increasing=True) * np.sqrt([1, 2, 2, 1])
        ),
    },
    hints=[
        "Multiply out $(1 + xz)^3$.",
        "Split each term into a function of $x$ times the same function of $z$.",
        r"$3xz = (\sqrt3 x)(\sqrt3 z)$. `np.column_stack` joins the four columns.",
    ],
    explanation="""
        $(1 + xz)^3 = 1 + 3xz + 3x^2z^2 + x^3z^3$, and each coefficient is shared equally between
        the two points. Reordering the columns, or flipping a sign, gives another right answer.
    """,
)
def cubic_features(x: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(x)), np.sqrt(3) * x, np.sqrt(3) * x**2, x**3])


three_on_a_line = families.parabola_machine.exercise(s=1, c=1, outer=1, z=2)

_MACHINE = ([[0, 0], [1, 0], [0, 2]], [-1, 1, 1], [1.5, 1, 0.5], -0.25)


def _any_machine(rng: Generator) -> tuple:
    X, Z = draws.old_and_new_points(rng)
    y, alpha = draws.labels(rng, len(X)), np.abs(draws.halves(rng, len(X)))
    return Z, X, y, alpha, draws.halves(rng), draws.kernel(rng)


@code(
    cases=[
        ([[1], [3]], [[0], [2]], [-1, 1], [0.5, 0.5], -1.0, Linear()),
        ([[1, 1], [-1, 0.5]], *_MACHINE, Polynomial(2)),
        ([[0, 1], [2, 0], [0.5, 0.5], [9, 9]], *_MACHINE, RBF(0.5)),
    ],
    draw=_any_machine,
    mistakes={
        r"The labels are missing. As $\alpha_i \ge 0$, only $y_i$ can give a term its sign.": (
            lambda Z, X, y, alpha, b, kernel: kernel(Z, X) @ alpha + b
        ),
        "The intercept $b$ is missing.": lambda Z, X, y, alpha, b, kernel: (
            kernel(Z, X) @ (alpha * y)
        ),
        r"$\sum_i \alpha_i y_i x_i$ is $w$ only for the linear kernel. Call `kernel` instead.": (
            lambda Z, X, y, alpha, b, kernel: Z @ ((alpha * y) @ X) + b
        ),
        "`kernel(X, Z)` has a row for each training point, and you summed along the rows.": (
            lambda Z, X, y, alpha, b, kernel: kernel(X, Z) @ (alpha * y) + b
        ),
        "Those are the predicted signs. Return the scores themselves.": (
            lambda Z, X, y, alpha, b, kernel: np.sign(kernel(Z, X) @ (alpha * y) + b)
        ),
    },
    hints=[
        "`kernel(Z, X)` has a row for each new point and a column for each training point.",
        r"Multiply that matrix by the vector with entries $\alpha_i y_i$.",
    ],
    explanation="Prediction needs the training points and their multipliers, but never $w$.",
)
def kernel_scores(
    Z: np.ndarray, X: np.ndarray, y: np.ndarray, alpha: np.ndarray, b: float, kernel: Kernel
) -> np.ndarray:
    return kernel(Z, X) @ (alpha * y) + b


@code(
    cases=[
        ([[0]], [[3]], 2.0),
        ([[0, 0], [1, 2]], [[0, 0], [1, 1], [-1, 2]], 1.5),
        ([[1, 0, 1], [0, 0.5, 0]], [[0, 0, 1], [0.5, 0.5, 0.5]], 0.4),
    ],
    draw=lambda rng: (*draws.old_and_new_points(rng), draws.positive(rng)),
    mistakes={
        r"You used $\sigma$ as $\gamma$. A wide bump has a large $\sigma$ and a small $\gamma$.": (
            lambda X, Z, sigma: RBF(sigma)(X, Z)
        ),
        r"The 2 in $2\sigma^2$ is missing.": lambda X, Z, sigma: RBF(1 / sigma**2)(X, Z),
        "`/ 2 * sigma**2` multiplies by $\\sigma^2$. Put the denominator in parentheses.": (
            lambda X, Z, sigma: RBF(sigma**2 / 2)(X, Z)
        ),
        "The distance must be squared.": lambda X, Z, sigma: np.exp(
            -np.linalg.norm(X[:, None] - Z, axis=2) / (2 * sigma**2)
        ),
        "The minus sign is missing, so your kernel grows with distance.": (
            lambda X, Z, sigma: 1 / RBF(1 / (2 * sigma**2))(X, Z)
        ),
    },
    hints=[
        "First build the matrix of squared distances. Two loops will do.",
        "Without loops: `X[:, None] - Z` holds every difference, with the features on axis 2.",
    ],
    explanation=r"This is `svm.RBF(gamma)` with $\gamma = 1/(2\sigma^2)$.",
)
def gaussian_matrix(X: np.ndarray, Z: np.ndarray, sigma: float) -> np.ndarray:
    squared_distances = ((X[:, None] - Z) ** 2).sum(axis=2)
    return np.exp(-squared_distances / (2 * sigma**2))


gamma_and_units = Concept(
    right={
        "b": r"Squared distances grow 100 times, so $\gamma/100$ restores every kernel value.",
        "d": r"$\sigma$ is a length, and converts as the features do. This too gives $\gamma/100$.",
    },
    wrong={
        "a": r"$\gamma$ multiplies the *squared* distance, which grows by more than 10.",
        "c": r"That works for the linear kernel. Here $C$ caps a bump's height, and not its width.",
        "e": r"The kernel sees $\gamma\|x - z\|^2$. Left alone, each bump is 10 times too narrow.",
    },
    hints=[
        "The machine is unchanged if $C$ and every kernel value are unchanged.",
        r"What happens to $\|x - z\|^2$? And recall that $\gamma = 1/(2\sigma^2)$.",
    ],
)


def words(text: str, length: int) -> list[str]:
    return [text[i : i + length] for i in range(len(text) - length + 1)]


def _any_strings(rng: Generator) -> tuple:
    letters = list(draws.one_of(rng, "AC", "ACGT", "aAb"))
    s, t = ("".join(rng.choice(letters, draws.size(rng, 1, 12))) for _ in range(2))
    return s, t, draws.size(rng, 1, 4)


@code(
    cases=[
        ("TATA", "ATAT", 2),
        ("AAAA", "AAAC", 2),
        ("GATTACA", "ATTACK", 3),
        ("banana", "bandana", 1),
        ("AC", "ACGT", 3),
        ("GAT", "CAT", 2),
    ],
    draw=_any_strings,
    mistakes={
        "You counted each shared word once. Multiply its count in `s` by its count in `t`.": (
            lambda s, t, length: len(set(words(s, length)) & set(words(t, length)))
        ),
        "The last word is missing. A string of $m$ letters has $m - \\ell + 1$ words.": (
            lambda s, t, length: Spectrum(length)([s[:-1]], [t[:-1]]).item()
        ),
        "Your last slices run off the end of the string, and are too short to be words. A string "
        "of $m$ letters has $m - \\ell + 1$ words.": lambda s, t, length: sum(
            s[i : i + length] == t[j : j + length] for i in range(len(s)) for j in range(len(t))
        ),
        '`str.count` skips overlaps: it finds "AA" twice in "AAAA", where it occurs three times.': (
            lambda s, t, length: sum(s.count(u) * t.count(u) for u in set(words(s, length)))
        ),
        "`t.count` skips occurrences that overlap. Count in a list of the words of `t` instead.": (
            lambda s, t, length: sum(t.count(u) for u in words(s, length))
        ),
        "A repeated word enters your sum once for each copy. Sum over the *distinct* words.": (
            lambda s, t, length: sum(
                words(s, length).count(u) * words(t, length).count(u) for u in words(s, length)
            )
        ),
        "A word may match at any place in the other string, and not only at the same place.": (
            lambda s, t, length: sum(map(str.__eq__, words(s, length), words(t, length)))
        ),
    },
    hints=[
        "List the words of each string: `s[i : i + length]` for each start `i` at which one fits.",
        "For each word in the first list, repeats included, count its copies in the second.",
    ],
    explanation="""
        The sum of the products of the counts is the number of pairs of equal words. Words that
        occur in neither string are never visited, however many of them there could be.
    """,
    helpers=[words],
)
def spectrum_kernel(s: str, t: str, length: int) -> int:
    words_of_t = words(t, length)
    return sum(words_of_t.count(word) for word in words(s, length))

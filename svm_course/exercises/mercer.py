"""Exercises on positive semidefinite kernels, their features and ridge regression."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from svm_course.exercises.kit import Concept, code, draws
from svm_course.kernels import RBF, Kernel, Linear, Polynomial
from svm_course.practice.families import mercer as families

witness_by_hand = families.witness.exercise(
    sizes=(1, 2**0.5, 1),
    diagonal=1,
    c=1,
    remark=r"That is $\cos 45^\circ$. The diagonal says that the three vectors have length 1, and "
    "the zero says that the outer two are at right angles. The middle one cannot be closer than "
    "45° to both.",
)


def _has_products(features: np.ndarray, K: np.ndarray) -> str | None:
    if np.ndim(features) != 2 or len(features) != len(K):
        return f"Return a matrix with a row for each of the {len(K)} points."
    if not np.allclose(features @ features.T, K, atol=1e-6):
        return "The inner products of your rows differ from the entries of `K`."
    return None


def _scaled_eigenvectors(K: np.ndarray, power: float) -> np.ndarray:
    theta, U = np.linalg.eigh(K)
    return U * np.maximum(theta, 0) ** power


def _any_gram(rng: Generator) -> tuple:
    """A Gram matrix of any rank, whose zero eigenvalues are a hair too low."""
    n = draws.size(rng, 1, 5)
    X = draws.halves(rng, n, draws.size(rng, 1, 5)) * draws.one_of(rng, 1, 1, 0.125)
    return (X @ X.T - 1e-14 * np.eye(n),)


@code(
    cases=[
        ([[2, 1], [1, 2]],),
        ([[4, 1, 0], [1, 1, 1], [0, 1, 4]],),
        (np.outer([1, 2, -1], [1, 2, -1]) - 1e-14 * np.eye(3),),
    ],
    judge=_has_products,
    draw=_any_gram,
    mistakes={
        "Bare eigenvectors give the identity matrix, whatever `K` is. Scale them.": (
            lambda K: _scaled_eigenvectors(K, 0)
        ),
        r"The scale enters an inner product twice, so use $\sqrt{\theta_j}$ and not $\theta_j$.": (
            lambda K: _scaled_eigenvectors(K, 1)
        ),
        "Your points are in the columns. `eigh` returns each eigenvector as a column.": (
            lambda K: _scaled_eigenvectors(K, 0.5).T
        ),
        "You scaled the rows of `U`. The eigenvectors are its columns, so scale those.": (
            lambda K: np.sqrt(np.abs(np.linalg.eigh(K)[0]))[:, None] * np.linalg.eigh(K)[1]
        ),
        "`eigh` puts the eigenvectors in the columns of `U`, so `U` needs no transposing.": (
            lambda K: np.linalg.eigh(K)[1].T * np.sqrt(np.abs(np.linalg.eigh(K)[0]))
        ),
        "Rounding made an eigenvalue slightly negative, and its root is `nan`. Raise it to 0.": (
            lambda K: np.linalg.eigh(K)[1] * np.sqrt(np.linalg.eigh(K)[0])
        ),
        "Cholesky's method is a fine idea, but it fails when an eigenvalue is 0. Use `eigh`.": (
            lambda K: np.linalg.cholesky(K)
        ),
    },
    hints=[
        "`theta, U = np.linalg.eigh(K)` puts the eigenvector for `theta[j]` in column `j` of `U`.",
        r"Scale column $j$ by $\sqrt{\theta_j}$. `np.maximum(theta, 0)` undoes rounding.",
    ],
    explanation="""
        Rotating all the rows together changes no inner product, so there are many right answers.
        The matrix fixes the points' lengths and angles, and nothing else.
    """,
)
def features_from_gram(K: np.ndarray) -> np.ndarray:
    theta, U = np.linalg.eigh(K)
    return U * np.sqrt(np.maximum(theta, 0))


which_are_kernels = Concept(
    right={
        "a": "A positive multiple of a kernel is a kernel, and so is a sum.",
        "c": "The constant 1 is a kernel, so $1 + k_1$ is one, and a power is a repeated product.",
        "e": r"This is rule 3 with $h(x) = 1/\sqrt{k_1(x, x)}$. Each $\varphi(x)$ gets length 1.",
    },
    wrong={
        "b": "Take $k_2 = 2k_1$. The difference is $-k_1$, whose diagonal is negative.",
        "d": r"""
            Its diagonal is 0, so every $\varphi(x)$ would have length 0 and every entry would be 0.
            On two distinct points, $v = (1, -1)$ is a witness.
        """,
    },
    hints=[
        "To accept one, build it by the rules. To reject one, find a witness on one or two points.",
        r"The diagonal entry $k(x, x)$ must be the squared length of $\varphi(x)$.",
    ],
)

count_eigenvalues = families.rank_of_a_gram_matrix.exercise(n=100, p=3, d=2, q=1)


what_the_representer_says = Concept(
    right={
        "a": "The proof asks only that the loss see $g$ through its values at the training points.",
        "c": "The proof never uses convexity. That only helps in finding the minimizer.",
    },
    wrong={
        "b": "Sparsity comes from the flat part of the hinge loss. Ridge regression has none.",
        "d": r"""
            With $\lambda = 0$, you can add any function that vanishes at the training points.
            If there is a minimizer then *one* has this form, but others need not.
        """,
    },
    hints=[
        "Go through the proof, and note what it uses about the loss.",
        r"At which step does it need $\lambda > 0$?",
    ],
)


def _with_ridge(ridge: Callable[[int, float], Any]) -> Callable[..., np.ndarray]:
    return lambda X, y, Z, lam, kernel: (
        kernel(Z, X) @ np.linalg.solve(kernel(X) + ridge(len(X), lam), y)
    )


def _any_regression(rng: Generator) -> tuple:
    X, Z = draws.old_and_new_points(rng)
    return X, draws.halves(rng, len(X)), Z, draws.positive(rng), draws.kernel(rng)


@code(
    cases=[
        ([[1]], [3], [[2]], 2.0, Linear()),
        ([[0], [1], [2]], [1, 0, 2], [[0.5], [3]], 0.1, RBF(1.0)),
        ([[0, 1], [1, 0], [1, 1]], [1, -1, 0.5], [[0, 0], [2, 1]], 0.5, Polynomial(2)),
    ],
    draw=_any_regression,
    mistakes={
        r"`K + lam` adds $\lambda$ to every entry. Add it to the diagonal alone.": _with_ridge(
            lambda n, lam: lam
        ),
        r"You left out $\lambda$, so your curve passes through every point.": _with_ridge(
            lambda n, lam: 0
        ),
        r"$n\lambda$ goes with the *mean* squared error. Our loss is the sum.": _with_ridge(
            lambda n, lam: n * lam * np.eye(n)
        ),
        r"Those are the coefficients $\beta$. Use them to evaluate $g$ at `Z`.": (
            lambda X, y, Z, lam, kernel: np.linalg.solve(kernel(X) + lam * np.eye(len(X)), y)
        ),
    },
    hints=[
        r"Find $\beta$ with `np.linalg.solve`. The identity matrix is `np.eye(len(X))`.",
        r"Then $g(z) = \sum_i \beta_i k(x_i, z)$, for all of `Z` in one matrix product.",
    ],
    explanation="Solving the system is quicker and more accurate than inverting its matrix.",
)
def ridge_predictions(
    X: np.ndarray, y: np.ndarray, Z: np.ndarray, lam: float, kernel: Kernel
) -> np.ndarray:
    beta = np.linalg.solve(kernel(X, X) + lam * np.eye(len(X)), y)
    return kernel(Z, X) @ beta

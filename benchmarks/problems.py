"""The problems on which we race scikit-learn. Another seed gives other simulated data."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from sklearn.datasets import make_classification
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import svm_course as svm
from svm_course import datasets


class Case(NamedTuple):
    name: str
    X: np.ndarray
    y: np.ndarray
    kernel: svm.Kernel
    settings: dict

    def fit(self, C=1.0, start=None):
        return svm.fit(self.X, self.y, C, self.kernel, start)

    def svc(self, C=1.0):
        return SVC(C=C, **self.settings)


def simulated(n, seed, p=20):
    X, y = make_classification(n, p, n_informative=10, flip_y=0.05, random_state=seed)
    return scale(X), y


def documents(n, seed, words=24_000, length=80):
    """TF-IDF vectors of texts whose words follow Zipf's law, tilted a little by the class."""
    rng = np.random.default_rng(seed)
    y, tilt = np.arange(n) % 2, 0.4 * rng.normal(size=words)
    chances = np.exp(np.outer([-1, 1], tilt)) / np.arange(1, words + 1)
    drawn = [rng.choice(words, (n, length), p=row / row.sum()) for row in chances]
    columns = np.where(y[:, None], *drawn).ravel().astype(np.int32)
    rows = np.repeat(np.arange(n, dtype=np.int32), length)
    counts = csr_array((np.ones(n * length), (rows, columns)), (n, words))
    return TfidfTransformer().fit_transform(counts), y


class Sample(NamedTuple):
    """Points with every kind of target, and settings that suit them."""

    name: str
    X: np.ndarray
    y: np.ndarray  # ±1
    groups: np.ndarray  # four classes
    heights: np.ndarray  # for regression
    texts: list[str]
    rbf: svm.RBF
    nu: float
    budget: float


def sample(n, p, seed):
    """Correlated features, with targets that are a noisy, gently curved function of them."""
    rng = np.random.default_rng([seed, n, p])
    X = scale(rng.normal(size=(n, p)) + 0.5 * rng.normal(size=(n, 1)))
    u, v = scale(X @ rng.normal(size=(p, 2))).T
    heights = u + 0.5 * np.sin(2 * v) + rng.normal(0, 0.3, n)
    y = np.where(heights > 0, 1.0, -1.0)
    texts = ["".join(letters) for letters in rng.choice(list("acgt"), (n, 40 + p))]
    groups, budget = 2 * (y > 0) + (v > 0), svm.budget_of_price(X, y, 0.1 / p)
    return Sample(f"{n}×{p}", X, y, groups, heights, texts, svm.RBF(1 / p), 0.6, budget)


def samples(seed):
    """Small, large and wide."""
    shapes = (100, 2), (300, 10), (2000, 3), (2000, 30), (1000, 200), (120, 1000)
    return [sample(n, p, seed) for n, p in shapes]


def tables(most, seed):
    """Real and simulated sets of 100 to `most` points, standardized."""
    iris, penguins, digits = datasets.iris(), datasets.penguins(), datasets.digits()
    real = {
        "iris": (iris.X[50:], iris.y[50:]),
        "penguins": (penguins.X, penguins.y == "Chinstrap"),
        "breast cancer": datasets.breast_cancer(),
        "digits": (digits.X, np.isin(digits.y, digits.classes[::2])),
    }
    for name, (X, y) in real.items():
        if len(y) <= most:
            yield f"{name} {X.shape}", scale(X), y
    for n in (100, 500, 2000, 20_000):
        if n <= most:
            X, y = datasets.moons(n, noise=0.3, seed=seed)
            yield f"moons {X.shape}", scale(X), y
            yield f"simulated {(n, 20)}", *simulated(n, seed)


def cases(most, seed):
    """Each table with a linear, a cubic and an RBF kernel, at scikit-learn's default scale."""
    for name, X, y in tables(most, seed):
        gamma = 1 / X.shape[1]
        cubic = {"kernel": "poly", "degree": 3, "gamma": 1, "coef0": 1}
        yield Case(f"{name} linear", X, y, svm.Linear(), {"kernel": "linear"})
        yield Case(f"{name} cubic", X * gamma**0.5, y, svm.Polynomial(3), cubic)
        yield Case(f"{name} RBF", X, y, svm.RBF(gamma), {"gamma": gamma})

"""Pieces of random test inputs.

The numbers are small multiples of one half. They are easy to read in a verdict, their sums and
products are exact, and they often land exactly on a boundary, such as a score of 0.
"""

from typing import Any

import numpy as np
from numpy.random import Generator

from svm_course.kernels import RBF, Kernel, Linear, Polynomial


def halves(rng: Generator, *shape: int) -> Any:
    """An array of numbers from -3 to 3, or one such number if no shape is given."""
    return rng.integers(-6, 7, shape or None) / 2


def size(rng: Generator, least: int, most: int) -> int:
    return int(rng.integers(least, most + 1))


def one_of(rng: Generator, *options: Any) -> Any:
    return options[rng.integers(len(options))]


def positive(rng: Generator) -> float:
    """A value for a price, a width or a rate."""
    return one_of(rng, 0.125, 0.25, 0.5, 1.5, 2.0, 5.0)


def labels(rng: Generator, n: int) -> np.ndarray:
    """Labels of -1 and +1 in any order, with both present."""
    return rng.permutation([-1.0, 1.0, *rng.choice([-1.0, 1.0], n - 2)])


def labeled_points(rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """X and y, with up to seven points and four features."""
    n = size(rng, 2, 7)
    return halves(rng, n, size(rng, 1, 4)), labels(rng, n)


def hyperplane_and_points(rng: Generator) -> tuple[np.ndarray, float, np.ndarray, np.ndarray]:
    """w, b, X and y. The hyperplane has nothing to do with the labels."""
    X, y = labeled_points(rng)
    while not (w := halves(rng, X.shape[1])).any():
        pass
    return w, halves(rng), X, y


def old_and_new_points(rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """Two sets of points with the same features."""
    p = size(rng, 1, 4)
    return halves(rng, size(rng, 2, 5), p), halves(rng, size(rng, 1, 4), p)


def scattered(rng: Generator, *shape: int) -> np.ndarray:
    """Normal numbers to two decimals, for a task whose answer a tie would leave open."""
    return rng.normal(size=shape).round(2)


def kernel(rng: Generator) -> Kernel:
    return one_of(rng, Linear(), Polynomial(2), RBF(0.25))

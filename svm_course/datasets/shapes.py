"""Simulated teaching shapes. The same seed gives the same points.

Classes are balanced, and the rows take them in turn, so the first rows are balanced too.
"""

import math

import numpy as np

from svm_course._support.inputs import not_negative, positive, whole
from svm_course.tables.table import Table

_DIAGONAL = np.array([1.0, 1.0]) / math.sqrt(2)
_ANTIDIAGONAL = np.array([1.0, -1.0]) / math.sqrt(2)
_AXES = ("x₁", "x₂")


def blobs(n: int = 40, gap: float = 1.0, seed: int = 0) -> Table:
    """Two clouds on either side of an empty strip of width `gap`, so the margin is ≥ gap / 2."""
    gap = positive(gap, "gap")
    y, rng = _signs(n), np.random.default_rng(seed)
    depth = rng.rayleigh(0.6, len(y))
    across = y * (gap / 2 + depth - depth.min())
    X = np.outer(across, _DIAGONAL) + np.outer(rng.normal(0, 0.7, len(y)), _ANTIDIAGONAL)
    return Table(X, y, _AXES, "blobs")


def overlap(n: int = 100, separation: float = 2.0, seed: int = 0) -> Table:
    """Two Gaussians of unit variance whose means are `separation` apart.

    The Bayes rule is sign(x₁ + x₂), and its risk is Φ(−separation / 2).
    """
    separation = not_negative(separation, "separation")
    y, rng = _signs(n), np.random.default_rng(seed)
    return Table(_jitter(np.outer(y * separation / 2, _DIAGONAL), 1.0, rng), y, _AXES, "overlap")


def moons(n: int = 100, noise: float = 0.15, seed: int = 0) -> Table:
    """Two interlocking half circles, blurred by Gaussian noise of standard deviation `noise`."""
    y, rng = _signs(n), np.random.default_rng(seed)
    upper = _polar(1.4, rng.uniform(0, math.pi, len(y))) - [0.7, 0.35]
    return Table(_jitter(-y[:, None] * upper, noise, rng), y, _AXES, "moons")


def rings(n: int = 100, noise: float = 0.12, seed: int = 0) -> Table:
    """A ring of radius 0.8 (class −1) inside a ring of radius 2 (class +1)."""
    y, rng = _signs(n), np.random.default_rng(seed)
    X = _polar(np.where(y > 0, 2.0, 0.8), 2 * math.pi * _spread(len(y), rng))
    return Table(_jitter(X, noise, rng), y, _AXES, "rings")


def xor(n: int = 100, noise: float = 0.35, seed: int = 0) -> Table:
    """Four clouds at (±1, ±1), labeled by the product of their center's coordinates."""
    y, rng = _signs(n), np.random.default_rng(seed)
    first = np.resize([1.0, 1.0, -1.0, -1.0], len(y))
    return Table(_jitter(np.column_stack([first, first * y]), noise, rng), y, _AXES, "xor")


def spirals(n: int = 200, turns: float = 1.5, noise: float = 0.05, seed: int = 0) -> Table:
    """Two arms that wind `turns` times around each other."""
    turns = positive(turns, "turns")
    y, rng = _signs(n), np.random.default_rng(seed)
    # The outer turns are longer, so they get more of the points.
    along = _spread(len(y), rng) ** 0.7
    X = _polar(y * (0.25 + 2 * along), 2 * math.pi * turns * along)
    return Table(_jitter(X, noise, rng), y, _AXES, "spirals")


def clusters(n: int = 90, classes: int = 3, noise: float = 0.45, seed: int = 0) -> Table:
    """Gaussian clouds labeled 0, 1, 2, ..., their centers evenly spaced on a circle."""
    classes = whole(classes, "classes", least=2)
    y, rng = np.arange(whole(n, "n", least=classes)) % classes, np.random.default_rng(seed)
    centers = _polar(1.6, math.pi / 2 + 2 * math.pi * y / classes)
    return Table(_jitter(centers, noise, rng), y, _AXES, "clusters")


def patients(n: int = 40, noise: float = 0.0, seed: int = 0) -> Table:
    """Simulated heights and weights. A drug works (+1) on those who are light for their height.

    Before rounding, the classes lie 3 kg or more off the line weight = 75 + 0.8 (height − 172).
    `noise` is the standard deviation, in kg, of an error added to the weights; it makes them mix.
    """
    y, rng = _signs(n), np.random.default_rng(seed)
    height = rng.normal(172, 9, len(y)).clip(150, 198)
    excess = -y * (3 + rng.rayleigh(6, len(y)).clip(max=18))
    weight = _jitter(75 + 0.8 * (height - 172) + excess, noise, rng)
    X = np.column_stack([height, weight]).round(1)
    return Table(X, y, ("height (cm)", "weight (kg)"), "patients", "Simulated.", "drug worked")


def wave(n: int = 60, noise: float = 0.15, seed: int = 0) -> Table:
    """A regression problem: y = sin(2x) + x/3 + noise, with x increasing from −3 to 3."""
    n = whole(n, "n", least=2)
    rng = np.random.default_rng(seed)
    x = 6 * np.sort(_spread(n, rng)) - 3
    y = _jitter(np.sin(2 * x) + x / 3, noise, rng)
    return Table(x[:, None], y, ("x",), "wave", label_name="y")


def _signs(n: int) -> np.ndarray:
    return 2 * (np.arange(whole(n, "n", least=2)) % 2) - 1


def _spread(n: int, rng: np.random.Generator) -> np.ndarray:
    """Uniform numbers in [0, 1) that leave no long hole in either class's curve."""
    slots = math.ceil(n / 2)
    return (np.repeat(rng.permutation(slots), 2)[:n] + rng.random(n)) / slots


def _polar(radius: float | np.ndarray, angle: np.ndarray) -> np.ndarray:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _jitter(values: np.ndarray, noise: float, rng: np.random.Generator) -> np.ndarray:
    return values + rng.normal(0, not_negative(noise, "noise"), values.shape)

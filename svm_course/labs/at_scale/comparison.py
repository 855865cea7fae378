"""A linear SVM on explicit features, set beside the exact RBF machine that it imitates."""

from dataclasses import dataclass
from typing import Any

import numpy as np

import svm_course as svm
from svm_course import drawing as draw
from svm_course.drawing.fields import LevelSets, grid
from svm_course.labs.kit import Data

C = 10.0


@dataclass(frozen=True)
class Exact:
    """The exact machine's Gram matrix, and its scores on a grid over the lab's window."""

    K: np.ndarray
    xs: np.ndarray
    ys: np.ndarray
    scores: np.ndarray

    def boundaries(self, scores: np.ndarray) -> list[Any]:
        """The boundary of other scores on the same grid, over the exact boundary."""
        exact, other = (LevelSets(self.xs, self.ys, f).at(0) for f in (self.scores, scores))
        return [
            draw.Line(exact, color="accent", width=2, dash="dashed", label="exact machine"),
            draw.Line(other, width=2.2, label="linear SVM on the features"),
        ]


def exact_machine(data: Data, gamma: float) -> Exact:
    kernel = svm.RBF(gamma)
    xs, ys = grid(data.xlim, data.ylim, 72)
    sol = svm.fit(data.X, data.y, C=C, kernel=kernel)
    return Exact(kernel(data.X, data.X), xs, ys, sol.decision_grid(xs, ys))


def gram_error(K: np.ndarray, features: np.ndarray) -> float:
    """The root mean square difference between K and the inner products of the features."""
    return float(np.sqrt(np.mean((K - features @ features.T) ** 2)))

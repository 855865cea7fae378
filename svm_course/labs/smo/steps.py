"""The variables of an unfinished run of SMO, for the labs that take its steps one by one."""

import numpy as np

import svm_course as svm
from svm_course.exact.state import b_range
from svm_course.labs.kit import Data

Arrays = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]


class Walk:
    """The variables of SMO on a lab's data, starting from β = 0."""

    def __init__(self, data: Data, C: float, kernel: svm.Kernel) -> None:
        self.data, self.C, self.kernel, self.y = data, C, kernel, data.signs
        self.beta, self.residual = np.zeros(len(self.y)), self.y.copy()
        self.lower, self.upper = np.minimum(C * self.y, 0), np.maximum(C * self.y, 0)
        self.gram = kernel(data.X)
        self.arrays: Arrays = self.gram, self.beta, self.lower, self.upper, self.residual

    @property
    def violation(self) -> float:
        """The largest slope of a pair that has room to move."""
        lo, hi = b_range(*self.arrays[1:])
        return max(lo - hi, 0.0)

    @property
    def value(self) -> float:
        """The dual objective."""
        return float(self.beta @ (self.y + self.residual)) / 2

    def classifier(self, beta: np.ndarray) -> svm.Solution:
        """The classifier for this β, with the b that costs the least hinge loss."""
        # That b has as many residuals y − Kβ below it as there are positive points.
        residual, positives = np.sort(self.y - self.gram @ beta), int((self.y > 0).sum())
        b = residual[positives - 1 : positives + 1].mean()
        return svm.candidate(self.data.X, self.data.y, abs(beta), b, C=self.C, kernel=self.kernel)

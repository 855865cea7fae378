"""What every estimate from held-out points reports."""

import numpy as np

from svm_course._support.display import Tabular


class HeldOut(Tabular):
    """A verdict on each point, from a model that did not see it."""

    mistakes: np.ndarray

    @property
    def errors(self) -> int:
        """The number of mistakes."""
        return int(self.mistakes.sum())

    @property
    def error_rate(self) -> float:
        """The fraction of points that are mistakes, which estimates the risk."""
        return float(self.mistakes.mean())

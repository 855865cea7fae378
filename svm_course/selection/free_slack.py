"""The soft margin when slack costs nothing."""

import dataclasses

import numpy as np

from svm_course.exact.state import heavier_label
from svm_course.problem import Problem
from svm_course.solution import Solution


def at_price_zero(problem: Problem) -> Solution:
    """The limit as C falls to 0: w = 0, with the b that uses least slack.

    That b is the label of the larger class, and the slack is twice the size of the smaller one.
    """
    b, (n, p) = heavier_label(problem), problem.X.shape
    free = dataclasses.replace(problem, C=0.0)
    return Solution.of(free, np.zeros(n), b, np.zeros(p), (b, b) if b else (-1.0, 1.0))

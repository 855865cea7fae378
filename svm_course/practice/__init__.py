"""Fresh problems without end: `practice.another(4)`, `practice.review()`, `practice.problem(kind)`.

The other names here are for writing a problem family: see docs/homework.md.
"""

from svm_course.practice.authoring import family, require, several
from svm_course.practice.catalog import kinds, problem
from svm_course.practice.drill import another, review
from svm_course.practice.notation import tex
from svm_course.practice.question import Problem, Question

__all__ = [
    "Problem", "Question", "another", "family", "kinds", "problem", "require", "review", "several",
    "tex",
]  # fmt: skip

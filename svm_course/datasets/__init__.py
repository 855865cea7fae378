"""Data for the lessons: simulated shapes, real data sets and the student's own table."""

from svm_course.datasets.real import (
    breast_cancer,
    diabetes,
    digits,
    iris,
    penguins,
    penguins_csv,
    wine,
)
from svm_course.datasets.shapes import (
    blobs,
    clusters,
    moons,
    overlap,
    patients,
    rings,
    spirals,
    wave,
    xor,
)
from svm_course.tables.advice import AmbiguityError
from svm_course.tables.sheet import Sheet, read_sheet, read_table
from svm_course.tables.table import Table

__all__ = [
    "AmbiguityError",
    "Sheet",
    "Table",
    "blobs",
    "breast_cancer",
    "clusters",
    "diabetes",
    "digits",
    "iris",
    "moons",
    "overlap",
    "patients",
    "penguins",
    "penguins_csv",
    "read_sheet",
    "read_table",
    "rings",
    "spirals",
    "wave",
    "wine",
    "xor",
]

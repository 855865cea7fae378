"""Kernels: inner products in a feature space that need never be built.

To add one, subclass `Kernel` from `base`, as `linear` does. Then export it here and in
`svm_course/__init__.pyi`.
"""

from svm_course.kernels.base import Kernel, Pairwise, as_kernel
from svm_course.kernels.linear import Linear
from svm_course.kernels.named import kernel_of_svc
from svm_course.kernels.polynomial import Polynomial
from svm_course.kernels.powered import PoweredExponential
from svm_course.kernels.precomputed import Precomputed
from svm_course.kernels.rbf import RBF
from svm_course.kernels.spectrum import Spectrum

__all__ = [
    "RBF",
    "Kernel",
    "Linear",
    "Pairwise",
    "Polynomial",
    "PoweredExponential",
    "Precomputed",
    "Spectrum",
    "as_kernel",
    "kernel_of_svc",
]

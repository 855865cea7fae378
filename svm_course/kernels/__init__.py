"""Kernels: inner products in a feature space that need never be built."""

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

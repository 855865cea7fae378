"""The kernels that scikit-learn names by a word."""

from typing import Any

from svm_course.kernels.linear import Linear
from svm_course.kernels.polynomial import Polynomial
from svm_course.kernels.precomputed import Precomputed
from svm_course.kernels.rbf import RBF


def kernel_of_svc(kernel: Any, gamma: float, degree: int, coef0: float) -> Any:
    """The course's kernel for scikit-learn's name and parameters. A function stays as it is."""
    match kernel:
        case "linear":
            return Linear()
        case "precomputed":
            return Precomputed()
        case "rbf":
            return RBF(gamma)
        case "poly" if coef0 < 0:
            raise ValueError(f"coef0 is {coef0}, but a valid polynomial kernel needs 0 or more.")
        case "poly":  # (γ·x·z + c)ᵈ = γᵈ·(x·z + c/γ)ᵈ
            unscaled = Polynomial(degree, coef0 / gamma)
            return unscaled if gamma == 1 else float(gamma) ** degree * unscaled
        case str():
            raise ValueError(
                f"The kernel {kernel!r} is not one that is sure to be positive semidefinite. "
                "Use 'linear', 'poly', 'rbf' or 'precomputed', or a kernel of the course."
            )
    return kernel

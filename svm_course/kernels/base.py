"""What every kernel can do, and how a caller's own function becomes one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from numbers import Real
from typing import Any

import numpy as np

from svm_course._support.inputs import (
    as_objects,
    as_points,
    column_names,
    in_order,
    is_sparse,
    positive,
    whole,
)

TILE = 2**16  # entries of a kernel matrix made at a time: few enough to stay in the CPU's cache


def tiles(length: int, width: int, least: int = 0) -> Iterator[slice]:
    """Cut `length` rows of `width` entries into pieces of bounded size."""
    step = max(32, least, TILE // max(width, 1))
    return (slice(start, start + step) for start in range(0, length, step))


class GramRows(np.ndarray):
    """Rows of kernel values. A last column gives each point's own position, or −1 if it is new.

    Then k(x, z) is the entry of x's row at z's position. So a fold or a pair of classes can be
    picked out by rows alone, as with any other kernel.
    """


class Kernel:
    """k(X, Z) is the matrix of k(xᵢ, zⱼ), and k(X) is the Gram matrix k(X, X).

    Kernels can be added to or multiplied by each other or a positive number, and raised to a
    whole power. A new kernel needs only `matrix`; the other methods are there for speed.
    """

    __array_ufunc__ = None  # so that a NumPy scalar times a kernel comes to __rmul__

    @property
    def proven(self) -> bool:
        """Whether a theorem says that it is positive semidefinite. If not, solvers check."""
        return False

    @property
    def separates_all(self) -> bool:
        """Whether it is known to separate distinct points however they are labeled."""
        return False

    def matrix(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        """k(X, Z), as a new array, for inputs that are already checked."""
        raise NotImplementedError

    def inputs(self, X: Any, name: str = "X") -> np.ndarray:
        """Check X, and return it as the array that `matrix` takes."""
        return as_points(X, name, sparse=True)

    def inputs_like(self, X: np.ndarray, Z: Any, name: str = "Z") -> np.ndarray:
        """Check new points, and give them the form of X: dense or sparse vectors, or objects."""
        points: Any = as_points(Z, name, sparse=True) if X.ndim == 2 else as_objects(Z, name)
        if is_sparse(points) != is_sparse(X):
            points = type(X)(points) if is_sparse(X) else points.toarray()
        if X.ndim == 1 and len(points):
            self.inputs(points, name)
        if points.shape[1:] != X.shape[1:]:
            raise ValueError(
                f"X has shape {X.shape}, but {name} has shape {points.shape}. "
                f"Give {name} the same columns as X."
            )
        return points

    def __call__(self, X: Any, Z: Any = None) -> np.ndarray:
        X, Z = self.inputs(X), in_order(Z, column_names(X))
        return self.matrix(X, X if Z is None else self.inputs_like(X, Z))

    def against(self, Z: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        """The function X ↦ k(X, Z), with any work that concerns Z alone done once."""
        return lambda X: self.matrix(X, Z)

    def gram(self, X: np.ndarray, precision: type = float) -> np.ndarray:
        """k(X, X). Where that saves time, half of it is computed and the rest is mirrored."""
        n, side = len(X), 1024 if is_sparse(X) else 256  # Slices of a sparse matrix are slow.
        if n <= 2.5 * side:
            return self.matrix(X, X).astype(precision, copy=False)
        K: np.ndarray = np.empty((n, n), precision)
        parts = [slice(start, start + side) for start in range(0, n, side)]
        for k, columns in enumerate(parts):
            rows_of = self.against(X[columns])
            for rows in parts[k:]:
                K[rows, columns] = tile = rows_of(X[rows])
                K[columns, rows] = tile.T
        return K

    def diagonal(self, X: np.ndarray) -> np.ndarray:
        """k(xᵢ, xᵢ) for each point."""
        parts = (X[part] for part in tiles(len(X), TILE))
        return np.concatenate([self.matrix(part, part).diagonal() for part in parts])

    def expand(self, X: np.ndarray, centers: np.ndarray, beta: np.ndarray) -> np.ndarray:
        """Σⱼ βⱼ k(x, centerⱼ) at each point x, in bounded memory. β may have several columns."""
        values = np.zeros((len(X), *beta.shape[1:]))
        if len(X) and len(centers):
            rows = self.against(centers)
            # Each tile reads all the centers again, so points with many features get larger tiles.
            for part in tiles(len(X), len(centers), least=min(X.size // len(X), 512)):
                values[part] = rows(X[part]) @ beta
        return values

    def expand_on_grid(
        self, xs: np.ndarray, ys: np.ndarray, centers: np.ndarray, beta: np.ndarray
    ) -> np.ndarray:
        """`expand` over a grid in the plane, with a row for each of `ys`."""
        return self.expand(grid_points(xs, ys), centers, beta).reshape(len(ys), len(xs))

    def prefers_features(self, X: np.ndarray, hard: bool) -> bool:
        """Whether solvers should use `features`, which keep twice the digits of a Gram matrix."""
        return False

    def features(self, X: np.ndarray) -> np.ndarray:
        """The feature map: a matrix Φ with ΦΦᵀ = k(X, X)."""
        raise ValueError(f"{self} does not build its features. Use its Gram matrix, kernel(X).")

    def project(self, X: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """w·φ(x) at each point x, in bounded memory."""
        values = np.empty(len(X))
        for part in tiles(len(X), len(weights)):
            values[part] = self.features(X[part]) @ weights
        return values

    def project_on_grid(self, xs: np.ndarray, ys: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """`project` over a grid in the plane, with a row for each of `ys`."""
        return self.project(grid_points(xs, ys), weights).reshape(len(ys), len(xs))

    def __add__(self, other: Any) -> "Kernel":
        if not isinstance(other, Real):
            return Sum(self, as_kernel(other))
        return self if other == 0 else Scaled(1.0, self, positive(other, "constant"))

    def __pow__(self, power: int) -> "Kernel":
        return reduce(Product, [self] * whole(power, "power"))

    def __mul__(self, other: Any) -> "Kernel":
        if callable(other):
            return Product(self, as_kernel(other))
        return Scaled(positive(other, "factor"), self)

    __radd__ = __add__
    __rmul__ = __mul__


class AxisProduct(Kernel):
    """A kernel that is a product of one factor for each feature, and has k(x, x) = 1."""

    separates_all = True

    def diagonal(self, X: np.ndarray) -> np.ndarray:
        return np.ones(len(X))

    def expand_on_grid(
        self, xs: np.ndarray, ys: np.ndarray, centers: np.ndarray, beta: np.ndarray
    ) -> np.ndarray:
        """With one factor for each axis, a grid is a matrix product."""
        across = self.matrix(centers[:, :1], xs[:, None])
        down = self.matrix(ys[:, None], centers[:, 1:])
        return (down * beta) @ across


def grid_points(xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """Every (x, y), one to a row, with x changing fastest."""
    return np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])


def as_kernel(kernel: Any) -> Kernel:
    """Accept a kernel, or any function k(X, Z) that returns a matrix."""
    if isinstance(kernel, Kernel):
        return kernel
    if isinstance(kernel, type) or not callable(kernel):
        raise ValueError(
            f"{kernel!r} is not a kernel. Pass Linear(), Polynomial(degree=2), RBF(gamma=1.0), "
            "or a function k(X, Z) that returns a matrix."
        )
    return Custom(kernel)


@dataclass(frozen=True, repr=False)
class Custom(Kernel):
    """A caller's function k(X, Z) → matrix, on vectors or on strings."""

    function: Callable[[Any, Any], Any]

    def inputs(self, X: Any, name: str = "X") -> np.ndarray:
        is_text = not hasattr(X, "columns") and not is_sparse(X) and hasattr(X, "__len__")
        if is_text and len(X) > 0 and all(isinstance(x, str) for x in X):
            return as_objects(X, name)
        return as_points(X, name, sparse=True)

    def _evaluate(self, X: np.ndarray, Z: np.ndarray) -> Any:
        return self.function(X.copy(), Z.copy())  # it may write to its arguments

    def matrix(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        values = self._evaluate(X, Z)
        values = np.array(values.toarray() if is_sparse(values) else values, float, order="C")
        if values.shape != (len(X), len(Z)):
            raise ValueError(
                f"The kernel {self} returned shape {values.shape} for {len(X)} and {len(Z)} "
                f"points, where ({len(X)}, {len(Z)}) is needed: one entry for each pair. If it "
                "compares two single points, wrap it as Pairwise(function)."
            )
        if not np.isfinite(values).all():
            raise ValueError(
                f"The kernel {self} returned NaN or infinity. Look for an overflow, a division "
                "by zero or the root of a negative number in it."
            )
        return values

    def __repr__(self) -> str:
        return getattr(self.function, "__name__", type(self.function).__name__)


@dataclass(frozen=True, repr=False)
class Pairwise(Custom):
    """A kernel from a function k(x, z) → number of two single inputs: strings, sets, anything."""

    def inputs(self, X: Any, name: str = "X") -> np.ndarray:
        return as_points(X, name) if getattr(X, "ndim", 1) == 2 else as_objects(X, name)

    def _evaluate(self, X: np.ndarray, Z: np.ndarray) -> Any:
        return [[self.function(x, z) for z in Z] for x in X] or np.empty((0, len(Z)))

    def diagonal(self, X: np.ndarray) -> np.ndarray:
        return np.array([self.matrix(x, x).item() for x in X[:, None]])


@dataclass(frozen=True, repr=False)
class _Combination(Kernel):
    left: Kernel
    right: Kernel

    @property
    def proven(self) -> bool:
        return self.left.proven and self.right.proven

    def inputs(self, X: Any, name: str = "X") -> np.ndarray:
        points = self.left.inputs(X, name)
        also = self.right.inputs(points if points.ndim == 2 else list(points), name)
        if isinstance(points, GramRows) or isinstance(also, GramRows):
            raise ValueError(
                "Precomputed() cannot be combined with a kernel. Combine the Gram matrices instead."
            )
        return also


class Sum(_Combination):
    """k₁ + k₂: the two feature maps side by side."""

    def matrix(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        return self.left.matrix(X, Z) + self.right.matrix(X, Z)

    @property
    def separates_all(self) -> bool:
        return self.left.separates_all or self.right.separates_all

    def __repr__(self) -> str:
        return f"({self.left} + {self.right})"


class Product(_Combination):
    """k₁·k₂: every feature of one times every feature of the other."""

    def matrix(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        return self.left.matrix(X, Z) * self.right.matrix(X, Z)

    def __repr__(self) -> str:
        return f"{self.left} * {self.right}"


@dataclass(frozen=True, repr=False)
class Scaled(Kernel):
    """c·k + a for c > 0 and a ≥ 0: every feature stretched by √c, and one more that is √a."""

    factor: float
    kernel: Kernel
    constant: float = 0.0

    @property
    def proven(self) -> bool:
        return self.kernel.proven

    @property
    def separates_all(self) -> bool:
        return self.kernel.separates_all

    def inputs(self, X: Any, name: str = "X") -> np.ndarray:
        return self.kernel.inputs(X, name)

    def inputs_like(self, X: np.ndarray, Z: Any, name: str = "Z") -> np.ndarray:
        return self.kernel.inputs_like(X, Z, name)

    def matrix(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        return self.factor * self.kernel.matrix(X, Z) + self.constant

    def diagonal(self, X: np.ndarray) -> np.ndarray:
        return self.factor * self.kernel.diagonal(X) + self.constant

    def __repr__(self) -> str:
        scaled = f"{self.factor:g} * " * (self.factor != 1) + repr(self.kernel)
        return f"({scaled} + {self.constant:g})" if self.constant else scaled

"""The Gram matrix of a training set, served in pieces so that memory stays bounded."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from svm_course._support.inputs import is_sparse, require_dense
from svm_course._support.machine_code import store
from svm_course.exact.loops import add_rows, gather
from svm_course.kernels import Kernel
from svm_course.kernels.base import tiles
from svm_course.kernels.definite import require_in_range, require_psd
from svm_course.problem import frozen

SMALL = 600  # Up to this many points, the whole Gram matrix is computed at once.
CACHE_ENTRIES = 4 * 10**7  # 320 MB of kernel rows
FEW_POINTS = 2500  # Up to this many points K takes 50 MB, and is always worth keeping.
# With the first number of features, a kernel value is computed as fast as it is fetched from main
# memory. With the second, it is still not worth a cache that can hold only some of the rows.
VERY_FEW_FEATURES, FEW_FEATURES = 8, 50


class Gram:
    """K = k(X, X). `lengths` holds each point's norm in feature space."""

    is_small = False  # whether working on all of K at once is quicker than choosing a part
    keeps_all = False  # whether all of K is kept once it has been computed
    may_be_rough = False  # whether SMO may be given K in single precision
    last: np.ndarray | None = None  # the indices of the latest block, which is kept
    is_rough = False  # whether that block is in single precision

    def __init__(self, kernel: Kernel, X: np.ndarray, diagonal: np.ndarray) -> None:
        self.kernel, self.X = kernel, X
        self.lengths = np.sqrt(np.abs(diagonal))
        self.fits = len(X) ** 2 <= CACHE_ENTRIES  # whether all of K can be kept
        self.longest = float(self.lengths.max())
        require_in_range(kernel, self.longest)

    @cached_property
    def lift(self) -> float:
        """The median length of a point in feature space, which is the scale of the data.

        The programs divide the points by it. The finishing step lifts them into one more dimension,
        by a constant feature of this size.
        """
        middle = len(self.lengths) // 2
        return float(np.partition(self.lengths, middle)[middle] or self.longest or 1.0)

    def at_unit_size(self) -> np.ndarray:
        """The whole of K, for points that are shrunk by `lift` to a typical length of 1."""
        return self.block(np.arange(len(self.X))) / self.lift**2

    def block(self, indices: np.ndarray, rough: bool = False) -> np.ndarray:
        """K on the given rows and the same columns, for sorted indices. Do not write to it.

        A `rough` block is in single precision.
        """
        if indices is not self.last or rough != self.is_rough:
            self.last, self._last_block = None, np.empty(0)  # This frees memory for the new one.
            made = self.kernel.gram(self.X[indices], np.float32) if rough else self._block(indices)
            self.last, self._last_block, self.is_rough = indices, made, rough
        return self._last_block

    def _block(self, indices: np.ndarray) -> np.ndarray:
        raise NotImplementedError


class FeatureGram(Gram):
    """K = ΦΦᵀ for explicit features. Since Σβ is fixed, moving the origin changes only b."""

    def __init__(self, kernel: Kernel, X: np.ndarray) -> None:
        features = kernel.features(X)
        require_dense(features, "The primal program")
        with np.errstate(over="ignore", invalid="ignore"):
            self.origin, moved = _centered(features)
            # Freezing a view leaves the caller's own array writable.
            self.features = frozen(np.ascontiguousarray(moved).view())
            super().__init__(kernel, X, np.einsum("ij,ij->i", self.features, self.features))
        self.is_small = self.fits and len(X) <= features.shape[1]  # K is no larger than Φ.

    @cached_property
    def _whole(self) -> np.ndarray:
        return self.features @ self.features.T

    def _block(self, indices: np.ndarray) -> np.ndarray:
        if self.fits and len(indices) == len(self.X):
            return self._whole
        rows = self.features[indices]
        # Without a copy NumPy computes one triangle and mirrors it, which pays for many features.
        return rows @ (rows.T if rows.shape[1] > 100 else rows.T.copy())


def _centered(features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """An origin among the points, and their features as seen from it."""
    if features.size >= 10**6 and len(features) >= 64:
        # A large copy is spared if, in a sample, each feature has a few values on either side of 0.
        sample = np.sort(features[:: len(features) // 32], axis=0)
        if (sample[2] <= 0).all() and (sample[-3] >= 0).all():
            return np.zeros(features.shape[1]), features
    # The origin is a data point rather than the mean, so that round numbers stay round.
    spread = features - features.mean(axis=0)
    origin = features[np.einsum("ij,ij->i", spread, spread).argmin()].copy()
    return origin, np.subtract(features, origin, out=spread)


class KernelGram(Gram):
    """K from the kernel itself, with a cache of the rows that have been needed."""

    def __init__(self, kernel: Kernel, X: np.ndarray, matrix: np.ndarray | None = None) -> None:
        """`matrix` is the whole of K, if the caller has it already."""
        require_psd(kernel, X)
        super().__init__(kernel, X, kernel.diagonal(X))
        self.is_small, self.may_be_rough = len(X) <= SMALL, self.longest < 1e15
        if matrix is None and not self.is_small:
            self.forget()
        else:
            self._cache = kernel.gram(X) if matrix is None else matrix
            self._slot, self._used, self.keeps_all = np.arange(len(X)), len(X), True

    @cached_property
    def _rows_of(self) -> Callable[[np.ndarray], np.ndarray]:
        return self.kernel.against(self.X)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_rows_of"}

    def forget(self) -> None:
        """Empty the cache. Its memory is claimed only as rows are written."""
        n = len(self.X)
        room = 0 if self._is_cheap() else min(n, CACHE_ENTRIES // n)
        self._cache, self._slot, self._used = np.empty((room, n)), np.full(n, -1), 0
        self.keeps_all = room == n

    def _is_cheap(self) -> bool:
        """Whether kernel values are better computed again than cached. That takes machine code."""
        X, most = self.X, VERY_FEW_FEATURES if self.fits else FEW_FEATURES
        formula = self.kernel.proven and X.ndim == 2 and not is_sparse(X)
        return len(X) > FEW_POINTS and formula and X.shape[1] <= most and store.is_ready()

    def _keep(self, indices: np.ndarray) -> None:
        """Compute and cache these rows while there is room. `_slot` is −1 for an uncached row."""
        if self._used == len(self._cache):
            return
        new = indices[self._slot[indices] < 0][: len(self._cache) - self._used]
        for part in tiles(len(new), len(self.X), least=min(self.X.size // len(self.X), 256)):
            rows = new[part]
            slots = np.arange(self._used, self._used + len(rows))
            self._cache[slots[0] : slots[-1] + 1] = self._rows_of(self.X[rows])
            self._slot[rows] = slots
            self._used += len(rows)

    def _block(self, indices: np.ndarray) -> np.ndarray:
        if len(indices) == len(self.X) and self.keeps_all:
            if self._used < len(self.X) or (self._slot != indices).any():
                self.forget()  # Making the rows again puts them in order.
                self._cache = self.kernel.gram(self.X)
                self._slot, self._used = np.arange(len(self.X)), len(self.X)
            return self._cache
        return self.entries(indices)

    def entries(self, indices: np.ndarray) -> np.ndarray:
        """`block` as a new array, for indices in any order and with repeats."""
        if not len(self._cache):
            return self.kernel.gram(self.X[indices])
        if self.keeps_all and 4 * len(indices) > len(self.X) > self._used:
            # The cache has room for all of K, and most of these rows will soon be needed whole.
            self._keep(np.unique(indices))
        slots, block = self._slot[indices], np.empty((len(indices), len(indices)))
        gather(block, self._cache, slots, indices, 0.0)
        if self._used < len(self.X) and len(missing := np.flatnonzero(slots < 0)):
            points = self.X[indices]
            rows_of = self.kernel.against(points)
            for part in tiles(len(missing), len(indices)):
                block[missing[part]] = rows_of(points[missing[part]])
        return block

    def times(
        self, indices: np.ndarray, values: np.ndarray, lasting: Callable[[], np.ndarray]
    ) -> np.ndarray:
        """K[:, indices] @ values.

        If the cache cannot hold all of K, it keeps only the rows that are likely to be needed
        again. `lasting()` gives those, as a mask over `indices`.
        """
        last = None if len(self._cache) or self.is_rough else self.last
        if last is not None and np.isin(indices, last).all():
            return self._times_within(last, indices, values)
        self._keep(indices if self.keeps_all else indices[lasting()])
        product = np.zeros(len(self.X))
        slots = self._slot[indices]
        if self._used < len(self.X) and (missing := slots < 0).any():
            product = self.kernel.expand(self.X, self.X[indices[missing]], values[missing])
            slots, values = slots[~missing], values[~missing]
        add_rows(product, self._cache, slots, values)
        return product

    def _times_within(self, held: np.ndarray, indices: np.ndarray, values: np.ndarray) -> Any:
        """`times` for indices among those `held` in the latest block, whose values it reuses."""
        product, part = np.empty(len(self.X)), np.zeros(len(held))
        add_rows(part, self.block(held), np.searchsorted(held, indices), values)
        others = np.delete(np.arange(len(self.X)), held)
        product[held] = part
        product[others] = self.kernel.expand(self.X[others], self.X[indices], values)
        return product


class RepeatedGram(KernelGram):
    """K for the points X[rows], where a point that is named twice has its row computed once."""

    def __init__(self, distinct: KernelGram, rows: np.ndarray) -> None:
        Gram.__init__(self, distinct.kernel, distinct.X[rows], distinct.lengths[rows] ** 2)
        self.distinct, self.rows, self.may_be_rough = distinct, rows, distinct.may_be_rough

    def forget(self) -> None:
        self.distinct.forget()

    def _block(self, indices: np.ndarray) -> np.ndarray:
        return self.distinct.entries(self.rows[indices])

    def times(
        self, indices: np.ndarray, values: np.ndarray, lasting: Callable[[], np.ndarray]
    ) -> np.ndarray:
        points, place = np.unique(self.rows[indices], return_inverse=True)
        product = self.distinct.times(
            points,
            np.bincount(place, values).astype(float),
            lambda: np.bincount(place, lasting()) > 0,
        )
        return product[self.rows]


def gram_of(kernel: Kernel, X: np.ndarray, hard: bool = False) -> Gram:
    """The form of K that suits this kernel and these points."""
    return FeatureGram(kernel, X) if kernel.prefers_features(X, hard) else KernelGram(kernel, X)


def gram_of_rows(kernel: Kernel, X: np.ndarray, rows: np.ndarray) -> Gram:
    """`gram_of(kernel, X[rows])`, for rows that may repeat."""
    if len(rows) <= max(SMALL, len(X)) or kernel.prefers_features(X[rows], False):
        return gram_of(kernel, X[rows])
    return RepeatedGram(KernelGram(kernel, X), rows)

"""The one shape in which every data set arrives."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svm_course._support.display import Rows, Tabular
from svm_course._support.inputs import listing
from svm_course.tables.names import find_all


@dataclass(frozen=True, eq=False, repr=False)
class Table(Tabular):
    """Points `X`, one a row, and their labels `y`. It unpacks as `X, y = table`.

    Classes are integers or strings. A `y` of floats is a quantity to predict by regression.
    `notes` says what was left out on the way from the source.
    """

    X: np.ndarray
    y: np.ndarray
    feature_names: tuple[str, ...]
    name: str = "table"
    credit: str = ""
    label_name: str = "label"
    notes: tuple[str, ...] = ()

    def __iter__(self) -> Iterator[np.ndarray]:
        return iter((self.X, self.y))

    @property
    def classes(self) -> tuple[Any, ...]:
        """The distinct labels in sort order; none when `y` is a quantity."""
        return () if self.y.dtype.kind == "f" else tuple(np.unique(self.y).tolist())

    def with_features(self, *names: str) -> "Table":
        """Keep the named columns, in the order given."""
        columns = find_all(names, self.feature_names, "feature")
        kept = tuple(self.feature_names[j] for j in columns)
        return replace(self, X=np.ascontiguousarray(self.X[:, columns]), feature_names=kept)

    def with_classes(self, *labels: object) -> "Table":
        """Keep the rows of the named classes."""
        classes = self.classes
        if not classes:
            raise ValueError(f"{self.label_name!r} is a quantity, so there are no classes to pick.")
        kept = [classes[k] for k in find_all(labels, classes, "class")]
        return self._rows(np.isin(self.y, kept))

    def sample(self, n: int, seed: int = 0) -> "Table":
        """Draw `n` rows without replacement. Every class stays, at about its share."""
        strata = np.unique(self.y, return_inverse=True)[1] if self.classes else 0 * self.y
        members = [np.flatnonzero(strata == k) for k in np.unique(strata)]
        if not (isinstance(n, int | np.integer) and len(members) <= n <= len(self.y)):
            raise ValueError(
                f"n must be a whole number from {len(members)} to {len(self.y)}, not {n!r}."
            )
        rng = np.random.default_rng(seed)
        quotas = _quotas(np.array([len(rows) for rows in members]), n)
        drawn = [rng.choice(m, q, replace=False) for m, q in zip(members, quotas, strict=True)]
        return self._rows(np.sort(np.concatenate(drawn)))

    def standardized(self) -> "Table":
        """Give each column mean 0 and standard deviation 1. A constant column becomes 0.

        The units are gone, so "bill length (mm)" becomes "bill length (standardized)".
        """
        varies = np.ptp(self.X, axis=0) > 0
        X = np.zeros(self.X.shape)
        np.divide(self.X - self.X.mean(axis=0), self.X.std(axis=0), out=X, where=varies)
        names = [re.sub(r" \([^()]*\)$", "", name) for name in self.feature_names]
        if len(set(names)) < len(names):  # Their parentheses are what tells these columns apart.
            names = list(self.feature_names)
        return replace(self, X=X, feature_names=tuple(f"{name} (standardized)" for name in names))

    def _rows(self, rows: np.ndarray) -> "Table":
        return replace(self, X=self.X[rows], y=self.y[rows])

    def _table(self) -> tuple[Sequence[object], Rows, str]:
        if self.classes:
            counts = np.unique(self.y, return_counts=True)[1]
            shares = [f"{c} ({n:,})" for c, n in zip(self.classes, counts, strict=True)]
            labels = listing(shares, 12, show=str)
        else:
            labels = f"from {self.y.min():.4g} to {self.y.max():.4g}"
        rows = [
            ("features", listing(self.feature_names, 13, show=str)),
            (self.label_name, labels),
            *(("note", note) for note in self.notes),
            *([("credit", self.credit)] if self.credit else []),
        ]
        n, p = self.X.shape
        return [], rows, f"{self.name}: {n:,} points, {p:,} feature{'s' * (p != 1)}"


def _quotas(sizes: np.ndarray, n: int) -> np.ndarray:
    """Share `n` places among groups by their sizes: one each, then to whoever is owed most."""
    fair = n * sizes / sizes.sum()
    quotas = np.maximum(1, fair.astype(int) - len(sizes))
    while quotas.sum() < n:
        quotas[np.argmax(fair - quotas)] += 1
    return quotas

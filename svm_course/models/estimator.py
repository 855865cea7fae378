"""The exact solver as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

from svm_course._support.inputs import is_sparse, positive
from svm_course.kernels import Precomputed, kernel_of_svc
from svm_course.models.multiclass import elect, one_vs_one


class ExactSVC(ClassifierMixin, BaseEstimator):
    """`SVC` with an exact, certified answer, for pipelines, searches and calibration.

    The parameters and the fitted attributes are `SVC`'s. `kernel` may also be any kernel of the
    course, which then has its own gamma and degree. More than two classes are handled one versus
    one, and tied votes go to the higher score, as with `break_ties=True`.

    After a fit, `solution_` is the `Solution` for two classes. For more it is the result of
    `one_vs_one`, whose `machines` are Solutions.
    """

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: Any = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        class_weight: Any = None,
        decision_function_shape: str = "ovr",
    ) -> None:
        self.C, self.kernel, self.class_weight = C, kernel, class_weight
        self.degree, self.gamma, self.coef0 = degree, gamma, coef0
        self.decision_function_shape = decision_function_shape

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel in ("precomputed", Precomputed())
        tags.input_tags.sparse = not tags.input_tags.pairwise
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train on X and y. A point's price for slack is C times its weight and its class's."""
        if self.decision_function_shape not in ("ovr", "ovo"):
            raise ValueError("decision_function_shape must be 'ovr' or 'ovo'.")
        X, y = validate_data(self, X, y, **self._input_rules(X))
        check_classification_targets(y)
        weight = _check_sample_weight(sample_weight, X)
        gamma = self._width(X, weight) if self.kernel in ("rbf", "poly") else 1.0
        kernel = kernel_of_svc(self.kernel, gamma, self.degree, self.coef0)
        classes, codes = np.unique(y, return_inverse=True)
        factors = self._class_weights(classes, codes, weight)
        self._committee = one_vs_one(X, y, self.C, kernel, None, weight * factors[codes])
        self.classes_, self.class_weight_, self._gamma = classes, factors, gamma
        self._describe(X, codes)
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """f for two classes. For more, a column for each class, or each pair if "ovo"."""
        values = self._values(X)
        if len(self.classes_) == 2:
            return values[:, 0]
        if self.decision_function_shape == "ovo":
            return -values  # SVC counts a pair's first class as the positive one.
        outcome = elect(values, self._committee.contests, len(self.classes_))
        return outcome.votes + outcome.scores / (3 * (np.abs(outcome.scores) + 1))

    def predict(self, X: Any) -> np.ndarray:
        """The label of each row of X."""
        values = self._values(X)
        return self.classes_[elect(values, self._committee.contests, len(self.classes_)).winner]

    @property
    def coef_(self) -> np.ndarray:
        """w for each machine, with the linear kernel."""
        check_is_fitted(self)
        return self._sign * np.array([machine.w for machine in self._committee.machines])

    def _input_rules(self, X: Any) -> dict[str, Any]:
        is_flat = not isinstance(self.kernel, str) and np.asarray(X).ndim == 1
        if is_flat and np.asarray(X).dtype.kind in "OU":  # The kernel checks strings itself.
            return {"dtype": None, "ensure_2d": False}
        return {"accept_sparse": "csr", "dtype": np.float64}

    def _values(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, **self._input_rules(X))
        return self._committee.decision_function(X)

    def _width(self, X: Any, weight: np.ndarray) -> float:
        """gamma as a number. For "scale", a point of weight 2 counts as two points."""
        if self.gamma == "auto":
            return 1 / X.shape[1]
        if self.gamma != "scale":
            return positive(self.gamma, "gamma")
        share = weight / ((weight.sum() or 1) * X.shape[1])
        mean = (share @ X).sum()
        if is_sparse(X):
            variance = (share @ X.multiply(X)).sum() - mean**2
        else:
            variance = (share @ (X - mean) ** 2).sum()
        return 1 / (X.shape[1] * variance) if variance > 0 and X.max() > X.min() else 1.0

    def _class_weights(self, classes: Any, codes: np.ndarray, weight: np.ndarray) -> np.ndarray:
        if self.class_weight is None:
            return np.ones(len(classes))
        if self.class_weight == "balanced" and (totals := np.bincount(codes, weight)).all():
            return totals.mean() / totals
        return compute_class_weight(self.class_weight, classes=classes, y=classes[codes])

    def _describe(self, X: Any, codes: np.ndarray) -> None:
        """Set the fitted attributes, laid out as LIBSVM does."""
        committee, count = self._committee, len(self.classes_)
        self._sign = 1 if count == 2 else -1
        self.solution_ = committee.machines[0] if count == 2 else committee
        support = committee.support
        self.support_ = support[np.argsort(codes[support], kind="stable")]
        self.support_vectors_, self.shape_fit_ = X[self.support_], X.shape
        self.n_support_ = np.bincount(codes[support], minlength=count)
        self.intercept_ = self._sign * np.array([machine.b for machine in committee.machines])
        beta = np.zeros((count - 1, len(codes)))
        parts = zip(committee.machines, committee.members, committee.contests, strict=True)
        for machine, rows, (first, second) in parts:
            # `dual_coef_` has a row for each class other than the point's own, in class order.
            beta[np.where(machine.y > 0, first, second - 1), rows] = self._sign * machine.beta
        self.dual_coef_ = beta[:, self.support_]

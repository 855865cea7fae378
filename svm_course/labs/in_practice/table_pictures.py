"""Pictures of the study of a reader's own table, with any number of columns and classes."""

from typing import Any

import numpy as np

from svm_course import drawing as draw
from svm_course import plots
from svm_course.datasets import Table
from svm_course.drawing import Panel, Scene, Status
from svm_course.drawing.classifier import marker_size
from svm_course.models.multiclass import Multiclass
from svm_course.selection.validation import GridSearch
from svm_course.selection.whole_table import Step

HEIGHT = 290


def flattened(table: Table) -> tuple[np.ndarray, dict[str, Any]]:
    """A place in the plane for each row, and the options for a panel that shows it."""
    names = [name if len(name) <= 36 else f"{name[:35]}…" for name in table.feature_names]
    if len(names) == 2:
        return table.X, {"xlabel": names[0], "ylabel": names[1]}
    if len(names) == 1:
        codes = np.unique(table.y, return_inverse=True)[1]
        heights = codes + np.random.default_rng(0).uniform(-0.3, 0.3, len(codes))
        axes = {"xlabel": names[0], "ylabel": "one band for each class", "yticks": {}}
        return np.column_stack([table.X, heights]), axes
    xy, share = _principal_components(table.standardized().X)
    title = f"{len(names)} columns in two dimensions ({share:.0%} of their variance)"
    return xy, {"xlabel": "principal component 1", "ylabel": "component 2", "title": title}


def _principal_components(X: np.ndarray) -> tuple[np.ndarray, float]:
    """Centered rows along their two directions of most variance, and the share that these hold."""
    wide = X.shape[1] > len(X)  # XXᵀ and XᵀX have the same eigenvalues, so take the smaller one.
    variances, vectors = np.linalg.eigh(X @ X.T if wide else X.T @ X)
    directions = X.T @ vectors[:, :-3:-1] if wide else vectors[:, :-3:-1]
    directions /= np.maximum(np.linalg.norm(directions, axis=0), np.finfo(float).tiny)
    # An eigenvector's sign is arbitrary. Making its largest entry positive fixes the picture.
    directions *= np.sign(directions[np.abs(directions).argmax(axis=0), [0, 1]])
    return X @ directions, variances[-2:].sum() / variances.sum()


def under_way(step: Step, points: Panel) -> Scene:
    """The rows, beside the search so far."""
    stage = "searching C and gamma" if step.search.done < 1 else "validating the best pair"
    return Scene(
        points,
        *plots.search(step.search).panels,
        alt=f"The table's rows, while the lab is {stage}.",
        readouts={stage: f"{step.done:.0%}"},
        progress=step.done,
        height=HEIGHT,
    )


def _regions(final: GridSearch, columns: int) -> Any:
    """The model's regions. A projection of more columns has none: many rows share each spot."""
    model = final.model

    def scaled(Z: np.ndarray) -> np.ndarray:
        return final.scaler.transform(Z[:, :columns])

    def winners(Z: np.ndarray) -> np.ndarray:
        if not isinstance(model, Multiclass):
            return np.searchsorted(model.classes, model.predict(scaled(Z)))
        outcome = model.outcome(scaled(Z))
        return np.where(outcome.tied, -1, outcome.winner)

    def clearance(Z: np.ndarray) -> np.ndarray:
        return np.abs(model.decision_function(scaled(Z))).reshape(len(Z), -1).min(axis=1)

    return draw.class_regions(winners, 110, clearance) if columns <= 2 else None


def result(table: Table, final: GridSearch, xy: np.ndarray, axes: dict[str, Any]) -> Scene:
    """The rows with their held-out mistakes, beside the confusion matrix."""
    held_out = final.best
    counts = held_out.confusion
    guessing = (len(table.y) - counts.sum(axis=1).max()) / len(table.y)
    size = 1.45 * marker_size(len(xy)) + 1
    picture = Panel(
        _regions(final, table.X.shape[1]),
        draw.by_class(xy, table.y, hover={"true": table.y, "predicted": held_out.predictions}),
        draw.rings(xy[held_out.mistakes], size=size, color="bad", label="wrong when held out"),
        **axes,
    )
    folds, error = len(held_out.fold_error_rates), held_out.error_rate
    readouts = {
        "cross-validated error": Status(error < guessing, f"{error:.1%}"),
        "error of guessing the largest class": f"{guessing:.1%}",
        "C": final.best_C,
        "gamma": final.best_gamma,
    }
    confusion = plots.confusion(counts, table.classes, title=f"Held out, in {folds} folds")
    alt = f"The rows of {table.name} by class, and their cross-validated confusion matrix."
    return Scene(picture, *confusion.panels, alt=alt, readouts=readouts, height=HEIGHT)

"""Pictures of the study of a reader's own table, with any number of columns and classes."""

from typing import Any

import numpy as np

from svm_course import drawing as draw
from svm_course import plots
from svm_course.datasets import Table
from svm_course.drawing import Panel, Scene, Status
from svm_course.drawing.classifier import class_names, confusion_panel, marker_size, shortened
from svm_course.models.multiclass import Multiclass
from svm_course.selection.validation import CrossValidation, GridSearch
from svm_course.selection.whole_table import Step

HEIGHT = 290
ROW_HEIGHT = 17  # A class needs this many pixels in the confusion matrix.
MOST_NAMED = 8  # The names of this many classes fit under the confusion matrix.


def flattened(table: Table) -> tuple[np.ndarray, dict[str, Any]]:
    """A place in the plane for each row, and the options for a panel that shows it."""
    names = [shortened(name, 36) for name in table.feature_names]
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
    held_out, count = final.best, len(table.classes)
    size = 1.45 * marker_size(len(xy)) + 1
    picture = Panel(
        _regions(final, table.X.shape[1]),
        draw.by_class(xy, table.y, hover={"true": table.y, "predicted": held_out.predictions}),
        draw.rings(xy[held_out.mistakes], size=size, color="bad", label="wrong when held out"),
        **axes,
    )
    readouts = _scores(held_out) | {"C": final.best_C, "gamma": final.best_gamma}
    alt = f"The rows of {table.name} by class, and their cross-validated confusion matrix."
    height = max(HEIGHT, 90 + ROW_HEIGHT * count)
    return Scene(picture, _confusion(held_out), alt=alt, readouts=readouts, height=height)


def _scores(held_out: CrossValidation) -> dict[str, Any]:
    """The error and the recalls. The light is green if the tuned score clearly beats guessing."""
    sizes = held_out.confusion.sum(axis=1)
    recall = dict(zip(class_names(held_out.classes), held_out.recall.values(), strict=True))
    n, count = sizes.sum(), len(sizes)
    guessing = 1 - sizes.max() / n
    error: Any = f"{held_out.error_rate:.1%}"
    balanced: Any = f"{held_out.balanced_accuracy:.1%}"
    # The best of many models beats guessing by luck, so it must win by two standard errors.
    if held_out.scoring == "accuracy":
        luck = 2 * np.sqrt(guessing * (1 - guessing) / n)
        error = Status(held_out.error_rate < guessing - luck or not held_out.errors, error)
        baseline = {"error of guessing the largest class": f"{guessing:.1%}"}
    else:
        luck = 2 * np.sqrt((count - 1) * np.sum(1 / sizes)) / count**2
        balanced = Status(held_out.score > 1 / count + luck or not held_out.errors, balanced)
        baseline = {"balanced accuracy of guessing": f"{1 / count:.1%}"}
    worst = sorted(recall, key=recall.__getitem__)[:3]
    recalls = ", ".join(f"{recall[name]:.0%} of {shortened(name, 16)}" for name in worst)
    return {
        "cross-validated error": error,
        "recall" if count <= 3 else "lowest recalls": recalls,
        "balanced accuracy": balanced,
        **baseline,
    }


def _confusion(held_out: CrossValidation) -> Panel:
    """The confusion matrix, with each class's recall at the end of its row.

    Many names do not fit side by side, so then the classes are numbered, and the columns show
    only the numbers.
    """
    count = len(held_out.classes)
    names = [shortened(name, 20) for name in class_names(held_out.classes)]
    rows = columns = names
    if count > MOST_NAMED:
        rows = [f"{name}  ({k})" for k, name in enumerate(names, 1)]
        columns = [str(k) for k in range(1, count + 1)]
    edge = count - 0.5 + max(0.8, count / 8)
    recalls = [f"{share:.0%}" for share in held_out.recall.values()]
    return confusion_panel(
        held_out.confusion,
        names,
        draw.Text([((count - 0.5 + edge) / 2, k) for k in range(count)], recalls, size=12),
        room=620 / (count + 2),
        rows=rows,
        columns=columns,
        xlim=(-0.5, edge),
        equal=False,
        width=1 if count <= MOST_NAMED else 1.8,
        title=f"Held out in {len(held_out.fold_error_rates)} folds, with each class's recall",
    )

"""The map of cross-validated error over C and gamma, with the model behind each cell."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

import svm_course as svm
from svm_course import datasets, plots
from svm_course import drawing as draw
from svm_course.drawing import Scene
from svm_course.labs.kit import Click, Lab, State, button, choice, own_points, resumable, toggle
from svm_course.labs.kit.readouts import support_count
from svm_course.selection.validation import GridSearch, search_steps

FOLDS = 5
CS = (0.01, 0.1, 1, 10, 100, 1000)
GAMMAS = (0.0001, 0.001, 0.01, 0.1, 1, 10, 100)
TABLES = {
    "Penguins": lambda: datasets.penguins(["bill length", "body mass"], ["Adelie", "Chinstrap"]),
    "Noisy moons": lambda: datasets.moons(200, noise=0.3),
    "Spirals": lambda: datasets.spirals(200),
}
PRESETS: dict[str, dict[str, Any]] = {
    "Too smooth": {"table": "Noisy moons", "cell": (2, 2)},
    "Memorizing": {"table": "Noisy moons", "cell": (5, 6)},
    "Grams against millimeters": {"scale": False, "cell": (2, 3)},
}


@resumable
def tuning_map(X: Any = None, y: Any = None) -> Lab:
    """Click a (C, gamma) cell to see its model, its training error and its validated error.

    X and y are your own points, if any, with two features and two classes.
    """
    own = own_points(X, y, most=500)
    if own and (fewest := np.unique(own.y, return_counts=True)[1].min()) < FOLDS:
        raise ValueError(
            f"This lab cross-validates in {FOLDS} folds, so it needs {FOLDS} points of each class, "
            f"and one class has {fewest}. Add points to it."
        )
    searches: dict[tuple[str, bool], GridSearch] = {}

    def view(s: State) -> Iterator[Scene]:
        table = datasets.Table(own.X, own.y, tuple(own.names)) if own else _table(s.table)
        key = s.table, s.scale
        s.show(table=not own)
        if key not in searches:
            for search in search_steps(table.X, table.y, CS, GAMMAS, FOLDS, scale=s.scale):
                columns = np.isfinite(search.error_rates[0]).mean()
                if np.isclose(search.done, columns):
                    yield _under_way(table, search)
            searches[key] = search
        yield _chosen_cell(s, table, searches[key])

    def pick(s: State, click: Click) -> None:
        s.cell = click.cell

    def pick_best(s: State) -> None:
        s.cell = None

    return Lab(
        "The (C, gamma) map",
        view,
        controls={
            "table": choice("Data", list(TABLES)),
            "scale": toggle("Standardize", True),
            "best": button("Best cell"),
        },
        state={"cell": (2, 4), "last": None},
        data=own,
        edit=False,
        presets=PRESETS,
        on_click={"map": pick, "best": pick_best},
        hint="Click a cell of the map to see its model.",
    )


@cache
def _table(name: str) -> datasets.Table:
    return TABLES[name]()


def _under_way(table: datasets.Table, search: GridSearch) -> Scene:
    alt = "The data, beside a map of the error that is filling in, one gamma at a time."
    panels = *plots.search(search).panels, *plots.scatter(table, alt=alt, equal=False).panels
    return Scene(
        *panels, alt=alt, readouts={"searched": f"{search.done:.0%}"}, progress=search.done
    )


def _chosen_cell(s: State, table: datasets.Table, search: GridSearch) -> Scene:
    """The model in the state's cell, or in the best one if that is None."""
    i, j = s.cell = s.cell or (CS.index(search.best_C), GAMMAS.index(search.best_gamma))
    X = search.scaler.transform(table.X)
    sol = s.solution = svm.fit(X, table.y, CS[i], svm.RBF(GAMMAS[j]), start=s.last)
    s.last = sol
    alt = "Cross-validated error for each C and gamma, beside the model in the chosen cell."
    chosen = draw.rings((j, i), size=16, color="bad", label="chosen cell")
    names = (table.standardized() if s.scale else table).feature_names
    title = f"C = {CS[i]:g}, gamma = {GAMMAS[j]:g}"
    readouts = {
        "training error": f"{np.mean(sol.margins <= 0):.1%}",
        "cross-validated error": f"{search.error_rates[i, j]:.1%}",
        "best on this map": f"{search.best.error_rate:.1%}",
        "support vectors": support_count(sol),
    }
    model = plots.solution(sol, names=names, title=title, equal=False)
    grid = plots.search(search, chosen, name="map")
    return Scene(*grid.panels, *model.panels, alt=alt, readouts=readouts)

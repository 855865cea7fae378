"""The 45 duels over one handwritten digit."""

from functools import cache
from typing import Any

import numpy as np

import svm_course as svm
from svm_course import datasets
from svm_course import drawing as draw
from svm_course._support import inputs
from svm_course.drawing import Panel, Scene, Status
from svm_course.labs.kit import Click, Lab, State, choice, int_slider
from svm_course.labs.multiclass.votes import verdict
from svm_course.models.multiclass import Multiclass, Outcome


def digit_duels(X: Any = None, y: Any = None) -> Lab:
    """Pick a handwritten digit that the machines have not seen, and look into each of its duels.

    X and y stand in for `datasets.digits()`: rows of 64 pixels, and labels from 0 to 9. The
    machines are trained on every other image of each digit.
    """
    model, unseen, outcome = _usual_machines() if X is None else _digit_machines(X, y)
    groups = {
        "All digits": np.arange(len(unseen.y)),
        "Mistakes": np.flatnonzero(outcome.winner != unseen.y),
        "Ties": np.flatnonzero(outcome.tied),
    }
    groups = {name: rows for name, rows in groups.items() if len(rows)}
    presets = {"A mistake": {"group": "Mistakes"}, "A tie": {"group": "Ties"}}

    def view(s: State) -> Scene:
        s.controls["number"].max = len(groups[s.group])
        row = groups[s.group][s.number - 1]
        ink, truth, winner = unseen.X[row], unseen.y[row], outcome.winner[row]
        favor = _in_favor(model, ink)
        # Until the reader picks a duel, show the winner's duel with the true digit. If the winner
        # is the true digit, show its narrowest win.
        rival = truth if truth != winner else np.nanargmin(favor[winner])
        a, b = map(int, s.duel or (winner, rival))
        s.solution = model
        readouts = {
            "written": truth,
            "elected": Status(winner == truth, verdict(model, outcome, row)),
            f"f for {a} against {b}": favor[a, b],
        }
        return Scene(
            _pixels(draw.image(ink.reshape(8, 8), ramp="gray"), "The digit"),
            _duel_table(favor, outcome.votes[row], a, b),
            _weights(model, a, b),
            alt=f"A handwritten {truth}, a table of its 45 duels, and the weights of one machine.",
            readouts=readouts,
        )

    def forget_duel(s: State) -> None:
        s.duel = None

    def pick_duel(s: State, click: Click) -> None:
        if click.cell and click.cell[0] != click.cell[1]:
            s.duel = click.cell

    return Lab(
        "Forty-five duels",
        view,
        controls={
            "group": choice("Browse", list(groups)),
            "number": int_slider("Example", 1, 1, len(unseen.y)),
        },
        state={"duel": None},
        presets={name: preset for name, preset in presets.items() if preset["group"] in groups},
        on_change={"group": forget_duel, "number": forget_duel},
        on_click={"duels": pick_duel},
        hint="Each cell names the winner of one duel. Click a cell to see that machine's weights.",
    )


@cache
def _usual_machines() -> tuple[Multiclass, datasets.Table, Outcome]:
    return _digit_machines(*datasets.digits())


def _digit_machines(X: Any, y: Any) -> tuple[Multiclass, datasets.Table, Outcome]:
    """Linear machines trained on half of the digits, the other half, and the votes on that half."""
    X, y = (X.X, X.y) if isinstance(X, datasets.Table) else (X, y)
    X = inputs.as_points(X)
    classes, y = inputs.as_labels(y, len(X))
    if X.shape[1] != 64 or classes.tolist() != list(range(10)) or np.bincount(y).min() < 2:
        raise ValueError(
            "This lab needs images of 8 by 8 pixels as rows of 64 numbers, with at least two "
            "images of each digit from 0 to 9. For points in the plane, use labs.vote_map(X, y)."
        )
    seen = np.zeros(len(y), dtype=bool)
    for digit in range(10):
        seen[np.flatnonzero(y == digit)[::2]] = True
    model = svm.one_vs_one(X[seen], y[seen])
    return model, datasets.Table(X[~seen], y[~seen], ()), model.outcome(X[~seen])


def _in_favor(model: Multiclass, point: np.ndarray) -> np.ndarray:
    """Entry (a, b) is the decision value in favor of class a, in its duel with class b."""
    favor = np.full((len(model.classes),) * 2, np.nan)
    negative, positive = np.transpose(model.contests)
    favor[positive, negative] = model.decision_function([point])[0]
    favor[negative, positive] = -favor[positive, negative]
    return favor


def _pixels(cells: Any, title: str) -> Panel:
    return draw.matrix_panel(cells, rows=[], columns=[], title=title, width=0.6)


def _duel_table(favor: np.ndarray, votes: np.ndarray, a: int, b: int) -> Panel:
    rows, columns = np.nonzero(np.isfinite(favor))
    winners = np.where(favor[rows, columns] > 0, rows, columns)
    hover = {"f for the row's digit": np.nan_to_num(favor)}
    outline = np.add((b, a), 0.5 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]))
    return draw.matrix_panel(
        # Adding the sign gives even the narrowest win a color.
        draw.image(
            favor + np.sign(favor), ramp="signed", limits=(-5, 5), name="duels", hover=hover
        ),
        draw.Text(np.column_stack([columns, rows]), winners, size=12, halo=False),
        draw.Line(outline, color="accent", width=3),
        rows=[f"{digit} (won {count})" for digit, count in enumerate(votes)],
        title="Orange: the row's digit wins",
        xlabel="opponent",
    )


def _weights(model: Multiclass, a: int, b: int) -> Panel:
    w = model.machines[model.contests.index((min(a, b), max(a, b)))].w
    for_a = w if a > b else -w
    return _pixels(
        draw.image(for_a.reshape(8, 8), ramp="signed"), f"w: orange for {a}, blue for {b}"
    )

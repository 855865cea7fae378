"""The 45 duels over one handwritten digit."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

import svm_course as svm
from svm_course import datasets
from svm_course import drawing as draw
from svm_course.drawing import Panel, Scene, Status
from svm_course.labs.kit import Click, Lab, State, choice, int_slider
from svm_course.labs.multiclass.votes import verdict
from svm_course.models.multiclass import Multiclass, Outcome


def digit_duels() -> Lab:
    """Pick a handwritten digit that the machines have not seen, and look into each of its duels."""
    model, unseen, outcome = _digit_machines()
    groups = {
        "All digits": np.arange(len(unseen.y)),
        "Mistakes": np.flatnonzero(outcome.winner != unseen.y),
        "Ties": np.flatnonzero(outcome.tied),
    }

    def view(s: State) -> Scene:
        s.controls["number"].max = len(groups[s.group])
        row = groups[s.group][s.number - 1]
        ink, truth, winner = unseen.X[row], unseen.y[row], outcome.winner[row]
        favor = _in_favor(model, ink)
        # Until the reader picks one: the duel with the true digit, or else the winner's closest.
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
        presets={"A mistake": {"group": "Mistakes"}, "A tie": {"group": "Ties"}},
        on_change={"group": forget_duel, "number": forget_duel},
        on_click={"duels": pick_duel},
        hint="Each cell names the winner of one duel. Click a cell to see that machine's weights.",
    )


@cache
def _digit_machines() -> tuple[Multiclass, datasets.Table, Outcome]:
    """Linear machines trained on half of the digits, the other half, and the votes on that half."""
    from sklearn.model_selection import train_test_split

    digits = datasets.digits()
    X, Z, y, truth = train_test_split(*digits, test_size=0.5, stratify=digits.y, random_state=0)
    model = svm.one_vs_one(X, y)
    return model, replace(digits, X=Z, y=truth), model.outcome(Z)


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

"""The vote map: which of several classes wins where, and where the votes tie."""

from typing import Any, NamedTuple

import numpy as np

import svm_course as svm
from svm_course import datasets
from svm_course import drawing as draw
from svm_course.drawing import Scene
from svm_course.drawing.fields import LevelSets, grid
from svm_course.labs.kit import Data, Lab, State, choice, own_points, resumable, toggle
from svm_course.labs.kit.units import chosen_kernel, price_slider
from svm_course.models.multiclass import Multiclass, Outcome, elect

MAP_STEPS = 88
LETTERS = np.array(list("ABCDE"))
SCHEMES = {"One versus one": svm.one_vs_one, "One versus all": svm.one_vs_all}


@resumable
def vote_map(X: Any = None, y: Any = None) -> Lab:
    """Drag points or whole classes, and see who wins the vote where. Ties are hatched."""
    own = own_points(X, y, most=500, labels="several")
    data = own or _lettered(*datasets.clusters(45, noise=0.4))

    def view(s: State) -> Scene:
        s.before = s.data.X
        # Dragging the probe needs no new machines.
        model, won = s.remember(_elected, s.data, s.scheme, s.C, chosen_kernel(s), s.break_ties)
        s.solution = model
        panel = s.data.panel(
            won.regions,
            won.boundaries if s.boundaries else None,
            s.data.points(),
            draw.handle("probe", s.probe, label="probe"),
        )
        outcome = model.outcome(np.vstack([s.probe, s.data.X]))
        readouts = {
            "machines": len(model.machines),
            "tied area": f"{won.tied_share:.1%}",
            "training errors": np.count_nonzero(model.classes[outcome.winner[1:]] != s.data.y),
            "votes at the probe": _by_class(model, outcome.votes[0]),
            "scores": _by_class(model, outcome.scores[0].round(2)),
            "winner": verdict(model, outcome, 0),
        }
        alt = f"The regions that {len(model.classes)} classes win by vote. Ties are hatched."
        return Scene(panel, alt=alt, readouts=readouts, height=390)

    def bring_classmates(s: State) -> None:
        if s.together and s.data.X.shape == s.before.shape:
            shifts = s.data.X - s.before
            dragged = np.abs(shifts).sum(axis=1).argmax()
            mates = s.data.y == s.data.y[dragged]
            s.data = s.data.moved(mates, s.before[mates] + shifts[dragged])

    controls = {
        "scheme": choice("Scheme", list(SCHEMES)),
        "kernel": choice("Kernel", ["Linear", "RBF"]),
        "C": price_slider(data, 10, 0.01, 100, rbf=True),
        "boundaries": toggle("Each machine's boundary", True),
        "break_ties": toggle("Break ties by score"),
        "together": toggle("Drag whole classes"),
    }
    penguins = datasets.penguins(["bill length", "bill depth"]).standardized()
    return Lab(
        "The vote map",
        view,
        controls=controls,
        data=data,
        state={"probe": own.at(0.75, 0.55) if own else (2.6, 0.3)},
        presets={
            "Pinwheel": {"data": _pinwheel(), "probe": (0.2, 0.15)},
            "Three in a row": {
                "data": _in_a_row(),
                "scheme": "One versus all",
                "C": 0.2,
                "probe": (0, 1.9),
            },
            "Five classes": {"data": _lettered(*datasets.clusters(60, classes=5, noise=0.35))},
            "Penguins": {"data": Data(penguins.sample(120)), "C": 1},
        },
        on_change={"data": bring_classmates},
        hint="Drag the probe or a point. Click an empty spot to add a point.",
    )


def _lettered(X: np.ndarray, codes: np.ndarray) -> Data:
    return Data(X, LETTERS[codes], xlim=(-4.95, 4.95), ylim=(-3, 3), equal=True)


def _pinwheel() -> Data:
    """Three blades, each with its tip against the side of the next, so the duels form a cycle."""
    rng, codes = np.random.default_rng(0), np.repeat(np.arange(3), 12)
    blade = np.tile(np.linspace(-0.6, 2.2, 12), 3) + 1j * rng.normal(1.3, 0.08, 36)
    points = blade * np.exp(2j * np.pi * codes / 3)
    return _lettered(np.column_stack([points.real, points.imag]), codes)


def _in_a_row() -> Data:
    rng, codes = np.random.default_rng(0), np.repeat(np.arange(3), 15)
    return _lettered(rng.normal(0, (0.4, 0.6), (45, 2)) + np.outer(codes - 1, (2.6, 0)), codes)


class Map(NamedTuple):
    """Who wins where, each machine's boundary, and the share of the window with tied votes."""

    regions: Any
    boundaries: draw.Line
    tied_share: float


def _elected(
    data: Data, scheme: str, C: float, kernel: svm.Kernel, break_ties: bool
) -> tuple[Multiclass, Map]:
    model = SCHEMES[scheme](data.X, data.y, C, kernel)
    return model, _map(model, data, break_ties)


def _map(model: Multiclass, data: Data, break_ties: bool) -> Map:
    xs, ys = grid(data.xlim, data.ylim, MAP_STEPS)
    grids = np.array([machine.decision_grid(xs, ys) for machine in model.machines])
    values = grids.reshape(len(grids), -1)
    outcome = elect(values.T, model.contests, len(model.classes))
    undecided = outcome.dead_heat if break_ties else outcome.tied
    # The reader may have emptied a class, and the others must keep their colors.
    places = np.flatnonzero([label in model.classes for label in data.classes])
    shown = np.where(undecided, -1, places[outcome.winner])
    # The winner changes where a machine's f is 0 or, within a tie, where two scores cross.
    clearance = np.abs(values).min(axis=0)
    if break_ties:
        clearance[outcome.tied] = np.minimum(clearance[outcome.tied], _lead_in_ties(outcome))
    regions = draw.class_regions(lambda _: shown, MAP_STEPS, lambda _: clearance)
    runs = [run for f in grids for run in LevelSets(xs, ys, f).at(0)]
    boundaries = draw.Line(runs, width=1.2, dash="dashed", label="one machine's f = 0")
    return Map(regions(data.xlim, data.ylim), boundaries, float(outcome.tied.mean()))


def _lead_in_ties(outcome: Outcome) -> np.ndarray:
    """At each tied point, how far the winner's score is ahead of the next tied class's."""
    votes, scores = outcome.votes[outcome.tied], outcome.scores[outcome.tied]
    ranked = np.sort(np.where(votes == votes.max(axis=1, keepdims=True), scores, -np.inf))
    return ranked[:, -1] - ranked[:, -2]


def _by_class(model: Multiclass, values: np.ndarray) -> str:
    pairs = zip(model.classes, values, strict=True)
    return ", ".join(f"{label} {draw.number(value)}" for label, value in pairs)


def verdict(model: Multiclass, outcome: Outcome, row: int) -> str:
    """The class that wins at one point, and whether by votes or by score."""
    if outcome.dead_heat[row]:
        return "dead heat"
    return f"{model.classes[outcome.winner[row]]}, by {'score' if outcome.tied[row] else 'votes'}"

"""Leave-one-out by hand: one point at a time."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

import svm_course as svm
from svm_course import datasets
from svm_course import drawing as draw
from svm_course.drawing import Panel, Scene, Status
from svm_course.labs.kit import Click, Data, Lab, State, button, choice, own_points, resumable
from svm_course.labs.kit.readouts import error_count, support_count
from svm_course.labs.kit.units import chosen_kernel, gamma_slider, price_slider

LOWEST, HIGHEST = -2.0, 3.0  # Margins beyond these are drawn at the edge.


@resumable
def leave_it_out(X: Any = None, y: Any = None) -> Lab:
    """Click a point: the SVM is trained without it, and then has to classify it."""

    def forget(s: State) -> None:
        s.chosen, s.tried = None, {}

    def choose(s: State, click: Click) -> None:
        s.chosen = click.index if (click.index or 0) < len(s.data.X) else None

    def try_all(s: State) -> Iterator[float]:
        for i in range(len(s.data.X)):
            s.chosen = i
            yield 0.12
        s.chosen = None

    def clouds(n: int, seed: int) -> Data:
        return Data(datasets.overlap(n, seed=seed), shape=1.25)

    single = clouds(20, 5)
    twins = single.with_points(np.vstack([single.X, single.X + 0.07]), np.tile(single.y, 2))
    birds = datasets.penguins(["flipper length", "bill length"], ["Adelie", "Chinstrap"])
    memory = {"kernel": "RBF", "C": 100, "gamma": 10}
    own = own_points(X, y, most=200, shape=1.25)
    data = own or Data(datasets.blobs(16, gap=0.25, seed=4), shape=1.25)
    return Lab(
        "Leave it out",
        _one_left_out,
        data=data,
        state={"chosen": None, "tried": {}},
        controls={
            "kernel": choice("Kernel", ["Linear", "RBF"]),
            "C": price_slider(data, 1 if own else 1000, 0.01, 1000, rbf=True),
            "gamma": gamma_slider(data, 1, 0.01, 100),
            "all": button("Try them all"),
        },
        on_change=dict.fromkeys(["data", "kernel", "C", "gamma"], forget),
        on_click={"data": choose, "ranked": choose, "all": try_all},
        presets={
            "Overlapping clouds": {"data": clouds(30, 0), "C": 1},
            "Penguins": {"data": Data(birds.sample(30, seed=0), shape=1.25), "C": 1},
            "Memorizer": {"data": single, **memory},
            "Memorizer with twins": {"data": twins, **memory},
        },
        hint="Click a point, in either panel, to leave it out. You can also drag and add points.",
    )


def _one_left_out(s: State) -> Scene:
    sol = s.fit(C=s.C, kernel=chosen_kernel(s))
    regions: list[Any] = [draw.decision(sol)]
    title, notice = "Trained on every point", ""
    if (i := s.chosen) is not None:
        refit = _without(i, sol)
        s.tried[i] = sol.y[i] * refit.decision_function(sol.X[[i]])[0] if refit else -math.inf
        title = f"Trained without point {i}"
        notice = "" if refit else "That was its whole class, so the other class is predicted."
        full_boundary = draw.contours(
            sol.decision_function, steps=60, color="accent", dash="dotted", label="with the point"
        )
        regions = [refit and draw.decision(refit), full_boundary, _spotlight(sol.X[i])]

    # A score can miss a tie by a rounding error, so the verdicts come from the exact study.
    mistakes = svm.leave_one_out(sol).mistakes if s.tried else np.zeros(len(sol.y), dtype=bool)
    wrong = [k for k in s.tried if mistakes[k]]
    plane = s.data.panel(
        regions,
        draw.support_rings(sol),
        s.data.points(hover=draw.point_facts(sol), hollow=np.arange(len(sol.y)) == i),
        draw.rings(sol.X[wrong], color="bad", size=12.5, label="mistake when left out"),
        title=title,
    )
    readouts = {
        "y·f(x) when left out": "–" if i is None else Status(i not in wrong, s.tried[i]),
        "training errors": error_count(sol.margins),
        "left-out mistakes": f"{len(wrong)} of {len(s.tried)} tried",
        "support vectors": support_count(sol),
    }
    alt = "An SVM beside each point's margin, and how far it falls when the point is left out."
    return Scene(plane, _margins_panel(s, sol, wrong), readouts=readouts, notice=notice, alt=alt)


def _without(i: int, sol: svm.Solution) -> svm.Solution | None:
    """The machine trained on the other points, unless they are all of one class."""
    others = np.arange(len(sol.y)) != i
    if np.ptp(sol.y[others]) == 0:
        return None
    return svm.fit(sol.X[others], sol.labels[others], sol.C, sol.kernel, start=sol)


def _spotlight(xy: np.ndarray) -> draw.Points:
    return draw.Points(xy, color="accent", size=17.0, opacity=0.25)


def _margins_panel(s: State, sol: svm.Solution, wrong: list[int]) -> Panel:
    """Each point's margin, with an arrow down to where it lands when it is left out."""
    n = len(sol.y)
    rank = np.lexsort([-sol.alpha, sol.margins]).argsort() + 1
    before = np.column_stack([rank, sol.margins.clip(LOWEST, HIGHEST)])
    after = before.copy()
    after[list(s.tried), 1] = np.clip(list(s.tried.values()), LOWEST, HIGHEST)
    fell = before[:, 1] - after[:, 1] > 0.02
    lost = np.isin(np.arange(n), wrong)
    untried = ~np.isin(np.arange(n), list(s.tried))
    hover = {"point": np.arange(n), "α": sol.alpha, "margin y·f(x)": sol.margins}

    def drops(which: np.ndarray, color: str) -> list[Any]:
        tips = draw.Points(after[which], color=color, shape="down", size=3.5)
        return [draw.segments(before[which], after[which], color=color), tips]

    return Panel(
        draw.half_plane((0, -1), 0, color="bad", opacity=0.08),
        draw.hline(0, color="ink", dash="solid"),
        draw.hline(1),
        draw.Text((n, LOWEST), "wrong side", color="bad", align="right", halo=False),
        s.chosen is not None and _spotlight(before[s.chosen]),
        drops(fell & ~lost, "muted"),
        drops(fell & lost, "bad"),
        draw.by_class(
            before, sol.labels, sol.classes, size=4.5, hollow=untried, hover=hover, name="ranked"
        ),
        title="How far each point falls (hollow: not tried)",
        xlabel="points, in order of margin",
        ylabel="margin y·f(x)",
        xlim=(0, n + 1),
        ylim=(LOWEST - 0.3, HIGHEST + 0.3),
        yticks={LOWEST: "≤ −2", -1: "−1", 0: "0", 1: "1", 2: "2", HIGHEST: "≥ 3"},
    )

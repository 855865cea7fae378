"""The soft margin by its budget t or its price C, along the exact path between them."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

import svm_course as svm
from svm_course import datasets
from svm_course import drawing as draw
from svm_course.drawing import Panel, Scene, Status
from svm_course.drawing.classifier import describe
from svm_course.labs.kit import Data, Lab, State, log_slider, slider
from svm_course.labs.soft_margin.slack import overlapping_penguins
from svm_course.selection.free_slack import at_price_zero

PRICES = (1e-3, 100.0)
EXAMPLES: dict[str, Callable[[], Data]] = {
    "overlap": lambda: Data(datasets.overlap(20, seed=7), shape=1.1),
    "apart": lambda: Data(datasets.blobs(20), shape=1.1),
    "penguins": lambda: overlapping_penguins(shape=1.1),
}


class _Tradeoff:
    """One data set's exact path in C, with the budget t(C) at each breakpoint."""

    def __init__(self, data: Data) -> None:
        self.data, self.path = data, svm.regularization_path(data.X, data.y)
        self.idle = at_price_zero(self.path.problem)
        self.knots = np.append(0.0, self.path.breakpoints)
        self.budgets = np.array([self.at(C).slack.sum() for C in self.knots]).round(9)
        self.least, self.most = self.budgets[-1], self.budgets[0]
        # Straight pieces bend on a logarithmic axis, so they are drawn through many points.
        Cs = np.union1d(np.geomspace(*PRICES, 90), self.path.breakpoints)
        self.curve = draw.curve(Cs, self.budget(Cs))
        corners = np.append(self.knots, 2 * PRICES[1])
        betas = np.array([self.path.interpolate(C) for C in corners]).T * data.signs[:, None]
        self.runs = np.stack(np.broadcast_arrays(corners, betas), axis=-1)

    def at(self, C: float) -> svm.Solution:
        return self.path.at(C) if C else self.idle

    def budget(self, C: Any) -> Any:
        return np.interp(C, self.knots, self.budgets)

    def prices(self, t: float) -> tuple[float, float]:
        """The interval of C for the budget t, or for the nearest one that some price spends."""
        t = float(np.clip(t, self.least, self.most))
        level = self.knots[np.abs(self.budgets - t) < 1e-8]
        if not len(level):
            level = np.interp([t], self.budgets[::-1], self.knots[::-1])
        return level[0], math.inf if level[-1] == self.knots[-1] else level[-1]


@cache
def _tradeoff(example: str) -> _Tradeoff:
    return _Tradeoff(EXAMPLES[example]())


def budget_and_price() -> Lab:
    """Move the budget t or the price C. The other follows, along the exact path of every alpha."""

    def set_price(s: State, C: float) -> None:
        s.price, s.C = C, float(np.clip(C, *PRICES))  # the slider cannot show C = 0
        s.knob = (s.C, _tradeoff(s.example).budget(s.C))

    def follow_price(s: State, C: float) -> None:
        set_price(s, C)
        s.t = float(s.knob[1])

    def view(s: State) -> Scene:
        trade = _tradeoff(s.example)
        s.controls["t"].max = trade.most + 2
        sol = s.solution = trade.at(s.price)
        lo, hi = trade.prices(s.t)
        errors, feasible = np.count_nonzero(sol.margins <= 0), s.t > trade.least - 1e-8
        readouts = {
            "margin": sol.margin,
            "support vectors": len(sol.support),
            "errors": f"{errors}, of {math.floor(s.t)} allowed" if feasible else "–",
            "C for this t": _span(lo, hi) if feasible else Status(False, "none"),
        }
        notice = "" if sol.norm else f"From t = {trade.most:g} upward, w = 0: there is no boundary."
        if not feasible:
            notice = f"Infeasible. This is the machine for the least budget, {trade.least:.3f}."
        return Scene(
            _cases_panel(trade.data, sol),
            _budget_panel(trade, s.t, s.knob, (lo, hi) if feasible else None),
            _paths_panel(trade, sol),
            alt=f"{describe(sol)} Beside it, the budget t and each alpha, against C.",
            readouts=readouts,
            notice=notice,
        )

    start, C = _tradeoff("overlap"), 0.1
    t = float(start.budget(C))
    return Lab(
        "Budget and price",
        view,
        controls={
            "t": slider("budget t", t, 0, 30, step=0.05),
            "C": log_slider("price C", C, *PRICES),
        },
        state={"example": "overlap", "price": C, "knob": (C, t)},
        on_change={
            "t": lambda s: set_price(s, _tradeoff(s.example).prices(s.t)[0]),
            "C": lambda s: follow_price(s, s.C),
            "knob": lambda s: follow_price(s, float(np.clip(s.knob[0], *PRICES))),
        },
        presets={
            "Many C, one t": {"C": 0.33},
            "The least budget": {"C": 40},
            "Too small a budget": {"t": 4},
            "Slack to spare": {"t": 21},
            "Separable": {"example": "apart", "C": 0.5},
            "Penguins": {"example": "penguins", "C": 0.3},
        },
        hint="Move either slider, or drag the knob along the curve t(C).",
    )


def _span(lo: float, hi: float) -> str:
    return f"{lo:.3g}" if lo == hi else f"{lo:.3g} to {'∞' if hi == math.inf else f'{hi:.3g}'}"


def _cases_panel(data: Data, sol: svm.Solution) -> Panel:
    """The machine, with each point marked by its KKT case."""
    at_price, free = sol.X[np.setdiff1d(sol.support, sol.free)], sol.X[sol.free]
    return data.panel(
        draw.decision(sol),
        draw.rings(at_price, size=9, color="muted", label="α = C"),
        draw.Points(free, size=11, color="good", opacity=0.4, label="0 < α < C"),
        draw.by_class(sol.X, sol.labels, size=4.5, hover=draw.point_facts(sol)),
        title="The machine",
        width=1.15,
    )


def _budget_panel(trade: _Tradeoff, t: float, knob: Any, prices: Any) -> Panel:
    stretch = None
    if prices and prices[0] < prices[1]:
        stretch = draw.curve(np.clip(prices, *PRICES), [t, t], color="accent", width=7, opacity=0.5)
    infeasible = [
        draw.band((1e-4, 1e3), 0, trade.least, color="bad", opacity=0.1),
        draw.Text((0.3, 0.3 * trade.least), "infeasible budgets", color="bad", halo=False),
    ]
    return Panel(
        infeasible if trade.least else None,
        draw.hline(t, color="accent"),
        stretch,
        trade.curve,
        draw.handle("knob", knob),
        title="The slack that it buys, t(C)",
        xlabel="price C",
        ylabel="budget t",
        xlim=(PRICES[0] / 1.5, PRICES[1] * 1.5),
        ylim=(-0.04 * trade.most, 1.2 * trade.most + 2),  # with room on top for a notice
        xlog=True,
    )


def _paths_panel(trade: _Tradeoff, sol: svm.Solution) -> Panel:
    """Linear axes keep the pieces straight. They zoom out as C grows, a little slower than it."""
    C = sol.C
    end = max(0.02, 1.15 * C**0.85 * PRICES[1] ** 0.15)
    runs = trade.runs[:, : np.searchsorted(trade.knots, end) + 1]
    now = np.column_stack([np.full(len(runs), C), sol.beta])
    return Panel(
        draw.Fill([(0, 0), (end, end), (end, -end)], color="muted", opacity=0.12, label="the box"),
        draw.Line(runs[sol.y < 0], color="negative", width=1.3, opacity=0.7),
        draw.Line(runs[sol.y > 0], color="positive", width=1.3, opacity=0.7),
        draw.vline(C, color="accent"),
        draw.Points(now[sol.free], size=9, color="good", opacity=0.4),
        draw.by_class(now, sol.labels, size=4, hover={"point": range(len(now)), "α": sol.alpha}),
        title="The multipliers' paths",
        xlabel="price C (linear, zooming)",
        ylabel="αᵢyᵢ for each point",
        xlim=(0, end),
        ylim=(-end, end),
    )

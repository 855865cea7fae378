"""The soft margin by its budget t or its price C, along the exact path between them."""

import math
from typing import Any

import numpy as np

import svm_course as svm
from svm_course import datasets
from svm_course import drawing as draw
from svm_course.drawing import Panel, Scene, Status
from svm_course.drawing.classifier import describe
from svm_course.labs.kit import Data, Lab, State, own_points, resumable, slider
from svm_course.labs.kit.readouts import error_count
from svm_course.labs.kit.units import price_slider, variances
from svm_course.labs.soft_margin.slack import overlapping_penguins
from svm_course.selection.free_slack import at_price_zero

PRICES = (1e-3, 100.0)  # The range of C for features of variance 1.
BUDGET_STEP = 0.01


class _Tradeoff:
    """One data set's exact path in C, with the budget t(C) at each breakpoint."""

    def __init__(self, data: Data) -> None:
        self.data, self.path = data, svm.regularization_path(data.X, data.y)
        narrow, wide = variances(data)
        self.ends = PRICES[0] / wide, PRICES[1] / narrow  # The slider for C ends at these.
        self.at_zero = at_price_zero(self.path.problem)
        self.knots = np.append(0.0, self.path.breakpoints)
        self.budgets = np.array([self.at(C).slack.sum() for C in self.knots]).round(9)
        self.least, self.most = self.budgets[-1], self.budgets[0]
        # Straight pieces bend on a logarithmic axis, so they are drawn through many points.
        Cs = np.union1d(np.geomspace(*self.ends, 90), self.path.breakpoints)
        self.curve = draw.curve(Cs, self.budget(Cs))
        corners = np.append(self.knots, 2 * max(self.ends[1], self.knots[-1]))
        betas = np.array([self.path.interpolate(C) for C in corners]).T * data.signs[:, None]
        self.runs = np.stack(np.broadcast_arrays(corners, betas), axis=-1)

    def at(self, C: float) -> svm.Solution:
        return self.path.at(C) if C else self.at_zero

    def budget(self, C: Any) -> Any:
        return np.interp(C, self.knots, self.budgets)

    def prices(self, t: float) -> tuple[float, float]:
        """The interval of C for the budget t, or for the nearest one that some price spends."""
        t = float(np.clip(t, self.least, self.most))
        level = self.knots[np.abs(self.budgets - t) < 1e-8]
        if not len(level):
            level = np.interp([t], self.budgets[::-1], self.knots[::-1])
        return level[0], math.inf if level[-1] == self.knots[-1] else level[-1]

    def budget_on_notch(self, t: float, step: float) -> float:
        """The budget that a slider's notch stands for.

        The least budget, and each one that a whole interval of prices spends, is seldom a round
        number. The notch that reads as such a budget stands for it, so that it can be reached.
        """
        level = self.budgets[1:][np.diff(self.budgets) == 0]
        special = np.append(level, self.least)
        nearest = special[np.abs(special - t).argmin()]
        return float(nearest) if abs(nearest - t) <= step / 2 else t


@resumable
def budget_and_price(X: Any = None, y: Any = None) -> Lab:
    """Move the budget t or the price C. The other follows, along the exact path of every alpha."""
    data = own_points(X, y, most=200, shape=1.1) or Data(datasets.overlap(20, seed=7), shape=1.1)

    def set_price(s: State, C: float) -> None:
        trade = s.remember(_Tradeoff, s.data)
        s.price, shown = C, float(np.clip(C, *trade.ends))
        s.C, s.knob = shown, (shown, trade.budget(shown))

    def follow_price(s: State, C: float) -> None:
        trade = s.remember(_Tradeoff, s.data)
        set_price(s, float(np.clip(C, *trade.ends)))
        s.controls["t"].max = trade.most + 2
        s.t = float(s.knob[1])

    def follow_budget(s: State) -> None:
        trade = s.remember(_Tradeoff, s.data)
        s.t = trade.budget_on_notch(s.t, BUDGET_STEP)
        set_price(s, trade.prices(s.t)[0])

    def view(s: State) -> Scene:
        trade = s.remember(_Tradeoff, s.data)
        # A log slider cannot show C = 0 or a price past its ends. Its label then says the price.
        in_range = bool(trade.ends[0] <= s.price <= trade.ends[1])
        s.controls["C"].readout = in_range
        s.controls["C"].description = "price C" + f" = {draw.number(s.price, 2)}" * (not in_range)
        sol = s.solution = trade.at(s.price)
        lo, hi = trade.prices(s.t)
        errors, feasible = error_count(sol.margins), s.t > trade.least - 1e-8
        readouts = {
            "margin": sol.margin,
            "support vectors": len(sol.support),
            "errors": f"{errors}, of {math.floor(s.t)} allowed" if feasible else "–",
            "C for this t": _interval_text(lo, hi) if feasible else Status(False, "none"),
        }
        notice = "" if sol.norm else f"From t = {trade.most:g} upward, w = 0: there is no boundary."
        if not (sol.norm or sol.b):
            notice += " Every score is 0, and a tie counts as an error."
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

    start, price = _Tradeoff(data), price_slider(data, 0.1, *PRICES)
    price.description, price.step = "price C", 0.01
    C, t = price.value, float(start.budget(price.value))
    return Lab(
        "Budget and price",
        view,
        data=data,
        edit=False,
        controls={"t": slider("budget t", t, 0, start.most + 2, BUDGET_STEP), "C": price},
        state={"price": C, "knob": (C, t)},
        on_change={
            "t": follow_budget,
            "C": lambda s: follow_price(s, s.C),
            "data": lambda s: follow_price(s, s.C),
            "knob": lambda s: follow_price(s, s.knob[0]),
        },
        presets={
            "Many C, one t": {"C": 0.33},
            "The least budget": {"C": 40},
            "Too small a budget": {"t": 4},
            "Slack to spare": {"t": 21},
            "Separable": {"data": Data(datasets.blobs(20), shape=1.1), "C": 0.5},
            "Penguins": {"data": overlapping_penguins(shape=1.1), "C": 0.3},
        },
        hint="Move either slider, or drag the knob along the curve t(C).",
    )


def _interval_text(lo: float, hi: float) -> str:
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
    (low, high), stretch = trade.ends, None
    if prices and prices[0] < prices[1]:
        stretch = draw.curve(
            np.clip(prices, low, high), [t, t], color="accent", width=7, opacity=0.5
        )
    middle = math.sqrt(low * high), 0.3 * trade.least
    infeasible = [
        draw.band((low / 10, high * 10), 0, trade.least, color="bad", opacity=0.1),
        draw.Text(middle, "infeasible budgets", color="bad", halo=False),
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
        xlim=(low / 1.5, high * 1.5),
        ylim=(-0.04 * trade.most, 1.2 * trade.most + 2),  # A notice fits on top.
        xlog=True,
    )


def _paths_panel(trade: _Tradeoff, sol: svm.Solution) -> Panel:
    """Linear axes keep the pieces straight. They zoom out as C grows, a little slower than it."""
    C, (low, high) = sol.C, trade.ends
    end = max(20 * low, 1.15 * C**0.85 * max(C, high) ** 0.15)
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

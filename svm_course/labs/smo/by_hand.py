"""SMO by hand. Every step is the solver's own `update_pair`."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

import svm_course as svm
from svm_course import drawing as draw
from svm_course.drawing import Panel, Scene, Status
from svm_course.labs.kit import (
    Click,
    Data,
    Lab,
    State,
    button,
    choice,
    own_points,
    resumable,
    toggle,
)
from svm_course.labs.kit.units import chosen_kernel, price_slider
from svm_course.labs.smo.steps import Walk
from svm_course.solvers.smo import smo, update_pair

NAMES = "PQRSTUVWXYZ"  # The points' names start at P, since C is the price.
DONE = 1e-3  # SMO stops at this KKT violation, as it does by default in scikit-learn.


class Move(NamedTuple):
    """A pair, the raised one first, with its β and residuals before the step."""

    pair: list[int]
    beta: np.ndarray
    residual: np.ndarray


@resumable
def be_the_optimizer(X: Any = None, y: Any = None) -> Lab:
    """Click two points, and SMO takes the best step that this pair allows."""
    own = own_points(X, y, most=len(NAMES), shape=1.05)
    data = own.zoomed_out(0.1) if own else Data(*_EIGHT, xlim=(-2.2, 2.2), ylim=(-1.7, 2.5))

    def restart(s: State) -> None:
        s.walk, s.pairs, s.picked, s.remark = None, [], None, ""

    def view(s: State) -> Scene:
        if s.walk is None:
            _replay(s)
        walk = s.walk
        s.solution = walk.classifier(walk.beta)
        readouts = {
            "steps": len(s.gaps) - 1,
            "dual value": walk.value,
            "duality gap": s.gaps[-1] if s.gaps[-1] > 1e-9 * walk.value else 0,
            "KKT violation": Status(walk.violation <= DONE, round(walk.violation, 9)),
        }
        alt = "Labeled points with their residuals, the last pair's box, and the duality gap."
        panels = _points_panel(s), _box_panel(walk, s.move, s.in_alpha), _gap_panel(s.gaps)
        return Scene(*panels, readouts=readouts, notice=s.remark, alt=alt)

    return Lab(
        "Be the optimizer",
        view,
        data=data,
        edit=False,
        state={"walk": None, "pairs": [], "picked": None, "remark": ""},
        controls={
            "C": price_slider(data, 1, 0.01, 10, rbf=True),
            "kernel": choice("Kernel", ["Linear", "RBF"]),
            "in_alpha": toggle("Draw the box in α"),
            "step": button("Solver's step"),
            "run": button("Run"),
        },
        on_change=dict.fromkeys(["C", "kernel", "data"], restart),
        on_click={"data": _pick, "step": _solvers_step, "run": _run},
        presets={
            "Three points": {"data": Data(*_THREE, xlim=(-1.2, 3.2), ylim=(-1.1, 3.1))},
            "Tight box": {"C": 0.04},
            "Curved boundary": {"kernel": "RBF", "C": 3},
        },
        hint="Click two points. Each shows its residual, and whether its β can rise ↑ or fall ↓.",
    )


_EIGHT = (
    [[-1.5, 0.3], [-1.2, -1.4], [-0.3, -0.5], [0.9, -1.2]]
    + [[-0.7, 1.3], [0.3, 0.4], [1.4, -0.2], [1.2, 1.4]],
    [-1, -1, -1, -1, 1, 1, 1, 1],
)
_THREE = [[0, 0], [2, 0], [0, 2]], [-1, 1, 1]


def _gap(walk: Walk) -> float:
    report = svm.check_kkt(walk.classifier(walk.beta))
    return max(report.primal_value - report.dual_value, 0.0)


def _replay(s: State) -> None:
    """Start from β = 0, and take the steps that `s.pairs` lists. A kept lab comes back this way."""
    s.walk, s.move = Walk(s.data, s.C, chosen_kernel(s)), None
    s.gaps = [_gap(s.walk)]
    pairs, s.pairs = s.pairs, []
    for i, j in pairs:
        _step(s, i, j)


def _step(s: State, i: int, j: int) -> bool:
    """Raise βᵢ and lower βⱼ as far as pays. Say whether they moved."""
    walk: Walk = s.walk
    s.move = Move([i, j], walk.beta[[i, j]], walk.residual[[i, j]])
    moved = walk.residual[i] - walk.residual[j] >= 1e-9 and update_pair(*walk.arrays, i, j) != 0
    s.pairs.append((i, j))
    s.gaps.append(_gap(walk))
    return bool(moved)


def _pick(s: State, click: Click) -> None:
    first, s.remark = s.picked, ""
    s.picked = click.index if first is None else None
    if first is None or first == click.index:
        return
    walk: Walk = s.walk
    pair: list[Any] = [first, click.index]
    i, j = sorted(pair, key=lambda k: -walk.residual[k])
    if _step(s, i, j):
        return
    if walk.residual[i] - walk.residual[j] < 1e-9:
        s.remark = (
            f"{NAMES[i]} and {NAMES[j]} have the same residual, so no step between them pays."
        )
    else:
        stuck = (
            f"{NAMES[j]} cannot fall" if walk.beta[i] < walk.upper[i] else f"{NAMES[i]} cannot rise"
        )
        s.remark = f"Raising {NAMES[i]} and lowering {NAMES[j]} would pay, but {stuck}."


def _solvers_step(s: State) -> bool:
    """Let the solver choose a pair and update it. Say whether it found one."""
    walk: Walk = s.walk
    s.picked = None
    beta, residual = walk.beta.copy(), walk.residual.copy()
    # The solver steps on copies, which shows what pair it chose.
    if not smo(walk.gram, beta, walk.lower, walk.upper, residual, DONE, 1):
        s.remark = f"No pair violates KKT by more than {DONE}. The solver stops here."
        return False
    s.remark = ""
    return _step(s, int((beta - walk.beta).argmax()), int((beta - walk.beta).argmin()))


def _run(s: State) -> Iterator[float]:
    while _solvers_step(s):
        yield max(0.02, 1.5 / len(s.gaps))


def _points_panel(s: State) -> Panel:
    walk, X = s.walk, s.data.X
    room = zip(walk.beta < walk.upper, walk.beta > walk.lower, strict=True)
    arrows = ["↕" if rise and fall else "↑" if rise else "↓" for rise, fall in room]
    texts = [
        f"{name} {r:.2f}{arrow}".replace("-", "−")
        for name, r, arrow in zip(NAMES, walk.residual.round(2) + 0.0, arrows, strict=False)
    ]
    facts = {"α": abs(walk.beta), "β": walk.beta, "residual": walk.residual}
    chosen = [s.picked] if s.picked is not None else s.move.pair if s.move else []
    return s.data.panel(
        draw.decision(s.solution) if s.solution.norm else None,
        draw.rings(X[chosen], color="accent", size=11, label="chosen"),
        s.data.points(drag=False, size=6.5, hover=facts),
        draw.Text(X, texts, offset=(0, 19), size=12),
        title="Points and residuals",
        width=1.25,
    )


def _box_panel(walk: Walk, move: Move | None, in_alpha: bool) -> Panel:
    """The dual as a function of the last pair alone."""
    pair = move.pair if move else [int(walk.y.argmax()), int(walk.y.argmin())]
    flip = walk.y[pair] if in_alpha else np.ones(2)
    ends = np.sort([walk.lower[pair] * flip, walk.upper[pair] * flip], axis=0)
    xlim, ylim = (ends + 0.3 * walk.C * np.array([[-1], [1]])).T
    xlabel, ylabel = (
        f"{'α' if in_alpha else 'β'} of {NAMES[k] if move else which}"
        for k, which in zip(pair, ("one point", "another"), strict=True)
    )
    corners = np.column_stack([ends[[0, 1, 1, 0, 0], 0], ends[[0, 0, 1, 1, 0], 1]])
    return Panel(
        draw.Fill(corners, color="muted", opacity=0.12),
        draw.Line(corners, color="muted", width=1.3),
        _step_marks(walk, move, flip) if move else draw.Text(ends.mean(axis=0), "Click two points"),
        title=_outcome(walk, move) if move else "The next step",
        xlabel=xlabel,
        ylabel=ylabel,
        xlim=tuple(xlim),
        ylim=tuple(ylim),
        equal=True,
        width=1.2,
    )


def _outcome(walk: Walk, move: Move) -> str:
    if (walk.beta[move.pair] == move.beta).all():
        return "No step"
    slope_left = np.subtract(*walk.residual[move.pair])
    return "Clipped at a wall" if slope_left > 1e-9 else "Reached the peak"


def _step_marks(walk: Walk, move: Move, flip: np.ndarray) -> list[Any]:
    gram, along = walk.gram[np.ix_(move.pair, move.pair)], np.array([1.0, -1.0])

    def gain(Z: np.ndarray) -> np.ndarray:
        change = Z * flip - move.beta
        return change @ move.residual - ((change @ gram) * change).sum(axis=1) / 2

    start, end = move.beta * flip, walk.beta[move.pair] * flip
    reach = min(move.residual @ along / max(along @ gram @ along, 1e-12 / walk.C), 3 * walk.C)
    peak, far = start + reach * along * flip, 3 * walk.C * along * flip
    onward = 0.27 * walk.C * along * flip  # The panel always shows this much past the step's end.
    heights = gain(end + walk.C * np.array([[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1]]))
    levels = heights[0] + (np.ptp(heights) or 1.0) / 5 * np.arange(-9, 10)
    return [
        draw.contours(gain, levels, 48, color="good", width=1, opacity=0.5, label="dual value"),
        draw.segments(start - far, start + far, width=1.3, dash="dotted", label="sum fixed"),
        draw.Points(peak, shape="star", size=8, color="good", label="peak")
        if np.abs(peak - end).max() <= np.abs(onward).max()
        else draw.Arrows(end, end + onward, color="good", width=2, label="toward the peak"),
        draw.Points(start, size=3.5, color="accent"),
        draw.Arrows(start, end, color="accent", width=3) if (start != end).any() else None,
    ]


def _gap_panel(gaps: list[float]) -> Panel:
    floor = gaps[0] * 1e-5  # A smaller gap runs off the bottom of the panel.
    trail = np.column_stack([np.arange(len(gaps)), np.maximum(gaps, floor / 2)])
    return Panel(
        draw.Line(trail, color="accent"),
        draw.Points(trail[-40:], color="accent", size=3),
        title="Duality gap",
        xlabel="step",
        ylabel="primal − dual",
        xlim=(-0.5, 10 * (len(gaps) // 10 + 1)),
        ylim=(floor, 2 * max(gaps)),
        ylog=True,
        width=0.7,
    )

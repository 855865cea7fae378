"""The shattering game: every labeling of a few points, with or without a margin."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

import svm_course as svm
from svm_course import drawing as draw
from svm_course.drawing import Panel, Scene, Status
from svm_course.drawing.classifier import SIDES, tinted_line
from svm_course.labs.kit import (
    Click,
    Data,
    Lab,
    NoAnswer,
    State,
    own_points,
    resumable,
    slider,
    toggle,
)
from svm_course.labs.kit.units import round_slider
from svm_course.theory.shattering import Labeling, Shattering

MOST_POINTS = 6
BOARD = 1.3  # The board of labelings is this wide, and 1 high.


@resumable
def shattering_game(X: Any = None, y: Any = None) -> Lab:
    """Place points so that a line can split them in every possible way, then demand a margin.

    If a caller's points have two classes, the close-up shows their labeling.
    """
    own = own_points(X, y, most=MOST_POINTS, labels="optional", shape=1.25)
    margin = slider("margin ρ", 0, 0, 2.5, 0.05)
    if own:
        margin = round_slider("margin ρ", 0, 0, own.spans.min() / 2)
        if len(own.classes) != 2:
            own.y, own.classes = None, own.classes[:0]

    def points(xy: Any) -> Data:
        return Data(xy, xlim=(-4, 4), ylim=(-3.2, 3.2), equal=True)

    def corners(count: int, turn: float) -> Data:
        angles = np.radians(turn + 360 * np.arange(count) / count)
        return points(2 * np.column_stack([np.cos(angles), np.sin(angles)]))

    def choose(s: State, click: Click) -> None:
        centers, _ = _board(min(len(s.data.X), MOST_POINTS))
        s.chosen = int(np.hypot(*(centers - (click.x, click.y)).T).argmin())

    def choose_anew(s: State) -> None:
        s.chosen = _given_labeling(s.data)

    return Lab(
        "The shattering game",
        _game,
        data=own or points([(-1.8, -1.0), (1.9, -0.6), (0.2, 1.4)]),
        state={"chosen": own and _given_labeling(own)},
        controls={"margin": margin, "intercept": toggle("Allow an intercept b", True)},
        on_change=dict.fromkeys(["data", "intercept"], choose_anew),
        on_click={"board": choose},
        presets={
            "Three in a row": {"data": points([(-2, -1), (0, 0), (2, 1)])},
            "Square": {"data": corners(4, 45)},
            "One inside": {"data": corners(3, 90).added((0, 0))},
            "Six points": {"data": corners(6, 0)},
            "Equilateral": {"data": corners(3, 90), "margin": 1.0},
            "Two far apart": {"data": points([(-2, 0), (2, 0)]), "margin": 2.0},
            "Through the origin": {"data": points([(2, 0), (0, 2)]), "intercept": False},
        },
        hint="Drag, add (click) or delete (select first) points. Click a labeling to look at it.",
    )


def _given_labeling(data: Data) -> int | None:
    """The number of the points' own labeling, if they have one. Labelings count up in binary."""
    if data.y is None:
        return None
    return sum(2**place for place, sign in enumerate(data.signs[::-1]) if sign > 0)


@lru_cache(maxsize=1)  # The margin slider changes no labeling's widest margin.
def _labelings(points: bytes, intercept: bool) -> tuple[Labeling, ...]:
    return svm.shatter(np.frombuffer(points).reshape(-1, 2), intercept=intercept).labelings


def _game(s: State) -> Scene:
    X = s.data.X
    if len(X) > MOST_POINTS:
        raise NoAnswer(f"The board has room for {MOST_POINTS} points. Delete some.")
    result = Shattering(_labelings(X.tobytes(), s.intercept), s.margin)
    if s.intercept:
        ball = svm.fit_ball(X)
        center, radius = ball.center, ball.radius
    else:
        center, radius = np.zeros(2), float(np.hypot(*X.T).max())
    margins = np.array([labeling.margin for labeling in result.labelings])
    # Of labelings that tie, take the first, so that rounding does not choose among them.
    hardest = int(np.argmax(margins <= margins.min() * (1 + 1e-9)))
    chosen = hardest if s.chosen is None else s.chosen
    name = "The hardest labeling" if chosen == hardest else "This labeling"
    readouts = {
        "shattered": Status(result.shattered, f"{result.count} of {len(result.labelings)}"),
        "hardest margin": result.margin,
    }
    if s.margin:
        limit = svm.radius_margin_bound(radius, s.margin, s.intercept)
        readouts |= {"radius R": radius, "limit on points from R and ρ": limit}
    return Scene(
        _close_up(s, result.labelings[chosen], name, draw.circle(center, radius)),
        _all_labelings(result, s.data, center, chosen),
        readouts=readouts,
        alt=f"One labeling of {len(X)} points, beside small pictures of all "
        f"{len(result.labelings)}. A line achieves {result.count} of them.",
    )


def _close_up(s: State, labeling: Labeling, name: str, ball: np.ndarray) -> Panel:
    X, w, b = s.data.X, labeling.w, labeling.b
    marks: list[Any] = []
    if w is not None and b is not None:
        marks += tinted_line(w, b, label="best line")
    if s.margin:
        disks = [draw.circle(x, s.margin) for x in X]
        marks.append(draw.Line(ball, color="muted", dash="dotted", label="ball of radius R"))
        marks.append(draw.Fill(disks, color="accent", opacity=0.13, label="within ρ of a point"))
    if not s.intercept:
        marks.append(draw.Points((0, 0), shape="plus", color="muted", label="origin"))
    if not labeling.reaches(s.margin):
        marks += _proof(X, labeling, s.intercept)
    verdict = f"margin {draw.number(labeling.margin)}" if labeling.margin else "no line"
    return s.data.panel(
        marks,
        _by_sign(s.data, X, labeling.y, size=6.5, name="data", drag=True),
        title=f"{name}: {'one class' if math.isinf(labeling.margin) else verdict}",
    )


def _by_sign(data: Data, xy: np.ndarray, signs: np.ndarray, **style: Any) -> list[draw.Points]:
    """Labeled points, under the caller's names for the two classes if there are any."""
    classes = data.classes if len(data.classes) == 2 else np.array([-1, 1])
    return draw.by_class(xy, classes[(signs > 0).astype(int)], classes, **style)


def _proof(X: np.ndarray, labeling: Labeling, intercept: bool) -> list[Any]:
    """Two averages that any line must keep apart, each tied to the points that it averages."""
    y, weights = labeling.y, labeling.weights
    assert weights is not None
    ends, marks = [], list[Any]()
    if not intercept:  # A line through the origin also splits the points' mirror images.
        marks.append(draw.rings(-X, shape="diamond", color="muted", label="mirror image"))
        X, y, weights = np.vstack([X, -X]), np.r_[y, -y], np.tile(weights, 2)
    for sign, color in SIDES:
        used = (y == sign) & (weights > 0)
        ends.append(weights[used] @ X[used])
        marks.append(draw.segments(X[used], ends[-1], color=color, width=1.5, dash="dashed"))
    if labeling.margin:
        return [*marks, draw.Line(ends, color="bad", width=3, label="gap under 2ρ")]
    return [*marks, draw.Points(ends[0], shape="star", color="bad", size=11, label="in both hulls")]


def _board(count: int) -> tuple[np.ndarray, float]:
    """The center of each labeling's tile, and the tiles' radius."""
    rows, columns = 2 ** (count // 2), 2 ** (count - count // 2)
    step = min(BOARD / columns, 1 / rows)
    row, column = np.divmod(np.arange(rows * columns), columns)
    return step * np.column_stack([column - (columns - 1) / 2, (rows - 1) / 2 - row]), 0.45 * step


def _all_labelings(result: Shattering, data: Data, center: np.ndarray, chosen: int) -> Panel:
    X = data.X
    centers, size = _board(len(X))
    # A tile shows this far from the center along each axis, in the proportions of the close-up.
    stretch = np.ones(2) if data.equal else data.spans
    view = stretch * (1.45 * np.hypot(*((X - center) / stretch).T).max() or 1.0)
    tiles = centers[:, None] + draw.circle((0, 0), size)[::3]
    won = np.array([labeling.reaches(result.required) for labeling in result.labelings])
    lines = [
        tile + size * chord
        for tile, labeling, ok in zip(centers, result.labelings, won, strict=True)
        if ok and (chord := _chord(labeling, center, view)) is not None
    ]
    dots = centers[:, None] + size * (X - center) / view
    labels = np.concatenate([labeling.y for labeling in result.labelings])
    return Panel(
        draw.Fill(tiles[won], color="good", opacity=0.14),
        draw.Fill(tiles[~won], color="bad", opacity=0.35, hatch=True, label="impossible"),
        draw.Line(draw.circle(centers[chosen], size), color="accent", width=2.5),
        draw.Line(lines, width=1.4),
        _by_sign(data, dots, labels, size=min(5.0, 1 + 28 * size)),
        title=f"All {len(centers)} labelings",
        xlim=(-BOARD / 2, BOARD / 2),
        ylim=(-0.5, 0.5),
        equal=True,
        axes=False,
        name="board",
    )


def _chord(labeling: Labeling, center: np.ndarray, view: np.ndarray) -> np.ndarray | None:
    """The ends of the separating line in a disk around `center`, scaled to the unit disk."""
    if labeling.w is None or not (norm := np.hypot(*labeling.w * view)):
        return None
    normal = labeling.w * view / norm
    offset = -(labeling.w @ center + labeling.b) / norm
    along = math.sqrt(1 - offset**2) * np.array([-normal[1], normal[0]])
    return np.array([offset * normal - along, offset * normal + along])

"""Problems for lesson 2."""

from fractions import Fraction
from typing import Any

import numpy as np

from svm_course.drawing import segments
from svm_course.errors import NotSeparableError
from svm_course.practice.authoring import family, require, several
from svm_course.practice.figures import on_a_grid
from svm_course.practice.notation import exact, listed, nonzero, score, signed, terms, tex
from svm_course.practice.question import Question
from svm_course.practice.samples import require_clear_cases, two_clouds
from svm_course.solvers.fast import fit


@family(
    2,
    "Four points on a line",
    v=range(-6, 7),
    gap=signed(1, 2, 4, 5, 8, 10),
    beyond=several(2, range(1, 5)),
)
def widest_on_a_line(v: int, gap: int, beyond: tuple[int, int]) -> Question:
    """v and u = v + gap are the negative and the positive point that face each other."""
    u, side = v + gap, 1 if gap > 0 else -1
    outer = v - side * beyond[0], u + side * beyond[1]
    middle, w, rho = Fraction(u + v, 2), Fraction(2, gap), Fraction(abs(gap), 2)
    b = -w * middle
    at_v, at_u = (terms((x, "w"), (1, "b")) for x in (v, u))
    against_v = f"-({at_v})" if v else "-b"
    return Question(
        f"With one feature, $w$ is a number. There are negative points at "
        f"{listed(sorted([v, outer[0]]))}, and positive points at {listed(sorted([u, outer[1]]))}. "
        "Solve the hard-margin program, and give $w$, $b$ and the margin.",
        answer={"w": w, "b": b, "margin": rho},
        mistakes={
            "The boundary is right, but that is the scale with $|w| = 1$. The program wants the "
            "nearest points to have scores of $-1$ and $+1$.": {"w": side, "b": -side * middle},
            f"{abs(gap)} is the whole gap. The margin runs from the boundary to one side.": {
                "margin": abs(gap)
            },
            f"The boundary is at $x = -b/w$. With this $b$ it would be at ${tex(-middle)}$.": {
                "b": -b
            },
            f"${tex(middle)}$ is where the boundary lies, and that is $-b/w$, not $b$.": {
                "b": middle
            },
            "The signs are reversed: the positive class is on the "
            f"{'right' if gap > 0 else 'left'}.": {"w": -w, "b": -b},
        },
        hints=[
            rf"Write the four constraints. The point at ${v}$ gives ${against_v} \ge 1$.",
            f"Add the constraints of the points at ${v}$ and at ${u}$, and $b$ drops out.",
            rf"That gives ${terms((gap, 'w'))} \ge 2$. Take the smallest such $|w|$, and see what "
            "is left for $b$.",
        ],
        solution=rf"The inner points give ${against_v} \ge 1$ and ${at_u} \ge 1$. Their sum is "
        rf"${terms((gap, 'w'))} \ge 2$, so the feasible $w$ nearest to 0 is at best ${tex(w)}$. "
        rf"There they say $b \le {tex(b)}$ and $b \ge {tex(b)}$. The outer points then have "
        f"functional margins {listed(abs(w * x + b) for x in outer)}, so this pair is feasible, "
        rf"and $\rho = 1/|w| = {tex(rho)}$.",
    )


BRIDGES = [(a, b) for a in nonzero(4) for b in nonzero(4) if a * a + b * b in (2, 5, 8, 10, 20)]


def across(u: np.ndarray, bridge: np.ndarray, steps: tuple[int, int]) -> np.ndarray:
    """Two whole points, one on each side of u, on the line at right angles to the bridge."""
    along = exact([-bridge[1], bridge[0]]) / int(np.gcd(*bridge.astype(int)))
    return np.array([u + steps[0] * along, u - steps[1] * along])


@family(
    2,
    "The shortest bridge",
    v=several(2, range(-3, 4)),
    bridge=BRIDGES,
    steps=several(2, range(1, 4)),
    behind=several(2, range(-2, 3)),
)
def shortest_bridge(v: Any, bridge: Any, steps: tuple[int, int], behind: Any) -> Question:
    """The bridge runs from the negative point v to u, which is inside the positive segment."""
    v, bridge = exact(v), exact(bridge)
    u, negative = v + bridge, np.array([v, v + exact(behind)])
    positive = across(u, bridge, steps)
    require(exact(behind) @ bridge < 0 and abs(positive).max() <= 8)

    def bisector(end: np.ndarray) -> np.ndarray:
        w = 2 * (end - v) / ((end - v) @ (end - v))
        return np.array([*w, -w @ (end + v) / 2])

    def answer(wb: np.ndarray) -> dict[str, Any]:
        return dict(zip(["w1", "w2", "b"], wb, strict=True))

    best, squared = bisector(u), bridge @ bridge
    w, b = best[:2], best[2]
    nearest = min(positive, key=lambda x: (x - v) @ (x - v))
    X, y = np.vstack([negative, positive]), np.array([-1, -1, 1, 1])
    hulls = segments(X[::2], X[1::2], color="muted", width=1.5, label="hull")
    return Question(
        f"The negative points are {listed(negative)}. The positive points are {listed(positive)}. "
        "Find the closest points of the two hulls, and give the hard-margin solution as "
        "$(w_1, w_2, b)$.",
        figure=on_a_grid(X, y, hulls, alt="The four points. The hull of each class is a segment."),
        answer=answer(best),
        mistakes={
            f"You used the nearest *data point*, ${tex(nearest)}$. The nearest point of the hull "
            "lies partway along its edge.": answer(bisector(nearest)),
            r"The line is right, but $u - v$ is not yet $w$. Multiply by $2/\|u - v\|^2$.": (
                answer(best * squared / 2)
            ),
            r"The factor is $2/\|u - v\|^2$: the score must climb by 2, from $-1$ to $+1$.": (
                answer(best / 2)
            ),
            "That intercept fits a bridge that starts at the origin. Make the score zero at the "
            "midpoint of $u$ and $v$.": {"b": -1},
            "The signs are reversed: $w$ points from $v$ to $u$, toward the positive class.": (
                answer(-best)
            ),
            r"The line is right, but that is the scale with $\|w\| = 1$. The program wants the "
            "scores $+1$ at $u$ and $-1$ at $v$.": answer(best * squared**0.5 / 2),
            r"Check the sign of $b = -w \cdot (u + v)/2$.": {"b": -b},
        },
        hints=[
            "Each hull is a segment. Which end of the negative one is nearer the other?",
            f"The positive segment lies on ${score(bridge, 0)} = {tex(bridge @ u)}$. Drop a "
            f"perpendicular to it from ${tex(v)}$.",
            f"You should find $v = {tex(v)}$ and $u = {tex(u)}$.",
        ],
        solution=f"The perpendicular from $v = {tex(v)}$ meets the positive segment at "
        f"$u = {tex(u)}$, which is not a data point. Then $u - v = {tex(bridge)}$ has squared "
        rf"length ${tex(squared)}$, so $w = 2(u - v)/\|u - v\|^2 = {tex(w)}$. The midpoint is "
        f"${tex((u + v) / 2)}$, and its score is 0, so $b = {tex(b)}$. The functional margins are "
        f"{listed(y * (X @ w + b))}.",
    )


@family(2, "The widest margin on your own data")
def widest_on_data(rng: np.random.Generator) -> Question:
    X, y = two_clouds(rng, 30, 5.5)
    try:
        sol = fit(X, y, C=np.inf)
    except NotSeparableError:
        require(False)
    require_clear_cases(sol)
    w, b, rho = sol.w, float(sol.b), float(sol.margin)
    require(rho > 0.4 and min(*abs(w), abs(b)) > 0.2)
    return Question(
        "Your data has 30 points `X` with labels `y`, and a line separates them. Solve the "
        r"hard-margin program in code, and give $w_1$, $w_2$, $b$ and the margin $\rho$.",
        data={"X": X, "y": y},
        answer={"w1": w[0], "w2": w[1], "b": b, "margin": rho},
        mistakes={
            r"That is the whole width of the strip. The margin is $1/\|w\|$.": {"margin": 2 * rho},
            r"That is $\|w\|$. The margin is its inverse.": {"margin": 1 / rho},
            r"The score is $w \cdot x + b$, and you subtracted $b$.": {"b": -b},
        },
        hints=[
            r"Minimize $\tfrac12\|w\|^2$ subject to $y_i (w \cdot x_i + b) \ge 1$.",
            "In cvxpy the constraints are `cp.multiply(y, X @ w + b) >= 1`.",
        ],
        solution=f"`svm.hard_margin(X, y)` gives $w = {tex(w)}$ and $b = {tex(b)}$, so "
        rf"$\rho = 1/\|w\| = {tex(rho)}$. As a check, the points in rows "
        f"{listed(sol.support.tolist())} have $y f(x) = 1$, and all others have more.",
    )

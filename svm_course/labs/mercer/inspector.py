"""The kernel inspector: a candidate's matrix, its eigenvalues, and any witness against it."""

from collections.abc import Callable
from typing import Any

import numpy as np

import svm_course as svm
from svm_course import drawing as draw
from svm_course._support.inputs import EPS
from svm_course.drawing import Panel, Scene, Status
from svm_course.kernels import as_kernel
from svm_course.kernels.definite import Definiteness
from svm_course.labs.kit import Data, Lab, NoAnswer, State, choice, own_points, resumable, slider
from svm_course.labs.kit.units import gamma_slider


def _distances(X: np.ndarray) -> np.ndarray:
    return np.linalg.norm(X[:, None] - X, axis=2)


def _neighbors(s: State, X: np.ndarray) -> np.ndarray:
    """1 for points within a standard deviation of each other, which is 1 for the built-in ones."""
    return 1.0 * (_distances(X) <= s.data.deviations.max())


# For each candidate: the controls that it uses, and its matrix for the state s and the points X.
CANDIDATES: dict[str, tuple[set[str], Callable[[State, np.ndarray], np.ndarray]]] = {
    "RBF": ({"gamma"}, lambda s, X: svm.RBF(s.gamma)(X)),
    "Linear": (set(), lambda s, X: svm.Linear()(X)),
    "Quadratic": (set(), lambda s, X: svm.Polynomial(2)(X)),
    "Power q": ({"gamma", "q"}, lambda s, X: svm.PoweredExponential(s.gamma, s.q)(X)),
    "Neighbors": (set(), _neighbors),
    "Distance": (set(), lambda s, X: _distances(X)),
    "Sigmoid": ({"gamma"}, lambda s, X: np.tanh(s.gamma * X @ X.T + 1)),
}


@resumable
def kernel_inspector(X: Any = None, y: Any = None, kernel: Any = None) -> Lab:
    """Move points, and see a candidate kernel's matrix, its eigenvalues and any witness against it.

    `kernel` adds a function k(X, Z) of your own to the menu. It may also come first, alone.
    """
    if callable(X):
        X, kernel = None, X
    own = own_points(X, y, most=60, labels="optional", shape=1)
    candidates = CANDIDATES
    if kernel is not None:
        function = as_kernel(kernel)
        candidates = {"Your own": (set(), lambda s, X: function(X)), **CANDIDATES}

    def view(s: State) -> Scene:
        knobs, matrix = candidates[s.kernel]
        s.show(gamma="gamma" in knobs, q="q" in knobs)
        if not len(s.data.X):
            raise NoAnswer("There are no points. Click to add some.")
        try:
            K = matrix(s, s.data.X)
            s.solution = verdict = svm.check_psd(K)
        except ValueError as refusal:  # The reader's own function is not finite or not symmetric.
            raise NoAnswer(str(refusal)) from None
        values = _without_rounding(verdict)
        readouts = {
            "no negative entry": Status(K.min() >= 0),
            "positive semidefinite here": Status(verdict.ok),
            "rank": np.count_nonzero(values),
            "smallest eigenvalue" if verdict.ok else "witness: vᵀKv": values[-1],
        }
        alt = (
            f"{len(K)} points, their matrix of kernel values as a heat map, and its eigenvalues as "
            f"bars, of which {np.count_nonzero(values < 0)} are negative."
        )
        panels = _witness(s.data, verdict.witness), _matrix(K), _eigenvalues(values)
        return Scene(*panels, alt=alt, readouts=readouts, height=320)

    def points(X: Any) -> Data:
        return Data(X, xlim=(-2, 2), ylim=(-2, 2), equal=True)

    turns = np.linspace(0, 2 * np.pi, 10, endpoint=False)
    circle = points(1.4 * np.column_stack([np.cos(turns), np.sin(turns)]))
    clumps = [[-1.4, 0.9], [-0.9, 1.4], [-0.7, 0.6], [0.7, 1.0], [1.4, 1.3], [1.3, 0.4]]
    clumps += [[0.5, -0.8], [0.1, -1.5], [-0.3, -0.7], [-1.0, -1.2]]
    row = np.array([[-1, 0], [0, 0], [1, 0]])
    data = own or points(clumps)
    return Lab(
        "Kernel inspector",
        view,
        data=data,
        controls={
            "kernel": choice("Kernel", candidates.keys()),
            "gamma": gamma_slider(data, 0.5, 0.01, 100),
            "q": slider("q", 2, 0.2, 4, 0.05),
        },
        presets={
            "A friend of a friend": {"kernel": "Neighbors", "data": points(0.8 * row)},
            "Negative entries": {"kernel": "Linear"},
            "Past q = 2": {"kernel": "Power q", "q": 3, "gamma": 1, "data": points(0.5 * row)},
            "On a circle": {"kernel": "Quadratic", "data": circle},
            "Sigmoid": {"kernel": "Sigmoid", "gamma": 1},
        },
    )


def _without_rounding(verdict: Definiteness) -> np.ndarray:
    """The eigenvalues, with 0 for those that only rounding keeps from it."""
    values = verdict.eigenvalues
    noise = np.abs(values) <= len(values) * EPS * np.abs(values).max()
    return np.where(noise | ((values < 0) & verdict.ok), 0.0, values)


def _witness(data: Data, v: np.ndarray | None) -> Panel:
    """The numbered points, each in a disk whose area is its entry of the witness, if any."""
    numbers, disk = np.arange(len(data.X)), draw.circle((0, 0), 0.1125) * data.spans
    disks = [
        draw.Fill(
            [data.X[i] + disk * abs(v[i]) ** 0.5 for i in numbers[sign * v > 0]],
            color=color,
            opacity=0.5,
            label=label,
        )
        for sign, color, label in ((1, "positive", "witness vᵢ > 0"), (-1, "negative", "vᵢ < 0"))
        if v is not None
    ]
    hover = {"point": numbers} | ({} if v is None else {"vᵢ": v})
    plain = {"color": "ink", "label": "point"} if data.y is None else {}
    return data.panel(
        disks,
        data.points(size=4.5, hover=hover, **plain),
        draw.Text(data.X, numbers, size=11, offset=(9, 10)),
        title="Points",
    )


def _matrix(K: np.ndarray) -> Panel:
    cells = draw.image(K, ramp="signed", key="kernel value", hover={"k": K})
    numbers = "" if len(K) > 4 else ".2f" if 0.1 < np.abs(K).max() < 100 else ".1e"
    return draw.matrix_panel(cells, numbers=numbers, title="Matrix K", xlabel="j", ylabel="i")


def _eigenvalues(values: np.ndarray) -> Panel:
    """Bars on a cube-root scale, on which a small negative eigenvalue still shows."""
    j, heights = np.arange(1, len(values) + 1), np.cbrt(values)
    top = np.abs(heights).max() or 1.0
    power = 10 ** np.floor(np.log10(top**3) + 1e-9)
    ticks = power * np.array([-1, -0.1, -0.01, 0, 0.01, 0.1, 1])
    return Panel(
        draw.bars(j[values > 0], heights[values > 0], color="good"),
        draw.bars(j[values < 0], heights[values < 0], color="bad"),
        draw.hline(0, color="ink", dash="solid"),
        title="Eigenvalues",
        xlabel="j",
        ylabel="θⱼ (cube-root scale)",
        xlim=(0.3, len(values) + 0.7),
        ylim=(1.08 * min(heights[-1], -top / 2), 1.08 * top),
        xticks={k: str(k) for k in j[:: -(-len(j) // 5)]},
        yticks={np.cbrt(tick): draw.number(tick) for tick in ticks},
        width=0.9,
    )

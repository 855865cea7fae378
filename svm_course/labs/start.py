"""The playground: an SVM to poke at."""

import math
from typing import Any

import svm_course as svm
from svm_course import datasets
from svm_course._support import inputs
from svm_course.drawing import Scene
from svm_course.drawing.classifier import describe
from svm_course.labs.kit import Data, Lab, State, choice, int_slider, own_points, resumable, toggle
from svm_course.labs.kit.readouts import error_light, support_count
from svm_course.labs.kit.units import variances, wide_slider

MOST_POINTS = 5000


@resumable
def playground(X: Any = None, y: Any = None, kernel: Any = None, C: float = 1.0) -> Lab:
    """Drag, add, delete and relabel points, and watch the SVM follow.

    X has two columns and y two labels; or X is a `Table` or a DataFrame. The kernel may be any
    function k(X, Z), and is by default an RBF that suits the points' units. The next cell can read
    `lab.X`, `lab.y` and `lab.solution`.
    """
    data = own_points(X, y, most=MOST_POINTS) or Data(datasets.moons(60))
    narrow, wide = variances(data)
    kernel = svm.RBF(gamma=1 / wide) if kernel is None else kernel
    C = inputs.as_price(C)
    families = {"Linear": svm.Linear, "Polynomial": svm.Polynomial, "RBF": svm.RBF}
    family = next((name for name, kind in families.items() if type(kernel) is kind), "Your own")
    degree, offset = (kernel.degree, kernel.offset) if family == "Polynomial" else (3, 1.0)

    def view(s: State) -> Scene:
        s.show(C=not s.hard, gamma=s.kernel == "RBF", degree=s.kernel == "Polynomial")
        kernels = {
            "Linear": svm.Linear(),
            "Polynomial": svm.Polynomial(s.degree, offset),
            "RBF": svm.RBF(s.gamma),
        }
        sol = s.fit(C=math.inf if s.hard else s.C, kernel=kernels.get(s.kernel, kernel))
        readouts = {
            "support vectors": support_count(sol),
            "margin": sol.margin,
            "training errors": error_light(sol.margins),
        }
        panel = s.data.panel(s.data.fitted(sol))
        return Scene(panel, alt=describe(sol), readouts=readouts, notice=_notice(sol))

    # The presets are in standard units, so the sliders cover those as well as the caller's.
    low, high = min(1, 1 / wide), max(1, 1 / narrow)
    gamma = kernel.gamma if family == "RBF" else 1 / wide
    controls = {
        "kernel": choice("Kernel", list(dict.fromkeys([*families, family])), family),
        "C": wide_slider("C", C if math.inf > C else 1.0, 0.01 * low, 1000 * high),
        "gamma": wide_slider("gamma", gamma, 0.01 * low, 100 * high),
        "degree": int_slider("degree", degree, 1, max(6, degree)),
        "hard": toggle("Hard margin (C = ∞)", math.inf == C),
    }
    return Lab(
        "Playground", view, controls=controls, data=data, presets=_presets(), keep_presets=True
    )


def _notice(sol: svm.Solution) -> str:
    """What a reader could not tell from the picture alone."""
    places = sol.X[:, 0] + 1j * sol.X[:, 1]
    if not set(places[sol.y > 0].tolist()).isdisjoint(places[sol.y < 0].tolist()):
        return "Points of both classes coincide, so no boundary can get them all right."
    if math.isinf(sol.margin):
        return "Here w = 0: the best rule gives every point the same score, and has no boundary."
    return ""


def _presets() -> dict[str, dict[str, Any]]:
    def preset(data: Any, kernel: str, C: float, **others: Any) -> dict[str, Any]:
        return {"data": data, "kernel": kernel, "C": C, "hard": False, **others}

    apart = datasets.penguins(["bill length", "bill depth"], ["Adelie", "Gentoo"])
    close = datasets.penguins(["flipper length", "bill length"], ["Adelie", "Chinstrap"])
    return {
        "Two clouds": preset(datasets.blobs(), "Linear", 100),
        "Overlapping clouds": preset(datasets.overlap(), "Linear", 1),
        "Penguins, far apart": preset(apart, "Linear", 10),
        "Penguins, overlapping": preset(close, "RBF", 1, gamma=0.02),
        "Rings": preset(datasets.rings(), "Polynomial", 10, degree=2),
        "Four corners (XOR)": preset(datasets.xor(), "Polynomial", 1, degree=2),
        "Spirals": preset(datasets.spirals(), "RBF", 10, gamma=2),
        "Overfitting": preset(datasets.overlap(), "RBF", 1000, gamma=20),
    }

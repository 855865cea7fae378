"""Mercer's features: an SVM on the first few, beside the machine that has them all."""

from typing import Any

import numpy as np

import svm_course as svm
from svm_course import datasets
from svm_course import drawing as draw
from svm_course.drawing import Panel, Scene
from svm_course.drawing.fields import LevelSets, grid
from svm_course.kernels.mercer import Expansion
from svm_course.labs.kit import Data, Lab, State, int_slider, own_points, resumable
from svm_course.labs.kit.readouts import error_count, error_light
from svm_course.labs.kit.units import gamma_slider

MOST_TERMS = 30


@resumable
def top_eigenfunctions(X: Any = None, y: Any = None) -> Lab:
    """Train a linear SVM on the first m Mercer features, beside the full RBF machine."""
    data = own_points(X, y, most=500, shape=1.1) or Data(datasets.moons(60), shape=1.1)

    def view(s: State) -> Scene:
        full, boundary, expansion = s.remember(_with_all_terms, s.data, s.gamma)
        kept = expansion.top(s.m)
        s.solution = sol = svm.fit(s.data.X, s.data.y, C=10, kernel=kept, start=full)
        machine = s.data.panel(
            draw.decision(sol, margins=False),
            draw.Line(boundary, color="accent", dash="dashed", label="with all the terms"),
            s.data.points(size=4),
            title=f"SVM on the top {kept.rank}",
        )
        readouts = {
            "share of Σθ kept": f"{kept.eigenvalues.sum() / expansion.eigenvalues.sum():.1%}",
            "training errors": error_light(sol.margins),
            "errors with all the terms": error_count(full.margins),
        }
        alt = (
            "The boundary of an SVM on a few Mercer features beside that of the full kernel, the "
            "last eigenfunction in use, and the falling eigenvalues."
        )
        last, decay = _last_eigenfunction(kept, s.data), _decay(expansion.eigenvalues, kept.rank)
        return Scene(machine, last, decay, alt=alt, readouts=readouts, height=320)

    return Lab(
        "The top eigenfunctions",
        view,
        data=data,
        controls={
            "m": int_slider("terms m", 3, 1, MOST_TERMS),
            "gamma": gamma_slider(data, 0.5, 0.01, 100),
        },
        presets={
            "Narrow bumps": {"gamma": 10, "m": 10},
            "Rings": {"data": Data(datasets.rings(60), shape=1.1), "m": 1},
        },
    )


def _with_all_terms(data: Data, gamma: float) -> tuple[svm.Solution, Any, Expansion]:
    """The full RBF machine, its boundary, and its kernel's expansion on these points."""
    full = svm.fit(data.X, data.y, C=10, kernel=svm.RBF(gamma))
    xs, ys = grid(data.xlim, data.ylim, 72)
    boundary = LevelSets(xs, ys, full.decision_grid(xs, ys)).at(0)
    return full, boundary, svm.mercer_expansion(data.X, full.kernel)


def _last_eigenfunction(kept: Expansion, data: Data) -> Panel:
    xs, ys = grid(data.xlim, data.ylim, 72)
    psi = kept.project_on_grid(xs, ys, np.eye(kept.rank)[-1])
    return data.panel(
        draw.image(psi, data.xlim, data.ylim, ramp="signed"),
        draw.Points(data.X, size=2, opacity=0.6),
        title=f"Eigenfunction {kept.rank}",
    )


def _decay(eigenvalues: np.ndarray, m: int) -> Panel:
    spots = np.column_stack([np.arange(len(eigenvalues)) + 1, eigenvalues])[:MOST_TERMS]
    return Panel(
        draw.Points(spots[m:], color="muted", size=3, hollow=True, label="dropped"),
        draw.Points(spots[:m], color="good", size=4, label="kept"),
        title="Eigenvalues",
        xlabel="j",
        ylabel="θⱼ",
        xlim=(0, MOST_TERMS + 1),
        ylim=(1e-6, 1.5),
        ylog=True,
        width=0.7,
    )

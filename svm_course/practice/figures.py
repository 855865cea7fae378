"""The picture that goes with a problem in the plane."""

from typing import Any

import numpy as np

from svm_course.drawing import Panel, Scene, by_class, segments


def on_a_grid(X: Any, y: Any, *marks: Any, alt: str) -> Scene:
    """Labeled points with whole coordinates on squared paper, over any other marks."""
    X = np.array(X, dtype=float)
    low, high = X.min(axis=0) - 1, X.max(axis=0) + 1
    xs, ys = (range(int(start), int(stop) + 1) for start, stop in zip(low, high, strict=True))
    starts = [(x, low[1]) for x in xs] + [(low[0], height) for height in ys]
    ends = [(x, high[1]) for x in xs] + [(high[0], height) for height in ys]
    step = 1 if max(len(xs), len(ys)) <= 11 else 2
    xticks, yticks = ({k: str(k).replace("-", "−") for k in ks if k % step == 0} for ks in (xs, ys))
    panel = Panel(
        segments(starts, ends, color="muted", width=0.6, opacity=0.35),
        marks,
        by_class(X, y, [-1, 1]),
        xlabel="x₁",
        ylabel="x₂",
        xlim=(low[0], high[0]),
        ylim=(low[1], high[1]),
        xticks=xticks,
        yticks=yticks,
        equal=True,
    )
    return Scene(panel, alt=alt, height=270)

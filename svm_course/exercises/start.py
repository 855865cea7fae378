"""The start page's exercise, which shows how a check works."""

import numpy as np

from svm_course.exercises.kit import code, draws


@code(
    cases=[([3, 4],), ([1, -2, 2],), ([-5],), ([0, 0],)],
    draw=lambda rng: (draws.halves(rng, draws.size(rng, 1, 6)),),
    mistakes={
        r"That is the squared length, $\|v\|^2$. One step is left: take its square root.": (
            lambda v: np.sum(v**2)
        ),
        "You added up the sizes of the entries, which is the walk along the axes. The straight "
        "line is shorter: square the entries, add them, and take the root.": (
            lambda v: np.sum(np.abs(v))
        ),
        "You added the entries themselves, so a negative one cancels a positive one. Square each "
        "entry before you add.": lambda v: np.sum(v),
        "`len(v)` counts the entries. The length wanted here is that of the arrow.": len,
        "That works for two entries only. Use `np.sum`, so that any number will do.": (
            lambda v: np.sqrt(v[0] ** 2 + v[1] ** 2)
        ),
    },
    hints=[
        "This is Pythagoras: square, add, and take the root.",
        "`v**2` squares every entry, `np.sum` adds them up, and `np.sqrt` takes the root.",
    ],
    explanation="NumPy has this built in as `np.linalg.norm(v)`, which the lessons use.",
)
def vector_length(v: np.ndarray) -> float:
    return np.sqrt(np.sum(v**2))

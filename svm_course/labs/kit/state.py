"""Everything that a lab's picture depends on."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

import ipywidgets as widgets

import svm_course as svm

from .controls import reading
from .data import Data

if TYPE_CHECKING:
    from svm_course.solution import Solution

Result = TypeVar("Result")


class NoAnswer(Exception):
    """Raised by a view when its state has no answer. The message is written in the picture."""


class State:
    """The values of a lab, as attributes: one for each control, `data`, and whatever else it keeps.

    Assigning to a control's name moves the control, without calling its `on_change`.
    `controls` has the widgets themselves, for changing a range or a menu's options.
    """

    controls: Mapping[str, widgets.Widget]
    data: Data
    solution: Any
    _last_fit: "Solution | None"

    def __init__(self, controls: Mapping[str, widgets.Widget]) -> None:
        vars(self).update(controls=controls, solution=None, _last_fit=None, _memos={}, _shown={})

    def __getattr__(self, name: str) -> Any:
        if name not in self.controls:
            raise AttributeError(f"This lab has no control or state called {name!r}.")
        return reading(self.controls[name])

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.controls:
            self.controls[name].value = value
        else:
            tabled = name == "data" and hasattr(value, "feature_names")
            vars(self)[name] = Data(value) if tabled else value

    def show(self, **visible: Any) -> None:
        """Show or hide controls by name: `s.show(gamma=s.kernel == "RBF")`."""
        for name, shown in visible.items():
            self.controls[name].layout.display = None if shown else "none"

    def fit(self, **options: Any) -> "Solution":
        """`svm.fit` on the lab's data, warm-started from the last call, and kept as `solution`."""
        fit = svm.fit(self.data.X, self.data.y, start=self._last_fit, **options)
        self.solution = self._last_fit = fit
        return fit

    def start_cold(self) -> None:
        """Forget the warm start, so that the next fit owes nothing to what came before."""
        self._last_fit = None

    def remember(self, compute: Callable[..., Result], *arguments: Any) -> Result:
        """`compute(*arguments)`, which is worked out again only when the arguments have changed."""
        if compute not in self._memos or self._memos[compute][0] != arguments:
            self._memos[compute] = arguments, compute(*arguments)
        return self._memos[compute][1]

    def batches(
        self, compute: Callable[..., Result], count: int, *arguments: Any
    ) -> Iterator[tuple[list[Result], float | None]]:
        """Run a study as `compute(*arguments, k)` for k from 0 to `count` − 1.

        After each batch, yield the results so far and the `progress` for a Scene. A study that the
        lab has started before goes on from where it was left.
        """
        study = compute, arguments
        for done in range(self._shown.get(study, 1), count + 1):
            results = [_batch(*study, k) for k in range(done)]
            self._shown[study] = done
            yield results, done / count if done < count else None


@lru_cache(maxsize=1024)
def _batch(compute: Callable[..., Any], arguments: tuple[Any, ...], k: int) -> Any:
    return compute(*arguments, k)

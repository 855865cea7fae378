"""More than two classes, from machines that each separate two."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np

from svm_course._support.display import Rows, Tabular
from svm_course._support.inputs import accuracy, require_at_most
from svm_course._support.progress import progress
from svm_course.errors import NotSeparableError
from svm_course.exact.gram import FEW_POINTS, SMALL, Gram, KernelGram, gram_of
from svm_course.kernels import Linear
from svm_course.problem import Labeled, Problem, frozen
from svm_course.solution import Solution
from svm_course.solvers.fast import MAX_POINTS, solve

MAX_CLASSES = 100
LEVEL = 1e-12  # Decision values this close differ only by rounding.


@dataclass(frozen=True, eq=False)
class Outcome:
    """An election for each point. `votes` and `scores` have a column for each class."""

    votes: np.ndarray
    scores: np.ndarray
    winner: np.ndarray  # a position in `classes`
    tied: np.ndarray  # the votes did not single out one class, so the scores decided
    dead_heat: np.ndarray  # the scores tied too, so `winner` is the first of the tied classes


def elect(values: np.ndarray, contests: Sequence[tuple[int, int]], count: int) -> Outcome:
    """The class with most votes wins, and a tie goes to the highest score.

    Column m of `values` is the f of the machine that sets `contests[m]` = (negative, positive)
    against each other, where a negative of −1 stands for all the rest. A machine votes for the
    side that f favors, and abstains at f = 0. A class's score is the sum of f in its favor.
    """
    sides = np.zeros((len(contests), count + 1))
    for machine, (negative, positive) in enumerate(contests):
        sides[machine, [negative, positive]] = -1, 1
    sides = sides[:, :count]
    votes = (values > LEVEL) @ (sides > 0).astype(float) + (values < -LEVEL) @ (sides < 0).astype(
        float
    )
    # NumPy reduces over a few classes far faster when each class's column is contiguous.
    votes, scores = np.asfortranarray(votes), np.asfortranarray(values @ sides)
    leaders = votes == votes.max(axis=1, keepdims=True)
    ranking = np.where(leaders, scores, -np.inf)
    best = ranking >= ranking.max(axis=1, keepdims=True) - LEVEL
    tied, dead_heat = leaders.sum(axis=1) > 1, best.sum(axis=1) > 1
    return Outcome(votes.astype(int), scores, best.argmax(axis=1), tied, dead_heat)


def decide(
    machines: Sequence[Solution], members: Sequence[np.ndarray], X: np.ndarray, Z: np.ndarray
) -> np.ndarray:
    """f(z) for each machine, trained on those `members` of X, with each kernel value made once."""
    if any(machine.function.w is not None for machine in machines):
        return np.column_stack([machine.function.scores_at(Z) + machine.b for machine in machines])
    used = np.unique(
        np.concatenate([rows[m.support] for m, rows in zip(machines, members, strict=True)])
    )
    beta = np.zeros((len(used), len(machines)))
    for column, (machine, rows) in enumerate(zip(machines, members, strict=True)):
        beta[np.searchsorted(used, rows[machine.support]), column] = machine.beta[machine.support]
    return machines[0].kernel.expand(Z, X[used], beta) + [machine.b for machine in machines]


@dataclass(frozen=True, eq=False, repr=False)
class Multiclass(Tabular):
    """A committee of binary machines. The class with most votes wins; see `elect` for ties."""

    scheme: str
    data: Labeled
    machines: list[Solution]
    contests: list[tuple[int, int]]  # each machine's (negative, positive) class; −1 is "the rest"
    members: list[np.ndarray]  # the rows that each machine was trained on

    @property
    def classes(self) -> np.ndarray:
        """The caller's labels, in sort order."""
        return self.data.classes

    @property
    def support(self) -> np.ndarray:
        """The rows that are a support vector of any machine."""
        pairs = zip(self.machines, self.members, strict=True)
        return np.unique(np.concatenate([rows[machine.support] for machine, rows in pairs]))

    def decision_function(self, Z: Any) -> np.ndarray:
        """A row for each point, with a column for each machine."""
        points = self.machines[0].function.checked(Z)
        return decide(self.machines, self.members, self.data.X, points)

    def outcome(self, Z: Any) -> Outcome:
        """The votes, scores, winner and ties at each point."""
        return elect(self.decision_function(Z), self.contests, len(self.classes))

    def votes(self, Z: Any) -> np.ndarray:
        """How many machines vote for each class."""
        return self.outcome(Z).votes

    def scores(self, Z: Any) -> np.ndarray:
        """The sum of decision values in each class's favor."""
        return self.outcome(Z).scores

    def ties(self, Z: Any) -> np.ndarray:
        """Whether the votes alone leave each point undecided."""
        return self.outcome(Z).tied

    def predict(self, Z: Any) -> np.ndarray:
        """The winning label. A dead heat, in both votes and scores, is announced by a warning."""
        outcome = self.outcome(Z)
        if outcome.dead_heat.any():
            warnings.warn(
                f"{outcome.dead_heat.sum()} of these points (the first is row "
                f"{outcome.dead_heat.argmax()}) tie on both votes and scores, and get the first "
                "of the tied classes. outcome(Z).dead_heat marks them.",
                stacklevel=2,
            )
        return self.classes[outcome.winner]

    def score(self, Z: Any, y: Any) -> float:
        """The accuracy: the share of the rows of Z that get their label in y."""
        return accuracy(self.predict(Z), y)

    def _table(self) -> tuple[list[str], Rows, str]:
        rows = [
            ("classes", len(self.classes)),
            ("machines", len(self.machines)),
            ("support vectors", f"{len(self.support)} of {len(self.data.X)}"),
        ]
        return [], rows, f"{self.scheme}, C = {self.machines[0].C:.4g}, {self.machines[0].kernel}"


def checked(X: Any, y: Any, kernel: Any, class_weight: Any, sample_weight: Any = None) -> Labeled:
    """A caller's data, within the limits on points and classes."""
    data = Labeled.of(X, y, kernel, class_weight, sample_weight)
    require_at_most(len(data.X), MAX_POINTS, "fit", "Train on a random sample of them.")
    if len(data.classes) > MAX_CLASSES:
        raise ValueError(
            f"y has {len(data.classes):,} different labels, and the limit is {MAX_CLASSES} "
            "classes. If it is a measurement, group its values or use regression."
        )
    return data


def duels(data: Labeled, C: float) -> Iterator[tuple[tuple[int, int], np.ndarray, Problem, Gram]]:
    """For each pair of classes: the pair, its rows, its problem and its Gram matrix.

    The kernel values within a class are the same in all of its pairs, so they are made once.
    Each Gram matrix overwrites the one before.
    """
    groups = [np.flatnonzero(data.codes == k) for k in range(len(data.classes))]
    kernel, space = data.kernel, np.empty(SMALL**2)

    @cache
    def prepared(k: int) -> tuple[Callable[[np.ndarray], np.ndarray], np.ndarray]:
        rows_of = kernel.against(data.X[groups[k]])
        return rows_of, rows_of(data.X[groups[k]])

    for a, b in combinations(range(len(groups)), 2):
        rows, cut = np.concatenate([groups[a], groups[b]]), len(groups[a])
        problem, n = data.against(a, b, rows, C), len(rows)
        if n > SMALL or kernel.prefers_features(problem.X, problem.hard):
            yield (a, b), rows, problem, gram_of(kernel, problem.X, problem.hard)
            continue
        matrix = space[: n * n].reshape(n, n)
        matrix[:cut, :cut], (rows_of, matrix[cut:, cut:]) = prepared(a)[1], prepared(b)
        matrix[:cut, cut:] = across = rows_of(problem.X[:cut])
        matrix[cut:, :cut] = across.T
        yield (a, b), rows, problem, KernelGram(kernel, problem.X, matrix)


def one_vs_one(
    X: Any,
    y: Any,
    C: float = 1.0,
    kernel: Any = Linear(),
    class_weight: Any = None,
    sample_weight: Any = None,
) -> Multiclass:
    """One machine for each pair of classes, trained on those two alone."""
    return in_pairs(checked(X, y, kernel, class_weight, sample_weight), C)


def in_pairs(data: Labeled, C: float) -> Multiclass:
    """`one_vs_one` for data that are already checked."""
    if len(data.classes) == 2:  # The one machine keeps the points in the caller's order.
        problem = data.against(0, 1, slice(None), C)
        job = (0, 1), np.arange(len(data.X)), problem, gram_of(data.kernel, data.X, problem.hard)
        return _train("One versus one", data, iter([job]), 1)
    count = len(data.classes) * (len(data.classes) - 1) // 2
    return _train("One versus one", data, duels(data, C), count)


def one_vs_all(
    X: Any,
    y: Any,
    C: float = 1.0,
    kernel: Any = Linear(),
    class_weight: Any = None,
    sample_weight: Any = None,
) -> Multiclass:
    """One machine for each class against all the rest. The highest f wins."""
    data = checked(X, y, kernel, class_weight, sample_weight)
    rows = frozen(np.arange(len(data.X)))
    problems = [data.against(-1, k, slice(None), C) for k in range(len(data.classes))]
    gram = gram_of(data.kernel, data.X, problems[0].hard)
    if isinstance(gram, KernelGram) and len(rows) <= FEW_POINTS and len(problems) > 4:
        # Compute all of K at once, since the machines together would need most of it.
        gram.block(rows)
    jobs = (((-1, k), rows, problem, gram) for k, problem in enumerate(problems))
    return _train("One versus all", data, jobs, len(problems))


def _train(
    scheme: str,
    data: Labeled,
    jobs: Iterator[tuple[tuple[int, int], np.ndarray, Problem, Gram]],
    count: int,
) -> Multiclass:
    machines, contests, members = [], [], []
    with progress("Machines", count) as bar:
        for contest, rows, problem, gram in jobs:
            try:
                machines.append(solve(problem, gram))
            except NotSeparableError as error:
                weights = np.zeros(len(data.X))
                weights[rows] = error.weights
                negative, positive = problem.classes.tolist()
                raise NotSeparableError(
                    f"{positive!r} cannot be separated from {negative!r} with {problem.kernel}. "
                    "Allow slack with the soft margin: use a finite C.",
                    weights,
                    error.point,
                ) from None
            contests.append(contest)
            members.append(rows)
            bar.advance()
    return Multiclass(scheme, data, machines, contests, members)

"""Short proof questions for exams. Their texts are in proofs.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib import resources


@dataclass(frozen=True)
class Proof:
    """A claim to prove, a model answer, and what earns each of its points. All are Markdown."""

    name: str
    lesson: int
    title: str
    statement: str
    answer: str
    marks: list[tuple[int, str]]

    @property
    def points(self) -> int:
        return sum(points for points, _ in self.marks)


@cache
def everything() -> list[Proof]:
    text = resources.files(__package__).joinpath("proofs.toml").read_text("utf-8")
    return [Proof(name, **entry) for name, entry in tomllib.loads(text).items()]


def of_lesson(lesson: int) -> list[Proof]:
    return [proof for proof in everything() if proof.lesson == lesson]


def find(name: str) -> Proof:
    known = {proof.name: proof for proof in everything()}
    if name not in known:
        raise ValueError(f"There is no proof called {name!r}. Choose from {', '.join(known)}.")
    return known[name]

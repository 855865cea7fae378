"""Notes and errors that say what to do, in a form that code and a lab can each follow."""

from typing import Any

Fix = tuple[str, str, Any]  # its purpose, the option that does it, and the option's value or `...`


class Advice(str):
    """A message that ends in options to pass. A lab shows the `fact` and offers the `fixes`."""

    fact: str
    fixes: tuple[Fix, ...]


def advise(fact: str, *fixes: Fix) -> Advice:
    steps = (f"To {aim}, pass {key}={'' if v is ... else repr(v)}." for aim, key, v in fixes)
    message = Advice(" ".join([fact, *dict.fromkeys(steps)]))
    message.fact, message.fixes = fact, fixes
    return message


class AmbiguityError(ValueError):
    """The file can be read in several ways. Passing `option` as one of `choices` settles it."""

    def __init__(self, doubt: str, option: str, choices: dict[str, Any]) -> None:
        self.option, self.choices = option, tuple(choices.values())
        super().__init__(advise(doubt, *((aim, option, v) for aim, v in choices.items())))

"""The API reference: a page for each public module, from its names and their docstrings."""

import dataclasses
import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from types import ModuleType
from typing import Any

import svm_course
from svm_course import exercises
from svm_course.exercises.kit.exercise import Exercise


def modules() -> list[ModuleType]:
    members = (getattr(svm_course, name) for name in dir(svm_course))
    return [svm_course, *filter(inspect.ismodule, members)]


def public(module: ModuleType) -> dict[str, Any]:
    """A module's functions and classes, by name. The exercises share one class."""
    if module is exercises:
        return {"Exercise": Exercise}
    # A name in `__all__` is public wherever in the course it is defined.
    home = "svm_course" if hasattr(module, "__all__") else module.__name__
    members = {name: getattr(module, name) for name in getattr(module, "__all__", dir(module))}
    return {
        name: member
        for name, member in sorted(members.items(), key=lambda item: item[0].lower())
        if name[0] != "_" and callable(member) and _is_from(member, home)
    }


def page(module: ModuleType) -> str:
    members = public(module)
    parts = [f"# {module.__name__}", f"```{{py:module}} {module.__name__}\n```", _prose(module)]
    parts += [_entry(name, member) for name, member in members.items()]
    if results := _results(module):
        parts += ["## What they return", *(_entry(*item) for item in sorted(results.items()))]
    return "\n\n".join(parts) + "\n"


def _is_from(member: Any, package: str) -> bool:
    return str(getattr(member, "__module__", "")).startswith(package)


def _results(module: ModuleType) -> dict[str, type]:
    """The classes that the module's functions return, but for those of an earlier page."""
    pages = modules()
    known = [member for other in pages for member in public(other).values()]
    known += [kind for other in pages[: pages.index(module)] for kind in _returned(other)]
    return {kind.__name__: kind for kind in _returned(module) if kind not in known}


def _returned(module: ModuleType) -> set[type]:
    functions = filter(inspect.isfunction, public(module).values())
    return {kind for function in functions if (kind := _result(function))}


def _result(function: Any) -> type | None:
    """The course's class that a function returns, if it returns one."""
    kind = getattr(function, "__annotations__", {}).get("return")
    if isinstance(kind, str):
        kind = inspect.unwrap(function).__globals__.get(kind)
    return kind if inspect.isclass(kind) and _is_from(kind, "svm_course") else None


def _entry(name: str, member: Any) -> str:
    if not inspect.isclass(member):
        return _directive("function", name + _signature(member), _prose(member))
    made_by_hand = name in [n for module in modules() for n in getattr(module, "__all__", ())]
    signature = _signature(member) if made_by_hand and not issubclass(member, Exception) else ""
    body = "\n\n".join([_prose(member), *_fields(member), *_methods(member)])
    return _directive("class", name + signature, body, depth=5)


def _fields(kind: type) -> Iterator[str]:
    if dataclasses.is_dataclass(kind):
        names = [f"`{field.name}`" for field in dataclasses.fields(kind) if field.name[0] != "_"]
        if names:
            yield f"Fields: {', '.join(names)}."


def _methods(kind: type) -> Iterator[str]:
    ours = [base for base in reversed(kind.__mro__) if _is_from(base, "svm_course")]
    members = {name: member for base in ours for name, member in vars(base).items()}
    for name, member in members.items():
        if name[0] == "_":
            continue
        if isinstance(member, property | cached_property):
            yield _directive("property", name, _prose(member))
        elif inspect.isfunction(member):
            yield _directive("method", name + _signature(member), _prose(getattr(kind, name)))


def _directive(kind: str, signature: str, body: str, depth: int = 4) -> str:
    fence = "`" * depth
    return f"{fence}{{py:{kind}}} {signature}\n\n{body}\n{fence}"


def _signature(member: Any) -> str:
    """The parameters without their annotations, which for arrays run to several lines."""
    parameters = [
        parameter.replace(annotation=inspect.Parameter.empty)
        for parameter in inspect.signature(member).parameters.values()
        if parameter.name != "self"
    ]
    text = re.sub(r"<function (\w+) at \w+>", r"\1", str(inspect.Signature(parameters)))
    result = _result(member)
    return f"{text} -> {result.__name__}" if result else text


def _prose(member: Any) -> str:
    """A docstring as Markdown in which only backticks, indented blocks and lists are markup."""
    paragraphs = (inspect.getdoc(member) or "").split("\n\n")
    return "\n\n".join(map(_paragraph, paragraphs))


def _paragraph(text: str) -> str:
    if text.startswith(" "):
        return f"```text\n{inspect.cleandoc(chr(10) + text)}\n```"
    pieces = re.split(r"(`+[^`]+`+)", text)
    pieces[::2] = [re.sub(r"([\\*_<>\[\]$|{}#&])", r"\\\1", piece) for piece in pieces[::2]]
    text = "".join(pieces)
    term = r"^((?:[\w\\]+, )*[\w\\]+): "
    return re.sub(term, r"- **\1**: ", text, flags=re.MULTILINE) if re.match(term, text) else text

"""Find exercises in the modules of a package, so that nobody keeps a list of them."""

import importlib
import re

from svm_course._support.lookup import module_sources, no_such
from svm_course.exercises.kit.exercise import Exercise


def defined_in(package: str, module: str) -> dict[str, Exercise]:
    """Import one lesson's exercises. Each takes the name of its variable."""
    members = vars(importlib.import_module(f"{package}.{module}"))
    found = {name: value for name, value in members.items() if isinstance(value, Exercise)}
    for name, exercise in found.items():
        exercise.name = name
    return found


def everything(package: str) -> dict[str, Exercise]:
    """The exercises of all lessons, by name."""
    return {
        name: exercise
        for module in module_sources(package)
        for name, exercise in defined_in(package, module).items()
    }


def find(package: str, name: str) -> Exercise:
    """The exercise called `name`, importing only the modules that may define it."""
    sources = module_sources(package)
    # Python and IPython probe for private names, and `from package import module` for a module.
    if name.startswith("_") or name in sources:
        raise AttributeError(f"module {package!r} has no attribute {name!r}")
    definition = re.compile(rf"^(def )?{re.escape(name)}\b", re.MULTILINE)
    for module, source in sources.items():
        if definition.search(source) and name in (found := defined_in(package, module)):
            return found[name]
    raise no_such("exercise", name, everything(package))

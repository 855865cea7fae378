"""The live labs: ``labs.playground()`` and so on.

Each lesson has a module or a folder here. `__init__.pyi` lists the labs, and a lab's module is
imported when the lab is first used.
"""

from svm_course._support.lookup import attach_with_advice

__getattr__, __dir__, __all__ = attach_with_advice(__name__, __file__, "lab")

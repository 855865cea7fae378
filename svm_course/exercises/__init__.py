"""Exercises that diagnose: ``exercises.signed_distance.check(f)``, ``.hint()``, ``.solution()``.

Each lesson has a module here. `__init__.pyi` lists the exercises, and a lesson's module is imported
when one of its exercises is first used.
"""

from svm_course._support.lookup import attach_with_advice

__getattr__, __dir__, __all__ = attach_with_advice(__name__, __file__, "exercise")

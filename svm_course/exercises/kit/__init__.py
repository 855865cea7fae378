"""What a lesson's module needs to define exercises; docs/writing-lessons.md has examples."""

from svm_course.exercises.kit import draws
from svm_course.exercises.kit.by_hand import ByHand
from svm_course.exercises.kit.coding import code
from svm_course.exercises.kit.concept import Concept

__all__ = ["ByHand", "Concept", "code", "draws"]

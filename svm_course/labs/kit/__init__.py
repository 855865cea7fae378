"""What labs are made of. docs/writing-labs.md has a complete example."""

from .controls import button, choice, int_slider, log_slider, slider, toggle
from .data import Data
from .keeping import resumable
from .lab import Lab
from .own import own_points
from .pointer import Click
from .state import NoAnswer, State
from .units import gamma_slider, price_slider

__all__ = [
    "Click", "Data", "Lab", "NoAnswer", "State",
    "button", "choice", "gamma_slider", "int_slider", "log_slider", "own_points", "price_slider",
    "resumable", "slider", "toggle",
]  # fmt: skip

"""What a click or a drag on a figure asks for, as plain data."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Any, NamedTuple

from gdviz.common.types import Floats


class Action(Enum):
    ZOOM = auto()  # A figure's key, and a Box or None.
    CHANGE_VIEW = auto()  # Some of View's options.
    CHANGE_SETTINGS = auto()  # Some settings.
    SEEK = auto()  # A step.
    SET_START = auto()  # The pair of θs on show.
    SET_THETA = auto()  # All of θ.
    PLACE_LINE = auto()  # All of θ, to start again from.
    SELECT_ROW = auto()  # A row of the dataset, or None.
    ADD_POINT = auto()  # x, and y or None for the class that is chosen.
    MOVE_POINT = auto()  # A row, x, and y or None to keep its class.
    REMOVE_POINT = auto()  # A row.

    def __call__(self, *values: Any) -> "Intention":
        return Intention(self, values)


class Intention(NamedTuple):
    action: Action
    values: tuple[Any, ...]


Drag = Callable[[Floats], Intention | None]  # Told each point that the mouse reaches.

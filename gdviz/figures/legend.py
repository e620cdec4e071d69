"""A figure's keys. They lie under the plot, beside the axis's name, and so never cover it."""

from collections.abc import Sequence
from functools import lru_cache

from gdviz.figures.canvas import Canvas, Key
from gdviz.figures.marks import Mark, Measure, Text, collector, elided
from gdviz.figures.theme import Theme

ROW = 17  # In pixels at scale 1, as are the rest.
_LEFT, _TYPE, _GAP = 10, 11.5, 12
_LONG_MARKS = ("line", "dashes", "arrow")
Placed = tuple[tuple[Key, float, int], ...]  # Each with its left edge and its row.


def _mark_width(shape: str) -> float:
    return 22 if shape in _LONG_MARKS else 14 * bool(shape)


def placed(keys: Sequence[Key], measure: Measure, rooms: Sequence[float], unit: float) -> Placed:
    """In rows that end at `rooms`. Remarks, which have no mark, go last."""
    places: Placed = ()
    left, row = _LEFT * unit, 0
    for shape, colour, text in sorted(dict.fromkeys(keys), key=lambda key: not key[0]):
        text = elided(measure, text, max(rooms) - 45 * unit, _TYPE * unit)
        width = _mark_width(shape) * unit + measure(text, _TYPE * unit, False)[0]
        while left + width > rooms[row]:
            if row + 1 == len(rooms):
                return *places, (("", "", "…"), max(left - _GAP * unit, 0), row)
            left, row = _LEFT * unit, row + 1
        places += (((shape, colour, text), left, row),)
        left += width + _GAP * unit
    return places


@lru_cache(maxsize=32)
def marks_of(
    places: Placed,
    middle: float,
    size: tuple[float, float],
    theme: Theme,
    unit: float,
    measure: Measure,
) -> list[Mark]:
    """`middle` is the height of the first row, in a figure of this size."""
    marks: list[Mark] = []
    canvas = Canvas(collector(marks, measure), ((0, size[0]), (size[1], 0)), size, theme, unit)
    for (shape, colour, text), left, row in places:
        y, right = middle + row * ROW * unit, left + _mark_width(shape) * unit
        ends = (left, y), (right - 5 * unit, y)
        if shape == "arrow":
            canvas.arrows(*ends, colour, 1.8, 6)
        elif shape in _LONG_MARKS:
            canvas.line(ends, colour, 2.4 if shape == "line" else 1.4, shape == "dashes")
        elif shape == "diamond":
            canvas.dots((left + 4 * unit, y), colour, 3.8, shape=shape)
        elif shape:
            canvas.mark((left + 4 * unit, y), shape, colour, 4)
        marks.append(Text(text, right, y, theme.quiet, _TYPE * unit))
    return marks

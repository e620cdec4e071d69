"""A figure's two axes: their lines, ticks and names, and the room that they leave."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gdviz.common.types import Box, Span
from gdviz.figures.marks import Measure, Rect, Renderer, Segments, Text, elided
from gdviz.figures.theme import Theme
from gdviz.figures.ticks import Ticks

# In pixels, at scale 1.
EDGE, HEADING, FOOT, RIGHT, BELOW = 2, 32, 38, 14, 4
_TICK_PITCH = 62, 30
_OVERHANG = 15  # How far a tick's label may reach past the end of its axis.


class Axes(NamedTuple):
    ticks: tuple[Ticks, Ticks] = [], []
    names: tuple[str, str] = "", ""
    margin: float = 0  # The room that they take on the left, and below.
    foot: float = 0

    @classmethod
    def around(
        cls,
        box: Box,
        names: tuple[str, str],
        ticks: Callable[[int, Span, float], Ticks],
        size: tuple[float, float],
        unit: float,
        measure: Measure,
    ) -> "Axes":
        def widest(marks: Ticks) -> float:
            return max((measure(text, 11 * unit, False)[0] for _, text in marks), default=0)

        height = size[1] - (HEADING + FOOT) * unit
        up = ticks(1, box[1], height / (_TICK_PITCH[1] * unit))
        margin = max(widest(up), 22 * unit) + 28 * unit
        width = max(size[0] - margin - RIGHT * unit, 1)
        across = ticks(0, box[0], width / (_TICK_PITCH[0] * unit))
        across = across[:: int((widest(across) + 12 * unit) * len(across) / width) + 1]
        below, beside = (
            elided(measure, " ".join(name.split()), max(room, 40), 12 * unit)
            for name, room in zip(names, (width, height), strict=True)
        )
        return cls((across, up), (below, beside), round(margin), FOOT * unit)

    def area(self, size: tuple[float, float], unit: float) -> Rect:
        left, top = round(EDGE * unit) + self.margin, round(HEADING * unit)
        width, height = size[0] - left - RIGHT * unit, size[1] - top - self.foot - BELOW * unit
        return Rect(left, top, max(width, 1), max(height, 1))

    def draw(self, out: Renderer, area: Rect, box: Box, theme: Theme, unit: float) -> None:
        left, top, width, height = area
        right, bottom, tick = left + width, top + height, round(3 * unit)
        gap, size, line = tick + round(2 * unit), 11 * unit, out.measure("0", 12 * unit, False)[1]
        ends = [(left - 1, top - 1, left - 1, bottom + 1)]
        ends.append((left - 1, bottom + 1, right + 1, bottom + 1))
        for value, text in self.ticks[0]:
            x = left + width * (value - box[0][0]) / (box[0][1] - box[0][0])
            ends.append((x, bottom, x, bottom + tick))
            wide, tall = out.measure(text, size, False)
            if wide / 2 <= min(x - left, right - x) + _OVERHANG:
                out.add(Text(text, x, bottom + gap + tall / 2, theme.quiet, size, anchor=0.5))
        for value, text in self.ticks[1]:
            y = bottom - height * (value - box[1][0]) / (box[1][1] - box[1][0])
            ends.append((left - tick, y, left, y))
            out.add(Text(text, left - gap, y, theme.quiet, size, anchor=1))
        # On whole pixels, so as to be sharp.
        out.add(Segments(np.floor(ends) + round(unit) % 2 / 2, theme.rule, round(unit), "square"))
        out.add(
            Text(self.names[0], right, self.name_height(area, unit), theme.ink, 12 * unit, anchor=1)
        )
        x, y = left - self.margin - 1 + line / 2, top + height / 2
        out.add(Text(self.names[1], x, y, theme.ink, 12 * unit, anchor=0.5, upright=True))

    def name_height(self, area: Rect, unit: float) -> float:
        """Of the middle of the name below, which leaves the start of its row to the legend."""
        return area.top + area.height + self.foot - 7 * unit

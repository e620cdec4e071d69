"""J over a part of the plane: its levels, the colour of each height, and the lines at one."""

import math
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np

from gdviz.common.types import Box, Floats
from gdviz.descent.objectives.plane import LARGEST_COST, Plane, grid

_LEVELS = 9
_POWERS = 1 / 2, 1, 1 / 4, 1 / 8  # Of J's rise. The first spaces a bowl's rings evenly.


def _roundest(low: float, high: float) -> float:
    """The number in a span that is quickest to read."""
    if low <= 0 <= high:
        return 0.0
    first = math.ceil(math.log10(max(-low, high)))
    steps = (part * 10.0**power for power in range(first, first - 15, -1) for part in (1, 0.5))
    near = (float(f"{round((low + high) / 2 / step) * step:.15g}") for step in steps)
    return next((value for value in near if low <= value <= high), math.nan)


class Terrain:
    """`side` is the number of points each way on the grid that lines are traced on."""

    def __init__(self, plane: Plane, box: Box, side: int) -> None:
        self.plane, self.box, self.side = plane, box, side
        costs, lows = self.costs_at(grid(box, 65, 65)), self.costs_at(plane.minima)
        self.sample = costs[np.isfinite(costs)] if np.isfinite(costs).any() else np.zeros(1)
        self.low = low = float(np.nanmin([self.sample.min(), *lows[self.holds(plane.minima)]]))
        high = float(np.quantile(self.sample, 0.98))
        # Heights are measured from a base that does not move with the view.
        coarse = 2 ** np.floor(np.log2((high - low) / 8 or 1))
        self._base = lows.min() if len(lows) and lows.min() <= low else low // coarse * coarse
        rises = np.array([low, np.median(self.sample), high]) - self._base
        middles = [np.interp(rises[1] ** p, rises[::2] ** p, (-1, 1)) for p in _POWERS]
        lopsided = np.maximum(np.abs(middles), 0.3)
        self._power = _POWERS[0 if plane.ellipses else int(np.argmin(lopsided))]
        self._spread(high)

    def costs_at(self, points: Floats) -> Floats:
        """NaN where J is undefined."""
        costs = self.plane.cost(points)
        return np.where(np.abs(costs) < LARGEST_COST, costs, np.nan)

    def holds(self, points: Floats) -> Any:
        low, high = np.transpose(self.box)
        return ((points >= low) & (points <= high)).all(axis=-1)

    def share(self, costs: Any) -> Any:
        """The place on the ramp."""
        return np.interp(np.maximum(costs - self._base, 0) ** self._power, self._span, (0, 1))

    def cut_at(self, high: float) -> "Terrain":
        """With the ramp and the levels spread up to this J."""
        cut = copy(self)
        cut._spread(high)
        return cut

    def _spread(self, top: float) -> None:
        """Each level is a round value near a rung of a fixed ladder, so a pan leaves it be."""
        self._span = low, high = (np.array([self.low, top]) - self._base) ** self._power
        self.levels: list[float] = []
        if high - low > 1e-14 * high:
            rung = 2 ** (np.round(2 * np.log2((high - low) / _LEVELS)) / 2)
            rungs = np.arange(max(low // rung, 1), high // rung + 4)
            spans = rung * np.vstack([(0.35, 0.55), rungs[:, None] + (-0.25, 0.25)])
            values = (_roundest(*span) for span in self._base + spans ** (1 / self._power))
            self.levels = sorted({value for value in values if value > self.low})

    def gives_away(self, cost: float) -> bool:
        """Whether a number is near enough to the lowest J to tell it."""
        return bool(cost <= max([self._base + abs(self._base) / 2, *self.levels[:2]]))

    @cached_property
    def costs(self) -> Floats:
        return self.costs_at(grid(self.box, self.side, self.side))

    @cached_property
    def _tracer(self) -> Any:
        from contourpy import contour_generator

        across, up = (np.linspace(*span, self.side) for span in self.box)
        return contour_generator(across, up, self.costs, fill_type="ChunkCombinedOffset")

    def lines(self, level: float) -> list[Floats]:
        return sorted(self._tracer.lines(level), key=len, reverse=True)[:100]

    def below(self, level: float) -> list[Floats]:
        """The ground under a level, if any, as one outline that goes out to each part and back."""
        (points,), (offsets,) = self._tracer.filled(-np.inf, level)
        return (
            [] if points is None else [np.insert(points, offsets[1:].tolist(), points[0], axis=0)]
        )

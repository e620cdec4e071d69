"""A terrain in three dimensions: from −1 to 1 each way, and cut off at a level rim."""

from functools import cached_property
from typing import Any

import numpy as np

from gdviz.common.types import Box, Floats, padded
from gdviz.descent.objectives.plane import grid
from gdviz.figures.shading import bands
from gdviz.figures.terrain import Terrain

FLOOR, BOTTOM, TOP = -0.85, 0.1, 0.8  # The gap lets the floor be seen under the surface.
_LOG_RANGE = 1e3
_ALONG_RAY = np.linspace(0, 1, 14) ** 1.5


def circle(sides: int) -> Floats:
    turns = np.linspace(0, 2 * np.pi, sides + 1)
    return np.column_stack([np.cos(turns), np.sin(turns)])


def draped(points: Floats, box: Box) -> Floats:
    """A path with its long steps cut into pieces, which can follow the ground."""
    lengths = np.fmin(np.abs(np.diff(points, axis=0) / np.ptp(box, axis=1)).max(axis=1), 2)
    pieces = np.maximum(lengths // max(0.02, lengths.sum() / 300), 1)
    ends = np.r_[0, np.cumsum(pieces)]
    return np.column_stack([np.interp(np.arange(ends[-1] + 1), ends, part) for part in points.T])


class Relief:
    def __init__(self, terrain: Terrain, start: Floats, rim: float | None, log: bool) -> None:
        """`rim` is given for a bowl that lies whole within the box."""
        self.terrain, self._log, self._whole = terrain, log, rim is not None
        self.span = padded(terrain.low, self._rim(start) if rim is None else rim, 0)
        self.terrain = terrain.cut_at(self.span[1])
        self._middle, self._halves = np.mean(terrain.box, axis=1), np.ptp(terrain.box, axis=1) / 2

    def _rim(self, start: Floats) -> float:
        """Above the start and every hill, but below corners that would dwarf the rest."""
        terrain, costs = self.terrain, np.nan_to_num(self.terrain.costs, nan=self.terrain.low)
        windows = np.lib.stride_tricks.sliding_window_view(costs, (3, 3))
        hills = costs[1:-1, 1:-1][costs[1:-1, 1:-1] == windows.max(axis=(2, 3))]
        pole = terrain.low + 4 * (np.quantile(costs, 0.98) - terrain.low)
        hills = np.append(
            hills[hills < pole], terrain.costs_at(start) if terrain.holds(start) else []
        )
        wanted = np.nanmax(hills, initial=terrain.low)
        rim = max(wanted + 0.15 * (wanted - terrain.low), np.quantile(terrain.sample, 0.6))
        return float(rim if rim - terrain.low < 0.7 * (costs.max() - terrain.low) else costs.max())

    def lift(self, costs: Any) -> Floats:
        share = (costs - self.span[0]) / (self.span[1] - self.span[0])
        if self._log:
            share = np.log1p(_LOG_RANGE * np.maximum(share, 0)) / np.log1p(_LOG_RANGE)
        return BOTTOM + (TOP - BOTTOM) * share

    def flat(self, points: Floats) -> Floats:
        return (points - self._middle) / self._halves

    def place(self, points: Floats, costs: Any = None) -> Floats:
        """On the floor, unless given J. NaN beyond its edges."""
        flat = self.flat(points)
        heights = np.broadcast_to(FLOOR if costs is None else self.lift(costs), flat.shape[:-1])
        places = np.concatenate([flat, heights[..., None]], axis=-1)
        return np.where((np.abs(flat) <= 1.001).all(axis=-1, keepdims=True), places, np.nan)

    def on_surface(self, points: Floats) -> Floats:
        return self.place(points, self.terrain.costs_at(points))

    @cached_property
    def levels(self) -> list[tuple[float, list[Floats], list[Floats]]]:
        """From the rim down: the place on the ramp, the ground under it, and its rings in space."""
        below, lines = self.terrain.below, self.terrain.lines
        return [
            (share, below(level), [self.place(line, level) for line in lines(level)])
            for level, share in bands(self.terrain, self.span[1])
        ]

    def tiles(self, side: int) -> tuple[Floats, Floats]:
        """The four corners of each, and its place on the ramp."""
        terrain, rim, bowl = self.terrain, self.span[1], self.terrain.plane.ellipses
        if bowl and self._whole:
            _, sizes, axes = np.linalg.svd(bowl.root * self._halves)
            radii = np.sqrt(2 * (rim - bowl.lowest)) * np.linspace(0, 1, side // 2 + 1) ** (
                1 + self._log
            )
            ring = circle(3 * side // 2) / sizes @ axes * self._halves
            points = bowl.centre + radii[:, None, None] * ring
        else:
            points = grid(terrain.box, side + 1, side + 1)
        costs = terrain.costs_at(points)
        # Corners just over the rim move onto it.
        edge = np.vstack([np.empty((0, 2)), *terrain.lines(rim)])
        over = costs > rim + 1e-9 * (rim - self.span[0])
        used = _quads(~over).any(axis=1) & np.isfinite(_quads(costs)).all(axis=1)
        if len(edge):
            moved = np.unique(_quads(np.arange(over.size).reshape(over.shape))[used])
            moved = moved[over.ravel()[moved]]
            offsets = (points.reshape(-1, 1, 2)[moved] - edge) / self._halves
            points.reshape(-1, 2)[moved] = edge[np.abs(offsets).sum(axis=-1).argmin(axis=1)]
        costs = np.minimum(costs, rim)
        shares = terrain.share(_quads(costs)[used]).mean(axis=1)
        return _quads(self.place(points, costs))[used], shares

    def hides(self, places: Floats, eye: Floats) -> Any:
        """Whether the surface cuts the line from each place towards the eye."""
        exits = (np.where(eye < 0, -1, (1, 1, TOP)) - places) / (eye + 1e-12 * (eye == 0))
        lengths = exits.min(axis=1, keepdims=True).clip(0) * _ALONG_RAY
        x, y, z = (places[:, k, None] + lengths * eye[k] for k in range(3))
        costs, side = self.terrain.costs.ravel(), self.terrain.side
        across, up = (np.fmin(np.fmax(at + 1, 0), 2 - 1e-9) * (side - 1) / 2 for at in (x, y))
        i, j = across.astype(int), up.astype(int)
        u, v, cell = across - i, up - j, i + side * j
        below, above = ((1 - u) * costs[k] + u * costs[k + 1] for k in (cell, cell + side))
        clear = z - self.lift((1 - v) * below + v * above)
        # A place on the surface starts exactly on it, whatever the grid's error.
        clear -= np.where(places[:, 2:] > FLOOR, clear[:, :1], 0)
        return (clear > 1e-3).any(axis=1) & (clear < -1e-3).any(axis=1)


def _quads(values: np.ndarray) -> np.ndarray:
    corners = [values[:-1, :-1], values[:-1, 1:], values[1:, 1:], values[1:, :-1]]
    return np.stack(corners, axis=2).reshape(-1, 4, *values.shape[2:])

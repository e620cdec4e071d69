"""Drawing in a plot's own units.

Points are mapped and clipped here in float64, so that marks only ever hold pixels near the view:
that is what keeps deep zooms exact, and a diverging run from drawing garbage.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gdviz.common.types import Box, Floats
from gdviz.figures.marks import Circle, Curve, Dots, Image, Polygon, Rect, Renderer, Segments, Text
from gdviz.figures.theme import Theme

_MARGIN = 30.0
_NOTE_PITCH = 18
_INK_LIMIT = 12_000  # Pixels of line. A longer one is a scribble, and is drawn thin.
_TURNS = np.arange(10) * np.pi / 5
_STAR = np.column_stack([np.sin(_TURNS), -np.cos(_TURNS)]) * np.tile([1.0, 0.45], 5)[:, None]
_HEAD = np.array([(-0.3, 0), (-1.7, 0.55), (-1.7, -0.55)])
_POINTER = np.array([(7, 0), (-8, 9), (-8, 3), (-21, 3), (-21, -3), (-8, -3), (-8, -9)])
Key = tuple[str, str, str]  # A legend's entry: its mark, colour and text.


@np.errstate(all="ignore")
def clipped(starts: Floats, ends: Floats, low: Floats, high: Floats) -> Floats:
    """The parts of segments that lie in a rectangle, as rows of x, y, x, y."""
    both = np.hstack([starts, ends])
    if len(both) == 0 or (both.min() >= low.max() and (both.reshape(-1, 2) <= high).all()):
        return both
    # Measured from the nearer end, since the far one may be too far to keep any precision.
    swap = (np.abs(starts).max(axis=1) > np.abs(ends).max(axis=1))[:, None]
    near, far = np.where(swap, ends, starts), np.where(swap, starts, ends)
    delta = far - near
    delta[delta == 0] = 1e-300
    first, second = (low - near) / delta, (high - near) / delta
    enter = np.maximum(np.minimum(first, second).max(axis=1), 0)[:, None]
    leave = np.minimum(np.maximum(first, second).min(axis=1), 1)[:, None]
    inside = (enter < leave)[:, 0] & (np.abs(near).max(axis=1) < 1e15)
    parts = np.hstack([near + enter * delta, near + leave * delta])
    return np.where(swap, parts[:, [2, 3, 0, 1]], parts)[inside]


class Canvas:
    """Sizes are in pixels at scale 1, and grow with `scale` for a projector."""

    def __init__(
        self, out: Renderer, box: Box, size: tuple[float, float], theme: Theme, scale: float
    ) -> None:
        self.out, self.box, self.theme, self.scale = out, box, theme, scale
        self.width, self.height = size
        self.hurried = False  # A rough backdrop will do, as another is about to follow.
        self.keys: list[Key] = []
        self._notes: list[str] = []
        (left, right), (bottom, top) = box
        self._origin = np.array([left, top])
        self.per_unit = np.array([self.width / (right - left), self.height / (bottom - top)])
        self._low, self._high = np.full(2, -_MARGIN), np.array(size) + _MARGIN

    @np.errstate(all="ignore")
    def pixels(self, points: Any) -> Floats:
        return (np.asarray(points, dtype=float) - self._origin) * self.per_unit

    def points(self, pixels: Any) -> Floats:
        return np.asarray(pixels) / self.per_unit + self._origin

    def holds(self, points: Any) -> np.ndarray:
        pixels = self.pixels(points)
        return np.all((pixels >= 0) & (pixels <= (self.width, self.height)), axis=1)

    def _visible(self, pixels: Floats) -> np.ndarray:
        return ((pixels >= self._low) & (pixels <= self._high)).all(axis=-1)

    def _clipped(self, starts: Floats, ends: Floats) -> Floats:
        return clipped(starts, ends, self._low, self._high)

    def distinct(self, pixels: Floats) -> Floats:
        """Steps too small to see cost as much to draw as any other."""
        cells = np.floor(pixels / (4 * self.scale))
        moved = np.append(True, (cells[1:] != cells[:-1]).any(axis=1))
        return np.vstack([pixels[moved][: max(moved.sum() - 1, 1)], pixels[-1:]])

    def _stroke(self, lines: Floats, colour: str, width: float, cap: str = "round") -> None:
        if len(lines):
            self.out.add(Segments(lines, colour, width * self.scale, cap))

    def segments(self, starts: Any, ends: Any, colour: str, width: float = 1) -> None:
        self._stroke(self._clipped(self.pixels(starts), self.pixels(ends)), colour, width)

    @np.errstate(all="ignore")
    def line(self, points: Any, colour: str, width: float = 2, dashed: bool = False) -> None:
        pixels = self.pixels(points)
        pixels = self.distinct(pixels) if len(pixels) > 50 else pixels
        lines = self._clipped(pixels[:-1], pixels[1:])
        if dashed:
            breaks = np.flatnonzero(np.abs(lines[1:, :2] - lines[:-1, 2:]).max(axis=1) > 1e-3) + 1
            for part in np.split(lines, breaks) if len(breaks) else [lines] * bool(len(lines)):
                joined = np.vstack([part[:, :2], part[-1, 2:]])
                self.out.add(Curve(joined, colour, width * self.scale, dashed))
            return
        ink = np.abs(lines[:, 2:] - lines[:, :2]).sum()
        # Round ends take twice as long, and short segments hide square ones.
        many = len(lines) > 60
        scribble = many and ink > _INK_LIMIT * self.scale
        self._stroke(lines, colour, 0 if scribble else width, "square" if many else "round")

    def contour(self, points: Any, colour: str) -> None:
        """A thin, smooth curve that lies near the view: slower than `line`, so for backdrops."""
        self.out.add(Curve(self.pixels(points), colour, 0 if self.hurried else 0.9 * self.scale))

    def across(self, y: float, colour: str, width: float = 1, dashed: bool = True) -> None:
        self.line([(x, y) for x in self.box[0]], colour, width, dashed)

    def upright(self, x: float, colour: str, width: float = 1, dashed: bool = True) -> None:
        self.line([(x, y) for y in self.box[1]], colour, width, dashed)

    def fill(self, points: Any, colour: str, opacity: float = 1, smooth: bool = False) -> None:
        pixels = np.fmax(np.fmin(self.pixels(points), 1e6), -1e6)
        self.out.add(Polygon(pixels, colour, opacity, smooth))

    def dots(
        self,
        points: Any,
        colour: str,
        radius: float,
        hollow: bool = False,
        opacity: float = 1,
        shape: str = "dot",
    ) -> None:
        pixels = self.pixels(points).reshape(-1, 2)
        pixels = pixels[self._visible(pixels)]
        for paint, size in [(colour, radius), (self.theme.paper, radius - 1.3)][: 1 + hollow]:
            if shape == "diamond":  # The square ends of a tiny slanting stroke.
                ends = np.hstack([pixels - 0.05, pixels + 0.05])
                self._stroke(ends, paint, 1.8 * size, "square")
            elif len(pixels):
                self.out.add(Dots(pixels, paint, size * self.scale, opacity))

    def mark(self, point: Any, shape: str, colour: str, radius: float = 5.5) -> None:
        """`shape` is "dot", "ring", "hollow", "star" or "hollow star"."""
        pixel = self.pixels(point)
        if not self._visible(pixel):
            return
        outlined = shape in ("ring", "hollow", "hollow star")
        fill, edge = (self.theme.paper, colour) if outlined else (colour, self.theme.paper)
        radius, width = radius * self.scale, (1.8 if outlined else 1.2) * self.scale
        if shape.endswith("star"):
            self.out.add(Polygon(pixel + 1.7 * radius * _STAR, fill, outline=edge, width=width))
        else:
            self.out.add(Circle(pixel, radius, "" if shape == "ring" else fill, edge, width))

    @np.errstate(all="ignore")
    def arrows(
        self, starts: Any, ends: Any, colour: str, width: float = 2, head: float = 8
    ) -> None:
        tails, tips = self.pixels(starts).reshape(-1, 2), self.pixels(ends).reshape(-1, 2)
        length = np.hypot(*(tips - tails).T)[:, None]
        back = (tails - tips) / length * np.minimum(head * self.scale, 0.6 * length)
        side = back[:, ::-1] * (0.5, -0.5)
        shown = np.tile(length[:, 0] > 2, 3)
        froms, tos = (
            np.vstack([tails, tips + back + side, tips + back - side]),
            np.tile(tips, (3, 1)),
        )
        self._stroke(self._clipped(froms[shown], tos[shown]), colour, width)

    def heads(self, starts: Any, ends: Any, colour: str, size: float) -> None:
        """Solid arrowheads, just short of the dots at the ends of some hops."""
        for tail, tip in zip(self.pixels(starts), self.pixels(ends), strict=True):
            if self._visible(tip):
                way = (tip - tail) / np.hypot(*tip - tail) * size * self.scale
                self.out.add(Polygon(tip + _HEAD @ [way, (-way[1], way[0])], colour))

    @np.errstate(all="ignore")
    def pointer(self, points: Any, colour: str, label: str = "") -> None:
        """An arrow at the edge towards a point, or a line of them, that is wholly out of view."""
        pixels, size = self.pixels(points).reshape(-1, 2), np.array([self.width, self.height])
        if ((pixels >= 0) & (pixels <= size)).all(axis=1).any():
            return
        pixels = pixels[~np.isnan(pixels).any(axis=1)].clip(-1e150, 1e150)
        gaps = np.hypot(*(pixels - pixels.clip(0, size)).T)
        if not len(gaps) or gaps.min() < 1 or len(clipped(pixels[:-1], pixels[1:], 0 * size, size)):
            return
        target, unit = pixels[gaps.argmin()], self.scale
        tip = target.clip(9 * unit, size - 9 * unit)
        way = (target - tip) / np.hypot(*target - tip)
        shape = tip + unit * _POINTER @ [way, (-way[1], way[0])]
        self.out.add(Polygon(shape, colour, outline=self.theme.paper, width=unit))
        if label:
            middle = tip - 8 * unit * way
            side = 1 if middle[0] < self.width / 2 else -1
            self.text(self.points(middle + (12 * unit * side, 0)), label, colour, (side, 0))

    def image(self, argb: np.ndarray, box: Box, smooth: bool = False) -> None:
        """`argb` is a grid of 0xAARRGGBB whose first row is the bottom of the box."""
        corners = self.pixels([(box[0][0], box[1][1]), (box[0][1], box[1][0])])
        if not np.abs(corners).max() < 1e6:
            return
        argb = np.ascontiguousarray(argb[::-1], dtype=np.uint32)
        self.out.add(Image(argb, Rect(*corners[0], *corners[1] - corners[0]), smooth))

    def _measure(self, text: str) -> tuple[float, float]:
        return self.out.measure(text, 12 * self.scale, False)

    def _backing(self, area: Rect) -> None:
        self.out.add(Polygon(area.corners, self.theme.paper, 0.82))

    def text(
        self,
        point: Any,
        text: str,
        colour: str,
        side: tuple[int, int] = (1, 1),
        backed: bool = True,
    ) -> None:
        """Beside a point: `side` is −1, 0 or 1 across and up. It is nudged to stay in view."""
        pixel = self.pixels(point)
        if not self._visible(pixel):
            return
        size = np.add(self._measure(text), (6, 0))
        corner = pixel - size / 2 + (size / 2 + 4 * self.scale) * (side[0], -side[1])
        corner = np.clip(corner, 0, np.maximum((self.width, self.height) - size, 0))
        if backed:
            self._backing(Rect(*corner, *size))
        x, y = corner + size / 2
        self.out.add(Text(text, x, y, colour, 12 * self.scale, anchor=0.5))

    def note(self, text: str) -> None:
        """In the bottom left corner, above any others."""
        if text not in self._notes:
            height = self.height - _NOTE_PITCH * self.scale * len(self._notes)
            self.text(self.points((0, height)), text, self.theme.quiet)
            self._notes.append(text)

    def legend(self, keys: Sequence[Key]) -> None:
        """The figure draws them, outside the plot."""
        self.keys += keys

"""The few kinds of mark that every picture is made of, in pixels, and what receives them."""

from bisect import bisect_right
from collections.abc import Callable
from contextlib import AbstractContextManager
from types import SimpleNamespace
from typing import NamedTuple, Protocol, cast

import numpy as np

from gdviz.common.latex import Formula
from gdviz.common.types import Floats, Ints

DASHES = 5, 3  # On and off, in line widths.
BASELINE = 0.346  # Below the middle of a line of text, in ems.
Measure = Callable[[str, float, bool], tuple[float, float]]  # Text, size, bold: width and height.


class Rect(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def corners(self) -> Floats:
        return np.array([(0, 0), (1, 0), (1, 1), (0, 1)], dtype=float) * self[2:] + self[:2]


class Segments(NamedTuple):
    ends: Floats  # Rows of x, y, x, y.
    colour: str
    width: float  # 0 is a hairline, which is drawn many times faster than any other.
    cap: str = "round"


class Curve(NamedTuple):
    points: Floats
    colour: str
    width: float
    dashed: bool = False


class Polygon(NamedTuple):
    points: Floats
    fill: str
    opacity: float = 1
    smooth: bool = True
    outline: str = ""
    width: float = 0


class Circle(NamedTuple):
    centre: Floats
    radius: float
    fill: str
    outline: str
    width: float


class Dots(NamedTuple):
    points: Floats
    colour: str
    radius: float
    opacity: float = 1


class Tiles(NamedTuple):
    corners: Floats  # Four for each, back to front.
    fills: Ints  # 0xRRGGBB.
    outlines: Ints | None  # Without them the edges are left rough, or seams would show.
    opacity: float = 1


class Image(NamedTuple):
    argb: np.ndarray  # A grid of 0xAARRGGBB, top row first.
    area: Rect
    smooth: bool


class Text(NamedTuple):
    text: str
    x: float
    y: float  # Of the middle of the line.
    colour: str
    size: float
    bold: bool = False
    anchor: float = 0  # The share of its width that lies before x: 0, 0.5 or 1.
    upright: bool = False  # Read from below, turned about (x, y).


class Outline(NamedTuple):
    """A typeset formula. Its path is scaled by size / EM, and filled."""

    formula: Formula
    x: float
    y: float  # Of its baseline.
    colour: str
    size: float
    weight: float  # The width of a line round it, in the path's units, which makes it bolder.


Mark = Outline | Segments | Curve | Polygon | Circle | Dots | Tiles | Image | Text


class Renderer(Protocol):
    def measure(self, text: str, size: float, bold: bool) -> tuple[float, float]: ...

    def add(self, mark: Mark) -> None: ...

    def within(self, area: Rect) -> AbstractContextManager[None]:
        """Marks are placed from its corner, and cut off at its edges."""

    def backdrop(self, name: str, key: object, area: Rect, draw: "DrawBackdrop") -> None:
        """Opaque marks that may be kept for as long as `key` is equal."""


def collector(marks: list[Mark], measure: Measure) -> Renderer:
    """Enough of a renderer for a canvas, whose marks are to be added later."""
    return cast(Renderer, SimpleNamespace(add=marks.append, measure=measure))


DrawBackdrop = Callable[[Renderer, bool], None]  # Told whether a rough one will do.


def elided(measure: Measure, text: str, room: float, size: float, bold: bool = False) -> str:
    if measure(text, size, bold)[0] <= room:
        return text
    fit = bisect_right(range(len(text)), room, key=lambda n: measure(text[:n] + "…", size, bold)[0])
    return text[: fit - 1] + "…" if fit else ""

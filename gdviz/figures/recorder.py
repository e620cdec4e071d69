"""Keeps the marks that it is given, for SVG and for tests."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from PIL import ImageFont

from gdviz.figures.marks import DrawBackdrop, Mark, Rect

FONTS = "DejaVu Sans, Verdana, sans-serif"  # Measured in the first, which few are wider than.
_BOLD_WIDTH, _LINE_HEIGHT, _EM = 1.14, 1.164, 256


class Group(NamedTuple):
    area: Rect
    marks: list["Mark | Group"]


@cache
def _face() -> ImageFont.FreeTypeFont:
    with (files("ziafont") / "fonts" / "DejaVuSans.ttf").open("rb") as file:
        return ImageFont.truetype(file, _EM)  # type: ignore[arg-type]


class Recorder:
    def __init__(self) -> None:
        self.marks: list[Mark | Group] = []

    @staticmethod
    @lru_cache(maxsize=4096)
    def measure(text: str, size: float, bold: bool) -> tuple[float, float]:
        return _face().getlength(text) / _EM * size * _BOLD_WIDTH**bold, _LINE_HEIGHT * size

    def add(self, mark: Mark) -> None:
        self.marks.append(mark)

    @contextmanager
    def within(self, area: Rect) -> Iterator[None]:
        outer, self.marks = self.marks, []
        yield
        self.marks = [*outer, Group(area, self.marks)]

    def backdrop(self, name: str, key: object, area: Rect, draw: DrawBackdrop) -> None:
        draw(self, False)

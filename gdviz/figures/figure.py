"""What all figures share: a frame that holds still, axes, a heading, and the user's zoom."""

from collections.abc import Callable, Hashable
from importlib import import_module
from typing import Any

import numpy as np

from gdviz.common.types import Box, Floats, Span, padded
from gdviz.figures import legend, ticks
from gdviz.figures.axes import Axes
from gdviz.figures.canvas import Canvas, Key
from gdviz.figures.intentions import Action, Drag, Intention
from gdviz.figures.marks import Mark, Measure, Polygon, Rect, Renderer, Text, collector, elided
from gdviz.figures.picture import Picture, Trail
from gdviz.figures.theme import THEMES, Theme
from gdviz.scenes.parts import PARTS
from gdviz.scenes.scene import is_viewable

_ZOOM_RATE = 0.998  # For each eighth of a degree that the wheel turns.
_REACH = 11  # Pixels within which the mouse takes hold of a mark.
# By a run's role: the strength of its colour, and its width.
_STROKES = {"main": (1, 2.6), "ghost": (0.6, 1.8), "future": (0.35, 1.6), "faded": (0.55, 1.4)}


def _widened(span: Span, at: float) -> Span:
    """By a good margin if at all, so that it seldom has to be done again."""
    low, high = span
    margin = max((high - low) / 4, (max(high, at) - min(low, at)) / 10)
    return at - margin if at < low else low, at + margin if at > high else high


class Figure:
    """A subclass says how to `frame`, `describe` and `draw` the picture."""

    has_axes = True
    zoomable = True, True  # Across, and up.
    own_zoom_only = True  # Its look depends on no other figure's zoom, nor on the camera.
    follows_mouse = False  # Its heading depends on `hover`.

    def __init__(self, key: str, measure: Measure, exporting: bool = False) -> None:
        self.key, self.title, self.exporting = key, PARTS[key].title, exporting
        self.picture: Picture
        self.theme, self.scale, self.axes = THEMES["light"], 1.0, Axes()
        self.size: tuple[float, float] = 0, 0
        self.box: Box = (0, 1), (0, 1)
        self.hover: Floats | None = None
        self.dragging = False
        self.heading = "", ""  # As last drawn.
        self._measure, self._heading_room = measure, 0.0
        self._labelled: object = None
        self._key_rows: tuple[Hashable, int] = None, 0  # Beyond the row of the axis's name.
        self._framed: tuple[Hashable, Box] | None = None

    # What a subclass provides.

    def frame(self) -> Box:
        """The view, unless the user has zoomed."""
        raise NotImplementedError

    def shaped(self, box: Box) -> Box:
        return box

    def describe(self) -> tuple[str, str]:
        """The title, and the live text beside it."""
        return self.title, ""

    def axis_names(self) -> tuple[str, str]:
        return "", ""

    def axis_ticks(self, axis: int, span: Span, room: float) -> ticks.Ticks:
        return ticks.linear(span, room)

    def ticks_key(self) -> Hashable:
        """Changes whenever `axis_ticks` would label the same span differently."""
        return None

    def backdrop_key(self) -> Hashable:
        """Changes whenever `draw_backdrop` would draw something else in the same view."""
        return None

    def draw_backdrop(self, canvas: Canvas) -> None:
        self.draw_grid(canvas)

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def clicked_at(self, point: Floats) -> Intention | None:
        return None

    def right_clicked_at(self, point: Floats) -> Intention | None:
        return None

    def double_clicked(self) -> Intention:
        self._framed = None
        return Action.ZOOM(self.key, None)

    def wheeled(self, point: Floats, turn: float, axis: int | None = None) -> Intention | None:
        centre = point[:, None]
        return self._moved_to(centre + (self.box - centre) * _ZOOM_RATE**turn, axis)

    def grab_at(self, point: Floats) -> Drag | None:
        """What a drag from this point does, if not to pan."""
        return None

    # What a subclass can use.

    @property
    def area(self) -> Rect:
        """The pixels that `box` covers."""
        return self.axes.area(self._size_above_keys, self.scale)

    @property
    def _size_above_keys(self) -> tuple[float, float]:
        return self.size[0], self.size[1] - round(self._key_rows[1] * legend.ROW * self.scale)

    def wider_than(self, pixels: float) -> bool:
        return self.size[0] > pixels * self.scale

    def nearest(self, point: Floats, x: Floats, y: Floats) -> int | None:
        """Which of some marks is under the mouse."""
        width, height = np.ptp(self.box, axis=1) / self.area[2:]
        distances = np.hypot((x - point[0]) / width, (y - point[1]) / height)
        index = int(np.argmin(np.nan_to_num(distances, nan=np.inf)))
        return index if distances[index] <= _REACH * self.scale else None

    def held(self, key: Hashable, first: Callable[[], Box], include: Any = ()) -> Box:
        """A frame that stays put while `key` does, and widens only to take in some points."""
        key = (self.picture.serial, key)
        if self._framed and self._framed[0] == key:
            box = self._framed[1]
        else:
            box = self.picture.scene.view.frames.get(self.key) or first()
        for point in () if self.dragging else np.reshape(include, (-1, 2)).tolist():
            box = _widened(box[0], point[0]), _widened(box[1], point[1])
        self._framed = key, box
        return box

    @property
    def held_box(self) -> Box | None:
        return self._framed[1] if self._framed else None

    def heading_holds(self, title: str, text: str) -> bool:
        size = 13 * self.scale
        width = self._measure(title, size, True)[0] + self._measure(text, size, False)[0]
        return width + 12 * self.scale <= self._heading_room

    def stroke(self, trail: Trail) -> tuple[str, float]:
        """A run's colour and line width, which are the same in every plot."""
        strength, width = _STROKES.get(trail.role, (1, 2))
        colour = self.theme.quiet if trail.role == "faded" else self.theme.run(trail.colour)
        return self.theme.faded(colour, strength), width

    def run_keys(self) -> list[Key]:
        named = [trail for trail in self.picture.trails if trail.label]
        keys = [("line", self.stroke(s)[0], s.label) for s in [named[-1], *named[:-1]]]
        ghosts = (trail for trail in self.picture.trails if trail.role == "ghost")
        return keys + [("line", self.stroke(ghost)[0], "after Play") for ghost in ghosts]

    def draw_grid(self, canvas: Canvas) -> None:
        for x, _ in self.axes.ticks[0]:
            canvas.upright(x, self.theme.grid, 1, dashed=False)
        for y, _ in self.axes.ticks[1]:
            canvas.across(y, self.theme.grid, 1, dashed=False)

    # How it is shown.

    @np.errstate(all="ignore")
    def present(
        self,
        picture: Picture,
        theme: Theme,
        scale: float,
        size: tuple[float, float],
        covered: float = 0,
    ) -> None:
        """`covered` is the width of the switches, at the end of the heading."""
        self.picture, self.theme, self.scale, self.size = picture, theme, scale, size
        self._heading_room = size[0] - covered - 22
        # Rows of keys are given up only when the user changes something, and so hold still.
        scene = picture.scene
        shown = (
            scene.run.settings.model,
            scene.words,
            size,
            scale,
            len(scene.compared),
            scene.view.overlays,
        )
        if shown != self._key_rows[0]:
            self._key_rows = shown, 0
        self._lay_out()

    def _lay_out(self) -> None:
        picture, size, scale = self.picture, self._size_above_keys, self.scale
        for _ in range(2):  # The labels' width and the box can depend on each other.
            area, self.box = self.area, self._box()
            labelled = self.box, self.axis_names(), size, scale, picture.serial, self.ticks_key()
            if self.has_axes and labelled != self._labelled:
                self._labelled = labelled
                self.axes = Axes.around(*labelled[:2], self.axis_ticks, size, scale, self._measure)
            if area == self.area:
                return
        self.box = self._box()

    def _box(self) -> Box:
        box = self.shaped(self.picture.scene.view.zoom.get(self.key) or self.frame())
        across, up = (
            (float(low), float(high)) if high - low > 1e-14 * abs(low) else padded(low, high)
            for low, high in box
        )
        return (across, up) if np.isfinite([across, up]).all() else self.box

    def canvas(self, out: Renderer) -> Canvas:
        return Canvas(out, self.box, self.area[2:], self.theme, self.scale)

    def _marks_and_keys(self, measure: Measure) -> tuple[list[Mark], legend.Placed]:
        """Drawn aside, as only then is it known whether the keys need more room."""
        marks: list[Mark] = []
        canvas = self.canvas(collector(marks, measure))
        if min(self.area[2:]) >= 8:
            self.draw(canvas)
        unit, end = self.scale, self.area.left + self.area.width
        beside = end - measure(self.axes.names[0], 12 * unit, False)[0] - 16 * unit
        most = self._key_rows[1] if self.dragging else int(0.22 * self.size[1] / legend.ROW / unit)
        rooms = [beside * self.has_axes] + [end] * most
        keys = legend.placed(canvas.keys, measure, rooms, unit)
        if keys and keys[-1][2] > self._key_rows[1]:
            self._key_rows = self._key_rows[0], keys[-1][2]
            self._lay_out()
            return self._marks_and_keys(measure)
        return marks, keys

    @np.errstate(all="ignore")
    def render(self, out: Renderer) -> None:
        marks, keys = self._marks_and_keys(out.measure)
        look = (
            self.box,
            self.size,
            self.area,
            self.axes,
            self.theme,
            self.scale,
            self.backdrop_key(),
            self.picture.notation,
        )
        out.backdrop(self.key, look, Rect(0, 0, *self.size), self._render_backdrop)
        if min(self.area[2:]) >= 8:
            with out.within(self.area):
                for mark in marks:
                    out.add(mark)
            middle = self.axes.name_height(self.area, self.scale)
            for mark in legend.marks_of(
                keys, middle, self.size, self.theme, self.scale, out.measure
            ):
                out.add(mark)
        left, size = 10.0, 13 * self.scale
        self.heading = self.describe()
        for text, bold in zip(self.heading, (True, False), strict=True):
            text = elided(out.measure, text, self._heading_room + 10 - left, size, bold)
            colour = self.theme.ink if bold else self.theme.quiet
            out.add(Text(text, left, 2 + 14 * self.scale, colour, size, bold))
            left += out.measure(text, size, bold)[0] + 10 * self.scale

    def _render_backdrop(self, out: Renderer, hurried: bool) -> None:
        paper = Rect(0, 0, self.size[0] + 1, self.size[1] + 1)
        out.add(Polygon(paper.corners, self.theme.paper, smooth=False))
        if min(self.area[2:]) >= 8:
            canvas = self.canvas(out)
            canvas.hurried = hurried
            with out.within(self.area):
                self.draw_backdrop(canvas)
            if self.has_axes:
                self.axes.draw(out, self.area, self.box, self.theme, self.scale)

    def point_at(self, x: float, y: float) -> Floats:
        """From a pixel of the whole figure."""
        ((left, right), (bottom, top)), area = self.box, self.area
        across, down = (x - area.left) / area.width, (y - area.top) / area.height
        return np.array([left + across * (right - left), top + down * (bottom - top)])

    def panned(self, shift: Floats, axis: int | None = None) -> Intention | None:
        return self._moved_to(np.array(self.box) + shift[:, None], axis)

    def _moved_to(self, wanted: Floats, axis: int | None) -> Intention | None:
        box = list(self.box)
        for index, (low, high) in enumerate(wanted.tolist()):
            if is_viewable((low, high)) and axis in (None, index) and self.zoomable[index]:
                box[index] = low, high
        if box == list(self.box):
            return None
        self.box = box[0], box[1]  # At once, as the mouse may move again before the next frame.
        return Action.ZOOM(self.key, self.box)


def figure_named(key: str, measure: Measure, exporting: bool = False) -> Figure:
    """The figure "cost" is `CostFigure`, in plots/cost.py."""
    module = import_module(f"gdviz.figures.plots.{key}")
    figure: Figure = getattr(module, f"{key.capitalize()}Figure")(key, measure, exporting)
    return figure

"""J as a surface over its own contour plot. It is projected here, so it needs no OpenGL."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from gdviz.common.text import number, rounded, theta_name
from gdviz.common.types import Box, Floats
from gdviz.figures import shading, ticks
from gdviz.figures.canvas import Canvas
from gdviz.figures.hops import draw_path
from gdviz.figures.intentions import Action, Drag, Intention
from gdviz.figures.marks import Tiles
from gdviz.figures.relief import FLOOR, TOP, Relief, circle, draped
from gdviz.figures.theme import rgb
from gdviz.figures.theta import ThetaFigure
from gdviz.scenes.scene import View

_GRID = 150  # Points each way, where rings are traced.
_FINE, _ROUGH = 56, 20  # Tiles along each side, at rest and while turning.
_LIGHT = np.array([-0.5, -0.3, 0.81])  # Across, away and up: it stays put as the surface turns.
_SHADE = np.array([0.27, 0.22, 0.15])  # Of red, green and blue.
_GLASS = 0.4
_BALL = 8
_CIRCLE = circle(20)
_WIDEST = 5  # Times the contour's first view, to take in the whole of a bowl.


def _looking(*camera: float) -> Intention:
    return Action.CHANGE_VIEW({"camera": camera})


class SurfaceFigure(ThetaFigure):
    own_zoom_only = False  # It has the camera, and covers what the contour is zoomed to.
    has_axes = False
    zoomable = False, False
    _made: tuple[Hashable, Relief] | None = None

    def frame(self) -> Box:
        aspect = self.area.width / self.area.height
        half = max(1.52, 1.8 / aspect)
        return (-half * aspect, half * aspect), (-half - 0.1, half - 0.1)

    def describe(self) -> tuple[str, str]:
        return self.title, self.others_note() or ("" if self.exporting else "drag to turn")

    @property
    def plane_box(self) -> Box:
        return self._extent()[0]

    def _extent(self) -> tuple[Box, float | None]:
        """The ground to show; and if it holds a whole bowl, the J at its rim."""
        scene, bowl = self.picture.scene, self.plane.ellipses
        box = scene.view.zoom.get("contour") or self.theta_box()
        if bowl and "contour" not in scene.view.zoom and (area := abs(np.linalg.det(bowl.root))):
            usual = bowl.first_view(scene.run.start.theta[self.pair])
            starts = [path[0] for trail, path in self.paths() if trail.label and path is not None]
            radius = (2.5 if self.overshoots else 1.1) * bowl.radius(np.array(starts)).max()
            halves = 1.04 * radius * np.linalg.norm(bowl.root, axis=0)[::-1] / area
            if 0.3 < (2 * halves / np.ptp(usual, axis=1)).max() < _WIDEST * (1 + self.overshoots):
                across, up = zip(bowl.centre - halves, bowl.centre + halves, strict=True)
                return (across, up), bowl.lowest + radius**2 / 2
        return box, None

    def _relief(self) -> Relief:
        scene, terrain = self.picture.scene, self.terrain(_GRID)
        start = scene.run.start.theta[self.pair]
        key = terrain, tuple(start), scene.view.log_height
        if not self._made or self._made[0] != key:
            self._made = key, Relief(terrain, start, self._extent()[1], scene.view.log_height)
        return self._made[1]

    def _turned(self) -> Floats:
        """Rows that give how far across, away and up a place is."""
        turn = np.radians(self.picture.scene.view.camera[0])
        cos, sin = np.cos(turn), np.sin(turn)
        return np.array([(cos, -sin, 0), (sin, cos, 0), (0, 0, 1)])

    def _seen(self, places: Any) -> Floats:
        """Across and up the screen, and the distance along the ground from the eye."""
        (_, tilt, zoom), (across, away, up) = self.picture.scene.view.camera, self._turned()
        upward = away * np.sin(np.radians(tilt)) + up * np.cos(np.radians(tilt))
        return np.asarray(places) @ np.transpose([zoom * across, zoom * upward, away])

    def _eye(self) -> Floats:
        tilt = np.radians(self.picture.scene.view.camera[1])
        return np.array([0, -np.cos(tilt), np.sin(tilt)]) @ self._turned()

    @property
    def _glassy(self) -> bool:
        """A bowl's near wall is glass, or it would hide the end of every run."""
        return bool(self.picture.scene.regression)

    def _in_sight(self, relief: Relief, *parts: Floats) -> list[Floats]:
        """Each part's places on the screen, with NaN for those that the surface hides."""
        places = np.vstack(parts)
        seen = np.where(relief.hides(places, self._eye())[:, None], np.nan, self._seen(places))
        return np.split(seen[:, :2], np.cumsum([len(part) for part in parts[:-1]]))

    def _twice(self, relief: Relief, points: Floats) -> tuple[Floats, list[Floats]]:
        """On the floor and on the surface: all of them, and those in sight."""
        places = np.array([relief.place(points), relief.on_surface(points)])
        whole, seen = self._seen(places)[..., :2], self._in_sight(relief, *places)
        return whole, [seen[0], whole[1]] if self._glassy else seen

    def backdrop_key(self) -> Hashable:
        return self._relief(), self.picture.scene.view.camera, self.picture.shows_answer

    def draw_backdrop(self, canvas: Canvas) -> None:
        relief, theme = self._relief(), self.theme
        corners = [(x, y, FLOOR) for x, y in [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]]
        canvas.fill(self._seen(corners)[:, :2], theme.grid, 0.7)
        for share, outlines, _ in relief.levels:
            for outline in outlines:
                canvas.fill(self._seen(relief.place(outline))[:, :2], theme.height(share))
        stride = 6 if canvas.hurried else 2
        rings = [
            (share, np.vstack([ring[:-1:stride], ring[-1]]))
            for share, _, rings in relief.levels
            for ring in rings
        ]
        for share, ring in rings:
            on_floor = self._seen(ring * (1, 1, 0) + (0, 0, FLOOR))[:, :2]
            canvas.contour(on_floor, shading.line_colour(theme, share))
        canvas.line(self._seen(corners)[:, :2], theme.quiet, 1)
        self._draw_tiles(canvas, *relief.tiles(_ROUGH if canvas.hurried else _FINE))
        seen = [self._seen(ring)[:, :2] for _, ring in rings]
        if rings and not self._glassy:
            seen = self._in_sight(relief, *(ring for _, ring in rings))
        for (share, ring), part in zip(rings, seen, strict=True):
            rim = np.isclose(ring[0, 2], TOP)
            colour = theme.quiet if rim else shading.line_colour(theme, share)
            canvas.segments(part[:-1], part[1:], colour, 0 if canvas.hurried else 1.6 if rim else 1)
        for star in np.vstack(self._twice(relief, self.stars())[1]):
            canvas.mark(star, "star", theme.ink, 4.5)
        self._draw_labels(canvas, relief)

    def _draw_labels(self, canvas: Canvas, relief: Relief) -> None:
        theme, view = self.theme, self.picture.scene.view
        room = max(min(canvas.width, canvas.height) / (100 * self.scale), 4.6)
        for axis in (0, 1):
            # Along whichever of the two parallel edges is nearer.
            outward = np.eye(3)[1 - axis]
            outward = outward * (-1 if self._seen(outward)[2] > 0 else 1)
            for value, text in ticks.linear(relief.terrain.box[axis], room):
                place = outward * 1.13 + (0, 0, FLOOR)
                place[axis] = relief.place(np.array([value, value]), np.array(0.0))[axis]
                canvas.text(self._seen(place)[:2], text, theme.quiet, (0, 0), backed=False)
            name = self._seen(outward * 1.42 + (0, 0, FLOOR))[:2]
            canvas.text(name, theta_name(self.pair[axis]), theme.ink, (0, 0), backed=False)

        x, y = min(((x, y) for x in (-1, 1) for y in (-1, 1)), key=lambda c: self._seen((*c, 0))[0])
        pole = self._seen([(x, y, FLOOR), (x, y, TOP)])[:, :2]
        canvas.line(pole, theme.quiet, 1)
        canvas.text(
            pole[1] + (0, 0.06),
            "J (log)" if view.log_height else "J",
            theme.ink,
            (0, 1),
            False,
        )
        low, high = relief.span
        marks = ticks.linear(relief.span, room)
        if view.log_height:
            values = (rounded(low + (high - low) * share) for share in (0.008, 0.08, 0.8))
            marks = [(value, number(value, 4)) for value in values]
        for value, text in marks if view.camera[1] < 70 else ():
            if self.picture.shows_answer or not relief.terrain.gives_away(value):
                place = self._seen((x, y, relief.lift(np.array(value))))[:2]
                canvas.text(place, text, theme.quiet, (-1, 0), backed=False)

    def _draw_tiles(self, canvas: Canvas, corners: Floats, shares: Floats) -> None:
        normals = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])
        normals *= np.sign(normals[:, 2:]) / np.linalg.norm(normals, axis=1, keepdims=True)
        underside = normals @ self._eye() < 0
        lit = np.nan_to_num(normals @ (_LIGHT @ self._turned())) * np.where(underside, -1, 1)
        ramp = np.array([rgb(self.theme.height(k / 100)) for k in range(101)])
        # Shade is cool, and light adds a sheen, which is what shapes a dark surface.
        lit, colours = lit[:, None], ramp[np.rint(100 * shares).astype(int)]
        colours = (
            colours * (1 - _SHADE * (1 - lit) ** 0.8) + (255 - colours) * 0.2 * lit.clip(0) ** 4
        )
        seen = self._seen(corners)
        order = np.argsort(-seen[..., 2].mean(axis=1))
        fills = colours.clip(0, 255).astype(int) @ (1 << 16, 1 << 8, 1)
        pixels, glass = canvas.pixels(seen[..., :2]), underside[order] & self._glassy
        solid, clear = order[~glass], order[glass]
        canvas.out.add(Tiles(pixels[solid], fills[solid], None if canvas.hurried else fills[solid]))
        if len(clear):
            canvas.out.add(Tiles(pixels[clear], fills[clear], None, _GLASS))

    def draw(self, canvas: Canvas) -> None:
        relief = self._relief()
        for note in self.doubts():
            canvas.note(note)
        for trail, points in self.paths():
            if points is None:
                continue
            # In a bowl the steps hop from wall to wall. Elsewhere they would pass through hills.
            route = points if self._glassy else draped(points, relief.terrain.box)
            draw, (colour, width) = draw_path if self._glassy else Canvas.line, self.stroke(trail)
            whole, (floor, path) = self._twice(relief, route)
            draw(canvas, floor, colour, 0.6 * width)
            behind = np.convolve(np.isnan(path[:, 0]), np.ones(3))[1:-1, None] > 0
            if behind.any() and not self._glassy:
                canvas.line(np.where(behind, whole[1], np.nan), colour, 1.2, dashed=True)
            draw(canvas, path, colour, width)
            if not trail.label or trail.role == "faded":
                continue
            canvas.mark(path[0], "hollow", colour, 4.5)
            if relief.terrain.holds(points[-1]):
                self._draw_ball(canvas, whole[:, -1], np.isnan([floor[-1, 0], path[-1, 0]]), colour)
            else:
                way = relief.flat(points[-1])
                canvas.pointer(
                    self._seen([*99 * way / np.abs(way).max(), 0])[:2],
                    colour,
                    "now" * (trail.role == "main"),
                )

    def _draw_ball(self, canvas: Canvas, ends: Floats, hidden: Any, colour: str) -> None:
        """`ends` are its shadow and itself. It is pale when the surface is in front of it."""
        (shadow, ball), radius = ends, _BALL * self.scale / canvas.per_unit[0]
        if not hidden[0]:
            disc = 1.4 * radius * _CIRCLE * (1, self._eye()[2])
            canvas.fill(shadow + disc, "#000000", 0.35, smooth=True)
            canvas.mark(shadow, "dot", colour, 3.5)
        canvas.line(ends, colour, 1.4, dashed=True)
        canvas.pointer(ball, colour)
        canvas.mark(ball, "dot", self.theme.faded(colour, 0.55) if hidden[1] else colour, _BALL)
        canvas.dots(ball + radius * np.array([-0.3, 0.35]), "#ffffff", _BALL / 4, opacity=0.75)

    def grab_at(self, point: Floats) -> Drag | None:
        turn, tilt, zoom = self.picture.scene.view.camera

        def drag(to: Floats) -> Intention:
            across, up = 70 * (to - point)
            return _looking(float((turn + across) % 360), float(np.clip(tilt - up, 2, 90)), zoom)

        return drag

    def wheeled(self, point: Floats, turn: float, axis: int | None = None) -> Intention:
        *angles, zoom = self.picture.scene.view.camera
        return _looking(*angles, float(np.clip(zoom * 1.001**turn, 0.5, 6)))

    def double_clicked(self) -> Intention:
        return _looking(*View.camera)

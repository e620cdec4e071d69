"""J as a shaded surface. It is projected here into flat tiles, so it needs no OpenGL."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdviz.common.text import number, rounded, theta_name
from gdviz.common.types import Box, Floats, Span, padded
from gdviz.descent.objectives.plane import LARGEST_COST, grid
from gdviz.figures import ticks
from gdviz.figures.canvas import Canvas
from gdviz.figures.intentions import Action, Drag, Intention
from gdviz.figures.marks import Tiles
from gdviz.figures.shading import heights
from gdviz.figures.theme import rgb
from gdviz.figures.theta import ThetaFigure
from gdviz.scenes.scene import View

_TALL = 1.15  # The cube is 2 wide and deep, and this high.
_FINE, _ROUGH = 56, 28  # Tiles along each side, at rest and while turning.
_LIGHT = np.array([-0.45, -0.35, 0.82])
_LOG_RANGE = 1e3


@dataclass(frozen=True)
class _Cube:
    """Places θ and J in the cube, and the cube on the screen."""

    box: Box
    costs: Span
    view: View

    def lift(self, costs: Floats) -> Floats:
        share = (costs - self.costs[0]) / (self.costs[1] - self.costs[0])
        if self.view.log_height:
            share = np.log1p(_LOG_RANGE * np.maximum(share, 0)) / np.log1p(_LOG_RANGE)
        return _TALL * (share - 0.5)

    def place(self, points: Floats, costs: Floats) -> Floats:
        flat = 2 * (points - np.mean(self.box, axis=1)) / np.ptp(self.box, axis=1)
        return np.concatenate([flat, self.lift(costs)[..., None]], axis=-1)

    def project(self, places: Any) -> Floats:
        """Across, up, and the distance along the ground from the eye."""
        turn, tilt = np.radians(self.view.camera[:2])
        x, y, z = np.moveaxis(np.asarray(places, dtype=float), -1, 0)
        across, away = x * np.cos(turn) - y * np.sin(turn), x * np.sin(turn) + y * np.cos(turn)
        zoom = self.view.camera[2]
        return np.stack([zoom * across, zoom * (away * np.sin(tilt) + z * np.cos(tilt)), away], -1)


def _looking(*camera: float) -> Intention:
    return Action.CHANGE_VIEW({"camera": camera})


class SurfaceFigure(ThetaFigure):
    own_zoom_only = False  # It has the camera, and covers what the contour is zoomed to.
    has_axes = False
    zoomable = False, False
    _range: tuple[Hashable, Span] = None, (0, 1)

    def frame(self) -> Box:
        aspect = self.area.width / self.area.height
        half = max(1.42, 1.8 / aspect)
        return (-half * aspect, half * aspect), (-half - 0.08, half - 0.08)

    def describe(self) -> tuple[str, str]:
        return self.title, self.others_note() or ("" if self.exporting else "drag to turn")

    @property
    def plane_box(self) -> Box:
        return self.picture.scene.view.zoom.get("contour") or self.theta_box()

    def _cube(self) -> _Cube:
        view, box = self.picture.scene.view, self.plane_box
        if self._range[0] != (self.plane, box):
            costs = self.plane.cost(grid(box, _FINE + 1, _FINE + 1))
            costs = costs[np.abs(costs) < LARGEST_COST]
            self._range = (
                (self.plane, box),
                padded(costs.min(), costs.max(), 0) if len(costs) else (0, 1),
            )
        return _Cube(box, self._range[1], view)

    def backdrop_key(self) -> Hashable:
        cube = self._cube()
        return self.plane, cube.box, cube.view.camera, cube.view.log_height

    def draw_backdrop(self, canvas: Canvas) -> None:
        cube = self._cube()
        self._draw_floor(canvas, cube)
        self._draw_tiles(canvas, cube, _ROUGH if canvas.hurried else _FINE)
        self._draw_labels(canvas, cube)

    def _draw_floor(self, canvas: Canvas, cube: _Cube) -> None:
        corners = cube.project(
            [(x, y, -_TALL / 2) for x, y in [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]]
        )
        canvas.fill(corners[:, :2], self.theme.grid, 0.7)
        canvas.line(corners[:, :2], self.theme.quiet, 1)

    def _draw_labels(self, canvas: Canvas, cube: _Cube) -> None:
        theme, floor = self.theme, -_TALL / 2
        room = max(min(canvas.width, canvas.height) / (100 * self.scale), 4.6)
        for axis in (0, 1):
            # Along whichever of the two parallel edges is nearer.
            outward = np.eye(3)[1 - axis]
            outward = outward * (-1 if cube.project(outward)[2] > 0 else 1)
            for value, text in ticks.linear(cube.box[axis], room):
                place = outward * 1.13 + (0, 0, floor)
                place[axis] = cube.place(np.array([value, value]), np.array(0.0))[axis]
                canvas.text(cube.project(place)[:2], text, theme.quiet, (0, 0), backed=False)
            name = cube.project(outward * 1.42 + (0, 0, floor))[:2]
            canvas.text(name, theta_name(self.pair[axis]), theme.ink, (0, 0), backed=False)

        x, y = min(
            ((x, y) for x in (-1, 1) for y in (-1, 1)), key=lambda c: cube.project((*c, 0))[0]
        )
        pole = cube.project([(x, y, floor), (x, y, -floor)])[:, :2]
        canvas.line(pole, theme.quiet, 1)
        canvas.text(
            pole[1] + (0, 0.06),
            "J (log)" if cube.view.log_height else "J",
            theme.ink,
            (0, 1),
            False,
        )
        low, high = cube.costs
        marks = [value for value, _ in ticks.linear(cube.costs, room)]
        if cube.view.log_height:
            marks = [rounded(low + (high - low) * share) for share in (0.008, 0.08, 0.8)]
        for value in marks if cube.view.camera[1] < 70 else ():
            place = cube.project((x, y, cube.lift(np.array(value))))[:2]
            canvas.text(place, number(value, 4), theme.quiet, (-1, 0), backed=False)

    def _draw_tiles(self, canvas: Canvas, cube: _Cube, side: int) -> None:
        points = grid(cube.box, side + 1, side + 1)
        costs = self.plane.cost(points)
        places = cube.place(points, costs)
        corners = np.stack(
            [places[:-1, :-1], places[:-1, 1:], places[1:, 1:], places[1:, :-1]], axis=2
        )
        corners, height = corners.reshape(-1, 4, 3), heights(costs)[0][:-1, :-1].ravel()
        whole = (np.abs(corners[..., 2]) < _TALL).all(axis=1)
        corners, height = corners[whole], height[whole, None]

        normals = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])
        lit = np.abs(normals @ _LIGHT / np.linalg.norm(normals, axis=1))[:, None]
        ends = self.theme.ramp[0], self.theme.ramp[-1]
        low, high = (np.array(rgb(colour)) for colour in ends)
        seen = cube.project(corners)
        order = np.argsort(-seen[..., 2].mean(axis=1))
        shades = ((low + (high - low) * height) * (0.66 + 0.34 * lit)).astype(int)[order]
        fills, edges = (np.rint(shades / by).astype(int) @ (1 << 16, 1 << 8, 1) for by in (1, 1.06))
        canvas.out.add(
            Tiles(canvas.pixels(seen[order, :, :2]), fills, None if canvas.hurried else edges)
        )

    def draw(self, canvas: Canvas) -> None:
        cube, theme = self._cube(), self.theme

        def on_surface(points: Floats) -> Floats:
            places = cube.place(points, self.plane.cost(points))
            places[~(np.abs(places) <= 1.001).all(axis=-1)] = np.nan
            return cube.project(places)[..., :2]

        for note in self.doubts():
            canvas.note(note)
        for minimum in on_surface(self.stars()):
            canvas.mark(minimum, "star", theme.ink, 4.5)
        for trail, points in self.paths():
            if points is not None:
                path, (colour, width) = on_surface(points), self.stroke(trail)
                canvas.line(path, colour, width)
                if trail.label and trail.role != "faded":
                    canvas.mark(path[0], "hollow", colour)
                    canvas.mark(path[-1], "dot", colour, 6)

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

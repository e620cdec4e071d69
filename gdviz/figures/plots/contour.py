"""J from above, with θ's path across it."""

import math
from collections.abc import Hashable
from copy import copy

import numpy as np

from gdviz.common.text import count, number, subscript, theta_name
from gdviz.common.types import Box, Floats
from gdviz.descent.objectives.bowl import Bowl
from gdviz.descent.running.update import GRADIENT, MOVE
from gdviz.figures import overlays, shading
from gdviz.figures.canvas import Canvas, Key
from gdviz.figures.hops import draw_path
from gdviz.figures.intentions import Action, Drag, Intention
from gdviz.figures.theta import STAR_RADIUS, ThetaFigure
from gdviz.scenes.parts import overlays_shown

_FINE, _ROUGH = 260, 90  # Points each way, where contours are traced.
_DOTTED_STEPS = 120


class ContourFigure(ThetaFigure):
    follows_mouse = True

    def frame(self) -> Box:
        return self.theta_box()

    def shaped(self, box: Box) -> Box:
        view, pixels = self.picture.scene.view, np.array(self.area[2:])
        scales = np.ptp(box, axis=1) / pixels
        # Ridge's circle should look like one, where that costs little of the view.
        round_off = (
            self._penalised() and self.key not in view.zoom and max(scales) < 3 * min(scales)
        )
        if not (view.equal_axes or round_off) or min(pixels) < 8:
            return box
        halves = pixels * scales.max() / 2
        across, up = ((m - h, m + h) for m, h in zip(np.mean(box, axis=1), halves, strict=True))
        return across, up

    def describe(self) -> tuple[str, str]:
        names = [theta_name(j) for j in self.pair]
        if self.hover is not None:
            cost = float(self.plane.cost(self.hover))
            where = (f"{n} {number(v, 4, True)}" for n, v in zip(names, self.hover, strict=True))
            rough = self.estimated or self.plane is self.picture.sharpened
            height = "undefined" if math.isnan(cost) else number(cost, 4, True)
            return "", f"{'  '.join(where)}  J {'≈ ' * rough}{height}"
        return self.title, self.others_note() if self._wide else ""

    @property
    def _wide(self) -> bool:
        return self.wider_than(550)

    def axis_names(self) -> tuple[str, str]:
        return self.theta_names()

    def backdrop_key(self) -> Hashable:
        return (
            self.plane,
            overlays_shown(self.picture.scene),
            self.picture.shows_answer,
            self.picture.basins,
            self.picture.ridge,
            self.picture.shows_answer,
        )

    def draw_backdrop(self, canvas: Canvas) -> None:
        plane, shown = self.plane, overlays_shown(self.picture.scene)
        terrain = self.terrain(_ROUGH if canvas.hurried else _FINE)
        basins = self.picture.basins if "basins" in shown else None
        if basins:  # Their tints would be mud on the ramp's colours.
            canvas = copy(canvas)
            canvas.theme = self.theme.with_grey_ramp()
        rings = shading.draw_ground(canvas, terrain)
        if basins:
            shading.draw_basins(canvas, basins)
        if "field" in shown:
            overlays.draw_field(canvas, plane)
        if "hessian" in shown and plane.ellipses:
            overlays.draw_axes(canvas, plane.ellipses)
        if bowl := self._penalised():
            overlays.draw_penalty(canvas, plane, bowl, self.pair)
        if not self.picture.shows_answer:
            rings = {level: ring for level, ring in rings.items() if not terrain.gives_away(level)}
        shading.draw_values(canvas, terrain, rings, self.estimated)

    def _penalised(self) -> Bowl | None:
        """The bowl, if a penalty acts on both of the θs on show."""
        bowl = self.picture.scene.coming.cost_function.bowl
        shown = all(self.pair) and self.picture.shows_answer
        return bowl if bowl and bowl.strength and shown else None

    def draw(self, canvas: Canvas) -> None:
        scene, theme = self.picture.scene, self.theme
        start, now = scene.run.start.theta[self.pair], scene.cursor.theta[self.pair]
        minima, bowl = self.stars(), scene.coming.cost_function.bowl
        keys: list[Key] = [("hollow", theme.accent, "start"), ("dot", theme.accent, "now")]
        if len(minima):
            name = "minimum at this λ" if scene.coming.settings.lam else "minimum"
            unique = not bowl or bowl.unique
            keys.append(("star", theme.ink, name if unique else "one of many minima"))
        if (
            self.picture.ridge
            and scene.regression
            and scene.shows_answer
            and ("ridge" in scene.view.overlays or scene.coming.settings.lam)
        ):
            keys += overlays.draw_ridge_path(canvas, self.picture.ridge, self.pair)
        if penalised := self._penalised():
            keys += overlays.penalty_keys(canvas, penalised, self.pair)
        if shading.draw_ring(canvas, self.terrain(_FINE, _ROUGH), now):
            exact = not (self.others_note() or self.estimated)
            keys.append(("dashes", theme.accent, "same J as now" if exact else "the dot’s level"))
        self._draw_paths(canvas)
        for minimum in minima:
            canvas.mark(minimum, "star", theme.ink, STAR_RADIUS)
        if self.picture.shows_next_step:
            if "fan" in scene.view.overlays and scene.regression:
                keys += overlays.draw_fan(canvas, scene.coming, scene.regression, self.pair)
            keys += self._draw_next_step(canvas)
        if self.picture.phase == MOVE:
            canvas.arrows(scene.update.before.theta[self.pair], now, theme.accent, 3, 10)
        canvas.mark(start, "hollow", theme.accent, 6)
        canvas.mark(now, "dot", theme.accent, 5.5 if scene.cursor.step else 3.5)
        if not self._wide and (note := self.others_note()):
            canvas.note(note)
        for note in self.doubts():
            canvas.note(note)
        self.point_out(canvas, start, now, minima)
        canvas.legend(keys)

    def _draw_paths(self, canvas: Canvas) -> None:
        hidden = 0
        for trail, points in self.paths():
            if points is None:
                hidden += 1
                continue
            colour, width = self.stroke(trail)
            hopped = draw_path(canvas, self.until_gone(canvas, trail, points), colour, width * 0.9)
            if trail.role in ("main", "ghost") and not hopped:
                # A dot for each early step, for as long as they can be told apart.
                early = points[:_DOTTED_STEPS]
                apart = np.hypot(*np.diff(canvas.pixels(early), axis=0).T) > 7 * self.scale
                canvas.dots(early[1:][apart], colour, width + 0.4)
            elif trail.label and trail.role not in ("main", "faded"):
                canvas.mark(points[0], "hollow", colour, 4.5)
                canvas.mark(points[-1], "dot", colour, 4.5)
                canvas.pointer(points[-1], colour)
        if hidden:
            canvas.note(f"{count(hidden, 'run')} of another model or other data not shown")

    def _draw_next_step(self, canvas: Canvas) -> list[Key]:
        update, spark = self.picture.scene.coming, self.theme.spark
        here, phase = update.before.theta[self.pair], self.picture.scene.view.phase
        if phase is not None and phase < GRADIENT:
            return []
        if phase == GRADIENT:
            move = -update.alpha * update.gradient[self.pair]
            stretch = self._magnification(canvas, move, 44)
            parts = np.diag(stretch * move)
            if stretch > 1:
                canvas.note(f"Arrows enlarged {number(stretch, 2)} times")
            canvas.line(
                [here + parts[0], here + parts.sum(axis=0), here + parts[1]], spark, 1, True
            )
            canvas.arrows([here, here], here + parts, spark)
            ways = np.where(parts.sum(axis=0) < 0, -1, 1)
            for j, part, side in zip(
                self.pair, parts, [(ways[0], -ways[1]), (-ways[0], ways[1])], strict=True
            ):
                canvas.text(here + part, f"−αg{subscript(j)}", spark, side)
            return []
        move = self.picture.next_theta[self.pair] - here
        stretch = self._magnification(canvas, move)
        canvas.arrows(here, here + stretch * move, spark, 2.2 if stretch == 1 else 1.3, 9)
        return [("arrow", spark, "next step" + ", enlarged" * (stretch > 1))]

    def _magnification(self, canvas: Canvas, move: Floats, least: float = 22) -> float:
        """A step too small to see still has a direction."""
        pixels = float(np.hypot(*move * canvas.per_unit))
        return least * self.scale / pixels if 0 < pixels < least * self.scale / 2 else 1

    def clicked_at(self, point: Floats) -> Intention:
        return Action.SET_START(self.tidy(point))

    def grab_at(self, point: Floats) -> Drag | None:
        scene = self.picture.scene
        marks = np.array([scene.run.start.theta, scene.cursor.theta])[:, self.pair]
        held = self.nearest(point, *marks.T)

        def move_theta(to: Floats) -> Intention:
            theta = self.picture.scene.cursor.theta.copy()
            theta[self.pair] = self.tidy(to)
            return Action.SET_THETA(theta)

        return None if held is None else move_theta if held else self.clicked_at

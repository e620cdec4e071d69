"""J against the only θ that moves: the tangent, and a hop for each step."""

from collections.abc import Hashable

import numpy as np

from gdviz.common.text import count, number, theta_name
from gdviz.common.types import Box, Floats, Span, padded
from gdviz.descent.objectives.plane import LARGEST_COST
from gdviz.descent.running.update import GRADIENT
from gdviz.figures.canvas import Canvas, Key
from gdviz.figures.hops import draw_path
from gdviz.figures.intentions import Action, Drag, Intention
from gdviz.figures.picture import Trail
from gdviz.figures.theta import STAR_RADIUS, ThetaFigure

_HOPS = 60
_ALONG = np.linspace(0, 1, 13)[:, None]


class CurveFigure(ThetaFigure):
    @property
    def j(self) -> int:
        return self.picture.scene.slope_of

    def _on_curve(self, values: Floats) -> Floats:
        points = np.tile(self.picture.scene.run.start.theta, (len(values), 1))
        points[:, self.j] = values
        costs = self.plane.cost(points)
        return np.column_stack([values, np.where(np.abs(costs) < LARGEST_COST, costs, np.nan)])

    @property
    def plane_box(self) -> Box:
        return (-1, 1), self.box[0]

    def _first_view(self) -> Box:
        scene = self.picture.scene
        start, minima = scene.run.start.theta[self.j], self.minima()[:, self.j]
        visited = np.array(self.hops_ahead())[:, self.j] if self.overshoots else [start]
        across: Span = self.plane.first_view(scene.run.start.theta)[self.j]
        if len(minima):  # Both sides of the valley, so that an overshoot has somewhere to land.
            middle = (minima.min() + minima.max()) / 2
            reach = np.abs(np.r_[visited, minima] - middle).max()
            if reach > 1e-6 * np.ptp(across):
                across = middle - 1.4 * reach, middle + 1.4 * reach
        across = padded(min(across[0], start), max(across[1], start), 0.02)
        costs = self._on_curve(np.r_[visited, minima, np.linspace(*across, 200)])[:, 1]
        low, known = np.nanmin(costs), costs[: len(visited) + len(minima)]
        # Steep walls leave by the top, and do not flatten the valleys between them.
        top = max(low + 2 * (known.max() - low), np.nanquantile(costs, 0.7))
        top = known.max() if self.overshoots else top
        return across, padded(float(low), float(min(top, np.nanmax(costs))), 0.12)

    def frame(self) -> Box:
        model = self.picture.scene.regression
        values = np.array([point[self.j] for point in self.followed()])
        if self.overshoots and len(bottom := self.minima()[:, self.j]):
            values = np.r_[values, 2 * bottom[0] - values[np.abs(values - bottom[0]).argmax()]]
        key = (model.scaled, model.loss, self.overshoots) if model else None
        across, up = self.held(key, self._first_view, self._on_curve(values))
        return across, padded(*up, 0.03)

    def _slope(self) -> float:
        scene = self.picture.scene
        return float(scene.coming.cost_function.gradient(scene.cursor.theta)[self.j])

    def describe(self) -> tuple[str, str]:
        name, here = theta_name(self.j), self.picture.scene.cursor.theta[self.j]
        slope = f"slope {number(self._slope(), 4, True)}"
        return f"J({name})", f"{name} = {number(here, 4, True)}   " * self.wider_than(380) + slope

    def axis_names(self) -> tuple[str, str]:
        return self.theta_names()[self.j], f"J({theta_name(self.j)})"

    def backdrop_key(self) -> Hashable:
        return self.plane

    def draw_backdrop(self, canvas: Canvas) -> None:
        self.draw_grid(canvas)
        curve = self._on_curve(np.linspace(*self.box[0], 400))
        canvas.line(curve, self.theme.data, 2.2)
        if np.isnan(curve).any():
            canvas.note("J is undefined where there is no curve")

    def _draw_hops(self, canvas: Canvas, trail: Trail, values: Floats) -> None:
        """Straight from wall to wall if it overshoots, and otherwise in arcs."""
        (colour, width), points = self.stroke(trail), self._on_curve(values)
        shown = self.until_gone(canvas, trail, points)
        moves = np.diff(values)
        moves = np.sign(moves[moves != 0])
        if 2 * (moves[1:] != moves[:-1]).sum() >= len(moves) > 0:
            draw_path(canvas, shown, colour, width * 0.9, hops=True)
        else:
            self._draw_arcs(canvas, trail, shown)
        if trail.label and trail.role not in ("main", "faded"):
            canvas.mark(points[0], "hollow", colour, 4.5)
            canvas.mark(points[-1], "dot", colour, 4.5)
            canvas.pointer(points[-1], colour)

    def _draw_arcs(self, canvas: Canvas, trail: Trail, points: Floats) -> None:
        """An arc for each early step. After those, the places that it has been."""
        colour, width = self.stroke(trail)
        moves = np.flatnonzero(np.diff(trail.sample.steps[: len(points)]) == 1)
        moves = np.union1d(moves[:_HOPS], moves[-1:])
        starts, ends = canvas.pixels(points[moves]), canvas.pixels(points[moves + 1])
        chords = ends - starts
        seen = np.hypot(*chords.T) > 3 * self.scale
        starts, chords = starts[seen, None], chords[seen, None]
        bulge = 0.22 * chords[..., ::-1] * (1, -1) * np.sign(chords[..., :1])
        bulge *= np.minimum(1, 36 * self.scale / np.linalg.norm(bulge, axis=-1, keepdims=True))
        arcs = canvas.points(starts + _ALONG * chords + 4 * _ALONG * (1 - _ALONG) * bulge)
        canvas.segments(
            arcs[:, :-1].reshape(-1, 2), arcs[:, 1:].reshape(-1, 2), colour, 0.7 * width
        )
        apart = np.hypot(*np.diff(canvas.pixels(points), axis=0).T) > 0.5
        canvas.dots(points[1:][apart], colour, width + 0.6)

    def _marks(self) -> Floats:
        """The start, and where θ is now."""
        scene = self.picture.scene
        return np.array([(s.theta[self.j], s.cost) for s in (scene.run.start, scene.cursor)])

    def draw(self, canvas: Canvas) -> None:
        scene, theme, (start, here) = self.picture.scene, self.theme, self._marks()
        keys: list[Key] = [("hollow", theme.accent, "start"), ("line", theme.spark, "tangent")]
        minima, hidden = self._on_curve(self.stars()[:, self.j]), 0
        along = np.array([1, self._slope()])
        along *= 0.3 * min(canvas.width, canvas.height) / np.hypot(*along * canvas.per_unit)
        canvas.line([here - along, here + along], theme.spark, 1.4)
        for trail, points in self.paths():
            if points is None:
                hidden += 1
            else:
                self._draw_hops(canvas, trail, points[:, self.j])
        for minimum in minima:
            canvas.mark(minimum, "star", theme.ink, STAR_RADIUS)
        if len(minima):
            keys.append(("star", theme.ink, "minimum" if len(minima) == 1 else "local minima"))
        phase = scene.view.phase
        if self.picture.shows_next_step and (phase is None or phase >= GRADIENT):
            to = self._on_curve(self.picture.next_theta[[self.j]])[0]
            canvas.line([(to[0], here[1]), to], theme.spark, 1, dashed=True)
            canvas.arrows(here, (to[0], here[1]), theme.spark, 2.2)
            keys.append(("arrow", theme.spark, "next step"))
        canvas.mark(start, "hollow", theme.accent, 6)
        canvas.mark(here, "dot", theme.accent, 5.5 if scene.cursor.step else 3.5)
        self.point_out(canvas, start, here, minima)
        if hidden:
            canvas.note(f"{count(hidden, 'run')} of another model or other data not shown")
        for note in self.doubts():
            canvas.note(note)
        canvas.legend(keys)

    def _theta_at(self, theta: Floats, point: Floats) -> Floats:
        return np.where(np.arange(2) == self.j, self.tidy(point)[0], theta)

    def clicked_at(self, point: Floats) -> Intention:
        start = self._theta_at(self.picture.scene.run.start.theta, point)
        return Action.SET_START(tuple(start.tolist()))

    def grab_at(self, point: Floats) -> Drag | None:
        def move_theta(to: Floats) -> Intention:
            return Action.SET_THETA(self._theta_at(self.picture.scene.cursor.theta, to))

        return move_theta if self.nearest(point, *self._marks().T) else self.clicked_at

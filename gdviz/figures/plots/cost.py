"""J against steps, epochs or rows processed."""

from collections.abc import Hashable
from itertools import pairwise

import numpy as np

from gdviz.common.notation import said
from gdviz.common.text import number
from gdviz.common.types import Box, Floats, Span, padded
from gdviz.descent.objectives.slices import Estimate
from gdviz.descent.running.history import History
from gdviz.descent.running.run import Run
from gdviz.descent.running.stepper import Segment
from gdviz.figures import ticks
from gdviz.figures.canvas import Canvas, Key
from gdviz.figures.figure import Figure
from gdviz.figures.intentions import Action, Drag, Intention
from gdviz.figures.picture import Trail
from gdviz.scenes.scene import COST_AXES

_DRAWN_ONE_BY_ONE = 250
_BAND_PIXELS, _DOT_PITCH = 4, 12
_HELD_OUT_AT_ONCE = 2_000
_STEEPEST_LINEAR_RISE = 1_000
_ROUND_HEIGHTS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)


def _what_changed(before: Segment, after: Segment) -> str:
    old, new = before.settings.briefs(), after.settings.briefs()
    changed = [brief for name, brief in new.items() if brief != old[name]]
    return ", ".join(changed + [said("θ moved")] * bool(after.theta))


class CostFigure(Figure):
    _held: tuple[Trail | None, Floats, bool] = None, np.empty(0), True

    def _held_out(self) -> tuple[Floats, bool]:
        """The other rows' cost along the main run, and whether it is exact."""
        scene, main = self.picture.scene, self.picture.trails[-1]
        model = scene.regression
        assert model and model.held_out_loss
        if self._held[0] is not main:
            anchor = model.cost_function(scene.run.settings.lam).optimum
            loss = Estimate(model.held_out_loss, anchor, _HELD_OUT_AT_ONCE)
            self._held = main, loss.cost(main.thetas), loss.exact
        return self._held[1:]

    def _lowest(self) -> float | None:
        """Where J only falls for ever, the level that it nears is known only if it is 0."""
        costs = self.picture.scene.coming.cost_function
        return None if costs.bowl and not costs.bowl.attained and costs.lowest else costs.lowest

    def _along(self, run: Run, history: History) -> Floats:
        axis, rows = self.picture.scene.view.cost_axis, run.objective.rows
        if axis == "step":
            return history.steps
        return history.rows_seen(rows) / (rows if axis == "epoch" else 1)

    def _height(self, costs: Floats | float) -> Floats:
        costs = np.asarray(costs, dtype=float)
        return np.log10(np.maximum(costs, 1e-300)) if self._logarithmic else costs

    @property
    def _rise(self) -> float:
        """The main run's last J over its first, if no other run has a claim on the frame."""
        run = self.picture.scene.run
        if self.picture.has_rivals or not run.start.cost > 0:
            return 0
        return run.head.cost / run.start.cost

    @property
    def _logarithmic(self) -> bool:
        """On a linear axis, an explosion looks flat until its last few steps."""
        return self.picture.scene.view.log_cost or not self._rise < _STEEPEST_LINEAR_RISE

    def _length(self, trail: Trail) -> float:
        """How much of the axis a trail asks for. Another run's flat tail asks for none."""
        along = self._along(trail.run, trail.sample)
        if trail.role in ("main", "future", "checked"):
            return along[-1]
        if trail.role == "racing":
            return 0
        costs = trail.sample.costs
        moving = np.flatnonzero(np.abs(costs - costs[-1]) > 0.01 * np.ptp(costs))
        return along[moving[-1]] if len(moving) else 0

    def frame(self) -> Box:
        scene, trails = self.picture.scene, self.picture.trails
        rows = scene.run.objective.rows
        per_step = scene.run.settings.rows_per_step(rows)
        least = {"step": 50, "epoch": 10 * per_step / rows, "rows": 10 * per_step}
        length = max(map(self._length, trails))
        end = ticks.round_up(max(least[scene.view.cost_axis], length))
        if scene.view.cost_axis == "step" and max(length, 10) <= scene.run.settings.steps:
            end = min(end, scene.run.settings.steps)
        if scene.run.stop and self._rise > 1 and length:  # The climb fills the plot.
            end = ticks.round_up(length, _ROUND_HEIGHTS)

        lowest, start = self._lowest(), scene.run.start.cost
        costs = np.concatenate([trail.sample.costs for trail in trails])
        if scene.regression and scene.regression.held_out_loss:
            costs = np.r_[costs, self._held_out()[0]]
        costs = costs[np.abs(costs) < 1e306]  # A checked run may overflow.
        costs = costs if len(costs) else np.ones(1)
        low = min(costs.min(), np.inf if lowest is None else lowest)
        if self._logarithmic:
            top = max(costs.max(), 1e-300)
            bottom = (
                low
                if low > min(top, abs(start) or top) * 1e-14
                else costs[costs > 0].min(initial=top / 10)
            )
            up = padded(np.floor(np.log10(bottom) * 2) / 2, np.ceil(np.log10(top) * 2) / 2, 0.04)
        else:
            # Another run's blow-up leaves by the top, and does not flatten the main curve.
            floor = 0.0 if low >= 0 else -ticks.round_up(min(-low, 1e6 * (abs(start) + 1)))
            rise = min(costs.max() - floor, 3 * max(start - floor, 2 * (lowest or 0)) or np.inf)
            rise = max(rise, scene.run.head.cost - floor) if self._rise > 1 else rise
            # While J climbs, the frame follows in a few large strides.
            heights = (1, 3) if self._rise > 1 and not scene.run.stop else _ROUND_HEIGHTS
            up = padded(floor, floor + ticks.round_up(max(rise, 1e-300), heights), 0.04)
        return (-0.015 * end, 1.015 * end), up

    def describe(self) -> tuple[str, str]:
        return self.title, f"J = {number(self.picture.scene.cursor.cost, 6, steady=True)}"

    def axis_names(self) -> tuple[str, str]:
        up = said("J(θ)") + ", log scale" * self._logarithmic
        return COST_AXES[self.picture.scene.view.cost_axis], up

    def ticks_key(self) -> Hashable:
        return self._logarithmic

    def axis_ticks(self, axis: int, span: Span, room: float) -> ticks.Ticks:
        view = self.picture.scene.view
        if axis == 0:
            return (ticks.linear if view.cost_axis == "epoch" else ticks.counts)(span, room)
        return (ticks.logarithmic if self._logarithmic else ticks.linear)(span, room)

    def _draw_curve(self, canvas: Canvas, trail: Trail) -> None:
        """A long run is reduced to the screen: the band of its extremes, under a line of means."""
        colour, width = self.stroke(trail)
        history = trail.run.history.between(*trail.indices)
        along, costs = self._along(trail.run, history), history.costs
        ends = History.of(trail.root, trail.tip)
        root, tip = np.column_stack([self._along(trail.run, ends), ends.costs])
        first, last = np.searchsorted(along, self.box[0])
        shown = slice(max(first - 1, 0), last + 1)
        along, costs = along[shown], costs[shown]
        if len(along) > _DRAWN_ONE_BY_ONE:
            edges = np.linspace(*self.box[0], int(canvas.width / _BAND_PIXELS / self.scale) + 2)
            starts = np.unique(np.r_[0, np.searchsorted(along, edges).clip(max=len(along) - 1)])
            sizes = np.diff(np.r_[starts, len(along)])
            along = (along[starts] + along[starts + sizes - 1]) / 2
            low, high = (self._height(f.reduceat(costs, starts)) for f in (np.minimum, np.maximum))
            band = np.column_stack([np.r_[along, along[::-1]], np.r_[low, high[::-1]]])
            canvas.fill(band, colour, 0.28)
            costs = np.add.reduceat(costs, starts) / sizes
        points = np.vstack([root, np.column_stack([along, costs]), tip])
        points[:, 1] = self._height(points[:, 1])
        canvas.line(points, colour, width)
        if trail.label and trail.role != "faded":
            canvas.mark(points[-1], "dot", colour, 5.5 if trail.role == "main" else 4)
            canvas.pointer(self._exit(canvas, points), colour, f"J = {number(trail.tip.cost, 3)}")
        if trail.role == "main" and len(points) * _DOT_PITCH * self.scale < np.ptp(
            canvas.pixels(points)[:, 0]
        ):
            canvas.dots(points[:-2], colour, 3.2)

    def _exit(self, canvas: Canvas, points: Floats) -> Floats:
        """The tip's height, above or below the place where the curve left the plot."""
        seen = np.flatnonzero(canvas.holds(points))
        gone = points[min(seen[-1] + 1, len(points) - 1) if len(seen) else -1]
        return np.array([gone[0], points[-1, 1]])

    def _draw_changes(self, canvas: Canvas) -> None:
        scene, run = self.picture.scene, self.picture.scene.run
        free_until = np.inf
        recent = run.segments[-200:]
        for before, after in reversed(list(pairwise(recent))):
            at = scene.progress(run, run.history.state(run.history.index_at(after.step)))
            pixel = canvas.pixels((at, 0))[0]
            if pixel < free_until and (label := _what_changed(before, after)):
                canvas.upright(at, self.theme.quiet)
                canvas.text(
                    (at, np.interp(0.45, (0, 1), self.box[1])), label, self.theme.quiet, (1, 0)
                )
                free_until = pixel - 70 * self.scale

    def draw(self, canvas: Canvas) -> None:
        scene, theme = self.picture.scene, self.theme
        lowest = self._lowest() if scene.shows_answer else None
        bowl = scene.coming.cost_function.bowl
        keys: list[Key] = self.run_keys() if scene.compared or self.picture.ghost else []
        if lowest is not None:
            canvas.across(float(self._height(lowest)), theme.ink, 1.1)
        self._draw_changes(canvas)
        if scene.regression and scene.regression.held_out_loss:
            main = self.picture.trails[-1]
            costs, exact = self._held_out()
            held_out = self._height(costs)
            points = np.column_stack([self._along(scene.run, main.sample), held_out])
            # Sparsely, or a noisy curve's dashes would tangle.
            spaced = np.unique(canvas.pixels(points)[:, 0] // (_DOT_PITCH / 2), return_index=True)[
                1
            ]
            canvas.line(points[np.r_[spaced, -1]], theme.accent, 1.6, dashed=True)
            canvas.mark(points[-1], "hollow", theme.accent, 4)
            keys = [
                *(keys or [("line", theme.accent, "training")]),
                ("dashes", theme.accent, "held out" if exact else "held out, estimated"),
            ]
        for trail in self.picture.trails:
            self._draw_curve(canvas, trail)
        if lowest is not None:
            # Not rounding's dust.
            shown = lowest if abs(lowest) > 1e-24 * scene.run.start.cost else 0
            name = "0, never reached" if bowl and not bowl.attained else ""
            keys.append(("dashes", theme.ink, name or f"lowest J, {number(shown, 4)}"))
        canvas.legend(keys)

    def clicked_at(self, point: Floats) -> Intention:
        scene = self.picture.scene
        history = scene.run.history
        steps = np.r_[history.steps, scene.run.head.step]
        along = np.r_[self._along(scene.run, history), scene.progress(scene.run, scene.run.head)]
        return Action.SEEK(round(np.interp(point[0], along, steps)))

    def grab_at(self, point: Floats) -> Drag | None:
        return self.clicked_at

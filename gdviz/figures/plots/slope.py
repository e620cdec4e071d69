"""J along one θ with the others held: the slope, and the step that it causes."""

import numpy as np

from gdviz.common.notation import said
from gdviz.common.text import number, theta_name
from gdviz.common.types import Box, Floats, padded
from gdviz.descent.objectives.plane import LARGEST_COST
from gdviz.descent.objectives.slices import Estimate
from gdviz.figures.canvas import Canvas
from gdviz.figures.figure import Figure
from gdviz.figures.hops import draw_path
from gdviz.figures.picture import FOLLOWED_RISE

_ROWS_AT_ONCE, _HOPS = 4_000, 14


class SlopeFigure(Figure):
    _estimated = False

    @property
    def j(self) -> int:
        return self.picture.scene.slope_of

    def _costs(self, values: Floats) -> Floats:
        scene = self.picture.scene
        thetas = np.tile(scene.cursor.theta, (len(values), 1))
        thetas[:, self.j] = values
        if not (bowl := scene.coming.cost_function.bowl):
            return scene.coming.cost_function.cost(thetas)
        loss = Estimate(bowl.mean_loss, scene.cursor.theta, _ROWS_AT_ONCE)
        self._estimated = not loss.exact
        return loss.cost(thetas) + bowl.penalty(thetas)

    def _slope(self) -> float:
        scene = self.picture.scene
        return float(scene.coming.cost_function.gradient(scene.cursor.theta)[self.j])

    def _climb(self) -> Floats:
        """The last hops of a run whose J has risen, as θⱼ and J."""
        main = self.picture.trails[-1]
        points = np.column_stack([main.thetas[:, self.j], main.sample.costs])[-_HOPS:]
        return points if main.tip.cost > main.root.cost else points[:0]

    def frame(self) -> Box:
        scene, model = self.picture.scene, self.picture.scene.regression
        start, here = scene.run.start, scene.cursor.theta[self.j]

        def whole() -> Box:
            costs_at_start = scene.run.cost_function_at(0)
            if not (bowl := costs_at_start.bowl):
                across = costs_at_start.plane((0, 1)).first_view(start.theta)[self.j]
                costs = self._costs(np.linspace(*across, 50))
                costs = np.r_[costs[np.abs(costs) < LARGEST_COST], start.cost]
                return across, padded(costs.min(), costs.max(), 0.15)
            curvature = float(np.sum(bowl.root[:, self.j] ** 2)) or 1
            bottom = start.theta[self.j] - bowl.gradient(start.theta)[self.j] / curvature
            reach = 1.25 * abs(bottom - start.theta[self.j])
            ends = bottom - reach, bottom + reach, *bowl.minima[:, self.j]
            return padded(min(ends), max(ends)), padded(0, 1.35 * start.cost)

        highest = start.cost * (FOLLOWED_RISE if model else 1)
        sane = -1e6 * (1 + abs(start.cost)) < scene.cursor.cost <= highest
        key = (self.j, start.theta.tobytes(), model and (model.scaled, model.loss))
        points = [(here, scene.cursor.cost), *self._climb()]
        across, up = self.held(key, whole, points if sane else [])
        return across, padded(*up, 0.03)

    def describe(self) -> tuple[str, str]:
        slope, name = self._slope(), theta_name(self.j)
        way = "left" if slope > 0 else "right"
        downhill = f", so downhill is {way}" if slope and self.wider_than(480) else ""
        return self.title, f"∂J/∂{name} = {number(slope, 4, True)}{downhill}"

    def axis_names(self) -> tuple[str, str]:
        rest = "" if self.picture.scene.has_one_theta else ", with the rest held"
        return theta_name(self.j) + rest, said("J(θ)")

    def draw(self, canvas: Canvas) -> None:
        scene, theme, slope = self.picture.scene, self.theme, self._slope()
        values = np.linspace(*self.box[0], 160)
        canvas.line(np.column_stack([values, self._costs(values)]), theme.data, 2.2)
        if len(climb := self._climb()):  # Only if the other θs' moves leave it on this curve.
            misses = np.abs(self._costs(climb[:, 0]) - climb[:, 1]) / np.ptp(self.box[1])
            if misses.max() < 0.04:
                draw_path(canvas, climb, theme.accent, 2, hops=True)
        here = np.array([scene.cursor.theta[self.j], scene.cursor.cost])
        # The triangle hangs below the tangent, on the downhill side.
        run = -np.ptp(self.box[0]) / 6 * (np.sign(slope) or 1)
        run *= min(1, 0.4 * np.ptp(self.box[1]) / max(abs(run * slope), 1e-300))
        along = np.array([run, run * slope])
        corner = here + (0, along[1])
        canvas.fill([here, corner, here + along], theme.quiet, 0.16, smooth=True)
        canvas.line([here, corner, here + along], theme.quiet, 1.2)
        canvas.line([here - along, here + 1.5 * along], theme.spark, 1.4)
        away = -int(np.sign(run))
        canvas.text(
            (here + corner) / 2, f"rise {number(abs(run) * slope, 3)}", theme.quiet, (away, 0)
        )
        canvas.text(
            corner + (run / 2, 0), f"run {number(abs(run), 3)}", theme.quiet, (0, -1), False
        )
        if self.picture.shows_next_step:
            to = self.picture.next_theta[self.j]
            canvas.arrows(here, (to, here[1]), theme.spark, 2.2)
            canvas.mark((to, self._costs(np.array([to]))[0]), "hollow", theme.spark, 3.5)
            update = scene.coming
            # Only plain batch descent steps by the slope that is drawn.
            why = ", by this batch's own slope" if update.rows is not None else ""
            why = (
                why if update.settings.optimizer == "plain" else f", by {update.settings.optimizer}"
            )
            canvas.text(
                (to, here[1]),
                f"step {number(to - here[0], 3)}{why}",
                theme.spark,
                (-away, 1),
                False,
            )
        canvas.mark(here, "dot", theme.accent)
        canvas.pointer(here, theme.accent, "now")
        if self._estimated:
            canvas.note("Away from the dot, estimated from a sample of the rows")

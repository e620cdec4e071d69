"""Every θⱼ by step, each heading for its optimum."""

import numpy as np

from gdviz.common.notation import said
from gdviz.common.text import theta_name
from gdviz.common.types import Box, Floats, Span, padded
from gdviz.figures import ticks
from gdviz.figures.canvas import Canvas
from gdviz.figures.figure import Figure

_POINTS_IN_ALL = 3_000


class CoefficientsFigure(Figure):
    def _optimum(self) -> Floats:
        bowl = self.picture.scene.coming.cost_function.bowl
        return bowl.optimum if bowl and bowl.attained and self.picture.shows_answer else np.empty(0)

    def frame(self) -> Box:
        run, main = self.picture.scene.run, self.picture.trails[-1]
        sane = main.thetas[main.sample.costs <= run.start.cost]
        values = np.r_[sane.ravel(), self._optimum(), 0]
        low, high = (
            np.sign(v) * ticks.round_up(abs(v) or 1, (1, 1.5, 2, 3, 5, 7))
            for v in (values.min(), values.max())
        )
        end = min(
            ticks.round_up(max(run.head.step, 50)), max(run.settings.steps, run.head.step, 10)
        )
        return (-0.015 * end, 1.12 * end), padded(low, high)

    def describe(self) -> tuple[str, str]:
        return self.title, "stars mark the optimum" if len(self._optimum()) else ""

    def axis_names(self) -> tuple[str, str]:
        model = self.picture.scene.regression
        return "step", said("scaled θ" if model and model.scaled else "θ")

    def axis_ticks(self, axis: int, span: Span, room: float) -> ticks.Ticks:
        return (ticks.linear if axis else ticks.counts)(span, room)

    def draw(self, canvas: Canvas) -> None:
        sample, optimum = self.picture.trails[-1].sample, self._optimum()
        stride = (sample.count * sample.size // _POINTS_IN_ALL) | 1
        rows = np.r_[np.arange(0, sample.count, stride), sample.count - 1]
        goal = canvas.points((canvas.width - 34 * self.scale, 0))[0]
        labelled: list[float] = []
        thetas = sample.thetas[rows]
        for j in self.picture.scene.run.objective.free:
            colour, values = self.theme.shade(self.theme.accent, j), thetas[:, j]
            canvas.line(
                np.column_stack([sample.steps[rows], values]), colour, 2 if sample.size < 12 else 0
            )
            target = optimum[j] if len(optimum) else values[-1]
            if sample.size < 12:  # A leader to its name, as there are fewer shades than θs.
                tip = sample.steps[-1], values[-1]
                canvas.line([tip, (goal, target)], self.theme.rule, 1)
                canvas.mark(tip, "dot", colour, 4)
                canvas.pointer(tip, colour)
            if len(optimum) and sample.size < 40:
                canvas.mark((goal, target), "star", self.theme.ink, 3.6)
            # Among a few, a name steps up past the others, as when the lasso brings two to 0.
            rungs = np.arange(sample.size if sample.size < 12 else 1)
            for height in canvas.pixels((0, target))[1] - 14 * self.scale * rungs:
                if all(abs(height - other) > 13 * self.scale for other in labelled):
                    labelled.append(height)
                    place = goal, canvas.points((0, height))[1]
                    canvas.text(place, theta_name(j), colour, (1, 0), backed=False)
                    break

"""How near the minimum each α gets in a fixed number of steps."""

import numpy as np

from gdviz.common.text import count, number, rounded
from gdviz.common.types import Box, Floats, Span, padded
from gdviz.descent.stability import alpha_limit, limit_name
from gdviz.explaining.studies import alpha_span
from gdviz.figures import ticks
from gdviz.figures.canvas import Canvas
from gdviz.figures.figure import Figure
from gdviz.figures.intentions import Action, Drag, Intention

_DECADES_SHOWN = 16


class SweepFigure(Figure):
    follows_mouse = True

    def _points(self) -> Floats:
        sweep = self.picture.sweep
        assert sweep
        scale = abs(sweep.start_gap) or 1.0
        gaps = np.clip(sweep.gaps, scale * 10.0**-_DECADES_SHOWN, scale * 1e30)
        return np.log10(np.column_stack([sweep.alphas, gaps]))

    def frame(self) -> Box:
        scene, sweep = self.picture.scene, self.picture.sweep
        low, high = np.log10(alpha_span(scene.run.objective, scene.run.settings))
        if not sweep:
            return (low, high), (0, 1)
        top = np.log10(abs(sweep.start_gap) or 1.0) + 1
        return (low, high), padded(min(self._points()[:, 1].min(), top - 2), top, 0.1)

    def describe(self) -> tuple[str, str]:
        if self.hover is not None:
            return self.title, f"click for {number(rounded(10 ** min(self.hover[0], 300)))}"
        return self.title, f"after {count(self.picture.scene.view.sweep_steps, 'step')}"

    def axis_names(self) -> tuple[str, str]:
        return "α", "J − lowest J"

    def axis_ticks(self, axis: int, span: Span, room: float) -> ticks.Ticks:
        return ticks.logarithmic(span, room)

    def draw(self, canvas: Canvas) -> None:
        update, theme = self.picture.scene.coming, self.theme
        if not self.picture.sweep:
            canvas.note("Trying each α…")
            return
        (_, right), (bottom, top) = self.box
        bowl, settings, points = update.cost_function.bowl, update.settings, self._points()
        stochastic = settings.is_stochastic(update.objective.rows)
        keys = [("dot", theme.accent, f"now, {number(settings.alpha, 3)}")]
        if bowl and self.picture.shows_answer and (limit := alpha_limit(bowl, settings)):
            edge = np.log10(limit)
            beyond = [(edge, bottom), (right, bottom), (right, top), (edge, top)]
            if bowl.is_quadratic:  # Any other J may still be descended past it.
                canvas.fill(beyond, theme.bad, 0.1)
            canvas.upright(edge, theme.bad, 1.2)
            if settings.optimizer == "plain" and not stochastic and bowl.is_quadratic:
                canvas.upright(np.log10(bowl.fastest_alpha), theme.ink, 1.2)
                keys.append(("dashes", theme.ink, f"fastest, {number(bowl.fastest_alpha, 3)}"))
            kind = limit_name(settings, update.objective.rows)
            kind = kind if bowl.is_quadratic else kind.replace("limit", "safe below")
            keys.append(("dashes", theme.bad, f"{kind}, {number(limit, 3)}"))
        canvas.line(points, theme.accent, 2.2)
        now = np.log10(settings.alpha)
        here = now, np.interp(now, *points.T)
        canvas.mark(here, "dot", theme.accent)
        canvas.pointer(here, theme.accent, "now")
        canvas.legend(keys)

    def clicked_at(self, point: Floats) -> Intention:
        return Action.CHANGE_SETTINGS({"alpha": rounded(10 ** np.clip(point[0], -300, 300))})

    def grab_at(self, point: Floats) -> Drag | None:
        return self.clicked_at

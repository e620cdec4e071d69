"""The data and the model through it, in whichever chart suits them."""

from collections.abc import Hashable

import numpy as np

from gdviz.common.types import Box, Floats, Span
from gdviz.descent.objectives.regression import Regression
from gdviz.descent.running.update import MOVE, PREDICT
from gdviz.figures import ticks
from gdviz.figures.canvas import Canvas, Key
from gdviz.figures.figure import Figure
from gdviz.figures.fits.amounts import Agreement, Line
from gdviz.figures.fits.boundary import Boundary
from gdviz.figures.fits.by_hand import draw_handles, grab_line
from gdviz.figures.fits.chart import MOST_STICKS, Chart
from gdviz.figures.fits.classes import Chances, SCurve
from gdviz.figures.fits.teaching import draw_earlier_lines, draw_squares, draw_swing
from gdviz.figures.intentions import Action, Drag, Intention
from gdviz.scenes.parts import is_straight, overlays_shown
from gdviz.scenes.scene import FIT_OVERLAYS


class FitFigure(Figure):
    editable = True
    _chart: Chart | None = None

    @staticmethod
    def chart_for(model: Regression) -> type[Chart]:
        columns = len(model.dataset.x_names)
        if model.classes:
            return {1: SCurve, 2: Boundary}.get(columns, Chances)
        return Line if columns == 1 else Agreement

    @property
    def _editing(self) -> bool:
        return self.editable and self.picture.editing

    @property
    def _by_hand(self) -> bool:
        return self.editable and self.picture.scene.view.by_hand and is_straight(self.picture.scene)

    @property
    def model(self) -> Regression:
        assert self.picture.scene.regression
        return self.picture.scene.regression

    @property
    def chart(self) -> Chart:
        if not self._chart or self._chart.model is not self.model:
            self._chart = self.chart_for(self.model)(self, self.model)
        return self._chart

    def frame(self) -> Box:
        chart, data = self.chart, self.model.dataset
        key = data.x_names, data.y_name, self.model.loss, self.model.intercept, chart.swing()
        return self.held(key, chart.whole, chart.strays())

    def describe(self) -> tuple[str, str]:
        return self.title, self.chart.summary()

    def axis_names(self) -> tuple[str, str]:
        return self.chart.axis_names()

    def axis_ticks(self, axis: int, span: Span, room: float) -> ticks.Ticks:
        if (origin := self.chart.dated(axis)) is not None:
            return ticks.dates(span, room, origin)
        if levels := self.chart.levels(axis):
            return [(at, name) for at, name in levels.items() if span[0] <= at <= span[1]]
        return ticks.linear(span, room)

    def backdrop_key(self) -> Hashable:
        return self.model

    def draw_backdrop(self, canvas: Canvas) -> None:
        self.draw_grid(canvas)
        self.chart.draw_backdrop(canvas)

    def draw(self, canvas: Canvas) -> None:
        chart, model, theme = self.chart, self.model, self.theme
        keys = chart.draw_ground(canvas)
        shown = overlays_shown(self.picture.scene, FIT_OVERLAYS) if self.editable else ()
        added = draw_squares(canvas, chart) if "squares" in shown else []
        if "lines" in shown or chart.swing():
            added += draw_earlier_lines(canvas, chart)
        keys += (self._draw_curves(canvas) if chart.x_axes else []) + added
        keys += self._draw_batch(canvas) if self.picture.ready else []
        keys += [("hollow", theme.data, "held out")] if model.held_out_loss else []
        if chart.pivot and not model.intercept:
            canvas.mark(chart.pivot, "hollow", theme.ink, 3)
        if self._by_hand:
            draw_handles(canvas, chart)
        selected = self.picture.selected
        if selected is not None and selected < model.dataset.rows:
            canvas.mark(chart.places(np.array([selected]))[0], "ring", theme.ink, 8)
        canvas.legend(keys)

    def _draw_curves(self, canvas: Canvas) -> list[Key]:
        scene, model, theme = self.picture.scene, self.model, self.theme

        def draw(
            of: Regression, theta: Floats, colour: str, width: float, dashed: bool = False
        ) -> list[Floats]:
            curves = self.chart.curves(of, theta)
            for curve in curves:
                canvas.line(curve, colour, width, dashed)
            return curves

        keys = self.run_keys() if len(scene.compared) <= 3 else []  # The cost plot names more.
        swinging = self.chart.swing() and scene.cursor.step and scene.view.phase is None
        if self.picture.phase == MOVE or swinging:
            pale = theme.faded(theme.accent, 0.4)
            draw(model, scene.update.before.theta, pale, 1.6)
            keys.append(
                ("arrow", theme.spark, "last step") if swinging else ("line", pale, "a step ago")
            )
        if swinging:
            draw_swing(canvas, self.chart, scene.update.before.theta)
        lam = scene.coming.settings.lam
        for best in model.cost_function(lam).minima if scene.shows_answer else ():
            if draw(model, best, theme.ink, 1.3, dashed=True):
                keys.append(("dashes", theme.ink, self.chart.best + " at this λ" * bool(lam)))
        for trail in self.picture.trails:
            other = trail.run.objective.regression
            if other and other.dataset.x_names == model.dataset.x_names and trail.role != "future":
                curves = draw(other, trail.tip.theta, *self.stroke(trail))
                if curves and self.chart.x_axes == 1 and trail.role != "ghost":
                    name = "the line" if trail.role == "main" else ""
                    canvas.pointer(curves[0], self.stroke(trail)[0], name)
        return keys

    def _draw_batch(self, canvas: Canvas) -> list[Key]:
        update, phase, model = self.picture.scene.update, self.picture.phase, self.model
        walking = phase is not None and phase < MOVE
        if update.rows is None and not walking:
            return []
        batch = np.arange(0, update.size, -(-update.size // MOST_STICKS))
        rows = model.training[batch if update.rows is None else update.rows[batch]]
        keys = []
        if phase is not None and phase >= PREDICT:
            predicted = model.predict(update.before.theta, model.dataset.x[rows])
            keys = self.chart.draw_errors(canvas, rows, predicted, phase)
        return self.chart.draw_batch(canvas, rows) + keys

    def _row_at(self, point: Floats) -> int | None:
        return self.nearest(point, *self.chart.places(slice(None)).T)

    def right_clicked_at(self, point: Floats) -> Intention | None:
        row = self._row_at(point) if self._editing else None
        return None if row is None else Action.REMOVE_POINT(row)

    def clicked_at(self, point: Floats) -> Intention:
        row = self._row_at(point)
        if row is None and self._editing:
            return Action.ADD_POINT(*self.chart.point(point))
        return Action.SELECT_ROW(row)

    def grab_at(self, point: Floats) -> Drag | None:
        if self._by_hand and (drag := grab_line(self.chart, point)):
            return drag
        row = self._row_at(point) if self._editing else None
        return None if row is None else lambda to: Action.MOVE_POINT(row, *self.chart.point(to))

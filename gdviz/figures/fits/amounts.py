"""A y that is an amount: the line through the data, or predicted against actual."""

from collections.abc import Callable
from functools import cache, cached_property
from itertools import product

import numpy as np

from gdviz.common.text import number
from gdviz.common.types import Box, Floats, Ints, padded
from gdviz.explaining.equation import equation, steady_digits
from gdviz.figures.canvas import Canvas, Key
from gdviz.figures.fits.chart import Chart, opacities
from gdviz.figures.theme import packed

_FLYING_OFF = 100  # Times the J that a run might start from.
_FURTHEST_START = 12  # Heights of the data.
_WIDEST_SCORES = "    R² −0.000, RMSE 0.000"


class _Amounts(Chart):
    @cached_property
    def _best(self) -> Callable[[int, tuple[str, ...]], str]:
        model, optimum = self.model, self.model.cost_function(0).optimum
        return cache(lambda digits, names: equation(model, optimum, digits, True, names))

    def _equation(self, after: str) -> str | None:
        """Whole or not at all, as part of an equation is another equation."""
        model, figure = self.model, self.figure
        digits = steady_digits(model, self.theta)
        # With room to spare, so that the wording holds still while the numbers change.
        for scores, names in product((after, ""), ((), ("x", "y"))):
            widest = self._best(digits, names) + "−00" + _WIDEST_SCORES * bool(scores)
            if figure.heading_holds(figure.title, widest):
                now = equation(model, self.theta, digits, True, names) + scores
                if figure.heading_holds(figure.title, now):
                    return now
        return None

    def summary(self) -> str:
        model = self.model
        parts, roomy = [], self.figure.wider_than(480)
        for name, fit in (("", model.training_loss), ("held out: ", model.held_out_loss)):
            if fit:
                scores = fit.scores(self.theta)
                r2 = scores.get("r2") if roomy or not model.held_out_loss else None
                quality = "" if r2 is None else f"R² {number(r2, 3, True)}, "
                rmse_name = "RMSE " * (roomy or not name)
                parts.append(f"{name}{quality}{rmse_name}{number(scores['rmse'] or 0, 3, True)}")
        text = " · ".join(parts)
        is_line = model.size == 2 and not model.held_out_loss
        return (is_line and self._equation(f"    {text}")) or text


class Line(_Amounts):
    x_axes, pivot = 1, (0, 0)
    _started: tuple[Floats, Floats] = np.empty(0), np.empty(0)

    def whole(self) -> Box:
        across = self.span(*self.model.x_spans[0])
        up = padded(*self.y_span, 0.1)
        if across[0] < 0 < across[1]:
            up = self.span(*self.y_span, 0.1)
        reach = up[1] - up[0]
        levels = [at + side * 0.06 * reach for _, at in self._start() for side in (-1, 1)]
        room = reach * self.swing() / 2
        return across, (min([up[0] - room, *levels]), max([up[1] + room, *levels]))

    def _heights(self, theta: Floats) -> Floats:
        """At the two ends of the data, and at the middle."""
        return self.model.predict(theta, np.linspace(*self.model.x_spans[0], 3)[:, None])

    def _start(self) -> list[Floats]:
        """Enough of the starting line to see it, unless that would squash the data flat."""
        start = self.figure.picture.scene.run.start.theta
        if not np.array_equal(start, self._started[0]):
            self._started = start, self._start_from(start)
        return list(self._started[1])

    def _start_from(self, theta: Floats) -> Floats:
        (low, high), heights = self.y_span, self._heights(theta)
        away = np.maximum(low - heights, heights - high) / (high - low or abs(high) or 1)
        wanted = (away < 1.2) | (away <= min(np.median(away), _FURTHEST_START))
        return np.column_stack([np.linspace(*self.model.x_spans[0], 3), heights])[wanted]

    def swing(self) -> int:
        scene = self.figure.picture.scene
        run, last = scene.run, scene.run.head if scene.shows_answer else scene.cursor
        rise = _FLYING_OFF if run.settings.is_stochastic(self.model.rows) else 1.5  # Past noise.
        if not last.cost > rise * max(run.start.cost, self.model.squares.y_spread**2):
            return 0
        low, high = self.y_span
        away = np.abs(self._heights(last.theta) - (low + high) / 2).max() / (high - low or 1)
        return 2 if away < 1.5 else 4

    def strays(self) -> list[Floats]:
        """And a checked program's line over the data, now and at its end, unless it flies off."""
        # While the line is fitted by hand, the frame must not move between one drag and the next.
        points = [] if self.figure.picture.scene.view.by_hand else self._start()
        for trail in self.figure.picture.trails:
            model = trail.run.objective.regression
            if trail.role == "checked" and model and model.dataset.x_names == self.data.x_names:
                x, cost = np.linspace(*self.model.x_spans[0], 9), model.squares.cost
                limit = _FLYING_OFF * max(float(cost(trail.root.theta)), model.usual_cost)
                for theta in (trail.run.head.theta, trail.tip.theta):
                    if not cost(theta) < limit:
                        break
                    points += list(np.column_stack([x, model.predict(theta, x[:, None])]))
        return points

    def axis_names(self) -> tuple[str, str]:
        return self.data.x_names[0], self.data.y_name

    def places(self, rows: Ints | slice) -> Floats:
        return np.column_stack([self.data.x[rows, 0], self.data.y[rows]])

    def draw_crowd(self, canvas: Canvas) -> None:
        canvas.image(opacities(self.counts(canvas)[0]) | packed(canvas.theme.data), canvas.box)


class Agreement(_Amounts):
    def whole(self) -> Box:
        """Up the side it takes in the start's predictions, or the plot would open empty."""
        low, high = self.y_and_best_span
        start = self.figure.picture.scene.run.start.theta
        first = float(np.median(self.model.predict(start, self.data.x[self.sample[0]])))
        first = first if abs(first - low) < 6 * (high - low) else low
        return padded(low, high, 0.1), padded(min(low, first), max(high, first), 0.1)

    def axis_names(self) -> tuple[str, str]:
        return f"actual {self.data.y_name}", f"predicted {self.data.y_name}"

    def places(self, rows: Ints | slice) -> Floats:
        predicted = self.model.predict(self.theta, self.data.x[rows])
        return np.column_stack([self.data.y[rows], predicted])

    def stick_ends(self, rows: Ints, predicted: Floats) -> Floats:
        return np.column_stack([self.data.y[rows]] * 2)

    def draw_ground(self, canvas: Canvas) -> list[Key]:
        canvas.line(np.array([canvas.box[0]] * 2).T, canvas.theme.ink, 1.3, dashed=True)
        self.draw_some_rows(canvas)
        return [("dashes", canvas.theme.ink, "perfect prediction")]

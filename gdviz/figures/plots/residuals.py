"""Each row's error as the run moves: against x, or against the prediction if there are several."""

from collections.abc import Hashable

import numpy as np

from gdviz.common.types import Box, Floats, Ints, padded
from gdviz.descent.objectives.regression import Regression
from gdviz.figures import ticks
from gdviz.figures.canvas import Canvas, Key
from gdviz.figures.fits.chart import Chart
from gdviz.figures.plots.fit import FitFigure

_LEAST_PER_BIN, _MOST_BINS = 8, 8


class Residuals(Chart):
    _reach = 0.0

    @property
    def _against_x(self) -> bool:
        return len(self.data.x_names) == 1

    def places(self, rows: Ints | slice) -> Floats:
        predicted = self.model.predict(self.theta, self.data.x[rows])
        across = self.data.x[rows, 0] if self._against_x else predicted
        return np.column_stack([across, predicted - self.model.y[rows]])

    def stick_ends(self, rows: Ints, predicted: Floats) -> Floats:
        return self.places(rows) * (1, 0)

    def dated(self, axis: int) -> float | None:
        return self.data.date_origin if self._against_x and not axis else None

    def whole(self) -> Box:
        """It closes in by stages, or the pattern that is left at the end would be a flat line."""
        across, errors = self.places(np.concatenate(self.some_rows)).T
        largest = 1 if self.model.classes else float(np.abs(errors).max())
        if largest < 1e100 and not self._reach / 2.5 < largest <= self._reach:
            self._reach = ticks.round_up(
                max(largest, 1e-9 * (self.model.squares.y_spread or 1)), (1, 1.5, 2, 3, 5, 7)
            )
        if self._against_x:
            span = padded(*self.model.x_spans[0])
        else:
            low, high = self.y_and_best_span
            stride = (high - low) / 4 or 1
            beyond = np.nan_to_num([low - across.min(), across.max() - high]) / stride
            below, above = stride * np.ceil(beyond.clip(0, 8))
            span = padded(low - below, high + above)
        return span, padded(-self._reach, self._reach)

    def summary(self) -> str:
        return "above 0, the prediction is too high"

    def axis_names(self) -> tuple[str, str]:
        across = self.data.x_names[0] if self._against_x else "prediction, h"
        return across, "h − y"

    def draw_ground(self, canvas: Canvas) -> list[Key]:
        canvas.across(0, canvas.theme.ink, 1.3)
        self.draw_some_rows(canvas)
        places = self.places(self.sample[0])
        bins = min(len(places) // _LEAST_PER_BIN, _MOST_BINS)
        if bins < 3 or not np.ptp(places[:, 0]) > 0:
            return []
        # Equal values share a bin, so that the order of the rows cannot make a trend.
        edges = np.quantile(places[:, 0], np.arange(1, bins) / bins)
        _, group = np.unique(np.searchsorted(edges, places[:, 0]), return_inverse=True)
        means = [np.bincount(group, part) / np.bincount(group) for part in places.T]
        canvas.line(np.column_stack(means), canvas.theme.accent, 2.2)
        return [("line", canvas.theme.accent, "local mean")]


class ResidualsFigure(FitFigure):
    editable = False

    @staticmethod
    def chart_for(model: Regression) -> type[Chart]:
        return Residuals

    def frame(self) -> Box:
        return self.chart.whole()

    def backdrop_key(self) -> Hashable:
        return None

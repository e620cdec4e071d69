"""Fitting a straight line by hand: its handles, and the θ that moving one gives."""

import numpy as np

from gdviz.common.text import number
from gdviz.common.types import Floats
from gdviz.descent.objectives.regression import Regression
from gdviz.figures.canvas import Canvas
from gdviz.figures.fits.chart import Chart
from gdviz.figures.intentions import Action, Drag

_PLACES = np.array([0.12, 0.5, 0.88])  # Across the plot.
_NUDGE = 0.01  # Of the range of y.


def _heights(model: Regression, theta: Floats, x: Floats) -> Floats:
    return model.predict(theta, x[:, None])


def _through(model: Regression, x: Floats, y: Floats) -> Floats:
    """The line through two points; with no intercept, through the origin and the first."""
    first, second = model.features(x[:, None])[:, 0]
    if not model.intercept:
        return np.array([0, y[0] / first if first else 0])
    slope = (y[0] - y[1]) / (first - second) if first != second else 0
    return np.array([y[0] - slope * first, slope])


def nudged(model: Regression, theta: Floats, up: int, turn: int) -> Floats:
    """A little higher, or turned a little about the middle of the data."""
    x = np.array(sorted(model.x_spans[0], key=abs, reverse=True))
    sides = np.sign(x - x.mean() * model.intercept)
    step = _NUDGE * (float(np.ptp(model.y)) or 1)
    return _through(model, x, _heights(model, theta, x) + step * (up + turn * sides))


def handles_of(chart: Chart) -> Floats:
    """One whose part of the line is out of view waits at the edge."""
    (left, right), (low, high) = chart.figure.box
    x, margin = left + (right - left) * _PLACES, 0.025 * (high - low)
    y = np.nan_to_num(_heights(chart.model, chart.theta, x)).clip(low + margin, high - margin)
    return np.column_stack([x, y])[chart.model.intercept | (np.abs(x) > 0.1 * (right - left))]


def draw_handles(canvas: Canvas, chart: Chart) -> None:
    theme, handles = canvas.theme, handles_of(chart)
    for handle in handles:
        canvas.mark(handle, "hollow", theme.accent, 8)
    canvas.dots(handles, theme.accent, 3.5)
    cost = number(chart.figure.picture.scene.cursor.cost, 4, True)
    canvas.text(canvas.points((0.31 * canvas.width, 0)), f"J = {cost}", theme.ink, (0, -1))


def grab_line(chart: Chart, point: Floats) -> Drag | None:
    """An end turns the line about the other end. The rest of it shifts the line."""
    model, theta, handles = chart.model, chart.theta, handles_of(chart)
    under = np.array([point[0], *_heights(model, theta, point[:1])])
    held = chart.figure.nearest(point, *handles.T)
    if held is None and chart.figure.nearest(point, *under[:, None]) is None:
        return None
    x, y = under if held is None else handles[held]

    def moved(to: Floats) -> Floats:
        height = y + to[1] - point[1]
        if model.intercept and held not in (0, 2):
            return theta + (height - _heights(model, theta, np.array([x]))[0], 0)
        pivot = handles[0 if held else -1]
        return _through(model, np.array([x, pivot[0]]), np.array([height, pivot[1]]))

    return lambda to: Action.PLACE_LINE(moved(to))

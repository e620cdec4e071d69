"""What the fit plot can add to the model's curve: the earlier ones, and the errors as squares."""

import numpy as np

from gdviz.common.text import number
from gdviz.common.types import Floats
from gdviz.figures.canvas import Canvas, Key
from gdviz.figures.fits.chart import Chart, spread

_MOST_LINES, _MOST_SQUARES, _SAMPLE = 18, 100, 40
_APART = 0.075  # Of the plot's height, or of a probability: how far one line is from any other.
_INK = 0.14  # How strongly the squares together may tint the plot.


def _distinct(heights: Floats, apart: float = _APART) -> list[int]:
    """Rows that stand apart from all those chosen before, so a choice lasts as a run goes on."""
    chosen: list[int] = []
    open_ = np.isfinite(heights).all(axis=1)
    while open_.any() and len(chosen) < _MOST_LINES:
        chosen.append(int(open_.argmax()))
        open_ &= np.abs(heights - heights[chosen[-1]]).max(axis=1) > apart
    return _distinct(heights, 1.5 * apart) if open_.any() else chosen


def draw_earlier_lines(canvas: Canvas, chart: Chart) -> list[Key]:
    model, theme, trail = chart.model, canvas.theme, chart.figure.picture.trails[-1]
    before = trail.sample.steps < trail.tip.step
    steps, thetas = trail.sample.steps[before], trail.thetas[before]
    (left, right), (low, high) = canvas.box
    x: Floats = np.linspace(left, right, 40)[:, None]
    if chart.x_axes == 2:
        x, low, high = chart.data.x[spread(model.training, 24)], 0, 1
    heights = model.loss.prediction(thetas[:, :1] + thetas[:, 1:] @ model.features(x).T)
    chosen = _distinct(((heights - low) / (high - low)).clip(0, 1))
    for age, index in zip(np.linspace(0.3, 0.7, len(chosen)), chosen, strict=True):
        for curve in chart.curves(model, thetas[index]):
            canvas.line(curve, theme.faded(theme.accent, round(age, 2)), 1.5)
    taken = [canvas.pixels((right, model.predict(chart.theta, x[-1:])[0]))]
    for index in chosen if chart.x_axes == 1 else ():  # Its step, where it leaves the plot.
        in_view = (low < heights[index]) & (heights[index] < high)
        for end in np.column_stack([x, heights[index]])[in_view][-1:]:
            if (np.abs(taken - canvas.pixels(end)) / canvas.scale > (40, 16)).any(axis=1).all():
                taken.append(canvas.pixels(end))
                name = f"{steps[index]:,.0f}" if steps[index] else "start"
                canvas.text(end, name, theme.accent, (-1, 0))
    return [("line", theme.faded(theme.accent, 0.45), "earlier steps")] * bool(chosen)


def draw_swing(canvas: Canvas, chart: Chart, before: Floats) -> None:
    """The last step, as an arrow from the old line to the new, as far out as both are in view."""
    x = np.linspace(*canvas.box[0], 22)[-4:0:-1]
    old, new = (chart.model.predict(theta, x[:, None]) for theta in (before, chart.theta))
    ends = np.clip([old, new], *canvas.box[1])
    at = np.argmax(np.abs(new - old) * (ends == (old, new)).all(axis=0))
    canvas.arrows((x[at], ends[0, at]), (x[at], ends[1, at]), canvas.theme.spark, 2.4, 11)


def draw_squares(canvas: Canvas, chart: Chart) -> list[Key]:
    """Square on the screen, with the error as one side, so each area is that row's share of J."""
    model, theme = chart.model, canvas.theme
    rows = spread(model.training, _MOST_SQUARES if model.rows <= _MOST_SQUARES else _SAMPLE)
    places = chart.places(rows)
    ends = chart.stick_ends(rows, model.predict(chart.theta, chart.data.x[rows]))
    errors = (places - ends)[:, 1]
    sides = np.abs(errors * canvas.per_unit[1])
    if np.median(sides) > canvas.height:  # At full size, no corner of them would be in view.
        shrink = 4 * sides.max() / canvas.height
        errors, sides = errors / shrink, sides / shrink
        canvas.note(f"Squares shrunk to fit: sides ÷ {number(shrink, 2)}")
    # Each lies where the line does not cut through it, unless the plot's edge would.
    lean = np.sign(errors) * (1 if chart.x_axes and chart.theta[1] < 0 else -1)
    off_centre = canvas.pixels(places)[:, 0] / canvas.width - 0.5
    lean = np.where(np.abs(off_centre) > 0.35, -np.sign(off_centre), lean)
    across, up = np.outer(lean * sides / canvas.per_unit[0], (1, 0)), np.outer(errors, (0, 1))
    corners = np.stack([places, places - up, places - up + across, places + across], axis=1)
    cover = float((sides**2).sum() / (canvas.width * canvas.height))
    if (opacity := round(min(0.22, _INK / (cover + 1e-9)), 3)) > 0.01:
        for square in corners[sides > 2]:
            canvas.fill(square, theme.spark, opacity, smooth=False)
    edges = corners.reshape(-1, 2), np.roll(corners, 1, axis=1).reshape(-1, 2)
    canvas.segments(*edges, theme.faded(theme.spark, 0.7), 1.1 * (len(rows) <= _SAMPLE))
    chart.draw_rows(canvas, rows, rows[:0])
    if len(rows) < model.rows:
        canvas.note(f"Squares for {len(rows)} of the {model.rows:,} rows")
    return [("diamond", theme.spark, "squared error")]

"""Two classes in the plane of two x columns: the probability shaded, and where it is a half."""

import numpy as np

from gdviz.common.types import Box, Floats, Ints
from gdviz.descent.objectives.regression import Regression
from gdviz.descent.running.update import RESIDUALS
from gdviz.figures.canvas import Canvas, Key
from gdviz.figures.figure import Figure
from gdviz.figures.fits.chart import MOST_MOVING_DOTS, Point, opacities
from gdviz.figures.fits.classes import Classes
from gdviz.figures.theme import mix, packed

_STRAIGHT_SIDE, _CURVED_SIDE = 64, 110  # Of the grid on which z is worked out.
_DEEPEST_SHADE = 58  # Of 255.
_GUIDES = 0.1, 0.9  # Probabilities whose lines give the shading a scale.
_LARGEST_ERROR = 15  # The radius of an error of 1, in pixels.
_MOST_LABELS = 5


class Boundary(Classes):
    x_axes, pivot, best = 2, (0, 0), "best boundary"

    def __init__(self, figure: Figure, model: Regression) -> None:
        super().__init__(figure, model)
        self._box: Box | None = None
        self._grids: dict[Regression, tuple[Floats, Floats, Floats]] = {}
        self._few = self.data.rows <= MOST_MOVING_DOTS  # Then they are drawn over the shading.

    def whole(self) -> Box:
        across, up = (self.span(*span, 0.08) for span in self.model.x_spans)
        return across, up

    def axis_names(self) -> tuple[str, str]:
        return self.data.x_names[0], self.data.x_names[1]

    def places(self, rows: Ints | slice) -> Floats:
        return self.data.x[rows]

    def _z(self, model: Regression, theta: Floats) -> tuple[Floats, Floats, Floats]:
        """A grid's places across and up, and z at each. Its features last while the view does."""
        if self._box != self.figure.box or len(self._grids) > 8:
            self._box, self._grids = self.figure.box, {}
        if model not in self._grids:
            side = _STRAIGHT_SIDE if model.size == 3 else _CURVED_SIDE
            across, up = (np.linspace(*span, side) for span in self.figure.box)
            points = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
            self._grids[model] = across, up, model.features(points)
        x, y, features = self._grids[model]
        return x, y, (theta[0] + features @ theta[1:]).reshape(len(y), len(x))

    def curves(self, model: Regression, theta: Floats, z: float = 0) -> list[Floats]:
        from contourpy import contour_generator

        if model.classes != self.model.classes:
            return []
        return [np.asarray(line) for line in contour_generator(*self._z(model, theta)).lines(z)]

    def draw_backdrop(self, canvas: Canvas) -> None:
        if not self._few:
            super().draw_backdrop(canvas)

    def draw_crowd(self, canvas: Canvas) -> None:
        """Each square's colour is its mix of the classes."""
        counts, colours = self.counts(canvas), canvas.theme.classes
        palette = np.array([packed(mix(*colours, k / 16)) for k in range(17)], dtype=np.uint32)
        total = counts.sum(axis=0)
        shares = np.rint(16 * counts[1] / np.maximum(total, 1)).astype(int)
        canvas.image(opacities(total) | palette[shares], canvas.box)

    def _shade(self, canvas: Canvas) -> None:
        x, y, z = self._z(self.model, self.theta)
        lean = np.nan_to_num(2 * self.model.loss.prediction(z.clip(-40, 40)) - 1)
        low, high = map(packed, canvas.theme.classes)
        depth = np.rint(_DEEPEST_SHADE * np.abs(lean)).astype(np.uint32)
        # Each value belongs at the middle of its square.
        across, up = ((1.5 * at[0] - at[1] / 2, 1.5 * at[-1] - at[-2] / 2) for at in (x, y))
        canvas.image(depth << 24 | np.where(lean > 0, high, low), (across, up), smooth=True)

    def draw_ground(self, canvas: Canvas) -> list[Key]:
        theme = canvas.theme
        self._shade(canvas)
        for chance, colour in zip(_GUIDES, theme.classes, strict=True):
            lines = self.curves(self.model, self.theta, np.log(chance / (1 - chance)))
            for line in lines:
                canvas.line(line, theme.faded(colour, 0.55), 0)
            if lines:
                longest = max(lines, key=len)
                place = longest[int(len(longest) * (0.15 + chance / 8))]
                canvas.text(place, f"P = {chance}", colour, (0, 0), backed=False)
        if self._few:
            self.draw_rows(canvas, self.model.training, self.model.held_out)
        if not self.theta.any():
            canvas.note("No boundary yet: every probability is 0.5")
        return self.class_keys(theme)

    def draw_errors(self, canvas: Canvas, rows: Ints, predicted: Floats, phase: int) -> list[Key]:
        """The plane has no room for sticks, so an error is a disc of that area."""
        theme, places, errors = canvas.theme, self.places(rows), predicted - self.model.y[rows]
        largest = min(_LARGEST_ERROR, canvas.height / canvas.scale / 22)
        if phase >= RESIDUALS:
            radii = np.round(2 * largest * np.sqrt(np.abs(errors))) / 2
            for radius in np.unique(radii[radii > 0]):
                canvas.dots(places[radii == radius], theme.spark, radius, opacity=0.22)
        else:
            for label, colour in enumerate(theme.classes):
                canvas.dots(places[(predicted >= 0.5) == label], colour, 0.7 * largest, opacity=0.3)
        if len(rows) <= _MOST_LABELS:
            for place, chance, error in zip(places, predicted, errors, strict=True):
                text = f"e = {error:.2f}" if phase >= RESIDUALS else f"h = {chance:.2f}"
                canvas.text(
                    canvas.points(canvas.pixels(place) + (6, -6)), text.replace("-", "−"), theme.ink
                )
        if phase >= RESIDUALS:
            return [("dot", theme.faded(theme.spark, 0.4), "error, by area")]
        return [("dot", theme.faded(theme.quiet, 0.4), "predicted class")]

    def point(self, at: Floats) -> Point:
        return tuple(at.tolist()), None

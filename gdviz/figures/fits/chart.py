"""What every form of the fit plot has: rows, the model's curves, and the batch."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from gdviz.common.types import Box, Floats, Ints, Span, padded
from gdviz.descent.objectives.regression import Regression
from gdviz.descent.running.update import RESIDUALS
from gdviz.figures.canvas import Canvas, Key
from gdviz.figures.figure import Figure
from gdviz.figures.fits.outliers import outlying

MOST_DOTS = 5_000  # More are drawn by their density.
MOST_MOVING_DOTS = 800
MOST_STICKS = 300
_ORIGIN_REACH = 2  # Widths of the data. Showing an origin further off would squash the points.
Point = tuple[float | tuple[float, ...], float | None]  # x and y; no y leaves the class open.


def spread(rows: Ints, most: int) -> Ints:
    return rows[:: -(-len(rows) // most)] if len(rows) else rows


def shortened(name: str, most: int = 18) -> str:
    return name if len(name) <= most else name[: most - 1] + "…"


class Chart:
    """One model's chart, inside a figure."""

    x_axes = 0  # How many axes are x columns. With none, the rows move as θ does.
    best = "best fit"
    pivot: tuple[float, float] | None = None  # What the curve turns about, with no intercept.

    def __init__(self, figure: Figure, model: Regression) -> None:
        self.figure, self.model, self.data = figure, model, model.dataset
        drawn = self.data.rows if self.x_axes else min(self.data.rows, MOST_MOVING_DOTS)
        self.radius = float(np.clip(9 * drawn**-0.22, 1.6, 4.2))

    # What a subclass provides.

    def whole(self) -> Box:
        raise NotImplementedError

    def strays(self) -> list[Floats]:
        """Points that the frame widens to take in."""
        return []

    def swing(self) -> int:
        """How much wider the frame is, to follow a line that is moving away from the data."""
        return 0

    def summary(self) -> str:
        raise NotImplementedError

    def axis_names(self) -> tuple[str, str]:
        raise NotImplementedError

    def levels(self, axis: int) -> dict[float, str]:
        """Names to put along an axis, in place of numbers."""
        term, columns = self.data.spans[min(axis, len(self.data.spans) - 1)]
        labels = self.data.categories.get(term, ())
        own = axis < self.x_axes and columns == slice(axis, axis + 1)
        return {at: shortened(label, 12) for at, label in enumerate(labels)} if own else {}

    def dated(self, axis: int) -> float | None:
        """The Unix time at 0, if the axis is one of dates."""
        return self.data.date_origins.get(self.data.x_names[axis]) if axis < self.x_axes else None

    def places(self, rows: Ints | slice) -> Floats:
        """Where rows of the dataset are drawn."""
        raise NotImplementedError

    def stick_ends(self, rows: Ints, predicted: Floats) -> Floats:
        """Where each row would be if it had no error."""
        return np.column_stack([self.data.x[rows, 0], predicted])

    def curves(self, model: Regression, theta: Floats) -> list[Floats]:
        """Of any run's model on the same x columns."""
        if (model.classes or (0, 1)) != (self.model.classes or (0, 1)):
            return []  # One predicts a probability, and the other something else.
        straight = model.size == 2 and not model.classes
        x = np.linspace(*self.figure.box[0], 2 if straight else 400)
        return [np.column_stack([x, model.predict(theta, x[:, None])])]

    def draw_backdrop(self, canvas: Canvas) -> None:
        if self.x_axes and self.data.rows > MOST_DOTS:
            self.draw_crowd(canvas)
            training, held_out = self.outliers
            self.draw_rows(canvas, training, spread(self.model.held_out, MOST_STICKS))
            self.draw_rows(canvas, training[:0], held_out)
            self.ring_outliers(canvas)
        elif self.x_axes:
            self.draw_rows(canvas, self.model.training, self.model.held_out)

    def draw_crowd(self, canvas: Canvas) -> None:
        """More rows than can be told apart."""

    def draw_ground(self, canvas: Canvas) -> list[Key]:
        """What lies beneath the curves, and changes with θ."""
        return []

    def draw_rows(self, canvas: Canvas, training: Ints, held_out: Ints) -> None:
        canvas.dots(self.places(training), canvas.theme.data, self.radius, opacity=0.8)
        canvas.dots(self.places(held_out), canvas.theme.data, self.radius + 0.8, hollow=True)

    def draw_batch(self, canvas: Canvas, rows: Ints) -> list[Key]:
        radius = self.radius + (1.6 if len(rows) < 10 else 0.4)
        canvas.dots(self.places(rows), canvas.theme.spark, radius)
        return [("dot", canvas.theme.spark, "this batch")]

    def draw_errors(self, canvas: Canvas, rows: Ints, predicted: Floats, phase: int) -> list[Key]:
        ends = self.stick_ends(rows, predicted)
        if phase >= RESIDUALS:
            canvas.segments(self.places(rows), ends, canvas.theme.spark, 1.3)
        if self.x_axes:
            canvas.dots(ends, canvas.theme.accent, 3.4, hollow=True)
        return []

    def point(self, at: Floats) -> Point:
        """The row that a place stands for."""
        return float(at[0]), float(at[1])

    # What a subclass can use.

    @property
    def theta(self) -> Floats:
        return self.figure.picture.scene.cursor.theta

    def span(self, low: float, high: float, margin: float = 0.06) -> Span:
        """With no intercept it takes in 0, if that is near."""
        reach = _ORIGIN_REACH * (high - low)
        if not self.model.intercept and low - reach <= 0 <= high + reach:
            low, high = min(low, 0), max(high, 0)
        return padded(low, high, margin)

    @cached_property
    def y_span(self) -> Span:
        return float(self.model.y.min()), float(self.model.y.max())

    @cached_property
    def best_theta(self) -> Floats:
        bowl = self.figure.picture.scene.coming.cost_function.bowl
        assert bowl
        return bowl.optimum

    @cached_property
    def _outlying(self) -> tuple[Ints, Ints]:
        """Where rows move, an error that stands apart counts too."""
        columns = [*self.data.x.T, *([] if self.model.classes else [self.data.y])]
        if not self.x_axes:
            parts = (self.model.predict(self.best_theta, self.data.x[b]) for b in self.blocks())
            columns.append(np.concatenate(list(parts)) - self.model.y)
        return outlying(columns)

    @cached_property
    def outliers(self) -> tuple[Ints, Ints]:
        """Training and held-out rows."""
        rows = self._outlying[0]
        held = np.isin(rows, self.model.held_out)
        return rows[~held], rows[held]

    @cached_property
    def sample(self) -> list[Ints]:
        """As many training and held-out rows as can be moved in every frame."""
        share, parts = MOST_MOVING_DOTS / self.data.rows, (self.model.training, self.model.held_out)
        return [spread(rows, int(len(rows) * share) + 1) for rows in parts]

    @cached_property
    def some_rows(self) -> list[Ints]:
        return list(map(np.union1d, self.sample, self.outliers))

    @cached_property
    def y_and_best_span(self) -> Span:
        """An outlier's best prediction may lie far from every y."""
        best = self.model.predict(self.best_theta, self.data.x[np.concatenate(self.some_rows)])
        return min(self.y_span[0], best.min()), max(self.y_span[1], best.max())

    def ring_outliers(self, canvas: Canvas) -> None:
        """Among thousands of specks, one more is easily missed."""
        for place in self.places(self._outlying[1]):
            canvas.mark(place, "ring", canvas.theme.data, 6)

    def draw_some_rows(self, canvas: Canvas) -> None:
        self.draw_rows(canvas, *self.some_rows)
        if self.data.rows > MOST_MOVING_DOTS:
            self.ring_outliers(canvas)
            extra = ", with the outliers" * any(map(len, self.outliers))
            canvas.note(f"A sample of the {self.data.rows:,} rows{extra}")

    def blocks(self, hurried: bool = False) -> Iterator[slice]:
        """The rows, a cacheful at a time; in a hurry, only some of them."""
        stride = max(1, self.data.rows // 100_000) if hurried else 1
        for first in range(0, self.data.rows, 2**18 * stride):
            yield slice(first, first + 2**18 * stride, stride)

    def counts(self, canvas: Canvas, cell: float = 2.5) -> Floats:
        """The rows in each small square of the view, bottom first: a grid for each class."""
        size = (np.array([canvas.width, canvas.height]) / (cell * canvas.scale)).astype(int) + 1
        shape = 2 if self.model.classes else 1, size[1] + 2, size[0] + 2
        counts = np.zeros(np.prod(shape))
        for part in self.blocks(canvas.hurried):
            # A border of cells catches what is out of view.
            i, j = (
                np.clip((at - low) * (cells / (high - low)) + 1, 0, cells + 1).astype(np.intp)
                for at, (low, high), cells in zip(
                    self.places(part).T, canvas.box, size, strict=True
                )
            )
            if self.model.classes:
                j += shape[1] * self.model.y[part].astype(np.intp)
            counts += np.bincount(j * shape[2] + i, minlength=len(counts))
        return counts.reshape(shape)[:, 1:-1, 1:-1]


def opacities(counts: Floats) -> np.ndarray:
    """As 0xAA000000. A lone outlier must still show."""
    depth = np.where(counts, 95 + 160 * np.log(counts + 1e-9) / np.log(counts.max() + 1), 0)
    return depth.astype(np.uint32) << 24

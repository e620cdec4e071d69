"""A y of two classes: the S-curve for one x, and each class's probabilities for many."""

from functools import cached_property

import numpy as np

from gdviz.common.types import Box, Floats, Ints
from gdviz.descent.objectives.row_sum import RowSum
from gdviz.figures.canvas import Canvas, Key
from gdviz.figures.fits.chart import MOST_DOTS, Chart, Point, shortened
from gdviz.figures.theme import Theme

SHAPES = "dot", "diamond"
_SCORED_VALUES = 60_000  # The most that a frame reads to work out an accuracy.
_BAR_WIDTH, _TALLEST_BAR = 8, 0.22  # In pixels, and as a probability.


def _percent(share: float, places: int) -> str:
    """Only all is 100%, and only none is 0%."""
    least = 10.0 ** -(places + 2) * (0 < share < 1)
    return f"{min(max(share, least), 1 - least):.{places}%}"


class Classes(Chart):
    @cached_property
    def names(self) -> list[str]:
        """A bare number would not say what it is the value of."""
        prefix = "" if self.data.labels else f"{shortened(self.data.y_name)} = "
        return [prefix + shortened(name) for name in self.model.class_names]

    @property
    def probability(self) -> str:
        return f"P({self.names[1]})"

    @cached_property
    def _scored(self) -> list[tuple[RowSum, bool]]:
        """The training rows and any held out, and whether each is only a sample."""
        most = max(_SCORED_VALUES // self.model.size, MOST_DOTS)
        fits = self.model.training_loss, self.model.held_out_loss
        return [(fit.sample(most), fit.rows > most) for fit in fits if isinstance(fit, RowSum)]

    def summary(self) -> str:
        if not np.isfinite(self.theta).all():
            return ""
        shares = [
            "≈" * sampled + _percent(fit.scores(self.theta)["accuracy"] or 0, int(not sampled))
            for fit, sampled in self._scored
        ]
        fit, sampled = max(self._scored, key=lambda scored: scored[1])
        brief = " · held out ".join(shares)
        texts = [f"accuracy {brief} (a sample of {fit.rows:,} rows)"] * sampled
        texts += [f"accuracy {brief}" + " (sampled)" * sampled, f"accuracy {brief}"]
        title = self.figure.title
        return next((text for text in texts if self.figure.heading_holds(title, text)), brief)

    def class_keys(self, theme: Theme) -> list[Key]:
        return list(zip(SHAPES, theme.classes, self.names, strict=True))[::-1]

    def draw_rows(self, canvas: Canvas, training: Ints, held_out: Ints) -> None:
        for rows, hollow in ((training, False), (held_out, True)):
            places, radius = self.places(rows), self.radius + 0.4 + 0.6 * hollow
            for label, colour in enumerate(canvas.theme.classes):
                own = places[self.model.y[rows] == label]
                canvas.dots(own, colour, radius, hollow, 1 if hollow else 0.85, SHAPES[label])

    def draw_batch(self, canvas: Canvas, rows: Ints) -> list[Key]:
        """Rings, through which a row's class still shows."""
        if len(rows) == self.model.rows and self.figure.picture.phase:
            return []  # Once picked, a ring round every row would only hide what comes next.
        for place in self.places(rows):
            canvas.mark(place, "ring", canvas.theme.spark, self.radius + 3)
        return [("ring", canvas.theme.spark, "this batch")]


class SCurve(Classes):
    x_axes, pivot = 1, (0, 0.5)

    def whole(self) -> Box:
        return self.span(*self.model.x_spans[0]), (-0.1, 1.1)

    def axis_names(self) -> tuple[str, str]:
        return self.data.x_names[0], self.probability

    def places(self, rows: Ints | slice) -> Floats:
        return np.column_stack([self.data.x[rows, 0], self.model.y[rows]])

    def draw_crowd(self, canvas: Canvas) -> None:
        """A histogram of each class, growing inward from its level."""
        bars = int(canvas.width / (_BAR_WIDTH * canvas.scale)) + 1
        (left, right), counts = canvas.box[0], np.zeros(2 * bars + 4)
        for part in self.blocks(canvas.hurried):
            x, y = self.places(part).T
            bar = np.clip((x - left) * (bars / (right - left)) + 1, 0, bars + 1).astype(np.intp)
            counts += np.bincount(2 * bar + y.astype(np.intp), minlength=len(counts))
        seen = counts.reshape(-1, 2)[1:-1].T
        heights = np.maximum(_TALLEST_BAR * seen / max(seen.max(), 1), 0.006 * (seen > 0))
        x = np.repeat(np.linspace(left, right, bars + 1), 2)
        for label, colour in enumerate(canvas.theme.classes):
            tops = np.abs(label - np.r_[0, np.repeat(heights[label], 2), 0])
            canvas.fill(np.column_stack([x, tops]), colour, 0.45, smooth=False)
        canvas.note("The bars count each class's rows")

    def draw_ground(self, canvas: Canvas) -> list[Key]:
        canvas.across(0.5, canvas.theme.rule, 1, dashed=False)
        for crossing in self._crossings():
            canvas.line(
                [(crossing, 0), (crossing, 1)], canvas.theme.faded(canvas.theme.accent, 0.4), 1
            )
        return self.class_keys(canvas.theme)

    def _crossings(self) -> Floats:
        """Where the predicted class changes."""
        x = np.linspace(*self.figure.box[0], 400)
        z = self.theta[0] + self.model.features(x[:, None]) @ self.theta[1:]
        at = np.flatnonzero((z[:-1] >= 0) != (z[1:] >= 0))
        return x[at] + (x[1] - x[0]) * z[at] / (z[at] - z[at + 1])

    def point(self, at: Floats) -> Point:
        assert self.model.classes
        return float(at[0]), self.model.classes[int(at[1] > 0.5)]


class Chances(Classes):
    def whole(self) -> Box:
        return (-0.04, 1.04), (-0.65, 1.65)

    def axis_names(self) -> tuple[str, str]:
        return f"predicted {self.probability}", f"actual {self.data.y_name}"

    def levels(self, axis: int) -> dict[float, str]:
        names = self.model.class_names if axis else ()
        return {label: shortened(name, 12) for label, name in enumerate(names)}

    def _heights(self, rows: Ints | slice) -> Floats:
        """Each row keeps its own height in its class's band."""
        index = np.arange(self.data.rows)[rows] if isinstance(rows, slice) else rows
        return self.model.y[rows] + 0.66 * (index**1.5 * 0.6180339887 % 1 - 0.5)

    def places(self, rows: Ints | slice) -> Floats:
        predicted = self.model.predict(self.theta, self.data.x[rows])
        return np.column_stack([predicted, self._heights(rows)])

    def stick_ends(self, rows: Ints, predicted: Floats) -> Floats:
        return np.column_stack([self.model.y[rows], self._heights(rows)])

    def draw_ground(self, canvas: Canvas) -> list[Key]:
        top = canvas.box[1][1]
        for label, colour in enumerate(canvas.theme.classes):
            sides, levels = (0.5, label, label, 0.5), label + np.array([-0.4, -0.4, 0.4, 0.4])
            canvas.fill(np.column_stack([sides, levels]), colour, 0.1)
            text = f"predicted {shortened(self.model.class_names[label], 12)}"
            canvas.text((0.5, top), text, colour, (2 * label - 1, -1))
        canvas.upright(0.5, canvas.theme.ink, 1.3)
        self.draw_some_rows(canvas)
        return []

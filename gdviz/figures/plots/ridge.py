"""What λ does: the optimum's slopes above, and its costs below."""

from collections.abc import Hashable

import numpy as np

from gdviz.common.text import number, rounded
from gdviz.common.types import Box, Floats, Span, padded
from gdviz.explaining.studies import MOST_NAMED, lambda_span
from gdviz.figures import ticks
from gdviz.figures.canvas import Canvas, Key
from gdviz.figures.figure import Figure
from gdviz.figures.intentions import Action, Drag, Intention

# The two panels, as shares of the plot's height.
_SLOPES, _COSTS = (0.56, 0.98), (0.02, 0.46)


class RidgeFigure(Figure):
    zoomable = True, False
    follows_mouse = True

    def frame(self) -> Box:
        assert self.picture.scene.regression
        low, high = np.log10(lambda_span(self.picture.scene.regression))
        return (low, high), (0, 1)

    def describe(self) -> tuple[str, str]:
        if self.hover is not None:
            return self.title, f"click for {number(rounded(10 ** min(self.hover[0], 300)))}"
        zeros = self.picture.ridge and self.picture.ridge.zeros
        return self.title, "each slope ends at exactly 0" if zeros else "the optimum at each λ"

    def axis_names(self) -> tuple[str, str]:
        return "λ", ""

    def ticks_key(self) -> Hashable:
        return self.picture.ridge

    def _unit(self) -> float:
        assert self.picture.ridge
        return float(np.median(np.abs(self.picture.ridge.optima[:, 1:]).max(axis=1))) or 1.0

    def _squeezed(self, slopes: Floats | float) -> Floats:
        """An overfitted slope can be thousands of times the rest, so large ones go by their log."""
        return np.arcsinh(np.asarray(slopes) / self._unit())

    def _spans(self) -> tuple[Span, Span]:
        """Of the slopes, and of the costs' logarithms."""
        ridge = self.picture.ridge
        assert ridge
        slopes = self._squeezed(np.r_[ridge.optima[:, 1:].ravel(), 0])
        costs = np.r_[ridge.training, [] if ridge.validation is None else ridge.validation]
        logs = np.log10(np.maximum(costs, 1e-9 * costs.max() or 1))
        return padded(slopes.min(), slopes.max(), 0), padded(logs.min(), logs.max(), 0)

    def axis_ticks(self, axis: int, span: Span, room: float) -> ticks.Ticks:
        if axis == 0:
            return ticks.logarithmic(span, room)
        if not self.picture.ridge:
            return []
        slopes, costs = self._spans()
        ends = np.array([0.8 * slopes[0], 0, 0.8 * slopes[1]])
        values = {
            rounded(v, 1)
            for v, at in zip(self._unit() * np.sinh(ends), ends, strict=True)
            if not 0 < abs(at) < 0.2 * np.ptp(slopes)
        }
        upper = [(float(np.interp(self._squeezed(v), slopes, _SLOPES)), number(v)) for v in values]
        lower = [
            (float(np.interp(v, costs, _COSTS)), text)
            for v, text in ticks.logarithmic(costs, room / 2)
        ]
        return upper + lower[:: len(lower) // 3 + 1]

    def _on_costs(self, costs: Floats) -> Floats:
        assert self.picture.ridge
        heights = np.interp(np.log10(costs), self._spans()[1], _COSTS)
        return np.column_stack([np.log10(self.picture.ridge.lams), heights])

    def backdrop_key(self) -> Hashable:
        return self.picture.ridge

    def draw_backdrop(self, canvas: Canvas) -> None:
        ridge, theme = self.picture.ridge, self.theme
        self.draw_grid(canvas)
        if not ridge:
            canvas.note("Solving for each λ…")
            return
        along, slopes = np.log10(ridge.lams), self._spans()[0]
        canvas.across(0.51, theme.rule, 1, dashed=False)
        named = bool(ridge.zeros) and ridge.optima.shape[1] <= MOST_NAMED + 1
        for j, values in enumerate(self._squeezed(ridge.optima).T[1:], 1):
            points = np.column_stack([along, np.interp(values, slopes, _SLOPES)])
            colour, width = (theme.shade(theme.data, j), 1.8) if named else (theme.data, 1.3)
            canvas.line(points, colour, width if ridge.optima.shape[1] < 17 else 0)
        if named:
            self._name_zeros(canvas, float(np.interp(0, slopes, _SLOPES)))

        canvas.line(self._on_costs(ridge.training), theme.accent, 2.2)
        if ridge.validation is not None:
            canvas.line(self._on_costs(ridge.validation), theme.accent, 1.8, dashed=True)
        for name, (_, top) in (("slopes", _SLOPES), ("cost", _COSTS)):
            canvas.text((np.mean(self.box[0]), top + 0.04), name, theme.ink, (0, -1))

    def _name_zeros(self, canvas: Canvas, level: float) -> None:
        """Each name stands on a stalk, and steps aside from the last one that it would cover."""
        ridge, model = self.picture.ridge, self.picture.scene.regression
        assert ridge and model
        way, row = 1 if level < np.mean(_SLOPES) else -1, 15 * self.scale / canvas.height
        taken: dict[int, float] = {}
        for j, index in sorted(ridge.zeros.items(), key=lambda item: -item[1]):
            at, name = np.log10(ridge.lams[index]), model.feature_names[j - 1][:16]
            left = canvas.pixels((at, 0))[0]
            width = canvas.out.measure(name, 12 * self.scale, False)[0] + 10 * self.scale
            tier = next(k for k in range(MOST_NAMED) if left + width < taken.get(k, np.inf))
            taken[tier], top = left, (at, level + way * (tier + 0.9) * row)
            canvas.line([(at, level), top], self.theme.shade(self.theme.data, j), 0.8)
            canvas.mark((at, level), "dot", self.theme.shade(self.theme.data, j), 4)
            canvas.text(top, name, self.theme.ink, (1, 0))

    def draw(self, canvas: Canvas) -> None:
        if lam := self.picture.scene.coming.settings.lam:
            canvas.upright(np.log10(lam), self.theme.quiet, 1.4, dashed=False)
        ridge, theme = self.picture.ridge, self.theme
        keys: list[Key] = [("line", theme.accent, "training")]
        if ridge and ridge.validation is not None:
            keys.append(("dashes", theme.accent, "held out"))
            if self.picture.shows_answer:
                best = np.argmin(ridge.validation)
                canvas.mark(self._on_costs(ridge.validation)[best], "star", theme.ink, 4.5)
                keys.append(("star", theme.ink, f"best, λ = {number(ridge.lams[best], 2)}"))
        canvas.legend(keys + [("line", theme.quiet, "λ now")] * bool(lam))

    def clicked_at(self, point: Floats) -> Intention:
        return Action.CHANGE_SETTINGS({"lam": rounded(10 ** np.clip(point[0], -300, 300))})

    def grab_at(self, point: Floats) -> Drag | None:
        return self.clicked_at

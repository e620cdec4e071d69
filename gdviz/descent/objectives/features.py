"""From the data's columns to the features being descended, and θ back to the data's units."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import islice, product
from math import comb, prod
from typing import Any

import numpy as np

from gdviz.common.checks import MAX_MAGNITUDE
from gdviz.common.errors import InputError
from gdviz.common.text import superscript
from gdviz.common.types import Floats
from gdviz.data.dataset import Dataset
from gdviz.descent.settings import Settings

MAX_FEATURES = 200
Term = tuple[tuple[int, int], ...]  # A product: each of its columns, with its power.


def column_means(columns: Floats) -> Floats:
    """Exact for a constant column, so that centring it leaves zeros and not rounding noise."""
    return np.array([c[0] if c[0] == c[-1] and (c == c[0]).all() else c.mean() for c in columns.T])


def _scaling(columns: Floats, centred: bool) -> tuple[Floats, Floats]:
    means = column_means(columns)
    spreads = np.array(
        [np.sqrt(np.mean((c - mean) ** 2)) for c, mean in zip(columns.T, means, strict=True)]
    )
    # The square of a two-valued column is constant but for rounding, which must not be magnified.
    constant = spreads <= 2 * np.spacing(np.abs(means))
    return means * centred, np.where(constant, np.maximum(np.abs(means), 1), spreads)


def feature_count(columns: int, settings: Settings) -> int:
    """Categories make fewer."""
    degree = settings.degree
    return comb(columns + degree, degree) - 1 if settings.interactions else columns * degree


def _terms(data: Dataset, settings: Settings) -> Iterator[Term]:
    """Column by column; with cross terms, degree by degree.

    A category's 0/1 column is its own square, and two that are never 1 together have no product.
    """
    columns, powers = len(data.x_names), range(1, settings.degree + 1)
    flags = set(data.indicator_columns)
    if not settings.interactions:
        yield from (((c, p),) for c in range(columns) for p in powers if p == 1 or c not in flags)
        return

    def is_new(pick: tuple[int, ...], column: int) -> bool:
        others = [c for c in pick if c in flags]
        if column not in flags or not others:
            return True
        return column not in others and bool(data.x[:, [*others, column]].all(axis=1).any())

    picks: list[tuple[int, ...]] = [()]
    for _ in powers:
        lower, picks = picks, []
        for pick in lower:
            for column in filter(partial(is_new, pick), range(max(pick, default=0), columns)):
                picks.append((*pick, column))
                yield tuple(Counter(picks[-1]).items())


def written(term: Term, names: Sequence[str]) -> str:
    return "·".join(names[column] + superscript(power) * (power > 1) for column, power in term)


class Features:
    """The columns' powers up to the degree; standardised if asked."""

    def __init__(self, data: Dataset, training_x: Floats, settings: Settings) -> None:
        columns, degree = training_x.shape[1], settings.degree
        self.degree, self._standardise = degree, settings.scale == "standard"
        self.terms = list(islice(_terms(data, settings), MAX_FEATURES + 1))
        self.count = len(self.terms)
        if self.count > MAX_FEATURES:
            amount = "too many" if data.categories else f"{feature_count(columns, settings):,}"
            raise InputError(
                f"That makes {amount} features and the limit is {MAX_FEATURES}: "
                "choose fewer x columns or a lower degree."
            )
        self._x_scaling: tuple[Floats, Floats] = np.zeros(columns), np.ones(columns)
        self._power_scaling: tuple[Floats, Floats] = np.zeros(self.count), np.ones(self.count)
        if self._standardise:
            self._x_scaling = _scaling(training_x, settings.intercept)
            if degree > 1:
                self._power_scaling = _scaling(self._products(training_x), settings.intercept)
        elif degree > 1 and np.abs(training_x).max() > MAX_MAGNITUDE ** (1 / degree):
            raise InputError(f"x to the power {degree} is too large to work with: standardise it.")
        self.to_data = self._conversion()

    def __call__(self, x: Floats) -> Floats:
        features = self._products(x)
        if self._standardise and self.degree > 1:
            for column, mean, spread in zip(features.T, *self._power_scaling, strict=True):
                column -= mean
                column /= spread
        return features

    def _products(self, x: Floats) -> Floats:
        centre, spread = self._x_scaling
        scaled = (x - centre) / spread if self._standardise else x
        if self.degree == 1:
            return scaled
        features = np.empty((self.count, len(x)))
        made = dict(zip(self.terms, features, strict=True))
        for term, row in made.items():  # Each is the product of two that come before it.
            column, power = term[-1]
            if len(term) > 1:
                np.multiply(made[term[:-1]], made[term[-1:]], out=row)
            elif power > 1:
                np.multiply(made[((column, power - 1),)], made[((column, 1),)], out=row)
            else:
                row[:] = scaled[:, column]
        return features.T

    def _expanded(self, variables: Sequence[Any], exact: Any) -> Iterator[tuple[int, int, Any]]:
        """Each feature's θ, a θ for powers of (x − centre) / unit, and the factor between them."""
        place = {term: index for index, term in enumerate([(), *self.terms])}
        lines = [
            ((exact(centre) - exact(mean)) / exact(spread), exact(unit) / exact(spread))
            for (centre, unit), mean, spread in zip(variables, *self._x_scaling, strict=True)
        ]
        for term, mean, spread in zip(self.terms, *self._power_scaling, strict=True):
            yield place[term], 0, -exact(mean) / exact(spread)
            for kept in product(*(range(power + 1) for _, power in term)):
                parts = [(c, power, k) for (c, power), k in zip(term, kept, strict=True)]
                factor = prod(
                    comb(power, k) * lines[c][0] ** (power - k) * lines[c][1] ** k
                    for c, power, k in parts
                )
                lower = tuple((c, k) for c, _, k in parts if k)
                yield place[term], place[lower], factor / exact(spread)

    def polynomial(self, theta: Floats, variables: Sequence[tuple[float, float]]) -> list[Fraction]:
        """θ exactly, for the powers of (x − centre) / unit, given each column's centre and unit."""
        result = [Fraction(theta[0])] + [Fraction(0)] * self.count
        for source, target, factor in self._exactly(tuple(variables)):
            result[target] += Fraction(theta[source]) * factor
        return result

    @cached_property
    def _exactly(self) -> Callable[[tuple], list[tuple[int, int, Fraction]]]:
        """Kept, since each frame's heading needs it."""
        return cache(lambda variables: [e for e in self._expanded(variables, Fraction) if e[2]])

    @np.errstate(all="ignore")
    def _conversion(self) -> Floats:
        """The matrix that takes the descended θ to the data's own units."""
        matrix = np.zeros((self.count + 1, self.count + 1))
        matrix[0, 0] = 1
        for source, target, factor in self._expanded(
            [(0, 1)] * len(self._x_scaling[0]), np.float64
        ):
            matrix[target, source] += factor
        if not np.isfinite(matrix).all():
            raise InputError(f"x is too small to raise to the power {self.degree}: rescale it.")
        return matrix

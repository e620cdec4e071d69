"""A dataset made ready for descent: split, scaled and factored."""

from functools import cached_property
from typing import Any

import numpy as np

from gdviz.common.checks import MAX_MAGNITUDE
from gdviz.common.errors import InputError
from gdviz.common.text import count, number
from gdviz.common.types import Floats, Ints, Span
from gdviz.data.dataset import Dataset
from gdviz.descent.compiled.interface import Compiled, Problem
from gdviz.descent.losses import LOSSES
from gdviz.descent.objectives.bowl import Bowl
from gdviz.descent.objectives.features import MAX_FEATURES, Features, feature_count, written
from gdviz.descent.objectives.newton import CurvedBowl
from gdviz.descent.objectives.row_sum import RowSum
from gdviz.descent.objectives.squares import Squares
from gdviz.descent.penalties import PENALTIES
from gdviz.descent.setting import Effect
from gdviz.descent.settings import Settings, at_least

MAX_VALUES = 4 * 10**8  # Rows times features: 3.2 GB.
_BOWLS_KEPT = 8  # At least. Small ones stay longer, so that Undo need not solve them again.


def _shape(settings: Settings) -> dict[str, Any]:
    shape = {name: getattr(settings, name) for name in at_least(Effect.REBUILDS)}
    return shape if settings.validation else shape | {"seed": 0}


def _split(rows: int, fraction: float, seed: int) -> tuple[Ints, Ints]:
    """Training and validation rows, each in file order."""
    if not fraction:
        return np.arange(rows), np.arange(0)
    held = max(1, round(rows * fraction))
    if rows - held < 2:
        raise InputError(
            f"Holding out {fraction:.0%} of {rows} rows leaves fewer than two to train on."
        )
    held_out = np.zeros(rows, dtype=bool)
    held_out[np.random.RandomState([seed, 1]).permutation(rows)[:held]] = True
    return np.flatnonzero(~held_out), np.flatnonzero(held_out)


def _check_size(dataset: Dataset, settings: Settings) -> None:
    features = min(feature_count(len(dataset.x_names), settings), MAX_FEATURES)
    if dataset.rows * features > MAX_VALUES:
        raise InputError(
            f"Rows times features may not exceed {MAX_VALUES:,}: use fewer columns, "
            "or a lower degree."
        )
    for name, column in [*zip(dataset.x_names, dataset.x.T, strict=True), ("y", dataset.y)]:
        largest = max(column.max(), -column.min())
        if largest and not 1 / MAX_MAGNITUDE <= largest <= MAX_MAGNITUDE:
            raise InputError(
                f"The values of {name} reach {largest:.3g}, outside the range from "
                f"{1 / MAX_MAGNITUDE:g} to {MAX_MAGNITUDE:g} that can be fitted: rescale them."
            )


def _classes(dataset: Dataset) -> tuple[float, float]:
    """The value of y that counts as 0, and the one that counts as 1."""
    low, high = float(dataset.y.min()), float(dataset.y.max())
    if low == high or ((dataset.y != low) & (dataset.y != high)).any():
        values = count(len(np.unique(dataset.y)), "value")
        raise InputError(
            f"Logistic regression needs a y with two values, and {dataset.y_name} has {values}."
        )
    return low, high


class Regression:
    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        _check_size(dataset, settings)
        self.dataset, self._shape = dataset, _shape(settings)
        self.loss, self.penalty = LOSSES[settings.model], PENALTIES[settings.penalty]
        self.scaled, self.intercept = settings.scale == "standard", settings.intercept
        self.training, self.held_out = _split(dataset.rows, settings.validation, settings.seed)
        self.classes = _classes(dataset) if self.loss.classifies else None
        self.y = (dataset.y == self.classes[1]).astype(float) if self.classes else dataset.y
        kept = self.training if settings.validation else slice(None)
        self.features = Features(dataset, x := dataset.x[kept], settings)
        self.rows, self.size = len(x), self.features.count + 1
        self.free = tuple(range(not self.intercept, self.size))
        self.table = self._table(features := self.features(x), self.y[kept])
        self.squares = Squares(features, self.y[kept], self.intercept)
        if self.classes and not self.squares.y_spread:
            raise InputError("The rows left to train on are all of one class: hold out fewer.")
        self.training_loss = self._mean_loss(self.table) if self.loss.curvature else self.squares
        self.held_out_loss: Squares | RowSum | None = None
        if settings.validation:
            held = self._table(self.features(dataset.x[self.held_out]), self.y[self.held_out])
            self.held_out_loss = self._mean_loss(held)
        self.work = self.size * (2 * self.rows if self.loss.curvature else self.size)
        self._bowls: dict[float, Bowl] = {}

    def _table(self, features: Floats, y: Floats) -> Floats:
        """y stands where x₀ would, so that a row is one short read and xⱼ lines up with θⱼ."""
        table = np.empty((len(y), self.size))
        table[:, 0], table[:, 1:] = y, features
        return table

    def _mean_loss(self, table: Floats) -> Squares | RowSum:
        if self.loss.curvature:
            return RowSum(self.loss, table, self.intercept)
        return Squares(table[:, 1:], table[:, 0], self.intercept)

    @property
    def name(self) -> str:
        return self.dataset.name

    @property
    def source(self) -> Dataset:
        return self.dataset

    @property
    def regression(self) -> "Regression":
        return self

    def suits(self, settings: Settings) -> bool:
        return self._shape == _shape(settings)

    def start(self, settings: Settings) -> Floats:
        theta = settings.start_theta(self.size, self.free)
        if not self.intercept and theta[0] and not isinstance(settings.start, str):
            raise InputError("The intercept is held at 0: give a start for the slopes alone.")
        return theta if self.intercept else np.r_[0, theta[1:]]

    def solved(self, lam: float, near: Bowl | None = None) -> Bowl:
        """`near` is that of a similar λ, to start the search from."""
        guess = near.optimum if near and near.attained else None
        if isinstance(self.training_loss, RowSum):
            return CurvedBowl(self.training_loss, self.squares, self.penalty, lam, guess)
        return Bowl(self.squares, self.penalty, lam, guess)

    def cost_function(self, lam: float) -> Bowl:
        bowls = self._bowls
        if lam not in bowls:
            # Replaced whole, never edited: other threads read it.
            recent = list(bowls.items())[-max(_BOWLS_KEPT, 100_000 // (self.size + 10) ** 2) :]
            self._bowls = bowls = dict([*recent, (lam, self.solved(lam))])
        return bowls[lam]

    @cached_property
    def usual_cost(self) -> float:
        return float(self.training_loss.cost(np.zeros(self.size)))

    def compiled(self, lam: float) -> Compiled:
        bowl, mean = self.cost_function(lam), self.training_loss
        a, b = bowl.squares.a, bowl.squares.b
        arrived, stalled = bowl.arrival_distance, 1e-12 * bowl.magnitude
        reach = (arrived**2, max(arrived, stalled) ** 2) if bowl.attained else (-1.0, -1.0)
        problem = Problem(
            self.table, a, b, a @ bowl.optimum - b, bowl.squares.rest, float(bowl.shrink),
            float(bowl.corner), self.rows, *reach, x0=float(self.intercept),
            a_transposed=bowl.squares.a_transposed,
        )  # fmt: skip
        if isinstance(mean, RowSum):
            return Compiled(problem._replace(loss=mean.index), blocks=mean.blocks)
        return Compiled(problem)

    @cached_property
    def _bends(self) -> Floats:
        a, bends = self.squares.a, np.empty((self.rows + 2, self.size))
        hessian = a.T @ a
        np.matmul(self.table[:, 1:], hessian[1:], out=bends[:-2])
        bends[:-2] += hessian[0]
        bends[-2:] = self.squares.b @ a, hessian[0]
        return bends

    def with_screen(self, problem: Problem) -> Problem:
        a_norm = float(np.sqrt(np.vdot(problem.a, problem.a) + problem.shrink))
        b_norm = float(np.linalg.norm(problem.b))
        return problem._replace(bends=self._bends, a_norm=a_norm, b_norm=b_norm)

    def in_data_units(self, theta: Floats) -> Floats:
        return theta @ self.features.to_data.T

    def conversion_from(self, other: "Regression") -> Floats | None:
        """The matrix that takes another regression's θ to ours, if the two fit one model."""
        if other.dataset is not self.dataset or other.feature_names != self.feature_names:
            return None
        if (other.loss, other.intercept) != (self.loss, self.intercept):
            return None
        if np.array_equal(other.features.to_data, self.features.to_data):
            return np.eye(self.size)
        return np.linalg.solve(self.features.to_data, other.features.to_data)

    def predict(self, theta: Floats, x: Floats) -> Floats:
        return self.loss.prediction(theta[0] + self.features(x) @ theta[1:])

    def batch(self, theta: Floats, rows: Ints | slice) -> tuple[Floats, Floats, Floats]:
        """Some training rows' features (with x₀), their y, and their predictions."""
        x = np.array(self.table[rows])
        y = x[:, 0].copy()
        x[:, 0] = self.intercept
        return x, y, self.loss.prediction(x @ theta)

    @cached_property
    def lines(self) -> Ints:
        """Each training row's line in the file."""
        return self.dataset.lines[self.training]

    def row_of_line(self, line: int) -> int:
        """The training row from a line of the file, or −1."""
        row = int(np.argmax(self.lines == line))
        return row if self.lines[row] == line else -1

    @cached_property
    def longest_row(self) -> float:
        """The most curvature that a one-row step can meet."""
        features = self.table[:, 1:]
        longest = float(np.einsum("ij,ij->i", features, features).max())
        return self.loss.steepest * (self.intercept + longest)

    @cached_property
    def x_spans(self) -> list[Span]:
        return [(float(column.min()), float(column.max())) for column in self.dataset.x.T]

    @property
    def class_names(self) -> tuple[str, ...]:
        """Of the class that counts as 0, and of the one that counts as 1."""
        return self.dataset.labels or tuple(map(number, self.classes or ()))

    @cached_property
    def feature_names(self) -> tuple[str, ...]:
        names, flags = self.dataset.x_names, self.dataset.indicator_columns
        factors = [f"({name})" if c in flags else name for c, name in enumerate(names)]
        return tuple(written(term, factors if term[1:] else names) for term in self.features.terms)

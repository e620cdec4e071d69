"""A fit as one line of text that gives the same fit when it is typed back in."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import count
from typing import NamedTuple

import numpy as np

from gdviz.common.text import number
from gdviz.common.types import Floats
from gdviz.descent.objectives.features import written
from gdviz.descent.objectives.regression import Regression
from gdviz.descent.objectives.row_sum import RowSum
from gdviz.descent.objectives.squares import Squares

_ALL_DIGITS = 17
_LEEWAY = 0.008  # How far rounding may move a prediction, as a share of the RMSE.
_LEEWAY_IN_Z = 0.004  # Where there is no RMSE. It moves a probability by at most 0.001.
_FAR = 1000  # Widths of the data from zero, beyond which even a straight line is centred.
_ARITHMETIC = re.compile(r".*([+−·=]| - ).*|[-\d.e]*\d|.*[⁰¹²³⁴-⁹]")


def _shortest(value: float) -> str:
    return number(value, next(d for d in count(1) if float(f"{value:.{d}g}") == value))


def _roundest(middle: float, within: float) -> float:
    coarsest = -math.ceil(math.log10(abs(middle) + within)) - 1
    candidates = (round(middle, places) for places in count(coarsest))
    return next(value for value in candidates if abs(value - middle) <= within)


class _Variable(NamedTuple):
    """(x − centre) / unit, which on the data is never further than `reach` from zero."""

    centre: float
    unit: float
    reach: float

    @classmethod
    def over(cls, low: float, high: float, degree: int) -> "_Variable":
        middle, width = (low + high) / 2, high - low
        centred = width and (degree > 1 or abs(middle) > _FAR * width)
        centre = _roundest(middle, width / 5) if centred else 0.0
        reach = max(high - centre, centre - low)
        decade = math.floor(math.log10(reach or 1))
        # Only where its powers would come near to the limits of float64.
        unit = float(f"1e{decade}") if abs(decade) * degree > 100 else 1.0
        return cls(centre, unit, reach / unit)

    def written(self, name: str) -> str:
        text = _quoted(name)
        if self.centre:
            text = f"({text} {'−' if self.centre > 0 else '+'} {_shortest(abs(self.centre))})"
        return text if self.unit == 1 else f"({text}/{_shortest(self.unit)})"


def _quoted(name: str) -> str:
    return f'"{name}"' if _ARITHMETIC.fullmatch(name) else name


def _variables(model: Regression) -> list[_Variable]:
    flags, degree = model.dataset.indicator_columns, model.features.degree
    return [
        _Variable.over(low, high, 1 if column in flags else degree)
        for column, (low, high) in enumerate(model.x_spans)
    ]


def is_centred(model: Regression) -> bool:
    """Then the equation's coefficients are not θ."""
    return any(variable[:2] != (0, 1) for variable in _variables(model))


def _rmse(mean: Squares | RowSum, theta: Floats) -> float:
    return float(2 * mean.cost(theta)) ** 0.5


def _leeway(model: Regression, theta: Floats) -> float:
    """How far rounding may move z."""
    if model.loss.curvature:
        return _LEEWAY_IN_Z
    means = filter(None, (model.training_loss, model.held_out_loss))
    return _LEEWAY * min(_rmse(mean, theta) for mean in means)


def blur(model: Regression, theta: Floats) -> float:
    """How far rounding in unscaled features may move this θ's RMSE, or 0 if that is negligible."""
    fit = model.squares
    error = 2e-16 * float(np.linalg.norm(fit.a, axis=0) @ np.abs(theta))
    negligible = max(_LEEWAY * _rmse(fit, theta), 1e-12 * np.hypot(fit.y_mean, fit.y_spread))
    return error if error > negligible and not (model.scaled or model.classes) else 0


def _terms(model: Regression, theta: Floats) -> tuple[list[float], list[float]]:
    """Each term's coefficient, and the most that it is multiplied by on the data."""
    variables = _variables(model)
    exact = model.features.polynomial(theta, [(v.centre, v.unit) for v in variables])
    reaches = [math.prod(variables[c].reach ** k for c, k in t) for t in model.features.terms]
    return list(map(_nearest_float, exact)), [1, *reaches]


def _nearest_float(value: Fraction) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def _moment(unix_time: float) -> str:
    text = str(np.datetime64(round(unix_time * 1e6), "us")).removesuffix(".000000")
    day, time = text.split("T")
    return day if time == "00:00:00" else f"{day} {time} UTC"


@np.errstate(all="ignore")
def equation(
    model: Regression,
    theta: Floats,
    least: int = 9,
    steady: bool = False,
    names: Sequence[str] = (),
) -> str:
    """In as few digits, from `least` up, as keep its RMSE. `names` stand in for the xs and y."""
    values, reaches = _terms(model, theta)
    leeway = _leeway(model, theta)
    # Of a perfect fit, no more is known than the last bits of its terms.
    leeway = max(leeway, 2e-16 * float(np.abs(values) @ reaches))

    def is_enough(digits: int) -> bool:
        errors = [abs(float(f"{value:.{digits}g}") - value) for value in values]
        return bool(np.dot(errors, reaches) <= leeway)

    digits = next(filter(is_enough, range(least, _ALL_DIGITS)), _ALL_DIGITS)
    data = model.dataset
    columns = *data.x_names, data.y_name
    *x_names, y_name = names = names or columns
    letters = [each.written(name) for each, name in zip(_variables(model), x_names, strict=True)]
    symbols = [written(term, letters) for term in model.features.terms]
    terms = [
        f" {'−' if value < 0 else '+'} {number(abs(value), digits, steady)}·{symbol}"
        for value, symbol in zip(values[1:], symbols, strict=True)
    ]
    dates = [
        f", {_quoted(name)} in days since {_moment(data.date_origins[column])}"
        for column, name in dict(zip(columns, names, strict=True)).items()
        if column in data.date_origins
    ]
    line = number(values[0], digits, steady) + "".join(terms)
    if not (model.intercept or values[0]):
        line = "".join(terms).removeprefix(" + ").replace(" − ", "−", values[1] < 0)
    if model.classes:
        y_name, line = f"P({y_name} = {model.class_names[1]})", f"1/(1 + exp(−({line})))"
    return f"{y_name} = {line}{''.join(dates)}"


@np.errstate(all="ignore")
def steady_digits(model: Regression, theta: Floats) -> int:
    """Enough for any straight line through this data, so that they stay put as θ moves.

    A perfect fit has no such number, and gains digits as its RMSE falls.
    """
    if model.loss.curvature:
        return 4
    best = model.cost_function(0).optimum
    values, reaches = _terms(model, best)
    size, rmse = float(np.abs(values) @ reaches), _rmse(model.squares, best)
    if rmse < 1e-13 * size:
        rmse = max(_rmse(model.squares, theta), 1e-13 * size)
    # Away from the best line, the terms outgrow the RMSE by no more than this.
    spread = abs(model.squares.centred[1, 1] / model.features.to_data[1, 1])
    growth = 1 + 2 * reaches[1] / spread if spread else 1
    ratio = (size / rmse if rmse else 0) + growth
    return int(np.clip(np.ceil(np.log10(5 * ratio / _LEEWAY)), 4, _ALL_DIGITS))

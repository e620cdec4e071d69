"""The shapes in which course work takes X, y and θ, and in which it hands θ back."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import product
from typing import Any
from unittest.mock import patch

import numpy as np

from gdviz.checking.signatures import Function, role_of
from gdviz.descent.regression import Regression
from gdviz.descent.settings import Settings
from gdviz.kinds import Floats

_X_FORMS = {
    "ones first": "X with a first column of ones",
    "bare": "X with no column of ones",
    "flat": "x as a flat array",
    "ones last": "X with a last column of ones",
    "transposed": "X with a row for each feature",
}
_SHAPES = {"flat": (-1,), "column": (-1, 1), "row": (1, -1)}


@dataclass(frozen=True)
class Style:
    x_form: str
    y_shape: str = "flat"
    theta_shape: str = "flat"
    container: str = "arrays"  # Or "lists", or "matrices".
    intercept_last: bool = False
    integer_theta: bool = False
    one_row: bool = False

    def __str__(self) -> str:
        y = (
            "one row at a time"
            if self.one_row
            else f"y as a {self.y_shape.replace('flat', 'flat array')}"
        )
        return f"{_X_FORMS[self.x_form]} and {y}" + f", as {self.container}" * (
            self.container != "arrays"
        )


def styles(function: Function, size: int) -> list[Style]:
    """The commonest first."""
    forms = [form for form in _X_FORMS if form != "flat" or size == 2]
    if "slope" in function.roles or "points" in function.roles:
        forms = [form for form in ("flat", "bare") if form in forms][
            : 1 if "points" in function.roles else 2
        ]
    shapes = [("flat", "flat", "arrays"), ("column", "column", "arrays"), ("flat", "flat", "lists")]
    shapes += [
        ("column", "flat", "arrays"),
        ("flat", "column", "arrays"),
        ("column", "row", "matrices"),
        ("column", "column", "matrices"),
        ("row", "column", "arrays"),
    ]
    found = []
    for shape, form in product(shapes, forms):
        free = form in ("bare", "flat") and "theta" in function.roles
        found += [
            Style(form, *shape, last)
            for last in ((False, True) if free else (form == "ones last",))
        ]
    if function.kind != "loop":
        found += [
            Style(form, one_row=True) for form in forms if form not in ("transposed", "ones last")
        ]
    return found


@contextmanager
def _repeatable() -> Iterator[None]:
    """A random start must be the same in every call. A notebook gets its own streams back."""
    states, unseeded = (random.getstate(), np.random.get_state()), np.random.default_rng
    random.seed(0)
    np.random.seed(0)
    try:
        with patch.object(np.random, "default_rng", lambda seed=None: unseeded(seed or 0)):
            yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])


@dataclass(eq=False)
class Caller:
    function: Function
    style: Style
    model: Regression
    helpers: dict[str, Callable[..., Any]]  # For a loop that is handed its cost and gradient.
    guard: Callable[[], Any]  # A context manager that limits the time.
    changed: set[str] = field(default_factory=set)  # Parameters that it has altered in place.

    def _contain(self, array: Floats) -> Any:
        if self.style.container == "lists":
            return array.tolist()
        return np.asmatrix(array) if self.style.container == "matrices" else array

    def _arguments(self, settings: Settings, iterations: int, tol: float) -> dict[str, Any]:
        style, theta = self.style, settings.start_theta(self.model.size)
        ones_first, y, _ = self.model.batch(theta, slice(None))
        bare = ones_first[:, 1:].copy()
        forms = {"ones first": ones_first, "bare": bare, "flat": bare[:, 0].copy()}
        forms |= {"ones last": np.roll(ones_first, -1, axis=1), "transposed": ones_first.T.copy()}
        theta = theta.astype(int) if style.integer_theta else theta
        shape, x = _SHAPES[style.theta_shape], forms[style.x_form]
        values = self.helpers | {
            "x": x[0] if style.one_row else self._contain(x),
            "y": y[0] if style.one_row else self._contain(y.reshape(_SHAPES[style.y_shape])),
            "points": self._contain(np.column_stack([bare, y])),
            "theta": self._contain(np.roll(theta, -style.intercept_last).reshape(shape)),
            "slope": theta[1].item()
            if style.x_form == "flat"
            else self._contain(theta[1:].reshape(shape)),
            "intercept": theta[0].item(),
            "alpha": settings.alpha,
            "lam": settings.lam,
            "iterations": iterations,
            "tol": tol,
            "batch_size": settings.rows_per_step(self.model.rows),
            "rows": self.model.rows,
            "shuffle": False,
        }
        return {name: values[role] for role, name in self.function.roles.items() if role in values}

    def __call__(self, settings: Settings, iterations: int = 1, tol: float = 0.0) -> Any:
        """What the function returns; or, if that is nothing, the θ that it changed."""
        arguments = self._arguments(settings, iterations, tol)
        before = {k: deepcopy(v) for k, v in arguments.items() if isinstance(v, list | np.ndarray)}
        with _repeatable(), self.guard():
            result = self.function.call(**arguments)
        theta = self.function.roles.get("theta")
        if result is None and theta:
            return arguments[theta]
        self.changed |= {k for k, value in before.items() if not _same(value, arguments[k])}
        return result

    def readings(self, result: Any) -> dict[str, Floats]:
        """Each way of taking a θ, intercept first, from a result; by its description."""
        size, found = self.model.size, {}
        tied = "theta" in self.function.roles or self.style.x_form in ("ones first", "ones last")
        for place, vector in _vectors(result, size):
            for last in (
                (self.style.intercept_last,)
                if tied
                else ("slope" in self.function.roles, "slope" not in self.function.roles)
            ):
                found[f"{place}, with the intercept {'last' if last else 'first'}"] = np.roll(
                    vector, int(last)
                )
        return found


def _same(first: Any, second: Any) -> bool:
    a, b = numbers(first), numbers(second)
    return a is not None and b is not None and np.array_equal(a, b, equal_nan=True)


def numbers(value: Any) -> Floats | None:
    with suppress(TypeError, ValueError, OverflowError, RuntimeError):
        return None if value is None else np.array(value, dtype=float)
    return None


def parts_of(result: Any) -> dict[str, Any]:
    if isinstance(result, tuple | list):
        return {f"item {index + 1}": part for index, part in enumerate(result[:8])}
    named = result if isinstance(result, dict) else getattr(result, "__dict__", {})
    likely = ("theta", "slope", "intercept")
    return {
        str(key): named[key]
        for key in sorted(named, key=lambda key: role_of(str(key)) not in likely)
    }


def _vectors(result: Any, size: int) -> Iterator[tuple[str, Floats]]:
    whole = {"the result": result}
    parts = [(k, a) for k, v in parts_of(result).items() if (a := numbers(v)) is not None]
    if (array := numbers(result)) is not None and array.size == size:
        yield "the result", array.ravel()
    for (name, first), (other, second) in zip(parts, parts[1:], strict=False):
        if first.size + second.size == size and 1 in (first.size, second.size):
            yield f"{name} and {other}", np.append(first, second)
    for name, array in parts:
        if array.size == size and not isinstance(result, list):
            yield name, array.ravel()
    for name, value in (whole | parts_of(result)).items():
        array = numbers(value)
        if array is not None and array.ndim > 1 and len(array) and array[-1].size == size:
            yield f"the last row of {name}", array[-1].ravel()
        elif isinstance(value, tuple | list | dict) and value is not result and array is None:
            yield from ((f"{inner} of {name}", v) for inner, v in _vectors(value, size))

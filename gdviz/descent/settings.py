"""The one table of settings: everything but the data that determines a run.

A field here is a flag, a Python keyword, a control and a key of a scene file.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from functools import partial
from typing import Any

import numpy as np

from gdviz.common.checks import Check, real, switch, whole
from gdviz.common.errors import InputError
from gdviz.common.text import number
from gdviz.common.types import Floats
from gdviz.descent.losses import LOSSES
from gdviz.descent.optimizers import OPTIMIZERS
from gdviz.descent.penalties import PENALTIES
from gdviz.descent.schedules import SCHEDULES, scheduled
from gdviz.descent.setting import Effect, Setting

METHODS = {"batch": "Batch", "sgd": "SGD", "minibatch": "Mini-batch"}
SHUFFLES = {"epoch": "Each epoch", "once": "Once", "never": "Never"}
SCALES = {"none": "raw x", "standard": "standardised"}
NAMED_STARTS = ("zeros", "ones", "random")
MAX_DEGREE = 15
MAX_STEPS = 10**12


def _start(name: str) -> Check:
    number = real(name, "zeros, ones, random or numbers such as -1,2", lambda n: True)

    def check(value: Any) -> str | tuple[float, ...]:
        if isinstance(value, str):
            if value.strip().lower() in NAMED_STARTS:
                return value.strip().lower()
            value = value.strip("()[] ").replace(",", " ").split()
        return tuple(map(number, np.ravel(np.array(value, dtype=object))))

    return check


def _between(low: int, high: int) -> Callable[[str], Check]:
    return partial(whole, low=low, high=high)


_POSITIVE = partial(real, wanted="a number above 0", allowed=lambda n: n > 0)
_NOT_NEGATIVE = partial(real, wanted="a number, 0 or more", allowed=lambda n: n >= 0)
_FRACTION = partial(real, wanted="at least 0 and below 1", allowed=lambda n: 0 <= n < 1)


def _row(default: Any, *described: Any, **more: Any) -> Any:
    return field(default=default, metadata={"setting": Setting(*described, **more)})


@dataclass(frozen=True)
class Settings:
    """Fully resolved: `suggest.resolve` fills in whatever the user leaves out."""

    # fmt: off
    method: str = _row(
        "batch", "the method", "How many rows each step uses", choices=METHODS,
        control=("Descent", ""), needs_data=True, portable=True, brief=METHODS.get, rank=0,
        tips={"batch": "Each step uses all the rows", "sgd": "Each step uses one row",
              "minibatch": "Each step uses a few rows"},
    )
    batch_size: int = _row(
        32, "the batch size", "Rows in each mini-batch (32)", _between(1, 10**9),
        control=("Descent", "|B|"), portable=True, brief="batches of {}".format, rank=21,
        shown="{:,}".format,
        applies=lambda now, rows: now.method == "minibatch",
    )
    alpha: float = _row(
        0.1, "α", "The learning rate", _POSITIVE, placeholder="α",
        control=("Descent", "α"), brief=lambda alpha: f"α = {number(alpha)}", rank=20,
    )
    lam: float = _row(
        0.0, "λ", "The strength of the penalty, which shrinks the slopes (0)", _NOT_NEGATIVE,
        flag="--lambda", placeholder="λ", control=("Descent", "λ"), needs_data=True,
        brief=lambda lam: f"λ = {number(lam)}", rank=10,
    )
    tol: float | None = _row(
        None, "ε", "Stop when a step changes J by less than this; 0 never stops early",
        _NOT_NEGATIVE, placeholder="ε", control=("Stopping", "ε"), effect=Effect.EXTENDS,
        unset="until converged",
    )
    steps: int = _row(
        10_000, "the budget", "The most steps", _between(0, MAX_STEPS),
        control=("Stopping", "Budget"), effect=Effect.EXTENDS, shown="{:,}".format,
    )
    start: str | tuple[float, ...] = _row(
        "zeros", "the start", "zeros, ones, random, or numbers such as -1,2", _start,
        placeholder="θ", control=("Start and order", "Start"), effect=Effect.RESTARTS,
    )
    shuffle: str = _row(
        "epoch", "the shuffle", "When the rows are shuffled", choices=SHUFFLES,
        control=("Start and order", "Shuffle"), portable=True,
        applies=lambda now, rows: now.is_stochastic(rows),
    )
    seed: int = _row(
        0, "the seed", "Fixes the shuffles, a random start and the held-out rows (0)",
        _between(0, 2**32 - 1), control=("Start and order", "Seed"), effect=Effect.REBUILDS,
        portable=True, brief="seed {}".format, rank=22,
    )
    scale: str = _row(
        "none", "the scale", "Whether x is given mean 0 and standard deviation 1", choices=SCALES,
        effect=Effect.RESCALES, needs_data=True, brief=SCALES.get, rank=8,
    )
    optimizer: str = _row(
        "plain", "the optimizer", "The update rule",
        choices={name: each.label for name, each in OPTIMIZERS.items()},
        control=("Optimizer", "Rule"), portable=True, outdates=("alpha", "beta2"),
        brief=lambda name: OPTIMIZERS[name].label, rank=5,
    )
    beta: float = _row(
        0.9, "β", "How much of the velocity is kept (0.9)", _FRACTION, placeholder="β",
        control=("Descent", "β"), portable=True, brief="β = {:g}".format, rank=23,
        applies=lambda now, rows: bool(OPTIMIZERS[now.optimizer].new_v),
    )
    beta2: float = _row(
        0.999, "β₂", "How much of the mean square is kept (RMSprop 0.99, Adam 0.999)", _FRACTION,
        placeholder="β₂", control=("Optimizer", "β₂"), portable=True,
        applies=lambda now, rows: OPTIMIZERS[now.optimizer].uses_beta2,
    )
    schedule: str = _row(
        "constant", "the schedule", "How α decays",
        choices={name: name.capitalize() for name in SCHEDULES},
        control=("Optimizer", "Schedule"), brief="{} schedule".format, rank=11,
    )
    decay_steps: int = _row(
        1_000, "τ", "The steps over which α halves (a tenth of the budget)",
        _between(1, MAX_STEPS), control=("Optimizer", "τ"), shown="{:,}".format,
        applies=lambda now, rows: now.schedule in ("step", "inverse"),
    )
    model: str = _row(
        "linear", "the model", "What is fitted: a number, or the chance of one of two classes",
        choices={name: each.label for name, each in LOSSES.items()}, control=("Model", "Model"),
        effect=Effect.RESCALES, needs_data=True, brief=str, rank=3,
    )
    degree: int = _row(
        1, "the degree", "Fit a polynomial of this degree", _between(1, MAX_DEGREE),
        {n: str(n) for n in range(1, MAX_DEGREE + 1)}, control=("Model", "Degree"),
        effect=Effect.RESCALES, needs_data=True, portable=True, brief="degree {}".format, rank=7,
    )
    interactions: bool = _row(
        False, "the cross terms", "Add products of the x columns, up to the degree", switch,
        control=("Model", "Cross terms"), needs_columns=2, applies=lambda now, rows: now.degree > 1,
        effect=Effect.RESCALES, needs_data=True, portable=True,
        brief=lambda on: "cross terms" if on else "no cross terms", rank=7,
    )
    intercept: bool = _row(
        True, "the intercept", "Without one, the intercept is held at 0", switch,
        flag="--no-intercept", control=("Model", "Intercept"),
        effect=Effect.RESCALES, needs_data=True, portable=True,
        brief=lambda on: "an intercept" if on else "no intercept", rank=4,
    )
    penalty: str = _row(
        "ridge", "the penalty", "Ridge shrinks the slopes; lasso sets some to exactly 0",
        choices={name: each.label for name, each in PENALTIES.items()},
        control=("Model", "Penalty"),
        effect=Effect.REBUILDS, needs_data=True, portable=True, brief=str, rank=9,
    )
    validation: float = _row(
        0.0, "the held-out share", "The share of the rows kept back to validate the fit", _FRACTION,
        {n / 10: f"{10 * n}% of rows" if n else "Nothing" for n in range(6)},
        placeholder="FRACTION", control=("Model", "Hold out"), effect=Effect.REBUILDS,
        needs_data=True, portable=True, shown=lambda share: f"{100 * share:g}% of rows",
    )
    # fmt: on

    @property
    def optimizers(self) -> tuple[str, ...]:
        """Those that go with the penalty."""
        return ("plain",) if PENALTIES[self.penalty].corner else tuple(OPTIMIZERS)

    def rows_per_step(self, rows: int) -> int:
        return {"batch": rows, "sgd": 1, "minibatch": min(self.batch_size, rows)}[self.method]

    def steps_per_epoch(self, rows: int, already_used: int = 0) -> int:
        return math.ceil((rows - already_used) / self.rows_per_step(rows))

    def is_stochastic(self, rows: int) -> bool:
        return self.rows_per_step(rows) < rows

    def in_effect(self, rows: int) -> dict[str, bool]:
        """For each setting that depends on the others, whether it makes any difference."""
        return {name: each.applies(self, rows) for name, each in SETTINGS.items() if each.applies}

    def differences_from(self, other: "Settings", rows: int) -> dict[str, Any]:
        """Those of these settings that are not the other's, and that have an effect."""
        matters = self.in_effect(rows)
        new = {name: value for name, value in vars(self).items() if value != getattr(other, name)}
        return {name: value for name, value in new.items() if matters.get(name, True)}

    def alpha_after(self, taken: int) -> float:
        schedule = SCHEDULES.index(self.schedule)
        return scheduled(schedule, self.alpha, taken, self.decay_steps, self.steps)

    def start_theta(self, size: int, free: tuple[int, ...] = ()) -> Floats:
        """A start in numbers may leave out the θs that are not free."""
        if self.start == "random":
            # NumPy has frozen RandomState's stream, which it has not promised for Generator.
            return np.random.RandomState(self.seed).standard_normal(size)
        if isinstance(self.start, str):
            return np.full(size, float(self.start == "ones"))
        if 0 < len(self.start) == len(free) < size:
            theta = np.zeros(size)
            theta[list(free)] = self.start
            return theta
        if len(self.start) != size:
            raise InputError(
                f"The start needs {size} numbers, one per parameter, but has {len(self.start)}."
            )
        return np.array(self.start)

    def briefs(self) -> dict[str, str]:
        """A few words for each setting that has them, the most telling first."""
        ranked = sorted(SETTINGS.items(), key=lambda item: item[1].rank)
        return {name: each.brief(getattr(self, name)) for name, each in ranked if each.brief}

    def describe(self, with_method: bool = True) -> str:
        size = f" of {self.batch_size:,}" if self.method == "minibatch" else ""
        briefs = self.briefs()
        names = list(briefs)[1 : list(briefs).index("alpha")]
        unusual = [briefs[name] for name in names if getattr(self, name) != getattr(Settings, name)]
        return ", ".join([briefs["method"] + size] * with_method + [*unusual, briefs["alpha"]])


SETTINGS: dict[str, Setting] = {each.name: each.metadata["setting"] for each in fields(Settings)}
# Asked for in place of `steps`, and turned into them.
SETTINGS["epochs"] = Setting("the number of epochs", "The most passes", _between(0, MAX_STEPS))


def at_least(effect: Effect) -> frozenset[str]:
    return frozenset(name for name, each in SETTINGS.items() if each.effect >= effect)


def switch_flag(name: str, on: bool) -> str:
    return f"--{'' if on else 'no-'}{name}"


def flag(name: str) -> str:
    """Of a setting, or of any other keyword."""
    return (name in SETTINGS and SETTINGS[name].flag) or "--" + name.replace("_", "-")


def checked(asked: Mapping[str, Any]) -> dict[str, Any]:
    """Convert what a user typed or passed. A value of None counts as left out."""
    for name in asked.keys() - SETTINGS.keys():
        guess = "".join(f" Did you mean {n}?" for n in get_close_matches(name, SETTINGS, n=1))
        raise InputError(f"There is no setting called {name}.{guess}")
    return {name: SETTINGS[name].check(value) for name, value in asked.items() if value is not None}

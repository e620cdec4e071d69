"""Checking a table of θ by step, written by any language."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np

from gdviz.checking.matching import Claim, arithmetic_slack, best_reading, explained, finding
from gdviz.checking.mistakes import cost_variants
from gdviz.checking.orders import check_in_any_order
from gdviz.checking.report import Finding
from gdviz.data.options import ReadOptions
from gdviz.data.read import read_table, table_from_frame
from gdviz.data.table import Table
from gdviz.descent.regression import Regression
from gdviz.descent.run import Run, step_work
from gdviz.descent.settings import MAX_MAGNITUDE
from gdviz.errors import InputError
from gdviz.kinds import Floats, Ints
from gdviz.result import describe
from gdviz.text import vector

_MOST_WORK = 3 * 10**8
_STEP = re.compile(r"(step|iter|it|i|k|t|n|epoch|update|index)(s|ation|ations)?(no|num|number)?")
_COST = re.compile(r"j|jtheta|jhist.*|.*(cost|loss|error|mse).*")
_NEITHER = re.compile(r"alpha|lr|lambda|learningrate|time|grad.*|d[jwb].*|g\d")
_INTERCEPT = re.compile(r"(theta|θ|t|w|b|beta)[0₀]|intercept|bias")
Columns = list[tuple[str, Floats]]  # Names are "" where there is no header.


def _columns(table: Table) -> Columns:
    numeric = (c for c in table.columns if c.kind == "number" and np.isfinite(c.values).any())
    return [(column.name if column.aliases else "", column.values) for column in numeric]


def check_file(path: Path, run: Run, given: frozenset[str]) -> Finding:
    """Where the file can be read two ways, the numbers themselves settle it."""
    tables = [read_table(path)]
    if doubt := next((column.doubt for column in tables[0].columns if column.doubt), None):
        tables = [read_table(path, ReadOptions(**{doubt.option: c})) for c in doubt.choices]  # type: ignore[arg-type]
    return _likeliest([check_trace(_columns(table), run, given) for table in tables])


def _likeliest(findings: list[Finding]) -> Finding:
    def merit(found: Finding) -> tuple:
        return (
            found.ok or bool(found.mistakes),
            len(found.steps) * bool(found.mistakes),
            found.first_wrong_step or np.inf,
        )

    return max(findings, key=merit)


def from_values(values: Any) -> Columns:
    if hasattr(values, "columns"):
        return _columns(table_from_frame(values))
    try:
        array = np.array(values, dtype=float)
        return [("", column) for column in array.reshape(len(array) if array.ndim > 1 else 1, -1).T]
    except (TypeError, ValueError):
        raise InputError(
            "Give a file, a function, or an array with a row of θ for each step."
        ) from None


def _last_place(values: Floats) -> Floats:
    """One unit in the last printed digit, whether decimals or significant figures were fixed."""
    sample = values.ravel()[:: values.size // 600 + 1]
    forms = [Decimal(repr(float(v))).normalize().as_tuple() for v in sample if v and np.isfinite(v)]
    decimals = max((-int(form.exponent) for form in forms), default=0)
    figures = max((len(form.digits) for form in forms), default=1)
    magnitude = np.floor(np.log10(np.maximum(np.abs(values), 1e-300)))
    return np.maximum(10.0 ** -max(decimals, 0), 10 ** (magnitude - max(figures, 3) + 1))


def _slack(thetas: Floats, steps: Ints) -> Floats:
    printed = _last_place(thetas)
    if len(thetas) > 5:  # Enough to trust that each column shows its own format.
        printed = np.column_stack([_last_place(column) for column in thetas.T])
    few_digits = (printed >= 1e-9 * np.abs(thetas)).all()
    single = bool(few_digits or (thetas.astype(np.float32) == thetas).all())
    return printed + arithmetic_slack(thetas, steps, single)


@dataclass(frozen=True, eq=False)
class _Layout:
    thetas: Floats
    counter: Floats | None
    costs: Floats | None
    note: str


def _counts_up(values: Floats) -> bool:
    return bool(values[0] >= 0 and (values % 1 == 0).all() and (np.diff(values) > 0).all())


def _layouts(columns: Columns, model: Regression) -> Iterator[_Layout]:
    """The ways in which the columns could be a step, θ and J."""
    names, size = [re.sub(r"[\W_]", "", name.lower()) for name, _ in columns], model.size
    values = [column for _, column in columns]
    free, counter, cost = list(range(len(names))), None, None
    for i in list(free) if len(free) > size else ():
        counting = (_STEP.fullmatch(names[i]) or (i == 0 and not names[i])) and _counts_up(
            values[i]
        )
        if len(free) > size and (
            counting
            or names[i] == "epoch"
            or _COST.fullmatch(names[i])
            or _NEITHER.fullmatch(names[i])
        ):
            free.remove(i)
            counter = values[i] if counting and (counter is None or not names[0]) else counter
            cost = values[i] if cost is None and _COST.fullmatch(names[i]) else cost
    prefix = "scaledtheta" if model.scaled and "scaledtheta0" in names else "theta"
    if all(f"{prefix}{j}" in names for j in range(size)):
        free = [names.index(f"{prefix}{j}") for j in range(size)]
    if len(free) < size:
        raise InputError(
            f"The trace needs a column for each of the {size} θs, and has {len(free)}."
        )
    for first in range(min(len(free) - size + 1, 4)):
        chosen = free[first : first + size]
        spare = [values[i] for i in free if i not in chosen]
        named = [i for i in chosen if _INTERCEPT.fullmatch(names[i])]
        for intercept in named[:1] or (chosen[0], chosen[-1]):
            order = [intercept, *(i for i in chosen if i != intercept)]
            labels = ", ".join(columns[i][0] or f"column {i + 1}" for i in order[:6])
            costs = spare[0] if cost is None and len(spare) == 1 else cost
            yield _Layout(
                np.column_stack([values[i] for i in order]),
                counter,
                costs,
                f"θ was read, intercept first, from {labels}.",
            )


def _cost_reading(layout: _Layout, model: Regression, lam: float) -> tuple[str | None, str] | None:
    """What the J column holds, for the θ in its own row or in the row before."""
    if layout.costs is None:
        return None
    rows = np.flatnonzero(np.isfinite(layout.costs) & np.isfinite(layout.thetas).all(axis=1))[:6]
    units = _last_place(layout.costs)
    for lag in (0, 1):
        agreed: np.ndarray | bool = True
        for row in rows[rows >= lag]:
            theta = layout.thetas[row - lag]
            variants = list(cost_variants(model, theta, lam))
            values = np.array([value for *_, value in variants])
            nudged = theta + np.diag(2 * _last_place(layout.thetas[:50]).max(axis=0))
            blur = sum(
                np.abs([v for *_, v in cost_variants(model, t, lam)] - values) for t in nudged
            )
            agreed = agreed & (
                np.abs(values - layout.costs[row]) <= units[row] + 2 * blur + 1e-6 * values
            )
        if np.ndim(agreed) and np.any(agreed):
            return variants[int(np.argmax(agreed))][:2]
    return None


def _claims(layout: _Layout, run: Run, given: frozenset[str]) -> Iterator[Claim]:
    """Each reading, likeliest first."""
    model, thetas = run.objective, layout.thetas
    assert isinstance(model, Regression)
    # A run that overflowed is judged by its steps until then.
    usable = int(np.argmin(np.append((np.abs(thetas) < MAX_MAGNITUDE).all(axis=1), False)))
    if not usable:
        return
    counter = np.arange(usable) if layout.counter is None else layout.counter[:usable]
    thetas, counter = thetas[:usable], np.minimum(counter, 1e15).astype(np.int64)
    slack = _slack(thetas, counter)
    usual = [run.start.theta] if "start" in given else [np.zeros(model.size), np.ones(model.size)]
    begins = any((np.abs(thetas[0] - start) <= slack[0] / 2).all() for start in usual)
    readings = [(start, counter + (counter[0] == 0), 0) for start in usual if not begins]
    if usable > 1 and (begins or "start" not in given):
        own = run.start.theta if "start" in given else thetas[0]
        marks = [counter[1:] - counter[0]] + [counter[1:]] * int(
            counter[0] == 1 and usable > 2 and counter[1] > 2
        )
        plain_numbers = (thetas[0] * 2 % 1 == 0).all()
        place = 0 if plain_numbers else len(readings)
        readings[place:place] = [(own, each, 1) for each in marks]
    methods = [run.settings.method] if given & {"method", "batch_size"} else ["batch", "sgd"]
    for method in methods:
        for start, steps, skip in readings:
            settings = replace(run.settings, method=method, start=tuple(map(float, start)))
            for by_epoch in (False, True)[: 1 + settings.is_stochastic(model.rows)]:
                claim = Claim(
                    model, settings, steps, thetas[skip:], slack[skip:], by_epoch, "alpha" in given
                )
                affordable = int(
                    np.searchsorted(claim.steps(), _MOST_WORK // step_work(model, settings))
                )
                if affordable:
                    rounded_start = skip and "start" not in given and not plain_numbers
                    extra = np.linalg.norm(slack[0]) if rounded_start else 0
                    growth = np.maximum(
                        np.abs(claim.thetas).max(axis=1) / (np.abs(start).max() or 1), 1
                    )
                    yield replace(
                        claim, slack=claim.slack + extra * np.minimum(growth, 10)[:, None]
                    ).first(affordable)


@np.errstate(all="ignore")
def check_trace(columns: Columns, run: Run, given: frozenset[str]) -> Finding:
    model, lam = run.objective, run.settings.lam
    assert isinstance(model, Regression)
    costs = {layout: _cost_reading(layout, model, lam) for layout in _layouts(columns, model)}
    layouts = sorted(costs, key=lambda layout: costs[layout] is None)
    readings = [claim for layout in layouts for claim in _claims(layout, run, given)]
    if not readings:
        raise InputError("The trace has no step to check: it needs a row of θ for each step.")
    claim = best_reading(readings)
    if (claim.thetas % 1 == 0).all() and not claim.faults:  # Rounded for printing, or cut off?
        exact = replace(claim, slack=np.full_like(claim.slack, 1e-9))
        cut = None if exact.holds else explained(exact)
        claim = cut if cut and "integer-theta" in cut.faults else claim
    layout = next(each for each in layouts if np.shares_memory(each.thetas, claim.thetas))
    result = finding(claim)

    unexplained = not result.ok and not claim.faults
    stochastic = [c for c in readings if c.settings.is_stochastic(model.rows) and not c.by_epoch]
    if unexplained and stochastic and ("shuffle" not in given or run.settings.shuffle != "never"):
        per_epoch = claim.settings.steps_per_epoch(model.rows)
        if claim.matched < 2 or (per_epoch > 1 and claim.matched == per_epoch):
            others = [found for c in stochastic if (found := check_in_any_order(c))]
            if others:
                return _likeliest(others)
            if run.settings.is_stochastic(model.rows):
                result.notes.append(
                    "The rows were taken to be in file order. If yours are shuffled, log every step and give α, or check the code itself."
                )

    how = describe(claim.settings) + ("" if claim.alpha_known else " (inferred from your numbers)")
    start = vector(claim.settings.start_theta(model.size))
    result.notes.append(f"{layout.note} It was compared with: {how}, from {start}.")
    if len(claim.marks) < len(layout.thetas) - 1:
        result.notes.append("Later rows were not checked: they overflow, or lie too many steps on.")
    reading = costs[layout]
    if reading and reading[0] and result.ok:
        result.ok, result.mistakes = False, [reading[0]]
        result.headline = f"The steps are right, but the J column is not: {reading[0]}."
    elif layout.costs is not None and result.ok:
        result.notes.append(
            f"The J column holds {reading[1]}."
            if reading
            else "The J column is not the full J of these θs, and was left aside."
        )
    return result

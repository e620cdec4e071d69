"""Checking a table of θ by step, written by any language."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from gdviz.checking.mistakes import CONVENTION
from gdviz.checking.report import Finding
from gdviz.checking.traces.layouts import (
    Columns,
    Layout,
    columns_of_file,
    columns_of_values,
    layouts,
)
from gdviz.checking.traces.matching import Claim, best_reading, explained, with_inferred_alpha
from gdviz.checking.traces.orders import can_check_in_any_order, check_in_any_order
from gdviz.checking.traces.precision import last_place, printed_slack
from gdviz.checking.traces.scalings import scalings
from gdviz.checking.traces.simulation import CostVariant, cost_variants
from gdviz.checking.traces.verdict import compared_with, finding, in_data_units
from gdviz.common.checks import MAX_MAGNITUDE
from gdviz.common.errors import InputError
from gdviz.common.types import Floats, Ints
from gdviz.descent.objectives.regression import Regression
from gdviz.descent.running.run import Run, step_work

_MOST_WORK = 3 * 10**8
_USUAL_STRIDES = (10, 50, 100, 1000)
_FEW_CLAIMS = 4


def _likeliest(findings: list[Finding]) -> Finding:
    def merit(found: Finding) -> tuple:
        explained_steps = len(found.steps) if found.mistakes else 0
        return found.ok or bool(found.mistakes), explained_steps, found.first_wrong_step or np.inf

    return max(findings, key=merit)


def _cost_reading(layout: Layout, model: Regression, lam: float) -> CostVariant | None:
    """What the J column holds, for the θ in its own row or in the row before."""
    if (costs := layout.costs) is None:
        return None
    rows = np.flatnonzero(np.isfinite(costs) & np.isfinite(layout.thetas).all(axis=1))[:6]
    nudges, units = np.diag(2 * last_place(layout.thetas[:50]).max(axis=0)), last_place(costs)

    def values_at(theta: Floats) -> Floats:
        return np.array([variant.value for variant in cost_variants(model, theta, lam)])

    def fits(row: int, theta: Floats) -> np.ndarray:
        values = values_at(theta)
        blur = sum(np.abs(values_at(theta + nudge) - values) for nudge in nudges)
        return np.abs(values - costs[row]) <= units[row] + 2 * blur + 1e-6 * values

    for lag in (0, 1):
        by_row = [fits(row, layout.thetas[row - lag]) for row in rows[rows >= lag]]
        if by_row and (agreed := np.all(by_row, axis=0)).any():
            return cost_variants(model, layout.thetas[0], lam)[np.argmax(agreed)]
    return None


def _is_plain(theta: Floats) -> bool:
    """Such as someone would type for a start."""
    return bool((theta * 2 % 1 == 0).all())


class _Reader:
    def __init__(self, run: Run, given: frozenset[str]) -> None:
        assert isinstance(run.objective, Regression)
        self.model, self.settings, self.given = run.objective, run.settings, given
        self.start = run.start.theta

    def _beginnings(
        self, thetas: Floats, counter: Ints, slack: Floats
    ) -> list[tuple[Floats, Ints]]:
        """Each start, with the steps of the rows after it. The first row may be the start."""
        stated, size = "start" in self.given, self.model.size
        usual = (
            [self.start]
            if stated
            else [np.zeros(size), np.r_[self.model.intercept, np.ones(size - 1)]]
        )
        begins = any((np.abs(thetas[0] - start) <= slack[0] / 2).all() for start in usual)
        unlisted = [] if begins else [(start, counter + (counter[0] == 0)) for start in usual]
        if len(thetas) < 2 or (stated and not begins):
            return unlisted
        own = self.start if stated else thetas[0]
        listed = [(own, counter[1:] - counter[0])]
        if counter[0] == 1 and len(thetas) > 2 and counter[1] > 2:  # As in 1, 100, 200.
            listed.append((own, counter[1:]))
        return listed + unlisted if _is_plain(thetas[0]) else unlisted + listed

    def claims(self, layout: Layout) -> Iterator[Claim]:
        """Each reading, likeliest first. A run that overflowed is judged until then."""
        usable = np.argmin(np.append((np.abs(layout.thetas) < MAX_MAGNITUDE).all(axis=1), False))
        if not usable:
            return
        counter = np.arange(usable) if layout.counter is None else layout.counter[:usable]
        thetas, counter = layout.thetas[:usable], np.minimum(counter, 1e15).astype(np.int64)
        slack = printed_slack(thetas, counter)
        slack[:, 0] = slack[:, 0] if self.model.intercept else 1e-300  # Zeros show no digits.
        stated = self.given & {"method", "batch_size"}
        methods = [self.settings.method] if stated else ["batch", "sgd"]
        for method, (start, marks) in product(methods, self._beginnings(thetas, counter, slack)):
            settings = replace(self.settings, method=method, start=tuple(map(float, start)))
            rows = slice(-len(marks), None)
            allowed = slack[rows]
            if "start" not in self.given and not _is_plain(start):  # It was rounded for printing.
                growth = np.abs(thetas[rows]).max(axis=1, keepdims=True) / np.abs(start).max()
                allowed = allowed + np.linalg.norm(slack[0]) * growth.clip(1, 10)
            for by_epoch in (False, True) if settings.is_stochastic(self.model.rows) else (False,):
                known = "alpha" in self.given
                claim = Claim(self.model, settings, marks, thetas[rows], allowed, by_epoch, known)
                most = _MOST_WORK // step_work(self.model, settings)
                if affordable := int(np.searchsorted(claim.steps(), most)):
                    yield claim.first(affordable)

    def thinned(self, claims: list[Claim]) -> Finding | None:
        """A trace with no step column may list only every so many steps, or only the last."""
        for claim in claims if "alpha" in self.given else ():
            asked = [self.settings.steps // len(claim.marks)] if "steps" in self.given else []
            for stride in filter(None, [*asked, *_USUAL_STRIDES]):
                for marks in (claim.marks * stride, (claim.marks - 1) * stride + 1):
                    if marks[-1] < _MOST_WORK // 100 and (c := replace(claim, marks=marks)).holds:
                        note = f"The rows were taken to be {stride:,} steps apart."
                        return replace(finding(c), notes=[note, compared_with(c)])
        return None

    def rescaled(self, claims: list[Claim]) -> Finding | None:
        for scaling, claim in product(scalings(self.model), claims):
            if len(claim.marks) > 2:
                scaled = with_inferred_alpha(replace(claim, model=scaling.model).first(3))
                whole = replace(claim, model=scaling.model, settings=scaled.settings)
                if scaled.holds and (whole := with_inferred_alpha(whole)).holds:
                    note = f"These are the steps for {scaling.name}."
                    result = replace(finding(whole), notes=[note, compared_with(whole)])
                    return in_data_units(result, scaling, self.settings)
        return None

    def shuffled(self, claim: Claim, claims: list[Claim], layout: Layout) -> Finding | None:
        rows = self.model.rows
        in_file_order = "shuffle" in self.given and self.settings.shuffle == "never"
        first_epoch_only = 1 < claim.settings.steps_per_epoch(rows) == claim.matched
        if in_file_order or not (claim.matched < 2 or first_epoch_only):
            return None
        stochastic = [c for c in claims if c.settings.is_stochastic(rows) and not c.by_epoch]
        checkable = [c for c in stochastic if can_check_in_any_order(c)]
        findings = [found for c in checkable if (found := check_in_any_order(c))]
        if findings:
            return _likeliest(findings)
        if self.settings.is_stochastic(rows) and (layout.counts_epochs or not checkable):
            raise InputError(
                "The trace does not follow the file's row order, and a shuffled one can be checked "
                "only with θ after every update and with --alpha. If it is not shuffled, "
                "add --shuffle never."
            )
        return None


def _cut_off(claim: Claim) -> Claim:
    """Whole numbers may have been rounded for printing, or kept in an integer array."""
    if (claim.thetas % 1).any():
        return claim
    exact = replace(claim, slack=np.full_like(claim.slack, 1e-9), faults={})
    cut = None if exact.holds else explained(exact)
    return cut if cut and "integer-theta" in cut.faults else claim


def _check_columns(columns: Columns, reader: _Reader) -> Finding:
    model, lam = reader.model, reader.settings.lam
    costs = {layout: _cost_reading(layout, model, lam) for layout in layouts(columns, model)}
    ranked = sorted(costs, key=lambda layout: costs[layout] is None)
    claims = [claim for layout in ranked for claim in reader.claims(layout)]
    if not claims:
        raise InputError(
            "The trace has no step to check: it needs a row of parameters for each step."
        )
    claim = _cut_off(best_reading(claims))
    layout = next(each for each in ranked if np.shares_memory(each.thetas, claim.thetas))
    if not claim.is_understood and (
        other := (reader.thinned(claims[:_FEW_CLAIMS]) if layout.counter is None else None)
        or (reader.rescaled(claims[:_FEW_CLAIMS]) if claim.matched < 2 else None)
        or reader.shuffled(claim, claims, layout)
    ):
        return other

    result, cost = finding(claim), costs[layout]
    result.notes.append(f"{layout.note} {compared_with(claim)}")
    if len(claim.marks) < len(layout.thetas) - 1:
        result.notes.append("Later rows were not checked: they overflow, or lie too many steps on.")
    if result.ok and cost and cost.mistake:
        result.ok, result.mistakes = False, [cost.mistake]
        result.headline = f"The steps are right, but the J column is not: {cost.mistake}."
    elif result.ok and cost:
        result.notes.append(f"The J column holds {cost.meaning}.")
    elif result.ok and layout.costs is not None:
        result.notes.append("The J column is not the full J of these θs, and was left aside.")
    return result


@np.errstate(all="ignore")
def check_trace(trace: Any, run: Run, given: frozenset[str]) -> Finding:
    """Of a file or of values. Where a file can be read two ways, the numbers settle it."""
    readings = columns_of_file(trace) if isinstance(trace, Path) else [columns_of_values(trace)]
    found = _likeliest([_check_columns(columns, _Reader(run, given)) for columns in readings])
    if found.settings and found.steps and not found.tested_on:  # It is a run of their own.
        found.settings["steps"] = found.steps[-1]
        found.alpha = found.settings["alpha"] / (2 if CONVENTION in found.mistakes else 1)
    return found

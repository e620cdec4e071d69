"""A finding and its remedy, in words. Nothing is decided here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from gdviz.common.notation import said
from gdviz.common.text import apart, capital, count, number, rounded, theta_name, vector
from gdviz.common.types import Floats
from gdviz.descent.optimizers import OPTIMIZERS
from gdviz.descent.running.run import Run
from gdviz.descent.settings import METHODS
from gdviz.explaining.verdicts.diagnosing import diagnose
from gdviz.explaining.verdicts.finding import Diagnosis, Finding
from gdviz.explaining.verdicts.remedy import Remedy, find_remedy

Tone = Literal["plain", "good", "warning", "bad"]
_STOPPED = {"tolerance": "Stopped by ε", "max-steps": "Out of steps", "converged": "Stopped"}
_ACTIONS: dict[str, Callable[[Any], str]] = {
    "alpha": lambda alpha: f"use α = {number(alpha)}",
    "lam": lambda lam: f"use λ = {number(lam)}",
    "scale": lambda _: "standardise x",
    "schedule": lambda name: "hold α fixed" if name == "constant" else "let α decay",
    "optimizer": lambda name: f"use {OPTIMIZERS[name].label}" + " descent" * (name == "plain"),
    "method": lambda name: f"use {METHODS[name].lower()} descent",
    "beta": lambda beta: f"set β = {number(beta, 10)}",
    "beta2": lambda beta2: f"set β₂ = {number(beta2, 10)}",
    "decay_steps": lambda steps: f"set τ = {steps:,}",
    "steps": lambda steps: f"allow {count(steps, 'step')}",
    "tol": lambda tol: "leave out ε" if tol is None else f"set ε = {number(tol)}",
    "start": lambda at: f"start from {at if isinstance(at, str) else vector(at)}",
}


def _point(theta: Floats, digits: int) -> str:
    theta = np.where(np.abs(theta) < 1e-6, 0, theta)
    return vector(theta, digits) if len(theta) > 1 else number(theta[0], digits)


def _where(found: Finding) -> str:
    assert found.place is not None
    return _point(found.place, 4)


def _excess(found: Finding) -> str:
    gap, lowest = found.gap or 0, found.lowest or 0
    if gap < 10 * lowest:
        return f"J is {number(100 * gap / lowest, 2)}% above its lowest"
    return f"J is {number(gap, 3)} above its lowest"


def _shortfall(found: Finding) -> str:
    """How a run that stopped too soon stands."""
    opening = _STOPPED[str(found.stop)]
    if not found.furthest_off:
        return f"{opening} at {_where(found)}, where the slope is {number(found.slope or 0, 3)}."
    j, now, best = found.furthest_off
    name, (ours, wanted) = theta_name(j) if j else "the intercept", apart(now, best, 3)
    return f"{opening}: {name} is {ours} and should be {wanted}."


def _to_go(found: Finding) -> str:
    return f"about {count(rounded(found.steps_left), 'more step')}" if found.steps_left else ""


def _arrived(found: Finding) -> tuple[str, str]:
    after = f"after {count(found.step, 'step')}"
    if found.lower_minimum is not None:
        lower = f"A lower one lies at {_point(found.lower_minimum, 3)}."
        return "local minimum", f"At a local minimum, {_where(found)}, {after}. {lower}"
    if found.lowest is None:
        return "at a minimum", f"At a minimum, {_where(found)}, {after}."
    if found.stop != "converged":
        text = f"Practically at the minimum {after}: {_excess(found)}."
    elif found.perfect:
        text = f"At the minimum {after}: the fit is perfect."
    else:
        text = f"At the minimum {after}: no θ has a J lower than {number(found.lowest)}."
    if not found.unique:
        text += " θ is not unique: a feature is constant or repeats others, or rows are too few."
    return "at the minimum", text


def _noisy(found: Finding) -> tuple[str, str]:
    text = "Bouncing round the minimum, because each batch pulls its own way"
    return "bouncing", f"{text}: {_excess(found)}." if found.stop else f"{text}."


def _flat_valley(found: Finding) -> tuple[str, str]:
    figures = ", ".join(filter(None, [f"κ = {number(found.narrowness or 1, 3)}", _to_go(found)]))
    cause = f"along a flat valley ({figures})."
    if found.stop:
        return "flat valley", f"{_shortfall(found)} It is crawling {cause}"
    return "crawling", f"This is slow: the way lies {cause}"


def _too_slow(found: Finding) -> tuple[str, str]:
    small = "α is too small" + (f" ({_to_go(found)})." if found.steps_left else ".")
    if not found.stop:
        return "crawling", f"This is slow: {small}"
    summary = "out of steps" if found.stop == "max-steps" else "stopped early"
    return summary, _shortfall(found) + f" {small}" * found.alpha_is_small


def _too_fast(found: Finding) -> tuple[str, str]:
    settings, diverged = found.settings, found.stop == "diverged"
    alpha, summary = number(settings.alpha), "diverged" if diverged else "unstable"
    past_limit = found.limit and settings.alpha >= found.limit
    if found.limit and past_limit and not found.limit_is_sharp:
        limit, alpha = apart(found.limit, settings.alpha, 4)
        cause = f"α = {alpha} is past the {limit} that is sure to be safe, and the steps overshoot"
    elif found.limit and past_limit:
        limit, alpha = apart(found.limit, settings.alpha, 4)
        kind = "batch limit" if found.stochastic else "limit"
        place = "at" if limit == alpha else "past"
        cause = f"α = {alpha} is {place} this problem's {kind} of {limit}, so each step overshoots"
    elif found.limit and found.stochastic:
        cause = f"α = {alpha} is too large for single batches, some far steeper than the whole"
    elif diverged:
        cause = f"α = {alpha} is too large for these slopes"
    else:
        summary, cause = "hopping", f"θ hops to and fro, as α = {alpha} is too large to settle"
    return summary, f"Diverged at step {found.step:,}: " * diverged + f"{cause}."


def _saddle(found: Finding) -> tuple[str, str]:
    shape = "peak" if found.is_peak else "saddle"
    return shape, f"On a {shape} at {_where(found)}: level here, but not a minimum."


def _plateau(found: Finding) -> tuple[str, str]:
    return "plateau", f"On a plateau at {_where(found)}: there is almost no slope to follow."


def _no_minimum(found: Finding) -> tuple[str, str]:
    if found.lowest is not None:
        which = "some of the rows from the other class" if found.lowest else "the classes"
        text = f"A boundary separates {which}, so there is no minimum: J falls as θ grows for ever."
        return "no minimum", text
    return "no minimum", "There is no minimum this way: J falls for as far as it was followed."


def _undefined(found: Finding) -> tuple[str, str]:
    return "undefined", f"Stopped at {_where(found)}: J falls right up to where it is undefined."


def _under_way(found: Finding) -> tuple[str, str]:
    if found.lowest is None:
        text = "Each step follows the slope."
    elif found.steps_left:
        text = f"About {count(rounded(found.steps_left), 'step')} from the minimum."
        text += " Each step overshoots the valley floor, so the path zigzags." * found.zigzags
    else:
        text = f"Under way: {_excess(found)}."
        text += " The path is noisy, as each step sees only some rows." * found.stochastic
    return "under way", text


_WORDS: dict[Diagnosis, tuple[Callable[[Finding], tuple[str, str]], Tone]] = {
    Diagnosis.ARRIVED: (_arrived, "good"),
    Diagnosis.NOISY: (_noisy, "warning"),
    Diagnosis.FLAT_VALLEY: (_flat_valley, "warning"),
    Diagnosis.TOO_SLOW: (_too_slow, "warning"),
    Diagnosis.TOO_FAST: (_too_fast, "bad"),
    Diagnosis.SADDLE: (_saddle, "warning"),
    Diagnosis.PLATEAU: (_plateau, "warning"),
    Diagnosis.NO_MINIMUM: (_no_minimum, "bad"),
    Diagnosis.UNDEFINED: (_undefined, "bad"),
    Diagnosis.UNDER_WAY: (_under_way, "plain"),
}


@dataclass(frozen=True, eq=False)
class Verdict:
    finding: Finding
    remedy: Remedy | None = None
    searched: bool = False  # For a remedy. The window shows the finding while it searches.

    @property
    def summary(self) -> str:
        """A word or two, for tables."""
        return _WORDS[self.finding.diagnosis][0](self.finding)[0]

    @property
    def tone(self) -> Tone:
        local = self.finding.lower_minimum is not None
        return "warning" if local else _WORDS[self.finding.diagnosis][1]

    @property
    def actions(self) -> list[str]:
        changes = self.remedy.changes.items() if self.remedy else ()
        return [_ACTIONS[name](value) for name, value in changes]

    @property
    def label(self) -> str:
        """For the remedy's button."""
        return capital(self.actions[0]) if self.remedy else ""

    @property
    def text(self) -> str:
        found = self.finding
        return said(" ".join(filter(None, [_WORDS[found.diagnosis][0](found)[1], self._advice()])))

    def _advice(self) -> str:
        found, remedy = self.finding, self.remedy
        if not remedy:
            in_vain = self.searched and (found.lowest is not None or found.bottom is not None)
            return "No change that was tried helps." * (in_vain and found.wants_remedy)
        *first, last = self.actions
        advice = capital(f"{', '.join(first)} and {last}" if first else last)
        if remedy.arrives:
            result = f"it arrives within {count(remedy.outcome.step, 'step')}"
        else:
            result = f"it falls short too, but {_excess(remedy.outcome)}"
        rescaled = remedy.outcome.settings.lam and "scale" in remedy.changes
        return f"{advice} (tried: {result})." + " λ then acts on the standardised θ." * bool(
            rescaled
        )


def verdict(run: Run) -> Verdict:
    """Of the run at its head, with the search for a remedy done."""
    found = diagnose(run)
    return Verdict(found, find_remedy(run, found), searched=True)

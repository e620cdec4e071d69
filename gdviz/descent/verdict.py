"""Whether a run has arrived, why not, and what would help: judged from the exact optimum."""

import math
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from gdviz.descent.bowl import Bowl
from gdviz.descent.history import State
from gdviz.descent.landscape import Landscape
from gdviz.descent.optimizers import OPTIMIZERS
from gdviz.descent.regression import Regression
from gdviz.descent.run import Run
from gdviz.descent.settings import MAX_STEPS
from gdviz.descent.stability import alpha_limit, limit_name, steps_needed
from gdviz.descent.suggest import WELL_CONDITIONED, suggest_alpha
from gdviz.text import apart, count, number, rounded, theta_name, vector

_CLOSE = 1e-3  # In standard deviations of y: nearer than this, two lines look the same.
_TIRESOME_STEPS = 5_000


@dataclass(frozen=True)
class Remedy:
    label: str
    changes: dict[str, Any] = field(default_factory=dict)  # None asks for a suggestion.
    restart: bool = False


@dataclass(frozen=True)
class Verdict:
    summary: str  # A word or two, for tables.
    text: str
    tone: Literal["plain", "good", "warning", "bad"] = "plain"
    remedy: Remedy | None = None


def verdict(run: Run, state: State | None = None) -> Verdict:
    state = state or run.head
    stop = run.stop if state.step == run.head.step else None
    if isinstance(run.objective, Landscape):
        return _on_landscape(run, run.objective, state, stop)
    return _Judge(run, run.objective, state, stop).verdict()


def _use_alpha(alpha: float, restart: bool = True) -> tuple[str, Remedy]:
    alpha = rounded(alpha)
    remedy = Remedy(f"Use α = {number(alpha)}", {"alpha": alpha}, restart)
    return f"Try α = {number(alpha)}.", remedy


def _more_steps(state: State, more: float) -> tuple[str, Remedy]:
    steps = int(min(rounded(1.1 * (state.step + more) + 10), MAX_STEPS))
    return f"Allow {count(steps, 'step')}.", Remedy(f"Allow {steps:,} steps", {"steps": steps})


_DROP_TOLERANCE = "Lower ε, or leave it out.", Remedy("Go on without ε", {"tol": None})


class _Judge:
    def __init__(self, run: Run, model: Regression, state: State, stop: str | None) -> None:
        self.run, self.model, self.state, self.stop = run, model, state, stop
        self.settings = run.settings_at(state.step)
        self.bowl: Bowl = model.surface(self.settings.lam)
        self.limit = alpha_limit(self.bowl, self.settings)
        self.stochastic = self.settings.is_stochastic(model.rows)
        self.fixed = self.settings.schedule == "constant"

    def verdict(self) -> Verdict:
        past_limit = self.limit is not None and self.settings.alpha >= self.limit
        if self.stop == "diverged" or (past_limit and self.fixed and self.stop != "converged"):
            return self._overshooting(past_limit)
        self.gap = float(self.bowl.gap(self.state.theta))
        distance = math.sqrt(2 * self.gap)
        close = distance <= max(_CLOSE * self.model.fit.y_spread, self.bowl.arrival_distance)
        if self.stop == "converged" or (self.stop and close):
            return self._arrived()
        if not close and self._bouncing():
            return self._noisy()
        return self._short() if self.stop else self._under_way()

    def _overshooting(self, past_limit: bool) -> Verdict:
        alpha, safe = number(self.settings.alpha), suggest_alpha(self.model, self.settings)
        if past_limit and self.limit:
            kind = limit_name(self.settings, self.model.rows)
            limit, _ = apart(self.limit, self.settings.alpha, 4)
            cause = f"α = {alpha} is past this problem's {kind} of {limit}"
            cause += ", so each step overshoots"
            safe = safe if self.stochastic else self.limit / 2
        elif self.stochastic:
            cause = f"α = {alpha} is too large for single batches, some far steeper than the whole"
        else:
            cause = f"α = {alpha} is far too large"
        if self.stop == "diverged":
            cause = f"Diverged at step {self.state.step:,}: {cause}"
        advice, remedy = _use_alpha(safe)
        return Verdict("diverged" if self.stop else "unstable", f"{cause}. {advice}", "bad", remedy)

    def _arrived(self) -> Verdict:
        near = "At" if self.stop == "converged" else "Practically at"
        text = f"{near} the minimum after {count(self.state.step, 'step')}"
        if self.bowl.unique and self.bowl.lowest <= self.bowl.arrival_distance**2:
            text += ": the fit is perfect."
        elif self.bowl.unique:
            text += f": no θ has a J lower than {number(self.bowl.lowest)}."
        else:
            text += (
                ". θ is not unique: a feature is constant or repeats others, or there are too few"
                " rows, so many θs fit equally well."
            )
        return Verdict("at the minimum", text, "good")

    def _bouncing(self) -> bool:
        """Whether the later steps are scattered round the optimum, and not on their way to it."""
        if not self.stochastic and self.limit is not None:
            return False
        history, step = self.run.history, self.state.step
        first = max(step // 2, self.run.stretch_at(step).step)
        if step - first < 20:
            return False
        picks = np.linspace(history.index_at(first), history.index_at(step), 64).astype(int)
        thetas = history.thetas[picks]
        return bool(self.bowl.gap(thetas.mean(axis=0)) < 0.4 * self.bowl.gap(thetas).mean())

    def _excess(self) -> str:
        if self.gap < 10 * self.bowl.lowest:
            return f"J is {number(100 * self.gap / self.bowl.lowest, 2)}% above its lowest"
        return f"J is {number(self.gap, 3)} above its lowest"

    def _noisy(self) -> Verdict:
        cause = "each batch pulls its own way" if self.stochastic else "the steps do not shrink"
        if not self.fixed and self.stop != "tolerance":
            if self.stop:
                text = f"Settled beside the minimum: {self._excess()}, because {cause}."
                return Verdict("near the minimum", text, "good")
            return Verdict("settling", f"Near the minimum, and settling as α decays: {cause}.")
        text = f"Bouncing round the minimum, because {cause}"
        text += f": {self._excess()}" if self.stop else ""
        remedy = Remedy("Let α decay", {"schedule": "cosine", "tol": None}, restart=True)
        return Verdict(
            "bouncing", f"{text}. A smaller or decaying α settles it.", "warning", remedy
        )

    def _furthest_off(self) -> str:
        now, best = (self.model.in_data_units(t) for t in (self.state.theta, self.bowl.optimum))
        j = int(np.argmax(np.abs(now - best) / np.maximum(np.abs(now) + np.abs(best), 1e-300)))
        ours, wanted = apart(now[j], best[j], 3)
        name = theta_name(j) if j else "the intercept"
        return f"{name} is {ours} and should be {wanted}"

    def _slowness(self, needed: float | None) -> tuple[str, str, Remedy] | None:
        """Why arriving will take long, the advice, and the remedy."""
        if needed is not None and needed < _TIRESOME_STEPS:
            return None
        known = needed is not None and math.isfinite(needed) and self.fixed
        more = f"about {count(rounded(needed or 0), 'more step')}" if known else ""
        condition = self.bowl.narrowness
        valley = f"a flat valley (κ = {number(condition, 3)}{more and f', {more}'})"
        raw = not self.model.scaled and self.model.surface(0).condition > WELL_CONDITIONED
        if condition > WELL_CONDITIONED and raw:
            changes = {"scale": "standard", "alpha": None, "steps": None}
            return f"crawling along {valley}", "Standardise x.", Remedy("Standardise", changes)
        better = suggest_alpha(self.model, self.settings)
        if self.settings.alpha < better / 5:
            return f"α is too small{more and f' ({more})'}", *_use_alpha(better, restart=False)
        if self.limit and self.settings.alpha > 0.99 * self.limit and self.fixed:
            return "zigzagging, as α is almost at its limit", *_use_alpha(self.limit / 2, False)
        if condition > WELL_CONDITIONED and self.settings.optimizer == "plain":
            remedy = Remedy("Add momentum", {"optimizer": "momentum", "alpha": None})
            return f"crawling along {valley}", "Momentum helps.", remedy
        return None

    def _short(self) -> Verdict:
        needed = steps_needed(self.bowl, self.settings, self.state.theta)
        slow = self._slowness(needed)
        if self.stop == "tolerance":
            summary, opening, fix = "stopped early", "Stopped by ε, but", _DROP_TOLERANCE
        else:
            more = needed if needed and math.isfinite(needed) else self.state.step + 1000
            summary, opening, fix = (
                "out of steps",
                "Out of steps, and",
                _more_steps(self.state, more),
            )
            if self.settings.schedule == "cosine":
                fix = fix[0], Remedy(fix[1].label, fix[1].changes, restart=True)
        cause, advice, remedy = slow or (self._excess(), *fix)
        text = f"{opening} not at the minimum: {self._furthest_off()}. "
        text += f"{cause if cause[0] == 'α' else cause[0].upper() + cause[1:]}: "
        return Verdict(summary, text + advice[0].lower() + advice[1:], "warning", remedy)

    def _under_way(self) -> Verdict:
        needed = steps_needed(self.bowl, self.settings, self.state.theta)
        adaptive = not OPTIMIZERS[self.settings.optimizer].limit
        if not adaptive and (slow := self._slowness(needed)):
            cause, advice, remedy = slow
            return Verdict("crawling", f"This is slow: {cause}. {advice}", "warning", remedy)
        if needed and math.isfinite(needed) and self.fixed and not self.stochastic:
            text = f"About {count(rounded(needed), 'step')} from the minimum."
            if (
                self.settings.optimizer == "plain"
                and self.settings.alpha * self.bowl.steepest > 1.2
            ):
                text += " Each step overshoots the valley floor, so the path zigzags."
        else:
            text = "Heading for the minimum"
            text += ", by a noisy path: each step sees only some rows." if self.stochastic else "."
        return Verdict("under way", text)


def _on_landscape(run: Run, land: Landscape, state: State, stop: str | None) -> Verdict:
    settings, theta = run.settings_at(state.step), state.theta
    where = vector(np.where(np.abs(theta) < 1e-6, 0, theta), 4)
    if stop is None:
        return Verdict("under way", "Each step follows the slope downhill.")
    if stop == "diverged":
        advice, remedy = _use_alpha(min(settings.alpha / 3, suggest_alpha(land, settings)))
        if abs(state.cost) < 1e12:
            text = f"Stopped at {where}: the next step lands where J is undefined or overflows."
            return Verdict("undefined", f"{text} Try another start or a smaller α.", "bad", remedy)
        if state.cost < 0:
            return Verdict("no bottom", "J falls without end this way: there is no minimum.", "bad")
        text = f"Diverged at step {state.step:,}: α is too large for these slopes. {advice}"
        return Verdict("diverged", text, "bad", remedy)

    slope = float(np.hypot(*land.gradient(theta)))
    curvatures = np.linalg.eigvalsh(land.hessian(theta))
    beside_minimum = len(land.minima) and np.hypot(*(land.minima - theta).T).min() < 1e-3
    if beside_minimum or (stop == "converged" and land.is_minimum(theta)):
        text = f"minimum, {where}, after {count(state.step, 'step')}."
        if (lower := land.lower_minimum(theta)) is None:
            return Verdict("at a minimum", f"At a {text}", "good")
        text = f"At a local {text} A lower one lies at {vector(lower, 3)}: try another start."
        return Verdict("local minimum", text, "warning")
    if stop == "converged" and curvatures[0] < -1e-4 * land.typical_slope:
        shape = "saddle" if curvatures[1] > 0 else "peak"
        text = f"On a {shape} at {where}: level here, but not a minimum. Move the start a little."
        return Verdict(shape, text, "warning")
    if stop == "converged" or max(slope, np.abs(curvatures).max()) < 1e-3 * land.typical_slope:
        text = f"On a plateau at {where}: there is almost no slope to follow. Try another start."
        return Verdict("plateau", text, "warning")
    opening = "Stopped by ε" if stop == "tolerance" else "Out of steps"
    advice, remedy = _DROP_TOLERANCE if stop == "tolerance" else _more_steps(state, state.step)
    if state.step and run.history.costs[-16:].min() < state.cost - 1e-9 * abs(state.cost):
        advice, remedy = _use_alpha(settings.alpha / 2)
    text = f"{opening} at {where}, where the slope is still {number(slope, 3)}. {advice}"
    return Verdict(opening.lower(), text, "warning", remedy)

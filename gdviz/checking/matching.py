"""Holding a user's θs against the right run, and against runs with known mistakes."""

from dataclasses import asdict, dataclass, field, replace
from functools import cached_property

import numpy as np

from gdviz.checking.mistakes import CONVENTION, Faults, faulty_path, suspects, updates_per_epoch
from gdviz.checking.report import Finding
from gdviz.descent.history import History
from gdviz.descent.regression import Regression
from gdviz.descent.run import Run
from gdviz.descent.settings import MAX_MAGNITUDE, Settings
from gdviz.kinds import Floats, Ints
from gdviz.text import count, rounded

ROUNDING = 1e-9  # Of the largest θ: how far float64 sums in another order may stray.
_MOST_KEPT = 20_000_000  # Values.
_MOST_SIMULATED = 30_000  # Steps of a faulty run, which goes at NumPy's pace.
_QUICK_TO_SIMULATE = 20
_GLANCE = 3  # Observations that rule most readings out.


def arithmetic_slack(thetas: Floats, steps: Ints, single_precision: bool) -> Floats:
    size = np.maximum.accumulate(np.abs(np.nan_to_num(thetas, posinf=0, neginf=0)).max(axis=1))
    share = 5e-7 * (2 + np.sqrt(steps)) if single_precision else ROUNDING
    return np.broadcast_to((share * size)[:, None] + 1e-300, thetas.shape)


def right_path(model: Regression, settings: Settings, steps: Ints) -> Floats:
    """θ at some steps, from the stepping loop, which here stops for nothing but overflow."""
    run = Run.begin(model, replace(settings, tol=None))
    stepper, stride = run.stepper(0), max(int(np.gcd.reduce(steps)), 1)
    if steps[-1] // stride * model.size > _MOST_KEPT:
        state = run.start
        return np.array([(state := stepper.advance(state, int(step))[0]).theta for step in steps])
    room = History.of(run.start).with_room(int(steps[-1]) // stride + 2)
    kept = stepper.advance(run.start, int(steps[-1]), room, stride)[1].thetas
    return np.vstack([kept, np.full(model.size, np.inf)])[np.minimum(steps // stride, len(kept))]


@dataclass(frozen=True, eq=False)
class Claim:
    """One reading of the user's numbers: these θs, after so many steps or epochs of such a run."""

    model: Regression
    settings: Settings
    marks: Ints
    thetas: Floats
    slack: Floats
    by_epoch: bool = False
    alpha_known: bool = True
    faults: Faults = field(default_factory=dict)

    def steps(self) -> Ints:
        per_mark = (
            updates_per_epoch(self.settings, self.model.rows, self.faults) if self.by_epoch else 1
        )
        return self.marks * per_mark

    def first(self, marks: int) -> "Claim":
        return replace(
            self, marks=self.marks[:marks], thetas=self.thetas[:marks], slack=self.slack[:marks]
        )

    def at_alpha(self, alpha: float) -> "Claim":
        return replace(self, settings=replace(self.settings, alpha=float(alpha)))

    @cached_property
    def path(self) -> Floats:
        steps = self.steps()
        if self.faults:
            return faulty_path(self.model, self.settings, self.faults, int(steps[-1]))[steps]
        return right_path(self.model, self.settings, steps)

    @property
    def misses(self) -> Floats:
        """In units of the slack."""
        return np.nan_to_num((self.thetas - self.path) / self.slack, nan=1e100).clip(-1e100, 1e100)

    @cached_property
    def matched(self) -> int:
        """How many of the observations, from the first, are as they should be."""
        if len(self.marks) > _GLANCE and (early := self.first(_GLANCE).matched) < _GLANCE:
            return early
        return int(np.argmin(np.append((np.abs(self.misses) <= 1).all(axis=1), False)))

    @property
    def holds(self) -> bool:
        return self.matched == len(self.marks)


def _refined(claim: Claim, marks: int) -> float:
    """The α that best fits the first few observations, by Gauss-Newton from the claim's."""
    part = claim.first(marks)
    for _ in range(8):
        alpha = part.settings.alpha
        slope = (part.at_alpha(alpha * (1 + 1e-6)).misses - part.misses) / 1e-6
        change = -np.sum(slope * part.misses) / np.sum(slope**2)
        if not abs(change) > 1e-13:
            break
        part = part.at_alpha(min(alpha * np.clip(1 + change, 0.1, 10), MAX_MAGNITUDE))
    return part.settings.alpha


def with_inferred_alpha(claim: Claim) -> Claim:
    """With the α that matches the most observations, in the fewest digits that do."""
    if claim.alpha_known:
        return claim
    if not claim.faults or claim.steps()[0] <= _QUICK_TO_SIMULATE:
        top = int(np.log10(2 / claim.model.surface(claim.settings.lam).steepest)) + 2
        powers = range(top - 8, max(top, 1) + 1)
        alphas = [float(f"{digit}e{power}") for power in powers for digit in (1, 2, 3, 5)]
        glance = claim.first(_GLANCE if "integer-theta" in claim.faults else 1)
        claim = claim.at_alpha(min(alphas, key=lambda a: np.abs(glance.at_alpha(a).misses).sum()))
    best, marks = claim, 1
    while not best.holds:
        trial = claim.at_alpha(_refined(best, marks))
        if trial.matched <= best.matched and marks > 1:
            break
        best = trial if trial.matched >= best.matched else best
        marks = best.matched + 1 + (best.matched == 0)
    if not best.matched and not claim.faults:  # Then at least one whose first move is as long.
        start, tiny = (
            claim.settings.start_theta(claim.model.size),
            claim.first(1).at_alpha(alphas[0]),
        )
        ratio = np.linalg.norm(claim.thetas[0] - start) / np.linalg.norm(tiny.path[0] - start)
        return claim.at_alpha(rounded(alphas[0] * ratio, 4)) if 0 < ratio < 1e30 else claim
    shorter = (claim.at_alpha(rounded(best.settings.alpha, digits)) for digits in range(1, 7))
    return next((c for c in shorter if c.matched >= max(best.matched, 1)), best)


def explained(claim: Claim, pairs: bool = False) -> Claim | None:
    """The same numbers with the mistake that reproduces them, or with two at once."""
    affordable = _MOST_SIMULATED * 1000 // max(claim.settings.rows_per_step(claim.model.rows), 1000)
    marks = int(np.searchsorted(claim.steps(), affordable, side="right"))
    if marks <= claim.matched:
        return None
    for faults in suspects(claim.settings, claim.model.rows, claim.alpha_known):
        if (len(faults) > 1) == pairs:
            trial = with_inferred_alpha(replace(claim.first(marks), faults=faults))
            if trial.holds:
                return replace(claim, settings=trial.settings, faults=faults)
    return None


def best_reading(claims: list[Claim]) -> Claim:
    """Right if any reading is; else a known mistake; else whichever stays right the longest."""
    fitted = []
    for claim in map(with_inferred_alpha, claims):
        if claim.holds:
            return claim
        fitted.append(claim)
    fitted.sort(key=lambda claim: -claim.matched)
    faulty = (
        explained(claim, pairs) for pairs in (False, True) for claim in fitted[: 6 if pairs else 40]
    )
    return next(filter(None, faulty), fitted[0])


def finding(claim: Claim) -> Finding:
    right = replace(claim, faults={})
    steps, mistakes = right.steps(), list(claim.faults)
    result = Finding(True, f"It matches for all {count(steps[-1], 'step')}.", mistakes)
    if mistakes == [CONVENTION]:
        right = right.at_alpha(2 * claim.settings.alpha)
        result.headline = f"It matches our run at 2α for all {count(steps[-1], 'step')}."
    elif not right.holds:
        wrong = right.matched
        step, expected, actual = (
            int(steps[wrong]),
            right.first(wrong + 1).path[-1],
            claim.thetas[wrong],
        )
        known = int(steps[wrong - 1]) if wrong else 0
        if mistakes and step > known + 1:  # The mistake tells what happened between observations.
            between = np.arange(1, step + 1)
            theirs = faulty_path(claim.model, claim.settings, claim.faults, step)[1:]
            dense = Claim(
                claim.model,
                claim.settings,
                between,
                theirs,
                arithmetic_slack(theirs, between, False),
            )
            if not dense.holds and "dropped-last-batch" not in mistakes:
                known, step = dense.matched, dense.matched + 1
                expected, actual = dense.path[known], theirs[known]
        where = f"Step {step:,} is the first wrong step"
        if step > known + 1:
            where = f"It goes wrong between step {known:,} and step {step:,}"
        cause = " and ".join(mistakes) or "no known pattern fits"
        result = Finding(
            False, f"{where}: {cause}.", mistakes, step, expected.tolist(), actual.tolist()
        )
    start = claim.settings.start_theta(claim.model.size)
    result.settings = asdict(right.settings)
    shown = steps > 0
    result.steps, result.thetas = (
        [0, *steps[shown].tolist()],
        [start.tolist(), *claim.thetas[shown].tolist()],
    )
    return result

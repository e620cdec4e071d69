"""What can be said of a stochastic trace whose shuffle is not known."""

from dataclasses import asdict, replace
from itertools import combinations
from math import comb

import numpy as np

from gdviz.checking.matching import Claim
from gdviz.checking.mistakes import CONVENTION, Faults, faulty_update, suspects
from gdviz.checking.report import Finding
from gdviz.kinds import Floats
from gdviz.text import count, number, rounded

_MOST_BATCHES = 5_000
_MOST_WORK = 3_000_000  # Rows tried, over all the steps.


class _AnyOrder:
    """Checks each step by itself, from the user's own θ before it."""

    def __init__(self, claim: Claim) -> None:
        self.claim, model = claim, claim.model
        start = claim.settings.start_theta(model.size)
        self.x, self.y, _ = model.batch(start, slice(None))
        self.thetas = np.vstack([start, claim.thetas])
        size = claim.settings.rows_per_step(model.rows)
        self.sizes = {size, model.rows % size or size}
        self.exact = size == 1 or all(comb(model.rows, s) <= _MOST_BATCHES for s in self.sizes)
        sizes = self.sizes if self.exact else {1}
        self.batches = [np.array(list(combinations(range(model.rows), s))) for s in sizes]
        self.steps = min(len(claim.marks), max(_MOST_WORK // sum(b.size for b in self.batches), 3))

    def moves(self, step: int, alpha: float, faults: Faults) -> Floats:
        """Every change in θ that some batch could make."""
        settings, theta = replace(self.claim.settings, alpha=alpha), self.thetas[step]
        ends = (
            faulty_update(self.x[b], self.y[b], theta, settings, len(self.y), faults, step)
            for b in self.batches
        )
        return np.vstack(list(ends)) - theta

    def matched(self, alpha: float, faults: Faults) -> int:
        for step in range(self.steps):
            moves, made = self.moves(step, alpha, faults), self.thetas[step + 1] - self.thetas[step]
            slack = self.claim.slack[step] * (2 + alpha * self.claim.model.longest_row)
            if self.exact:
                possible = (np.abs(moves - made) <= slack).all(axis=1).any()
            else:  # A batch's move is a mean of single rows' moves, so it lies between their extremes.
                ranked, size = np.sort(moves, axis=0), min(self.sizes)
                low, high = ranked[:size].mean(axis=0), ranked[-size:].mean(axis=0)
                possible = ((low - slack <= made) & (made <= high + slack)).all()
            if not possible:
                return step
        return self.steps

    def alphas(self) -> list[float]:
        if self.claim.alpha_known or not self.exact:
            return [self.claim.settings.alpha]
        moves, made = self.moves(0, 1, {}), self.thetas[1] - self.thetas[0]
        fits = np.nan_to_num(moves @ made / np.sum(moves**2, axis=1))
        nearest = np.argsort(np.abs(fits[:, None] * moves - made).sum(axis=1))[:20]
        return [rounded(abs(fit), digits) for digits in (2, 12) for fit in fits[nearest] if fit]


def check_in_any_order(claim: Claim) -> Finding | None:
    """None where no order of the rows would explain the numbers either."""
    settings, steps = claim.settings, claim.steps()
    start = settings.start_theta(claim.model.size).tolist()
    result = Finding(
        True,
        "",
        settings=asdict(settings),
        steps=[0, *steps.tolist()],
        thetas=[start, *claim.thetas.tolist()],
    )
    test = _AnyOrder(claim)
    one_by_one = (
        np.array_equal(steps, np.arange(1, len(steps) + 1)) and settings.optimizer == "plain"
    )
    if not one_by_one or not (test.exact or claim.alpha_known):
        return None
    alpha = max(test.alphas() or [settings.alpha], key=lambda alpha: test.matched(alpha, {}))
    matched, result.settings = test.matched(alpha, {}), asdict(replace(settings, alpha=alpha))
    result.notes = [
        f"Your rows are not in file order, so each step was checked by itself, at α = {number(alpha)}. The order, and whether each epoch uses every row, cannot be checked."
    ]
    if matched == test.steps:
        kind = (
            "is the right update for some batch"
            if test.exact
            else "is within what some batch could give"
        )
        result.headline = f"Each of {count(matched, 'step')} {kind}."
        if not test.exact:
            result.notes.append(
                "That is a loose test. For an exact one, run your code without shuffling, or check the code itself."
            )
        return result
    candidates = suspects(settings, claim.model.rows, claim.alpha_known) if test.exact else ()
    faults = next(
        (f for f in candidates if len(f) == 1 and test.matched(alpha, f) == test.steps), {}
    )
    if not faults and matched <= claim.matched:
        return None
    result.mistakes = list(faults)
    if CONVENTION in faults:
        result.headline = (
            f"Each of {count(test.steps, 'step')} is the right update at 2α for some batch."
        )
        return result
    made, moves = test.thetas[matched + 1] - test.thetas[matched], test.moves(matched, alpha, {})
    nearest = test.thetas[matched] + moves[np.argmin(np.abs(moves - made).sum(axis=1))]
    cause = next(iter(faults), "no batch gives it, and no known pattern fits")
    return replace(
        result, ok=False, headline=f"Step {matched + 1:,} is the first wrong step: {cause}.",
        first_wrong_step=matched + 1, expected=nearest.tolist(), actual=test.thetas[matched + 1].tolist(),
    )  # fmt: skip

"""Questions that take many runs, or many optima, to answer."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from gdviz.common.types import Box, Floats, Ints, Progress, Span, no_progress
from gdviz.descent.objectives.objective import Objective
from gdviz.descent.objectives.plane import Plane, grid, is_minimum
from gdviz.descent.objectives.regression import Regression
from gdviz.descent.running.history import State
from gdviz.descent.running.run import CHUNK_WORK, Run
from gdviz.descent.settings import Settings
from gdviz.descent.stability import alpha_limit
from gdviz.descent.suggest import suggest_alpha

GHOST_STEPS = 10_000
_GHOST_WORK = 2_000_000
_SWEEP_WORK = _BASIN_WORK = 10**9
_QUICK_TO_SOLVE = 200_000
MOST_NAMED = 12  # Slopes.
NOWHERE = -1


def ghost(run: Run, cursor: State) -> Run:
    """What Play would do next, as far as a frame's worth of work reaches."""
    return run.advanced(cursor.step + min(GHOST_STEPS, run.steps_within(_GHOST_WORK)))


def alpha_span(objective: Objective, settings: Settings) -> Span:
    """From a crawl to a blow-up."""
    model = objective.regression
    usual = suggest_alpha(objective, replace(settings, start="zeros", lam=0))
    if limit := alpha_limit(objective.cost_function(0).bowl, settings):
        return min(limit / 200, usual / 20), limit * (10 if model and model.loss.curvature else 1.7)
    return usual / 100, usual * 100


def lambda_span(model: Regression) -> Span:
    """From no visible effect to slopes that are almost zero."""
    first = int(model.intercept)
    centred = model.squares.centred[first:, 1:]
    if model.penalty.corner:  # Every slope is 0 once λ outweighs the strongest pull on one there.
        pulls = model.squares.centred_b[first:] @ centred
        if not model.intercept:
            pulls = model.training_loss.gradient(np.zeros(model.size))
        top = float(np.abs(pulls).max()) * model.rows or 1.0
        return top / 1000, top * 3
    curvatures = np.linalg.svd(centred, compute_uv=False) ** 2 * model.rows * model.loss.steepest
    top, room = float(curvatures[0]) or 1.0, 10_000 if model.loss.curvature else 100
    return max(float(curvatures[-1]) / room, top * 1e-9), top * 100


def gap(run: Run, state: State) -> float:
    return float(run.cost_function_at(state.step).gap(state.theta))


@dataclass(frozen=True, eq=False)
class Sweep:
    alphas: Floats
    gaps: Floats  # After `steps` steps; infinite where the run diverged.
    start_gap: float
    steps: int


def sweep(run: Run, steps: int, progress: Progress = no_progress) -> Sweep:
    settings = replace(run.settings, steps=steps, tol=0.0)
    affordable = min(max(run.steps_within(_SWEEP_WORK) // steps, 16), 160)
    alphas = np.geomspace(*alpha_span(run.objective, settings), affordable)
    gaps = np.empty_like(alphas)
    for index, alpha in enumerate(alphas):
        for trial in Run.begin(run.objective, replace(settings, alpha=alpha)).chunks():
            progress((index + trial.head.step / steps) / len(alphas))
        gaps[index] = np.inf if trial.stop == "diverged" else gap(trial, trial.head)
    return Sweep(alphas, gaps, gap(trial, trial.start), steps)


@dataclass(frozen=True, eq=False)
class RidgePath:
    lams: Floats
    optima: Floats  # A row for each λ.
    unpenalised: Floats  # A row, or none if there is no minimum at λ = 0.
    training: Floats  # Costs, without the penalty.
    validation: Floats | None

    @property
    def zeros(self) -> dict[int, int]:
        """For each slope that lasso switches off, the index of the λ from which it stays 0."""
        alive = {j: np.flatnonzero(values) for j, values in enumerate(self.optima.T) if j}
        ends = {j: int(at[-1]) + 1 for j, at in alive.items() if len(at)}
        return {j: end for j, end in ends.items() if end < len(self.lams)}


def ridge_path(model: Regression, progress: Progress = no_progress) -> RidgePath:
    cheap = model.work < _QUICK_TO_SOLVE
    bowl, found = None, {}
    for done, lam in enumerate(
        lams := np.geomspace(*lambda_span(model), 80 if cheap else 24)[::-1]
    ):
        progress(done / len(lams))
        bowl = model.solved(lam, bowl)
        found[lam] = bowl.optimum
    for _ in range(8 if cheap and model.penalty.corner and model.size <= MOST_NAMED + 1 else 0):
        for low, high in pairwise(sorted(found)):  # Closer in on where each slope reaches 0.
            if ((found[low] == 0) != (found[high] == 0)).any():
                progress(1)
                found[(low + high) / 2] = model.solved((low + high) / 2).optimum
    lams, optima = np.array(sorted(found)), np.array([found[lam] for lam in sorted(found)])
    held_out = model.held_out_loss.cost(optima) if model.held_out_loss else None
    return RidgePath(
        lams, optima, model.cost_function(0).minima, model.training_loss.cost(optima), held_out
    )


@dataclass(frozen=True, eq=False)
class Basins:
    box: Box
    reached: Ints  # For each start on a grid over the box, the index of a minimum, or NOWHERE.


def _minima_reached(land: Plane, ends: Floats) -> Ints:
    """Which minimum each end lies in, counting on past the known ones for any that are new."""
    reached = np.full(len(ends), NOWHERE)
    near = 0.01 * np.ptp(land.first_view(ends[0])[0])
    for index, minimum in enumerate(land.minima):
        reached[np.hypot(*(ends - minimum).T) < near] = index
    others = np.flatnonzero(reached == NOWHERE)
    others = others[is_minimum(land, ends[others])]
    _, groups = np.unique(np.round(ends[others] / near + 0.137), axis=0, return_inverse=True)
    reached[others] = len(land.minima) + groups.ravel()  # NumPy 2.0.0 gives a column.
    return reached


@np.errstate(all="ignore")
def basins(run: Run, box: Box, pair: tuple[int, int], progress: Progress = no_progress) -> Basins:
    """A coarse grid shows how long the runs are, and so how fine a grid can be afforded."""
    model, settings = run.objective, run.settings
    stepper = Run.begin(model, settings).stepper(0)
    until = min(settings.steps, 30_000, run.steps_within(CHUNK_WORK / 2))
    costs = model.cost_function(settings.lam)
    until = min(until, 2_000) if costs.bowl else until

    def survey(side: int) -> tuple[Ints, float]:
        starts = np.tile(run.start.theta, (side * side, 1))
        starts[:, pair] = grid(box, side, side).reshape(-1, 2)
        ends, steps = starts.copy(), 0.0
        for first in range(0, len(ends), 16):
            progress(first / len(ends))
            steps += stepper.descend_from_each(ends[first : first + 16], until)
        if costs.bowl:
            reached = np.where(costs.gap(ends) <= costs.gap(starts).max(), 0, NOWHERE)
        else:
            reached = _minima_reached(costs.plane(pair), ends)
        return reached.reshape(side, side), steps / len(ends)

    reached, steps_each = survey(12)
    side = min(240, int((run.steps_within(_BASIN_WORK) / max(steps_each, 1)) ** 0.5))
    uniform = costs.bowl and np.ptp(reached) == 0
    return Basins(box, reached if uniform or side <= 12 else survey(side)[0])

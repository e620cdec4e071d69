"""Settings and an objective, put into the form that the compiled loop takes."""

from dataclasses import dataclass

import numpy as np

from gdviz.common.types import Floats, Ints
from gdviz.descent.compiled import interface as on
from gdviz.descent.compiled.interface import Rule, Watch
from gdviz.descent.objectives.objective import Objective
from gdviz.descent.optimizers import OPTIMIZERS
from gdviz.descent.running.breakpoints import NO_BREAKPOINTS, Breakpoints
from gdviz.descent.running.history import History, State, whole_steps
from gdviz.descent.schedules import SCHEDULES
from gdviz.descent.settings import SHUFFLES, Settings

KEEP_NOTHING = 2**60  # A stride that is never reached.
_DIVERGED_FACTOR = 1e12
_MEASURING_WORK = 3 * 10**7
# The screen needs a second table as large as the data's, and does not pay for a few θs or steps.
_SCREEN_VALUES, _SCREEN_SIZE, _SCREEN_STEPS = 10**8, 8, 16


@dataclass(frozen=True)
class Segment:
    """Part of a run with one set of settings, from `step` on."""

    step: int
    settings: Settings
    theta: tuple[float, ...] | None = None  # Set by hand at this step.
    optimizer_since: int = 0


def loop_variant(objective: Objective, settings: Settings) -> tuple[bool, bool, bool]:
    """The loop is compiled apart for a landscape, a sum over rows, and the simplest steps."""
    model = objective.regression
    plain_batch = settings.optimizer == "plain" and not settings.is_stochastic(objective.rows)
    return (
        not model,
        bool(model and model.loss.curvature),
        bool(plain_batch and model and not model.penalty.corner),
    )


def affordable_steps(objective: Objective, settings: Settings) -> int:
    """How many early steps are all kept. A kept step has its J, which may be far the dearer."""
    whole = whole_steps(objective.size)
    if not settings.is_stochastic(objective.rows) or not loop_variant(objective, settings)[1]:
        return whole
    return min(max(_MEASURING_WORK // objective.work, 10), whole)


def can_screen(objective: Objective, settings: Settings) -> bool:
    """Whether most steps can be cleared of ε and the breakpoints without measuring J."""
    model = objective.regression
    return bool(
        model
        and not (model.loss.curvature or (model.penalty.corner and settings.lam))
        and settings.optimizer == "plain"
        and settings.rows_per_step(model.rows) == 1
        and _SCREEN_SIZE <= model.size <= _SCREEN_VALUES / model.rows
    )


class Stepper:
    def __init__(self, objective: Objective, segment: Segment, start_cost: float) -> None:
        from gdviz.descent.compiled import loop

        self._loop, self._objective, self._settings = loop, objective, segment.settings
        settings = segment.settings
        self._compiled = objective.compiled(settings.lam)
        self._ceiling = _DIVERGED_FACTOR * (max(abs(start_cost), objective.usual_cost) or 1)
        self._rule = Rule(
            settings.rows_per_step(objective.rows),
            list(SHUFFLES).index(settings.shuffle),
            settings.seed,
            list(OPTIMIZERS).index(settings.optimizer),
            segment.optimizer_since,
            float(settings.beta),
            float(settings.beta2),
            float(settings.alpha),
            SCHEDULES.index(settings.schedule),
            settings.decay_steps,
            settings.steps,
        )

    def _watch(
        self, breakpoints: Breakpoints, may_stop: bool, stride: int, blind: bool = False
    ) -> Watch:
        tol, row = self._settings.tol, -1
        stops = on.DIVERGED | (on.CONVERGED if tol is None else on.TOLERANCE)
        if breakpoints.line is not None and self._objective.regression:
            row = self._objective.regression.row_of_line(breakpoints.line)
        return Watch(
            breakpoints.events | stops * may_stop,
            float(tol or 0) if may_stop else 0.0,
            self._ceiling,
            float(-np.inf if breakpoints.cost_below is None else breakpoints.cost_below),
            float(breakpoints.gradient_below or 0),
            row,
            stride,
            whole_steps(self._objective.size),
            affordable_steps(self._objective, self._settings),
            self._settings.steps_per_epoch(self._objective.rows),
            blind,
        )

    def _scratch(self) -> tuple[Floats, np.ndarray | None]:
        # The order has slack at its end for the loop's look-ahead.
        order = np.zeros(2 * self._loop.ORDER_BLOCK, np.uint32)
        *_, simplest = loop_variant(self._objective, self._settings)
        return np.zeros((4, self._objective.size)), None if simplest else order

    def advance(
        self,
        state: State,
        until: int,
        history: History | None = None,
        stride: int = KEEP_NOTHING,
        breakpoints: Breakpoints = NO_BREAKPOINTS,
        may_stop: bool = False,
        blind: bool = False,
    ) -> tuple[State, History, int]:
        """Returns the new state, the history with the steps kept, and the events that ended it."""
        values, history = state.values.copy(), history or History.of(state)
        watch, model = self._watch(breakpoints, may_stop, stride, blind), self._objective.regression
        problem, tape, blocks = self._compiled
        compares = (watch.tol or watch.events & on.COMPARED) and until - state.step >= _SCREEN_STEPS
        if compares and model and can_screen(model, self._settings):
            problem = model.with_screen(problem)
        events, count = self._loop.advance(
            problem, tape, blocks, self._rule, watch,
            values, until, history.store, history.count, *self._scratch(), self._objective.size,
        )  # fmt: skip
        return State(values), History(history.store, count), events

    def descend_from_each(self, thetas: Floats, until: int) -> float:
        """Replace each θ by where it ends, or by NaN if it diverges. Returns the steps taken."""
        from gdviz.descent.compiled.many import descend_from_each

        state = State.starting(thetas[0], 0)
        return descend_from_each(
            *self._compiled, self._rule, self._watch(NO_BREAKPOINTS, True, KEEP_NOTHING),
            thetas, until, state.values, History.of(state).store, *self._scratch(),
        )  # fmt: skip


def batch_rows(rows: int, settings: Settings, state: State) -> Ints | None:
    """The training rows of the update that follows a state, or None for all of them."""
    if not settings.is_stochastic(rows):
        return None
    from gdviz.descent.compiled.shuffle import read_order

    out = np.empty(min(settings.rows_per_step(rows), rows - state.position), np.int64)
    shuffle = list(SHUFFLES).index(settings.shuffle)
    read_order(out, rows, shuffle, settings.seed, state.epoch, state.position)
    return out

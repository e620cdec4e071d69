"""A run of gradient descent: an immutable value, and a function of its objective and settings."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from gdviz.common.errors import InputError
from gdviz.common.text import vector
from gdviz.common.types import Floats
from gdviz.descent.compiled import interface as on
from gdviz.descent.objectives.objective import CostFunction, Objective
from gdviz.descent.running.breakpoints import NO_BREAKPOINTS, Breakpoints
from gdviz.descent.running.history import History, State
from gdviz.descent.running.stepper import Segment, Stepper, can_screen
from gdviz.descent.settings import Settings

_STOPS = {
    on.NOT_FINITE: "diverged",
    on.DIVERGED: "diverged",
    on.TOLERANCE: "tolerance",
    on.CONVERGED: "converged",
}
CHUNK_WORK = 5_000_000  # Multiply-adds between chances to pause: some tens of milliseconds.
_BLOCK_VALUES = 2_000_000
_LOOK_BACK = 64  # Steps.


def step_work(objective: Objective, settings: Settings) -> int:
    """About how many multiply-adds a step takes."""
    if not settings.is_stochastic(objective.rows):
        return objective.work
    test = 4 * objective.size if can_screen(objective, settings) else objective.work // 2
    return 2 * objective.size * settings.rows_per_step(objective.rows) + test * bool(settings.tol)


@np.errstate(all="ignore")
def _cost_at(objective: Objective, settings: Settings, theta: Floats) -> float:
    cost_function = objective.cost_function(settings.lam)
    if not cost_function.is_defined(theta):
        raise InputError(f"J or its slope is undefined at {vector(theta)}: start somewhere else.")
    return float(cost_function.cost(theta))


@dataclass(frozen=True, eq=False)
class Run:
    objective: Objective
    segments: tuple[Segment, ...]
    history: History
    head: State  # The furthest step reached, which the history may have thinned out.
    ended_by: str | None = None
    # Just behind the last step that took a long replay, since a frame asks for several near it.
    _waypoint: list[State | None] = field(default_factory=lambda: [None], repr=False)

    @classmethod
    def begin(cls, objective: Objective, settings: Settings) -> "Run":
        theta = objective.start(settings)
        start = State.starting(theta, _cost_at(objective, settings, theta))
        return cls(objective, (Segment(0, settings),), History.of(start), start)

    @property
    def settings(self) -> Settings:
        """The latest."""
        return self.segments[-1].settings

    @property
    def stop(self) -> str | None:
        return self.ended_by or ("max-steps" if self.head.step >= self.settings.steps else None)

    @cached_property
    def start(self) -> State:
        return self.history.state(0)

    def segment_at(self, step: int) -> Segment:
        """The one that makes the update from this step."""
        return self.segments[self._segment_index(step)]

    def settings_at(self, step: int) -> Settings:
        return self.segment_at(step).settings

    def cost_function_at(self, step: int) -> CostFunction:
        return self.objective.cost_function(self.settings_at(step).lam)

    def _segment_index(self, step: int) -> int:
        return bisect_right(self.segments, step, key=lambda segment: segment.step) - 1

    def _segment_end(self, step: int) -> int:
        following = self._segment_index(step) + 1
        return self.segments[following].step if following < len(self.segments) else self.head.step

    def stepper(self, step: int) -> Stepper:
        return Stepper(self.objective, self.segment_at(step), self.start.cost)

    def steps_within(self, work: float) -> int:
        """Never so few that the J measured at each end of a call is much of the work."""
        passes = 2 if self.settings.is_stochastic(self.objective.rows) else 24
        work = max(work, passes * self.objective.work)
        return max(1, int(work / step_work(self.objective, self.settings)))

    def at(self, step: int, blind: bool = False) -> State:
        """Any step up to the head, exactly. If `blind`, its J may be stale."""
        if step >= self.head.step:
            return self.head
        kept = self.history.state(self.history.index_at(step))
        if kept.step == step:
            return kept
        stepper, near = self.stepper(kept.step), self._waypoint[0]
        kept = near if near and kept.step < near.step < step else kept
        if step - kept.step > 4 * _LOOK_BACK:
            self._waypoint[0] = kept = stepper.advance(kept, step - _LOOK_BACK, blind=True)[0]
        return stepper.advance(kept, step, blind=blind)[0]

    def until(self, step: int) -> "Run":
        """This run as it stood at an earlier step."""
        if step >= self.head.step:
            return self
        segments = self.segments[: self._segment_index(step) + 1]
        history = self.history.between(0, self.history.index_at(step))
        return Run(self.objective, segments, history, self.at(step))

    def between(self, first: int, last: int, blind: bool = False) -> History:
        """Each step from one to another, replayed. If `blind`, their Js may be stale."""
        return History.joined(self.every(1, first, last, blind))

    def after(self, state: State) -> State:
        """What the next update gives, whether or not the run makes it."""
        return self.stepper(state.step).advance(state, state.step + 1)[0]

    def played(
        self, state: State, until: int, breakpoints: Breakpoints = NO_BREAKPOINTS
    ) -> tuple["Run", State, tuple[str, ...]]:
        """Go on from any state, through known steps and into new ones.

        Returns the run, the state reached, and the breakpoints that fired there.
        """
        if breakpoints.step is not None and state.step < breakpoints.step:
            until = min(until, breakpoints.step)
        run, events, first = self, 0, state.step
        while state.step < until and not events and not (run.stop and state is run.head):
            if state.step >= run.head.step:
                run, events = run._extended(until, breakpoints)
                state = run.head
                continue
            end = min(until, run._segment_end(state.step))
            if breakpoints.events:
                state, _, events = run.stepper(state.step).advance(
                    state, end, breakpoints=breakpoints
                )
            if not events or state.step == end:
                state = run.at(end)
        return run, state, breakpoints.fired(events, state.step) if state.step > first else ()

    def _extended(self, until: int, breakpoints: Breakpoints) -> tuple["Run", int]:
        if self.stop:
            return self, 0
        until = min(until, self.settings.steps)
        head, history, events = self.stepper(self.head.step).advance(
            self.head, until, self.history.with_room_to(until), 0, breakpoints, may_stop=True
        )
        ended_by = next((stop for bit, stop in _STOPS.items() if events & bit), None)
        run = Run(self.objective, self.segments, history, head, ended_by, self._waypoint)
        while not np.isfinite(run.head.cost) or events & on.NOT_FINITE:
            run, events = replace(run, head=run.at(run.head.step - 1)), 0
        return run, events

    def advanced(self, until: int) -> "Run":
        return self.played(self.head, until)[0]

    def chunks(self, until: int | None = None) -> Iterator["Run"]:
        """The run as it grows to a step or to its end, often enough to report or to give up."""
        run, until = self, self.settings.steps if until is None else until
        while not run.stop and run.head.step < until:
            run = run.advanced(min(until, run.head.step + run.steps_within(CHUNK_WORK)))
            yield run

    def finished(
        self, until: int | None = None, report: Callable[["Run"], None] = lambda run: None
    ) -> "Run":
        run = self
        for run in self.chunks(until):
            report(run)
        return run

    def changed(self, step: int, settings: Settings, theta: Floats | None = None) -> "Run":
        """A run that is this one up to a step, and goes on from there with other settings or θ."""
        if step == 0:
            start = settings.start if theta is None else tuple(map(float, theta))
            return Run.begin(self.objective, replace(settings, start=start))
        earlier, here = self.segment_at(step - 1), self.segment_at(step)
        by_hand = here.theta if here.step == step else None
        by_hand = by_hand if theta is None else tuple(map(float, theta))
        # Redone from the step before, so that a change can be changed again and leave no trace.
        state, since = self.after(self.at(step - 1)), earlier.optimizer_since
        if settings.optimizer != earlier.settings.optimizer:
            state.memory[:], since = 0, step
        if by_hand is not None:
            state.theta[:] = by_hand
        if by_hand is not None or settings.lam != earlier.settings.lam:
            state.values[on.COST] = _cost_at(self.objective, settings, state.theta)
        kept = self.segments[: self._segment_index(step - 1) + 1]
        segments = (*kept, Segment(step, settings, by_hand, since))
        return Run(self.objective, segments, self.history.branched(state), state)

    def through(self, steps: Floats, thetas: Floats) -> "Run":
        """A path that was worked out elsewhere, in a form that can be drawn beside this run."""
        rows, per_epoch = self.objective.rows, self.settings.steps_per_epoch(self.objective.rows)
        positions = steps % per_epoch * self.settings.rows_per_step(rows)
        fields = [steps, steps // per_epoch, positions, self.cost_function_at(0).cost(thetas)]
        history = History(
            np.vstack([*fields, thetas.T, np.zeros((2 * self.objective.size, len(steps)))]),
            len(steps),
        )
        return Run(self.objective, self.segments[:1], history, history.state(-1), "max-steps")

    def every(
        self, stride: int, first: int = 0, last: int | None = None, blind: bool = False
    ) -> Iterator[History]:
        """The steps `first`, each multiple of a stride, and `last`, replayed a block at a time."""
        last = self.head.step if last is None else last
        state = self.at(first, blind)
        block = max(1, _BLOCK_VALUES // len(state.values))
        while state.step < last:
            measured = max(1, 50 * CHUNK_WORK // self.objective.work)
            reach = min(min(block, measured) * stride, self.steps_within(10 * CHUNK_WORK))
            boundary = self._segment_end(state.step)
            end = min(last, boundary, state.step + reach)
            kept = History.of(state).with_room((end - state.step) // stride + 2)
            reached, kept, _ = self.stepper(state.step).advance(
                state, end, kept, stride, blind=blind
            )
            skip = int(state.step != first and state.step % stride != 0)
            yield kept.picked(np.arange(skip, kept.up_to(end - 1).count))
            state = self.at(end, blind) if end in (boundary, last) else reached
        yield History.of(state)

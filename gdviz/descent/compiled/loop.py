"""The one stepping loop. Every run, replay, preview, sweep and basin goes through `advance`."""

from math import copysign, isfinite, sqrt
from typing import Any

from numpy import uint64

from gdviz.common.types import Floats
from gdviz.descent.compiled import interface as on
from gdviz.descent.compiled.interface import (
    COST,
    EPOCH,
    POSITION,
    STEP,
    THETA,
    THINNING,
    Problem,
    Rule,
    Watch,
)
from gdviz.descent.compiled.jit import entry, inner, prefetch, switch
from gdviz.descent.compiled.quadratic import full_gradient, misfit, weighted_sum
from gdviz.descent.compiled.rowwise import mean_loss, row_loss
from gdviz.descent.compiled.screen import is_quiet
from gdviz.descent.compiled.shuffle import fill_order, scramble
from gdviz.descent.compiled.tape import evaluate
from gdviz.descent.losses import squared
from gdviz.descent.optimizers import OPTIMIZERS
from gdviz.descent.penalties import toward_zero
from gdviz.descent.schedules import scheduled

PLAIN = 0
ORDER_BLOCK = 512  # Rows of the shuffle that are worked out at a time.
_LOOK_AHEAD = 12  # How far ahead in the shuffle rows are fetched from memory.
_CACHED = 2**16  # A table of so few values stays near at hand.
_ROUNDING = 1e-14  # A smaller relative rise in J is noise.


_optimize = switch([optimizer.rule for optimizer in OPTIMIZERS.values()])
_scheduled, _squared, _toward_zero = inner(scheduled), inner(squared), inner(toward_zero)


@inner
def _next_kept(step: int, watch: Watch) -> int:
    if watch.stride:
        return step - step % watch.stride + watch.stride
    if step < watch.affordable:
        return step + 1
    spread = 2 * THINNING * step // watch.affordable
    spread = max(min(spread, 2 * watch.widest), 2 * THINNING * step // watch.whole, 1)
    # Uneven gaps cannot fall in time with an oscillation, and so cannot hide it.
    return step + 1 + int(scramble(uint64(step)) >> uint64(1)) % spread


@inner
def _measure(
    problem: Problem,
    tape: Any,
    blocks: Any,
    theta: Floats,
    size: int,
    work: Floats,
    slopes: bool,
) -> tuple[float, float]:
    """J less any corner, and the squared distance from arrival; with `slopes`, ∇J in work[0]."""
    gradient, misfits = work[0], work[1]
    if tape is not None:
        cost, gradient[0], gradient[1] = evaluate(tape, theta[0], theta[1])
        return cost, gradient[0] ** 2 + gradient[1] ** 2
    squares = misfit(problem, theta, size, misfits) + problem.rest
    if blocks is not None:
        wanted = gradient[: size * slopes]
        arguments = blocks, problem.rows, theta, size, wanted
        squares = 2 * mean_loss(problem.loss, arguments)
        gradient[0] *= problem.x0
        for j in range(1, len(wanted)):
            gradient[j] += problem.shrink * theta[j]
    elif slopes:
        full_gradient(problem.a, misfits, problem.shrink, theta, size, gradient)
    length, distance = 0.0, (misfits[0] - problem.best_misfit[0]) ** 2
    for j in range(1, size):
        length += theta[j] ** 2
        distance += (misfits[j] - problem.best_misfit[j]) ** 2
    return (squares + problem.shrink * length) / 2, distance


@inner
def _slope_events(work: Floats, theta: Floats, corner: float, size: int, below: float) -> int:
    """Compare ∇J with the step before's, then remember it."""
    gradient, earlier = work[0], work[3]
    events, length, earlier_length = 0, 0.0, 0.0
    for j in range(size):
        slope = gradient[j]
        if j and corner:
            slope = slope + copysign(corner, theta[j]) if theta[j] else _toward_zero(slope, corner)
        length += slope**2
        earlier_length += earlier[j] ** 2
        if slope < 0 < earlier[j] or earlier[j] < 0 < slope:
            events = on.SIGN_CHANGED
        earlier[j] = slope
    if sqrt(length) < below <= sqrt(earlier_length):
        events |= on.GRADIENT_FELL
    return events


@inner
def _fetch(table: Floats, row: int, size: int) -> None:
    for line in range((size + 14) >> 3):
        prefetch(table.ctypes.data + 8 * size * row + 64 * line)


@entry
def advance(
    problem: Problem,
    tape: Any,
    blocks: Any,
    rule: Rule,
    watch: Watch,
    state: Floats,
    until: int,
    store: Floats,
    count: int,
    work: Floats,
    order: Any,
    size: int,
) -> tuple[int, int]:
    """Step `state` in place up to `until`, a watched event or a full store.

    Returns the events and the store's new count. `order` is None for the simplest runs.
    """
    table, rows = problem.table, problem.rows
    theta, v, s = state[THETA:], state[THETA + size :], state[THETA + 2 * size :]
    full, used = work[0], work[2]
    step, epoch, position = int(state[STEP]), int(state[EPOCH]), int(state[POSITION])
    stochastic = rule.batch_size < rows
    slope_watched = watch.events & (on.GRADIENT_FELL | on.SIGN_CHANGED) != 0
    always_tested = not stochastic or watch.tol > 0
    always_measured = always_tested or watch.events & on.COMPARED != 0
    screening = order is not None and len(problem.bends) > 0
    slopes = slope_watched or screening or not stochastic
    due = _next_kept(step if watch.stride else int(store[STEP, count - 1]), watch)
    cost, distance, events, cursor, filled = state[COST], 0.0, 0, 0, 0
    first, moved, wild, quiet = True, True, False, False

    # Each turn looks at the current step, then makes the next update.
    while True:
        last = step >= until or events & watch.events != 0
        if first or last or always_measured or wild or step == due:
            before = cost
            if slopes or not (first or watch.blind):
                cost, distance = _measure(problem, tape, blocks, theta, size, work, slopes)
                if order is not None and problem.corner:
                    for j in range(1, size):
                        cost += problem.corner * abs(theta[j])
            if slope_watched:
                events |= _slope_events(work, theta, problem.corner, size, watch.gradient_below)
            if first:
                events, cost = 0, before if stochastic and not slope_watched else cost
            elif not (isfinite(cost) and (tape is None or isfinite(distance))):
                events = on.NOT_FINITE
                break
            else:
                # These depend on the step alone, never on where a call happens to end.
                if always_tested or wild or step == due:
                    if distance <= (problem.arrived if moved else problem.stalled):
                        events |= on.CONVERGED
                    if abs(cost - before) < watch.tol:
                        events |= on.TOLERANCE
                    if abs(cost) > watch.ceiling:
                        events |= on.DIVERGED
                if cost - before > _ROUNDING * abs(before):
                    events |= on.ROSE
                if cost < watch.cost_below <= before:
                    events |= on.COST_FELL
                if (
                    screening and quiet
                ):  # Nothing came of the last step, and `before` may be older than it.
                    events &= ~(on.COMPARED | on.TOLERANCE)
            if step == due:
                store[STEP, count], store[EPOCH, count] = step, epoch
                store[POSITION, count], store[COST, count] = position, cost
                for j in range(size if rule.optimizer == PLAIN else 3 * size):
                    store[THETA + j, count] = theta[j]
                count += 1
                due = _next_kept(step, watch)
                last |= count == store.shape[1]
            if last or events & watch.events:
                break
        first, events, applied = False, 0, False
        alpha = _scheduled(rule.schedule, rule.alpha, step, rule.decay_steps, rule.budget)

        if tape is None and order is not None and stochastic:
            taken = min(rule.batch_size, rows - position)
            share, wild = 1 / taken if taken > 1 else 1.0, False
            # The next row waits on this θ, so plain SGD goes the shortest way to it,
            # and on from step to step until one has to be looked at.
            applied = taken == 1 and rule.optimizer == PLAIN and not problem.corner
            if applied and (screening or not always_measured):
                taken = max(1, min(rows - position, until - step, due - step, ORDER_BLOCK))
            for k in range(taken):
                if cursor == filled:
                    cursor, filled = 0, min(ORDER_BLOCK, rows - position)
                    fill_order(order, filled, rows, rule.shuffle, rule.seed, epoch, position)
                row, coming = order[cursor], order[cursor + _LOOK_AHEAD]
                if table.size > _CACHED:
                    _fetch(table, coming, size)
                z_and_y = weighted_sum(table, row, theta, size), table[row, 0]
                loss = _squared(*z_and_y) if blocks is None else row_loss(problem.loss, z_and_y)
                error = loss[2]
                if applied and k:
                    alpha = _scheduled(
                        rule.schedule, rule.alpha, step, rule.decay_steps, rule.budget
                    )
                pull, fade = alpha * error, alpha * problem.shrink
                if blocks is None and screening:
                    _fetch(problem.bends, coming, size)
                    quiet = is_quiet(problem, watch, row, theta, work, pull, fade, cost, k)
                    if k and not quiet:  # J is first wanted as it is before this step.
                        quiet = True
                        break
                cursor, position = cursor + 1, position + 1
                # A wild residual calls for the full J, so a blow-up is caught before it overflows.
                wild |= not error * error <= watch.ceiling
                if row == watch.row:
                    events = on.ROW_USED
                if applied:
                    theta[0] -= alpha * problem.x0 * error
                    for j in range(1, size):
                        theta[j] = theta[j] * (1 - fade) - pull * table[row, j]
                    step += 1
                    if wild or events or (screening and not quiet):
                        break
                    continue
                error *= share
                if k == 0:
                    used[0] = error * problem.x0
                    for j in range(1, size):
                        used[j] = error * table[row, j] + problem.shrink * theta[j]
                else:
                    used[0] += error * problem.x0
                    for j in range(1, size):
                        used[j] += error * table[row, j]
            if position == rows:
                epoch, position, events = epoch + 1, 0, events | on.EPOCH_ENDED
            gradient = used
        else:
            epoch, events = epoch + 1, on.EPOCH_ENDED | (on.ROW_USED if watch.row >= 0 else 0)
            gradient = full

        moved = applied
        if applied:
            continue
        step += 1
        if order is not None and problem.corner:
            for j in range(size):
                new = _toward_zero(theta[j] - alpha * gradient[j], alpha * problem.corner * (j > 0))
                moved |= new != theta[j]
                theta[j] = new
        # The same rule as below, in a form that vectorises.
        elif order is None or rule.optimizer == PLAIN:
            for j in range(size):
                new = theta[j] - alpha * gradient[j]
                moved |= new != theta[j]
                theta[j] = new
        else:
            t = float(step - rule.optimizer_since)
            for j in range(size):
                direction, v[j], s[j] = _optimize(
                    rule.optimizer, (gradient[j], v[j], s[j], rule.beta, rule.beta2, t)
                )
                new = theta[j] - alpha * direction
                moved |= new != theta[j]
                theta[j] = new

    state[STEP], state[EPOCH], state[POSITION], state[COST] = step, epoch, position, cost
    return events & (watch.events | on.NOT_FINITE), count

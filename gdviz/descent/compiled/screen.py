"""Rules out a stop or a breakpoint at a step of plain SGD, without measuring J.

A quadratic's gradient moves by H times the step, so H times each row lets it be followed cheaply.
The estimates come with bounds on their rounding and on that of a measurement. Whatever they leave
in doubt is measured, and they are never recorded, so a run is the same with them as without.
"""

from math import sqrt

from gdviz.common.types import Floats
from gdviz.descent.compiled import interface as on
from gdviz.descent.compiled.interface import Problem, Watch
from gdviz.descent.compiled.jit import summing

_ROUNDING = 32 * 2.0**-53  # For each term of a sum: over twice what all of a step's sums can lose.


@summing
def is_quiet(
    problem: Problem,
    watch: Watch,
    row: int,
    theta: Floats,
    work: Floats,
    pull: float,
    fade: float,
    measured: float,
    since: int,
) -> bool:
    """Whether nothing can come of taking pull × the row and fade × the slopes from θ.

    J was `measured`, and ∇J put in work[0], `since` steps ago. This moves that ∇J on, and
    keeps its other estimates in work[2], which plain SGD leaves free.
    """
    size, rows, bends = work.shape[1], problem.rows, problem.bends
    # J, the most that it and ∇J can be out by, ‖∇J‖, and the most that ‖θ‖ can have been.
    cost, cost_doubt, doubt = work[2, 0], work[2, 1], work[2, 2]
    length, reach = work[2, 3], work[2, 4]
    if not since:
        cost, cost_doubt, doubt, length, reach = measured, 0.0, 0.0, 0.0, 0.0
        for j in range(size):
            length, reach = length + work[0, j] ** 2, reach + theta[j] ** 2
        length, reach = sqrt(length), sqrt(reach)
    # No term of Aθ − b exceeds this, so long as the step no more than doubles the reach.
    terms, rounding = 2 * problem.a_norm * reach + problem.b_norm, _ROUNDING * (size + 8)
    doubt += rounding * problem.a_norm * terms

    change, stride, new_length, theta0 = 0.0, 0.0, 0.0, theta[0]
    flips = -1 if problem.x0 == 0 else 0  # With no intercept, its slope is always 0.
    for j in range(size):
        old, by_row = work[0, j], pull * problem.table[row, j]
        move = by_row + fade * theta[j] if j else pull * problem.x0
        new = old - pull * bends[row, j] - (problem.shrink * by_row if j else 0.0)
        work[0, j] = new = new - fade * (old + bends[rows, j] - theta0 * bends[rows + 1, j])
        change -= (old + new) * move
        stride, new_length = stride + move * move, new_length + new * new
        flips += not ((old > doubt) & (new > doubt) | (old < -doubt) & (new < -doubt))
    change, stride, new_length = change / 2, sqrt(stride), sqrt(new_length)

    most = abs(cost) + cost_doubt + abs(change) + doubt * stride
    margin = doubt * stride + rounding * (terms * (sqrt(2 * most) + rounding * terms) + most)
    cost_doubt += margin
    work[2, 0], work[2, 1], work[2, 2] = cost + change, cost_doubt, doubt
    work[2, 3], work[2, 4] = new_length, reach + stride
    low, flat = watch.cost_below, watch.gradient_below
    possible = (
        on.ROSE * (change + margin >= 0)
        | on.COST_FELL * (cost + change - cost_doubt <= low) * (low <= cost + cost_doubt)
        | on.GRADIENT_FELL * (new_length - doubt <= flat) * (flat <= length + doubt)
        | on.SIGN_CHANGED * (flips > 0)
    )
    bounded = (stride <= reach) & (fade <= 1) & (most + margin < watch.ceiling)
    goes_on = (watch.tol == 0) | (abs(change) - margin > watch.tol)
    return bounded & goes_on & (possible & watch.events == 0)


# Passing so many arguments would take longer than the sums.
is_quiet.targetoptions["forceinline"] = True  # type: ignore[attr-defined]

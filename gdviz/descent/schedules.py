"""How α changes as a run goes on. The stepping loop compiles `scheduled`."""

from math import cos, pi

SCHEDULES = ("constant", "step", "inverse", "cosine")
CONSTANT, STEP, INVERSE, COSINE = range(len(SCHEDULES))


def scheduled(schedule: int, alpha: float, taken: int, decay_steps: int, budget: int) -> float:
    """The α of the update that follows `taken` steps."""
    if schedule == CONSTANT:
        return alpha
    if schedule == STEP:
        return alpha * 0.5 ** float(taken // decay_steps)
    if schedule == INVERSE:
        return alpha / (1 + taken / decay_steps)
    return alpha * (1 + cos(pi * taken / max(budget, 1))) / 2

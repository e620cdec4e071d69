"""What Python and the compiled loop agree on. Importing this does not import numba."""

from typing import NamedTuple

import numpy as np

from gdviz.common.types import Floats

# A state is one vector: these fields, then θ, then the optimizer's v and s.
STEP, EPOCH, POSITION, COST, THETA = range(5)

# What the loop reports, as bits. The first four end a run.
CONVERGED, TOLERANCE, DIVERGED, NOT_FINITE = 1, 2, 4, 8
ROSE, EPOCH_ENDED, COST_FELL, GRADIENT_FELL, SIGN_CHANGED, ROW_USED = 16, 32, 64, 128, 256, 512
COMPARED = ROSE | COST_FELL | GRADIENT_FELL | SIGN_CHANGED  # Each with the step before.

# Once thinning starts, this share of the whole steps is kept each time the run grows e-fold.
THINNING = 5
BLOCK = 128  # Rows summed at a time, where the loss is not quadratic. 2 to this must be finite.


class Problem(NamedTuple):
    """The objective. A landscape leaves the arrays empty."""

    table: Floats
    # |Aθ − b|² + rest is twice a quadratic loss. For any loss, it measures the way to the optimum.
    a: Floats
    b: Floats
    best_misfit: Floats
    rest: float = 0.0
    shrink: float = 0.0  # The penalty's curvature and corner, times λ/m.
    corner: float = 0.0
    rows: int = 1
    # Squared distances from arrival that count as converged: always, and once θ stops moving.
    arrived: float = 0.0
    stalled: float = 0.0
    loss: int = 0
    x0: float = 1.0  # Without an intercept it is 0, which leaves θ₀ where it is.
    a_transposed: Floats = np.empty((0, 0))
    # For screen.py, and empty if it is not wanted: AᵀA times each row, Aᵀb, and AᵀA's first row.
    bends: Floats = np.empty((0, 0))
    a_norm: float = 0.0  # Frobenius, with the penalty's curvature.
    b_norm: float = 0.0


class Compiled(NamedTuple):
    """numba leaves out the code for whatever is None, and so compiles in a part of the time."""

    problem: Problem
    tape: Floats | None = None  # A landscape's formula.
    blocks: Floats | None = None  # The rows by column, where the loss is not quadratic.


class Rule(NamedTuple):
    batch_size: int
    shuffle: int
    seed: int
    optimizer: int
    optimizer_since: int
    beta: float
    beta2: float
    alpha: float
    schedule: int
    decay_steps: int
    budget: int


class Watch(NamedTuple):
    events: int  # The bits that end the call.
    tol: float
    ceiling: float
    cost_below: float
    gradient_below: float
    row: int
    # Keep every `stride`th step. With no stride, keep `whole` steps and then thin out.
    stride: int
    whole: int
    # Where J takes a pass over the rows, thin out from here, to gaps of at most `widest`.
    affordable: int
    widest: int
    blind: bool  # J is not wanted, and is left as it was.

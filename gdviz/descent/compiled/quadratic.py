"""A quadratic's cost and gradient, and a row's z, for the stepping loop."""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from gdviz.common.types import Floats
from gdviz.descent.compiled.interface import Problem
from gdviz.descent.compiled.jit import inner

_LANES = 16


@intrinsic
def _add_rows(_context: Any, *arguments: Any) -> Any:
    """out[k] = start[k] × factor + Σ weights[i] × matrix[i, k], for _LANES ks from `column` on.

    Each sum is taken in order, so it has the bits that a plain loop gives.
    """

    def generate(context: Any, builder: Any, signature: Any, packed: Any) -> None:
        values = cgutils.unpack_tuple(builder, packed[0])
        out, start, matrix, weights = (
            context.make_array(kind)(context, builder, value).data
            for kind, value in zip(arguments[:4], values, strict=False)
        )
        factor, size, column, first, last = values[4:]
        lanes = ir.VectorType(ir.DoubleType(), _LANES)

        def at(data: Any, index: Any) -> Any:
            return builder.bitcast(builder.gep(data, [index]), lanes.as_pointer())

        def times(data: Any, index: Any, number: Any) -> Any:
            one = builder.insert_element(lanes(None), number, ir.IntType(32)(0))
            each = builder.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), _LANES)(None))
            return builder.fmul(builder.load(at(data, index), align=8), each)

        total = cgutils.alloca_once_value(builder, times(start, column, factor))
        with cgutils.for_range(builder, last, start=first) as loop:
            weight = builder.load(builder.gep(weights, [loop.index]))
            term = times(matrix, builder.add(builder.mul(loop.index, size), column), weight)
            builder.store(builder.fadd(builder.load(total), term), total)
        builder.store(builder.load(total), at(out, column), align=8)

    return numba.void(numba.types.StarArgTuple(arguments)), generate


@inner
def misfit(problem: Problem, theta: Floats, size: int, out: Floats) -> float:
    """Write Aθ − b, and return its squared length. A is upper triangular."""
    a, b, total = problem.a, problem.b, 0.0
    if size < _LANES:
        for i in range(size):
            value = -b[i]
            for j in range(i, size):
                value += a[i, j] * theta[j]
            out[i] = value
            total += value * value
        return total
    for block in range(0, size, _LANES):
        i = min(block, size - _LANES)
        _add_rows(out, b, problem.a_transposed, theta, -1.0, size, i, i, size)
    for i in range(size):
        total += out[i] * out[i]
    return total


@inner
def full_gradient(
    a: Floats, misfits: Floats, shrink: float, theta: Floats, size: int, out: Floats
) -> None:
    if size >= _LANES:
        for block in range(0, size, _LANES):
            j = min(block, size - _LANES)
            _add_rows(out, theta, a, misfits, shrink, size, j, 0, j + _LANES)
        out[0] = a[0, 0] * misfits[0]  # θ₀ has no penalty.
        return
    for j in range(size):
        value = shrink * theta[j] if j else 0.0
        for i in range(j + 1):
            value += a[i, j] * misfits[i]
        out[j] = value


@inner
def weighted_sum(table: Floats, row: int, theta: Floats, size: int) -> float:
    """z. Four running sums overlap in the processor, and add up alike on every machine."""
    first, second, third, fourth = theta[0], 0.0, 0.0, 0.0
    fours = (size - 1) >> 2
    for k in range(fours):
        first += theta[4 * k + 1] * table[row, 4 * k + 1]
        second += theta[4 * k + 2] * table[row, 4 * k + 2]
        third += theta[4 * k + 3] * table[row, 4 * k + 3]
        fourth += theta[4 * k + 4] * table[row, 4 * k + 4]
    if fours:
        first += second + (third + fourth)
    for j in range(4 * fours + 1, size):
        first += theta[j] * table[row, j]
    return first

"""The order of the rows: a keyed permutation, any part of which can be read directly.

It is a four-round Feistel network on a grid just large enough for the rows. Nothing is shuffled
in memory, so rewinding to the middle of an epoch of a million rows costs nothing. Saved scenes
depend on this exact order, and a test pins it.
"""

from math import ceil, sqrt

import numpy as np
from numpy import uint64

from gdviz.descent.compiled.jit import entry, inner
from gdviz.kinds import Ints

EACH_EPOCH, ONCE, NEVER = range(3)  # In the order of settings.SHUFFLES.


@inner
def scramble(value: np.uint64) -> np.uint64:
    """The SplitMix64 output function (Steele, Lea and Flood, 2014)."""
    value += uint64(0x9E3779B97F4A7C15)
    value = (value ^ (value >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> uint64(27))) * uint64(0x94D049BB133111EB)
    return value ^ (value >> uint64(31))


@inner
def _shifted(value: np.uint64, key: np.uint64, size: np.uint64) -> np.uint64:
    value += ((scramble(key) >> uint64(32)) * size) >> uint64(32)
    return min(value, value - size)  # Unsigned, so this wraps at `size` without a branch.


@inner
def fill_order(
    out: Ints, count: int, rows: int, shuffle: int, seed: int, epoch: int, position: int
) -> None:
    """Write the rows at `count` consecutive positions of an epoch."""
    if shuffle == NEVER:
        for i in range(count):
            out[i] = position + i
        return
    key = scramble(scramble(uint64(seed)) + uint64(epoch if shuffle == EACH_EPOCH else 0))
    width = uint64(ceil(sqrt(rows)))
    height = (uint64(rows) + width - uint64(1)) // width
    down, across = uint64(position) // width, uint64(position) % width
    for i in range(count):
        a, b = down, across
        while True:
            a = _shifted(a, key + b, height)
            b = _shifted(b, key + a + uint64(1 << 32), width)
            a = _shifted(a, key + b + uint64(2 << 32), height)
            b = _shifted(b, key + a + uint64(3 << 32), width)
            if a * width + b < uint64(rows):  # Otherwise it is one of the grid's spare cells.
                break
        out[i] = a * width + b
        across += uint64(1)
        if across == width:
            down, across = down + uint64(1), uint64(0)


@entry
def read_order(out: Ints, rows: int, shuffle: int, seed: int, epoch: int, position: int) -> None:
    fill_order(out, len(out), rows, shuffle, seed, epoch, position)

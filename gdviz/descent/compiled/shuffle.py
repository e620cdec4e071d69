"""The order of the rows: a keyed permutation, any part of which can be read directly.

It is a six-round Feistel network on a grid just large enough for the rows. Nothing is shuffled
in memory, so rewinding to the middle of an epoch of a million rows costs nothing. Saved scenes
depend on this exact order, and a test pins it.
"""

from math import ceil, sqrt

import numpy as np
from numpy import int32, uint32, uint64

from gdviz.common.types import Ints
from gdviz.descent.compiled.jit import entry, inner

EACH_EPOCH, ONCE, NEVER = range(3)  # In the order of settings.SHUFFLES.


@inner
def scramble(value: np.uint64) -> np.uint64:
    """The SplitMix64 output function (Steele, Lea and Flood, 2014)."""
    value += uint64(0x9E3779B97F4A7C15)
    value = (value ^ (value >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> uint64(27))) * uint64(0x94D049BB133111EB)
    return value ^ (value >> uint64(31))


@inner
def _shifted(value: np.uint32, salt: np.uint32, key: np.uint64, size: np.uint32) -> np.uint32:
    """`value` moved round a ring by a hash of `salt`. In 32 bits, so that it vectorises well."""
    mixed = uint32(uint32(salt + uint32(key)) * uint32(0x9E3779B1))
    mixed = uint32(uint32(mixed ^ uint32(mixed >> uint32(15))) * uint32(0x85EBCA6B))
    moved = uint32(value + uint32(uint32(uint32(mixed >> uint32(16)) * size) >> uint32(16)))
    return min(moved, uint32(moved - size))  # Unsigned, so this wraps without a branch.


@inner
def _permuted(cell: int, width: np.uint32, height: np.uint32, key: np.uint64) -> int:
    down = uint32(int32((int32(cell) + 0.5) * (1 / width)))
    across = uint32(uint32(cell) - uint32(down * width))
    for turn in range(3):
        down = _shifted(down, across, key >> uint64(13 * turn), height)
        across = _shifted(across, down, key >> uint64(13 * turn + 6), width)
    return int(uint32(uint32(down * width) + across))


@inner
def fill_order(
    out: Ints, count: int, rows: int, shuffle: int, seed: int, epoch: int, position: int
) -> None:
    """Write the rows at `count` consecutive positions of an epoch."""
    key = scramble(scramble(uint64(seed)) + uint64(epoch if shuffle == EACH_EPOCH else 0))
    width = uint32(ceil(sqrt(rows)))
    height = uint32(ceil(rows / width))
    for i in range(count):
        out[i] = position + i if shuffle == NEVER else _permuted(position + i, width, height, key)
    for i in range(count):
        while out[i] >= rows:  # One of the grid's spare cells: follow the permutation on.
            # Adding 0 widens it, which saves compiling `_permuted` for a second type.
            out[i] = _permuted(out[i] + 0, width, height, key)


@entry
def read_order(out: Ints, rows: int, shuffle: int, seed: int, epoch: int, position: int) -> None:
    fill_order(out, len(out), rows, shuffle, seed, epoch, position)

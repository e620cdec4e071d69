"""How this package's functions are compiled and cached."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from gdviz.descent.compiled.cache import Cache

F = TypeVar("F", bound=Callable[..., Any])

# Nothing here allocates, and without reference counts a step is several times faster.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def inner(function: F) -> F:
    """Compile a function that only compiled code calls."""
    return numba.njit(function, no_cpython_wrapper=True, forceinline=True, **_OPTIONS)


def summing(function: F) -> F:
    """As `inner`, but its sums may be taken in any order, so that they vectorise."""
    liberties = {"reassoc", "contract"}
    return numba.njit(function, no_cpython_wrapper=True, fastmath=liberties, **_OPTIONS)


def entry(function: F) -> F:
    """Compile a function that Python calls, and cache it on disk."""
    compiled: Any = numba.njit(function, **_OPTIONS)
    compiled._cache = Cache(function.__name__)
    return compiled


def switch(functions: list[Callable[..., Any]]) -> Callable[[int, tuple], Any]:
    """Compile `functions[which](*arguments)`, as a chain of ifs that inlines away."""
    first = inner(functions[0])
    if len(functions) == 1:
        return inner(lambda which, arguments: first(*arguments))
    rest = switch(functions[1:])
    return inner(
        lambda which, arguments: rest(which - 1, arguments) if which else first(*arguments)
    )


@intrinsic
def prefetch(_context: Any, address: Any) -> Any:
    """Ask the processor to start loading a memory address."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        pointer = builder.inttoptr(arguments[0], cgutils.voidptr_t)
        builder.call(function, [pointer, word(0), word(3), word(1)])

    return numba.void(address), generate


@intrinsic
def two_to_the(_context: Any, shifted: Any) -> Any:
    """2 to the power of the whole number that a float holds in its lowest bits."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        word = ir.IntType(64)
        exponent = builder.add(builder.bitcast(arguments[0], word), word(1023))
        return builder.bitcast(builder.shl(exponent, word(52)), ir.DoubleType())

    return numba.float64(shifted), generate


@intrinsic(prefer_literal=True)
def on_stack(_context: Any, size: Any) -> Any:
    """Room for some floats, which the compiler knows to overlap nothing else."""

    def generate(_context: Any, builder: Any, _signature: Any, _arguments: Any) -> Any:
        room = cgutils.alloca_once(builder, ir.DoubleType(), size.literal_value)
        room.align = 64
        return room

    return numba.types.CPointer(numba.float64)(size), generate

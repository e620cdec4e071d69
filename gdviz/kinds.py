"""Type names shared by every layer."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]  # Always float64.
Ints = NDArray[np.int64]
Span = tuple[float, float]
Box = tuple[Span, Span]  # Across, then up.

# Told the fraction done. It may raise Cancelled.
Progress = Callable[[float], None]


def no_progress(_fraction: float) -> None:
    pass

"""Finds the numbers, such as -999, that stand for a missing value."""

import math
import re
from dataclasses import replace

import numpy as np

from gdviz.common.types import Floats
from gdviz.data.column import Column, listed, shown
from gdviz.data.notes import Note
from gdviz.data.options import ReadOptions
from gdviz.data.reading.stored import Cells, spread

_CODE = re.compile(r"-?(99+[78]?(\.9+)?|8888+|7777+)|-(9(\.99+)?|888|777|32768)")


@np.errstate(over="ignore")
def without_codes(cells: Cells, column: Column, options: ReadOptions) -> Column:
    """Makes gaps of infinities, and of extremes that look like codes and stand apart."""
    values, extremes = column.values, dict[float, np.ndarray]()
    while True:
        low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
        ends = {end for end in (low, high) if math.isinf(end) or _CODE.fullmatch(shown(end))}
        if not ends:
            break
        values = values if extremes else values.copy()
        for end in ends:
            extremes[end] = np.flatnonzero(values == end)
            values[extremes[end]] = np.nan
    if not extremes:
        return column
    some = spread(values)
    if len(some := some[~np.isnan(some)]) < 20:
        some = spread(values[~np.isnan(values)])
    # Where prices end in 9, so may the dearest.
    judged = options.allows("codes") and len(some) > 2 and not _end_in_nine(some)
    codes = []
    for end in sorted(filter(math.isfinite, extremes), key=abs):
        repeated = len(extremes[end]) > 1 or len(extremes) > 1
        if judged and _stands_apart(end, repeated, low, high, len(some)):
            codes.append(end)
        else:
            values[extremes[end]] = end
            low, high = min(low, end), max(high, end)
    if not codes:
        return replace(column, values=values)
    rows = np.sort(np.concatenate([extremes[code] for code in codes]))
    said = (
        f"{cells.where(rows)}, {listed([*map(shown, codes)])} is read as a missing value:"
        f" the rest run from {shown(low)} to {shown(high)}."
    )
    style = column.style | {"codes": " ".join(map(shown, codes))}
    return replace(column, values=values, notes=(*column.notes, Note(said, "codes")), style=style)


def _stands_apart(code: float, repeated: bool, low: float, high: float, others: int) -> bool:
    if not repeated and (code == -9 or not shown(code).endswith("9")):
        return False
    long = len(shown(abs(code))) > 2
    if code < 0 <= low and others > 4 and (repeated or long):
        return True
    if low == high:
        return False
    ranges = 0.5 if code < 0 else (1 if long else 2) * (1 if repeated else 2.5)
    return max(low - code, code - high) > ranges * (high - low) * (1 + 2 / others)


def _end_in_nine(values: Floats) -> bool:
    return 2 * sum(shown(value).endswith("9") for value in values.tolist()) > len(values)

"""The rows that stand apart, which a sample or a density would otherwise lose."""

from collections.abc import Iterable

import numpy as np

from gdviz.common.types import Floats, Ints

_FENCE = 3.5  # Times the half-width of the middle 90%: about 6σ of a normal column.
_MOST, _FEW = 60, 10


@np.errstate(all="ignore")
def outlying(columns: Iterable[Floats]) -> tuple[Ints, Ints]:
    """The rows furthest beyond the bulk of any column; and any few that stand apart from those."""
    rows, distances = [np.empty(0, np.int64)], [np.empty(0)]
    for values in columns:
        low, high = np.quantile(values[:: len(values) // 2000 + 1], (0.05, 0.95))
        middle, least, most = (low + high) / 2, values.min(), values.max()
        fence = _FENCE * (high - low) / 2 or (most - least) / 4
        if max(most - middle, middle - least) > fence:
            rows.append(np.flatnonzero(np.abs(values - middle) > fence))
            distances.append(np.abs(values[rows[-1]] - middle) / fence)
    found, far = np.concatenate(rows), np.concatenate(distances)
    # A row is found once at most in each column, so this many settle whether there are few.
    worst = np.unique(found[far > far.max(initial=0) / 3][: (_FEW + 1) * len(rows)])
    kept = found[np.argpartition(far, -_MOST)[-_MOST:]] if len(far) > _MOST else found
    return np.unique(kept), worst if len(worst) <= _FEW else worst[:0]

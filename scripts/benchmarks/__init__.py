"""Timing, synthetic data and table rows, for each group of benchmarks."""

import statistics
import time

import numpy as np


def data(rows, columns=1):
    random = np.random.RandomState(rows + columns)
    x = random.normal(1, 1, (rows, columns))
    return x, 4 + x.sum(axis=1) + random.normal(size=rows)


def seconds(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def side_by_side(*measures, rounds=5):
    """The median of each, taken by turns so that the machine's moods fall on all alike."""
    results = [[measure() for measure in measures] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*results, strict=True)]


def duration(value):
    unit, size = next(u for u in [("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 0)] if value >= u[1])
    return f"{value / (size or 1e-9):.3g} {unit}"


def judged(what, ours, theirs, ratio, target, met):
    return what, ours, theirs, ratio, target + ("" if met else " **missed**")


def faster(what, ours, theirs, at_least):
    ratio = theirs / ours
    text = f"{ratio:,.0f}× faster" if ratio >= 20 else f"{ratio:.1f}× faster"
    return judged(
        what, duration(ours), duration(theirs), text, f"≥ {at_least:,}×", ratio >= at_least
    )


def within(what, ours, theirs, at_most):
    ratio = ours / theirs
    return judged(
        what, duration(ours), duration(theirs), f"{ratio:.2f}×", f"≤ {at_most}×", ratio <= at_most
    )


def alone(what, value):
    return what, value if isinstance(value, str) else duration(value), "", "", ""

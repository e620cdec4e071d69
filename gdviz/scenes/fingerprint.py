"""Tells whether runs take the same steps, however far they have got."""

import hashlib
from collections.abc import Iterable
from typing import Any
from weakref import WeakKeyDictionary

from gdviz.data.dataset import Dataset
from gdviz.descent.running.run import Run
from gdviz.descent.settings import Settings

_DATA: WeakKeyDictionary[Dataset, str] = WeakKeyDictionary()


def _source(run: Run) -> str:
    if isinstance(data := run.objective.source, str):
        return data
    if data not in _DATA:
        _DATA[data] = hashlib.sha256(data.x.tobytes() + data.y.tobytes()).hexdigest()
    return _DATA[data]


def _in_effect(settings: Settings, rows: int) -> dict[str, Any]:
    matters = {
        "start": False,
        "steps": settings.schedule == "cosine",
        "seed": settings.is_stochastic(rows) or settings.validation > 0,
    }
    # Less the defaults, so that a saved fingerprint outlives the adding of a setting.
    unusual = settings.differences_from(Settings(), rows)
    return {name: value for name, value in unusual.items() if matters.get(name, True)}


def _course(run: Run, any_start: bool = False) -> str:
    turns: list[tuple] = []
    for segment in run.segments:
        settings = _in_effect(segment.settings, run.objective.rows)
        if not turns or segment.theta or settings != turns[-1][0]:
            turns.append((settings, segment.step, segment.theta))
    # A start that has been to other units and back differs in its last bits.
    start = [f"{value + 0.0:.10g}" for value in run.start.theta if not any_start]
    return repr((_source(run), start, turns, run.settings.steps))


def fingerprint(run: Run, beside: Iterable[Run], any_start: bool = False) -> str:
    courses = [_course(run, any_start), *sorted(map(_course, beside))]
    return hashlib.sha256(repr(courses).encode()).hexdigest()[:16]

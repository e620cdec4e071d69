"""Reading a trace: which of its numbers are the step, θ and J."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from gdviz.checking.report import quoted
from gdviz.common.errors import InputError
from gdviz.common.types import Floats
from gdviz.data.options import ReadOptions
from gdviz.data.reading.read import read_table
from gdviz.data.reading.text import read_text
from gdviz.data.table import Table
from gdviz.descent.objectives.regression import Regression

_STEP = re.compile(
    r"(step|iter|it|i|k|t|n|epoch|update|index)(s|ation|ations)?(no|num|number)?|迭代.*"
)
_COST = re.compile(r"j|jtheta|jhist.*|.*(cost|loss|error|mse|损失).*")
_NEITHER = re.compile(r"alpha|lr|lambda|learningrate|time|grad.*|d[jwb].*|g\d|.*(sum|sse|total).*")
_INTERCEPT = re.compile(r"(theta|θ|t|w|b|beta)[0₀]|intercept|bias|截距")
_LOGGED = re.compile(
    r"(?:([^\W\d]\w*)[\s:=]+)?(?<![\w.])([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)"
)
_LOG_MARKS = re.compile(r"[=\[(]|[^\W\d]\w*( \d+)?:")
Columns = list[tuple[str, Floats]]  # Names are "" where there is no header.


def _of_table(table: Table) -> Columns:
    numeric = (c for c in table.columns if c.kind == "number" and np.isfinite(c.values).any())
    return [(column.name if column.aliases else "", column.values) for column in numeric]


def _of_log(text: str) -> Columns:
    """From printed lines such as `Iteration 3: w = 0.5, b = 1.2` or `[0.5, 1.2]`."""
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("#")]
    rows = [row for line in lines if _LOG_MARKS.search(line) and (row := _LOGGED.findall(line))]
    if 2 * len(rows) <= len(lines):
        return []
    [(names, _)] = Counter(tuple(name for name, _ in row) for row in rows).most_common(1)
    kept = [[float(v) for _, v in row] for row in rows if tuple(n for n, _ in row) == names]
    return list(zip(names, np.array(kept).T, strict=True))


def columns_of_file(path: Path) -> list[Columns]:
    """Each way in which the file can be read."""
    if path.suffix.lower() in (".csv", ".txt", ".log", ".out") and (
        log := _of_log(read_text(path))
    ):
        return [log]
    table = read_table(path)
    doubt = next((column.doubt for column in table.columns if column.doubt), None)
    if not doubt:
        return [_of_table(table)]
    answers: list[dict[str, Any]] = [{doubt.option: choice} for choice in doubt.choices]
    return [_of_table(read_table(path, ReadOptions(**answer))) for answer in answers]


def columns_of_values(values: Any) -> Columns:
    if hasattr(values, "columns"):
        from gdviz.data.reading.frames import AS_GIVEN, table_from_frame

        return _of_table(table_from_frame(values, AS_GIVEN))
    try:
        array = np.array(values, dtype=float)
        return [("", column) for column in array.reshape(len(array) if array.ndim > 1 else 1, -1).T]
    except (TypeError, ValueError):
        raise InputError(
            "Give a file, a function, or an array with a row of parameters for each step."
        ) from None


@dataclass(frozen=True, eq=False)
class Layout:
    thetas: Floats
    counter: Floats | None
    counts_epochs: bool
    costs: Floats | None
    note: str


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _counts_up(values: Floats) -> bool:
    return bool(values[0] >= 0 and (values % 1 == 0).all() and (np.diff(values) > 0).all())


def _set_aside(columns: Columns, size: int) -> tuple[list[int], int | None, int | None]:
    """The columns that may be θ, and those that hold the step and J."""
    free, counter, cost = list(range(len(columns))), None, None
    for i, (name, values) in enumerate(columns):
        if len(free) <= size:
            break
        if (_STEP.fullmatch(name) or (i == 0 and not name)) and _counts_up(values):
            counter = i if counter is None or not columns[counter][0] else counter
        elif _COST.fullmatch(name) and not _NEITHER.fullmatch(name):
            cost = i if cost is None else cost
        elif name != "epoch" and not _NEITHER.fullmatch(name):
            continue
        free.remove(i)
    return free, counter, cost


def layouts(columns: Columns, model: Regression) -> Iterator[Layout]:
    """The ways in which the columns could be a step, θ and J."""
    if not model.intercept and not any(_INTERCEPT.fullmatch(_plain(name)) for name, _ in columns):
        columns = [*columns, ("intercept", np.zeros(len(columns[0][1])))] if columns else []
    size, values = model.size, [column for _, column in columns]
    if len(values) > size + 2 and len(values[0]) == size and not any(name for name, _ in columns):
        yield Layout(np.array(values), None, False, None, "θ was read from each column in turn.")
    names = [_plain(name) for name, _ in columns]
    free, counter, cost = _set_aside(list(zip(names, values, strict=True)), size)
    prefix = "scaledtheta" if model.scaled and "scaledtheta0" in names else "theta"
    if all(f"{prefix}{j}" in names for j in range(size)):
        free = [names.index(f"{prefix}{j}") for j in range(size)]
    if len(free) < size:
        raise InputError(
            f"The trace needs a column for each of the {size} parameters, and has {len(free)}."
        )
    steps = None if counter is None else values[counter]
    by_epoch = counter is not None and names[counter].startswith("epoch")
    for first in range(min(len(free) - size + 1, 4)):
        chosen = free[first : first + size]
        spare = [i for i in free if i not in chosen]
        costs = spare[0] if cost is None and len(spare) == 1 else cost
        named = [i for i in chosen if _INTERCEPT.fullmatch(names[i])]
        for intercept in named[:1] or (chosen[0], chosen[-1]):
            order = [intercept, *(i for i in chosen if i != intercept)]
            labels = ", ".join(quoted(columns[i][0]) or f"column {i + 1}" for i in order[:6])
            thetas = np.column_stack([values[i] for i in order])
            note = f"θ was read, intercept first, from {labels}."
            yield Layout(thetas, steps, by_epoch, None if costs is None else values[costs], note)

"""Turns a column of cells into numbers or dates, or finds that it is in doubt."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from gdviz.common.types import Ints, Progress
from gdviz.data.doubt import Doubt
from gdviz.data.options import ReadOptions
from gdviz.data.reading.cells import cell_kind, column_kind, is_empty
from gdviz.data.reading.dates import to_date
from gdviz.data.reading.grid import CELLS_PER_REPORT
from gdviz.data.reading.numbers import Cell, may_be_grouped, proven_marks, reads_two_ways, to_number
from gdviz.data.table import MAX_CATEGORIES, Column, Kind, quoted, shown

_CELLS_JUDGED = 300
_SECONDS_PER_DAY = 86_400


def kind_of(cells: NDArray) -> Kind:
    if cells.dtype != object:
        return "number" if np.isfinite(cells[0]) or np.isfinite(cells).any() else "text"
    judged = _spread(cells)
    if sum(map(is_empty, judged)) > len(judged) // 2:
        judged = _spread(cells[cells != ""])
    return column_kind(judged)


def with_marks(cells: Iterable[Cell]) -> list[Cell]:
    """The first cells that have something to say about the decimal mark."""
    marked = (cell for cell in cells if isinstance(cell, str) and ("," in cell or "." in cell))
    return list(islice(marked, _CELLS_JUDGED))


def shared_mark(columns: Iterable[Sequence[Cell]]) -> str | None:
    """The decimal mark, if every column that proves one proves the same."""
    marks = {mark for cells in columns for mark, _ in proven_marks(cells[:50]).most_common(1)}
    return marks.pop() if len(marks) == 1 else None


def _labels(cells: Iterable[Cell]) -> tuple[str, ...]:
    """Beside one other word, "none" or "-" is its opposite and not a gap."""
    words, opposites = set(), set()
    for cell in dict.fromkeys(cells):
        if cell_kind(word := shown(cell).strip()) != "gap":
            words.add(word)
        elif word.lower() in ("none", "-"):
            opposites.add(word)
        if len(words) > MAX_CATEGORIES:
            break
    labels = words | opposites if len(words) == 1 else words
    return tuple(sorted(labels, key=lambda word: (word.casefold(), word)))


def read_classes(name: str, cells: NDArray, skipped: list[int]) -> Column:
    """A column of text, which has values only if it has few categories."""
    none = np.broadcast_to(np.nan, len(cells))
    if cells.dtype != object:
        return Column(name, "text", none)
    if skipped:
        cells = cells.copy()
        cells[skipped] = ""
    if len(labels := _labels(_spread(cells))) <= MAX_CATEGORIES:
        labels = _labels(cells.tolist())
    if not 2 <= len(labels) <= MAX_CATEGORIES:
        return Column(name, "text", none, labels=labels)
    numbered = {label: float(place) for place, label in enumerate(labels)}
    codes = {cell: numbered.get(shown(cell).strip(), np.nan) for cell in set(cells.tolist())}
    values = np.fromiter(map(codes.__getitem__, cells), float, len(cells))
    gaps = np.flatnonzero(np.isnan(values)).tolist()
    unread = {row: shown(cells[row]) for row in gaps if not is_empty(cells[row])}
    return Column(name, "text", values, unread=unread, labels=labels)


@dataclass(frozen=True)
class ColumnReader:
    lines: Ints
    options: ReadOptions
    file_mark: str | None

    def read(self, name: str, kind: Kind, cells: NDArray, progress: Progress) -> Column:
        if cells.dtype != object:
            column = Column(name, kind, cells)
        else:
            column = (self._dates if kind == "date" else self._numbers)(name, cells, progress)
        finite = np.isfinite(column.values)
        if finite.all():
            return column
        gaps = np.flatnonzero(~finite)
        texts = zip(gaps.tolist(), cells[gaps].tolist(), strict=True)
        unread = {row: shown(cell) for row, cell in texts if not is_empty(cell)}
        return replace(column, values=np.where(finite, column.values, np.nan), unread=unread)

    def _numbers(self, name: str, cells: NDArray, progress: Progress) -> Column:
        mark, doubt = self.options.decimal, None
        if not mark:
            marked = with_marks(cells) + with_marks(_spread(cells))
            proven = proven_marks(marked)
            mark = max(proven, key=proven.__getitem__, default=self.file_mark)
            # One mistyped 2,5 must not turn every 1.234 into thousands.
            outvoted = mark == "," and proven[","] == 1 and _count_with(".", marked) > 2
            unproven = not mark and may_be_grouped(
                marked + _spread(cells), self.options.separator_character
            )
            if (outvoted or unproven) and any(map(reads_two_ways, marked)):
                doubt = self._decimal_doubt(name, cells, next(filter(reads_two_ways, marked)))
        values = _in_batches(
            lambda batch: np.array([to_number(cell, mark or ".") for cell in batch.tolist()]),
            cells,
            progress,
        )
        return Column(name, "number", values, doubt)

    def _decimal_doubt(self, name: str, cells: NDArray, cell: Cell) -> Doubt:
        point, comma = (shown(to_number(cell, mark)) for mark in ".,")
        return Doubt(
            f"Is {self._place(name, cells, cell)} {point} or {comma}?",
            "decimal",
            {".": f"decimal point: {point}", ",": f"decimal comma: {comma}"},
        )

    def _dates(self, name: str, cells: NDArray, progress: Progress) -> Column:
        order, doubt = self.options.date_order, None
        if not order and any(date and date.either_order for date in map(to_date, _spread(cells))):
            order, doubt = self._find_order(name, cells, progress)
        moments = _in_batches(lambda batch: _to_moments(batch, order), cells, progress)
        origin = np.fmin.reduce(moments)
        days = (moments - origin) / np.timedelta64(_SECONDS_PER_DAY, "s")
        unix_time = float((origin - np.datetime64(0, "us")) / np.timedelta64(1, "s"))
        return Column(name, "date", days, doubt, unix_time)

    def _find_order(
        self, name: str, cells: NDArray, progress: Progress
    ) -> tuple[str, Doubt | None]:
        proven, unclear = set(), None
        for count, cell in enumerate(dict.fromkeys(cells.tolist())):
            if count % CELLS_PER_REPORT == 0:
                progress(0)
            if (date := to_date(cell)) and date.either_order:
                if date.proven_order:
                    proven.add(date.proven_order)
                elif not unclear and date.day != date.month:
                    unclear = cell, date
        if len(proven) == 1 or not unclear:
            return min(proven, default="dmy"), None
        cell, date = unclear
        if date.either_order == "." and not proven:
            return "dmy", None  # Where dates have dots, the day comes first.
        return "dmy", Doubt(
            f"Does {self._place(name, cells, cell)} have the day or the month first?",
            "date_order",
            {"dmy": f"day first: {date.iso('dmy')}", "mdy": f"month first: {date.iso('mdy')}"},
        )

    def _place(self, name: str, cells: NDArray, cell: Cell) -> str:
        line = self.lines[np.argmax(cells == cell)]
        return f"{quoted(shown(cell))} (line {line}, column {quoted(name)})"


def _count_with(mark: str, cells: list[Cell]) -> int:
    return sum(mark in str(cell) for cell in cells)


def _spread(cells: NDArray) -> list[Cell]:
    return cells[:: len(cells) // _CELLS_JUDGED + 1].tolist()


def _in_batches(
    convert: Callable[[NDArray], NDArray], cells: NDArray, progress: Progress
) -> NDArray:
    batches = []
    for start in range(0, len(cells), CELLS_PER_REPORT):
        progress(start / len(cells))
        batches.append(convert(cells[start : start + CELLS_PER_REPORT]))
    return np.concatenate(batches)


def _to_moments(cells: NDArray, order: str | None) -> NDArray:
    """Times in UTC, with NaT where a cell is no date."""
    import pandas as pd

    # pandas reads ISO dates quickly, but would also take "now" or a bare number for one.
    moments = _from_iso(cells)
    moments[cells.astype("U5").view(np.uint32)[4::5] != ord("-")] = np.datetime64("NaT", "us")
    if len(others := np.flatnonzero(np.isnat(moments))):
        codes, distinct = pd.factorize(cells[others], use_na_sentinel=False)
        respelled = [date.iso(order or "dmy") if date else "" for date in map(to_date, distinct)]
        moments[others] = _from_iso(np.array(respelled, object))[codes]
    return moments


def _from_iso(texts: NDArray) -> NDArray:
    import pandas as pd

    moments = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True, cache=False)
    return moments.tz_localize(None).as_unit("us").to_numpy(copy=True)

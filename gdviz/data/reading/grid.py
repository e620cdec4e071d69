"""Gathers rows of cells into columns of cells."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdviz.common.types import Ints
from gdviz.data.notes import Note
from gdviz.data.reading.cells import (
    Row,
    cell_kind,
    filled_width,
    is_blank,
    is_comment,
    is_empty,
    is_value,
)
from gdviz.data.reading.dialect import Layout
from gdviz.data.reading.header import may_be_names
from gdviz.data.reading.numbers import Cell

CELLS_PER_REPORT = 50_000


@dataclass(frozen=True)
class Grid:
    lines: Ints
    # Of Cell, or where pandas has read them, of float64 or datetime64, or a Categorical.
    columns: list[NDArray]
    faults: dict[int, str] = field(default_factory=dict)
    # By column and then row, the cells of a float64 column that are no plain number. NaN is there.
    odd: dict[int, dict[int, str]] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()

    @staticmethod
    def join(grids: Iterable["Grid"], expected_rows: int = 0) -> "Grid":
        """One under another. Each is let go once copied, as fresh memory is slow to come by."""
        stacks, faults, odd = list[_Stack](), dict[int, str](), dict[int, dict[int, str]]()
        for grid in grids:
            arrays = [grid.lines, *grid.columns]
            stacks = stacks or [_Stack(expected_rows) for _ in arrays]
            above = stacks[0].count
            faults.update({above + row: fault for row, fault in grid.faults.items()})
            for place, cells in grid.odd.items():
                odd.setdefault(place, {}).update({above + r: c for r, c in cells.items()})
            for stack, array in zip(stacks, arrays, strict=True):
                stack.add(array)
        lines, *columns = (stack.whole() for stack in stacks)
        return Grid(lines, columns, faults, odd)

    def take(self, rows: Ints) -> "Grid":
        """These rows, in this order."""
        new = np.full(len(self.lines), -1)
        new[rows] = np.arange(len(rows))

        def moved(texts: dict[int, str]) -> dict[int, str]:
            pairs = zip(new[list(texts)].tolist(), texts.values(), strict=True)
            return dict(sorted(pair for pair in pairs if pair[0] >= 0))

        odd = {place: moved(cells) for place, cells in self.odd.items()}
        columns = [column[rows] for column in self.columns]
        return Grid(self.lines[rows], columns, moved(self.faults), odd, self.notes)


class Part(NamedTuple):
    grid: Grid
    wordy: list[Row]  # As written, its rows that may be names or are of another width.


def gather(rows: Iterable[Row], layout: Layout, aligned: bool, keep_empty: bool = False) -> Part:
    width, start = layout.width, layout.sample[0].line
    lines: list[int] = []
    flat: list[Cell] = []
    faults, wordy = {}, []
    for row in rows:
        line, cells = row
        if line < start or (is_blank(cells) and not (keep_empty and all(map(is_empty, cells)))):
            continue
        if layout.has_comments and is_comment(cells):
            if 0 in layout.kinds or sum(map(is_value, cells)) < 2:
                continue
            faults[len(lines)] = "it starts with #"  # It may be a label, so it is not hidden.
        if may_be_names(cells) or len(cells) != width:
            wordy.append(row)
        if len(cells) != width:
            if _may_be_shifted(list(cells), layout, aligned):
                fields = filled_width(cells)
                faults[len(lines)] = f"the row has {fields} field{'s' * (fields > 1)}, not {width}"
            cells = [*cells, *[""] * width][:width]
        lines.append(line)
        flat += cells
    columns = np.array(flat, object).reshape(-1, width).T
    return Part(Grid(np.array(lines, np.int64), list(columns), faults), wordy)


class _Stack:
    def __init__(self, room: int) -> None:
        self.count, self._room = 0, room
        self._array: NDArray | None = None
        self._labels: dict[Any, int] | None = None  # Of categories, whose codes are stacked.

    def add(self, part: Any) -> None:
        if not isinstance(part, np.ndarray):
            labels = self._labels = self._labels or {}
            codes = [labels.setdefault(label, len(labels)) for label in part.categories]
            part = np.array([*codes, -1], np.int32)[part.codes]
        end = self.count + len(part)
        if self._array is None or end > len(self._array):
            old, self._array = (
                self._array,
                np.empty(max(self._room, end, 2 * self.count), part.dtype),
            )
            if old is not None:
                self._array[: self.count] = old[: self.count]
        self._array[self.count : end], self.count = part, end

    def whole(self) -> Any:
        assert self._array is not None
        if self._labels is None:
            return self._array[: self.count]
        import pandas as pd

        labels = pd.Index(list(self._labels), dtype=object)
        return pd.Categorical.from_codes(self._array[: self.count], labels)


def _may_be_shifted(cells: list[Cell], layout: Layout, aligned: bool) -> bool:
    """Whether a row of the wrong length may have its cells under the wrong names."""
    if len(cells) < layout.width:
        return aligned  # Spaces do not show which cell is missing.
    if filled_width(cells) <= layout.width:
        return False
    # A remark after a row that is in order moves nothing.
    in_order = all(cell_kind(cells[at]) in (kind, "gap") for at, kind in layout.kinds.items())
    return not in_order or any(map(is_value, cells[layout.width :][:1]))

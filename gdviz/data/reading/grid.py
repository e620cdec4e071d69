"""Gathers rows of cells into columns of cells."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from gdviz.common.types import Ints, Progress
from gdviz.data.notes import Note
from gdviz.data.reading.cells import Row, cell_kind, filled_width, is_blank, is_comment, is_value
from gdviz.data.reading.dialect import Layout
from gdviz.data.reading.numbers import Cell

CELLS_PER_REPORT = 50_000


@dataclass(frozen=True)
class Grid:
    lines: Ints
    columns: list[NDArray]  # Of float64 where already read as numbers, and otherwise of Cell.
    faults: dict[int, str] = field(default_factory=dict)
    # By column and then row, the cells of a float64 column that are no plain number. NaN is there.
    odd: dict[int, dict[int, str]] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()


def gather(
    rows: Iterable[Row], layout: Layout, aligned: bool, last_line: int, progress: Progress
) -> Grid:
    width, start = layout.width, layout.sample[0].line
    rows_per_report = CELLS_PER_REPORT // width + 1
    lines: list[int] = []
    flat: list[Cell] = []
    faults = {}
    for line, cells in rows:
        if line % rows_per_report == 0:
            progress(min(line / last_line, 1))
        if line < start or is_blank(cells):
            continue
        if layout.has_comments and is_comment(cells):
            if 0 in layout.kinds or sum(map(is_value, cells)) < 2:
                continue
            faults[len(lines)] = "it starts with #"  # It may be a label, so it is not hidden.
        if len(cells) != width:
            if _may_be_shifted(list(cells), layout, aligned):
                fields = filled_width(cells)
                faults[len(lines)] = f"the row has {fields} field{'s' * (fields > 1)}, not {width}"
            cells = [*cells, *[""] * width][:width]
        lines.append(line)
        flat += cells
    columns = np.array(flat, object).reshape(-1, width).T
    return Grid(np.array(lines, np.int64), list(columns), faults)


def _may_be_shifted(cells: list[Cell], layout: Layout, aligned: bool) -> bool:
    """Whether a row of the wrong length may have its cells under the wrong names."""
    if len(cells) < layout.width:
        return aligned  # Spaces do not show which cell is missing.
    if filled_width(cells) <= layout.width:
        return False
    # A remark after a row that is in order moves nothing.
    in_order = all(cell_kind(cells[at]) in (kind, "gap") for at, kind in layout.kinds.items())
    return not in_order or any(map(is_value, cells[layout.width :][:1]))

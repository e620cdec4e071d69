"""Finds where one table ends and another starts under it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median

import numpy as np

from gdviz.common.errors import InputError
from gdviz.data.column import shown
from gdviz.data.notes import Note, named_lines
from gdviz.data.options import ReadOptions
from gdviz.data.reading.cells import (
    Row,
    cell_kind,
    cells_at,
    filled_width,
    is_comment,
    is_empty,
    is_value,
    with_values,
)
from gdviz.data.reading.dialect import Layout, find_layout
from gdviz.data.reading.grid import Grid
from gdviz.data.reading.header import is_year, may_be_names
from gdviz.data.reading.numbers import Cell, to_number

_NEAR = 12  # How many rows on each side of a row say what it is.
_FEW = 5
_PAGE = re.compile(r"\f|\b(page|seite|p[aá]gina|cont(inued|'?d))\b|页|頁|ページ|страница", re.I)


def first_table(rows: list[Row], options: ReadOptions) -> tuple[list[Row], list[Note]]:
    """The first table among the first rows. A few settings above a longer table are not one."""
    if not options.allows("tables"):
        return rows, []
    data = [row for row in rows if not is_comment(row.cells)]
    wordy = [at for at, row in enumerate(data) if may_be_names(row.cells)]
    top, notes = 0, list[Note]()
    for start, _ in _starts(wordy, data.__getitem__, len(data), []):
        part = [row for row in rows if top <= row.line < data[start].line]
        points = with_values(row for row in part if not is_comment(row.cells))
        named = part[0] != points[0] or is_value(points[0].cells[0])
        long = len(points) >= _FEW or 3 * len(points) > len(data) - start
        if options.header_row or (named and long):
            return part, notes
        top = data[start].line
        notes = [Note(f"Left out lines {rows[0].line} to {part[-1].line}, above the table.")]
    return [row for row in rows if row.line >= top], notes


def one_table(grid: Grid, wordy: list[Row], layout: Layout, options: ReadOptions) -> Grid:
    """The grid without its repeated headers, and without the tables under it."""
    places = np.searchsorted(grid.lines, [row.line for row in wordy]).tolist()
    written = dict(zip(places, wordy, strict=True))

    def row_at(at: int) -> Row:
        cells = [c[at] if c.dtype.kind != "M" else str(c[at]) for c in grid.columns]
        return written.get(at) or Row(int(grid.lines[at]), ["" if c != c else c for c in cells])

    end, notes = len(grid.lines), []
    names = [at for at, row in written.items() if may_be_names(row.cells)]
    starts = list(_starts(names, row_at, end, layout.header)) if options.allows("tables") else []
    if starts:
        lines = [
            _header_line([*map(row_at, range(at, min(data + _NEAR, end)))])
            for at, data in starts[:_FEW]
        ]
        what = "another table" if len(starts) == 1 else f"{len(starts):,} more tables"
        end = starts[0][0]
        left_out = f"Left out {what}, on lines {grid.lines[end]} to {grid.lines[-1]}"
        remedy = f"to read that instead, make line {' or '.join(map(str, lines))} the header row"
        notes.append(Note(f"{left_out}: {remedy}.", "tables"))
    header = {_spelled(row.cells) for row in layout.header}
    repeats = [at for at in names if at < end and _spelled(written[at].cells) in header]
    if repeats:
        notes.append(Note(f"Skipped the header repeated on {named_lines(grid.lines[repeats])}."))
    if notes:
        grid = grid.take(np.delete(np.arange(end), repeats))
    return replace(grid, notes=(*grid.notes, *notes))


def _starts(
    wordy: Iterable[int], row_at: Callable[[int], Row], count: int, header: list[Row]
) -> Iterator[tuple[int, int]]:
    """For each table but the first, its first row and its first row of data."""
    seen = {_spelled(row.cells) for row in header[:2]}
    for _, run in groupby(enumerate(wordy), lambda pair: pair[1] - pair[0]):
        rows = {at: row_at(at) for _, at in run}
        first, data = min(rows), max(rows) + 1
        if not any(len(set(_spelled(row.cells)) - {""}) > 1 for row in rows.values()):
            continue
        below = with_values(map(row_at, range(data, min(data + 3, count))))
        names = [at for at in list(rows)[-_NEAR:] if below and _names(rows[at], below)]
        if not names:
            continue
        above = with_values(map(row_at, range(max(first - _NEAR, 0), names[0])))
        spellings = {_spelled(rows[at].cells) for at in names}
        if len(above) < 2:
            seen |= spellings
        elif (not seen & spellings or _is_titled(rows, names[0], above[-1])) and _apart(
            above, rows[names[0]], below
        ):
            seen = set()  # Under another table, even the first header starts a new one.
            titles = (
                at
                for at in range(first, names[0])
                if rows[at].line > max(above[-1].line, row_at(at - 1).line + 1)
            )
            yield next(titles, names[0]), data


def _is_titled(rows: dict[int, Row], names: int, last: Row) -> bool:
    """Whether a gap and a title such as "Trial 2" come before the names, and no page's heading."""
    titles = [row for at, row in rows.items() if at < names and filled_width(row.cells) == 1]
    paged = any(_PAGE.search(shown(cell)) for row in rows.values() for cell in row.cells)
    return bool(titles) and titles[0].line > last.line + 1 and not paged


def _names(row: Row, below: list[Row]) -> bool:
    """Whether a row has a word, or a year over no years, above each value."""
    places = [at for at, cell in enumerate(below[0].cells) if is_value(cell)]
    cells = [cells_at([row], at)[0] for at in places]
    fits = (
        cell_kind(cell) == "text"
        or (is_year(cell) and not any(map(is_year, cells_at(below, at))))
        or (at == 0 and is_empty(cell))
        for at, cell in zip(places, cells, strict=True)
    )
    return len(set(cells)) > 1 and all(fits) and filled_width(row.cells) <= len(below[0].cells)


def _apart(above: list[Row], names: Row, below: list[Row]) -> bool:
    """A row of stray words has no gap above it, and the same sort of rows on both sides."""
    usual_step = min(after.line - before.line for before, after in pairwise(above))
    if names.line - above[-1].line > usual_step:
        return True
    if any(map(is_year, names.cells)):
        return False
    if all(filled_width(row.cells) != filled_width(below[0].cells) for row in above):
        return True
    for at in range(len(names.cells)):
        before, after = (
            [n for cell in cells_at(rows, at) if (n := to_number(cell, ".")) == n]
            for rows in (above, below)
        )
        if len(before) >= _FEW and len(after) > 1:
            low, high, middle = min(before), max(before), median(after)
            if not 2 * low - high <= middle <= 2 * high - low or 0 < 3 * max(after) < low:
                return True
    return False


def _header_line(rows: list[Row]) -> int:
    try:
        return find_layout("", rows, ReadOptions()).header_line or rows[0].line
    except InputError:
        return rows[0].line


def _spelled(cells: Sequence[Cell]) -> tuple[str, ...]:
    return tuple(shown(cell).strip(" \ufeff\f").casefold() for cell in cells[: filled_width(cells)])

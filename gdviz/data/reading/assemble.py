"""Makes a Table from columns of cells and their names."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gdviz.common.types import Progress
from gdviz.data.column import MAX_CATEGORIES, Column, Kind, listed, quoted, shown
from gdviz.data.doubt import Doubt
from gdviz.data.notes import Note, named_lines
from gdviz.data.options import ReadOptions, check_width
from gdviz.data.reading.categories import read_categories
from gdviz.data.reading.cells import Row, cells_at, is_empty, with_values
from gdviz.data.reading.columns import kind_of, read_numbers, reinterpreted, shared_mark, with_marks
from gdviz.data.reading.dates import read_dates
from gdviz.data.reading.grid import Grid
from gdviz.data.reading.stored import Cells
from gdviz.data.reading.totals import find_totals
from gdviz.data.table import PREVIEW_ROWS, Table, unique_names


def assemble(
    name: str,
    grid: Grid,
    labels: list[list[str]],
    options: ReadOptions,
    progress: Progress,
    sample: Sequence[Row] = (),
    doubt: Doubt | None = None,
) -> Table:
    """The sample shows how the columns that the grid already has as numbers were written."""
    cells = [
        Cells(title, grid.lines, grid.columns[place], grid.odd.get(place, {}))
        for place, title in enumerate(unique_names(map(_title, labels)))
    ]
    while (
        len(cells) > 1 and not any(labels[len(cells) - 1]) and all(map(is_empty, cells[-1].sample))
    ):
        cells.pop()
    check_width(name, width := len(cells))
    kinds = [_kind(column, options) for column in cells]
    if "text" in kinds and len(grid.lines) == len(sample):
        # In a short table, footnotes can outnumber the values above them.
        points = with_values(sample)
        kinds = [
            kind_of(cells_at(points, at), options) if kind == "text" and points[1:] else kind
            for at, kind in enumerate(kinds)
        ]
    mark = options.decimal or shared_mark(
        with_marks(column.texts if column.numbers is None else cells_at(sample, place))
        for place, column in enumerate(cells)
        if kinds[place] == "number" and any(other.texts for other in cells)
    )
    read: dict[int, Column] = {}
    for place, column in enumerate(cells):
        share = part_of(progress, place / width, (place + 1) / width)
        share(0)
        if kinds[place] == "date":
            read[place] = read_dates(column, options, share)
        elif kinds[place] == "number":
            read[place] = read_numbers(column, mark, options, share)

    faults, notes = (
        _totals(cells, read, list(grid.faults)) if options.allows("totals") else ({}, [])
    )
    faults |= grid.faults
    columns = []
    for place, column in enumerate(cells):
        if place in read:
            finished = reinterpreted(column, read[place], list(faults), options)
        else:
            finished = read_categories(column, list(faults), options)
        has_values = place in read or 2 <= len(finished.labels) <= MAX_CATEGORIES
        columns.append(
            replace(
                finished,
                aliases=tuple(filter(None, labels[place])),
                doubt=doubt or finished.doubt,
                unread=column.unread(finished.values) if has_values else {},
            )
        )

    written = {row.line: row.cells for row in sample}
    preview = []
    for row, line in enumerate(grid.lines[:PREVIEW_ROWS].tolist()):
        as_written = written.get(line) or [column.text(row) for column in cells]
        preview.append([*map(shown, as_written), *[""] * width][:width])
    progress(1)
    return Table(
        name,
        tuple(columns),
        grid.lines,
        preview,
        options,
        faults=faults,
        notes=(*grid.notes, *notes),
    )


def part_of(progress: Progress, start: float, end: float) -> Progress:
    return lambda fraction: progress(start + fraction * (end - start))


def _title(labels: list[str]) -> str:
    return next(filter(None, labels), "")


def _kind(cells: Cells, options: ReadOptions) -> Kind:
    if cells.moments is not None:
        return "date"
    if cells.numbers is not None and not cells.texts:
        return (
            "number"
            if np.isfinite(cells.numbers[0]) or np.isfinite(cells.numbers).any()
            else "text"
        )
    return kind_of(cells.sample, options)


def _totals(
    cells: list[Cells], read: dict[int, Column], skipped: list[int]
) -> tuple[dict[int, str], list[Note]]:
    totals, namesakes = find_totals(cells, read, skipped)

    def note(rows: dict[int, str], said: str, rule: str | None = None) -> Note:
        called = listed([*filter(None, dict.fromkeys(rows.values()))], 3)
        where = named_lines(cells[0].lines[list(rows)]).capitalize()
        return Note(f"{where}{f' ({called})' * bool(called)}: {said}.", rule)

    notes = [note(totals, "dropped as a summary of other rows", "totals")] if totals else []
    if namesakes:
        notes.append(note(namesakes, "kept, as the numbers are no sum or mean of other rows"))
    reasons = {
        row: "it is a summary row" + f", {quoted(label)}" * bool(label)
        for row, label in totals.items()
    }
    return reasons, notes

"""Reads a Table from a file or from pasted cells."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from gdviz.common.errors import InputError
from gdviz.common.types import Progress, no_progress
from gdviz.data.doubt import DoubtError
from gdviz.data.notes import Note, named_lines
from gdviz.data.options import SPACES, ReadOptions, check_size, separator_name
from gdviz.data.reading import archives, arff
from gdviz.data.reading.assemble import assemble, part_of
from gdviz.data.reading.cells import Row
from gdviz.data.reading.dialect import SAMPLE_ROWS, Layout, find_layout, first_rows
from gdviz.data.reading.grid import CELLS_PER_REPORT, Grid, Part, gather
from gdviz.data.reading.lines import lines_of, with_newlines
from gdviz.data.reading.splitting import Splitter, aligned_width, find_separator
from gdviz.data.reading.stacked import first_table, one_table
from gdviz.data.reading.text import AnyPath, read_bytes, to_utf8
from gdviz.data.reading.workbook import SIGNATURES, Workbook
from gdviz.data.table import Table

SMALL_BYTES = 200_000  # Read by rows sooner than pandas could be imported.
_AUTOMATIC = ReadOptions()
# A quoted first cell and then a bare number, as R writes rows.
_ROW_NAME = re.compile(r'"[^"]*"(?:[ \t,;]+"[^"]*")*+[ \t,;]+[-\d]')


@dataclass(frozen=True)
class _Cells:
    grid: Grid
    layout: Layout
    options: ReadOptions
    sheets: tuple[str, ...] = ()

    @property
    def has_points(self) -> bool:
        return len(self.layout.kinds) > 1 and len(self.grid.lines) > 1


def read_table(
    path: AnyPath, options: ReadOptions = _AUTOMATIC, progress: Progress = no_progress
) -> Table:
    path = Path(path)
    progress(0)
    cells = _Reader(path.name, part_of(progress, 0, 0.5)).file(read_bytes(path), options)
    return _table(path.name, cells, part_of(progress, 0.5, 1))


def read_pasted(text: str, options: ReadOptions = _AUTOMATIC) -> Table:
    name = "The pasted text"
    check_size(name, len(text))
    raw = text.removeprefix("\ufeff").encode(errors="replace")
    return _table(name, _Reader(name).text(raw, options, []), no_progress)


def read_cells(
    path: AnyPath, options: ReadOptions = _AUTOMATIC
) -> tuple[Grid, list[list[str]], ReadOptions]:
    """The cells as they were written, the labels of each column, and the options found."""
    cells = _Reader(Path(path).name, as_written=True).file(read_bytes(Path(path)), options)
    if cells.layout.doubt and cells.layout.doubt.option == "sheet":
        raise DoubtError(cells.layout.doubt)
    return cells.grid, cells.layout.labels, cells.options


def _table(name: str, cells: _Cells, progress: Progress) -> Table:
    grid, layout = cells.grid, cells.layout
    table = assemble(
        name, grid, layout.labels, cells.options, progress, layout.sample, layout.doubt
    )
    return replace(table, sheets=cells.sheets)


@dataclass(frozen=True)
class _Reader:
    name: str
    progress: Progress = no_progress
    as_written: bool = False

    def file(self, raw: bytes, options: ReadOptions) -> _Cells:
        members = archives.tables_in(self.name, raw)
        if len(members) > 1:
            return self._one_of(raw, members, options)
        if members:
            raw = archives.unzip(self.name, raw, members[0], self.progress)
        elif raw.startswith(archives.GZIP):
            raw = archives.gunzip(self.name, raw, self.progress)
        return self._unpacked(raw, options)

    def text(self, raw: bytes, options: ReadOptions, notes: list[Note]) -> _Cells:
        raw = with_newlines(raw)
        if arff.is_arff(raw):
            raw, line = arff.to_csv(self.name, raw)
            options = replace(options, separator="comma", header_row=line)
        wanted = (line for line in lines_of(raw) if line[0] >= (options.header_row or 0))
        sample = dict(islice(wanted, SAMPLE_ROWS))
        lines = list(sample.values())
        separator = options.separator_character or find_separator(lines)
        options = replace(options, separator=separator_name(separator), sheet=None)
        split = Splitter(self.name, separator, aligned_width(lines) if separator == SPACES else 0)
        first, above = first_table(first_rows(split(lines_of(raw)), options), options)
        quoted_lines = frozenset(at for at, line in sample.items() if _ROW_NAME.match(line))
        layout = find_layout(self.name, first, options, quoted_lines)
        if len(raw) <= SMALL_BYTES or self.as_written:
            whole = gather(split(lines_of(raw)), layout, separator == SPACES, self.as_written)
            return _joined([whole], layout, options, notes + above)
        from gdviz.data.reading.bulk import read_bulk

        expected_rows = int(1.1 * len(raw) * len(lines) / sum(map(len, lines)))
        with closing(read_bulk(raw, split, layout, options, self.progress)) as parts:
            return _joined(parts, layout, options, notes + above, expected_rows)

    def _unpacked(self, raw: bytes, options: ReadOptions) -> _Cells:
        if raw.startswith(SIGNATURES):
            book = Workbook(self.name, raw)
            sheets = self._chosen(book.sheets, options) or book.visible
            found = self._fittest(sheets, lambda sheet: self._sheet(book, sheet, options), 1)
            return replace(found[0], sheets=book.sheets)
        raw, encoding = to_utf8(self.name, raw, options.encoding)
        notes = []
        if not options.encoding and not encoding.lower().startswith("utf"):
            notes = [
                Note(f"The text was read as {encoding}: if it looks wrong, give its encoding.")
            ]
        return self.text(raw, replace(options, encoding=encoding), notes)

    def _one_of(self, raw: bytes, members: tuple[str, ...], options: ReadOptions) -> _Cells:
        def read(member: str) -> _Cells:
            unpacked = archives.unzip(self.name, raw, member, self.progress)
            cells = self._unpacked(unpacked, replace(options, sheet=None))
            return replace(cells, options=replace(cells.options, sheet=member), sheets=members)

        cells, *others = self._fittest(self._chosen(members, options) or members, read, 2)
        if others:
            layout = replace(cells.layout, doubt=archives.which_table(self.name, members))
            return replace(cells, layout=layout, options=options)
        return cells

    def _sheet(self, book: Workbook, sheet: str, options: ReadOptions) -> _Cells:
        rows, filled = book.rows(sheet, options.allows("merged"))
        options = replace(options, sheet=sheet, separator=None, encoding=None)
        first, notes = first_table(first_rows(iter(rows), options), options)
        layout = find_layout(self.name, first, options)
        parts = []
        for start in range(0, len(rows), step := CELLS_PER_REPORT // layout.width + 1):
            self.progress(start / len(rows))
            parts.append(gather(rows[start : start + step], layout, False, self.as_written))
        if filled := [line for line in filled if line >= layout.sample[0].line]:
            notes.append(Note(f"Merged cells give their value to {named_lines(filled)}.", "merged"))
        return _joined(parts, layout, options, notes)

    def _chosen(self, sheets: Sequence[str], options: ReadOptions) -> list[str]:
        wanted = options.sheet
        return [] if wanted is None else [archives.find_sheet(self.name, sheets, wanted)]

    def _fittest(
        self, sheets: Sequence[str], read: Callable[[str], _Cells], most: int
    ) -> list[_Cells]:
        """The first sheets that have something to fit, or else the first that can be read."""
        found, readable, errors = list[_Cells](), list[_Cells](), []
        for sheet in sheets:
            try:
                cells = read(sheet)
            except InputError as error:
                errors.append(error)
                continue
            (found if cells.has_points else readable).append(cells)
            if len(found) == most:
                break
        if not found and not readable:
            raise errors[0] if errors else InputError(f"{self.name} has no sheet of cells.")
        return found or readable[:1]


def _joined(
    parts: Iterable[Part], layout: Layout, options: ReadOptions, notes: list[Note], rows: int = 0
) -> _Cells:
    wordy: list[Row] = []

    def grids() -> Iterator[Grid]:
        for part in parts:
            wordy.extend(part.wordy)
            yield part.grid

    grid = replace(Grid.join(grids(), rows), notes=tuple(notes))
    grid = one_table(grid, wordy, layout, options)
    if not layout.doubt:
        options = replace(options, header_row=layout.header_line)
    kept = set(grid.lines[: len(layout.sample)].tolist())
    sample = [row for row in layout.sample if row.line in kept]
    return _Cells(grid, replace(layout, sample=sample), options)

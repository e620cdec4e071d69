"""Reads a large text in blocks: pandas takes the regular rows, and `gather` the others."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gdviz.common.types import Progress
from gdviz.data.column import MAX_CATEGORIES
from gdviz.data.options import SPACES, ReadOptions
from gdviz.data.reading.cells import Row, cell_kind, cells_at
from gdviz.data.reading.columns import shared_mark
from gdviz.data.reading.dialect import Layout
from gdviz.data.reading.grid import Grid, Part, gather
from gdviz.data.reading.header import YEARS
from gdviz.data.reading.lines import NEWLINE, cut, lines_of
from gdviz.data.reading.numbers import PLAIN, may_be_grouped, proven_marks, to_number
from gdviz.data.reading.screening import Form, Screened, is_well_grouped, screen
from gdviz.data.reading.splitting import Splitter

BLOCK_BYTES = 2**19
_SMALLEST = 2**12
_STAND_IN = "\x1f"  # For a separator of several bytes.
_ISO = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d{1,6})?)?(Z|[-+]\d\d:\d\d)?)?")
_GROUPED = {
    ".": re.compile(r" *[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)? *"),
    ",": re.compile(r" *[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d+)? *"),
}
# Before version 3, the default may be wrong in the last digit.
_EXACT: dict[str, Any] = {"float_precision": "round_trip"} if pd.__version__[:2] == "2." else {}


def read_bulk(
    raw: bytes, split: Splitter, layout: Layout, options: ReadOptions, progress: Progress
) -> Iterator[Part]:
    reader = _BlockReader(split, layout, _find_form(split.separator, layout, options))

    def read(line: int, start: int, stop: int) -> list[Part]:
        return reader.read(raw[start:stop], line)

    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
    try:
        size = max(BLOCK_BYTES, BLOCK_BYTES * layout.width // 16)  # pandas pays for each column.
        jobs = [(block.stop, pool.submit(read, *block)) for block in cut(raw, size)]
        for stop, job in jobs:
            yield from job.result()
            progress(stop / len(raw))
    finally:
        pool.shutdown(cancel_futures=True)


def _find_form(separator: str, layout: Layout, options: ReadOptions) -> Form:
    """A column is left as text unless its first cells leave no doubt about how to read it."""
    samples = {place: [*map(str, cells_at(layout.sample, place))] for place in layout.kinds}
    known = options.decimal or shared_mark(samples.values())
    mark, numbers, dates, any_grouped = known or ".", [], dict[int, int](), False
    for place, cells in samples.items():
        others = [cell for cell in cells if not PLAIN[mark].fullmatch(cell)]
        grouped = [cell for cell in others if _GROUPED[mark].fullmatch(cell)]
        lengths = {len(cell) for cell in others if _ISO.fullmatch(cell)}
        rest = {c for c in set(others) - set(grouped) if not _ISO.fullmatch(c)}
        if any(cell_kind(cell) == layout.kinds[place] for cell in rest):
            continue
        if layout.kinds[place] == "date":
            dates |= {place: min(lengths)} if len(lengths) == 1 else {}
        elif len(rest) <= len(cells) // 10 and (
            options.decimal
            or (known and (not grouped or proven_marks(cells[:50])[mark] > 1))
            or (mark == "." and not may_be_grouped(cells, separator))
        ):
            numbers.append(place)
            any_grouped |= bool(grouped)
    thousands = ",."[mark == ","] if any_grouped else None
    words = {place: set(cells_at(layout.sample, place)) for place in range(layout.width)}
    categories = [
        place
        for place, cells in words.items()
        if place not in layout.kinds and len(cells) <= MAX_CATEGORIES
        if any(cell_kind(c) == "text" and str(c).lower() not in ("true", "false") for c in cells)
    ]
    one_byte = separator if separator.isascii() else _STAND_IN
    remarks = layout.has_comments and separator != SPACES
    return Form(one_byte, layout.width, numbers, dates, mark, thousands, categories, remarks)


@dataclass
class _BlockReader:
    split: Splitter
    layout: Layout
    form: Form
    was_irregular: bool = True  # Of the last block. It only saves an attempt that would fail.

    def read(self, block: bytes, line: int) -> list[Part]:
        if block.isspace():
            return []
        if self.form.numbers or self.form.dates:
            try:
                return [self._quickly(block, line)]
            except ValueError:  # Somewhere in it is a stray quote, or a cell such as 1-2.
                pieces = list(cut(block, max(len(block) // 8, _SMALLEST), line))
            if len(pieces) > 1:
                return [p for at, start, stop in pieces for p in self.read(block[start:stop], at)]
        return [self._carefully(self.split(lines_of(block, line)))]

    def _quickly(self, block: bytes, line: int) -> Part:
        form, text = self.form, block
        if form.separator != self.split.separator:
            if b'"' in block:
                raise ValueError
            text = block.replace(self.split.separator.encode(), form.separator.encode())
        columns = None if self.was_irregular else self._as_it_stands(text)
        if columns:
            screened = Screened(text, np.arange(len(columns[0])), {}, [])
        else:
            screened = screen(text, form)
            self.was_irregular = len(screened.text) < len(text)
            columns = self._parse(screened.text, len(screened.lines))
        grid = Grid(screened.lines + line, columns, odd=screened.odd)
        unsure = self._unsure(grid)
        wanted = sorted([*screened.irregular, *screened.lines[unsure].tolist()])
        if not wanted:
            return Part(grid, [])
        starts = np.flatnonzero(np.frombuffer(b"\n%s\n" % block, np.uint8) == NEWLINE)
        texts = ((line + at, block[starts[at] : starts[at + 1]].decode()) for at in wanted)
        others, wordy = self._carefully(self.split(pair for pair in texts if pair[1].strip()))
        both = Grid.join([grid, others])
        kept = np.delete(np.arange(len(grid.lines)), unsure)
        places = np.searchsorted(grid.lines[kept], others.lines)
        return Part(
            both.take(np.insert(kept, places, len(grid.lines) + np.arange(len(places)))), wordy
        )

    def _as_it_stands(self, text: bytes) -> list[Any] | None:
        """Most blocks need no screening: pandas refuses what it does not understand."""
        form, codes = self.form, np.frombuffer(text, np.uint8)
        if form.separator == SPACES or b"#" in text or not is_well_grouped(text, form):
            return None
        with suppress(ValueError, IndexError):
            columns = self._parse(text, int(np.count_nonzero(codes[:-1] == NEWLINE)) + 1)
            # It would also take "now" or a bare number for a date.
            dates = sum(np.count_nonzero(~np.isnat(columns[place])) for place in form.dates)
            if np.count_nonzero(np.isnan(columns[[*form.numbers, *form.dates][0]])) > 100:
                return None  # They may be blank lines, which the screen drops more quickly.
            if not dates or dates == np.count_nonzero((dash := codes == ord("-"))[3:] & dash[:-3]):
                return columns
        return None

    def _parse(self, text: bytes, count: int) -> list[Any]:
        form = self.form
        if not text:
            return self._carefully([]).grid.columns
        gaps: Any = {place: [""] for place in [*form.numbers, *form.dates]}
        texts = set(range(form.width)) - {*form.numbers, *form.dates}
        frame: pd.DataFrame = pd.read_csv(
            io.BytesIO(text),
            sep=form.separator,
            decimal=form.decimal,
            thousands=form.thousands,
            header=None,
            dtype=dict.fromkeys(texts, "object")
            | dict.fromkeys(form.categories, "category")
            | dict.fromkeys(form.numbers, "float64"),
            parse_dates=list(form.dates),
            date_format="ISO8601",
            keep_default_na=False,
            na_values=gaps,
            skipinitialspace=form.separator != SPACES and b" " in text,
            skip_blank_lines=False,
            low_memory=False,
            **_EXACT,
        )
        if frame.shape != (count, form.width) or b"\0" in text:
            raise ValueError
        # pandas leaves bad dates as text, and may make numbers or booleans of categories.
        if any(frame[place].dtype.kind != "M" for place in form.dates) or any(
            frame[place].cat.categories.dtype.kind != "O" for place in form.categories
        ):
            raise ValueError
        return [
            series.array
            if place in form.categories
            else series.to_numpy("datetime64[us]" if place in form.dates else None)
            for place, series in frame.items()
        ]

    def _unsure(self, grid: Grid) -> NDArray:
        """The rows above the data, and those that may be names: they have no values, or years."""
        place = [*self.form.numbers, *self.form.dates][0]
        values = grid.columns[place]
        unsure = np.isnan(values)
        if (
            place in self.form.numbers
            and (years := (values >= YEARS[0]) & (values <= YEARS[-1])).any()
        ):
            named = [to_number(cell, ".") for cell in cells_at(self.layout.header, place)]
            unsure |= years & (
                (np.diff(grid.lines, prepend=-1) > 1) | np.roll(unsure, 1) | np.isin(values, named)
            )
        rows = np.flatnonzero(unsure)
        for place in self.form.numbers:
            cells = grid.columns[place][rows]
            rows = rows[~((cells < YEARS[0]) | (cells > YEARS[-1]))]
        above = np.searchsorted(grid.lines, self.layout.sample[0].line)
        return np.union1d(np.arange(above), rows)

    def _carefully(self, rows: Iterable[Row]) -> Part:
        """With the columns of the same types as pandas gives."""
        part = gather(rows, self.layout, self.form.separator == SPACES)
        columns: list[Any] = part.grid.columns
        mark = self.form.decimal
        for place in [*self.form.numbers, *self.form.dates]:
            cells = columns[place].tolist()
            if place in self.form.dates:
                columns[place] = np.full(len(cells), "NaT", "datetime64[us]")
            else:
                plain = PLAIN[mark].fullmatch
                columns[place] = np.array(
                    [to_number(c, mark) if plain(c) else np.nan for c in cells]
                )
            gaps = np.flatnonzero(np.isnan(columns[place])).tolist()
            part.grid.odd[place] = {row: cells[row] for row in gaps if cells[row].strip()}
        for place in self.form.categories:
            columns[place] = pd.Categorical(columns[place])
        return part

"""Reads a large text in blocks: pandas takes the regular rows, and `gather` the others."""

import io
import os
import re
from collections.abc import Generator, Iterable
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
from gdviz.data.reading.lines import Block, cut, lines_of, start_of
from gdviz.data.reading.numbers import PLAIN, may_be_grouped, proven_marks, to_number
from gdviz.data.reading.screening import (
    FEW,
    Form,
    Screened,
    count_dates,
    glance,
    line_starts,
    screen,
)
from gdviz.data.reading.splitting import Splitter

BLOCK_BYTES = 2**20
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
) -> Generator[Part, None, None]:
    reader = _BlockReader(split, layout, _find_form(split.separator, layout, options))

    def read(block: Block) -> tuple[int, list[Part]]:
        return block.stop, reader.read(raw[block.start : block.stop], block.line)

    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
    try:
        # pandas pays for each column of each block, but a small block wastes less if irregular.
        size = BLOCK_BYTES * max(1, layout.width // 16, min(len(raw) // BLOCK_BYTES // 16, 2))
        blocks = cut(raw, size, line := layout.sample[0].line, start_of(raw, line))
        for stop, parts in pool.map(read, blocks):
            yield from parts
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
    was_messy: bool = False  # Of the last block. It only saves an attempt that would fail.

    def read(self, block: bytes, line: int) -> list[Part]:
        if block.isspace():
            return []
        if block[:4].isspace() or block[-4:].isspace():  # It may be part of a long blank stretch.
            line += block.count(b"\n", 0, len(block) - len(block.lstrip(b"\r\n")))
            block = block.strip(b"\r\n")
        if self.form.numbers or self.form.dates:
            try:
                return [self._quickly(block, line)]
            except ValueError:  # Somewhere in it is a stray quote, or a cell such as 1-2.
                pieces = list(cut(block, max(len(block) // 8, _SMALLEST), line))
            if len(pieces) > 1:
                return [p for at, start, stop in pieces for p in self.read(block[start:stop], at)]
        return [self._carefully(self.split(lines_of(block, line)))]

    def _quickly(self, block: bytes, line: int) -> Part:
        text = block if block.endswith(b"\n") else block + b"\n"
        if self.form.separator != self.split.separator:
            if b'"' in block:
                raise ValueError
            text = text.replace(self.split.separator.encode(), self.form.separator.encode())
        screened, columns = self._regular_rows(text)
        grid = Grid(screened.lines + line, columns, odd=screened.odd)
        unsure = self._unsure(grid)
        wanted = sorted([*screened.irregular, *screened.lines[unsure].tolist()])
        if not wanted:
            return Part(grid, [])
        starts = line_starts(block + b"\n")
        texts = ((line + at, block[starts[at] : starts[at + 1]].decode()) for at in wanted)
        others, wordy = self._carefully(self.split(pair for pair in texts if pair[1].strip()))
        kept = np.delete(np.arange(len(grid.lines)), unsure)
        places = np.searchsorted(grid.lines[kept], others.lines)
        order = np.insert(kept, places, len(grid.lines) + np.arange(len(places)))
        return Part(Grid.join([grid, others]).take(order), wordy)

    def _regular_rows(self, text: bytes) -> tuple[Screened, list[Any]]:
        """A glance is enough for most blocks, since pandas refuses what it cannot read."""
        if not self.was_messy and (seen := glance(text, self.form)):
            with suppress(ValueError, IndexError):
                columns = self._parse(seen)
                values = [columns[at] for at in [*self.form.numbers, *self.form.dates]]
                gaps = np.isnan(values[0]) & np.isnan(values[-1])
                dates = sum(np.count_nonzero(~np.isnat(columns[at])) for at in self.form.dates)
                # Many gaps may be blank lines, and pandas takes "now" or 2020 for a date.
                if np.count_nonzero(gaps) < FEW and (not dates or dates == count_dates(seen.text)):
                    return seen, columns
        screened = screen(text, self.form)
        self.was_messy = len(text) - len(screened.text) > FEW
        return screened, self._parse(screened)

    def _parse(self, rows: Screened) -> list[Any]:
        form, text = self.form, rows.text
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
        if frame.shape != (len(rows.lines), form.width) or b"\0" in text:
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
        """The rows that may be names: they have no values, or years."""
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
        return rows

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

"""Reads a Table from a file or from pasted cells."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from gdviz.common.errors import InputError
from gdviz.common.types import Progress, no_progress
from gdviz.data.options import SPACES, ReadOptions, check_size, separator_name
from gdviz.data.reading.assemble import assemble, part_of
from gdviz.data.reading.cells import Row
from gdviz.data.reading.dialect import SAMPLE_ROWS, Layout, find_layout, first_rows
from gdviz.data.reading.grid import Grid, gather
from gdviz.data.reading.splitting import (
    aligned_width,
    find_separator,
    lines_of,
    split_aligned,
    split_delimited,
)
from gdviz.data.reading.text import AnyPath, decode, read_bytes
from gdviz.data.reading.workbook import SIGNATURES, Workbook
from gdviz.data.table import Table

HEAD_BYTES = 200_000
_AUTOMATIC = ReadOptions()
# A quoted first cell and then a bare number, as R writes rows.
_ROW_NAME = re.compile(r'"[^"]*"(?:[ \t,;]+"[^"]*")*+[ \t,;]+[-\d]')


def read_table(
    path: AnyPath, options: ReadOptions = _AUTOMATIC, progress: Progress = no_progress
) -> Table:
    path = Path(path)
    progress(0)
    head = read_bytes(path, HEAD_BYTES)
    if head.startswith(SIGNATURES):
        return _read_workbook(Workbook(path), options, progress)
    if len(head) == HEAD_BYTES and (table := _read_large(path, head, options, progress)):
        return table
    text, encoding = decode(path.name, read_bytes(path), options.encoding)
    return _read_text_table(path.name, text, replace(options, encoding=encoding), progress)


def read_pasted(text: str, options: ReadOptions = _AUTOMATIC) -> Table:
    name = "The pasted text"
    check_size(name, len(text))
    return _read_text_table(name, text.removeprefix("\ufeff"), options, no_progress)


def _read_large(path: Path, head: bytes, options: ReadOptions, progress: Progress) -> Table | None:
    """The quick way, which gives None when the start of the file does not speak for the rest."""
    from gdviz.data.reading.bulk import (
        read_bulk,  # A small file is read before pandas could be imported.
    )

    whole_lines = head[: max(head.rfind(b"\n"), head.rfind(b"\r")) + 1]
    if b"\0" in head:
        whole_lines = head  # In UTF-16 a line end is not one byte.
    with suppress(InputError):
        text, encoding = decode(path.name, whole_lines, options.encoding)
        if text.isascii() and len(text) == len(whole_lines) and not options.encoding:
            encoding = "utf-8"  # The rest may not be ASCII, and this one fails where it is wrong.
        _, layout, options = _open_text(path.name, text, replace(options, encoding=encoding))
        if grid := read_bulk(path, layout, options, part_of(progress, 0, 0.5)):
            return _finish(path.name, grid, layout, options, progress)
    return None


def _read_text_table(name: str, text: str, options: ReadOptions, progress: Progress) -> Table:
    rows, layout, options = _open_text(name, text, options)
    last_line = max(text.count("\n"), text.count("\r")) + 1
    aligned = options.separator_character == SPACES
    grid = gather(rows, layout, aligned, last_line, part_of(progress, 0, 0.5))
    return _finish(name, grid, layout, options, progress)


def _open_text(
    name: str, text: str, options: ReadOptions
) -> tuple[Iterator[Row], Layout, ReadOptions]:
    numbered = enumerate(lines_of(text), 1)
    start = options.header_row or 0
    wanted = ((at, line) for at, line in numbered if at >= start and not line.isspace())
    sample = dict(islice(wanted, SAMPLE_ROWS))
    lines = list(sample.values())
    separator = options.separator_character or find_separator(lines)
    options = replace(options, separator=separator_name(separator), sheet=None)
    if separator == SPACES:
        rows = split_aligned(lines_of(text), aligned_width(lines))
    else:
        rows = split_delimited(name, lines_of(text), separator)
    first = first_rows(rows, options)
    quoted_lines = frozenset(at for at, line in sample.items() if _ROW_NAME.match(line))
    return chain(first, rows), find_layout(name, first, options, quoted_lines), options


def _read_workbook(book: Workbook, options: ReadOptions, progress: Progress) -> Table:
    """The chosen sheet, or else the first that has something to fit."""
    names = [book.find(options.sheet)] if options.sheet is not None else book.visible
    tables, errors = [], []
    for sheet in names:
        try:
            rows, last_line = book.rows(sheet)
            chosen = replace(options, sheet=sheet, separator=None, encoding=None)
            first = first_rows(rows, chosen)
            layout = find_layout(book.name, first, chosen)
            grid = gather(chain(first, rows), layout, False, last_line, part_of(progress, 0, 0.5))
            table = replace(_finish(book.name, grid, layout, chosen, progress), sheets=book.sheets)
        except InputError as error:
            errors.append(error)
            continue
        if len(table.numeric) > 1 and len(table.lines) > 1:
            return table
        tables.append(table)
    if tables:
        return tables[0]
    raise errors[0] if errors else InputError(f"{book.name} has no sheet of cells.")


def _finish(
    name: str, grid: Grid, layout: Layout, options: ReadOptions, progress: Progress
) -> Table:
    if not layout.doubt:
        options = replace(options, header_row=layout.header_line)
    second_half = part_of(progress, 0.5, 1)
    return assemble(name, grid, layout.labels, options, second_half, layout.sample, layout.doubt)

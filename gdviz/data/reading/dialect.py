"""Works out from the first rows where the data starts and what its columns are called."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, reduce

import numpy as np

from gdviz.common.errors import InputError
from gdviz.data.column import ID_NAME, Kind, counts_rows, quoted, shown
from gdviz.data.doubt import Doubt
from gdviz.data.options import SPACES, ReadOptions, check_width
from gdviz.data.reading.cells import (
    Row,
    cells_at,
    column_kind,
    commonest,
    filled_width,
    is_blank,
    is_comment,
    is_empty,
    with_values,
)
from gdviz.data.reading.header import Header, HeaderFinder, may_be_names, with_groups
from gdviz.data.reading.numbers import to_number

SAMPLE_ROWS = 200
_ROWS_JUDGED = 50
_NAMES_A_LABEL = re.compile(
    r".*(name|label|country|state|city|region|item|sample|subject|model|date|time|month|day).*",
    re.IGNORECASE,
)
_UNIT = re.compile(r"[(\[].*[)\]]|\w{1,3}/\w{1,3}|°.?|%|deg.?|sec|[kcm][gm]")
_SPLIT = re.compile(r"[^\w,]*\d{1,3},\d{3}(\.\d+)?")


@dataclass(frozen=True)
class Layout:
    labels: list[list[str]]  # For each column, its cell in each header row.
    header: list[Row]
    kinds: dict[int, Kind]  # The columns that hold numbers or dates in the first rows.
    sample: list[Row]  # The first rows of data.
    has_comments: bool  # False when # is just how the first column's cells begin.
    doubt: Doubt | None

    @property
    def width(self) -> int:
        return len(self.labels)

    @property
    def header_line(self) -> int:
        return self.header[0].line if self.header else 0


def first_rows(rows: Iterator[Row], options: ReadOptions) -> list[Row]:
    """Takes enough rows from the iterator to judge by."""
    taken: list[Row] = []
    telling = 0
    for row in rows:
        if row.line >= (options.header_row or 0) and not is_blank(row.cells):
            taken.append(row)
            telling += not is_comment(row.cells)
        if telling == SAMPLE_ROWS or len(taken) == 10 * SAMPLE_ROWS:
            break
    return taken


def find_layout(
    name: str, first: list[Row], options: ReadOptions, quoted_lines: frozenset[int] = frozenset()
) -> Layout:
    """quoted_lines are those that start with a quote and are not quoted throughout."""
    if options.header_row and (not first or first[0].line != options.header_row):
        raise InputError(f"{name} has no column names on line {options.header_row}.")
    if not first:
        raise InputError(f"{name} is empty.")
    has_comments = sum(not is_comment(row.cells) for row in first) > 1
    rows = [row for row in first if not (has_comments and is_comment(row.cells))]
    # Data has values, unlike footnotes, and comes later than titles.
    points = with_values(rows[-2 * _ROWS_JUDGED :]) or rows[1:] or rows
    typical = points[len(points) // 2 :] if len(points) > 3 else points
    width = commonest(len(row.cells) for row in points)
    check_width(name, max(filled_width(row.cells[:width]) for row in typical))
    kinds = {place: column_kind(cells_at(typical, place)) for place in range(width)}
    kinds = {place: kind for place, kind in kinds.items() if kind != "text"}

    finder = HeaderFinder(rows, kinds, width, options.separator_character == SPACES)
    if options.header_row:
        header = finder.given(_uncommented(first[0], rows[-1], width, options))
    else:
        header = finder.absent() if options.header_row == 0 else finder.find()
    if not header.rows and options.header_row is None:
        header = _commented_header(first, header, rows[-1], width, options)
    sample = [row for row in rows if row.line >= header.first_data_line]
    if not sample:
        raise InputError(f"{name} has no rows of numbers.")

    labelled_pair = len(sample) == 2 and len(kinds) == width - 1 > 3 and 0 not in kinds
    if labelled_pair and not header.rows and options.header_row is None:
        raise InputError(f"{name} has its data in two rows: transpose it into two columns.")

    names = [[shown(cell).strip() for cell in row.cells] for row in header.rows] or [[]]
    doubt = header.doubt
    if names[0][:1] == ["#"] and filled_width(names[0]) == width + 1:
        names[0] = names[0][1:]  # It marks the line, and names no column.
    if 0 < len(names[0]) < width and options.separator_character == ",":
        explained = bool(options.extra_field or quoted_lines)
        _refuse_split_numbers(name, sample, len(names[0]), explained)
    if len(names[0]) == width - 1 > 0:
        extra = options.extra_field or _extra_field(names[0], sample, kinds, quoted_lines, options)
        if extra == "first":
            names = [["row name", *names[0]], *(["", *cells][-width:] for cells in names[1:])]
        elif extra is None:
            doubt = _doubt_about_extra_field(names[0], sample[0])
    elif options.separator_character == SPACES and len(names[0]) != width:
        names = [[]]  # Which words belong together is unknown, and a wrong name misleads.
    width = max(width, filled_width(names[0]))
    if len(names) > 1:
        names.insert(0, reduce(with_groups, names))
    labels = [[cells[at] if at < len(cells) else "" for cells in names] for at in range(width)]
    return Layout(labels, header.rows, kinds, sample, has_comments, doubt)


def _refuse_split_numbers(name: str, sample: list[Row], named: int, explained: bool) -> None:
    """Rows longer than the header may be 46,005 or 1,5 without the quotes that they need."""

    @cache
    def could_be_thousands(at: int) -> bool:
        pairs = zip(cells_at(sample, at - 1), cells_at(sample, at), strict=True)
        return all(tail == "" or _SPLIT.fullmatch(f"{head},{tail}") for head, tail in pairs)

    for row in sample:
        cells = [*map(str, row.cells)]
        thousands = any(
            cell and (cell[0] == "0" or not explained) and could_be_thousands(at)
            for at, cell in enumerate(cells[1:], 1)
        )
        decimals = len(cells) == 2 * named > 2 and "".join(cells).replace("-", "").isdecimal()
        if thousands or decimals:
            raise InputError(
                f"Line {row.line} of {name} has more fields than the header, as if commas also"
                " marked thousands or decimals: put such numbers in quotes, or name every column."
            )


def _uncommented(row: Row, data: Row, width: int, options: ReadOptions) -> Row:
    """The names in a comment, whose writer may not have used the data's separator."""
    if not is_comment(row.cells):
        return row
    cells = [str(row.cells[0]).lstrip("# "), *map(str, row.cells[1:])]
    readings = [re.split(r"\s*[,;]\s*", " ".join(cells)), cells]
    if options.separator_character in (SPACES, "\t"):
        words = " ".join(cells).split()
        readings += [words, ["#", *words] if str(data.cells[0]).isdecimal() else words]
    return Row(row.line, next((names for names in readings if len(names) == width), cells))


def _commented_header(
    first: list[Row], absent: Header, data: Row, width: int, options: ReadOptions
) -> Header:
    """NumPy and gnuplot write the names as the last comment. Others add units or a rule."""
    found: list[Row] = []
    for row in reversed([row for row in first if row.line < absent.first_data_line]):
        names = _uncommented(row, data, width, options)
        if not re.search(r"\w", "".join(map(str, row.cells))):
            continue
        fits = is_comment(row.cells) and len(names.cells) == width
        if not fits or not (column_kind(names.cells) == "text" or may_be_names(names.cells)):
            break
        if found and not any(_UNIT.fullmatch(str(cell).strip()) for cell in found[0].cells):
            break
        found = [names, *found, *[row] * (len(row.cells) == width)]  # The # may be in a name.
    return Header(found, absent.first_data_line) if found else absent


def _extra_field(
    names: list[str],
    sample: list[Row],
    kinds: dict[int, Kind],
    quoted_lines: frozenset[int],
    options: ReadOptions,
) -> str | None:
    """Which field of a row the header has no name for, or None if it could be either."""
    firsts, lasts = cells_at(sample, 0), cells_at(sample, len(names))
    if len(set(firsts)) < len(firsts) or 2 * sum(map(is_empty, lasts)) > len(lasts):
        return "last"
    names_a_label = ID_NAME.fullmatch(names[0]) or _NAMES_A_LABEL.fullmatch(names[0])
    if names_a_label and kinds.get(0) != "number" and 1 in kinds:
        return "last"
    if sample[0].line in quoted_lines or (0 not in kinds and len(names) in kinds):
        return "first"
    counts = counts_rows(np.array([to_number(cell, ".") for cell in firsts]))
    if options.separator_character == SPACES and (counts or 0 not in kinds):
        return "first"
    return None if counts and len(names) in kinds and not names_a_label else "last"


def _doubt_about_extra_field(names: list[str], row: Row) -> Doubt:
    return Doubt(
        f"Line {row.line} has one field more than the header: is its"
        f" {quoted(shown(row.cells[0]))} a row name or the column {quoted(names[0])}?",
        "extra_field",
        {"first": "a row name", "last": "the last field has no name"},
    )

"""Tells the rows that name the columns from the titles above and the data below."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, takewhile, zip_longest

from gdviz.data.column import Kind, quoted, shown
from gdviz.data.doubt import Doubt
from gdviz.data.reading.cells import Row, cell_kind, cells_at, filled_width, is_empty, is_value
from gdviz.data.reading.numbers import Cell, to_number

YEARS = range(1800, 2101)
_KEY = re.compile(r".*[:：]|(title|source|author|created|exported|notes?)\b.*", re.IGNORECASE)


@dataclass(frozen=True)
class Header:
    rows: list[Row]  # The names first, then any units or second header.
    first_data_line: int
    doubt: Doubt | None = None


class HeaderFinder:
    """Judges each row by the columns that hold values: data fits them, and labels do not."""

    def __init__(self, rows: list[Row], kinds: dict[int, Kind], width: int, aligned: bool) -> None:
        self.rows, self.kinds, self.width, self.aligned = rows, kinds, width, aligned

    def find(self) -> Header:
        above = list(takewhile(lambda row: not self._is_data(row), self.rows))
        top = self.rows[len(above) : len(above) + 2]
        if (
            top[1:]
            and may_be_names(top[0].cells)
            and len(self._misfits(top[1])) == len(self.kinds) > 2
        ):
            above += top  # Years over the names.
        below = self.rows[len(above) :]
        if not below or not self.kinds:
            titled = (row for row in self.rows if filled_width(row.cells) >= min(self.width, 2))
            start = next(titled, self.rows[0])
            return self.given(start) if not self._fits(start) else self.absent()
        labels = [row for row in above if self._is_labels(row)]
        if not any(len(self._misfits(row)) == len(self.kinds) for row in labels):
            if late := self._labels_after_metadata(below):
                return self._under_groups(self.given(late))
            verdict = self._numbers_are_names(below[0], below[1:])
            if verdict:
                return self.given(below[0])
            if verdict is None and not labels:
                return Header([], below[0].line, _doubt_about(below[0]))
        if not labels:
            return self.absent()
        block = [labels.pop()]
        while labels and labels[-1].line == block[0].line - self._height(labels[-1]):
            block.insert(0, labels.pop())
        return self._under_groups(self.given(max(block, key=self._merit)))

    def given(self, names: Row) -> Header:
        below = [row for row in self.rows if row.line > names.line]
        units = list(takewhile(self._is_units, below))
        return Header([names, *units], [names, *units][-1].line + 1)

    def _under_groups(self, header: Header) -> Header:
        """The row above is part of the header if the names repeat, or leave some to it."""
        names = header.rows[0].cells
        filled = [cell for cell in names if not is_empty(cell)]
        for above in (row for row in self.rows if row.line == header.rows[0].line - 1):
            tops = [at for at, cell in enumerate(above.cells[: len(names)]) if not is_empty(cell)]
            lacking = len(set(filled)) < len(filled) or any(is_empty(names[at]) for at in tops)
            placed = not self.aligned or len(above.cells) == len(names)  # Spaces hide empty cells.
            if lacking and placed and len(tops) > 1 and not _is_key(above):
                return Header([above, *header.rows], header.first_data_line)
        return header

    def absent(self) -> Header:
        return Header([], next(filter(self._fits, self.rows), self.rows[0]).line)

    def _valued(self, row: Row) -> dict[int, Cell]:
        return {place: row.cells[place] for place in self.kinds if place < len(row.cells)}

    def _fits(self, row: Row) -> list[int]:
        return [at for at, cell in self._valued(row).items() if cell_kind(cell) == self.kinds[at]]

    def _misfits(self, row: Row) -> list[int]:
        cells = self._valued(row).items()
        return [at for at, cell in cells if cell_kind(cell) not in (self.kinds[at], "gap")]

    def _is_data(self, row: Row) -> bool:
        return len(self._fits(row)) >= max(min(2, len(self.kinds)), len(self._misfits(row)) + 1)

    def _is_labels(self, row: Row) -> bool:
        misfits = self._misfits(row)
        numbers = [at for at in self._fits(row) if not is_year(row.cells[at])]
        is_title = filled_width(row.cells) == 1 < self.width
        is_key = _is_key(row) and self.width > 2
        return len(misfits) > len(numbers) and not is_title and not is_key

    def _is_units(self, row: Row) -> bool:
        return bool(self._misfits(row)) and not self._fits(row)

    def _merit(self, row: Row) -> tuple[bool, int, bool]:
        named = sum(not is_empty(cell) for cell in self._valued(row).values())
        return not _is_key(row), named, filled_width(row.cells) <= self.width

    def _height(self, row: Row) -> int:
        return 1 + sum(str(cell).count("\n") for cell in row.cells)

    def _labels_after_metadata(self, rows: list[Row]) -> Row | None:
        """Lines such as "Range,0,100" look like data until a full header follows them."""
        for row in rows[: len(rows) // 2 + 1]:
            if cell_kind(row.cells[0]) != "text":
                break
            distinct = len(set(self._valued(row).values()))
            if len(self._misfits(row)) == distinct == len(self.kinds) > 1:
                return row
        return None

    def _numbers_are_names(self, row: Row, below: list[Row]) -> bool | None:
        """Whether a row is a header of years, or pandas' 0, 1, 2. None if it could be either."""
        places = [at for at in self._fits(row) if self.kinds[at] == "number"]
        names = [to_number(row.cells[at], ".") for at in places]
        steps = {after - before for before, after in pairwise(names)}
        columns = [cells_at(below, at) for at in places]
        if not steps or not below:
            return False
        if all(is_year(row.cells[at]) for at in places):
            if not (min(steps) > 0 or max(steps) < 0) or all(map(is_year, columns[0])):
                return False
            if not any(is_year(cell) for column in columns for cell in column):
                return True
            if max(map(abs, steps)) > 10:
                return False
            return True if len(names) > 2 or self._misfits(row) else None
        if names[0] in (0, 1) and steps == {1}:
            if self._misfits(row) or (names[0] == 0 and 0 in self.kinds and is_empty(row.cells[0])):
                return True
            whole = any(shown(cell).strip().isdecimal() for column in columns for cell in column)
            return None if names[0] == 0 and not whole else False
        return False


def may_be_names(cells: Sequence[Cell]) -> bool:
    return all(map(is_year, filter(is_value, cells)))


def with_groups(upper: list[str], lower: list[str]) -> list[str]:
    """Names such as "2019 Min", where a cell of the upper row stands over several columns."""
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    groups = list(accumulate((top for top, _ in pairs), lambda left, top: top or left, initial=""))[
        1:
    ]
    spans = Counter(group for group, (_, name) in zip(groups, pairs, strict=True) if name)
    return [
        f"{group} {name}" if group and name and spans[group] > 1 else top or name
        for group, (top, name) in zip(groups, pairs, strict=True)
    ]


def _is_key(row: Row) -> bool:
    """Whether a row reads like "Author, Ann"."""
    return filled_width(row.cells) == 2 and bool(_KEY.fullmatch(str(row.cells[0]).strip()))


def is_year(cell: Cell) -> bool:
    text = shown(cell).strip()
    return len(text) == 4 and text.isdecimal() and int(text) in YEARS


def _doubt_about(row: Row) -> Doubt:
    cells = quoted(", ".join(map(shown, row.cells)))
    return Doubt(
        f"Is line {row.line}, {cells}, the column names or data?",
        "header_row",
        {str(row.line): "column names", "0": "data"},
    )

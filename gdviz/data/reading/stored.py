"""A column's cells, held so that each distinct text, or each shape of text, is parsed once."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdviz.common.types import Floats, Ints, Progress
from gdviz.data.column import quoted, shown
from gdviz.data.notes import named_lines

_CELLS_JUDGED = 100
_BATCH = 50_000
_TO_ONES = bytes.maketrans(b"0123456789", b"1" * 10)
_NOT_DIGITS = bytes(set(range(256)) - set(b"0123456789"))


class Cells:
    """Each row has a number, or else a code that is its place in `texts`."""

    def __init__(self, name: str, lines: Ints, column: Any, odd: dict[int, str]) -> None:
        self.name, self.lines = name, lines
        self.numbers: Floats | None = None
        self.moments: NDArray | None = None
        self.rows: Any = slice(None)  # Those that have a text.
        self.codes: Ints | slice = slice(None)
        if hasattr(column, "categories"):
            self.texts, self.codes = [*map(str, column.categories.tolist()), ""], column.codes
            return
        if column.dtype == object and len(column) >= _BATCH and len(set(column[:4000])) < 3000:
            distinct, codes = numbered(column)
            if _all_text(distinct):
                self.texts, self.codes = distinct, codes
                return
        if column.dtype == object:
            self.texts = column.tolist()
            if _all_text(self.texts):
                return
            odd = {row: cell for row, cell in enumerate(self.texts) if isinstance(cell, str)}
            column = column.copy()
            column[list(odd)] = np.nan
        if column.dtype.kind == "M":
            self.moments = column.astype("M8[us]", copy=False)
            column = np.where(np.isnat(column), np.nan, self.moments.view(np.int64))
        self.numbers = np.asarray(column, float)
        self.rows, self.texts = np.array(sorted(odd), int), [odd[row] for row in sorted(odd)]

    def by_row(self, by_text: NDArray, others: Any = np.nan) -> NDArray:
        if isinstance(self.rows, slice):
            return by_text[self.codes]
        spread = np.full(len(self.lines), others, by_text.dtype)
        spread[self.rows] = by_text
        return spread

    def text(self, row: int) -> str:
        if isinstance(self.rows, slice):
            return self.texts[row if isinstance(self.codes, slice) else self.codes[row]]
        at = int(self.rows.searchsorted(row))
        if at < len(self.rows) and self.rows[at] == row:
            return self.texts[at]
        if self.moments is not None:
            return str(np.datetime_as_string(self.moments[row], "auto")).replace("NaT", "")
        return "" if self.numbers is None else shown(self.numbers[row])

    def unread(self, values: Floats) -> dict[int, str]:
        """By row, the text of each gap that has any."""
        rows = np.flatnonzero(np.isnan(values))
        if self.numbers is None:
            places = rows if isinstance(self.codes, slice) else self.codes[rows]
            texts = zip(rows.tolist(), map(self.texts.__getitem__, places.tolist()), strict=True)
        else:
            had = rows[~np.isnan(self.numbers[rows])] if self.moments is None else rows[:0]
            numbers, places = np.unique(self.numbers[had], return_inverse=True)
            written = np.array([*map(shown, numbers.tolist())], object)[places].tolist()
            lost = np.flatnonzero(np.isnan(values[self.rows]))
            written += map(self.texts.__getitem__, lost.tolist())
            texts = zip(np.append(had, self.rows[lost]).tolist(), written, strict=True)
        return {row: text for row, text in texts if text.strip()}

    @cached_property
    def sample(self) -> list[str]:
        """Cells from all over the column, and from the filled ones if most are empty."""
        cells = [*map(self.text, spread(range(len(self.lines))))]
        if 2 * cells.count("") > len(cells):
            filled = self.by_row(np.array(self.texts, object) != "", False)
            filled |= self.numbers is not None and ~np.isnan(self.numbers)
            return [*map(self.text, spread(np.flatnonzero(filled)))]
        return cells

    def place(self, row: int) -> str:
        return f"{quoted(self.text(row))} (line {self.lines[row]}, column {quoted(self.name)})"

    def where(self, rows: Ints | None = None) -> str:
        lines = named_lines(self.lines if rows is None else self.lines[rows])
        return f"In {quoted(self.name)} ({lines})"


def _all_text(cells: list[Any]) -> bool:
    try:
        "".join(cells)  # Several times quicker than asking each.
    except TypeError:
        return False
    return True


def spread(items: Any) -> Any:
    return items[:: len(items) // _CELLS_JUDGED | 1]


def numbered(items: Sequence[Any] | NDArray) -> tuple[list[Any], Ints]:
    """The distinct items, and each item's place among them."""
    if len(items) >= _BATCH:
        import pandas as pd  # A small file is read before pandas could be imported.

        array = items if isinstance(items, np.ndarray) else np.fromiter(items, object, len(items))
        codes, distinct = pd.factorize(array, use_na_sentinel=False)
        return distinct.tolist(), codes
    places = {item: place for place, item in enumerate(dict.fromkeys(items))}
    return list(places), np.fromiter(map(places.__getitem__, items), int, len(items))


def by_shape(texts: list[str], progress: Progress) -> Iterator[tuple[str, Ints, NDArray]]:
    """Each shape, such as "11.1 kg", with the places of its texts and a row of digits for each."""
    for start in range(0, len(texts), _BATCH):
        progress(start / len(texts))
        batch = texts[start : start + _BATCH]
        joined = "\0".join(batch)
        if joined.count("\0") >= len(batch):
            joined = "\0".join(text.replace("\0", "?") for text in batch)
        raw = joined.encode(errors="replace") + b"\0"
        digits = np.frombuffer(raw.translate(None, _NOT_DIGITS), np.uint8) - ord("0")
        masked = raw.translate(_TO_ONES)
        first = masked[: masked.index(0) + 1]
        if len(first) * len(batch) == len(masked) and masked == first * len(batch):
            yield first[:-1].decode(), start + np.arange(len(batch)), digits.reshape(len(batch), -1)
            continue
        shapes, codes = numbered(masked.split(b"\0")[:-1])
        counts = np.array([shape.count(b"1") for shape in shapes])
        ends = counts[codes].cumsum()
        groups = np.split(codes.astype(np.uint16).argsort(stable=True), np.bincount(codes).cumsum())
        for shape, count, places in zip(shapes, counts, groups, strict=False):
            yield shape.decode(), start + places, digits[ends[places, None] + np.arange(-count, 0)]


def whole(digits: NDArray) -> Floats:
    """The number that each row of digits spells, exact up to 15 of them."""
    return digits @ 10.0 ** np.arange(digits.shape[1])[::-1]

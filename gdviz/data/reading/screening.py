"""Finds, with no loop over its rows, what in a block of text pandas can be trusted with."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gdviz.common.types import Ints
from gdviz.data.options import SPACES
from gdviz.data.reading.lines import NEWLINE, QUOTE, RETURN, SPACE

Mask = NDArray[np.bool_]
Codes = NDArray[np.uint8]
FEW = 100


@dataclass(frozen=True)
class Form:
    """How a regular row is written."""

    separator: str
    width: int
    numbers: list[int]  # The columns of plain numbers.
    dates: dict[int, int]  # The columns of ISO dates, and how many bytes each date takes.
    decimal: str
    thousands: str | None
    categories: list[int]  # The columns of text that have few values.
    skips_remarks: bool


@dataclass(frozen=True)
class Screened:
    text: bytes  # The regular rows, with their odd cells emptied.
    lines: Ints  # Of those rows, from 0.
    odd: dict[int, dict[int, str]]
    irregular: list[int]  # The lines of the other rows.


def glance(text: bytes, form: Form) -> Screened | None:
    """Sets aside the few lines that have a # or a letter among numbers. None if that won't do."""
    codes = np.frombuffer(text, np.uint8)
    if form.separator == SPACES or not _is_well_grouped(codes, form):
        return None
    lettered = len(form.numbers) == form.width and codes.max() > ord(";")
    if not lettered and b"#" not in text:
        return Screened(text, np.arange(np.count_nonzero(codes == NEWLINE)), {}, [])
    marks = codes == ord("#")
    if lettered:
        marks |= (codes > ord(";")) & (codes | 32 != ord("e")) & (codes != ord(form.separator))
    starts = line_starts(text)
    marked = np.unique(np.searchsorted(starts, np.flatnonzero(marks), "right") - 1)
    if len(marked) > FEW or (len(marked) and b'"' in text):
        return None
    spans = zip(starts[marked].tolist(), starts[marked + 1].tolist(), strict=True)
    remarks = [
        form.skips_remarks and text[a] == ord("#") and ord(form.separator) not in text[a:b]
        for a, b in spans
    ]
    rest = _without(text, [starts[marked], starts[marked + 1]])
    lines = np.delete(np.arange(len(starts) - 1), marked)
    return Screened(rest, lines, {}, marked[~np.array(remarks, bool)].tolist())


def line_starts(text: bytes) -> Ints:
    return np.flatnonzero(np.frombuffer(b"\n" + text, np.uint8) == NEWLINE)


def count_dates(text: bytes) -> int:
    codes = np.frombuffer(text, np.uint8)
    dash, digit = codes == ord("-"), _digits(codes)
    return int(np.count_nonzero(dash[3:] & (dash & digit(-1) & digit(1) & digit(2))[:-3]))


def screen(text: bytes, form: Form) -> Screened:
    """Raises ValueError if stray quotes hide where the cells end."""
    if form.separator == SPACES:
        text = _squeezed(np.frombuffer(text, np.uint8)).tobytes()
    codes = np.frombuffer(text, np.uint8)
    newline = codes == NEWLINE
    is_end = newline | (codes == ord(form.separator))
    if b'"' in text:
        is_end &= ~_quoted(codes, is_end)
    # Cell i lies between edges i and i + 1, and row i has the cells from firsts[i] on.
    edges = np.flatnonzero(np.concatenate([[True], is_end]))
    firsts = np.flatnonzero(np.concatenate([[True], newline]).take(edges))
    counts, lines = np.diff(firsts), np.arange(len(firsts))
    regular = counts == form.width
    if np.count_nonzero(newline) > len(counts):
        lines = np.searchsorted(np.flatnonzero(newline), edges[firsts])
        regular &= np.diff(lines) == 1
    if b"#" in text:
        cells = np.searchsorted(edges, np.flatnonzero(codes == ord("#")), "right") - 1
        rows = np.searchsorted(firsts, cells, "right") - 1
        regular[rows[firsts[rows] == cells]] = False

    # A row of nothing but separators, or a comment that has none, needs no second look.
    others = np.flatnonzero(~regular)
    starts = edges[firsts]
    blank = np.diff(starts) - (codes[starts[1:] - 2] == RETURN if RETURN in text else 0) <= counts
    remark = (counts[others] == 1) & (codes[starts[others]] == ord("#")) & form.skips_remarks
    careful = others[~(blank[others] | remark)]
    regular &= ~blank

    odd: dict[int, dict[int, str]] = {}
    foreign = ~(is_end | _in_numbers(text, form))
    cuts = [starts[:-1][~regular], starts[1:][~regular]]
    first_cells = firsts[:-1][regular]
    for place, is_odd in _odd_cells(codes, foreign, edges, first_cells, form):
        rows = np.flatnonzero(is_odd)
        cuts += [edges[first_cells[rows] + place], edges[first_cells[rows] + place + 1] - 1]
        spans = zip(rows.tolist(), cuts[-2].tolist(), cuts[-1].tolist(), strict=True)
        odd[place] = {row: _cell(text[start:stop]) for row, start, stop in spans}
    spans_of_lines = zip(lines[careful].tolist(), lines[careful + 1].tolist(), strict=True)
    irregular = [line for span in spans_of_lines for line in range(*span)]
    return Screened(_without(text, cuts), lines[:-1][regular], odd, irregular)


def _without(text: bytes, cuts: list[Ints]) -> bytes:
    """The cuts are the starts and stops of spans that do not overlap."""
    bounds = [0, *np.sort(np.concatenate(cuts)).tolist(), len(text)]
    return b"".join(
        [text[start:stop] for start, stop in zip(bounds[::2], bounds[1::2], strict=True)]
    )


def _odd_cells(
    codes: Codes, foreign: Mask, edges: Ints, first_cells: Ints, form: Form
) -> Iterator[tuple[int, Mask]]:
    """For each column of values, the rows where it holds something else."""
    if foreign.any():
        if np.count_nonzero(foreign) > len(edges) // 16:
            is_odd = np.logical_or.reduceat(foreign, edges[:-1])
        else:
            is_odd = np.zeros(len(edges), bool)
            is_odd[np.searchsorted(edges, np.flatnonzero(foreign), "right") - 1] = True
        yield from ((place, is_odd[first_cells + place]) for place in form.numbers)
    for place, usual in form.dates.items():
        start, stop = edges[first_cells + place], edges[first_cells + place + 1] - 1
        length = stop - start - (codes[stop - 1] == RETURN) - (codes[start] == SPACE)
        yield place, (length != usual + 2 * (codes[start] == QUOTE)) & (length > 0)


def _in_numbers(text: bytes, form: Form) -> Mask:
    """The bytes that may be part of a number."""
    codes = np.frombuffer(text, np.uint8)
    digit = _digits(codes)
    signs = (codes == ord("-")) | (codes == ord("+")) | (codes == ord(form.decimal))
    allowed = digit(0) | (signs & digit(1))
    for padding in (QUOTE, SPACE, RETURN):
        if padding in text:
            allowed |= codes == padding
    allowed[:-1] |= signs[:-1] & signs[1:] & digit(2)[:-1]
    if b"e" in text or b"E" in text:
        allowed[:-1] |= ((codes | 32 == ord("e")) & digit(-1))[:-1] & (signs | digit(0))[1:]
    return allowed | _groups_digits(codes, form.thousands) if form.thousands else allowed


def _is_well_grouped(codes: Codes, form: Form) -> bool:
    """pandas ignores a thousands mark wherever it is, and would take 1,5 for 15."""
    if not form.thousands:
        return True
    marks = (codes == ord(form.thousands)) & ~_groups_digits(codes, form.thousands)
    if form.thousands == form.separator:
        marks &= _after_odd_count(codes == QUOTE)
    return not marks.any()


def _groups_digits(codes: Codes, mark: str) -> Mask:
    digit = _digits(codes)
    before = digit(-1) & ~(digit(-2) & digit(-3) & digit(-4))
    before[1:] &= (codes[:-1] != ord("0")) | digit(-2)[1:]
    return (codes == ord(mark)) & before & digit(1) & digit(2) & digit(3) & ~digit(4)


def _digits(codes: Codes) -> Callable[[int], Mask]:
    """Gives, for each byte, whether there is a digit so many places after it."""
    digits = np.zeros(len(codes) + 8, bool)
    np.less(codes - ord("0"), 10, out=digits[4:-4])
    return lambda offset: digits[4 + offset : len(codes) + 4 + offset]


def _after_odd_count(marks: Mask) -> Mask:
    """A running exclusive or, taken eight marks at a time."""
    bits = np.packbits(marks)
    for shift in (1, 2, 4):
        bits ^= bits >> shift
    bits[1:] ^= np.bitwise_xor.accumulate(bits[:-1] & 1) * np.uint8(255)
    return np.unpackbits(bits, count=len(marks)).view(bool)


def _quoted(codes: Codes, is_end: Mask) -> Mask:
    is_quote = codes == QUOTE
    inside = _after_odd_count(is_quote)
    may_open = np.roll(is_end | is_quote, 1) | (np.roll(is_end, 2) & np.roll(codes == SPACE, 1))
    if inside[-1] or (is_quote & inside & ~may_open).any():
        raise ValueError
    return inside


def _squeezed(codes: Codes) -> Codes:
    """With one space between cells, and none around a row."""
    gap = (codes == SPACE) | (codes == ord("\t")) | (codes == RETURN)
    if QUOTE in codes:
        gap &= ~_after_odd_count(codes == QUOTE)
    codes = np.where(gap, np.uint8(SPACE), codes)[~(gap & np.roll(gap | (codes == NEWLINE), 1))]
    return codes[~((codes == SPACE) & np.roll(codes == NEWLINE, -1))]


def _cell(written: bytes) -> str:
    cell = written.decode().lstrip(" ").rstrip("\r")
    return cell[1:-1].replace('""', '"') if cell[:1] == '"' == cell[-1:] else cell

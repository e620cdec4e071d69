"""Turns a column of cells into numbers, or finds that it is in doubt."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from gdviz.common.types import Floats, Ints, Progress, no_progress
from gdviz.data.column import Column, Kind, quoted, shown
from gdviz.data.doubt import Doubt
from gdviz.data.notes import Note
from gdviz.data.options import ReadOptions
from gdviz.data.reading.cells import cell_kind, column_kind
from gdviz.data.reading.codes import without_codes
from gdviz.data.reading.dates import compact_dates, read_dates, respelled
from gdviz.data.reading.numbers import (
    Affix,
    Cell,
    is_symbol,
    may_be_grouped,
    parse,
    parse_all,
    proven_marks,
    read_any,
    reads_two_ways,
)
from gdviz.data.reading.stored import Cells, spread

_FLAG_LETTERS = frozenset("abceprEPR")
_MULTIPLE = re.compile(r"(.* )?(k|m|b|mn|bn|thousand|million|billion|万|亿)", re.IGNORECASE)


def kind_of(sample: Sequence[Cell], options: ReadOptions) -> Kind:
    """Cells with words are numbers if most have the same word, unlike addresses or 3A and 3B."""
    if (kind := column_kind(sample)) != "text":
        return kind
    texts = [shown(cell) for cell in sample if cell_kind(cell) != "gap"]
    readings = map(read_any, texts)
    units = Counter(_unit_key(affix.unit) for value, affix in readings if value == value)
    unit, count = max(units.items(), key=lambda item: item[1], default=("", 0))
    distinct = len(set(texts))
    categories = distinct < 2 or (len(units) > 1 and distinct <= min(len(texts) / 2, 8))
    if categories or not options.allows("units" if unit else "flags"):
        return "text"
    return "number" if 3 * count > len(texts) < 2 * units.total() else "text"


def with_marks(cells: Iterable[Cell]) -> list[str]:
    """The first cells that have something to say about the decimal mark."""
    marked = (cell for cell in cells if isinstance(cell, str) and ("," in cell or "." in cell))
    return list(islice(marked, 100))


def shared_mark(columns: Iterable[Sequence[Cell]]) -> str | None:
    """The decimal mark, if every column that proves one proves the same."""
    marks = {mark for cells in columns for mark, _ in proven_marks(cells[:50]).most_common(1)}
    return marks.pop() if len(marks) == 1 else None


def read_numbers(
    cells: Cells, file_mark: str | None, options: ReadOptions, progress: Progress
) -> Column:
    values, doubt, notes = cells.numbers, None, list[Note]()
    style = {"decimal": file_mark} if file_mark else {}
    if cells.texts:
        mark, doubt = (
            (options.decimal, None) if options.decimal else _mark(cells, file_mark, options)
        )
        if with_marks(spread(cells.texts)):
            style["decimal"] = mark
        by_text, codes, affixes = parse_all(cells.texts, mark, progress)
        values = cells.by_row(by_text, cells.numbers)
        if len(affixes) > 1:
            unit, notes = _settle_affixes(cells, values, cells.by_row(codes, 0), affixes, options)
            style |= {"unit": unit} if unit else {}
    assert values is not None
    column = Column(cells.name, "number", values, doubt, notes=tuple(notes), style=style)
    return without_codes(cells, column, options)


def reinterpreted(cells: Cells, column: Column, skipped: list[int], options: ReadOptions) -> Column:
    """Without the rows that are no data, the rest may prove to be dates such as 20200131."""
    if skipped:
        column = replace(column, values=column.values.copy())
        column.values[skipped] = np.nan
    plain = column.kind == "number" and not column.style.keys() & {"unit", "clock"}
    if (
        plain
        and options.allows("dates")
        and (dates := compact_dates(cells, column.values, options))
    ):
        return replace(dates, notes=column.notes + dates.notes)
    return column


def read_like(
    name: str,
    kind: Kind,
    style: dict[str, str],
    cells: NDArray,
    date_origin: float | None,
    lines: Ints | None = None,
) -> Column:
    """Reads more cells of a column of numbers or dates in the way that its own were read."""
    held = Cells(name, np.arange(1, len(cells) + 1) if lines is None else lines, cells, {})
    options = ReadOptions(date_order=style.get("date_order"), literal=("midnight",))
    if kind == "date":
        texts = [respelled(held.text(row), "year_last" in style) for row in range(len(cells))]
        as_text = Cells(name, held.lines, np.array(texts, object), {})
        column = read_dates(as_text, options, no_progress, style)
        shift = (column.date_origin or 0) - (date_origin or 0) if column.kind == "date" else np.nan
        values = column.values + shift / 86_400
    elif "clock" in style and held.texts:
        column = read_dates(held, options, no_progress)
        values = column.values + (0 if column.kind == "number" else np.nan)
        values[values < float(style["clock"])] += 24
    else:
        column, values = Column(name, kind, np.empty(0)), np.empty(0)
    if kind != "date":
        mark = style.get("decimal") or _mark(held, None, options)[0]
        by_text, codes, affixes = parse_all(held.texts, mark, no_progress)
        units = {"", _unit_key(style.get("unit", ""))}
        by_text[np.array([_unit_key(affix.unit) not in units for affix in affixes])[codes]] = np.nan
        numbers = held.by_row(by_text, held.numbers)
        values = np.fmin(values, numbers) if len(values) else numbers
        values[
            np.isinf(values) | np.isin(values, [*map(float, style.get("codes", "").split())])
        ] = np.nan
    return Column(name, kind, values, column.doubt, date_origin, held.unread(values), style=style)


def _mark(cells: Cells, file_mark: str | None, options: ReadOptions) -> tuple[str, Doubt | None]:
    if file_mark and options.separator and cells.numbers is not None:
        return file_mark, None  # The rest of the column was read with it.
    marked = [*dict.fromkeys(with_marks(cells.texts[:5000]) + with_marks(spread(cells.texts)))]
    proven = proven_marks(marked)
    mark = max(proven, key=proven.__getitem__, default=file_mark)
    # One mistyped 2,5 must not turn every 1.234 into thousands.
    outvoted = mark == "," and proven[","] == 1 and sum("." in text for text in marked) > 2
    unproven = not mark and may_be_grouped(
        marked + spread(cells.texts), options.separator_character
    )
    if not (outvoted or unproven) or not (text := next(filter(reads_two_ways, marked), "")):
        return mark or ".", None
    row = int(cells.by_row(np.array(cells.texts, object) == text, False).argmax())
    point, comma = (shown(parse(text, mark)[0]) for mark in ".,")
    choices = {".": f"decimal point: {point}", ",": f"decimal comma: {comma}"}
    return mark or ".", Doubt(f"Is {cells.place(row)} {point} or {comma}?", "decimal", choices)


def _unit_key(unit: str) -> str:
    """The same for kg, Kg and kgs, but not for mW and MW, or m and ms."""
    key = re.sub(r"(?<=\w\w)s$|(?<=\w\w)\.$| ", "", unit.lower()).replace("²", "2")
    return unit[0] + key[1:] if len(key) < 4 and key.startswith("m") else key


def _settle_affixes(
    cells: Cells, values: Floats, codes: np.ndarray, affixes: list[Affix], options: ReadOptions
) -> tuple[str, list[Note]]:
    """The commonest unit is the column's, and values in any other become gaps."""
    codes[np.isnan(values)] = len(affixes)
    counts = np.bincount(codes, minlength=len(affixes))[: len(affixes)]
    tally = Counter[str]()
    for affix, count in zip(affixes, counts, strict=True):
        tally[_unit_key(affix.unit)] += count
    names = {_unit_key(affixes[at].unit): affixes[at].unit for at in counts.argsort()}
    usual = max(tally, key=lambda key: (bool(key), tally[key]))
    if tally[""] > tally[usual] and not is_symbol(names[usual]):
        usual = ""
    unit, notes = names[usual], []

    def tell(chosen: list[bool], said: str, rule: str | None, drop: bool = False) -> None:
        if counts[chosen].any():
            rows = np.flatnonzero(np.array([*chosen, False])[codes])
            if drop:
                values[rows] = np.nan
            if not rule or options.allows(rule):
                example = quoted(cells.text(rows[0]))
                notes.append(Note(f"{cells.where(rows)}, {said.replace('{}', example)}.", rule))

    if not unit:
        affixes = [Affix("", True) if a.unit in _FLAG_LETTERS else a for a in affixes]
    keys = [_unit_key(affix.unit) for affix in affixes]
    # 950 beside 1.2k is not in thousands.
    same = {usual} if _MULTIPLE.fullmatch(unit) else {usual, ""}
    if not is_symbol(unit):
        tell([key == usual for key in keys], "{} and the like are read without the unit", "units")
    if unit and "" in same and (unit == "%" or not is_symbol(unit)):
        tell([not key for key in keys], f"{{}} has no unit, and is taken to be in {unit}", None)
    rest = f"are in {unit}" if unit else "have no unit"
    tell(
        [key not in same for key in keys], f"rows such as {{}} are dropped: most {rest}", None, True
    )
    flagged = [affix.flagged and key in same for affix, key in zip(affixes, keys, strict=True)]
    tell(
        flagged, "values such as {} are read without the flag", "flags", not options.allows("flags")
    )
    return unit, notes

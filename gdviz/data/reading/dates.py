"""Dates and times as people write them."""

import datetime
import re
from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np

from gdviz.common.types import Floats, Progress, no_progress
from gdviz.data.column import ID_NAME, Column, shown
from gdviz.data.doubt import Doubt
from gdviz.data.notes import Note
from gdviz.data.options import ReadOptions
from gdviz.data.reading.numbers import Cell
from gdviz.data.reading.stored import Cells, by_shape, spread, whole

# Not the calendar module's names, which change with the locale.
_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    name[:letters]: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for letters in (3, 4, len(name))
}
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_NAME = rf"(?P<name>{'|'.join(_MONTHS)})\.?"
_YEAR, _FULL_YEAR = r"(?P<year>\d{4}|\d\d)", r"(?P<year>[12]\d{3})"
_CLOCK = (
    r"(?P<hour>\d\d?)(?::?(?P<minute>\d\d)(?::?(?P<second>\d\d)(?:[.,](?P<fraction>\d{1,12}))?)?)?"
    r" ?(?P<half>[ap]m)? ?(?:Z|UTC|GMT)?(?:(?P<sign>[-+])(?P<zone>\d\d):?(?P<zone_minute>\d\d)?)?"
)
_TIME = rf"(?=\d\d?(?::\d\d| ?[ap]m)|\d{{4}}){_CLOCK}"
_SPELLINGS = [
    re.compile(rf"\s*{spelling}(?:(?:[T_]|,? +){_TIME})?\s*", re.IGNORECASE)
    for spelling in (
        r"(?P<year>\d{4})[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?",
        rf"{_FULL_YEAR}(?P<month>[01]\d)(?P<day>[0-3]\d)(?=[T_ ]\d)",
        rf"{_FULL_YEAR}[-–/年M](?P<month>\d\d?)月?",
        rf"(?P<month>0?[1-9]|1[012])/{_FULL_YEAR}",
        rf"(?P<day>\d\d?)(?P<either_order>[-/.])(?P<month>\d\d?)(?P=either_order){_YEAR}",
        rf"{_DAY}[-/. ]*{_NAME}[-/, ]*{_YEAR}",
        rf"{_NAME}[- ]{_DAY}[-, ]+{_YEAR}",
        rf"{_NAME}[-, ]+(?P<year>\d{{4}})",
        rf"{_FULL_YEAR}[- ]{_NAME}(?:[- ]{_DAY})?",
        rf"{_FULL_YEAR}[-/:._ 年]*[QTK第](?P<quarter>[1-4])(?:季度)?",
        rf"(?=Q\d|\dQ|T\d\W)[QT]?(?P<quarter>[1-4])Q?[-/' ]*{_YEAR}",
    )
] + [re.compile(rf"\s*(?=\d\d?(?::\d\d| ?[ap]m)){_CLOCK}\s*", re.IGNORECASE)]
_DATE_NAME = re.compile(
    r"date|datum|fecha|time|day|month|monat|period|yyyy|\b(dt|ym|ymd|dob|data|mes|mois)\b"
    r"|日|月|дата",
    re.IGNORECASE,
)
_AMOUNT_NAME = re.compile(r"price|cost|amount|code|number|zip|sku|serial|invoice", re.IGNORECASE)
_DAY_LENGTH = 86_400e6  # Moments are microseconds, which a float holds exactly.


def to_date(cell: Cell) -> re.Match[str] | None:
    """The parts of a date, a quarter or a clock time."""
    if isinstance(cell, str):
        return next(filter(None, (spelling.fullmatch(cell) for spelling in _SPELLINGS)), None)
    return None


def read_dates(
    cells: Cells, options: ReadOptions, progress: Progress, like: dict[str, str] | None = None
) -> Column:
    """`like` is the style of a column that these cells continue."""
    known = np.nan if cells.moments is None else cells.numbers
    if not cells.texts and cells.moments is not None and cells.numbers is not None:
        return _dated(cells.name, cells.numbers, [])
    style = dict(like or {})
    parts = _parts(cells.texts, progress)
    year, month, day, time = (parts[key] for key in ("year", "month", "day", "time"))
    if parts["clock"].sum() > np.count_nonzero(year):
        return _clock_times(cells, np.where(parts["clock"], time, np.nan), options)
    notes, doubt = list[Note](), None
    if (short := parts["short"] > 0).any():
        year[short] += np.where(year[short] < 69, 2000, 1900)
        if "middle_year" in style:
            earliest = int(style["middle_year"]) - 50
            year[short] = (year[short] - earliest) % 100 + earliest
        elif options.allows("century"):
            year, notes = _in_their_century(cells, year, short)
        style["middle_year"] = str((year[short].min() + year[short].max() + 1) // 2)
    monthly = parts["monthly"] > 0
    if "spans" in style or (
        len(set(spread(year[monthly]))) > 1 and ((year + 1) % 100 == month)[monthly].all()
    ):
        month[monthly], style["spans"] = 1, "years"
        notes.append(Note(f"{cells.where()}, a span such as 2019-20 is read as its first year."))
    if (either := parts["either"] > 0).any():
        order = options.date_order
        if not order:
            order, doubt = _find_order(cells, parts["either"], year, month, day)
        style["date_order"] = order
        if order == "mdy":
            month, day = np.where(either, day, month), np.where(either, month, day)
    if parts["quarter"].any():
        notes.append(Note(f"{cells.where()}, a quarter is read as its first day."))
    moments = cells.by_row(_days(year, month, day) * _DAY_LENGTH + time, known)
    return replace(_dated(cells.name, moments, notes), doubt=doubt, style=style)


def _dated(name: str, moments: Floats, notes: list[Note]) -> Column:
    origin = float(np.fmin.reduce(moments))
    return Column(
        name, "date", (moments - origin) / _DAY_LENGTH, None, origin / 1e6, notes=(*notes,)
    )


def compact_dates(cells: Cells, values: Floats, options: ReadOptions) -> Column | None:
    """Whole numbers such as 20200131, if they are dates and nothing says otherwise."""
    some = spread(values)
    some = np.unique(some[some > 0])
    if not len(some) or some[-1] < 180_000 or (some % 1).any():
        return None
    named = _DATE_NAME.search(cells.name.replace("_", " "))
    if _AMOUNT_NAME.search(cells.name) or (ID_NAME.fullmatch(cells.name) and not named):
        return None
    example = some[len(some) // 2]
    size = len(shown(example))
    notes = [Note(f"{cells.where()}, numbers such as {shown(example)} are read as dates.", "dates")]
    # By chance, one number in 8 is a month, and one in 27 a day.
    months = size == 6 and len(some) > 5 and some[0] // 100 < some[-1] // 100
    if size in (6, 8, 10, 12, 14) and (named or months or (size in (8, 12, 14) and len(some) > 3)):
        typos = 1 + len(some) // 50 if size > 6 and len(some) > 5 else 0
        if np.isnan(_year_first(some, size)).sum() <= typos:
            moments = _year_first(values, size)
            if np.isnan(moments).sum() - np.isnan(values).sum() <= typos + len(values) // 20:
                return _dated(cells.name, moments, notes)
    if named and size in (7, 8) and (abs(some % 10_000 - 2000) < 100).all():
        distinct, places = np.unique(values, return_inverse=True)
        texts = np.array([respelled(shown(value), True) for value in distinct], object)[places]
        column = read_dates(Cells(cells.name, cells.lines, texts, {}), options, no_progress)
        if column.doubt or np.isnan(column.values).sum() == np.isnan(values).sum():
            return replace(column, notes=(*notes,), style=column.style | {"year_last": "yes"})
    return None


def respelled(text: str, year_last: bool) -> str:
    """A date of digits alone, with separators. Any other text is left as it is."""
    if not (digits := text.strip()).isdecimal() or len(digits) < 6:
        return text
    if year_last:
        return f"{digits[:-6]}/{digits[-6:-4]}/{digits[-4:]}"
    return f"{digits[:4]}-{digits[4:6]}-{digits[6:8] or 1}T{digits[8:]:0<4}"


def _year_first(values: Floats, size: int) -> Floats:
    known = (values >= 18 * 10 ** (size - 2)) & (values < 21.01 * 10 ** (size - 2))
    rest = np.where(known, values, 20 * 10 ** (size - 2)).astype(np.int64)
    fields = list[Any]([1, 1, 0, 0, 0])
    for place in reversed(range(size // 2 - 2)):
        rest, fields[place] = np.divmod(rest, 100)
    return _days(rest, *fields[:2]) * _DAY_LENGTH + _time(*fields[2:])  # Month 0 is NaN.


def _parts(texts: list[str], progress: Progress) -> dict[str, np.ndarray]:
    parts: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(texts), np.int16))
    parts["time"] = np.zeros(len(texts))
    for shape, places, digits in by_shape(texts, progress):
        if not (match := to_date(shape)):
            continue
        written = {key: text for key, text in match.groupdict().items() if text}
        read: dict[str, Any] = {
            key: whole(digits[:, shape.count("1", 0, match.start(key)) :][:, : len(text)])
            for key, text in written.items()
            if not text.strip("1")
        }
        found: dict[str, Any] = {
            "year": read.get("year", 0),
            "month": read.get("month", _MONTHS.get(written.get("name", "").casefold(), 0)),
            "day": read.get("day", 1),
            "short": len(written.get("year", "")) == 2,
            "monthly": "month" in read and "day" not in read,
            "clock": "year" not in written,
            "either": ord(written.get("either_order", "\0")),
        }
        if "quarter" in read:
            found |= {"quarter": 1, "month": 3 * read["quarter"] - 2}
        if (hour := read.get("hour")) is not None:
            if "half" in written:
                hour = hour % 12 + 12 * (written["half"].lower() == "pm")
            zone = read.get("zone", 0) * 3600e6 + read.get("zone_minute", 0) * 60e6
            found["time"] = (
                _time(hour, read.get("minute", 0), read.get("second", 0), 24 + 99 * found["clock"])
                + read.get("fraction", 0) * 10.0 ** (6 - len(written.get("fraction", "")))
                + (zone if written.get("sign") == "-" else -zone)
            )
        unbroken = places[-1] - places[0] == len(places) - 1
        for key, value in found.items():
            parts[key][slice(places[0], places[-1] + 1) if unbroken else places] = value
    return parts


def _time(hour: Floats, minute: Floats, second: Floats, latest: int = 24) -> Floats:
    valid = (hour <= latest) & (minute < 60) & (second <= 60)
    return np.where(valid, hour * 3600e6 + minute * 60e6 + second * 1e6, np.nan)


def _days(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> Floats:
    """From 1970, with NaN where there is no such date."""
    months = (year.astype(int) - 1970) * 12 + np.clip(month, 1, 12) - 1
    first = months.min()
    starts = np.arange(first, months.max() + 2).astype("M8[M]").astype("M8[D]").astype(float)
    months -= first
    valid = (year > 0) & (month > 0) & (month < 13) & (day > 0) & (day <= np.diff(starts)[months])
    return np.where(valid, starts[months] + (day - 1), np.nan)


def _find_order(
    cells: Cells, separator: np.ndarray, year: np.ndarray, month: np.ndarray, day: np.ndarray
) -> tuple[str, Doubt | None]:
    either = separator > 0
    proofs = {"dmy": (day > 12) & (month <= 12), "mdy": (month > 12) & (day <= 12)}
    proven = [order for order, proof in proofs.items() if (proof & either).any()]
    unclear = either & (day != month) & (day <= 12) & (month <= 12)
    if len(proven) == 1 or not unclear.any():
        return min(proven, default="dmy"), None
    row = int(cells.by_row(unclear, False).argmax())
    mark, y, m, d = (cells.by_row(part, 0)[row] for part in (separator, year, month, day))
    if chr(mark) == "." and not proven:
        return "dmy", None  # Where dates have dots, the day comes first.
    return "dmy", Doubt(
        f"Does {cells.place(row)} have the day or the month first?",
        "date_order",
        {"dmy": f"day first: {y:04}-{m:02}-{d:02}", "mdy": f"month first: {y:04}-{d:02}-{m:02}"},
    )


def _unwrapped(values: Floats, period: int) -> Floats:
    """Readings of a dial that starts again at 0, with no jump where they evidently ran on."""
    steps = np.diff(values)
    for direction in (1, -1):
        onward = direction * steps
        wraps = onward < 0
        if len(steps) > 2 * wraps.sum() and (onward + period * wraps).max() <= period / 3:
            return values + direction * period * np.append(0, wraps.cumsum())
    # In no order, they start after their widest gap if it dwarfs the one across 0.
    marks = np.unique(values)
    gaps = np.diff(marks, append=marks[0] + period)
    if gaps.max() > max(3 * gaps[-1], period / 8 if period > 24 else 8):
        return values + period * (values <= marks[gaps.argmax()])
    return values


def _in_their_century(
    cells: Cells, year: np.ndarray, short: np.ndarray
) -> tuple[np.ndarray, list[Note]]:
    now = datetime.date.today().year
    rows = np.flatnonzero(cells.by_row(short, False))
    usual = cells.by_row(year, 0)[rows]
    years = _unwrapped((usual - now - 1) % 100, 100) + now + 1
    # Plans run some way ahead, but births do not.
    past = re.search(r"birth|born|dob", cells.name, re.IGNORECASE) or np.ptp(years) > 60
    ahead = years.max() - now if past else (years.min() + years.max()) // 2 - now - 15
    years = years + -ahead // 100 * 100
    if (years == usual).all() or years.min() < 1000:
        return year, []
    year[cells.by_row(np.arange(len(year)), 0)[rows]] = years
    span = f"{years.min()} to {years.max()}"
    return year, [Note(f"{cells.where(rows)}, two-digit years are read as {span}.", "century")]


def _clock_times(cells: Cells, times: Floats, options: ReadOptions) -> Column:
    hours = cells.by_row(times / 3600e6)
    rows = np.flatnonzero(~np.isnan(hours))
    is_clock = len(rows) > 0 and hours[rows].max() <= 24
    unit = "hours" if is_clock else "a number of their first part, so 30:15 is 30.25"
    notes = [Note(f"{cells.where()}, times are read as {unit}.")]
    next_day = 0.0  # A time before this hour is taken to be past midnight.
    if is_clock and options.allows("midnight"):
        running = _unwrapped(hours[rows], 24)
        running -= min(running.min() // 24, 0) * 24
        if len(later := rows[running > hours[rows] + 1]):
            said = f"{cells.where(later)}, times are past midnight, and count on from 24."
            notes.append(Note(said, "midnight"))
            hours[rows] = running
            next_day = float(
                max((running.min() + running.max()) / 2 - 12, 0) * (np.ptp(running) < 24)
            )
    return Column(cells.name, "number", hours, notes=tuple(notes), style={"clock": str(next_day)})

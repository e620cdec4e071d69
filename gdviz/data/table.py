"""A table as read, and the choice of x and y from it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from gdviz.common.errors import InputError
from gdviz.common.text import exact
from gdviz.common.types import Floats, Ints
from gdviz.data.dataset import Dataset
from gdviz.data.doubt import Doubt, DoubtError
from gdviz.data.notes import Note
from gdviz.data.options import ReadOptions

__all__ = ["Column", "Doubt", "DoubtError", "Table"]

PREVIEW_ROWS = 100
MAX_CATEGORIES = 30
ID_NAME = re.compile(
    r"(?i:id|no\.?|nr\.?|#|index|idx|obs|row ?(names?|number)?|s(erial|r|l)?[. ]*no\.?|unnamed: \d+"
    r"|.*[ _.-]id|id[ _].*|序号|编号)|.*[a-z]I[dD]"
)

Kind = Literal["number", "date", "text"]


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    values: Floats  # NaN for a gap. Dates are days from date_origin.
    doubt: Doubt | None = None
    date_origin: float | None = None  # The Unix time of the earliest date.
    unread: dict[int, str] = field(default_factory=dict)  # By row, the text of a gap that has any.
    aliases: tuple[str, ...] = ()  # What each header row calls it.
    # Of text or booleans, some of its values in sorted order. If there are two, they are 0 and 1.
    labels: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()

    def suits(self, target: bool) -> bool:
        return self.kind != "text" or (target and len(self.labels) == 2)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    lines: Ints  # Each row's line in the file, or its row in the sheet.
    preview: list[list[str]]
    options: ReadOptions = field(default_factory=ReadOptions)
    sheets: tuple[str, ...] = ()
    faults: dict[int, str] = field(default_factory=dict)  # Why a whole row is of no use.
    # The x and y of data that came with its own.
    given_choice: tuple[tuple[str, ...], str] | None = None
    notes: tuple[Note, ...] = ()  # On the whole table. Each column has its own.

    @classmethod
    def from_dataset(cls, dataset: Dataset) -> "Table":
        names = unique_names([*dataset.x_names, dataset.y_name])
        values = [*dataset.x.T, dataset.y]
        origins = map(dataset.date_origins.get, [*dataset.x_names, dataset.y_name])
        columns = [
            Column(name, "number" if origin is None else "date", part, date_origin=origin)
            for name, part, origin in zip(names, values, origins, strict=True)
        ]
        columns[-1] = replace(columns[-1], labels=dataset.labels)
        first_rows = zip(*(part[:PREVIEW_ROWS].tolist() for part in values), strict=True)
        preview = [[shown(value) for value in row] for row in first_rows]
        choice = (tuple(names[:-1]), names[-1])
        return cls(dataset.name, tuple(columns), dataset.lines, preview, given_choice=choice)

    @property
    def usable(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns if column.kind != "text")

    @property
    def targets(self) -> tuple[str, ...]:
        """The columns that can be y."""
        return tuple(column.name for column in self.columns if column.suits(target=True))

    def default_choice(
        self, x: Sequence[str] = (), y: str | None = None
    ) -> tuple[tuple[str, ...], str]:
        *xs, target = self._choose(x, y)
        return tuple(column.name for column in xs), target.name

    def select(self, x: Sequence[str] = (), y: str | None = None) -> Dataset:
        *xs, target = chosen = self._choose(x, y)
        for column in chosen:
            if column.doubt:
                raise DoubtError(column.doubt)
        gaps = self._rows_with_gaps(chosen)
        kept = np.delete(np.arange(len(self.lines)), gaps) if len(gaps) else slice(None)
        return Dataset(
            self.name,
            np.column_stack([c.values[kept] for c in xs]) if xs[1:] else xs[0].values[kept, None],
            target.values[kept],
            tuple(column.name for column in xs),
            target.name,
            self.lines[kept],
            dropped=len(gaps),
            date_origins={c.name: c.date_origin for c in chosen if c.date_origin is not None},
            labels=target.labels,
        )

    def dropped_rows(
        self, x: Sequence[str] = (), y: str | None = None, limit: int = 1000
    ) -> list[tuple[int, str]]:
        chosen = list(dict.fromkeys(self._choose(x, y)))
        return [
            (int(self.lines[row]), self.faults.get(row) or _describe_gaps(chosen, row))
            for row in self._rows_with_gaps(chosen)[:limit].tolist()
        ]

    def notes_on(self, x: Sequence[str] = (), y: str | None = None) -> list[Note]:
        """Those that bear on this choice of columns."""
        of_columns = (note for column in self._choose(x, y) for note in column.notes)
        return list(dict.fromkeys([*self.notes, *of_columns]))

    def _rows_with_gaps(self, chosen: list[Column]) -> Ints:
        has_gap = np.zeros(len(self.lines), bool)
        for column in chosen:
            has_gap |= np.isnan(column.values)
        return np.flatnonzero(has_gap)

    def _choose(self, x: Sequence[str], y: str | None) -> list[Column]:
        """The x columns, then y."""
        if self.given_choice and y is None and not x:
            x, y = self.given_choice
        xs = [self._find(name) for name in ([x] if isinstance(x, str) else x)]
        ys = [] if y is None else [self._find(y, target=True)]
        if not ys and sum(c.kind != "text" and c not in xs for c in self.columns) < 1 + (not xs):
            ys = [c for c in self.columns if c.kind == "text" and c.suits(target=True)][-1:]
        if wanted := (not xs) + (not ys):
            candidates = self._candidates(wanted, taken=xs + ys)
            if not ys:
                numbers = [column for column in candidates if column.kind == "number"]
                ys = (numbers or candidates)[-1:]
            xs = xs or [column for column in candidates if column not in ys][:1]
        return xs + ys

    def _candidates(self, wanted: int, taken: list[Column]) -> list[Column]:
        """The free columns, with indexes and then constants let in only to make up the number."""
        free = [column for column in self.columns if column.kind != "text" and column not in taken]
        if len(free) < wanted:
            raise InputError(self._too_few_columns())
        has_header = any(column.aliases for column in self.columns)
        dullness = [_dullness(column, has_header) for column in free]
        tolerated = sorted(dullness)[wanted - 1]
        return [column for column, dull in zip(free, dullness, strict=True) if dull <= tolerated]

    def _too_few_columns(self) -> str:
        if len(self.usable) > 1:
            return f"Every numeric column of {self.name} is an x, which leaves none for y."
        found = "no numeric column"
        if self.usable:
            found = f"only one numeric column ({quoted(self.usable[0])})"
            if many := [column for column in self.columns if len(column.labels) > 2]:
                return f"{self.name} has {found}, and {_too_many_classes(many[-1])}."
        return f"{self.name} has {found}, and a line needs one for x and one for y."

    def _find(self, wanted: str, target: bool = False) -> Column:
        wanted = str(wanted)
        key = _folded(wanted)
        matches = [
            *(column for column in self.columns if column.name == wanted.strip()),
            *(column for column in self.columns if _folded(column.name) == key),
            *(column for column in self.columns if key in map(_folded, column.aliases)),
            *(column for place, column in enumerate(self.columns, 1) if str(place) == key),
        ]
        if matches and matches[0].suits(target):
            return matches[0]
        if matches and target and len(matches[0].labels) > 2:
            raise InputError(f"In {self.name}, {_too_many_classes(matches[0])}.")
        problem = f"{self.name} has no column {quoted(wanted)}"
        if matches:
            problem = f"Column {quoted(matches[0].name)} of {self.name} is not numeric"
        if not self.usable:
            raise InputError(self._too_few_columns())
        raise InputError(
            f"{problem}: choose from {listed(self.targets if target else self.usable)}."
        )


def _too_many_classes(column: Column) -> str:
    return (
        f"{quoted(column.name)} is not numeric and has more than the two classes that a y may "
        f"have, among them {listed(column.labels[:3])}"
    )


def unique_names(labels: Iterable[str]) -> list[str]:
    wished = [
        re.sub(r"\s*[\r\n]\s*", " ", label.strip()) or f"Column {place}"
        for place, label in enumerate(labels, 1)
    ]
    taken, names = set(wished), dict[str, None]()
    for wish in wished:
        name, copy = wish, 1
        while name in names or (copy > 1 and name in taken):
            copy += 1
            name = f"{wish} ({copy})"
        names[name] = None
    return list(names)


def shown(cell: str | float) -> str:
    if isinstance(cell, str):
        return cell
    return "" if np.isnan(cell) else exact(cell)


def quoted(text: str) -> str:
    """Short and on one line, for a message."""
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= 60 else f'"{text[:59]}…"'


def listed(names: Sequence[str], most: int = 8) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + rest


def counts_rows(values: Floats) -> bool:
    return len(values) > 2 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _folded(name: str) -> str:
    return " ".join(name.split()).casefold()


@np.errstate(over="ignore")
def _dullness(column: Column, has_header: bool) -> int:
    """2 for a constant, 1 for a row index, an id or what the header leaves out, and else 0."""
    # The first rows settle it for most columns, which saves going through millions.
    head = column.values[:PREVIEW_ROWS]
    head = head[~np.isnan(head)]
    settled = len(head) > 2 and (head != head[0]).any() and not counts_rows(head)
    known = head if settled else column.values[~np.isnan(column.values)]
    if not (known != known[:1]).any():
        return 2
    if has_header and not column.aliases:
        return 1
    may_be_index = column.kind == "number" and column.name.lower() not in ("x", "y")
    return int(may_be_index and bool(ID_NAME.fullmatch(column.name) or counts_rows(known)))


def _describe_gaps(chosen: list[Column], row: int) -> str:
    return " and ".join(
        f"{column.name} is {quoted(column.unread[row]) if row in column.unread else 'empty'}"
        for column in chosen
        if np.isnan(column.values[row])
    )

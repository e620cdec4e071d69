"""A table as read, and the choice of x and y from it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from gdviz.common.errors import InputError
from gdviz.common.types import Floats, Ints
from gdviz.data.choosing import choose_x, choose_y, every_x, is_label, liveliest, why_dull
from gdviz.data.column import (
    MAX_CATEGORIES,
    Column,
    Kind,
    folded,
    listed,
    quoted,
    shown,
)
from gdviz.data.dataset import Dataset, file_names_after, indicator_names, indicators
from gdviz.data.doubt import DoubtError
from gdviz.data.notes import Note
from gdviz.data.options import ReadOptions

_LOG = re.compile(r"\s*log\s*\((.+)\)\s*", re.IGNORECASE)
PREVIEW_ROWS = 100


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
    file_names: dict[str, str] = field(default_factory=dict)  # Of each column that was renamed.

    @classmethod
    @np.errstate(over="ignore")
    def from_dataset(cls, dataset: Dataset) -> "Table":
        """With categories as words again, and a logarithm as the column that it was taken of."""
        terms, columns = [*dataset.terms, dataset.y_name], dict[str, Column]()
        for term, values in zip(terms, [*dataset.by_term(), dataset.y], strict=True):
            name, origin = dataset.logs.get(term, term), dataset.date_origins.get(term)
            labels = dataset.categories.get(term, dataset.labels * (term == dataset.y_name))
            kind: Kind = "text" if labels else "number" if origin is None else "date"
            if name == term or name not in columns:
                values, style = (
                    values if name == term else np.exp(values),
                    dataset.styles.get(term, {}),
                )
                columns[name] = Column(
                    name, kind, values, date_origin=origin, labels=labels, style=style
                )
        first_rows = (
            [c.labels[int(v)] if c.labels else shown(v) for v in c.values[:PREVIEW_ROWS].tolist()]
            for c in columns.values()
        )
        preview = list(map(list, zip(*first_rows, strict=True)))
        table = cls(dataset.name, tuple(columns.values()), dataset.lines, preview)
        choice = (dataset.terms, dataset.y_name)
        return replace(table, given_choice=choice, file_names=dataset.file_names)

    @property
    def numeric(self) -> tuple[str, ...]:
        """The columns of numbers or dates."""
        return tuple(column.name for column in self.columns if column.kind != "text")

    @property
    def usable(self) -> tuple[str, ...]:
        """The columns that can be an x."""
        return tuple(column.name for column in self.columns if column.suits(target=False))

    @property
    def targets(self) -> tuple[str, ...]:
        """The columns that can be y."""
        return tuple(column.name for column in self.columns if column.suits(target=True))

    def renamed(self, names: Mapping[str, str]) -> "Table":
        """From each old name, or position, to the new one."""
        if not names:
            return self
        new = {column.name: column.name for column in self.columns}
        for old, name in names.items():
            if not (column := self.column(old)):
                raise InputError(f"{self.name} has no column {quoted(old)} to rename.")
            new[column.name] = " ".join(name.split())
        for old, name in new.items():
            if name != old and (not name or list(new.values()).count(name) > 1):
                raise InputError(f"Give {quoted(old)} a name that no other column has.")
        columns = (
            c if new[c.name] == c.name else replace(c, name=new[c.name]) for c in self.columns
        )
        choice = self.given_choice and [
            _term_under(new, term) for term in (*self.given_choice[0], self.given_choice[1])
        ]
        return replace(
            self,
            columns=tuple(columns),
            given_choice=(tuple(choice[:-1]), choice[-1]) if choice else None,
            file_names=file_names_after(self.file_names, new),
        )

    def default_choice(
        self, x: Sequence[str] = (), y: str | None = None
    ) -> tuple[tuple[str, ...], str]:
        *xs, target = self._choose(x, y)
        return tuple(column.name for column in xs), target.name

    def choice_reason(self, x: Sequence[str] = (), y: str | None = None, of_x: bool = True) -> str:
        """A sentence, if what was left out of x and y took a judgement to fill in."""
        reasons = self._judge(x, y)[1][: None if of_x else int(y is None)]
        return ", and ".join(reasons) + "." * bool(reasons)

    def all_x(self, y: str | None = None) -> tuple[str, ...]:
        xs, _ = self._every_x(y)
        if not xs:
            raise InputError(f"{self.name} has no x but ids and constants: name the one to use.")
        return tuple(column.name for column in xs)

    def all_x_reason(self, y: str | None = None) -> str:
        """A sentence, if `all_x` leaves any column out."""
        parts = [f"{quoted(name)} ({why})" for name, why in self._every_x(y)[1].items()]
        return f"Left out of x: {', '.join(parts)}." if parts else ""

    def select(self, x: Sequence[str] = (), y: str | None = None) -> Dataset:
        *xs, target = chosen = self._choose(x, y)
        for column in chosen:
            if column.doubt:
                raise DoubtError(column.doubt)
        gaps = self._rows_with_gaps(chosen)
        kept = np.delete(np.arange(len(self.lines)), gaps) if len(gaps) else slice(None)
        lines, parts, names, categories = self.lines[kept], [], list[str](), {}
        for column in xs:
            values = column.values[kept]
            if column.kind == "text" and len(lines) > 1:
                categories[column.name], values = _present(column, values)
                parts.append(indicators(values, len(categories[column.name])))
                names += indicator_names(column.name, categories[column.name])
            else:
                parts.append(values[:, None])
                names.append(column.name)
        return Dataset(
            self.name,
            np.hstack(parts) if parts[1:] else parts[0],
            target.values[kept],
            tuple(names),
            target.name,
            lines,
            dropped=len(gaps),
            date_origins={c.name: c.date_origin for c in chosen if c.date_origin is not None},
            labels=target.labels,
            categories=categories,
            logs={c.name: c.log_of for c in chosen if c.log_of},
            styles={c.name: c.style for c in chosen if c.style},
            file_names=self.file_names,
        )

    def column(self, wanted: str) -> Column | None:
        """By its name, another that the file gives it, or its position from 1."""
        key = folded(wanted)
        matches = [
            *(c for c in self.columns if c.name == wanted.strip()),
            *(c for c in self.columns if folded(c.name) == key),
            *(c for c in self.columns if key == folded(self.file_names.get(c.name, c.name))),
            *(c for c in self.columns if key in map(folded, c.aliases)),
            *(c for place, c in enumerate(self.columns, 1) if str(place) == key),
        ]
        return matches[0] if matches else None

    def dropped_rows(
        self, x: Sequence[str] = (), y: str | None = None, limit: int = 1000
    ) -> list[tuple[int, str]]:
        chosen = list({column.name: column for column in self._choose(x, y)}.values())
        return [
            (int(self.lines[row]), self.faults.get(row) or self._describe_gaps(chosen, row))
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

    def _describe_gaps(self, chosen: list[Column], row: int) -> str:
        def described(column: Column) -> str:
            source = self.column(column.log_of) if column.log_of else None
            if source and source.values[row] <= 0:
                return f"{source.name} is {shown(source.values[row])}, which has no logarithm"
            text = quoted(column.unread[row]) if row in column.unread else "empty"
            return f"{column.log_of or column.name} is {text}"

        return " and ".join(described(c) for c in chosen if np.isnan(c.values[row]))

    def _besides(self, taken: list[Column]) -> list[Column]:
        names = {name for column in taken for name in (column.name, column.log_of)}
        return [column for column in self.columns if column.name not in names]

    def _every_x(self, y: str | None) -> tuple[list[Column], dict[str, str]]:
        target = self._choose((), None)[-1] if y is None else self._find(y, target=True)
        return every_x(self._besides([target]), target)

    def _choose(self, x: Sequence[str], y: str | None) -> list[Column]:
        """The x columns, then y."""
        return self._judge(x, y)[0]

    def _judge(self, x: Sequence[str], y: str | None) -> tuple[list[Column], list[str]]:
        if self.given_choice and y is None and not x:
            x, y = self.given_choice
        xs = [self._find(name) for name in ([x] if isinstance(x, str) else x)]
        ys = [] if y is None else [self._find(y, target=True)]
        wanted, reasons = (not xs) + (not ys), []
        if not wanted:
            return xs + ys, []
        has_header, free = any(c.aliases for c in self.columns), self._besides(xs + ys)
        numbers = liveliest([c for c in free if c.kind != "text"], wanted, has_header)
        if not (numbers or xs or ys):
            raise InputError(self._too_few_columns())
        if not ys:
            if not (
                options := [c for c in free if c in numbers or (c.kind == "text" and c.suits(True))]
            ):
                raise InputError(self._too_few_columns())
            if len(self.columns) == 2 and len(self.columns[1].labels) > 2 and not xs:
                raise InputError(self._too_few_columns())
            target, reason = choose_y(options, self.columns)
            if len(self.columns) == 2 and options[-1].kind != "date":
                target = options[-1]
            ys, reasons = [target], [reason]
        if not xs:
            options = [c for c in numbers if c not in ys]
            if all(is_label(c, has_header) for c in options):
                words = (c for c in free if c.kind == "text" and c not in ys and c.suits(False))
                options = [c for c in words if not why_dull(c, has_header)] or options
            if not options:
                raise InputError(self._too_few_columns())
            column, reason = choose_x(liveliest(options, 1, has_header), ys[0])
            xs, reasons = [column], [*reasons, reason]
        return xs + ys, reasons if len(free) > wanted else []

    def _too_few_columns(self) -> str:
        if len(self.numeric) > 1:
            return f"Every numeric column of {self.name} is an x, which leaves none for y."
        found = "no numeric column"
        if self.numeric:
            found = f"only one numeric column ({quoted(self.numeric[0])})"
            if many := [column for column in self.columns if len(column.labels) > 2]:
                return f"{self.name} has {found}, and {_too_many_classes(many[-1])}."
        return f"{self.name} has {found}, and a line needs one for x and one for y."

    def _find(self, wanted: str, target: bool = False) -> Column:
        column = self.column(wanted := str(wanted))
        if not column and (log := _LOG.fullmatch(wanted)):
            column = self.column(wanted := log[1])
            if column and (column.kind != "number"):
                raise InputError(f"{quoted(column.name)} is not plain numbers, and has no log.")
            column = column and column.logged()
        if column and column.suits(target):
            return column
        if column and target and len(column.labels) > 2:
            raise InputError(f"In {self.name}, {_too_many_classes(column)}.")
        problem = f"{self.name} has no column {quoted(wanted)}"
        if column:
            problem = f"Column {quoted(column.name)} of {self.name} is not numeric"
            problem += f", and has over {MAX_CATEGORIES} values" * (len(column.labels) > 2)
        if not (choices := self.targets if target else self.usable):
            raise InputError(self._too_few_columns())
        raise InputError(f"{problem}: choose from {listed(choices)}.")


def _term_under(names: Mapping[str, str], term: str) -> str:
    log = term not in names and _LOG.fullmatch(term)
    return f"log({names[log[1]]})" if log else names[term]


def _present(column: Column, codes: Floats) -> tuple[tuple[str, ...], Floats]:
    """The categories that these rows have, and each row's place among them."""
    is_present = np.bincount(places := codes.astype(int)) > 0
    labels = tuple(column.labels[place] for place in np.flatnonzero(is_present))
    if len(labels) < 2:
        raise InputError(
            f"{quoted(column.name)} is {quoted(labels[0])} in every row that is kept: leave it out."
        )
    return labels, (np.cumsum(is_present) - 1.0)[places]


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

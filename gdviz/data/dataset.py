"""The numbers that a regression is fitted to."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from gdviz.common.errors import InputError
from gdviz.common.types import Floats, Ints

ADDED_BY_HAND = 0  # The line number of a point that is in no file.


def indicator_names(term: str, labels: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"{term} = {label}" for label in labels[1:])


def indicators(places: Floats, categories: int) -> Floats:
    """A 0/1 column for each category but the first."""
    return (places[:, None] == np.arange(1, categories)).astype(float)


def file_names_after(file_names: Mapping[str, str], new: Mapping[str, str]) -> dict[str, str]:
    untouched = {name: old for name, old in file_names.items() if name not in new}
    renamed = {name: file_names.get(old, old) for old, name in new.items()}
    return {name: old for name, old in (untouched | renamed).items() if name != old}


@dataclass(frozen=True, eq=False)
class Dataset:
    """Finite x and y, at least two rows. Edits return a new Dataset."""

    name: str
    x: Floats  # Rows by columns.
    y: Floats
    x_names: tuple[str, ...]
    y_name: str
    lines: Ints  # Each row's line in its file, from 1.
    dropped: int = 0
    # By name, for each column that is a date: the Unix time of its day 0.
    date_origins: dict[str, float] = field(default_factory=dict)
    labels: tuple[str, ...] = ()  # Where y was text: what its 0 and its 1 stand for.
    # These are by the name of a term, which is a column as it was chosen: "fuel", "log(age)".
    categories: dict[str, tuple[str, ...]] = field(default_factory=dict)
    logs: dict[str, str] = field(default_factory=dict)  # The column that it is the logarithm of.
    styles: dict[str, dict[str, str]] = field(default_factory=dict)  # How its cells were read.
    file_names: dict[str, str] = field(default_factory=dict)  # Of each column that was renamed.

    def __post_init__(self) -> None:
        if self.rows < 2:
            usable = "only one usable row" if self.rows else "no usable rows"
            raise InputError(f"{self.name} has {usable}, and a line needs at least two.")

    @property
    def rows(self) -> int:
        return len(self.y)

    @cached_property
    def spans(self) -> list[tuple[str, slice]]:
        """Each term of x, with its columns: one, or a category's several."""
        groups = {term: indicator_names(term, labels) for term, labels in self.categories.items()}
        spans, at = [], 0
        while at < len(names := self.x_names):
            found = (
                t for t, group in groups.items() if group and names[at:][: len(group)] == group
            )
            term = next(found, None)
            spans.append(
                (term or names[at], slice(at, at := at + (len(groups[term]) if term else 1)))
            )
        return spans

    @property
    def terms(self) -> tuple[str, ...]:
        return tuple(term for term, _ in self.spans)

    @property
    def inputs(self) -> tuple[str, ...]:
        """The columns that a prediction needs."""
        return tuple(dict.fromkeys(self.logs.get(term, term) for term in self.terms))

    @property
    def indicator_columns(self) -> list[int]:
        parts = (part for term, part in self.spans if term in self.categories)
        return [column for part in parts for column in range(part.start, part.stop)]

    def by_term(self) -> list[Floats]:
        """A category is its place among the labels."""
        return [
            self.x[:, part] @ np.arange(1.0, part.stop - part.start + 1)
            if term in self.categories
            else self.x[:, part.start]
            for term, part in self.spans
        ]

    @cached_property
    def has_two_classes(self) -> bool:
        """Whether y has just two values, and more rows than that."""
        low, high = self.y.min(), self.y.max()
        return bool(self.rows > 2 and low < high and ((self.y == low) | (self.y == high)).all())

    @property
    def date_origin(self) -> float | None:
        """That of the first x."""
        return self.date_origins.get(self.x_names[0])

    def renamed(self, new: Mapping[str, str]) -> "Dataset":
        """From the old names of columns to their new ones, which are taken to be distinct."""

        def term(old: str) -> str:
            column = self.logs.get(old)
            return f"log({new.get(column, column)})" if column else new.get(old, old)

        groups = (
            indicator_names(term(t), self.categories.get(t, ())) or [term(t)] for t in self.terms
        )
        return replace(
            self,
            x_names=tuple(name for group in groups for name in group),
            y_name=term(self.y_name),
            date_origins={term(t): origin for t, origin in self.date_origins.items()},
            categories={term(t): labels for t, labels in self.categories.items()},
            logs={term(t): new.get(column, column) for t, column in self.logs.items()},
            styles={term(t): style for t, style in self.styles.items()},
            file_names=file_names_after(self.file_names, new),
        )

    def _placed(self, x: float | tuple[float, ...]) -> Floats:
        """A point is in one category, and never between two."""
        point = np.full(len(self.x_names), x, float)
        for term, part in self.spans:
            if term in self.categories:
                point[part] = (point[part] > 0.5) & (
                    np.arange(len(point[part])) == point[part].argmax()
                )
        return point

    def with_point_moved(self, row: int, x: float | tuple[float, ...], y: float) -> "Dataset":
        xs, ys = self.x.copy(), self.y.copy()
        xs[row], ys[row] = self._placed(x), y
        return replace(self, x=xs, y=ys)

    def with_point_added(self, x: float | tuple[float, ...], y: float) -> "Dataset":
        lines = np.append(self.lines, ADDED_BY_HAND)
        return replace(
            self, x=np.vstack([self.x, self._placed(x)]), y=np.append(self.y, y), lines=lines
        )

    def without_point(self, row: int) -> "Dataset":
        kept = np.arange(self.rows) != row
        return replace(self, x=self.x[kept], y=self.y[kept], lines=self.lines[kept])

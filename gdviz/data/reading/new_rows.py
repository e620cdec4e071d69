"""Rows to predict for, read as the fitted ones were."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gdviz.common.errors import InputError
from gdviz.common.types import Floats, Ints
from gdviz.data.column import MAX_CATEGORIES, Column, folded, listed, logarithm, quoted, shown
from gdviz.data.dataset import Dataset, indicators
from gdviz.data.doubt import DoubtError
from gdviz.data.options import ReadOptions
from gdviz.data.reading.cells import cell_kind
from gdviz.data.reading.columns import read_like, with_marks
from gdviz.data.reading.grid import Grid
from gdviz.data.reading.numbers import proven_marks
from gdviz.data.reading.read import read_cells
from gdviz.data.reading.text import read_bytes
from gdviz.data.table import Table, unique_names

_NO_SEPARATOR = "\x1f"
_BOOLEANS = {
    case(word): digit
    for word, digit in (("false", "0"), ("true", "1"))
    for case in (str.lower, str.upper, str.title)
}


@dataclass(frozen=True, eq=False)
class NewRows:
    """Cells as they were written."""

    name: str
    titles: list[str]  # Empty where the columns are known only by their order.
    columns: list[NDArray]
    grid: Grid | None = None  # That of a file.
    options: ReadOptions = field(default_factory=ReadOptions)  # As given for the fitted file.

    @classmethod
    def of(cls, rows: Any, data: Dataset, options: ReadOptions) -> "NewRows":
        """From a path, a DataFrame, an array, or a mapping from names to cells."""
        if isinstance(rows, str | os.PathLike):
            return _from_file(Path(rows).expanduser(), data, options)
        if isinstance(rows, pd.Series) and set(data.inputs) <= set(rows.index[:2000]):
            rows = rows.to_dict()
        try:
            is_one_row = isinstance(rows, Mapping) and not any(map(np.ndim, rows.values()))
            frame = pd.DataFrame([rows] if is_one_row or np.isscalar(rows) else rows)
        except (ValueError, TypeError):
            raise InputError("The rows must be a DataFrame, an array or a path.") from None
        if isinstance(frame.index, pd.DatetimeIndex | pd.PeriodIndex):
            frame = frame.reset_index(allow_duplicates=True, names=[frame.index.name or "date"])
        unnamed = list(frame.columns) == list(range(frame.shape[1]))
        if unnamed and len(data.inputs) > 1 and frame.shape == (len(data.inputs), 1):
            frame = frame.T
        titles = [] if unnamed else list(map(str, frame.columns))
        if frame.empty:
            raise InputError("There are no rows to predict for.")
        return cls("The new data", titles, [_cells(s) for _, s in frame.items()], None, options)

    def x_for(self, data: Dataset) -> Floats:
        """With NaN for a gap."""
        likes, parts = {c.name: c for c in Table.from_dataset(data).columns}, list[NDArray]()
        places = self.places(data)
        values = {name: self._read(likes[name], self._sound(at)) for name, at in places.items()}
        for term in data.terms:
            column = values[data.logs.get(term, term)]
            if labels := data.categories.get(term):
                parts.append(indicators(column, len(labels)) + 0 * column[:, None])
            else:
                parts.append(logarithm(column) if term in data.logs else column)
        return np.column_stack(parts)

    def places(self, data: Dataset) -> dict[str, int]:
        """Where each column that the fit needs is."""
        names = unique_names(self.titles or [""] * len(self.columns))
        loosely = {folded(name): at for at, name in reversed(list(enumerate(names)))}
        known = loosely | {name: at for at, name in enumerate(names)}
        in_order = not self.titles and len(self.columns) == len(data.inputs)
        # All as the fitted file had them, or else as they are now: two may have been swapped.
        absent = {name: old for name, old in data.file_names.items() if folded(name) not in loosely}
        for spelling in (data.file_names, absent):
            wanted = {name: spelling.get(name, name) for name in data.inputs}
            found = {n: known.get(w, loosely.get(folded(w), -1)) for n, w in wanted.items()}
            found = {
                n: at for n, at in found.items() if [*found.values()].count(at) == 1 and at >= 0
            }
            if len(found) == len(wanted) and not (in_order and not self.grid):
                return found
        if in_order:
            return {name: at for at, name in enumerate(data.inputs)}
        if not self.titles:
            raise InputError(
                f"{self.name} has no names, so it needs one column for each of "
                f"{listed(data.inputs)}, and it has {len(self.columns)}."
            )
        missing = [name for name in data.inputs if name not in found]
        raise InputError(
            f"{self.name} has no column {listed(missing)}, which the fit needs: "
            f"it has {listed(names)}."
        )

    def _sound(self, place: int) -> NDArray:
        """A column, with gaps in the rows whose cells may be under the wrong names."""
        cells = self.columns[place].copy()
        if self.grid and self.grid.faults:
            cells[list(self.grid.faults)] = ""
        return cells

    def _read(self, like: Column, cells: NDArray) -> Floats:
        if like.kind == "number" and cells.dtype != object:
            return self._numbers(like, cells, np.arange(len(cells)))
        codes, distinct = pd.factorize(cells, use_na_sentinel=False)
        firsts = np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))
        return (self._places if like.kind == "text" else self._numbers)(like, distinct, firsts)[
            codes
        ]

    def _numbers(self, like: Column, cells: NDArray, rows: Ints) -> Floats:
        given = {"decimal": self.options.decimal, "date_order": self.options.date_order}
        style = {name: value for name, value in given.items() if value} | like.style
        if like.kind == "number" and cells.dtype == object:
            if len(proven := proven_marks(with_marks(cells[:1000]))) == 1:
                style["decimal"] = min(proven)
            cells = pd.Series(cells, dtype=object).replace(_BOOLEANS).to_numpy(object)
        lines = self.grid.lines[rows] if self.grid else rows + 1
        column = read_like(like.name, like.kind, style, cells, like.date_origin, lines)
        if column.doubt:
            raise DoubtError(column.doubt)
        if np.isnan(column.values).all():
            for row, cell in zip(rows[:100], cells, strict=False):
                if cell_kind(shown(cell)) not in ("gap", like.kind):
                    wanted = like.kind + (f" of {style['unit']}" if "unit" in style else "")
                    raise InputError(f"{like.name} is a {wanted}, unlike {self._cell(cell, row)}.")
        return column.values

    def _places(self, like: Column, distinct: NDArray, rows: Ints) -> Floats:
        known = {folded(label): at for at, label in enumerate(like.labels)}
        known |= {label: at for at, label in enumerate(like.labels)}
        texts = [shown(cell).strip() for cell in distinct]
        places = [known.get(text, known.get(folded(text), np.nan)) for text in texts]
        for place, text, row in zip(places, texts, rows, strict=True):
            if np.isnan(place) and cell_kind(text) != "gap":
                raise InputError(
                    f"The fit has no {like.name} {self._cell(text, row)}: "
                    f"it knows {listed(like.labels, MAX_CATEGORIES)}."
                )
        return np.array(places, float)

    def _cell(self, cell: str | float, row: int) -> str:
        where = f" (row {row + 1})" * (len(self.columns[0]) > 1)
        where = f" (line {self.grid.lines[row]} of {self.name})" if self.grid else where
        return quoted(shown(cell)) + where


def _cells(series: pd.Series) -> NDArray:
    series = series.infer_objects()
    if series.dtype.kind in "iuf":
        return series.to_numpy(np.float64, na_value=np.nan)
    return series.astype(str).where(series.notna(), "").to_numpy(object)


def _from_file(path: Path, data: Dataset, given: ReadOptions) -> NewRows:
    """A row or a column alone says little about the layout, so it is the one that has the names."""
    headed = [ReadOptions(separator=mark, header_row=1) for mark in (_NO_SEPARATOR, *",;\t")]
    names = [folded(name) for name in (*data.inputs, *data.file_names.values())]
    is_lone = (
        folded(
            read_bytes(path)[:999].decode("utf-8-sig", "replace").partition("\n")[0].strip(' \r"')
        )
        in names
    )
    first_error = None
    for options in [*headed[:is_lone], ReadOptions(encoding=given.encoding), given, *headed]:
        try:
            grid, labels, _ = read_cells(path, options)
            titles = [next(filter(None, parts), "") for parts in labels]
            rows = NewRows(path.name, titles * any(titles), grid.columns, grid, given)
            rows.places(data)
            if rows.titles or not any(folded(shown(cells[0])) in names for cells in rows.columns):
                return rows
        except InputError as error:
            first_error = first_error or error
    raise first_error or InputError(f"{path.name} has no rows under its names.")

"""Rows to predict for, read as the fitted ones were."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gdviz.common.errors import InputError
from gdviz.common.types import Floats, Ints
from gdviz.data.column import Column, folded, listed, logarithm, quoted, shown
from gdviz.data.dataset import Dataset, indicators
from gdviz.data.options import ReadOptions
from gdviz.data.reading.cells import cell_kind
from gdviz.data.reading.columns import read_like
from gdviz.data.table import Table, unique_names


@dataclass(frozen=True, eq=False)
class NewRows:
    """Cells as they were written."""

    name: str
    titles: list[str]  # Empty where the columns are known only by their order.
    columns: list[NDArray]
    lines: Ints | None = None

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
        return cls("The new data", titles, [_cells(series) for _, series in frame.items()])

    def x_for(self, data: Dataset) -> Floats:
        """With NaN for a gap."""
        likes, parts = {c.name: c for c in Table.from_dataset(data).columns}, list[NDArray]()
        places = self.places(data)
        values = {name: self._read(likes[name], self.columns[at]) for name, at in places.items()}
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
            if len(found) == len(wanted) and not (in_order and self.lines is None):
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

    def _read(self, like: Column, cells: NDArray) -> Floats:
        if like.kind != "text":
            return read_like(like.name, like.kind, like.style, cells, like.date_origin).values
        codes, distinct = pd.factorize(cells, use_na_sentinel=False)
        known = {folded(label): at for at, label in enumerate(like.labels)}
        known |= {label: at for at, label in enumerate(like.labels)}
        texts = [shown(cell).strip() for cell in distinct]
        places = [known.get(text, known.get(folded(text), np.nan)) for text in texts]
        for code, text in enumerate(texts):
            if np.isnan(places[code]) and cell_kind(text) != "gap":
                row = int(np.argmax(codes == code))
                where = f" (row {row + 1})" * (len(cells) > 1)
                where = where if self.lines is None else f" (line {self.lines[row]} of {self.name})"
                raise InputError(
                    f"The fit has no {like.name} {quoted(text)}{where}: "
                    f"it knows {listed(like.labels, 30)}."
                )
        return np.array(places, float)[codes]


def _cells(series: pd.Series) -> NDArray:
    series = series.infer_objects()
    if series.dtype.kind in "iuf":
        return series.to_numpy(np.float64, na_value=np.nan)
    return series.astype(str).where(series.notna(), "").to_numpy(object)


def _from_file(path: Path, data: Dataset, options: ReadOptions) -> NewRows:
    frame = pd.read_csv(path, dtype=object, keep_default_na=False)
    return NewRows(
        path.name,
        list(map(str, frame)),
        [frame[c].to_numpy() for c in frame],
        np.arange(len(frame)) + 2,
    )

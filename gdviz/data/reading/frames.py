"""Makes a Table from data that is already in memory."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from gdviz.common.errors import InputError
from gdviz.common.types import no_progress
from gdviz.data.options import ReadOptions, check_width
from gdviz.data.reading.assemble import assemble
from gdviz.data.reading.grid import Grid
from gdviz.data.table import Table

_NAME = "The data"
_AUTOMATIC = ReadOptions()
# For numbers that a program made.
AS_GIVEN = ReadOptions(literal=("codes", "dates", "totals"))


def table_from_frame(df: pd.DataFrame, options: ReadOptions = _AUTOMATIC) -> Table:
    if not isinstance(df, pd.DataFrame):
        raise InputError(f"The data must be a DataFrame, not {type(df).__name__}.")
    if isinstance(df.index, pd.DatetimeIndex | pd.PeriodIndex):
        df = df.reset_index(allow_duplicates=True, names=[df.index.name or "date"])
    return _table(_named_columns(df), options)


def table_from_arrays(X: Any, y: Any) -> Table:
    """Rows are paired by position."""
    xs, ys = _columns_of(X, "x"), _columns_of(y, "y")
    if len(ys) != 1:
        raise InputError(f"y must be one column, not {len(ys)}.")
    if len(xs[0][1]) != len(ys[0][1]):
        raise InputError(f"X has {len(xs[0][1]):,} rows but y has {len(ys[0][1]):,}.")
    table = _table(xs + ys, AS_GIVEN)
    *x_names, y_name = (column.name for column in table.columns)
    return replace(table, given_choice=(tuple(x_names), y_name))


def _columns_of(data: Any, symbol: str) -> list[tuple[str, pd.Series]]:
    try:
        frame = pd.DataFrame(data)
    except (ValueError, TypeError, OverflowError):
        raise InputError(f"{symbol} must be a list, an array, a Series or a DataFrame.") from None
    if frame.empty:
        raise InputError(f"{symbol} is empty.")
    if list(frame.columns) == list(range(frame.shape[1])):
        several = [f"{symbol}{place + 1}" for place in range(frame.shape[1])]
        frame = frame.set_axis(several if len(several) > 1 else [symbol], axis="columns")
    return _named_columns(frame)


def _named_columns(frame: pd.DataFrame) -> list[tuple[str, pd.Series]]:
    check_width(_NAME, frame.shape[1])
    return [
        (" ".join(map(str, label)) if isinstance(label, tuple) else str(label), series)
        for label, series in frame.items()
    ]


def _table(columns: list[tuple[str, pd.Series]], options: ReadOptions) -> Table:
    if not columns or columns[0][1].empty:
        raise InputError(f"{_NAME} is empty.")
    grid = Grid(np.arange(1, len(columns[0][1]) + 1), [_cells(series) for _, series in columns])
    table = assemble(_NAME, grid, [[name] for name, _ in columns], options, no_progress)
    # Booleans are numbers as an x, and classes as y.
    labelled = (
        replace(column, labels=("False", "True")) if _is_boolean(series) else column
        for column, (_, series) in zip(table.columns, columns, strict=False)
    )
    return replace(table, columns=tuple(labelled))


def _is_boolean(series: pd.Series) -> bool:
    return series.infer_objects().dtype.kind == "b" and bool(series.notna().any())


def _cells(series: pd.Series) -> Any:
    series = series.infer_objects()
    if series.dtype.kind == "c":  # Neither real numbers nor categories.
        return np.full(len(series), np.nan)
    if series.dtype.kind in "biuf":
        return series.to_numpy(np.float64, copy=True, na_value=np.nan)
    if series.dtype.kind == "M" and series.notna().any():
        return pd.to_datetime(series, utc=True).dt.tz_localize(None).to_numpy()
    if isinstance(series.dtype, pd.CategoricalDtype) and series.cat.categories.dtype.kind == "O":
        return series.array
    pairs = zip(series.tolist(), series.isna().tolist(), strict=True)
    cells = ["" if gap else value if type(value) is float else str(value) for value, gap in pairs]
    return np.array(cells, object)

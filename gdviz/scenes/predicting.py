"""What a fit predicts for rows that it has not seen."""

import csv
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gdviz.common.errors import InputError
from gdviz.common.files import replacing, require_writable
from gdviz.common.text import count
from gdviz.common.types import Floats
from gdviz.data.column import listed
from gdviz.data.options import ReadOptions
from gdviz.data.spreadsheet import as_text
from gdviz.data.table import unique_names
from gdviz.descent.objectives.regression import Regression
from gdviz.descent.running.run import Run

if TYPE_CHECKING:
    from gdviz.data.reading.new_rows import NewRows

_AUTOMATIC = ReadOptions()


@dataclass(frozen=True, eq=False)
class Predictions:
    model: Regression
    rows: "NewRows"
    x: Floats
    theta: Floats

    @cached_property
    @np.errstate(all="ignore")
    def h(self) -> Floats:
        """NaN for a row with a gap."""
        return np.where(
            np.isnan(self.x).any(axis=1), np.nan, self.model.predict(self.theta, self.x)
        )

    @property
    @np.errstate(over="ignore")
    def answers(self) -> dict[str, NDArray]:
        """By title: h, and last what that is in y's own terms."""
        data = self.model.dataset
        title = f"predicted {data.y_name}"
        if self.model.classes:
            no, yes = self.model.class_names
            classes = np.where(np.isnan(self.h), "", np.where(self.h >= 0.5, yes, no))
            return {f"P({data.y_name} = {yes})": self.h, title: classes.astype(object)}
        if column := data.logs.get(data.y_name):
            return {title: self.h, f"predicted {column}": np.exp(self.h)}
        return {title: self.h}

    @property
    def cautions(self) -> list[str]:
        """Sentences on the rows with a gap, and those outside what was fitted."""
        data, (low, high) = self.model.dataset, np.transpose(self.model.x_spans)
        outside = ((self.x < low) | (self.x > high)) & ~np.isnan(self.h)[:, None]
        faults = {
            "No prediction{}: no usable value of {}.": np.isnan(self.x),
            "Outside the data's range{}: {}.": outside,
        }
        sentences = []
        if grid := self.rows.grid:
            sentences += [note.text for note in grid.notes if note.rule]
            for row, why in list(grid.faults.items())[:5]:
                sentences.append(f"Line {grid.lines[row]} has no prediction: {why}.")
        for sentence, where in faults.items():
            if terms := [data.logs.get(t, t) for t, part in data.spans if where[:, part].any()]:
                rows = f" in {count(int(where.any(axis=1).sum()), 'row')}"
                sentences.append(sentence.format(rows * (len(self.h) > 1), listed(terms)))
        return sentences

    def write(self, path: str | Path) -> None:
        """The rows as they were, and their answers, as CSV."""
        rows, answers = self.rows, self.answers
        titles = rows.titles or unique_names([""] * len(rows.columns))
        added = unique_names([*titles, *answers])[len(titles) :]
        header = list(map(as_text, [*titles, *added]))
        columns = list(map(_written, [*rows.columns, *answers.values()]))
        # Excel needs the mark to read anything but ASCII.
        encoding = "ascii" if all("".join(c).isascii() for c in [header, *columns]) else "utf-8-sig"
        with replacing(path) as draft, draft.open("w", encoding=encoding, newline="") as file:
            writer = csv.writer(file)
            writer.writerow(header)
            writer.writerows(zip(*columns, strict=True))


def regression_of(run: Run) -> Regression:
    if not run.objective.regression:
        raise InputError("A surface has no data, and so predicts nothing.")
    return run.objective.regression


def _written(cells: NDArray) -> list[str]:
    from gdviz.data.reading.numbers import is_number

    def safe(cell: str | float) -> str:
        if not isinstance(cell, str):
            return "" if cell != cell else repr(cell).removesuffix(".0")
        guarded = as_text(cell)
        return cell if guarded is cell or is_number(cell) or cell == "-" else guarded

    each = cells.tolist()
    if cells.dtype != object:
        return list(map(safe, each))
    changed = {c: safe(c) for c in set(each) if not (isinstance(c, str) and c[:1].isalnum())}
    return list(map(changed.get, each, each))


def predict(
    model: Regression, theta: Floats, rows: Any, options: ReadOptions = _AUTOMATIC
) -> Predictions:
    """`rows` is a path, a DataFrame, an array, or a mapping from `Dataset.inputs` to typed text.

    `options` are those that the user gave for the fitted file.
    """
    from gdviz.data.reading.new_rows import NewRows  # With pandas, which is slow to import.

    new = NewRows.of(rows, model.dataset, options)
    return Predictions(model, new, new.x_for(model.dataset), theta)


def write_predictions(
    model: Regression, theta: Floats, source: Path, out: Path, options: ReadOptions = _AUTOMATIC
) -> Predictions:
    require_writable(out, source)
    predictions = predict(model, theta, source, options)
    predictions.write(out)
    return predictions

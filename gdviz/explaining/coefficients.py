"""The answer: each coefficient by name, in the data's units, now and at the optimum."""

import csv
import io
from dataclasses import dataclass

from gdviz.common.text import exact
from gdviz.common.types import Floats
from gdviz.data.spreadsheet import as_text
from gdviz.descent.running.history import State
from gdviz.descent.running.run import Run

Scores = dict[str, float | None]
SCORE_NAMES = {"r2": "R²", "rmse": "RMSE", "accuracy": "accuracy"}


@dataclass(frozen=True, eq=False)
class Coefficients:
    names: tuple[str, ...]
    now: Floats
    optimum: Floats | None  # None where J has no minimum.
    scores: Scores  # On the training rows.
    optimum_scores: Scores

    def rows(self) -> list[tuple[str, float | None, float | None]]:
        """The name, the value now and that at the optimum: of each θ, and then of each score."""
        best = [None] * len(self.now) if self.optimum is None else self.optimum.tolist()
        scores = [(SCORE_NAMES[k], v, self.optimum_scores.get(k)) for k, v in self.scores.items()]
        return [*zip(self.names, self.now.tolist(), best, strict=True), *scores]

    def as_text(self) -> str:
        """With tabs and every digit, to paste into a spreadsheet."""
        writer = csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n")
        writer.writerow(("term", "now", "optimum"))
        for name, *values in self.rows():
            writer.writerow((as_text(name), *("" if v is None else exact(v) for v in values)))
        return text.getvalue()


def coefficients(run: Run, state: State) -> Coefficients | None:
    """A landscape has none."""
    if not (model := run.objective.regression):
        return None
    bowl = model.cost_function(run.settings_at(state.step).lam)
    best = next(iter(bowl.minima), None)
    return Coefficients(
        ("intercept", *model.feature_names),
        model.in_data_units(state.theta),
        None if best is None else model.in_data_units(best),
        model.training_loss.scores(state.theta),
        {} if best is None else model.training_loss.scores(best),
    )

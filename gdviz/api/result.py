"""What `gdviz.fit` returns and `gdviz fit` prints."""

import math
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gdviz.api.notes import notes
from gdviz.api.repeating import command_line
from gdviz.common.checks import whole
from gdviz.common.errors import InputError
from gdviz.common.notation import Notation, said
from gdviz.common.terminal import printable
from gdviz.common.text import count, exact, number, vector
from gdviz.common.types import Floats
from gdviz.descent.objectives.regression import Regression
from gdviz.descent.running.history import History
from gdviz.descent.running.run import Run
from gdviz.descent.running.trace import columns, require_room
from gdviz.descent.settings import MAX_STEPS, Settings
from gdviz.descent.stability import alpha_limit, limit_name
from gdviz.descent.suggest import invites_logistic
from gdviz.explaining.coefficients import Coefficients, coefficients
from gdviz.explaining.equation import blur, equation, is_centred
from gdviz.explaining.verdicts.diagnosing import diagnose
from gdviz.explaining.verdicts.verdict import Verdict, verdict
from gdviz.scenes.opening import Opened
from gdviz.scenes.predicting import predict, regression_of

if TYPE_CHECKING:
    import pandas

    from gdviz.figures.picture import Picture


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """`theta` and `optimum` are in the data's units; `gradient` is for the θ being descended."""

    run: Run
    opened: Opened
    notation: Notation
    command: str | None
    theta: Floats
    cost: float
    gradient: Floats
    steps: int
    stop: str
    alpha: float
    scale: str
    optimum: Floats | None = None
    optimum_cost: float | None = None
    alpha_limit: float | None = None
    condition: float | None = None
    x: list[str] = field(default_factory=list)
    y: str | None = None
    names: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    equation: str | None = None
    rows: int = 0
    dropped: int = 0
    scaled_theta: Floats | None = None
    scaled_optimum: Floats | None = None
    r2: float | None = None
    rmse: float | None = None
    accuracy: float | None = None
    validation: dict[str, Any] | None = None

    @classmethod
    def of(cls, run: Run, opened: Opened, notation: str = "theta") -> "Result":
        objective, head, settings = run.objective, run.head, run.settings
        costs = run.cost_function_at(head.step)
        facts = _regression_facts(run, objective.regression) if objective.regression else {}
        facts["notes"] = notes(opened)
        if lowest := [point for point in costs.minima if costs.lower_minimum(point) is None]:
            # Of equally low minima, the nearest.
            optimum = min(lowest, key=lambda point: float(np.abs(point - head.theta).max()))
            facts["optimum"] = objective.in_data_units(optimum)
            facts["optimum_cost"] = float(costs.cost(optimum))
        command = command_line(run, opened.request)
        return cls(
            run=run,
            opened=opened,
            notation=Notation.of(notation, objective),
            command=command and command + f" --notation {notation}" * (notation != "theta"),
            theta=objective.in_data_units(head.theta).copy(),
            cost=head.cost,
            gradient=costs.gradient(head.theta),
            steps=head.step,
            stop=run.stop or "interrupted",
            alpha=settings.alpha,
            scale=settings.scale,
            **facts,
        )

    @property
    def settings(self) -> Settings:
        return self.run.settings

    @property
    def diagnosis(self) -> str:
        return diagnose(self.run).diagnosis.value

    @cached_property
    def _verdict(self) -> Verdict:
        """Left until it is asked for, as its remedy takes trial runs."""
        return verdict(self.run)

    @property
    def verdict(self) -> str:
        with self.notation.spoken():
            return self._verdict.text

    @cached_property
    def remedy(self) -> dict[str, Any] | None:
        """The keywords to change, so that `fit` makes the run that was tried."""
        tried = self._verdict.remedy
        return self.opened.keywords_for(tried.start, tried.changes) if tried else None

    def to_frame(self, stride: int | None = None) -> "pandas.DataFrame":
        """The kept history, which is every step of a short run; or every `stride`th, replayed."""
        import pandas

        run = self.run
        if stride:
            stride = whole("The stride", 1, MAX_STEPS)(stride)
            require_room(run, run.head.step, stride, "stride=")
        kept = [run.history.up_to(run.head.step - 1), History.of(run.head)]
        blocks = run.every(stride) if stride else kept
        return pandas.concat([pandas.DataFrame(columns(run, b)) for b in blocks], ignore_index=True)

    @property
    def coefficients(self) -> "pandas.DataFrame":
        """By name, now and at the optimum, in the data's units."""
        import pandas

        table = self._answer()
        best = np.nan if table.optimum is None else table.optimum
        index = pandas.Index(table.names, name="term")
        return pandas.DataFrame({"now": table.now, "optimum": best}, index)

    @property
    def data(self) -> "pandas.DataFrame":
        """The rows as fitted, with any edits: each x, then y. A date is a count of days."""
        import pandas

        if not (model := self.run.objective.regression):
            raise InputError("A surface has no data.")
        data = model.dataset
        labels = data.categories | ({data.y_name: data.labels} if data.labels else {})
        named = zip((*data.terms, data.y_name), (*data.by_term(), data.y), strict=True)
        return pandas.DataFrame(
            {n: np.array(labels[n])[v.astype(int)] if n in labels else v for n, v in named}
        )

    def coefficients_text(self) -> str:
        """With the scores, and tabs between the cells, to paste into a spreadsheet."""
        return self._answer().as_text()

    def _answer(self) -> Coefficients:
        if not (table := coefficients(self.run, self.run.head)):
            raise InputError("A surface has no columns, and so no coefficients.")
        return table

    def predict(self, rows: Any, y_units: bool = False) -> NDArray:
        """h for each row of a DataFrame, an array or a file, and NaN where it has a gap.

        With `y_units`, a fitted log is undone, and a chance becomes the likelier class.
        """
        model, options = regression_of(self.run), self.opened.request.options
        predictions = predict(model, self.run.head.theta, rows, options)
        return list(predictions.answers.values())[-1] if y_units else predictions.h

    def _picture(self) -> "Picture":
        from gdviz.figures.picture import Picture

        scene = replace(self.opened.scene, run=self.run, cursor=self.run.head)
        return Picture(scene, notation=self.notation.name)

    def to_html(self, alphas: Any = None) -> str:
        """A page that plays the run, and the same at a few other values of α."""
        from gdviz.export.options import ExportOptions, checked_alphas
        from gdviz.export.page.player import page

        return page([self._picture()], ExportOptions(alphas=checked_alphas(alphas)))

    def _repr_html_(self) -> str:
        from gdviz.export.page.notebook import output

        return output(self._picture(), self._text(command=None))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """A notebook saves this too, and the command may hold a path."""
        printer.text(self._text(command=None))

    def to_dict(self) -> dict[str, Any]:
        names = [*(each.name for each in fields(self)[3:]), "verdict", "diagnosis", "remedy"]
        facts = {name: getattr(self, name) for name in names}
        return strict(facts | {"settings": vars(self.settings)})

    def __str__(self) -> str:
        return printable(repr(self))

    def __repr__(self) -> str:
        return self._text(self.command)

    def _text(self, command: str | None) -> str:
        with self.notation.spoken():
            lines = [f"{said(label):<9} {text}" for label, text in self._summary() if text]
        again = ["", "To repeat this run:", f"  {command}"] if command else []
        if table := coefficients(self.run, self.run.head):
            lines += ["", *_aligned(table)]
        return "\n".join([*lines, "", self.verdict, *again])

    def _summary(self) -> list[tuple[str, str]]:
        model, settings = self.run.objective.regression, self.settings
        method = settings.describe()
        if self.alpha_limit:
            kind = limit_name(settings, self.run.objective.rows)
            method += f" ({kind} {number(self.alpha_limit, 4)})"
        lowest = "" if self.optimum_cost is None else f" (lowest {number(self.optimum_cost, 10)})"
        ending = [
            ("J", number(self.cost, 10) + lowest),
            ("Stopped", f"{self.stop}, after {count(self.steps, 'step')}"),
        ]
        if not model:
            return [
                ("Surface", self.run.objective.name),
                ("Descent", method),
                ("θ", vector(self.theta, 9)),
                *ending,
            ]

        held_out = ""
        if held := self.validation:
            held_out = f"{count(held['rows'], 'row')}: {_quality(held)}"
        data = f"{model.name}, {count(self.rows, 'row')}"
        data += f" ({self.dropped:,} more dropped)" if self.dropped else ""
        best = model.cost_function(settings.lam).optimum
        error = max(blur(model, theta) for theta in (self.run.head.theta, best))
        rounding = f"raw x blurs an RMSE by up to {number(error, 2)}, which standardising avoids"
        offer = f"{self.y} has only two values: --model logistic fits the chance of each"
        hidden = is_centred(model) and not model.scaled  # The θ being descended is always shown.
        return [
            ("Data", data),
            *(("Note", note) for note in self.notes),
            ("Descent", method),
            ("Fit", str(self.equation)),
            ("Best fit", "" if self.optimum is None else equation(model, best)),
            ("θ", f"({', '.join(map(exact, self.theta))})" if hidden else ""),
            (
                "Scaled θ" if self.notation.name == "theta" else "Scaled",
                "" if self.scaled_theta is None else vector(self.scaled_theta, 9),
            ),
            ("Quality", _quality(vars(self))),
            ("Rounding", rounding if error else ""),
            ("Held out", held_out),
            ("Classes", offer if invites_logistic(model, self.opened.given) else ""),
            *ending,
        ]


def _aligned(table: Coefficients) -> list[str]:
    """The names come last, where those of any length or script leave the numbers in line."""
    rows = [
        (*("" if v is None else number(v, 9) for v in (now, best)), name)
        for name, now, best in table.rows()
    ]
    return [
        f"{now:>16}{best:>18}  {name}".rstrip()
        for now, best, name in [("now", "optimum", ""), *rows]
    ]


def _quality(scores: dict[str, Any]) -> str:
    forms = {
        "r2": lambda r2: f"R² {number(r2, 4)}",
        "rmse": lambda rmse: f"RMSE {number(rmse)}",
        "accuracy": lambda share: f"accuracy {number(100 * share, 4)}%",
    }
    return ", ".join(form(scores[k]) for k, form in forms.items() if scores.get(k) is not None)


def _regression_facts(run: Run, model: Regression) -> dict[str, Any]:
    bowl, theta, data = model.cost_function(run.settings.lam), run.head.theta, model.dataset
    facts: dict[str, Any] = {
        "alpha_limit": alpha_limit(bowl, run.settings),
        "condition": bowl.condition,
        "x": list(data.terms),
        "names": ["intercept", *model.feature_names],
        "y": data.y_name,
        "equation": equation(model, theta),
        "rows": data.rows,
        "dropped": data.dropped,
    }
    facts |= model.training_loss.scores(theta)
    if model.scaled:
        facts |= {
            "scaled_theta": theta.copy(),
            "scaled_optimum": next(iter(bowl.minima.copy()), None),
        }
    if held := model.held_out_loss:
        cost = float(held.cost(theta))
        facts["validation"] = {"rows": held.rows, "cost": cost} | held.scores(theta)
    return facts


def strict(value: Any) -> Any:
    """In JSON's own types, which have no infinity."""
    if isinstance(value, dict):
        return {key: strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [strict(item) for item in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return value

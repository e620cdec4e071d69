"""One update to do by hand: gdviz's own working with its numbers left out, and then with them."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from gdviz.common.notation import said
from gdviz.common.text import exact
from gdviz.common.types import padded
from gdviz.descent.optimizers import OPTIMIZERS
from gdviz.descent.running.run import Run
from gdviz.descent.running.update import PICK, Update
from gdviz.explaining.working import Equation, Section, is_sign, working
from gdviz.export.paper.blocks import Document, Group, Plots, Prose, Working
from gdviz.export.paper.exercise import exercise
from gdviz.figures.picture import Picture
from gdviz.scenes.scene import Scene, View, Words

_LOSSES = {
    "linear": r"\frac{1}{2m} \sum_i e_i^2",
    "logistic": r"-\frac{1}{m} \sum_i [y_i \ln h(x_i) + (1-y_i) \ln(1-h(x_i))]",
}
_PENALTIES = {
    "ridge": r"\frac{\lambda}{2m} \sum_{j \geq 1} \theta_j^2",
    "lasso": r"\frac{\lambda}{m} \sum_{j \geq 1} |\theta_j|",
}


def _table(title: str, note: str, labels: list[str], columns: dict[str, list[float]]) -> Section:
    rows = zip(labels, *columns.values(), strict=True)
    cells = [(label, [exact(v) for v in values]) for label, *values in rows]
    signed = tuple((label, tuple(c.replace("-", "−") for c in row)) for label, row in cells)
    return Section(PICK, title, note, (Equation(tuple(map(said, columns)), signed),))


def _given(run: Run) -> tuple[Section, ...]:
    model, settings = run.objective.regression, run.settings
    assert model
    optimizer, xs = OPTIMIZERS[settings.optimizer], ["x_{i1}", "x_{i2}"]
    terms = ["y_i", *(xs if model.size > 2 else ["x_i"])]
    columns = dict(zip(terms, model.table.T.round(10).tolist(), strict=True))
    columns["y_i"] = columns.pop("y_i")
    shown = ["x₁", "x₂"] if model.size > 2 else ["x"]
    names = zip([*shown, "y"], [*model.feature_names, model.dataset.y_name], strict=True)
    note = "; ".join(f"{symbol}: {name}" for symbol, name in names if symbol != name)
    values = {rf"\theta_{j}": run.start.theta[j] for j in model.free} | {r"\alpha": settings.alpha}
    values |= {r"\lambda": settings.lam} if settings.lam else {}
    values |= {r"\beta": settings.beta} if optimizer.new_v else {}
    values |= {r"\beta_2": settings.beta2} if optimizer.uses_beta2 else {}
    memory = " = ".join("v" * bool(optimizer.new_v) + "s" * bool(optimizer.new_s))
    start = {term: [value] for term, value in values.items()}
    return (
        _table("Data", note, [f"row {line}" for line in model.lines], columns),
        _table("Start", memory and f"{optimizer.label}, from {memory} = 0", [""], start),
    )


def _relabelled(section: Section, blank: bool) -> Section:
    def redone(equation: Equation) -> Equation:
        kept = [is_sign(term) or not blank for term in equation.terms]
        rows = (
            (label.replace("line", "row"), tuple(c * k for c, k in zip(cells, kept, strict=True)))
            for label, cells in equation.rows
        )
        return replace(equation, rows=tuple(rows))

    note = "" if blank and section.title == "Cost" else section.note
    return replace(section, note=note, equations=tuple(map(redone, section.equations)))


def _steps(update: Update, blank: bool) -> list[Group]:
    *sections, cost = working(update)[1:]
    whole = replace(update.settings, method="batch", start=tuple(update.after.theta))
    again = Run.begin(update.objective, whole)
    predict, residuals = working(Update(again, again.start))[1:3]
    sections += [replace(predict, title="Predict again", note=said("with the new θ"))]
    sections += [residuals] * (whole.model == "linear")  # The log loss has no use for them.
    sections = [_relabelled(section, blank) for section in (*sections, cost)]
    return [[Working(sections[at : at + 2])] for at in range(0, len(sections), 2)]


def _view(update: Update) -> View:
    """The fit, in one frame that holds the predictions both before and after."""
    model, view = update.objective.regression, View(focus=("fit",), hide_answer=True)
    if not model or model.classes:
        return view
    x = model.dataset.x
    ys = np.r_[model.y, model.predict(update.before.theta, x), model.predict(update.after.theta, x)]
    across, up = (padded(v.min(), v.max()) for v in (x if x.shape[1] == 1 else model.y, ys))
    return replace(view, zoom={"fit": (across, up)})


def worksheet(source: Run, chosen: Collection[str], seed: int, notation: str) -> Document:
    run, origin = exercise(source, chosen, seed)
    update, settings, rows = Update(run, run.start), run.settings, run.objective.rows
    scene = Scene.of(run, _view(update))
    before = Picture(replace(scene, words=Words(question="?")), notation=notation)
    after = replace(before, scene=Scene.of(run.finished(), scene.view))
    batch = f"all m = {rows} rows"
    if update.size < rows:
        batch = f"{'row 1' if update.size == 1 else 'rows 1 and 2'}, but J is over {batch}"
    penalty = rf"\(\text{{penalty}} = {_PENALTIES[settings.penalty]}\)"
    with before.spoken_in.spoken():
        task = said(
            f"Do one update of {settings.model} regression: find the new θ, and J before and "
            f"after. The batch B is {batch}. Keep four significant figures."
        )
        cost = rf"In the cost, \(\text{{fit}} = {_LOSSES[settings.model]}\), and "
        cost += f"the {settings.penalty} {penalty}." if settings.lam else "there is no penalty."
        given = _given(run)
        top: Group = [Prose("One update by hand", "title"), Prose(task), Prose(said(cost))]
        sheet = [[*top, Prose(origin, "note"), Plots(before, given)], *_steps(update, True)]
        note = Prose("Worked from the printed numbers, and shown to six figures or more.", "note")
        top = [Prose("Answers", "title"), note, Plots(after, given)]
        answers = [top, *_steps(update, False)]
    return Document(f"One update by hand, seed {seed}", [sheet, answers])

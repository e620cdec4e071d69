"""What each command does. Each returns the exit status."""

from dataclasses import replace
from itertools import product
from json import dumps
from pathlib import Path
from typing import Any

from gdviz import api
from gdviz.api.result import Result, strict
from gdviz.cli import BAD_INPUT, FAILED, INTERRUPTED
from gdviz.cli.waiting import ProgressLine, carried_on, open_with_progress, sourced_request
from gdviz.common.checks import whole
from gdviz.common.errors import InputError
from gdviz.common.files import require_writable
from gdviz.common.notation import Notation, checked_notation
from gdviz.common.terminal import shell_line
from gdviz.common.text import count
from gdviz.data.column import listed
from gdviz.descent.running.trace import require_room, trial_end, write_trace
from gdviz.descent.running.update import Update
from gdviz.descent.settings import MAX_STEPS
from gdviz.explaining.working import as_latex, as_text
from gdviz.scenes import predicting


def _print_json(facts: dict[str, Any]) -> None:
    print(dumps(strict(facts), allow_nan=False))


def window(**named: Any) -> int:
    api.window(**named)
    return 0


def fit(
    json: bool,
    trace: str | None,
    stride: str | None,
    predict: str | None,
    out: str | None,
    notation: str | None = None,
    **named: Any,
) -> int:
    notation = checked_notation(notation)
    request, every = sourced_request(named), whole("The stride", 1, MAX_STEPS)(stride or 1)
    if bool(predict) != bool(out):
        raise InputError("--predict NEW.csv and --out OUT.csv go together.")
    new = Path(predict).expanduser() if predict else None
    for output, source in product(filter(None, (trace, out)), (request.path, new)):
        require_writable(output, source)
    if trace and out and Path(trace).resolve() == Path(out).resolve():
        raise InputError("--trace and --out name the same file: choose another name for one.")
    opened = open_with_progress(request)
    run = opened.scene.run
    # Before the run, so that a fault in the new rows is found at once.
    pending = new and predicting.predict(
        predicting.regression_of(run), run.head.theta, new, request.options
    )
    run, interrupted = carried_on(run, trial_end(run, every) if trace else None)
    if not (interrupted or run.stop):
        require_room(run, run.settings.steps, every)
        run, interrupted = carried_on(run)
    if trace:
        with ProgressLine() as line:
            write_trace(run, trace, every, line)
    result = Result.of(run, opened, notation)
    if pending and out:
        told = [f"{out} is not written, as the run did not end in a fit."]
        if not interrupted and run.stop != "diverged":
            (predictions := replace(pending, theta=run.head.theta)).write(out)
            titles, rows = listed(list(predictions.answers)), count(len(predictions.h), "row")
            told = [f"{out} has {rows} of {predict}, with {titles}.", *predictions.cautions]
        command = f"{result.command} {shell_line(['--predict', str(predict), '--out', out])}"
        result = replace(result, notes=result.notes + told, command=command)
    if json:
        _print_json(result.to_dict())
    else:
        print(result)
    return INTERRUPTED if interrupted else FAILED * (run.stop == "diverged")


def _batch(update: Update) -> list[dict[str, Any]]:
    if not (model := update.objective.regression):
        return []
    rows = update.first_rows(update.size)
    x, y, predictions = model.batch(update.before.theta, rows)
    parts = {"line": model.lines[rows], "x": x[:, 1:], "y": y}
    parts |= {"z": x @ update.before.theta} if model.loss.link else {}
    parts |= {"prediction": predictions, "residual": predictions - y}
    records = zip(*(part.tolist() for part in parts.values()), strict=True)
    return [dict(zip(parts, values, strict=True)) for values in records]


def explain(
    json: bool, latex: bool, step: str | None, notation: str | None = None, **named: Any
) -> int:
    wanted, notation = whole("The step", 1, MAX_STEPS)(step or 1), checked_notation(notation)
    run, interrupted = carried_on(open_with_progress(sourced_request(named)).scene.run, wanted)
    if interrupted:
        return INTERRUPTED
    if run.head.step < wanted:
        hint = {"max-steps": ": raise --steps", "diverged": ""}.get(str(run.stop), ": add --tol 0")
        raise InputError(f"The run ends at step {run.head.step:,} ({run.stop}){hint}.")
    update = Update(run, run.at(wanted - 1))
    if not json:
        with Notation.of(notation, run.objective).spoken():
            print(as_latex(update) if latex else as_text(update))
        return 0
    before, after = update.before, update.after
    _print_json(
        {
            "step": wanted,
            "before": before.theta,
            "gradient": update.gradient,
            "after": after.theta,
            "theta": run.objective.in_data_units(after.theta),
            "scale": update.settings.scale,
            "alpha": update.alpha,
            "data_gradient": update.data_gradient,
            "shrink_factor": 1 - update.alpha * update.shrink,
            "cost_before": before.cost,
            "cost_after": after.cost,
            "rows": _batch(update),
        }
    )
    return 0


def export(**named: Any) -> int:
    from gdviz.cli import exporting

    return exporting.export(**named)


def check(json: bool, work: str, function: str | None, **named: Any) -> int:
    try:
        report = api.check(work, function=function, **named)
    except InputError as error:
        if json:
            _print_json({"ok": False, "status": "cannot tell", "why": str(error)})
        raise
    if json:
        _print_json(report.to_dict())
    else:
        print(report)
    return {"right": 0, "wrong": FAILED}.get(report.status, BAD_INPUT)

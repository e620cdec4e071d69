"""What each command does. Each returns the exit status."""

import shlex
import sys
import threading
import time
from contextlib import closing
from dataclasses import replace
from itertools import product
from json import dumps
from pathlib import Path
from typing import Any

from gdviz import api
from gdviz.api.result import Result, strict
from gdviz.cli import BAD_INPUT, INTERRUPTED
from gdviz.common.checks import whole
from gdviz.common.errors import InputError
from gdviz.common.files import require_writable
from gdviz.common.notation import Notation, checked_notation
from gdviz.common.text import count, number
from gdviz.data.column import listed
from gdviz.descent.running.run import Run
from gdviz.descent.running.trace import require_room, trial_end, write_trace
from gdviz.descent.running.update import Update
from gdviz.descent.settings import MAX_STEPS
from gdviz.explaining.working import as_latex, as_text
from gdviz.scenes import predicting
from gdviz.scenes.opening import Opened, Request, open_request

FAILED = 1


class _ProgressLine:
    """One line on a terminal, rewritten in place, once a task has taken a while."""

    def __init__(self) -> None:
        self._due = time.monotonic() + 0.5
        # Compiling reports no progress, and is the only thing that is silent for so long.
        self._silence = threading.Timer(1.5, self._write, ["Preparing the solver, once only…"])

    def __enter__(self) -> "_ProgressLine":
        self._silence.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._silence.cancel()
        self._silence.join()
        self._write("")

    def _write(self, text: str) -> None:
        if sys.stderr.isatty():
            print(f"\r{text:<70}\r", end="", file=sys.stderr, flush=True)

    def show(self, text: str) -> None:
        self._silence.cancel()
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + 0.1
            self._write(text)

    def __call__(self, fraction: float) -> None:
        self.show(f"{fraction:.0%}")


def _request(named: dict[str, Any]) -> Request:
    request = Request.of(**named)
    request.require_source()
    return request


def _opened(request: Request) -> Opened:
    with _ProgressLine() as line:
        return open_request(request, line)


def _print_json(facts: dict[str, Any]) -> None:
    print(dumps(strict(facts), allow_nan=False))


def _carried_on(run: Run, until: int | None = None) -> tuple[Run, bool]:
    """The run as far as it got, and whether Ctrl-C stopped it."""
    with _ProgressLine() as line:
        try:
            for run in run.chunks(until):  # noqa: B020
                head, budget = run.head, run.settings.steps
                line.show(f"step {head.step:,} of {budget:,}   J = {number(head.cost)}")
        except KeyboardInterrupt:
            return run, True
    return run, False


def window(**named: Any) -> int:
    api.show(**named)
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
    request, every = _request(named), whole("The stride", 1, MAX_STEPS)(stride or 1)
    if bool(predict) != bool(out):
        raise InputError("--predict NEW.csv and --out OUT.csv go together.")
    new = Path(predict).expanduser() if predict else None
    for output, source in product(filter(None, (trace, out)), (request.path, new)):
        require_writable(output, source)
    if trace and out and Path(trace).resolve() == Path(out).resolve():
        raise InputError("--trace and --out name the same file: choose another name for one.")
    opened = _opened(request)
    run = opened.scene.run
    # Before the run, so that a fault in the new rows is found at once.
    pending = new and predicting.predict(
        predicting.regression_of(run), run.head.theta, new, request.options
    )
    run, interrupted = _carried_on(run, trial_end(run, every) if trace else None)
    if not (interrupted or run.stop):
        require_room(run, run.settings.steps, every)
        run, interrupted = _carried_on(run)
    if trace:
        with _ProgressLine() as line:
            write_trace(run, trace, every, line)
    result = Result.of(run, opened, notation)
    if pending and out:
        told = [f"{out} is not written, as the run did not end in a fit."]
        if not interrupted and run.stop != "diverged":
            (predictions := replace(pending, theta=run.head.theta)).write(out)
            titles, rows = listed(list(predictions.answers)), count(len(predictions.h), "row")
            told = [f"{out} has {rows} of {predict}, with {titles}.", *predictions.cautions]
        command = f"{result.command} {shlex.join(['--predict', str(predict), '--out', out])}"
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
    run, interrupted = _carried_on(_opened(_request(named)).scene.run, wanted)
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


def export(
    out: str | None,
    plot: str | None,
    size: str | None,
    theme: str | None,
    step: str | None,
    scene: str | None,
    alphas: str | None,
    notation: str | None = None,
    **named: Any,
) -> int:
    from gdviz.export.films import FILMS
    from gdviz.export.options import ExportOptions
    from gdviz.export.page.player import write_page
    from gdviz.export.writing import PAGE, Painter, checked_format, write
    from gdviz.figures.picture import Picture

    def painter() -> Painter:
        from gdviz.gui.app import application
        from gdviz.gui.export.painting import QtPainter

        application(headless=True)
        return QtPainter()

    if not out:
        raise InputError("Say where the picture goes, with --out PICTURE.")
    request, path = _request(named), Path(out)
    options = ExportOptions.parse(plot, size, theme, alphas)
    until = None if step is None else whole("The step", 0, MAX_STEPS)(step)
    place = None if scene is None else whole("The scene", 1, MAX_STEPS)(scene) - 1
    require_writable(path, request.path)
    suffix, notation = checked_format(path), checked_notation(notation)
    if options.alphas and suffix != PAGE:
        raise InputError(f"--alphas is for a page: end the name with {PAGE}.")
    lesson = _opened(replace(request, place=place or 0)).lesson
    scenes = lesson.scenes if place is None and suffix == PAGE else [lesson.scenes[place or 0]]
    # A scene has its own cursor.
    to_end = not request.is_lesson or until is not None or (request.asked and len(scenes) == 1)
    pictures = []
    for shown in scenes:
        if to_end or suffix in (PAGE, *FILMS):
            run, interrupted = _carried_on(shown.run, until)
            if interrupted:
                return INTERRUPTED
            run = run if until is None else run.until(until)
            shown = replace(shown, run=run, cursor=run.head if to_end else shown.cursor)
        pictures.append(Picture(shown, notation=notation))
    with _ProgressLine() as line:
        if suffix == PAGE:
            write_page(pictures, options, lesson.title, path, line)
        else:
            with closing(write(pictures[0], options, path, painter)) as frames:
                for fraction in frames:
                    line(fraction)
    return FAILED * (len(pictures) == 1 and pictures[0].scene.run.stop == "diverged")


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

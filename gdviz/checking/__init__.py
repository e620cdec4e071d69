"""A user's own program, functions or trace, checked against gradient descent. No Qt.

The child process imports this too, so whatever is slow to import is imported where it is used.
"""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from gdviz.checking.report import USUAL_STEPS, Finding, Listing, Report
from gdviz.common.checks import MAX_MAGNITUDE
from gdviz.common.errors import InputError
from gdviz.common.text import subscript
from gdviz.common.types import Progress, no_progress
from gdviz.data.dataset import Dataset

if TYPE_CHECKING:
    from gdviz.descent.running.run import Run


def baseline(dataset: Dataset, asked: Mapping[str, Any]) -> "Run":
    """Homework descends on raw x in file order at a fixed α, unless the user says otherwise."""
    from gdviz.descent.suggest import resolve

    plain = {"scale": "none", "shuffle": "never", "schedule": "constant"}
    return resolve(dataset, plain | dict(asked))


def check_work(
    work: Any,
    dataset: Dataset | None,
    asked: Mapping[str, Any],
    function: str | None = None,
    progress: Progress = no_progress,
    file: Path | None = None,
) -> Report:
    """`work` is a path, a function or a list of them, or an array or DataFrame of θ by step.

    `file` is where the dataset came from, if a program may read that in place of its own.
    """
    from gdviz.checking.watching.sources import LANGUAGES

    path = Path(work).expanduser() if isinstance(work, str | os.PathLike) else None
    functions = [work] if callable(work) else work
    if path and path.suffix.lower() in (".py", ".ipynb", *LANGUAGES):
        name, finding = path.name, _in_child(path, dataset, asked, function, progress, file)
    elif dataset is None:
        raise InputError("A trace or a function needs the data that it descends on: name a file.")
    elif isinstance(functions, list | tuple) and functions and all(map(callable, functions)):
        from gdviz.checking.calling.live import check_live

        name, finding = check_live(functions, dataset, asked)
    else:
        from gdviz.checking.traces import check_trace

        name = path.name if path else "the trace"
        finding = check_trace(path or work, baseline(dataset, asked), frozenset(asked))
    report = Report(name, finding, None, None)
    with suppress(InputError):  # Such as one row, which they can descend on and we cannot draw.
        report = _with_runs(report, dataset, asked)
    return report


def _load_solver() -> None:
    run = baseline(Dataset("", np.eye(2, 1), np.ones(2), ("x",), "y", np.arange(2)), {"alpha": 1})
    run.after(run.start)


def _in_child(
    path: Path,
    dataset: Dataset | None,
    asked: Mapping[str, Any],
    function: str | None,
    progress: Progress,
    file: Path | None,
) -> Finding:
    from gdviz.checking.program import check_program
    from gdviz.checking.watching.errors import CannotTell
    from gdviz.checking.watching.process import NOT_A_SANDBOX, in_child
    from gdviz.checking.watching.sources import load, sources_of
    from gdviz.checking.watching.stand_in import StandIn

    file = file.resolve() if file else None
    stand_in = StandIn(np.column_stack([dataset.x, dataset.y]), file) if dataset else None
    sources = [Listing(**vars(each)) for each in sources_of(path.resolve())]
    try:
        job = load(path, stand_in), dataset, dict(asked), function
        finding = Finding.from_plain(in_child(check_program, job, progress, _load_solver))
    except CannotTell as error:
        return replace(Finding.unsure(error.why, error.help), sources=sources)
    finding.notes.append(NOT_A_SANDBOX)
    return finding


def _with_runs(report: Report, dataset: Dataset | None, asked: Mapping[str, Any]) -> Report:
    """Our run and theirs, on the rows that they descend on."""
    from gdviz.checking.outcome import outcome_of
    from gdviz.descent.running.run import Run
    from gdviz.descent.setting import Effect
    from gdviz.descent.settings import at_least

    finding, settings = report.finding, dict(report.finding.settings or {})
    if finding.y:
        x, lines = np.array(finding.x), np.arange(1, len(finding.y) + 1)
        names = tuple(f"x{subscript(j + 1) * (x.shape[1] > 1)}" for j in range(x.shape[1]))
        dataset = Dataset(report.name, x, np.array(finding.y), names, "y", lines)
    elif not dataset or finding.why or (finding.passes and not settings):
        return report
    else:
        shaping = at_least(Effect.RESTARTS) - {"start", "model"}
        settings = {k: v for k, v in settings.items() if k not in shaping}
        settings = {k: v for k, v in asked.items() if k in shaping or not settings} | settings
    start = baseline(dataset, settings)
    last = max([*finding.steps, finding.first_wrong_step or 1] if finding.steps else [USUAL_STEPS])
    ours = Run.begin(start.objective, replace(start.settings, steps=last, tol=0)).finished()
    steps = np.array(finding.steps, dtype=float)
    thetas = np.array(finding.thetas, dtype=float).reshape(len(steps), start.objective.size)
    drawable = (np.abs(thetas) < MAX_MAGNITUDE).all(axis=1)
    theirs = ours.through(steps[drawable], thetas[drawable]) if drawable.any() else None
    own_run = finding.ok and (finding.alpha or finding.unlike) and finding.complete
    told = outcome_of(finding, start, ours) if own_run else {}
    return replace(report, ours=ours, theirs=theirs, **told)

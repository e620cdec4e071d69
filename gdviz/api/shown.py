"""The run that was on show when the window closed."""

from dataclasses import replace

import numpy as np

from gdviz.api.repeating import settings_that_matter
from gdviz.api.result import Result
from gdviz.common.errors import InputError
from gdviz.data.dataset import Dataset
from gdviz.data.examples import EXAMPLES
from gdviz.descent.running.run import Run
from gdviz.descent.settings import Settings
from gdviz.scenes.opening import Opened, Request, open_request
from gdviz.scenes.scene import Lesson, Scene


def _same(a: Dataset, b: Dataset) -> bool:
    return np.array_equal(a.x, b.x) and np.array_equal(a.y, b.y)


def _repeats(run: Run, request: Request) -> bool:
    """Tested by opening what the command would, as the window has many ways to change a run."""
    if not run.stop or len(run.segments) > 1:
        return False
    # A flag can only depart from the default.
    asked = settings_that_matter(run, request).items()
    flags = {k: v for k, v in asked if not (isinstance(v, bool) and v == getattr(Settings, k))}
    try:
        again = open_request(replace(request, asked=flags)).scene.run
    except InputError:
        return False
    ours, theirs = run.objective.regression, again.objective.regression
    if ours and not (theirs and _same(ours.dataset, theirs.dataset)):
        return False
    return not run.settings.differences_from(again.settings, run.objective.rows)


def result_of(left: Opened, notation: str) -> Result:
    """As far as the step on show."""
    run, request = left.scene.run.until(left.scene.cursor.step), left.request
    settings, model = vars(run.settings), run.objective.regression
    if not model:
        request = Request(surface=str(run.objective.source))
    elif left.table is None or request.is_lesson:  # No flag names a scene's points.
        request = Request(model.dataset)
    elif name := request.built_in:
        request = replace(request, data=request.data or name, table=None)
    else:
        request = replace(request, table=left.table)
    preset = EXAMPLES[name].settings if (name := request.built_in) in EXAMPLES else {}
    request = replace(request, asked={k: settings[k] for k in preset if k in settings})
    opened = replace(left, request=request, lesson=Lesson((Scene.of(run),)))
    result = Result.of(run, opened, notation)
    if model and left.table:
        data = model.dataset
        if not _same(data, left.table.select(data.terms, data.y_name)):
            result.notes.append("The points were edited in the window.")
    return replace(
        result,
        command=result.command if result.command and _repeats(run, request) else None,
        opened=replace(opened, request=replace(request, asked=settings, cleared=frozenset())),
    )

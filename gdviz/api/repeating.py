"""The command that repeats a run."""

from typing import Any

from gdviz.common.terminal import shell_line
from gdviz.descent.running.run import Run
from gdviz.descent.setting import typed
from gdviz.descent.settings import Settings, flag, switch_flag
from gdviz.scenes.opening import Request


def settings_that_matter(run: Run, request: Request) -> dict[str, Any]:
    settings, has_data = run.settings, bool(run.objective.regression)
    stochastic = settings.is_stochastic(run.objective.rows)
    matters = settings.in_effect(run.objective.rows) | {
        "method": has_data,
        "scale": has_data,
        "seed": stochastic or settings.validation or settings.start == "random",
        "alpha": True,
        "start": True,
        "steps": True,
    }
    return {
        name: value
        for name, value in vars(settings).items()
        if matters.get(name, value != getattr(Settings, name)) or name in request.asked
    }


def command_line(run: Run, request: Request) -> str | None:
    """With every suggestion written out. Data in memory has no command."""
    model, words = run.objective.regression, ["gdviz", "fit", str(request.data)]
    if request.is_lesson:
        if not request.asked:  # Its changes in mid-run have no flags.
            return shell_line(words)
    elif not model:
        words[-1:] = ["--surface", str(run.objective.source)]
    elif request.path:
        named = [word for name in model.dataset.terms for word in ("--x", name)]
        words += ["--all-x"] if request.all_x else named
        words += ["--y", model.dataset.y_name]
    elif not isinstance(request.data, str):
        return None
    else:
        words += [word for name in request.x for word in ("--x", name)]
        words += ["--all-x"] * request.all_x + (["--y", request.y] if request.y else [])
    words += [word for pair in request.rename.items() for word in ("--rename", "=".join(pair))]
    for name, value in (vars(request.options) | settings_that_matter(run, request)).items():
        if isinstance(value, bool):
            words += [switch_flag(name, value)] * (
                value != getattr(Settings, name) or name in request.asked
            )
        elif value is not None:
            words += [flag(name), ",".join(value) if name == "literal" else typed(value)]
    return shell_line(words)

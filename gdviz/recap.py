"""A run's settings in words, and as the command that repeats it."""

import shlex
from typing import Any

from gdviz.data.options import flag
from gdviz.descent.landscape import Landscape
from gdviz.descent.optimizers import OPTIMIZERS
from gdviz.descent.regression import Regression
from gdviz.descent.run import Run
from gdviz.descent.settings import METHODS, Settings
from gdviz.opening import Request
from gdviz.text import exact, number


def describe(settings: Settings) -> str:
    size = f" of {settings.batch_size:,}" if settings.method == "minibatch" else ""
    parts = [
        METHODS[settings.method] + size,
        settings.optimizer != "plain" and OPTIMIZERS[settings.optimizer].label,
        settings.scale == "standard" and "standardised",
        settings.degree > 1 and f"degree {settings.degree}",
        settings.lam and f"λ = {number(settings.lam)}",
        settings.schedule != "constant" and f"{settings.schedule} schedule",
        f"α = {number(settings.alpha)}",
    ]
    return ", ".join(str(part) for part in parts if part)


def _settings_that_matter(run: Run, request: Request) -> dict[str, Any]:
    settings, has_data = run.settings, isinstance(run.objective, Regression)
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


def typed(value: Any) -> str:
    """A setting as it would be typed."""
    if isinstance(value, tuple):
        return ",".join(map(exact, value))
    return exact(value) if isinstance(value, float) else str(value)


def command_line(run: Run, request: Request) -> str | None:
    """With every suggestion written out. Data in memory has no command."""
    model, words = run.objective, ["gdviz", "fit", str(request.data)]
    if request.is_lesson:
        if not request.asked:  # Its changes in mid-run have no flags.
            return shlex.join(words)
    elif isinstance(model, Landscape):
        words[-1:] = ["--surface", model.source]
    elif request.path:
        words += [word for name in model.dataset.x_names for word in ("--x", name)]
        words += ["--y", model.dataset.y_name]
    elif not isinstance(request.data, str):
        return None
    else:
        words += [word for name in request.x for word in ("--x", name)]
        words += ["--y", request.y] if request.y else []
    for name, value in (vars(request.options) | _settings_that_matter(run, request)).items():
        if value is not None:
            words += [flag("lambda" if name == "lam" else name), typed(value)]
    return shlex.join(words)

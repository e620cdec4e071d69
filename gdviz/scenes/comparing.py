"""Runs to set beside the main one: pinned, left behind by a branch, or racing."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from gdviz.common.errors import InputError
from gdviz.common.text import rounded, vector
from gdviz.common.types import Progress, no_progress
from gdviz.descent.running.run import Run
from gdviz.descent.settings import METHODS
from gdviz.descent.stability import alpha_limit
from gdviz.descent.suggest import resolve, suggest_alpha
from gdviz.scenes.scene import ComparedRun, Scene

MAX_COMPARED = 6
RACES = {
    "methods": "Batch, SGD and mini-batch",
    "alphas": "Three values of α",
    "optimizers": "Optimizers",
}
_RACE_EPOCHS = 60
_COMPARED_WORK = 3 * 10**8


def short_label(run: Run, beside: list[Run]) -> str:
    """What sets a run apart from the others."""
    if all(other is run for other in beside):
        return ""

    def traits(run: Run) -> list[str]:
        start = f"from {vector(run.start.theta[:2], 2)}"
        return [*run.settings.briefs().values(), start]

    table = [traits(other) for other in beside]
    differing = (t for i, t in enumerate(traits(run)) if any(row[i] != t for row in table))
    return next(differing, "")


def with_compared(scene: Scene, run: Run, kind: str, label: str = "") -> tuple[ComparedRun, ...]:
    """The compared runs and one more, in its own colour. Only the newest faded run stays."""
    kept = tuple(r for r in scene.compared if r.kind != kind or kind == "pinned")
    if kind == "pinned" and len(kept) >= MAX_COMPARED:
        raise InputError(f"{MAX_COMPARED} runs are already on show: remove one first.")
    colour = min(set(range(1, len(kept) + 2)) - {other.colour for other in kept})
    return (*kept, ComparedRun(label, run, kind, 0 if kind == "faded" else colour))


def run_out(run: Run, progress: Progress = no_progress) -> Run:
    """To its end, or as far as a second or so of work reaches."""
    until = min(run.settings.steps, run.head.step + run.steps_within(_COMPARED_WORK))
    return run.finished(until, lambda partial: progress(partial.head.step / until))


def at_each_alpha(scene: Scene, alphas: Sequence[float], progress: Progress) -> list[Scene]:
    """The scene, and then one for each other α. In each, the rest race beside its run."""
    run, runs = scene.run, [scene.run]
    for alpha in alphas:
        if alpha != run.settings.alpha:
            other = Run.begin(run.objective, replace(run.settings_at(0), alpha=alpha))
            until = other.settings.steps if run.stop else run.head.step
            runs.append(other.finished(until, lambda part: progress(0)))

    def led_by(main: Run) -> Scene:
        rivals = (
            ComparedRun("", r, "racing", at + 1) for at, r in enumerate(runs) if r is not main
        )
        cursor = scene.cursor if main is run else main.start
        return replace(scene, run=main, cursor=cursor, compared=tuple(rivals))

    return list(map(led_by, runs)) if runs[1:] else [scene]


def _entrants(run: Run, race: str) -> list[dict[str, Any]]:
    """The first is the main run, and sets the pace."""
    model, settings = run.objective, run.settings
    if race == "optimizers":
        if len(settings.optimizers) == 1:
            raise InputError(
                f"The {settings.penalty} has only the plain optimizer: race methods or α instead."
            )
        fresh = {"alpha": None, "beta2": None, "steps": None}
        return [{"optimizer": name} | fresh for name in settings.optimizers]
    if race == "alphas":
        alphas = [suggest_alpha(model, settings) * times for times in (0.2, 1, 4)]
        steady = not settings.is_stochastic(model.rows)
        if steady and (limit := alpha_limit(model.cost_function(settings.lam).bowl, settings)):
            alphas = [limit * share for share in (0.02, 0.3, 0.95)]  # Crawl, glide and zigzag.
        return [{"alpha": rounded(alpha), "steps": None} for alpha in alphas]
    # One α for all, and one that SGD can bear, so that only the batch differs.
    alpha = min(settings.alpha, suggest_alpha(model, replace(settings, method="sgd")))
    size = max(2, min(settings.batch_size, model.rows // 6))
    shared = {"alpha": alpha, "batch_size": size, "steps": None, "epochs": _RACE_EPOCHS}
    return [{"method": method} | shared for method in METHODS]


def race(scene: Scene, kind: str, progress: Progress = no_progress) -> Scene:
    base = asdict(scene.run.settings) | {"schedule": "constant", "decay_steps": None}
    main, *others = (resolve(scene.run.objective, base | e) for e in _entrants(scene.run, kind))
    pinned = tuple(other for other in scene.compared if other.kind == "pinned")
    colours = (c for c in range(1, 99) if c not in {other.colour for other in pinned})
    racing = tuple(
        ComparedRun("", run_out(run, progress), "racing", next(colours)) for run in others
    )
    axis = "rows" if kind == "methods" else "step"
    speed = 3 if kind == "methods" else scene.view.speed
    view = replace(scene.view, extra="runs", cost_axis=axis, phase=None, speed=speed)
    return replace(scene, run=main, cursor=main.head, compared=pinned + racing, view=view)

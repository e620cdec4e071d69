"""The lists in a figure's heading, which choose what it shows."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from gdviz.common.text import theta_name
from gdviz.scenes.scene import Scene

_SWEEP_STEPS = (10, 30, 100, 1_000, 10_000)


class Picker(NamedTuple):
    about: str
    choices: Callable[[Scene], dict[int, str]]
    value: Callable[[Scene], int]
    changes: Callable[[Scene, int], dict[str, Any]]  # To the view, once a value is picked.
    fewest: int = 1  # With fewer choices, it is hidden.
    width: int = 48


def _thetas(scene: Scene) -> dict[int, str]:
    return {j: theta_name(j) for j in scene.run.objective.free}


def _paired(axis: int, scene: Scene, j: int) -> dict[str, Any]:
    view, pair = scene.view, list(scene.pair[::-1] if j == scene.pair[1 - axis] else scene.pair)
    pair[axis] = j
    return {"pair": tuple(pair), "zoom": {k: box for k, box in view.zoom.items() if k != "contour"}}


_WHICH = "Which parameter to show"
PICKERS = {
    "across": Picker(_WHICH, _thetas, lambda scene: scene.pair[0], partial(_paired, 0), fewest=3),
    "up": Picker(_WHICH, _thetas, lambda scene: scene.pair[1], partial(_paired, 1), fewest=3),
    "slope_of": Picker(
        _WHICH, _thetas, lambda scene: scene.slope_of, lambda _, j: {"slope_of": j}, fewest=2
    ),
    "sweep_steps": Picker(
        "Steps to try",
        lambda scene: {n: f"{n:,}" for n in sorted({*_SWEEP_STEPS, scene.view.sweep_steps})},
        lambda scene: scene.view.sweep_steps,
        lambda _, steps: {"sweep_steps": steps},
        width=72,
    ),
}

"""The Python interface. Each function imports what it needs, so that `import gdviz` is quick.

Each function takes a path, an example's name, a DataFrame or an `(X, y)` pair, and the command
line's settings under the same names (`lam` for `--lambda`). Bad input raises `InputError`.
"""

from typing import TYPE_CHECKING, Any

from gdviz.common.errors import InputError
from gdviz.common.notation import checked_notation

if TYPE_CHECKING:
    from gdviz.api.result import Result
    from gdviz.checking.report import Report
    from gdviz.scenes.opening import Opened


def fit(data: Any = None, *, notation: str | None = None, **settings: Any) -> "Result":
    """Run gradient descent to its end, with no window. `notation` is "theta" or "bw"."""
    from gdviz.api.result import Result
    from gdviz.scenes.opening import Request, open_request

    request, spoken = Request.of(data, **settings), checked_notation(notation)
    request.require_source()
    opened = open_request(request)
    return Result.of(opened.scene.run.finished(), opened, spoken)


def check(
    work: Any,
    data: Any = None,
    *,
    function: str | None = None,
    notation: str | None = None,
    **settings: Any,
) -> "Report":
    """Find the fault in a program, a notebook, a trace, some functions, or an array of θ by step.

    A program with data of its own needs no other. It runs in a child process, and functions run
    in this one. Neither is a sandbox.
    """
    from dataclasses import replace

    from gdviz.checking import check_work
    from gdviz.scenes.opening import Request, open_request

    request, spoken = Request.of(data, **settings), checked_notation(notation)
    if data is None and request.surface is None:
        return replace(check_work(work, None, request.asked, function), notation=spoken)
    model = open_request(replace(request, asked={})).scene.regression
    if not model:
        raise InputError("Code is checked on data, and a landscape has none.")
    file = None if request.names_columns or request.is_lesson else request.path
    report = check_work(work, model.dataset, request.asked, function, file=file)
    return replace(report, notation=spoken)


def show(
    data: Any = None,
    *,
    play: bool = False,
    speed: float | str | None = None,
    notation: str | None = None,
    **settings: Any,
) -> "Result":
    """Open the window. When it is closed, return the run on show, as far as the step on show."""
    left = window(data, play=play, speed=speed, notation=notation, **settings)
    from gdviz.api.shown import result_of

    return result_of(left, checked_notation(notation))


def window(
    data: Any = None,
    *,
    play: bool = False,
    speed: float | str | None = None,
    notation: str | None = None,
    **settings: Any,
) -> "Opened":
    from gdviz.scenes.opening import Request, first_scene
    from gdviz.scenes.scene import checked_speed

    notation = notation and checked_notation(notation)
    pace, (opened, later) = checked_speed(speed), first_scene(Request.of(data, **settings))
    from gdviz.gui.app import launch  # Last, as every import after Qt's is slower.

    return launch(opened, later, play, pace, notation)

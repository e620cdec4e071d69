"""Watch gradient descent find the line through your own data.

`fit` and `show` take a path, an example's name, a DataFrame or an `(X, y)` pair, and the command
line's settings under the same names (`lam` for `--lambda`). Bad input raises `InputError`.
"""

from typing import TYPE_CHECKING, Any

from gdviz.errors import InputError

if TYPE_CHECKING:
    from gdviz.result import Result

__all__ = ["InputError", "fit", "show"]


def fit(data: Any = None, **settings: Any) -> "Result":
    """Run gradient descent to its end, with no window."""
    from gdviz.opening import Request, open_request
    from gdviz.result import Result

    request = Request.of(data, **settings)
    request.require_source()
    return Result.of(open_request(request).scene.run.finished(), request)


def show(
    data: Any = None, *, play: bool = False, speed: float | str | None = None, **settings: Any
) -> None:
    """Open the window, and return when it is closed."""
    from gdviz.gui.app import launch
    from gdviz.opening import Request
    from gdviz.scene import checked_speed

    launch(Request.of(data, **settings), play, checked_speed(speed))

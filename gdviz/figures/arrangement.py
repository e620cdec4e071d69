"""Which plots and panels a scene shows, and where. The window and the exports share it."""

from collections.abc import Iterator
from enum import Enum, auto

from gdviz.figures.marks import Rect
from gdviz.scenes.parts import NEEDS_DATA
from gdviz.scenes.scene import Scene

GAP = 2
_WORKING_WIDTH = 376
_TWO_HEADINGS = 660  # The width that the fit and the contour need side by side.

# A name, or shares of the space, which are laid out across and down by turns.
Tree = str | None | list[tuple[float, "Tree"]]


class Checked(Enum):
    """What there is to show of the user's own work."""

    CODE = auto()  # With no run to draw.
    PROGRAM = auto()
    TRACE = auto()


def _with_check(checked: Checked, extra: str | None, width: float) -> Tree:
    if checked is Checked.CODE:
        return "code"
    plots: Tree = [(1, "fit"), (1.15, "contour"), (0.9, "cost")]
    if checked is Checked.TRACE:
        return [(1.1, [(1, "code"), (1.3, extra or "rows")]), (1, "working"), (1, plots)]
    code = min(0.65 * width, 500 + 0.3 * width)
    return [(code, [(2, "code"), (1, extra)]), (width - code, plots)]


def _tree(scene: Scene, width: float, checked: Checked | None, working: bool) -> Tree:
    view = scene.view
    if focus := [name for name in view.focus if scene.regression or name not in NEEDS_DATA]:
        return [(1.25 if name == "working" else 1, name) for name in focus]
    extra = view.extra if scene.regression or view.extra not in NEEDS_DATA else None
    if checked:
        return _with_check(checked, extra, width)
    if working:
        return [
            (1, [(1, "fit"), (1, "contour"), (1, None if extra == "rows" else extra)]),
            (1, "working"),
        ]
    if view.layout == "debug":
        slot = extra or ("rows" if scene.regression else "slope")
        plots: Tree = [(1.1, [(1, "fit"), (1, "contour")]), (1, [(0.48, "cost"), (1, slot)])]
        side = min(_WORKING_WIDTH * max(1, width / 1400), width / 2)
        if width - side < _TWO_HEADINGS:
            plots = [(1, [(1, "fit"), (1, "cost")]), (1.15, "contour"), (0.9, slot)]
        return [(width - side, plots), (side, "working")]
    if not scene.regression:
        return [(1.5, "contour"), (1, [(1, "cost"), (1, extra)])]
    return [(1, [(1.25, "fit"), (1, "cost")]), (1.1, [(1.25, "contour"), (1, extra)])]


def _places(
    tree: Tree, area: Rect, across: bool, skipped: tuple[str, ...]
) -> Iterator[tuple[str, Rect]]:
    if not isinstance(tree, list):
        yield str(tree), area
        return
    parts = [(share, part) for share, part in tree if part and part not in skipped]
    length, done = (area.width if across else area.height) + GAP, 0.0
    total = sum(share for share, _ in parts)
    for share, part in parts:
        first, last = round(length * done / total), round(length * (done + share) / total) - GAP
        done += share
        place = Rect(area.left + first, area.top, last - first, area.height)
        if not across:
            place = Rect(area.left, area.top + first, area.width, last - first)
        yield from _places(part, place, not across, skipped)


def arrange(
    scene: Scene,
    area: Rect,
    checked: Checked | None = None,
    without: tuple[str, ...] = (),
    working: bool = False,
) -> dict[str, Rect]:
    skipped = without + (() if scene.regression else NEEDS_DATA)
    places = _places(_tree(scene, max(area.width, 1), checked, working), area, True, skipped)
    view = "curve" if scene.has_one_theta else "surface" if scene.view.surface_3d else "contour"
    return {view if name == "contour" else name: place for name, place in places}

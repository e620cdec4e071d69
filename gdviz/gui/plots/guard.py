"""In a talk, a plot answers only to a drag of a handle, or while Ctrl is held."""

from PySide6.QtCore import Qt

from gdviz.common.types import Floats
from gdviz.figures.figure import Figure
from gdviz.figures.intentions import Action, Drag, Intention


def is_guarded(figure: Figure, modifiers: Qt.KeyboardModifier) -> bool:
    presenting = figure.picture.scene.view.layout == "present"
    return presenting and not modifiers & Qt.KeyboardModifier.ControlModifier


def handle_at(figure: Figure, point: Floats) -> Drag | None:
    """Some plots take a drag anywhere as a run of clicks. Their handle is the value in use."""
    drag, scene = figure.grab_at(point), figure.picture.scene
    reach = figure.point_at(12 * figure.scale, 0) - figure.point_at(0, 0)
    beside = [figure.grab_at(point + side * 2 * reach) for side in (-1, 1)]
    if drag != figure.clicked_at or None in beside:
        return drag

    def beyond(at: Floats) -> bool | None:
        match figure.clicked_at(at):
            case Intention(Action.SEEK, (step,)):
                return bool(step >= max(scene.cursor.step, 1))
            case Intention(Action.CHANGE_SETTINGS, (changes,)):
                return all(v > getattr(scene.coming.settings, n) for n, v in changes.items())
        return None

    return drag if beyond(point - reach) != beyond(point + reach) else None

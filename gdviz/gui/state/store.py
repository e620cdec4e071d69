"""What is on show: the scene, the notice, and the work under way on them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from gdviz.common.errors import InputError
from gdviz.common.types import Box
from gdviz.descent.running.run import Run
from gdviz.gui.state.check import Check
from gdviz.gui.state.preparing import Preparing
from gdviz.gui.state.tasks import Tasks
from gdviz.scenes.scene import Scene


@dataclass(frozen=True)
class Notice:
    text: str
    tone: str = "news"
    on_data: bool = False  # The data dialog has more to say.


class Store(QObject):
    changed = Signal()
    repaced = Signal()  # The speed has changed, or whether breakpoints count.
    crashed = Signal(object)
    replacing = Signal(str)  # Just before work is replaced: what by, as Undo will name it.

    def __init__(self, parent: QObject, scene: Scene) -> None:
        super().__init__(parent)
        self.scene = scene
        self.check: Check | None = None
        self.ghost: Run | None = None
        self.selected: int | None = None  # A row of the dataset.
        self.notice: Notice | None = None
        self.tasks = Tasks(self)
        self.tasks.failed.connect(self.fail)
        self.tasks.changed.connect(self.changed)
        self.preparing = Preparing(self.tasks)

    @property
    def debugged(self) -> Check | None:
        """The check, while it has the screen."""
        view = self.scene.view
        return self.check if view.layout == "debug" and not view.focus else None

    def show(self, **parts: Any) -> None:
        self.scene = replace(self.scene, **parts)
        self.changed.emit()

    def set_view(self, **options: Any) -> None:
        view = replace(self.scene.view, **options)
        if view != self.scene.view:
            self.show(view=view)
            if options.keys() & {"speed", "layout"}:
                self.repaced.emit()

    def zoom(self, plot: str, box: Box | None) -> None:
        others = {key: kept for key, kept in self.scene.view.zoom.items() if key != plot}
        self.set_view(zoom=others | ({plot: box} if box else {}), frames={})
        self.changed.emit()

    def select(self, row: int | None) -> None:
        self.selected = row
        self.changed.emit()

    def tell(self, text: str, tone: str = "news", on_data: bool = False) -> None:
        self.notice = Notice(text, tone, on_data)
        self.changed.emit()

    def dismiss(self) -> None:
        self.notice = None
        self.changed.emit()

    def fail(self, error: BaseException) -> None:
        if isinstance(error, InputError):
            self.tell(str(error), "bad")
        else:
            self.crashed.emit(error)

    def attempt(self, action: Callable[[], object]) -> bool:
        """Bad input is explained, and leaves the scene as it was."""
        try:
            action()
        except InputError as error:
            self.fail(error)
            return False
        return True

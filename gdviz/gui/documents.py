"""Opening and saving, and seeing that nothing unsaved is lost on the way."""

from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QSettings, Signal

from gdviz.data.doubt import DoubtError
from gdviz.data.table import Table
from gdviz.dataset import Dataset
from gdviz.gui.controller import Controller
from gdviz.gui.dialogs.choosing import path_to_save, saved_or_let_go
from gdviz.gui.point_edits import PointEdits
from gdviz.gui.tasks import Task
from gdviz.opening import Opened, Request, open_request
from gdviz.scene import Lesson, Scene
from gdviz.scene_file import SUFFIX, write_lesson

if TYPE_CHECKING:
    from gdviz.gui.window import Window

_RECENT_FILES = 8
# These mean the same for any columns. The rest are numbers in the old columns' units.
_KEPT_WITH_NEW_COLUMNS = frozenset(
    {
        "method",
        "batch_size",
        "shuffle",
        "seed",
        "optimizer",
        "beta",
        "beta2",
        "degree",
        "validation",
    }
)


class Documents(QObject):
    in_doubt = Signal(object)  # The Request that raised a doubt.

    def __init__(
        self, window: "Window", controller: Controller, edits: PointEdits, memory: QSettings
    ) -> None:
        super().__init__(window)
        self._window, self._controller, self._edits, self._memory = (
            window,
            controller,
            edits,
            memory,
        )
        self.request = Request()
        self.table: Table | None = None
        self.lesson = Lesson(())
        self.place: int | None = None  # Which of the lesson's scenes is on show.
        self.lesson_unsaved = False
        self.building = False  # Then the lesson stays while other data is opened for it.
        self._saved: Dataset | None = None

    @property
    def edited(self) -> bool:
        return self._edits.dataset is not self._saved

    @property
    def place_text(self) -> str:
        scenes = len(self.lesson.scenes)
        return f"{self.place + 1} / {scenes}" if self.place is not None and scenes > 1 else ""

    @property
    def data_path(self) -> Path | None:
        return self.request.path if self.request.is_rereadable else None

    @property
    def recent(self) -> list[str]:
        stored: Any = self._memory.value("recent", [], list)
        return list(map(str, stored))

    def current(self) -> Scene:
        return self._window.stage.as_seen(self._controller.scene)

    def may_lose_edits(self) -> bool:
        question = "You have edited the points. Save them in a scene first?"
        return not self.edited or saved_or_let_go(self._window, question, self.save_scene)

    def may_lose_lesson(self) -> bool:
        question = "You have changed the lesson. Save it first?"
        return not self.lesson_unsaved or saved_or_let_go(self._window, question, self.save_lesson)

    def open(self, request: Request, then: Callable[[], None] | None = None) -> None:
        def deliver(opened: Opened) -> None:
            # Asked last, as the points can be edited while a file loads.
            if self.may_lose_edits() and (opened.is_data or self.may_lose_lesson()):
                self.adopt(opened)
                if then:
                    then()

        def recover(error: Exception) -> None:
            if isinstance(error, DoubtError):
                self.in_doubt.emit(request)
            else:
                self._controller.fail(error)

        label = f"Opening {request.path.name}" if request.path else "Preparing"
        self._controller.tasks.submit(
            Task("open", lambda p: open_request(request, p), deliver, label, recover)
        )

    def adopt(self, opened: Opened) -> None:
        request, scene = opened.request, opened.scene
        self._remember(request.path)
        if opened.is_data:
            layout = self._controller.scene.view.layout
            scene = replace(scene, view=replace(scene.view, layout=layout))
            self.lesson = self.lesson if self.building else Lesson(())
            self._show(scene, opened.given, opened.table, None)
        else:
            self.lesson, self.lesson_unsaved = opened.lesson, False
            self._show_scene(0)
        self.request = request

    def _show(
        self, scene: Scene, given: frozenset[str], table: Table | None, place: int | None
    ) -> None:
        self.table, self.place = table, place
        self._controller.load(scene, given)
        self._edits.forget()
        self.keep_edits()

    def _show_scene(self, place: int) -> None:
        scene, layout = self.lesson.scenes[place], self._controller.scene.view.layout
        if layout == "present" or (scene.view.layout == "present" and self.place is not None):
            scene = replace(scene, view=replace(scene.view, layout=layout))
        self._show(scene, frozenset(asdict(scene.run.settings)), None, place)
        self.request = Request()

    def go_to(self, place: int) -> None:
        if 0 <= place < len(self.lesson.scenes) and self.may_lose_edits():
            self._show_scene(place)

    def revise_lesson(self, lesson: Lesson, place: int | None) -> None:
        self.lesson, self.place, self.lesson_unsaved = lesson, place, True
        self._controller.changed.emit()

    def new_lesson(self) -> None:
        if self.may_lose_lesson():
            self.lesson, self.place, self.lesson_unsaved = Lesson(()), None, False
            self._controller.changed.emit()

    def keep_edits(self) -> None:
        """The points as they stand have been put somewhere safe."""
        self._saved = self._edits.dataset

    def choose_columns(self, x: tuple[str, ...], y: str) -> None:
        settings, data = asdict(self._controller.scene.coming.settings), self._edits.dataset
        asked = {name: settings[name] for name in self._controller.given & _KEPT_WITH_NEW_COLUMNS}
        if settings["method"] != "minibatch":
            asked.pop("batch_size", None)
        table = self.table or (Table.from_dataset(data) if data else None)
        self.open(replace(self.request, x=x, y=y, asked=asked, table=table))

    def _remember(self, path: Path | None) -> None:
        if path:
            name = str(path.resolve())
            self._memory.setValue(
                "recent", [name, *(p for p in self.recent if p != name)][:_RECENT_FILES]
            )

    def _save(self, lesson: Lesson, title: str, name: str) -> bool:
        path = path_to_save(self._window, title, name + SUFFIX, self.data_path)
        if not path:
            return False
        # On the GUI thread: whoever asked may be about to close, and must know that it worked.
        if not self._controller.attempt(lambda: write_lesson(lesson, path)):
            return False
        self._remember(path)
        self._controller.tell(f"Saved {path.name}.", "good")
        return True

    def save_scene(self) -> bool:
        saved = self._save(Lesson((self.current(),)), "Save the scene", "scene")
        if saved:
            self.keep_edits()
        return saved

    def save_lesson(self) -> bool:
        if not self.lesson.scenes:
            return True
        saved = self._save(self.lesson, "Save the lesson", "lesson")
        self.lesson_unsaved = self.lesson_unsaved and not saved
        return saved

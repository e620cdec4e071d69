"""Presenting: full screen, large type, and a clicker's two keys."""

from collections.abc import Callable
from itertools import pairwise

from PySide6.QtCore import QByteArray, QObject, Qt, Signal
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import QWidget

from gdviz.common.keys import key_name
from gdviz.descent.settings import MAX_STEPS
from gdviz.gui.documents.documents import Documents
from gdviz.gui.presenting.pointer import Pointer
from gdviz.gui.state.controller import Controller
from gdviz.gui.state.point_edits import PointEdits
from gdviz.gui.state.store import Notice
from gdviz.scenes.file import shipped_lessons
from gdviz.scenes.opening import BuiltIn, Request
from gdviz.scenes.scene import Scene

_SIZES = (0.6, 2.0)


def _progress(scene: Scene, moving: bool = False) -> tuple[int, int, bool]:
    return scene.cursor.step, -1 if scene.view.phase is None else scene.view.phase, moving


class Presenter(QObject):
    panels_wanted = Signal(bool)

    def __init__(
        self, window: QWidget, controller: Controller, documents: Documents, edits: PointEdits
    ) -> None:
        super().__init__(window)
        self._window, self._controller = window, controller
        self._documents, self._edits = documents, edits
        self.screen: QScreen | None = None
        self.size = 1.0
        self.windowed: QByteArray | None = None  # The geometry to go back to.
        self._layout_before = "explore"
        self._offer: Notice | None = None
        self.pointer = Pointer(window)
        self.curtain = QWidget(window)
        self.curtain.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.curtain.setStyleSheet("background: black")
        self.curtain.hide()

    @property
    def active(self) -> bool:
        return self._controller.scene.view.layout == "present"

    @property
    def scale(self) -> float:
        """Of type, lines and markers."""
        fills = min(self._window.width() / 1000, self._window.height() / 600)
        if not self.active:
            return 1.15 if fills >= 1.6 else 1.0
        return round(self.size * max(fills, 1.25), 2)

    @property
    def shows_working(self) -> bool:
        """A scene that was made in Debug is about its working."""
        lesson, place = self._documents.lesson, self._documents.place
        return self.active and place is not None and lesson.scenes[place].view.layout == "debug"

    def follow_layout(self) -> None:
        """Enter or leave full screen, whatever it was that changed the layout."""
        window = self._window
        if not self.active:
            self._layout_before = self._controller.scene.view.layout
        if self.active and self.windowed is None:
            self.windowed = window.saveGeometry()
            self.panels_wanted.emit(False)
            if (
                self.screen in window.screen().virtualSiblings()
                and self.screen is not window.screen()
            ):
                window.setScreen(self.screen)
                window.move(self.screen.geometry().topLeft())
            window.showFullScreen()
            self.pointer.switch(True)
        elif not self.active and self.windowed is not None:
            self.curtain.hide()
            self.pointer.switch(False)
            window.showNormal()
            window.restoreGeometry(self.windowed)
            self.panels_wanted.emit(True)
            self.windowed = None
        self.curtain.setGeometry(window.rect())

    def leave(self) -> None:
        if self.active:
            self._controller.set_view(layout=self._layout_before)
        else:
            self._controller.set_view(focus=())
            self._controller.dismiss()
            self._edits.switch(False)

    def grow(self, factor: float) -> None:
        self.size = min(max(self.size * factor, _SIZES[0]), _SIZES[1])
        self._controller.changed.emit()

    def blank(self) -> None:
        self.curtain.setVisible(self.curtain.isHidden())
        self.curtain.raise_()

    def focus(self, name: str) -> None:
        alone = self._controller.scene.view.focus == (name,)
        self._controller.set_view(focus=() if alone else (name,))

    def forward(self) -> None:
        """In a lesson: play the scene, finish it, then go to the next. Otherwise, one step."""
        documents, scene = self._documents, self._controller.scene
        playback, arrive = self._controller.playback, documents.bookmark()
        if not self.curtain.isHidden():
            return self.blank()
        if documents.place is None:
            return playback.step()
        if scene.ended and documents.place + 1 == len(documents.lesson.scenes):
            return self._leave_lesson(arrive)
        if scene.ended:
            documents.go_to(documents.place + 1)
        elif playback.playing:
            playback.seek(MAX_STEPS)
        elif not playback.idle:
            return None
        elif scene.view.phase is not None:
            playback.step_phase()
        else:
            playback.play()
        return arrive()

    @property
    def _offering(self) -> bool:
        return bool(self._offer) and self._controller.notice is self._offer

    def _leave_lesson(self, arrive: Callable[[], None]) -> None:
        """The first press offers the course's next lesson, and the second opens it."""
        name = dict(pairwise(shipped_lessons())).get(self._documents.shipped_name or "")
        if name and self._offering:
            self._documents.open(Request(BuiltIn(name)), arrive)
            return
        key = key_name("PgDown")
        onward = f" {key} goes on to “{shipped_lessons()[name].title}”." if name else ""
        self._controller.tell(f"That is the end of the lesson.{onward}")
        self._offer = self._controller.notice

    def back(self) -> None:
        """Undo one Forward. With none to undo: this scene's start, or the end of the one before."""
        documents, controller = self._documents, self._controller
        if not self.curtain.isHidden():
            return self.blank()
        if (place := documents.place) is None:
            return controller.playback.back()
        if self._offering:
            controller.tasks.cancel("open")
            return controller.dismiss()
        now = _progress(controller.scene, not controller.playback.idle)
        at_start = now <= _progress(documents.lesson.scenes[place])
        while documents.bookmarks:
            mark = documents.bookmarks[-1]
            if (mark.lesson, mark.place) != (documents.lesson, place):
                break
            within = (mark.left.lesson, mark.left.place) == (mark.lesson, place)
            if _progress(mark.left.scene) < now if within else at_start:
                return documents.return_to_bookmark()
            if not within:
                break
            documents.bookmarks.pop()  # Other keys have gone back past it.
        documents.go_to(max(place - at_start, 0))
        if at_start and place:
            controller.playback.seek(MAX_STEPS)
        return None

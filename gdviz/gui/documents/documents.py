"""What is open: opening, saving, and going back to what was replaced."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import lru_cache, partial
from itertools import count
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QWidget

from gdviz.data.dataset import Dataset
from gdviz.data.doubt import DoubtError
from gdviz.data.notes import Note
from gdviz.data.table import Table
from gdviz.descent.settings import SETTINGS, Settings
from gdviz.gui.dialogs.choosing import path_to_save
from gdviz.gui.dialogs.notes import in_brief, notes_of
from gdviz.gui.documents import saving
from gdviz.gui.documents.gestures import Gestures
from gdviz.gui.documents.undo import Bookmark, Document, UndoHistory
from gdviz.gui.documents.unsaved import Ledger, Work, pieces
from gdviz.gui.state.check import Check
from gdviz.gui.state.controller import Controller
from gdviz.gui.state.point_edits import PointEdits
from gdviz.gui.state.tasks import Task
from gdviz.scenes.file import SUFFIX, shipped_lessons, write_lesson
from gdviz.scenes.opening import Opened, Pasted, Request, open_request
from gdviz.scenes.renaming import renamed
from gdviz.scenes.scene import Lesson, Scene

_RECENT_FILES = 8


def _opening_name(opened: Opened) -> str:
    if isinstance(opened.request.data, Pasted):
        return "pasting"
    path = opened.request.path
    name = path.name if path else opened.lesson.title or opened.scene.run.objective.name
    return f"opening {name[:40]}"


def _departs(scene: Scene, saved: Scene) -> bool:
    """Whether the user has done more than play it."""
    return (
        scene.run.objective is not saved.run.objective
        or scene.run.segments is not saved.run.segments
        or scene.compared != saved.compared
    )


class Documents(QObject):
    in_doubt = Signal(object)  # The Request that raised a doubt.
    program_named = Signal(object)  # A Request for code, which is never opened as data.

    def __init__(
        self,
        parent: QWidget,
        controller: Controller,
        edits: PointEdits,
        gestures: Gestures,
        memory: QSettings,
        as_seen: Callable[[Scene], Scene],
    ) -> None:
        super().__init__(parent)
        self._parent, self._controller, self._edits = parent, controller, edits
        self._gestures, self._memory, self._as_seen = gestures, memory, as_seen
        self.request = Request()
        self.table: Table | None = None
        self.notes: list[Note] = []  # On how the table was read, and its columns chosen.
        self._table_of = lru_cache(1)(Table.from_dataset)
        self.lesson = Lesson(())
        self.place: int | None = None  # Which of the lesson's scenes is on show.
        self.building = False  # Then the lesson stays while other data is opened for it.
        self.history, self._ledger = UndoHistory(), Ledger()
        self.bookmarks: list[Bookmark] = []  # One for each Forward since the last change.
        self._baseline: Dataset | None = None
        self._home: Path | None = None
        self._lines = count()
        self._scene_line, self._lesson_line = next(self._lines), next(self._lines)
        controller.replacing.connect(self.record)

    @property
    def edited(self) -> bool:
        return self._edits.dataset is not self._baseline

    @property
    def columns(self) -> Table | None:
        """What x and y can be chosen from. A scene has only its own."""
        data = self._edits.dataset
        return self.table or (self._table_of(data) if data else None)

    @property
    def place_text(self) -> str:
        scenes = len(self.lesson.scenes)
        return f"{self.place + 1} / {scenes}" if self.place is not None and scenes > 1 else ""

    @property
    def shipped_name(self) -> str | None:
        names = {lesson.title: name for name, lesson in shipped_lessons().items()}
        return None if self._home else names.get(self.lesson.title)

    @property
    def data_path(self) -> Path | None:
        return self.request.path if self.request.is_rereadable else None

    @property
    def recent(self) -> list[str]:
        stored: Any = self._memory.value("recent", [], list)
        return list(map(str, stored))

    def current(self) -> Scene:
        return self._as_seen(self._controller.scene)

    def as_opened(self) -> Opened:
        controller = self._controller
        return Opened(self.request, Lesson((controller.scene,)), self.table, controller.given)

    # Undo.

    def _document(self) -> Document:
        controller = self._controller
        return Document(
            controller.scene,
            controller.given,
            controller.serial,
            self.request,
            self.table,
            self.notes,
            self._baseline,
            self.lesson,
            self.place,
            self._home,
            self._scene_line,
            self._lesson_line,
            controller.check,
        )

    def record(self, name: str, gesture: object = None) -> None:
        now = self._document()
        self._ledger.leave(now)
        self.bookmarks = []
        self.history.record(name, now, gesture or self._gestures.current)

    def undo_name(self) -> str:
        if self._controller.preparing.busy:
            return "the change under way"
        return self.history.past[-1].name if self.history.past else ""

    def redo_name(self) -> str:
        return self.history.future[-1].name if self.history.future else ""

    def undo(self) -> None:
        if self._controller.preparing.busy:
            self._controller.preparing.abandon()
        elif self.history.past:
            self._travel(back=True)

    def redo(self) -> None:
        if self.history.future:
            self._travel(back=False)

    def _travel(self, back: bool) -> None:
        now, self.bookmarks = self._document(), []
        self._ledger.leave(now, *(entry.document for entry in reversed(self.history.future)))
        self._return_to(self.history.travel(now, back).document, now)

    def _return_to(self, then: Document, now: Document) -> None:
        self.request, self.table, self._baseline = then.request, then.table, then.baseline
        self.lesson, self.place, self._home = then.lesson, then.place, then.home
        self.notes = then.notes
        self._scene_line, self._lesson_line = then.scene_line, then.lesson_line
        scene, layout = then.scene, now.scene.view.layout
        if "present" in (layout, scene.view.layout):  # Undo never starts or ends a talk.
            scene = replace(scene, view=replace(scene.view, layout=layout))
        if then.scene_line != now.scene_line:
            self._edits.stop()
        self._controller.load(scene, then.given, then.serial, then.check)

    def show_check(self, scene: Scene, check: Check) -> None:
        self._ledger.mark_safe(scene)  # Its points are the program's.
        self._show(scene, frozenset(), None, None, check)

    def close_check(self) -> None:
        """Go back to what the program's run replaced."""
        now = self._document()
        line = [now, *(entry.document for entry in reversed(self.history.past))]
        then = next((each for each in line if not each.check), now)
        if now.scene_line == then.scene_line:  # It never drew anything.
            view = replace(now.scene.view, layout=then.scene.view.layout)
            then = replace(now, scene=replace(now.scene, view=view))
        elif now.lesson is not then.lesson:
            lesson = {name: getattr(now, name) for name in ("lesson", "home", "lesson_line")}
            then = replace(then, place=None, **lesson)
        self.record("closing the check")
        self._return_to(replace(then, check=None), now)

    # Opening.

    def open(self, request: Request, then: Callable[[], None] | None = None) -> None:
        def deliver(opened: Opened) -> None:
            self.record(_opening_name(opened))
            self.adopt(opened)
            if then:
                then()

        if request.is_program:
            self.program_named.emit(request)
        else:
            self._controller.tasks.submit(self._opening("open", request, deliver))

    def _opening(self, key: str, request: Request, deliver: Callable[[Opened], None]) -> Task:
        def recover(error: Exception) -> None:
            if isinstance(error, DoubtError):
                self.in_doubt.emit(request)
            else:
                self._controller.fail(error)

        label = f"Opening {request.path.name}" if request.path else "Preparing"
        return Task(key, lambda p: open_request(request, p), deliver, label, recover)

    def adopt(self, opened: Opened) -> None:
        request, scene = opened.request, opened.scene
        self.remember(request.path)
        if opened.is_data:
            if not isinstance(request.data, Pasted):
                self._ledger.mark_safe(scene)
            self._show_data(opened)
        else:
            self._ledger.mark_safe(opened.lesson)
            self._set_lesson(opened.lesson, request.path)
            self._show_scene(0)
        self.request = request

    def restore(self, whole: Scene | Lesson) -> None:
        """Show work that is in no file of the user's."""
        self.record("restoring")
        if isinstance(whole, Lesson):
            self._set_lesson(whole)
            self.building = True
            self._show_scene(0)
        else:
            self._show(whole, frozenset(asdict(whole.run.settings)), None, None)

    def _set_lesson(self, lesson: Lesson, home: Path | None = None) -> None:
        self.lesson, self.place, self._home = lesson, None, home
        self._lesson_line = next(self._lines)

    def _show(
        self,
        scene: Scene,
        given: frozenset[str],
        table: Table | None,
        place: int | None,
        check: Check | None = None,
    ) -> None:
        self.table, self.place, self.request, self.notes = table, place, Request(), []
        self._scene_line = next(self._lines)
        self._controller.load(scene, given, check=check)
        self._edits.stop()
        self.keep_edits()

    def _show_data(self, opened: Opened, told: Sequence[Note] = (), **view: Any) -> None:
        scene, layout = opened.scene, self._controller.scene.view.layout
        if not self.building:
            self._set_lesson(Lesson(()))
        scene = replace(scene, view=replace(scene.view, layout=layout, **view))
        self._show(scene, opened.given, opened.table, None)
        self.request = opened.request
        if opened.table and scene.regression:
            self.notes = notes_of(opened.request, opened.table, scene.regression.dataset)
        if news := [note for note in self.notes if note not in told]:
            tone = "warning" if any(note.rule for note in news) else "news"
            self._controller.tell(in_brief(news), tone, on_data=True)

    def _show_scene(self, place: int) -> None:
        scene, layout = self.lesson.scenes[place], self._controller.scene.view.layout
        if layout == "present" or (scene.view.layout == "present" and self.place is not None):
            scene = replace(scene, view=replace(scene.view, layout=layout))
        self._show(scene, frozenset(asdict(scene.run.settings)), None, place)

    def go_to(self, place: int) -> None:
        if 0 <= place < len(self.lesson.scenes):
            scene = self._controller.scene
            if self.place is None or _departs(scene, self.lesson.scenes[self.place]):
                self.record("the change of scene")
            self._ledger.leave(self._document())
            self._show_scene(place)

    def bookmark(self) -> Callable[[], None]:
        """Notes where things stand. Call what it returns once they have gone forward."""
        left, earlier = replace(self._document(), scene=self.current()), self.bookmarks

        def arrive() -> None:
            self.bookmarks = [*earlier, Bookmark(left, self.lesson, self.place)]

        return arrive

    def return_to_bookmark(self) -> None:
        then, now = self.bookmarks.pop().left, self._document()
        if then.scene_line == now.scene_line:  # What was shown or hidden meanwhile stays so.
            view = replace(now.scene.view, phase=then.scene.view.phase)
            then = replace(then, scene=replace(then.scene, view=view))
        self._ledger.leave(now)
        self._return_to(then, now)

    def revise_lesson(self, lesson: Lesson, place: int | None) -> None:
        def runs(each: Lesson) -> list[object]:
            return [scene.run for scene in each.scenes]

        if runs(lesson) == runs(self.lesson):  # Typing makes one entry for each scene.
            self.record("the lesson's words", (self._lesson_line, place))
        else:
            self.record("changing the lesson")
        self.lesson, self.place = lesson, place
        self._controller.changed.emit()

    def new_lesson(self) -> None:
        self.record("starting a new lesson")
        self._set_lesson(Lesson(()))
        self._controller.changed.emit()

    def keep_edits(self) -> None:
        """The points as they stand are no longer shown as edited."""
        self._baseline = self._edits.dataset

    def reread(self, request: Request) -> None:
        """The open data as read another way, with the settings that the user chose."""
        if request.table and request.data is self.request.data:
            self.choose_columns(*request.columns_in(request.table), request)
        else:
            self.open(request)

    def choose_columns(
        self, x: tuple[str, ...] | None, y: str, reread: Request | None = None
    ) -> None:
        """An x of None is all the columns."""

        def begin() -> None:
            controller, data = self._controller, self._edits.dataset
            if not (data and shown):
                return
            settings, usual = asdict(controller.scene.coming.settings), asdict(Settings())
            asked = {n: settings[n] for n in controller.given if SETTINGS[n].portable}
            kept = ["intercept", "penalty"] + ["model"] * (y == shown.y_name)
            asked |= {
                n: settings[n] for n in kept if n in controller.given or settings[n] != usual[n]
            }
            if settings["method"] != "minibatch":
                asked.pop("batch_size", None)
            request = replace(
                reread or self.request,
                # The axis that was not chosen now keeps what an earlier choice has since given it.
                x=data.terms if x == shown.terms else x or (),
                y=data.y_name if y == shown.y_name else y,
                asked=asked,
                table=reread.table if reread else self.columns,
                all_x=x is None,
            )
            name = "the change of reading" if reread else "choosing columns"
            deliver = partial(self._show_columns, name)
            controller.preparing.submit(self._opening("model", request, deliver))

        shown = self._edits.dataset
        self._controller.preparing.after(begin)

    def _show_columns(self, name: str, opened: Opened) -> None:
        before = self._document()
        own_points = self._edits.dataset in self._ledger.unsaved(before.scene)
        self.record(name)
        # A table knows nothing of edits: those stay with the scene that is left behind.
        afresh = self.table and self.edited and not isinstance(self.request.data, Pasted)
        if afresh or not own_points:
            self._ledger.mark_safe(opened.scene)
        drops_work = self.edited or len(pieces(before.scene)) > 1
        self._show_data(opened, before.notes, extra=before.scene.view.extra)
        if not drops_work:
            self._scene_line = before.scene_line

    def rename(self, names: dict[str, str]) -> None:
        controller, table = self._controller, self.columns
        if not (table and names) or controller.check:
            return
        table, before, edited = table.renamed(names), controller.scene, self.edited
        for key in ("pin", "race", "ghost"):  # Each would bring back the old names.
            controller.tasks.cancel(key)
        controller.preparing.abandon()
        self.record("renaming")
        scene = renamed(before, names)
        self._ledger.inherit(before, scene)
        assert scene.regression
        data = scene.regression.dataset
        if self.table:  # The default columns go by their names, so the choice is now spelled out.
            rename = {old: new for new, old in table.file_names.items()}
            self.table = table
            self.request = replace(self.request, x=data.terms, y=data.y_name, rename=rename)
        self._baseline = self._baseline if edited else data
        controller.ghost = None
        controller.show(run=scene.run, compared=scene.compared)
        controller.playback.carry_on()

    def remember(self, path: Path | None) -> None:
        if path:
            name = str(path.resolve())
            self._memory.setValue(
                "recent", [name, *(p for p in self.recent if p != name)][:_RECENT_FILES]
            )

    # Saving.

    def unsaved(self) -> list[Work]:
        return self._ledger.works(self._document())

    def may_close(self) -> bool:
        return saving.may_close(self._parent, self.unsaved, self._save_first)

    def _save_first(self, works: list[Work]) -> bool:
        """A lesson has a file to itself. Scenes share one."""
        first = works[0]
        if first.line == self._lesson_line:
            return self.save_lesson()
        if [work.line for work in works] == [self._scene_line]:
            return self.save_scene()
        scenes = tuple(work.whole for work in works if isinstance(work.whole, Scene))
        lesson = first.whole if isinstance(first.whole, Lesson) else Lesson(scenes)
        title = f"Save {first.name}" if lesson is first.whole else "Save the unsaved scenes"
        path = self._choose(title, "lesson" if lesson is first.whole else "scenes")
        return bool(path and self._write(lesson, path, over_lesson=False))

    def _choose(self, title: str, name: str) -> Path | None:
        return path_to_save(self._parent, title, name + SUFFIX, self.data_path)

    def _write(self, lesson: Lesson, path: Path, over_lesson: bool) -> bool:
        def write() -> None:
            if not over_lesson:
                saving.refuse_to_replace_lesson(path)
            write_lesson(lesson, path)

        # On the GUI thread: whoever asked may be about to close, and must know that it worked.
        if not self._controller.attempt(write):
            return False
        self._ledger.mark_safe(lesson)
        self.remember(path)
        scenes = f", with all {len(lesson.scenes)} scenes" * (len(lesson.scenes) > 1)
        self._controller.tell(f"Saved {path.name}{scenes}.", "good")
        return True

    def save_scene(self) -> bool:
        if not (path := self._choose("Save the scene", "scene")):
            return False
        view = self.current()
        within = saving.lesson_with(view, self._document(), path)
        if not self._write(within[0] if within else Lesson((view,)), path, bool(within)):
            return False
        if within:
            self.record("saving this view into the lesson")
            self.lesson, self.place = within
        self.keep_edits()
        return True

    def save_lesson(self) -> bool:
        path = self._choose("Save the lesson", "lesson") if self.lesson.scenes else None
        if not (path and self._write(self.lesson, path, over_lesson=True)):
            return False
        self._home = path
        return True

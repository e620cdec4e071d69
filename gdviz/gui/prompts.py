"""The window's dialogs, each built when it is first wanted, and the commands that open them."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from gdviz.common.notation import said, speaking
from gdviz.gui.dialogs.choosing import TABLE_FILES, path_to_open
from gdviz.gui.dialogs.data import DataDialog
from gdviz.gui.dialogs.generate import GenerateDialog
from gdviz.gui.dialogs.keys import KeysDialog
from gdviz.gui.dialogs.reading import CrashDialog
from gdviz.gui.dialogs.rename import RenameDialog
from gdviz.gui.documents.documents import Documents
from gdviz.gui.presenting.lesson import LessonDialog
from gdviz.gui.presenting.picker import ScenePicker
from gdviz.gui.state.controller import Controller
from gdviz.gui.widgets.screen import show_for_reading
from gdviz.scenes.opening import Pasted, Request

_OPENABLE = f"Tables, scenes and code ({TABLE_FILES} *.gdviz *.py *.ipynb)"


class Prompts(QObject):
    def __init__(self, parent: QWidget, controller: Controller, documents: Documents) -> None:
        super().__init__(parent)
        self._parent, self._controller, self._documents = parent, controller, documents
        self.undoing: list[QAction] = []  # Their keys work in the data dialog too.
        self.commands: dict[str, QAction] = {}
        self.menus: list[QMenu] = []
        self._formula = "(x-1)^2 + 10*(y+2)^2 + sin(3*x)"
        self._followed: Request | None = None

    @cached_property
    def data_dialog(self) -> DataDialog:
        dialog = DataDialog(self._parent, self._controller.tasks)
        dialog.chosen.connect(self._documents.open)
        dialog.overruled.connect(self._documents.reread)
        dialog.addActions(self.undoing)
        return dialog

    @cached_property
    def rename_dialog(self) -> RenameDialog:
        return RenameDialog(self._parent, self._documents.rename)

    @cached_property
    def generate_dialog(self) -> GenerateDialog:
        dialog = GenerateDialog(self._parent)
        dialog.chosen.connect(self._documents.open)
        return dialog

    @cached_property
    def lesson_dialog(self) -> LessonDialog:
        return LessonDialog(self._parent, self._controller, self._documents)

    @cached_property
    def keys_dialog(self) -> KeysDialog:
        return KeysDialog(self._parent, self.commands, self.menus)

    @cached_property
    def picker(self) -> ScenePicker:
        return ScenePicker(self._parent, self._documents)

    @cached_property
    def crash_dialog(self) -> CrashDialog:
        return CrashDialog(self._parent)

    def choose_file(self) -> None:
        recent = self._documents.recent
        if path := path_to_open(
            self._parent, "Open", _OPENABLE, Path(recent[0]) if recent else None
        ):
            self._documents.open(Request(path))

    def paste(self) -> None:
        self._documents.open(Request(Pasted(QGuiApplication.clipboard().text())))

    def _open_data(self) -> Request:
        return replace(self._documents.request, table=self._documents.columns)

    def examine_data(self, show_dropped: bool = False) -> None:
        if self._controller.scene.regression:
            self.examine(self._open_data(), show_dropped)

    def examine(self, request: Request, show_dropped: bool = False) -> None:
        self.follow()  # Or the next frame might take the dialog back to what is open.
        self.data_dialog.examine(request, show_dropped)

    def follow(self) -> None:
        """Dialogs that are open keep up with the data, through Undo too."""
        if self._followed is self._documents.request:
            return
        self._followed = self._documents.request
        if "rename_dialog" in vars(self):
            self.rename_dialog.hide()
        if "data_dialog" in vars(self) and self.data_dialog.isVisible():
            request = self._open_data()
            self.data_dialog.follow(request) if request.table else self.data_dialog.hide()

    def rename_columns(self) -> None:
        if table := self._documents.columns:
            self.rename_dialog.ask(table)

    def generate(self) -> None:
        self.generate_dialog.show()

    def ask_for_formula(self) -> None:
        with speaking.notation._replace(landscape=True).spoken():
            question = said("J(θ₀, θ₁) as a formula, with x for θ₀ and y for θ₁:")
        formula, accepted = QInputDialog.getText(
            self._parent, "Your own surface", question, text=self._formula
        )
        if accepted:
            self.open_formula(formula)

    def open_formula(self, formula: str | None) -> None:
        if formula:
            self._formula = formula  # So that a typo can be mended.
            self._documents.open(Request(surface=formula))

    def edit_lesson(self) -> LessonDialog:
        self._documents.building = True
        self.lesson_dialog.show()
        return self.lesson_dialog

    def show_keys(self) -> None:
        self._show(self.keys_dialog)

    def pick_scene(self) -> None:
        self.picker.refresh()
        self._show(self.picker)

    def _show(self, dialog: QWidget) -> None:
        show_for_reading(dialog, self._parent, self._controller.scene.view.layout == "present")

    def report_crash(self, error: BaseException) -> None:
        if self._controller.playback.running:
            self._controller.playback.pause()
        self.crash_dialog.report(error)

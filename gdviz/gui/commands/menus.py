"""The commands as QActions, in the menu bar."""

from collections.abc import Callable
from fnmatch import filter as matching
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from gdviz.common.keys import is_mac, key_name, own_keys
from gdviz.data.examples import EXAMPLES
from gdviz.descent.objectives.landscape import LANDSCAPES
from gdviz.gui.checker import Checker
from gdviz.gui.code.examples import PROGRAMS
from gdviz.gui.commands.command import Command, Commands
from gdviz.gui.documents.documents import Documents
from gdviz.gui.presenting.presenter import Presenter
from gdviz.gui.widgets.controls import Entry, menu_text
from gdviz.scenes.file import shipped_lessons
from gdviz.scenes.opening import BuiltIn, Request

# Each menu's commands and submenus. A "-" is a separator, and a "*" takes a whole family.
MENUS = {
    "file": (
        "&File",
        "open recent examples paste data - save export copy_picture trace points predict - "
        "close quit",
    ),
    "edit": (
        "&Edit",
        "edit_points delete_point rename undo redo - copy_answer copy_text copy_latex",
    ),
    "run": (
        "&Run",
        "play step back phase line_back epoch - first last go_to restart - faster slower remedy",
    ),
    "compare": (
        "&Compare",
        "pin race_* clear_runs - check run_code show_fault edit_code starter stop_checking",
    ),
    "view": (
        "&View",
        "layout_* full_screen - hide_answer - extras on_fit overlays axis focus - "
        "log_cost equal_axes surface_3d log_height reset_zoom - notations themes",
    ),
    "lesson": (
        "&Lesson",
        "lessons edit_lesson add_scene - pick_scene forward backward - "
        "displays larger smaller blank leave",
    ),
    "help": ("&Help", "keys"),
}
SUBMENUS = {
    "recent": ("Open &recent", ""),
    "examples": ("&Examples", ""),
    "lessons": ("&Lessons", ""),
    "classes": ("Lo&gistic regression", ""),
    "programs": ("&Programs to debug", ""),
    "displays": ("Present on", ""),
    "extras": ("Extra &plot", "extra_*"),
    "on_fit": ("On the &fit", "fit_* - by_hand nudges edit_points"),
    "nudges": ("Move the line", "nudge_*"),
    "overlays": ("On the &contour", "overlay_*"),
    "axis": ("Plot J against", "axis_*"),
    "focus": ("One plot at full size", "focus_*"),
    "notations": ("&Notation", "notation_*"),
    "themes": ("&Theme", "theme_*"),
}
# Or a Mac moves whatever reads like About, Settings or Quit, even a recent file, to its own menu.
_STAYS = QAction.MenuRole.NoRole


def _bind(action: QAction, keys: str) -> None:
    action.setShortcuts([QKeySequence(each) for each in own_keys(keys)])


class Menus:
    def __init__(
        self,
        window: QMainWindow,
        commands: Commands,
        documents: Documents,
        presenter: Presenter,
        checker: Checker,
    ) -> None:
        self._window = window
        self._commands = {n: c for n, c in commands.items() if is_mac() or not c.mac_only}
        self._documents, self._presenter, self._checker = documents, presenter, checker
        self.actions = {name: self._action(command) for name, command in self._commands.items()}
        self.menus = {name: QMenu(title, window) for name, (title, _) in (MENUS | SUBMENUS).items()}
        for name, (_, entries) in (MENUS | SUBMENUS).items():
            self._fill(self.menus[name], entries)
            self.menus[name].menuAction().setMenuRole(_STAYS)
        self.actions["quit"].setMenuRole(QAction.MenuRole.QuitRole)
        if is_mac():  # It closes a dialog too.
            self.actions["close"].setShortcutContext(Qt.ShortcutContext.ApplicationShortcut)
        for name in MENUS:
            window.menuBar().addMenu(self.menus[name])
        self._list_examples()
        self.menus["recent"].aboutToShow.connect(self._list_recent)
        self.menus["displays"].aboutToShow.connect(self._list_displays)

    def _action(self, command: Command) -> QAction:
        action = QAction(command.text, self._window)
        action.setMenuRole(_STAYS)
        action.setData(command.text)
        _bind(action, command.keys)
        action.setToolTip(f"{command.about} ({key_name(command.keys)})")
        action.setCheckable(command.checked is not None)
        action.triggered.connect(lambda: self._run(command))
        self._window.addAction(action)  # So that its keys work while the menu bar is hidden.
        return action

    def _run(self, command: Command) -> None:
        if isinstance(self._window.focusWidget(), Entry):
            self._window.setFocus()  # Commits what was typed.
        command.act()
        self.refresh()  # The next key may come before a frame.

    def _fill(self, menu: QMenu, entries: str) -> None:
        menu.setToolTipsVisible(True)
        for entry in entries.split():
            if entry == "-":
                menu.addSeparator()
            elif entry in SUBMENUS:
                menu.addMenu(self.menus[entry])
            else:
                menu.addActions([self.actions[name] for name in matching(self.actions, entry)])

    def _entry(self, menu: QMenu, text: str, act: Callable[[], object]) -> QAction:
        action = menu.addAction(menu_text(text))
        action.setMenuRole(_STAYS)
        action.triggered.connect(lambda: act())
        return action

    def _list_examples(self) -> None:
        menu, open_ = self.menus["examples"], self._documents.open
        for examples, last in ((EXAMPLES, "generate"), (LANDSCAPES, "formula")):
            for name, example in examples.items():
                holder = menu
                if name in EXAMPLES and EXAMPLES[name].recipe.classes:
                    menu.addMenu(holder := self.menus["classes"])
                self._entry(holder, example.title, partial(open_, Request(BuiltIn(name))))
            menu.addAction(self.actions[last])
            menu.addSeparator()
        menu.addMenu(self.menus["programs"])
        for name, title in PROGRAMS.items():
            self._entry(self.menus["programs"], title, partial(self._checker.open_example, name))
        menu.addMenu(self.menus["lessons"])
        for index, (name, lesson) in enumerate(shipped_lessons().items(), 1):
            self._entry(
                self.menus["lessons"],
                f"{index}. {lesson.title}",
                partial(open_, Request(BuiltIn(name))),
            )

    def _list_recent(self) -> None:
        menu, documents = self.menus["recent"], self._documents
        menu.clear()
        for path in map(Path, documents.recent):
            self._entry(
                menu, f"{path.name}  —  {path.parent}", partial(documents.open, Request(path))
            )
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    def _list_displays(self) -> None:
        menu, presenter = self.menus["displays"], self._presenter
        menu.clear()
        for screen in QGuiApplication.screens():
            text = f"{screen.name()} ({screen.size().width()} × {screen.size().height()})"
            action = self._entry(menu, text, partial(setattr, presenter, "screen", screen))
            action.setCheckable(True)
            action.setChecked(screen is (presenter.screen or self._window.screen()))

    def refresh(self) -> None:
        for name, command in self._commands.items():
            if command.enabled:
                self.actions[name].setEnabled(bool(command.enabled()))
            if command.borrows:
                keys, lent = self._commands[command.borrows].keys, self.actions[name].isEnabled()
                _bind(self.actions[command.borrows], "" if lent else keys)
                _bind(self.actions[name], f"{keys * lent} {command.keys}")
            if command.subject:
                self.actions[name].setText(f"{command.text} {menu_text(command.subject())}".strip())
            if command.checked:
                self.actions[name].setChecked(bool(command.checked()))

"""The plots' part of the window. Each plot is built when first wanted, wired up, and kept."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QRect
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from gdviz.figures.arrangement import arrange
from gdviz.figures.intentions import Action, Intention
from gdviz.figures.marks import Rect
from gdviz.figures.pickers import PICKERS, Picker
from gdviz.figures.picture import Picture
from gdviz.figures.theme import Theme
from gdviz.gui.code.panel import CodePanel
from gdviz.gui.documents.gestures import Gestures
from gdviz.gui.panels.answer import AnswerPanel
from gdviz.gui.panels.rows import RowsPanel
from gdviz.gui.panels.runs import RunsPanel
from gdviz.gui.panels.working import WorkingPanel
from gdviz.gui.plots.plot import Plot
from gdviz.gui.state.controller import Controller
from gdviz.gui.state.point_edits import PointEdits
from gdviz.gui.widgets.class_choice import ClassChoice
from gdviz.gui.widgets.controls import Choice, button
from gdviz.scenes.parts import EXTRAS, FIGURES, PARTS
from gdviz.scenes.scene import Scene

_TABLES = ("rows", "runs", "answer")
# Beside the user's code the data and the start are the code's, and the plots cannot change them.
_LOOKING = (Action.ZOOM, Action.CHANGE_VIEW, Action.SEEK, Action.SELECT_ROW)


class Stage(QWidget):
    def __init__(self, controller: Controller, edits: PointEdits, gestures: Gestures) -> None:
        super().__init__()
        self._controller, self._edits, self._gestures = controller, edits, gestures
        self.commands: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        self.parts: dict[str, Any] = {}
        self.shown: list[str] = []
        self.on_screen = False
        self._switches: list[QToolButton] = []
        self._pickers: list[tuple[Picker, Choice]] = []
        self.class_choice = ClassChoice(self)
        self.class_choice.chosen.connect(edits.choose)
        self.setMinimumSize(480, 320)

    def part(self, name: str) -> Any:
        if name not in self.parts:
            self.parts[name] = part = self._build(name)
            part.setParent(self)
            self._add_switches(name, part)
        return self.parts[name]

    def _build(self, name: str) -> QWidget:
        if name in FIGURES:
            plot = Plot(name)
            plot.intended.connect(self._carry_out)
            self._gestures.watch(plot.viewport())
            return plot
        if name == "rows":
            rows = RowsPanel(self._controller.tasks)
            rows.picked.connect(self._controller.select)
            return rows
        if name == "runs":
            runs = RunsPanel()
            runs.removed.connect(self._controller.remove_compared)
            return runs
        if name == "answer":
            return AnswerPanel(self._controller.tasks)
        if name == "code":
            code = CodePanel(self._controller)
            code.answer.run.clicked.connect(self.commands["run_code"].trigger)
            return code
        return WorkingPanel()

    def _carry_out(self, intention: Intention) -> None:
        controller, edits = self._controller, self._edits
        acts: dict[Action, Callable[..., object]] = {
            Action.ZOOM: controller.zoom,
            Action.CHANGE_VIEW: lambda options: controller.set_view(**options),
            Action.CHANGE_SETTINGS: controller.change,
            Action.SEEK: controller.playback.seek,
            Action.SET_START: controller.set_start,
            Action.SET_THETA: controller.set_theta,
            Action.PLACE_LINE: controller.place_line,
            Action.SELECT_ROW: controller.select,
            Action.ADD_POINT: edits.add,
            Action.MOVE_POINT: edits.move,
            Action.REMOVE_POINT: edits.remove,
        }
        if intention.action in _LOOKING or not controller.debugged:
            acts[intention.action](*intention.values)

    def _add_switches(self, name: str, part: Any) -> None:
        if name == "fit":
            part.switch_row.addWidget(self.class_choice)
        for picker in (PICKERS[key] for key in PARTS[name].pickers):
            choice = Choice(picker.about)
            choice.setFixedSize(picker.width, 22)
            choice.setStyleSheet("padding: 0 4px")
            choice.chosen.connect(partial(self._pick, picker))
            part.switch_row.addWidget(choice)
            self._pickers.append((picker, choice))
        in_slot = {"extras": "More"} if name in EXTRAS else {}
        for key, text in (PARTS[name].switches | in_slot).items():
            switch = button(text, "switch", "Choose what to show", self.menus.get(key))
            if key in self.commands:
                self.commands[key].setIconText(text)
                switch.setDefaultAction(self.commands[key])
                self._switches.append(switch)
            part.switch_row.addWidget(switch)

    def _pick(self, picker: Picker, value: int) -> None:
        scene = self._controller.scene
        if value in picker.choices(scene):  # The model may have changed while the list was open.
            self._controller.set_view(**picker.changes(scene, value), frames={})

    def as_seen(self, scene: Scene) -> Scene:
        """With the plots' frames, which depend on all that has been shown in them."""
        boxes = {name: self.parts[name].figure.held_box for name in self.shown if name in FIGURES}
        frames = {name: box for name, box in boxes.items() if box}
        return replace(scene, view=replace(scene.view, frames=frames))

    def paintEvent(self, _event: Any) -> None:
        if self.shown and not self.on_screen:
            self.on_screen = True
            self._controller.changed.emit()

    def resizeEvent(self, _event: Any) -> None:
        self._controller.changed.emit()

    def present(
        self, picture: Picture, theme: Theme, scale: float, tables_too: bool, working: bool
    ) -> None:
        area = Rect(0, 0, self.width(), self.height())
        check = self._controller.debugged
        places = arrange(picture.scene, area, check.kind if check else None, working=working)
        for name in set(self.shown) - set(places):
            if self.parts[name].isAncestorOf(self.window().focusWidget()):
                self.window().setFocus()  # Or Qt would hand the keys to the next button.
            self.parts[name].hide()
        parts = {name: self.part(name) for name in places}
        for picker, choice in self._pickers:
            choice.offer(choices := picker.choices(picture.scene))
            choice.display(picker.value(picture.scene))
            choice.setVisible(len(choices) >= picker.fewest)
        self.class_choice.present(self._edits.choices, self._edits.label, theme)
        for switch in self._switches:
            switch.setVisible(switch.defaultAction().isEnabled())
        for name, part in parts.items():
            part.switches.setVisible(picture.scene.view.layout != "present")
            if tables_too or name not in _TABLES or name not in self.shown:
                part.present(picture, theme, scale)
            if part.geometry() != (place := QRect(*map(int, places[name]))):
                part.setGeometry(place)
                self._controller.changed.emit()
            part.show()
        if self.shown != list(places):  # Some commands apply only to what is on show.
            self._controller.changed.emit()
        self.shown = list(places)

"""The commands that are wanted most, the speed, and the layouts."""

import math

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QSizePolicy, QToolBar, QToolButton, QWidget

from gdviz.figures.theme import Theme
from gdviz.gui.commands.menus import Menus
from gdviz.gui.state.controller import Controller
from gdviz.gui.theme import icon
from gdviz.gui.widgets.controls import Readout, Segments, button, label, mannerly
from gdviz.gui.widgets.sliders import Slider
from gdviz.scenes.scene import FLAT_OUT, LAYOUTS

SPEEDS = (1, 2, 3, 5, 10, 15, 30, 60, 120, 300, 1_000, 2_000, 10_000, 100_000, FLAT_OUT)
_PICTURED = ("open", "restart", "back", "play", "step", "phase")  # Each has an icon of its name.


def _speed_index(speed: float) -> int:
    return next(index for index, each in enumerate(SPEEDS) if each >= speed)


def change_speed(controller: Controller, notches: int) -> None:
    index = _speed_index(controller.scene.view.speed) + notches
    controller.set_view(speed=SPEEDS[min(max(index, 0), len(SPEEDS) - 1)])


class Toolbar(QToolBar):
    def __init__(self, controller: Controller, menus: Menus) -> None:
        super().__init__("Toolbar")
        self._controller, self._actions = controller, menus.actions
        self._look: object = None
        self._fitted: object = None
        self.setMovable(False)
        self.setFixedHeight(30)
        self.setIconSize(QSize(18, 18))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toggleViewAction().setVisible(False)
        self._drop_downs: dict[str, QToolButton] = {}

        def drop_down(text: str, menu: str, picture: str, about: str) -> None:
            self._drop_downs[picture] = widget = button(text, "", about, menus.menus[menu])
            widget.setToolButtonStyle(self.toolButtonStyle())
            widget.setIconSize(self.iconSize())
            self.addWidget(widget)

        self.addAction(self._actions["open"])
        drop_down(
            "Examples", "examples", "examples", "Synthetic data, landscapes, programs and lessons"
        )
        self.addSeparator()
        for name in ("restart", "back", "play", "step"):
            self.addAction(self._actions[name])
        self.play = self.widgetForAction(self._actions["play"])
        self.play.setObjectName("play")
        self.play.setFixedWidth(84)
        phase = button("", "")
        phase.setDefaultAction(self._actions["phase"])
        phase.setToolButtonStyle(self.toolButtonStyle())
        self._phase = self.addWidget(phase)
        self.addSeparator()
        self.speed, self._speed_text = Slider("Steps a second", len(SPEEDS) - 1), Readout()
        self.speed.setFixedWidth(100)
        self._speed_text.setFixedWidth(72)
        self.speed.moved.connect(lambda index: controller.set_view(speed=SPEEDS[index]))
        spacer = QWidget()
        spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        for widget in (label("Speed ", "quiet"), self.speed, self._speed_text, spacer):
            self.addWidget(widget)
        drop_down("Compare", "compare", "compare", "Pin or race runs, or check your own code")
        drop_down("Plots", "extras", "plots", "Show one more plot")
        self.addSeparator()
        tips = {name: self._actions[f"layout_{name}"].toolTip() for name in LAYOUTS}
        self.layouts = Segments({name: name.capitalize() for name in LAYOUTS}, tips)
        self.layouts.chosen.connect(lambda name: self._actions[f"layout_{name}"].trigger())
        self.addWidget(self.layouts)
        for name in ("open", "restart", "back", "play", "step"):
            mannerly(self.widgetForAction(self._actions[name]))

    def _fit(self, width: int) -> None:
        """Where it is too narrow, the plainest buttons give up their words."""
        plain = ("back", "step", "restart", "open")
        widgets = [self.widgetForAction(self._actions[name]) for name in plain]
        buttons = [each for each in widgets if isinstance(each, QToolButton)]
        buttons += reversed(self._drop_downs.values())
        for each in buttons:
            each.setToolButtonStyle(self.toolButtonStyle())
        for each in buttons:
            if self.sizeHint().width() > width:
                each.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)

    def present(self, theme: Theme) -> None:
        controller = self._controller
        view, playing = controller.scene.view, controller.playback.running
        self.layouts.display(view.layout)
        self._phase.setVisible(view.layout == "debug")
        self._phase.setEnabled(self._actions["phase"].isEnabled())
        self.speed.place(_speed_index(view.speed))
        self._speed_text.display(" flat out" if math.isinf(view.speed) else f" {view.speed:,g}/s")
        if self._look != (theme, playing):
            self._look = theme, playing
            for name in _PICTURED:
                self._actions[name].setIcon(icon(name, theme.ink))
                self._actions[name].setIconVisibleInMenu(False)
            for name, widget in self._drop_downs.items():
                widget.setIcon(icon(name, theme.ink))
            self._actions["play"].setText("&Pause" if playing else "&Play")
            self._actions["play"].setIcon(icon("pause" if playing else "play", theme.paper))
        if self._fitted != (room := (self.window().width(), view.layout)):
            self._fitted = room
            self._fit(room[0])

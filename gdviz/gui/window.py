"""The main window: it puts the parts together, and paints a frame when the scene has changed."""

import time
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QSettings, QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QMainWindow,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from gdviz.common.checks import whole
from gdviz.common.notation import Notation, speaking
from gdviz.descent.settings import MAX_STEPS
from gdviz.descent.suggest import invites_logistic
from gdviz.export.options import ExportOptions
from gdviz.figures.picture import Picture
from gdviz.figures.theme import THEMES
from gdviz.gui import theme as themes
from gdviz.gui.appearance import Appearance
from gdviz.gui.checker import Checker
from gdviz.gui.code.wording import hint
from gdviz.gui.commands.answering import answer_commands
from gdviz.gui.commands.checking import check_commands
from gdviz.gui.commands.files import edit_commands, export_commands, file_commands
from gdviz.gui.commands.menus import MENUS, Menus
from gdviz.gui.commands.running import run_commands
from gdviz.gui.commands.toolbar import Toolbar
from gdviz.gui.commands.viewing import lesson_commands, teaching_commands, view_commands
from gdviz.gui.documents.documents import Documents
from gdviz.gui.documents.gestures import Gestures
from gdviz.gui.documents.recovery import Recovery, user_folder
from gdviz.gui.export.exporter import Exporter
from gdviz.gui.panels.breakpoints import BreakpointPanel
from gdviz.gui.panels.data import DataPanel
from gdviz.gui.panels.settings import SettingsPanel
from gdviz.gui.panels.status import StatusLine, teaching_hint
from gdviz.gui.panels.timeline import Timeline
from gdviz.gui.presenting.caption import Caption
from gdviz.gui.presenting.presenter import Presenter
from gdviz.gui.presenting.strip import Strip
from gdviz.gui.prompts import Prompts
from gdviz.gui.stage import Stage
from gdviz.gui.state.adviser import Adviser
from gdviz.gui.state.background import Background
from gdviz.gui.state.controller import Controller
from gdviz.gui.state.point_edits import PointEdits
from gdviz.gui.state.worker import FRAME_RATE
from gdviz.gui.widgets.sliders import Slider
from gdviz.scenes.opening import Opened, Request
from gdviz.scenes.parts import FIGURES

_SIDEBAR_WIDTH = 188
_USUAL_FRAME = QSize(16, 48)  # Until the window manager has drawn the real one.
_READING_PACE = 0.2  # Seconds between changes of the verdict and the tables, while a run plays.


class Window(QMainWindow):
    painted = Signal()

    def __init__(self, opened: Opened, memory: QSettings, copies: Path | None = None) -> None:
        """`copies` is the folder in which unsaved work is kept against a crash."""
        super().__init__()
        self.memory = memory
        self.controller = Controller(self, opened.scene, opened.given)
        self.edits = PointEdits(self.controller)
        self.gestures = Gestures(self)
        self.stage = Stage(self.controller, self.edits, self.gestures)
        self.documents = Documents(
            self, self.controller, self.edits, self.gestures, memory, self.stage.as_seen
        )
        self.recovery = Recovery(self, self.controller, self.documents, copies) if copies else None
        self.background = Background(self.controller)
        self.adviser = Adviser(self.controller.tasks, self.controller.changed.emit)
        programs = (copies or user_folder()).with_name("programs")
        self.checker = Checker(self, self.controller, self.documents, programs)
        self.presenter = Presenter(self, self.controller, self.documents, self.edits)
        self.prompts = Prompts(self, self.controller, self.documents)
        self.appearance = Appearance(self, memory)
        self._frame = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._frame.timeout.connect(self.paint_frame)
        self._framed_at = self._read_at = 0.0
        self._closed = self._settled = False

        self._build()
        self._connect()
        self.documents.adopt(opened)
        self.setAcceptDrops(True)
        self.setWindowIcon(themes.icon("app"))
        stored: Any = memory.value("geometry")
        if not (stored and self.restoreGeometry(stored)):
            room = self.screen().availableSize() - _USUAL_FRAME
            self.resize(room.boundedTo(QSize(1360, 800)))
        # A click on anything that takes no focus lands here, which commits whatever was typed.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocus()

    def _menus(self) -> Menus:
        controller, documents = self.controller, self.documents
        commands = (
            run_commands(controller, self.timeline, self.status)
            | lesson_commands(controller, self.presenter, self.prompts)
            | view_commands(controller, self.appearance)
            | teaching_commands(controller, self.gestures)
            | edit_commands(controller, documents, self.edits)
            | file_commands(controller, documents, self.prompts, self.close)
            | export_commands(controller, lambda: self.exporter, self.copy_picture)
            | answer_commands(controller, documents, self.stage)
            | check_commands(controller, documents, self.checker, self.stage, self.appearance)
        )
        return Menus(self, commands, documents, self.presenter, self.checker)

    def _build(self) -> None:
        self.data_panel, self.settings_panel = DataPanel(), SettingsPanel()
        self.breakpoint_panel = BreakpointPanel()
        self.timeline, self.status = Timeline(), StatusLine()
        self.menus = self._menus()
        self.strip = Strip(self.menus.actions["pick_scene"])
        self.toolbar = Toolbar(self.controller, self.menus)
        self.caption = Caption(self.menus.actions["backward"], self.menus.actions["forward"])
        self.stage.commands, self.stage.menus = self.menus.actions, self.menus.menus
        self.prompts.undoing = [self.menus.actions[name] for name in ("undo", "redo")]
        self.prompts.commands = self.menus.actions
        self.prompts.menus = [self.menus.menus[name] for name in MENUS if name != "help"]
        self.addToolBar(self.toolbar)

        column = QVBoxLayout(panels := QWidget())
        column.setContentsMargins(6, 4, 5, 4)
        column.setSpacing(2)
        column.addWidget(self.data_panel)
        column.addSpacing(8)
        column.addWidget(self.settings_panel)
        column.addWidget(self.breakpoint_panel)
        column.addStretch()
        self.sidebar = QScrollArea(widgetResizable=True)
        self.sidebar.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.sidebar.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.sidebar.setWidget(panels)
        self.sidebar.setFixedWidth(
            max(_SIDEBAR_WIDTH, self.settings_panel.minimumSizeHint().width() + 20)
        )

        self._side = QVBoxLayout()
        self._side.addWidget(self.sidebar, 1)
        self._middle = QVBoxLayout()
        self._middle.addWidget(self.caption)
        self._middle.addWidget(self.stage, 1)
        grid = QGridLayout(centre := QWidget())
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        grid.addLayout(self._side, 0, 0)
        grid.addLayout(self._middle, 0, 1)
        grid.addWidget(self.status, 1, 0, 1, 2)
        grid.addWidget(self.strip, 2, 0, 1, 2)
        grid.setRowStretch(0, 1)
        self._side.addWidget(self.timeline)
        grid.setColumnStretch(1, 1)
        self.setCentralWidget(centre)
        self.strip.hide()

    def _connect(self) -> None:
        controller, documents = self.controller, self.documents
        controller.changed.connect(self._request_frame)
        controller.crashed.connect(self.prompts.report_crash, Qt.ConnectionType.QueuedConnection)
        for slider in self.findChildren(Slider):
            self.gestures.watch(slider)
        for panel in (self.data_panel, self.settings_panel, self.strip, self.status):
            panel.asked.connect(controller.change)
        self.data_panel.columns_chosen.connect(documents.choose_columns)
        self.data_panel.formula_entered.connect(self.prompts.open_formula)
        self.data_panel.details_wanted.connect(self.prompts.examine_data)
        self.data_panel.answer_wanted.connect(self.menus.actions["extra_answer"].trigger)
        self.data_panel.answer_wanted.connect(lambda: controller.set_view(hide_answer=False))
        self.status.details_wanted.connect(self.prompts.examine_data)
        self.breakpoint_panel.asked.connect(lambda asked: controller.set_breakpoints(**asked))
        self.breakpoint_panel.refused.connect(controller.fail)
        self.timeline.sought.connect(self._seek)
        self.timeline.theta_entered.connect(controller.set_theta)
        self.status.remedy_chosen.connect(controller.apply)
        self.status.dismissed.connect(controller.dismiss)
        self.status.cancelled.connect(controller.tasks.cancel)
        documents.in_doubt.connect(self.prompts.examine)
        self.presenter.panels_wanted.connect(self.show_panels)
        self.presenter.pointer.shown.connect(self.strip.show_controls)
        self.appearance.changed.connect(self._request_frame)

    def _request_frame(self) -> None:
        if not self._frame.isActive() and not self._closed:
            self._frame.start(
                max(0, int(1000 * (self._framed_at + 1 / FRAME_RATE - time.monotonic())))
            )

    def picture(self) -> Picture:
        controller, check = self.controller, self.controller.check
        return Picture(
            controller.scene,
            controller.serial,
            self.background.ready,
            controller.ghost,
            controller.selected,
            self.edits.active,
            report=check.report if check and check.is_drawn else None,
            beside_code=bool(controller.debugged and controller.debugged.sources),
            notation=self.appearance.notation,
            **self.background.current(),
        )

    @np.errstate(all="ignore")
    def paint_frame(self) -> None:
        self._frame.stop()
        self._framed_at = now = time.monotonic()
        controller, documents, theme = self.controller, self.documents, self.appearance.theme
        self.presenter.follow_layout()
        picture, scale = self.picture(), self.presenter.scale
        scene, notice = picture.scene, controller.notice
        speaking.notation = picture.spoken_in
        readable = not controller.playback.running or now > self._read_at + _READING_PACE
        self._read_at = now if readable else self._read_at

        check = controller.debugged
        if not self.presenter.active:  # The settings are the program's, and it needs the room.
            self.sidebar.setVisible(not check)
            self.timeline.setVisible(not check or check.is_drawn)
            home = self._middle if scene.view.layout == "debug" else self._side
            if home.indexOf(self.timeline) < 0:
                home.addWidget(self.timeline)
        width = self.width() if self.presenter.active else self.stage.width()
        self.caption.present(scene, documents.place_text, theme, scale, width)
        if readable:
            self.menus.refresh()
        self.toolbar.present(theme)
        self.stage.present(picture, theme, scale, readable, self.presenter.shows_working)
        if readable:
            self._verdict = self.adviser.verdict(scene, picture.ready)
        if self.presenter.active:
            ending = (
                self._verdict.text
                if scene.ended and scene.shows_answer and not scene.answer
                else ""
            )
            self.strip.present(picture, notice.text if notice else ending, theme, scale)
        else:
            self.timeline.present(scene, check is not None)
            self.settings_panel.present(scene, theme)
        if readable:
            own_data = not (documents.request.built_in or documents.place_text)
            self.data_panel.present(
                scene, documents.columns, documents.edited, len(documents.notes), own_data
            )
            self.prompts.follow()
            self.breakpoint_panel.setVisible(scene.view.layout == "debug")
            self.breakpoint_panel.present(scene)
            ground = "contour" if len(scene.run.objective.free) > 1 else "curve"
            self.status.present(
                self._verdict,
                notice,
                controller.tasks.labelled,
                ground if not scene.run.head.step and "contour" in self.stage.shown else "",
                hint(check) if check else teaching_hint(scene),
                not controller.check and invites_logistic(scene.run.objective, controller.given),
            )
            name = check.path.name if check else scene.run.objective.name
            self.setWindowTitle(f"{name} — gdviz".replace("[*]", "[*][*]"))
        if self.stage.on_screen:  # Loading the solver would hold up the very first picture.
            shown = self.stage.shown
            self.background.refresh(
                shown, [self.stage.parts[n].figure for n in shown if n in FIGURES]
            )
        self.painted.emit()

    def show_panels(self, shown: bool) -> None:
        self.setFocus()
        for widget in (self.menuBar(), self.toolbar, self.sidebar, self.timeline, self.status):
            widget.setVisible(shown)
        self.strip.setVisible(not shown)

    @cached_property
    def exporter(self) -> Exporter:
        return Exporter(self, self.controller, self.documents, self.picture)

    def copy_picture(self) -> None:
        theme = next(name for name, each in THEMES.items() if each is self.appearance.theme)
        self.exporter.copy(ExportOptions(None, (1920, 1080), theme))

    def _seek(self, step: int | str) -> None:
        self.controller.attempt(
            lambda: self.controller.playback.seek(whole("The step", 0, MAX_STEPS)(step))
        )

    def dragEnterEvent(self, event: Any) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: Any) -> None:
        path = next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile())
        self.documents.open(Request(Path(path)))

    def closeEvent(self, event: Any) -> None:
        self._settled = self._closed or self.documents.may_close()
        if not self._settled:
            event.ignore()
            return
        self.shut_down()

    def shut_down(self) -> None:
        if self._closed:
            return
        self._closed, speaking.notation = True, Notation()
        self._frame.stop()
        self.memory.setValue("geometry", self.presenter.windowed or self.saveGeometry())
        self.hide()
        for dialog in self.findChildren(QDialog):
            dialog.hide()
        if "exporter" in vars(self):
            self.exporter.cancel()
        if self.recovery:
            self.recovery.shut_down(self._settled)
        self.controller.shut_down()

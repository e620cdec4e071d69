"""The window's theme and notation. Both choices are remembered."""

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QApplication, QWidget

from gdviz.gui.theme import palette, style_sheet, theme_named


class Appearance(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, memory: QSettings) -> None:
        super().__init__(window)
        self._window, self._memory = window, memory
        self.notation = "bw" if memory.value("notation") == "bw" else "theta"
        self.choose(str(memory.value("theme", "system")))
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    def choose(self, name: str) -> None:
        self.name, self.theme = name, theme_named(name)
        self._memory.setValue("theme", name)
        QApplication.setPalette(palette(self.theme))
        self._window.setStyleSheet(style_sheet(self.theme))
        self.changed.emit()

    def choose_notation(self, name: str) -> None:
        self.notation = name
        self._memory.setValue("notation", name)
        self.changed.emit()

    def _follow_system(self) -> None:
        self.choose(self.name)

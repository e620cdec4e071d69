"""The mouse in a talk: large while it moves, and gone when it is still."""

from PySide6.QtCore import QByteArray, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QCursor, QGuiApplication, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

_LINGERS = 25  # Polls of the mouse.
_LARGEST = 128  # Pixels. Window systems may refuse a larger cursor.
# In a colour that no plot gives a meaning to, and outlined for any ground.
_ARROW = b"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><path fill="#ffe600"
stroke="#000" stroke-width="1.6" stroke-linejoin="round" d="M1 1v25l6.5-6 5 11 5-2.3-5-10.7h9z"/>
</svg>"""


def _arrow(size: int) -> QCursor:
    pixmap = QPixmap(size, size)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(_ARROW)).render(painter)
    return QCursor(pixmap, size // 32, size // 32)


class Pointer(QObject):
    shown = Signal(bool)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window, self._at, self._linger = window, QCursor.pos(), 0
        self._poll = QTimer(self, interval=100)
        self._poll.timeout.connect(self._follow)

    def switch(self, on: bool) -> None:
        self._at, self._linger = QCursor.pos(), 0
        self._poll.start() if on else self._poll.stop()
        self._show(False) if on else self._window.unsetCursor()

    def _follow(self) -> None:
        was_shown, moved = self._linger > 0, QCursor.pos() != self._at
        self._at = QCursor.pos()
        self._linger = _LINGERS if moved or QGuiApplication.mouseButtons() else self._linger - 1
        if was_shown != (self._linger > 0):
            self._show(not was_shown)

    def _show(self, shown: bool) -> None:
        size = min(self._window.height() // 11, _LARGEST)
        self._window.setCursor(_arrow(size) if shown else Qt.CursorShape.BlankCursor)
        self.shown.emit(shown)

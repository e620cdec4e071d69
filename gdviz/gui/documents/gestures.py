"""Tells one drag, or one turn of the wheel, from the next."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QSlider, QWidget

_PRESSES = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
_NUDGES = (QEvent.Type.Wheel, QEvent.Type.KeyPress)
_NUDGE_GAP = 600  # Milliseconds.


class Gestures(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.current: object = None
        self._over = QTimer(self, singleShot=True)
        self._over.timeout.connect(self._end)

    def watch(self, widget: QWidget) -> None:
        widget.installEventFilter(self)

    def nudge(self) -> None:
        """Small moves in quick succession make one gesture."""
        self.current = self.current or object()
        self._over.start(_NUDGE_GAP)

    def _end(self) -> None:
        self.current = None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind in _PRESSES:
            self._over.stop()
            self.current = object()
        elif kind == QEvent.Type.MouseButtonRelease:
            self._over.start(0)  # The release itself makes a drag's last move.
        elif kind in _NUDGES and isinstance(watched, QSlider) and not watched.isSliderDown():
            self.nudge()
        return False

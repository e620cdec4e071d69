"""Keeps a window, frame and all, within its screen."""

from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QWidget


def fitted(frame: QRect, room: QRect) -> QRect:
    size = frame.size().boundedTo(room.size())
    x = min(max(frame.x(), room.x()), room.x() + room.width() - size.width())
    y = min(max(frame.y(), room.y()), room.y() + room.height() - size.height())
    return QRect(QPoint(x, y), size)


def show_for_reading(dialog: QWidget, window: QWidget, in_talk: bool) -> None:
    """In a talk, its type is large enough for the audience."""
    size = min(window.width() // 60, window.height() // 40) if in_talk else 13
    dialog.setStyleSheet(f"* {{ font-size: {size}px }} #large {{ font-size: {size * 8 // 5}px }}")
    dialog.resize(54 * size, 32 * size)
    dialog.move(window.geometry().center() - dialog.rect().center())
    dialog.show()
    dialog.activateWindow()


def fit_on_screen(window: QWidget) -> None:
    """The frame's size is known only once the window manager has shown the window."""
    frame = window.frameGeometry()
    place = fitted(frame, window.screen().availableGeometry())
    if place != frame and not (window.isMaximized() or window.isFullScreen()):
        window.resize(place.size() - (frame.size() - window.size()))
        window.move(place.topLeft())

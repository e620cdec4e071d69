"""Small widgets that the panels are built from. Each reports the user's changes, never its own."""

import html
from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QMenu,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gdviz.gui.theme import font, icon

_OWN_KEYS = (Qt.Key.Key_Space, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End)


def tip(text: str) -> str:
    """A tooltip that shows its text as typed."""
    return f"<qt>{html.escape(text)}</qt>"


def menu_text(text: str) -> str:
    return text.replace("&", "&&")


def label(text: str = "", name: str = "", wrap: bool = False) -> QLabel:
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setObjectName(name)
    widget.setWordWrap(wrap)
    return widget


def row(*widgets: QWidget, stretch: int | None = None, spacing: int = 6) -> QWidget:
    holder = QWidget()
    layout = QHBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for index, widget in enumerate(widgets):
        layout.addWidget(widget, int(index == stretch))
    return holder


class Form(QFormLayout):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setContentsMargins(0, 0, 0, 0)
        self.setVerticalSpacing(5)
        self.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

    def reveal(self, widget: QWidget, applies: object) -> None:
        if self.isRowVisible(widget) != bool(applies):
            self.setRowVisible(widget, bool(applies))


class _Manners(QObject):
    def eventFilter(self, widget: Any, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel and not widget.hasFocus():
            event.ignore()
            return True
        own = isinstance(event, QKeyEvent) and event.key() in _OWN_KEYS
        if event.type() == QEvent.Type.ShortcutOverride and own:
            event.accept()
        return False


def mannerly(widget: Any, about: str = "") -> Any:
    """A click leaves Space and the arrows to playback; Tab hands them to the control.

    The wheel moves only a control that has the focus.
    """
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.installEventFilter(_Manners(widget))
    if about:
        widget.setToolTip(about)
        widget.setAccessibleName(about)
    return widget


def button(text: str, name: str, about: str = "", menu: QMenu | None = None) -> QToolButton:
    widget = mannerly(QToolButton(), about)
    widget.setText(text)
    widget.setObjectName(name)
    if menu:
        widget.setMenu(menu)
        widget.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        # The menu swallows the event that says that the mouse has left.
        menu.aboutToHide.connect(
            lambda: widget.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
        )
    return widget


class Readout(QWidget):
    """Lines of changing text, cut short if need be. Their length moves no neighbour."""

    def __init__(self, pixels: float = 13, bold: bool = False) -> None:
        super().__init__()
        self.text, self.align = "", Qt.AlignmentFlag.AlignLeft
        self.setFont(font(pixels, bold))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Minimum)

    def sizeHint(self) -> QSize:
        return QSize(40, self.fontMetrics().lineSpacing() * (1 + self.text.count("\n")) + 2)

    def display(self, text: str) -> None:
        if text != self.text:
            if text.count("\n") != self.text.count("\n"):
                self.updateGeometry()
            self.text = text
            self.setAccessibleName(text)
            self.update()

    def paintEvent(self, _event: Any) -> None:
        elided, lines = self.fontMetrics().elidedText, self.text.split("\n")
        text = "\n".join(elided(line, Qt.TextElideMode.ElideRight, self.width()) for line in lines)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.align | Qt.AlignmentFlag.AlignVCenter, text)


class Entry(QLineEdit):
    """Reports what was typed, or None for nothing, and then hands the keys back to playback."""

    entered = Signal(object)

    def __init__(self, about: str, placeholder: str = "", width: int | None = None) -> None:
        super().__init__()
        self._shown = ""
        self.setPlaceholderText(placeholder)
        self.setToolTip(about)
        self.setAccessibleName(about)
        self.setFixedWidth(width) if width else self.setMinimumWidth(50)
        self.editingFinished.connect(self._finish)
        self.returnPressed.connect(lambda: self.window().setFocus())

    def sizeHint(self) -> QSize:
        return QSize(60, super().sizeHint().height())

    def _finish(self) -> None:
        if self.isModified():
            typed = self.text().strip()
            self.setText(self._shown)  # It stays, unless the new value is accepted.
            self.entered.emit(typed or None)

    def display(self, text: str) -> None:
        self._shown = text
        if text != self.text() and not self.isModified():
            self.setText(text)
            self.setCursorPosition(0)

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape):
            return super().event(event)
        if event.type() == QEvent.Type.KeyPress:
            self.setText(self._shown)
            self.window().setFocus()
        event.accept()  # Ahead of the window's own Esc.
        return True


class Choice(QComboBox):
    chosen = Signal(object)

    def __init__(self, about: str, options: Mapping[Any, str] | None = None) -> None:
        super().__init__()
        mannerly(self, about)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMaxVisibleItems(20)
        self._options: Mapping[Any, str] = {}
        self.offer(options or {})
        self.activated.connect(lambda index: self.chosen.emit(list(self._options)[index]))

    def offer(self, options: Mapping[Any, str]) -> None:
        if list(options.items()) != list(self._options.items()):
            self._options = options
            self.clear()
            self.addItems(list(options.values()))
            self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 520))

    @property
    def value(self) -> Any:
        return list(self._options)[self.currentIndex()]

    def display(self, value: Any) -> None:
        self.setCurrentIndex(list(self._options).index(value) if value in self._options else -1)


class Switch(QCheckBox):
    chosen = Signal(object)

    def __init__(self, about: str) -> None:
        super().__init__()
        mannerly(self, about)
        self.clicked.connect(lambda: self.chosen.emit(self.isChecked()))

    def hitButton(self, _position: Any) -> bool:
        return True  # It has no text of its own to widen the target.

    def display(self, value: bool) -> None:
        self.setChecked(value)


class Segments(QWidget):
    chosen = Signal(object)

    def __init__(self, options: Mapping[str, str], about: Mapping[str, str]) -> None:
        super().__init__()
        layout, group = QHBoxLayout(self), QButtonGroup(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        self.buttons = {key: button(text, "segment", about[key]) for key, text in options.items()}
        for index, (key, each) in enumerate(self.buttons.items()):
            each.setCheckable(True)
            each.setProperty("end", {0: "first", len(options) - 1: "last"}.get(index))
            each.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            each.setMinimumWidth(each.fontMetrics().horizontalAdvance(each.text()) + 10)
            each.clicked.connect(lambda _=False, key=key: self.chosen.emit(key))
            group.addButton(each)
            layout.addWidget(each)

    def display(self, value: str) -> None:
        self.buttons[value].setChecked(True)


class Fold(QWidget):
    """A titled form that starts closed."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.handle, self.body = button(title, "fold", f"Show or hide: {title}"), QWidget()
        self.handle.setCheckable(True)
        self.handle.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.handle.toggled.connect(self._toggle)
        self.form = Form(self.body)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        layout.addWidget(self.handle)
        layout.addWidget(self.body)
        self._toggle(False)

    def _toggle(self, opened: bool) -> None:
        self.handle.setIcon(icon("down" if opened else "right"))
        self.body.setVisible(opened)

"""Sliders that report the user's moves, and never their own."""

import math
from typing import Any

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QSlider,
    QStyle,
)

from gdviz.common.text import rounded
from gdviz.common.types import Span
from gdviz.gui.widgets.controls import mannerly


class Slider(QSlider):
    """A click goes straight to the place clicked."""

    moved = Signal(int)
    guarded = False  # Then only a drag of its handle moves it.
    _pressed = math.inf

    def __init__(self, about: str, positions: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        mannerly(self, about)
        self.setMaximum(positions)
        self.actionTriggered.connect(lambda _: self.moved.emit(self.sliderPosition()))

    def mousePressEvent(self, event: Any) -> None:
        self._pressed = event.position().x()
        handle = 8 + self.value() / max(self.maximum(), 1) * (self.width() - 16)
        self.setSliderDown(not self.guarded or abs(self._pressed - handle) < self.height() / 2)
        self.mouseMoveEvent(event)

    def wheelEvent(self, event: Any) -> None:
        event.ignore() if self.guarded else super().wheelEvent(event)

    def mouseMoveEvent(self, event: Any) -> None:
        if self.guarded and abs(event.position().x() - self._pressed) < 6:
            return
        self._pressed = math.inf
        if self.isSliderDown():
            pixel = round(event.position().x()) - 8
            self.setValue(
                QStyle.sliderValueFromPosition(0, self.maximum(), pixel, self.width() - 16)
            )
            self.moved.emit(self.value())

    def mouseReleaseEvent(self, _event: Any) -> None:
        self.setSliderDown(False)

    def place(self, position: float) -> None:
        if not self.isSliderDown():
            self.setValue(round(min(max(position, 0), self.maximum())))


class ValueSlider(Slider):
    """On a log scale, unless its span starts at zero.

    Its far left can stand for zero, and the part past a limit is marked.
    """

    chosen = Signal(float)

    def __init__(self, about: str, from_zero: bool = False) -> None:
        super().__init__(about, 240)
        self.span: Span = (1, 10)
        self._from_zero, self._value = from_zero, math.nan
        self._limit: tuple[float, str] | None = None
        self.setPageStep(20)
        self.moved.connect(self._choose)

    def _share(self, value: float) -> float:
        if not self.span[0]:
            return value / self.span[1]
        return (
            math.log(value / self.span[0]) / math.log(self.span[1] / self.span[0]) if value else 0
        )

    def _value_at(self, share: float) -> float:
        if not self.span[0]:
            return round(share * self.span[1], 2)
        return rounded(self.span[0] * (self.span[1] / self.span[0]) ** share)

    def _choose(self, position: int) -> None:
        value = self._value_at(position / self.maximum())
        value = 0 if self._from_zero and position == 0 else value
        if value != self._value:
            self._value = value
            self.chosen.emit(value)

    def display(self, value: float, span: Span) -> None:
        if (value, span) != (self._value, self.span) and not self.isSliderDown():
            self._value, self.span = value, span
            self.place(self._share(value) * self.maximum())

    def mark(self, limit: float | None, colour: str) -> None:
        marked = (self._share(limit), colour) if limit else None
        if marked != self._limit:
            self._limit = marked
            self.update()

    def paintEvent(self, event: Any) -> None:
        if self._limit and 0 < self._limit[0] < 1:
            x, middle = 8 + self._limit[0] * (self.width() - 16), self.height() / 2
            colour = QColor(self._limit[1])
            with QPainter(self) as painter:
                painter.fillRect(QRectF(x - 1, middle - 8, 2, 16), colour)
                colour.setAlphaF(0.3)
                painter.fillRect(QRectF(x, middle - 5, self.width() - x, 10), colour)
        super().paintEvent(event)

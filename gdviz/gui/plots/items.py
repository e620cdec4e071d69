"""The two pyqtgraph items that a plot is made of."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from gdviz.kinds import Floats

if TYPE_CHECKING:
    from gdviz.gui.plots.base import Plot

Drag = Callable[[Floats], None]


class Layer(pg.GraphicsObject):
    """An item that hands its painting to a function."""

    def __init__(self, parent: Any, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._paint, self.area = paint, QRectF()
        self.setParentItem(parent)

    def cover(self, area: QRectF) -> None:
        if area != self.area:
            self.prepareGeometryChange()
            self.area = area
        self.update()

    def boundingRect(self) -> QRectF:
        return self.area

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.save()
        painter.setClipRect(self.area)  # Else Qt's SVG writer keeps the last item's clip.
        try:
            with np.errstate(all="ignore"):
                self._paint(painter)
        except Exception as error:  # PySide crashes if one escapes while a scene is painting.
            sys.excepthook(type(error), error, error.__traceback__)
        finally:
            painter.restore()


class ViewBox(pg.ViewBox):
    """Offers clicks and drags to its plot, before panning with them."""

    def __init__(self) -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self.plot: Plot
        self.drag: Drag | None = None
        self.disableAutoRange()

    def mouseClickEvent(self, event: Any) -> None:
        event.accept()
        self.plot.on_click(self.plot.point_at(event.pos()), event.button(), event.double())

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if event.isStart() and event.button() == Qt.MouseButton.LeftButton and axis is None:
            self.drag = self.plot.grab_at(self.plot.point_at(event.buttonDownPos()))
        if not self.drag:
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        drag, self.drag = self.drag, None if event.isFinish() else self.drag
        drag(self.plot.point_at(event.pos()))

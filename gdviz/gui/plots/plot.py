"""The pyqtgraph plot that shows any figure, and tells it what the mouse does."""

import sys
from dataclasses import fields, replace
from functools import partial
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication, QGraphicsItem, QHBoxLayout, QWidget

from gdviz.common.types import Box, Floats
from gdviz.figures.figure import figure_named
from gdviz.figures.intentions import Action, Drag, Intention
from gdviz.figures.picture import Picture
from gdviz.figures.theme import Theme
from gdviz.gui.plots.guard import handle_at, is_guarded
from gdviz.gui.plots.renderer import SETTLE, Backdrops, QtRenderer, measure
from gdviz.scenes.scene import View

_LEFT = Qt.MouseButton.LeftButton
_SLIP = 10  # Pixels that a hand may move in a click.


class _Marks(pg.GraphicsObject):
    moved = Signal()  # The figure made room for its legend as it was painted.

    def __init__(self, plot: "Plot") -> None:
        super().__init__()
        self._figure, self._area = plot.figure, QRectF()
        self._backdrops: Backdrops = {}
        self._settle = QTimer(self, singleShot=True, interval=int(1000 * SETTLE) + 10)
        self._settle.timeout.connect(self._refine)
        self.setParentItem(plot.plotItem)

    def _refine(self) -> None:
        self._backdrops.clear()
        self.update()

    def refresh(self) -> None:
        if (area := QRectF(0, 0, *self._figure.size)) != self._area:
            self.prepareGeometryChange()
            self._area = area
        self.update()

    def boundingRect(self) -> QRectF:
        return self._area

    def paint(self, painter: QPainter, *_: Any) -> None:
        try:
            if not self._area.isEmpty():
                before = self._figure.area
                self._figure.render(QtRenderer(painter, self._backdrops, self._settle.start))
                if self._figure.area != before:
                    self.moved.emit()
        except Exception as error:  # PySide crashes if one escapes while a scene is painting.
            sys.excepthook(type(error), error, error.__traceback__)


class _ViewBox(pg.ViewBox):
    """pyqtgraph would pan and zoom by inverting a transform, which fails at extreme scales."""

    def __init__(self) -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self.plot: Plot
        self._drag: Drag | None = None
        self._meant = False
        self.disableAutoRange()

    def mouseClickEvent(self, event: Any) -> None:
        event.accept()
        if event.double() or not is_guarded(self.plot.figure, event.modifiers()):
            self.plot.click(self.plot.point_at(event.scenePos()), event.button(), event.double())

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        event.accept()
        plot, figure, point = self.plot, self.plot.figure, self.plot.point_at(event.scenePos())
        start = event.buttonDownScenePos()
        if event.isStart():
            self._meant = not is_guarded(figure, event.modifiers())
        if event.isStart() and event.button() == _LEFT and axis is None:
            grab = figure.grab_at if self._meant else partial(handle_at, figure)
            self._drag = grab(plot.point_at(start))
        self._meant |= (event.scenePos() - start).manhattanLength() > _SLIP * figure.scale
        drag, self._drag = self._drag, None if event.isFinish() else self._drag
        figure.dragging = bool(self._drag)
        shift = plot.point_at(event.lastScenePos()) - point
        if self._meant:
            plot.ask(drag(point) if drag else figure.panned(shift, axis))

    def wheelEvent(self, event: Any, axis: int | None = None) -> None:
        event.accept()
        point = self.plot.point_at(event.scenePos())
        self.plot.ask(self.plot.figure.wheeled(point, event.delta(), axis))


class Plot(pg.PlotWidget):
    intended = Signal(object)  # An Intention.

    def __init__(self, key: str) -> None:
        self.view, self.figure = _ViewBox(), figure_named(key, measure)
        self._drawn: tuple = ()
        self._placed: tuple = ()
        super().__init__(viewBox=self.view, enableMenu=False, background=None)
        self.view.plot, self._marks = self, _Marks(self)
        self._marks.moved.connect(self._place_axes, Qt.ConnectionType.QueuedConnection)
        self._click = QTimer(self, singleShot=True, interval=QApplication.doubleClickInterval())
        self._click.timeout.connect(self._click_late)
        self.switches = QWidget(self)
        self.switch_row = QHBoxLayout(self.switches)
        self.switch_row.setContentsMargins(0, 0, 0, 0)
        self.switch_row.setSpacing(4)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAcceptDrops(False)  # So that a dropped file reaches the window.
        self.plotItem.hideButtons()
        for side in ("left", "bottom"):  # They take the mouse. The figure draws them.
            self.getAxis(side).setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)
        # pyqtgraph leaves it an orphan.
        self.plotItem.ctrlMenu.setParent(self, Qt.WindowType.Popup)
        self.scene().sigMouseMoved.connect(self._hovered)

    @property
    def box(self) -> Box:
        return self.figure.box

    def present(self, picture: Picture, theme: Theme, scale: float) -> None:
        if self._drawn != self._appearance(picture, theme, scale):
            self._lay_out(picture, theme, scale)

    def _appearance(self, picture: Picture, theme: Theme, scale: float) -> tuple:
        """All that this plot's look depends on, which leaves out the other plots' zooms."""
        scene, figure, view = picture.scene, self.figure, picture.scene.view
        view = replace(view, zoom={}, camera=View.camera) if figure.own_zoom_only else view
        found = [getattr(picture, f.name) for f in fields(picture) if f.name != "scene"]
        frame = scene.view.zoom.get(figure.key), self.box, self.size(), theme, scale
        return scene.run, scene.cursor, scene.compared, view, found, frame

    def _lay_out(self, picture: Picture, theme: Theme, scale: float) -> None:
        figure, size, covered = self.figure, (self.width(), self.height()), 0
        if self.switches.isVisibleTo(self):
            self.switches.adjustSize()
            covered = self.switches.width()
            self.switches.move(size[0] - 8 - covered, 5)
        figure.present(picture, theme, scale, size, covered)
        self._place_axes()
        self._marks.refresh()
        self._drawn = self._appearance(picture, theme, scale)

    def _place_axes(self) -> None:
        figure, size = self.figure, self.figure.size
        if self._placed != (figure.area, size):
            self._placed, axes = (figure.area, size), figure.axes
            left, top, width, height = figure.area
            spare = size[0] - left - width, size[1] - top - height - axes.foot
            self.plotItem.layout.setContentsMargins(left - axes.margin, top, *spare)
            self.getAxis("left").setWidth(axes.margin)
            self.getAxis("bottom").setHeight(axes.foot)

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        if self._placed:
            self._lay_out(self.figure.picture, self.figure.theme, self.figure.scale)

    def point_at(self, position: QPointF) -> Floats:
        return self.figure.point_at(position.x(), position.y())

    def ask(self, intention: Intention | None) -> None:
        if intention:
            if intention.action is Action.ZOOM:
                self._drawn = ()  # The figure has moved already, even if the scene will not.
            self.intended.emit(intention)

    def click(self, point: Floats, button: Qt.MouseButton, double: bool) -> None:
        figure = self.figure
        if button == Qt.MouseButton.RightButton:
            self.ask(figure.right_clicked_at(point))
        elif button == _LEFT and double:
            self._click.stop()
            self.ask(figure.double_clicked())
        elif button == _LEFT and figure.key in figure.picture.scene.view.zoom:
            self._clicked = point, figure.picture.serial
            self._click.start()  # It may be half of the double-click that resets the zoom.
        elif button == _LEFT:
            self.ask(figure.clicked_at(point))

    def _click_late(self) -> None:
        point, serial = self._clicked
        if self.isVisible() and serial == self.figure.picture.serial:  # Still what was clicked on.
            self.ask(self.figure.clicked_at(point))

    def _hovered(self, position: QPointF | None) -> None:
        figure = self.figure
        inside = position is not None and QRectF(*figure.area).contains(position)
        if figure.follows_mouse and (inside or figure.hover is not None):
            figure.hover = self.point_at(position) if position and inside else None
            self._marks.update()

    def leaveEvent(self, event: Any) -> None:
        self._hovered(None)
        super().leaveEvent(event)

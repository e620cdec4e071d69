"""What an audience reads: the caption above the plots."""

from typing import Any

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAction, QColor, QPainter
from PySide6.QtWidgets import QWidget

from gdviz.figures.caption import caption_height, draw_caption
from gdviz.figures.theme import THEMES, Theme
from gdviz.gui.plots.renderer import QtRenderer, measure
from gdviz.gui.theme import font
from gdviz.gui.widgets.controls import button, row
from gdviz.scenes.scene import Scene


class Caption(QWidget):
    def __init__(self, backward: QAction, forward: QAction) -> None:
        super().__init__()
        arrows = [button("", "switch") for _ in range(2)]
        for arrow, action, text in zip(arrows, (backward, forward), "‹›", strict=True):
            action.setIconText(text)
            arrow.setDefaultAction(action)
        self.arrows = row(*arrows, spacing=3)
        self.arrows.setParent(self)
        self._shown: tuple = ()
        self._scene: Scene | None = None
        self._theme, self._scale, self._place = THEMES["light"], 1.0, ""

    def present(self, scene: Scene, place: str, theme: Theme, scale: float, width: int) -> None:
        self._scene, self._theme, self._scale, self._place = scene, theme, scale, place
        told = scene.words.as_said(), scene.ended, scene.shows_answer, scene.off_script
        shown = told, place, theme, scale, width
        if shown != self._shown:
            self._shown = shown
            self.setAccessibleName(scene.title)
            self.setFixedHeight(caption_height(measure, scene, width, scale))
            self.arrows.setVisible(bool(place) and scene.view.layout != "present")
            self.arrows.adjustSize()
            self.arrows.move(width - self.arrows.width() - 8, 27)
            self.update()

    def paintEvent(self, _event: Any) -> None:
        if self._scene:
            with QPainter(self) as painter:
                area, unit = QRectF(self.rect()), self._scale
                painter.fillRect(area, QColor(self._theme.paper))
                draw_caption(QtRenderer(painter), self._scene, area.width(), self._theme, unit)
                painter.setFont(font(12 * unit))
                painter.setPen(QColor(self._theme.quiet))
                painter.drawText(
                    area.adjusted(0, 9 * unit, -12 * unit, 0),
                    Qt.AlignmentFlag.AlignRight,
                    self._place,
                )

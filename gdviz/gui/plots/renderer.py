"""Paints marks with QPainter."""

import math
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QImage,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
)

from gdviz.common.latex import EM
from gdviz.common.types import Floats
from gdviz.figures import marks
from gdviz.gui.theme import font

SETTLE = 0.15  # Seconds without a change, after which a rough backdrop is redrawn properly.
Backdrops = dict[str, tuple[object, QPixmap, float]]  # By name: its key, and when it was drawn.
_SMOOTH = QPainter.RenderHint.Antialiasing
_CAPS = {"round": Qt.PenCapStyle.RoundCap, "square": Qt.PenCapStyle.SquareCap}


@lru_cache(maxsize=64)
def _metrics(size: float, bold: bool) -> QFontMetricsF:
    return QFontMetricsF(font(size, bold))


def measure(text: str, size: float, bold: bool) -> tuple[float, float]:
    metrics = _metrics(size, bold)
    return metrics.horizontalAdvance(text), metrics.height()


def _polygon(pixels: Floats) -> QPolygonF:
    shape = pg.functions.create_qpolygonf(len(pixels))
    if len(pixels):
        pg.functions.ndarray_from_qpolygonf(shape)[:] = pixels
    return shape


@cache
def _tile() -> tuple[QPolygonF, Floats]:
    """A polygon to fill again and again, with a view of its corners."""
    shape = pg.functions.create_qpolygonf(4)
    return shape, pg.functions.ndarray_from_qpolygonf(shape)


@lru_cache(maxsize=256)
def _path(data: str) -> QPainterPath:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    verbs: dict[str, Callable[..., None]] = {"M": path.moveTo, "L": path.lineTo, "Q": path.quadTo}
    verbs |= {"C": path.cubicTo, "Z": path.closeSubpath}
    for verb, numbers in re.findall(r"([A-Z])([^A-Z]*)", data):
        verbs[verb](*map(float, numbers.split()))
    return path


def _colour(name: str, opacity: float) -> QColor:
    shade = QColor(name)
    shade.setAlphaF(opacity)
    return shade


@lru_cache(maxsize=512)
def _pen(colour: str, width: float, style: str = "round", opacity: float = 1) -> QPen:
    if not colour:
        return QPen(Qt.PenStyle.NoPen)
    cap = _CAPS.get(style, Qt.PenCapStyle.FlatCap)
    pen = QPen(_colour(colour, opacity), width, Qt.PenStyle.SolidLine, cap)
    if style == "dashed":
        pen.setDashPattern(marks.DASHES)
    return pen


class QtRenderer:
    """Given `refine`, a backdrop that keeps changing is drawn roughly, and `refine` is called."""

    measure = staticmethod(measure)

    def __init__(
        self,
        painter: QPainter,
        backdrops: Backdrops | None = None,
        refine: Callable[[], None] | None = None,
    ) -> None:
        self._painter, self._backdrops, self._refine = painter, backdrops, refine
        painter.setRenderHint(_SMOOTH)

    def add(self, mark: marks.Mark) -> None:
        painter = self._painter
        match mark:
            case marks.Segments(ends, colour, width, cap):
                array = pg.Qt.internals.PrimitiveArray(QLineF, 4)
                array.resize(len(ends))
                array.ndarray()[:] = ends
                painter.setPen(_pen(colour, width, cap))
                painter.drawLines(*array.drawargs())
            case marks.Curve(points, colour, width, dashed):
                painter.setPen(_pen(colour, width, "dashed" if dashed else "round"))
                painter.drawPolyline(_polygon(points))
            case marks.Polygon(points, fill, opacity, smooth, outline, width):
                painter.setPen(_pen(outline, width))
                painter.setBrush(_colour(fill, opacity))
                painter.setRenderHint(_SMOOTH, smooth)
                painter.drawPolygon(_polygon(points))
                painter.setRenderHint(_SMOOTH)
            case marks.Circle(centre, radius, fill, outline, width):
                painter.setPen(_pen(outline, width))
                painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
                painter.drawEllipse(QPointF(*centre), radius, radius)
            case marks.Dots(points, colour, radius, opacity):
                painter.setPen(_pen(colour, 2 * radius, "round", opacity))
                painter.drawPoints(_polygon(points))
            case marks.Image(argb, area, smooth):
                image = QImage(argb.data, argb.shape[1], len(argb), QImage.Format.Format_ARGB32)
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
                painter.drawImage(QRectF(*area), image.copy())
            case marks.Outline(formula, x, y, colour, size, weight):
                painter.save()
                painter.translate(x, y)
                painter.scale(size / EM, size / EM)
                painter.fillPath(_path(formula.path), QColor(colour))
                painter.strokePath(_path(formula.path), _pen(colour, weight))
                painter.restore()
            case marks.Tiles():
                self._add_tiles(mark)
            case marks.Text():
                self._add_text(mark)

    def _add_tiles(self, tiles: marks.Tiles) -> None:
        painter, (shape, corners) = self._painter, _tile()
        outlines = [] if tiles.outlines is None else tiles.outlines.tolist()
        painter.setRenderHint(_SMOOTH, bool(outlines))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setOpacity(tiles.opacity)
        for index, fill in enumerate(tiles.fills.tolist()):
            corners[:] = tiles.corners[index]
            painter.setBrush(QColor(fill))
            if outlines:
                painter.setPen(QColor(outlines[index]))
            painter.drawConvexPolygon(shape)
        painter.setOpacity(1)
        painter.setRenderHint(_SMOOTH)

    def _add_text(self, mark: marks.Text) -> None:
        painter, metrics = self._painter, _metrics(mark.size, mark.bold)
        before = mark.anchor and mark.anchor * metrics.horizontalAdvance(mark.text)
        painter.save()
        painter.setFont(font(mark.size, mark.bold))
        painter.setPen(QColor(mark.colour))
        painter.translate(mark.x, mark.y)
        painter.rotate(-90 * mark.upright)
        painter.drawText(QPointF(-before, metrics.ascent() - metrics.height() / 2), mark.text)
        painter.restore()

    @contextmanager
    def within(self, area: marks.Rect) -> Iterator[None]:
        self._painter.save()
        try:
            self._painter.translate(*area[:2])
            self._painter.setClipRect(QRectF(0, 0, *area[2:]), Qt.ClipOperation.IntersectClip)
            yield
        finally:
            self._painter.restore()

    def backdrop(self, name: str, key: object, area: marks.Rect, draw: marks.DrawBackdrop) -> None:
        if self._backdrops is None:
            draw(self, False)
            return
        density = self._painter.deviceTransform().m11()
        known, pixmap, drawn_at = self._backdrops.get(name) or (None, QPixmap(), 0.0)
        if known != (key, density):
            size = QSize(*(math.ceil(side * density) for side in area[2:]))
            pixmap = pixmap if pixmap.size() == size else QPixmap(size)
            pixmap.setDevicePixelRatio(density)
            rough = bool(self._refine) and time.monotonic() - drawn_at < SETTLE
            with QPainter(pixmap) as painter:
                draw(QtRenderer(painter), rough)
            if rough and self._refine:
                self._refine()
            self._backdrops[name] = (key, density), pixmap, time.monotonic()
        self._painter.drawPixmap(QPointF(*area[:2]), pixmap)

"""The update worked out: typeset formulas, with the real numbers beneath their symbols."""

from functools import lru_cache
from typing import Any

from PySide6.QtCore import QByteArray, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QScrollArea, QWidget

from gdviz.descent.running.update import MOVE
from gdviz.explaining.working import Equation, Section, heading, is_sign, working
from gdviz.figures.picture import Picture
from gdviz.figures.theme import THEMES, Theme
from gdviz.gui.plots.renderer import measure
from gdviz.gui.theme import font
from gdviz.gui.widgets.card import Card

_TITLE, _SYMBOLS, _NUMBERS, _GAP = 19, 25, 16, 4  # Heights in pixels.
_BLANK = 62, 24  # Its width and height.
_MIDDLE = Qt.AlignmentFlag.AlignVCenter


@lru_cache(maxsize=256)
def _typeset(term: str) -> str:
    import ziamath

    ziamath.config.svg2 = False  # QtSvg draws almost nothing of SVG 2.
    return ziamath.Latex(term, size=16, inline=True).svg()


def _drawing(term: str, colour: str) -> QSvgRenderer:
    # Without a width of 0, a PDF draws a line round each letter.
    svg = _typeset(term).replace('"black"', f'"{colour}" stroke-width="0"')
    return QSvgRenderer(QByteArray(svg.encode()))


@lru_cache(maxsize=512)
def _symbol(term: str, colour: str, density: float) -> tuple[QPixmap, QRectF]:
    """A term's picture, and where that lies from the left end of its baseline."""
    renderer = _drawing(term, colour)
    area = renderer.viewBoxF()
    pixmap = QPixmap((area.size() * density).toSize())
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        renderer.render(painter)
    return pixmap, area


@lru_cache(maxsize=64)
def _wrapped(title: str, note: str, width: float) -> tuple[str, ...]:
    """The first line is what fits beside the title."""
    lines, room = [""], width - 22 - measure(title, 12, True)[0]
    for word in note.split():
        if measure(lines[-1] + word, 12, False)[0] > room:
            lines, room = [*lines, ""], width - 14
        lines[-1] += word + " "
    return tuple(map(str.strip, lines))


def _note_lines(section: Section, width: float) -> tuple[str, ...]:
    """A note that explains formulas is never cut short. Others change, and would jump about."""
    explains = section.equations and section.title != "Cost"
    return _wrapped(section.title, section.note, width) if explains else (section.note,)


def _pitch(equation: Equation) -> int:
    """An empty cell is a blank, and needs room for handwriting."""
    return _BLANK[1] if any("" in cells for _, cells in equation.rows) else _NUMBERS


class Sheet:
    """Sections, one under another, for the window or for paper."""

    def __init__(self, on_paper: bool = False) -> None:
        self.on_paper = on_paper
        self.sections: list[Section] = []
        self.theme, self.scaling = THEMES["light"], 1.0
        self.phase: int | None = None
        self.walking = False
        self.room = 0.0  # The width that a title and its note can count on.
        self.widths: dict[tuple[str, ...], list[float]] = {}

    @property
    def heights(self) -> list[float]:
        return list(map(self._height, self.sections))

    def _height(self, section: Section) -> float:
        head = _TITLE + _NUMBERS * (len(_note_lines(section, self.room)) - 1) + _GAP
        tables = (self._lead(e) + _SYMBOLS + _pitch(e) * len(e.rows) for e in section.equations)
        return head + sum(tables)

    def _lead(self, equation: Equation) -> int:
        """The space above it. Paper can spare some, and a root over a fraction needs more."""
        return 3 * self.on_paper + 7 * (r"\sqrt{\frac" in "".join(equation.terms))

    def draw(self, painter: QPainter, width: float) -> None:
        top = 0.0
        for section, height in zip(self.sections, self.heights, strict=True):
            self._draw_section(painter, section, QRectF(0, top, width, height))
            top += height

    def _draw_section(self, painter: QPainter, section: Section, area: QRectF) -> None:
        theme = self.theme
        to_come = self.walking and self.phase is not None and section.phase > self.phase
        painter.setOpacity(0.3 if to_come else 1)
        if section.phase == self.phase and section.title != "Cost":
            painter.fillRect(area, QColor(theme.faded(theme.spark, 0.09)))
            painter.fillRect(QRectF(0, area.top(), 3, area.height()), QColor(theme.spark))
        line = QRectF(10, area.top() + 1, area.width() - 14, _TITLE)
        for text, bold, colour in (
            (section.title, True, theme.ink),
            *((note, False, theme.quiet) for note in _note_lines(section, self.room)),
        ):
            painter.setFont(font(12, bold))
            painter.setPen(QColor(colour))
            metrics = QFontMetricsF(painter.font())
            painter.drawText(
                line, _MIDDLE, metrics.elidedText(text, Qt.TextElideMode.ElideRight, line.width())
            )
            if bold:
                line.setLeft(line.left() + metrics.horizontalAdvance(text) + 8)
            else:
                line = QRectF(10, line.top() + _NUMBERS, area.width() - 14, _TITLE)
        top = line.bottom() - _NUMBERS - 1
        for equation in section.equations:
            top += self._lead(equation)
            self._draw_equation(painter, equation, QPointF(14, top), area.width() - 18)
            top += _SYMBOLS + _pitch(equation) * len(equation.rows)

    def _draw_equation(
        self, painter: QPainter, equation: Equation, corner: QPointF, room: float
    ) -> None:
        metrics, density = (
            QFontMetricsF(painter.font()),
            2 * self.scaling * painter.device().devicePixelRatioF(),
        )
        symbols = [_symbol(term, self.theme.ink, density) for term in equation.terms]
        table = [(label, *cells) for label, cells in equation.rows]
        pitch, padding = _pitch(equation), 10 if self.on_paper else 4
        needed = [
            metrics.horizontalAdvance(max(column, key=len)) + padding
            if any(column)
            else _BLANK[0] * bool(place)
            for place, column in enumerate(zip(*table, strict=True))
        ]
        # Columns only ever widen, so that the formulas hold still while their numbers change.
        least = [
            44,
            *(
                area.width() + 2 if is_sign(t) else max(area.width() + 2, 30)
                for t, (_, area) in zip(equation.terms, symbols, strict=True)
            ),
        ]
        widths = self.widths[equation.terms] = list(
            map(max, needed, self.widths.get(equation.terms, least))
        )
        painter.save()
        painter.translate(corner)
        painter.scale(min(1, room / sum(widths)), 1)
        left = 0.0
        for column, width in enumerate(widths):
            if column:
                pixmap, area = symbols[column - 1]
                place = QRectF(
                    QPointF(left + (width - area.width()) / 2, 16 + area.top()), area.size()
                )
                if self.on_paper:
                    _drawing(equation.terms[column - 1], self.theme.ink).render(painter, place)
                else:
                    painter.drawPixmap(place, pixmap, QRectF(pixmap.rect()))
            colour = self.theme.accent if column == 1 else self.theme.ink
            painter.setPen(
                QColor(
                    colour
                    if column and not is_sign(equation.terms[column - 1])
                    else self.theme.quiet
                )
            )
            align = Qt.AlignmentFlag.AlignCenter if column else _MIDDLE
            for index, cells in enumerate(table):
                cell = QRectF(left, _SYMBOLS + index * pitch, width, pitch)
                painter.drawText(cell, align, cells[column])
                if column and not cells[column]:
                    rule = QRectF(left + 2, cell.bottom() - 3, width - 4, 0.6)
                    painter.fillRect(rule, QColor(self.theme.quiet))
            left += width
        painter.restore()


class _Page(QWidget, Sheet):
    def paintEvent(self, _event: Any) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.theme.paper))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.scale(self.scaling, self.scaling)
            self.draw(painter, self.width() / self.scaling)


class WorkingPanel(Card):
    def __init__(self) -> None:
        self.page, self.area = _Page(), QScrollArea(widgetResizable=True)
        self.area.setWidget(self.page)
        self.area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        super().__init__(self.area)
        self._settings: object = None

    def present(self, picture: Picture, theme: Theme, scale: float) -> None:
        super().present(picture, theme, scale)
        page, scene = self.page, picture.scene
        if not picture.ready:
            self.title.display("Working")
            return
        update, presenting = scene.update, scene.view.layout == "present"
        self.title.display(heading(update) + ("" if update is not scene.coming else ", to come"))
        if self._settings != (update.settings, update.objective):
            self._settings, page.widths, page.phase = (update.settings, update.objective), {}, None
            self.area.verticalScrollBar().setValue(0)
        spare_rows = int((self.height() / scale - 600) / (2 * _NUMBERS))
        rows = 3 if update.size <= 3 else min(max(2 + spare_rows, 2), 6)
        page.sections = working(update, rows, 4)
        if picture.report is not None and update.step == picture.report.first_wrong_step:
            page.sections[-1:] = picture.report.comparison()
        if presenting:  # Nobody can scroll from the back row, and nobody should read ahead.
            reached = MOVE if scene.view.phase is None else scene.view.phase
            page.sections = [section for section in page.sections if section.phase <= reached][-3:]
        page.room = 330 if presenting else (self.width() - 14) / scale
        heights = page.heights
        if presenting:
            scale = min((self.area.height() - 4) / max(sum(heights), 330), self.width() / 330)
        page.theme, page.scaling, page.walking = theme, scale, scene.view.phase is not None
        page.setMinimumHeight(int(sum(heights) * scale))
        page.resize(page.width(), max(page.minimumHeight(), self.area.viewport().height()))
        if page.phase != picture.phase and picture.phase is not None:
            lit = [section.phase for section in page.sections].index(
                max(picture.phase, page.sections[0].phase)
            )
            self.area.ensureVisible(
                0,
                int(scale * (sum(heights[:lit]) + heights[lit] / 2)),
                0,
                int(scale * heights[lit] / 2),
            )
        page.phase = picture.phase
        page.update()

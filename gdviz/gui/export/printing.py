"""A document on A4 pages, as a PDF that is either whole or not there."""

from collections.abc import Callable, Generator, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QMarginsF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from gdviz.common.files import replacing
from gdviz.explaining.working import Section
from gdviz.export.composing import Composition
from gdviz.export.options import ExportOptions
from gdviz.export.paper.blocks import Block, Document, Plots, Prose, Rules, Working
from gdviz.figures.caption import wrapped
from gdviz.figures.marks import Mark, Polygon, Rect, Segments, Text, elided
from gdviz.figures.theme import THEMES
from gdviz.gui.panels.working import Sheet
from gdviz.gui.plots.renderer import QtRenderer, measure
from gdviz.scenes.parts import PANELS

_DPI, _MARGIN, _WIDTH, _HEIGHT = 110, 62, 785, 1140  # A4 is 909 by 1286 of these pixels.
_COLUMN, _RULED, _GAP = _WIDTH // 2, 25, 16
_STYLES = {"title": (24, True), "heading": (15, True), "plain": (14, False), "note": (13, False)}


class _Strip(NamedTuple):
    """As wide as the page, and never split."""

    height: float
    draw: Callable[[QPainter], None]


def _add(marks: list[Mark], painter: QPainter) -> None:
    for mark in marks:
        QtRenderer(painter).add(mark)


class _Layout:
    def __init__(self, theme: str) -> None:
        self.theme_name, self.theme = theme, THEMES[theme]

    def rule(self, y: float) -> Mark:
        return Segments(np.array([[0.0, y, _WIDTH, y]]), self.theme.faded(self.theme.ink, 0.4), 0.6)

    def _prose(self, prose: Prose) -> Iterator[_Strip]:
        size, bold = _STYLES[prose.style]
        colour = self.theme.quiet if prose.style == "note" else self.theme.ink
        for line in wrapped(measure, prose.text, prose.dollar_maths, bold, _WIDTH, size, 1000):
            marks = [mark._replace(y=mark.y + line.above, colour=colour) for mark in line.marks]
            yield _Strip(line.above + line.below + size / 3, partial(_add, list(marks)))

    def _column(self, sections: list[Section], left: float) -> _Strip:
        sheet = Sheet(on_paper=True)
        sheet.sections, sheet.theme, sheet.room = sections, self.theme, _COLUMN

        def draw(painter: QPainter) -> None:
            with QtRenderer(painter).within(Rect(left - 10, 0, _COLUMN + 10, _HEIGHT)):
                sheet.draw(painter, _COLUMN + 10)

        return _Strip(sum(sheet.heights), draw)

    def _working(self, sections: list[Section]) -> list[_Strip]:
        """In two columns, as level as they can be."""
        splits = (
            [self._column(sections[:at], 0), self._column(sections[at:], _COLUMN + 10)]
            for at in range(len(sections), 0, -1)
        )
        return min(splits, key=lambda columns: max(column.height for column in columns))

    def _plots(self, plots: Plots) -> list[_Strip]:
        count = len(set(plots.picture.scene.view.focus) - set(PANELS)) or 4
        beside = self._column(list(plots.beside), 0)
        left = _COLUMN if plots.beside else _WIDTH // 6 * (count == 1)
        height = 230 if plots.beside else {1: 300, 2: 230}.get(count, 440)
        size = _WIDTH - left * (1 if plots.beside else 2), height

        def draw(painter: QPainter) -> None:
            options, out = ExportOptions(None, size, self.theme_name), QtRenderer(painter)
            with out.within(Rect(left, 0, *size)):
                Composition(plots.picture, options, measure, on_paper=True).draw(out)

        return [_Strip(size[1] + 6, draw), beside]

    def _strips(self, block: Block) -> Iterator[list[_Strip]]:
        """Those in one list are side by side."""
        match block:
            case Prose():
                yield from ([line] for line in self._prose(block))
            case Rules(count):
                yield from [[_Strip(_RULED, partial(_add, [self.rule(_RULED - 4)]))]] * count
            case Working(sections):
                yield self._working(sections)
            case Plots():
                yield self._plots(block)

    def pages(self, document: Document) -> list[list[tuple[float, _Strip]]]:
        pages: list[list[tuple[float, _Strip]]] = []
        for part in document.parts:
            top = float("inf")
            for place, group in enumerate(part):
                rows = [row for block in group for row in self._strips(block)]
                heights = [max(strip.height for strip in row) for row in rows]
                # The group after the title never leaves that alone on a page.
                whole = sum(heights) if place != 1 and sum(heights) <= _HEIGHT else 0
                for row, height in zip(rows, heights, strict=True):
                    if top + max(height, whole) > _HEIGHT:
                        pages.append([])
                        top = 0
                    pages[-1] += [(top, strip) for strip in row]
                    top, whole = top + height, 0
                top += _GAP
        return pages


def write_paper(document: Document, theme: str, path: Path) -> Generator[float, None, None]:
    """Yields the fraction done. Closing the generator abandons the file."""
    layout = _Layout(theme)
    pages, quiet, foot = layout.pages(document), layout.theme.quiet, _HEIGHT + 32
    title = elided(measure, " ".join(document.title.split()), _WIDTH - 120, 11)
    paper = Polygon(Rect(-_MARGIN, -_MARGIN, 2 * _WIDTH, 2 * _HEIGHT).corners, layout.theme.paper)
    with replacing(path) as draft:
        device = QPdfWriter(str(draft))
        device.setResolution(_DPI)
        device.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        device.setPageMargins(QMarginsF())
        device.setTitle(document.title)
        with QPainter(device) as painter:
            painter.translate(_MARGIN, _MARGIN)
            for index, page in enumerate(pages):
                if index:
                    device.newPage()
                _add([paper], painter)
                for done, (top, strip) in enumerate(page):
                    painter.translate(0, top)
                    strip.draw(painter)
                    painter.translate(0, -top)
                    yield (index + done / len(page)) / len(pages)
                count = Text(f"Page {index + 1} of {len(pages)}", _WIDTH, foot, quiet, 11, anchor=1)
                _add([layout.rule(foot - 14), Text(title, 0, foot, quiet, 11), count], painter)

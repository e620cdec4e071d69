"""Reads the sheets of a workbook as rows of cells."""

import datetime
import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product

from python_calamine import (
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from gdviz.common.errors import InputError
from gdviz.data.options import check_size, check_width
from gdviz.data.reading.archives import ZIP, unpacked_size
from gdviz.data.reading.cells import Row
from gdviz.data.reading.header import is_year
from gdviz.data.reading.numbers import Cell

SIGNATURES = (ZIP, b"\xd0\xcf\x11\xe0")  # XLSX and ODS, then XLS.


class Workbook:
    def __init__(self, name: str, raw: bytes) -> None:
        self.name = name
        check_size(f"{name}, unpacked,", unpacked_size(io.BytesIO(raw)))
        with self._as_input_error():
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        self.sheets = tuple(sheet.name for sheet in sheets)
        self.visible = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]

    def rows(self, name: str, fill: bool) -> tuple[list[Row], list[int]]:
        """The rows of a sheet, and the lines of those that were filled from a merged cell."""
        with self._as_input_error():
            try:
                sheet = self._book.get_sheet_by_name(name, load_merged_cells=True)
                merges = sheet.merged_cell_ranges if fill else []
            except MergedCellsNotSupported:
                sheet, merges = self._book.get_sheet_by_name(name, load_merged_cells=False), []
            check_width(self.name, sheet.width)
            cells = [[*map(to_cell, row)] for row in sheet.to_python(preserve_errors=True)]
        top, left = sheet.start or (0, 0)
        filled = set()
        for (first, start), (last, end) in merges:
            if not (0 <= first - top < len(cells) and 0 <= start - left < len(cells[0])):
                continue
            value = cells[first - top][start - left]
            # Words or a year across several columns are a heading, which is said once.
            across = isinstance(value, float) and not is_year(value)
            places = range(start - left, min((end if across else start) - left + 1, len(cells[0])))
            for row, place in product(range(first, min(last + 1, top + len(cells))), places):
                if value != "" and cells[row - top][place] == "":
                    cells[row - top][place] = value
                    filled.add(row + 1)
        return [Row(line, row) for line, row in enumerate(cells, top + 1)], sorted(filled)

    @contextmanager
    def _as_input_error(self) -> Iterator[None]:
        try:
            yield
        except (InputError, KeyboardInterrupt, SystemExit):
            raise
        except BaseException:  # A panic in the library is not an Exception.
            raise InputError(
                f"{self.name} is damaged, locked, too large or no workbook: save it as CSV."
            ) from None


def to_cell(value: object) -> Cell:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value)
    if isinstance(value, CellError):
        return value.value
    return value.isoformat() if isinstance(value, datetime.date) else str(value)

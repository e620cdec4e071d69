import datetime

import openpyxl
import pytest

from gdviz.common.errors import InputError
from gdviz.data import options
from gdviz.data.options import ReadOptions
from gdviz.data.reading.read import read_table


@pytest.fixture
def path(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    book.active.append(["Read me first"])
    sales = book.create_sheet("Sales")
    for row in ([], [None, "Report"], [None, "day", "cost"]):
        sales.append(row)
    for day, cost in ((1, 1.234), (2, "#DIV/0!"), (4, "7"), (8, 5.678)):
        sales.append([None, datetime.date(2020, 1, day), cost])
    years = book.create_sheet("Years")
    for row in (["land", 1990, 1991], ["a", 1, 2], ["b", 3, 5]):
        years.append(row)
    book.save(tmp_path / "book.xlsx")
    return tmp_path / "book.xlsx"


def test_the_first_sheet_with_data_is_read(path):
    table = read_table(path)
    assert (table.sheets, table.options.sheet) == (("Notes", "Sales", "Years"), "Sales")
    dataset = table.select()
    assert (dataset.x[:, 0].tolist(), dataset.y.tolist()) == ([0, 3, 7], [1.234, 7, 5.678])
    assert table.dropped_rows() == [(5, 'cost is "#DIV/0!"')]


@pytest.mark.parametrize("sheet", ["years", "3"])
def test_a_chosen_sheet(path, sheet):
    assert read_table(path, ReadOptions(sheet=sheet)).numeric == ("1990", "1991")


def test_an_unknown_sheet(path):
    with pytest.raises(InputError, match='"Sales"'):
        read_table(path, ReadOptions(sheet="Costs"))


def test_a_damaged_workbook(path):
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(InputError, match="damaged"):
        read_table(path)


def test_the_limit_is_on_the_unpacked_size(path, monkeypatch):
    monkeypatch.setattr(options, "MAX_BYTES", path.stat().st_size)
    with pytest.raises(InputError, match="unpacked"):
        read_table(path)


def test_merged_cells_fill_their_range_and_no_more(tmp_path):
    book = openpyxl.Workbook()
    rows = [["Yields"], ["year", "crop", None], [None, "low", "high"]]
    rows += [[2020, 1, 2], [None, 3, 4], [2021, 5, None], [None, 6, 7], [None, 8, 9]]
    for row in [[], *rows]:
        book.active.append([None, *row])
    for cells in ("B2:D2", "B3:B4", "C3:D3", "B5:B6", "B7:B8", "C7:D7"):
        book.active.merge_cells(cells)
    book.save(path := tmp_path / "book.xlsx")
    table = read_table(path)
    dataset = table.select(["year"], "high")
    assert dataset.x[:, 0].tolist() == [2020, 2020, 2021, 2021]
    assert dataset.y.tolist() == [2, 4, 5, 7]
    assert "lines 6 to 8" in table.notes[0].text
    literal = read_table(path, ReadOptions(literal=[table.notes[0].rule]))
    assert literal.select(["year"], "low").rows == 2

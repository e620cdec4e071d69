"""Dates in disguise, units, flags, missing-value codes and categories."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from gdviz.data.reading.columns import read_like
from gdviz.data.reading.frames import table_from_arrays, table_from_frame

NAN = np.nan


@pytest.fixture
def column(read):
    def column(cells, name="v", **options):
        cells = cells.split("|") if isinstance(cells, str) else cells
        rows = "".join(f"{cell}\t{np.sin(n + 1):.4f}\n" for n, cell in enumerate(cells))
        return read(f"{name}\ty\n{rows}", separator="tab", **options).columns[0]

    return column


def rules(column):
    return [note.rule for note in column.notes]


def moments(column):
    return list(pd.to_datetime((column.values * 86400 + column.date_origin).round(), unit="s"))


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("v", "20200131|20200201|20200301|20210101", "2020-01-31|2020-02-01|2020-03-01|2021-01-01"),
        ("date_id", "20200229|20200301", "2020-02-29|2020-03-01"),
        ("date", "31012020|1022020", "2020-01-31|2020-02-01"),
        ("month", "201912|202001", "2019-12-01|2020-01-01"),
        ("time", "202003141015|202003150000", "2020-03-14 10:15|2020-03-15"),
        ("v", "20200314T101500|20200315T0100+0100", "2020-03-14 10:15|2020-03-15"),
        ("v", "2020Q1|Q2 2020|2020-Q3|4Q20|2021 q1", "2020-01|2020-04|2020-07|2020-10|2021-01"),
        ("v", "2020M01|2020 Feb", "2020-01|2020-02"),
        ("v", "2010-11|2011-12|2012-13", "2010|2011|2012"),
        ("v", "1/15/62|1/15/68|1/15/69|1/15/75", "1962-01-15|1968-01-15|1969-01-15|1975-01-15"),
        ("v", "1/15/98|1/15/99|1/15/01", "1998-01-15|1999-01-15|2001-01-15"),
        ("v", "1/15/55|1/15/50", "1955-01-15|1950-01-15"),
        ("v", "1/15/24|1/15/30|1/15/36", "2024-01-15|2030-01-15|2036-01-15"),
        ("born", "1/15/88|1/15/45|1/15/02|1/15/67", "1988-01-15|1945-01-15|2002-01-15|1967-01-15"),
    ],
)
def test_dates(column, name, cells, expected):
    assert moments(column(cells, name)) == [*map(pd.Timestamp, expected.split("|"))]


def test_two_digit_years_in_order_may_span_more_than_a_century(column):
    years = range(1890, 2020, 5)
    found = column([f"1/15/{year % 100:02}" for year in years])
    assert [moment.year for moment in moments(found)] == list(years)
    assert rules(found) == ["century"] and "1890 to 2015" in found.notes[0].text


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("order id", "20200101|20200102|20200103|20200104"),
        ("price", "20100110|20200125|19991201|20000101"),
        ("v", "20200101|20200145|20200103|20200104"),
        ("student", "202001|202002|202003|202004|202005|202006"),
        ("v", "799|999|1200|850|1100"),
        ("v", "19.99|9.99|14.99|4.99|99.99"),
        ("v", "45|99|80|62|99|71"),
        ("v", "-99|-80|20|-45|60"),
        ("v", "5|40|120|400|999|18"),
    ],
)
def test_plain_numbers_stay(column, name, cells):
    found = column(cells, name)
    assert list(found.values) == [*map(float, cells.split("|"))] and not found.notes


@pytest.mark.parametrize(
    ("cells", "expected", "said"),
    [
        ("08:30|9:15|10:00:36", [8.5, 9.25, 10.01], [None]),
        ("11:30 AM|12:15 PM|1 pm", [11.5, 12.25, 13], [None]),
        ("22:00|23:30|00:30|02:00", [22, 23.5, 24.5, 26], [None, "midnight"]),
        ("23:00|00:30|22:00|01:00|23:30", [23, 24.5, 22, 25, 23.5], [None, "midnight"]),
        ("09:00|13:00|17:00|09:00|13:00", [9, 13, 17, 9, 13], [None]),
        ("12 kg|3.5kg|7 Kg", [12, 3.5, 7], ["units"]),
        ("1 day|2 days|5 days", [1, 2, 5], ["units"]),
        ("85,5 m²|90 m2|-3 m²", [85.5, 90, -3], ["units"]),
        ("12 kg|500 g|7 kg|8", [12, NAN, 7, 8], ["units", None, None]),
        ("5 MW|3 mW|7 MW", [5, NAN, 7], ["units", None]),
        ("1.2k|950|3k", [1.2, NAN, 3], ["units", None]),
        ("$5|€4|$7|8", [5, NAN, 7, 8], [None]),
        ("16.1*|2 (p)|3[a]|4†|5|6|7²", [16.1, 2, 3, 4, 5, 6, 7], ["flags"]),
        ("1|2|3 e|4", [1, 2, 3, 4], ["flags"]),
        ("<5|6|7|10-20|8", [NAN, 6, 7, NAN, 8], []),
        ("3|-999|5|8|-9999|4|6", [3, NAN, 5, 8, NAN, 4, 6], ["codes"]),
        ("3.1|99.9|5.2|8|99.9|4", [3.1, NAN, 5.2, 8, NAN, 4], ["codes"]),
        ("1200|-999|15|3400|800|90", [1200, NAN, 15, 3400, 800, 90], ["codes"]),
        ("-12|9999|30|4", [-12, NAN, 30, 4], ["codes"]),
    ],
)
def test_what_is_reinterpreted_is_said(column, cells, expected, said):
    found = column(cells)
    np.testing.assert_allclose(found.values, expected)
    assert rules(found) == said and all("line" in note.text for note in found.notes)


@pytest.mark.parametrize(
    ("rule", "cells", "expected"),
    [
        ("codes", "3|-999|5|8", [3, -999, 5, 8]),
        ("flags", "3|4*|5", [3, NAN, 5]),
        ("units", "3 kg|4 kg|3 kg", [0, 1, 0]),
        ("dates", "20200131|20200201", [20200131, 20200201]),
        ("century", "1/15/68|1/15/69", [36159, 0]),
        ("midnight", "22:00|23:00|00:00|01:00", [22, 23, 0, 1]),
        ("spellings", "Aa|aa|AA|b", [1, 2, 0, 3]),
    ],
)
def test_each_rule_can_be_overruled(column, rule, cells, expected):
    assert rule in rules(column(cells, "date"))
    found = column(cells, "date", literal=rule)
    np.testing.assert_allclose(found.values, expected)
    assert rule not in rules(found)


@pytest.mark.parametrize(
    "cells", ["1st|2nd|3rd|4th", "3A|3B|3A|3B", "12 Elm St|4 Oak Rd|9 High St", "P1|P2|P3"]
)
def test_labels_with_digits_are_text(column, cells):
    assert column(cells).kind == "text"


def test_a_mistyped_compact_date_costs_its_row(column):
    found = column("20200131|20200201|20200230|20200302|20200303|20200304")
    assert found.kind == "date" and found.unread == {2: "20200230"}


def test_adorned_cells_do_not_hide_the_layout(read):
    assert read("2001,1.5*\n2002,2.5\n2003,3\n").select().rows == 3
    data = read("w,h\n3 kg,10 cm\n4 kg,12 cm\n6 kg,17 cm\n").select()
    assert (data.x_names, data.y.tolist()) == (("w",), [10, 12, 17])


def test_spellings_are_one_category(column):
    found = column("Mild|None|mild |NA|Mild|Severe")
    assert found.labels == ("Mild", "None", "Severe") and "line 4" in found.notes[0].text
    np.testing.assert_array_equal(found.values, [0, 1, 0, NAN, 0, 2])


def test_adorned_numbers_are_the_nearest_floats(column):
    rng = np.random.default_rng(0)
    texts = [f"{rng.normal() * 10.0 ** rng.integers(9):,.{rng.integers(12)}f}" for _ in range(2000)]
    expected = [float(text.replace(",", "")) for text in texts]
    assert list(column([f"{text} kg" for text in texts]).values) == expected


@pytest.mark.parametrize(
    ("cells", "new", "expected"),
    [
        ("1,5 kg|2 kg|3 kg", ["1,234", "4 kg", "4 g", 2.5], [1.234, 4, NAN, 2.5]),
        ("3|-999|5|8", ["-999", "7"], [NAN, 7]),
        ("08:00|09:30", [8.5], [8.5]),
        ("20200131|20200201", [20200202.0, "2020-01-30", "x"], [2, -1, NAN]),
        ("1/15/62|1/15/75", ["1/2/62"], [-13]),
        ("22:00|23:00|00:00|01:00", ["02:00", "21:00", "25.5"], [26, 21, 25.5]),
    ],
)
def test_new_cells_are_read_like_the_old(column, cells, new, expected):
    old = column(cells, "date")
    found = read_like("date", old.kind, old.style, np.array(new, object), old.date_origin)
    np.testing.assert_allclose(found.values, expected)


def test_a_long_column_reads_as_its_start_does():
    cells = {"d": ["13/1/62", "14/1/75", ""], "w": ["1 kg", "2.5 kg*", "n.a."], "c": [*"aAb"]}
    short = pd.DataFrame(cells)
    long = table_from_frame(pd.concat([short] * 20_000))
    for few, many in zip(table_from_frame(short).columns, long.columns, strict=True):
        np.testing.assert_array_equal(np.tile(few.values, 20_000), many.values)
        assert rules(few) == rules(many)


def test_a_frame_is_judged_and_arrays_are_not():
    x, y = [3, -999, 5, 8], [1.5, 2.5, 2, 9]
    frame = pd.DataFrame({"x": x, "w": pd.Categorical(["1 kg", "2 kg", None, "1 kg"]), "y": y})
    assert table_from_frame(frame).select(["x", "w"], "y").x.tolist() == [[3, 1], [8, 1]]
    assert table_from_arrays(x, y).select().rows == 4


def test_a_small_file_needs_no_pandas():
    code = (
        "import sys; from gdviz.data.reading.read import read_pasted;"
        r"read_pasted('d,c,y\n2020-01-01,a,1\n2020-01-02,b,3\n2020-01-04,a,2').select();"
        "sys.exit('pandas' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0

"""Numbers, gaps and dates."""

import pytest

from gdviz.data.doubt import DoubtError


def column(*cells, separator="\t"):
    return f"v{separator}n\n" + "".join(f"{c}{separator}{n * n}\n" for n, c in enumerate(cells))


def values(table):
    return table.select(["v"], "n").x[:, 0].tolist()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (("1,234.5", "12,000", "7"), [1234.5, 12000, 7]),
        (("1.234,5", "12.000", "7"), [1234.5, 12000, 7]),
        (("1,234,567", "1,234"), [1234567, 1234]),
        (("1 234,5", "2\xa0000", "1'000"), [1234.5, 2000, 1000]),
        (("12,34,567", "1,000"), [1234567, 1000]),
        (("0,125", "1,234"), [0.125, 1.234]),
        (("1.234", "5.678"), [1.234, 5.678]),
        (("$1,200.50", "-$3", "$-4", "($5.00)"), [1200.5, -3, -4, -5]),
        (("3,5 €", "4 €"), [3.5, 4]),
        (("12%", "0.5 %"), [12, 0.5]),
        (("−2", "3-", "+4", "１２", "1e-3", "5.", ".5"), [-2, -3, 4, 12, 0.001, 5, 0.5]),
        (("0.30000000000000004", "9007199254740993"), [0.1 + 0.2, 9007199254740992.0]),
    ],
)
def test_numbers(read, cells, expected):
    assert values(read(column(*cells))) == expected


@pytest.mark.parametrize(
    "gap", ["?", "NA", "***", "#DIV/0!", "inf", "-Infinity", "1e999", "oops", "1_000", "1,2,3"]
)
@pytest.mark.parametrize("row", [1, 3])
def test_a_gap_or_a_stray_word_costs_its_row(read, gap, row):
    cells = ["1.5", "2.5", "4.5"]
    cells.insert(row, gap)
    table = read(column(*cells))
    assert values(table) == [1.5, 2.5, 4.5]
    assert table.dropped_rows(["v"], "n") == [(row + 2, f'v is "{gap}"')]


@pytest.mark.parametrize(
    ("cells", "separator"),
    [(("1,234", "5"), "\t"), (("1.234", "5"), ";"), (("1.200", "950"), "\t")],
)
def test_an_unproven_mark_is_a_doubt(read, cells, separator):
    text = column(*cells, separator=separator)
    with pytest.raises(DoubtError, match=rf"{cells[0]}.*line 2.*--decimal") as raised:
        values(read(text))
    readings = sorted(values(read(text, decimal=mark))[0] for mark in raised.value.doubt.choices)
    assert readings[1] == pytest.approx(1000 * readings[0])


def test_another_column_or_the_separator_proves_the_mark(read):
    assert read("a\tb\n1,234\t2,5\n5\t3\n").select().x[0, 0] == 1.234
    assert read('a,b\n"1,234",2\n5,3\n').select().x[0, 0] == 1234


def test_only_a_chosen_column_raises_its_doubt(read):
    assert read("a\tb\tc\n1,234\t2\t5\n5\t3\t9\n").select(["b"], "c").rows == 2


@pytest.mark.parametrize(
    "cells",
    [
        ("2020-02-28", "2020-03-01"),
        ("2020-2-28", "2020-3-1"),
        ("2020/02/28", "2020/3/1"),
        ("28/02/2020", "01/03/2020"),
        ("2/28/20", "3/1/20"),
        ("28.02.2020", "01.03.2020"),
        ("28 Feb 2020", "1-Mar-20"),
        ("February 28, 2020", "Mar 1st, 2020"),
        ("2020年2月28日", "2020年3月1日"),
        ("2020-02-28T01:00+01:00", "2020-03-01 00:00:00Z"),
        ("2020-02-28 12:00 AM", "2020-03-01 12:00 AM"),
    ],
)
def test_dates_are_days_from_the_first(read, cells):
    dataset = read(column(*cells)).select()
    assert (dataset.x[:, 0].tolist(), dataset.date_origin) == ([0, 2], 1582848000)


def test_what_is_no_date_costs_its_row(read):
    table = read(
        column("2020-01-03", "now", "2020-02-30", "2020-01-01", "2020", "2020-01-02 06:00")
    )
    assert values(table) == [2, 0, 1.25]


def test_an_unproven_date_order_is_a_doubt(read):
    text = column("03/04/2020", "04/04/2020")
    with pytest.raises(DoubtError, match=r"03/04/2020.*line 2.*--date-order"):
        read(text).select()
    assert values(read(text, date_order="dmy")) == [0, 1]
    assert values(read(text, date_order="mdy")) == [0, 31]

"""Rows that sum up other rows."""

import numpy as np
import pandas as pd
import pytest

from gdviz.data.reading.frames import table_from_frame

RNG = np.random.default_rng(1)
DATA = np.column_stack([RNG.integers(5, 60, 12), RNG.uniform(100, 900, 12).round(1)])
ROWS = [(f"shop {n}", *row) for n, row in enumerate(DATA)]


def text(rows):
    return "name,staff,sales\n" + "".join(f"{name},{a:.10g},{b:.10g}\n" for name, a, b in rows)


def total(label, rows):
    return (label, *np.sum([row[1:] for row in rows], axis=0))


def kept(table):
    data = table.select(["staff"], "sales")
    return np.column_stack([data.x, data.y]).tolist()


@pytest.mark.parametrize("label", ["Total", "Yhteensä", "Kokku", "", "All shops", "合计"])
@pytest.mark.parametrize("form", ["last", "first", "groups", "headed", "rounded", "mean"])
def test_summaries_are_dropped_whatever_they_are_called(read, label, form):
    groups, whole = [ROWS[:4], ROWS[4:7], ROWS[7:]], total(label, ROWS)
    rows = {
        "last": [*ROWS, whole],
        "first": [whole, *ROWS],
        "groups": [*(row for group in groups for row in [*group, total(label, group)]), whole],
        "headed": [whole, *(row for group in groups for row in [total(label, group), *group])],
        "rounded": [*ROWS, (label, whole[1], whole[2] + 0.2)],
        "mean": [*ROWS, whole, (label, *DATA.mean(0).round(2))],
    }[form]
    table = read(text(rows))
    assert kept(table) == DATA.tolist()
    assert [note.rule for note in table.notes] == ["totals"]
    assert len(kept(read(text(rows), literal="totals"))) == len(rows)


@pytest.mark.parametrize("place", [0, 5, 12])
def test_a_firm_called_total_stays(read, place):
    rows = [*ROWS[:place], ("Total", 71, 955.5), *ROWS[place:]]
    for more in ([], [total("Total", rows)]):
        table = read(text(rows + more))
        assert len(kept(table)) == 13 and f"Line {place + 2} " in table.notes[-1].text


def test_a_footer_of_statistics(read):
    footer = [("Mean", 31, 480), ("Median", 30, 470), ("SD", 9, 200), ("Max", *DATA.max(0))]
    assert kept(read(text(ROWS + footer))) == DATA.tolist()
    assert len(kept(read(text(ROWS + footer[-1:])))) == 13


def test_a_total_of_more_than_is_listed(read):
    assert kept(read(text([*ROWS, ("Total", 900, 20000)]))) == DATA.tolist()


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        ("A,300,1.5|B,420,2.5|C,510,3.1|D,220,4|E,180,2.2|Nation,1630,2.6", [7]),
        ("A,1234,5678|B,2345,6789|C,3456,1111|Total,7040,13600|D,1500,1200|E,1700,1300", [5]),
        ("a,12,120|b,14,135|c,15,150|I,41,405|d,17,160|e,16,171|f,15,155|II,48,486", [5, 9]),
        ("a,3,10|b,4,12|N total,7,22|c,5,9|S total,5,9|Grand total,12,31", [4, 6, 7]),
        ("a,31,?|b,42,12|c,50,9|N total,123,35|d,5,9|e,7,3|S total,12,12", [5, 8]),
        ("a,?,?|b,4,12|Subtotal,7,22|d,5,9|e,7,3", [4]),
        ("Total Recall,3,10|All About Eve,4,12|Mean Girls,4,12|Up,5,9", []),
    ],
)
def test_short_tables(read, rows, lines):
    table = read("name,x,y\n" + rows.replace("|", "\n"))
    assert table.lines[list(table.faults)].tolist() == lines


def test_subtotals_in_a_long_table():
    rng, rows = np.random.default_rng(2), []
    for _ in range(500):
        group = [("a", *rng.uniform(1, 900, 2).round(2)) for _ in range(rng.integers(3, 12))]
        rows += [*group, total("b", group)]
    for label in ("Subtotal", "Kokku"):
        frame = pd.DataFrame(rows, columns=["name", "x", "y"]).replace("b", label)
        assert sorted(table_from_frame(frame).faults) == list(frame.index[frame.name == label])


@pytest.mark.parametrize(
    "series",
    [
        [1, 2, 3],
        [100, 200, 300],
        [1, 2, 3, 6],
        [10, 20, 30, 40, 100],
        [1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 377, 610, 987],
        [2**n for n in range(20)],
        [2**-n for n in range(12)],
        list(range(101)),
    ],
)
def test_a_series_is_no_total(read, series):
    for other in (np.multiply(series, 2), np.add(series, 1), np.arange(len(series))):
        assert not read(text(zip("x" * 200, series, other, strict=False))).notes


def clean_table(seed):
    rng = np.random.default_rng(seed)
    count = int(rng.choice([4, 6, 10, 20, 50, 200]))
    base = rng.uniform(1, 100, count)
    makers = [
        lambda: np.arange(count) + rng.choice([0, 1, 1990]),
        lambda: rng.integers(0, rng.choice([2, 6, 50]), count),
        lambda: rng.normal(rng.choice([0, 50]), 10, count).round(rng.integers(3)),
        lambda: rng.lognormal(3, 1.5, count).round(rng.integers(3)),
        lambda: np.sort(rng.pareto(1, count) * 100)[::-1].round(),
        lambda: (base * rng.uniform(1, 9) + rng.normal(0, 2, count)).round(1),
        lambda: base.round(),
        lambda: rng.integers(1, 20, count) * 50,
        lambda: rng.integers(10**7, 3 * 10**7, count),
        lambda: rng.poisson(0.5, count) * rng.uniform(1, 99, count).round(2),
    ]
    columns = {f"c{n}": makers[rng.integers(len(makers))]() for n in range(rng.integers(2, 7))}
    grades = {"grade": rng.choice(["Good", "Average", "Poor"], count)} if count > 20 else {}
    return pd.DataFrame(grades | columns)


def test_clean_tables_get_no_note():
    for seed in [*range(400), 486, 2919]:
        table = table_from_frame(clean_table(seed))
        assert not table.notes and not any(column.notes for column in table.columns), seed

"""Choosing columns, and tables made in memory."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from gdviz.common.errors import InputError
from gdviz.data.reading.frames import table_from_arrays, table_from_frame
from gdviz.data.spreadsheet import as_text
from gdviz.data.table import Table

WIDE = "n,one,user_id,Area,town,rooms,price\n1,1,70,5,a,?,9\n2,1,31,8,b,2,4\n3,1,55,6,c,3,7\n"


@pytest.mark.parametrize(
    ("x", "y", "choice"),
    [
        ((), None, (("Area",), "price")),
        ([" area "], None, (("Area",), "price")),
        (["price"], None, (("price",), "rooms")),
        ((), "4", (("price",), "Area")),
        (["1", "one"], "rooms", (("n", "one"), "rooms")),
    ],
)
def test_default_choice(read, x, y, choice):
    assert read(WIDE).default_choice(x, y) == choice


def test_an_index_serves_when_nothing_else_does(read):
    assert read("one,n,v\n1,1,5\n1,2,9\n1,3,4\n").default_choice() == (("n",), "v")


def test_a_name_comes_before_a_position(read):
    assert read("a,b,1\n5,6,7\n8,9,3\n", header_row=1).select(["1"], "a").x[0, 0] == 7


def test_only_gaps_in_chosen_columns_drop_a_row(read):
    assert read(WIDE).select().dropped == 0
    dataset = read(WIDE).select(["rooms"])
    assert (dataset.dropped, dataset.lines.tolist()) == (1, [3, 4])


@pytest.mark.parametrize(("name", "cause"), [("age", "no column"), ("town", "over 30 values")])
def test_a_bad_choice_lists_good_ones(read, name, cause):
    more = "".join(f"4,1,9,6,town {n},3,7\n" for n in range(30))
    with pytest.raises(InputError, match=f'{cause}.*"Area"'):
        read(WIDE + more).select([name])


def test_a_dataset_comes_back_from_its_table(read):
    dataset = read("day,a,b\n2020-01-01,1,5\n2020-01-04,7,2\n").select(["day", "a"], "b")
    again = Table.from_dataset(dataset).select()
    assert (again.x.tolist(), again.date_origin) == ([[0, 1], [3, 7]], dataset.date_origin)


def test_frame():
    frame = pd.DataFrame(
        {"who": list("abc"), "n": pd.array([4, None, 6]), "cost": ["$1.50", 2.5, "3"]},
        index=pd.date_range("2020-01-01", periods=3),
    )
    table = table_from_frame(frame)
    assert table.numeric == ("date", "n", "cost")
    assert table.select().x.tolist() == [[0], [1], [2]]
    assert table.select(["n"]).y.tolist() == [1.5, 3]


@pytest.mark.parametrize(
    ("X", "names"),
    [
        ([1, 2, 3], ("x",)),
        (np.array([[1, 1], [2, 1], [3, 1]]), ("x1", "x2")),
        (pd.Series([1, 2, 3], [9, 8, 7], name="age"), ("age",)),
        (pd.DataFrame({"id": [1, 2, 3], "b": [0, 5, 1]}), ("id", "b")),
    ],
)
def test_arrays(X, names):
    dataset = table_from_arrays(X, [4, None, 6]).select()
    assert (dataset.x_names, dataset.y_name) == (names, "y")
    assert (dataset.x[:, 0].tolist(), dataset.y.tolist()) == ([1, 3], [4, 6])


@pytest.mark.parametrize("X", [[1, 2], [], 5, None, np.ones((3, 2, 2)), list("aaa"), [1j, 2j, 3j]])
def test_bad_arrays(X):
    with pytest.raises(InputError):
        table_from_arrays(X, [1, 2, 3]).select()


def test_a_name_is_no_formula():
    names = ["=1+1", " @a", "-b", "+c", "面积", "a=b", ""]
    assert [as_text(name) for name in names] == ["'=1+1", "' @a", "'-b", "'+c", "面积", "a=b", ""]


def test_the_light_modules_leave_pandas_out():
    imports = "import sys, gdviz.data.options, gdviz.data.table, gdviz.data.spreadsheet"
    subprocess.run([sys.executable, "-c", f"{imports}; exit('pandas' in sys.modules)"], check=True)

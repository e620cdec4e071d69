"""One table, saved in many ways."""

import pytest

from gdviz.common.errors import InputError
from gdviz.data.doubt import DoubtError
from gdviz.data.reading.read import read_cells, read_pasted
from gdviz.data.reading.text import read_text

CLEAN = "size,price\n2.5,10\n4,-7.25\n9.75,30\n"
BODY = CLEAN.partition("\n")[2]
NAMED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": "|size|price|\n|---|---|\n|2.5|10|\n|4|-7.25|\n|9.75|30|\n",
    "aligned": " size   price\n  2.5   10\n  4\t -7.25\n  9.75  30  \n",
    "aligned with tabs": "size\tprice\n2.5\t\t10\n4\t\t-7.25\n9.75\t30\n",
    "aligned labels": "town  size  price\nLe Mans  2.5  10\nPau  4  -7.25\nLa Teste  9.75  30\n",
    "space after comma": CLEAN.replace(",", ", "),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "quotes": '"size","price"\n"2.5","10"\n"4","-7.25"\n"9.75","30"\n',
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators on data": "size,price\n" + BODY.replace("\n", ",\n"),
    "sep line": "sep=:\n" + CLEAN.replace(",", ":"),
    "titles": "Sales, by size, 2020\nMade by hand\n\n" + CLEAN,
    "metadata": "Samples,3\nDate:,2020-01-01\n" + CLEAN,
    "metadata in words": "Source,Survey\nAuthor,Ann\n" + CLEAN,
    "empty column": CLEAN.replace(",", ",,"),
    "extra last field": "size,price\n2.5,10,1\n4,-7.25,8\n9.75,30,3\n",
    "comments": '# a 5" pipe, "open\n# 1,2\n' + CLEAN.replace("4,", "# checked\n4,"),
    "commented header": "# " + CLEAN,
    "commented aligned header": "# " + CLEAN.replace(",", " "),
    "commented header with other separators": "# size, price\n" + BODY.replace(",", " "),
    "commented header and a rule": "# A survey\n#size,price\n#-----\n" + BODY,
    "commented header and units": "#size price\n#[m] [$]\n" + BODY.replace(",", " "),
    "# in a cell of its own": "#\tsize\tprice\n" + BODY.replace(",", "\t"),
    "aligned column named #": " #  size  price\n--- ---- ---\n1 2.5 10\n2 4 -7.25\n3 9.75 30\n",
    "full-width commas": CLEAN.replace(",", "，"),
    "full-width commas in places": "size，price\n2.5,10\n4，-7.25\n9.75,30\n",
    "arff": "% A, b\n@RELATION r\n@attribute 'size' real\n@attribute price real\n@data\n" + BODY,
    "units": "size,price\nm²,$\n" + BODY,
    "one unit": "size,price\n-,kg\n" + BODY,
    "group header": "House,\n" + CLEAN,
    "blank rows": "\n,\n" + CLEAN.replace("\n", "\n\n,\n  \n"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "a remark": CLEAN.replace("-7.25", "-7.25,odd one"),
    "R quoted": '"size","price"\n"3",2.5,10\n"8",4,-7.25\n"9",9.75,30\n',
    "R words": "size\tprice\nann\t2.5\t10\nbo\t4\t-7.25\ncy\t9.75\t30\n",
    "R printed": "  size price\n1 2.5 10\n2 4 -7.25\n3 9.75 30\n",
    "index": ",size,price\n0,2.5,10\n1,4,-7.25\n2,9.75,30\n",
    "column named #": "#,size,price\n1,2.5,10\n2,4,-7.25\n3,9.75,30\n",
    "numbers in text": "car,size,price\nA 3 20 x,2.5,10\nB 7 1,4,-7.25\nC 4 5 6 7,9.75,30\n",
}


def assert_is_clean_data(dataset):
    assert dataset.x.tolist() == [[2.5], [4], [9.75]]
    assert dataset.y.tolist() == [10, -7.25, 30]
    assert dataset.dropped == 0


@pytest.mark.parametrize("text", NAMED.values(), ids=NAMED)
def test_every_form_gives_the_same_table(read, text):
    table = read(text)
    again = read(text, **vars(table.options))
    for dataset in (table.select(), again.select(), read_pasted(text).select()):
        assert_is_clean_data(dataset)
        assert (dataset.x_names, dataset.y_name) == (("size",), "price")


@pytest.mark.parametrize("above", ["", "My table\n", "# one remark here\n"])
def test_no_header(read, above):
    table = read(above + BODY)
    assert_is_clean_data(table.select())
    assert (table.usable, table.options.header_row) == (("Column 1", "Column 2"), 0)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8", ("面积", "Größe")),
        ("utf-8-sig", ("面积", "price")),
        ("utf-16", ("面积", "price")),
        ("gbk", ("房屋面积", "销售价格")),
        ("cp949", ("면적", "가격")),
        ("big5", ("房屋面積", "銷售價格")),
        ("shift_jis", ("面積", "家賃の額")),
        ("cp1251", ("Площадь", "Цена")),
        ("koi8-r", ("Площадь", "Цена")),
        ("cp1252", ("Fläche", "Größe in €")),
        ("cp1252", ("µg/m³", "Ø")),
    ],
)
def test_encodings(read, encoding, names):
    table = read((",".join(names) + "\n" + BODY * 3000).encode(encoding))
    assert table.usable == names
    assert any("encoding" in note.text for note in table.notes) != encoding.startswith("utf")


def test_encoding_option(read, tmp_path):
    text = "цена,вес\n" + BODY
    assert read(text.encode("cp1251"), encoding="cp1251").usable == ("цена", "вес")
    assert read_text(tmp_path / "data.csv", "cp1251") == text


def test_names_stay_text_and_become_unique(read):
    table = read("a,a,,a (2),R&D Spend,<img src=x>,=1+1\n1,2,3,4,5,6,7\n2,4,6,8,1,3,5\n")
    assert table.usable == ("a", "a (3)", "Column 3", "a (2)", "R&D Spend", "<img src=x>", "=1+1")


@pytest.mark.parametrize(
    "text",
    ["Land,1990,2000\nA,1.5,2\nB,3,4.5\n", "1990,2000\n1.5,2\n3,4.5\n"],
)
def test_header_of_years(read, text):
    assert read(text).select(["1990"], "2000").y.tolist() == [2, 4.5]


def test_years_as_data(read):
    assert read("1990,2000\n1991,2500\n1992,2700\n").select().rows == 3


def test_years_that_could_be_data_are_a_doubt(read):
    text = "1990,2000\n1200,1950\n2500,2700\n"
    with pytest.raises(DoubtError, match=r"line 1.*--header-row"):
        read(text).select()
    assert read(text, header_row=0).select().rows == 3
    assert read(text, header_row="1").select().rows == 2


def test_either_of_two_headers_names_a_column(read):
    assert read("size,price\nX,Y\n" + BODY).default_choice(["y"], "x") == (("price",), "size")


def test_an_extra_last_field_shifts_no_name(read):
    table = read("size,price\n" + BODY.replace("\n", ",99\n"))
    assert_is_clean_data(table.select(["size"], "price"))


def test_an_extra_field_that_could_be_either_is_a_doubt(read):
    text = "a,b\n1,5,7\n2,6,9\n3,8,4\n"
    with pytest.raises(DoubtError, match="--extra-field"):
        read(text).select(["a"], "b")
    assert read(text, extra_field="first").select(["a"], "b").y.tolist() == [7, 9, 4]
    assert read(text, extra_field="last").select(["a"], "b").y.tolist() == [5, 6, 8]


@pytest.mark.parametrize(
    ("text", "dropped"),
    [
        (CLEAN + "1,234,5\n", (5, "the row has 3 fields, not 2")),
        (CLEAN + "8\n", (5, "price is empty")),
        ((CLEAN + "8\n").replace(",", " "), (5, "the row has 1 field, not 2")),
        (
            "n,size,price\na,2.5,10\nb,4,-7.25\nc,9.75,30\nTotal,16.25,32.75\n",
            (5, 'it is a summary row, "Total"'),
        ),
    ],
)
def test_rows_that_would_mislead_are_dropped_in_sight(read, text, dropped):
    assert read(text).dropped_rows() == [dropped]


def test_lines_are_those_of_the_file(read):
    table = read('Title\n\nnote,x,y\n"two\nlines",1,2\n\nb,3,?\n# c\nd,5,6\n')
    assert table.lines.tolist() == [4, 7, 9]
    assert table.preview[1] == ["b", "3", "?"]


def test_footnotes_do_not_make_a_column_text(read):
    assert read(CLEAN + "Notes\nFrom a survey\nRounded\nDraft\n").select().rows == 3


@pytest.mark.parametrize("separator", ",\t;")
def test_a_space_inside_cells_is_no_separator(read, separator):
    table = read("v,y\n3 kg,0.84\n4 kg,0.90\n6 kg,1.5\n".replace(",", separator))
    assert table.select(["v"], "y").x[:, 0].tolist() == [3, 4, 6]


@pytest.mark.parametrize(
    "header",
    ["town,2019,,2020,\n,low,high,low,high\n", ",2019,2019,2020,2020\ntown,low,high,low,high\n"],
)
def test_a_header_of_two_rows(read, header):
    text = header + "a,1.5,2,3,4\nb,5,6.5,7,9\nc,2,3,5,8\n"
    for table in (read(text), read(text, **vars(read(text).options))):
        assert table.usable == ("town", "2019 low", "2019 high", "2020 low", "2020 high")
        assert table.select(["2019 low"], "2020 high").y.tolist() == [4, 9, 8]


ARFF = """% It's 1, 2, 3
@relation pots
@attribute 'light, hours' numeric
@attribute soil{clay,'fine, sand'}
@attribute "height" real
@data
1, 'fine, sand', 2.5
% a remark, 4, 5
2,clay,?
3,?,4 % checked
5,clay,7
"""


def test_arff(read):
    table = read(ARFF)
    assert table.usable == ("light, hours", "soil", "height")
    assert table.columns[1].labels == ("clay", "fine, sand")
    assert table.select(["light, hours"], "height").lines.tolist() == [7, 10, 11]


def test_sparse_arff_is_refused(read):
    with pytest.raises(InputError, match="sparse"):
        read(ARFF.partition("@data")[0] + "@data\n{0 1, 2 5}\n")


def test_cells_as_written(tmp_path):
    (tmp_path / "new.csv").write_text("size\n1.50\n")
    grid, labels, _ = read_cells(tmp_path / "new.csv")
    assert (grid.columns[0].tolist(), labels) == (["1.50"], [["size"]])


def test_a_title_over_numbers_with_units(read):
    assert read("Parcels\nw,h\n3 kg,10 cm\n4 kg,12 cm\n7 kg,9 cm\n").numeric == ("w", "h")


def test_a_header_of_three_rows(read):
    text = "town,men,,,\n,young,,old,\n,low,high,low,high\na,1.5,2,3,4\nb,5,6.5,7,9\n"
    assert read(text, header_row=1).numeric[1:3] == ("men young high", "men old low")


def test_aligned_names_keep_their_places_under_groups(read):
    table = read("   North   South\nyear low high low\n1 2.5 3 4\n2 5 6.5 7\n3 1 2 9\n")
    assert table.numeric == ("year", "low", "high", "low (2)")

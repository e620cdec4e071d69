"""More than one table in a file."""

import pytest

FIRST = "mass,stretch\n" + "".join(f"{50 * n},{5 * n + 0.5}\n" for n in range(1, 7))
MASSES = [50, 100, 150, 200, 250, 300]
SECONDS = {
    "as wide": "\n\nlength,period\n20,0.9\n40,1.3\n60,1.6\n",
    "with no gap": "length,period\n20,0.9\n40,1.3\n60,1.6\n",
    "with a title": "\nTable 2, pendulum\n\nlength,period\n20,0.9\n40,1.3\n60,1.6\n",
    "with units": ",\nlength,period\ncm,s\n20,0.9\n40,1.3\n60,1.6\n",
    "wider and longer": "\nlength,bob,period\n" + "20,lead,0.9\n40,tin,1.3\n" * 150,
}


@pytest.mark.parametrize("second", SECONDS.values(), ids=SECONDS)
def test_a_second_table_is_left_out_and_can_be_chosen(read, second):
    text = FIRST + second
    line = next(at for at, row in enumerate(text.splitlines(), 1) if row.startswith("length"))
    table = read(text)
    assert table.select(["mass"], "stretch").x[:, 0].tolist() == MASSES
    (note,) = table.notes
    assert f"to {len(text.splitlines())}:" in note.text and f"line {line} " in note.text
    assert read(text, header_row=line).select(["length"], "period").y[:2].tolist() == [0.9, 1.3]


def test_two_tables_can_be_read_as_one(read):
    text = FIRST + SECONDS["as wide"]
    assert read(text, literal=[read(text).notes[0].rule]).select().rows == 9


@pytest.mark.parametrize("between", ["", "\n", "\nReport, next page\n"])
def test_a_header_on_each_page_is_one_table(read, between):
    table = read(between.join([FIRST] * 3))
    assert table.select().x[:, 0].tolist() == MASSES * 3
    assert "repeated on lines" in table.notes[0].text


def test_the_same_header_under_a_new_title_starts_a_table(read):
    table = read("Trial 1\n" + FIRST + "\nTrial 2\n" + FIRST)
    assert table.select().x[:, 0].tolist() == MASSES
    assert table.notes[0].rule == "tables"


@pytest.mark.parametrize("stray", ["slipped,broke\n", "\nSecond run\n", "\nerror,error\n", "\n"])
def test_stray_words_start_no_table(read, stray):
    assert read(FIRST + stray + "350,35\n400,41\n").select().rows == 8


def test_a_few_settings_are_not_the_table(read):
    table = read("channel,low,high\nA,0,5\nB,0,10\n\n" + FIRST)
    assert table.select().x[:, 0].tolist() == MASSES
    assert "lines 1 to 3" in table.notes[0].text

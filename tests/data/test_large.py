"""Files long enough for pandas give what the row-by-row reader gives."""

import random
import subprocess
import sys

import numpy as np
import pytest

from gdviz.common.errors import Cancelled, InputError
from gdviz.data.reading import bulk
from gdviz.data.reading import read as reading

NUMBERS = np.random.default_rng(0).normal(0, 50, (1000, 2)).tolist()
CLEAN = "x,y\n" + "".join(f"{x!r},{y!r}\n" for x, y in NUMBERS)
LABELLED = "".join(f"a,{line}\n" for line in CLEAN.splitlines())
FILES = {
    "titles and blanks": "Title\n\n" + CLEAN + "\n,\n1,\n2,3\n",
    "crlf": CLEAN.replace("\n", "\r\n") + "\r\n1,2",
    "cr": CLEAN.replace("\n", "\r"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ",") + "1.234;5\n",
    "full-width commas": CLEAN.replace(",", "，") + '1,2\n"3"，4\n',
    "late words": CLEAN + "?,1\n2,inf\nTrue,nan\n",
    "late word and spaces": CLEAN + "?,1\n  \n , \n1,2\n",
    "late comment": CLEAN + "# end\n1,2\n",
    "long row": CLEAN + "1,2,3\n4,5\n",
    "short row": LABELLED + "a\nb,1\nc,1,2\n",
    "aligned": CLEAN.replace(",", "  ") + "\n7\n 1 2\n",
    "cells of two lines": LABELLED + '"b\nc",1,2\nd,3,4\n' * 500,
    "title of two lines": '"A\ntitle"\n' + CLEAN,
    "late accents and a total": LABELLED + "é,€1,2\nTotal,3,4\n",
    "second table": CLEAN + "\nTable 2\np,q,r\n1,2,3\n4,5,6\n",
    "second table of years": CLEAN + "\n2019,2020\n1,2\n4,5\n",
    "a long blank stretch": CLEAN + "\n" * 20_000 + "1,2\n3,?\n",
    "pages": CLEAN * 3,
    "pages of years": CLEAN.replace("x,y", "2019,2020") * 3,
}


@pytest.fixture(autouse=True)
def small_counts_as_large(monkeypatch):
    monkeypatch.setattr(reading, "SMALL_BYTES", 0)
    monkeypatch.setattr(bulk, "BLOCK_BYTES", 5000)
    monkeypatch.setattr(bulk, "_SMALLEST", 200)


@pytest.fixture
def assert_agree(read, monkeypatch):
    def outcome(text, small_bytes):
        monkeypatch.setattr(reading, "SMALL_BYTES", small_bytes)
        try:
            table = read(text)
            values = [np.nan_to_num(column.values, nan=-0.125).tolist() for column in table.columns]
            return table.lines.tolist(), values, table.dropped_rows(), table.preview, table.notes
        except InputError as error:
            return [str(error)]

    def check(text):
        for part, expected in zip(outcome(text, 0), outcome(text, 10**9), strict=False):
            assert part == expected

    return check


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_only_irregular_rows_are_read_one_by_one(read, monkeypatch, encoding):
    careful, gather = [], bulk.gather

    def watched(rows, *rest):
        careful.extend(rows := list(rows))
        return gather(rows, *rest)

    monkeypatch.setattr(bulk, "gather", watched)
    dataset = read((CLEAN + "1,n.a.\n# remark\n\n1,2,3\n").encode(encoding)).select()
    assert np.column_stack([dataset.x, dataset.y]).tolist() == NUMBERS
    assert sorted(row.line for row in careful) == [1005]


@pytest.mark.parametrize("text", FILES.values(), ids=FILES)
def test_both_readers_agree(assert_agree, text):
    assert_agree(text)


WRITERS = [
    lambda rng: f"{rng.gauss(0, 50):.2f}",
    lambda rng: f"{rng.gauss(0, 50):.4e}",
    lambda rng: f'"{rng.uniform(0, 3e6):,.1f}"',
    lambda rng: f"2020-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
    lambda rng: f"2020-03-14T{rng.randint(0, 23):02}:30:00Z",
    lambda rng: rng.choice(["red", '"dark, blue"', "é"]),
]
ODD_CELLS = [
    *["", "n.a.", "-", "1-2", "5.", ".5", "-.5", "1e", "True", "inf", "$3", "#N/A", '5"', '""'],
    *['"1,5"', '"1,2345"', '"0,123"', '"1.2,345"', '"7"', '"a\nb"', "2020-13-45", "2020-02-03"],
]
ODD_LINES = ["", "  ", "# remark", '# a 5" pipe', "#1,2,3", ",,", "7", "1,2,3,4,5,6", "---"]


@pytest.mark.parametrize("seed", range(40))
def test_both_readers_agree_on_any_mess(assert_agree, seed):
    rng = random.Random(seed)
    writers = [WRITERS[0], *rng.choices(WRITERS, k=2), rng.choice(WRITERS[:3])]
    rng.shuffle(writers)
    rows = [[write(rng) for write in writers] for _ in range(500)]
    for _ in range(rng.choice([1, 5, 30])):
        rng.choice(rows[5:])[rng.randrange(4)] = rng.choice(ODD_CELLS)
    separator = rng.choice([",", ",", ", ", ";", "\t", "  "])
    lines = ["a b c d".replace(" ", separator), *map(separator.join, rows)]
    for _ in range(rng.choice([0, 1, 10])):
        lines.insert(rng.randrange(5, len(lines)), rng.choice(ODD_LINES))
    text = rng.choice(["\n", "\r\n"]).join(lines)
    if separator == ";":
        text = text.translate(str.maketrans(",.", ".,"))
    assert_agree(text)


def test_a_small_file_is_read_without_pandas(tmp_path):
    (tmp_path / "data.csv").write_text(CLEAN)
    program = (
        "import sys; from gdviz.data.reading.read import read_table;"
        "read_table(sys.argv[1]).select(); sys.exit('pandas' in sys.modules)"
    )
    assert subprocess.call([sys.executable, "-c", program, tmp_path / "data.csv"]) == 0


@pytest.mark.parametrize("text", [CLEAN, FILES["late words"]], ids=["clean", "dirty"])
def test_progress_ends_at_one_and_any_call_can_cancel(tmp_path, text):
    path = tmp_path / "data.csv"
    path.write_text(text)
    fractions = []
    reading.read_table(path, progress=fractions.append)
    assert (min(fractions), max(fractions), fractions[-1]) == (0, 1, 1)
    for calls in range(len(fractions)):
        allowed = iter(range(calls))

        def cancel(_fraction, allowed=allowed):
            if next(allowed, None) is None:
                raise Cancelled

        with pytest.raises(Cancelled):
            reading.read_table(path, progress=cancel)

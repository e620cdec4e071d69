import gzip
import io
import zipfile

import pytest

from gdviz.common.errors import InputError
from gdviz.data import options
from gdviz.data.doubt import DoubtError

TABLE = b"x,y\n1,2\n3,5\n4,9\n"


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


PACKED = {
    "gzip": gzip.compress(TABLE),
    "gzip in two parts": gzip.compress(TABLE[:6]) + gzip.compress(TABLE[6:]),
    "zip": zipped({"table": TABLE}),
    "zip with extras": zipped(
        {"a/": "", "__MACOSX/._t.csv": "\0", "README.txt": TABLE, "n.txt": "Hi", "a/t.csv": TABLE}
    ),
}


@pytest.mark.parametrize("content", PACKED.values(), ids=PACKED)
def test_a_packed_table(read, content):
    assert read(content).select().y.tolist() == [2, 5, 9]


def test_a_zip_of_several_tables_asks(read):
    content = zipped({"train.csv": TABLE, "more/test.csv": b"p,q\n1,7\n2,8\n"})
    with pytest.raises(DoubtError, match=r"--sheet.*more/test\.csv"):
        read(content).select()
    for sheet in ("more/test.csv", "test", "2"):
        assert read(content, sheet=sheet).select().y.tolist() == [7, 8]


@pytest.mark.parametrize(
    "pack",
    [
        gzip.compress,
        lambda raw: gzip.compress(raw) + gzip.compress(b"\n"),  # It states only its last size.
        lambda raw: zipped({"a.csv": raw}),
    ],
)
def test_the_limit_is_on_the_unpacked_size(read, monkeypatch, pack):
    monkeypatch.setattr(options, "MAX_BYTES", 5000)
    with pytest.raises(InputError, match=r"unpacked.*limit"):
        read(pack(TABLE * 1000))


@pytest.mark.parametrize("content", [PACKED["gzip"][:-9], PACKED["zip"][:-30]], ids=["gzip", "zip"])
def test_a_damaged_archive(read, content):
    with pytest.raises(InputError, match="damaged"):
        read(content)

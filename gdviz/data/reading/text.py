"""Turns a file into bytes, and bytes into text."""

import codecs
import os
import re
import stat
from itertools import islice
from pathlib import Path

import chardet

from gdviz.common.errors import InputError
from gdviz.data.options import ReadOptions, check_size
from gdviz.data.reading.lines import cut

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252", "gb18030", "big5hkscs", "cp949", "cp932"]
# Without a whole word in one of these, the ³ of µg/m³ would be taken for one of its letters.
_OTHER_ALPHABETS = ["cp1251", "koi8-r", "cp1253", "euc_jis_2004"]
_WORD = re.compile(rb"[\x80-\xff]{3}")
_STRETCH = 2**16
_CELL = re.compile(rb"[^\r\n\t,;]+")

AnyPath = str | os.PathLike[str]


def read_text(path: AnyPath, encoding: str | None = None) -> str:
    path = Path(path)
    return to_utf8(path.name, read_bytes(path), ReadOptions(encoding=encoding).encoding)[0].decode()


def read_bytes(path: Path) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{path} is not a file.")
        check_size(path.name, status.st_size)
        return path.read_bytes()
    except FileNotFoundError:
        raise InputError(f"There is no file {path}.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror or error}.") from None


def to_utf8(name: str, raw: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text in UTF-8, and the encoding that it was in."""
    if not encoding:
        wide = b"\0" in raw[:_STRETCH]
        if not wide and raw.isascii():
            return raw, "utf-8"
        telling = raw[:_STRETCH] if wide else _not_ascii(raw)
        among = _ENCODINGS + _OTHER_ALPHABETS * bool(_WORD.search(telling))
        encoding = chardet.detect(telling, include_encodings=among)["encoding"]
        if encoding is None:
            raise InputError(f"{name} is a binary file, not a table: save it as CSV or XLSX.")
    try:
        return raw.decode(encoding).encode().removeprefix(codecs.BOM_UTF8), encoding
    except ValueError:
        raise InputError(f"{name} is not {encoding} text: give its own with --encoding.") from None


def _not_ascii(raw: bytes) -> bytes:
    """The first cells that show the encoding, since a sea of digits misleads the detector."""
    stretches = (raw[start:stop] for _, start, stop in cut(raw, _STRETCH))
    telling = islice((stretch for stretch in stretches if not stretch.isascii()), 2)
    cells = dict.fromkeys(cell for stretch in telling for cell in _CELL.findall(stretch))
    return b"\n".join(islice((cell for cell in cells if not cell.isascii()), 500)) + b"\n"

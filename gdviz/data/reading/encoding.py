"""Guesses the encoding of a sample, from among the likely ones."""

import codecs
import re
from contextlib import suppress

import chardet

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252", "gb18030", "big5hkscs", "cp949", "cp932"]
# Without a whole word in one of these, the ³ of µg/m³ would be taken for one of its letters.
_OTHER_ALPHABETS = ["cp1251", "koi8-r", "cp1253", "euc_jis_2004"]
_WORD = re.compile(rb"[\x80-\xff]{3}")
_WIDER = {
    "gb2312": "gb18030",
    "big5": "big5hkscs",
    "euc_kr": "cp949",
    "shift_jis": "cp932",
    "euc_jp": "euc_jis_2004",
    "iso8859-7": "cp1253",
}


def guess_encoding(sample: bytes) -> str | None:
    """None if it is not text."""
    among = _ENCODINGS + _OTHER_ALPHABETS * bool(_WORD.search(sample))
    try:
        return chardet.detect(sample, include_encodings=among)["encoding"]
    except TypeError:  # An older chardet, such as Colab's, cannot be told what is likely.
        return _best_of_all(sample, among)


def _best_of_all(sample: bytes, among: list[str]) -> str | None:
    if b"\0" in sample:
        found = chardet.detect(sample)["encoding"] or ""
        return found.lower() if found.startswith("UTF-16") else None
    if sample.decode(errors="ignore").encode() == sample:
        return "utf-8"
    if _WORD.search(sample):
        # It will not judge by a few letters, unless they are repeated.
        for guess in chardet.detect_all(sample * (1 + 200 // len(sample)), ignore_threshold=True):
            with suppress(LookupError, UnicodeError):
                name = codecs.lookup(guess["encoding"] or "").name
                name = _WIDER.get(name, name)
                if name in among and "".join(sample.decode(name).split()).isprintable():
                    return name
    return "cp1252"

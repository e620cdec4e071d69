"""Rewrites Weka's ARFF as CSV, with every row on the line that it had."""

import re

from gdviz.common.errors import InputError

_START = re.compile(rb"(?:\s++|%[^\n]*+)*+@(?:relation|attribute)\s", re.IGNORECASE)
_DATA = re.compile(rb"^[ \t]*@data\b.*", re.IGNORECASE | re.MULTILINE)
_QUOTED = rb"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
_ATTRIBUTE = re.compile(rb"(?im)^[ \t]*@attribute\s+(%s|[^\s{]+)" % _QUOTED)
_QUOTED_OR_COMMENT = re.compile(rb"(?<![^\s,])(?:%s|%%[^\n]*)" % _QUOTED)
_QUOTED_OR_GAP = re.compile(rb'("[^"\n]*")|(?<=[^\s,])[ \t]+(?=[^\s,])')


def is_arff(raw: bytes) -> bool:
    return bool(_START.match(raw, 0, 2**20))


def to_csv(name: str, raw: bytes) -> tuple[bytes, int]:
    """The text, and the line of its names."""
    data = _DATA.search(raw)
    names = _ATTRIBUTE.findall(raw, 0, data.start()) if data else []
    if not data or not names:
        raise InputError(f"{name} is an ARFF file with no @attribute lines or no @data line.")
    body = raw[data.end() :]
    if any(mark in body for mark in (b"'", b"%", b"\\")):
        body = _QUOTED_OR_COMMENT.sub(lambda match: _as_cell(match[0]), body)
    first_row = body.lstrip()[: 2**16].partition(b"\n")[0]
    if first_row.startswith(b"{"):
        raise InputError(f"{name} is sparse ARFF, which gdviz does not read: save it as CSV.")
    if first_row.count(b",") < len(names) - 1:
        body = _QUOTED_OR_GAP.sub(lambda match: match[1] or b",", body)
    above = raw.count(b"\n", 0, data.start())
    return b"\n" * above + b",".join(map(_as_cell, names)) + body, above + 1


def _as_cell(word: bytes) -> bytes:
    if word.startswith(b"%"):
        return b""
    if word.startswith((b"'", b'"')):
        word = re.sub(rb"\\(.)", rb"\1", word[1:-1])
    return b'"%s"' % word.replace(b'"', b'""')

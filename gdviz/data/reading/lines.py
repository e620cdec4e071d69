"""Cuts the bytes of a text into blocks and numbered lines."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

NEWLINE, RETURN, QUOTE, SPACE = b'\n\r" '
_STRETCH = 2**18
_FILLED_LINE = re.compile(rb"((?:\s*\n)?)([^\n]*\n?)")
_OPENING = re.compile(rb'(?<![^,;|\s])"(?![,;|\t\r\n])|(?<=[,;|\t])"\r?\n')

Line = tuple[int, str]


class Block(NamedTuple):
    line: int
    start: int
    stop: int


def with_newlines(raw: bytes) -> bytes:
    """The text with no line that ends in a bare carriage return."""
    codes = np.frombuffer(raw, np.uint8)
    stretches = (codes[at : at + _STRETCH + 1] for at in range(0, len(raw), _STRETCH))
    if b"\r" in raw and any(((s[:-1] == RETURN) & (s[1:] != NEWLINE)).any() for s in stretches):
        return re.sub(rb"\r+\n", b"\n", raw).replace(b"\r", b"\n")
    return raw


def start_of(raw: bytes, line: int) -> int:
    for block in cut(raw, _STRETCH // 8):
        if block.line > line:
            break
        last = block
    lines = raw[last.start : last.stop].split(b"\n", line - last.line)
    return last.stop - len(lines[-1])


def cut(raw: bytes, size: int, line: int = 1, start: int = 0) -> Iterator[Block]:
    """Blocks of about this size, which end at the end of a line and outside quotes."""
    codes = np.frombuffer(raw, np.uint8)
    while start < len(raw):
        stop = raw.find(b"\n", start + size) + 1 or len(raw)
        while _in_quotes(raw, start, stop) and (
            closing := raw.find(b'"', stop, stop + csv.field_size_limit()) + 1
        ):
            stop = raw.find(b"\n", closing) + 1 or len(raw)
        yield Block(line, start, stop)
        start, line = stop, line + int(np.count_nonzero(codes[start:stop] == NEWLINE))


def lines_of(raw: bytes, first: int = 1) -> Iterator[Line]:
    """The lines that are not blank."""
    for line, start, stop in cut(raw, _STRETCH // 8, first):
        if not raw[start:stop].isspace():
            for blanks, text in map(re.Match.groups, _FILLED_LINE.finditer(raw, start, stop)):
                line += blanks.count(b"\n") + 1
                if text.strip():
                    yield line - 1, text.decode()


def _in_quotes(raw: bytes, start: int, stop: int) -> bool:
    """Goes by the last quote that is not doubled, since a stray one would spoil a count."""
    start = max(start, stop - csv.field_size_limit())
    for _ in range(100):
        if (stop := raw.rfind(b'"', start, stop)) < 0 or raw[stop - 1 : stop] != b'"':
            break
        stop -= 1
    return stop >= 0 and bool(_OPENING.match(raw, stop))

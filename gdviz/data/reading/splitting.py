"""Finds the separator of a text table, and cuts its lines into cells."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from gdviz.common.errors import InputError
from gdviz.data.options import SPACES
from gdviz.data.reading.cells import Row, commonest, filled_width, is_value
from gdviz.data.reading.lines import Line

_CANDIDATES = ("\t", ";", "|", ",", "，", "；", SPACES)  # A tie goes to the earlier.
_OTHER_COMMA = {",": "，", "，": ","}
_LINES_TRIED = 40
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
_WORD = re.compile(r'"((?:[^"]|"")*)"|([^ \t\r\n]+)')
_WIDE_GAP = re.compile(r"[ \t]{2,}|\t")
_OPEN_QUOTE = re.compile(r'[,;|\t] *"[^"]*$')
_DIGIT = re.compile(r"\d")


class _Trial(NamedTuple):
    regular: float  # The share of lines that have the usual width and two values.
    clean: int  # Values, less the cells that have digits and are no value.


class Splitter(NamedTuple):
    name: str
    separator: str
    width: int  # Of space-aligned lines.

    def __call__(self, lines: Iterable[Line]) -> Iterator[Row]:
        if self.separator == SPACES:
            return _split_aligned(lines, self.width)
        return _split_delimited(self.name, lines, self.separator)


def find_separator(lines: list[str]) -> str:
    if lines and (declared := _SEP_LINE.fullmatch(lines[0])) and declared[1] not in '"\r':
        return declared[1]
    names = [*takewhile(lambda line: not _DIGIT.search(line), lines)][-1:]
    lines = _telling(lines)
    present = set("".join(lines))
    trials = {
        separator: _try(separator, lines)
        for separator in _CANDIDATES
        if present & ({SPACES, "\t"} if separator == SPACES else {separator})
    }
    # Text splits on spaces by accident, so a deliberate separator that does as well wins.
    if SPACES in trials and any(
        trials[other].regular >= max(0.9 * trials[SPACES].regular, 0.1)
        for other in trials.keys() - {",", SPACES}
    ):
        del trials[SPACES]
    # So does one that gives each row as many cells as there are names.
    if names and any(_is_even(other, names + lines) for other in trials.keys() - {SPACES}):
        trials.pop(SPACES, None)
    best = max((trial.regular for trial in trials.values()), default=0)
    plausible = [separator for separator in trials if trials[separator].regular >= 0.7 * best]
    return max(plausible, key=lambda separator: trials[separator].clean, default=",")


def aligned_width(lines: list[str]) -> int:
    """How many columns space-aligned lines have."""
    lines = _telling(lines)
    by_gaps = [len(_split_on_wide_gaps(line)) for line in lines]
    by_words = [len(_words(line)) for line in lines]
    # Wide gaps that always agree, where words do not, mean that cells have spaces in them.
    gaps_agree = len(set(by_gaps)) == 1 < len(set(by_words)) and by_gaps[0] > 1
    return commonest(by_gaps if gaps_agree else by_words)


def _split_aligned(lines: Iterable[Line], width: int) -> Iterator[Row]:
    for number, line in lines:
        cells = _words(line)
        if line.lstrip().startswith("#"):
            cells = _words(re.sub(r"#\s*", "#", line, count=1))
        elif len(cells) > width and len(wide := _split_on_wide_gaps(line)) in (width, width - 1):
            cells = wide if len(wide) > 1 else cells
        yield Row(number, cells)


def _split_delimited(name: str, lines: Iterable[Line], separator: str) -> Iterator[Row]:
    taken: list[int] = []  # The lines of the row being read.

    def texts() -> Iterator[str]:
        for number, line in lines:
            taken.append(number)
            yield _close_quotes(line) if line.startswith("# ") else line
        if taken:
            raise InputError(f"Line {taken[0]} of {name} opens a quote and does not close it.")

    try:
        for cells in csv.reader(texts(), delimiter=separator, skipinitialspace=True):
            if len(taken) > 1 and _holds_rows(cells, separator):
                raise InputError(f"Line {taken[0]} of {name} opens a quote and does not close it.")
            if len(cells) == 1 and separator in _OTHER_COMMA:  # Typed with two keyboards.
                cells = cells[0].split(_OTHER_COMMA[separator])
            yield Row(taken[0], cells)
            taken.clear()
    except csv.Error:
        raise InputError(
            f"Line {taken[0]} of {name} has an unclosed quote or a cell too long for a table."
        ) from None


def _holds_rows(cells: list[str], separator: str) -> bool:
    """Whether a cell of several lines is rows caught between two stray quotes."""
    tails = (cell.splitlines()[-1].split(separator) for cell in cells if "\n" in cell)
    return any(len(tail) >= len(cells) > 1 and sum(map(is_value, tail)) > 1 for tail in tails)


def _close_quotes(line: str) -> str:
    return line.replace('"', "") if _OPEN_QUOTE.search(line) else line


def _telling(lines: list[str]) -> list[str]:
    """The last lines with digits, which are the least likely to be titles."""
    with_digits = [line for line in lines if _DIGIT.search(line)]
    uncommented = [line for line in with_digits if not line.lstrip().startswith("#")]
    return (uncommented or with_digits or lines)[-_LINES_TRIED:]


def _try(separator: str, lines: list[str]) -> _Trial:
    rows = [_split_line(line, separator) for line in lines]
    values = [sum(map(is_value, cells)) for cells in rows]
    regular = 0
    for measure in (len, filled_width):
        usual = commonest(map(measure, rows))
        fitting = (measure(cells) == usual and n > 1 for cells, n in zip(rows, values, strict=True))
        regular = max(regular, sum(fitting))
    with_digits = sum(bool(_DIGIT.search(cell)) for cells in rows for cell in cells)
    return _Trial(regular / len(rows), 2 * sum(values) - with_digits)


def _is_even(separator: str, lines: list[str]) -> bool:
    width = filled_width(_split_line(lines[0], separator))
    return width > 1 and width == commonest(len(_split_line(line, separator)) for line in lines[1:])


def _split_line(line: str, separator: str) -> list[str]:
    if separator == SPACES:
        return _words(line)
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return [line]


def _words(line: str) -> list[str]:
    return [bare or inside.replace('""', '"') for inside, bare in _WORD.findall(line)]


def _split_on_wide_gaps(line: str) -> list[str]:
    return [cell.strip('"') for cell in _WIDE_GAP.split(line.strip())]

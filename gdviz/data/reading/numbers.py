"""Numbers as people write them, and which mark is the decimal one."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gdviz.common.types import Floats, Ints, Progress
from gdviz.data.reading.stored import by_shape, whole

Cell = str | float  # A workbook or a frame holds numbers that were never text.

_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥￥₹₩₽₺₪฿¢元円]|USD|EUR|GBP|CHF|CNY|JPY|INR|kr\.?|zł|Kč)"
_SYMBOL = re.compile(rf"{_CURRENCY}|%|")
_FLAG = (
    r"[*†‡§¶#]++|[⁰¹²³⁴-⁹ᵃ-ᶻʳ]++|[(\[](?i:[a-z]|\d\d?|(?:est|prov|prel|rev)\w*\.?|note \d+)[)\]]"
)
_WORD = r"(?:[^\W\d⁰¹²³⁴-⁹ᵃ-ᶻʳ]|[°℃℉‰%/·])++[23²³]?\.?"
_ADORNED = re.compile(
    rf"(?P<star>\**)(?P<bracket>(?:(?P<outer>{_CURRENCY}) ?)?\()?(?P<sign>[-+]?)"
    rf"(?:(?P<prefix>{_CURRENCY}) *(?P<inner>-?))?"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*[\d.,])?(?:[eE][-+]?\d+)?)"
    rf"(?:(?: |(?!(?<=[.,])\w|[A-Z]{{4}}))(?!(?:st|nd|rd|th|or|and|to|plus)\b)"
    rf"(?P<suffix>{_CURRENCY}|\"|{_WORD}(?:[ /]{_WORD})?))?"
    rf"(?(bracket)\)|(?P<trailing>-?))(?P<flag>(?: ?(?:{_FLAG})){{0,3}})"
)
_LONGEST = 400
_LOOKALIKES = str.maketrans("−–－．，％’\xa0\u202f\u2009", "---.,%'   ", "\u200b\u200e\u200f\ufeff")


def _spelling(mark: str, grouping: str | None) -> re.Pattern[str]:
    integer = r"\d+"
    if grouping:
        # Threes, or the Indian 12,34,567.
        integer += rf"|[1-9]\d{{0,2}}([{grouping}' ])(?:\d{{3}}\1)*\d{{3}}"
        integer += rf"|[1-9]\d?(?:[{grouping}]\d\d)+[{grouping}]\d{{3}}" if mark == "." else ""
    return re.compile(rf" *[-+]?(?:(?:{integer})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)? *")


PLAIN = {mark: _spelling(mark, None) for mark in ".,"}
_GROUPED = {".": _spelling(".", ","), ",": _spelling(",", ".")}
_TO_PYTHON = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}


class Affix(NamedTuple):
    unit: str = ""
    flagged: bool = False


def parse(text: str, mark: str) -> tuple[float, Affix]:
    """The value with this decimal mark, or NaN, and what is written round it."""
    if PLAIN[mark].fullmatch(text):
        return float(text.replace(",", ".")), Affix()
    parts = len(text) < _LONGEST and _ADORNED.fullmatch(text.translate(_LOOKALIKES).strip())
    if not parts or not _GROUPED[mark].fullmatch(parts["digits"]):
        return math.nan, Affix()
    value = float(parts["digits"].translate(_TO_PYTHON[mark]))
    negative = parts["bracket"] or "-" in (parts["sign"], parts["inner"], parts["trailing"])
    unit = " ".join(filter(None, parts.group("outer", "prefix", "suffix")))
    return -value if negative else value, Affix(unit, bool(parts["flag"] or parts["star"]))


@lru_cache(4096)
def read_any(text: str) -> tuple[float, Affix]:
    """With whichever decimal mark makes it a number."""
    reading = parse(text, ".")
    return parse(text, ",") if math.isnan(reading[0]) else reading


def parse_all(texts: list[str], mark: str, progress: Progress) -> tuple[Floats, Ints, list[Affix]]:
    """Each text's value, and the place of its affix in the list."""
    values, codes = np.full(len(texts), np.nan), np.zeros(len(texts), int)
    affixes = {Affix(): 0}
    for shape, places, digits in by_shape(texts, progress):
        ones, affix = parse(shape, mark)
        number = re.search(r"[.,]?1[1.,' ]*", shape)
        # Up to 15 digits, one division gives the nearest float.
        if number and number[0].count("1") == sum(map(str.isdecimal, shape)) < 16:
            integer, _, decimals = number[0].partition(mark)
            values[places] = whole(digits) / (np.sign(ones) * 10.0 ** decimals.count("1"))
            codes[places] = affixes.setdefault(affix, len(affixes))
            grouped = bool(integer.strip().strip("1"))
            places = places[grouped & (digits[:, 0] == 0)]  # 0,125 is not in thousands.
        for place in places.tolist() if any(map(str.isdecimal, shape)) else ():
            values[place], affix = parse(texts[place], mark)
            codes[place] = affixes.setdefault(affix, len(affixes))
    return values, codes, list(affixes)


def is_symbol(unit: str) -> bool:
    """A currency, % or nothing, with which a cell is a number even on its own."""
    return bool(_SYMBOL.fullmatch(unit))


def to_number(cell: Cell, mark: str) -> float:
    """The value of a cell that has no flag and no word, or NaN."""
    if not isinstance(cell, str):
        return cell
    value, (unit, flagged) = parse(cell, mark)
    return math.nan if flagged or (unit and not is_symbol(unit)) else value


def is_number(cell: Cell) -> bool:
    value, affix = read_any(cell) if isinstance(cell, str) else (cell, Affix())
    return not (math.isnan(value) or affix.flagged) and is_symbol(affix.unit)


def reads_two_ways(cell: str) -> bool:
    return abs(parse(cell, ".")[0] - parse(cell, ",")[0]) > 0


def proven_marks(cells: Iterable[Cell]) -> Counter[str]:
    """For each decimal mark, how many cells are numbers with that mark alone."""
    texts = (cell for cell in cells if isinstance(cell, str))
    readings = ([mark for mark in ".," if not math.isnan(parse(text, mark)[0])] for text in texts)
    return Counter(marks[0] for marks in readings if len(marks) == 1)


def may_be_grouped(cells: Iterable[Cell], separator: str | None) -> bool:
    """Whether cells like 1,234 or 1.234, with nothing to prove the mark, need a question."""
    texts = [cell.strip() for cell in cells if isinstance(cell, str)]
    unclear = [text for text in texts if reads_two_ways(text)]
    if any("," in text for text in unclear):
        return separator != ","
    # Three decimals are everyday data. Semicolons, or 950 beside 1.200, suggest thousands.
    padded = any(text.endswith("0") for text in unclear)
    hundreds = any(len(text) == 3 and text.isdecimal() for text in texts)
    return bool(unclear) and (separator == ";" or (padded and hundreds))

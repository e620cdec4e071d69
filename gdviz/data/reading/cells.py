"""What kind of thing a cell, a row or a column holds."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from gdviz.data.column import Kind
from gdviz.data.reading.dates import to_date
from gdviz.data.reading.numbers import PLAIN, Cell, is_number, read_any

_GAP = re.compile(
    r"[-–—?*._/]*|n[./]?a\.?|nat|null|none|missing|[-+]?(nan|inf|infinity|∞)|<na>|#+"
    r"|#(n/a|(div/0|value|ref|name|num|null|spill|calc)[!?])",
    re.IGNORECASE,
)
_RULE = re.compile(r"[-=:+]{3,}")


class Row(NamedTuple):
    line: int
    cells: Sequence[Cell]


def cell_kind(cell: Cell) -> Kind | Literal["gap"]:
    if is_number(cell) or _is_flagged(str(cell)):
        return "number"
    if _GAP.fullmatch(str(cell).strip()):
        return "gap"
    return "date" if to_date(cell) else "text"


def _is_flagged(text: str) -> bool:
    """A flagged year is as likely to name a column."""
    value, affix = read_any(text)
    return affix == ("", True) and value not in range(1900, 2100)


def is_value(cell: Cell) -> bool:
    """Counts 12 kg too, which on its own could be a name."""
    if isinstance(cell, str) and PLAIN["."].fullmatch(cell):  # As most are, so it is tried first.
        return True
    return cell_kind(cell) in ("number", "date") or not math.isnan(read_any(str(cell))[0])


def with_values(rows: Iterable[Row]) -> list[Row]:
    """The rows that have enough values for a point."""
    return [row for row in rows if len(list(islice(filter(is_value, row.cells), 2))) == 2]


def column_kind(cells: Iterable[Cell]) -> Kind:
    """What most cells are, gaps aside, so that a stray word costs only its row."""
    counts = Counter(map(cell_kind, cells))
    kinds: tuple[Kind, ...] = ("number", "date", "text")
    best = max(kinds, key=counts.__getitem__)
    return best if counts[best] else "text"


def is_empty(cell: Cell) -> bool:
    return not cell.strip() if isinstance(cell, str) else cell != cell


def is_blank(cells: Sequence[Cell]) -> bool:
    """Nothing but separators, or a line ruled under a header."""
    return all(is_empty(cell) or _RULE.fullmatch(str(cell).strip()) for cell in cells)


def is_comment(cells: Sequence[Cell]) -> bool:
    """A row that starts with #, but not with #N/A or a column named # or "# of rooms"."""
    first = str(cells[0]).strip() if cells else ""
    if not first.startswith("#"):
        return False
    return len(cells) == 1 or not (_GAP.fullmatch(first) or first.lower().startswith("# of "))


def filled_width(cells: Sequence[Cell]) -> int:
    """The number of cells, without the empty ones at the end."""
    width = len(cells)
    while width and is_empty(cells[width - 1]):
        width -= 1
    return width


def commonest(widths: Iterable[int]) -> int:
    counts = Counter(widths)
    return max(counts, key=lambda width: (counts[width], width), default=0)


def cells_at(rows: Iterable[Row], place: int) -> list[Cell]:
    return [row.cells[place] if place < len(row.cells) else "" for row in rows]

"""What the reader dropped or reinterpreted, which the user is told and can overrule."""

from collections.abc import Sequence
from dataclasses import dataclass

from gdviz.common.types import Ints

# Each judgement that `ReadOptions.literal` can switch off, and what then happens.
RULES = {
    "totals": "Fit those rows too",
    "tables": "Read it all as one table",
    "codes": "Fit them as numbers",
    "flags": "Drop those rows",
    "units": "Read the column as text",
    "dates": "Read them as numbers",
    "century": "Read the years as 1969 to 2068",
    "midnight": "Read them as times of one day",
    "spellings": "Keep them apart",
    "merged": "Leave those cells empty",
}


@dataclass(frozen=True)
class Note:
    text: str  # A sentence that names the lines, and the column if it is about one.
    rule: str | None = None  # The key in RULES that overrules it.


def named_lines(lines: Ints | Sequence[int]) -> str:
    if len(lines) == 1:
        return f"line {lines[0]}"
    if len(lines) > 2 and lines[-1] - lines[0] == len(lines) - 1:
        return f"lines {lines[0]} to {lines[-1]}"
    *first, last = [*map(str, lines[:5]), *[f"{len(lines) - 5:,} more"] * (len(lines) > 5)]
    return f"lines {', '.join(first)} and {last}"

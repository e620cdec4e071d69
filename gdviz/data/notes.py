"""What the reader dropped or reinterpreted, which the user is told and can overrule."""

from dataclasses import dataclass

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

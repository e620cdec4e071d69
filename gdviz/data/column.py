"""One column of a table, and how a message names it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from gdviz.common.text import exact
from gdviz.common.types import Floats
from gdviz.data.doubt import Doubt
from gdviz.data.notes import Note

MAX_CATEGORIES = 30
ID_NAME = re.compile(
    r"(?i:id|no\.?|nr\.?|#|index|idx|obs|row ?(names?|number)?|s(erial|r|l)?[. ]*no\.?|unnamed: \d+"
    r"|.*[ _.-]id|id[ _].*|序号|编号)|.*[a-z]I[dD]"
)

Kind = Literal["number", "date", "text"]


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    values: Floats  # NaN for a gap. Dates are days from date_origin.
    doubt: Doubt | None = None
    date_origin: float | None = None  # The Unix time of the earliest date.
    unread: dict[int, str] = field(default_factory=dict)  # By row, the text of a gap that has any.
    aliases: tuple[str, ...] = ()  # What each header row calls it.
    # Of text or booleans, some of its values in sorted order. If there are two, they are 0 and 1.
    labels: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()
    style: dict[str, str] = field(default_factory=dict)  # What was decided in reading it.
    log_of: str | None = None  # The column whose logarithm this is.

    def suits(self, target: bool) -> bool:
        return self.kind != "text" or 2 <= len(self.labels) <= (2 if target else MAX_CATEGORIES)

    def logged(self) -> "Column":
        values = logarithm(self.values)
        return replace(self, name=f"log({self.name})", values=values, labels=(), log_of=self.name)


@np.errstate(all="ignore")
def logarithm(values: Floats) -> Floats:
    """With a gap wherever it is undefined."""
    return np.where(values > 0, np.log(values), np.nan)


def folded(name: str) -> str:
    return " ".join(name.split()).casefold()


def shown(cell: str | float) -> str:
    if isinstance(cell, str):
        return cell
    return "" if np.isnan(cell) else exact(cell)


def quoted(text: str) -> str:
    """Short and on one line, for a message."""
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= 60 else f'"{text[:59]}…"'


def listed(names: Sequence[str], most: int = 8) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + rest


def counts_rows(values: Floats) -> bool:
    return len(values) > 2 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())

"""A command: its menu entry, keys and tooltip, what it does, and when it applies."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Command:
    text: str
    keys: str  # Alternatives between spaces.
    about: str
    act: Callable[[], Any]
    enabled: Callable[[], Any] | None = None
    checked: Callable[[], Any] | None = None
    subject: Callable[[], str] | None = None  # What it would act on, to follow its text.
    borrows: str = ""  # Another command, whose keys it has while it is enabled.
    mac_only: bool = False  # A Mac user expects it of every program.


Commands = dict[str, Command]

"""What a user may say about a file, and how large a file may be."""

from dataclasses import dataclass

from gdviz.common.errors import InputError
from gdviz.data.notes import RULES

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "spaces": " "}
SPACES = SEPARATORS["spaces"]

MAX_BYTES = 10**9
MAX_COLUMNS = 2000

_CHOICES = {"decimal": (".", ","), "date_order": ("dmy", "mdy"), "extra_field": ("first", "last")}


@dataclass(frozen=True)
class ReadOptions:
    """None means: work it out from the file."""

    separator: str | None = None  # One character, or a name in SEPARATORS.
    decimal: str | None = None
    header_row: int | None = None  # A line from 1, or 0 for no header.
    encoding: str | None = None
    sheet: str | None = None
    date_order: str | None = None
    extra_field: str | None = None  # Which field has no name, when the header is one short.
    literal: tuple[str, ...] | None = None  # The keys of RULES to switch off.

    def __post_init__(self) -> None:
        for option, choices in _CHOICES.items():
            if getattr(self, option) not in (None, *choices):
                raise self._refusal(option, '"{}" or "{}"'.format(*choices))
        if self.separator is not None and not _can_separate(self.separator_character):
            raise self._refusal("separator", f"one character or one of {', '.join(SEPARATORS)}")
        if self.header_row is not None:
            if not str(self.header_row).isdecimal():
                raise self._refusal("header_row", "a line number, or 0 for no header")
            # The answer to a Doubt is text.
            object.__setattr__(self, "header_row", int(self.header_row))
        if self.literal is not None:
            rules = self.literal.split(",") if isinstance(self.literal, str) else self.literal
            if not isinstance(rules, list | tuple) or not all(str(r) in RULES for r in rules):
                raise self._refusal("literal", f"some of {', '.join(RULES)}")
            object.__setattr__(self, "literal", tuple(sorted(set(rules))) or None)
        if self.encoding is not None:
            try:
                "a".encode(self.encoding)
            except (LookupError, ValueError, TypeError):
                raise self._refusal("encoding", "an encoding such as utf-8 or cp1252") from None

    def allows(self, rule: str) -> bool:
        return rule not in (self.literal or ())

    @property
    def separator_character(self) -> str | None:
        return self.separator and SEPARATORS.get(self.separator, self.separator)

    def _refusal(self, option: str, wanted: str) -> InputError:
        return InputError(f"{flag(option)} must be {wanted}, not {getattr(self, option)!r}.")


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def separator_name(character: str) -> str:
    return next((name for name, known in SEPARATORS.items() if known == character), character)


def check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name} is larger than the limit of 1 GB: open a part of it.")


def check_width(name: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"{name} has {columns:,} columns, and the limit is {MAX_COLUMNS:,}.")


def _can_separate(character: object) -> bool:
    return isinstance(character, str) and len(character) == 1 and character not in '"\r\n\0'

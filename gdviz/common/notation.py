"""θ₀, θ₁ or b, w. gdviz's own words are written with θ, and pass through `said` to be shown."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

from gdviz.common.errors import InputError

NOTATIONS = {"theta": "θ₀, θ₁", "bw": "b, w"}
_DIGITS = "₀₁₂₃₄₅₆₇₈₉"
_UP, _DOWN = str.maketrans(_DIGITS, "0123456789"), str.maketrans("0123456789", _DIGITS)
_NUMBERED = re.compile(r"θ([₀-₉]+)|\\theta_(?:(\d)|\{(\d+)\})")
_THETA = r"(?:θ|\\theta(?![a-zA-Z]))"
# In order. {all} stands for the whole of θ.
_PHRASES = {
    r"θs\b": "parameters",
    r"(?i)\b(each|every|one|which|single|more) θ(?!\w)": r"\1 parameter",
    rf"{_THETA}(?=[ⱼᵢ_]| \(the slopes)": "w",
    r"θ·x": "b + w·x",
    rf"(?<=\(){_THETA}(?=\))": "{list}",
    _THETA: "{all}",
}


class Notation(NamedTuple):
    name: str = "theta"
    size: int = 0  # How many parameters there are, if that is known.
    landscape: bool = False  # It has no intercept, so its variables are w₁ and w₂.

    @classmethod
    def of(cls, name: str, objective: Any) -> "Notation":
        return cls(name, objective.size, not objective.regression) if objective else cls(name)

    def _numbered(self, match: re.Match[str]) -> str:
        j = int((match[1] or match[2] or match[3]).translate(_UP)) + self.landscape
        if j == 0 or (j == 1 and self.size == 2 and not self.landscape):
            return "w" if j else "b"
        return f"w{str(j).translate(_DOWN)}" if match[1] else f"w_{{{j}}}"

    @contextmanager
    def spoken(self) -> Iterator[None]:
        before, speaking.notation = speaking.notation, self
        try:
            yield
        finally:
            speaking.notation = before


class _Speaking(threading.local):
    """Other threads keep to θ, so what they work out can be shown in either notation."""

    notation = Notation()


speaking = _Speaking()


def checked_notation(name: object) -> str:
    if name is not None and name not in list(NOTATIONS):
        raise InputError(f"The notation must be {' or '.join(NOTATIONS)}, not {name}.")
    return str(name or "theta")


@lru_cache(maxsize=1024)
def _in_b_and_w(text: str, notation: Notation) -> str:
    text = re.sub(r"(\\[a-zA-Z]+)(?=\\theta)", r"\1 ", text)  # Or \partial\theta ends as \partialw.
    text = _NUMBERED.sub(notation._numbered, text)
    listed, whole = ("w", "w") if notation.landscape else ("b, w", "(b, w)")
    for pattern, words in _PHRASES.items():
        text = re.sub(pattern, words.format(list=listed, all=whole), text)
    return text


def said(text: str) -> str:
    """Text or LaTeX in the notation being spoken. Never give it what a user wrote."""
    return text if speaking.notation.name == "theta" else _in_b_and_w(text, speaking.notation)

"""Text for the user's terminal: commands that can be pasted, and characters that can be printed."""

import re
import shlex
import sys
from collections.abc import Iterable

# What cmd.exe or PowerShell acts on even between quotes. The two have no escape in common.
_UNQUOTABLE = re.compile(r'["“”„`\x00-\x1f]|\$(?![ )]|$)|%(?=.*[%:])|\\$|\{(?=U\+)')
_SPELLED = {"θ": "theta", "α": "alpha", "β": "beta", "λ": "lambda", "∂": "d", "−": "-", "→": ">"}
_PLAIN = str.maketrans(_SPELLED | dict(zip("₀₁₂₃₄₅₆₇₈₉", "0123456789", strict=True)))


def windows_word(word: str) -> str:
    """One form for both cmd.exe and PowerShell, which `unescaped` reads back."""
    if re.fullmatch(r"(--)?[\w.\\/][\w.\\/:=+-]*", word, re.ASCII):
        return word
    return '"' + _UNQUOTABLE.sub(lambda found: f"{{U+{ord(found[0]):04X}}}", word) + '"'


def unescaped(word: str) -> str:
    return re.sub(r"\{U\+([0-9A-F]{4})\}", lambda found: chr(int(found[1], 16)), word)


def shell_line(words: Iterable[str]) -> str:
    return " ".join(map(windows_word if sys.platform == "win32" else shlex.quote, words))


def shell_words(words: Iterable[str]) -> list[str]:
    """What was meant by the words that a shell has passed on."""
    return list(map(unescaped, words) if sys.platform == "win32" else words)


def printable(text: str) -> str:
    """Redirected output on Windows has no θ, and `print` would raise an error at it."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    spelled = (c if c.encode(encoding, "ignore") else c.translate(_PLAIN) for c in text)
    return "".join(spelled).encode(encoding, "backslashreplace").decode(encoding)

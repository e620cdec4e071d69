"""Keys as this platform has them. They are written as Qt's, whose Ctrl is ⌘ on a Mac."""

import sys

PLATFORM = sys.platform

# What takes a key's place on a Mac. The old one stays, if it can, for clickers and full keyboards.
_ON_A_MAC = {
    "Home": "Ctrl+Left Home",
    "End": "Ctrl+Right End",
    "PgUp": "Ctrl+Up PgUp",
    "PgDown": "Ctrl+Down PgDown",
    "Del": "Backspace Del",
    "Ctrl+Y": "",
    "F2": "Ctrl+Shift+R F2",
    "F3": "Shift+E F3",
    "F4": "Shift+D F4",
    "F5": "Ctrl+Alt+P F5",
    "F8": "Ctrl+J F8",
    # ⌘F5 starts VoiceOver, ⌥⌘8 zooms, and ⌥ with a digit types a character, such as [.
    **{f"Ctrl+F{key}": f"Ctrl+Alt+{digit}" for key, digit in enumerate("456790", 5)},
    **{f"Alt+{digit}": f"Ctrl+Meta+{digit}" for digit in range(1, 10)},
}
_MAC_MODIFIERS = {"Meta+": "⌃", "Alt+": "⌥", "Shift+": "⇧", "Ctrl+": "⌘"}  # In Apple's order.
_NAMES = {"PgUp": "Page Up", "PgDown": "Page Down"}
_MAC_NAMES = {"Left": "←", "Right": "→", "Up": "↑", "Down": "↓", "Backspace": "⌫"}


def is_mac() -> bool:
    return PLATFORM == "darwin"


def own_keys(keys: str) -> list[str]:
    """The alternatives here for those between spaces, the main one first."""
    instead = _ON_A_MAC if is_mac() else {}
    return [own for key in keys.split() for own in instead.get(key, key).split()]


def key_name(keys: str) -> str:
    """The main key, as the user should read it."""
    key = own_keys(keys)[0]
    if not is_mac():
        return _NAMES.get(key, key)
    held = "".join(sign for modifier, sign in _MAC_MODIFIERS.items() if modifier in key)
    last = key[key.rfind("+", 0, -1) + 1 :]
    return held + _MAC_NAMES.get(last, last)

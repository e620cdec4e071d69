"""Numbers as people read them."""

import math
from collections.abc import Iterable

from gdviz.common.notation import said

_SUBSCRIPTS = str.maketrans("0123456789ij", "₀₁₂₃₄₅₆₇₈₉ᵢⱼ")
_SUPERSCRIPTS = str.maketrans("0123456789-t", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵗ")


def capital(text: str) -> str:
    """A Greek letter is a symbol, and keeps its case."""
    return text[0].upper() + text[1:] if text[0].isascii() else text


def subscript(value: object) -> str:
    return str(value).translate(_SUBSCRIPTS)


def superscript(value: object) -> str:
    return str(value).translate(_SUPERSCRIPTS)


def theta_name(index: int) -> str:
    return said(f"θ{subscript(index)}")


def number(value: float, digits: int = 6, steady: bool = False) -> str:
    """`steady` keeps trailing zeros, so that a changing number keeps its width."""
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if 10**digits <= abs(value) < 1e6:
        digits = len(str(round(abs(value))))
    mantissa, _, exponent = f"{value + 0.0:{'#' * steady}.{digits}g}".partition("e")
    text = mantissa.rstrip(".") + (f"e{int(exponent)}" if exponent else "")
    return text.replace("-", "−")


def apart(first: float, second: float, least: int) -> tuple[str, str]:
    """Two numbers, in as few digits as tell them apart."""
    pairs = [(number(first, digits), number(second, digits)) for digits in range(least, 13)]
    return next((pair for pair in pairs if pair[0] != pair[1]), pairs[0])


def exact(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value)).removesuffix(".0")


def vector(values: Iterable[float], digits: int = 6) -> str:
    return f"({', '.join(number(value, digits) for value in values)})"


def count(amount: float, noun: str) -> str:
    figure = f"{amount:,.0f}" if amount < 1e12 else number(amount, 2)
    return f"{figure} {noun}{'' if amount == 1 else 's'}"


def rounded(value: float, digits: int = 2) -> float:
    return float(f"{value:.{digits}g}")

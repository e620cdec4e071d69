"""LaTeX among words: finding it, and its forms as outlines, MathML and plain text."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple
from xml.etree import ElementTree

from gdviz.common.text import subscript, superscript

EM = 100  # The size of type in which outlines are measured.
_MOST_FORMULAS, _MOST_EFFORT, _WIDEST, _TALLEST = 40, 3_000, 60 * EM, 4 * EM
_BRACKETED = r"\\\((.{1,300}?)\\\)"
# Prices never pair up: no space lies just inside the signs, nor a letter or digit just outside,
# and what starts with a figure or a stop, and has no LaTeX in it, is money.
_DOLLARS = r"(?<![\w$\\])\$\$?(?![\s$)/,;]|[\d.][^$\\^_=]{0,300}\$)"
_DOLLARS += r"([^$\n]{1,300})(?<![\s(\\])\$\$?(?![\w$])"
_MACRO = re.compile(r"\\(?:[gex]?def|let|(?:re)?new[a-z]+|DeclareMathOperator)(?![a-z])")
# An attribute that is no link or style, and whose lengths are small.
_TAME = re.compile(r"(?!href|style|class)\w+=(?:[a-zA-Z +-]|\d(?:\.\d+)?(?![\d.]|e[-+\d]))*")


class Formula(NamedTuple):
    source: str
    mathml: str
    path: str  # SVG path data of M, L, Q, C and Z, from the left end of the baseline.
    width: float
    above: float
    below: float


def _effort(element: ElementTree.Element) -> int:
    """The typesetter lays out what is in a row twice over, so nesting is what makes it slow."""
    twice = not element.tag.endswith(("math", "mfrac", "msub", "msup", "msubsup", "mover"))
    return 1 + len(element.text or "") + (1 + twice) * sum(map(_effort, element))


def _outline(element: ElementTree.Element) -> str:
    if element.tag in ("svg", "g"):
        return " ".join(map(_outline, element))
    if element.tag == "rect" and element.get("fill") != "none":
        x, y, width, height = (float(element.attrib[key]) for key in ("x", "y", "width", "height"))
        return f"M {x} {y} L {x} {y + height} L {x + width} {y + height} L {x + width} {y} Z"
    if element.get("stroke") or not re.fullmatch(r"[-\d. MLQCZ]*", element.attrib["d"]):
        raise ValueError("only filled outlines are drawn")
    return element.attrib["d"]


@lru_cache(maxsize=512)
def mathml(source: str) -> str:
    """Empty for what is not LaTeX, or could take long to draw."""
    if _MACRO.search(source) or len(re.findall(r"(?<!\\){", source)) != len(
        re.findall(r"(?<!\\)}", source)
    ):
        return ""
    import ziamath

    try:
        tree = ElementTree.fromstring(markup := ziamath.zmath.tex2mml(source, inline=True))
    except Exception:  # Bad LaTeX raises errors of every kind.
        return ""
    unknown = "\\" in "".join(tree.itertext())  # Such a command is left as it was typed.
    tame = all(_TAME.fullmatch(f"{k}={v}") for each in tree.iter() for k, v in each.items())
    return markup if tame and not unknown and _effort(tree) <= _MOST_EFFORT else ""


@lru_cache(maxsize=512)
def typeset(source: str) -> Formula | None:
    if not (markup := mathml(source)):
        return None
    import ziamath

    ziamath.config.svg2 = False  # Glyphs in place, and not by reference.
    letters = "".join("".join(ElementTree.fromstring(markup).itertext()).split())
    with suppress(Exception):
        maths = ziamath.Math(markup, size=EM)
        box, drawable = maths.node.bbox, all(map(maths.font.glyphindex, letters))
        if drawable and 0 < box.xmax < _WIDEST and box.ymax - box.ymin < _TALLEST:
            path = _outline(maths.svgxml())
            path = re.sub(r"-?[\d.]+(?:e-\d+)?", lambda n: f"{round(float(n[0]), 1):g}", path)
            return Formula(source, markup, path, box.xmax, box.ymax, -box.ymin)
    return None


def pieces(text: str, dollars: bool = False) -> list[tuple[str, str]]:
    r"""Each stretch as it was typed, with its LaTeX if it is between \( and \), or dollar signs."""
    found, at, effort = [], 0, 0
    maths = re.finditer(f"{_BRACKETED}|{_DOLLARS}" if dollars else _BRACKETED, text)
    for _, match in zip(range(_MOST_FORMULAS), maths, strict=False):
        markup = mathml(source := match[1] or match[2])
        if markup and (effort := effort + _effort(ElementTree.fromstring(markup))) <= _MOST_EFFORT:
            found += [(text[at : match.start()], ""), (match[0], source)]
            at = match.end()
    return [*found, (text[at:], "")]


def _spelled(element: ElementTree.Element) -> str:
    parts, tag = [*map(_spelled, element)], element.tag.partition("}")[2]
    held = [f"({part})" if re.search(r".[-−+/=·]|^\d+[a-z]", part) else part for part in parts]
    if tag == "mfrac":
        return "/".join(held)
    if tag == "msqrt":
        return f"√({''.join(parts)})"
    scripts = {"msub": "_", "msup": "^", "msubsup": "_^"}.get(tag, "")
    for index, sign in enumerate(scripts[: len(parts) - 1], 1):
        small = (subscript if sign == "_" else superscript)(parts[index])
        parts[index] = sign + held[index] if set(small) & set(parts[index]) - {"′"} else small
    return (element.text or "").replace("\xa0", " ") + "".join(parts)


def plain(text: str, dollars: bool = False) -> str:
    """With its formulas spelled out in Unicode, for lists and screen readers."""
    return "".join(
        _spelled(ElementTree.fromstring(mathml(source))) if source else typed
        for typed, source in pieces(text, dollars)
    )

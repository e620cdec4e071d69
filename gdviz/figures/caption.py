"""A scene's words, above its plots."""

import re
from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

from gdviz.common.latex import EM, pieces, typeset
from gdviz.figures.marks import BASELINE, Measure, Outline, Renderer, Text
from gdviz.figures.theme import Theme
from gdviz.scenes.scene import Scene

_OFF_SCRIPT = "The settings were changed, so the lesson's answer is not shown."
_SIZE, _TALLEST, _LONGEST_LINE = 15, 150, 2_000
_MATHS = 1.2  # Its letters are smaller than the text's, at one size.
_FORMULA = "\ufffc"  # Stands for one in a line, so that it is wrapped as one wide letter.


class _Line(NamedTuple):
    marks: list[Text | Outline]  # From the left end of its middle, and with no colour yet.
    above: float
    below: float


@lru_cache(maxsize=32)
def wrapped(
    measure: Measure, text: str, dollars: bool, bold: bool, room: float, size: float, most: int
) -> list[_Line]:
    """At `most` so many lines, broken after a space or a hyphen where there is one."""
    scale = size / _SIZE
    parts = pieces(text.replace(_FORMULA, ""), dollars)
    formulas = [formula for _, source in parts if source and (formula := typeset(source))]
    text = "".join(_FORMULA if source and typeset(source) else typed for typed, source in parts)

    def laid_out(line: str) -> tuple[_Line, float]:
        marks: list[Text | Outline] = []
        left, drop = 0.0, BASELINE * size
        above = below = measure("0", size, False)[1] / 2
        for index, words in enumerate(line.rstrip().split(_FORMULA)):
            if index:
                formula = formulas[index - 1]
                unit = min(_MATHS * size / EM, max(room, 1) / formula.width)
                marks.append(Outline(formula, left, drop, "", unit * EM, 3.5 if bold else 1.2))
                left += formula.width * unit + 0.08 * size
                above = max(above, formula.above * unit - drop + scale)
                below = max(below, formula.below * unit + drop + scale)
            marks += [Text(words, left, 0, "", size, bold)] * bool(words or not line)
            left += measure(words, size, bold)[0]
        return _Line(marks, above, below), left

    def fitting(rest: str) -> int:
        counts = range(2, min(len(rest), _LONGEST_LINE) + 1)
        return 1 + bisect_right(counts, room, key=lambda count: laid_out(rest[:count])[1])

    lines: list[_Line] = []
    for rest in text.expandtabs().splitlines():
        while len(lines) < most:
            end = fitting(rest)
            if end < len(rest) and (words := re.match(r".*[ -]", rest[:end])):
                end = words.end()
            lines.append(laid_out(rest[:end])[0])
            del formulas[: rest[:end].count(_FORMULA)]
            if not (rest := rest[end:]):
                break
    return lines


def _wrapped(
    measure: Measure, text: str, dollars: bool, bold: bool, width: float, scale: float
) -> list[_Line]:
    most = _TALLEST // _SIZE + 1
    return wrapped(measure, text, dollars, bold, width - 80 * scale, _SIZE * scale, most)


def ending(scene: Scene, verdict: str) -> str:
    answer = scene.words.as_said().answer
    return f"{_OFF_SCRIPT} {verdict}".strip() if answer and scene.off_script else answer


def scene_heading(scene: Scene) -> str:
    caption = scene.words.as_said().caption
    return f"Before the change: {caption}" if caption and scene.off_script else caption


def caption_height(
    measure: Measure, scene: Scene, width: float, scale: float, verdict: str = ""
) -> int:
    """With room for the question or the answer, so that nothing moves when they swap."""
    words = scene.words.as_said()

    def tall(text: str, bold: bool = False) -> float:
        lines = _wrapped(measure, text, words.dollar_maths, bold, width, scale)
        return sum(line.above + line.below for line in lines)

    height = max(map(tall, (words.question, words.answer, ending(scene, verdict))))
    height += tall(scene_heading(scene), bold=True)
    return int(min(height, _TALLEST * scale) + 14 * scale) if height else 0


def draw_caption(
    out: Renderer, scene: Scene, width: float, theme: Theme, scale: float, verdict: str = ""
) -> None:
    """`verdict` stands in for an answer that no longer applies, where nothing else shows it."""
    words, top = scene.words.as_said(), 7 * scale
    second = words.question, False, theme.accent
    if scene.ended and words.answer and scene.shows_answer:
        second = ending(scene, verdict), False, theme.ink if scene.off_script else theme.good
    first = scene_heading(scene), True, theme.quiet if scene.off_script else theme.ink
    for text, bold, colour in (first, second):
        for line in _wrapped(out.measure, text, words.dollar_maths, bold, width, scale):
            top += line.above
            for mark in line.marks:
                out.add(mark._replace(x=mark.x + 12 * scale, y=mark.y + top, colour=colour))
            top += line.below

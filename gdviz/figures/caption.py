"""A scene's words, above its plots."""

import re
from bisect import bisect_right
from functools import lru_cache

from gdviz.figures.marks import Measure, Renderer, Text
from gdviz.figures.theme import Theme
from gdviz.scenes.scene import Scene

_OFF_SCRIPT = "The settings were changed, so the lesson's answer is not shown."
_SIZE, _TALLEST, _LONGEST_LINE = 15, 150, 2_000


@lru_cache(maxsize=32)
def _wrapped(measure: Measure, text: str, bold: bool, width: float, scale: float) -> list[str]:
    """As many lines as could ever be seen, broken after a space or a hyphen where there is one."""

    def fitting(rest: str) -> int:
        def length(count: int) -> float:
            return measure(rest[:count].rstrip(), _SIZE * scale, bold)[0]

        counts = range(2, min(len(rest), _LONGEST_LINE) + 1)
        return 1 + bisect_right(counts, width - 80 * scale, key=length)

    lines: list[str] = []
    for rest in text.expandtabs().splitlines():
        while len(lines) < _TALLEST / _SIZE + 1:
            end = fitting(rest)
            if end < len(rest) and (words := re.match(r".*[ -]", rest[:end])):
                end = words.end()
            lines.append(rest[:end].rstrip())
            if not (rest := rest[end:]):
                break
    return lines


def _ending(scene: Scene, verdict: str) -> str:
    return f"{_OFF_SCRIPT} {verdict}".strip() if scene.off_script else scene.answer


def caption_height(
    measure: Measure, scene: Scene, width: float, scale: float, verdict: str = ""
) -> int:
    """With room for the question or the answer, so that nothing moves when they swap."""
    words = scene.words
    texts = words.question, words.answer, _ending(scene, verdict)
    lines = max(len(_wrapped(measure, text, False, width, scale)) for text in texts)
    lines += len(_wrapped(measure, words.caption, True, width, scale))
    height = lines * measure("0", _SIZE * scale, False)[1]
    return int(min(height, _TALLEST * scale) + 14 * scale) if lines else 0


def draw_caption(
    out: Renderer, scene: Scene, width: float, theme: Theme, scale: float, verdict: str = ""
) -> None:
    """`verdict` stands in for an answer that no longer applies, where nothing else shows it."""
    words, top, pitch = scene.words, 7 * scale, out.measure("0", _SIZE * scale, False)[1]
    second = words.question, False, theme.accent
    if scene.ended and words.answer and scene.shows_answer:
        second = _ending(scene, verdict), False, theme.ink if scene.off_script else theme.good
    for text, bold, colour in ((words.caption, True, theme.ink), second):
        for line in _wrapped(out.measure, text, bold, width, scale):
            out.add(Text(line, 12 * scale, top + pitch / 2, colour, _SIZE * scale, bold))
            top += pitch

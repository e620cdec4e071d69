"""Python in colour. It needs no valid program, as the user's may be anything."""

import builtins
import keyword
import re

from PySide6.QtGui import QColor, QFont, QSyntaxHighlighter, QTextDocument

from gdviz.figures.theme import Theme, mix

_QUOTES = ('"""', "'''")
_TOKEN = re.compile(
    rf"""(?P<comment>\#.*|^\s*(?:!|%%?)[a-z].*)
    |(?P<opening>{"|".join(_QUOTES)})
    |(?P<string>"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?)
    |(?P<keyword>\b(?:{"|".join(keyword.kwlist)})\b)
    |(?P<function>(?:(?<=def\ )|(?<=class\ ))\w+|(?<![.\w])(?:{"|".join(dir(builtins))})(?=\())
    |(?P<number>(?<![\w.])(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)""",
    re.VERBOSE,
)


def code_font(pixels: float) -> QFont:
    face = QFont(["Cascadia Mono", "Consolas", "Menlo", "DejaVu Sans Mono", "monospace"])
    face.setStyleHint(QFont.StyleHint.Monospace)
    face.setPixelSize(round(pixels))
    return face


class Highlighter(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self._colours: dict[str, str] = {}

    def use(self, theme: Theme) -> None:
        colours = {
            "comment": theme.quiet,
            "string": theme.good,
            "keyword": mix(theme.classes[0], theme.ink, 0.1),
            "function": theme.accent,
            "number": theme.warning,
        }
        if colours != self._colours:
            self._colours = colours
            self.rehighlight()

    def _colour(self, start: int, end: int, kind: str) -> None:
        if self._colours:
            self.setFormat(start, end - start, QColor(self._colours[kind]))

    def highlightBlock(self, text: str) -> None:
        """A block's state is which of the triple quotes is open at its end, if either."""
        if self.currentBlock().blockFormat().headingLevel():
            self.setCurrentBlockState(-1)
            return
        text = re.sub("[\U00010000-\U0010ffff]", "__", text)  # Qt counts these as two.
        quote, start, at = self.previousBlockState(), 0, 0
        while True:
            if quote >= 0:
                close = text.find(_QUOTES[quote], at)
                at = len(text) if close < 0 else close + 3
                self._colour(start, at, "string")
                if close < 0:
                    break
                quote = -1
            if not (token := _TOKEN.search(text, at)):
                break
            start, at = token.span()
            if token.lastgroup == "opening":
                quote = _QUOTES.index(token[0])
            else:
                self._colour(start, at, str(token.lastgroup))
        self.setCurrentBlockState(quote)
